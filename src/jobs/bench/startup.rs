//! Measures what it costs to start a solution: with an empty program in its language or, where
//! none is known, with the solution itself on the smallest input.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use super::input::BenchInput;
use super::scaling::legal;
use super::slow_inputs::{Maker, SlowInputs};
use super::timer::Timer;
use super::workload::Workload;
use crate::blob::Blob;
use crate::build::{Program, Source};
use crate::error::{Error, Result, UnlessCancelled};
use crate::exec::Task;
use crate::judge::bad_ending;
use crate::results::StartupProbe;
use crate::spec::SizeLevel;
use crate::units::to_ms;

/// By the name of the language. C++ has its streams, since loading them is most of its cost.
const EMPTY_PROGRAMS: [(&str, &str); 9] = [
    ("c", "int main(void) { return 0; }\n"),
    (
        "cpp",
        "#include <iostream>\nint main() { std::cout.flush(); }\n",
    ),
    ("rust", "fn main() {}\n"),
    ("python", "pass\n"),
    ("pypy", "pass\n"),
    (
        "java",
        "public class Main { public static void main(String[] words) {} }\n",
    ),
    ("kotlin", "fun main() {}\n"),
    ("javascript", ";\n"),
    ("go", "package main\n\nfunc main() {}\n"),
];

/// On a larger input, a solution does more than start.
const LARGEST_SMALL_INPUT: u64 = 1024;

pub(super) struct Probes {
    programs: Vec<Option<Program>>,
    /// For each solution, an index into `programs`.
    program_of: Vec<Option<usize>>,
    smallest: Option<Arc<BenchInput>>,
}

impl Probes {
    pub fn build(timer: &Timer) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(Error::machine)?;
        let (mut sources, mut kinds, mut program_of) = (Vec::new(), Vec::new(), Vec::new());
        for timed in &timer.solutions {
            let source = &timed.solution.source;
            let Some(text) = empty_program(source) else {
                program_of.push(None);
                continue;
            };
            let kind = (&source.language.name, text);
            let known = kinds.iter().position(|other| *other == kind);
            program_of.push(Some(known.unwrap_or(kinds.len())));
            if known.is_none() {
                let home = folder.path().join(kinds.len().to_string());
                sources.push(write_like(source, &home, &kind.1).map_err(Error::machine)?);
                kinds.push(kind);
            }
        }
        let sources: Vec<&Source> = sources.iter().collect();
        let builds = (timer.session)
            .build(timer.problem, &sources, &mut Vec::new())
            .unless_cancelled()?;
        Ok(Self {
            programs: builds.into_iter().flatten().map(Result::ok).collect(),
            program_of,
            smallest: None,
        })
    }

    /// Finds an input for those that have no empty program. It must be smaller than the work.
    pub fn or_smallest_input(
        mut self,
        timer: &mut Timer,
        workload: &Workload,
        search: Option<&mut SlowInputs>,
    ) -> Result<Self> {
        if (workload.finishers.iter()).all(|&who| self.program(who).is_some()) {
            return Ok(self);
        }
        let mut candidates = workload.inputs.clone();
        if let Some(search) = search
            && let Maker::Spec(generator) = search.maker
        {
            let made = generator.at_size(search.seed, SizeLevel::BOTTOM);
            candidates.extend(legal(timer, search, made)?);
        }
        let bytes = |input: &Arc<BenchInput>| input.bytes();
        let largest = workload.inputs.iter().map(bytes).max().unwrap_or(0);
        self.smallest = (candidates.into_iter().min_by_key(bytes))
            .filter(|it| bytes(it) <= LARGEST_SMALL_INPUT && bytes(it) < largest);
        Ok(self)
    }

    fn program(&self, who: usize) -> Option<&Program> {
        self.programs.get(self.program_of[who]?)?.as_ref()
    }

    pub fn kind(&self, who: usize) -> StartupProbe {
        match self.program(who) {
            Some(_) => StartupProbe::EmptyProgram,
            None => StartupProbe::SmallestInput,
        }
    }

    /// Milliseconds for one start. `None` if that cannot be measured.
    pub fn measure(&self, timer: &mut Timer, who: usize) -> Result<Option<f64>> {
        let timed = &timer.solutions[who];
        let Some(program) = self.program(who) else {
            return Ok(match &self.smallest {
                Some(input) if !timed.is_stopped => timer.time(input, who)?,
                _ => None,
            }
            .map(|reading| reading.cpu_ms));
        };
        let (input, limits) = (Blob::empty(), &timed.solution.limits);
        let task = Task::new(program, &input, limits);
        let outcome = timer
            .session
            .runner()
            .run(&task, timer.session.cancelled)
            .unless_cancelled()?;
        Ok((outcome.filter(|it| bad_ending(it, limits).is_none())).map(|it| to_ms(it.cpu)))
    }
}

/// For a script, that is its `#!` line.
fn empty_program(source: &Source) -> Option<String> {
    if !source.language.is_executable() {
        let row = EMPTY_PROGRAMS
            .iter()
            .find(|row| row.0 == source.language.name);
        return row.map(|(_, text)| (*text).to_owned());
    }
    let mut head = Vec::new();
    let file = File::open(&source.path).ok()?;
    file.take(256).read_to_end(&mut head).ok()?;
    let line = head.split_inclusive(|&byte| byte == b'\n').next()?;
    let line = str::from_utf8(line).ok()?;
    (line.starts_with("#!") && line.ends_with('\n')).then(|| line.to_owned())
}

fn write_like(model: &Source, folder: &Path, text: &str) -> io::Result<Source> {
    let extension = model.language.extensions.first().map_or("", String::as_str);
    let path = folder.join("Main").with_extension(extension);
    std::fs::create_dir(folder)?;
    File::create_new(&path)?.write_all(text.as_bytes())?;
    crate::sys::make_executable(&path)?;
    Ok(Source::new(path, model.language.clone()))
}
