//! Writes the `problem.toml` of a received problem. A value that cannot be trusted is left out.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use regex_lite::Regex;
use serde_json::Value;

use super::companion::{Channel, ReceivedProblem, one_line};
use crate::problem::{is_plain_name, read_file};
use crate::text::show_path;
use crate::units::show_limit;

const MILLISECONDS: RangeInclusive<f64> = 10.0..=600_000.0;
const MEGABYTES: RangeInclusive<f64> = 1.0..=65_536.0;

/// Each judge's domain and name, and whether it gives slow languages higher limits. The extension
/// does not say which problems that applies to, so the file tells how to turn it off.
const JUDGES: [(&str, &str, bool); 5] = [
    ("codeforces.com", "codeforces", false),
    ("atcoder.jp", "atcoder", false),
    ("kattis.com", "kattis", false),
    ("acmicpc.net", "baekjoon", true),
    ("usaco.org", "usaco", true),
];

/// For USACO the extension always sends the time that Java and Python get, in milliseconds.
const USACO_DOUBLED: u64 = 4000;

/// The comments at the top of the file, which identify the problem if it is sent again.
pub(super) fn heading(received: &ReceivedProblem) -> String {
    format!("# {}\n# {}\n", received.title(), received.url())
}

pub(super) fn settings_of(received: &ReceivedProblem, warnings: &mut Vec<String>) -> String {
    let mut time = limit(&received.time_limit, MILLISECONDS, "time", warnings);
    let memory = limit(&received.memory_limit, MEGABYTES, "memory", warnings);
    let input = file_name(received.input.as_ref(), "input_file", warnings);
    let output = file_name(received.output.as_ref(), "output_file", warnings);
    let mut judge = judge_at(&received.url());
    let is_doubled = matches!(judge, Some(("usaco", _))) && time == Some(USACO_DOUBLED);
    if is_doubled {
        // The judge's allowance doubles the limit again for Java and Python.
        (time, judge) = (Some(USACO_DOUBLED / 2), Some(("usaco", false)));
    }
    let values = [
        (
            "time_limit",
            time.map(Duration::from_millis).map(show_limit),
        ),
        ("memory_limit", memory.map(|size| format!("{size}M"))),
        ("judge", judge.map(|it| it.0.to_owned())),
        ("input_file", input.clone()),
        // If both files had one name, a solution that writes nothing would output its input.
        (
            "output_file",
            output.filter(|it| Some(it) != input.as_ref()),
        ),
    ];
    let mut text = heading(received) + "\n";
    for (key, value) in values {
        text.extend(value.map(|value| format!("{key} = {}\n", toml::Value::String(value))));
    }
    if let Some((_, true)) = judge {
        text += "# `judge` gives slow languages more time; remove it if this problem gives none.\n";
    }
    if is_doubled {
        text += "# These are USACO's usual limits; change them if the statement gives others.\n";
    }
    if received.is_interactive() {
        text += "# interactor = \"interactor.cpp\"    # write it before you add cases\n";
    }
    text
}

pub(super) fn alias_line(alias: &str) -> String {
    format!("alias = {}\n", toml::Value::from(alias))
}

/// One that was edited into a path is not used, as a source is named after it.
pub(super) fn saved_alias(file: &Path) -> Option<String> {
    let table = saved_text(file).parse::<toml::Table>().ok()?;
    let alias = table.get("alias")?.as_str()?;
    is_plain_name(alias).then(|| alias.to_owned())
}

/// The start of a settings file. Read errors are ignored, since `run` reports them.
pub(super) fn saved_text(file: &Path) -> String {
    let start = (read_file(file).ok()).and_then(|saved| saved.slice(0, 16 << 10).ok());
    String::from_utf8_lossy(&start.unwrap_or_default()).replace('\r', "")
}

/// A warning, if the saved file does not say all that was sent.
pub(super) fn disagreement(sent: &str, file: &Path) -> Option<String> {
    let table = |text: &str| text.parse::<toml::Table>().unwrap_or_default();
    let saved = table(&saved_text(file));
    let news = (table(sent).into_iter()).filter(|(key, value)| saved.get(key) != Some(value));
    let news = Vec::from_iter(news.map(|(key, value)| format!("{key} = {value}")));
    (!news.is_empty()).then(|| {
        let (file, news) = (show_path(file), news.join(", "));
        format!("{file} was kept as it is, but the judge has {news}")
    })
}

fn limit(
    sent: &Value,
    usual: RangeInclusive<f64>,
    what: &str,
    warnings: &mut Vec<String>,
) -> Option<u64> {
    let number = sent.as_f64().filter(|number| usual.contains(number));
    if number.is_none() {
        warnings.push(format!(
            "no usable {what} limit came, so the default applies; set `{what}_limit` in problem.toml"
        ));
    }
    number.map(|number| number.round() as u64)
}

fn file_name(channel: Option<&Channel>, key: &str, warnings: &mut Vec<String>) -> Option<String> {
    let channel = channel.filter(|it| !["stdin", "stdout"].contains(&&*it.kind))?;
    let (sent, name) = match &*channel.kind {
        "regex" => (
            &channel.pattern,
            channel.pattern.as_deref().and_then(name_fitting),
        ),
        _ => (&channel.file_name, channel.file_name.clone()),
    };
    let name = name.filter(|name| is_plain_name(name));
    if name.is_none() {
        warnings.push(format!(
            "`{}` gives no plain file name; a solution that needs that file fails until you set `{key}` in problem.toml",
            one_line(sent.as_deref().unwrap_or_default())
        ));
    }
    name
}

/// A name under which a solution that searches its folder for the pattern finds the input.
fn name_fitting(pattern: &str) -> Option<String> {
    let whole = (pattern.len() <= 200).then(|| Regex::new(&format!("^(?:{pattern})$")).ok())??;
    ["", "sample", "sample_"].iter().find_map(|filler| {
        let name = pattern.replace(".*", filler).replace(".+", filler);
        let name = name.replace("[.]", ".").replace(['\\', '^', '$'], "");
        (whole.is_match(&name) && is_plain_name(&name)).then_some(name)
    })
}

fn judge_at(url: &str) -> Option<(&'static str, bool)> {
    let rest = (url.strip_prefix("https://")).or_else(|| url.strip_prefix("http://"))?;
    let host = format!(".{}", rest.split(['/', '?', '#']).next()?).to_ascii_lowercase();
    let found = (JUDGES.iter()).find(|(domain, ..)| host.ends_with(&format!(".{domain}")));
    found.map(|&(_, name, allows_more)| (name, allows_more))
}
