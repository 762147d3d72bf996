//! Turns targets, folders and settings into one model: the `Problem`.

mod aliases;
mod assemble;
mod case_set;
mod cases;
mod expectation;
mod filter;
mod fingerprint;
mod function_checker;
mod graders;
mod input;
mod input_files;
mod jury;
mod load;
mod loose;
mod nearby;
mod other_layouts;
mod package;
mod request;
mod rerun;
mod rule;
mod secrets;
mod settings;
mod solution_set;
mod solutions;
mod statement_file;
mod subtasks;
mod targets;
mod trust;
mod unjudged;
mod user_settings;
mod walk;
mod workspace;
mod workspace_root;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use cases::{
    Answer, Case, Content, FOUND, LockedFolder, Saved, cases_in_files, cases_in_folder, folder_of,
    found_name, is_name_free, looks_like_input, read_file, read_once, remarks_on, save_as,
    save_found,
};
pub use expectation::{ANY_FAILURE, Demand, Expectation, Points};
pub use fingerprint::Fingerprint;
pub use input::{Input, Origin};
pub use input_files::SpecFile;
pub use jury::{CaseOptions, JuryProgram, JuryPrograms, Passes};
pub use load::{Destination, languages_here, load, load_target_problem, names_here};
pub use loose::is_label;
pub use package::{
    Acceptance, Group, KATTIS_MANIFEST, Margins, Member, Package, Scoring, Tally, Worth, is_package,
};
pub use request::Request;
pub use rerun::Rerun;
pub use rule::{Compare, Rule, Shape, Standard, StandardChecker, Value};
pub use secrets::Secrets;
pub use settings::{
    PROBLEM_FILE, Protocol, Settings, WORKSPACE_FILE, parse_time_limit, parse_tolerance,
};
pub use statement_file::{StatementFile, text_of as statement_text};
pub use subtasks::{ChosenGroup, Subtask};
pub use trust::{TrustReason, Trusted};
pub use user_settings::UserSettings;
pub use workspace::SPEC_FILE;
pub use workspace_root::{WorkspaceRoot, is_plain_name, is_reserved};

use crate::blob::Blob;
use crate::build::{Judge, Source};
use crate::limits::Limits;
pub use crate::results::named_files::NamedFiles;
use crate::results::named_files::is_private;
use crate::results::{OwnLimits, StatementUse};
use crate::text::show_path;

/// The folder, under the cases', where the files that a model wrote are saved.
pub const ASSISTANT: &str = "assistant";

/// The parts of a problem that a language model wrote.
#[derive(Clone, Debug, Default)]
pub struct ByModel {
    /// The names of two solutions, or of none. The first is the reference.
    pub brute_forces: Vec<String>,
    pub has_spec: bool,
    pub has_checker: bool,
}

impl ByModel {
    /// Whether a model's program has a say in which outputs are right.
    pub fn judges(&self) -> bool {
        !self.brute_forces.is_empty() || self.has_checker
    }
}

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub name: String,
    /// Where the cases are, or would be. For those in a zip or from CPH, a folder beside them.
    pub folder: PathBuf,
    pub cases: Vec<Case>,
    /// The cases are the problem's own, and all of them.
    pub has_all_cases: bool,
    pub solutions: Vec<Solution>,
    /// The problem's other solutions, which the command line left out.
    pub unselected: Vec<Solution>,
    /// Says what looks like a solution, and is not judged as its owner meant.
    pub unrunnable: Vec<String>,
    /// As the statement gives them. Each solution has its own.
    pub limits: Limits,
    pub judge: Option<&'static Judge>,
    pub rule: Rule,
    pub jury: JuryPrograms,
    pub files: NamedFiles,
    pub online_judge: bool,
    /// What programs may read in the sandbox, beside the system and their toolchains.
    pub readable: Vec<PathBuf>,
    /// The name of the solution to trust.
    pub reference: Option<String>,
    /// If there are any, they make new inputs, and the spec only checks and shrinks them.
    pub generators: Vec<Source>,
    /// The file that was taken for each role, such as "checker", because of its name.
    pub found_by_name: BTreeMap<String, String>,
    pub spec: Option<SpecFile>,
    pub statement: Option<StatementFile>,
    /// The user says that the statement does not allow these.
    pub illegal_inputs: Vec<Blob>,
    pub subtasks: Vec<Subtask>,
    pub group: Option<ChosenGroup>,
    pub by_model: ByModel,
    /// It only looks like a problem, or is not started yet; nobody asked for it by name.
    pub is_dormant: bool,
    /// It is one of several that were discovered under a folder.
    pub is_in_overview: bool,
    /// Why it could not be loaded. It then has nothing but its name.
    pub passed_over: Option<String>,
    /// Where cases and solutions were looked for, to say so if there are none.
    pub searched_for_cases: String,
    pub searched_for_solutions: String,
    pub warnings: Vec<String>,
    pub rerun: Rerun,
    pub package: Option<Arc<Package>>,
}

impl Problem {
    /// Lets every one of its programs find headers in these folders too.
    fn with_include(mut self, folders: &[PathBuf]) -> Self {
        let JuryPrograms {
            checkers,
            interactor,
            validators,
            ..
        } = &mut self.jury;
        let jury = checkers.iter_mut().chain(interactor).chain(validators);
        let solutions = self.solutions.iter_mut().chain(&mut self.unselected);
        let sources = (solutions.map(|solution| &mut solution.source))
            .chain(jury.map(|member| &mut member.source))
            .chain(&mut self.generators);
        sources.for_each(|source| source.include.extend_from_slice(folders));
        self
    }

    pub fn is_reference(&self, solution: &Solution) -> bool {
        self.reference.as_ref() == Some(&solution.name)
    }

    /// An interactor judges a solution alone, unless its log is to be compared.
    pub fn needs_no_answer(&self) -> bool {
        self.jury.is_interactive() && !self.jury.has_checker() && self.rule.standard.is_none()
    }

    /// Brings in the unselected solutions that are `wanted`, and names them.
    pub fn bring_in(&mut self, wanted: fn(&Self, &Solution) -> bool) -> Vec<String> {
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

    pub fn set_time_limit(&mut self, time: Duration) {
        self.limits.time = time;
        for solution in self.solutions.iter_mut().chain(&mut self.unselected) {
            solution.limits = solution.source.language.limits(self.limits);
        }
    }

    pub fn reported_limits(&self, solution: &Solution) -> OwnLimits {
        let Limits { time, memory, .. } = solution.limits;
        let has_more = time > self.limits.time || memory > self.limits.memory;
        OwnLimits {
            allowance: (self.judge.filter(|_| has_more)).map(|judge| judge.name.to_owned()),
            ..OwnLimits::of(&solution.limits)
        }
    }

    /// Says so if a judge would not let the solution use the streams or files that it did.
    pub fn file_warning(&self, solution: &Solution, used: Option<&NamedFiles>) -> Option<String> {
        let (name, stated, used) = (
            &solution.name,
            &self.files,
            used.cloned().unwrap_or_default(),
        );
        match (&used.input, &stated.output) {
            (Some(input), _)
                if used.input != stated.input && (stated.input.is_some() || is_private(input)) =>
            {
                Some(format!(
                    "{name} reads {input}, and a judge would not give it that file; if yours does, set `input_file`"
                ))
            }
            (_, Some(output)) if used.output != stated.output => Some(format!(
                "{name} does not write {output}, where a judge would look for its answer"
            )),
            _ => None,
        }
    }

    /// Those of the case, if it has its own.
    pub fn options_of<'a>(&'a self, case: Option<&'a Case>) -> &'a CaseOptions {
        let own = case.and_then(|case| case.options.as_deref());
        own.unwrap_or(&self.jury.options)
    }

    /// The cases that did not come from a search.
    pub fn samples(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| !case.was_found())
    }

    pub fn has_inferred_spec(&self) -> bool {
        self.spec.as_ref().is_some_and(|file| file.is_inferred)
    }

    /// The flag that infers its spec again, if bounds were pasted.
    pub fn constraints_flag(&self) -> Vec<String> {
        (self.spec.iter().flat_map(|file| file.constraints.clone())).collect()
    }

    pub fn no_case_found(&self) -> String {
        format!(
            "no case found: looked for inputs, such as NAME.in, in {}{}",
            self.searched_for_cases,
            self.why_no_samples()
        )
    }

    pub fn no_spec_found(&self) -> String {
        let file = show_path(&self.folder.join(SPEC_FILE));
        format!("no spec: describe the input in {file}, or pass --spec FILE")
    }

    pub fn no_inputs_found(&self) -> String {
        format!(
            "{}. There is no generator (--gen FILE) either, and no sample input to infer a spec from{}",
            self.no_spec_found(),
            self.why_no_samples()
        )
    }

    fn why_no_samples(&self) -> String {
        let statement = self.statement.as_ref();
        statement.map_or(String::new(), |it| format!("; {}", it.why_no_samples()))
    }

    /// What it took from its statement.
    pub fn statement_use(&self) -> Option<StatementUse> {
        self.statement.as_ref().map(|it| it.used.clone())
    }

    pub fn no_solution_found(&self) -> String {
        format!(
            "no solution found: looked in {}",
            self.searched_for_solutions
        )
    }
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub name: String,
    pub source: Source,
    /// The problem's, with what the judge allows its language.
    pub limits: Limits,
    pub expectation: Expectation,
    /// The command line asked for this solution in particular.
    pub is_named: bool,
}

impl Solution {
    /// The advice for one that times out beside others.
    pub const BRUTE_FORCE: &str =
        "if it is a brute force, name it with --reference, and it may time out";

    pub fn is_meant_right(&self) -> bool {
        self.expectation.is_meant_right()
    }

    /// Only solutions are submitted, so a generator keeps the language as it is without a judge.
    fn submit_to(&mut self, judge: Option<&'static Judge>, limits: Limits) {
        if let Some(judge) = judge {
            self.source.language = self.source.language.on(judge).into();
        }
        self.limits = self.source.language.limits(limits);
    }
}
