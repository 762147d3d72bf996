//! The verdicts that need no look at the output: a limit passed, or a crash.

use super::Ruling;
use crate::exec::{Denial, Ending, Outcome};
use crate::limits::Limits;
use crate::results::Verdict;
use crate::sys::{
    MOST_FILES, MOST_PROCESSES, MOST_THREADS, describe_signal, is_memory_fault, largest_stack,
};
use crate::text::show_path;
use crate::units::{show_limit, show_ms, show_size, to_ms};

const LET_READ: &str = "add that folder to `readable` in crosscheck.toml";

/// `None` if the program ended well, within its limits. The checks are in the contract's order.
pub fn bad_ending(outcome: &Outcome, limits: &Limits) -> Option<Ruling> {
    if outcome.is_clean(limits) {
        return None;
    }
    let ending = match &outcome.ending {
        Ok(ending) => *ending,
        Err(cause) => {
            let advice = match cause.contains("Permission denied") {
                _ if cfg!(windows) => "check PATH, and whether an antivirus blocks it".to_owned(),
                true => format!("if the sandbox hides what it runs on, {LET_READ}"),
                false => "if it is a script, check its #! line".to_owned(),
            };
            let message = format!("could not be started: {cause}; {advice}");
            return Some(Ruling::new(Verdict::Je, message));
        }
    };
    let (cpu, limit) = (|| show_ms(to_ms(outcome.cpu)), || show_limit(limits.time));
    let (verdict, message) = match ending {
        // The time and memory that it took to get there are the checks' own.
        _ if outcome.has_finding => (Verdict::Re, "the checked build found a fault".to_owned()),
        Ending::TooMuchOutput if limits.counts_stderr => (
            Verdict::Ole,
            format!(
                "wrote more than {} to stdout, stderr and files together",
                show_size(limits.output)
            ),
        ),
        Ending::TooMuchOutput
            if outcome.stdout.len() <= limits.output && outcome.talk.is_none() =>
        {
            (
                Verdict::Ole,
                format!(
                    "wrote more than {} to files, or at once to stderr",
                    show_size(limits.file_size())
                ),
            )
        }
        _ if outcome.stdout.len() > limits.output || ending == Ending::TooMuchOutput => (
            Verdict::Ole,
            format!("wrote more than {}", show_size(limits.output)),
        ),
        Ending::TooManyFiles => (Verdict::Ole, format!("made more than {MOST_FILES} files")),
        _ if outcome.peak_memory > limits.memory
            || outcome.heap_exhausted
            || ending == Ending::OutOfMemory =>
        {
            (
                Verdict::Mle,
                format!(
                    "needs more than {} of memory, stack included",
                    show_size(limits.memory)
                ),
            )
        }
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
        // The system's loader and `env` end so, before any of the solution has run.
        Ending::Code(126 | 127) if lacks_its_runtime(outcome) => (
            Verdict::Je,
            format!("could not be started: the sandbox hides what it runs on; {LET_READ}"),
        ),
        Ending::Code(code) => (
            Verdict::Re,
            format!("exit code {code}{}", likely_cause(outcome, limits)),
        ),
        Ending::Signal(signal) => (
            Verdict::Re,
            describe_signal(signal) + &likely_cause(outcome, limits),
        ),
        Ending::TooManyProcesses => (
            Verdict::Re,
            format!(
                "stopped by the sandbox: it started more than {MOST_PROCESSES} processes or {MOST_THREADS} threads"
            ),
        ),
        Ending::TooMuchOutput | Ending::OutOfMemory | Ending::Cancelled => {
            (Verdict::Je, "stopped before its end".to_owned())
        }
    };
    Some(Ruling::new(verdict, message))
}

fn lacks_its_runtime(outcome: &Outcome) -> bool {
    outcome.denial.is_some()
        && (outcome
            .stderr
            .contains("error while loading shared libraries")
            || outcome.stderr.starts_with("/usr/bin/env: "))
}

/// Names the system's cap on the stack, where that may be what the program ran into.
fn stack_cap(outcome: &Outcome, limits: &Limits) -> Option<String> {
    const OVERFLOWS: [&str; 2] = [
        "has overflowed its stack",
        "Maximum call stack size exceeded",
    ];
    let may_be_full = matches!(outcome.ending, Ok(Ending::Signal(it)) if is_memory_fault(it))
        || (!cfg!(windows) && OVERFLOWS.iter().any(|words| outcome.stderr.contains(words)));
    (may_be_full && largest_stack() < limits.stack_size()).then(|| {
        let (cap, limit) = (show_size(largest_stack()), show_size(limits.stack_size()));
        format!("; this system caps the stack at {cap}, though the limit allows {limit}")
    })
}

fn likely_cause(outcome: &Outcome, limits: &Limits) -> String {
    let deed = match &outcome.denial {
        None => return stack_cap(outcome, limits).unwrap_or_default(),
        Some(Denial::Memory(bytes)) => {
            return format!(
                "; it asked for {} at once, which this machine refused",
                show_size(*bytes)
            );
        }
        Some(Denial::Read(file)) => format!("reading {}", show_path(file.as_ref())),
        Some(Denial::Write(file)) => format!("writing {}", show_path(file.as_ref())),
        Some(Denial::Network) => "the network".to_owned(),
        Some(Denial::Signal) => "a signal to another process".to_owned(),
        Some(Denial::Call) => "something outside its scratch folder".to_owned(),
    };
    format!("; the likely cause is that the sandbox denied it {deed} (--no-sandbox allows that)")
}
