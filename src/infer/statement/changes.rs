//! Sets what a statement says as certain facts of the draft.

use super::items::{Items, Kind};
use crate::infer::draft::formula::{self, Formula, show};
use crate::infer::draft::{Draft, End, GuessKind, Origin, Promise};
use crate::spec::{Expr, Op};

pub const LOW: usize = 0;
pub const HIGH: usize = 1;

#[derive(Clone, PartialEq)]
pub enum Change {
    /// An item, `LOW` or `HIGH`, and the bound.
    Bound(usize, usize, Formula),
    /// A condition to follow the line of an item.
    Require(usize, String),
    Sum(String),
}

pub struct Changes<'a> {
    pub draft: &'a Draft,
    pub items: &'a Items,
    pub all: Vec<Change>,
}

impl Changes<'_> {
    fn stated(&self, at: usize, end: usize) -> Vec<Formula> {
        let bounds = self.all.iter().filter_map(|change| match change {
            Change::Bound(item, side, bound) if (*item, *side) == (at, end) => Some(bound),
            _ => None,
        });
        bounds
            .flat_map(|bound| formula::parts(bound, [Op::Max, Op::Min][end]))
            .collect()
    }

    /// A guessed number gives way to the statement. A relation to another name stays.
    fn parts(&self, at: usize, end: usize) -> Vec<Formula> {
        let stated = self.stated(at, end);
        let mut parts = formula::parts(&self.items.all[at].bounds[end], [Op::Max, Op::Min][end]);
        parts.retain(|part| stated.is_empty() || !matches!(part, Expr::Constant(_)));
        [parts, stated].concat()
    }

    fn bound(&self, at: usize, end: usize) -> Formula {
        let mut parts = self.parts(at, end);
        if end == LOW {
            // `max(l, 1)` is `l`, where `l` itself starts at 1.
            let floors: Vec<_> = (parts.iter())
                .filter_map(|part| match part {
                    Expr::Name(name) => self.items.visible(name, at),
                    _ => None,
                })
                .flat_map(|other| self.parts(other, LOW))
                .collect();
            let is_implied =
                |part: &Formula| floors.iter().any(|floor| formula::is_at_most(part, floor));
            parts.retain(|part| !matches!(part, Expr::Constant(_)) || !is_implied(part));
        }
        let bound = formula::tightest(parts, [Op::Max, Op::Min][end]);
        bound.unwrap_or_else(|| self.items.all[at].bounds[end].clone())
    }

    pub fn describe(&self, change: &Change) -> String {
        match *change {
            Change::Bound(at, ..) => {
                let item = &self.items.all[at];
                let what = if item.kind == Kind::Word {
                    "the length of "
                } else {
                    ""
                };
                format!(
                    "{what}{} is now {}..{}",
                    item.shown_name,
                    self.draft.shown(&show(&self.bound(at, LOW))),
                    self.draft.shown(&show(&self.bound(at, HIGH)))
                )
            }
            Change::Require(_, ref condition) => {
                format!("the spec now has `require {}`", self.draft.shown(condition))
            }
            Change::Sum(ref sum) => format!("the spec now has `sum {}`", self.draft.shown(sum)),
        }
    }

    /// The draft, with all the changes made.
    pub fn made(&self) -> Draft {
        let mut draft = self.draft.clone();
        for change in &self.all {
            match change {
                &Change::Bound(at, end, _) => _ = self.set_bound(&mut draft, at, end),
                Change::Require(at, condition) => {
                    if let Some(item) = draft.item_mut(self.items.all[*at].id) {
                        item.promise(
                            Promise::Condition(condition.clone()),
                            Origin::Statement,
                            0.0,
                        );
                    }
                }
                Change::Sum(sum) if draft.sums.contains(sum) => {}
                Change::Sum(sum) => draft.sums.push(sum.clone()),
            }
        }
        draft
    }

    fn set_bound(&self, draft: &mut Draft, at: usize, end: usize) -> Option<()> {
        let item = draft.item_mut(self.items.all[at].id)?;
        let range = item.values.as_mut().or(item.counts.first_mut())?;
        let side = [End::Low, End::High][end];
        let fact = range.end_mut(side);
        let tie = (fact.looser.iter()).find(|step| step.kind == GuessKind::Promise);
        let chance = tie.map(|step| step.chance);
        fact.set(self.bound(at, end), Origin::Statement);
        // A relation that only the samples show is still a guess.
        let stated = formula::tightest(self.stated(at, end), side.tighter())?;
        if stated != fact.value && !formula::names(&fact.value).is_empty() {
            fact.allow(stated, GuessKind::Promise, chance?);
        }
        Some(())
    }
}
