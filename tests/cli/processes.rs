//! Finds a test's processes from outside: in the sandbox they cannot leave a note anywhere.

use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::support::{Workspace, wait_until};

/// A number of seconds, just over 30, that no other test's command line holds.
pub struct Nap(String);

impl Nap {
    pub fn new() -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let count = MADE.fetch_add(1, Ordering::Relaxed);
        Self(format!("30.{:08}{count:04}", std::process::id()))
    }

    pub fn command(&self) -> String {
        format!("sleep {}", self.0)
    }

    pub fn sleepers(&self) -> usize {
        let ps = Command::new("ps").args(["-Aww", "-o", "args="]).output();
        let (listing, command) = (ps.unwrap().stdout, self.command());
        assert!(!listing.is_empty());
        let listing = String::from_utf8_lossy(&listing);
        listing
            .lines()
            .filter(|line| line.trim() == command)
            .count()
    }

    #[track_caller]
    pub fn assert_none_survives(&self) {
        wait_until("the children die", || self.sleepers() == 0);
    }
}

/// Launchers work in the workspace, and solutions in its temporary folder. Only Linux tells.
#[track_caller]
pub fn assert_nothing_runs_in(w: &Workspace) {
    let top = w.beside("").canonicalize().unwrap();
    wait_until("the processes end", || {
        let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let mut folders = processes.flat_map(|process| process.path().join("cwd").read_link());
        !folders.any(|folder| folder.starts_with(&top))
    });
}
