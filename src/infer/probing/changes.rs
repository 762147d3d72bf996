//! One way in which a draft could be narrower.

use super::extent::Place;
use crate::infer::draft::formula::{self, Formula};
use crate::infer::draft::{Draft, End, Fact, GuessKind, ItemId, Origin, Promise};
use crate::spec::Expr;

/// How likely an input is to be legal after all, if inputs like it were refused.
pub(super) const CHANCE: f32 = 0.1;

#[derive(Clone, Debug)]
pub(super) enum Change {
    Promise(ItemId, Promise),
    Bound(Place, End, Formula),
    /// A condition on a number's divisors, and a bound under which it is quick to meet.
    Divisors(ItemId, String, Option<i128>),
}

impl Change {
    /// What it excludes stays as a doubtful step, with this chance.
    pub fn apply(&self, draft: &mut Draft, origin: &Origin, chance: f32) {
        match self {
            Self::Promise(id, promise) => {
                if let Some(item) = draft.item_mut(*id) {
                    item.promise(promise.clone(), origin.clone(), chance);
                }
            }
            Self::Divisors(id, condition, most) => {
                Self::Promise(*id, Promise::Condition(condition.clone()))
                    .apply(draft, origin, chance);
                if let Some(most) = most {
                    Self::Bound(Place::values(*id), End::High, Expr::int(*most))
                        .apply(draft, origin, chance);
                }
            }
            Self::Bound(place, end, bound) => {
                let Some(range) = place.range_mut(draft) else {
                    return;
                };
                let (fact, op) = (range.end_mut(*end), end.tighter());
                let parts = [formula::parts(&fact.value, op), vec![bound.clone()]].concat();
                let kind = match (bound, end) {
                    (Expr::Constant(_), End::Low) => GuessKind::Smaller,
                    (Expr::Constant(_), End::High) => GuessKind::Larger,
                    _ => GuessKind::Promise,
                };
                if let Some(tighter) = formula::tightest(parts, op).filter(|it| *it != fact.value)
                    && fact.origin != Origin::Statement
                {
                    let narrower = Fact::new(tighter, origin.clone());
                    *fact = with_first_step(narrower, fact.value.clone(), kind, chance, fact);
                }
            }
        }
    }

    /// A constant bound only avoids the refusals, where a rule explains them.
    pub fn is_rule(&self) -> bool {
        !matches!(self, Self::Bound(_, _, Expr::Constant(_)))
    }
}

/// Gives `fact` one step, and after it those of `old`, which become unlikely.
pub fn with_first_step(
    mut fact: Fact<Formula>,
    step: Formula,
    kind: GuessKind,
    chance: f32,
    old: &Fact<Formula>,
) -> Fact<Formula> {
    fact.allow(step, kind, chance);
    for step in &old.looser {
        fact.allow(step.value.clone(), step.kind, step.chance.min(CHANCE / 2.0));
    }
    fact
}
