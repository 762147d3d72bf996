//! How testlib and Kattis call a checker, an interactor or a validator, and read its answer.

use std::sync::LazyLock;

use super::compare::Position;
use super::ending::bad_ending;
use crate::blob::Blob;
use crate::exec::{Ending, Item, Outcome, Reusable, Task};
use crate::problem::{CaseOptions, JuryProgram, Protocol};
use crate::text::lossless;
use crate::units::show_points;

const INPUT: &str = "input";
const OUTPUT: &str = "output";
const ANSWER: &str = "answer";
pub(super) const FEEDBACK: &str = "feedback/";
/// Kattis's files, after one that stands for an interactor's log.
pub(super) const KATTIS_FILES: [&str; 6] = [
    OUTPUT,
    "feedback/judgemessage.txt",
    "feedback/teammessage.txt",
    "feedback/score.txt",
    "feedback/score_multiplier.txt",
    "feedback/nextpass.in",
];
/// The place of `nextpass.in` among them.
pub(super) const NEXT_INPUT: usize = 5;
const ASSERTS_REJECT: &str = "; a failed assert means WA only in a checker that just defines \
    `check(input, output, answer)`";
const NO_FULL_SCORE: &str =
    "; say what a right output gets, as in --set full_score=1 or --set full_score=100";
const LONGEST_MESSAGE: usize = 400;

static NOTHING: LazyLock<Blob> = LazyLock::new(Blob::empty);

/// An uncaught exception ends a program with 1 or 2, which testlib takes for a wrong answer.
const TRACES: [&str; 6] = [
    "Traceback (most recent call last)",
    "Exception in thread",
    "\n    at ",
    "panicked at",
    "\ngoroutine ",
    ".rb:",
];
/// Exceptions that no input could be the cause of.
const OWN_BUGS: [&str; 7] = [
    "NameError",
    "SyntaxError",
    "ImportError",
    "ModuleNotFoundError",
    "AttributeError",
    "FileNotFoundError",
    "ReferenceError",
];

/// testlib prints this for `_pc(n)` and exits with n, which may be any other verdict's code.
const PARTIAL: &str = "partially correct (";
/// How testlib starts its message for the other results that are not `ok`.
const OBJECTIONS: [&str; 5] = [
    "wrong answer",
    "wrong output format",
    "unexpected eof",
    "FAIL ",
    "points ",
];

/// What the validators say of an input.
#[derive(Clone)]
pub enum Validity {
    Valid,
    Invalid(String),
    /// A validator itself failed.
    Unknown(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Checker,
    Interactor,
}

/// What an output was found to be.
#[derive(Clone, Debug)]
pub(super) enum Finding {
    Accepted {
        message: String,
        score: Option<f64>,
    },
    Rejected {
        message: String,
        /// Where to look in the expected text and in the actual one.
        positions: Option<(Position, Position)>,
        /// It has earned this much, which is less than the full score.
        score: Option<f64>,
    },
    /// It is the expected output that is wrong.
    BadAnswer(String),
    /// The program died of an exception.
    Crashed(String),
    Broken(String),
}

pub(super) struct Call<'a> {
    arguments: Vec<String>,
    stdin: &'a Blob,
    pub given: Vec<(&'a str, &'a Blob)>,
    wanted: &'static [&'static str],
}

impl Call<'_> {
    pub fn task<'t>(&'t self, program: &'t Reusable) -> Task<'t> {
        let item = Item {
            arguments: &self.arguments,
            input: self.stdin,
        };
        Task {
            given: &self.given,
            wanted: self.wanted,
            ..program.task(&item)
        }
    }
}

pub(super) fn accepting_code(protocol: Protocol) -> i32 {
    match protocol {
        Protocol::Testlib => 0,
        Protocol::Kattis => 42,
    }
}

pub(super) fn call<'a>(
    role: Role,
    protocol: Protocol,
    options: &CaseOptions,
    input: &'a Blob,
    answer: Option<&'a Blob>,
    output: Option<&'a Blob>,
) -> Call<'a> {
    let names = |names: &[&str]| Vec::from_iter(names.iter().map(|&name| name.to_owned()));
    let extra = options.checker_arguments.clone();
    let mut given = vec![(INPUT, input), (ANSWER, answer.unwrap_or(&NOTHING))];
    match protocol {
        Protocol::Testlib => {
            given.extend(output.map(|output| (OUTPUT, output)));
            // testlib's interactors would take `--testset` for the input's name.
            let extra = match role {
                Role::Checker => extra,
                Role::Interactor => Vec::new(),
            };
            Call {
                arguments: [extra, names(&[INPUT, OUTPUT, ANSWER])].concat(),
                stdin: &NOTHING,
                given,
                wanted: if role == Role::Interactor {
                    &[OUTPUT]
                } else {
                    &[]
                },
            }
        }
        Protocol::Kattis => {
            given.push((FEEDBACK, &NOTHING));
            Call {
                arguments: [names(&[INPUT, ANSWER, FEEDBACK]), extra].concat(),
                stdin: output.unwrap_or(&NOTHING),
                given,
                wanted: &KATTIS_FILES,
            }
        }
    }
}

pub(super) fn finding(
    role: Role,
    program: &JuryProgram,
    options: &CaseOptions,
    outcome: &Outcome,
) -> Finding {
    let file = |index: usize| Some(text_of(outcome.files.get(index)?.as_ref()?));
    let is_kattis = program.protocol == Protocol::Kattis;
    let message = (file(1).or(file(2)).filter(|message| !message.is_empty()))
        .unwrap_or_else(|| words_of(outcome));
    let title = if role == Role::Checker {
        "checker"
    } else {
        "interactor"
    };
    let blame = |deed: &str| with_words(format!("the {title} {} {deed}", program.name), &message);
    let code = match exit_code(program, outcome) {
        Ok(code) => code,
        Err(cause) => return Finding::Broken(blame(&format!("failed: {cause}"))),
    };
    let rejected = || Finding::Rejected {
        message: with_words(format!("the {title} rejects it"), &message),
        positions: None,
        score: None,
    };
    match (is_kattis, code) {
        _ if has_lost_a_thread(outcome) => Finding::Crashed(blame("crashed")),
        (true, 42) if file(NEXT_INPUT).is_some() => {
            Finding::Broken(blame("asks for more passes than the problem allows"))
        }
        (true, 42) if file(4).is_some() => {
            Finding::Broken(blame("gives a score multiplier, which is not supported"))
        }
        (true, 43) if file(3).or(file(4)).is_some() => Finding::Broken(blame(
            "gives a score with a rejection, and only an accepted output may have one",
        )),
        (false, _) if code == 7 || outcome.stderr.contains(PARTIAL) => {
            match (points_in(&outcome.stderr), options.full_score) {
                (None, _) => Finding::Broken(blame("gives partial points, but no number")),
                (_, None) => Finding::Broken(blame("gives partial points") + NO_FULL_SCORE),
                (Some(points), Some(full)) => {
                    scored(points, full, title, &message).unwrap_or_else(|| {
                        let [points, full] = [points, full].map(show_points);
                        Finding::Broken(blame(&format!(
                            "gives {points} points, and `full_score` is {full}"
                        )))
                    })
                }
            }
        }
        (false, 0) if ends_in_objection(outcome) => Finding::Broken(blame(
            "exited with 0, which accepts, but its message does not",
        )),
        (true, 42) | (false, 0) => {
            match file(3).map(|score| score.parse::<f64>().ok().filter(|s| s.is_finite())) {
                Some(None) => Finding::Broken(blame("wrote a score that is no number")),
                score => Finding::Accepted {
                    message,
                    score: score.flatten(),
                },
            }
        }
        (_, 1) if role == Role::Checker && message.starts_with("AssertionError") => {
            Finding::Crashed(blame("crashed") + ASSERTS_REJECT)
        }
        (_, 1 | 2) if has_trace(outcome) => Finding::Crashed(blame("crashed")),
        (true, 43) | (false, 1 | 2 | 4 | 8) => rejected(),
        (false, 3) => {
            Finding::BadAnswer(blame("finds fault with the input or the expected answer"))
        }
        (false, 42 | 43) => Finding::Broken(blame(&format!(
            "exited with {code}; set protocol = \"kattis\""
        ))),
        (false, _) => Finding::Broken(blame(&format!(
            "exited with {code}, which testlib gives no meaning"
        ))),
        (true, _) => Finding::Broken(blame(&format!("exited with {code}, and not with 42 or 43"))),
    }
}

/// The number in testlib's message for `quitp(n)` or `_pc(n)`.
fn points_in(stderr: &str) -> Option<f64> {
    let mut lines = stderr.lines().rev();
    let rest = lines.find_map(|it| {
        it.split_once(PARTIAL)
            .map(|it| it.1)
            .or(it.strip_prefix("points "))
    })?;
    let number = rest.split([')', ' ']).next()?.parse::<f64>();
    number.ok().filter(|it| it.is_finite())
}

/// Only the full score is a pass. `None` if the points are out of range.
fn scored(points: f64, full: f64, title: &str, words: &str) -> Option<Finding> {
    let score = Some(points);
    if (points - full).abs() <= 1e-9 * full {
        let message = words.to_owned();
        return Some(Finding::Accepted { message, score });
    }
    let [some, all] = [points, full].map(show_points);
    (0.0..full).contains(&points).then(|| Finding::Rejected {
        message: with_words(format!("the {title} gives it {some} of {all}"), words),
        positions: None,
        score,
    })
}

/// Validators are often written as a row of assertions, so those count as refusals.
pub(super) fn validity(program: &JuryProgram, outcome: &Outcome) -> Validity {
    let message = words_of(outcome);
    let unknown = |cause: &str| {
        Validity::Unknown(with_words(
            format!("the validator {} failed: {cause}", program.name),
            &message,
        ))
    };
    let invalid =
        || Validity::Invalid(with_words(format!("{} refuses it", program.name), &message));
    let is_own_bug =
        has_trace(outcome) && OWN_BUGS.iter().any(|name| outcome.stderr.contains(name));
    match (exit_code(program, outcome), program.protocol) {
        (Ok(code), protocol) if code == accepting_code(protocol) && !has_lost_a_thread(outcome) => {
            Validity::Valid
        }
        (Ok(42), Protocol::Testlib) => unknown("it exited with 42; set protocol = \"kattis\""),
        (Ok(0), Protocol::Kattis) if !has_lost_a_thread(outcome) => {
            unknown("it exited with 0, and only 42 means valid")
        }
        (Ok(_), _) if is_own_bug => unknown("it crashed"),
        (Ok(code @ (126 | 127)), _) => unknown(&format!("exit code {code}")),
        (Ok(_), _) => invalid(),
        (Err(_), _)
            if outcome.ending.as_ref().is_ok_and(|it| it.is_abort())
                && outcome.stderr.contains("ssert") =>
        {
            invalid()
        }
        (Err(cause), _) => unknown(&cause),
    }
}

/// An error says how it ended instead.
pub(super) fn exit_code(program: &JuryProgram, outcome: &Outcome) -> Result<i32, String> {
    match outcome.ending {
        Ok(Ending::Code(code)) if !outcome.heap_exhausted => Ok(code),
        _ => {
            Err(bad_ending(outcome, &program.limits).map_or(String::new(), |ruling| ruling.message))
        }
    }
}

/// Java and Python end well even if an exception has ended the thread that did the work.
fn has_lost_a_thread(outcome: &Outcome) -> bool {
    outcome.ending == Ok(Ending::Code(0)) && outcome.stderr.contains("Exception in thread")
}

/// A checker that was written for another system may exit with 0 whatever it finds.
fn ends_in_objection(outcome: &Outcome) -> bool {
    let last = outcome.stderr.trim_end().lines().next_back();
    last.is_some_and(|line| OBJECTIONS.iter().any(|start| line.starts_with(start)))
}

fn has_trace(outcome: &Outcome) -> bool {
    TRACES.iter().any(|sign| outcome.stderr.contains(sign))
}

/// The line that says most: of stderr, or else of stdout, where simple checkers print.
pub(super) fn words_of(outcome: &Outcome) -> String {
    let lines = || {
        outcome
            .stderr
            .lines()
            .filter(|line| !line.trim().is_empty())
    };
    let names_a_cause = |line: &&str| line.contains("Error") || line.contains("Exception");
    let cause = lines().rfind(names_a_cause).filter(|_| has_trace(outcome));
    cause
        .or(lines().next_back())
        .map_or_else(|| text_of(&outcome.stdout), one_line)
}

fn text_of(file: &Blob) -> String {
    one_line(&lossless(
        &file.slice(0, 4 * LONGEST_MESSAGE).unwrap_or_default(),
    ))
}

fn one_line(text: &str) -> String {
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    lines.join("; ").chars().take(LONGEST_MESSAGE).collect()
}

pub(super) fn with_words(lead: String, words: &str) -> String {
    if words.is_empty() {
        lead
    } else {
        format!("{lead}: {words}")
    }
}
