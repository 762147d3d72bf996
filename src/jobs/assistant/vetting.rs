//! Tries what a model wrote on the samples, and only then gives it to the problem.

use std::path::Path;

use crate::blob::Blob;
use crate::build::Source;
use crate::error::{Cancellable, Error};
use crate::exec::Outcome;
use crate::judge::{read_input, stderr_tail};
use crate::limits::Limits;
use crate::problem::{Expectation, Input, JuryProgram, Problem, Protocol, Solution, SpecFile};
use crate::results::Verdict;
use crate::session::Session;
use crate::spec::{Generator, Plan, Strictness};
use crate::text::{lossless, shorten};
use crate::trial::Programs;

/// No problem has these as right outputs, unless a sample does.
const NONSENSE: [&str; 2] = ["", "no such answer\n"];

/// A build takes imported files into the sandbox, and one of them could be a solution.
const IMPORTS: &str = "it imports a file that is not part of the standard library";

/// The error is for the model to read.
pub(super) type Vetted<T> = Cancellable<Result<T, String>>;

pub(super) struct Vetting<'a> {
    pub session: &'a Session<'a>,
    /// Each has an answer.
    pub samples: &'a [Input],
}

impl Vetting<'_> {
    pub fn spec(&self, file: &Path) -> Vetted<SpecFile> {
        let file = match SpecFile::read(file) {
            Ok(file) => file,
            Err(error) => return Ok(Err(with_line(&error))),
        };
        for (sample, number) in self.samples.iter().zip(1..) {
            if let Err(it) =
                read_input(&file.spec, &sample.text, &file.path, Strictness::AnySpacing)?
            {
                let (line, message) = (it.line, it.message);
                return Ok(Err(format!(
                    "it does not allow sample {number}: on line {line}, {message}"
                )));
            }
        }
        Ok(match Generator::new(file.spec.clone(), false) {
            Err(fault) => Err(with_line(&file.error(&fault))),
            Ok(generator) if (1..=Plan::SAMPLE).all(|it| generator.generate(1, it).is_none()) => {
                Err("no input can be made from it".to_owned())
            }
            Ok(_) => Ok(file),
        })
    }

    pub fn brute_force(&self, problem: &Problem, name: &str, source: Source) -> Vetted<Solution> {
        if source.files().len() > 1 {
            return Ok(Err(IMPORTS.to_owned()));
        }
        let mut limits = source.language.limits(problem.limits);
        limits.time = limits.time.max(Limits::default().time);
        let solution = Solution {
            name: name.to_owned(),
            source,
            limits,
            expectation: Expectation::default(),
            is_named: false,
        };
        Ok(self
            .failure_of(problem, &solution)?
            .map_or(Ok(solution), Err))
    }

    /// How the solution fails the samples, if it does.
    pub fn failure_of(
        &self,
        problem: &Problem,
        solution: &Solution,
    ) -> Cancellable<Option<String>> {
        let problem = with_only(problem, solution);
        let programs = Programs::build(self.session, &problem, &mut Vec::new())?;
        if let Some(why) = unbuilt(&programs) {
            return Ok(Some(why));
        }
        for (sample, number) in self.samples.iter().zip(1..) {
            let trial = programs.try_fresh(&[0], sample, self.session.cancelled)?;
            if let Some(run) = trial.worst() {
                let (verdict, message) = (run.ruling.verdict, &run.ruling.message);
                let printed = lossless(&run.outcome.stdout.slice(0, 1000).map_err(Error::machine)?);
                let stderr = stderr_tail(&run.outcome.stderr);
                return Ok(Some(format!(
                    "it gets {verdict} on sample {number}: {message}\nIts output:\n{printed}\nIts stderr:\n{stderr}"
                )));
            }
        }
        Ok(None)
    }

    pub fn checker(&self, problem: &Problem, name: &str, source: Source) -> Vetted<JuryProgram> {
        if source.files().len() > 1 {
            return Ok(Err(IMPORTS.to_owned()));
        }
        let checker = JuryProgram::new(
            name.to_owned(),
            source,
            Protocol::Testlib,
            problem.limits.time,
        );
        // The outputs need a solution to stand for. It is never run.
        let mut problem = with_only(
            problem,
            &Solution {
                source: checker.source.clone(),
                ..problem.solutions[0].clone()
            },
        );
        problem.jury.checkers = vec![checker.clone()];
        let programs = Programs::build(self.session, &problem, &mut Vec::new())?;
        if let Some(why) = unbuilt(&programs) {
            return Ok(Err(why));
        }
        for (sample, number) in self.samples.iter().zip(1..) {
            let Some(answer) = sample.answer_text() else {
                continue;
            };
            let is_blank = answer.is_blank().map_err(Error::machine)?;
            let wrong = NONSENSE.iter().filter(|it| !(it.is_empty() && is_blank));
            let wrong = wrong.map(|&it| {
                (
                    Blob::from(it),
                    Verdict::Wa,
                    format!("the wrong output {it:?}"),
                )
            });
            let right = (
                answer.clone(),
                Verdict::Ac,
                "the sample's own output".to_owned(),
            );
            for (output, verdict, what) in [right].into_iter().chain(wrong) {
                let outcome = Outcome::ended_well(output, Default::default());
                let trial = programs.judge(sample, vec![(0, outcome)], self.session.cancelled)?;
                let ruling = &trial.runs[0].ruling;
                let deed = match ruling.verdict {
                    own if own == verdict => continue,
                    Verdict::Ac => "accepts",
                    Verdict::Wa => "rejects",
                    _ => "breaks on",
                };
                return Ok(Err(format!(
                    "on sample {number}, it {deed} {what}\n{}",
                    ruling.message
                )));
            }
        }
        Ok(Ok(checker))
    }
}

/// What the program prints goes back to the model, so it may read none of the user's folders.
fn with_only(problem: &Problem, solution: &Solution) -> Problem {
    let mut problem = Problem {
        solutions: vec![solution.clone()],
        unselected: Vec::new(),
        reference: None,
        readable: Vec::new(),
        ..problem.clone()
    };
    problem.jury.validators.clear();
    problem
}

fn unbuilt(programs: &Programs) -> Option<String> {
    let fault = programs.build_faults().into_iter().next();
    let refused = fault.map(|it| {
        format!(
            "it does not compile: {}\n{}",
            it.message, it.evidence.stderr
        )
    });
    refused.or_else(|| programs.skipped().next().map(|it| it.1))
}

fn with_line(error: &Error) -> String {
    let line = error.place.as_ref().and_then(|place| {
        let start = place
            .text
            .get(..place.span.start)?
            .rfind('\n')
            .map_or(0, |it| it + 1);
        Some(format!(
            " in the line `{}`",
            shorten(place.text[start..].lines().next()?, 200)
        ))
    });
    let help = error.help.as_ref().map(|it| format!("; {it}"));
    format!(
        "{error}{}{}",
        line.unwrap_or_default(),
        help.unwrap_or_default()
    )
}
