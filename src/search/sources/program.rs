//! Inputs from the user's generator program.

use std::time::{Duration, Instant};

use super::{Made, Source};
use crate::blob::Blob;
use crate::build;
use crate::error::{Cancellable, Error, IsCancelled, Result, UnlessCancelled};
use crate::exec::{Item, Queue, Reusable};
use crate::judge::{bad_ending, stderr_tail};
use crate::limits::Limits;
use crate::problem::{Input, Origin, Problem};
use crate::results::{Evidence, Fault, OwnLimits, ProgramMode, Verdict};
use crate::search::{Numbered, tally};
use crate::session::Session;
use crate::text::{count, grouped, show_path};

pub struct GeneratorProgram<'a> {
    session: &'a Session<'a>,
    name: String,
    program: Reusable,
    seed: u64,
}

impl<'a> GeneratorProgram<'a> {
    /// The inner error says why it cannot be built.
    pub fn build(
        session: &'a Session<'a>,
        problem: &Problem,
        source: &build::Source,
        seed: u64,
        warnings: &mut Vec<String>,
    ) -> Cancellable<Result<Self, Fault>> {
        let name = show_path(&source.path);
        let limits = Limits {
            time: Duration::from_secs(10),
            ..Limits::default()
        };
        Ok(
            match session.build(problem, &[source], warnings)?.remove(0) {
                Ok(program) => Ok(Self {
                    session,
                    name,
                    program: Reusable::new(program, limits),
                    seed,
                }),
                Err(unbuilt) => Err(unbuilt.into_judge_error(&name)),
            },
        )
    }

    /// What the queue's next run prints, which is the run of `item`.
    fn next_text(
        &self,
        queue: &mut Queue,
        item: &Item,
        stop: IsCancelled,
    ) -> Cancellable<Result<Blob, Fault>> {
        let runner = &mut **self.session.runner();
        let seen = queue.take(runner, stop)?;
        let is_blank = |text: &Blob| text.is_blank().map_err(Error::machine);
        if seen.as_ref().is_clean(&self.program.limits) && !is_blank(&seen.as_ref().stdout)? {
            return Ok(Ok(seen.as_ref().stdout.clone()));
        }
        let outcome = self.program.confirm(runner, item, &seen, stop)?;
        let cause = match bad_ending(&outcome, &self.program.limits) {
            Some(ruling) => ruling.message,
            None if is_blank(&outcome.stdout)? => "it printed nothing".into(),
            None => return Ok(Ok(outcome.stdout)),
        };
        let argument = &item.arguments[0];
        Ok(Err(Fault {
            program: self.name.clone(),
            verdict: Verdict::Je,
            message: format!("the generator failed with the argument {argument}: {cause}"),
            evidence: Evidence {
                stderr: stderr_tail(&outcome.stderr),
                ..Evidence::default()
            },
        }))
    }
}

impl Source for GeneratorProgram<'_> {
    fn make(&self, numbers: &[u64], stop: IsCancelled) -> Result<Made> {
        let arguments = Vec::from_iter(
            numbers
                .iter()
                .map(|&it| [argument(self.seed, it).to_string()]),
        );
        let input = &Blob::empty();
        let items = Vec::from_iter(arguments.iter().map(|arguments| Item { arguments, input }));
        let (mut queue, mut made) = (Queue::new(&self.program, items.clone()), Made::default());
        for (&number, item) in numbers.iter().zip(&items) {
            let started = Instant::now();
            match self.next_text(&mut queue, item, stop).unless_cancelled()? {
                Some(Ok(text)) => {
                    let origin = Origin::Generated {
                        number,
                        is_mutation: false,
                    };
                    made.inputs.push(Numbered {
                        making_time: started.elapsed(),
                        ..Numbered::new(number, Input::new(text, origin))
                    });
                }
                failed => {
                    made.fault = failed
                        .and_then(Result::err)
                        .map(|fault| (number, fault.into()));
                    break;
                }
            }
        }
        Ok(made)
    }

    fn program(&self) -> Option<ProgramMode> {
        let (mode, reason) = self.program.mode();
        Some(ProgramMode {
            name: self.name.clone(),
            mode,
            reason,
            files: None,
            limits: OwnLimits::of(&self.program.limits),
        })
    }

    fn repetition_warning(&self, made: &tally::Made) -> Option<String> {
        (made.all >= 10 && made.distinct * 2 < made.all).then(|| {
            let (verb, cause) = match made.distinct {
                1 => (
                    "was",
                    "ignores its seed, which it gets as its first argument",
                ),
                _ => ("were", "repeats itself, or ignores its seed"),
            };
            let (distinct, all) = (grouped(made.distinct), count(made.all, "input"));
            format!(
                "only {distinct} of {all} {verb} distinct: {} {cause}",
                self.name
            )
        })
    }
}

/// Counts up from a start that the seed scatters, so that seeds 1 and 2 do not overlap.
/// It fits a 32-bit `int`, which is what most generators read it into.
fn argument(seed: u64, number: u64) -> u64 {
    let start = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 34;
    (start + number) % (1 << 31)
}
