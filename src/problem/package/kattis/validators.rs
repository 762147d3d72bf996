//! A package's input and output validators.

use super::reader::Reader;
use crate::build::Source;
use crate::error::{Error, Result};
use crate::problem::package::Contents;
use crate::problem::package::programs::{unknown_language, unsupported};
use crate::problem::package::tree::KATTIS_MANIFEST;
use crate::problem::{JuryProgram, Passes, Protocol};

/// These folders hold data that tests the validators, and not the submissions.
const SELF_TESTS: [&str; 3] = [
    "data/invalid_input",
    "data/invalid_output",
    "data/valid_output",
];

pub(super) fn read(reader: &Reader, contents: &mut Contents) -> Result<()> {
    let (tree, manifest) = (reader.tree, &reader.manifest);
    let member = |name: &str, source: Source| {
        let mut member = JuryProgram::new(
            name.to_owned(),
            source,
            Protocol::Kattis,
            contents.limits.time,
        );
        member.limits.time = manifest.validation_time;
        member.limits.memory = manifest.validation_memory.unwrap_or(member.limits.memory);
        member
    };
    let unchecked = &mut contents.package.unchecked;
    let folders = ["input_validators", "input_format_validators"];
    for name in folders.iter().flat_map(|folder| reader.programs_in(folder)) {
        match reader.validator(name)? {
            Some(source) => contents.jury.validators.push(member(name, source)),
            None => unchecked.push(format!(
                "the validator {name} was not run: it is in no known language"
            )),
        }
    }
    for folder in SELF_TESTS.iter().filter(|folder| tree.has_folder(folder)) {
        unchecked.push(format!(
            "{folder}/ was not used: tests of validators are not supported"
        ));
    }

    let mut checkers = Vec::new();
    for name in output_validators(reader)? {
        let multiplies = |text: &[u8]| memchr::memmem::find(text, b"score_multiplier").is_some();
        if manifest.scoring.is_some() && reader.any_part(name, multiplies)? {
            let shown = tree.shown(name);
            return Err(unsupported(format!(
                "score_multiplier.txt, which {shown} writes"
            )));
        }
        let source = reader.validator(name)?;
        checkers.push(member(
            name,
            source.ok_or_else(|| unknown_language(&tree.shown(name)))?,
        ));
    }
    contents.jury.passes = manifest.passes.map(|most| Passes {
        most,
        are_interactive: manifest.is_interactive,
    });
    if !manifest.is_interactive && manifest.passes.is_none() {
        contents.jury.checkers = checkers;
    } else if checkers.len() == 1 {
        contents.jury.interactor = checkers.pop();
    } else {
        let folder = tree.shown("output_validators");
        return Err(unsupported(format!(
            "several interactors at once: {folder}/"
        )));
    }
    Ok(())
}

fn output_validators<'a>(reader: &Reader<'a>) -> Result<Vec<&'a str>> {
    let (tree, manifest) = (reader.tree, &reader.manifest);
    let mut names = reader.programs_in("output_validators");
    match reader.programs_in("output_validator")[..] {
        [] => {}
        // In drafts, this folder contains the program. In the final version, it is the program.
        [only] if tree.children("output_validator").len() == 1 && tree.has_folder(only) => {
            names.push(only);
        }
        _ => names.push("output_validator"),
    }
    let file = tree.shown(KATTIS_MANIFEST);
    match names.first() {
        None if manifest.is_custom => {
            let folder = if manifest.is_legacy {
                "output_validators"
            } else {
                "output_validator"
            };
            let error = Error::new(format!(
                "{file} calls for an output validator, and there is none"
            ));
            Err(error.help(format!("add it to {}/", tree.shown(folder))))
        }
        Some(name) if manifest.is_legacy && !manifest.is_custom => {
            let error = Error::new(format!("{file} does not call for {}", tree.shown(name)));
            Err(error.help("add `validation: custom` to it, or remove the validator"))
        }
        _ => Ok(names),
    }
}
