//! `bench` on the page: the comparison, time against size, and each solution's slowest input.

use askama::Template;

use super::panel::{self, Panel};
use super::plot::Plot;
use super::{Illustrated, Section, sentences};
use crate::report::allowances;
use crate::report::tone::Tone;
use crate::results::{BenchFailure, BenchProblem, Rank, Slowest, StartupProbe, Timing, Verdict};
use crate::text::{count, grouped, list};
use crate::units::{show_kb, show_ms, show_size};

#[derive(Template)]
#[template(path = "bench.html")]
struct Comparison<'a> {
    problem: &'a BenchProblem,
    plot: Option<Plot<'a>>,
    failures: Vec<(&'a BenchFailure, Panel<'a>)>,
}

impl Illustrated for BenchProblem {
    fn section(&self, id: String) -> askama::Result<Option<Section<'_>>> {
        let comparison = Comparison {
            problem: self,
            plot: (self.scaling.as_ref()).and_then(|it| Plot::new(it, self.time_limit_ms)),
            failures: self.failures.iter().map(|it| (it, panel(it))).collect(),
        };
        let limits = self.timings.iter().map(|it| (&*it.solution, &it.limits));
        Ok(Some(Section {
            id,
            name: &self.name,
            status: self.status,
            is_checked: self.timings.iter().any(|it| it.verdict.is_pass())
                && self.timings.iter().all(|it| it.verdict != Verdict::Ran),
            facts: super::limits(self.time_limit_ms, self.memory_limit_kb),
            remarks: sentences(|page| allowances::show(page, limits)),
            warnings: &self.warnings,
            errors: &self.errors,
            body: comparison.render()?,
            has_matrix: false,
        }))
    }
}

impl Comparison<'_> {
    fn workload(&self) -> String {
        let workload = &self.problem.workload;
        let cases = (!workload.cases.is_empty()).then(|| count(workload.cases.len(), "case"));
        let generated = (workload.generated.iter()).map(|it| format!("a generated input ({it})"));
        let inputs = list(&Vec::from_iter(cases.into_iter().chain(generated)), 2);
        format!("for {inputs}, over {}", count(self.problem.rounds, "round"))
    }

    /// A time as a length on the bars, where the longest round of any solution is 100%.
    fn length(&self, ms: &f64) -> String {
        let timed = self.problem.timings.iter().flat_map(|timing| &timing.cpu);
        percent(ms / timed.map(|cpu| cpu.max_ms).fold(f64::EPSILON, f64::max))
    }

    /// The part of the median that is start-up.
    fn startups_ms(&self, timing: &Timing) -> f64 {
        let one = timing.startup.as_ref().map_or(0.0, |it| it.cpu_ms);
        let median = timing.cpu.as_ref().map_or(0.0, |it| it.median_ms);
        (one * self.problem.workload.inputs() as f64).min(median)
    }

    fn names_of(&self, is_wanted: fn(&Timing) -> bool) -> Vec<&str> {
        let wanted = self.problem.timings.iter().filter(|it| is_wanted(it));
        wanted.map(|timing| timing.solution.as_str()).collect()
    }

    fn has_slowest(&self) -> bool {
        self.problem.timings.iter().any(|it| it.slowest.is_some())
    }

    fn findings(&self) -> Vec<String> {
        let leaders = self.names_of(|it| matches!(it.rank, Rank::Fastest | Rank::Tied));
        let speed = match leaders[..] {
            [] => None,
            [fastest] => Some(format!("{fastest} is the fastest")),
            _ if self.problem.rounds < 3 => Some(format!(
                "too few rounds to tell {} apart; pass --runs 5",
                list(&leaders, 6)
            )),
            _ => Some(format!("{} tie, within the noise", list(&leaders, 6))),
        };
        let swamped = self.names_of(|it| it.startup.as_ref().is_some_and(|it| it.swamps_work));
        let swamping = format!("start-up swamps the work of {}", list(&swamped, 6));
        Vec::from_iter(
            speed
                .into_iter()
                .chain((!swamped.is_empty()).then_some(swamping)),
        )
    }
}

fn panel(failure: &BenchFailure) -> Panel<'_> {
    Panel {
        place: (failure.input.as_ref()).map_or(String::new(), |input| format!("on {input}")),
        input: panel::input_of(&failure.fault.evidence),
        ..Panel::of_fault(&failure.fault)
    }
}

fn ratio(timing: &Timing) -> String {
    let mark = if timing.rank == Rank::Tied { "~" } else { "" };
    match timing.ratio {
        None => String::new(),
        Some(..0.01) => "<0.01×".to_owned(),
        Some(ratio @ ..9.995) => format!("{mark}{ratio:.2}×"),
        Some(ratio) => format!("{mark}{}×", grouped(ratio.round() as u64)),
    }
}

fn share_of(slowest: &Slowest) -> String {
    match 100.0 * slowest.share_of_limit {
        ..1.0 => "<1%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

fn tone_of(slowest: &Slowest, timing: &Timing) -> Tone {
    match (slowest.timed_out, slowest.is_close) {
        (true, _) => Tone::of(Verdict::Tle, timing.is_excused),
        (_, true) => Tone::Unchecked,
        _ => Tone::of(timing.verdict, timing.is_excused),
    }
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share.clamp(0.0, 1.0))
}
