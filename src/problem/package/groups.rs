//! The tree of a package's test groups, and how each turns its members' results into its own.

use std::ops::RangeInclusive;

#[derive(Clone, Debug, Default)]
pub struct Group {
    /// Empty for the root.
    pub name: String,
    /// In the order of judging.
    pub members: Vec<Member>,
    pub tally: Tally,
    pub acceptance: Acceptance,
    /// The members after the first that fails do not count.
    pub stops_at_failure: bool,
    /// The group's verdict is the worst among its members, and not the first failure.
    pub takes_worst: bool,
    /// It is shown, but adds nothing to the group above.
    pub is_ignored: bool,
    /// It gets no points unless every case of these groups passes.
    pub prerequisites: Vec<String>,
    /// The points that it can have, where the package says.
    pub range: Option<RangeInclusive<f64>>,
}

#[derive(Clone, Debug)]
pub enum Member {
    Case(String, Worth),
    Group(Group),
}

/// The points of one case.
#[derive(Clone, Copy, Debug, Default)]
pub struct Worth {
    /// The points for a pass that the checker does not score. `None` if it must give a score.
    pub passed: Option<f64>,
    pub failed: f64,
    /// The most that the checker may give. `None` if it may give no score at all.
    pub most: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tally {
    #[default]
    Sum,
    Mean,
    Min,
    Max,
    /// These points if every member passes, and else none.
    AllOrNothing(f64),
}

/// Which members must pass for the group to pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Acceptance {
    #[default]
    All,
    Any,
    Always,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Scoring {
    pub prefers_less: bool,
    /// A submission that is not accepted as a whole has no points.
    pub needs_acceptance: bool,
}

impl Group {
    /// This group and all groups under it, each parent before its children.
    pub fn flattened(&self) -> Vec<&Self> {
        let below = self.members.iter().flat_map(|member| match member {
            Member::Group(group) => group.flattened(),
            Member::Case(..) => Vec::new(),
        });
        std::iter::once(self).chain(below).collect()
    }

    pub fn cases(&self) -> impl Iterator<Item = &str> {
        let members = self.flattened().into_iter().flat_map(|g| &g.members);
        members.filter_map(|member| match member {
            Member::Case(name, _) => Some(name.as_str()),
            Member::Group(_) => None,
        })
    }

    /// The best that it can get, where that is known.
    pub fn best(&self, scoring: Scoring) -> Option<f64> {
        let range = self.range.as_ref()?;
        let best = match scoring.prefers_less {
            true => *range.start(),
            false => *range.end(),
        };
        best.is_finite().then_some(best)
    }
}
