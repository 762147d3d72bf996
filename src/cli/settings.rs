//! The flags that override settings.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use crate::build::Judge;
use crate::error::Error;
use crate::problem::{Compare, Rerun, Settings, parse_time_limit, parse_tolerance};
use crate::units::{KB, parse_size, show_limit};

/// Those that say how a solution is built and run.
#[derive(Args)]
pub struct Running {
    /// CPU time for one run, such as 2s or 500ms
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit)]
    time_limit: Option<Duration>,

    /// Memory for one run, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,

    /// Build and allow as this judge does: baekjoon, codeforces, atcoder, kattis or usaco
    #[arg(long, value_name = "NAME", value_parser = Judge::named)]
    judge: Option<&'static Judge>,

    /// Define a name in the solutions, as in -D LOCAL (repeatable)
    #[arg(short = 'D', long = "define", value_name = "NAME", value_parser = |it: &str| listed("define", it))]
    defines: Vec<Assignment>,

    /// Look for C and C++ headers in this folder too (repeatable)
    #[arg(short = 'I', long = "include", value_name = "DIR", value_parser = |it: &str| listed("include", it))]
    includes: Vec<Assignment>,

    /// The language for the files that it can read, such as pypy for .py
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,

    /// Any setting, as in protocol=kattis (repeatable)
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = |it: &str| assigned(it, it))]
    assignments: Vec<Assignment>,
}

/// Those that say which outputs are right, and which inputs are legal.
#[derive(Args)]
pub struct Judging {
    /// The solution to trust where there is no expected output
    #[arg(long, value_name = "NAME")]
    reference: Option<String>,

    /// A program that judges outputs, or a built-in one such as rcmp6
    #[arg(long, value_name = "FILE")]
    checker: Option<String>,

    /// A program that talks to the solution while it runs
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,

    /// A program that accepts only legal inputs; an inferred spec learns its bounds from it
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,

    /// When two outputs are the same
    #[arg(long, value_name = "HOW")]
    compare: Option<Compare>,

    /// Let upper-case and lower-case letters match
    #[arg(long)]
    ignore_case: bool,

    /// Accept real numbers within this error, absolute or relative, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance, allow_hyphen_values = true)]
    tolerance: Option<f64>,
}

/// A flag's value as it was typed, and the setting that it makes.
#[derive(Clone)]
struct Assignment(String, Box<Settings>);

fn assigned(typed: &str, flag: &str) -> Result<Assignment, String> {
    let explained = |error: Error| error.with_help();
    let settings = Settings::of_flag(flag).map_err(explained)?;
    Ok(Assignment(typed.to_owned(), settings.into()))
}

fn listed(key: &str, value: &str) -> Result<Assignment, String> {
    assigned(value, &format!("{key}=[{}]", toml::Value::from(value)))
}

fn flags<'a>(all: impl IntoIterator<Item = (&'a str, Option<String>)>) -> Vec<String> {
    let given = (all.into_iter()).filter_map(|(name, value)| Some(Rerun::flag(name, &value?)));
    given.flatten().collect()
}

impl Running {
    /// A flag of its own overrides `--set`, and a later `--set` an earlier one.
    pub fn settings(&self) -> Settings {
        let set = (self.assignments()).fold(Settings::default(), |earlier, (_, it)| {
            Settings::clone(&it.1).or(earlier)
        });
        let mut settings = Settings {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            judge: self.judge,
            lang: self.lang.clone(),
            ..Settings::default()
        }
        .or(set);
        // As for a compiler, the first folder is searched first.
        settings.include.reverse();
        settings
    }

    fn assignments(&self) -> impl Iterator<Item = (&'static str, &Assignment)> {
        let lists = [
            ("-D", &self.defines),
            ("-I", &self.includes),
            ("--set", &self.assignments),
        ];
        (lists.into_iter()).flat_map(|(flag, list)| list.iter().map(move |it| (flag, it)))
    }

    /// As a command that repeats this one needs them.
    pub fn flags(&self) -> Vec<String> {
        let megabytes = |bytes: u64| format!("{}M", (bytes / KB) as f64 / 1024.0);
        let own = [
            ("--time-limit", self.time_limit.map(show_limit)),
            ("--memory-limit", self.memory_limit.map(megabytes)),
            ("--judge", self.judge.map(|judge| judge.name.to_owned())),
            ("--lang", self.lang.clone()),
        ];
        let repeated = (self.assignments()).map(|(flag, it)| (flag, Some(it.0.clone())));
        flags(own.into_iter().chain(repeated))
    }
}

impl Judging {
    pub fn settings(&self) -> Settings {
        Settings {
            reference: self.reference.clone(),
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            validator: self.validator.clone(),
            compare: self.compare,
            ignore_case: self.ignore_case.then_some(true),
            tolerance: self.tolerance,
            ..Settings::default()
        }
    }

    pub fn flags(&self) -> Vec<String> {
        let name_of = |compare: Compare| Some(compare.to_possible_value()?.get_name().to_owned());
        let shown = |path: &Option<PathBuf>| path.as_ref().map(|it| it.display().to_string());
        let mut words = flags([
            ("--reference", self.reference.clone()),
            ("--checker", self.checker.clone()),
            ("--interactor", shown(&self.interactor)),
            ("--validator", shown(&self.validator)),
            ("--compare", self.compare.and_then(name_of)),
            ("--tolerance", self.tolerance.map(|it| format!("{it:e}"))),
        ]);
        words.extend(self.ignore_case.then(|| "--ignore-case".to_owned()));
        words
    }
}
