//! What `init`, `add`, `listen` and `completions` print.

use std::io::Write;

use super::page::{BAD, BOLD, COMMAND, DIM, GOOD, Line, PLAIN, Page, WARY};
use super::{Format, Reporter, evidence, validate};
use crate::results::{Addition, Arrival, Founding, Heard, Report, Status};
use crate::text::{count, list};

impl Reporter {
    pub fn finish_founding(&self, founded: Founding) -> Status {
        self.show(|page| founding(page, &founded));
        self.finish(&Report::new(vec![founded], Status::Passed, None), |_| {})
    }

    /// `None` if it was interrupted.
    pub fn finish_addition(&self, added: Option<Addition>) -> Status {
        let status = added.as_ref().map_or(Status::Interrupted, |it| it.status);
        let report = Report::new(Vec::from_iter(added), status, None);
        self.finish(&report, |page| match report.problems.first() {
            Some(added) => addition(page, added),
            None => page.sentence(0, evidence::no_result(&report).then(PLAIN, ": not saved")),
        })
    }

    /// Under `--format json` it goes to stderr, since a script needs the port before the end.
    pub fn on_heard(&self, news: Heard) {
        if self.format == Format::Jsonl {
            super::stdout::print_json(&news);
        }
        match self.format {
            Format::Human => self.show(|page| heard(page, news)),
            Format::Json | Format::Jsonl | Format::Junit | Format::Csv => {
                to_stderr(|page| heard(page, news))
            }
        }
    }

    pub fn finish_listening(&self, report: &Report<Arrival>) -> Status {
        self.finish(report, |page| {
            page.notices(&[], report.error.as_slice());
            let received = count(report.problems.len(), "problem");
            page.paragraph(0, &format!("received {received}"));
        })
    }

    /// On stderr, in any format.
    pub fn prompt(&self, subject: &str, advice: &str) {
        to_stderr(|page| page.sentence(0, Line::new(BOLD, subject).then(DIM, advice)));
    }

    /// Shows what is being typed, as the terminal itself would.
    pub fn echo(&self, bytes: &[u8]) {
        _ = std::io::stderr().write_all(bytes);
    }

    /// crosscheck's own text, for a shell to read.
    pub fn print_script(&self, script: &[u8]) {
        super::stdout::print(|stdout| stdout.write_all(script));
    }
}

fn to_stderr(write: impl FnOnce(&mut Page)) {
    let mut page = Page::for_stdout();
    write(&mut page);
    _ = anstream::stderr().write_all(page.text().as_bytes());
}

fn founding(page: &mut Page, founded: &Founding) {
    if !founded.created.is_empty() {
        let created = format!(" {}", list(&founded.created, 8));
        page.sentence(0, Line::new(GOOD.bold(), "created").then(PLAIN, created));
    }
    if !founded.kept.is_empty() {
        let kept = list(&founded.kept, 8);
        page.paragraph(0, &format!("already there, and unchanged: {kept}"));
    }
    page.blank();
    page.notices(&founded.warnings, &[]);
    page.paragraph(0, "Next:");
    let explained = founded.next.iter().filter(|(_, what)| !what.is_empty());
    let width = explained.map(|(command, _)| command.len()).max();
    for (command, what) in &founded.next {
        let command = Line::new(COMMAND, command).padded(width.unwrap_or(0) + 3);
        page.whole_line(2, command.then(PLAIN, what));
    }
}

fn addition(page: &mut Page, added: &Addition) {
    if let Some(invalid) = &added.invalid {
        validate::fault(page, invalid, true);
    }
    if let Some(fault) = &added.fault {
        let (program, verdict) = (&fault.program, fault.verdict);
        evidence::heading(page, program, verdict, "", &fault.message);
        evidence::details(page, program, verdict, &fault.evidence);
    }
    page.notices(&added.warnings, &added.errors);
    let Some(case) = &added.case else {
        let advice = ": the input is invalid; --force saves it anyway";
        return page.sentence(0, Line::new(BAD, "not saved").then(PLAIN, advice));
    };
    if added.is_duplicate {
        page.paragraph(
            0,
            &format!("{} has this input already, as {case}", added.name),
        );
    }
    if !added.written.is_empty() {
        let remark = match &added.answered_by {
            Some(solution) => format!(", with the answer from {solution}"),
            None if !added.has_answer => ", with no answer".to_owned(),
            None => String::new(),
        };
        let files = format!(" {}{remark}", list(&added.written, 2));
        page.sentence(0, Line::new(GOOD.bold(), "saved").then(PLAIN, files));
    }
    if let Some(command) = &added.command {
        let label = match &added.awaits_solution_in {
            Some(folder) => format!("put a solution in {folder}, and run it with: "),
            None => "run it with: ".to_owned(),
        };
        evidence::command(page, 0, &label, command);
    }
}

fn heard(page: &mut Page, news: Heard) {
    match news {
        Heard::Listening {
            port,
            root,
            template,
            blank,
        } => {
            page.whole_line(0, Line::new(BOLD, format!("listening on port {port}")));
            page.paragraph(0, &format!("Click Competitive Companion's button on a problem or a contest. Problems go to {root}; Ctrl-C stops."));
            let sources = match (template, blank) {
                (Some(file), _) => format!("Each gets a copy of {file} as its source."),
                (None, Some(extension)) => {
                    format!("Each gets an empty .{extension} file as its source.")
                }
                (None, None) => {
                    "With a template.cpp here, or --template FILE, each gets a source too."
                        .to_owned()
                }
            };
            page.sentence(0, Line::new(DIM, sources));
        }
        Heard::Arrived(problem) => return arrival(page, problem),
        Heard::Refused { why } => {
            page.sentence(0, Line::new(WARY, "refused a request: ").then(PLAIN, why));
        }
        Heard::Lost { why } => page.sentence(0, Line::new(BAD, "error: ").then(PLAIN, why)),
    }
    page.blank();
}

fn arrival(page: &mut Page, problem: &Arrival) {
    let folder = &problem.cases_folder;
    let outcome = match problem.is_new {
        true => format!(": {} in {folder}/", count(problem.cases, "case")),
        false if problem.gained_settings => format!(": already in {folder}/; its limits are saved"),
        false => format!(": already in {folder}/, and unchanged"),
    };
    page.sentence(0, Line::new(BOLD, &problem.title).then(PLAIN, outcome));
    for warning in &problem.warnings {
        page.sentence(2, Line::new(WARY, "warning: ").then(PLAIN, warning));
    }
    let (folder, alias) = (
        &problem.solutions_folder,
        problem.alias.as_ref().unwrap_or(&problem.name),
    );
    match &problem.source {
        Some(source) if problem.is_source_new => {
            page.paragraph(2, &format!("write your solution in {source}"))
        }
        Some(source) => page.paragraph(2, &format!("{source} is there already, and is unchanged")),
        None if problem.is_new => {
            page.paragraph(
                2,
                &format!("put a solution in {folder}/, or name it like {alias}.cpp"),
            );
        }
        None => {}
    }
    evidence::command(page, 2, "run it with: ", &problem.command);
    page.blank();
}
