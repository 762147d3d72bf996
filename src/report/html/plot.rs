//! Time against size, as inline SVG. Each solution has a colour, a letter and a kind of line.

use askama::Template;

use crate::results::{Point, Scaling};
use crate::text::grouped;
use crate::units::{show_ms, show_points};

const WIDTH: f64 = 860.0;
const HEIGHT: f64 = 390.0;
const LEFT: f64 = 64.0;
const RIGHT: f64 = WIDTH - 60.0;
const TOP: f64 = 36.0;
const BOTTOM: f64 = HEIGHT - 48.0;
/// Timeouts lie above the scale, as their true times are unknown.
const TIMEOUTS: f64 = 12.0;
/// Sizes that span a smaller factor get a linear axis.
const LOGARITHMIC_SPAN: u64 = 150;
const TIMES_MS: (f64, f64) = (0.01, 1e10);
/// As many as the style sheet has.
const STYLES: usize = 8;
const LETTER_HEIGHT: f64 = 13.0;

#[derive(Template)]
#[template(path = "plot.html")]
pub struct Plot<'a> {
    pub axis: &'a str,
    sizes: Axis,
    times: Axis,
    limit_ms: f64,
    series: Vec<Series<'a>>,
}

struct Series<'a> {
    solution: &'a str,
    style: usize,
    letter: char,
    /// Where the letter stands: after the last point.
    label: [f64; 2],
    dots: Vec<([f64; 2], &'a Point)>,
}

struct Axis {
    values: [f64; 2],
    places: [f64; 2],
    is_logarithmic: bool,
}

impl<'a> Plot<'a> {
    /// `None` if there is no point.
    pub fn new(scaling: &'a Scaling, limit_ms: f64) -> Option<Self> {
        let points = || scaling.curves.iter().flat_map(|curve| &curve.points);
        let smallest = points().map(|point| point.size).min()?.max(1);
        let largest = points().map(|point| point.size).max()?.max(smallest + 1);
        let showable = |ms: f64| ms.clamp(TIMES_MS.0, TIMES_MS.1);
        let times = || points().map(|point| showable(point.cpu_ms));
        let quickest = times().fold(showable(limit_ms) / 10.0, f64::min);
        let is_logarithmic = largest / smallest >= LOGARITHMIC_SPAN;
        let mut plot = Self {
            axis: &scaling.axis,
            sizes: Axis {
                values: [if is_logarithmic { smallest } else { 0 }, largest].map(|it| it as f64),
                places: [LEFT, RIGHT],
                is_logarithmic,
            },
            times: Axis {
                values: [
                    10f64.powf(quickest.log10().floor()),
                    times().fold(showable(limit_ms), f64::max),
                ],
                places: [BOTTOM, TOP],
                is_logarithmic: true,
            },
            limit_ms,
            series: Vec::new(),
        };
        for (index, curve) in scaling.curves.iter().enumerate() {
            let dots = Vec::from_iter(curve.points.iter().map(|it| (plot.place(it), it)));
            if let Some(&([x, y], _)) = dots.last() {
                plot.series.push(Series {
                    solution: &curve.solution,
                    style: index % STYLES + 1,
                    letter: char::from(b'A' + (index % 26) as u8),
                    label: plot.free_place([x + 9.0, y + 4.0]),
                    dots,
                });
            }
        }
        Some(plot)
    }

    fn place(&self, point: &Point) -> [f64; 2] {
        let y = match point.timed_out {
            true => TIMEOUTS,
            false => self.times.place(&point.cpu_ms),
        };
        [self.sizes.place(&(point.size as f64)), y]
    }

    /// Moves a letter aside if its place is taken, so that equal times hide no solution.
    fn free_place(&self, [mut x, y]: [f64; 2]) -> [f64; 2] {
        let is_near = |a: f64, b: f64| (a - b).abs() < LETTER_HEIGHT - 2.0;
        while (self.series.iter()).any(|it| is_near(it.label[0], x) && is_near(it.label[1], y)) {
            x += LETTER_HEIGHT - 1.0;
        }
        [x, y]
    }
}

impl Series<'_> {
    /// Timeouts are left out, since a line to one would seem to show where the limit is crossed.
    fn line(&self) -> String {
        let timed = self.dots.iter().filter(|(_, point)| !point.timed_out);
        let corners = timed.map(|([x, y], _)| format!("{x},{y}"));
        Vec::from_iter(corners).join(" ")
    }
}

impl Axis {
    /// In whole pixels.
    fn place(&self, value: &f64) -> f64 {
        let scale = |it: f64| if self.is_logarithmic { it.ln() } else { it };
        let ([low, high], [start, end]) = (self.values.map(scale), self.places);
        let part = (scale(*value) - low) / (high - low);
        (start + part.clamp(0.0, 1.0) * (end - start)).round()
    }

    /// Round values: 1, 2 or 5 times a power of ten, or the multiples of one such.
    fn ticks(&self) -> Vec<f64> {
        let [low, high] = self.values;
        let round = |digits: &'static [f64]| {
            (-2..20).flat_map(move |power| digits.iter().map(move |it| it * 10f64.powi(power)))
        };
        let ticks: Vec<f64> = match self.is_logarithmic {
            true if high / low > 2000.0 => round(&[1.0]).collect(),
            true => round(&[1.0, 2.0, 5.0]).collect(),
            false => {
                let step = round(&[1.0, 2.0, 5.0]).find(|&step| step >= 1.0 && high / step <= 8.0);
                Vec::from_iter((0..=8).map(|it| f64::from(it) * step.unwrap_or(high)))
            }
        };
        let is_shown = |tick: &f64| (low * 0.999..=high).contains(tick);
        ticks.into_iter().filter(is_shown).collect()
    }
}

fn time_label(ms: &f64) -> String {
    match *ms {
        ..1000.0 => format!("{}ms", show_points(*ms)),
        _ => format!("{}s", ms / 1000.0),
    }
}

fn size_label(size: &f64) -> String {
    match *size {
        ..1e7 => grouped(*size as u64),
        _ => format!("{size:e}"),
    }
}

fn time_of(point: &Point) -> String {
    match point.timed_out {
        true => "TLE".to_owned(),
        false => show_ms(point.cpu_ms),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Curve;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn every_point_lies_in_the_picture(
            points in prop::collection::vec((0u32..63, 0u32..9, any::<bool>()), 1..6),
            limit_ms in 1.0..1e6,
        ) {
            let point = |&(size, time, timed_out): &(u32, u32, bool)| Point {
                size: (1 << size) - 1,
                cpu_ms: f64::from(10u32.pow(time) - 1) / 100.0,
                timed_out,
            };
            let scaling = Scaling {
                axis: "n".to_owned(),
                curves: vec![Curve {
                    solution: "a".to_owned(),
                    points: points.iter().map(point).collect(),
                }],
            };
            let plot = Plot::new(&scaling, limit_ms).unwrap();
            for ([x, y], _) in &plot.series[0].dots {
                prop_assert!((LEFT..=RIGHT).contains(x) && (TIMEOUTS..=BOTTOM).contains(y));
            }
            prop_assert!(plot.sizes.ticks().len() > 1 && plot.times.ticks().len() > 1);
        }
    }
}
