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
    /// Without `statement`, one beside the cases or in a package is used.
    pub finds_statement: bool,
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
