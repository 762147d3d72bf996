//! Asks a trusted solution whether an input is legal. It objects by misbehaving in a way in which
//! it does not on any sample. A false objection hides a real bug, so a sign that could have an
//! innocent cause is not used.

mod edits;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::OnceLock;
use std::time::Duration;

use crate::blob::Blob;
use crate::build::{Program, Source};
use crate::error::{Cancellable, IsCancelled, UnlessCancelled, stop_if};
use crate::exec::{Ending, Outcome, Task};
use crate::explain;
use crate::judge::bad_ending;
use crate::limits::Limits;
use crate::problem::{Problem, Solution};
use crate::results::Verdict;
use crate::session::Session;
use crate::units::MB;

const MOST_SAMPLES: usize = 6;
/// A larger input is only run: it is not edited, and not given to a checked build.
const LARGEST_EDITED: u64 = MB;
/// A quick look gives up after this long, unless the samples take a good part of that.
const QUICK: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Objection {
    Crashes,
    /// It times out on an input that is no larger than a sample.
    Hangs,
    /// It prints nothing, or `nan`.
    GivesNoAnswer,
    ReadsPastEnd,
    /// With the cause that the checked build gives.
    TripsChecks(String),
    LeavesInputUnread,
}

impl Objection {
    /// A right solution may stop reading once it knows the answer, so that alone is only a doubt.
    pub fn is_strong(&self) -> bool {
        *self != Self::LeavesInputUnread
    }
}

/// A phrase that follows the solution's name.
impl fmt::Display for Objection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Crashes => write!(formatter, "crashes"),
            Self::Hangs => write!(formatter, "hangs"),
            Self::GivesNoAnswer => write!(formatter, "prints no answer"),
            Self::ReadsPastEnd => write!(formatter, "reads past the end of the input"),
            Self::TripsChecks(cause) => write!(formatter, "fails in a checked build ({cause})"),
            Self::LeavesInputUnread => write!(formatter, "does not read the last line"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Opinion {
    Accepts,
    /// It ran out of time or memory on an input that is larger than the samples, as a brute force would.
    TooLarge,
    Objects(Objection),
}

/// Any thread may ask it. Nothing is built or run before it is needed, and then only once.
pub struct Witness<'a> {
    session: &'a Session<'a>,
    problem: &'a Problem,
    solution: &'a Solution,
    /// `None` if it cannot be built or fails on a sample, and so shows nothing.
    baseline: OnceLock<Option<Baseline>>,
    /// `None` if there is no checked build, or a sample trips it.
    checked: OnceLock<Option<Program>>,
}

/// What the solution does on the samples, which decides the signs that mean something.
struct Baseline {
    program: Program,
    samples: Vec<Vec<u8>>,
    slowest: Duration,
    always_answers: bool,
    /// It does not read to the end of the file.
    ignores_more_input: bool,
    needs_last_line: bool,
}

impl<'a> Witness<'a> {
    /// `solution` must be one of the problem's own, and not a copy.
    pub fn new(session: &'a Session<'a>, problem: &'a Problem, solution: &'a Solution) -> Self {
        Self {
            session,
            problem,
            solution,
            baseline: OnceLock::new(),
            checked: OnceLock::new(),
        }
    }

    pub fn name(&self) -> &'a str {
        &self.solution.name
    }

    /// Whether it runs well on the samples. If not, it accepts every input.
    pub fn is_usable(&self) -> bool {
        self.baseline().is_some()
    }

    /// Looks for every sign, which takes about five runs. The first call may make a checked build.
    pub fn objection(
        &self,
        input: &Blob,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<Objection>> {
        let Some(baseline) = self.baseline() else {
            return Ok(None);
        };
        let limits = &self.solution.limits;
        match self.opinion(baseline, input, limits, cancelled)? {
            Opinion::Objects(objection) => return Ok(Some(objection)),
            Opinion::Accepts if input.len() <= LARGEST_EDITED => {}
            _ => return Ok(None),
        }
        if let Some(objection) = self.checked_objection(input, cancelled)? {
            return Ok(Some(objection));
        }
        let cut = edits::without_last_line(&bytes_of(input)).filter(|_| baseline.needs_last_line);
        let Some(cut) = cut else { return Ok(None) };
        let outcome = self.run(&baseline.program, &cut, limits, cancelled)?;
        Ok((outcome.is_clean(limits)).then_some(Objection::LeavesInputUnread))
    }

    /// For inputs in bulk: about three runs, with little patience and no checked build.
    pub fn quick_opinion(&self, input: &Blob, cancelled: IsCancelled) -> Cancellable<Opinion> {
        let Some(baseline) = self.baseline() else {
            return Ok(Opinion::Accepts);
        };
        let mut limits = self.solution.limits;
        limits.time = limits.time.min(QUICK + baseline.slowest * 3);
        self.opinion(baseline, input, &limits, cancelled)
    }

    /// One run of the checked build, which the first call makes.
    pub fn checked_objection(
        &self,
        input: &Blob,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<Objection>> {
        let Some(program) = self.checked() else {
            return Ok(None);
        };
        let limits = self.solution.limits.for_checks();
        let outcome = self.run(program, input, &limits, cancelled)?;
        Ok(outcome.has_finding.then(|| {
            let explanation = explain::from_trace(program, &outcome.stderr);
            Objection::TripsChecks(explanation.map_or("a fault".to_owned(), |it| it.cause))
        }))
    }

    fn opinion(
        &self,
        baseline: &Baseline,
        input: &Blob,
        limits: &Limits,
        cancelled: IsCancelled,
    ) -> Cancellable<Opinion> {
        let run = |input: &Blob| self.run(&baseline.program, input, limits, cancelled);
        let outcome = run(input)?;
        let text = (input.len() <= LARGEST_EDITED).then(|| bytes_of(input));
        if let Some(ruling) = bad_ending(&outcome, limits) {
            let is_small = text.is_some_and(|text| {
                (baseline.samples.iter()).any(|sample| edits::is_no_larger(&text, sample))
            });
            return Ok(match ruling.verdict {
                Verdict::Je => Opinion::Accepts,
                Verdict::Re if !ran_out_of_stack(&outcome) => Opinion::Objects(Objection::Crashes),
                _ if is_small => Opinion::Objects(Objection::Hangs),
                _ => Opinion::TooLarge,
            });
        }
        if baseline.always_answers && !is_answer(&outcome.stdout) {
            return Ok(Opinion::Objects(Objection::GivesNoAnswer));
        }
        let Some(text) = text.filter(|_| baseline.ignores_more_input) else {
            return Ok(Opinion::Accepts);
        };
        for longer in edits::with_more_lines(&text) {
            let other = run(&longer)?;
            // A run that was near the limit may pass it by chance.
            let is_late = bad_ending(&other, limits).is_some_and(|it| it.verdict == Verdict::Tle);
            // A solution that draws random numbers changes its output for no reason.
            if !is_late && !is_alike(&outcome, &other) && is_alike(&outcome, &run(input)?) {
                return Ok(Opinion::Objects(Objection::ReadsPastEnd));
            }
        }
        Ok(Opinion::Accepts)
    }

    fn baseline(&self) -> Option<&Baseline> {
        let observe = || self.observe_samples().unless_cancelled().ok()??;
        self.baseline.get_or_init(observe).as_ref()
    }

    fn observe_samples(&self) -> Cancellable<Option<Baseline>> {
        let inputs = (self.problem.samples()).filter_map(|case| case.read_input().ok());
        let inputs = inputs.filter(|input| input.len() <= LARGEST_EDITED);
        let samples = Vec::from_iter(inputs.take(MOST_SAMPLES).map(|input| bytes_of(&input)));
        if samples.is_empty() || self.problem.jury.is_interactive() {
            return Ok(None);
        }
        let Some(program) = self.build(&self.solution.source.unchecked()) else {
            return Ok(None);
        };
        let limits = &self.solution.limits;
        let run = |input: &Blob| self.run(&program, input, limits, self.session.cancelled);
        let (mut always_answers, mut ignores_more_input, mut needs_last_line) = (true, true, true);
        let mut slowest = Duration::ZERO;
        for sample in &samples {
            let outcome = run(&sample.clone().into())?;
            if !outcome.is_clean(limits) {
                return Ok(None);
            }
            slowest = slowest.max(outcome.cpu);
            always_answers &= is_answer(&outcome.stdout);
            for longer in edits::with_more_lines(sample) {
                ignores_more_input = ignores_more_input && is_alike(&outcome, &run(&longer)?);
            }
            // Only an exit code is proof: an output often does not depend on the last line.
            let quick = Limits {
                time: QUICK + outcome.cpu * 3,
                ..*limits
            };
            needs_last_line = match edits::without_last_line(sample).filter(|_| needs_last_line) {
                Some(cut) => {
                    let outcome = self.run(&program, &cut, &quick, self.session.cancelled)?;
                    matches!(outcome.ending, Ok(Ending::Code(..=-1 | 1..)))
                }
                None => false,
            };
        }
        Ok(Some(Baseline {
            program,
            samples,
            slowest,
            always_answers,
            ignores_more_input,
            needs_last_line,
        }))
    }

    fn checked(&self) -> Option<&Program> {
        let build = || {
            let samples = &self.baseline()?.samples;
            let program = self.build(&self.solution.source.checked()?)?;
            let limits = self.solution.limits.for_checks();
            let passes = |sample: &Vec<u8>| {
                let input = sample.clone().into();
                (self.run(&program, &input, &limits, self.session.cancelled))
                    .is_ok_and(|outcome| outcome.is_clean(&limits))
            };
            samples.iter().all(passes).then_some(program)
        };
        self.checked.get_or_init(build).as_ref()
    }

    fn build(&self, way: &Source) -> Option<Program> {
        (self.session).build_quietly(
            &self.session.builder,
            self.problem,
            &self.solution.source,
            way,
        )
    }

    fn run(
        &self,
        program: &Program,
        input: &Blob,
        limits: &Limits,
        cancelled: IsCancelled,
    ) -> Cancellable<Outcome> {
        stop_if(cancelled())?;
        (self.session.runner()).run(&Task::new(program, input, limits), cancelled)
    }
}

fn bytes_of(input: &Blob) -> Vec<u8> {
    input.slice(0, usize::MAX).unwrap_or_default()
}

fn is_alike(one: &Outcome, other: &Outcome) -> bool {
    one.ending == other.ending && one.stdout.same_bytes(&other.stdout).unwrap_or(true)
}

fn is_answer(output: &Blob) -> bool {
    let start = output.slice(0, 4096).unwrap_or_default();
    let mut tokens = edits::tokens(&start).peekable();
    tokens.peek().is_some() && !tokens.any(|token| matches!(token, b"nan" | b"-nan" | b"NaN"))
}

/// A recursive brute force ends so on a large input.
fn ran_out_of_stack(outcome: &Outcome) -> bool {
    const SIGNS: [&str; 3] = ["RecursionError", "StackOverflowError", "call stack size"];
    SIGNS.iter().any(|sign| outcome.stderr.contains(sign))
}
