//! The ways in which a draft could be narrower, each of which might explain some refusals.

use super::extent::{Place, open_ranges, seen};
use super::tokens::in_sight;
use crate::infer::draft::formula::{self, Formula};
use crate::infer::draft::{Draft, End, Fact, GuessKind, Item, ItemId, Kind, Origin, Promise};
use crate::spec::Expr;

/// How likely an input that a change excludes is to be legal after all.
const CHANCE: f32 = 0.1;
/// An item is compared with this many of those before it.
const NEAREST: usize = 6;

#[derive(Clone, Debug)]
pub(super) enum Change {
    Promise(ItemId, Promise),
    Bound(Place, End, Formula),
    /// A condition on a number's divisors, and a bound under which it is quick to meet.
    Divisors(ItemId, String, Option<i128>),
}

impl Change {
    /// What it excludes stays as a doubtful step.
    pub fn apply(&self, draft: &mut Draft, origin: &Origin) {
        match self {
            Self::Promise(id, promise) => {
                if let Some(item) = draft.item_mut(*id) {
                    item.promise(promise.clone(), origin.clone(), CHANCE);
                }
            }
            Self::Divisors(id, condition, most) => {
                Self::Promise(*id, Promise::Condition(condition.clone())).apply(draft, origin);
                if let Some(most) = most {
                    Self::Bound(Place::values(*id), End::High, Expr::int(*most))
                        .apply(draft, origin);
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
                    *fact = with_first_step(narrower, fact.value.clone(), kind, CHANCE, fact);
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

/// Of two that exclude the same inputs, the more usual comes first. Many make no sense for the
/// draft: their specs do not parse, or do not read the samples.
pub(super) fn candidates(draft: &Draft) -> Vec<Change> {
    let mut changes = Vec::new();
    for item in draft.items() {
        let conditions = [own_conditions(item), relations(draft, item)].concat();
        let promises = (promises(item).into_iter())
            .chain(conditions.into_iter().map(Promise::Condition))
            .filter(|promise| !item.keeps(promise));
        changes.extend(divisors(item));
        changes.extend(promises.map(|promise| Change::Promise(item.id, promise)));
    }
    for (place, range, _) in open_ranges(draft) {
        let earlier = in_sight(draft, place.item).into_iter().rev();
        for other in earlier.filter(|it| it.kind == Kind::Number).take(NEAREST) {
            let name = formula::name(&other.name);
            for (end, by) in [
                (End::High, 0),
                (End::High, -1),
                (End::Low, 0),
                (End::Low, 1),
            ] {
                changes.push(Change::Bound(place, end, formula::offset(name.clone(), by)));
            }
        }
        let lows = [0, 1, 2, 3].into_iter().chain(seen(&range, End::Low));
        let highs = [1_000_000_000, 1_000_000, 10_000, 1000, 100, 50, 20, 10].into_iter();
        let highs = highs.chain(seen(&range, End::High));
        changes.extend(lows.map(|it| Change::Bound(place, End::Low, Expr::int(it))));
        changes.extend(highs.map(|it| Change::Bound(place, End::High, Expr::int(it))));
    }
    changes
}

fn divisors(item: &Item) -> Vec<Change> {
    if item.kind != Kind::Number || item.counts_tests || item.digits.is_some() {
        return Vec::new();
    }
    let greatest = item.values.as_ref().and_then(|it| seen(it, End::High));
    // Powers of two are too rare among large numbers to be drawn.
    let forms = [
        ("@ % 2 == 0", None),
        ("@ % 2 == 1", None),
        ("@ % 3 == 0", None),
        ("2^60 % @ == 0", greatest.max(Some(256))),
    ];
    let change =
        |(form, most): (&str, _)| Change::Divisors(item.id, form.replace('@', &item.name), most);
    forms.map(change).into()
}

fn promises(item: &Item) -> Vec<Promise> {
    match item.kind {
        Kind::List => vec![
            Promise::Distinct,
            Promise::Sorted,
            Promise::Descending,
            Promise::Permutation,
        ],
        Kind::Matrix => vec![Promise::Symmetric, Promise::Diagonal("0".to_owned())],
        Kind::Word => vec![Promise::Distinct],
        Kind::Tree => vec![Promise::Ordered],
        Kind::Graph { .. } => vec![
            Promise::NoLoops,
            Promise::NoRepeatedEdges,
            Promise::Connected,
            Promise::Ordered,
        ],
        _ => Vec::new(),
    }
}

fn own_conditions(item: &Item) -> Vec<String> {
    let forms: &[&str] = match item.kind {
        Kind::Repeat | Kind::Each => return column_conditions(item),
        _ if item.name.is_empty() || item.digits.is_some() => &[],
        Kind::Number => &["@ != 0"],
        Kind::List => &["@ != 0", "any(@ != 0)", "all(@[i] != i)"],
        Kind::Matrix => &["distinct(@)", "@ != 0"],
        Kind::Word => &["@[1] != \"0\"", "len(@) % 2 == 0"],
        Kind::Graph { .. } => &["acyclic(@)"],
        _ => &[],
    };
    forms.iter().map(|it| it.replace('@', &item.name)).collect()
}

/// About the values that a name takes in all the rounds.
fn column_conditions(repeat: &Item) -> Vec<String> {
    let items = repeat.inner.iter().flatten().flatten();
    let columns = items.filter(|it| matches!(it.kind, Kind::Number | Kind::Word | Kind::List));
    let names = columns.map(|it| it.name.as_str());
    let names = Vec::from_iter(names.filter(|name| !name.is_empty()).take(NEAREST));
    let tuples = (1..=names.len()).rev().flat_map(|size| names.windows(size));
    let distinct = tuples.map(|tuple| format!("distinct({})", tuple.join(", ")));
    let others = (names.iter()).flat_map(|it| {
        ["sorted", "same_length", "distinct_rows"].map(|rule| format!("{rule}({it})"))
    });
    distinct.chain(others).collect()
}

/// Between the item and those before it.
fn relations(draft: &Draft, item: &Item) -> Vec<String> {
    let mut conditions = Vec::new();
    for other in in_sight(draft, item.id).into_iter().rev().take(NEAREST) {
        let forms: &[&str] = match (&other.kind, &item.kind) {
            (Kind::Number, Kind::Number) => &["$ != @"],
            (Kind::Word, Kind::Word) => &[
                "len(@) <= len($)",
                "len(@) >= len($)",
                "len(@) == len($)",
                "$ != @",
            ],
            (Kind::Number, Kind::List) => &["$ <= sum(@)", "$ >= sum(@)"],
            (Kind::List, Kind::Number) => &["@ <= sum($)", "@ >= max($)"],
            (Kind::List, Kind::List) => &["all($[i] <= @[i])", "all($[i] >= @[i])"],
            (Kind::Number, Kind::Repeat) => {
                let columns = item.inner.iter().flatten().flatten();
                let columns = columns.filter(|it| it.kind == Kind::Number).take(NEAREST);
                conditions.extend(columns.map(|it| format!("{} <= sum({})", other.name, it.name)));
                &[]
            }
            _ => &[],
        };
        let named = |form: &&str| form.replace('$', &other.name).replace('@', &item.name);
        conditions.extend(forms.iter().map(named));
    }
    conditions
}
