//! The progress bar. It is drawn on stderr, and only when that is a terminal.

use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::results::Event;
use crate::sync::lock;
use crate::text::{count, escape, list};
use crate::units::show_size;

const COUNTED: &str = "{prefix} [{wide_bar}] {human_pos}/{human_len}";
const SHRINKING: &str = "shrinking";
const WORDED: &str = "{prefix}{msg}, {elapsed} (Ctrl-C keeps the best so far)";
const WAITING: &str = "{prefix}, {elapsed} (Ctrl-C skips this)";
const OPEN_ENDED: &str = "{prefix}: {human_pos} inputs, {per_sec:0}, {elapsed}";

pub struct Progress {
    bar: Mutex<ProgressBar>,
}

impl Progress {
    pub fn new() -> Self {
        Self {
            bar: Mutex::new(ProgressBar::hidden()),
        }
    }

    pub fn on_event(&self, event: Event) {
        match event {
            Event::Building { problem, programs } => {
                self.start(&format!("building {problem}"), COUNTED, programs);
            }
            Event::Judging { problem, runs } => {
                self.start(&format!("judging {problem}"), COUNTED, runs)
            }
            Event::Searching { problem, seed } => {
                self.start(&format!("{problem} (seed {seed})"), OPEN_ENDED, 0);
            }
            Event::Asking { file, attempt, .. } => {
                let title = format!("asking the assistant for {file} (try {attempt})");
                self.start(&title, "{prefix}, {elapsed}", 0);
            }
            Event::Explaining { solutions } => {
                let title = format!("looking for the faulty line of {}", list(solutions, 3));
                self.start(&title, WAITING, 0);
            }
            Event::Measuring {
                problem,
                stage,
                steps,
            } => self.start(&format!("{problem}: {stage}"), COUNTED, steps),
            Event::Benched(_) | Event::Hardened(_) => self.clear(),
            Event::Built { .. } | Event::Ran { .. } | Event::Step => self.bar().inc(1),
            Event::Searched { inputs } => self.bar().set_position(inputs),
            Event::Shrinking { bytes, candidates } => {
                if self.bar().prefix() != SHRINKING || self.bar().is_finished() {
                    self.start(SHRINKING, WORDED, 0);
                }
                self.bar().set_message(format!(
                    ": {} after {}",
                    show_size(bytes),
                    count(candidates, "candidate")
                ));
            }
            Event::Inferred(_)
            | Event::Validated(_)
            | Event::Judged(_)
            | Event::Stressed(_)
            | Event::Explained(_)
            | Event::Watch(_) => self.clear(),
            Event::Result { .. } | Event::Retried { .. } => {}
        }
    }

    /// Keeps the bar out of the way while something is printed.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar().suspend(print);
    }

    pub fn clear(&self) {
        self.bar().finish_and_clear();
    }

    fn start(&self, title: &str, template: &str, length: usize) {
        self.clear();
        let style = ProgressStyle::with_template(template).expect("a valid template");
        let bar = ProgressBar::new(length as u64)
            .with_style(style.progress_chars("=> "))
            .with_prefix(escape(title));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        *self.bar() = bar;
    }

    fn bar(&self) -> std::sync::MutexGuard<'_, ProgressBar> {
        lock(&self.bar)
    }
}
