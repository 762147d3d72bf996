//! What the command line asks for.

use std::path::PathBuf;

use super::settings::Settings;

#[derive(Default)]
pub struct Request {
    pub targets: Vec<PathBuf>,
    pub solutions: Vec<String>,
    pub cases: Vec<String>,
    pub cases_folder: Option<PathBuf>,
    pub overrides: Settings,
    pub spec: Option<PathBuf>,
    pub statement: Option<PathBuf>,
    /// The group that new inputs are for.
    pub group: Option<String>,
    /// Where new cases go. If that is a group's folder, they are for that group.
    pub out: Option<PathBuf>,
    /// The job makes new inputs, so a statement or a brute force nearby is of use to it.
    pub makes_inputs: bool,
    /// Of the problems that are discovered in a folder, those with no case are wanted too.
    pub lists_all: bool,
    /// A file that belongs to no problem is still wanted.
    pub needs_no_case: bool,
    /// With no target, a folder that has only a spec or a generator is a problem too.
    pub needs_no_solution: bool,
    /// No solution is meant to fail.
    pub must_pass: bool,
    /// One process may run a program on many inputs.
    pub reuse: bool,
    /// Keep every run's texts even without `--html`, since `merge` may make a page later.
    pub keeps_details: bool,
    /// The flags behind the fields above that a rerun must repeat.
    pub flags: Vec<String>,
}

impl Request {
    /// `--gen` overrides `--set generator=`.
    pub fn set_generator(&mut self, flag: Option<&PathBuf>) {
        self.overrides.generator = flag.cloned().or(self.overrides.generator.take());
    }

    /// The flags say where inputs come from.
    pub(super) fn has_own_inputs(&self) -> bool {
        let generator = self.overrides.generator.as_ref();
        self.spec.is_some() || generator.is_some_and(|file| file != "")
    }
}
