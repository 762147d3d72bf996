//! Runs an observed build for its traces. They only guide, so no fresh process checks its workers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::reuse::{Close, Item, LARGEST_INPUT, Reusable};
use super::runner::Runner;
use super::trace::Trace;
use crate::blob::Blob;
use crate::build::{Builder, Dialect, Language, Program};
use crate::error::{Cancellable, Error, IsCancelled, stop_if};
use crate::limits::Limits;
use crate::results::Mode;

/// A trace is looked for in this much of the end of an output.
const LONGEST_END: u64 = 4 << 20;

pub struct Observer {
    program: Reusable,
    /// How many of its shim's modes have been given up.
    given_up: AtomicUsize,
}

/// Tells which lines of a solution's first file an input runs.
pub struct LineFollower {
    pub observer: Observer,
    /// The line at which each block starts.
    lines: BTreeMap<u64, u32>,
}

impl Observer {
    /// `limits` are those of the ordinary build.
    pub fn new(program: Program, limits: Limits) -> Self {
        Self {
            program: Reusable::new(program, limits.for_checks()),
            given_up: AtomicUsize::new(0),
        }
    }

    /// About how many steps it takes in this time. It is the same on every machine.
    pub fn steps_in(&self, time: Duration) -> u64 {
        let in_a_millisecond = match self.program.program.dialect {
            Some(Dialect::Python) => 1000,
            _ => 100_000,
        };
        time.as_millis() as u64 * in_a_millisecond
    }

    /// One for each input: `None` where the run failed. A run is ended after `most_steps`.
    pub fn observe(
        &self,
        runner: &mut dyn Runner,
        inputs: &[&Blob],
        most_steps: u64,
        cancelled: IsCancelled,
    ) -> Cancellable<Vec<Option<Trace>>> {
        let arguments = &[most_steps.to_string()];
        let items = Vec::from_iter(inputs.iter().map(|input| Item { arguments, input }));
        let mut traces = Vec::with_capacity(items.len());
        while let rest @ [next, ..] = &items[traces.len()..] {
            stop_if(cancelled())?;
            let given_up = self.given_up.load(Relaxed);
            let Some(mode) = (self.mode(given_up)).filter(|_| next.input.len() <= LARGEST_INPUT)
            else {
                let outcome = runner.run(&self.program.task(next), cancelled)?;
                traces.push(trace_in(&outcome.stdout));
                continue;
            };
            let served = runner.run_in_worker(&self.program, mode, rest, cancelled)?;
            let is_unfinished = served.runs.len() < rest.len();
            traces.extend((served.runs.iter()).map(|run| trace_in(run.stdout.as_ref()?)));
            match served.close {
                Close::Down(_) => _ = self.given_up.fetch_max(given_up + 1, Relaxed),
                Close::Died | Close::Stalled if is_unfinished => traces.push(None),
                _ => {}
            }
        }
        Ok(traces)
    }

    /// For a build that is `Observed::ForLines`. `None` if the lines cannot be had on this machine.
    pub fn for_lines(
        self,
        runner: &mut dyn Runner,
        builder: &Builder,
        language: &Language,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<LineFollower>> {
        let item = Item {
            arguments: &["blocks".to_owned()],
            input: &Blob::empty(),
        };
        let listed = runner.run(&self.program.task(&item), cancelled)?.stdout;
        let listed = (listed.slice(0, LONGEST_END as usize)).map_err(Error::machine)?;
        let blocks = Vec::from_iter(listed.as_chunks().0.iter().copied().map(u64::from_le_bytes));
        let lines = builder.lines_of(&self.program.program, language, &blocks);
        let known = (blocks.into_iter().zip(lines.unwrap_or_default()))
            .filter_map(|(block, line)| Some((block, line?)));
        let (observer, lines) = (self, BTreeMap::from_iter(known));
        Ok((!lines.is_empty()).then_some(LineFollower { observer, lines }))
    }

    /// The first run is fresh, since it shows which files the program uses.
    fn mode(&self, given_up: usize) -> Option<Mode> {
        let program = &self.program.program;
        let shim = program.shim.as_ref()?.as_ref().ok()?;
        (shim.modes.get(given_up).copied()).filter(|_| program.has_been_tried())
    }
}

impl LineFollower {
    /// Every line that starts a block. They count from 1.
    pub fn all(&self) -> BTreeSet<u32> {
        self.lines.values().copied().collect()
    }

    /// Those of them that the input runs. `None` if the run failed, or took over `most_steps`.
    pub fn lines_run_by(
        &self,
        runner: &mut dyn Runner,
        input: &Blob,
        most_steps: u64,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<BTreeSet<u32>>> {
        let traces = (self.observer).observe(runner, &[input], most_steps, cancelled)?;
        let trace = traces.iter().flatten().find(|it| !it.was_cut_short);
        Ok(trace.map(|trace| {
            let lines = trace.blocks.iter().filter_map(|(it, _)| self.lines.get(it));
            lines.copied().collect()
        }))
    }
}

fn trace_in(output: &Blob) -> Option<Trace> {
    let start = output.len().saturating_sub(LONGEST_END);
    Trace::read(&output.slice(start, (output.len() - start) as usize).ok()?)
}
