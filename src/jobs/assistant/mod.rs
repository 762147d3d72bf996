//! Gives a problem what it lacks for a search, from a language model: a spec, a checker and two
//! brute forces. Files that were saved earlier come first, and need no assistant.

mod command;
mod gathering;
mod prompts;
mod vetting;

pub use command::Assistant;

use std::fs;
use std::io::Read;

use tempfile::TempDir;

use super::searching::Options;
use crate::blob::is_taken;
use crate::error::{Cancellable, Error, Result};
use crate::problem::{ASSISTANT, Input, Problem, Solution};
use crate::results::{Assistance, StressProblem};
use crate::session::Session;
use crate::units::KB;
use gathering::Gathering;
use prompts::{BRUTE_FORCES, CHECKER, SPEC};
use vetting::Vetting;

/// The first line of each file. It is a comment in Python and in a spec.
const MARK: &str = "# Written by a language model, through crosscheck. No person has checked it.\n";
/// Of cases that are not named as samples, only the smallest few are shown.
const MOST_SAMPLES: [usize; 2] = [3, 10];
const LARGEST_SAMPLE: u64 = 8 * KB;

/// Holds the files that were not saved, for as long as the problem needs them.
pub struct Drafts(TempDir);

pub(super) fn complete(
    session: &Session,
    problem: &mut Problem,
    options: &Options,
    report: &mut StressProblem,
) -> Cancellable<Option<Drafts>> {
    let folder = problem.folder.join(ASSISTANT);
    let named = take_marked(problem);
    let statement = problem.statement.as_ref().map(|it| it.statement.clone());
    let assistant = options.assistant.as_ref();
    let is_demanded = assistant.is_some_and(|it| it.is_demanded);
    if is_demanded && statement.is_none() {
        let error = Error::new("the assistant needs the problem's statement");
        return Err(error.help("give it with --statement FILE").into());
    }
    let assistant = assistant.zip(statement.as_ref());
    let has_saved = [&SPEC, &CHECKER, &BRUTE_FORCES[0], &BRUTE_FORCES[1]]
        .iter()
        .any(|it| is_taken(&folder.join(it.name)));
    let has_any = assistant.is_some() || has_saved || !named.is_empty();
    if !has_any || options.ignores_assistant || problem.solutions.is_empty() {
        return Ok(None);
    }
    let samples = samples_of(problem)?;
    if let Some(obstacle) = obstacle(session, problem, &samples) {
        let message = format!("nothing that a model writes can be used: {obstacle}");
        report.unproven(is_demanded).push(message);
        return Ok(None);
    }
    let vetting = Vetting {
        session,
        samples: &samples,
    };
    let allows_several = problem
        .statement
        .as_ref()
        .is_some_and(|it| it.used.any_answer.is_some());
    // That failure needs no model, whose answers may take minutes.
    if let ([only], false) = (&problem.solutions[..], allows_several)
        && vetting.failure_of(problem, only)?.is_some()
    {
        return Ok(None);
    }
    let (drafts, name) = (
        Drafts(TempDir::new().map_err(Error::machine)?),
        problem.name.clone(),
    );
    let mut gathering = Gathering {
        vetting,
        assistant,
        problem_name: &name,
        folder,
        drafts: &drafts,
        saves: options.save,
        used: Assistance::default(),
        warnings: &mut report.warnings,
    };
    // Pasted bounds are the user's own word on the input, and are for an inferred spec.
    if problem.spec.is_none() && problem.generators.is_empty() && options.constraints.is_none() {
        gathering.add_spec(problem)?;
    }
    if allows_several {
        gathering.add_checker(problem)?;
    }
    if problem.reference.is_none() && (problem.solutions.len() == 1 || !named.is_empty()) {
        gathering.add_brute_forces(problem, named)?;
    }
    let used = gathering.used;
    if problem.by_model.has_checker {
        (report.statement.iter_mut()).for_each(|it| it.any_answer = None);
    }
    report.assistant = (used.prompts > 0 || !used.rests_on.is_empty()).then_some(used);
    Ok(Some(drafts))
}

/// A model's program that is named as a solution must not convict by itself. `--reference` says
/// that the user has checked it.
fn take_marked(problem: &mut Problem) -> Vec<Solution> {
    let is_marked = |it: &Solution| {
        let mut start = [0; MARK.len() - 1];
        let read = fs::File::open(&it.source.path).and_then(|mut file| file.read_exact(&mut start));
        read.is_ok() && MARK.as_bytes().starts_with(&start)
    };
    if problem.reference.is_some() || problem.solutions.iter().all(is_marked) {
        return Vec::new();
    }
    problem
        .solutions
        .extract_if(.., |it| is_marked(it))
        .collect()
}

/// The cases that the model sees, and that its files must pass.
fn samples_of(problem: &Problem) -> Result<Vec<Input>> {
    let mut cases = Vec::from_iter(problem.samples());
    cases.retain(|it| it.has_answer() && it.input.size() <= LARGEST_SAMPLE);
    let has_named = cases.iter().any(|it| it.is_named_sample());
    cases.retain(|it| it.is_named_sample() == has_named);
    if !has_named {
        cases.sort_by_key(|it| it.input.size());
    }
    let cases = cases.into_iter().take(MOST_SAMPLES[usize::from(has_named)]);
    cases.map(Input::of_case).collect()
}

fn obstacle(session: &Session, problem: &Problem, samples: &[Input]) -> Option<&'static str> {
    let statement = problem.statement.as_ref();
    if problem.jury.is_interactive() || statement.is_some_and(|it| it.statement.is_interactive) {
        Some("the problem is interactive")
    } else if !session.machine.guards_files_and_network() {
        Some("it must run in the sandbox, which is off or incomplete; see `crosscheck doctor`")
    } else {
        (samples.is_empty()).then_some("there is no small sample with an answer to try it on")
    }
}
