//! What `stress`, `shrink` and `gen` find.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::named_files::NamedFiles;
use super::{Fault, Inference, OwnLimits, Status, StressReport, Verdict};
use crate::blob::Blob;
use crate::text::count;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct StressProblem {
    pub name: String,
    pub status: Status,
    pub seed: u64,
    /// Distinct inputs that every solution ran and that were compared.
    pub inputs: u64,
    /// Inputs that the reference was too slow for, and only the others ran.
    #[serde(default)]
    pub partial_inputs: u64,
    /// A solution was alone, so its outputs were held against nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unchecked: bool,
    /// The time ended the search, before `--count` was met or every input had been tried.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ran_out_of_time: bool,
    /// Every output that was compared was blank.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub printed_nothing: bool,
    /// The search alone, without builds.
    pub seconds: f64,
    /// Under an inferred spec: inputs that were taken for illegal, as the solutions crash on them.
    pub dropped: u64,
    /// Generated inputs that a validator refused.
    #[serde(default)]
    pub refused: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inferred: Option<Inference>,
    /// The bounds of the inferred spec that are only guesses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guessed_bounds: Vec<String>,
    /// Says whose behaviour was taken as evidence of what is legal, and why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub witness: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub statement: Option<super::StatementUse>,
    /// The file that was taken for each role, such as "checker", because of its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub found_by_name: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assistant: Option<super::Assistance>,
    /// Present if the user has only one solution.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alone: Option<super::Alone>,
    /// How many of `inputs` were guided.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub guided_inputs: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exhausted: Option<Exhausted>,
    pub sizes: Sizes,
    pub solutions: Vec<ProgramMode>,
    /// The solutions whose toolchain is missing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<String>,
    /// The solutions that were built checked, under `--sanitize`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sanitized: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generator: Option<ProgramMode>,
    pub failures: Vec<Failure>,
    /// What `gen` wrote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<Written>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// A space of small inputs, every one of which passed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exhausted {
    /// Such as `n ≤ 4`. With none, the space is all that the spec allows.
    pub limits: Vec<String>,
    pub inputs: u64,
}

/// The first test that fails in an input of several, counted from 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FailedTest {
    pub number: u64,
    pub of: u64,
}

impl StressProblem {
    /// Why a search that found nothing proves nothing, if that is so.
    pub fn lack_of_proof(&self) -> Option<String> {
        const FEWEST_INPUTS: u64 = 30;
        if self.is_unchecked || !self.failures.is_empty() {
            None
        } else if self.inputs == 0 && self.partial_inputs > 0 {
            Some("the reference timed out on every input, so nothing was compared with it".into())
        } else if self.printed_nothing {
            Some(format!(
                "no solution printed anything on {}, so nothing was compared; \
                 check that each one runs its main function and prints to stdout",
                count(self.inputs, "input")
            ))
        } else if self.ran_out_of_time && self.inputs < FEWEST_INPUTS {
            Some(format!(
                "the time ran out after {}, and it takes {FEWEST_INPUTS} to trust a clean result; \
                 raise --time, or keep the inputs small with --max",
                count(self.inputs, "input")
            ))
        } else {
            None
        }
    }

    /// Says so if more inputs were dropped than `kept`, and enough to tell.
    pub fn doubt_of_spec(&self, kept: u64) -> Option<String> {
        const TELLING: u64 = 3;
        (self.dropped > kept && (self.dropped >= TELLING || kept == 0)).then(|| {
            "the inferred spec is probably wrong; correct it after `crosscheck infer --save`, \
             or pass --constraints"
                .to_owned()
        })
    }
}

impl StressReport {
    pub fn of_searches(problems: Vec<StressProblem>) -> Self {
        let idle = |problems: &[StressProblem], status| {
            (status == Status::Passed && problems.iter().all(|it| it.inputs == 0))
                .then_some("no input was tried")
        };
        Self::gravest(problems, |problem| problem.status, idle)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ProgramMode {
    pub name: String,
    pub mode: Mode,
    /// Why it is not in a faster mode.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<NamedFiles>,
    #[serde(flatten)]
    pub limits: OwnLimits,
}

/// How a solution is started for each input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Fresh,
    Fork,
    Resident,
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// How sure it is that the statement allows an input. The surest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Legality {
    /// A validator accepted it, or it comes from the user's own cases, spec or generator.
    Checked,
    /// It is within all that the statement, the samples and the trusted solutions show.
    Likely,
    Doubtful,
}

/// One input that broke something, or one program that could not be used.
#[derive(Debug, Serialize, Deserialize)]
pub struct Failure {
    pub verdict: Verdict,
    /// Those that got `verdict`.
    pub solutions: Vec<String>,
    /// The check that found it, in a solution that is alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<super::Check>,
    pub input: String,
    pub input_bytes: u64,
    /// Reports of older releases have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub legality: Option<Legality>,
    /// What must be true for a doubtful input to be legal.
    #[serde(default)]
    pub assumptions: Vec<String>,
    /// The flags that rule a doubtful input out, and the command that searches on with them.
    #[serde(
        default,
        rename = "rule_out_flags",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub flags_against: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule_out: Option<String>,
    /// The very bytes, to run again. `input` may be cut short or escaped.
    #[serde(skip)]
    pub whole_input: Option<Blob>,
    pub outputs: std::collections::BTreeMap<String, String>,
    /// Whether `input` or an output was cut short here. A saved file is always whole.
    pub truncated: bool,
    /// Its place in the seed's stream of inputs, from 1.
    pub input_number: Option<u64>,
    /// It was made by changing one of the problem's cases.
    pub is_mutation: bool,
    /// It is a guided input, and so has no number.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_guided: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_test: Option<FailedTest>,
    /// It is a counterexample from an earlier search.
    pub was_replayed: bool,
    /// The name of the case, if the input is one of the problem's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    /// Present if the output in `outputs` was seen in a reused process, and the next run gave another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unrepeated: Option<Unrepeated>,
    /// The reference, or the majority, and those that match it.
    pub agreeing: Vec<String>,
    pub shrinking: Option<Shrinking>,
    pub saved: Option<String>,
    /// The solutions whose output was saved as the answer. Empty if none was.
    pub answer_from: Vec<String>,
    /// The solution whose output can be trusted as the answer, whether it was saved or not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trusted_output: Option<String>,
    /// What went wrong with each program that failed.
    pub faults: Vec<Fault>,
    /// Fails until the fault is fixed.
    pub rerun: Option<String>,
}

impl Failure {
    /// Of a program that could not be built, or a generator that failed.
    pub fn without_input(fault: Fault) -> Self {
        Self {
            solutions: Vec::from_iter(
                (fault.verdict != Verdict::Je).then(|| fault.program.clone()),
            ),
            ..Self::of(vec![fault])
        }
    }

    /// Only a check shows it, and nothing says that its input is legal. That accuses nobody.
    pub fn is_suspicion(&self) -> bool {
        self.check.is_some() && self.legality == Some(Legality::Doubtful)
    }

    /// Sorts the surest first.
    pub fn doubtfulness(&self) -> (Legality, usize) {
        let legality = self.legality.unwrap_or(Legality::Likely);
        (legality, self.assumptions.len())
    }

    /// The first of `faults` gives the verdict.
    pub fn of(faults: Vec<Fault>) -> Self {
        let verdict = faults.first().map_or(Verdict::Je, |fault| fault.verdict);
        let culprits = faults.iter().filter(|fault| fault.verdict == verdict);
        Self {
            verdict,
            solutions: culprits.map(|fault| fault.program.clone()).collect(),
            check: None,
            input: String::new(),
            input_bytes: 0,
            legality: Some(Legality::Checked),
            assumptions: Vec::new(),
            flags_against: Vec::new(),
            rule_out: None,
            whole_input: None,
            outputs: Default::default(),
            truncated: false,
            input_number: None,
            is_mutation: false,
            is_guided: false,
            failed_test: None,
            was_replayed: false,
            case: None,
            unrepeated: None,
            agreeing: Vec::new(),
            shrinking: None,
            saved: None,
            answer_from: Vec::new(),
            trusted_output: None,
            faults,
            rerun: None,
        }
    }
}

/// What came of trying to repeat a wrong output.
#[derive(Debug, Serialize, Deserialize)]
pub struct Unrepeated {
    /// How the solution was running when it gave that output.
    pub mode: Mode,
    /// What a fresh process printed instead.
    pub fresh_output: String,
    /// How many more fresh processes were tried, and how many of them did not print that.
    pub reruns: u32,
    pub repeats: u32,
}

/// The least and the most among the inputs that were compared.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Sizes {
    pub bytes: Option<[u64; 2]>,
    /// Each name in the spec that counts something.
    pub named: Vec<(String, [u64; 2])>,
}

/// How a failing input was made smaller.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shrinking {
    pub from_bytes: u64,
    /// Before and after, where the input has a grid.
    pub from_filled_cells: Option<usize>,
    pub filled_cells: Option<usize>,
    pub candidates: u64,
    /// The time ran out, or Ctrl-C was pressed.
    pub was_cut_short: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Written {
    pub folder: String,
    pub inputs: u64,
    pub answers: u64,
    /// Inputs on which a solution failed.
    pub failing: u64,
    /// Answer files that were there already, and differ.
    pub conflicts: Vec<String>,
}
