//! Puts each picked problem together from its settings, cases and solutions.

use std::path::{Path, PathBuf};

use super::filter::Filter;
use super::roster::Roster;
use super::settings::{PROBLEM_FILE, Settings};
use super::targets::{Pick, resolve};
use super::workspace::{Site, files_in};
use super::{Problem, Recall, Solution, cases, solutions};
use crate::build::{Languages, Source};
use crate::error::{Error, IoContext, Result};
use crate::text::{list, show_path};

/// The names under which a generator beside the cases needs no setting.
const GENERATOR_NAMES: [&str; 2] = ["gen", "generator"];

/// What the command line asks for.
#[derive(Default)]
pub struct Request {
    pub targets: Vec<PathBuf>,
    pub solutions: Vec<String>,
    pub cases: Vec<String>,
    pub cases_folder: Option<PathBuf>,
    pub overrides: Settings,
    /// No solution is meant to fail.
    pub must_pass: bool,
    /// The flags behind the fields above that a rerun must repeat.
    pub flags: Vec<String>,
}

pub fn load(request: &Request) -> Result<Vec<Problem>> {
    let self_contained = request.cases_folder.is_some() || request.overrides.generator.is_some();
    let mut solution_filter = Filter::new(&request.solutions);
    let mut case_filter = Filter::new(&request.cases);
    let mut problems = Vec::new();
    for pick in resolve(&request.targets, self_contained)? {
        let mut problem = assemble(&pick, request)?;
        let has_solution = solution_filter.choose_solutions(&mut problem);
        let has_case = case_filter.choose_cases(&mut problem);
        if request.overrides.reference.is_some() {
            problem.enlist(Problem::is_reference);
        }
        problems.extend((has_solution && has_case).then_some(problem));
    }
    solution_filter.check("solution")?;
    case_filter.check("case")?;
    if problems.is_empty() {
        let error = Error::new("no problem has both a chosen solution and a chosen case");
        return Err(error.help("check -s and -c"));
    }
    Ok(problems)
}

impl Problem {
    /// Brings in the unselected solutions that are `wanted`, and names them.
    pub fn enlist(&mut self, wanted: fn(&Self, &Solution) -> bool) -> Vec<String> {
        let all = std::mem::take(&mut self.unselected).into_iter();
        let (joining, rest): (Vec<_>, _) = all.partition(|solution| wanted(self, solution));
        let names = joining
            .iter()
            .map(|solution| solution.name.clone())
            .collect();
        self.solutions.splice(..0, joining);
        self.unselected = rest;
        names
    }
}

fn assemble(pick: &Pick, request: &Request) -> Result<Problem> {
    let site = &pick.site;
    let given_cases = request
        .cases_folder
        .as_deref()
        .map(existing_folder)
        .transpose()?;
    let given_cases =
        given_cases.filter(|given| site.cases.canonicalize().ok().as_ref() != Some(given));
    // A problem's files may lie with its own cases, with those given, or at the top.
    let mut homes: Vec<&Path> = vec![&site.cases];
    homes.extend(given_cases.as_deref());
    if site.solutions.is_none() {
        homes.reverse();
    }
    homes.extend(site.home.as_deref());

    let (defaults, languages) = Settings::of_workspace(&site.root)?;
    let mut settings_files = homes.iter().map(|home| home.join(PROBLEM_FILE));
    let own = settings_files.find(|file| file.symlink_metadata().is_ok());
    let own = own.map(|file| Settings::of_problem(&file)).transpose()?;
    let stored = own.unwrap_or_default().or(defaults);
    let settings = request.overrides.clone().or(stored.clone());

    let mut warnings = Vec::new();
    if let Some(misplaced) = site
        .solutions
        .as_ref()
        .map(|folder| folder.join(PROBLEM_FILE))
        && misplaced.exists()
    {
        let error = Error::new(format!("{} is in the wrong folder", show_path(&misplaced)));
        return Err(error.help(format!("move it to {}/", show_path(&site.cases))));
    }
    let cases = match &given_cases {
        Some(folder) => cases::find(folder, &[], &mut warnings)?,
        None => cases::find(&site.cases, &site.foreign, &mut warnings)?,
    };
    let stored_generator = find_generator(&stored, site, &homes, &languages)?;
    let generator = match &request.overrides.generator {
        Some(file) => {
            let path = file.canonicalize().or_cannot("find the generator", file)?;
            Some(solutions::source(&path, &languages)?)
        }
        None => stored_generator.clone(),
    };
    let tools: Vec<&Source> = generator.iter().chain(&stored_generator).collect();
    let mut roster = Roster::gather(pick, &languages, &tools, &mut warnings)?;
    let reference = (settings.reference.as_deref())
        .map(|name| roster.reference(name, site, &languages))
        .transpose()?;
    if request.must_pass {
        roster
            .all_mut()
            .for_each(|solution| solution.must_get = &[]);
    }
    let has_one_meant_to_fail = roster.all_mut().any(|solution| !solution.is_meant_right());
    let recall = Recall {
        solution_count: roster.all_mut().count(),
        has_one_meant_to_fail,
        targets: roster.targets,
        flags: request.flags.clone(),
    };
    // Such as a template that lies beside the problems' folders.
    let is_stray = site.home.is_some() && !site.foreign.is_empty() && cases.is_empty();
    let is_dormant = !pick.is_named && (is_stray || recall.solution_count == 0);
    let searched = site.solutions.iter().chain(&pick.paths);
    Ok(Problem {
        name: site.name.clone(),
        has_all_cases: given_cases.is_none(),
        searched_for_cases: match &given_cases {
            Some(folder) => format!("{}/", show_path(folder)),
            None => site.describe_case_search(),
        },
        searched_for_solutions: list(&Vec::from_iter(searched.map(|p| show_path(p) + "/")), 5),
        folder: given_cases.clone().unwrap_or_else(|| site.cases.clone()),
        cases,
        solutions: roster.selected,
        unselected: roster.unselected,
        limits: settings.limits(),
        rule: settings.rule(&site.name)?,
        online_judge: settings.online_judge.unwrap_or(true),
        reference,
        generator,
        is_dormant,
        warnings,
        recall,
    })
}

fn existing_folder(folder: &Path) -> Result<PathBuf> {
    std::fs::read_dir(folder).or_cannot("read cases from", folder)?;
    folder.canonicalize().or_cannot("read cases from", folder)
}

fn find_generator(
    settings: &Settings,
    site: &Site,
    homes: &[&Path],
    languages: &Languages,
) -> Result<Option<Source>> {
    let Some(name) = &settings.generator else {
        let is_generator = |file: &PathBuf| {
            GENERATOR_NAMES
                .iter()
                .any(|name| file.file_stem() == Some(name.as_ref()))
        };
        let files = homes
            .iter()
            .flat_map(|home| files_in(home))
            .filter(is_generator);
        let sources = files.filter_map(|file| solutions::source(&file, languages).ok());
        // A source is preferred to the binary that the user once compiled from it.
        return Ok(sources.min_by_key(|s| (s.language.is_executable(), s.path.clone())));
    };
    let folders = homes
        .iter()
        .copied()
        .chain(site.solutions.as_deref())
        .chain([&*site.root]);
    match folders
        .map(|folder| folder.join(name))
        .find(|file| file.exists())
    {
        Some(file) => solutions::source(&file, languages).map(Some),
        None => Err(Error::new(format!(
            "the generator of {} is missing: no {}",
            site.name,
            show_path(&homes[0].join(name))
        ))
        .help("add the file, or correct `generator` in the settings")),
    }
}
