//! The `[[group]]` tables of `problem.toml`: folders of cases, each with its points and its bounds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::settings::{PROBLEM_FILE, Protocol, one_or_more};
use super::{Case, CaseOptions, Group, Member, Problem, Scoring, Tally, Worth};
use crate::error::{Error, Result};
use crate::spec::{self, Narrowing, Spec};
use crate::text::{list, suggest};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subtask {
    /// Its cases lie in the folder of this name.
    pub name: String,
    #[serde(default)]
    points: f64,
    #[serde(default)]
    scoring: Sharing,
    #[serde(default, deserialize_with = "bounds")]
    min: Vec<(String, i128)>,
    #[serde(default, deserialize_with = "bounds")]
    max: Vec<(String, i128)>,
    #[serde(default, deserialize_with = "one_or_more")]
    require: Vec<String>,
    /// It gives no points unless every case of these groups passes.
    #[serde(default, deserialize_with = "one_or_more")]
    needs: Vec<String>,
    /// The problem's spec, with this group's bounds.
    #[serde(skip)]
    spec: Option<Spec>,
}

/// The group that new inputs are for.
#[derive(Clone, Debug, Default)]
pub struct ChosenGroup {
    pub cases: BTreeSet<String>,
    pub narrowing: Narrowing,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Sharing {
    /// The worst case decides.
    #[default]
    Min,
    /// Each case has an equal part of the points.
    Sum,
}

fn bounds<'de, D: Deserializer<'de>>(table: D) -> Result<Vec<(String, i128)>, D::Error> {
    let read = |(name, value): (String, toml::Value)| {
        let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
        let bound = spec::constant(text.trim_end_matches(".0"));
        let fault = || D::Error::custom(format!("the bound of `{name}` is no whole number"));
        Ok((name.clone(), bound.ok_or_else(fault)?))
    };
    BTreeMap::deserialize(table)?
        .into_iter()
        .map(read)
        .collect()
}

impl Subtask {
    pub fn narrowing(&self) -> Narrowing {
        Narrowing {
            minima: self.min.clone(),
            maxima: self.max.clone(),
            conditions: self.require.clone(),
        }
    }

    fn holds(&self, case: &Case) -> bool {
        (case.name.strip_prefix(&self.name)).is_some_and(|rest| rest.starts_with('/'))
    }

    fn fault(&self, error: Error) -> Error {
        let message = format!(
            "the group `{}` in {PROBLEM_FILE}: {}",
            self.name, error.message
        );
        Error { message, ..error }
    }

    fn check(&self, all: &[Self]) -> Result<()> {
        let names = Vec::from_iter(all.iter().map(|it| &it.name));
        if names.iter().filter(|it| ***it == self.name).count() > 1 {
            return Err(Error::new("another has its name").help("rename one of them"));
        } else if !super::is_plain_name(&self.name) {
            return Err(
                Error::new("its name is no folder's").help("give a plain name, such as small")
            );
        } else if !(0.0..1e12).contains(&self.points) {
            return Err(Error::new("its points are out of range").help("give 0 or more"));
        }
        match self.needs.iter().find(|it| !names.contains(it)) {
            Some(name) => Err(Error::new(format!("it needs `{name}`, which is no group"))
                .help(suggest(name, &names))),
            None => Ok(()),
        }
    }

    fn group(&self, cases: &[Case]) -> Group {
        let own = Vec::from_iter(cases.iter().filter(|it| self.holds(it)));
        let (tally, each) = match self.scoring {
            Sharing::Min => (Tally::Min, self.points),
            Sharing::Sum => (Tally::Sum, self.points / own.len() as f64),
        };
        Group {
            name: self.name.clone(),
            members: members(own, each),
            tally,
            prerequisites: self.needs.clone(),
            range: Some(0.0..=self.points),
            ..Group::default()
        }
    }
}

fn members<'a>(cases: impl IntoIterator<Item = &'a Case>, points: f64) -> Vec<Member> {
    let worth = Worth {
        passed: Some(points),
        ..Worth::default()
    };
    Vec::from_iter((cases.into_iter()).map(|it| Member::Case(it.name.clone(), worth)))
}

impl Problem {
    pub(super) fn with_subtasks(mut self, mut subtasks: Vec<Subtask>) -> Result<Self> {
        for subtask in &subtasks {
            subtask.check(&subtasks).map_err(|it| subtask.fault(it))?;
        }
        for subtask in &mut subtasks {
            let narrowed = (self.spec.as_ref()).map(|it| it.narrowed(&subtask.narrowing()));
            subtask.spec = narrowed.transpose().map_err(|it| subtask.fault(it))?;
            let options = Arc::new(self.options_for(subtask));
            let own = self.cases.iter_mut().filter(|it| subtask.holds(it));
            own.for_each(|case| case.options = Some(Arc::clone(&options)));
        }
        self.subtasks = subtasks;
        Ok(self)
    }

    /// A testlib validator is told the group, as Polygon tells it.
    fn options_for(&self, subtask: &Subtask) -> CaseOptions {
        let mut options = self.jury.options.clone();
        if (self.jury.validators.iter()).all(|it| it.protocol == Protocol::Testlib) {
            options.validator_arguments = vec!["--group".to_owned(), subtask.name.clone()];
        }
        options
    }

    /// From now on, new inputs are made and validated for this group.
    pub(super) fn choose_group(&mut self, name: &str) -> Result<()> {
        let groups = self.package.iter().flat_map(|it| it.groups.flattened());
        let groups = Vec::from_iter(groups.filter(|it| !it.name.is_empty()));
        let is_meant =
            |it: &&&Group| it.name == name || it.name.strip_prefix("secret/") == Some(name);
        if let Some(subtask) = self.subtasks.iter().find(|it| it.name == name) {
            let own = self.cases.iter().filter(|it| subtask.holds(it));
            self.group = Some(ChosenGroup {
                cases: own.map(|it| it.name.clone()).collect(),
                narrowing: subtask.narrowing(),
            });
            self.jury.options = self.options_for(subtask);
        } else if let Some(group) = groups.iter().find(is_meant) {
            let cases = BTreeSet::from_iter(group.cases().map(str::to_owned));
            let mut all = self.package.iter().flat_map(|it| &it.cases);
            self.jury.options = self
                .options_of(all.find(|it| cases.contains(&it.name)))
                .clone();
            self.group = Some(ChosenGroup {
                cases,
                ..ChosenGroup::default()
            });
        } else {
            let subtasks = self.subtasks.iter().map(|it| &it.name);
            let names = Vec::from_iter(subtasks.chain(groups.iter().map(|it| &it.name)));
            return Err(
                Error::new(format!("{} has no group `{name}`", self.name)).help(
                    match names.is_empty() {
                        true => format!("add a [[group]] to {PROBLEM_FILE}"),
                        false => suggest(name, &names),
                    },
                ),
            );
        }
        Ok(())
    }

    /// The group that a case in this folder would belong to.
    pub fn group_of(&self, folder: &Path) -> Option<&str> {
        let folder = std::path::absolute(folder).ok()?;
        let holds = |it: &&Subtask| {
            std::path::absolute(self.folder.join(&it.name)).is_ok_and(|own| folder.starts_with(own))
        };
        self.subtasks.iter().find(holds).map(|it| &*it.name)
    }

    /// The command line's bounds, with those of the chosen group.
    pub fn narrowing_with(&self, given: &Narrowing) -> Narrowing {
        (self.group.as_ref()).map_or_else(|| given.clone(), |it| given.and(&it.narrowing))
    }

    /// The spec of the case's group, with that group's name.
    pub fn group_spec(&self, case: &Case) -> Option<(&str, &Spec)> {
        let subtask = self.subtasks.iter().find(|it| it.holds(case))?;
        Some((&subtask.name, subtask.spec.as_ref()?))
    }

    /// Says which groups have bounds that no spec can check.
    pub fn unchecked_bounds(&self) -> Option<String> {
        let bounded = self
            .subtasks
            .iter()
            .filter(|it| it.spec.is_none() && !it.narrowing().is_empty());
        let names = Vec::from_iter(bounded.map(|it| &it.name));
        (!names.is_empty()).then(|| {
            format!(
                "the bounds of {} were not checked: they need an input.spec",
                list(&names, 5)
            )
        })
    }

    /// The tree of its groups, and how they score. `None` if it has neither groups nor points.
    pub fn grading(&self) -> Option<(Group, Option<Scoring>)> {
        if let Some(package) = &self.package {
            return Some((package.groups.clone(), package.scoring));
        }
        let groups = self.subtasks.iter().map(|it| it.group(&self.cases));
        let (members, most) = match self.subtasks[..] {
            [] => {
                let each = self.jury.options.full_score?;
                (members(&self.cases, each), each * self.cases.len() as f64)
            }
            _ => (
                groups.map(Member::Group).collect(),
                self.subtasks.iter().map(|it| it.points).sum(),
            ),
        };
        let root = Group {
            members,
            range: Some(0.0..=most),
            ..Group::default()
        };
        Some((root, (most > 0.0).then(Scoring::default)))
    }

    /// Warns of groups with no case, and of cases in no group.
    pub fn group_warnings(&self) -> Vec<String> {
        let empty =
            (self.subtasks.iter()).filter(|it| !self.cases.iter().any(|case| it.holds(case)));
        let mut warnings = Vec::from_iter(empty.map(|Subtask { name, .. }| {
            format!("the group {name} has no case, so it gives no points; put its cases in {name}/")
        }));
        let is_apart = |case: &&Case| {
            !case.is_named_sample() && !self.subtasks.iter().any(|it| it.holds(case))
        };
        let apart = Vec::from_iter(self.cases.iter().filter(is_apart).map(|it| &it.name));
        if !self.subtasks.is_empty() && !apart.is_empty() {
            warnings.push(format!(
                "in no group, and so worth no points: {}",
                list(&apart, 4)
            ));
        }
        warnings
    }
}
