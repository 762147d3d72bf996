//! `crosscheck try`

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Args;

use super::settings::Running;
use super::shared::{Output, Sanitize, with_session};
use crate::error::{Result, UnlessCancelled};
use crate::jobs::try_once::{input_named, only_solution, try_once};
use crate::problem::{self, Request};
use crate::report::Reporter;
use crate::results::Status;
use crate::session;

const EXAMPLES: &str = "\
It prints what the solution prints, and then its time and memory on stderr.
The exit code is 0 if the solution ends normally, and else 1.

Examples:
  crosscheck try a.cpp              type the input
  crosscheck try a.cpp sample-1     a file, or the name of a case
  echo 3 4 | crosscheck try a.cpp -D LOCAL";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A source file, or a problem that has one solution
    solution: PathBuf,

    /// A file, or the name of a case [default: stdin]
    input: Option<PathBuf>,

    /// Look for the case in this folder or zip
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,

    #[command(flatten)]
    running: Running,

    #[command(flatten)]
    sanitize: Sanitize,

    /// Let the solution use your files and the network, as you can
    #[arg(long)]
    no_sandbox: bool,

    /// Do not run a crash again in a checked build to find its line
    #[arg(long)]
    no_explain: bool,

    #[command(flatten)]
    output: Output,
}

pub fn execute(arguments: &Arguments) -> Status {
    let mut reporter = arguments.output.reporter(false);
    reporter.leave_stdout_to_program();
    run(arguments, &reporter).unwrap_or_else(|error| reporter.fail(&error))
}

fn run(arguments: &Arguments, reporter: &Reporter) -> Result<Status> {
    let problems = problem::load(&Request {
        targets: vec![arguments.solution.clone()],
        cases_folder: arguments.cases.clone(),
        overrides: arguments.running.settings(),
        needs_no_case: true,
        ..Request::default()
    })?;
    let problem = only_solution(arguments.sanitize.apply(problems))?;
    let piped = (!std::io::stdin().is_terminal()).then(|| PathBuf::from("-"));
    let name = arguments.input.clone().or(piped);
    let input = name.map(|name| input_named(&problem, &name)).transpose()?;
    let settings = session::Settings {
        no_sandbox: arguments.no_sandbox,
        no_explain: arguments.no_explain,
        ..session::Settings::default()
    };
    with_session(settings, reporter, |session| {
        let tried = try_once(session, &problem, input.as_ref(), &mut reporter.relay());
        Ok(match tried.unless_cancelled()? {
            Some(tried) => reporter.finish_try(tried),
            None => reporter.finish_interrupted(),
        })
    })
}
