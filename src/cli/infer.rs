//! `crosscheck infer`

use std::path::PathBuf;

use clap::Args;

use super::inputs::{Constraints, Require};
use super::shared::{Output, names_an_input};
use crate::error::{Error, Result};
use crate::infer;
use crate::problem::{self, Request};
use crate::results::{Inference, Status};

const EXAMPLES: &str = "\
Examples:
  crosscheck infer sample.in
  crosscheck infer puyo-puyo --save
  crosscheck infer 1.in 2.in --constraints '1 ≤ N ≤ 100,000, 1 ≤ a_i ≤ 10^9'";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Sample inputs, or one problem's name or folder; none means the cases here
    #[arg(value_name = "FILE.in|PROBLEM")]
    targets: Vec<PathBuf>,

    /// Take the cases from this folder or zip
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,

    /// Only this case: its name, its last part or a glob (repeatable)
    #[arg(short, long = "case", value_name = "NAME")]
    case: Vec<String>,

    #[command(flatten)]
    constraints: Constraints,

    #[command(flatten)]
    require: Require,

    /// Write input.spec beside the cases, unless there is one
    #[arg(long)]
    save: bool,

    #[command(flatten)]
    output: Output,
}

pub fn execute(arguments: &Arguments) -> Status {
    let reporter = arguments.output.reporter(false);
    match infer(arguments) {
        Ok(inference) => reporter.finish_inference(inference),
        Err(error) => reporter.fail(&error),
    }
}

fn infer(arguments: &Arguments) -> Result<Inference> {
    let (targets, constraints) = (&arguments.targets, arguments.constraints.read()?);
    let (mut inference, folder) = if targets.first().is_some_and(|first| names_an_input(first)) {
        let folder = problem::folder_of(&targets[0]);
        (
            infer::from_files(targets, constraints.as_deref())?.inference,
            folder,
        )
    } else {
        let request = Request {
            targets: targets.clone(),
            cases: arguments.case.clone(),
            cases_folder: arguments.cases.clone(),
            needs_no_solution: true,
            ..Request::default()
        };
        let [problem] = &problem::load(&request)?[..] else {
            return Err(
                Error::new("`infer` works on one problem").help("name it, or name its inputs")
            );
        };
        (
            infer::from_problem(problem, constraints.as_deref())?.inference,
            problem.folder.clone(),
        )
    };
    infer::write_conditions(&mut inference, &arguments.require.conditions)?;
    if arguments.save && inference.unexplained.is_none() {
        crate::jobs::infer::save(&mut inference, &folder.components().collect::<PathBuf>())?;
    }
    Ok(inference)
}
