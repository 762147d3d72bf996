//! `run --format csv`: a row for each solution of each problem, for a spreadsheet.

use std::io::{self, Write};

use crate::results::{GroupResults, RunProblem, RunReport, Verdict};
use crate::text::escape;
use crate::units::show_points;

const HEADER: [&str; 9] = [
    "problem",
    "solution",
    "passed",
    "cases",
    "score",
    "best_score",
    "verdict",
    "max_cpu_ms",
    "max_memory_kb",
];

pub(super) fn write(report: &RunReport, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(HEADER)?;
    for problem in &report.problems {
        for index in 0..problem.solutions.len() {
            writer.write_record(row(problem, index))?;
        }
    }
    writer.flush()
}

fn row(problem: &RunProblem, index: usize) -> [String; HEADER.len()] {
    let (name, results) = (&problem.solutions[index].name, || problem.results_of(index));
    let (passed, cases) = (
        results().filter(|it| it.verdict.is_pass()).count(),
        results().count(),
    );
    let has_points = |it: &&GroupResults| {
        it.best_points.is_some() || it.results.iter().any(|it| it.points.is_some())
    };
    let (score, best) = match problem.graded().1.filter(has_points) {
        Some(total) => {
            let own = total.results.iter().find(|it| it.solution == *name);
            let is_rejected = results().all(|it| it.verdict == Verdict::Ce);
            (
                own.and_then(|it| it.points).or(is_rejected.then_some(0.0)),
                total.best_points,
            )
        }
        None => (Some(passed as f64), Some(cases as f64)),
    };
    let gravest = results().map(|it| it.verdict).min_by_key(|it| it.rank());
    [
        as_text(&problem.name),
        as_text(name),
        passed.to_string(),
        cases.to_string(),
        score.map(show_points).unwrap_or_default(),
        best.map(show_points).unwrap_or_default(),
        gravest.map(|it| it.to_string()).unwrap_or_default(),
        format!("{:.1}", results().map(|it| it.cpu_ms).fold(0.0, f64::max)),
        (results().map(|it| it.memory_kb).max().unwrap_or(0)).to_string(),
    ]
}

/// A spreadsheet would run a name such as `=1+1` as a formula, unless it starts with a quote.
fn as_text(name: &str) -> String {
    let name = escape(name);
    match name
        .trim_start()
        .starts_with(['=', '+', '-', '@', '\t', '＝', '＋', '－', '＠'])
    {
        true => format!("'{name}"),
        false => name,
    }
}
