//! The `try` job: one solution, once, on one input, with no judging of its output.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::intake::{Ended, Typing};
use crate::blob::Blob;
use crate::build::Program;
use crate::error::{Cancellable, Error, Result};
use crate::exec::{Console, ProcessRunner, Task, Typed};
use crate::explain::{self, FailedOn, Unexplained};
use crate::judge::{bad_ending, stderr_tail};
use crate::problem::{Case, Content, Problem, read_once};
use crate::results::{Clip, Evidence, Screen, Stream, Tried, Verdict};
use crate::session::Session;
use crate::sys::Keyboard;
use crate::text::{list, lossless};
use crate::units::{KB, to_ms};

/// The one solution of the problems that a target gave. Its problem's jury takes no part.
pub fn only_solution(mut problems: Vec<Problem>) -> Result<Problem> {
    let names = Vec::from_iter(
        problems
            .iter()
            .flat_map(|it| &it.solutions)
            .map(|it| &it.name),
    );
    let error = match names.len() {
        1 => None,
        0 => Some(Error::new(problems[0].no_solution_found())),
        _ => Some(
            Error::new("`try` runs one solution").help(format!("name one of {}", list(&names, 8))),
        ),
    };
    error.map_or(Ok(()), Err)?;
    problems.retain(|it| !it.solutions.is_empty());
    Ok(Problem {
        jury: Default::default(),
        ..problems.remove(0)
    })
}

/// A file, `-` for stdin, or the name of a case. It is cleaned as cases are.
pub fn input_named(problem: &Problem, name: &Path) -> Result<Blob> {
    if name != "-" && (!name.exists() || name.is_dir()) {
        return problem.case_named(&name.to_string_lossy())?.read_input();
    }
    let (label, bytes) = (name.to_owned(), read_once(name)?);
    let mut case = Case::new("", Content::Held { label, bytes }, None);
    case.is_exact = problem.rule.is_exact();
    case.read_input()
}

/// With no `input`, it is typed while the program runs.
pub fn try_once(
    session: &Session,
    problem: &Problem,
    input: Option<&Blob>,
    screen: &mut dyn Screen,
) -> Cancellable<Tried> {
    let solution = &problem.solutions[0];
    let mut tried = Tried {
        name: problem.name.clone(),
        solution: solution.name.clone(),
        verdict: Verdict::Ran,
        message: String::new(),
        cpu_ms: 0.0,
        wall_ms: 0.0,
        memory_kb: 0,
        output: String::new(),
        evidence: Evidence::default(),
        warnings: Vec::new(),
    };
    let built = session
        .build(problem, &[&solution.source], &mut tried.warnings)?
        .remove(0);
    screen.begin(&tried.warnings, input.is_none() && built.is_ok());
    let program = match built {
        Ok(program) => program,
        Err(unbuilt) => {
            (tried.verdict, tried.message) = (unbuilt.verdict, unbuilt.message);
            tried.evidence = unbuilt.evidence;
            screen.end(&tried);
            return Ok(tried);
        }
    };
    let keyboard = input.is_none().then(Keyboard::take).transpose();
    let mut person = Person {
        keyboard: keyboard
            .map_err(|cause| Error::new(format!("cannot read from the terminal: {cause}")))?,
        typing: Typing::default(),
        typed: Vec::new(),
        output: Vec::new(),
        program: &program,
        screen,
    };
    let (nothing, limits) = (Blob::empty(), solution.limits);
    let limits = if program.ordinary.is_some() {
        limits.for_checks()
    } else {
        limits
    };
    let task = Task::new(&program, input.unwrap_or(&nothing), &limits);
    let mut runner = ProcessRunner::new(Arc::clone(&session.machine));
    let outcome = runner.run_live(&task, &mut person, session.cancelled)?;
    let Person {
        typed,
        output,
        keyboard,
        ..
    } = person;
    drop(keyboard);
    (tried.cpu_ms, tried.wall_ms) = (to_ms(outcome.cpu), to_ms(outcome.wall));
    (tried.memory_kb, tried.output) = (outcome.peak_memory / KB, lossless(&output));
    tried.evidence.stderr = stderr_tail(&outcome.stderr);
    if let Some(ruling) = bad_ending(&outcome, &limits) {
        (tried.verdict, tried.message) = (ruling.verdict, ruling.message);
        tried.evidence.explanation = explain::from_trace(&program, &outcome.stderr);
    }
    screen.end(&tried);
    let typed = Blob::from(typed);
    let failure = Unexplained {
        solution,
        verdict: tried.verdict,
        input: FailedOn::Text(input.unwrap_or(&typed)),
        explanation: &mut tried.evidence.explanation,
    };
    explain::explain(session, problem, vec![failure]);
    Ok(tried)
}

struct Person<'a> {
    keyboard: Option<Keyboard>,
    typing: Typing,
    /// All that the program was sent, so that a checked build can get it too.
    typed: Vec<u8>,
    /// Only its start.
    output: Vec<u8>,
    program: &'a Program,
    screen: &'a mut dyn Screen,
}

impl Console for Person<'_> {
    fn is_typing(&self) -> bool {
        self.keyboard.is_some()
    }

    fn is_terminal(&self) -> bool {
        self.screen.is_terminal()
    }

    fn typed(&mut self) -> io::Result<Typed> {
        let keys = match &self.keyboard {
            Some(keyboard) if keyboard.has_keys()? => keyboard.keys()?,
            _ => return Ok(Typed::Lines(Vec::new())),
        };
        let mut echo = Vec::new();
        let ended = (keys.iter()).find_map(|&key| self.typing.press(key, &mut echo));
        self.screen.echo(&echo);
        let typed = match ended {
            None if !keys.is_empty() => Typed::Lines(self.typing.take_lines()),
            Some(Ended::Done(rest)) => Typed::End(rest),
            _ => Typed::Interrupted,
        };
        if let Typed::Lines(lines) | Typed::End(lines) = &typed {
            self.typed.extend(lines);
        }
        Ok(typed)
    }

    fn show(&mut self, stream: Stream, bytes: &[u8]) {
        if stream != Stream::Stderr {
            let room = Clip::LONGEST - self.output.len();
            self.output.extend(&bytes[..bytes.len().min(room)]);
        }
        match str::from_utf8(bytes)
            .ok()
            .filter(|_| stream != Stream::Stdout)
        {
            Some(text) => {
                (self.screen).show(stream, self.program.with_users_paths(text).as_bytes())
            }
            None => self.screen.show(stream, bytes),
        }
    }
}
