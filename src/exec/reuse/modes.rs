//! Which mode a program is in, and the evidence that keeps it there or makes it step down.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::worker::LARGEST_INPUT;
use super::{Item, Unconfirmed};
use crate::blob::Blob;
use crate::build::Program;
use crate::exec::task::Outcome;
use crate::limits::Limits;
use crate::results::Mode;
use crate::sync::lock;

/// Fresh runs that each new worker must repeat, in the order A, B, A.
const FRESH_RUNS: usize = 2;
/// A run is audited after this many, and then each time the count has grown by this factor.
const AUDIT_STEP: u64 = 8;
/// Beyond those, audits may take one part in this many of the workers' time.
const AUDIT_SHARE: u32 = 40;
/// Failures in a worker, which a fresh process did not have, before the mode is given up.
const MOST_FALSE_ALARMS: u32 = 3;
/// A worker that is replaced more often than once in this many runs saves nothing.
const RUNS_FOR_A_START: u64 = 20;
const MOST_SLOW_IN_A_ROW: u32 = 8;

const ANOTHER_OUTPUT: &str = "a fresh process gave another output";
const FAILED_ALONE: &str = "it failed where a fresh process does not";

/// Why a worker's run was handed to a fresh process.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::exec) enum Doubt {
    Failed,
    Died,
    Slow,
}

#[derive(Clone)]
pub(in crate::exec) struct FreshRun {
    pub arguments: Vec<String>,
    pub input: Blob,
    pub stdout: Blob,
}

/// A run in a worker that a fresh process did not repeat.
#[derive(Clone)]
pub struct Mismatch {
    pub mode: Mode,
    pub input: Blob,
    pub reused_output: Blob,
    pub fresh_output: Blob,
}

#[derive(Default)]
struct Record {
    runs: u64,
    served: Duration,
    audited: Duration,
    next_audit: u64,
    false_alarms: u32,
    replacements: u64,
    slow_in_a_row: u32,
}

struct State {
    /// Those that are left, the present one first.
    modes: &'static [Mode],
    reason: Option<String>,
    fresh_runs: Vec<FreshRun>,
    /// The longest that one of them took.
    fresh_time: Duration,
    has_served: bool,
    /// The modes in which inputs have passed, and that no fresh process has contradicted.
    trusted: Vec<Mode>,
    /// Of the present mode.
    record: Record,
    mismatches: Vec<Mismatch>,
    /// The first input on which a worker failed and a fresh process did not.
    failed_once: Option<Blob>,
}

pub(in crate::exec) struct Modes {
    limits: Limits,
    state: Mutex<State>,
    contradictions: AtomicU32,
    mismatch_count: AtomicU32,
    /// Even fresh processes print something else each time.
    pub varies: AtomicBool,
}

impl Modes {
    pub fn new(program: &Program, limits: Limits) -> Self {
        let (modes, reason) = match &program.shim {
            Some(Ok(shim)) => (shim.modes, shim.why_slower),
            Some(Err(reason)) => (&[][..], Some(*reason)),
            None => (&[][..], None),
        };
        Self {
            limits,
            state: Mutex::new(State {
                modes,
                reason: reason.map(str::to_owned),
                fresh_runs: Vec::new(),
                fresh_time: Duration::ZERO,
                has_served: false,
                trusted: Vec::new(),
                record: Record::default(),
                mismatches: Vec::new(),
                failed_once: None,
            }),
            contradictions: AtomicU32::new(0),
            mismatch_count: AtomicU32::new(0),
            varies: AtomicBool::new(false),
        }
    }

    /// The mode that it has run in last, and why that is not a faster one.
    pub fn mode(&self) -> (Mode, Option<String>) {
        let state = self.state();
        let mode = state.modes.first().filter(|_| state.has_served);
        (mode.copied().unwrap_or(Mode::Fresh), state.reason.clone())
    }

    /// How often fresh processes have shown that its earlier passes cannot be trusted.
    pub fn contradictions(&self) -> u32 {
        self.contradictions.load(Relaxed)
    }

    /// The mode for a worker, once there is enough to calibrate one against.
    pub fn worker_mode(&self) -> Option<Mode> {
        let state = self.state();
        (state.modes.first().copied()).filter(|_| state.fresh_runs.len() == FRESH_RUNS)
    }

    /// The runs that a new worker must repeat, and the longest time among them.
    pub fn calibration(&self) -> (Vec<FreshRun>, Duration) {
        let state = self.state();
        (state.fresh_runs.clone(), state.fresh_time)
    }

    /// How many runs have passed in the present mode.
    pub fn runs(&self) -> u64 {
        self.state().record.runs
    }

    /// A warm worker can be many times as fast as a fresh process. So a run that takes longer
    /// than this is timed again in one.
    pub fn quick(&self) -> Duration {
        (self.limits.time / 10).min(Duration::from_millis(200))
    }

    /// Counts a batch, and says whether its last run is to be audited.
    pub fn count(&self, mode: Mode, runs: usize, time: Duration) -> bool {
        let mut state = self.state();
        if state.modes.first() != Some(&mode) || runs == 0 {
            return false;
        }
        state.has_served = true;
        if !state.trusted.contains(&mode) {
            state.trusted.push(mode);
        }
        let cost = state.fresh_time;
        let record = &mut state.record;
        record.runs += runs as u64;
        record.served += time;
        record.slow_in_a_row = 0;
        let is_due = record.runs >= record.next_audit.max(AUDIT_STEP);
        if is_due {
            record.next_audit = record.runs * AUDIT_STEP;
        }
        let is_affordable = (record.audited + cost) * AUDIT_SHARE < record.served;
        if is_due || is_affordable {
            record.audited += cost;
        }
        is_due || is_affordable
    }

    pub fn step_down(&self, from: Mode, reason: &str) {
        self.state().step_down(from, reason);
    }

    /// A worker was lost through no failure of the program's.
    pub fn count_replacement(&self, mode: Mode) {
        let mut state = self.state();
        state.record.replacements += u64::from(state.modes.first() == Some(&mode));
        if state.record.replacements > 3 + state.record.runs / RUNS_FOR_A_START {
            state.step_down(mode, "its workers do not last");
        }
    }

    /// Whether a worker may print `reused` where a fresh process printed `fresh`.
    pub fn agree(&self, reused: &Blob, fresh: &Blob) -> std::io::Result<bool> {
        Ok(self.varies.load(Relaxed) || reused.same_bytes(fresh)?)
    }

    /// Compares a worker's output with a fresh process's.
    pub fn audit(
        &self,
        input: &Blob,
        reused: &Unconfirmed,
        fresh: &Outcome,
    ) -> std::io::Result<()> {
        if !fresh.is_clean(&self.limits) {
            self.contradict(reused.mode, ANOTHER_OUTPUT);
        } else if !self.agree(&reused.outcome.stdout, &fresh.stdout)? {
            self.note_mismatch(Mismatch {
                mode: reused.mode,
                input: input.clone(),
                reused_output: reused.outcome.stdout.clone(),
                fresh_output: fresh.stdout.clone(),
            });
        }
        Ok(())
    }

    pub fn note_mismatch(&self, mismatch: Mismatch) {
        let mode = mismatch.mode;
        self.state().mismatches.push(mismatch);
        self.mismatch_count.fetch_add(1, Relaxed);
        self.contradict(mode, ANOTHER_OUTPUT);
    }

    /// A new worker failed on an input that a fresh process had passed.
    pub fn note_failure(&self, mode: Mode, input: &Blob) {
        (self.state().failed_once).get_or_insert_with(|| input.clone());
        self.contradict(mode, FAILED_ALONE);
    }

    pub fn mismatch_count(&self) -> u32 {
        self.mismatch_count.load(Relaxed)
    }

    pub fn take_mismatches(&self) -> Vec<Mismatch> {
        std::mem::take(&mut self.state().mismatches)
    }

    pub fn failed_once(&self) -> Option<Blob> {
        self.state().failed_once.clone()
    }

    /// Takes note of what a fresh process did with a run that no worker could vouch for.
    pub fn learn(&self, doubt: Option<(Mode, Doubt)>, item: &Item, fresh: &Outcome) {
        if !fresh.is_clean(&self.limits) {
            return;
        }
        let is_ordinary = item.input.len().max(fresh.stdout.len()) <= LARGEST_INPUT
            && fresh.peak_memory < self.limits.memory / 2;
        let mut state = self.state();
        if is_ordinary && matches!(doubt, Some((_, Doubt::Failed | Doubt::Died))) {
            state.failed_once.get_or_insert_with(|| item.input.clone());
        }
        match doubt {
            None if is_ordinary => state.keep_for_calibration(item, fresh, &self.limits),
            Some((mode, _)) if state.modes.first() != Some(&mode) => {}
            Some((mode, Doubt::Failed)) if is_ordinary => {
                state.record.false_alarms += 1;
                if state.record.false_alarms >= MOST_FALSE_ALARMS {
                    drop(state);
                    self.contradict(mode, FAILED_ALONE);
                }
            }
            Some((mode, Doubt::Died)) => {
                drop(state);
                self.count_replacement(mode);
            }
            Some((_, Doubt::Slow)) => {
                state.record.slow_in_a_row += 1;
                if state.record.slow_in_a_row >= MOST_SLOW_IN_A_ROW {
                    state.give_up("its runs are too long for reuse to help");
                }
            }
            _ => {}
        }
    }

    fn contradict(&self, mode: Mode, reason: &str) {
        let mut state = self.state();
        state.step_down(mode, reason);
        // It may have left the mode already, for some reason that voided nothing.
        if let Some(at) = state.trusted.iter().position(|&trusted| trusted == mode) {
            state.trusted.remove(at);
            self.contradictions.fetch_add(1, Relaxed);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }
}

impl State {
    /// Unless another thread has done so already.
    fn step_down(&mut self, from: Mode, reason: &str) {
        if self.modes.first() == Some(&from) {
            self.modes = &self.modes[1..];
            self.reason = Some(reason.to_owned());
            self.record = Record::default();
        }
    }

    fn give_up(&mut self, reason: &str) {
        while let Some(&mode) = self.modes.first() {
            self.step_down(mode, reason);
        }
    }

    fn keep_for_calibration(&mut self, item: &Item, fresh: &Outcome, limits: &Limits) {
        if self.modes.is_empty() || self.fresh_runs.len() == FRESH_RUNS {
            return;
        }
        self.fresh_runs.push(FreshRun {
            arguments: item.arguments.to_vec(),
            input: item.input.clone(),
            stdout: fresh.stdout.clone(),
        });
        self.fresh_time = self.fresh_time.max(fresh.wall);
        // A worker would not pay for starting, and could pass where a fresh process times out.
        if fresh.cpu > limits.time / 2 {
            self.give_up("even its first runs were near the time limit");
        }
    }
}
