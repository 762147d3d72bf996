//! What `stress` shows: the answer first, then enough to act on, then the next command.

use super::page::{BAD, BOLD, DIM, GOOD, Line, PLAIN, Page, WARY};
use super::{allowances, alone, assistant, evidence, explanation, files};
use crate::results::{
    Explained, Failure, Fault, Legality, Status, StressProblem, StressReport, Verdict,
};
use crate::text::{count, grouped, list};
use crate::units::show_size;

/// Outputs up to this many lines stand beside the input; longer ones get a diff.
const SHORT_OUTPUT: usize = 2;

pub fn problem(page: &mut Page, problem: &StressProblem) {
    let entrants = || problem.solutions.iter().chain(&problem.generator);
    let mut title = Line::new(BOLD, &problem.name);
    for entrant in entrants() {
        title = title
            .then(PLAIN, format!("  {}", entrant.name))
            .then(DIM, format!(" ({})", entrant.mode));
    }
    page.sentence(0, title);
    let reasons = entrants().filter_map(|it| Some((&*it.name, (it.mode, it.reason.as_ref()?))));
    for ((mode, reason), names) in super::grouped_by(reasons) {
        page.sentence(
            0,
            Line::new(DIM, format!("{} in {mode} mode: {reason}", list(&names, 6))),
        );
    }
    super::statement::show(page, problem.statement.as_ref());
    files::found_by_name(page, &problem.found_by_name);
    witness(page, problem);
    assistant::show(page, problem);
    explanation::sanitized(page, &problem.sanitized);
    files::show(page, problem.solutions.iter().map(|s| (&*s.name, &s.files)));
    allowances::show(
        page,
        problem.solutions.iter().map(|s| (&*s.name, &s.limits)),
    );
    page.blank();
    for failure in &problem.failures {
        self::failure(page, problem, failure);
    }
    if let Some(written) = &problem.written {
        let (inputs, answers) = (
            count(written.inputs, "input"),
            count(written.answers, "answer"),
        );
        let mut news = format!(
            "wrote {inputs} and {answers} to {}/ (seed {})",
            written.folder, problem.seed
        );
        if written.failing > 0 {
            news += &format!("; a solution fails on {}", grouped(written.failing));
        }
        page.paragraph(0, &news);
        page.blank();
    } else if problem.failures.is_empty() && problem.inputs > 0 {
        clean_result(page, problem);
    }
    page.notices(&problem.warnings, &problem.errors);
}

pub fn clean_result(page: &mut Page, problem: &StressProblem) {
    let (inputs, seconds) = (count(problem.inputs, "input"), problem.seconds);
    let mut line = Line::new(PLAIN, format!("no failure on {inputs}"));
    if seconds > 0.0 {
        let rate = grouped((problem.inputs as f64 / seconds).round() as u64);
        line = line.then(
            DIM,
            format!(" in {seconds:.1}s ({rate} a second, seed {})", problem.seed),
        );
    }
    page.sentence(0, line);
    let span = |[low, high]: [String; 2]| {
        if low == high {
            low
        } else {
            format!("{low} to {high}")
        }
    };
    let named = problem
        .sizes
        .named
        .iter()
        .map(|(name, ends)| format!("{name} {}", span(ends.map(grouped))));
    let sizes: Vec<String> = named
        .chain(problem.sizes.bytes.map(|ends| span(ends.map(show_size))))
        .collect();
    page.paragraph(0, &format!("sizes: {}", sizes.join(", ")));
    if let Some(space) = &problem.exhausted {
        let which = match &space.limits[..] {
            [] if problem.inferred.is_some() => "that the likely spec allows".to_owned(),
            [] => "that the spec allows".to_owned(),
            [one] => format!("with {one}"),
            [most @ .., last] => format!("with {} and {last}", most.join(", ")),
        };
        let inputs = count(space.inputs, "input");
        page.paragraph(0, &format!("every input {which} passes ({inputs})"));
    }
    match &problem.alone {
        Some(alone) => alone::clean_result(page, alone),
        None => page.blank(),
    }
    if let Some(suspicion) = problem.alone.iter().flat_map(|it| &it.suspicion).next() {
        page.sentence(
            0,
            Line::new(WARY.bold(), "this may be no fault, so it is not a failure:"),
        );
        failure(page, problem, suspicion);
        for fault in &suspicion.faults {
            let explained = (fault.evidence.explanation.as_ref()).map(|explanation| Explained {
                solution: &fault.program,
                verdict: fault.verdict,
                case: None,
                explanation,
            });
            explained.inspect(|&it| explanation::show(page, it));
        }
    }
}

/// Where the input came from, to follow a verdict.
pub fn origin(problem: &StressProblem, failure: &Failure) -> String {
    match failure.input_number {
        Some(number) => {
            let kind = if failure.is_mutation {
                ", a mutated case"
            } else {
                ""
            };
            format!(
                " on input {} (seed {}{kind})",
                grouped(number),
                problem.seed
            )
        }
        None if failure.is_guided => " on a guided input".to_owned(),
        None if failure.was_replayed => " on a counterexample that was saved earlier".to_owned(),
        None => (failure.case.iter().map(|case| format!(" on case {case}"))).collect(),
    }
}

fn failure(page: &mut Page, problem: &StressProblem, failure: &Failure) {
    let place = origin(problem, failure);
    let mut shown: Vec<&Fault> = Vec::new();
    for fault in &failure.faults {
        // If no solution is known to be wrong, one comparison is enough.
        if is_undecided(failure, fault)
            && shown.iter().any(|earlier| is_undecided(failure, earlier))
        {
            continue;
        }
        let is_first = shown.is_empty();
        if !is_first {
            page.blank();
        }
        shown.push(fault);
        let place = if is_first { place.as_str() } else { "" };
        let input = (is_first && !failure.outputs.is_empty())
            .then(|| shrinking(failure).unwrap_or_default());
        if fault.verdict == Verdict::Differ && fault.evidence.notes.is_empty() {
            difference(page, failure, fault, place, input);
        } else {
            evidence::heading(page, &fault.program, fault.verdict, place, &fault.message);
            if let Some(remark) = input {
                evidence::input(page, &fault.evidence, &remark);
            }
            evidence::details(page, &fault.program, fault.verdict, &fault.evidence);
        }
    }
    page.blank();
    if let Some(test) = failure.failed_test {
        let (number, of) = (grouped(test.number), grouped(test.of));
        page.paragraph(0, &format!("test {number} of {of} is the first that fails"));
    }
    legality(page, problem, failure);
    rule_out(page, failure);
    if !failure.assumptions.is_empty() {
        page.blank();
    }
    saved_location(page, failure);
    if let Some(command) = &failure.rerun {
        evidence::command(page, 0, "check a fix with: ", command);
        page.blank();
    }
}

/// Whether the statement allows the input, if that needs saying.
pub fn legality(page: &mut Page, problem: &StressProblem, failure: &Failure) {
    let is_guessed =
        problem.inferred.is_some() && !failure.outputs.is_empty() && failure.case.is_none();
    match failure.legality {
        Some(Legality::Doubtful) => {
            let may_vary = (problem.statement.as_ref()).is_some_and(|it| it.any_answer.is_some());
            let advice =
                match (may_vary || failure.check.is_some()) && failure.verdict.is_wrong_output() {
                    true => ": this input shows a failure only if",
                    false => ": this input is legal only if",
                };
            page.sentence(0, Line::new(WARY.bold(), "doubtful").then(PLAIN, advice));
            for assumption in &failure.assumptions {
                page.sentence(2, Line::new(WARY, assumption));
            }
        }
        Some(Legality::Likely) => {
            let advice = match problem.statement {
                Some(_) => ": it fits what was read of the statement, but check the rest of that",
                None => ": it is like the samples, but check that the statement allows it",
            };
            page.sentence(0, Line::new(GOOD, "likely legal").then(PLAIN, advice));
        }
        Some(Legality::Checked) if is_guessed => {
            let reason = ": the validator accepts this input";
            page.sentence(0, Line::new(GOOD, "legal").then(PLAIN, reason));
        }
        None if is_guessed => page.sentence(0, Line::new(WARY, evidence::GUESSED_INPUT)),
        Some(Legality::Checked) | None => {}
    }
}

pub fn rule_out(page: &mut Page, failure: &Failure) {
    if let Some(command) = &failure.rule_out {
        evidence::command(page, 0, "if it is not, go on with: ", command);
    }
}

/// Says whose behaviour was taken as evidence.
pub fn witness(page: &mut Page, problem: &StressProblem) {
    if let Some(sentence) = &problem.witness {
        page.sentence(0, Line::new(DIM, sentence));
    }
}

/// Where the input is now.
pub fn saved_location(page: &mut Page, failure: &Failure) {
    match (&failure.saved, &failure.answer_from[..]) {
        (None, _) => {}
        (Some(saved), _) if failure.was_replayed => page.paragraph(0, &format!("it is {saved}")),
        (Some(saved), []) => page.paragraph(0, &format!("saved as {saved}, with no answer")),
        (Some(saved), names) => page.paragraph(
            0,
            &format!("saved as {saved}, with the answer of {}", list(names, 3)),
        ),
    }
}

/// Solutions differ, and neither a reference nor a majority says who is right.
pub fn is_undecided(failure: &Failure, fault: &Fault) -> bool {
    fault.verdict == Verdict::Differ
        && fault.evidence.notes.is_empty()
        && failure.agreeing.is_empty()
}

/// `input` is what to say of the input, if it is to be shown.
fn difference(
    page: &mut Page,
    failure: &Failure,
    fault: &Fault,
    place: &str,
    input: Option<String>,
) {
    let against = fault
        .evidence
        .difference
        .as_ref()
        .map(|difference| difference.against.as_str());
    let rivals: Vec<&str> = (failure
        .faults
        .iter()
        .filter(|other| is_undecided(failure, other)))
    .map(|other| other.program.as_str())
    .collect();
    let odd_one = |others: String| {
        Line::new(BOLD, &fault.program)
            .then(BAD, " differs")
            .then(PLAIN, format!(" from {others}{place}"))
    };
    let headline = match &failure.agreeing[..] {
        [] => Line::new(BOLD, list(&rivals, 6)).then(BAD, " differ").then(
            PLAIN,
            format!("{place}; with no reference and no majority, any could be right"),
        ),
        [one] => odd_one(one.clone()),
        several if several.len() + 1 == failure.outputs.len() => {
            odd_one(format!("the other {}", several.len()))
        }
        several => odd_one(list(several, 4)),
    };
    page.sentence(0, headline);

    let outputs: Vec<(&str, &str)> = match &failure.agreeing[..] {
        [] => rivals.iter().map(|&name| (name, name)).collect(),
        [one] => vec![(one, one), (&fault.program, &fault.program)],
        [first, ..] => vec![("others", first), (&fault.program, &fault.program)],
    };
    let is_whole = failure
        .outputs
        .values()
        .all(|text| text.lines().count() <= SHORT_OUTPUT);
    let columns = outputs
        .iter()
        .filter_map(|(label, name)| Some((*label, failure.outputs.get(*name)?.as_str())));
    let is_drawn = is_whole
        && (input.as_ref()).is_some_and(|remark| {
            evidence::input_with_outputs(page, &fault.evidence, remark, &Vec::from_iter(columns))
        });
    if let (false, Some(remark)) = (is_drawn, input) {
        evidence::input(page, &fault.evidence, &remark);
    }
    // The message has the place, and any advice on a tolerance or on case.
    let lead = format!("differs from {}: ", against.unwrap_or_default());
    let message = fault.message.strip_prefix(&lead).unwrap_or(&fault.message);
    if !is_drawn || message.ends_with(')') {
        page.paragraph(2, message);
    }
    let mut rest = fault.evidence.clone();
    rest.difference.take_if(|_| is_drawn);
    evidence::details(page, &fault.program, fault.verdict, &rest);
}

/// What to say after the word "input".
pub fn shrinking(failure: &Failure) -> Option<String> {
    let record = failure.shrinking.as_ref()?;
    let change = match record.from_filled_cells.zip(record.filled_cells) {
        Some((from, to)) if to < from => format!(
            ", shrunk from {} to {}",
            count(from, "filled cell"),
            grouped(to as u64)
        ),
        _ if failure.input_bytes < record.from_bytes => {
            format!(", shrunk from {}", show_size(record.from_bytes))
        }
        _ => String::new(),
    };
    Some(
        change
            + if record.was_cut_short {
                " (stopped early; `crosscheck shrink` can go on)"
            } else {
                ""
            },
    )
}

/// What follows a clean result, if it holds only for a spec that was guessed.
pub fn under_guesses(problems: &[StressProblem]) -> String {
    let guessed = Vec::from_iter(problems.iter().filter(|it| !it.guessed_bounds.is_empty()));
    let bounds = guessed.iter().map(|it| match problems.len() {
        1 => it.guessed_bounds.join(", "),
        _ => format!("{} ({})", it.name, it.guessed_bounds.join(", ")),
    });
    let unread = (problems.iter().flat_map(|it| &it.inferred))
        .flat_map(|it| &it.unread_bounds)
        .map(|it| format!("; this was not understood: \"{it}\""));
    let guesses = match guessed.is_empty() {
        true if problems.iter().any(|it| it.inferred.is_some()) => {
            ", under an inferred spec".to_owned()
        }
        true => String::new(),
        false => format!(
            ", under guessed bounds: {}",
            Vec::from_iter(bounds).join("; ")
        ),
    };
    guesses + &String::from_iter(unread)
}

pub fn conclusion(page: &mut Page, report: &StressReport) {
    let failures = || report.problems.iter().flat_map(|problem| &problem.failures);
    let names = |undecided: bool| {
        let faults = failures().flat_map(|failure| {
            failure
                .faults
                .iter()
                .filter(move |f| is_undecided(failure, f) == undecided)
        });
        let mut names: Vec<&String> = faults
            .filter(|f| f.verdict != Verdict::Je)
            .map(|f| &f.program)
            .collect();
        names.sort();
        names.dedup();
        (!names.is_empty()).then(|| list(&names, 6) + if undecided { " differ" } else { "" })
    };
    let line = match report.status {
        Status::Passed
            if report
                .problems
                .iter()
                .all(|problem| problem.written.is_some()) =>
        {
            Line::new(GOOD.bold(), "ok")
        }
        Status::Passed => Line::new(GOOD.bold(), "ok")
            .then(PLAIN, ": no failure found")
            .then(WARY, under_guesses(&report.problems)),
        Status::Failed => {
            let parts = Vec::from_iter([false, true].into_iter().filter_map(names));
            let is_doubtful = failures().all(|it| it.legality == Some(Legality::Doubtful));
            let doubt = ", but only on a doubtful input";
            Line::new(BAD, "failed")
                .then(PLAIN, format!(": {}", parts.join("; ")))
                .then(WARY, if is_doubtful { doubt } else { "" })
        }
        _ => return page.sentence(0, evidence::no_result(report)),
    };
    page.sentence(0, line.then(WARY, assistant::caveat(&report.problems)));
}
