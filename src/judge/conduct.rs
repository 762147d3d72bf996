//! The verdicts that need no look at the output: a limit passed, or a crash.

use super::Ruling;
use crate::exec::{Ending, Outcome};
use crate::limits::Limits;
use crate::results::Verdict;
use crate::sys::describe_signal;
use crate::units::{show_limit, show_ms, show_size, to_ms};

/// `None` if the program ended well, within its limits. The checks are in the contract's order.
pub fn misconduct(outcome: &Outcome, limits: &Limits) -> Option<Ruling> {
    let ending = match &outcome.ending {
        Ok(ending) => *ending,
        Err(cause) => {
            let message =
                format!("could not be started: {cause}; if it is a script, check its #! line");
            return Some(Ruling::new(Verdict::Je, message));
        }
    };
    let (cpu, limit) = (|| show_ms(to_ms(outcome.cpu)), || show_limit(limits.time));
    let (verdict, message) = match ending {
        Ending::TooMuchOutput if outcome.stdout.len() <= limits.output => (
            Verdict::Ole,
            format!(
                "wrote more than {} to a file, or at once to stderr",
                show_size(limits.output)
            ),
        ),
        _ if outcome.stdout.len() > limits.output => (
            Verdict::Ole,
            format!("wrote more than {}", show_size(limits.output)),
        ),
        _ if outcome.peak_memory > limits.memory || outcome.heap_exhausted => (
            Verdict::Mle,
            format!(
                "needs more than {} of memory, stack included",
                show_size(limits.memory)
            ),
        ),
        Ending::OutOfCpu => (
            Verdict::Tle,
            format!(
                "stopped after {} of CPU time; the limit is {}",
                cpu(),
                limit()
            ),
        ),
        _ if outcome.cpu > limits.time => (
            Verdict::Tle,
            format!("took {} of CPU time; the limit is {}", cpu(), limit()),
        ),
        Ending::OutOfWall => (
            Verdict::Tle,
            format!(
                "stopped by the wall clock after {}, having used {} of CPU time: it sleeps or blocks",
                show_ms(to_ms(outcome.wall)),
                cpu()
            ),
        ),
        Ending::Code(0) => return None,
        Ending::Code(code) => (Verdict::Re, format!("exit code {code}")),
        Ending::Signal(signal) => (Verdict::Re, describe_signal(signal)),
        Ending::TooMuchOutput | Ending::OutOfMemory | Ending::Cancelled => {
            (Verdict::Je, "stopped before its end".to_owned())
        }
    };
    Some(Ruling::new(verdict, message))
}
