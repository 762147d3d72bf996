//! The `gen` job: one input to read, or a folder of inputs with their answers.

mod folder;

pub use folder::write_folder;

use super::searching::{self, Options};
use crate::blob::Blob;
use crate::error::{Cancellable, Error, Result, stop_if};
use crate::infer::Witnesses;
use crate::judge::Validity;
use crate::problem::Problem;
use crate::results::{Fault, Inference, StressProblem};
use crate::search::sources::FromStages;
use crate::session::Session;
use crate::spec::Plan;

fn only(problems: &mut [Problem]) -> Result<&mut Problem> {
    match problems {
        [problem] => Ok(problem),
        _ => Err(Error::new("`gen` works on one problem").help("name it, or use --spec FILE")),
    }
}

fn check_has_source(problem: &Problem) -> Result<()> {
    match problem.spec.is_some() || !problem.generators.is_empty() {
        true => Ok(()),
        false => Err(Error::new(problem.no_inputs_found())),
    }
}

/// One input, small enough to read. No solution is built for it.
pub fn one_input(
    session: &Session,
    problems: &mut [Problem],
    options: &Options,
) -> Cancellable<(Blob, Option<Inference>)> {
    let problem = only(problems)?;
    let inferred = super::infer::for_problem(
        session,
        problem,
        options.constraints.as_ref(),
        Witnesses::None,
    )?;
    let mut inference = inferred.as_ref().map(|it| it.inference.clone());
    (inference.iter_mut()).for_each(|it| it.warnings.extend_from_slice(&problem.warnings));
    check_has_source(problem)?;
    let stages = searching::stages_of(problem, inferred, options)?;
    let spec = (stages.as_ref()).map(|it| FromStages::new(it, options.seed, None));
    let (spec, mut report) = (spec.transpose()?, StressProblem::default());
    let failed = |fault: &Fault| Error::new(format!("{}: {}", fault.program, fault.message)).into();
    let Some(source) = searching::source(session, problem, spec, options, &mut report)? else {
        return Err(failed(&report.failures[0].faults[0]));
    };
    let jury = session.validators(problem)?;
    let mut complaint = "this seed met the spec's conditions with no input".to_owned();
    let first = options.first.unwrap_or(Plan::SAMPLE);
    for number in first..first + Plan::OPENING {
        let made = source.make(&[number], session.cancelled)?;
        stop_if((session.cancelled)())?;
        if let Some((_, fault)) = &made.fault {
            return Err(failed(fault));
        }
        for input in made.inputs.into_iter().map(|it| it.input) {
            let validity = (jury.as_ref())
                .map(|jury| jury.validity(&mut **session.runner(), &input, session.cancelled));
            match validity.transpose()? {
                None | Some(Validity::Valid) => return Ok((input.text, inference)),
                Some(Validity::Invalid(message)) => {
                    complaint = format!("this seed gave no valid input: {message}")
                }
                Some(Validity::Unknown(message)) => return Err(Error::new(message).into()),
            }
        }
    }
    Err(Error::new(complaint).help("try another --seed").into())
}
