//! Builds each selected problem from its settings, cases and solutions.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::case_set::CaseSet;
use super::filter::Filter;
use super::input_files::{Inputs, Named, flagged_program, set_program};
use super::request::Request;
use super::settings::{PROBLEM_FILE, Settings, WORKSPACE_FILE};
use super::solution_set::SolutionSet;
use super::targets::{Selection, resolve, resolve_target_problem, resolve_without_solutions};
use super::walk::files_in;
use super::workspace::{Location, SPEC_FILE, Workspace};
use super::workspace_root::WorkspaceRoot;
use super::{Content, FOUND, JuryPrograms, NamedFiles, Problem, Rerun, StatementFile, unjudged};

use crate::build::Languages;
use crate::error::{Error, IoContext, Result};
use crate::text::{list, show_path};

pub fn load(request: &Request) -> Result<Vec<Problem>> {
    let has_own_inputs = request.spec.is_some() || request.overrides.generator.is_some();
    let statement = (request.statement.as_deref().map(StatementFile::named)).transpose()?;
    let has_samples = (statement.as_ref()).is_some_and(|it| !it.statement.samples.is_empty());
    let selections = match request.needs_no_solution && request.targets.is_empty() {
        true => resolve_without_solutions(has_own_inputs)?,
        false => resolve(
            &request.targets,
            has_own_inputs || has_samples || request.cases_folder.is_some(),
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
    for selection in selections {
        let mut problem = match &selection.package {
            Some(path) => super::package::assemble(path, &selection, request, statement.clone())?,
            None => assemble(&selection, request, statement.clone())?,
        };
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

/// Warns about archives that lie beside the problems' folders, and so belong to no problem.
fn stray_archives(selections: &[Selection]) -> Vec<String> {
    let has_flat = |root: &Path| {
        (selections.iter()).any(|it| it.location.root == root && it.location.home.is_some())
    };
    let whole = selections.iter().filter(|selection| !selection.is_named);
    let roots = BTreeSet::from_iter(whole.map(|selection| &selection.location.root));
    (roots.into_iter().filter(|root| !has_flat(root)))
        .flat_map(|root| unjudged::stray_archives(&root.join("solutions")))
        .collect()
}

/// The problem that a new case is for. One that has no folders yet comes with its workspace.
pub fn load_target_problem(request: &Request) -> Result<(Problem, Option<WorkspaceRoot>)> {
    let (mut selection, home) =
        resolve_target_problem(request.targets.first().map(PathBuf::as_path))?;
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
    Ok((problem, home))
}

/// The languages of the workspace around the current folder, or else the built-in ones.
pub fn languages_here() -> Result<Languages> {
    let here = std::env::current_dir().or_cannot("use", Path::new("."))?;
    let root = Workspace::root_around(here);
    Ok(Settings::of_workspace(&root)?.1)
}

fn assemble(
    selection: &Selection,
    request: &Request,
    statement: Option<StatementFile>,
) -> Result<Problem> {
    let location = &selection.location;
    let mut warnings = Vec::new();
    let case_set = CaseSet::find(selection, request.cases_folder.as_deref(), &mut warnings)?;
    let homes = homes_of(location, case_set.folder.as_deref());
    refuse_misnamed(homes.iter().copied().chain([&*location.root]))?;
    let (stored, languages) = stored_settings(location, &homes)?;
    let mut settings = request.overrides.clone().or(stored.clone());
    refuse_misplaced(location)?;

    let folder = case_set
        .folder
        .clone()
        .unwrap_or_else(|| location.cases.clone());
    let named = Named {
        spec_flag: request.spec.as_deref(),
        generator_flag: request.overrides.generator.as_deref(),
        generator_setting: stored.generator.as_deref(),
    };
    let inputs = Inputs::find(&named, location, &homes, &languages)?;
    let mut cases = case_set.cases;
    let mut statement = statement.or_else(|| {
        let homes = if request.finds_statement {
            &homes[..]
        } else {
            &[]
        };
        StatementFile::found(homes, None, &mut warnings)
    });
    let has_inputs = inputs.spec.is_some() || inputs.generator.is_some();
    let statement_flags = (statement.as_mut())
        .map(|file| file.apply(has_inputs, &mut settings, &mut cases, &mut warnings));
    let mut rule = settings.rule(&location.name)?;
    (cases.iter_mut()).for_each(|case| case.is_exact = rule.is_exact());
    let find = |role: &str, name: &Path| match role {
        "validator" if request.overrides.validator.is_some() => {
            flagged_program(role, name, &languages)
        }
        _ => set_program(role, name, location, &homes, &languages),
    };
    let jury = JuryPrograms::from_settings(&settings, &mut rule, find)?;
    let tools = (inputs.programs.iter()).chain(jury.all().map(|member| &member.source));
    let tools: Vec<_> = tools.cloned().collect();
    let mut solution_set = SolutionSet::gather(selection, &languages, &tools, &mut warnings)?;
    let reference = (settings.reference.as_deref().filter(|_| !selection.is_bare))
        .map(|name| solution_set.reference(name, location, &languages))
        .transpose()?;
    solution_set.submit_to(settings.judge, settings.limits(), request.must_pass);

    let found_folder = (!case_set.is_given && has_outside_solutions(location))
        .then(|| show_path(&folder.join(FOUND)));
    let mut rerun = rerun(selection, request, &mut solution_set, found_folder);
    rerun.flags.extend(statement_flags.unwrap_or_default());
    if !cases.is_empty() {
        warnings.extend(nested_problems_warning(location));
    }
    // For example, a template may lie beside the problems' folders.
    let is_stray = location.home.is_some() && !location.foreign.is_empty() && cases.is_empty();
    let is_dormant = !selection.is_named && (is_stray || rerun.solution_count == 0);
    let searched = location.solutions.iter().chain(&selection.paths);
    Ok(Problem {
        name: location.name.clone(),
        has_all_cases: !case_set.is_given,
        searched_for_cases: case_set.searched,
        searched_for_solutions: list(&Vec::from_iter(searched.map(|p| show_path(p) + "/")), 5),
        folder,
        cases,
        solutions: solution_set.selected,
        unselected: solution_set.unselected,
        unrunnable: solution_set.unrunnable,
        limits: settings.limits(),
        rule,
        jury,
        files: NamedFiles {
            input: settings.input_file.clone(),
            output: settings.output_file.clone(),
        },
        online_judge: settings.defines_online_judge(),
        judge: settings.judge,
        readable: settings.readable(&location.root)?,
        reference,
        generator: inputs.generator,
        spec: inputs.spec,
        statement,
        by_model: Default::default(),
        is_dormant,
        warnings,
        rerun,
        package: None,
    }
    .with_include(&settings.include))
}

/// A problem's files may lie with its own cases, with those given, or at the top.
fn homes_of<'a>(location: &'a Location, given_folder: Option<&'a Path>) -> Vec<&'a Path> {
    let mut homes: Vec<&Path> = vec![&location.cases];
    homes.extend(given_folder);
    if location.solutions.is_none() {
        homes.reverse();
    }
    homes.extend(location.home.as_deref());
    homes
}

/// The problem's own settings over those of its workspace, before any flag.
fn stored_settings(location: &Location, homes: &[&Path]) -> Result<(Settings, Languages)> {
    let (defaults, languages) = Settings::of_workspace(&location.root)?;
    let mut files = homes.iter().map(|home| home.join(PROBLEM_FILE));
    let own = files.find(|file| file.symlink_metadata().is_ok());
    let own = own.map(|file| Settings::of_problem(&file)).transpose()?;
    Ok((own.unwrap_or_default().or(defaults), languages))
}

/// Whether the cases lie in a workspace, but the solutions come from outside it.
fn has_outside_solutions(location: &Location) -> bool {
    location.solutions.is_none()
        && Workspace::around(&location.cases).is_some_and(|w| w.has_solutions())
}

/// Moves the targets out of `solution_set`.
fn rerun(
    selection: &Selection,
    request: &Request,
    solution_set: &mut SolutionSet,
    found_folder: Option<String>,
) -> Rerun {
    let has_one_meant_to_fail = solution_set
        .all_mut()
        .any(|solution| !solution.is_meant_right());
    let has_folder =
        selection.location.solutions.is_some() || selection.paths.iter().any(|path| path.is_dir());
    Rerun {
        found_folder,
        solution_count: solution_set.all_mut().count(),
        must_name_solutions: has_one_meant_to_fail
            || (has_folder && request.overrides.generator.is_some()),
        targets: std::mem::take(&mut solution_set.targets),
        flags: request.flags.clone(),
    }
}

fn nested_problems_warning(location: &Location) -> Option<String> {
    if location.home.is_none() || location.solutions.is_none() {
        return None;
    }
    let nested = (location.foreign.iter()).filter(|folder| location.holds_solution(folder));
    let nested = Vec::from_iter(nested.map(|folder| show_path(folder)));
    (!nested.is_empty()).then(|| {
        let names = list(&nested, 5);
        format!("{names} and its cases count as a problem apart from this one")
    })
}

fn refuse_misplaced(location: &Location) -> Result<()> {
    match (location.solutions.as_ref()).map(|folder| folder.join(PROBLEM_FILE)) {
        Some(misplaced) if misplaced.exists() => {
            let error = Error::new(format!("{} is in the wrong folder", show_path(&misplaced)));
            Err(error.help(format!("move it to {}/", show_path(&location.cases))))
        }
        _ => Ok(()),
    }
}

/// An editor may save `problem.toml.txt`, whose settings would otherwise be silently ignored.
fn refuse_misnamed<'a>(folders: impl Iterator<Item = &'a Path>) -> Result<()> {
    for file in folders.flat_map(files_in) {
        let name = file.file_name().unwrap_or_default().to_ascii_lowercase();
        let name = name.to_string_lossy();
        let is_meant = |right: &&str| {
            let added = name.strip_prefix(right);
            matches!(added, Some("" | ".txt" | ".rtf" | ".doc" | ".docx"))
                && file.with_file_name(right).symlink_metadata().is_err()
        };
        if let Some(right) = [PROBLEM_FILE, SPEC_FILE, WORKSPACE_FILE]
            .into_iter()
            .find(is_meant)
        {
            let error = Error::new(format!("{} would not be read", show_path(&file)));
            return Err(error.help(format!("save it as plain text, named exactly {right}")));
        }
    }
    Ok(())
}
