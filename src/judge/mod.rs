//! Turns outcomes into verdicts: by the limits, then by the answer or by the other solutions.

mod compare;
mod conduct;
mod cross;
mod evidence;
mod validity;

use std::io;

pub use compare::compare;
pub use conduct::misconduct;
pub use evidence::{evidence, stderr_tail};
pub use validity::read_input;

use crate::blob::Blob;
use crate::exec::Outcome;
use crate::problem::{Answer, Problem, Solution};
use crate::results::Verdict;
use compare::{Comparison, Mismatch};

/// Nothing tells a pasted no-break space from one that the problem wants, so the pass says so.
const ONLY_WHEN_CLEANED: &str = "matches once the answer is cleaned of no-break spaces or \
    invisible characters; if they are meant, set compare = \"exact\"";

/// One solution's run on the case being judged.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub solution: &'a Solution,
    pub outcome: &'a Outcome,
}

#[derive(Clone, Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    /// What the output was held against, and where they part.
    contrast: Option<Contrast>,
}

#[derive(Clone, Debug)]
struct Contrast {
    against: String,
    expected: Blob,
    mismatch: Mismatch,
}

#[derive(Clone)]
pub struct Judgement {
    /// One for each attempt.
    pub rulings: Vec<Ruling>,
    /// With no answer: the attempts that vouch for one, the trusted one first.
    pub vouchers: Vec<usize>,
    /// The solutions agree with each other, and none with the answer.
    pub answer_is_suspect: bool,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            contrast: None,
        }
    }

    /// The name of what the output was found to differ from.
    pub fn against(&self) -> Option<&str> {
        self.contrast
            .as_ref()
            .map(|contrast| contrast.against.as_str())
    }

    fn unlike(verdict: Verdict, lead: &str, contrast: Contrast) -> Self {
        Self {
            verdict,
            message: format!("{lead}{}", contrast.mismatch.message),
            contrast: Some(contrast),
        }
    }
}

/// Judges every attempt at one case.
pub fn judge(
    problem: &Problem,
    attempts: &[Attempt],
    answer: Option<&Answer>,
) -> io::Result<Judgement> {
    let mut rulings: Vec<Option<Ruling>> = (attempts.iter())
        .map(|attempt| misconduct(attempt.outcome, &attempt.solution.limits))
        .collect();
    let finished: Vec<usize> = (0..attempts.len())
        .filter(|&i| rulings[i].is_none())
        .collect();
    let mut vouchers = Vec::new();
    let mut answer_is_suspect = false;
    if let Some(answer) = answer {
        for &index in &finished {
            rulings[index] = Some(against_answer(problem, attempts[index], answer)?);
        }
        let is_wrong = |&i: &usize| {
            rulings[i]
                .as_ref()
                .is_some_and(|r| r.verdict == Verdict::Wa)
        };
        let voters = cross::voters(attempts, &finished);
        answer_is_suspect = voters.len() > 1
            && voters.iter().all(is_wrong)
            && cross::camps(problem, attempts, &voters)?.len() == 1;
    } else {
        let poll = cross::Poll::take(problem, attempts, &finished)?;
        for &index in &finished {
            rulings[index] = Some(poll.ruling(index)?);
        }
        vouchers = poll.vouchers();
    }
    Ok(Judgement {
        rulings: rulings.into_iter().flatten().collect(),
        vouchers,
        answer_is_suspect,
    })
}

fn against_answer(problem: &Problem, attempt: Attempt, answer: &Answer) -> io::Result<Ruling> {
    let against = |expected| compare(&problem.rule, expected, &attempt.outcome.stdout);
    if let Some(literal) = &answer.literal
        && let Comparison::Same { note } = against(literal)?
    {
        return Ok(Ruling::new(Verdict::Ac, note.unwrap_or_default()));
    }
    Ok(match against(&answer.text)? {
        Comparison::Same { note } => {
            let cleaned = answer.literal.as_ref().map(|_| ONLY_WHEN_CLEANED);
            let notes: Vec<&str> = note.into_iter().chain(cleaned).collect();
            Ruling::new(Verdict::Ac, notes.join("; "))
        }
        Comparison::Different(mismatch) => {
            let contrast = Contrast {
                against: "expected".to_owned(),
                expected: answer.text.clone(),
                mismatch,
            };
            Ruling::unlike(Verdict::Wa, "", contrast)
        }
        Comparison::BadAnswer(message) => Ruling::new(Verdict::Je, message),
    })
}
