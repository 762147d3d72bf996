//! A session on fake runners, and a workspace for it, for quick unit tests.

use std::fs;

use tempfile::TempDir;

use super::{Session, Settings};
use crate::build::{Builder, Cache};
use crate::exec::fake::{Behaviour, FakeRunner};
use crate::problem::{self, Problem, Request};
use crate::results::Event;

/// Each input is one number.
pub struct FakeWorkspace(TempDir);

impl FakeWorkspace {
    /// A solution's source ends in its name, by which the fake runner knows it.
    pub fn new(solutions: &[&str]) -> Self {
        let workspace = Self(TempDir::new().unwrap());
        for name in solutions {
            workspace.write(&format!("solutions/{name}.fake"), &format!("I am {name}"));
        }
        let language = "[language.fake]\nextensions = ['fake']\nrun = '{source}'";
        workspace.write("crosscheck.toml", language);
        workspace.write("cases/input.spec", "n: int(1, 1000)");
        workspace
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join("w").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn problem(&self) -> Problem {
        let request = Request {
            targets: vec![self.0.path().join("w")],
            ..Request::default()
        };
        problem::load(&request).unwrap().remove(0)
    }

    pub fn session(&self, threads: usize, behaviour: Behaviour) -> Session<'static> {
        self.session_with(threads, behaviour, &|_| {}, &|| false)
    }

    pub fn session_with<'a>(
        &self,
        threads: usize,
        behaviour: Behaviour,
        emit: &'a (dyn Fn(Event) + Sync),
        cancelled: &'a (dyn Fn() -> bool + Sync),
    ) -> Session<'a> {
        let settings = Settings {
            jobs: Some(threads),
            no_sandbox: true,
            no_explain: true,
            ..Settings::default()
        };
        let builder = Builder::new(Cache::at(self.0.path().join("cache")), cancelled);
        Session::with_runners(settings, builder, emit, cancelled, |_| {
            Box::new(FakeRunner(behaviour))
        })
        .unwrap()
    }
}
