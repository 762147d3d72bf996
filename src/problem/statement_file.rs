//! A problem's statement: where it is found, and what the problem takes from it.

use std::path::{Path, PathBuf};

use super::cases::{Case, Content, clean, read_once};
use super::nearby::Nearby;
use super::settings::Settings;
use super::{Compare, Rerun};
use crate::blob::{Blob, save_file};
use crate::build::{Cache, Note};
use crate::error::{Error, IoContext, Result};
use crate::results::{StatedSample, StatementUse};
use crate::statement::{LARGEST, Refusal, Statement};
use crate::text::{decode, show_path};
use crate::units::{KB, MB, show_limit, to_ms};

#[derive(Clone, Debug)]
pub struct StatementFile {
    pub statement: Statement,
    /// `--statement` named it, so a fault in it is an error and not a warning.
    pub is_named: bool,
    /// What the problem has taken from it.
    pub used: StatementUse,
    /// Where another command can read it.
    path: PathBuf,
}

impl StatementFile {
    /// The one that `--statement` names. `-` is stdin.
    pub fn named(path: &Path) -> Result<Self> {
        let bytes = read_once(path)?;
        let is_stream = path == "-" || !path.is_file() || path.starts_with("/dev");
        let mut file = Self::read(&bytes, if is_stream { "stdin".as_ref() } else { path })?;
        if is_stream {
            file.path = keep_copy(&bytes)?;
        }
        file.is_named = true;
        Ok(file)
    }

    /// The one that lies in the folder under a usual name.
    pub fn in_folder(folder: &Path, warnings: &mut Vec<String>) -> Option<Self> {
        Self::found(Nearby::in_folders(&[folder]).statement(), None, warnings)
    }

    /// The `own` file, or else `fallback`. One that cannot be read gets a warning.
    pub(super) fn found(
        own: Option<&Path>,
        fallback: Option<&Content>,
        warnings: &mut Vec<String>,
    ) -> Option<Self> {
        let own = own.map(|file| Content::File(file.to_owned()));
        let content = own.as_ref().or(fallback)?;
        let read = (content.read()).and_then(|bytes| Self::read(&bytes, content.path()));
        read.map_err(|error| warnings.push(format!("{error}; it was not used")))
            .ok()
    }

    fn read(bytes: &Blob, path: &Path) -> Result<Self> {
        let file = show_path(path);
        let statement = Statement::read(&text_of(bytes, path)?).map_err(|it| refused(&file, it))?;
        let samples = statement.samples.iter().map(|it| StatedSample {
            input: it.input.clone(),
            output: it.output.clone(),
        });
        Ok(Self {
            used: StatementUse {
                file,
                samples: samples.collect(),
                ..StatementUse::default()
            },
            statement,
            is_named: false,
            path: path.to_owned(),
        })
    }

    /// Gives a problem what it lacks, and returns the flags that a rerun needs for the same.
    /// `has_inputs` says that the problem has its own spec or generator, and `is_judged` a checker.
    pub(super) fn apply(
        &mut self,
        has_inputs: bool,
        is_judged: bool,
        settings: &mut Settings,
        cases: &mut Vec<Case>,
        warnings: &mut Vec<String>,
    ) -> Vec<String> {
        self.used.is_outranked = has_inputs;
        // A problem that is set up already must not start to fail because a file lies beside it.
        let may_be_stricter = self.is_named || !has_inputs;
        self.complete(settings, may_be_stricter, is_judged);
        if may_be_stricter {
            self.add_samples(cases, warnings);
        }
        [self.flags(), self.flags_against_limits(settings)].concat()
    }

    /// Fills in what no flag and no setting has said.
    fn complete(&mut self, settings: &mut Settings, takes_limits: bool, is_judged: bool) {
        let (statement, used) = (&self.statement, &mut self.used);
        if takes_limits {
            let time = (statement.time_limit).filter(|_| settings.time_limit.is_none());
            let memory = (statement.memory_limit).filter(|_| settings.memory_limit.is_none());
            settings.time_limit = settings.time_limit.or(time);
            settings.memory_limit = settings.memory_limit.or(memory);
            (used.time_limit_ms, used.memory_limit_kb) =
                (time.map(to_ms), memory.map(|bytes| bytes / KB));
        }
        if is_judged
            || !matches!(
                settings.compare,
                None | Some(Compare::Tokens | Compare::Lines)
            )
        {
            return;
        }
        used.tolerance = statement.tolerance.filter(|_| settings.tolerance.is_none());
        used.ignore_case = statement.ignore_case && settings.ignore_case.is_none();
        used.any_answer.clone_from(&statement.any_answer);
        settings.tolerance = settings.tolerance.or(used.tolerance);
        settings.ignore_case = settings.ignore_case.or(used.ignore_case.then_some(true));
    }

    /// Makes its samples the cases, unless the problem has cases of its own.
    fn add_samples(&mut self, cases: &mut Vec<Case>, warnings: &mut Vec<String>) {
        let file = &self.used.file;
        if !cases.iter().all(Case::was_found) {
            return;
        } else if self.statement.is_interactive {
            return warnings.push(format!(
                "{file} is an interactive problem's, so its samples are dialogues and not cases"
            ));
        }
        warnings.extend(
            self.statement
                .warnings
                .iter()
                .map(|it| format!("{file}: {it}")),
        );
        let samples = (self.statement.samples.iter().zip(1..)).map(|(sample, number): (_, u32)| {
            let held = |text: &str, extension| Content::Held {
                label: Path::new(file).join(format!("sample{number}.{extension}")),
                bytes: text.into(),
            };
            let answer = sample.output.as_ref().map(|text| held(text, "out"));
            Case::new(format!("sample{number}"), held(&sample.input, "in"), answer)
        });
        cases.splice(..0, samples);
        self.used.are_samples_cases = !self.statement.samples.is_empty();
    }

    /// The flags with which `run` judges as this command does. It reads no statement unasked.
    pub(super) fn flags(&self) -> Vec<String> {
        match self.is_named || self.used.affects_verdicts() {
            true => Rerun::flag("--statement", &show_path(&self.path)),
            false => Vec::new(),
        }
    }

    /// The flags that keep a rerun from taking the limits that this command left aside.
    fn flags_against_limits(&self, settings: &Settings) -> Vec<String> {
        let (limits, mut flags) = (settings.limits(), Vec::new());
        if self.used.affects_verdicts() {
            if self.statement.time_limit.is_some() && settings.time_limit.is_none() {
                flags.extend(Rerun::flag("--time-limit", &show_limit(limits.time)));
            }
            if self.statement.memory_limit.is_some() && settings.memory_limit.is_none() {
                flags.extend(Rerun::flag(
                    "--memory-limit",
                    &format!("{}M", limits.memory / MB),
                ));
            }
        }
        flags
    }

    /// For a message that says that the problem has no case.
    pub(super) fn why_no_samples(&self) -> String {
        let file = &self.used.file;
        match self.statement.warnings.first() {
            _ if self.statement.is_interactive => format!("the samples in {file} are dialogues"),
            Some(warning) => format!("in {file}, {warning}"),
            None => format!("{file} has no sample: paste the whole page into it"),
        }
    }
}

/// A statement's bytes as text, in whatever encoding they were saved.
pub fn text_of(bytes: &Blob, path: &Path) -> Result<String> {
    if bytes.len() > LARGEST {
        return Err(refused(&show_path(path), Refusal::TooLong));
    }
    let cleaned = clean(bytes, path).map_err(|error| error.help(Refusal::NotText.help()))?;
    let bytes = cleaned.text.slice(0, usize::MAX).or_cannot("read", path)?;
    Ok(decode(&bytes).into_owned())
}

fn refused(file: &str, refusal: Refusal) -> Error {
    Error::new(format!("{file} {refusal}")).help(refusal.help())
}

/// A stream can be read only once, and the commands that repeat a failure need its text too.
fn keep_copy(bytes: &Blob) -> Result<PathBuf> {
    let digest = bytes.digest().map_err(Error::machine)?;
    let path = Cache::locate()?.note(Note::Statement, digest)?;
    save_file(&path, bytes)?;
    Ok(path)
}
