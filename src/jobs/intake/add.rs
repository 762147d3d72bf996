//! The `add` job: checks one input, finds its answer, and saves both as a case.

use std::path::{Path, PathBuf};

use super::draft::{Draft, INPUT_LABEL, case_with};
use super::target_problem::TargetProblem;
use crate::blob::Blob;
use crate::blob::save_file;
use crate::error::{Cancellable, Error, Result, stop_if};
use crate::exec::Task;
use crate::judge::{Validity, bad_ending, compare, evidence, read_input};
use crate::problem::LockedFolder;
use crate::problem::{Case, Content, FOUND, Problem, Solution, save_found};
use crate::results::{Addition, Fault, Invalid, Status};
use crate::session::Session;
use crate::spec::Strictness;
use crate::text::{near_miss, show_path};

/// If it is cancelled, nothing is written. With `force`, an invalid input is saved.
pub fn add(
    session: &Session,
    target: &TargetProblem,
    draft: Draft,
    force: bool,
) -> Cancellable<Addition> {
    let (problem, input) = (&target.problem, &draft.input);
    let mut added = Addition {
        name: problem.name.clone(),
        warnings: draft.warnings,
        invalid: invalidity(session, problem, input)?,
        ..Addition::default()
    };
    if added.invalid.is_some() && !force {
        added.status = Status::Failed;
        return Ok(added);
    }
    let answer = match target.answerer() {
        Some(solution) => output_of(session, problem, solution, input, &mut added)?,
        None => draft.answer,
    };
    stop_if((session.cancelled)())?;
    added.warnings.extend(mistaken_name(target));
    let name = save(target, input, answer.as_ref(), &mut added)?;
    added.command = Some(problem.rerun.one_case(&name));
    added.case = Some(name);
    added.awaits_solution_in = (problem.solutions.is_empty() && target.answerer().is_none())
        .then(|| problem.searched_for_solutions.clone());
    let verdict = added.fault.as_ref().map(|fault| fault.verdict);
    let is_unproven = !added.errors.is_empty() || verdict.is_some_and(|it| !it.is_failure());
    added.status = Status::of(verdict.is_some(), is_unproven);
    Ok(added)
}

fn invalidity(session: &Session, problem: &Problem, input: &Blob) -> Cancellable<Option<Invalid>> {
    if let Some(file) = &problem.spec
        && let Err(invalid) =
            read_input(&file.spec, input, INPUT_LABEL.as_ref(), Strictness::Exact)?
    {
        return Ok(Some(invalid));
    }
    let Some(jury) = session.validators(problem)? else {
        return Ok(None);
    };
    match jury.validity(
        &mut **session.runner(),
        &input.clone().into(),
        session.cancelled,
    )? {
        Validity::Valid => Ok(None),
        Validity::Invalid(message) => Ok(Some(Invalid::whole(INPUT_LABEL.to_owned(), message))),
        Validity::Unknown(message) => {
            Err(Error::new(format!("JE on {INPUT_LABEL}: {message}")).into())
        }
    }
}

/// With `None`, `added` says why there is no output.
fn output_of(
    session: &Session,
    problem: &Problem,
    solution: &Solution,
    input: &Blob,
    added: &mut Addition,
) -> Cancellable<Option<Blob>> {
    let program =
        match (session.build(problem, &[&solution.source], &mut added.warnings)?).remove(0) {
            Ok(program) => program,
            Err(unbuilt) => {
                added.fault = Some(unbuilt.into_fault(&solution.name));
                return Ok(None);
            }
        };
    let task = Task::new(&program, input, &solution.limits);
    let outcome = session.runner().run(&task, session.cancelled)?;
    if let Some(ruling) = bad_ending(&outcome, &solution.limits) {
        added.fault = Some(Fault {
            program: solution.name.clone(),
            verdict: ruling.verdict,
            evidence: evidence(input, &outcome, &ruling).map_err(Error::machine)?,
            message: ruling.message,
        });
        return Ok(None);
    }
    // An empty answer would pass every solution that does nothing.
    if outcome.stdout.is_blank().map_err(Error::machine)? {
        added.errors.push(format!(
            "{} printed nothing; if that is right, add the input again with --answer-text ''",
            solution.name
        ));
        return Ok(None);
    }
    added.answered_by = Some(solution.name.clone());
    Ok(Some(outcome.stdout))
}

/// Writes what the problem does not have yet, and gives the case's name.
fn save(
    target: &TargetProblem,
    input: &Blob,
    answer: Option<&Blob>,
    added: &mut Addition,
) -> Result<String> {
    let folder = &target.problem.folder;
    let mut as_new = |name: String| {
        let extensions = std::iter::once("in").chain(answer.map(|_| "out"));
        let files = extensions.map(|extension| folder.join(format!("{name}.{extension}")));
        added.written.extend(files.map(|file| show_path(&file)));
        added.has_answer = answer.is_some();
        name
    };
    if let Some(name) = target.create_with_case(input, answer)? {
        return Ok(as_new(name));
    }
    let locked = LockedFolder::open(folder)?;
    let cases = target.current_cases();
    let Some(twin) = case_with(&cases, input) else {
        if target.saves_as_found() {
            let saved = save_found(folder, input, answer)?;
            added.errors.extend(saved.conflict);
            return Ok(as_new(format!("{FOUND}/{}", saved.name)));
        }
        let name = target.free_name()?;
        locked.save_case(&name, input, answer)?;
        return Ok(as_new(name));
    };
    (added.is_duplicate, added.has_answer) = (true, twin.answer.is_some());
    match (answer, twin.read_answer()?.zip(twin.answer.as_ref())) {
        (None, _) => {}
        (Some(answer), None) => save_answer(answer, &place_of_answer(twin)?, added)?,
        (Some(answer), Some((known, file))) => {
            added.answered_by = None;
            let comparison = compare(&target.problem.rule, &known.text, answer);
            if !comparison.map_err(Error::machine)?.is_same() {
                added.errors.push(differing(file.path()));
            }
        }
    }
    Ok(twin.name.clone())
}

fn save_answer(answer: &Blob, path: &Path, added: &mut Addition) -> Result<()> {
    added.has_answer = true;
    match save_file(path, answer)? {
        true => added.written.push(show_path(path)),
        false => added.errors.push(differing(path)),
    }
    Ok(())
}

fn differing(answer: &Path) -> String {
    let file = show_path(answer);
    format!("{file} holds a different answer, and was kept; delete it if it is wrong")
}

fn place_of_answer(case: &Case) -> Result<PathBuf> {
    let is_plain = |path: &Path| (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("in"));
    match &case.input {
        Content::File(path) if is_plain(path) => Ok(path.with_extension("out")),
        other => {
            let file = show_path(other.path());
            let error = Error::new(format!("{file} has this input already, with no answer"));
            Err(error.help("put the answer beside it yourself, or make it a file named NAME.in"))
        }
    }
}

/// A slip of the keys makes a new problem, which must not pass unseen.
fn mistaken_name(target: &TargetProblem) -> Option<String> {
    let (known, name) = (target.home.as_ref()?.problems(), &target.problem.name);
    let near = near_miss(name, known.iter().map(|(name, _)| name.as_str()))?;
    Some(format!("{name} is a new problem; did you mean `{near}`?"))
}
