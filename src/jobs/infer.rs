//! Infers a problem's spec for the other jobs, and saves it for `infer`.

use std::path::Path;

use crate::blob::save_file;
use crate::error::{Error, IoContext, Result};
use crate::infer::{Inferred, Pasted, Witnesses, infer_and_learn};
use crate::problem::{Problem, SPEC_FILE, StatementFile};
use crate::results::Inference;
use crate::session::Session;
use crate::text::show_path;

/// Gives the problem a spec, if it has samples and no other source of inputs. `pasted` is what
/// `--constraints` and `--subtask` say.
pub(super) fn for_problem(
    session: &Session,
    problem: &mut Problem,
    pasted: Option<&Pasted>,
    witnesses: Witnesses,
) -> Result<Option<Inferred>> {
    let statement = problem.statement.clone().filter(|it| !it.used.is_outranked);
    let mut warnings = Vec::new();
    let mut inferred = with_statement(statement.as_ref(), pasted, &mut warnings, |text| {
        problem.spec.take_if(|file| file.is_inferred);
        infer_and_learn(session, problem, text, witnesses)
    })?;
    if let Some(inferred) = &mut inferred {
        inferred.inference.warnings.extend(warnings);
    }
    Ok(inferred)
}

/// Calls `infer` with all that is said of the input. If that fails, a statement that nobody asked
/// for is left out.
pub fn with_statement<T>(
    file: Option<&StatementFile>,
    pasted: Option<&Pasted>,
    warnings: &mut Vec<String>,
    mut infer: impl FnMut(Option<&Pasted>) -> Result<T>,
) -> Result<T> {
    let Some(file) = file else {
        return infer(pasted);
    };
    let whole = Pasted {
        section: file.statement.input.clone(),
        story: file.statement.story.clone(),
        ..pasted.cloned().unwrap_or_default()
    };
    match infer(Some(&whole)) {
        Err(error) if !file.is_named && whole.subtask.is_none() => {
            let name = &file.used.file;
            warnings.push(format!("the input section of {name} was not used: {error}"));
            infer(pasted)
        }
        result => result,
    }
}

/// Writes `input.spec` in `folder`, unless there is one.
pub fn save(inference: &mut Inference, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).or_cannot("create", folder)?;
    let path = folder.join(SPEC_FILE);
    if !save_file(&path, &inference.spec.as_str().into())? {
        let error = Error::new(format!(
            "{} exists already, and was left as it is",
            show_path(&path)
        ));
        return Err(error.help("move it away, or leave out --save to see the inferred spec"));
    }
    inference.saved = Some(show_path(&path));
    Ok(())
}
