//! A runner that starts no process, for quick unit tests.

use std::time::Duration;

use super::reuse::{Close, Item, Reusable, Run, Served};
use super::{Ending, Outcome, Runner, Task};
use crate::blob::Blob;
use crate::build::Program;
use crate::error::{Cancellable, IsCancelled, Result, stop_if};
use crate::results::Mode;

/// What a program does: given the last word of its source, the number in its input, and its mode.
pub type Behaviour = fn(&str, i64, Mode) -> Act;

pub enum Act {
    Prints(i64),
    Crashes,
    TimesOut,
}

pub struct FakeRunner(pub Behaviour);

impl FakeRunner {
    fn act(&self, program: &Program, input: &Blob, mode: Mode) -> Outcome {
        let input = String::from_utf8(input.slice(0, 100).unwrap()).unwrap();
        let source = program.source_text();
        let ended = |ending| Outcome {
            ending: Ok(ending),
            ..Outcome::ended_well(Blob::empty(), Duration::ZERO)
        };
        match (self.0)(
            source.rsplit(' ').next().unwrap(),
            input.split_whitespace().next().unwrap().parse().unwrap(),
            mode,
        ) {
            Act::Prints(number) => {
                Outcome::ended_well(format!("{number}\n").as_str().into(), Duration::ZERO)
            }
            Act::Crashes => ended(Ending::Code(1)),
            Act::TimesOut => ended(Ending::OutOfCpu),
        }
    }
}

impl Runner for FakeRunner {
    fn run(&mut self, task: &Task, cancelled: IsCancelled) -> Cancellable<Outcome> {
        stop_if(cancelled())?;
        Ok(self.act(task.program, task.input, Mode::Fresh))
    }

    fn run_in_worker(
        &mut self,
        of: &Reusable,
        mode: Mode,
        items: &[Item],
        _: IsCancelled,
    ) -> Result<Served> {
        let run = |item: &Item| {
            let outcome = self.act(&of.program, item.input, mode);
            Run {
                stdout: outcome.is_clean(&of.limits).then_some(outcome.stdout),
                time: Duration::ZERO,
            }
        };
        Ok(Served {
            runs: items.iter().map(run).collect(),
            close: Close::Done,
            time: Duration::ZERO,
        })
    }
}
