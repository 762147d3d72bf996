//! Reads reports, and makes sure that they are all the shards of one command.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::error::{Error, Result};
use crate::problem::read_once;
use crate::results::{Report, SCHEMA, ShardMark, Status};
use crate::text::{decode, list, show_path};
use crate::units::{GB, show_size};

const LARGEST: u64 = GB;
const HOW_TO_MAKE: &str = "give it what `run`, `stress` or `bench` printed under --format json";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Run,
    Stress,
    Bench,
}

pub(super) struct Part {
    pub kind: Kind,
    file: String,
    text: String,
    mark: Option<ShardMark>,
}

/// The fields that tell one command's problems from another's.
#[derive(Deserialize)]
struct Outline {
    #[serde(default)]
    status: Status,
    results: Option<IgnoredAny>,
    timings: Option<IgnoredAny>,
    failures: Option<IgnoredAny>,
}

/// Reads the reports. The result is in the order of the shards, and is never empty.
pub(super) fn read_set(files: &[PathBuf]) -> Result<Vec<Part>> {
    let mut parts: Vec<Part> = files
        .iter()
        .map(|it| Part::read(it))
        .collect::<Result<_>>()?;
    if let [Part { mark: None, .. }] = parts[..] {
        return Ok(parts);
    }
    parts.sort_by_key(|part| part.mark.as_ref().map(|mark| mark.shard.index));
    let marked = parts.iter().map(|part| {
        let error = Error::new(format!("{} does not belong: it is no shard", part.file));
        let mark = part.mark.as_ref();
        mark.map(|mark| (&*part.file, mark))
            .ok_or_else(|| error.help("leave it out; an earlier merge's output is none either"))
    });
    check_complete(&marked.collect::<Result<Vec<_>>>()?)?;
    Ok(parts)
}

/// `shards` are files with their marks, in order.
fn check_complete(shards: &[(&str, &ShardMark)]) -> Result<()> {
    let is_kin = |a: &ShardMark, b: &ShardMark| {
        (a.shard.count, &a.fingerprint) == (b.shard.count, &b.fingerprint)
    };
    let kin_of = |mark: &ShardMark| shards.iter().filter(|it| is_kin(it.1, mark)).count();
    let usual = shards.iter().rev().max_by_key(|(_, mark)| kin_of(mark));
    let (model, usual) = usual.ok_or_else(|| Error::new("no report to merge").help(HOW_TO_MAKE))?;
    if let Some((file, odd)) = shards.iter().find(|(_, mark)| !is_kin(mark, usual)) {
        let why = match odd.shard.count == usual.shard.count {
            true => "its command, seed, settings, cases or solutions are not the same".to_owned(),
            false => format!("it is shard {}, and that is {}", odd.shard, usual.shard),
        };
        return Err(
            Error::new(format!("{file} does not belong with {model}: {why}"))
                .help("run every shard with one command and one crosscheck, on the same files"),
        );
    }
    if let Some([(one, mark), (other, _)]) = shards
        .windows(2)
        .find(|pair| pair[0].1.shard == pair[1].1.shard)
    {
        let error = Error::new(format!("{one} and {other} are both shard {}", mark.shard));
        return Err(error.help("leave one out"));
    }
    let is_missing = |index: &u32| shards.iter().all(|(_, mark)| mark.shard.index != *index);
    let missing = (1..=usual.shard.count).filter(is_missing);
    let missing = Vec::from_iter(missing.map(|index| format!("{index}/{}", usual.shard.count)));
    match &missing[..] {
        [] => Ok(()),
        [only] => {
            Err(Error::new(format!("shard {only} is missing")).help("run it, and add its report"))
        }
        _ => Err(
            Error::new(format!("shards {} are missing", list(&missing, 10)))
                .help("run them, and add their reports"),
        ),
    }
}

impl Part {
    fn read(path: &Path) -> Result<Self> {
        let (file, blob) = (show_path(path), read_once(path)?);
        if blob.len() > LARGEST {
            let error = Error::new(format!("{file} is larger than {}", show_size(LARGEST)));
            return Err(error.help("use more shards"));
        } else if blob.is_blank().map_err(Error::machine)? {
            let error = Error::new(format!("{file} is empty"));
            return Err(error.help("if a shard wrote it, that shard did not finish: run it again"));
        }
        let bytes = blob.slice(0, usize::MAX).map_err(Error::machine)?;
        let mut part = Self {
            kind: Kind::Run,
            text: decode(&bytes).into_owned(),
            file,
            mark: None,
        };
        let report: Report<Outline> = part.parse()?;
        let file = &part.file;
        if report.schema != SCHEMA {
            let error = Error::new(format!("{file} has schema {}", report.schema));
            return Err(error.help("merge it with the crosscheck that wrote it"));
        } else if report.status == Status::Interrupted {
            return Err(Error::new(format!("{file} was interrupted")).help("run it again"));
        }
        part.kind = match (report.problems.first(), &report.error) {
            (Some(first), _) if first.results.is_some() => Kind::Run,
            (Some(first), _) if first.timings.is_some() && report.shard.is_none() => Kind::Bench,
            (Some(first), _) if first.failures.is_some() => Kind::Stress,
            (None, Some(error)) => {
                let error = Error::new(format!("{file} holds only an error: {error}"));
                return Err(error.help("mend that, and run it again"));
            }
            _ => return Err(part.damaged("it has no results")),
        };
        if (report.shard.as_ref()).is_some_and(|mark| !mark.shard.is_possible()) {
            return Err(part.damaged("there is no such shard"));
        }
        if report.problems.iter().any(|it| it.status > report.status) {
            return Err(part.damaged("its status is not that of its problems"));
        }
        part.mark = report.shard;
        Ok(part)
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.text).map_err(|cause| self.damaged(cause))
    }

    pub fn damaged(&self, why: impl Display) -> Error {
        Error::new(format!(
            "{} is no report that can be merged: {why}",
            self.file
        ))
        .help(HOW_TO_MAKE)
    }
}
