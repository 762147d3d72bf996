//! One solution's verdict and points in each group of cases.

use std::collections::HashMap;

use crate::problem::{Acceptance, Case, Group, Member, Problem, Tally, Worth};
use crate::results::{CaseResult, Verdict};
use crate::units::show_points;

/// As Kattis ranks them, the gravest first.
const GRAVITY: [Verdict; 4] = [Verdict::Re, Verdict::Mle, Verdict::Tle, Verdict::Ole];

#[derive(Clone, Copy)]
pub(super) struct Grade {
    pub verdict: Verdict,
    pub points: f64,
}

/// Points are sums of fractions, and a package states them to a few places.
pub(super) fn is_at_most(points: f64, most: f64) -> bool {
    points <= most + 1e-6 * most.abs().max(1.0)
}

struct Grader<'a> {
    root: &'a Group,
    results: HashMap<&'a str, &'a CaseResult>,
    /// By case, where the checker's score is a part of this.
    full_scores: HashMap<&'a str, f64>,
    has_points: bool,
    /// In the order of `Group::flattened`.
    grades: Vec<Option<Grade>>,
}

/// One for each of `root.flattened()`. An error says how the package breaks its own rules.
pub(super) fn of<'a>(
    problem: &'a Problem,
    root: &'a Group,
    has_points: bool,
    results: impl Iterator<Item = &'a CaseResult>,
) -> Result<Vec<Grade>, String> {
    let full_score =
        |case: &'a Case| Some((&*case.name, problem.options_of(Some(case)).full_score?));
    let mut grader = Grader {
        root,
        full_scores: problem.cases.iter().filter_map(full_score).collect(),
        results: results.map(|result| (&*result.case, result)).collect(),
        has_points,
        grades: Vec::new(),
    };
    grader.group(root)?;
    Ok(grader.grades.into_iter().flatten().collect())
}

impl Grader<'_> {
    fn group(&mut self, group: &Group) -> Result<Grade, String> {
        let place = self.grades.len();
        self.grades.push(None);
        let mut counted: Vec<Grade> = Vec::new();
        let mut has_stopped = false;
        for member in &group.members {
            let (grade, is_ignored) = match member {
                Member::Case(name, worth) => (self.case(name, worth)?, false),
                Member::Group(inner) => (self.group(inner)?, inner.is_ignored),
            };
            // Judging stops at a failure even in a group that would not have counted.
            let stops = group.stops_at_failure && !grade.verdict.is_pass();
            if !has_stopped && (!is_ignored || stops) {
                counted.push(grade);
            }
            has_stopped |= stops;
        }
        let verdict = verdict_of(group, &counted);
        let grade = match self.failed_prerequisite(group) {
            Some(failure) => Grade {
                verdict: if verdict.is_pass() { failure } else { verdict },
                points: 0.0,
            },
            None => Grade {
                verdict,
                points: tally(group.tally, &counted),
            },
        };
        if let Some(range) = group.range.as_ref().filter(|_| self.has_points)
            && verdict.is_pass()
            && !(is_at_most(*range.start(), grade.points) && is_at_most(grade.points, *range.end()))
        {
            let [points, least, most] =
                [grade.points, *range.start(), *range.end()].map(show_points);
            let name = if group.name.is_empty() {
                "the problem"
            } else {
                &group.name
            };
            return Err(format!(
                "it gets {points} points for {name}, whose range is {least} to {most}"
            ));
        }
        self.grades[place] = Some(grade);
        Ok(grade)
    }

    fn case(&self, name: &str, worth: &Worth) -> Result<Grade, String> {
        let result = (self.results.get(name)).ok_or_else(|| format!("it was not run on {name}"))?;
        let share =
            (result.score.zip(self.full_scores.get(name))).map(|(score, full)| score / full);
        if let Some((share, all)) = share.zip(worth.passed) {
            return Ok(Grade {
                verdict: result.verdict,
                points: share * all,
            });
        }
        let points = match (result.score, worth.most) {
            _ if !result.verdict.is_pass() => worth.failed,
            (Some(score), Some(most)) if most.is_infinite() || is_at_most(score, most) => score,
            (Some(score), Some(most)) => {
                let [score, most] = [score, most].map(show_points);
                return Err(format!(
                    "the checker gives it {score} points on {name}, which is worth {most}"
                ));
            }
            (Some(_), None) => {
                return Err(format!(
                    "the checker gives it a score on {name}, where none is provided for"
                ));
            }
            (None, _) => {
                (worth.passed).ok_or_else(|| format!("the checker gives it no score on {name}"))?
            }
        };
        Ok(Grade {
            verdict: result.verdict,
            points,
        })
    }

    /// The first failure in a group that this one depends on, directly or not.
    fn failed_prerequisite(&self, group: &Group) -> Option<Verdict> {
        let mut needed: Vec<&String> = group.prerequisites.iter().collect();
        let (groups, mut next) = (needed.first().map(|_| self.root.flattened())?, 0);
        while let Some(&name) = needed.get(next) {
            for other in groups.iter().filter(|other| other.name == *name) {
                let mut results = other.cases().filter_map(|case| self.results.get(case));
                if let Some(failure) = results.find(|result| !result.verdict.is_pass()) {
                    return Some(failure.verdict);
                }
                let further = other.prerequisites.iter().filter(|it| !needed.contains(it));
                needed.extend(Vec::from_iter(further));
            }
            next += 1;
        }
        None
    }
}

fn verdict_of(group: &Group, members: &[Grade]) -> Verdict {
    let verdicts = || members.iter().map(|grade| grade.verdict);
    let mut failures = verdicts().filter(|verdict| !verdict.is_pass());
    let rank = |verdict: &Verdict| GRAVITY.iter().take_while(|it| *it != verdict).count();
    let failure = match group.acceptance {
        Acceptance::Always => None,
        Acceptance::Any if verdicts().any(Verdict::is_pass) => None,
        _ if group.takes_worst => failures.min_by_key(rank),
        _ => failures.next(),
    };
    failure.unwrap_or(Verdict::Ac)
}

fn tally(tally: Tally, members: &[Grade]) -> f64 {
    let points = members.iter().map(|grade| grade.points);
    match tally {
        _ if members.is_empty() => 0.0,
        Tally::Sum => points.sum(),
        Tally::Mean => points.sum::<f64>() / members.len() as f64,
        Tally::Min => points.fold(f64::INFINITY, f64::min),
        Tally::Max => points.fold(f64::NEG_INFINITY, f64::max),
        Tally::AllOrNothing(all) if members.iter().all(|it| it.verdict.is_pass()) => all,
        Tally::AllOrNothing(_) => 0.0,
    }
}
