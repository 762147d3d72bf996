//! The problem that `add` writes to, and the name that the new case gets in it.

use std::fs;
use std::path::PathBuf;

use super::establish::establish;
use crate::blob::Blob;
use crate::error::{Error, IoContext, Result};
use crate::problem::{Home, Problem, Solution, is_name_free, is_plain_name};
use crate::text::show_path;

pub struct Recipient {
    pub problem: Problem,
    /// If the problem has no folders yet, the workspace that is to hold them.
    pub(super) home: Option<Home>,
    wanted_name: Option<String>,
    is_answered_by_reference: bool,
}

impl Recipient {
    pub fn new(
        problem: Problem,
        home: Option<Home>,
        wanted_name: Option<&str>,
        is_answered_by_reference: bool,
    ) -> Result<Self> {
        let wanted_name = wanted_name.map(|name| name.strip_suffix(".in").unwrap_or(name));
        if let Some(name) = wanted_name.filter(|name| !is_plain_name(name)) {
            let error = Error::new(format!("`{name}` cannot be a case's name"));
            return Err(error.help("give a plain name, such as all-equal, and no path"));
        }
        if is_answered_by_reference && problem.jurors.interactor.is_some() {
            let error = Error::new(format!("{} is interactive", problem.name));
            return Err(error.help("its interactor judges, so leave out --from"));
        }
        Ok(Self {
            problem,
            home,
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

    /// Before the input is known. A case that has no answer may be coming again to get one.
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

    /// Saves the input under a name that nothing else pairs with. Gives that name, and the file.
    pub(super) fn save_input(&self, input: &Blob) -> Result<(String, PathBuf)> {
        self.check_name()?;
        let folder = &self.problem.folder;
        match &self.home {
            Some(home) if !folder.is_dir() => establish(home, &self.problem.name, &[], &[])?,
            _ => fs::create_dir_all(folder).or_cannot("create", folder)?,
        }
        let numbered = (1_u64..).map(|number| format!("added-{number}"));
        let mut numbered = numbered.filter(|name| self.is_free(name));
        loop {
            let name = self.wanted_name.clone().or_else(|| numbered.next());
            let name = name.unwrap_or_default();
            let path = folder.join(format!("{name}.in"));
            // Another `add` may have taken the name just now.
            if input.put(&path).or_cannot("write", &path)? {
                return Ok((name, path));
            } else if self.wanted_name.is_some() {
                return Err(self.taken(&name));
            }
        }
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
