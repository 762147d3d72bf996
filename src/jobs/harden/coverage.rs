//! Which bounds of the spec an input reaches, and which lines of the accepted solutions it runs.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Hardening;
use crate::blob::Blob;
use crate::error::{Cancellable, IsCancelled, Result, UnlessCancelled};
use crate::exec::LineFollower;
use crate::judge::read_input;
use crate::results::{Event, HardenProblem, UnreachedBound, UnreachedLine, UnreachedLines};
use crate::session::Session;
use crate::spec::{End, NamedEnd, Spec, Strictness};
use crate::text::decode;

const MOST_FOLLOWED: usize = 2;
/// A followed run is ended after about this long.
const LONGEST_RUN: Duration = Duration::from_millis(500);
/// After the time is up, the new cases are followed for this long, to say which runs which line.
const GRACE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Goal {
    Bound(End),
    /// With the solution's index.
    Line(usize, u32),
}

struct Followed {
    solution: usize,
    follower: LineFollower,
    /// On how many of the old cases.
    cases: usize,
}

pub(super) struct Coverage<'a> {
    spec: Option<&'a Spec>,
    ends: Vec<NamedEnd>,
    followed: Vec<Followed>,
    /// What the old cases do not reach.
    pub missed: BTreeSet<Goal>,
}

impl<'a> Coverage<'a> {
    pub fn of_bounds(hardening: &Hardening, spec: Option<&'a Spec>) -> Self {
        let (session, old) = (hardening.programs.session, hardening.cases.old());
        let mut coverage = Self {
            spec,
            ends: spec.map_or(Vec::new(), Spec::ends),
            followed: Vec::new(),
            missed: BTreeSet::new(),
        };
        let reached = old
            .par_iter()
            .flat_map_iter(|it| coverage.bounds_of(&it.input.text));
        let reached: BTreeSet<_> = session.in_pool(|| reached.collect());
        let all = BTreeSet::from_iter(coverage.ends.iter().map(|it| Goal::Bound(it.end)));
        coverage.missed = &all - &reached;
        coverage
    }

    /// Adds the lines that the old cases miss. It stops when the part `end` of the time has passed.
    pub fn follow_lines(&mut self, hardening: &Hardening, end: f64) {
        let (session, stop) = (hardening.programs.session, hardening.until(end));
        let accepted = hardening.answers.accepted.par_iter().take(MOST_FOLLOWED);
        hardening.announce("following the cases", accepted.len());
        let followed = accepted.filter_map(|&solution| {
            let followed = follow_old_cases(hardening, solution, &stop);
            (session.emit)(Event::Step);
            followed
        });
        for (followed, missed) in session.in_pool(|| followed.collect::<Vec<_>>()) {
            (self.missed).extend(
                missed
                    .into_iter()
                    .map(|line| Goal::Line(followed.solution, line)),
            );
            self.followed.push(followed);
        }
    }

    /// Whether no old case is among the largest.
    pub fn lacks_large_case(&self) -> bool {
        let mut largest = self.ends.iter().filter(|it| it.is_largest_size).peekable();
        largest.peek().is_some() && largest.all(|it| self.missed.contains(&Goal::Bound(it.end)))
    }

    fn bounds_of(&self, input: &Blob) -> BTreeSet<Goal> {
        let reached = self.spec.and_then(|spec| {
            let values = read_input(spec, input, Path::new("input"), Strictness::AnySpacing);
            Some(spec.ends_reached(&values.ok()?.ok()?))
        });
        reached.into_iter().flatten().map(Goal::Bound).collect()
    }

    /// Those of the `wanted` that the input reaches. Its lines are followed only if `follows`.
    pub fn reached_by(
        &self,
        session: &Session,
        (input, follows): (&Blob, bool),
        wanted: &BTreeSet<Goal>,
        cancelled: IsCancelled,
    ) -> Cancellable<BTreeSet<Goal>> {
        let mut reached = BTreeSet::new();
        if matches!(wanted.first(), Some(Goal::Bound(_))) {
            reached = self.bounds_of(input);
        }
        for followed in self.followed.iter().filter(|_| follows) {
            let line = |number| Goal::Line(followed.solution, number);
            if wanted.range(line(0)..line(u32::MAX)).next().is_some() {
                let lines = followed.lines_run_by(session, input, cancelled)?;
                reached.extend(lines.into_iter().flatten().map(line));
            }
        }
        Ok(&reached & wanted)
    }

    pub fn report(&self, hardening: &Hardening, report: &mut HardenProblem) -> Result<()> {
        let (programs, started, is_late) =
            (hardening.programs, Instant::now(), hardening.until(1.0));
        let (mut left, mut reached) = (self.missed.clone(), Vec::new());
        for case in hardening.cases.added() {
            let input = (&case.input.text, !is_late() || started.elapsed() < GRACE);
            let own = self.reached_by(programs.session, input, &left, &|| false);
            let own = own.unless_cancelled()?.unwrap_or_default();
            left.retain(|it| !own.contains(it));
            reached.push((own, case));
        }
        let case_of =
            |goal| (reached.iter().find(|it| it.0.contains(&goal))).map(|it| it.1.name.clone());
        let bounds = self
            .ends
            .iter()
            .filter(|it| self.missed.contains(&Goal::Bound(it.end)));
        report.bounds = Vec::from_iter(bounds.map(|it| UnreachedBound {
            bound: it.words.clone(),
            case: case_of(Goal::Bound(it.end)),
        }));
        for &Followed {
            solution, cases, ..
        } in &self.followed
        {
            let source =
                std::fs::read(&programs.solution(solution).source.path).unwrap_or_default();
            let source = decode(&source);
            let lines = (1..).zip(source.lines());
            let lines =
                lines.filter(|&(line, _)| self.missed.contains(&Goal::Line(solution, line)));
            let lines = Vec::from_iter(lines.map(|(line, text)| UnreachedLine {
                line,
                text: text.to_owned(),
                case: case_of(Goal::Line(solution, line)),
            }));
            let solution = programs.name(solution).to_owned();
            report.lines.push(UnreachedLines {
                solution,
                cases,
                lines,
            });
        }
        if self.followed.is_empty() {
            (report.warnings).push("the lines of no accepted solution could be followed: that takes C, C++, Rust or Python, and enough --time".to_owned());
        }
        Ok(())
    }
}

/// With the lines that they do not run. `None` if its lines cannot be followed.
fn follow_old_cases(
    hardening: &Hardening,
    solution: usize,
    stop: &(dyn Fn() -> bool + Sync),
) -> Option<(Followed, BTreeSet<u32>)> {
    let (programs, session) = (hardening.programs, hardening.programs.session);
    let (own, builder) = (programs.solution(solution), session.builder.until(stop));
    let follower = (own.source.path.is_file())
        .then(|| session.line_follower(&builder, programs.problem, own, stop))??;
    let (mut missed, old) = (follower.all(), hardening.cases.old());
    let mut followed = Followed {
        solution,
        follower,
        cases: 0,
    };
    for case in &old {
        if !missed.is_empty() {
            let Ok(Some(run)) = followed.lines_run_by(session, &case.input.text, stop) else {
                break;
            };
            missed.retain(|line| !run.contains(line));
        }
        followed.cases += 1;
    }
    (followed.cases > 0 || old.is_empty()).then_some((followed, missed))
}

impl Followed {
    /// `None` if the run took too long.
    fn lines_run_by(
        &self,
        session: &Session,
        input: &Blob,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<BTreeSet<u32>>> {
        let steps = self.follower.observer.steps_in(LONGEST_RUN);
        (self.follower).lines_run_by(&mut **session.runner(), input, steps, cancelled)
    }
}
