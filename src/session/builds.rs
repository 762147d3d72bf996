//! Builds a problem's programs, and makes them fit to run.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::Session;
use crate::build::{BuildFailure, Builder, FileUse, Observed, Program, Source};
use crate::error::{Cancellable, IsCancelled, Result, Stop};
use crate::exec::{LineFollower, Observer};
use crate::judge::Jury;
use crate::problem::{Problem, Secrets, Solution};
use crate::results::{Event, Evidence, Fault, Verdict};
use crate::sync::lock;
use crate::text::show_path;

const COMPILER_LINES: usize = 20;

/// An error is one of the jury's programs that could not be built.
pub type BuiltJury<'a> = Result<Jury<'a>, Box<Fault>>;
/// One for each source.
type Builds = Vec<Result<Program, Unbuilt>>;

/// Why a source gave no program.
#[derive(Clone, Debug)]
pub struct Unbuilt {
    /// `CE` or `SKIP`.
    pub verdict: Verdict,
    pub message: String,
    pub evidence: Evidence,
}

impl Session<'_> {
    /// Builds the sources in parallel. Each warning is given once.
    pub fn build(
        &self,
        problem: &Problem,
        sources: &[&Source],
        warnings: &mut Vec<String>,
    ) -> Cancellable<Builds> {
        (self.emit)(Event::Building {
            problem: &problem.name,
            programs: sources.len(),
        });
        let secrets = Secrets::of(problem);
        if !sources.is_empty() {
            warnings.extend(lock(&self.gaps).take());
        }
        let build = |(source, warnings): (&&Source, &mut Vec<String>)| {
            let built = match self.build_one(problem, source, &secrets, warnings) {
                Ok(program) => Ok(program),
                Err(BuildFailure::Rejected(said)) => Err(Unbuilt::rejected(&said)),
                Err(BuildFailure::NoToolchain(message)) => Err(Unbuilt {
                    verdict: Verdict::Skip,
                    message,
                    evidence: Evidence::default(),
                }),
                Err(BuildFailure::Cancelled) => return Err(Stop::Cancelled),
                Err(BuildFailure::Broken(error)) => return Err(error.into()),
            };
            (self.emit)(Event::Built {
                problem: &problem.name,
                program: &show_path(&source.path),
                verdict: built.as_ref().err().map(|unbuilt| unbuilt.verdict),
            });
            Ok(built)
        };
        let mut warned = vec![Vec::new(); sources.len()];
        let jobs = sources.par_iter().zip(&mut warned).with_max_len(1);
        let builds = self.in_pool(|| jobs.map(build).collect());
        for warning in warned.into_iter().flatten() {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        builds
    }

    /// A source that is to be checked gets its ordinary build too, which alone can make it `CE`.
    fn build_one(
        &self,
        problem: &Problem,
        source: &Source,
        secrets: &Secrets,
        warnings: &mut Vec<String>,
    ) -> Result<Program, BuildFailure> {
        let mut build = |way: &Source| {
            let program = self.builder.build(way, problem.online_judge, warnings)?;
            self.make_runnable(program, source, way, problem, secrets)
        };
        if !source.language.is_checked() {
            return build(source);
        }
        let ordinary = build(&source.unchecked())?;
        let mut checked = build(source).map_err(|failure| {
            let why = match failure {
                BuildFailure::Rejected(said) => Unbuilt::rejected(&said).message,
                BuildFailure::NoToolchain(why) => why,
                other => return other,
            };
            BuildFailure::NoToolchain(format!(
                "it cannot be built checked ({why}); install the compiler's sanitizers \
                 (libasan and libubsan), or leave out --sanitize"
            ))
        })?;
        checked.ordinary = Some(ordinary.into());
        Ok(checked)
    }

    /// Builds the sources, and with them the problem's checkers, interactor and validators.
    pub fn build_with_jury<'p>(
        &self,
        problem: &'p Problem,
        sources: &[&Source],
        warnings: &mut Vec<String>,
    ) -> Cancellable<(BuiltJury<'p>, Builds)> {
        let jury = problem.jury.all().map(|member| &member.source);
        let all: Vec<&Source> = sources.iter().copied().chain(jury).collect();
        let mut builds = self.build(problem, &all, warnings)?;
        let members = builds
            .split_off(sources.len())
            .into_iter()
            .zip(problem.jury.all());
        let programs = members.map(|(built, member)| {
            // Its limits are wide, so a cold start is no reason to wait for a hang twice.
            let warm = |program: &Program| program.is_cold.store(false, Relaxed);
            built
                .inspect(warm)
                .map_err(|unbuilt| Box::new(unbuilt.into_judge_error(&member.name)))
        });
        let jury =
            (programs.collect::<Result<_, _>>()).map(|programs| Jury::new(problem, programs));
        Ok((jury, builds))
    }

    /// The jury, for a job that needs only its validators. `None` if it has none.
    pub fn validators<'p>(&self, problem: &'p Problem) -> Cancellable<Option<Jury<'p>>> {
        if !problem.jury.has_validator() {
            return Ok(None);
        }
        let (jury, _) = self.build_with_jury(problem, &[], &mut Vec::new())?;
        Ok(Some(jury.map_err(|fault| fault.to_error())?))
    }

    /// Builds `source` in this `way`, to gather evidence. There is no event, and no error: the job
    /// reports those for its own builds, which the cache shares.
    pub fn build_quietly(
        &self,
        builder: &Builder,
        problem: &Problem,
        source: &Source,
        way: &Source,
    ) -> Option<Program> {
        let built = builder.build(way, problem.online_judge, &mut Vec::new());
        let program = self.make_runnable(built.ok()?, source, way, problem, &Secrets::of(problem));
        // A hang is not worth waiting for twice.
        (program.ok()).inspect(|program| program.is_cold.store(false, Relaxed))
    }

    /// An observed build of one of the problem's solutions. `None` if there can be none.
    pub fn observer(
        &self,
        builder: &Builder,
        problem: &Problem,
        solution: &Solution,
        purpose: Observed,
    ) -> Option<Observer> {
        let source = &solution.source;
        let way = (source.observed(purpose)).filter(|_| !problem.jury.is_interactive())?;
        let program = self.build_quietly(builder, problem, source, &way)?;
        matches!(program.shim, Some(Ok(_))).then(|| Observer::new(program, solution.limits))
    }

    /// `None` if the solution's lines cannot be followed.
    pub fn line_follower(
        &self,
        builder: &Builder,
        problem: &Problem,
        solution: &Solution,
        cancelled: IsCancelled,
    ) -> Option<LineFollower> {
        let observer = self.observer(builder, problem, solution, Observed::ForLines)?;
        let language = &solution.source.language;
        (observer.for_lines(&mut **self.runner(), builder, language, cancelled)).ok()?
    }

    /// Makes a build of `source` fit to run: its shim, its named files and its sandbox.
    fn make_runnable(
        &self,
        mut program: Program,
        source: &Source,
        way: &Source,
        problem: &Problem,
        secrets: &Secrets,
    ) -> Result<Program, BuildFailure> {
        let mut solutions = problem.solutions.iter().chain(&problem.unselected);
        let is_solution = solutions.any(|solution| std::ptr::eq(&solution.source, source));
        let is_interactive = is_solution && problem.jury.interactor.is_some();
        if self.settings.reuse && is_interactive {
            program.shim = Some(Err("the problem is interactive"));
        } else if self.settings.reuse || program.is_observed {
            self.builder.attach_shim(&mut program, &way.language)?;
        }
        if is_solution && !is_interactive {
            let stated = problem.files.clone();
            program.files = Some(
                FileUse {
                    stated,
                    ..Default::default()
                }
                .into(),
            );
        }
        program.take_working_files(source)?;
        if self.machine.is_sandboxed {
            if let Some(answer) = secrets.answer_among(&program.inputs) {
                let answer = show_path(answer);
                let message = format!("error: it includes {answer}, which is an expected output");
                return Err(BuildFailure::Rejected(message));
            }
            program.confine(&problem.readable, &secrets.folders);
        }
        Ok(program)
    }
}

impl Unbuilt {
    pub fn into_fault(self, program: &str) -> Fault {
        Fault {
            program: program.to_owned(),
            verdict: self.verdict,
            message: self.message,
            evidence: self.evidence,
        }
    }

    /// For one of the problem's own programs.
    pub fn into_judge_error(self, program: &str) -> Fault {
        let message = format!("it cannot be built: {}", self.message);
        Fault {
            verdict: Verdict::Je,
            message,
            ..self.into_fault(program)
        }
    }

    fn rejected(said: &str) -> Self {
        let lines: Vec<&str> = said.trim_end().lines().collect();
        let is_error = |line: &&str| line.contains("error") || line.contains("Error");
        let first_error = lines.iter().position(is_error).unwrap_or(0);
        // Warnings must not push the first error out of sight.
        let start = if first_error > 5 { first_error } else { 0 };
        let shown: Vec<&str> = lines[start..]
            .iter()
            .copied()
            .take(COMPILER_LINES)
            .collect();
        Self {
            verdict: Verdict::Ce,
            message: lines
                .get(first_error)
                .unwrap_or(&"")
                .chars()
                .take(400)
                .collect(),
            evidence: Evidence {
                stderr: shown.join("\n"),
                ..Evidence::default()
            },
        }
    }
}
