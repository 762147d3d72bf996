//! A search can end with no failing input and still prove little or nothing.

use crate::jobs::searching::Options;
use crate::results::{Failure, StressProblem};
use crate::search::objectives::FailureSearch;
use crate::search::sources::Source;
use crate::trial::Programs;

const FEW_INPUTS: u64 = 1000;
const SLOW_CHECKER: &str = "most of the time went on the checker, which starts anew for each output that \
    differs; a longer --time, or a Python checker that only defines `check`, would try more inputs";

/// Writes down whatever makes the clean result weaker than it looks.
pub(super) fn weigh(
    programs: &Programs,
    source: &dyn Source,
    FailureSearch { tally, time, .. }: FailureSearch,
    options: &Options,
    report: &mut StressProblem,
) {
    let (made, tried) = (tally.made, tally.tried);
    let is_interactive = programs.problem.jury.is_interactive();
    let checking = programs
        .jury
        .iter()
        .map(|jury| jury.checking_time())
        .sum::<std::time::Duration>();
    let checkers_share = checking.div_duration_f64(time * programs.session.threads() as u32);
    if checkers_share > 0.7 && time.as_secs() >= 1 && tried.whole < FEW_INPUTS {
        report.warnings.push(SLOW_CHECKER.to_owned());
    }
    // A source that only repeats itself has given every input that it has.
    let ignores_seed = made.distinct == 1 && source.program().is_some();
    let is_exhausted = !ignores_seed && made.repeats >= (made.distinct * 20).max(200);
    report.ran_out_of_time =
        tally.ran_out_of_time && !is_exhausted && options.count != Some(report.inputs);
    // `--from` repeats one input, on which a blank output may well be right.
    report.printed_nothing =
        !tried.has_output && report.inputs > 0 && options.first.is_none() && !is_interactive;
    if let Some(fault) = made.fault {
        report.failures.push(Failure::without_input(*fault));
    } else if let [alone] = programs.runnable[..]
        && (!is_interactive || tried.has_unchecked)
    {
        report.is_unchecked = true;
        report.errors.push(format!(
            "{} did not crash or time out, but its outputs were not checked: add a second solution",
            programs.name(alone)
        ));
    }
}
