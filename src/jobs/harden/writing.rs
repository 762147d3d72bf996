//! Saves the new cases. A package is written to only if the user's folder lies in it.

use std::path::Path;

use super::cases::Cases;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::problem::{FOUND, KATTIS_MANIFEST, Problem, save_as};
use crate::results::{HardenProblem, NewCase};
use crate::text::{lossless, show_path};

const LONGEST_SHOWN: u64 = 200;

pub(super) fn write(
    problem: &Problem,
    cases: &Cases,
    given: Option<&Path>,
    report: &mut HardenProblem,
) -> Result<()> {
    let folder = given.map_or_else(|| problem.folder.join(FOUND), Path::to_owned);
    let absolute = std::path::absolute(&folder).map_err(Error::machine)?;
    let is_kattis_data =
        |it: &Path| it.ends_with("data") && it.with_file_name(KATTIS_MANIFEST).is_file();
    // Kattis wants a file for every answer, even where an interactor needs none.
    let (ending, nothing) = match absolute.ancestors().any(is_kattis_data) {
        true => ("ans", Some(Blob::empty())),
        false => ("out", None),
    };
    for case in cases.added() {
        let (input, answer) = (
            &case.input.text,
            case.input.answer_text().or(nothing.as_ref()),
        );
        let saved = save_as(&folder, (&case.name, ending), input, answer)?;
        report.warnings.extend(saved.conflict);
        let short = (case.size() <= LONGEST_SHOWN).then(|| input.slice(0, usize::MAX));
        report.written.push(NewCase {
            name: case.name.clone(),
            file: show_path(&saved.input),
            bytes: case.size(),
            input: short
                .transpose()
                .map_err(Error::machine)?
                .map(|it| lossless(&it)),
        });
    }
    if problem.package.is_some() && given.is_none() && !report.written.is_empty() {
        (report.warnings).push("the new cases lie beside the package, which is unchanged; copy them into it, or pass --out".to_owned());
    } else if !problem.subtasks.is_empty()
        && problem.group_of(&folder).is_none()
        && !report.written.is_empty()
    {
        (report.warnings).push("the new cases are in no group, so they change no score; give a group's folder as --out".to_owned());
    }
    Ok(())
}
