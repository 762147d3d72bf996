//! Everything that is printed. It reads the plain result types, and nothing else prints.

mod alike;
mod allowances;
mod alone;
mod assistant;
mod bench;
mod csv;
mod dialogue;
mod diff;
mod doctor;
mod errors;
mod evidence;
mod explanation;
mod files;
mod groups;
mod harden;
mod html;
mod infer;
mod intake;
mod jsonl;
mod junit;
mod listing;
mod outputs;
mod overview;
mod package;
mod page;
mod plot;
mod progress;
mod replay;
mod run;
mod statement;
mod stdout;
mod stress;
mod table;
mod tone;
mod tried;
mod validate;
mod watch;

pub use stdout::{has_stdout_failed, print_styled};

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::Mutex;

use anstream::ColorChoice;
use serde::Serialize;

use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::results::{
    BenchReport, Checkup, Event, HardenProblem, Inference, Report, RunReport, Status, StressReport,
    Validation,
};
use crate::sync::lock;
use html::{HtmlFile, ToHtml};
use junit::ToJunit;
use page::{DIM, Line, PLAIN, Page};
use progress::Progress;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Human,
    Json,
    Jsonl,
    Junit,
    Csv,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Color {
    Auto,
    Always,
    Never,
}

pub struct Reporter {
    format: Format,
    /// Show every row of a long table.
    verbose: bool,
    speaks_on_stderr: bool,
    progress: Progress,
    event_lines: jsonl::EventLines,
    html: Option<HtmlFile>,
    /// Under `watch`: the problems that did not pass when they were last judged.
    not_passing: Mutex<Vec<String>>,
}

impl Reporter {
    pub fn new(format: Format, color: Color, verbose: bool) -> Self {
        match color {
            Color::Auto => ColorChoice::Auto,
            Color::Always => ColorChoice::Always,
            Color::Never => ColorChoice::Never,
        }
        .write_global();
        Self {
            format,
            verbose,
            speaks_on_stderr: false,
            progress: Progress::new(),
            event_lines: Default::default(),
            html: None,
            not_passing: Mutex::default(),
        }
    }

    /// From now on, each report and each error is also written there as a page.
    pub fn publish_to(&mut self, file: &Path) -> Result<()> {
        self.html = Some(HtmlFile::claim(file, &html::unfinished()?)?);
        Ok(())
    }

    /// Whether it shows every run, and not only one failure of each kind.
    pub fn wants_details(&self) -> bool {
        self.html.is_some() || self.format == Format::Junit
    }

    pub fn on_event(&self, event: Event) {
        match self.format {
            Format::Jsonl => self.event_lines.print(event),
            _ => self.progress.on_event(event),
        }
        match event {
            Event::Judged(problem) => self.show(|page| run::problem(page, problem, self.verbose)),
            Event::Stressed(problem) => self.show(|page| stress::problem(page, problem)),
            Event::Explained(explained) => self.show(|page| explanation::show(page, explained)),
            Event::Benched(problem) => self.show(|page| bench::problem(page, problem)),
            Event::Hardened(problem) => self.show(|page| harden::problem(page, problem)),
            Event::Inferred(inference) => self.show(|page| infer::preamble(page, inference)),
            Event::Validated(problem) => self.show(|page| validate::problem(page, problem)),
            Event::Retried { result, was } => {
                (self.progress).suspend(|| self.show(|page| watch::retried(page, result, was)))
            }
            Event::Watch(round) => self.on_round(round),
            _ => {}
        }
    }

    pub fn finish_inference(&self, inference: Inference) -> Status {
        self.show(|page| infer::spec(page, &inference, 0));
        self.aside(|page| statement::show(page, inference.statement.as_ref()));
        self.aside(|page| infer::remarks(page, &inference));
        let error = inference.unexplained.clone();
        self.finish(&Report::new(vec![inference], Status::Passed, error), |_| {})
    }

    pub fn finish_checkup(&self, checkup: Checkup) -> Status {
        self.show(|page| doctor::checkup(page, &checkup));
        let error = checkup.sandbox_error.clone();
        let report = Report::<()>::new(Vec::new(), Status::Passed, error);
        self.finish(
            &Report {
                checkup: Some(checkup),
                ..report
            },
            |_| {},
        )
    }

    pub fn finish_validation(&self, report: &Report<Validation>) -> Status {
        self.finish_with_junit(report, |page| validate::conclusion(page, report))
    }

    /// The input's own bytes, for a pipe; on a terminal, with its controls escaped.
    pub fn print_input(
        &self,
        problem: &str,
        seed: u64,
        input: &Blob,
        inferred: Option<&Inference>,
    ) -> Result<Status> {
        self.progress.clear();
        self.aside(|page| {
            inferred
                .into_iter()
                .for_each(|inference| infer::preamble(page, inference))
        });
        let bytes = input.slice(0, usize::MAX).map_err(Error::machine)?;
        let text = || crate::text::lossless(&bytes);
        if matches!(self.format, Format::Json | Format::Jsonl) {
            let problem = serde_json::json!({"name": problem, "seed": seed, "input": text(), "inferred": inferred});
            return Ok(self.finish(&Report::new(vec![problem], Status::Passed, None), |_| {}));
        } else if std::io::stdout().is_terminal() {
            self.show(|page| {
                text()
                    .lines()
                    .for_each(|line| page.whole_line(0, Line::new(PLAIN, line)))
            });
            return Ok(Status::Passed);
        }
        stdout::print(|stdout| stdout.write_all(&bytes));
        Ok(Status::Passed)
    }

    pub fn finish_run(&self, report: &RunReport) -> Status {
        let status = self.finish_with_html(report, |page| run::conclusion(page, report));
        if self.format == Format::Csv {
            stdout::print(|stdout| csv::write(report, stdout));
            // The table has no place for these.
            let mut page = Page::for_stdout();
            (report.problems.iter()).for_each(|it| page.notices(&it.warnings, &it.errors));
            page.notices(&[], report.error.as_slice());
            _ = anstream::stderr().write_all(page.text().as_bytes());
        }
        status
    }

    pub fn finish_stress(&self, report: &StressReport) -> Status {
        self.finish_with_html(report, |page| stress::conclusion(page, report))
    }

    pub fn finish_harden(&self, report: &Report<HardenProblem>) -> Status {
        self.finish(report, |page| harden::conclusion(page, report))
    }

    pub fn finish_bench(&self, report: &BenchReport) -> Status {
        self.finish_with_html(report, |page| bench::conclusion(page, report))
    }

    /// The error goes to stderr; a script still gets its one document on stdout.
    pub fn fail(&self, error: &Error) -> Status {
        self.record_failure(error);
        _ = anstream::stderr().write_all(errors::render(error).as_bytes());
        Status::Unproven
    }

    /// Puts the error in place of the page and of the document, and says nothing on stderr.
    pub fn record_failure(&self, error: &Error) {
        let report = Report::<()>::new(Vec::new(), Status::Unproven, Some(errors::one_line(error)));
        if let (Some(file), Err(_)) = (&self.html, self.publish(&report, "")) {
            file.withdraw();
        }
        self.finish_with_junit(&report, |_| {});
    }

    /// For a command that ends with no report. A stream of events must still end with one.
    pub fn finish_interrupted(&self) -> Status {
        if self.format == Format::Jsonl {
            jsonl::print_report(&Report::<()>::new(Vec::new(), Status::Interrupted, None));
        }
        Status::Interrupted
    }

    /// One line of plain news, for the commands that have no report.
    pub fn say(&self, news: &str) {
        self.show(|page| page.paragraph(0, news));
    }

    /// For the reports that have a page.
    fn finish_with_html<P: Serialize + ToJunit + ToHtml>(
        &self,
        report: &Report<P>,
        conclude: impl Fn(&mut Page),
    ) -> Status {
        let conclude = |page: &mut Page| {
            conclude(page);
            if let Some(mark) = &report.shard {
                let remark = format!(
                    "this is shard {}; `crosscheck merge` gives the verdict",
                    mark.shard
                );
                page.sentence(0, Line::new(DIM, remark));
            }
        };
        match self.publish(report, &Page::plain(conclude)) {
            Ok(()) => self.finish_with_junit(report, conclude),
            Err(error) => self.fail(&error).max(report.status),
        }
    }

    fn publish<P: ToHtml>(&self, report: &Report<P>, conclusion: &str) -> Result<()> {
        let Some(file) = &self.html else {
            return Ok(());
        };
        file.write(&html::page(report, conclusion, &lock(&self.not_passing))?)
    }

    /// For the reports that can be JUnit.
    fn finish_with_junit<P: Serialize + ToJunit>(
        &self,
        report: &Report<P>,
        conclude: impl FnOnce(&mut Page),
    ) -> Status {
        let status = self.finish(report, conclude);
        if self.format == Format::Junit {
            stdout::print(|stdout| junit::write(report, stdout));
        }
        status
    }

    fn finish<P: Serialize>(&self, report: &Report<P>, conclude: impl FnOnce(&mut Page)) -> Status {
        self.progress.clear();
        self.show(conclude);
        match self.format {
            Format::Json => stdout::print_json(report),
            Format::Jsonl => jsonl::print_report(report),
            Format::Human | Format::Junit | Format::Csv => {}
        }
        report.status
    }

    fn aside(&self, write: impl FnOnce(&mut Page)) {
        if self.format == Format::Human {
            let mut page = Page::for_stdout();
            write(&mut page);
            _ = anstream::stderr().write_all(page.text().as_bytes());
        }
    }

    fn show(&self, write: impl FnOnce(&mut Page)) {
        if self.speaks_on_stderr {
            self.aside(write);
        } else if self.format == Format::Human {
            let mut page = Page::for_stdout();
            write(&mut page);
            print_styled(page.text());
        }
    }
}

/// The names that share each fact, in the order in which the facts first come.
fn grouped_by<'a, T: PartialEq>(
    facts: impl Iterator<Item = (&'a str, T)>,
) -> Vec<(T, Vec<&'a str>)> {
    let mut groups: Vec<(T, Vec<&str>)> = Vec::new();
    for (name, fact) in facts {
        match groups.iter_mut().find(|(known, _)| *known == fact) {
            Some((_, names)) => names.push(name),
            None => groups.push((fact, vec![name])),
        }
    }
    groups
}
