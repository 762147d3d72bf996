//! What a check found on one input, and how that becomes part of a failure's report.

use super::checked::Seen;
use crate::exec::Outcome;
use crate::explain;
use crate::judge::Ruling;
use crate::problem::Input;
use crate::results::{Check, Explanation, Fault, Place, Verdict};
use crate::sync::lock;
use crate::trial::{Programs, Trial};

/// What compilers and sanitizers fill fresh memory with, as it reads in a message.
const JUNK: [&str; 7] = [
    "16843010",
    "72340172838076674",
    "1431655766",
    "6148914691236517206",
    "1094795586",
    "4702111234474983746",
    "invalid address",
];

#[derive(Clone)]
pub struct Finding {
    pub check: Check,
    pub input_bytes: u64,
    /// The ordinary build's.
    pub outcome: Outcome,
    pub ruling: Ruling,
    /// What to call the output that it was compared with.
    pub against: &'static str,
    pub note: String,
    pub explanation: Option<Explanation>,
}

impl Finding {
    pub fn of_checked_build(input: &Input, outcome: Outcome, explanation: Explanation) -> Self {
        let at = |it: &Place| format!(" at {}:{}", it.file, it.line);
        let place = explanation.place.as_ref().map(at).unwrap_or_default();
        Self {
            check: Check::CheckedBuild,
            input_bytes: input.text.len(),
            outcome,
            ruling: Ruling::new(Verdict::Re, format!("a checked build finds a fault{place}")),
            against: "",
            note: "the ordinary build does not stop there, so its answer may be wrong, \
                   or right only by luck"
                .to_owned(),
            explanation: Some(explanation),
        }
    }

    /// The words are the message, the name of the other output, and the note.
    pub fn of_outputs(
        check: Check,
        input: &Input,
        outcome: Outcome,
        mut ruling: Ruling,
        (message, against, note): (&str, &'static str, &str),
    ) -> Self {
        (ruling.verdict, ruling.message) = (Verdict::Differ, message.to_owned());
        Self {
            check,
            input_bytes: input.text.len(),
            outcome,
            ruling,
            against,
            note: note.to_owned(),
            explanation: None,
        }
    }
}

impl Programs<'_> {
    /// What made the trial a failure, if it was one of the checks.
    pub(in crate::trial) fn finding<O: Clone>(&self, trial: &Trial<O>) -> Option<Finding> {
        let alone = self.alone.as_ref()?;
        let ruling = &trial.run_of(alone.solution)?.ruling;
        let digest = trial.input.text.digest().ok()?;
        let finding = lock(&alone.findings).get(&digest).cloned()?;
        (finding.ruling.message == ruling.message).then_some(finding)
    }

    /// Adds what a check found to the fault of that solution.
    pub(in crate::trial) fn add_finding(&self, trial: &Trial, solution: usize, fault: &mut Fault) {
        let Some(alone) = self.alone.as_ref().filter(|it| it.solution == solution) else {
            return;
        };
        let (session, input) = (self.session, &trial.input.text);
        let Some(finding) = self.finding(trial) else {
            // This spares the hint a build of its own, and is not misled by a hash.
            let wants_hint = !session.settings.no_explain && !fault.verdict.is_over_limit();
            let checked = alone.checked.as_ref().filter(|_| wants_hint);
            if let Some(Ok(Seen::Fault(cause))) =
                checked.map(|it| it.run(input, true, session.cancelled))
            {
                fault.evidence.explanation = Some(cause);
            }
            return;
        };
        let is_junk = |it: &Explanation| JUNK.iter().any(|junk| it.cause.contains(junk));
        let may_be_unset = finding.explanation.as_ref().is_none_or(is_junk);
        let unset = (may_be_unset && !session.settings.no_explain)
            .then(|| explain::unset_value(session, self.problem, self.solution(solution), input));
        let evidence = &mut fault.evidence;
        evidence.explanation = unset.flatten().or(finding.explanation);
        evidence.notes = vec![finding.note];
        (evidence.difference.iter_mut()).for_each(|it| it.against = finding.against.to_owned());
    }
}
