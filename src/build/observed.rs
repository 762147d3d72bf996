//! Observed builds, which report the blocks that a run reaches and the values that it compares.

use std::ffi::OsString;

use super::builder::Builder;
use super::command::run_tool;
use super::languages::Family;
use super::template::Template;
use super::toolchain::Driver;
use super::{Language, Program, Source};

/// The answers to this many fit into what is kept of a tool's output.
const ADDRESSES_AT_ONCE: usize = 250;

/// What an observed build is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Observed {
    /// It is optimised, and shares the ordinary build's precompiled header.
    ForSearch,
    /// It is not optimised, so each block can be traced to its line.
    ForLines,
}

impl Observed {
    /// Changes the flags that a precompiled header depends on.
    pub(super) fn apply_to(self, command: &mut Template, driver: Driver) {
        if self == Self::ForLines {
            (command.words).retain(|word| !word.starts_with("-O") && !word.starts_with("-flto"));
            let flags = match driver {
                Driver::Rustc => "-Copt-level=0 -Cdebuginfo=1 -Cstrip=none -Coverflow-checks=off",
                _ => "-O0 -gdwarf-4 -g1",
            };
            command.words.extend(flags.split(' ').map(Into::into));
        }
    }

    /// Adds the flags that it does not depend on.
    pub(super) fn instrument(self, command: &mut Vec<OsString>, driver: Driver) {
        let flags = match driver {
            Driver::Rustc => {
                "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
                 -Cllvm-args=-sanitizer-coverage-trace-pc \
                 -Cllvm-args=-sanitizer-coverage-trace-compares \
                 -Cllvm-args=-sanitizer-coverage-prune-blocks=0 -Ccodegen-units=1"
            }
            Driver::Clang => {
                "-fsanitize-coverage=trace-pc,trace-cmp,no-prune -fno-sanitize-link-runtime"
            }
            _ => "-fsanitize-coverage=trace-pc,trace-cmp",
        };
        command.extend(flags.split(' ').map(Into::into));
        if self == Self::ForLines {
            command.retain(|word| word != "-s");
        }
    }
}

impl Source {
    /// The same source, to be built observed. `None` if its language cannot be.
    pub fn observed(&self, purpose: Observed) -> Option<Self> {
        let observed = match self.language.row.family {
            Family::C | Family::Python => Some(purpose),
            Family::Rust if self.as_cargo_project().is_none() => Some(purpose),
            _ => return None,
        };
        let language = Language {
            checks: None,
            observed,
            ..Language::clone(&self.language)
        };
        Some(Self {
            language: language.into(),
            ..self.clone()
        })
    }
}

impl Builder<'_> {
    /// The line of the solution's first file at which each block starts, if it lies in that file.
    /// `None` if `addr2line` is needed and missing.
    pub fn lines_of(
        &self,
        program: &Program,
        language: &Language,
        blocks: &[u64],
    ) -> Option<Vec<Option<u32>>> {
        if language.row.family == Family::Python {
            return Some(blocks.iter().map(|it| Some((it >> 8) as u32)).collect());
        }
        let tool = self.tool("addr2line|llvm-addr2line", language).ok()?;
        let line_in = |answer: &str| {
            let (file, line) = answer.split(" (").next()?.rsplit_once(':')?;
            let is_first = program.own_file(file)? == program.layout.first_file()?;
            line.parse().ok().filter(|&line| is_first && line > 0)
        };
        let mut lines = Vec::new();
        for blocks in blocks.chunks(ADDRESSES_AT_ONCE) {
            let mut command: Vec<OsString> = vec![(&tool.path).into(), "-s".into(), "-e".into()];
            command.push(program.layout.binary().into());
            // A block is known by where its call returns to. The byte before is in the call.
            command.extend((blocks.iter()).map(|it| format!("{:x}", it.saturating_sub(1)).into()));
            let said = run_tool(command, &program.layout.products, &[], self.cancelled).ok()?;
            let mut answers = said.lines();
            lines.extend(blocks.iter().map(|_| line_in(answers.next()?)));
        }
        Some(lines)
    }
}
