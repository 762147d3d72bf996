//! Readies a problem's spec for the jobs that draw inputs from it: infers it, and narrows it.

use crate::error::{Error, Result};
use crate::infer;
use crate::problem::{Problem, SpecFile};
use crate::results::Inference;
use crate::spec::Generator;

/// Gives the problem an inferred spec, if it has samples and no other source of inputs.
pub fn infer_if_needed(
    problem: &mut Problem,
    constraints: Option<&str>,
) -> Result<Option<Inference>> {
    if problem.spec.is_some() || problem.generator.is_some() {
        return match constraints {
            None => Ok(None),
            Some(_) => Err(Error::new(format!(
                "--constraints is for an inferred spec, but {} has a spec or a generator",
                problem.name
            ))
            .help("write the bounds there")),
        };
    }
    if problem.samples().next().is_none() {
        return Ok(None);
    }
    let inference = infer::from_problem(problem, constraints)?;
    problem.spec = Some(infer::usable(&inference, problem)?);
    Ok(Some(inference))
}

/// The problem's spec as narrowed by `--max`, once it is known to allow some input.
pub fn narrowed(file: &SpecFile, maxima: &[(String, i128)], is_uniform: bool) -> Result<Generator> {
    let mut spec = file.spec.clone();
    for (name, most) in maxima {
        spec.narrow(name, *most).map_err(|fault| {
            let help = file
                .error(&fault)
                .help
                .unwrap_or_else(|| "narrow the number that gives its size".to_owned());
            Error::new(format!(
                "--max {name}={most}: {} in the spec",
                fault.message
            ))
            .help(help)
        })?;
    }
    Generator::new(spec, is_uniform).map_err(|fault| match maxima.is_empty() {
        true => file.error(&fault),
        false => file
            .error(&fault)
            .help("--max may have narrowed it too far"),
    })
}
