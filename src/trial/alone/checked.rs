//! Runs the checked builds of a solution that is alone, and passes over the faults that do no harm.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use crate::blob::Blob;
use crate::build::Source;
use crate::error::{Cancellable, IsCancelled};
use crate::exec::{Ending, Outcome, Queue, Reusable};
use crate::explain::{self, Finding};
use crate::problem::{Problem, Solution};
use crate::results::Explanation;
use crate::session::Session;
use crate::sync::lock;
use crate::text::count;
use crate::units::KB;

/// If a smaller input times out, its size is not the cause.
const LARGE: u64 = 4 * KB;
/// The thorough build gets no longer where a quicker one can take over.
const THOROUGH_TIME: Duration = Duration::from_secs(1);

pub(super) struct Checked<'a> {
    session: &'a Session<'a>,
    problem: &'a Problem,
    solution: &'a Solution,
    /// The text of all its files.
    source: String,
    thorough: Build,
    /// Checked containers make some algorithms quadratic. This is made once that has happened.
    quicker: OnceLock<Option<Build>>,
    /// Runs go on after an overflow, since a harmless one would hide all that follows.
    goes_on: AtomicBool,
    /// Where a number goes wrong on a sample that the solution passes.
    spots_in_samples: Vec<(String, u32)>,
    /// A sentence for each line whose fault was passed over.
    excused: Mutex<BTreeMap<Option<(String, u32)>, String>>,
    unchecked_inputs: AtomicU64,
}

/// One binary, to be run in two ways.
struct Build {
    stopping: Reusable,
    going_on: Reusable,
    /// The smallest large input that it had no time for, in bytes.
    too_large: AtomicU64,
}

pub(super) enum Seen {
    /// A fresh process found it.
    Fault(Explanation),
    Output(Blob),
    /// It did not get to the end.
    Nothing,
}

impl<'a> Checked<'a> {
    /// Under `--sanitize`, the solution's own build is checked already.
    pub fn is_wanted(solution: &Solution) -> bool {
        !solution.source.language.is_checked() && solution.source.checked().is_some()
    }

    pub fn build(
        session: &'a Session<'a>,
        problem: &'a Problem,
        solution: &'a Solution,
        source: &str,
    ) -> Option<Self> {
        let ways =
            Some(solution.source.checked_thoroughly()).filter(|_| Self::is_wanted(solution))?;
        let time = match solution.source.checked_quickly().is_empty() {
            true => solution.limits.time.max(THOROUGH_TIME),
            false => THOROUGH_TIME,
        };
        Some(Self {
            session,
            problem,
            solution,
            source: source.to_owned(),
            thorough: Build::first_of(session, problem, solution, &ways, time)?,
            quicker: OnceLock::new(),
            goes_on: AtomicBool::new(false),
            spots_in_samples: Vec::new(),
            excused: Mutex::default(),
            unchecked_inputs: AtomicU64::new(0),
        })
    }

    /// The solution's answer to this input is right, so any number that went wrong was not needed.
    pub fn learn_from_sample(&mut self, input: &Blob) -> Cancellable<()> {
        let program = &self.thorough.going_on;
        let outcome = self.fresh(program, input, self.session.cancelled)?;
        let findings = explain::findings(&program.program, &outcome.stderr).into_iter();
        let spots = findings
            .filter(Finding::is_arithmetic)
            .filter_map(|it| it.spot);
        self.spots_in_samples.extend(spots);
        Ok(())
    }

    /// An output may be a worker's, unless `is_fresh`.
    pub fn run(&self, input: &Blob, is_fresh: bool, cancelled: IsCancelled) -> Cancellable<Seen> {
        let mut seen = self.run_build(&self.thorough, input, is_fresh, cancelled)?;
        if seen.is_none()
            && let Some(build) = self.quicker()
        {
            seen = self.run_build(build, input, is_fresh, cancelled)?;
        }
        (self.unchecked_inputs).fetch_add(u64::from(seen.is_none()), Relaxed);
        Ok(seen.unwrap_or(Seen::Nothing))
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::from_iter(lock(&self.excused).values().take(3).cloned());
        let unchecked = self.unchecked_inputs.load(Relaxed);
        warnings.extend((unchecked > 0).then(|| {
            format!(
                "the checked build of {} was too slow for {}, which only the ordinary build ran",
                self.solution.name,
                count(unchecked, "input")
            )
        }));
        warnings
    }

    fn quicker(&self) -> Option<&Build> {
        let (ways, time) = (
            self.solution.source.checked_quickly(),
            self.solution.limits.time,
        );
        let time = time.max(THOROUGH_TIME);
        let build = || Build::first_of(self.session, self.problem, self.solution, &ways, time);
        self.quicker.get_or_init(build).as_ref()
    }

    /// `None` if the build is too slow for the input.
    fn run_build(
        &self,
        build: &Build,
        input: &Blob,
        is_fresh: bool,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<Seen>> {
        if input.len() >= build.too_large.load(Relaxed) {
            return Ok(None);
        }
        let goes_on = self.goes_on.load(Relaxed);
        let outcome = match goes_on {
            // A worker does not give what a run that ended well wrote to stderr.
            true => self.fresh(&build.going_on, input, cancelled)?,
            false if is_fresh => self.fresh(&build.stopping, input, cancelled)?,
            false => {
                let mut queue = Queue::new(&build.stopping, vec![input.into()]);
                let outcome = queue.take(&mut **self.session.runner(), cancelled)?;
                outcome.as_ref().clone()
            }
        };
        let findings = explain::findings(&build.stopping.program, &outcome.stderr);
        if let Some(finding) = self.first_harmful(&findings) {
            return Ok(Some(Seen::Fault(finding.explanation.clone())));
        } else if !findings.is_empty() && !goes_on {
            self.goes_on.store(true, Relaxed);
            return self.run_build(build, input, is_fresh, cancelled);
        }
        Ok(match outcome.ending {
            // After an overflow, two builds may well differ, and the fault has been excused.
            Ok(Ending::Code(0)) if findings.is_empty() => Some(Seen::Output(outcome.stdout)),
            Ok(Ending::OutOfCpu | Ending::OutOfWall) => {
                build.too_large.fetch_min(input.len().max(LARGE), Relaxed);
                None
            }
            _ => Some(Seen::Nothing),
        })
    }

    fn first_harmful<'f>(&self, findings: &'f [Finding]) -> Option<&'f Finding> {
        // Once a hash has filled its type, whatever is computed from it overflows too.
        let mut wrapped_types = Vec::new();
        for finding in findings {
            let is_in_sample = |spot| self.spots_in_samples.contains(spot);
            let reason = if finding.wraps_on_purpose(&self.source) {
                wrapped_types.push(finding.overflowed_type());
                "it looks like a hash that wraps around on purpose"
            } else if finding.is_arithmetic() && finding.spot.as_ref().is_some_and(is_in_sample) {
                "it happens on a sample too, and the answer there is right"
            } else if wrapped_types.contains(&finding.overflowed_type()) {
                continue;
            } else {
                return Some(finding);
            };
            let Explanation { cause, place, .. } = &finding.explanation;
            let at = place
                .as_ref()
                .map(|it| format!("{}:{}: ", it.file, it.line));
            let sentence = || {
                format!(
                    "{}{cause}; this is no failure, as {reason}",
                    at.unwrap_or_default()
                )
            };
            lock(&self.excused)
                .entry(finding.spot.clone())
                .or_insert_with(sentence);
        }
        None
    }

    fn fresh(
        &self,
        program: &Reusable,
        input: &Blob,
        cancelled: IsCancelled,
    ) -> Cancellable<Outcome> {
        (self.session.runner()).run(&program.task(&input.into()), cancelled)
    }
}

impl Build {
    /// The first of the `ways` that the compiler knows.
    fn first_of(
        session: &Session,
        problem: &Problem,
        solution: &Solution,
        ways: &[Source],
        time: Duration,
    ) -> Option<Self> {
        let mut limits = solution.limits.for_checks();
        limits.time = time;
        ways.iter().find_map(|way| {
            let build = || session.build_quietly(&session.builder, problem, &solution.source, way);
            Some(Self {
                stopping: Reusable::new(build()?, limits),
                going_on: Reusable::new(build()?.going_on_after_overflow(), limits),
                too_large: AtomicU64::new(u64::MAX),
            })
        })
    }
}
