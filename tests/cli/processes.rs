//! Finds a test's processes from outside: in the sandbox they cannot leave a note anywhere.

use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::support::wait_until;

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
        let command = self.command();
        let all = running_with(&command);
        all.iter().filter(|line| line.trim() == command).count()
    }

    #[track_caller]
    pub fn assert_none_survives(&self) {
        wait_until("the children die", || self.sleepers() == 0);
    }
}

/// The command lines that hold `text`. A zombie has none.
pub fn running_with(text: &str) -> Vec<String> {
    let ps = Command::new("ps").args(["-Aww", "-o", "args="]).output();
    let listing = String::from_utf8_lossy(&ps.unwrap().stdout).into_owned();
    assert!(!listing.is_empty());
    let lines = listing.lines().filter(|line| line.contains(text));
    lines.map(str::to_owned).collect()
}
