//! `problem.toml`, `crosscheck.toml`, and the flags that override them.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::cases::{clean, read_file};
use super::{Compare, Rule, Subtask, UserSettings};
use crate::build::{Judge, LanguageSettings, Languages};
use crate::error::{Error, IoContext, Result};
use crate::limits::Limits;
use crate::results::named_files::within_folder;
use crate::sys::RealPath;
use crate::text::{decode, show_path, suggest};
use crate::units::{MB, parse_size, parse_time};

pub const WORKSPACE_FILE: &str = "crosscheck.toml";
pub const PROBLEM_FILE: &str = "problem.toml";

/// How checkers, interactors and validators are called, and how they answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

/// One layer of settings; what it leaves unset comes from the next.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(deserialize_with = "time_limit")]
    pub time_limit: Option<Duration>,
    #[serde(deserialize_with = "memory_limit")]
    pub memory_limit: Option<u64>,
    #[serde(deserialize_with = "judge")]
    pub judge: Option<&'static Judge>,
    pub compare: Option<Compare>,
    pub ignore_case: Option<bool>,
    #[serde(deserialize_with = "tolerance")]
    pub tolerance: Option<f64>,
    pub online_judge: Option<bool>,
    pub reference: Option<String>,
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    /// A program, or the name of a built-in one.
    pub checker: Option<String>,
    pub interactor: Option<PathBuf>,
    pub protocol: Option<Protocol>,
    #[serde(deserialize_with = "file_name")]
    pub input_file: Option<String>,
    #[serde(deserialize_with = "file_name")]
    pub output_file: Option<String>,
    #[serde(rename = "include")]
    pub written_include: Vec<Spanned<PathBuf>>,
    /// The real paths of those folders, in which C and C++ look for headers.
    #[serde(skip)]
    pub include: Vec<PathBuf>,
    pub readable: Vec<Spanned<PathBuf>>,
    pub pass_env: Vec<Spanned<String>>,
    pub language: BTreeMap<Spanned<String>, LanguageSettings>,
    /// Each is `NAME` or `NAME=VALUE`, and is defined in the solutions.
    pub define: Vec<Spanned<Define>>,
    /// The language for the files that it can read, and for those in no known one.
    pub lang: Option<String>,
    /// Another name for the problem. The sources of that name at the top of the workspace solve it.
    pub alias: Option<String>,
    #[serde(rename = "grader", deserialize_with = "one_or_more")]
    pub written_grader: Vec<PathBuf>,
    /// The real paths of those files, which are built into every solution.
    #[serde(skip)]
    pub grader: Vec<PathBuf>,
    /// The most times that a solution is run on one case.
    pub passes: Option<u32>,
    #[serde(deserialize_with = "full_score")]
    pub full_score: Option<f64>,
    pub group: Vec<Subtask>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Define(String);

impl TryFrom<String> for Define {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let name = text.split('=').next().unwrap_or_default();
        let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        match is_name && !text.contains(['\0', '{', '}']) {
            true => Ok(Self(text)),
            false => Err(format!(
                "`{text}` cannot be defined; write a name such as LOCAL, or MOD=7"
            )),
        }
    }
}

impl Settings {
    /// One `KEY=VALUE` of the command line. A value that is no TOML, or does not fit as such, is text.
    pub fn of_flag(flag: &str) -> Result<Self> {
        let Some((key, value)) = flag.split_once('=') else {
            let error = Error::new("no value is given");
            return Err(error.help("write it like --set protocol=kattis"));
        };
        let quoted = toml::Value::String(value.to_owned());
        let spellings = [value.to_owned(), quoted.to_string(), format!("[{quoted}]")];
        let [as_typed, as_text, as_list] = spellings.map(|value| {
            let text = format!("{key} = {value}");
            toml::from_str::<Self>(&text).map(|settings| (settings, text))
        });
        let is_list = |fault: &toml::de::Error| fault.message().ends_with("expected a sequence");
        let read = match (as_typed, as_text) {
            (Ok(read), _) | (_, Ok(read)) => Ok(read),
            (Err(typed), Err(text)) if is_list(&text) => match value.starts_with('[') {
                true => Err(typed),
                false => as_list,
            },
            (_, fault) => fault,
        };
        let (settings, text) = read.map_err(|fault| explained(fault.message()))?;
        let mut settings = settings.with_paths_found("./--set".as_ref(), &text)?;
        for path in settings.readable.iter_mut().map(Spanned::get_mut) {
            *path = std::path::absolute(resolved(path, ".".as_ref())).or_cannot("use", path)?;
        }
        Ok(settings)
    }

    pub(super) fn defines(&self) -> Vec<String> {
        Vec::from_iter(self.define.iter().map(|it| it.get_ref().0.clone()))
    }

    /// The defaults of the workspace at `root`, and its languages as the `flags` change them.
    pub(super) fn of_workspace(root: &Path, flags: &Self) -> Result<(Self, Languages)> {
        let file = root.join(WORKSPACE_FILE);
        let (settings, text) = Self::read(&file)?;
        let mut languages = Languages::built_in(root);
        for (name, changes) in &settings.language {
            (languages.configure(name.get_ref(), changes))
                .map_err(|message| Error::new(message).at(&file, &text, name.span()))?;
        }
        let is_name = |name: &str| !name.is_empty() && !name.contains(['=', '*', ' ', '\0']);
        if let Some(name) = (settings.pass_env.iter()).find(|name| !is_name(name.get_ref())) {
            return Err(Error::new("this is not the name of a variable")
                .at(&file, &text, name.span())
                .help(
                    "list whole names, and set their values in your shell: pass_env = [\"GOGC\"]",
                ));
        }
        for (name, changes) in &flags.language {
            (languages.configure(name.get_ref(), changes)).map_err(Error::new)?;
        }
        languages.pass_env((settings.pass_env.iter().chain(&flags.pass_env)).map(Spanned::get_ref));
        if let Some(name) = flags.lang.as_ref().or(settings.lang.as_ref()) {
            let unknown = Error::new(format!("`{name}` is no known language"));
            languages.choose(name).map_err(|help| unknown.help(help))?;
        }
        Ok((settings, languages))
    }

    pub(super) fn of_problem(file: &Path) -> Result<Self> {
        let (settings, text) = Self::read(file)?;
        // A problem may come from a stranger, who must not choose commands or widen the sandbox.
        let language = settings
            .language
            .keys()
            .map(|name| ("languages are", name.span()));
        let readable = settings
            .readable
            .iter()
            .map(|path| ("`readable` is", path.span()));
        let passed = (settings.pass_env.iter()).map(|name| ("`pass_env` is", name.span()));
        let defined = (settings.define.iter()).map(|name| ("`define` is", name.span()));
        let chosen = (settings.lang.iter()).map(|_| {
            let start = text.find("lang").unwrap_or(0);
            ("`lang` is", start..start + "lang".len())
        });
        let others = passed.chain(defined).chain(chosen);
        match language.chain(readable).chain(others).next() {
            Some((what, span)) => Err(Error::new(format!("{what} set for a whole workspace"))
                .at(file, &text, span)
                .help(format!("move this to {WORKSPACE_FILE}"))),
            None => Ok(settings),
        }
    }

    fn read(file: &Path) -> Result<(Self, String)> {
        match file.symlink_metadata() {
            Err(cause) if cause.kind() != ErrorKind::PermissionDenied => {
                return Ok(Default::default());
            }
            _ => {}
        }
        let text = read_text(file)?;
        match toml::from_str::<Self>(&text) {
            Ok(settings) => Ok((settings.with_paths_found(file, &text)?, text)),
            Err(fault) => {
                let span = fault.span().unwrap_or_default();
                Err(explained(fault.message()).at(file, &text, span))
            }
        }
    }

    fn with_paths_found(mut self, file: &Path, text: &str) -> Result<Self> {
        for written in &self.written_include {
            let path = resolved(written.get_ref(), file.parent().unwrap_or(file));
            let found = path.real_path().ok().filter(|found| found.is_dir());
            self.include.push(found.ok_or_else(|| {
                Error::new(format!("{} is not a folder", show_path(&path)))
                    .at(file, text, written.span())
                    .help("`include` lists folders of headers, starting from this file's folder")
            })?);
        }
        for written in &self.written_grader {
            let path = resolved(written, file.parent().unwrap_or(file));
            let found = path.real_path().ok().filter(|found| found.is_file());
            self.grader.push(found.ok_or_else(|| {
                Error::new(format!("the grader's file {} is missing", show_path(&path)))
                    .help("add it, or correct `grader` in the settings")
            })?);
        }
        Ok(self)
    }

    pub fn or(self, mut below: Self) -> Self {
        below.language.extend(self.language);
        if self.checker.as_ref().is_some_and(|name| !name.is_empty()) {
            (below.compare, below.ignore_case, below.tolerance) = (None, None, None);
        }
        Self {
            time_limit: self.time_limit.or(below.time_limit),
            memory_limit: self.memory_limit.or(below.memory_limit),
            judge: self.judge.or(below.judge),
            compare: self.compare.or(below.compare),
            ignore_case: self.ignore_case.or(below.ignore_case),
            tolerance: self.tolerance.or(below.tolerance),
            online_judge: self.online_judge.or(below.online_judge),
            reference: self.reference.or(below.reference),
            generator: self.generator.or(below.generator),
            validator: self.validator.or(below.validator),
            checker: self.checker.or(below.checker),
            interactor: self.interactor.or(below.interactor),
            protocol: self.protocol.or(below.protocol),
            input_file: self.input_file.or(below.input_file),
            output_file: self.output_file.or(below.output_file),
            written_include: Vec::new(),
            include: [self.include, below.include].concat(),
            readable: [self.readable, below.readable].concat(),
            pass_env: [self.pass_env, below.pass_env].concat(),
            language: below.language,
            define: [below.define, self.define].concat(),
            lang: self.lang.or(below.lang),
            alias: self.alias.or(below.alias),
            written_grader: Vec::new(),
            grader: Some(self.grader)
                .filter(|it| !it.is_empty())
                .unwrap_or(below.grader),
            passes: self.passes.or(below.passes),
            full_score: self.full_score.or(below.full_score),
            group: Some(self.group)
                .filter(|it| !it.is_empty())
                .unwrap_or(below.group),
        }
    }

    /// Whether they say when two outputs are the same.
    pub(super) fn has_rule(&self) -> bool {
        self.compare.is_some() || self.tolerance.is_some() || self.ignore_case.is_some()
    }

    pub(super) fn readable(&self, root: &Path) -> Result<Vec<PathBuf>> {
        let find = |written: &Spanned<PathBuf>| {
            let path = resolved(written.get_ref(), root);
            let found = path.real_path().or_cannot("find", &path);
            found.map_err(|error| error.help(format!("correct `readable` in {WORKSPACE_FILE}")))
        };
        self.readable.iter().map(find).collect()
    }

    pub(super) fn limits(&self) -> Limits {
        let default = Limits::default();
        Limits {
            time: self.time_limit.unwrap_or(default.time),
            memory: self.memory_limit.unwrap_or(default.memory),
            ..default
        }
    }

    pub(super) fn defines_online_judge(&self) -> bool {
        let judges_default = self.judge.map(|judge| judge.defines_online_judge);
        self.online_judge.or(judges_default).unwrap_or(true)
    }

    pub(super) fn rule(&self, problem: &str) -> Result<Rule> {
        let compare = self.compare.unwrap_or_default();
        if self.tolerance.is_some() && matches!(compare, Compare::AnyOrder | Compare::AnyTokenOrder)
        {
            let message = format!("{problem}: a tolerance needs the numbers in a fixed order");
            return Err(
                Error::new(message).help("set `tolerance` or an any-order `compare`, not both")
            );
        }
        Ok(Rule {
            compare,
            ignore_case: self.ignore_case.unwrap_or(false),
            tolerance: self.tolerance,
            standard: None,
        })
    }
}

/// A path from a settings file in `folder`.
pub(super) fn resolved(written: &Path, folder: &Path) -> PathBuf {
    match (written.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(written),
    }
}

/// A settings file or a spec, in whatever encoding it was saved.
pub(super) fn read_text(file: &Path) -> Result<String> {
    let found = file.metadata().or_cannot("read", file)?;
    if !found.is_file() || found.len() > MB {
        let error = Error::new(format!("{} is not a small text file", show_path(file)));
        return Err(error.help("settings may be at most 1 MB long, and a spec 64 KB"));
    }
    let text = clean(&read_file(file)?, file)?.text;
    Ok(decode(&text.slice(0, usize::MAX).or_cannot("read", file)?).into_owned())
}

fn explained(message: &str) -> Error {
    if !message.starts_with("unknown field `assistant") {
        return unknown_word(message);
    }
    let own = UserSettings::file().map_or("your own configuration".to_owned(), |it| show_path(&it));
    Error::new("an assistant cannot be set here: it runs outside the sandbox, and someone else may have written this file")
        .help(format!("pass --assistant COMMAND, or move the setting to {own}"))
}

/// Adds a suggestion to serde's "unknown field `x`, expected one of `a`, `b`".
pub(super) fn unknown_word(message: &str) -> Error {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let kind = message
        .strip_prefix("unknown ")
        .and_then(|rest| rest.split(' ').next());
    match (kind, quoted.split_first()) {
        (Some(kind @ ("field" | "variant")), Some((typed, known))) => {
            let noun = if kind == "field" { "key" } else { "value" };
            Error::new(format!("unknown {noun} `{typed}`")).help(suggest(typed, known))
        }
        _ => Error::new(message),
    }
}

/// Like `parse_time`, but wary of milliseconds written without their unit.
pub fn parse_time_limit(text: &str) -> Result<Duration, String> {
    match text.trim().parse::<f64>() {
        Ok(number) if number >= 100.0 && number.is_finite() => {
            Err(format!("give the unit: {number}ms or {number}s"))
        }
        _ => parse_time(text),
    }
}

pub fn parse_tolerance(text: &str) -> Result<f64, String> {
    (text.trim().parse().ok())
        .filter(|tolerance| (0.0..1.0).contains(tolerance))
        .ok_or_else(|| format!("a tolerance lies from 0 up to 1, such as 1e-6; {text} does not"))
}

fn time_limit<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Duration>, D::Error> {
    text_or_number(value, parse_time_limit)
}

fn memory_limit<'de, D: Deserializer<'de>>(value: D) -> Result<Option<u64>, D::Error> {
    text_or_number(value, parse_size)
}

fn file_name<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    text_or_number(value, |name| {
        within_folder(name).ok_or_else(|| "give a file's name, such as task.in, and no path that leads out of the solution's folder".to_owned())
    })
}

fn judge<'de, D: Deserializer<'de>>(value: D) -> Result<Option<&'static Judge>, D::Error> {
    text_or_number(value, Judge::named)
}

fn tolerance<'de, D: Deserializer<'de>>(value: D) -> Result<Option<f64>, D::Error> {
    text_or_number(value, parse_tolerance)
}

fn full_score<'de, D: Deserializer<'de>>(value: D) -> Result<Option<f64>, D::Error> {
    text_or_number(value, |text| {
        (text
            .parse()
            .ok()
            .filter(|it: &f64| *it > 0.0 && it.is_finite()))
        .ok_or_else(|| "give a number above 0, such as 1 or 100".to_owned())
    })
}

pub(super) fn one_or_more<'de, D: Deserializer<'de>, T: From<String>>(
    value: D,
) -> Result<Vec<T>, D::Error> {
    let texts: Vec<String> = match toml::Value::deserialize(value)? {
        toml::Value::String(one) => vec![one],
        several => (several.try_into())
            .map_err(|_| D::Error::custom("give a text in quotes, or a list of them"))?,
    };
    Ok(texts.into_iter().map(T::from).collect())
}

pub(super) fn text_or_number<'de, D: Deserializer<'de>, T>(
    value: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, D::Error> {
    let text = match toml::Value::deserialize(value)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    parse(&text).map(Some).map_err(D::Error::custom)
}
