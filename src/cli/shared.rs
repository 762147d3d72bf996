//! The flags that every judging command has, and the setting-up that they all need.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use clap::{Args, ValueEnum};

use super::reports::{Html, formats};
use super::settings::{Judging, Running};
use super::stdin_end;
use crate::error::{Error, Result, UnlessCancelled};
use crate::explain;
use crate::jobs::run::{Needs, prepare};
use crate::problem::{self, Problem, Request, Rerun};
use crate::report::{Color, Format, Reporter};
use crate::results::{Event, Report, Status};
use crate::session::{self, Session};
use crate::sys;

#[derive(Args)]
pub struct Shared {
    /// A problem's name, a solution file, a folder or a package; none means everything
    #[arg(value_name = "TARGET")]
    targets: Vec<PathBuf>,

    /// Only this solution: its name, its last part or a glob (repeatable)
    #[arg(short, long = "solution", value_name = "NAME")]
    solutions: Vec<String>,

    /// Only this case: its name, its last part or a glob (repeatable)
    #[arg(short, long = "case", value_name = "NAME")]
    case: Vec<String>,

    /// Take the cases from this folder or zip
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,

    /// Programs to run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    jobs: Option<u16>,

    #[command(flatten)]
    running: Running,

    #[command(flatten)]
    judging: Judging,

    /// Exit with 2 if any run was skipped or had nothing to be compared with
    #[arg(long)]
    strict: bool,

    /// Let programs use your files and the network, as you can
    #[arg(long)]
    no_sandbox: bool,

    /// Do not run a failure again in a checked build to find its line [env: CROSSCHECK_NO_EXPLAIN=1]
    #[arg(long)]
    no_explain: bool,

    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Output {
    /// `json` prints one document on stdout, and `jsonl` one event a line as it happens
    #[arg(long, default_value = "human", value_parser = formats(&[]))]
    format: Format,

    /// `auto` colours a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: Color,
}

#[derive(Args)]
pub struct Reuse {
    /// `auto` loads a program once for many inputs where that is safe; `fresh` starts it for each
    #[arg(long, default_value = "auto")]
    mode: ModeChoice,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ModeChoice {
    Auto,
    Fresh,
}

impl Reuse {
    pub fn apply(&self, request: &mut Request) {
        request.reuse = self.mode == ModeChoice::Auto;
    }
}

#[derive(Args)]
pub struct Sanitize {
    /// Build C, C++ and Rust with sanitizers and overflow checks; a fault that they find is RE
    #[arg(long)]
    pub sanitize: bool,
}

impl Sanitize {
    /// The flag itself, for the commands that repeat this one.
    pub fn flag(&self) -> Option<String> {
        self.sanitize.then(|| "--sanitize".to_owned())
    }

    pub fn apply(&self, mut problems: Vec<Problem>) -> Vec<Problem> {
        if self.sanitize {
            problems.iter_mut().for_each(explain::sanitize);
        }
        problems
    }
}

impl Output {
    pub fn reporter(&self, verbose: bool) -> Reporter {
        Reporter::new(self.format, self.color, verbose)
    }
}

/// Tells an input file from a problem, where a word could be either.
pub fn names_an_input(word: &Path) -> bool {
    !word.is_dir()
        && !problem::is_package(word)
        && (word.exists() || word == "-" || crate::problem::looks_like_input(word))
}

impl Shared {
    pub fn request(&self) -> Request {
        let folder = self.cases.iter();
        let folder = folder.flat_map(|path| Rerun::flag("--cases", &path.to_string_lossy()));
        Request {
            targets: self.targets.clone(),
            solutions: self.solutions.clone(),
            cases: self.case.clone(),
            cases_folder: self.cases.clone(),
            overrides: self.judging.settings().or(self.running.settings()),
            flags: (folder.chain(self.running.flags()))
                .chain(self.judging.flags())
                .chain(self.no_sandbox.then(|| "--no-sandbox".to_owned()))
                .collect(),
            ..Request::default()
        }
    }

    pub fn session_settings(&self, request: &Request, verbose: bool) -> session::Settings {
        session::Settings {
            jobs: self.jobs.map(usize::from),
            strict: self.strict,
            no_sandbox: self.no_sandbox,
            reuse: request.reuse,
            no_explain: self.no_explain,
            verbose,
            keeps_details: request.keeps_details,
            remembers_rejections: request.lists_all,
        }
    }

    /// Loads the problems, and does `job` on them.
    pub fn perform(
        &self,
        request: &Request,
        needs: Needs,
        verbose: bool,
        job: impl FnOnce(&Session, Vec<Problem>, &Reporter) -> Result<Status>,
    ) -> Status {
        self.perform_with_page(&Html::default(), request, needs, verbose, job)
    }

    /// For the commands that have `--html`.
    pub fn perform_with_page(
        &self,
        html: &Html,
        request: &Request,
        needs: Needs,
        verbose: bool,
        job: impl FnOnce(&Session, Vec<Problem>, &Reporter) -> Result<Status>,
    ) -> Status {
        let mut reporter = self.output.reporter(verbose);
        let problems = (html.attach(&mut reporter)).and_then(|()| problem::load(request));
        let status = problems.and_then(|mut problems| {
            with_session(
                self.session_settings(request, verbose),
                &reporter,
                |session| {
                    // An overview prepares only those that have changed.
                    let is_due = |it: &&mut Problem| !(it.is_in_overview && request.lists_all);
                    for problem in problems.iter_mut().filter(is_due) {
                        if prepare(session, problem, needs)
                            .unless_cancelled()?
                            .is_none()
                        {
                            let nothing = Report::new(Vec::new(), Status::Interrupted, None);
                            return Ok(reporter.finish_run(&nothing));
                        }
                    }
                    job(session, problems, &reporter)
                },
            )
        });
        status.unwrap_or_else(|error| reporter.fail(&error))
    }
}

/// Does `job` in a session that obeys Ctrl-C.
pub fn with_session(
    mut session_settings: session::Settings,
    reporter: &Reporter,
    job: impl FnOnce(&Session) -> Result<Status>,
) -> Result<Status> {
    session_settings.keeps_details |= reporter.wants_details();
    until_interrupted(reporter, |emit, interrupted| {
        job(&Session::new(session_settings, emit, interrupted)?)
    })
}

/// Gives `job` the listener for its events, and a way to tell that Ctrl-C was pressed.
pub fn until_interrupted(
    reporter: &Reporter,
    job: impl FnOnce(&(dyn Fn(Event) + Sync), &(dyn Fn() -> bool + Sync)) -> Result<Status>,
) -> Result<Status> {
    let flag = sys::interrupt_flag().map_err(Error::machine)?;
    stdin_end::watch();
    // With nowhere to print, `watch` and `listen` would otherwise go on for ever.
    let interrupted = || {
        flag.load(Ordering::Relaxed) || stdin_end::has_come() || crate::report::has_stdout_failed()
    };
    job(&|event| reporter.on_event(event), &interrupted)
}
