//! Makes a `Problem` of a package, the command line, and the user's files beside the package.

use std::path::Path;
use std::sync::Arc;

use super::programs::is_installed;
use super::tree::Tree;
use super::{Contents, read};
use crate::build::{Judge, Languages};
use crate::error::{Error, Result};
use crate::problem::case_set::CaseSet;
use crate::problem::graders::Graders;
use crate::problem::input_files::{Inputs, flagged_program};
use crate::problem::nearby::Nearby;
use crate::problem::request::Request;
use crate::problem::settings::{PROBLEM_FILE, Settings, WORKSPACE_FILE};
use crate::problem::solution_set::SolutionSet;
use crate::problem::targets::Selection;
use crate::problem::{Case, JuryPrograms, Problem, Rerun, Solution, StatementFile, unjudged};
use crate::results::LimitOrigin;
use crate::text::show_path;

const NO_CHECKER: &str = "it has several right answers and no checker, so outputs that differ prove \
    little; pass --checker FILE or --tolerance ERROR";

pub(in crate::problem) fn assemble(
    path: &Path,
    selection: &Selection,
    request: &Request,
    statement: Option<StatementFile>,
) -> Result<Problem> {
    let (location, flags) = (&selection.location, &request.overrides);
    let misplaced = location.cases.join(PROBLEM_FILE);
    if misplaced.exists() {
        let error = Error::new(format!("{} would not be read", show_path(&misplaced)));
        return Err(error.help("a package has its own settings; override them with flags"));
    }
    let (workspace, languages) = Settings::of_workspace(&location.root, flags)?;
    let tree = Tree::open(path)?;
    let mut contents = read(&tree, &languages)?;
    obey_flags(&mut contents, flags, &location.name, &languages)?;
    // A package has its own limits and judge, so a workspace adds only what is about this machine.
    let settings = Settings {
        judge: flags.judge,
        ..flags.clone().or(workspace)
    };
    let include = [&settings.include[..], &contents.include].concat();
    let home = tree.root.join(contents.submissions_folder);
    let is_asked_for = |name: &String| {
        selection
            .paths
            .iter()
            .any(|path| home.join(name).starts_with(path))
    };
    let unknown = |name| {
        (
            name,
            format!("add the language of each to {WORKSPACE_FILE}"),
        )
    };
    let unjudged = (contents.unrunnable.into_iter().map(unknown))
        .chain(contents.unjudged)
        .filter(|(name, _)| selection.is_whole || is_asked_for(name));
    let unrunnable = unjudged::sentences(unjudged);
    let (mut package, mut warnings) = (contents.package, contents.warnings);
    warnings.extend(package.lacks_checker.then(|| NO_CHECKER.to_owned()));

    package.submissions.sort_by_key(|s| !s.is_meant_right());
    let own = package.submissions.clone();
    let mut solution_set =
        SolutionSet::of_package(selection, own, &home, &languages, &mut warnings)?;
    let reference = match &flags.reference {
        Some(name) => Some(solution_set.reference(name, location, &languages)?),
        None => contents.reference,
    };
    if let Some(judge) = contents.judge.filter(|_| flags.judge.is_none()) {
        let is_added =
            |it: &&mut Solution| package.submissions.iter().all(|own| own.name != it.name);
        for solution in solution_set.all_mut().filter(is_added) {
            solution.source.language = solution.source.language.on(judge).into();
        }
    }
    solution_set.submit_to(&settings, contents.limits, request.must_pass);
    let graders = match flags.grader.is_empty() {
        true => contents.graders,
        false => Graders::of_files(&flags.grader, &languages),
    };
    (solution_set.all_mut()).for_each(|it| graders.add_to(&mut it.source));
    for solution in package.submissions.iter_mut().chain(&mut package.main) {
        graders.add_to(&mut solution.source);
        solution.submit_to(flags.judge, contents.limits);
        solution.source.include.extend_from_slice(&include);
    }
    let generators = package
        .recipes
        .values_mut()
        .flat_map(|it| &mut it.generator);
    generators.for_each(|(source, _)| source.include.extend_from_slice(&include));
    if contents.prefers_pypy && flags.judge.is_none() {
        let (kattis, has_pypy) = (
            Judge::named("kattis").map_err(Error::new)?,
            is_installed("pypy3"),
        );
        for solution in solution_set.all_mut().chain(&mut package.submissions) {
            let language = &mut solution.source.language;
            let is_usual = language.name == "python" && !language.has_own_commands();
            if !is_usual || contents.need_cpython.contains(&solution.name) {
                continue;
            }
            match has_pypy {
                true => *language = language.on(kattis).into(),
                false => _ = package.without_pypy.insert(solution.name.clone()),
            }
        }
    }

    let case_set = CaseSet::find(selection, request.cases_folder.as_deref(), &mut warnings)?;
    let mut cases = case_set.cases;
    (cases.iter_mut()).for_each(|case| case.is_exact = contents.rule.is_exact());
    if case_set.is_given {
        package.recipes.clear();
    } else {
        refuse_twins(&package.cases, &cases)?;
        cases.splice(..0, package.cases.iter().cloned());
    }
    let folder = case_set.folder.unwrap_or_else(|| location.cases.clone());
    let homes = [&*folder, &location.cases];
    let mut nearby = Nearby::in_folders(&homes);
    let inputs = Inputs::find(request, None, &homes, &mut nearby, &languages)?;
    let generators = match (inputs.generator, &inputs.spec, &flags.generator) {
        (None, None, None) => contents.generators,
        (own, ..) => Vec::from_iter(own),
    };
    // A package has its own cases, limits and checker, so only the input section is of use.
    let has_inputs = inputs.spec.is_some() || !generators.is_empty();
    let mut statement = statement.or_else(|| {
        let is_wanted = request.makes_inputs && !has_inputs;
        is_wanted
            .then(|| StatementFile::found(nearby.statement(), tree.statement(), &mut warnings))?
    });
    (statement.iter_mut()).for_each(|it| it.used.is_outranked = has_inputs);
    let statement_flags = statement.iter().flat_map(StatementFile::flags);
    Ok(Problem {
        name: location.name.clone(),
        folder,
        cases,
        has_all_cases: !case_set.is_given,
        rerun: Rerun {
            solution_count: solution_set.all_mut().count(),
            targets: solution_set.targets,
            flags: request
                .flags
                .iter()
                .cloned()
                .chain(statement_flags)
                .collect(),
            must_name_solutions: true,
            found_folder: None,
        },
        solutions: solution_set.selected,
        unselected: solution_set.unselected,
        unrunnable: [unrunnable, solution_set.unrunnable].concat(),
        limits: contents.limits,
        judge: flags.judge.or(contents.judge),
        rule: contents.rule,
        jury: contents.jury,
        files: contents.files,
        online_judge: (flags.online_judge)
            .or(flags.judge.map(|it| it.defines_online_judge))
            .unwrap_or(contents.online_judge),
        readable: settings.readable(&location.root)?,
        reference,
        generators,
        found_by_name: nearby.taken,
        spec: inputs.spec,
        statement,
        is_dormant: selection.is_discovered,
        searched_for_cases: match case_set.is_given {
            true => case_set.searched,
            false => show_path(path),
        },
        searched_for_solutions: show_path(&home) + "/",
        warnings,
        package: Some(package.into()),
        ..Problem::default()
    }
    .with_include(&include))
}

fn obey_flags(
    contents: &mut Contents,
    flags: &Settings,
    name: &str,
    languages: &Languages,
) -> Result<()> {
    if let Some(time) = flags.time_limit {
        contents.limits.time = time;
        contents.package.limit_origin = LimitOrigin::Flag;
    }
    contents.limits.memory = flags.memory_limit.unwrap_or(contents.limits.memory);
    contents.files.input = flags.input_file.clone().or(contents.files.input.take());
    contents.files.output = flags.output_file.clone().or(contents.files.output.take());
    let own = contents
        .jury
        .validators
        .first()
        .or(contents.jury.all().next());
    let settings = Settings {
        time_limit: Some(contents.limits.time),
        protocol: flags.protocol.or(own.map(|it| it.protocol)),
        ..flags.clone()
    };
    let mut rule = flags.rule(name)?;
    let named = |role, file: &Path| flagged_program(role, file, languages);
    let given = JuryPrograms::from_settings(&settings, &mut rule, named, |_| None)?;
    let jury = &mut contents.jury;
    if flags.full_score.is_some() {
        let own = (contents.package.cases.iter_mut()).filter_map(|case| case.options.as_mut());
        for options in own.map(Arc::make_mut).chain([&mut jury.options]) {
            options.full_score = flags.full_score;
        }
    }
    if flags.validator.is_some() {
        jury.validators = given.validators;
    }
    if flags.interactor.is_some() {
        jury.interactor = given.interactor;
    }
    if flags.checker.is_some() {
        jury.checkers = given.checkers;
    } else if !flags.has_rule() {
        return Ok(());
    } else if jury.has_checker() || jury.is_interactive() {
        let error = Error::new(format!("{name} is judged by a program of its own"));
        return Err(error.help("leave out --compare and --tolerance"));
    }
    contents.rule = rule;
    contents.package.lacks_checker = false;
    contents.jury.options.rule = None;
    for options in (contents.package.cases.iter_mut()).filter_map(|case| case.options.as_mut()) {
        Arc::make_mut(options).rule = None;
    }
    Ok(())
}

fn refuse_twins(own: &[Case], added: &[Case]) -> Result<()> {
    match (added.iter()).find(|case| own.iter().any(|other| other.name == case.name)) {
        Some(twin) => {
            let file = show_path(twin.input.path());
            let error = Error::new(format!("{file} has the name of a case in the package"));
            Err(error.help("remove or rename it"))
        }
        None => Ok(()),
    }
}
