//! Applies `--min`, `--max` and `--require` to a spec, inferred or written.

use crate::error::{Error, Result};
use crate::problem::SpecFile;
use crate::results::Inference;
use crate::spec::{Generator, Narrowing};

/// The spec as narrowed by the flags, once it is known to allow some input.
pub fn narrowed(file: &SpecFile, narrowing: &Narrowing, is_uniform: bool) -> Result<Generator> {
    let spec = file.narrowed(narrowing)?;
    Generator::new(spec.clone(), is_uniform).map_err(|fault| {
        if narrowing.is_empty() {
            return file.error(&fault);
        }
        let error = match spec.added_condition(&fault) {
            Some(condition) => Error::new(format!("--require '{condition}': {}", fault.message)),
            None => file.error(&fault),
        };
        error.help(format!(
            "{} may have narrowed it too far",
            narrowing.flag_names()
        ))
    })
}

/// Writes the conditions into the spec that `infer` prints.
pub fn write_conditions(inference: &mut Inference, conditions: &[String]) -> Result<()> {
    for condition in conditions
        .iter()
        .filter(|_| inference.unexplained.is_none())
    {
        let file = SpecFile::inferred(&inference.spec)?;
        let narrowing = Narrowing {
            conditions: vec![condition.clone()],
            ..Narrowing::default()
        };
        narrowed(&file, &narrowing, false)?;
        let written = file.spec.with_written(condition).ok_or_else(|| {
            Error::new(format!(
                "--require '{condition}': it fits no one place in the spec"
            ))
            .help("give each part of it a --require of its own")
        })?;
        inference.spec = written.text().to_owned();
    }
    Ok(())
}
