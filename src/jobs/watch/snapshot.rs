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
/// When nothing changes, the wait is at least this many times as long as taking a snapshot.
const IDLE_SHARE: u32 = 50;

pub(super) struct Snapshot {
    pub problems: Result<Vec<(Problem, Dependencies)>>,
    /// How long to wait for a notification before taking the next snapshot.
    pub timeout: Duration,
}

impl Snapshot {
    pub fn take(request: &Request, stresses: bool, notifications: &Notifications) -> Self {
        let started = Instant::now();
        let with_dependencies = |problem: Problem| {
            let dependencies = match stresses {
                true => Dependencies::of(&problem).with_unselected(&problem),
                false => Dependencies::of(&problem),
            };
            (problem, dependencies)
        };
        let problems =
            problem::load(request).map(|all| all.into_iter().map(with_dependencies).collect());
        let snapshot = Self {
            problems,
            timeout: POLL_PERIOD.max(started.elapsed() * IDLE_SHARE),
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
        notifications.watch_folders_of(files.chain(problems.iter().map(PathBuf::as_path)));
        snapshot
    }

    pub fn all(&self) -> impl Iterator<Item = &(Problem, Dependencies)> {
        self.problems.iter().flatten()
    }

    /// A stress test saves its counterexample, and that new file must not cancel the test.
    pub fn differs_from(&self, earlier: &Self, is_stressing: bool) -> bool {
        match (&self.problems, &earlier.problems) {
            (Err(now), Err(then)) => now != then,
            (Ok(now), Ok(then)) if now.len() == then.len() => {
                (now.iter().zip(then)).any(|((problem, now), (was, then))| {
                    problem.name != was.name
                        || (now != then
                            && (!is_stressing || now.differs_beyond_counterexamples(then, problem)))
                })
            }
            _ => true,
        }
    }

    /// Whether a file is gone or empty, as it is for a moment while an editor saves it.
    pub fn may_be_mid_save(&self, earlier: &Self) -> bool {
        !earlier.non_empty_files().is_subset(&self.non_empty_files())
    }

    fn non_empty_files(&self) -> BTreeSet<&Path> {
        (self
            .all()
            .flat_map(|(_, dependencies)| dependencies.non_empty_files()))
        .collect()
    }
}
