//! Makes the inputs and answers that a package leaves out. None is written under any name.

use std::path::Path;
use std::time::Duration;

use rayon::prelude::*;

use crate::blob::Blob;
use crate::build::Source;
use crate::error::{Cancellable, Error};
use crate::exec::{Outcome, Task};
use crate::judge::{Attempt, Ruling, bad_ending, judge_ending, stderr_tail};
use crate::limits::Limits;
use crate::problem::{Case, Content, Input, Package, Problem};
use crate::results::Event;
use crate::session::Session;
use crate::text::show_path;
use crate::trial::Programs;
use crate::units::GB;

const GET_FULL: &str = "correct it, or use a full package, which has every test";

const GENERATOR_LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: 2 * GB,
    stack: None,
    output: GB,
    counts_stderr: false,
};

pub(super) fn make_inputs(
    session: &Session,
    problem: &mut Problem,
    package: &Package,
) -> Cancellable<()> {
    let order = |case: &Case| package.recipes.get(&case.name)?.generator.as_ref();
    let mut sources: Vec<&Source> = problem
        .cases
        .iter()
        .filter_map(order)
        .map(|it| &it.0)
        .collect();
    sources.sort_by_key(|source| &source.path);
    sources.dedup_by_key(|source| &source.path);
    if sources.is_empty() {
        return Ok(());
    }
    let mut warnings = problem.warnings.clone();
    let builds = session.build(problem, &sources, &mut warnings)?;
    let made = for_each_case(session, problem, |case| {
        let Some((source, arguments)) = order(case) else {
            return Ok(None);
        };
        let name = source
            .path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let built = &builds[sources.partition_point(|it| it.path < source.path)];
        let (program, nothing) = (
            built.as_ref().map_err(|it| unbuilt(&name, &it.message))?,
            Blob::empty(),
        );
        let task = Task {
            arguments,
            ..Task::new(program, &nothing, &GENERATOR_LIMITS)
        };
        let outcome = session.runner().run(&task, session.cancelled)?;
        let command = format!("`{name} {}`", arguments.join(" "));
        held(
            bad_ending(&outcome, task.limits),
            outcome,
            &command,
            case.input.path(),
        )
        .map(Some)
    })?;
    problem.warnings = warnings;
    for (case, input) in problem.cases.iter_mut().zip(made) {
        case.input = input.unwrap_or_else(|| case.input.clone());
    }
    Ok(())
}

pub(super) fn make_answers(
    session: &Session,
    problem: &mut Problem,
    package: &Package,
) -> Cancellable<()> {
    let place = |case: &Case| package.recipes.get(&case.name)?.answer.as_deref();
    let Some(first) = problem.cases.iter().find_map(place) else {
        return Ok(());
    };
    let main = package.main.as_ref().ok_or_else(|| {
        let message = "is missing, and no main solution in a known language can make it";
        Error::new(format!("{} {message}", show_path(first))).help(GET_FULL)
    })?;
    let name = format!("the main solution {}", main.name);
    let mut maker = Problem {
        solutions: vec![main.clone()],
        ..problem.clone()
    };
    // If it is only too slow or too large, it still gives the answer, and then gets its verdict.
    maker.limits.memory = maker.limits.memory.max(2 * GB);
    maker.set_time_limit((maker.limits.time * 3).max(Duration::from_secs(10)));
    let mut warnings = problem.warnings.clone();
    let programs = Programs::build(session, &maker, &mut warnings)?;
    let jury = programs.jury()?;
    (programs.builds[0].as_ref()).map_err(|it| unbuilt(&name, &it.message))?;
    let made = for_each_case(session, problem, |case| {
        let Some(path) = place(case) else {
            return Ok(None);
        };
        let outcome = &programs.run(0, &Input::of_case(case)?, session.cancelled)?;
        let ending = judge_ending(
            jury,
            Attempt {
                solution: programs.solution(0),
                outcome,
            },
        );
        held(ending, outcome.clone(), &name, path).map(Some)
    })?;
    problem.warnings = warnings;
    for (case, answer) in problem.cases.iter_mut().zip(made) {
        case.answer = answer.or(case.answer.take());
    }
    Ok(())
}

fn for_each_case(
    session: &Session,
    problem: &Problem,
    make: impl Fn(&Case) -> Cancellable<Option<Content>> + Sync,
) -> Cancellable<Vec<Option<Content>>> {
    (session.emit)(Event::Measuring {
        problem: &problem.name,
        stage: "making tests",
        steps: problem.cases.len(),
    });
    let jobs = problem.cases.par_iter().with_max_len(1);
    let advance = |_: &_| (session.emit)(Event::Step);
    session.in_pool(|| jobs.map(&make).inspect(advance).collect())
}

/// The output, as the file at `path` would hold it.
fn held(
    ending: Option<Ruling>,
    outcome: Outcome,
    maker: &str,
    path: &Path,
) -> Cancellable<Content> {
    if let Some(ruling) = ending.filter(|it| !it.verdict.is_pass()) {
        let tail = stderr_tail(&outcome.stderr);
        let said = (tail.lines().last()).map_or(String::new(), |line| format!(", saying `{line}`"));
        let (file, cause) = (show_path(path), ruling.message);
        return Err(
            Error::new(format!("{maker} failed to make {file}: {cause}{said}"))
                .help(GET_FULL)
                .into(),
        );
    }
    Ok(Content::Held {
        label: path.to_owned(),
        bytes: outcome.stdout,
    })
}

fn unbuilt(name: &str, why: &str) -> Error {
    let message = format!("{name} makes tests, and cannot be built: {why}");
    Error::new(message).help(GET_FULL)
}
