//! Saves a received problem in folders of its own, unless the workspace has it already.

use std::path::Path;

use super::companion::{ReceivedProblem, Sample};
use super::create_problem::{NewFile, create_problem};
use super::draft::{Draft, case_with};
use super::settings::{alias_line, disagreement, heading, saved_alias, saved_text, settings_of};
use super::slug::{short_name, slug};
use super::template::Template;
use crate::blob::Blob;
use crate::blob::save_file;
use crate::error::Result;
use crate::problem::{Case, PROBLEM_FILE, WorkspaceRoot, cases_in_folder};
use crate::results::Arrival;
use crate::text::{shell_line, show_path};

const INTERACTIVE: &str = "it is interactive, so its samples are saved as dialogue-N.txt and are \
    no cases; to judge it, write an interactor and name it in problem.toml";

pub(super) fn import(
    home: &WorkspaceRoot,
    received: &ReceivedProblem,
    commands: &[&str],
    template: Option<&Template>,
) -> Result<Arrival> {
    let mut warnings = Vec::new();
    let settings = settings_of(received, &mut warnings);
    let samples = samples_of(received, &mut warnings);
    let wanted = slug(&received.name, commands);
    let known = known_as(home, received, &wanted, &samples);
    let name = known.clone().unwrap_or_else(|| free_name(home, &wanted));
    let folder = home.cases().join(&name);
    let short = short_name(&received.name, &received.url());
    let alias = match &known {
        Some(_) => saved_alias(&folder.join(PROBLEM_FILE)),
        None => (short.clone().filter(|it| home.is_free_alias(it))).or(Some(name.clone())),
    };
    let mut gained_settings = false;
    if known.is_some() {
        let file = folder.join(PROBLEM_FILE);
        // A problem that the user created by hand may have no settings, and so the wrong limits.
        gained_settings =
            file.symlink_metadata().is_err() && save_file(&file, &Blob::from(&*settings))?;
        if !gained_settings {
            warnings = Vec::from_iter(disagreement(&settings, &file));
        }
        warnings.extend(changes(&samples, &cases_in_folder(&folder)?));
    } else {
        let settings = settings + &alias_line(alias.as_deref().unwrap_or(&name));
        if let Some(short) = short.filter(|it| Some(it) != alias.as_ref()) {
            warnings.push(format!("`{short}` is an earlier problem's short name; for short names, start each round in a new folder"));
        }
        let mut files = vec![(PROBLEM_FILE.to_owned(), Blob::from(&*settings))];
        files.extend(samples.iter().flat_map(case_files));
        if received.is_interactive() {
            files.extend(received.tests.iter().zip(1..).map(dialogue));
        }
        create_problem(home, &name, &files, &[])?;
    }
    let copied = (template.zip(alias.as_ref())).map(|(it, alias)| it.copy_to(&home.root, alias));
    let copied = copied.transpose().unwrap_or_else(|error| {
        warnings.push(error.with_help());
        None
    });
    let source = copied.as_ref().map(|(file, _)| show_path(file));
    Ok(Arrival {
        title: received.title(),
        url: received.url(),
        is_new: known.is_none(),
        gained_settings,
        cases: samples.len(),
        cases_folder: show_path(&folder),
        solutions_folder: show_path(&home.solutions().join(&name)),
        command: shell_line(&["crosscheck", "run", source.as_ref().unwrap_or(&name)]),
        is_source_new: copied.is_some_and(|(_, is_new)| is_new),
        source,
        alias,
        name,
        warnings,
    })
}

/// The samples that can become cases, each with its number on the page.
fn samples_of(received: &ReceivedProblem, warnings: &mut Vec<String>) -> Vec<(usize, Draft)> {
    if received.is_interactive() {
        warnings.push(INTERACTIVE.to_owned());
        return Vec::new();
    }
    let mut samples = Vec::new();
    for (sample, number) in received.tests.iter().zip(1..) {
        // The extension sends an empty output where it found none, too.
        let answer = (sample.output.as_deref()).filter(|text| !text.trim().is_empty());
        let mut note = |what: &str| warnings.push(format!("sample {number}: {what}"));
        match Draft::cleaned(Blob::from(&*sample.input), answer.map(Blob::from), false) {
            Ok(draft) if answer.is_none() && draft.input.len() == 0 => note("empty, so left out"),
            Ok(draft) => {
                if answer.is_none() {
                    note(&format!(
                        "no answer came; if none is due, create an empty sample-{number}.out"
                    ));
                }
                draft.warnings.iter().for_each(|warning| note(warning));
                samples.push((number, draft));
            }
            Err(error) => note(&format!("left out: {error}")),
        }
    }
    if received.tests.is_empty() {
        warnings.push("no sample came; paste one with `crosscheck add`".to_owned());
    }
    samples
}

/// The problem's name, if it was imported before. It is recognised by the heading of its settings,
/// or else by its name and samples together.
fn known_as(
    home: &WorkspaceRoot,
    received: &ReceivedProblem,
    wanted: &str,
    samples: &[(usize, Draft)],
) -> Option<String> {
    let (heading, has_url) = (heading(received), !received.url().is_empty());
    let has_samples = |folder: &Path| {
        cases_in_folder(folder).is_ok_and(|cases| changes(samples, &cases).is_empty())
    };
    let mut problems = home.problems().into_iter();
    let found = problems.find(|(name, folder)| {
        let top = saved_text(&folder.join(PROBLEM_FILE));
        let is_anothers = top.lines().any(|line| line.starts_with("# http"));
        match top.contains(&heading) {
            _ if *folder != home.cases().join(name) => false,
            true => has_url || has_samples(folder),
            false => name == wanted && !is_anothers && !samples.is_empty() && has_samples(folder),
        }
    });
    found.map(|(name, _)| name)
}

/// Describes how the samples on the page differ from the saved cases.
fn changes(samples: &[(usize, Draft)], cases: &[Case]) -> Vec<String> {
    let is_saved = |draft: &Draft| {
        let agrees = |case: &Case| match (&draft.answer, case.read_answer()) {
            (Some(sent), Ok(Some(saved))) => sent.same_bytes(&saved.text).unwrap_or(false),
            (sent, _) => sent.is_none(),
        };
        let twin = |case| case_with(std::slice::from_ref(case), &draft.input);
        cases.iter().filter_map(twin).any(agrees)
    };
    let differs = |(number, _): &(usize, Draft)| {
        format!("sample {number} differs from the saved cases; to have it, use `crosscheck add`")
    };
    (samples
        .iter()
        .filter(|(_, draft)| !is_saved(draft))
        .map(differs))
    .collect()
}

fn free_name(home: &WorkspaceRoot, wanted: &str) -> String {
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while home.is_taken(&name) {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    name
}

fn case_files((number, draft): &(usize, Draft)) -> Vec<NewFile> {
    let texts = [("in", Some(&draft.input)), ("out", draft.answer.as_ref())].into_iter();
    (texts.filter_map(|(end, text)| Some((format!("sample-{number}.{end}"), text?.clone()))))
        .collect()
}

fn dialogue((sample, number): (&Sample, usize)) -> NewFile {
    let (heard, said) = (&sample.input, sample.output.as_deref().unwrap_or_default());
    let text = format!("The judge says:\n{heard}\nThe solution says:\n{said}");
    (format!("dialogue-{number}.txt"), Blob::from(&*text))
}
