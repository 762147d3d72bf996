//! What the jobs share: threads with their runners, the build cache, the listener for events, and Ctrl-C.

mod builds;
#[cfg(test)]
pub mod fake;

pub use builds::{BuiltJury, Unbuilt};

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::build::{Builder, Cache};
use crate::error::{Error, Result};
use crate::exec::{Machine, ProcessRunner, Runner};
use crate::results::Event;
use crate::sync::lock;

/// How a command works, whatever its problems.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    /// One for each core, unless it is given.
    pub jobs: Option<usize>,
    /// Whatever is not proven is an error.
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
    /// A source that does not compile is not tried a second time.
    pub remembers_rejections: bool,
}

pub struct Session<'a> {
    pub settings: Settings,
    pool: rayon::ThreadPool,
    /// One for each thread.
    runners: Vec<Mutex<Box<dyn Runner>>>,
    pub machine: Arc<Machine>,
    pub builder: Builder<'a>,
    /// What the sandbox lacks here, until that has been said.
    gaps: Mutex<Option<String>>,
    pub emit: &'a (dyn Fn(Event) + Sync),
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
    /// The size of the details of the problems that are done.
    pub detail_bytes: AtomicUsize,
}

impl<'a> Session<'a> {
    pub fn new(
        settings: Settings,
        emit: &'a (dyn Fn(Event) + Sync),
        cancelled: &'a (dyn Fn() -> bool + Sync),
    ) -> Result<Self> {
        let mut builder = Builder::new(Cache::locate()?, cancelled);
        builder.rejections = settings.remembers_rejections.then(Default::default);
        Self::with_runners(settings, builder, emit, cancelled, |machine| {
            Box::new(ProcessRunner::new(Arc::clone(machine)))
        })
    }

    fn with_runners(
        mut settings: Settings,
        builder: Builder<'a>,
        emit: &'a (dyn Fn(Event) + Sync),
        cancelled: &'a (dyn Fn() -> bool + Sync),
        new_runner: impl Fn(&Arc<Machine>) -> Box<dyn Runner>,
    ) -> Result<Self> {
        settings.no_explain |= is_switched_on("CROSSCHECK_NO_EXPLAIN");
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = settings.jobs.unwrap_or_else(cores);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
        let pool = pool.map_err(|cause| {
            Error::new(format!("cannot start {jobs} threads: {cause}")).help("lower --jobs")
        })?;
        let machine = Arc::new(Machine::new(jobs, !settings.no_sandbox));
        Ok(Self {
            settings,
            pool,
            runners: (0..jobs).map(|_| new_runner(&machine).into()).collect(),
            builder,
            emit,
            cancelled,
            detail_bytes: AtomicUsize::new(0),
            gaps: machine.gaps().into(),
            machine,
        })
    }

    pub fn on_each_thread(&self, work: impl Fn() -> Result<()> + Sync) -> Result<()> {
        self.pool.broadcast(|_| work()).into_iter().collect()
    }

    /// This thread's runner. Outside the pool it is the first thread's, which must be idle.
    pub fn runner(&self) -> MutexGuard<'_, Box<dyn Runner>> {
        lock(&self.runners[self.pool.current_thread_index().unwrap_or(0)])
    }

    pub fn threads(&self) -> usize {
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
