//! The workers of one runner: starting, calibrating and replacing them.

use std::io;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::ladder::{Ladder, Mismatch};
use super::worker::{Close, Run, Worker};
use super::{Item, Reusable};
use crate::results::Mode;
use crate::sys::Setup;

const LONGEST_START: Duration = Duration::from_secs(20);
/// Added to what a run may take before its worker is killed: a busy machine is no hang.
const LEEWAY: Duration = Duration::from_millis(100);
/// A worker is replaced after serving this many times as long as it took to start, but not sooner
/// than `SHORTEST_LIFE`. Whatever builds up in it unseen is then gone.
const LIFE_FOR_A_START: u32 = 300;
const SHORTEST_LIFE: Duration = Duration::from_secs(1);
/// A bug may show under only some addresses or hashes, and each worker tries one draw of them. So
/// a worker whose program can see them adds only one part in this many to the runs so far: a short
/// search still gets many draws, and a long one spends little on starting workers.
const RUNS_SHARE: u64 = 4;
const FEWEST_RUNS: u64 = 4;

struct Member {
    /// Dead once the program is of no more use.
    ladder: Weak<Ladder>,
    mode: Mode,
    worker: Worker,
    patience: Duration,
    life_left: Duration,
    runs_left: usize,
}

#[derive(Default)]
pub(in crate::exec) struct Crew {
    members: Vec<Member>,
}

impl Crew {
    /// Runs as many of the items as it can in a worker, which is started if need be.
    pub(in crate::exec) fn serve(
        &mut self,
        setup: &dyn Fn() -> Setup,
        of: &Reusable,
        mode: Mode,
        items: &[Item],
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<(Vec<Run>, Close, Duration)> {
        self.members
            .retain(|member| member.ladder.strong_count() > 0);
        let is_own = |member: &Member| member.ladder.as_ptr() == Arc::as_ptr(&of.ladder);
        let kept = (self.members.iter().position(is_own)).map(|at| self.members.swap_remove(at));
        let mut member = match kept.filter(|member| member.mode == mode) {
            Some(member) => member,
            None => match Member::recruit(&setup(), of, mode, cancelled)? {
                Ok(member) => member,
                Err(close) => return Ok((Vec::new(), close, Duration::ZERO)),
            },
        };
        let started = Instant::now();
        let items = &items[..items.len().min(member.runs_left)];
        let (runs, close) = member.worker.serve(items, member.patience, cancelled)?;
        let time = started.elapsed();
        member.life_left = member.life_left.saturating_sub(time);
        member.runs_left -= runs.len();
        if close == Close::Done && !member.life_left.is_zero() && member.runs_left > 0 {
            self.members.push(member);
        }
        Ok((runs, close, time))
    }
}

impl Member {
    /// Starts a worker, which must repeat what fresh processes did on A, B and A again.
    fn recruit(
        setup: &Setup,
        of: &Reusable,
        mode: Mode,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Result<Self, Close>> {
        let started = Instant::now();
        let (witnesses, fresh_time) = of.ladder.calibration();
        let order = [&witnesses[0], &witnesses[1], &witnesses[0]];
        let items = order.map(|witness| Item {
            arguments: &witness.arguments,
            input: &witness.input,
        });
        let mut worker = Worker::start(setup, &of.task(&items[0]), mode)?;
        let mut close = worker.hear(LONGEST_START, cancelled)?;
        let mut done = 0;
        while close == Close::Done && done < items.len() {
            let runs;
            (runs, close) = worker.serve(&items[done..], of.limits.wall(), cancelled)?;
            for run in runs {
                let witness = order[done];
                match run.stdout {
                    _ if matches!(close, Close::Down(_)) => {}
                    Some(output) if output.same_bytes(&witness.stdout)? => {}
                    Some(reused_output) => {
                        of.ladder.note_mismatch(Mismatch {
                            mode,
                            input: witness.input.clone(),
                            reused_output,
                            fresh_output: witness.stdout.clone(),
                        });
                        return Ok(Err(Close::Retired));
                    }
                    None => {
                        of.ladder.note_failure(mode, &witness.input);
                        return Ok(Err(Close::Retired));
                    }
                }
                done += 1;
            }
        }
        Ok(match close {
            Close::Done => Ok(Self {
                ladder: Arc::downgrade(&of.ladder),
                mode,
                runs_left: match worker.is_random {
                    true => (of.ladder.runs() / RUNS_SHARE).max(FEWEST_RUNS) as usize,
                    false => usize::MAX,
                },
                worker,
                patience: of.ladder.quick() + LEEWAY + fresh_time,
                life_left: (started.elapsed() * LIFE_FOR_A_START).max(SHORTEST_LIFE),
            }),
            Close::Cancelled | Close::Down(_) => Err(close),
            _ => Err(Close::Down(
                "its worker did not last through calibration".to_owned(),
            )),
        })
    }
}
