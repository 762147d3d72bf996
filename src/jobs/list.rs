//! The job of `run --list`: says which cases would be run. It builds nothing and runs nothing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::blob::Blob;
use crate::build::Languages;
use crate::error::Result;
use crate::problem::{self, Case, Content, Problem, Request};
use crate::results::{Clip, ListedCase, ListedText, Listing, Report, Status};
use crate::text::{lossless, show_path};

pub fn list(request: &Request) -> Result<Report<Listing>> {
    let languages = problem::languages_here()?;
    // An editor asks about every file that is opened, so a file that is no program is no error.
    let is_other_file = |target: &PathBuf| {
        target.is_file() && languages.of(target).is_none() && !problem::is_package(target)
    };
    let problems = match &request.targets[..] {
        [only] if is_other_file(only) => Vec::new(),
        _ => problem::load(request)?,
    };
    let listings = problems.iter().map(|problem| Listing {
        name: problem.name.clone(),
        cases: problem.cases.iter().map(listed_case).collect(),
        other_sources: other_sources(problem, &languages),
        warnings: (problem.warnings.iter().chain(&problem.passed_over))
            .cloned()
            .collect(),
    });
    Ok(Report::new(listings.collect(), Status::Passed, None))
}

fn listed_case(case: &Case) -> ListedCase {
    let answer = || Some(case.read_answer().ok()??.text);
    ListedCase {
        name: case.name.clone(),
        input: listed_text(&case.input, || case.read_input().ok()),
        answer: case.answer.as_ref().map(|it| listed_text(it, answer)),
    }
}

fn listed_text(content: &Content, read: impl FnOnce() -> Option<Blob>) -> ListedText {
    let text = (content.size() <= Clip::LONGEST as u64).then(read);
    ListedText {
        file: matches!(content, Content::File(_)).then(|| show_path(content.path())),
        text: (text.flatten()).and_then(|it| Some(lossless(&it.slice(0, usize::MAX).ok()?))),
    }
}

fn other_sources(problem: &Problem, languages: &Languages) -> Vec<String> {
    let chosen = Vec::from_iter(problem.solutions.iter().map(|it| &*it.source.path));
    let folders = BTreeSet::from_iter(chosen.iter().filter_map(|path| path.parent()));
    let entries = folders.into_iter().flat_map(Path::read_dir).flatten();
    let files = entries.flatten().map(|entry| entry.path());
    let beside = BTreeSet::from_iter(files.filter(|it| it.is_file() && languages.is_source(it)));
    let own = problem.unselected.iter().map(|it| &it.source.path);
    let mut seen = BTreeSet::from_iter(chosen.iter().copied());
    let others = own.chain(&beside).filter(|path| seen.insert(path));
    others.map(|path| show_path(path)).collect()
}
