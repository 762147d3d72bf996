//! Keeps a problem's report in the cache, with all that its verdicts depend on.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::blob::{Blob, Unnamed};
use crate::build::Note;
use crate::problem::{Fingerprint, Problem};
use crate::results::{RunProblem, Verdict};
use crate::session::Session;
use crate::sys::file_stamp;

/// What lies here changes only with the compiler, whose version is checked.
const SYSTEM: [&str; 2] = ["/usr/include", "/usr/lib"];

pub(super) struct Kept {
    /// A problem has one file, however often it changes.
    file: PathBuf,
    fingerprint: String,
}

#[derive(Serialize, Deserialize)]
struct Record<R> {
    fingerprint: String,
    /// What the compilers read, as it was then.
    inputs: Vec<(PathBuf, String)>,
    report: R,
}

fn stamp_of(file: &std::path::Path) -> String {
    format!("{:?}", file_stamp(file))
}

impl Kept {
    /// `None` if there is nothing to keep, or no telling whether the problem has changed.
    pub fn of(session: &Session, problem: &Problem) -> Option<Self> {
        // Such reports have the texts of every run, which are not kept.
        if problem.cases.is_empty() || session.settings.verbose || session.settings.keeps_details {
            return None;
        }
        let sources = (problem.solutions.iter().map(|it| &it.source))
            .chain(problem.jury.all().map(|it| &it.source));
        let tools = Vec::from_iter(sources.map(|it| session.builder.tool_versions(&it.language)));
        let own = std::env::current_exe().ok().map(|it| stamp_of(&it));
        let (settings, here) = (&session.settings, std::env::current_dir().ok());
        let flags = (
            settings.strict,
            settings.no_sandbox,
            &problem.rerun,
            &problem.readable,
        );
        let notes = (
            &problem.warnings,
            &problem.unrunnable,
            &problem.found_by_name,
        );
        let mut fingerprint = Fingerprint::new((own, tools, flags, notes, here));
        fingerprint
            .add_problem(problem, problem.cases.iter())
            .ok()?;
        let key = blake3::hash(format!("{:?}", (&problem.folder, &problem.name)).as_bytes());
        Some(Self {
            file: session.builder.cache().note(Note::Results, key).ok()?,
            fingerprint: fingerprint.finish(),
        })
    }

    pub fn read(&self) -> Option<RunProblem> {
        let record: Record<RunProblem> =
            serde_json::from_slice(&fs::read(&self.file).ok()?).ok()?;
        let is_unchanged = (record.inputs.iter()).all(|(file, stamp)| stamp_of(file) == *stamp);
        (is_unchanged && record.fingerprint == self.fingerprint).then_some(record.report)
    }

    /// If it cannot be written, the problem is only judged again next time.
    pub fn save<'a>(&self, report: &RunProblem, inputs: impl Iterator<Item = &'a PathBuf>) {
        // The user may fix what is behind these without changing any file.
        let is_open = |verdict| matches!(verdict, Verdict::Je | Verdict::Skip);
        if report.results.iter().any(|it| is_open(it.verdict)) {
            return;
        }
        let own = inputs.filter(|file| !SYSTEM.iter().any(|it| file.starts_with(it)));
        let record = Record {
            fingerprint: self.fingerprint.clone(),
            inputs: (BTreeSet::from_iter(own).into_iter())
                .map(|file| (file.clone(), stamp_of(file)))
                .collect(),
            report,
        };
        if let (Ok(bytes), Some(folder)) = (serde_json::to_vec(&record), self.file.parent()) {
            _ = Unnamed::write(folder, &Blob::from(bytes)).and_then(|it| it.replace(&self.file));
        }
    }
}
