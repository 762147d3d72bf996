//! What `watch` shows around each run.

use super::page::{BAD, BOLD, DIM, Line, PLAIN, Page, style_of};
use super::{Reporter, html, stress};
use crate::results::{CaseResult, Round, Status, StressReport, Verdict};
use crate::sync::lock;
use crate::text::list;

impl Reporter {
    pub(super) fn on_round(&self, round: Round) {
        let remark = |text: &str| self.show(|page| page.sentence(0, Line::new(DIM, text)));
        match round {
            Round::Began { changed } => {
                self.show(|page| rule(page, changed));
                if let Some(file) = self.html.as_ref().filter(|_| !changed.is_empty()) {
                    // The round's own page will tell why the file cannot be written.
                    _ = html::unfinished().and_then(|page| file.write(&page));
                }
            }
            Round::Judged {
                report,
                failing_elsewhere,
            } => {
                let failing = report
                    .problems
                    .iter()
                    .filter(|it| it.status != Status::Passed);
                let names = failing
                    .map(|problem| &problem.name)
                    .chain(failing_elsewhere);
                *lock(&self.not_passing) = names.cloned().collect();
                self.finish_run(report);
                self.show(|page| elsewhere(page, failing_elsewhere));
            }
            Round::Stressing => remark("hunting for a counterexample; a save starts again"),
            Round::Stressed { report } => self.on_stressed(report),
            Round::Refused(error) => _ = self.fail(error),
            Round::Waiting => remark("watching for a save; Ctrl-C ends"),
        }
    }

    fn on_stressed(&self, report: &StressReport) {
        let is_stressed = |name: &String| report.problems.iter().any(|it| it.name == *name);
        lock(&self.not_passing).retain(|name| !is_stressed(name));
        let failing = report
            .problems
            .iter()
            .filter(|it| it.status != Status::Passed);
        lock(&self.not_passing).extend(failing.map(|problem| problem.name.clone()));
        // A search that finds nothing must not take the place of a page that shows failures.
        if report.status == Status::Passed && !lock(&self.not_passing).is_empty() {
            self.finish(report, |page| stress::conclusion(page, report));
        } else {
            self.finish_stress(report);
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
