//! What `stress` shows of a solution that is alone, when it finds no failure.

use super::page::{BOLD, DIM, Line, PLAIN, Page, WARY};
use crate::results::{Alone, Check, Coverage, Example, Legality};
use crate::text::{count, list};
use crate::units::{show_kb, show_ms};

const MOST_LINES: usize = 15;
const GAP: usize = 4;

pub fn clean_result(page: &mut Page, alone: &Alone) {
    let checks = alone.checks.iter().map(|check| match check {
        Check::CheckedBuild => "in a checked build",
        Check::OtherBuild => "without optimisation",
        Check::OtherRun => "more than once",
        Check::TestsApart => "on each test alone",
    });
    if !alone.checks.is_empty() {
        let checks = list(&Vec::from_iter(checks), 4);
        page.paragraph(0, &format!("{} was also run {checks}", alone.solution));
    }
    let (time, memory) = (show_ms(alone.most_cpu_ms), show_kb(alone.most_memory_kb));
    page.paragraph(0, &format!("it took at most {time} and {memory}"));
    page.blank();
    if !alone.examples.is_empty() {
        page.sentence(0, Line::new(BOLD, "check these answers by hand:"));
        page.blank();
        examples(page, alone);
    }
    if let Some(coverage) = &alone.coverage {
        lines(page, coverage);
        page.blank();
    }
}

fn examples(page: &mut Page, alone: &Alone) {
    let cells = |style, text: &str| {
        Vec::from_iter(
            text.trim_end()
                .lines()
                .map(|it| Line::new(style, it.replace('\t', " "))),
        )
    };
    let inputs = alone.examples.iter().flat_map(|it| cells(PLAIN, &it.input));
    let width = inputs
        .map(|it| it.width())
        .max()
        .unwrap_or(0)
        .max("input".len())
        + GAP;
    page.whole_line(
        2,
        Line::new(DIM, "input")
            .padded(width)
            .then(DIM, &alone.solution),
    );
    let is_tall =
        |it: &Example| it.input.trim_end().contains('\n') || it.output.trim_end().contains('\n');
    let has_tall = alone.examples.iter().any(is_tall);
    for example in &alone.examples {
        let (input, mut output) = (cells(PLAIN, &example.input), cells(BOLD, &example.output));
        output.extend(output.is_empty().then(|| Line::new(DIM, "(nothing)")));
        if example.legality == Legality::Doubtful {
            output[0] = output[0]
                .clone()
                .then(WARY, "    (this input may be illegal)");
        }
        for row in 0..input.len().max(output.len()) {
            let cell = |cells: &[Line]| cells.get(row).cloned().unwrap_or_default();
            page.whole_line(2, cell(&input).padded(width).join(cell(&output)));
        }
        if has_tall {
            page.blank();
        }
    }
    if !has_tall {
        page.blank();
    }
}

fn lines(page: &mut Page, coverage: &Coverage) {
    let Coverage {
        inputs,
        unreached,
        not_in_examples,
    } = coverage;
    if !not_in_examples.is_empty() {
        let numbers = Vec::from_iter(not_in_examples.iter().map(u32::to_string));
        let noun = if numbers.len() == 1 { "line" } else { "lines" };
        page.paragraph(
            0,
            &format!("only other inputs reached {noun} {}", list(&numbers, 10)),
        );
    }
    if unreached.is_empty() {
        return page.paragraph(0, "every line was reached");
    }
    let title = format!(
        "none of {} reached {}:",
        count(*inputs, "input"),
        count(unreached.len(), "line")
    );
    page.sentence(0, Line::new(WARY, title));
    for place in unreached.iter().take(MOST_LINES) {
        let at = Line::new(DIM, format!("{}:{}: ", place.file, place.line));
        page.line(2, at.then(PLAIN, place.source.replace('\t', " ")));
    }
    if unreached.len() > MOST_LINES {
        let more = format!(
            "({} more; --format json has them all)",
            unreached.len() - MOST_LINES
        );
        page.sentence(2, Line::new(DIM, more));
    }
}
