//! What a job says while it works. Jobs never print: `report/` does, and `--format jsonl` prints
//! these as they are.

use serde::Serialize;

use super::{
    BenchProblem, CaseResult, Explained, HardenProblem, Inference, RunProblem, RunReport,
    StressProblem, StressReport, Validation, Verdict,
};
use crate::error::Error;

#[derive(Clone, Copy, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event<'a> {
    Building {
        problem: &'a str,
        programs: usize,
    },
    Built {
        problem: &'a str,
        program: &'a str,
        /// `CE` or `SKIP`, if there is nothing to run.
        verdict: Option<Verdict>,
    },
    Judging {
        problem: &'a str,
        runs: usize,
    },
    /// One run has ended. Its verdict comes when the others on its case have.
    Ran {
        problem: &'a str,
        case: &'a str,
        solution: &'a str,
        cpu_ms: f64,
    },
    Result {
        problem: &'a str,
        #[serde(flatten)]
        result: &'a CaseResult,
    },
    Measuring {
        problem: &'a str,
        stage: &'a str,
        steps: usize,
    },
    /// One more step of the last `Measuring` is done.
    Step,
    /// The assistant is writing this file. Attempts count from 1.
    Asking {
        problem: &'a str,
        file: &'a str,
        attempt: u32,
    },
    Searching {
        problem: &'a str,
        seed: u64,
    },
    Searched {
        inputs: u64,
    },
    Shrinking {
        bytes: u64,
        candidates: u64,
    },
    Inferred(&'a Inference),
    Validated(&'a Validation),
    Judged(&'a RunProblem),
    Stressed(&'a StressProblem),
    /// After `Judged` or `Stressed`: these solutions are being run again in a checked build.
    Explaining {
        solutions: &'a [&'a str],
    },
    Explained(Explained<'a>),
    /// Under `watch`: a run that failed last time, judged ahead of the others.
    Retried {
        result: &'a CaseResult,
        was: Verdict,
    },
    Watch(Round<'a>),
    Benched(&'a BenchProblem),
    Hardened(&'a HardenProblem),
}

/// What `watch` says between its runs. Each report is printed as an event of its own.
#[derive(Clone, Copy, Serialize)]
#[serde(tag = "stage", rename_all = "kebab-case")]
pub enum Round<'a> {
    /// With the files that changed: none, the first time.
    Began {
        changed: &'a [String],
    },
    Judged {
        #[serde(skip)]
        report: &'a RunReport,
        /// Problems that were not run again, and did not pass when they were.
        failing_elsewhere: &'a [String],
    },
    Stressing,
    Stressed {
        #[serde(skip)]
        report: &'a StressReport,
    },
    /// Nothing could be run as the files are now.
    Refused(&'a Error),
    Waiting,
}
