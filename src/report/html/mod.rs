//! A report as one self-contained web page. The templates hold all of its markup. The script only
//! shows, filters and colours what is there.

mod bench;
mod file;
mod grid;
mod output_diff;
mod panel;
mod plot;
mod run;
mod stress;
mod text;
mod visible;

pub use file::HtmlFile;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::page::Page;
use super::tone::Tone;
use crate::error::{Error, Result};
use crate::results::{Report, Status};
use crate::text::list;
use crate::units::show_kb;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = concat!(include_str!("texts.js"), include_str!("page.js"));
const NOT_CHECKED: (Tone, &str) = (Tone::Unchecked, "Not checked");

/// A problem's results, as a part of the page.
pub trait ToHtml {
    /// The ids of its elements start with `id`.
    fn section(&self, id: String) -> askama::Result<Option<Section<'_>>>;
}

/// An error has no problems.
impl ToHtml for () {
    fn section(&self, _: String) -> askama::Result<Option<Section<'_>>> {
        Ok(None)
    }
}

pub struct Section<'a> {
    id: String,
    name: &'a str,
    status: Status,
    /// False if the problem passed only because nothing was checked.
    is_checked: bool,
    /// The page shows times for outputs that were not checked, so it cannot be marked as passed.
    has_unchecked_times: bool,
    facts: String,
    remarks: Vec<String>,
    warnings: &'a [String],
    errors: &'a [String],
    /// Rendered by a template.
    body: String,
    has_matrix: bool,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Document<'a> {
    tone: Tone,
    outcome: &'a str,
    reason: String,
    sections: Vec<Section<'a>>,
}

/// `conclusion` is the terminal's last line. If any problem is `not_passing`, even one that is not
/// in the report, the page is not marked as passed.
pub fn page<P: ToHtml>(
    report: &Report<P>,
    conclusion: &str,
    not_passing: &[String],
) -> Result<String> {
    let problems = report.problems.iter().zip(1..);
    let sections = problems.filter_map(|(it, number)| it.section(format!("p{number}")).transpose());
    let sections: Vec<Section> = sections.collect::<Result<_, _>>().map_err(unrendered)?;
    let mut reason = match (report.status, &report.error) {
        (Status::Interrupted, _) => "it was stopped, so the results are incomplete".to_owned(),
        (_, Some(error)) => error.clone(),
        (Status::Unproven, None) => {
            let first = sections.iter().flat_map(|section| section.errors).next();
            first.map_or("see the errors below", |it| it).to_owned()
        }
        _ => (conclusion.split_once(": ").map_or("", |(_, why)| why)).to_owned(),
    };
    if let Some(mark) = &report.shard {
        reason += &format!("; this is only shard {}", mark.shard);
    }
    let mut status = report.status;
    let mut elsewhere = not_passing.to_vec();
    elsewhere.retain(|name| sections.iter().all(|section| section.name != name));
    if !elsewhere.is_empty() {
        status = status.max(Status::Failed);
        reason += &format!("; still not passing: {}", list(&elsewhere, 6));
    }
    let (tone, outcome) = match status {
        Status::Passed if !sections.iter().any(|section| section.is_checked) => NOT_CHECKED,
        Status::Passed if sections.iter().any(|it| it.has_unchecked_times) => NOT_CHECKED,
        status => look_of(status),
    };
    let document = Document {
        tone,
        outcome,
        reason,
        sections,
    };
    document.render().map_err(unrendered)
}

/// The page that the file holds while the command runs, and keeps if the command is killed.
pub fn unfinished() -> Result<String> {
    let document = Document {
        tone: Tone::Unchecked,
        outcome: "Not finished",
        reason: "crosscheck is still working, or it was killed; reload to see".to_owned(),
        sections: Vec::new(),
    };
    document.render().map_err(unrendered)
}

impl Document<'_> {
    fn title(&self) -> String {
        let names = Vec::from_iter(self.sections.iter().map(|section| section.name));
        let parts = [self.outcome, &list(&names, 3), "crosscheck"];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" · ")
    }

    fn has_matrix(&self) -> bool {
        self.sections.iter().any(|section| section.has_matrix)
    }
}

impl Section<'_> {
    fn look(&self) -> (Tone, &'static str) {
        match self.status {
            Status::Passed if !self.is_checked => NOT_CHECKED,
            status => look_of(status),
        }
    }
}

fn look_of(status: Status) -> (Tone, &'static str) {
    match status {
        Status::Passed => (Tone::Passed, "Passed"),
        Status::Failed => (Tone::Failed, "Failed"),
        Status::Unproven => (Tone::Unchecked, "Not proven"),
        Status::Interrupted => (Tone::Unchecked, "Interrupted"),
    }
}

/// How a Content-Security-Policy names the one style or script that it allows.
fn fingerprint(source: &str) -> String {
    format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(source)))
}

fn limits(time_ms: f64, memory_kb: u64) -> String {
    format!("limits {}s and {}", time_ms / 1000.0, show_kb(memory_kb))
}

/// What the terminal says, line by line, so that both use the same words.
fn sentences(write: impl FnOnce(&mut Page)) -> Vec<String> {
    let said = Page::plain(write);
    let lines = said.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(str::to_owned).collect()
}

fn unrendered(cause: askama::Error) -> Error {
    Error::new(format!("cannot make the page: {cause}"))
}
