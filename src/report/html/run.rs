//! `run` on the page: the matrix, and a panel for each of its cells.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use askama::Template;

use super::output_diff::OutputDiff;
use super::panel::{self, Panel};
use super::text::Text;
use super::{Section, ToHtml, sentences};
use crate::report::tone::Tone;
use crate::report::{alike, allowances, explanation, files, package};
use crate::results::{
    CaseResult, CaseTexts, Clip, Evidence, GroupResults, RunProblem, SolutionSummary, Verdict,
};
use crate::text::{count, grouped};
use crate::units::{show_kb, show_ms, show_points};

/// The browser lays out only the bands that are in sight.
const ROWS_IN_BAND: usize = 50;
/// With more solutions than this, each gets a row, and each case a column.
const MOST_COLUMNS: usize = 8;
const WITHOUT_DETAILS: &str = "the report was stored without details, so only one failure of each \
    kind has its input; to keep them all, run with --html";

#[derive(Template)]
#[template(path = "run.html")]
struct Matrix<'a> {
    problem: &'a RunProblem,
    columns: Vec<Column<'a>>,
    rows: Vec<Row<'a>>,
    /// The solutions that have the same verdicts, the best first.
    sets: Vec<Vec<usize>>,
    /// With their total last.
    groups: Vec<&'a GroupResults>,
    findings: Vec<String>,
}

struct Column<'a> {
    solution: &'a SolutionSummary,
    tally: Vec<(Tone, String)>,
    passed: usize,
    usage: String,
}

struct Row<'a> {
    id: String,
    case: &'a str,
    texts: Option<&'a CaseTexts>,
    cells: Vec<Cell<'a>>,
}

struct Cell<'a> {
    id: String,
    result: &'a CaseResult,
    panel: Panel<'a>,
}

impl ToHtml for RunProblem {
    fn section(&self, id: String) -> askama::Result<Option<Section<'_>>> {
        let rows = self.results.chunks(self.solutions.len().max(1)).zip(1..);
        let package = self.package.as_ref();
        let (groups, total) = self.graded();
        let mut results = total.iter().flat_map(|it| &it.results);
        let is_telling = groups.len() > 1 || results.any(|it| it.points.is_some());
        let mut matrix = Matrix {
            problem: self,
            columns: Vec::from_iter((0..self.solutions.len()).map(|at| Column::new(self, at))),
            rows: Vec::from_iter(rows.map(|(row, number)| Row::new(self, &id, number, row))),
            sets: alike::sets(self),
            groups: Vec::from_iter(groups.iter().chain(total).filter(|_| is_telling)),
            findings: package.map_or(Vec::new(), |review| {
                sentences(|page| package::findings(page, self, review, false))
            }),
        };
        (matrix.sets).sort_by_key(|set| Reverse(matrix.columns[set[0]].passed));
        let mut facts = vec![
            count(matrix.rows.len(), "case"),
            count(self.solutions.len(), "solution"),
            super::limits(self.time_limit_ms, self.memory_limit_kb),
        ];
        facts.extend(package.map(|review| review.format.clone()));
        Ok(Some(Section {
            name: &self.name,
            status: self.status,
            is_checked: (self.results.iter())
                .any(|it| !matches!(it.verdict, Verdict::Ran | Verdict::Skip)),
            has_unchecked_times: false,
            facts: facts.join(" · "),
            remarks: sentences(|page| {
                let mut runs = self.results.iter().filter(|it| was_run(it)).peekable();
                if runs.peek().is_some() && runs.all(|it| it.details.is_none()) {
                    page.paragraph(0, WITHOUT_DETAILS);
                }
                explanation::sanitized(page, &self.sanitized);
                files::show(page, self.solutions.iter().map(|s| (&*s.name, &s.files)));
                allowances::show(page, self.solutions.iter().map(|s| (&*s.name, &s.limits)));
            }),
            warnings: &self.warnings,
            errors: &self.errors,
            body: matrix.render()?,
            has_matrix: !matrix.rows.is_empty(),
            id,
        }))
    }
}

impl Matrix<'_> {
    fn is_class(&self) -> bool {
        self.columns.len() > MOST_COLUMNS
    }

    /// Each solution's index, and whether it is the first of its set.
    fn class_rows(&self) -> Vec<(usize, bool)> {
        let rows = (self.sets.iter()).flat_map(|set| set.iter().map(|&it| (it, it == set[0])));
        rows.collect()
    }

    /// The failures that the terminal shows, with the expected ones last. Each has the names of
    /// the other solutions that fail so.
    fn featured_cells(&self) -> Vec<(&Cell<'_>, Vec<&str>)> {
        let mut featured = Vec::new();
        for set in &self.sets {
            let cells = self.rows.iter().map(|row| &row.cells[set[0]]);
            let cells = cells.filter(|cell| cell.result.evidence.is_some());
            featured.extend(cells.map(|cell| (cell, alike::others(self.problem, set))));
        }
        featured.sort_by_key(|(cell, others)| {
            (
                cell.panel.tone,
                Reverse(others.len()),
                &cell.result.solution,
            )
        });
        featured
    }
}

impl<'a> Column<'a> {
    fn new(problem: &'a RunProblem, index: usize) -> Self {
        let solution = &problem.solutions[index];
        let mut counts: BTreeMap<(u8, Tone), (Verdict, u64)> = BTreeMap::new();
        let (mut slowest, mut peak) = (0.0, 0);
        for result in problem.results_of(index) {
            let tone = Tone::of_result(result, solution);
            counts
                .entry((result.verdict.rank(), tone))
                .or_insert((result.verdict, 0))
                .1 += 1;
            (slowest, peak) = (result.cpu_ms.max(slowest), result.memory_kb.max(peak));
        }
        let tally = (counts.into_iter())
            .map(|((_, tone), (verdict, times))| (tone, format!("{} {verdict}", grouped(times))));
        Self {
            solution,
            tally: tally.collect(),
            passed: (problem.results_of(index).filter(|it| it.verdict.is_pass())).count(),
            usage: match peak {
                0 => String::new(),
                _ => format!("max {}, {}", show_ms(slowest), show_kb(peak)),
            },
        }
    }

    /// The folder, with its slash, and the file.
    fn name(&self) -> (&str, &str) {
        let name = &self.solution.name;
        name.split_at(name.rfind('/').map_or(0, |at| at + 1))
    }
}

impl<'a> Row<'a> {
    fn new(problem: &'a RunProblem, section: &str, number: usize, all: &'a [CaseResult]) -> Self {
        let mut row = Self {
            id: format!("{section}-{number}"),
            case: &all[0].case,
            texts: CaseTexts::of(all),
            cells: Vec::new(),
        };
        for ((result, solution), column) in all.iter().zip(&problem.solutions).zip(1..) {
            let mut panel = row.panel(result, solution, all);
            if result.verdict == Verdict::Ce && number > 1 {
                panel.complaint = Some(format!("{section}-1-{column}"));
            }
            let id = format!("{}-{column}", row.id);
            row.cells.push(Cell { id, result, panel });
        }
        row
    }

    fn panel(
        &self,
        result: &'a CaseResult,
        solution: &SolutionSummary,
        all: &[CaseResult],
    ) -> Panel<'a> {
        let details = result.details.as_deref();
        let evidence = (result.evidence.as_deref()).or(details.map(|it| &it.evidence));
        let mut facts = Vec::new();
        if was_run(result) {
            facts.push(format!("{} CPU", show_ms(result.cpu_ms)));
            facts.push(format!("{} wall", show_ms(result.wall_ms)));
            facts.push(show_kb(result.memory_kb));
        }
        facts.extend(result.score.map(|it| format!("score {}", show_points(it))));
        let featured = result.evidence.as_deref();
        Panel {
            program: &result.solution,
            verdict: result.verdict,
            tone: Tone::of_result(result, solution),
            place: format!("on {}", result.case),
            facts: facts.join(" · "),
            message: &result.message,
            input: match self.texts {
                Some(_) => Some(Text::borrowed(format!("{}-input", self.id))),
                None => featured.and_then(panel::input_of),
            },
            outputs: self.outputs(result, evidence, all),
            evidence,
            complaint: None,
        }
    }

    fn outputs(
        &self,
        result: &CaseResult,
        evidence: Option<&Evidence>,
        all: &[CaseResult],
    ) -> OutputDiff {
        let output = output_of(result);
        let answer = self.texts.and_then(|texts| texts.answer.as_ref());
        if let Some(difference) = evidence.and_then(|it| it.difference.as_ref()) {
            let rival = all.iter().find(|it| it.solution == difference.against);
            let expected = answer.or(rival.and_then(output_of));
            let sides = [(&*difference.against, expected), (&result.solution, output)];
            let mut output_diff = OutputDiff::of(sides, Some(difference));
            // The answer is on the page only once, and another solution's output is in its own
            // panel.
            if expected.is_some() && !output_diff.folded.is_empty() {
                let answer = answer.map(|_| Text::borrowed(format!("{}-answer", self.id)));
                output_diff.folded.splice(..1, answer);
            }
            return output_diff;
        }
        let mut shown = Vec::new();
        if evidence.is_some_and(|it| it.dialogue.is_some()) {
            let log = output
                .or(answer)
                .filter(|log| log.bytes > 0 && result.details.is_some());
            shown.extend(log.map(|log| Text::new("the interactor's log", log)));
            return OutputDiff::of_texts(shown);
        } else if answer.is_some() {
            let is_same = result.details.is_some() && output.is_none();
            let part = if is_same { "same" } else { "answer" };
            shown.push(Text::borrowed(format!("{}-{part}", self.id)));
        } else if result.verdict == Verdict::Differ {
            let agreeing = all.iter().find(|it| it.verdict == Verdict::Agree);
            shown.extend(agreeing.and_then(|it| Some(Text::new(&it.solution, output_of(it)?))));
        }
        shown.extend(output.map(|output| Text::new(&result.solution, output)));
        OutputDiff::of_texts(shown)
    }

    /// The texts that this row's panels share, each with the suffix of its id.
    fn shared_texts(&self) -> Vec<(&'static str, Text)> {
        let Some(texts) = self.texts else {
            return Vec::new();
        };
        let is_borrowed = |part: &str| {
            let outputs = self.cells.iter().map(|cell| &cell.panel.outputs);
            let shown = outputs.flat_map(|it| it.shown.iter().chain(&it.folded));
            (shown.flat_map(|text| &text.borrowed)).any(|id| id.ends_with(part))
        };
        let labels = [
            ("answer", "expected"),
            ("same", "output, exactly as expected"),
        ];
        let answers = (labels.into_iter().filter(|(part, _)| is_borrowed(part)))
            .filter_map(|(part, label)| Some((part, Text::new(label, texts.answer.as_ref()?))));
        answers
            .chain([("input", Text::new("input", &texts.input))])
            .collect()
    }
}

fn output_of(result: &CaseResult) -> Option<&Clip> {
    result.details.as_ref()?.output.as_ref()
}

fn was_run(result: &CaseResult) -> bool {
    result.wall_ms > 0.0
}
