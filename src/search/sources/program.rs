//! Inputs from the user's generator programs.

use std::time::{Duration, Instant};

use super::{Made, Source};
use crate::blob::Blob;
use crate::error::{Cancellable, Error, IsCancelled, Result, UnlessCancelled};
use crate::exec::{Item, Queue, Reusable};
use crate::judge::{bad_ending, stderr_tail};
use crate::limits::Limits;
use crate::problem::{Input, Origin, Problem};
use crate::results::{Evidence, Fault, OwnLimits, ProgramMode, Verdict};
use crate::search::{Numbered, tally};
use crate::session::Session;
use crate::text::{count, grouped, list, show_path};

pub struct GeneratorProgram<'a> {
    session: &'a Session<'a>,
    /// They take turns. There is at least one.
    generators: Vec<Generator>,
    seed: u64,
}

struct Generator {
    name: String,
    program: Reusable,
}

impl<'a> GeneratorProgram<'a> {
    /// For a problem that has generators. The inner error says why one cannot be built.
    pub fn build(
        session: &'a Session<'a>,
        problem: &Problem,
        seed: u64,
        warnings: &mut Vec<String>,
    ) -> Cancellable<Result<Self, Fault>> {
        let limits = Limits {
            time: Duration::from_secs(10),
            ..Limits::default()
        };
        let sources = Vec::from_iter(&problem.generators);
        let mut generators = Vec::new();
        for (built, source) in session
            .build(problem, &sources, warnings)?
            .into_iter()
            .zip(sources)
        {
            let name = show_path(&source.path);
            let program = match built {
                Ok(program) => Reusable::new(program, limits),
                Err(unbuilt) => return Ok(Err(unbuilt.into_judge_error(&name))),
            };
            let (arguments, input) = (&[argument(seed, 0).to_string()], &Blob::empty());
            let item = Item { arguments, input };
            program.allow_for_chance(&mut **session.runner(), &item, session.cancelled)?;
            generators.push(Generator { name, program });
        }
        Ok(Ok(Self {
            session,
            generators,
            seed,
        }))
    }

    fn names(&self) -> String {
        list(
            &Vec::from_iter(self.generators.iter().map(|it| &it.name)),
            2,
        )
    }

    /// What the queue's next run prints, which is the run of `item`.
    fn next_text(
        &self,
        Generator { name, program }: &Generator,
        queue: &mut Queue,
        item: &Item,
        stop: IsCancelled,
    ) -> Cancellable<Result<Blob, Fault>> {
        let runner = &mut **self.session.runner();
        let seen = queue.take(runner, stop)?;
        let is_blank = |text: &Blob| text.is_blank().map_err(Error::machine);
        if seen.as_ref().is_clean(&program.limits) && !is_blank(&seen.as_ref().stdout)? {
            return Ok(Ok(seen.as_ref().stdout.clone()));
        }
        let outcome = program.confirm(runner, item, &seen, stop)?;
        let cause = match bad_ending(&outcome, &program.limits) {
            Some(ruling) => ruling.message,
            None if is_blank(&outcome.stdout)? => "it printed nothing".into(),
            None => return Ok(Ok(outcome.stdout)),
        };
        let argument = &item.arguments[0];
        Ok(Err(Fault {
            program: name.clone(),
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
        // Each generator gets consecutive arguments, as it may look at their remainders.
        let turns = self.generators.len() as u64;
        let argument_of = |number: &u64| [argument(self.seed, number / turns).to_string()];
        let arguments = Vec::from_iter(numbers.iter().map(argument_of));
        let input = &Blob::empty();
        let items = Vec::from_iter(arguments.iter().map(|arguments| Item { arguments, input }));
        let turn = |number: u64| (number % turns) as usize;
        let mut queues = Vec::new();
        for at in 0..self.generators.len() {
            let own = numbers.iter().zip(&items).filter(|it| turn(*it.0) == at);
            let program = &self.generators[at].program;
            queues.push(Queue::new(program, own.map(|it| *it.1).collect()));
        }
        let mut made = Made::default();
        for (&number, item) in numbers.iter().zip(&items) {
            let started = Instant::now();
            let (generator, queue) = (&self.generators[turn(number)], &mut queues[turn(number)]);
            match self
                .next_text(generator, queue, item, stop)
                .unless_cancelled()?
            {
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
        let modes = self.generators.iter().map(|it| it.program.mode());
        let (mode, reason) = modes.max_by_key(|(_, reason)| reason.is_some())?;
        Some(ProgramMode {
            name: self.names(),
            mode,
            reason,
            files: None,
            limits: OwnLimits::of(&self.generators[0].program.limits),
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
                self.names()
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
