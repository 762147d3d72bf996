//! The problems as they are on disk at one moment.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::dependencies::Dependencies;
use super::notifications::Notifications;
use crate::error::Result;
use crate::problem::{self, Problem, Request, SPEC_FILE};

/// Shared and network folders send no notifications, so a snapshot is due this often anyway.
const POLL_PERIOD: Duration = Duration::from_millis(500);
/// Idle snapshots take at most one part in this many of the time.
const IDLE_SHARE: u32 = 50;

pub(super) struct Snapshot {
    pub problems: Result<Vec<(Problem, Dependencies)>>,
    /// How long to wait for a notification before the next.
    pub patience: Duration,
}

impl Snapshot {
    pub fn take(request: &Request, stresses: bool, notifications: &Notifications) -> Self {
        let started = Instant::now();
        let marked = |problem: Problem| {
            let dependencies = match stresses {
                true => Dependencies::of(&problem).with_unselected(&problem),
                false => Dependencies::of(&problem),
            };
            (problem, dependencies)
        };
        let problems = problem::load(request).map(|all| all.into_iter().map(marked).collect());
        let snapshot = Self {
            problems,
            patience: POLL_PERIOD.max(started.elapsed() * IDLE_SHARE),
        };
        // Settings and first cases appear in these folders.
        let homes = snapshot.all().map(|(problem, _)| &*problem.folder);
        let here = std::env::current_dir().unwrap_or_default();
        let problems: Vec<PathBuf> = (homes.chain([&*here]))
            .map(|folder| folder.join(SPEC_FILE))
            .collect();
        let files = snapshot
            .all()
            .flat_map(|(_, dependencies)| dependencies.files());
        notifications.cover(files.chain(problems.iter().map(PathBuf::as_path)));
        snapshot
    }

    pub fn all(&self) -> impl Iterator<Item = &(Problem, Dependencies)> {
        self.problems.iter().flatten()
    }

    /// A hunt saves its own counterexample, which must not cancel it.
    pub fn differs_from(&self, earlier: &Self, is_stressing: bool) -> bool {
        match (&self.problems, &earlier.problems) {
            (Err(now), Err(then)) => now != then,
            (Ok(now), Ok(then)) if now.len() == then.len() => {
                (now.iter().zip(then)).any(|((problem, now), (was, then))| {
                    problem.name != was.name
                        || (now != then && (!is_stressing || now.is_more_than_found(then, problem)))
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
        (self
            .all()
            .flat_map(|(_, dependencies)| dependencies.filled_files()))
        .collect()
    }
}
