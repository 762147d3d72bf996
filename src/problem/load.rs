//! Gives the problems that a request asks for.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use super::assemble::assemble;
use super::cases::cph_sources_in;
use super::filter::Filter;
use super::loose::has_siblings;
use super::nearby::stem_of;
use super::request::Request;
use super::settings::Settings;
use super::targets::{Selection, resolve, resolve_target_problem, resolve_without_solutions};
use super::workspace::Workspace;
use super::workspace_root::WorkspaceRoot;
use super::{Content, Problem, StatementFile, aliases, unjudged};
use crate::build::Languages;
use crate::error::{Error, IoContext, Result};
use crate::text::{list, show_path};

pub fn load(request: &Request) -> Result<Vec<Problem>> {
    let statement = (request.statement.as_deref().map(StatementFile::named)).transpose()?;
    let has_samples = (statement.as_ref()).is_some_and(|it| !it.statement.samples.is_empty());
    let selections = match request.needs_no_solution && request.targets.is_empty() {
        true => resolve_without_solutions(request)?,
        false => resolve(
            request,
            request.has_own_inputs() || has_samples || request.cases_folder.is_some(),
        )?,
    };
    if statement.is_some() && selections.len() > 1 {
        let names = Vec::from_iter(selections.iter().map(|it| &it.location.name));
        let error = Error::new("cannot tell which problem the statement is for");
        return Err(error.help(format!("name just one of {}", list(&names, 8))));
    }
    let mut solution_filter = Filter::new(&request.solutions);
    let mut case_filter = Filter::new(&request.cases);
    let (mut problems, mut left_out) = (Vec::new(), Vec::new());
    let strays = stray_archives(&selections);
    let is_one = selections.len() == 1;
    let is_overview = !is_one && selections.iter().any(|it| it.is_discovered);
    let assembled = selections.par_iter().map(|selection| {
        let problem = match (&selection.doubt, &selection.package) {
            (Some(doubt), _) => Err(Error::new(doubt)),
            (_, Some(path)) => {
                super::package::assemble(path, selection, request, statement.clone())
            }
            (_, None) => assemble(selection, request, statement.clone()),
        };
        match problem {
            // A fault in one of many problems must not keep the others from being judged.
            Err(error) if selection.is_discovered && !is_one => Ok(passed_over(selection, &error)),
            problem => problem,
        }
    });
    for (problem, selection) in assembled.collect::<Vec<_>>().into_iter().zip(&selections) {
        let mut problem = problem?;
        let by_folder =
            (request.out.as_deref()).and_then(|it| Some(problem.group_of(it)?.to_owned()));
        if let Some(name) = request.group.as_ref().or(by_folder.as_ref()) {
            problem.choose_group(name)?;
        }
        problem.is_in_overview = is_overview;
        problem.is_dormant &= !(selection.is_discovered && is_one);
        let has_solution = solution_filter.choose_solutions(&mut problem);
        let has_case = case_filter.choose_cases(&mut problem);
        if request.overrides.reference.is_some() {
            problem.bring_in(Problem::is_reference);
            let reference = problem.reference.as_ref();
            problem
                .solutions
                .iter_mut()
                .filter(|s| Some(&s.name) == reference)
                .for_each(|s| s.is_named = true);
        }
        match has_solution && has_case {
            true => problems.push(problem),
            false => left_out.extend(selection.is_named.then_some(problem.name)),
        }
    }
    solution_filter.check("solution")?;
    case_filter.check("case")?;
    if problems.is_empty() {
        let error = Error::new("no problem has both a chosen solution and a chosen case");
        return Err(error.help("check -s and -c"));
    }
    problems[0].unrunnable.extend(strays);
    if !left_out.is_empty() {
        problems[0]
            .warnings
            .push(format!("-s and -c leave nothing of {}", list(&left_out, 5)));
    }
    Ok(problems)
}

fn passed_over(selection: &Selection, error: &Error) -> Problem {
    let place = error.place.iter().map(|it| format!("{}: ", it.file));
    Problem {
        name: selection.location.name.clone(),
        passed_over: Some(String::from_iter(place.chain([error.with_help()]))),
        is_dormant: true,
        ..Problem::default()
    }
}

/// Warns about archives that lie beside the problems' folders, and so belong to no problem.
fn stray_archives(selections: &[Selection]) -> Vec<String> {
    let has_flat = |root: &Path| {
        (selections.iter()).any(|it| it.location.root == root && it.location.home.is_some())
    };
    let whole = selections
        .iter()
        .filter(|it| !it.is_named && !it.is_discovered);
    let roots = BTreeSet::from_iter(whole.map(|selection| &selection.location.root));
    (roots.into_iter().filter(|root| !has_flat(root)))
        .flat_map(|root| unjudged::stray_archives(&root.join("solutions")))
        .collect()
}

/// Where a new case goes.
pub struct Destination {
    pub problem: Problem,
    /// If the problem has no folders yet, the workspace that is to hold them.
    pub home: Option<WorkspaceRoot>,
    /// Among the sources of a contest, a case's name must start with the name of its source.
    pub owner: Option<String>,
}

pub fn load_target_problem(request: &Request) -> Result<Destination> {
    let (mut selection, home) = resolve_target_problem(request)?;
    // Cases can come before the solution that the settings trust.
    selection.is_bare = request.overrides.reference.is_none();
    let mut problem = assemble(&selection, request, None)?;
    let mut inputs = problem.cases.iter().map(|case| &case.input);
    if let Some(zipped) = inputs.find(|it| matches!(it, Content::Zipped(_)))
        && selection.location.place().is_shared
    {
        let zip = show_path(zipped.file());
        let error = Error::new(format!("a case here would hide the tests in {zip}"));
        return Err(error.help("move the zip into a folder named tests/, where both are read"));
    }
    if selection.location.solutions.is_none() && selection.paths.iter().all(|path| path.is_dir()) {
        let home = selection
            .location
            .home
            .as_deref()
            .unwrap_or(&selection.location.cases);
        if home.join(".cph").is_dir() && problem.samples().next().is_none() {
            let error = Error::new("a case here would hide the tests that CPH keeps in .cph/");
            return Err(error.help("name the source that it is for: crosscheck add a.cpp"));
        }
        // Given as a target, this folder would be read as a workspace with no solutions.
        if home.join("cases").is_dir() {
            let sources = problem
                .solutions
                .iter()
                .map(|it| show_path(&it.source.path));
            problem.rerun.targets = match problem.solutions.is_empty() {
                true => vec!["SOLUTION".to_owned()],
                false => sources.collect(),
            };
        }
    }
    let is_plain = selection.location.solutions.is_none() && selection.location.part.is_none();
    // A case that is named after no source would hide the tests that CPH has for another one.
    let is_beside_cph = |file: &Path| {
        let folder = file.parent().filter(|_| file.is_file());
        folder.is_some_and(|it| cph_sources_in(it).iter().any(|name| !file.ends_with(name)))
    };
    let source = (selection.paths.first()).filter(|it| {
        is_plain && problem.cases.is_empty() && (has_siblings(it) || is_beside_cph(it))
    });
    Ok(Destination {
        problem,
        home,
        owner: source.map(|it| stem_of(it)),
    })
}

/// The languages of the workspace around the current folder, or else the built-in ones.
pub fn languages_here() -> Result<Languages> {
    let here = std::env::current_dir().or_cannot("use", Path::new("."))?;
    let root = Workspace::root_around(here);
    Ok(Settings::of_workspace(&root, &Settings::default())?.1)
}

/// The names and aliases of the problems of the workspace around the current folder.
pub fn names_here() -> Vec<String> {
    let workspace = std::env::current_dir()
        .ok()
        .and_then(|it| Workspace::around(&it));
    let named = (workspace.into_iter().flat_map(|it| it.locations)).filter(|it| it.home.is_none());
    let names = named.flat_map(|it| [aliases::alias_of(&it), Some(it.name)]);
    Vec::from_iter(BTreeSet::from_iter(names.flatten()))
}
