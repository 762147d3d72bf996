//! Fits a judge's command to the compiler that is installed, and tells that compiler's gaps from
//! a source's faults.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use super::BuildFailure;
use super::cache::{Cache, Input, KeyHasher};
use super::command::run_tool;
use super::judges::JudgeFeature;
use super::toolchain::Tool;
use crate::error::{Error, IoContext};
use crate::sys;

const PRODUCT: &str = if cfg!(windows) { "empty.exe" } else { "empty" };

/// What `-march=native` means on this machine. Other machines may share the cache.
pub(super) static PROCESSOR: LazyLock<Option<String>> = LazyLock::new(sys::processor);

pub(super) fn is_for_this_processor(flag: &str) -> bool {
    flag.ends_with("=native")
}

/// Finds out which flags and features a compiler has.
pub(super) struct Prober<'a> {
    pub tool: &'a Tool,
    pub cache: &'a Cache,
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Prober<'_> {
    /// A built-in command's arguments, with one flag chosen from each `a|b`.
    pub fn choose_flags(
        &self,
        words: &[String],
        warnings: &mut Vec<String>,
    ) -> Result<Vec<String>, BuildFailure> {
        let mut settled = Vec::new();
        for word in words {
            let wanted = word.split('|').next().unwrap_or(word);
            if is_for_this_processor(wanted) && PROCESSOR.is_none() {
                continue;
            }
            let choices = with_older_standard(word);
            let flag = self.first_accepted(&choices)?;
            if flag.is_empty() {
                continue;
            }
            if flag != wanted {
                warnings.push(format!(
                    "{} does not know the judge's {wanted}, so {flag} stands in and verdicts may \
                     differ; install a newer compiler",
                    self.tool.path.display()
                ));
            }
            settled.push(flag.to_owned());
        }
        Ok(settled)
    }

    /// Decides whether a compile error comes from the source or from lacking one of the judge's
    /// `extras`.
    pub fn explain_rejection(
        &self,
        said: String,
        extras: &[JudgeFeature],
        warnings: &mut Vec<String>,
    ) -> BuildFailure {
        let complaint = first_complaint(&said);
        for extra in extras.iter().filter(|extra| complaint.contains(extra.sign)) {
            let JudgeFeature { name, remedy, .. } = extra;
            match extra.probe.map_or(Ok(false), |flag| self.accepts_now(flag)) {
                Ok(true) => {}
                Ok(false) if extra.is_conclusive => {
                    let message = format!("the judge has {name}, which was not found; {remedy}");
                    return BuildFailure::NoToolchain(message);
                }
                Ok(false) => warnings.push(format!(
                    "{} lacks {name} that the judge has, so a CE here may compile there; {remedy}",
                    self.tool.path.display()
                )),
                Err(failure) => return failure,
            }
        }
        BuildFailure::Rejected(said)
    }

    /// The first of `a|b` that the compiler accepts. The last choice is not tested.
    fn first_accepted<'w>(&self, mut choices: &'w str) -> Result<&'w str, BuildFailure> {
        while let Some((flag, rest)) = choices.split_once('|') {
            if self.accepts(flag)? {
                return Ok(flag);
            }
            choices = rest;
        }
        Ok(choices)
    }

    /// The answer is cached, so an unchanged run starts no compiler.
    fn accepts(&self, flag: &str) -> Result<bool, BuildFailure> {
        let mut key = KeyHasher::new("flag");
        key.add(&self.tool.identity).add(flag);
        let entry = self.cache.entry(key.finish(), self.cancelled, |folder| {
            match self.try_flag(flag, folder) {
                // A failure that does not name the flag may be temporary, so it is not cached.
                Err(BuildFailure::Rejected(said)) if names_flag(&said, flag) => Ok(Vec::new()),
                result => result.map(|()| Vec::<Input>::new()),
            }
        });
        match entry {
            Ok(entry) => Ok(entry.folder.join(PRODUCT).exists()),
            Err(BuildFailure::Rejected(_)) => Ok(false),
            Err(failure) => Err(failure),
        }
    }

    /// This is never cached, since a library can be installed or removed while the compiler stays
    /// the same.
    fn accepts_now(&self, flag: &str) -> Result<bool, BuildFailure> {
        let folder = tempfile::tempdir().map_err(Error::machine)?;
        match self.try_flag(flag, folder.path()) {
            Err(BuildFailure::Rejected(_)) => Ok(false),
            result => result.map(|()| true),
        }
    }

    fn try_flag(&self, flag: &str, folder: &Path) -> Result<(), BuildFailure> {
        let source = folder.join("empty.cpp");
        fs::write(&source, "int main() {}\n").or_cannot("write", &source)?;
        let mut command = vec![OsString::from(&self.tool.path), source.into()];
        command.extend([flag, "-o", PRODUCT].map(OsString::from));
        run_tool(command, folder, &[], self.cancelled).map(drop)
    }
}

/// The g++ that many Windows users have is version 4.9 or 6, which knows nothing after these.
fn with_older_standard(word: &str) -> String {
    match word.strip_prefix("-std=").filter(|_| cfg!(windows)) {
        Some(standard) if standard.contains("++") => format!("{word}|-std=gnu++1z|-std=gnu++1y"),
        Some(_) => format!("{word}|-std=gnu11"),
        None => word.to_owned(),
    }
}

/// Where OpenMP's library is missing, the complaint names only that.
fn names_flag(said: &str, flag: &str) -> bool {
    said.contains(&flag[2..])
        || (flag == "-fopenmp"
            && ["-lomp", "libomp", "gomp"]
                .iter()
                .any(|name| said.contains(name)))
}

/// The first error without its place or quotes. What follows it may cite any line of the source.
fn first_complaint(said: &str) -> String {
    let mut errors =
        (said.lines()).filter_map(|line| line.split_once("error:").or(line.split_once("error[")));
    errors
        .next()
        .map_or(String::new(), |(_, rest)| rest.replace('\'', ""))
}
