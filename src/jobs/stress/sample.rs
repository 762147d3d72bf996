//! `gen` without a folder: one input to read.

use super::Options;
use super::made::Made;
use super::program::GeneratorProgram;
use super::source::{Source, generator_of};
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::infer::infer_if_needed;
use crate::judge::Validity;
use crate::problem::Problem;
use crate::results::{Inference, StressProblem};
use crate::session::Session;
use crate::spec::{Generator, Plan};

pub(super) fn only(problems: &mut [Problem]) -> Result<&mut Problem> {
    match problems {
        [problem] => Ok(problem),
        _ => Err(Error::new("`gen` works on one problem").help("name it, or use --spec FILE")),
    }
}

pub(super) fn source_of<'a>(
    session: &Session,
    problem: &Problem,
    generator: &'a mut Option<Generator>,
    options: &Options,
    report: &mut StressProblem,
) -> Result<Option<Source<'a>>> {
    match (&problem.generator, &problem.spec) {
        (Some(program), _) => Ok(GeneratorProgram::build(
            session, problem, program, options, report,
        )?
        .map(Source::Program)),
        (None, Some(file)) => {
            let generator = generator.insert(generator_of(file, options)?);
            Ok(Some(Source::Spec {
                generator,
                originals: Vec::new(),
            }))
        }
        (None, None) => Err(Error::new(problem.no_inputs_found())),
    }
}

/// One input, small enough to read. `None` if it was cancelled.
pub fn one_input(
    session: &Session,
    problems: &mut [Problem],
    options: &Options,
) -> Result<Option<(Blob, Option<Inference>)>> {
    let problem = only(problems)?;
    let inferred = infer_if_needed(problem, options.constraints.as_deref())?;
    let (mut generator, mut report) = (None, StressProblem::default());
    let source = source_of(session, problem, &mut generator, options, &mut report)?;
    let mut fault = report
        .failures
        .pop()
        .and_then(|mut failure| failure.faults.pop());
    let jury = session.validators(problem)?;
    let mut complaint = "this seed met the spec's conditions with no input".to_owned();
    let (first, runner) = (options.first.unwrap_or(Plan::SAMPLE), &mut session.runner());
    for (source, number) in source
        .iter()
        .flat_map(|it| (first..first + Plan::OPENING).map(move |n| (it, n)))
    {
        let mut made = Made::Nothing;
        source.make_each(
            runner,
            options.seed,
            &[number],
            session.cancelled,
            |_, next| {
                made = next;
                Ok(true)
            },
        )?;
        match made {
            Made::Input(input, _) => {
                let screened =
                    (jury.as_ref()).map(|jury| jury.validity(runner, jury.matter(&input)));
                match screened.transpose()? {
                    None | Some(Validity::Valid) => return Ok(Some((input, inferred))),
                    Some(Validity::Invalid(message)) => {
                        complaint = format!("this seed gave no valid input: {message}")
                    }
                    Some(Validity::Unknown(message)) => return Err(Error::new(message)),
                }
            }
            Made::Failed(found) => {
                fault = Some(*found);
                break;
            }
            Made::Nothing => {}
        }
    }
    match fault {
        _ if (session.cancelled)() => Ok(None),
        Some(fault) => Err(Error::new(format!("{}: {}", fault.program, fault.message))),
        None => Err(Error::new(complaint).help("try another --seed")),
    }
}
