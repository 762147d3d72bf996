//! What the jobs share: workers, the build cache, the listener for events, and Ctrl-C.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use rayon::prelude::*;

use crate::build::{BuildFailure, Builder, Cache, FileHabits, Program, Source};
use crate::error::{Error, Result};
use crate::exec::{Floor, Runner};
use crate::judge::Jury;
use crate::problem::{Problem, Secrets};
use crate::results::{Event, Evidence, Fault, Verdict};
use crate::sync::{into_inner, lock};
use crate::text::show_path;

const COMPILER_LINES: usize = 20;

#[derive(Clone, Copy, Default)]
pub struct Terms {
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
    pub floor: Arc<Floor>,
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

/// An error is one of the jury's programs that could not be built.
pub type Convened<'a> = Result<Jury<'a>, Box<Fault>>;
/// One for each source.
pub type Builds = Vec<Result<Program, Unbuilt>>;

/// Why a source gave no program.
#[derive(Clone, Debug)]
pub struct Unbuilt {
    /// `CE` or `SKIP`.
    pub verdict: Verdict,
    pub message: String,
    pub evidence: Evidence,
}

impl<'a> Session<'a> {
    pub fn new(
        terms: Terms,
        emit: &'a (dyn Fn(Event) + Sync),
        cancelled: &'a (dyn Fn() -> bool + Sync),
    ) -> Result<Self> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = terms.jobs.unwrap_or_else(cores);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
        let pool = pool.map_err(|cause| {
            Error::new(format!("cannot start {jobs} workers: {cause}")).help("lower --jobs")
        })?;
        let floor = Arc::new(Floor::new(jobs, !terms.no_sandbox));
        Ok(Self {
            pool,
            runners: (0..jobs)
                .map(|_| Runner::new(Arc::clone(&floor)).into())
                .collect(),
            builder: Builder::new(Cache::locate()?, cancelled),
            emit,
            cancelled,
            strict: terms.strict,
            reuse: terms.reuse,
            no_explain: terms.no_explain || is_switched_on("CROSSCHECK_NO_EXPLAIN"),
            verbose: terms.verbose,
            keeps_details: terms.keeps_details,
            detail_bytes: AtomicUsize::new(0),
            shortfall: floor.shortfall().into(),
            floor,
        })
    }

    /// Builds the sources in parallel. `None` if that was cancelled. Each warning is given once.
    pub fn build(
        &self,
        problem: &Problem,
        sources: &[&Source],
        warnings: &mut Vec<String>,
    ) -> Result<Option<Builds>> {
        (self.emit)(Event::Building {
            problem: &problem.name,
            programs: sources.len(),
        });
        let secrets = Secrets::of(problem);
        if !sources.is_empty() {
            warnings.extend(lock(&self.shortfall).take());
        }
        let build = |(source, warnings): (&&Source, &mut Vec<String>)| {
            let built = self.build_one(problem, source, &secrets, warnings);
            (self.emit)(Event::Advanced);
            match built {
                Ok(program) => Ok(Some(Ok(program))),
                Err(BuildFailure::Rejected(said)) => Ok(Some(Err(Unbuilt::rejected(&said)))),
                Err(BuildFailure::NoToolchain(message)) => Ok(Some(Err(Unbuilt {
                    verdict: Verdict::Skip,
                    message,
                    evidence: Evidence::default(),
                }))),
                Err(BuildFailure::Cancelled) => Ok(None),
                Err(BuildFailure::Broken(error)) => Err(error),
            }
        };
        let mut warned = vec![Vec::new(); sources.len()];
        let jobs = sources.par_iter().zip(&mut warned).with_max_len(1);
        let builds = self.in_pool(|| jobs.map(build).collect());
        for warning in warned.into_iter().flatten() {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        builds
    }

    /// A source that is to be checked gets its ordinary build too, which alone can make it `CE`.
    fn build_one(
        &self,
        problem: &Problem,
        source: &Source,
        secrets: &Secrets,
        warnings: &mut Vec<String>,
    ) -> Result<Program, BuildFailure> {
        let mut build = |way: &Source| {
            let program = self.builder.build(way, problem.online_judge, warnings)?;
            self.readied(program, source, problem, secrets)
        };
        if !source.language.is_checked() {
            return build(source);
        }
        let ordinary = build(&source.unchecked())?;
        let mut checked = build(source).map_err(|failure| {
            let why = match failure {
                BuildFailure::Rejected(said) => Unbuilt::rejected(&said).message,
                BuildFailure::NoToolchain(why) => why,
                other => return other,
            };
            BuildFailure::NoToolchain(format!(
                "it cannot be built checked ({why}); install the compiler's sanitizers \
                 (libasan and libubsan), or leave out --sanitize"
            ))
        })?;
        checked.ordinary = Some(ordinary.into());
        Ok(checked)
    }

    /// Builds the sources, and with them the problem's checkers, interactor and validators.
    pub fn convene<'p>(
        &'p self,
        problem: &'p Problem,
        sources: &[&Source],
        warnings: &mut Vec<String>,
    ) -> Result<Option<(Convened<'p>, Builds)>> {
        let jurors = problem.jurors.all().map(|juror| &juror.source);
        let all: Vec<&Source> = sources.iter().copied().chain(jurors).collect();
        let Some(mut builds) = self.build(problem, &all, warnings)? else {
            return Ok(None);
        };
        let members = builds
            .split_off(sources.len())
            .into_iter()
            .zip(problem.jurors.all());
        let programs = members.map(|(built, juror)| {
            // Its limits are wide, so a cold start is no reason to wait for a hang twice.
            let warm = |program: &Program| program.is_cold.store(false, Relaxed);
            built
                .inspect(warm)
                .map_err(|unbuilt| Box::new(unbuilt.into_judge_error(&juror.name)))
        });
        let jury = (programs.collect::<Result<_, _>>())
            .map(|programs| Jury::new(problem, programs, self.cancelled));
        Ok(Some((jury, builds)))
    }

    /// The jury, for a job that needs only its validators. `None` if it has none, or if cancelled.
    pub fn validators<'p>(&'p self, problem: &'p Problem) -> Result<Option<Jury<'p>>> {
        if problem.jurors.validators.is_empty() {
            return Ok(None);
        }
        let Some((jury, _)) = self.convene(problem, &[], &mut Vec::new())? else {
            return Ok(None);
        };
        (jury.map(Some))
            .map_err(|fault| Error::new(format!("JE {}: {}", fault.program, fault.message)))
    }

    /// Makes a build of `source` fit to run: its shim, its named files and its sandbox.
    pub fn readied(
        &self,
        mut program: Program,
        source: &Source,
        problem: &Problem,
        secrets: &Secrets,
    ) -> Result<Program, BuildFailure> {
        let mut solutions = problem.solutions.iter().chain(&problem.unselected);
        let is_solution = solutions.any(|solution| std::ptr::eq(&solution.source, source));
        let is_interactive = is_solution && problem.jurors.interactor.is_some();
        if self.reuse && is_interactive {
            program.shim = Some(Err("the problem is interactive"));
        } else if self.reuse {
            self.builder.equip(&mut program, &source.language)?;
        }
        if is_solution && !is_interactive {
            let stated = problem.files.clone();
            program.files = Some(
                FileHabits {
                    stated,
                    ..Default::default()
                }
                .into(),
            );
        }
        if self.floor.is_sandboxed {
            if let Some(answer) = secrets.answer_among(&program.inputs) {
                let answer = show_path(answer);
                let message = format!("error: it includes {answer}, which is an expected output");
                return Err(BuildFailure::Rejected(message));
            }
            program.confine(&problem.readable, &secrets.folders);
        }
        Ok(program)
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

impl Unbuilt {
    pub fn into_fault(self, program: &str) -> Fault {
        Fault {
            program: program.to_owned(),
            verdict: self.verdict,
            message: self.message,
            evidence: self.evidence,
        }
    }

    /// For one of the problem's own programs.
    pub fn into_judge_error(self, program: &str) -> Fault {
        let message = format!("it cannot be built: {}", self.message);
        Fault {
            verdict: Verdict::Je,
            message,
            ..self.into_fault(program)
        }
    }

    fn rejected(said: &str) -> Self {
        let lines: Vec<&str> = said.trim_end().lines().collect();
        let is_error = |line: &&str| line.contains("error") || line.contains("Error");
        let first_error = lines.iter().position(is_error).unwrap_or(0);
        // Warnings must not push the first error out of sight.
        let start = if first_error > 5 { first_error } else { 0 };
        let shown: Vec<&str> = lines[start..]
            .iter()
            .copied()
            .take(COMPILER_LINES)
            .collect();
        Self {
            verdict: Verdict::Ce,
            message: lines
                .get(first_error)
                .unwrap_or(&"")
                .chars()
                .take(400)
                .collect(),
            evidence: Evidence {
                stderr: shown.join("\n"),
                ..Evidence::default()
            },
        }
    }
}
