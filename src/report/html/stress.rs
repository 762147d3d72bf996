//! `stress` and `shrink` on the page: the smallest failing input, with what each solution gave.

use askama::Template;

use super::output_diff::OutputDiff;
use super::panel::Panel;
use super::text::Text;
use super::{Section, ToHtml, sentences};
use crate::report::{allowances, explanation, files, grouped_by, stress};
use crate::results::{Clip, Failure, Fault, StressProblem};
use crate::text::count;

#[derive(Template)]
#[template(path = "stress.html")]
struct StressView<'a> {
    problem: &'a StressProblem,
    failures: Vec<FailureView<'a>>,
    /// What was tried, if nothing was found.
    coverage: Vec<String>,
}

struct FailureView<'a> {
    failure: &'a Failure,
    origin: String,
    /// Absent if a program could not be used at all.
    input: Option<Text>,
    /// Each distinct output appears once.
    outputs: Vec<Text>,
    legality: Vec<String>,
    saved_location: Vec<String>,
    faults: Vec<Panel<'a>>,
}

impl ToHtml for StressProblem {
    fn section(&self, id: String) -> askama::Result<Option<Section<'_>>> {
        let view = StressView {
            problem: self,
            failures: self
                .failures
                .iter()
                .map(|it| FailureView::new(self, it))
                .collect(),
            coverage: match self.failures.is_empty() && self.inputs > 0 {
                true => sentences(|page| {
                    stress::clean_result(page, self);
                    let guesses = stress::under_guesses(std::slice::from_ref(self));
                    if !guesses.is_empty() {
                        page.paragraph(0, &format!("no failure found{guesses}"));
                    }
                }),
                false => Vec::new(),
            },
        };
        let (inputs, seconds) = (count(self.inputs, "input"), self.seconds);
        Ok(Some(Section {
            id,
            name: &self.name,
            status: self.status,
            is_checked: self.inputs > 0,
            has_unchecked_times: false,
            facts: format!("{inputs} in {seconds:.1}s · seed {}", self.seed),
            remarks: sentences(|page| {
                stress::witness(page, self);
                crate::report::assistant::show(page, self);
                explanation::sanitized(page, &self.sanitized);
                files::show(page, self.solutions.iter().map(|s| (&*s.name, &s.files)));
                allowances::show(page, self.solutions.iter().map(|s| (&*s.name, &s.limits)));
            }),
            warnings: &self.warnings,
            errors: &self.errors,
            body: view.render()?,
            has_matrix: false,
        }))
    }
}

impl<'a> FailureView<'a> {
    fn new(problem: &StressProblem, failure: &'a Failure) -> Self {
        let input = (!failure.outputs.is_empty()).then(|| {
            let label = format!("input{}", stress::shrinking(failure).unwrap_or_default());
            Text::new(&label, &Clip::new(&failure.input, failure.input_bytes))
        });
        // Against an interactor, an output is its log, and often there is none.
        let is_interactive = (failure.faults.iter()).any(|it| it.evidence.dialogue.is_some());
        let outputs = failure.outputs.iter().map(|(name, text)| (&**name, text));
        let outputs = outputs.filter(|(_, text)| !(is_interactive && text.is_empty()));
        let labelled = |(text, names): (&String, Vec<&str>)| Text {
            remark: verdicts_of(failure, &names),
            ..Text::new(&names.join(", "), &Clip::whole(text))
        };
        Self {
            failure,
            origin: stress::origin(problem, failure),
            input,
            outputs: grouped_by(outputs).into_iter().map(labelled).collect(),
            legality: sentences(|page| stress::legality(page, problem, failure)),
            saved_location: sentences(|page| stress::saved_location(page, failure)),
            faults: failure.faults.iter().map(|it| panel(failure, it)).collect(),
        }
    }
}

/// The verdicts of the solutions that gave one output.
fn verdicts_of(failure: &Failure, names: &[&str]) -> String {
    let faults = (failure.faults.iter()).filter(|fault| names.contains(&&*fault.program));
    let mut words = Vec::from_iter(faults.map(|fault| fault.verdict.to_string()));
    if names
        .iter()
        .any(|name| failure.agreeing.iter().any(|it| it == name))
    {
        words.push("AGREE".to_owned());
    }
    words.sort();
    words.dedup();
    words.join(", ")
}

fn panel<'a>(failure: &Failure, fault: &'a Fault) -> Panel<'a> {
    let mut panel = Panel::of_fault(fault);
    if let Some(difference) = &fault.evidence.difference {
        let names = [&difference.against, &fault.program];
        let clips = names.map(|name| failure.outputs.get(name).map(|text| Clip::whole(text)));
        let sides = [0, 1].map(|side| (names[side].as_str(), clips[side].as_ref()));
        panel.outputs = OutputDiff::of(sides, Some(difference));
    }
    if stress::is_undecided(failure, fault) {
        panel.facts = "with no reference and no majority, any could be right".to_owned();
    }
    panel
}
