//! The part of an inferred spec that is nearest to the samples. `gen` starts with it, because the
//! inputs that it writes become cases, and nothing shows later that one of them is illegal.

use super::Inferred;
use super::draft::{Draft, End, Formula, Item, Kind, Promise, Range, formula};
use super::probing::extent::{Place, open_ranges, seen};
use super::probing::{keep_shared_rules, least_variety, variety};
use crate::spec::Expr;

/// A rule is kept if it has even this chance of being real.
const LEAST_CHANCE: f64 = 0.035;
/// Sizes reach this many times the samples', and at least that.
const GROWTH: i128 = 2;
const LEAST_SIZE: i128 = 6;
const MOST_RANGES: usize = 24;
/// A number that is never larger than this may be a code, though it also stays below some size.
const LARGEST_CODE: i128 = 3;

impl Inferred {
    /// `None` if a validator has said what is legal.
    pub fn nearest(&self) -> Option<Draft> {
        if !self.inference.validators.is_empty() {
            return self.fallback.clone();
        }
        let samples = Vec::from_iter(self.samples.iter().map(String::as_str));
        // A statement that was understood has said which rules there are.
        let is_stated = !self.inference.matched.is_empty() && self.draft.unread.is_empty();
        let samples = if is_stated { Vec::new() } else { samples };
        Some(near_samples(&self.draft, &samples))
    }
}

/// Sizes still grow. All else keeps to the usual rules that the samples keep, and to their ranges,
/// as far as that leaves enough different inputs.
pub fn near_samples(draft: &Draft, samples: &[&str]) -> Draft {
    let mut near = draft.clone();
    keep_shared_rules(&mut near, samples, LEAST_CHANCE);
    let least = least_variety(variety(draft));
    for end in [End::High, End::Low] {
        for (place, range, is_size) in open_ranges(draft).into_iter().take(MOST_RANGES) {
            let seen = seen(&range, end).filter(|_| !range.end(end).origin.is_certain());
            let bound = match (end, is_size && !is_name(draft, place)) {
                (End::High, true) => seen.map(|it| it.saturating_mul(GROWTH).max(LEAST_SIZE)),
                (End::High, false) if needs_room(&near, place) => None,
                (_, false) if is_index(draft, &range) => None,
                _ => seen,
            };
            let mut held = near.clone();
            if let (Some(range), Some(bound)) = (place.range_mut(&mut held), bound)
                && hold(&mut range.end_mut(end).value, end, bound)
                && variety(&held) >= least
            {
                near = held;
            }
        }
    }
    near
}

/// Says whether that changed the bound.
fn hold(bound: &mut Formula, end: End, to: i128) -> bool {
    let parts = [formula::parts(bound, end.tighter()), vec![Expr::int(to)]].concat();
    let held = formula::tightest(parts, end.tighter()).unwrap_or(Expr::int(to));
    std::mem::replace(bound, held) != *bound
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::infer::probing::{reads, small_inputs};
    use crate::infer::samples::infer;

    #[test]
    fn near_inputs_are_likely_and_varied_and_keep_what_the_samples_share() {
        let samples = [
            "3 2\n10 40\n25 31\n12 70\n",
            "4 1\n8 15\n30 22\n9 60\n41 17\n",
        ];
        let draft = infer(&samples).draft;
        let (likely, near) = (draft.spec(&[]).unwrap(), near_samples(&draft, &samples));
        let inputs = small_inputs(&near, 30);
        assert!(inputs.len() >= 20 && inputs.iter().all(|text| reads(&likely, text)));
        assert!(
            inputs.iter().any(|text| text.lines().count() > 5),
            "sizes still grow"
        );
        let near = near.spec(&[]).unwrap();
        for other in ["3 3\n10 40\n25 31\n12 70\n", "3 2\n10 40\n10 40\n12 70\n"] {
            assert!(reads(&likely, other) && !reads(&near, other), "{other}");
        }
    }
}
