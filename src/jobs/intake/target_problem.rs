//! The problem that `add` writes to, and the name that the new case gets in it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::create_problem::create_problem;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::problem::{
    Case, Content, Destination, Problem, Solution, WorkspaceRoot, is_name_free, is_plain_name,
};
use crate::text::show_path;

pub struct TargetProblem {
    pub problem: Problem,
    /// If the problem has no folders yet, the workspace that is to hold them.
    pub(super) home: Option<WorkspaceRoot>,
    /// The case is one that a search found.
    pub is_counterexample: bool,
    owner: Option<String>,
    wanted_name: Option<String>,
    is_answered_by_reference: bool,
}

impl TargetProblem {
    pub fn new(
        Destination {
            problem,
            home,
            owner,
        }: Destination,
        wanted_name: Option<&str>,
        is_answered_by_reference: bool,
    ) -> Result<Self> {
        let wanted_name = wanted_name.map(|name| name.strip_suffix(".in").unwrap_or(name));
        if let Some(name) = wanted_name.filter(|name| !is_plain_name(name)) {
            let error = Error::new(format!("`{name}` cannot be a case's name"));
            return Err(error.help("give a plain name, such as all-equal, and no path"));
        }
        if is_answered_by_reference && problem.jury.interactor.is_some() {
            let error = Error::new(format!("{} is interactive", problem.name));
            return Err(error.help("its interactor judges, so leave out --from"));
        }
        Ok(Self {
            problem,
            home,
            is_counterexample: false,
            owner,
            wanted_name: wanted_name.map(str::to_owned),
            is_answered_by_reference,
        })
    }

    pub fn description(&self) -> String {
        match self.home {
            Some(_) => format!("the new problem {}", self.problem.name),
            None => self.problem.name.clone(),
        }
    }

    /// The solution that is to give the answer.
    pub fn answerer(&self) -> Option<&Solution> {
        let problem = &self.problem;
        let mut all = problem.solutions.iter().chain(&problem.unselected);
        all.find(|solution| self.is_answered_by_reference && problem.is_reference(solution))
    }

    /// Checks the name before the input is read. The name of a case without an answer is allowed,
    /// since the user may be adding that answer.
    pub fn check_name_early(&self) -> Result<()> {
        let mut unanswered = self.problem.cases.iter().filter(|it| it.answer.is_none());
        match unanswered.any(|case| Some(&case.name) == self.wanted_name.as_ref()) {
            true => Ok(()),
            false => self.check_name(),
        }
    }

    fn check_name(&self) -> Result<()> {
        match &self.wanted_name {
            Some(name) if !self.is_free(name) => Err(self.taken(name)),
            _ => Ok(()),
        }
    }

    /// Makes the folders of a new problem, with the case in them, and gives the case's name.
    /// `None` if they are there already, perhaps from another `add` just now.
    pub(super) fn create_with_case(
        &self,
        input: &Blob,
        answer: Option<&Blob>,
    ) -> Result<Option<String>> {
        let folder = &self.problem.folder;
        let Some(home) = self.home.as_ref().filter(|_| !folder.is_dir()) else {
            return Ok(None);
        };
        let name = self.free_name()?;
        let mut files = vec![(format!("{name}.in"), input.clone())];
        files.extend(answer.map(|answer| (format!("{name}.out"), answer.clone())));
        match create_problem(home, &self.problem.name, &files, &[]) {
            Err(_) if folder.is_dir() => Ok(None),
            made => made.map(|()| Some(name)),
        }
    }

    /// Until a round's source has a case of its own, `found/` would belong to all its neighbours.
    pub(super) fn saves_as_found(&self) -> bool {
        self.is_counterexample && self.owner.is_none()
    }

    /// A name that would not pair with any existing file.
    pub(super) fn free_name(&self) -> Result<String> {
        self.check_name()?;
        let prefix = self.owner.as_deref().unwrap_or("added");
        let mut numbered = (1_u64..).map(|number| format!("{prefix}-{number}"));
        let name = self.wanted_name.clone();
        Ok((name.or_else(|| numbered.find(|name| self.is_free(name)))).unwrap_or_default())
    }

    /// The problem's cases, with what another `add` has saved since it was loaded.
    pub(super) fn current_cases(&self) -> Vec<Case> {
        let mut cases = self.problem.cases.clone();
        let known = BTreeSet::from_iter(self.problem.cases.iter().map(|it| it.input.path()));
        let is_input =
            |file: &Path| file.extension().is_some_and(|it| it == "in") && file.is_file();
        let files = fs::read_dir(&self.problem.folder)
            .into_iter()
            .flatten()
            .flatten();
        for file in files.map(|entry| entry.path()) {
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            // In a round's folder, the other cases belong to other sources.
            let is_ours = (self.owner.iter()).all(|owner| name.starts_with(&format!("{owner}-")));
            if is_ours && is_input(&file) && is_plain_name(&name) && !known.contains(&*file) {
                let mut case = Case::new(&*name, Content::File(file.clone()), None);
                case.is_exact = self.problem.rule.is_exact();
                cases.push(case);
            }
        }
        for case in cases.iter_mut().filter(|case| case.answer.is_none()) {
            let (input, out) = (case.input.path(), case.input.path().with_extension("out"));
            case.answer = (is_input(input) && out.is_file()).then_some(Content::File(out));
        }
        cases
    }

    fn is_free(&self, name: &str) -> bool {
        let Problem { folder, cases, .. } = &self.problem;
        !cases.iter().any(|it| it.name.eq_ignore_ascii_case(name)) && is_name_free(folder, name)
    }

    fn taken(&self, name: &str) -> Error {
        let folder = show_path(&self.problem.folder);
        Error::new(format!("the name `{name}` is taken in {folder}/"))
            .help("choose another with --name")
    }
}
