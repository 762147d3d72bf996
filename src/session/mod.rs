//! What the jobs share: workers, the build cache, the listener for events, and Ctrl-C.

mod builds;

pub use builds::{Builds, Convened};

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::build::{Builder, Cache};
use crate::error::{Error, Result};
use crate::exec::{Machine, Runner};
use crate::results::Event;
use crate::sync::{into_inner, lock};

/// How a command works, whatever its problems.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    /// One for each core, unless it is given.
    pub jobs: Option<usize>,
    pub strict: bool,
    pub no_sandbox: bool,
    /// Programs get their shims, so that one process can run them many times.
    pub reuse: bool,
    /// No failure is run again in a checked build.
    pub no_explain: bool,
    /// The failures that were expected are shown, and so explained.
    pub verbose: bool,
    /// Every result gets its `details`.
    pub keeps_details: bool,
}

pub struct Session<'a> {
    pool: rayon::ThreadPool,
    /// One for each worker.
    runners: Vec<Mutex<Runner>>,
    pub machine: Arc<Machine>,
    pub builder: Builder<'a>,
    /// What the sandbox lacks here, until that has been said.
    shortfall: Mutex<Option<String>>,
    pub emit: &'a (dyn Fn(Event) + Sync),
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
    /// Whatever is not proven is an error.
    pub strict: bool,
    reuse: bool,
    pub no_explain: bool,
    pub verbose: bool,
    pub keeps_details: bool,
    /// The size of the details of the problems that are done.
    pub detail_bytes: AtomicUsize,
}

impl<'a> Session<'a> {
    pub fn new(
        settings: Settings,
        emit: &'a (dyn Fn(Event) + Sync),
        cancelled: &'a (dyn Fn() -> bool + Sync),
    ) -> Result<Self> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = settings.jobs.unwrap_or_else(cores);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
        let pool = pool.map_err(|cause| {
            Error::new(format!("cannot start {jobs} workers: {cause}")).help("lower --jobs")
        })?;
        let machine = Arc::new(Machine::new(jobs, !settings.no_sandbox));
        Ok(Self {
            pool,
            runners: (0..jobs)
                .map(|_| Runner::new(Arc::clone(&machine)).into())
                .collect(),
            builder: Builder::new(Cache::locate()?, cancelled),
            emit,
            cancelled,
            strict: settings.strict,
            reuse: settings.reuse,
            no_explain: settings.no_explain || is_switched_on("CROSSCHECK_NO_EXPLAIN"),
            verbose: settings.verbose,
            keeps_details: settings.keeps_details,
            detail_bytes: AtomicUsize::new(0),
            shortfall: machine.shortfall().into(),
            machine,
        })
    }

    /// Runs `work` once on every worker, each with a runner of its own.
    pub fn on_each_worker(&self, work: impl Fn(&mut Runner) -> Result<()> + Sync) -> Result<()> {
        let results = self
            .pool
            .broadcast(|worker| work(&mut self.runner_of(worker.index())));
        results.into_iter().collect()
    }

    /// The lowest index below `count` for which `attempt` gives something, whichever worker is
    /// the quicker. `attempt` is told when its result is no longer wanted.
    pub fn first_of<T: Send>(
        &self,
        count: usize,
        attempt: impl Fn(&mut Runner, usize, &dyn Fn() -> bool) -> Result<Option<T>> + Sync,
    ) -> Result<Option<(usize, T)>> {
        let (next, first) = (AtomicUsize::new(0), AtomicUsize::new(count));
        let found = Mutex::new(Vec::new());
        self.on_each_worker(|runner| {
            loop {
                let index = next.fetch_add(1, Relaxed);
                let is_unwanted = || first.load(Relaxed) <= index || (self.cancelled)();
                if is_unwanted() {
                    return Ok(());
                }
                if let Some(result) = attempt(runner, index, &is_unwanted)? {
                    first.fetch_min(index, Relaxed);
                    lock(&found).push((index, result));
                }
            }
        })?;
        Ok(into_inner(found)
            .into_iter()
            .min_by_key(|(index, _)| *index))
    }

    /// This worker's runner; outside the pool, one for work that is done while they are idle.
    pub fn runner(&self) -> MutexGuard<'_, Runner> {
        self.runner_of(self.pool.current_thread_index().unwrap_or(0))
    }

    fn runner_of(&self, worker: usize) -> MutexGuard<'_, Runner> {
        lock(&self.runners[worker])
    }

    pub fn workers(&self) -> usize {
        self.runners.len()
    }

    /// Makes rayon's iterators in `work` obey `--jobs`.
    pub fn in_pool<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }
}

fn is_switched_on(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty() && value != "0")
}
