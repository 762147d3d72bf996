//! What `run --list` prints.

use super::page::{BOLD, DIM, Line, PLAIN};
use super::{Format, Reporter};
use crate::results::{Listing, Report, Status};
use crate::text::count;

impl Reporter {
    pub fn finish_listing(&self, report: &Report<Listing>) -> Status {
        self.finish(report, |page| {
            if report.problems.is_empty() {
                page.paragraph(0, "that file is in no known language, so it has no cases");
            }
            for problem in &report.problems {
                let cases = format!("  {}", count(problem.cases.len(), "case"));
                page.whole_line(0, Line::new(BOLD, &problem.name).then(PLAIN, cases));
                for case in &problem.cases {
                    let remark = case.answer.as_ref().map_or("  (no answer)", |_| "");
                    page.whole_line(2, Line::new(PLAIN, &case.name).then(DIM, remark));
                }
                page.notices(&problem.warnings, &[]);
            }
        })
    }

    /// Whether the format has no place for anything but verdicts.
    pub fn needs_verdicts(&self) -> bool {
        matches!(self.format, Format::Junit | Format::Csv)
    }
}
