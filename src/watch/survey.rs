//! The problems as they are on disk at one moment.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::lookout::Lookout;
use super::marks::Marks;
use crate::error::Result;
use crate::problem::{self, Problem, Request, SPEC_FILE};

/// Shared and network folders send no notifications, so a survey is due this often anyway.
const HEARTBEAT: Duration = Duration::from_millis(500);
/// Idle surveys take at most one part in this many of the time.
const IDLE_SHARE: u32 = 50;

pub(super) struct Survey {
    pub problems: Result<Vec<(Problem, Marks)>>,
    /// How long to wait for a notification before the next.
    pub patience: Duration,
}

impl Survey {
    pub fn take(request: &Request, hunts: bool, lookout: &Lookout) -> Self {
        let started = Instant::now();
        let marked = |problem: Problem| {
            let marks = match hunts {
                true => Marks::of(&problem).with_company(&problem),
                false => Marks::of(&problem),
            };
            (problem, marks)
        };
        let problems = problem::load(request).map(|all| all.into_iter().map(marked).collect());
        let survey = Self {
            problems,
            patience: HEARTBEAT.max(started.elapsed() * IDLE_SHARE),
        };
        // Settings and first cases appear in these folders.
        let homes = survey.all().map(|(problem, _)| &*problem.folder);
        let here = std::env::current_dir().unwrap_or_default();
        let places: Vec<PathBuf> = (homes.chain([&*here]))
            .map(|folder| folder.join(SPEC_FILE))
            .collect();
        let files = survey.all().flat_map(|(_, marks)| marks.files());
        lookout.cover(files.chain(places.iter().map(PathBuf::as_path)));
        survey
    }

    pub fn all(&self) -> impl Iterator<Item = &(Problem, Marks)> {
        self.problems.iter().flatten()
    }

    /// A hunt saves its own counterexample, which must not cancel it.
    pub fn differs_from(&self, earlier: &Self, is_hunting: bool) -> bool {
        match (&self.problems, &earlier.problems) {
            (Err(now), Err(then)) => now != then,
            (Ok(now), Ok(then)) if now.len() == then.len() => {
                (now.iter().zip(then)).any(|((problem, now), (was, then))| {
                    problem.name != was.name
                        || (now != then && (!is_hunting || now.is_more_than_found(then, problem)))
                })
            }
            _ => true,
        }
    }

    /// Whether a file is gone or empty, as it is for a moment while an editor saves it.
    pub fn may_be_midway(&self, earlier: &Self) -> bool {
        !earlier.filled_files().is_subset(&self.filled_files())
    }

    fn filled_files(&self) -> BTreeSet<&Path> {
        (self.all().flat_map(|(_, marks)| marks.filled_files())).collect()
    }
}
