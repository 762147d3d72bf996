//! Inputs from the user's generator program.

use std::time::Duration;

use super::Options;
use super::made::Made;
use crate::blob::Blob;
use crate::build::Source;
use crate::error::{Error, Result};
use crate::exec::{Item, Outcome, Reusable, Runner};
use crate::judge::{bad_ending, stderr_tail};
use crate::limits::Limits;
use crate::problem::Problem;
use crate::results::{Evidence, Failure, Fault, OwnLimits, ProgramMode, StressProblem, Verdict};
use crate::session::Session;
use crate::text::show_path;

pub(super) struct GeneratorProgram {
    pub name: String,
    program: Reusable,
}

impl GeneratorProgram {
    /// `None` if it cannot be built; the report then says why.
    pub fn build(
        session: &Session,
        problem: &Problem,
        source: &Source,
        options: &Options,
        report: &mut StressProblem,
    ) -> Result<Option<Box<Self>>> {
        let name = show_path(&source.path);
        if options.is_uniform || !options.maxima.is_empty() {
            let error = Error::new(format!(
                "--max and --uniform steer a spec, but {name} makes the inputs"
            ));
            return Err(error.help("generate from the spec with --spec FILE"));
        }
        let limits = Limits {
            time: Duration::from_secs(10),
            ..Limits::default()
        };
        Ok(
            match session
                .build(problem, &[source], &mut report.warnings)?
                .and_then(|mut builds| builds.pop())
            {
                Some(Ok(program)) => Some(Box::new(Self {
                    name,
                    program: Reusable::new(program, limits),
                })),
                Some(Err(unbuilt)) => {
                    report
                        .failures
                        .push(Failure::without_input(unbuilt.into_judge_error(&name)));
                    None
                }
                None => None,
            },
        )
    }

    pub fn entrant(&self) -> ProgramMode {
        let (mode, reason) = self.program.mode();
        ProgramMode {
            name: self.name.clone(),
            mode,
            reason,
            files: None,
            limits: OwnLimits::of(&self.program.limits),
        }
    }

    /// Gives `take` each number's input, or the generator's fault, until it returns false.
    pub fn generate(
        &self,
        runner: &mut Runner,
        seed: u64,
        numbers: &[u64],
        cancelled: &dyn Fn() -> bool,
        mut take: impl FnMut(u64, Made) -> Result<bool>,
    ) -> Result<()> {
        let arguments: Vec<_> = numbers
            .iter()
            .map(|&n| [argument(seed, n).to_string()])
            .collect();
        let input = &Blob::empty();
        let items: Vec<Item> = arguments
            .iter()
            .map(|arguments| Item { arguments, input })
            .collect();
        let mut queue = self.program.queue(items.clone());
        for (&number, item) in numbers.iter().zip(&items) {
            let mut outcome = queue.take(runner, cancelled)?;
            if let Some(blank) = &outcome
                && blank.stdout.is_blank().map_err(Error::machine)?
            {
                outcome = self.program.confirm(runner, item, blank, cancelled)?;
            }
            let Some(outcome) = outcome else { break };
            if !take(number, self.made_of(outcome, &item.arguments[0])?)? {
                break;
            }
        }
        Ok(())
    }

    fn made_of(&self, outcome: Outcome, argument: &str) -> Result<Made> {
        let cause = match bad_ending(&outcome, &self.program.limits) {
            Some(ruling) => ruling.message,
            None if outcome.stdout.is_blank().map_err(Error::machine)? => {
                "it printed nothing".into()
            }
            None => return Ok(Made::Input(outcome.stdout, Default::default())),
        };
        Ok(Made::Failed(Box::new(Fault {
            program: self.name.clone(),
            verdict: Verdict::Je,
            message: format!("the generator failed with the argument {argument}: {cause}"),
            evidence: Evidence {
                stderr: stderr_tail(&outcome.stderr),
                ..Evidence::default()
            },
        })))
    }
}

/// Counts up from a start that the seed scatters, so that seeds 1 and 2 do not overlap.
/// It fits a 32-bit `int`, which is what most generators read it into.
fn argument(seed: u64, number: u64) -> u64 {
    let start = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 34;
    (start + number) % (1 << 31)
}
