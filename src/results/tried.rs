//! What `try` finds.

use serde::{Deserialize, Serialize};

use super::{Evidence, Verdict};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
    /// Both, as they came, on their way to one terminal.
    Both,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Tried {
    /// The problem's.
    pub name: String,
    pub solution: String,
    /// `RAN` if it ended normally.
    pub verdict: Verdict,
    pub message: String,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kb: u64,
    /// The start of what it printed.
    pub output: String,
    pub evidence: Evidence,
    pub warnings: Vec<String>,
}

/// Where the program's streams go.
pub trait Screen {
    fn is_terminal(&self) -> bool;
    /// The program is built, and is about to start.
    fn begin(&mut self, warnings: &[String], is_typing: bool);
    fn show(&mut self, stream: Stream, bytes: &[u8]);
    /// Shows keys as they are typed.
    fn echo(&mut self, bytes: &[u8]);
    /// The program has ended. A hint at its faulty line may follow.
    fn end(&mut self, tried: &Tried);
}
