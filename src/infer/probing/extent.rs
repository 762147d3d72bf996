//! The ranges of a draft, and how large the inputs are that they allow.

use super::Names;
use crate::infer::draft::{Draft, End, Formula, Item, ItemId, Kind, Promise, Range, formula};
use crate::spec::Expr;

/// No larger input is made only to ask about one bound.
const MOST_PINNED_TOKENS: f64 = 500_000.0;
/// A long word costs about as much as a token for so many characters.
const CHARACTERS_IN_TOKEN: f64 = 6.0;

/// One of the ranges of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub item: ItemId,
    /// An index into its counts. `None` for its values.
    pub count: Option<usize>,
}

impl Place {
    pub fn values(item: ItemId) -> Self {
        Self { item, count: None }
    }

    pub fn range_mut(self, draft: &mut Draft) -> Option<&mut Range> {
        let item = draft.item_mut(self.item)?;
        match self.count {
            Some(at) => item.counts.get_mut(at),
            None => item.values.as_mut(),
        }
    }
}

/// The ranges that the layout leaves open, each with whether the size of an input grows with it.
pub fn open_ranges(draft: &Draft) -> Vec<(Place, Range, bool)> {
    let mut ranges = Vec::new();
    for item in draft.items() {
        let counts = (item.counts.iter().enumerate()).filter(|(_, it)| it.seen.is_some());
        for (at, range) in counts.filter(|_| !item.has_form()) {
            let place = Place {
                item: item.id,
                count: Some(at),
            };
            ranges.push((place, range.clone(), true));
        }
        let is_arranged = item.keeps(&Promise::Permutation) || item.keeps(&Promise::Parents);
        if matches!(item.kind, Kind::Number | Kind::List | Kind::Matrix) && !is_arranged {
            let range = item.values.iter().cloned();
            ranges.extend(range.map(|range| (Place::values(item.id), range, item.is_size)));
        }
    }
    ranges
}

/// The whole number among the samples' that is nearest to this end.
pub fn seen(range: &Range, end: End) -> Option<i128> {
    let (least, greatest) = range.seen?;
    match end {
        End::Low => least.scaled(0, true),
        End::High => greatest.scaled(0, false),
    }
}

/// The draft with one range held at a value. `None` if even its smallest input is large.
pub(super) fn pinned(draft: &Draft, place: Place, value: i128) -> Option<Draft> {
    let mut draft = draft.clone();
    *place.range_mut(&mut draft)? = Range::exactly(Expr::int(value));
    (tokens(&draft.lines, End::Low, &mut Names::new()) <= MOST_PINNED_TOKENS).then_some(draft)
}

pub fn most_tokens(draft: &Draft) -> f64 {
    tokens(&draft.lines, End::High, &mut Names::new())
}

/// About how many tokens the lines have with every number at one end. `names` is
/// given those numbers.
pub fn tokens(lines: &[Vec<Item>], end: End, names: &mut Names) -> f64 {
    let mut total = 0.0;
    for item in lines.iter().flatten() {
        let at_end = |range: &Range| evaluate(&range.end(end).value, names);
        let mut counts = (item.counts.iter()).map(|count| at_end(count).unwrap_or(1).max(0) as f64);
        let rounds = match item.kind {
            Kind::Graph { .. } => counts.next_back().unwrap_or(1.0),
            Kind::Word | Kind::Grid => counts.product::<f64>() / CHARACTERS_IN_TOKEN,
            _ => counts.product(),
        };
        if item.kind == Kind::Number {
            let value = item.values.as_ref().and_then(at_end);
            names.extend(value.map(|value| (item.name.clone(), value)));
        }
        let inner = item.inner.iter().map(|block| tokens(block, end, names));
        total += (rounds * inner.fold(1.0, f64::max)).max(1.0);
    }
    total
}

pub fn evaluate(formula: &Formula, names: &Names) -> Option<i128> {
    formula::evaluate(formula, |name| names.get(name).copied())
}
