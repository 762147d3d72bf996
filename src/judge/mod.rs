//! Turns outcomes into verdicts: by the limits and the interactor, then by the answer or by the
//! other solutions.

mod compare;
mod comparer;
mod ending;
mod evidence;
mod function;
mod interaction;
mod jury;
mod passes;
mod protocol;
mod validity;
mod vote;

pub use compare::compare;
pub use comparer::Comparer;
pub use ending::bad_ending;
pub use evidence::{case_texts, details, evidence, stderr_tail};
pub use jury::Jury;
pub use protocol::Validity;
pub use validity::{breach_of_spec, read_input, violation};

use crate::blob::Blob;
use crate::error::Cancellable;
use crate::exec::Outcome;
use crate::problem::{Answer, Problem, Solution, Standard};
use crate::results::Verdict;
use compare::Position;
use protocol::Finding;
use vote::Vote;

/// Nothing tells a pasted no-break space from one that the problem wants, so the pass says so.
const ONLY_WHEN_CLEANED: &str = "matches once the answer is cleaned of no-break spaces or \
    invisible characters; if they are meant, set compare = \"exact\"";
const WITHOUT_PYPY: &str =
    "; Kattis runs Python on PyPy, which is often faster: install it (https://pypy.org)";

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
    /// The message is the checker's or the interactor's.
    pub is_jurys: bool,
    pub score: Option<f64>,
    /// What the output was compared with, and where they first differ.
    contrast: Option<Contrast>,
}

/// Where to look in the expected text and in the actual one.
type Positions = Option<(Position, Position)>;

#[derive(Clone, Debug)]
struct Contrast {
    against: String,
    expected: Blob,
    positions: Positions,
}

#[derive(Clone)]
pub struct Judgement {
    /// One for each attempt.
    pub rulings: Vec<Ruling>,
    /// With no answer: the attempts whose output can stand as one, the most trusted first.
    pub supporters: Vec<usize>,
    /// The solutions agree with each other, and none with the answer.
    pub answer_is_suspect: bool,
}

impl Judgement {
    /// For attempts that all ended well and printed the same bytes.
    pub fn unanimous(problem: &Problem, attempts: &[Attempt]) -> Self {
        let mut supporters = Vec::from_iter(0..attempts.len());
        supporters.retain(|&index| attempts[index].solution.is_meant_right());
        supporters.sort_by_key(|&index| !problem.is_reference(attempts[index].solution));
        Self {
            rulings: vec![Ruling::new(Verdict::Agree, ""); attempts.len()],
            supporters,
            answer_is_suspect: false,
        }
    }
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            is_jurys: false,
            score: None,
            contrast: None,
        }
    }

    /// The name of what the output was found to differ from.
    pub fn against(&self) -> Option<&str> {
        (self.contrast.as_ref()).map(|contrast| contrast.against.as_str())
    }

    fn by_jury(verdict: Verdict, message: String, score: Option<f64>) -> Self {
        Self {
            is_jurys: true,
            score,
            ..Self::new(verdict, message)
        }
    }

    fn unlike(verdict: Verdict, message: String, contrast: Contrast) -> Self {
        Self {
            contrast: Some(contrast),
            ..Self::new(verdict, message)
        }
    }
}

/// Judges every attempt at one case.
pub fn judge(comparer: &mut Comparer, attempts: &[Attempt]) -> Cancellable<Judgement> {
    let (jury, has_checker) = (comparer.jury, comparer.jury.problem.jury.has_checker());
    let mut rulings: Vec<Option<Ruling>> = attempts
        .iter()
        .map(|&attempt| judge_ending(jury, attempt))
        .collect();
    // What an interactor has accepted is judged further only by a checker, on its log.
    let is_standard = matches!(jury.problem.rule.standard, Some(Standard::Testlib(_)));
    let is_log_checked = has_checker || is_standard;
    let is_open = |ruling: &Option<Ruling>| {
        ruling
            .as_ref()
            .is_none_or(|it| it.verdict == Verdict::Ac && is_log_checked)
    };
    let finished: Vec<usize> = (0..attempts.len())
        .filter(|&i| is_open(&rulings[i]))
        .collect();
    let (mut supporters, mut answer_is_suspect) = (Vec::new(), false);
    if let Some(answer) = &comparer.input.answer {
        for &index in &finished {
            rulings[index] = Some(against_answer(comparer, attempts[index], answer)?);
        }
        let is_wrong = |&i: &usize| {
            rulings[i]
                .as_ref()
                .is_some_and(|r| r.verdict == Verdict::Wa)
        };
        let voters = vote::voters(attempts, &finished);
        answer_is_suspect = voters.len() > 1
            && voters.iter().all(is_wrong)
            && Vote::take(comparer, attempts, &voters)?.is_unanimous();
    } else {
        let mut vote = Vote::take(comparer, attempts, &finished)?;
        for &index in &finished {
            let ruling = vote.ruling(comparer, index)?;
            // The interactor's acceptance stands if the checker accepts the log with no answer at all.
            let log = &attempts[index].outcome.stdout;
            let is_complete = rulings[index].is_some()
                && has_checker
                && ruling.verdict == Verdict::Ran
                && matches!(
                    comparer.compare(&Blob::empty(), log)?,
                    Finding::Accepted { .. }
                );
            if !is_complete {
                rulings[index] = Some(ruling);
            }
        }
        supporters = vote.supporters(comparer);
    }
    Ok(Judgement {
        rulings: rulings.into_iter().flatten().collect(),
        supporters,
        answer_is_suspect,
    })
}

/// `None` if only its output can tell.
pub fn judge_ending(jury: &Jury, attempt: Attempt) -> Option<Ruling> {
    let Attempt { solution, outcome } = attempt;
    let mut ruling = match &outcome.talk {
        Some(talk) => {
            interaction::interaction(attempt, talk, jury.interactors_finding(&talk.peer)?)
        }
        None => bad_ending(outcome, &solution.limits)?,
    };
    if ruling.verdict == Verdict::Tle
        && outcome.cpu > solution.limits.time
        && (jury.problem.package.as_ref())
            .is_some_and(|it| it.without_pypy.contains(&solution.name))
    {
        ruling.message += WITHOUT_PYPY;
    }
    if let Some(pass) = outcome.pass.filter(|_| ruling.verdict.is_fault()) {
        ruling.message = format!("in pass {pass}, {}", ruling.message);
    }
    Some(ruling)
}

fn against_answer(
    comparer: &mut Comparer,
    attempt: Attempt,
    answer: &Answer,
) -> Cancellable<Ruling> {
    let (output, has_checker) = (
        &attempt.outcome.stdout,
        comparer.jury.problem.jury.has_checker(),
    );
    if let Some(literal) = answer.literal.as_ref().filter(|_| !has_checker)
        && let Finding::Accepted { message, .. } = comparer.compare(literal, output)?
    {
        return Ok(Ruling::new(Verdict::Ac, message));
    }
    Ok(match comparer.compare(&answer.text, output)? {
        Finding::Accepted { message, score } if has_checker => {
            Ruling::by_jury(Verdict::Ac, message, score)
        }
        Finding::Accepted { message, .. } => {
            let cleaned = answer.literal.as_ref().map(|_| ONLY_WHEN_CLEANED);
            let notes = [message.as_str()]
                .into_iter()
                .filter(|note| !note.is_empty());
            Ruling::new(Verdict::Ac, Vec::from_iter(notes.chain(cleaned)).join("; "))
        }
        Finding::Rejected {
            message,
            positions,
            score,
        } => {
            let contrast = Contrast {
                against: "expected".to_owned(),
                expected: answer.text.clone(),
                positions,
            };
            Ruling {
                score,
                ..Ruling::unlike(Verdict::Wa, message, contrast)
            }
        }
        Finding::BadAnswer(message) | Finding::Crashed(message) | Finding::Broken(message) => {
            Ruling::new(Verdict::Je, message)
        }
    })
}
