//! `--format jsonl`: one event a line, as it happens.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::stdout::print_json;
use crate::results::Event;
use crate::sync::lock;

/// A search reports its count hundreds of times a second, which no reader wants.
const LEAST_GAP: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct EventLines {
    /// When a search last reported its count, and when shrinking did.
    last_counts: Mutex<[Option<Instant>; 2]>,
}

impl EventLines {
    pub fn print(&self, event: Event) {
        if matches!(event, Event::Searched { .. } | Event::Shrinking { .. }) {
            let mut both = lock(&self.last_counts);
            let last = &mut both[usize::from(matches!(event, Event::Shrinking { .. }))];
            if last.is_some_and(|at| at.elapsed() < LEAST_GAP) {
                return;
            }
            *last = Some(Instant::now());
        }
        print_json(&event);
    }
}

pub(super) fn print_report(report: &impl Serialize) {
    #[derive(Serialize)]
    #[serde(tag = "event", rename = "report")]
    struct Last<R> {
        report: R,
    }
    print_json(&Last { report });
}
