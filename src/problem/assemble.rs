//! Builds one selected problem from its settings, cases and solutions.

use std::path::{Path, PathBuf};

use super::case_set::CaseSet;
use super::graders::Graders;
use super::input_files::{Inputs, flagged_program, set_program};
use super::nearby::{Listing, Nearby, Role, stem_of};
use super::request::Request;
use super::settings::{PROBLEM_FILE, Settings, WORKSPACE_FILE};
use super::solution_set::SolutionSet;
use super::targets::Selection;
use super::walk::files_in;
use super::workspace::{Location, SPEC_FILE, Workspace};
use super::{FOUND, JuryPrograms, NamedFiles, Problem, Rerun, StatementFile};
use crate::build::{Languages, Source};
use crate::error::{Error, Result};
use crate::text::{list, show_path};

pub(super) fn assemble(
    selection: &Selection,
    request: &Request,
    statement: Option<StatementFile>,
) -> Result<Problem> {
    let location = &selection.location;
    let mut warnings = Vec::new();
    let case_set = CaseSet::find(selection, request.cases_folder.as_deref(), &mut warnings)?;
    let homes = homes_of(location, case_set.folder.as_deref());
    let own_homes = &homes[..homes.len() - usize::from(location.part.is_some())];
    let is_alone = !selection.is_discovered && location.part.is_none();
    refuse_misnamed((own_homes.iter().copied()).chain(is_alone.then_some(&*location.root)))?;
    let (stored, languages) = stored_settings(location, &homes, &request.overrides)?;
    let flags = &request.overrides;
    let mut settings = flags.clone().or(stored.clone()).or(case_set.settings);
    refuse_misplaced(location)?;

    let folder = case_set
        .folder
        .clone()
        .unwrap_or_else(|| location.cases.clone());
    let mut nearby = nearby_of(selection, own_homes, &settings);
    let set = (stored.generator.as_deref()).map(|name| {
        let program = |name| set_program(Role::Generator, name, location, &homes, &languages);
        Some(name)
            .filter(|name| *name != "")
            .map(program)
            .transpose()
    });
    let inputs = Inputs::find(
        request,
        set.transpose()?,
        own_homes,
        &mut nearby,
        &languages,
    )?;
    let mut cases = case_set.cases;
    let mut statement = statement;
    if statement.is_none() && request.makes_inputs {
        let readme = baekjoon_hub_page(location);
        let own = nearby.statement().or(readme.as_deref());
        statement = StatementFile::found(own, None, &mut warnings);
        if statement.is_none() {
            nearby.warn_of_unclaimed(Role::Statement);
        }
    }
    let named = |role: Role, name: &Path| {
        let is_flag = match role {
            Role::Checker => flags.checker.is_some(),
            Role::Interactor => flags.interactor.is_some(),
            _ => flags.validator.is_some(),
        };
        match is_flag {
            true => flagged_program(role, name, &languages),
            false => set_program(role, name, location, &homes, &languages),
        }
    };
    let mut rule = settings.rule(&location.name)?;
    let found = |role| nearby.take(role, &languages);
    let jury = JuryPrograms::from_settings(&settings, &mut rule, named, found)?;
    let has_inputs = inputs.spec.is_some() || inputs.generator.is_some();
    let is_judged = jury.has_checker() || jury.is_interactive() || rule.standard.is_some();
    let statement_flags = (statement.as_mut()).map(|file| {
        file.apply(
            has_inputs,
            is_judged,
            &mut settings,
            &mut cases,
            &mut warnings,
        )
    });
    if !is_judged {
        rule = settings.rule(&location.name)?;
    }
    (cases.iter_mut()).for_each(|case| case.is_exact = rule.is_exact());
    let unused = [Role::Checker, Role::Interactor, Role::Validator].into_iter();
    let unused = unused.filter_map(|role| nearby.program(role, &languages));
    let tools = (inputs.programs.iter()).chain(jury.all().map(|member| &member.source));
    let graders =
        (settings.grader.iter()).filter_map(|it| Some(Source::new(it.clone(), languages.of(it)?)));
    let tools = Vec::from_iter(tools.cloned().chain(unused).chain(graders));
    let mut solution_set = SolutionSet::gather(selection, &languages, &tools, &mut warnings)?;
    if let Some(alias) = settings.alias.as_ref().filter(|_| selection.is_whole) {
        solution_set.add_aliased(alias, location, &languages)?;
    }
    let reference = match settings.reference.as_deref().filter(|_| !selection.is_bare) {
        Some("") => None,
        Some(name) => Some(solution_set.reference(name, location, &languages)?),
        None if request.makes_inputs && solution_set.is_alone() && !jury.is_interactive() => {
            nearby
                .solutions
                .push(solution_set.selected[0].source.path.clone());
            let brute_force = nearby.take(Role::BruteForce, &languages);
            let added =
                brute_force.map(|it| solution_set.add_unselected(&it.path, location, &languages));
            added.transpose()?.flatten()
        }
        None => None,
    };
    solution_set.submit_to(&settings, settings.limits(), request.must_pass);
    let graders = Graders::of_files(&settings.grader, &languages);
    (solution_set.all_mut()).for_each(|it| graders.add_to(&mut it.source));
    warnings.append(&mut nearby.warnings);

    let found_folder = (!case_set.is_given && is_alone && has_outside_solutions(location))
        .then(|| show_path(&folder.join(FOUND)));
    let mut rerun = rerun(selection, request, &mut solution_set, found_folder);
    rerun.flags.extend(statement_flags.unwrap_or_default());
    if selection.needs_cases_flag {
        (rerun.flags).extend(Rerun::flag("--cases", &show_path(&folder)));
    }
    if !cases.is_empty() {
        warnings.extend(nested_problems_warning(location));
    }
    // For example, a template may lie beside the problems' folders.
    let is_stray = location.home.is_some() && !location.foreign.is_empty() && cases.is_empty();
    let is_stray = is_stray || (selection.is_discovered && cases.is_empty());
    let is_dormant = !selection.is_named && (is_stray || rerun.solution_count == 0);
    let searched = location.solutions.iter().chain(&selection.paths);
    Problem {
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
        generators: Vec::from_iter(inputs.generator),
        found_by_name: nearby.taken,
        spec: inputs.spec,
        statement,
        is_dormant,
        warnings,
        rerun,
        ..Problem::default()
    }
    .with_include(&settings.include)
    .with_subtasks(settings.group)
}

fn nearby_of(selection: &Selection, homes: &[&Path], settings: &Settings) -> Nearby {
    let (location, mut nearby) = (&selection.location, Nearby::in_folders(homes));
    let named = selection.paths.iter().filter(|path| !path.is_dir());
    nearby.solutions.extend(named.cloned());
    if let Some(part) = &location.part {
        nearby.labels.push(part.label.clone());
        nearby.shared = Some(part.listing.clone());
    } else if let Some(alias) = &settings.alias {
        nearby.labels.push(alias.to_lowercase());
        nearby.shared = Some(Listing::of(files_in(&location.root)).into());
    }
    (nearby.labels).extend(nearby.solutions.iter().map(|it| stem_of(it)));
    if let Some(folder) = &location.solutions {
        nearby.labels.push(location.name.to_lowercase());
        nearby.add_solutions_folder(folder);
    }
    nearby
}

/// The BaekjoonHub extension saves the statement as a README, which starts with a link to it.
fn baekjoon_hub_page(location: &Location) -> Option<PathBuf> {
    let file = location.home.as_ref()?.join("README.md");
    let start = super::read_file(&file).ok()?.slice(0, 512).ok()?;
    let has_link = String::from_utf8_lossy(&start).contains("](https://www.acmicpc.net/problem/");
    (has_link && start.starts_with(b"# [") && location.part.is_none()).then_some(file)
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
fn stored_settings(
    location: &Location,
    homes: &[&Path],
    flags: &Settings,
) -> Result<(Settings, Languages)> {
    let (defaults, languages) = Settings::of_workspace(&location.root, flags)?;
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
