//! `crosscheck infer`

use std::path::PathBuf;

use clap::Args;

use super::inputs::{Constraints, Require, StatementFlag};
use super::shared::{Output, names_an_input, with_session};
use crate::error::{Error, Result, UnlessCancelled};
use crate::infer::{self, Inferred, Witnesses};
use crate::jobs::infer::{save, with_statement};
use crate::problem::{self, Problem, Request, StatementFile};
use crate::report::Reporter;
use crate::results::{StatementUse, Status};
use crate::session;

const EXAMPLES: &str = "\
Examples:
  crosscheck infer sample.in
  crosscheck infer sample.in theirs.cpp
  crosscheck infer --statement problem.txt
  crosscheck infer puyo-puyo --save
  crosscheck infer 1.in 2.in --constraints '1 ≤ N ≤ 100,000, 1 ≤ a_i ≤ 10^9'";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Sample inputs and sources that read them, or one problem's name or folder; none means the cases here
    #[arg(value_name = "FILE.in|PROBLEM")]
    targets: Vec<PathBuf>,

    /// Take the cases from this folder or zip
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,

    /// Only this case: its name, its last part or a glob (repeatable)
    #[arg(short, long = "case", value_name = "NAME")]
    case: Vec<String>,

    #[command(flatten)]
    statement: StatementFlag,

    #[command(flatten)]
    constraints: Constraints,

    #[command(flatten)]
    require: Require,

    /// A program that accepts only legal inputs; the spec learns its bounds from it
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,

    /// Let the validator use your files and the network, as you can
    #[arg(long)]
    no_sandbox: bool,

    /// Write input.spec beside the cases, unless there is one
    #[arg(long)]
    save: bool,

    #[command(flatten)]
    output: Output,
}

pub fn execute(arguments: &Arguments) -> Status {
    let reporter = arguments.output.reporter(false);
    infer(arguments, &reporter).unwrap_or_else(|error| reporter.fail(&error))
}

fn infer(arguments: &Arguments, reporter: &Reporter) -> Result<Status> {
    let (targets, constraints) = (&arguments.targets, arguments.constraints.read()?);
    let mut request = Request {
        needs_no_solution: true,
        ..Request::default()
    };
    request.overrides.validator.clone_from(&arguments.validator);
    let (pasted, mut warnings) = (constraints.as_ref(), Vec::new());
    let (mut inferred, folder, problem, statement);
    let (sources, inputs): (Vec<_>, Vec<_>) =
        targets.iter().cloned().partition(|it| infer::is_source(it));
    if inputs.first().is_some_and(|first| names_an_input(first)) {
        folder = problem::folder_of(&inputs[0]);
        statement = match &arguments.statement.statement {
            Some(file) => Some(StatementFile::named(file)?),
            None => StatementFile::in_folder(&folder, &mut warnings),
        };
        inferred = with_statement(statement.as_ref(), pasted, &mut warnings, |text| {
            infer::from_files(&inputs, &sources, text)
        })?;
        // Any problem here serves to build the validator.
        problem = match arguments.validator {
            Some(_) => problem::load(&request)?.pop(),
            None => None,
        };
    } else {
        arguments.statement.apply(&mut request);
        request.targets.clone_from(targets);
        request.cases.clone_from(&arguments.case);
        request.cases_folder.clone_from(&arguments.cases);
        let Ok([only]) = <[Problem; 1]>::try_from(problem::load(&request)?) else {
            return Err(
                Error::new("`infer` works on one problem").help("name it, or name its inputs")
            );
        };
        statement = only.statement.clone();
        warnings.clone_from(&only.warnings);
        inferred = with_statement(statement.as_ref(), pasted, &mut warnings, |text| {
            infer::from_problem(&only, text)
        })?;
        (folder, problem) = (only.folder.clone(), Some(only));
    }
    if let Some(problem) = problem.filter(|it| it.jury.has_validator())
        && learn(arguments, reporter, &problem, &mut inferred)? == Status::Interrupted
    {
        return Ok(reporter.finish_interrupted());
    }
    let mut inference = inferred.inference;
    if arguments.save {
        inference.spec = inferred.draft.text_with_quotes();
    }
    inference.warnings.extend(warnings);
    // This command infers a spec even for a problem that has one.
    inference.statement = statement.map(|it| StatementUse {
        is_outranked: false,
        ..it.used
    });
    let conditions = arguments.require.conditions.iter();
    let conditions = Vec::from_iter(conditions.map(|condition| inferred.draft.shown(condition)));
    infer::write_conditions(&mut inference, &conditions)?;
    if arguments.save && inference.unexplained.is_none() {
        save(&mut inference, &folder.components().collect::<PathBuf>())?;
    }
    Ok(reporter.finish_inference(inference))
}

fn learn(
    arguments: &Arguments,
    reporter: &Reporter,
    problem: &Problem,
    inferred: &mut Inferred,
) -> Result<Status> {
    let settings = session::Settings {
        no_sandbox: arguments.no_sandbox,
        reuse: true,
        ..session::Settings::default()
    };
    with_session(settings, reporter, |session| {
        // A validator that was asked for must not be passed over because it does not compile.
        if arguments.validator.is_some() {
            session.validators(problem).unless_cancelled()?;
        }
        let learnt = infer::learn(session, problem, inferred, Witnesses::None);
        Ok((learnt.unless_cancelled()?).map_or(Status::Interrupted, |()| Status::Passed))
    })
}
