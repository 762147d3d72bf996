//! What `watch` shows around each run.

use super::Reporter;
use super::page::{BAD, BOLD, DIM, Line, PLAIN, Page, style_of};
use crate::results::{CaseResult, Round, Verdict};
use crate::text::list;

impl Reporter {
    pub(super) fn on_round(&self, round: Round) {
        let remark = |text: &str| self.show(|page| page.sentence(0, Line::new(DIM, text)));
        match round {
            Round::Began { changed } => self.show(|page| rule(page, changed)),
            Round::Judged {
                report,
                failing_elsewhere,
            } => {
                self.finish_run(report);
                self.show(|page| elsewhere(page, failing_elsewhere));
            }
            Round::Hunting => remark("hunting for a counterexample; a save starts again"),
            Round::Hunted(report) => _ = self.finish_stress(report),
            Round::Refused(error) => _ = self.fail(error),
            Round::Waiting => remark("watching for a save; Ctrl-C ends"),
        }
    }
}

/// Parts this round from the last, whose verdicts are out of date.
fn rule(page: &mut Page, changed: &[String]) {
    let title = match changed {
        [] => Line::new(DIM, "──"),
        _ => Line::new(DIM, "── ")
            .then(BOLD, list(changed, 3))
            .then(DIM, " changed "),
    };
    let rest = "─".repeat(page.width.saturating_sub(title.width()));
    page.blank();
    page.line(0, title.then(DIM, rest));
}

fn elsewhere(page: &mut Page, problems: &[String]) {
    if !problems.is_empty() {
        let line = Line::new(BAD, "still not passing");
        page.sentence(0, line.then(PLAIN, format!(": {}", list(problems, 6))));
    }
}

/// The news of an old failure, while the other cases are still running.
pub(super) fn retried(page: &mut Page, result: &CaseResult, was: Verdict) {
    let when = if result.verdict == was {
        "still"
    } else {
        "now"
    };
    let line = Line::new(
        PLAIN,
        format!("{} on {}: {when} ", result.solution, result.case),
    );
    page.sentence(
        0,
        line.then(style_of(result.verdict), result.verdict.to_string()),
    );
}
