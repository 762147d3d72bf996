//! Time against size, as a grid of characters. Each solution is a letter, so it needs no colour.

use anstyle::{AnsiColor, Style};

use super::page::{BOLD, DIM, Line, PLAIN, Page, WARY};
use crate::results::{Curve, Point, Scaling};
use crate::text::grouped;

const ROWS: usize = 14;
const WIDEST: usize = 100;
/// The indent, the labels of the time axis, and the axis itself.
const MARGIN: usize = 10;
/// Drawn where there is no room for letters side by side.
const CROWD: char = '*';
/// Sizes that span a smaller factor get a linear axis.
const LOGARITHMIC_SPAN: u64 = 150;
/// The times that can be shown.
const TIMES_MS: (f64, f64) = (0.1, 1e10);
const COLOURS: [AnsiColor; 5] = [
    AnsiColor::Cyan,
    AnsiColor::Magenta,
    AnsiColor::Green,
    AnsiColor::Blue,
    AnsiColor::Red,
];

#[derive(Clone, Copy)]
struct Axis {
    low: f64,
    high: f64,
    is_logarithmic: bool,
    cells: usize,
}

impl Axis {
    fn cell(self, value: f64) -> usize {
        let scale = |it: f64| if self.is_logarithmic { it.ln() } else { it };
        let part = (scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low));
        // An axis of no length gives NaN, which the cast makes 0.
        ((part * (self.cells - 1) as f64).round() as usize).min(self.cells - 1)
    }
}

/// Row 0 is at the bottom.
struct Canvas {
    sizes: Axis,
    times: Axis,
    limit_ms: f64,
    cells: Vec<Vec<(Style, char)>>,
}

pub fn show(page: &mut Page, scaling: &Scaling, limit_ms: f64) {
    let lines = draw(scaling, limit_ms, page.width.min(WIDEST));
    if lines.is_empty() {
        return;
    }
    let title = Line::new(BOLD, format!("time against {}", scaling.axis));
    page.sentence(0, title.then(DIM, "  random inputs, start-up included"));
    page.blank();
    lines.into_iter().for_each(|line| page.line(0, line));
    page.blank();
}

/// The plot and its legend. Empty if there is no point.
fn draw(scaling: &Scaling, limit_ms: f64, width: usize) -> Vec<Line> {
    let points = || scaling.curves.iter().flat_map(|curve| &curve.points);
    let sizes = || points().map(|point| point.size);
    let Some((smallest, largest)) = sizes().min().zip(sizes().max()) else {
        return Vec::new();
    };
    let limit_ms = showable(limit_ms);
    let times = || points().map(|point| showable(point.cpu_ms));
    let quickest = times().fold(limit_ms / 10.0, f64::min);
    let columns = width.saturating_sub(MARGIN + 1).max(2);
    let mut canvas = Canvas {
        sizes: Axis {
            low: smallest.max(1) as f64,
            high: largest as f64,
            is_logarithmic: largest / smallest.max(1) >= LOGARITHMIC_SPAN,
            cells: columns,
        },
        times: Axis {
            low: showable(10f64.powf((quickest * 2.0).log10().floor()).min(quickest)),
            high: times().fold(limit_ms, f64::max),
            is_logarithmic: true,
            cells: ROWS,
        },
        limit_ms,
        // One more row, for the timeouts.
        cells: vec![vec![(PLAIN, ' '); columns]; ROWS + 1],
    };
    canvas.draw_limit();
    for (index, curve) in scaling.curves.iter().enumerate() {
        canvas.join_points(curve, colour(index).dimmed());
    }
    for (index, curve) in scaling.curves.iter().enumerate() {
        (curve.points.iter()).for_each(|point| canvas.mark(point, marker(index)));
    }
    let mut lines = canvas.rows();
    lines.extend(canvas.size_axis(&scaling.axis, [smallest, largest]));
    lines.extend(legend(scaling, canvas.is_crowded(), width));
    lines
}

impl Canvas {
    fn place(&self, point: &Point) -> [usize; 2] {
        let row = match point.timed_out {
            true => ROWS,
            false => self.times.cell(showable(point.cpu_ms)),
        };
        [self.sizes.cell(point.size as f64), row]
    }

    fn draw_limit(&mut self) {
        let row = &mut self.cells[self.times.cell(self.limit_ms)];
        row.fill((WARY, '-'));
        (row.iter_mut().skip(2).zip(" time limit ".chars())).for_each(|(cell, it)| cell.1 = it);
    }

    fn join_points(&mut self, curve: &Curve, style: Style) {
        for pair in curve.points.windows(2) {
            let ([left, from], [right, to]) = (self.place(&pair[0]), self.place(&pair[1]));
            for column in left + 1..right {
                let part = (column - left) as f64 / (right - left) as f64;
                let row = (from as f64 + (to as f64 - from as f64) * part).round() as usize;
                if self.cells[row][column] == (PLAIN, ' ') {
                    self.cells[row][column] = (style, '.');
                }
            }
        }
    }

    /// Moves a letter aside if its cell is taken, so that equal times hide no solution.
    fn mark(&mut self, point: &Point, marker: (Style, char)) {
        let [column, row] = self.place(point);
        let row = &mut self.cells[row];
        let near = [0, -1, 1, -2, 2, -3, 3].map(|step| column.checked_add_signed(step));
        let is_free = |at: &usize| {
            let cell = row.get(*at);
            cell.is_some_and(|&cell| {
                cell == marker || !cell.0.get_effects().contains(BOLD.get_effects())
            })
        };
        match near.into_iter().flatten().find(is_free) {
            Some(free) => row[free] = marker,
            None => row[column] = (BOLD, CROWD),
        }
    }

    fn is_crowded(&self) -> bool {
        self.cells.iter().flatten().any(|cell| cell.1 == CROWD)
    }

    fn rows(&self) -> Vec<Line> {
        let mut labels = vec![String::new(); ROWS + 1];
        let powers = (-1..=10).map(|power| 10f64.powi(power));
        let ticks = powers.filter(|it| (self.times.low..=self.times.high).contains(it));
        for time in ticks.chain([self.limit_ms]) {
            labels[self.times.cell(time)] = time_label(time);
        }
        let has_timeouts = self.cells[ROWS].iter().any(|cell| cell.1 != ' ');
        "TLE".clone_into(&mut labels[ROWS]);
        let rows = labels.iter().zip(&self.cells).rev();
        (rows.skip(usize::from(!has_timeouts)))
            .map(|(label, cells)| {
                let edge = if label.is_empty() { " |" } else { " +" };
                let start = Line::new(DIM, format!("{label}{edge}")).right_aligned(MARGIN);
                (cells.iter()).fold(start, |line, (style, it)| line.then(*style, it.to_string()))
            })
            .collect()
    }

    /// The ends are labelled, and the round sizes between them that find room.
    fn size_axis(&self, name: &str, [smallest, largest]: [u64; 2]) -> [Line; 3] {
        let columns = self.sizes.cells;
        let (mut rule, mut labels) = (vec!['-'; columns], vec![' '; columns]);
        let round: Vec<u64> = match self.sizes.is_logarithmic {
            true => (0..20).map(|power| 10u64.pow(power)).collect(),
            false => {
                let unit = 10u64.pow((largest / 2).max(1).ilog10());
                let step = unit * if largest / unit > 10 { 2 } else { 1 };
                (1..=10).map(|times| step.saturating_mul(times)).collect()
            }
        };
        let between = round
            .into_iter()
            .filter(|it| (smallest..largest).contains(it));
        for size in [largest, smallest].into_iter().chain(between) {
            let (text, column) = (size_label(size), self.sizes.cell(size as f64));
            let start =
                (column.saturating_sub(text.len() / 2)).min(columns.saturating_sub(text.len()));
            let around = start.saturating_sub(1)..(start + text.len() + 1).min(columns);
            if labels[around].iter().all(|&it| it == ' ') {
                (labels[start..].iter_mut().zip(text.chars())).for_each(|(cell, it)| *cell = it);
                rule[column] = '+';
            }
        }
        let scales = match self.sizes.is_logarithmic {
            true => "both scales are logarithmic",
            false => "time is on a logarithmic scale",
        };
        let indented = |text: &str| Line::new(DIM, text).right_aligned(MARGIN);
        [
            indented("+").then(DIM, String::from_iter(rule)),
            indented("").then(DIM, String::from_iter(labels)),
            (indented("").then(PLAIN, name)).then(DIM, format!(" ({scales})")),
        ]
    }
}

fn legend(scaling: &Scaling, is_crowded: bool, width: usize) -> Vec<Line> {
    let entries = scaling.curves.iter().enumerate().map(|(index, curve)| {
        let (style, letter) = marker(index);
        Line::new(style, letter.to_string()).then(PLAIN, format!(" {}", curve.solution))
    });
    let crowd = is_crowded.then(|| Line::new(BOLD, CROWD.to_string()).then(PLAIN, " several"));
    let mut lines: Vec<Line> = Vec::new();
    for entry in entries.chain(crowd) {
        let open = lines.pop_if(|line| line.width() + 3 + entry.width() <= width);
        let start = open.map_or(Line::default().padded(MARGIN), |line| {
            line.then(PLAIN, "   ")
        });
        lines.push(start.join(entry));
    }
    lines
}

fn marker(index: usize) -> (Style, char) {
    let letter = ('A'..='Z').chain('a'..='z').nth(index).unwrap_or('?');
    (colour(index).bold(), letter)
}

fn colour(index: usize) -> Style {
    COLOURS[index % COLOURS.len()].on_default()
}

fn showable(ms: f64) -> f64 {
    if ms.is_nan() {
        TIMES_MS.0
    } else {
        ms.clamp(TIMES_MS.0, TIMES_MS.1)
    }
}

fn time_label(ms: f64) -> String {
    let (number, unit) = if ms < 1000.0 {
        (ms, "ms")
    } else {
        (ms / 1000.0, "s")
    };
    match number {
        ..1e5 => format!("{}{unit}", (number * 10.0).round() / 10.0),
        _ => format!("{number:.0e}{unit}"),
    }
}

fn size_label(size: u64) -> String {
    match size {
        ..1_000_000 => grouped(size),
        _ => format!("{:.1e}", size as f64).replace(".0e", "e"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use proptest::prelude::*;

    fn scaling(curves: Vec<Vec<(u64, f64, bool)>>) -> Scaling {
        let point = |(size, cpu_ms, timed_out)| Point {
            size,
            cpu_ms,
            timed_out,
        };
        let curves = curves.into_iter().enumerate().map(|(index, points)| Curve {
            solution: format!("s{index}.c"),
            points: points.into_iter().map(point).collect(),
        });
        Scaling {
            axis: "n".to_owned(),
            curves: curves.collect(),
        }
    }

    fn plain(scaling: &Scaling, limit_ms: f64) -> Vec<String> {
        let mut page = Page::for_stdout();
        (draw(scaling, limit_ms, 80).into_iter()).for_each(|line| page.whole_line(0, line));
        let text = anstream::adapter::strip_str(page.text()).to_string();
        text.lines().map(str::to_owned).collect()
    }

    #[test]
    fn points_lie_at_their_times_and_sizes() {
        let steep = vec![(10, 1.0, false), (1000, 100.0, false), (100_000, 5.0, true)];
        let flat = vec![(10, 1.0, false), (100_000, 10.0, false)];
        let lines = plain(&scaling(vec![steep, flat]), 1000.0);
        let row = |label: &str| {
            let found = lines
                .iter()
                .find(|line| line.trim_start().starts_with(label));
            found.unwrap_or_else(|| panic!("no {label} in\n{}", lines.join("\n")))
        };
        assert_eq!(row("TLE +").find('A'), Some(78));
        assert!(row("1s +").contains("- time limit -"));
        assert_eq!(row("100ms +").find('A'), Some(44));
        assert_eq!(row("10ms +").find('B'), Some(78));
        assert!(row("1ms +").contains("+AB"), "equal times hide nobody");
        assert_eq!(row("10 ").find(" 1,000 "), Some(41));
        assert_eq!(row("A s0.c").trim(), "A s0.c   B s1.c");
    }

    #[test]
    fn nothing_is_drawn_without_a_point() {
        assert!(draw(&scaling(vec![]), 1000.0, 80).is_empty());
        assert!(draw(&scaling(vec![vec![]]), 1000.0, 80).is_empty());
    }

    proptest! {
        #![proptest_config(crate::seeded(400))]

        #[test]
        fn any_values_fit_any_width(
            curves in vec(vec((
                prop_oneof![Just(0), Just(7), Just(u64::MAX), 0..300u64, any::<u64>()],
                prop_oneof![Just(0.0), Just(f64::NAN), Just(f64::INFINITY), 0.0..3000.0, any::<f64>()],
                any::<bool>(),
            ), 1..8), 1..9),
            limit_ms in prop_oneof![Just(0.0), Just(2000.0), any::<f64>()],
            width in 24..=WIDEST,
        ) {
            let lines = draw(&scaling(curves), limit_ms, width);
            prop_assert!(lines.len() >= ROWS + 4);
            prop_assert!(lines[..ROWS + 2].iter().all(|line| line.width() <= width));
        }
    }
}
