//! Inputs from the user's generator program.

use std::time::Duration;

use crate::blob::Blob;
use crate::build::Program;
use crate::error::{Error, Result};
use crate::exec::{Runner, Task};
use crate::judge::{misconduct, stderr_tail};
use crate::limits::Limits;
use crate::results::{Evidence, Fault, Verdict};

pub(super) struct Generator {
    pub name: String,
    program: Program,
    limits: Limits,
}

impl Generator {
    pub fn new(name: String, program: Program) -> Self {
        let limits = Limits {
            time: Duration::from_secs(10),
            ..Limits::default()
        };
        Self {
            name,
            program,
            limits,
        }
    }

    /// Input `number` of `seed`, or the generator's fault. `None` if it was cancelled.
    pub fn generate(
        &self,
        runner: &mut Runner,
        seed: u64,
        number: u64,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Result<Blob, Fault>>> {
        let argument = argument(seed, number).to_string();
        let task = Task {
            program: &self.program,
            arguments: std::slice::from_ref(&argument),
            input: &Blob::empty(),
            limits: &self.limits,
        };
        let Some(outcome) = runner.run(&task, cancelled)? else {
            return Ok(None);
        };
        let cause = match misconduct(&outcome, &self.limits) {
            Some(ruling) => ruling.message,
            None if outcome.stdout.is_blank().map_err(Error::machine)? => {
                "it printed nothing".into()
            }
            None => return Ok(Some(Ok(outcome.stdout))),
        };
        Ok(Some(Err(Fault {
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
