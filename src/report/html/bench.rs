//! `bench` on the page: the comparison, time against size, and each solution's slowest input.

use askama::Template;

use super::panel::{self, Panel};
use super::plot::Plot;
use super::{Section, ToHtml, sentences};
use crate::report::bench::{self, ratio_of, share_of};
use crate::report::tone::Tone;
use crate::report::{allowances, evidence};
use crate::results::{BenchFailure, BenchProblem, Slowest, StartupProbe, Timing, Verdict};
use crate::text::count;
use crate::units::{show_kb, show_ms, show_size};

#[derive(Template)]
#[template(path = "bench.html")]
struct Comparison<'a> {
    problem: &'a BenchProblem,
    plot: Option<Plot<'a>>,
    failures: Vec<(&'a BenchFailure, Panel<'a>)>,
}

impl ToHtml for BenchProblem {
    fn section(&self, id: String) -> askama::Result<Option<Section<'_>>> {
        let comparison = Comparison {
            problem: self,
            plot: (self.scaling.as_ref()).and_then(|it| Plot::new(it, self.time_limit_ms)),
            failures: self.failures.iter().map(|it| (it, panel(it))).collect(),
        };
        let has_unchecked_times = self.timings.iter().any(|it| it.verdict == Verdict::Ran);
        let limits = self.timings.iter().map(|it| (&*it.solution, &it.limits));
        Ok(Some(Section {
            id,
            name: &self.name,
            status: self.status,
            is_checked: self.timings.iter().any(|it| it.verdict.is_pass()) && !has_unchecked_times,
            has_unchecked_times,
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
        let rounds = count(self.problem.rounds, "round");
        format!("for {}, over {rounds}", bench::inputs_of(self.problem))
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

    fn has_slowest(&self) -> bool {
        self.problem.timings.iter().any(|it| it.slowest.is_some())
    }

    fn findings(&self) -> Vec<String> {
        sentences(|page| bench::findings(page, self.problem))
    }
}

fn panel(failure: &BenchFailure) -> Panel<'_> {
    Panel {
        place: (failure.input.as_ref()).map_or(String::new(), |input| format!("on {input}")),
        input: panel::input_of(&failure.fault.evidence),
        ..Panel::of_fault(&failure.fault)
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
