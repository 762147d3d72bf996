//! The flags that say where new inputs come from, and what becomes of a failing one.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};

use super::shared::Reuse;
use crate::error::Result;
use crate::infer::Pasted;
use crate::jobs::searching::Options;
use crate::problem::{Request, Rerun, read_file, statement_text};
use crate::spec::Narrowing;
use crate::statement::Statement;
use crate::units::parse_time;

#[derive(Args)]
pub struct Inputs {
    #[command(flatten)]
    source: InputSource,

    /// Draw every value uniformly, and not in the styles that find bugs
    #[arg(long)]
    uniform: bool,

    /// Start at this input of the stream
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..1 << 60))]
    from: Option<u64>,

    /// Stop after this many distinct inputs
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub count: Option<u64>,

    /// Stop each problem after this long [default for stress: 10s, unless --count is given]
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
}

#[derive(Args)]
pub struct InputSource {
    /// The input format, in place of the problem's input.spec
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,

    /// A program that prints one input for the seed in its first argument
    #[arg(long = "gen", value_name = "FILE")]
    generator: Option<PathBuf>,

    #[command(flatten)]
    limits: Limits,

    /// Keep to the bounds of this group of the problem's cases
    #[arg(long, value_name = "NAME")]
    group: Option<String>,

    #[command(flatten)]
    statement: StatementFlag,

    #[command(flatten)]
    constraints: Constraints,

    /// The stream of inputs to use [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    reuse: Reuse,
}

#[derive(Args)]
pub struct Limits {
    /// Keep a named value of the spec at or over a bound, as in n=1000 (repeatable)
    #[arg(long = "min", value_name = "NAME=N", value_parser = parse_bound)]
    minima: Vec<(String, i128)>,

    /// Keep a named value of the spec at or under a bound, as in n=8 (repeatable)
    #[arg(long = "max", value_name = "NAME=N", value_parser = parse_bound)]
    maxima: Vec<(String, i128)>,

    #[command(flatten)]
    require: Require,
}

#[derive(Args)]
pub struct Require {
    /// Add a condition to the spec, as in 'n >= 3' or 'sorted(a)' (repeatable)
    #[arg(long = "require", value_name = "CONDITION", allow_hyphen_values = true)]
    pub conditions: Vec<String>,
}

impl Limits {
    pub fn narrowing(&self) -> Narrowing {
        Narrowing {
            minima: self.minima.clone(),
            maxima: self.maxima.clone(),
            ..self.require.narrowing()
        }
    }

    /// As a command that repeats the search needs them.
    pub fn flags(&self) -> impl Iterator<Item = String> {
        let narrowing = self.narrowing();
        let bounds = (narrowing.bounds())
            .flat_map(|(name, side, bound)| Rerun::flag(side.flag(), &format!("{name}={bound}")));
        Vec::from_iter(bounds)
            .into_iter()
            .chain(self.require.flags())
    }
}

impl Require {
    pub fn narrowing(&self) -> Narrowing {
        Narrowing {
            conditions: self.conditions.clone(),
            ..Narrowing::default()
        }
    }

    pub fn flags(&self) -> impl Iterator<Item = String> {
        (self.conditions.iter()).flat_map(|condition| Rerun::flag("--require", condition))
    }
}

#[derive(Args)]
pub struct StatementFlag {
    /// The problem's page as text, Markdown, HTML or LaTeX: its samples, limits and bounds are used; `-` is stdin
    #[arg(long, value_name = "FILE")]
    pub statement: Option<PathBuf>,
}

impl StatementFlag {
    /// Without the flag, a statement beside the cases is used.
    pub fn apply(&self, request: &mut Request) {
        request.statement.clone_from(&self.statement);
        request.makes_inputs = true;
    }
}

#[derive(Args)]
pub struct Constraints {
    /// Bounds pasted from the statement, for an inferred spec; `-` reads them from stdin
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    constraints: Option<String>,

    /// Keep to this subtask of the statement [default: the widest bounds of all]
    #[arg(long, value_name = "N")]
    subtask: Option<usize>,
}

impl Constraints {
    pub fn read(&self) -> Result<Option<Pasted>> {
        let text = match self.constraints.as_deref() {
            None if self.subtask.is_none() => return Ok(None),
            None => String::new(),
            Some("-") => statement_text(&read_file("-".as_ref())?, "stdin".as_ref())?,
            Some(text) => text.to_owned(),
        };
        // Where no input section is found, each sentence is still tried, and quoted if it is no bound.
        let input = Statement::read(&text).map(|statement| statement.input);
        Ok(Some(Pasted {
            constraints: input.ok().filter(|it| !it.is_empty()).unwrap_or(text),
            subtask: self.subtask,
            ..Pasted::default()
        }))
    }
}

#[derive(Args)]
pub struct OnFailure {
    /// Stop shrinking after this long, and keep the best so far
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "10s")]
    shrink_time: Duration,

    /// Do not save the failing input under found/
    #[arg(long)]
    no_save: bool,
}

impl Inputs {
    pub fn apply(&self, request: &mut Request) -> Result<Options> {
        let mut options = self.source.apply(request)?;
        (options.source_flags).extend(self.uniform.then(|| "--uniform".to_owned()));
        Ok(Options {
            first: self.from,
            count: self.count,
            time: self.time,
            is_uniform: self.uniform,
            ..options
        })
    }
}

impl InputSource {
    pub fn apply(&self, request: &mut Request) -> Result<Options> {
        self.statement.apply(request);
        let constraints = self.constraints.read()?;
        self.reuse.apply(request);
        request.spec.clone_from(&self.spec);
        request.group.clone_from(&self.group);
        request.set_generator(self.generator.as_ref());
        let files = [("--spec", &self.spec), ("--gen", &self.generator)];
        let files = files
            .into_iter()
            .filter_map(|(flag, file)| Some(Rerun::flag(flag, &file.as_ref()?.to_string_lossy())));
        let group = self.group.iter().map(|name| Rerun::flag("--group", name));
        Ok(Options {
            seed: self.seed.unwrap_or_else(random_seed),
            narrowing: self.limits.narrowing(),
            source_flags: (files.chain(group).flatten().chain(self.limits.flags())).collect(),
            constraints,
            ..Options::default()
        })
    }
}

impl OnFailure {
    pub fn apply(&self, options: Options) -> Options {
        Options {
            shrink_time: self.shrink_time,
            save: !self.no_save,
            explains: true,
            ..options
        }
    }
}

/// Short enough to retype.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

fn parse_bound(text: &str) -> Result<(String, i128), String> {
    let parts = text
        .split_once('=')
        .and_then(|(name, most)| Some((name.trim().to_owned(), crate::spec::constant(most)?)));
    parts.ok_or_else(|| "write a name and a whole number, as in n=8".to_owned())
}
