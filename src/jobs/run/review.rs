//! What a problem setter wants to know of a judged problem: points, times and catches.

use super::grades::{self, Grade, is_at_most};
use crate::problem::{Group, Package, Points, Problem, Scoring, Solution};
use crate::results::{
    Catch, GroupResult, GroupResults, PackageReview, Run, RunProblem, Status, Verdict,
};
use crate::units::show_points;

pub(super) fn review(problem: &Problem, package: &Package, report: &mut RunProblem) {
    let (groups, total) = graded(problem, report);
    let (mut accepted, mut catches) = (Vec::new(), Vec::new());
    for (index, solution) in problem.solutions.iter().enumerate() {
        let results = || report.results_of(index);
        if solution.is_meant_right() {
            accepted.extend(results().filter(|result| result.verdict.is_pass()));
        } else if results().all(|result| was_judged(result.verdict)) {
            let failures = results().filter(|result| result.verdict.is_failure());
            catches.push(Catch {
                solution: solution.name.clone(),
                cases: failures.map(|result| result.case.clone()).collect(),
            });
        }
    }
    let slowest = accepted.iter().max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms));
    report.package = Some(PackageReview {
        format: package.format.clone(),
        time_limit_from: package.limit_origin,
        slowest_accepted: slowest.map(|result| Run {
            solution: result.solution.clone(),
            case: result.case.clone(),
            cpu_ms: result.cpu_ms,
        }),
        groups,
        total,
        catches,
    });
}

pub(super) fn was_judged(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Je | Verdict::Ce | Verdict::Skip)
}

/// Each group, and their total. A solution without the points that it is meant to get fails the run.
pub(super) fn graded(
    problem: &Problem,
    report: &mut RunProblem,
) -> (Vec<GroupResults>, Option<GroupResults>) {
    let Some((root, scoring)) = problem.grading().filter(|_| problem.has_all_cases) else {
        return Default::default();
    };
    report.warnings.extend(problem.group_warnings());
    let groups = root.flattened();
    let unfilled = |group: &&Group| GroupResults {
        name: group.name.clone(),
        cases: group.cases().count(),
        best_points: scoring.and_then(|scoring| group.best(scoring)),
        results: Vec::new(),
    };
    let mut table: Vec<GroupResults> = groups.iter().map(unfilled).collect();
    table[0].name = "total".to_owned();
    for (index, solution) in problem.solutions.iter().enumerate() {
        let name = &solution.name;
        if !report.results_of(index).all(|it| was_judged(it.verdict)) {
            continue;
        }
        let mut grades =
            match grades::of(problem, &root, scoring.is_some(), report.results_of(index)) {
                Ok(grades) => grades,
                Err(why) => {
                    report
                        .errors
                        .push(format!("{name} cannot be scored: {why}"));
                    continue;
                }
            };
        if let Some(scoring) = scoring {
            if scoring.needs_acceptance && !grades[0].verdict.is_pass() {
                grades[0].points = 0.0;
            }
            let broken = broken_promises(solution, &groups, &grades, scoring);
            if !broken.is_empty() {
                (report.solutions[index].as_expected, report.status) = (false, Status::Failed);
                report.solutions[index].broken_promises.extend(broken);
            } else if let Some(best) = table[0].best_points
                && solution.is_meant_right()
                && report.solutions[index].as_expected
                && solution.expectation.points.is_empty()
                && !is_same(grades[0].points, best)
            {
                let [points, best] = [grades[0].points, best].map(show_points);
                (report.warnings).push(format!(
                    "{name} is accepted with {points} points, and the best is {best}"
                ));
            }
        }
        for (row, grade) in table.iter_mut().zip(grades) {
            row.results.push(GroupResult {
                solution: name.clone(),
                verdict: grade.verdict,
                points: scoring.map(|_| grade.points),
            });
        }
    }
    let total = table.remove(0);
    (table, Some(total))
}

fn is_same(one: f64, other: f64) -> bool {
    is_at_most(one, other) && is_at_most(other, one)
}

fn broken_promises(
    solution: &Solution,
    groups: &[&Group],
    grades: &[Grade],
    scoring: Scoring,
) -> Vec<String> {
    let broken = |promise: &Points| match promise {
        Points::Partial => {
            let Grade { verdict, points } = grades[0];
            let is_refused = match scoring.needs_acceptance {
                true => !verdict.is_pass(),
                false => points == 0.0,
            };
            let is_best = groups[0]
                .best(scoring)
                .is_some_and(|best| is_same(points, best));
            let got = if is_refused {
                format!("{verdict} and none")
            } else {
                "all".to_owned()
            };
            (is_refused || is_best)
                .then(|| format!("is meant to get some of the points, but gets {got}"))
        }
        Points::Within(group, range) => {
            let name = group.as_deref().unwrap_or_default();
            let points = grades[groups.iter().position(|it| it.name == name)?].points;
            let (least, most) = (*range.start(), *range.end());
            let wanted = match least < most {
                true => format!("{} to {}", show_points(least), show_points(most)),
                false => show_points(least),
            };
            let place = group
                .as_ref()
                .map_or(String::new(), |name| format!(" on {name}"));
            let is_within = is_at_most(least, points) && is_at_most(points, most);
            let got = show_points(points);
            (!is_within).then(|| format!("is meant to get {wanted} points{place}, but gets {got}"))
        }
    };
    solution
        .expectation
        .points
        .iter()
        .filter_map(broken)
        .collect()
}
