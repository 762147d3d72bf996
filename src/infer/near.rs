//! The part of an inferred spec that is nearest to the samples. `gen` starts with it, because the
//! inputs that it writes become cases, and nothing shows later that one of them is illegal.

use super::Inferred;
use super::draft::{Draft, End, Formula, Item, Kind, Promise, Range, formula};
use super::probing::extent::{Place, open_ranges, seen};
use super::probing::{is_easily_made, keep_shared_rules};
use crate::spec::Expr;

/// A rule is kept if it has even this chance of being real.
const LEAST_CHANCE: f64 = 0.035;
/// Sizes reach this many times the samples', and at least that.
const GROWTH: i128 = 2;
const LEAST_SIZE: i128 = 6;
/// A number that is never larger than this may be a code, though it also stays below some size.
const LARGEST_CODE: i128 = 3;

impl Inferred {
    /// `None` if the statement or a validator has said what is legal.
    pub fn nearest(&self) -> Option<Draft> {
        if self.inference.constraints.is_some() || !self.inference.validators.is_empty() {
            return self.fallback.clone();
        }
        let samples = Vec::from_iter(self.samples.iter().map(String::as_str));
        Some(near_samples(&self.draft, &samples))
    }
}

/// Sizes still grow. All else keeps to the samples' ranges, and to the usual rules that they keep.
pub fn near_samples(draft: &Draft, samples: &[&str]) -> Draft {
    let mut near = draft.clone();
    for (place, range, is_size) in open_ranges(draft) {
        let [low, high] = [End::Low, End::High].map(|end| seen(&range, end));
        let bounds = match is_size && !is_name(draft, place) {
            true => [
                low,
                high.map(|it| it.saturating_mul(GROWTH).max(LEAST_SIZE)),
            ],
            false if needs_room(draft, place) => [low, None],
            false if is_index(draft, &range) => continue,
            false => [low, high],
        };
        let mut held = near.clone();
        for (end, bound) in [End::Low, End::High].into_iter().zip(bounds) {
            if let (Some(range), Some(bound)) = (place.range_mut(&mut held), bound)
                && !range.end(end).origin.is_certain()
            {
                hold(&mut range.end_mut(end).value, end, bound);
            }
        }
        if held.is_sound(&[]) && is_easily_made(&held) {
            near = held;
        }
    }
    keep_shared_rules(&mut near, samples, LEAST_CHANCE);
    if std::env::var_os("NEAR").is_some() {
        eprintln!("{}", near.text(&[]));
    }
    near
}

fn hold(bound: &mut Formula, end: End, to: i128) {
    let parts = [formula::parts(bound, end.tighter()), vec![Expr::int(to)]].concat();
    *bound = formula::tightest(parts, end.tighter()).unwrap_or(Expr::int(to));
}

fn item_at(draft: &Draft, place: Place) -> &Item {
    draft.items()[place.item]
}

/// Whether it is the length of one of many words, which are mostly names with a short limit.
fn is_name(draft: &Draft, place: Place) -> bool {
    let is_outermost = draft.lines.iter().flatten().any(|it| it.id == place.item);
    item_at(draft, place).kind == Kind::Word && !is_outermost
}

/// Whether its values must differ, so that a longer list needs a wider range.
fn needs_room(draft: &Draft, place: Place) -> bool {
    let item = item_at(draft, place);
    let column = Promise::Condition(format!("distinct({})", item.name));
    item.keeps(&Promise::Distinct) || draft.items().iter().any(|it| it.keeps(&column))
}

fn is_index(draft: &Draft, range: &Range) -> bool {
    let names = formula::names(&range.high.value);
    let is_size = |item: &&Item| item.is_size && names.contains(&&item.name);
    draft.items().iter().any(is_size) && seen(range, End::High) > Some(LARGEST_CODE)
}
