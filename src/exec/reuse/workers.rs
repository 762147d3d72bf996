//! The workers of one runner: starting, calibrating and replacing them.

use std::io;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::modes::{Mismatch, Modes};
use super::worker::{Close, Worker};
use super::{Item, Reusable, Served};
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

struct Calibrated {
    /// Dead once the program is of no more use.
    modes: Weak<Modes>,
    mode: Mode,
    worker: Worker,
    patience: Duration,
    life_left: Duration,
    runs_left: usize,
}

#[derive(Default)]
pub(in crate::exec) struct Workers {
    running: Vec<Calibrated>,
}

impl Workers {
    /// Runs as many of the items as it can in a worker, which is started if need be.
    pub(in crate::exec) fn serve(
        &mut self,
        setup: &dyn Fn() -> Setup,
        of: &Reusable,
        mode: Mode,
        items: &[Item],
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Served> {
        self.running
            .retain(|calibrated| calibrated.modes.strong_count() > 0);
        let is_own = |calibrated: &Calibrated| calibrated.modes.as_ptr() == Arc::as_ptr(&of.modes);
        let kept = (self.running.iter().position(is_own)).map(|at| self.running.swap_remove(at));
        let mut calibrated = match kept.filter(|calibrated| calibrated.mode == mode) {
            Some(calibrated) => calibrated,
            None => match Calibrated::start(&setup(), of, mode, &items[0], cancelled)? {
                Ok(calibrated) => calibrated,
                Err(close) => {
                    return Ok(Served {
                        runs: Vec::new(),
                        close,
                        time: Duration::ZERO,
                    });
                }
            },
        };
        let started = Instant::now();
        let items = &items[..items.len().min(calibrated.runs_left)];
        let (runs, close) =
            calibrated
                .worker
                .serve(&of.program, items, calibrated.patience, cancelled)?;
        let time = started.elapsed();
        calibrated.life_left = calibrated.life_left.saturating_sub(time);
        calibrated.runs_left -= runs.len();
        if close == Close::Done && !calibrated.life_left.is_zero() && calibrated.runs_left > 0 {
            self.running.push(calibrated);
        }
        Ok(Served { runs, close, time })
    }
}

impl Calibrated {
    /// Starts a worker, which must repeat what fresh processes did on A, B and A again.
    /// That of an observed build need not, and is only shown the arguments of `first`.
    fn start(
        setup: &Setup,
        of: &Reusable,
        mode: Mode,
        first: &Item,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Result<Self, Close>> {
        let started = Instant::now();
        let (fresh_runs, fresh_time) = of.modes.calibration();
        let is_observed = of.program.is_observed;
        let order = match is_observed {
            true => Vec::new(),
            false => vec![&fresh_runs[0], &fresh_runs[1], &fresh_runs[0]],
        };
        let items = Vec::from_iter(order.iter().map(|fresh_run| Item {
            arguments: &fresh_run.arguments,
            input: &fresh_run.input,
        }));
        let mut worker = match Worker::start(setup, &of.task(items.first().unwrap_or(first)), mode)
        {
            // Windows cannot make a name lead to a worker's stream.
            Err(cause) if cause.kind() == io::ErrorKind::Unsupported => {
                return Ok(Err(Close::Down("it uses named files".to_owned())));
            }
            started => started?,
        };
        let mut close = worker.hear(LONGEST_START, cancelled)?;
        let mut done = 0;
        while close == Close::Done && done < items.len() {
            let runs;
            (runs, close) =
                worker.serve(&of.program, &items[done..], of.limits.wall(), cancelled)?;
            for run in runs {
                let fresh_run = order[done];
                match run.stdout {
                    _ if matches!(close, Close::Down(_)) => {}
                    Some(output) if of.modes.agree(&output, &fresh_run.stdout)? => {}
                    Some(reused_output) => {
                        of.modes.note_mismatch(Mismatch {
                            mode,
                            input: fresh_run.input.clone(),
                            reused_output,
                            fresh_output: fresh_run.stdout.clone(),
                        });
                        return Ok(Err(Close::Retired));
                    }
                    None => {
                        of.modes.note_failure(mode, &fresh_run.input);
                        return Ok(Err(Close::Retired));
                    }
                }
                done += 1;
            }
        }
        Ok(match close {
            Close::Done => Ok(Self {
                modes: Arc::downgrade(&of.modes),
                mode,
                runs_left: match worker.is_random && !is_observed {
                    true => (of.modes.runs() / RUNS_SHARE).max(FEWEST_RUNS) as usize,
                    false => usize::MAX,
                },
                worker,
                patience: match is_observed {
                    true => of.limits.time / 2,
                    false => of.modes.quick() + LEEWAY + fresh_time,
                },
                life_left: (started.elapsed() * LIFE_FOR_A_START).max(SHORTEST_LIFE),
            }),
            Close::Cancelled | Close::Down(_) => Err(close),
            _ => Err(Close::Down(
                "its worker did not last through calibration".to_owned(),
            )),
        })
    }
}
