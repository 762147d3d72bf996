//! What `bench` shows: the comparison, the plot, each solution's slowest input, then the failures.

use super::page::{BAD, BOLD, DIM, GOOD, Line, PLAIN, Page, WARY, style_of};
use super::{allowances, evidence, plot};
use crate::results::{
    BenchFailure, BenchProblem, BenchReport, Rank, Slowest, Startup, StartupProbe, Status, Timing,
    Verdict,
};
use crate::text::{count, grouped, list};
use crate::units::{show_kb, show_ms};

const GAP: usize = 2;

pub fn problem(page: &mut Page, problem: &BenchProblem) {
    let memory = show_kb(problem.memory_limit_kb);
    let limits = format!("  limits {}s, {memory}", problem.time_limit_ms / 1000.0);
    page.sentence(0, Line::new(BOLD, &problem.name).then(DIM, limits));
    super::statement::show(page, problem.statement.as_ref());
    let timings = problem.timings.iter();
    allowances::show(page, timings.map(|it| (&*it.solution, &it.limits)));
    page.blank();
    if problem.rounds > 0 {
        comparison(page, problem);
    }
    if let Some(scaling) = &problem.scaling {
        plot::show(page, scaling, problem.time_limit_ms);
    }
    slowest_inputs(page, problem);
    for (index, failure) in problem.failures.iter().enumerate() {
        let (earlier, later) = problem.failures.split_at(index);
        if !earlier.iter().any(|other| is_mutual(failure, other)) {
            let is_undecided = later.iter().any(|other| is_mutual(failure, other));
            self::failure(page, problem, failure, is_undecided);
        }
    }
    page.notices(&problem.warnings, &problem.errors);
}

/// What one round runs each solution on.
pub fn inputs_of(problem: &BenchProblem) -> String {
    let workload = &problem.workload;
    let cases = (!workload.cases.is_empty()).then(|| count(workload.cases.len(), "case"));
    let generated = (workload.generated.iter()).map(|it| format!("a generated input ({it})"));
    list(&Vec::from_iter(cases.into_iter().chain(generated)), 2)
}

fn comparison(page: &mut Page, problem: &BenchProblem) {
    let inputs = inputs_of(problem);
    let rounds = count(problem.rounds, "round");
    let title = Line::new(BOLD, "CPU time").then(PLAIN, format!(" for {inputs}"));
    page.sentence(0, title.then(DIM, format!(", over {rounds}")));
    page.blank();
    let headings = [
        "", "", "median", "spread", "ratio", "memory", "start-up", "work",
    ];
    let mut rows = vec![headings.map(|it| Line::new(DIM, it))];
    rows.extend(problem.timings.iter().map(row));
    aligned(&rows, page.width)
        .into_iter()
        .for_each(|line| page.line(2, line));
    page.blank();
    findings(page, problem);
    if let Some(note) = startup_note(problem) {
        page.sentence(2, Line::new(DIM, note));
    }
    page.blank();
}

pub fn findings(page: &mut Page, problem: &BenchProblem) {
    let overall = [verdict_on_speed(problem), swamping(problem)].into_iter();
    let remarks = overall.chain(problem.timings.iter().map(waiting));
    remarks.flatten().for_each(|it| page.sentence(2, it));
}

pub fn ratio_of(timing: &Timing) -> Option<String> {
    let mark = if timing.rank == Rank::Tied { "~" } else { "" };
    timing.ratio.map(|ratio| match ratio {
        ..0.01 => "<0.01x".to_owned(),
        ..9.995 => format!("{mark}{ratio:.2}x"),
        _ => format!("{mark}{}x", grouped(ratio.round() as u64)),
    })
}

pub fn share_of(slowest: &Slowest) -> String {
    match 100.0 * slowest.share_of_limit {
        ..1.0 => "<1%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

fn row(timing: &Timing) -> [Line; 8] {
    let figure = |text: Option<String>| text.map_or(Line::new(DIM, "-"), |it| Line::new(PLAIN, it));
    let cpu = timing.cpu.as_ref();
    let spread = (cpu.filter(|it| it.samples_ms.len() > 2 && it.median_ms > 0.0))
        .map(|it| format!("±{:.0}%", 100.0 * it.spread_ms / it.median_ms));
    let verdict_style = if timing.is_excused {
        WARY
    } else {
        style_of(timing.verdict)
    };
    let name_style = if timing.rank == Rank::Fastest {
        BOLD
    } else {
        PLAIN
    };
    [
        Line::new(name_style, &timing.solution),
        Line::new(verdict_style, timing.verdict.to_string()),
        figure(cpu.map(|it| show_ms(it.median_ms))),
        figure(spread),
        figure(ratio_of(timing)),
        figure(timing.memory_kb.map(show_kb)),
        figure(timing.startup.as_ref().map(|it| show_ms(it.cpu_ms))),
        match (timing.work_ms, &timing.startup) {
            (None, Some(_)) => Line::new(DIM, "noise"),
            (work, _) => figure(work.map(show_ms)),
        },
    ]
}

/// Aligns names left and figures right. Names are shortened if the page is narrow.
fn aligned<const N: usize>(rows: &[[Line; N]], page_width: usize) -> Vec<Line> {
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max();
    let widths: [usize; N] = std::array::from_fn(|column| widest(column).unwrap_or(0));
    let figures: usize = widths[1..].iter().map(|width| width + GAP).sum();
    let room = widths[0].min(page_width.saturating_sub(2 + figures).max(12));
    let line = |row: &[Line; N]| {
        let cells = row.iter().zip(widths).skip(1);
        let cells = cells.map(|(cell, width)| cell.clone().right_aligned(width + GAP));
        cells.fold(row[0].clone().clipped(room).padded(room), Line::join)
    };
    rows.iter().map(line).collect()
}

fn names_of(problem: &BenchProblem, is_wanted: impl Fn(&Timing) -> bool) -> Vec<&str> {
    let wanted = problem.timings.iter().filter(|timing| is_wanted(timing));
    wanted.map(|timing| timing.solution.as_str()).collect()
}

fn verdict_on_speed(problem: &BenchProblem) -> Option<Line> {
    let fastest = *names_of(problem, |it| it.rank == Rank::Fastest).first()?;
    let leaders = names_of(problem, |it| matches!(it.rank, Rank::Fastest | Rank::Tied));
    let why = match problem.rounds {
        _ if leaders.len() == 1 => {
            return Some(Line::new(BOLD, fastest).then(PLAIN, " is the fastest"));
        }
        ..3 => "too few rounds to tell them from the noise; pass --runs 5",
        _ => "the difference is within the noise",
    };
    Some(Line::new(BOLD, list(&leaders, 6)).then(PLAIN, format!(" tie (~): {why}")))
}

fn swamping(problem: &BenchProblem) -> Option<Line> {
    let is_swamped = |it: &Timing| it.startup.as_ref().is_some_and(|it| it.swamps_work);
    let swamped = names_of(problem, is_swamped);
    let news = match swamped.len() {
        0 => return None,
        all @ 2.. if all == names_of(problem, |it| it.cpu.is_some()).len() => {
            "start-up swamps the work: these inputs are too small to compare strategies".to_owned()
        }
        _ => format!("start-up swamps the work of {}", list(&swamped, 4)),
    };
    Some(Line::new(WARY, news))
}

/// CPU time makes a solution that sleeps look fast. The threshold is high, because every program
/// waits on a busy machine.
fn waiting(timing: &Timing) -> Option<Line> {
    let (cpu, wall) = timing.cpu.as_ref().zip(timing.wall.as_ref())?;
    (wall.min_ms > 10.0 * cpu.median_ms + 50.0).then(|| {
        let (name, wall) = (&timing.solution, show_ms(wall.median_ms));
        Line::new(
            WARY,
            format!("{name} mostly waits: it takes {wall} by the wall clock"),
        )
    })
}

fn startup_note(problem: &BenchProblem) -> Option<String> {
    let measured_on = |probe| {
        names_of(problem, |it| {
            (it.startup.as_ref()).is_some_and(|it| it.measured_on == probe)
        })
    };
    let (empty, own) = (
        measured_on(StartupProbe::EmptyProgram),
        measured_on(StartupProbe::SmallestInput),
    );
    let source = match (empty.is_empty(), own.is_empty()) {
        (true, true) => return None,
        (true, false) => "on the smallest input".to_owned(),
        (false, true) => "of an empty program in that language".to_owned(),
        (false, false) => format!(
            "of an empty program in that language or, for {}, on the smallest input",
            list(&own, 4)
        ),
    };
    let starts = count(problem.workload.inputs(), "start-up");
    Some(format!(
        "start-up is one run {source}; work is the median less {starts}"
    ))
}

fn slowest_inputs(page: &mut Page, problem: &BenchProblem) {
    let found: Vec<(&Timing, &Slowest)> = (problem.timings.iter())
        .filter_map(|timing| Some((timing, timing.slowest.as_ref()?)))
        .collect();
    if found.is_empty() {
        return;
    }
    let extent = match &problem.search {
        Some(search) => {
            let inputs = count(search.inputs, "generated input");
            format!("  with {inputs} tried (seed {})", search.seed)
        }
        None => "  among the cases; no others were searched".to_owned(),
    };
    page.sentence(0, Line::new(BOLD, "slowest input").then(DIM, extent));
    page.blank();
    let mut rows = vec![["", "time", "of limit"].map(|it| Line::new(DIM, it))];
    rows.extend(
        found
            .iter()
            .map(|(timing, slowest)| slowest_row(timing, slowest)),
    );
    let mut lines = aligned(&rows, page.width).into_iter();
    lines.next().into_iter().for_each(|line| page.line(2, line));
    for (line, (timing, slowest)) in lines.zip(found) {
        let (start, description) = (line.width() + GAP, description(timing, slowest));
        if 2 + start + description.width() <= page.width {
            page.line(2, line.padded(start).join(description));
        } else {
            page.line(2, line);
            page.sentence(6, description);
        }
    }
    page.blank();
}

/// If a run takes little longer than start-up, the slowest input is only noise.
fn description(timing: &Timing, slowest: &Slowest) -> Line {
    let is_start = |startup: &Startup| slowest.cpu_ms < startup.cpu_ms * 1.5 + 0.5;
    match timing.startup.as_ref().is_some_and(is_start) {
        true if !slowest.timed_out && !slowest.is_close => {
            Line::new(DIM, "none stands out from start-up")
        }
        _ => Line::new(PLAIN, &slowest.input),
    }
}

fn slowest_row(timing: &Timing, slowest: &Slowest) -> [Line; 3] {
    let share = match slowest.timed_out {
        true => Line::new(if timing.is_excused { WARY } else { BAD }, "TLE"),
        false if slowest.is_close => Line::new(WARY, share_of(slowest)),
        false => Line::new(PLAIN, share_of(slowest)),
    };
    let time = match slowest.timed_out {
        true => format!(">{}", show_ms(timing.limits.time_limit_ms)),
        false => show_ms(slowest.cpu_ms),
    };
    [
        Line::new(PLAIN, &timing.solution),
        Line::new(PLAIN, time),
        share,
    ]
}

/// Whether the two failures are the same difference seen from both sides, so one diff is enough.
fn is_mutual(one: &BenchFailure, other: &BenchFailure) -> bool {
    let blames = |a: &BenchFailure, b: &BenchFailure| {
        (a.fault.evidence.difference.as_ref()).is_some_and(|it| it.against == b.fault.program)
    };
    one.rerun == other.rerun && blames(one, other) && blames(other, one)
}

fn failure(page: &mut Page, problem: &BenchProblem, failure: &BenchFailure, is_undecided: bool) {
    let fault = &failure.fault;
    let is_generated = failure.input.is_some() && failure.case.is_none();
    let place = match &failure.input {
        Some(_) if is_generated => " on a generated input".to_owned(),
        Some(case) => format!(" on {case}"),
        None => String::new(),
    };
    evidence::heading(page, &fault.program, fault.verdict, &place, &fault.message);
    if let Some(description) = &failure.input {
        let remark = is_generated.then(|| format!(" ({description})"));
        evidence::input(page, &fault.evidence, &remark.unwrap_or_default());
    }
    evidence::details(page, &fault.program, fault.verdict, &fault.evidence);
    if is_undecided {
        page.paragraph(
            2,
            "with no reference and no majority, either could be right",
        );
    }
    if let Some(saved) = &failure.saved {
        page.paragraph(2, &format!("saved as {saved}"));
    }
    if is_generated && problem.inferred.is_some() {
        page.sentence(2, Line::new(WARY, evidence::GUESSED_INPUT));
    }
    if let Some(command) = &failure.rerun {
        evidence::command(page, 2, "check a fix with: ", command);
    }
    page.blank();
}

pub fn conclusion(page: &mut Page, report: &BenchReport) {
    let timings = || report.problems.iter().flat_map(|problem| &problem.timings);
    let is_close =
        |it: &&Timing| !it.is_excused && it.slowest.as_ref().is_some_and(|it| it.is_close);
    let close: Vec<&String> = timings().filter(is_close).map(|it| &it.solution).collect();
    let line = match report.status {
        Status::Passed => {
            // What was never checked is never called a pass.
            let word = match timings().any(|it| it.verdict == Verdict::Ran) {
                true => Line::new(WARY.bold(), "timed, but not checked"),
                false => Line::new(GOOD.bold(), "ok"),
            };
            match close.is_empty() {
                true => word.then(PLAIN, ": no failure found"),
                false => word.then(
                    WARY,
                    format!(": close to the time limit: {}", list(&close, 6)),
                ),
            }
        }
        Status::Failed => {
            let failures = report.problems.iter().flat_map(|problem| &problem.failures);
            let faults = failures.map(|it| format!("{} ({})", it.fault.program, it.fault.verdict));
            Line::new(BAD, "failed").then(PLAIN, format!(": {}", list(&Vec::from_iter(faults), 6)))
        }
        _ => evidence::no_result(report),
    };
    page.sentence(0, line);
}
