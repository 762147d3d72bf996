//! Infers a spec from sample inputs, and from the statement's constraints.

pub mod draft;
mod learn;
mod narrow;
mod near;
mod probing;
mod programs;
mod samples;
mod stages;
mod statement;
mod validator;
mod witness;

pub use learn::{Witnesses, infer_and_learn, learn};
pub use narrow::{narrowed, write_conditions};
pub use programs::is_source;
pub use stages::Stages;
pub use statement::Pasted;

use std::path::PathBuf;

use crate::blob::Blob;
use crate::error::{Error, IoContext, Result};
use crate::problem::{Case, Content, Problem, SPEC_FILE, SpecFile, cases_in_files, remarks_on};
use crate::results::Inference;
use crate::spec::Generator;
use crate::text::{count, decode, show_path};
use crate::units::{MB, show_size};
use draft::Draft;
use programs::Sources;
use statement::Reader;

/// The samples that one inference reads, in all. Their tokens take some 30 times as much memory.
const LARGEST: u64 = 4 * MB;

pub struct Inferred {
    /// What is reported. Its spec is the draft's likely one.
    pub inference: Inference,
    pub draft: Draft,
    /// The text of each sample.
    pub samples: Vec<String>,
    /// A narrower draft, if the validator refuses much of this one and less of that.
    pub fallback: Option<Draft>,
    /// The flags that give another command the same pasted text.
    rerun_flags: Vec<String>,
}

pub fn from_files(
    inputs: &[PathBuf],
    sources: &[PathBuf],
    constraints: Option<&Pasted>,
) -> Result<Inferred> {
    for source in sources {
        std::fs::metadata(source).or_cannot("read", source)?;
    }
    let cases = cases_in_files(inputs, false)?;
    let mut inferred = from_cases(&cases, &Sources::of_files(sources), constraints)?;
    let inference = &mut inferred.inference;
    for name in sources.iter().map(|source| show_path(source)) {
        if !inference.sources.contains(&name) {
            (inference.warnings).push(format!(
                "{name} took no part: no reads that fit the samples were found in it"
            ));
        }
    }
    Ok(inferred)
}

fn from_cases(cases: &[Case], sources: &Sources, constraints: Option<&Pasted>) -> Result<Inferred> {
    let (mut texts, mut total) = (Vec::new(), 0);
    for case in cases {
        let (input, file) = (case.read_input()?, case.input.path());
        total += input.len();
        if total > LARGEST {
            let error = Error::new(format!(
                "with {}, the samples are over {}",
                show_path(file),
                show_size(LARGEST)
            ));
            return Err(error.help("infer from the small inputs alone"));
        }
        let text = decode(&input.slice(0, LARGEST as usize).or_cannot("read", file)?).into_owned();
        if text.trim().is_empty() || text.contains('\0') {
            let error = Error::new(format!("{} holds no text to infer from", show_path(file)));
            return Err(error.help("paste a sample input into it, or leave it out"));
        }
        texts.push(text);
    }
    let samples = Vec::from_iter(texts.iter().map(String::as_str));
    let reader = constraints.map(Reader::new).transpose()?;
    let (found, used) = programs::infer(&samples, sources, reader.as_ref().map(|it| it as _));
    let mut inference = Inference {
        name: show_path(cases[0].input.path()),
        samples: cases
            .iter()
            .map(|case| show_path(case.input.path()))
            .collect(),
        sources: used,
        warnings: remarks_on(cases, |_| found.unexplained.is_some()),
        ..Inference::default()
    };
    inference.unexplained = found.unexplained.map(|(sample, line)| {
        let quoted: String = texts[sample]
            .lines()
            .nth(line)
            .unwrap_or_default()
            .chars()
            .take(60)
            .collect();
        format!(
            "no spec was found that explains {}:{}: \"{quoted}\"",
            inference.samples[sample],
            line + 1
        )
    });
    let mut draft = found.draft;
    if let (Some(reader), None) = (&reader, &inference.unexplained) {
        draft = reader.apply(&draft, &samples, &mut inference);
    }
    inference.spec = draft.text(&[]);
    Ok(Inferred {
        inference,
        draft,
        samples: texts,
        fallback: None,
        rerun_flags: Vec::new(),
    })
}

/// Infers from the problem's cases, as many as fit, the smallest first.
/// Saved counterexamples are left out: they came from an earlier guess.
pub fn from_problem(problem: &Problem, constraints: Option<&Pasted>) -> Result<Inferred> {
    let mut cases: Vec<Case> = problem.samples().cloned().collect();
    let all = cases.len();
    cases.retain(|case| !matches!(case.input, Content::Absent(_)));
    cases.sort_by_cached_key(|case| case.input.size());
    let mut total = 0;
    let fitting = cases.iter().take_while(|case| {
        total += case.input.size();
        total <= LARGEST
    });
    cases.truncate(fitting.count().max(1));
    if cases.is_empty() {
        return Err(
            Error::new(problem.no_case_found()).help("a spec is inferred from sample inputs")
        );
    }
    let mut inferred = from_cases(&cases, &Sources::of_problem(problem), constraints)?;
    let inference = &mut inferred.inference;
    inference.name.clone_from(&problem.name);
    if cases.len() < all {
        let unread = count(all - cases.len(), "large case");
        inference.warnings.push(format!(
            "{unread} took no part: inference reads {}",
            show_size(LARGEST)
        ));
    }
    Ok(inferred)
}

/// The likely spec of the inputs that a generator printed, if one explains them all.
pub fn from_printed(problem: &Problem, inputs: &[&Blob]) -> Option<Generator> {
    let text = |it: &&Blob| String::from_utf8(it.slice(0, LARGEST as usize).ok()?).ok();
    let texts = inputs.iter().map(text).collect::<Option<Vec<_>>>()?;
    let texts = Vec::from_iter(texts.iter().map(String::as_str));
    let (found, _) = programs::infer(&texts, &Sources::of_problem(problem), None);
    let spec = found
        .draft
        .spec(&[])
        .filter(|_| found.unexplained.is_none())?;
    Generator::new(spec, false).ok()
}

/// The spec, ready for use; or an error, with the part that could be inferred as a start.
pub fn usable(inferred: &Inferred, problem: &Problem) -> Result<SpecFile> {
    let inference = &inferred.inference;
    match &inference.unexplained {
        None => {
            let mut file = SpecFile::inferred(&inference.spec)?;
            file.constraints.clone_from(&inferred.rerun_flags);
            inferred.draft.add_aliases(&mut file.spec);
            Ok(file)
        }
        Some(unexplained) => Err(Error::new(unexplained).help(format!(
            "`crosscheck infer` prints a start to finish in {}; or use --gen FILE",
            show_path(&problem.folder.join(SPEC_FILE))
        ))),
    }
}

/// Gives the problem an inferred spec, if it has samples and no other source of inputs.
pub fn infer_if_needed(
    problem: &mut Problem,
    constraints: Option<&Pasted>,
) -> Result<Option<Inferred>> {
    if problem.spec.is_some() || !problem.generators.is_empty() {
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
    let mut inferred = from_problem(problem, constraints)?;
    if let Some(pasted) = constraints {
        let gives_same = |shorter: &Pasted| {
            from_problem(problem, Some(shorter)).is_ok_and(|it| {
                it.inference.spec == inferred.inference.spec
                    && it.draft.unread == inferred.draft.unread
            })
        };
        let shorter = pasted.formulas().filter(gives_same);
        inferred.rerun_flags = shorter.as_ref().unwrap_or(pasted).flags();
    }
    problem.spec = Some(usable(&inferred, problem)?);
    Ok(Some(inferred))
}
