//! The rules that problems often have, as changes to a draft. The samples, a validator or a
//! trusted solution then decide which of them this problem has.

use std::collections::BTreeSet;

use super::changes::Change;
use super::extent::{open_ranges, seen};
use super::tokens::{Probe, in_sight, line_of};
use crate::infer::draft::{Draft, End, Item, Kind, Promise, formula, quoted};
use crate::spec::Expr;

/// An item is compared with this many of those before it.
const NEAREST: usize = 6;
/// A word with more kinds of character gets no rule about any one of them.
const MOST_MARKS: usize = 5;

/// What share of the problems that could have a rule do have it, roughly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Share {
    /// If it would be a coincidence that the samples keep it, they are evidence for it.
    Of(f64),
    /// People write samples that keep it anyway, so they are no evidence.
    Habit(f64),
}

/// For a rule that only a refusal can suggest.
const RARE: Share = Share::Habit(0.0);

/// A condition, in which `@` stands for the item and `$` for an earlier one.
type Form = (&'static str, Share);

/// Of two that exclude the same inputs, the more usual comes first. Many make no sense for the
/// draft: their specs do not parse, or do not read the samples.
pub(super) fn candidates(draft: &Draft, samples: &[Probe]) -> Vec<(Change, Share)> {
    let mut all = Vec::new();
    for item in draft.items() {
        let tokens = samples.iter().flat_map(|it| it.tokens_of(item.id));
        let tokens = Vec::from_iter(tokens);
        let conditions = [
            own_conditions(item),
            marks(item, &tokens),
            walls(item, &tokens),
            lone_values(item, &tokens),
            relations(draft, item, samples),
        ];
        let conditions = conditions.concat().into_iter();
        let promises = (promises(item).into_iter())
            .chain(conditions.map(|(text, share)| (Promise::Condition(text), share)))
            .filter(|(promise, _)| !item.keeps(promise));
        all.extend(divisors(item, &tokens));
        all.extend(promises.map(|(promise, share)| (Change::Promise(item.id, promise), share)));
    }
    all.extend(bounds(draft).into_iter().map(|change| (change, RARE)));
    all
}

fn bounds(draft: &Draft) -> Vec<Change> {
    let mut changes = Vec::new();
    for (place, range, _) in open_ranges(draft) {
        let earlier = in_sight(draft, place.item).into_iter().rev();
        for other in earlier.filter(|it| it.kind == Kind::Number).take(NEAREST) {
            let name = formula::name(&other.name);
            let ways = [
                (End::High, 0),
                (End::High, -1),
                (End::Low, 0),
                (End::Low, 1),
            ];
            let bound = |(end, by)| Change::Bound(place, end, formula::offset(name.clone(), by));
            changes.extend(ways.map(bound));
        }
        let lows = [0, 1, 2, 3].into_iter().chain(seen(&range, End::Low));
        let highs = [1_000_000_000, 1_000_000, 10_000, 1000, 100, 50, 20, 10].into_iter();
        let highs = highs.chain(seen(&range, End::High));
        changes.extend(lows.map(|it| Change::Bound(place, End::Low, Expr::int(it))));
        changes.extend(highs.map(|it| Change::Bound(place, End::High, Expr::int(it))));
    }
    changes
}

fn divisors(item: &Item, tokens: &[&str]) -> Vec<(Change, Share)> {
    let is_whole = matches!(item.kind, Kind::Number | Kind::List) && item.digits.is_none();
    if !is_whole || item.counts_tests || item.name.is_empty() {
        return Vec::new();
    }
    let values = BTreeSet::from_iter(tokens.iter().filter_map(|it| it.parse::<i128>().ok()));
    // Two values are even or odd for no reason.
    let share = Share::Habit(if values.len() > 2 { 0.04 } else { 0.0 });
    let change = |form: &str, most| {
        let condition = form.replace('@', &item.name);
        (Change::Divisors(item.id, condition, most), share)
    };
    let divides = |by: &i128| values.iter().all(|value| value % by == 0);
    let common = BTreeSet::from_iter((2..=100).filter(divides).take(8));
    let greatest = (2..=100).rfind(divides);
    let mut forms = Vec::from_iter(
        (greatest.iter().chain(&common)).map(|by| change(&format!("@ % {by} == 0"), None)),
    );
    forms.push(change("@ % 2 == 1", None));
    // Powers of two are too rare among large numbers to be drawn.
    let most = values.last().copied().max(Some(256));
    if item.kind == Kind::Number {
        let share = Share::Of(if values.last() > Some(&4) { 0.005 } else { 0.0 });
        forms.insert(0, (change("2^60 % @ == 0", most).0, share));
    }
    forms
}

fn promises(item: &Item) -> Vec<(Promise, Share)> {
    use Share::Habit;
    match item.kind {
        Kind::List => vec![
            (Promise::Distinct, Habit(0.2)),
            (Promise::Sorted, Habit(0.1)),
            (Promise::Descending, Habit(0.04)),
            (Promise::Permutation, Habit(0.22)),
        ],
        Kind::Matrix => vec![
            (Promise::Symmetric, Habit(0.2)),
            (Promise::Diagonal("0".to_owned()), RARE),
        ],
        Kind::Word => vec![(Promise::Distinct, RARE)],
        Kind::Tree => vec![(Promise::Ordered, Habit(0.05))],
        Kind::Graph { .. } => vec![
            (Promise::NoLoops, RARE),
            (Promise::NoRepeatedEdges, RARE),
            (Promise::Connected, RARE),
            (Promise::Ordered, Habit(0.1)),
        ],
        _ => Vec::new(),
    }
}

fn own_conditions(item: &Item) -> Vec<(String, Share)> {
    use Share::{Habit, Of};
    let forms: &[Form] = match item.kind {
        Kind::Repeat | Kind::Each => return column_conditions(item),
        _ if item.name.is_empty() || item.digits.is_some() => &[],
        Kind::Number => &[("@ != 0", Habit(0.1))],
        Kind::List => &[
            ("@ != 0", Habit(0.1)),
            ("any(@ != 0)", Habit(0.05)),
            ("all(@[i] != i)", Of(0.02)),
            ("all(@[i] != @[i + 1])", RARE),
        ],
        Kind::Matrix => &[("distinct(@)", Habit(0.15)), ("@ != 0", Habit(0.1))],
        Kind::Word => &[("@[1] != \"0\"", Habit(0.1)), ("len(@) % 2 == 0", Of(0.02))],
        Kind::Graph { .. } => &[("acyclic(@)", Habit(0.15))],
        _ => &[],
    };
    let named = |&(form, share): &Form| (form.replace('@', &item.name), share);
    forms.iter().map(named).collect()
}

/// About single characters, such as a `*` that comes once or a `/` that comes first.
fn marks(item: &Item, tokens: &[&str]) -> Vec<(String, Share)> {
    use Share::{Habit, Of};
    let forms: &[Form] = match item.kind {
        _ if item.name.is_empty() || item.has_form() => return Vec::new(),
        Kind::Word => &[
            ("count(@ == $) == 1", Of(0.02)),
            ("@[1] == $", Of(0.02)),
            ("@[len(@)] == $", Of(0.01)),
            ("@[1] != $", RARE),
            ("@[len(@)] != $", RARE),
            ("any(@ == $)", Habit(0.04)),
        ],
        Kind::Grid => &[("count(@ == $) == 1", RARE), ("any(@ == $)", Habit(0.1))],
        _ => return Vec::new(),
    };
    let mut marks = BTreeSet::from_iter(tokens.iter().flat_map(|token| token.chars()));
    if marks.len() > MOST_MARKS {
        marks.retain(|mark| !mark.is_alphanumeric());
    }
    let mut conditions = Vec::new();
    for mark in marks.into_iter().take(MOST_MARKS) {
        let text = quoted(&mark.to_string());
        conditions.extend(forms.iter().map(|&(form, share)| {
            let share = match share {
                Of(share) if !mark.is_alphanumeric() => Of(5.0 * share),
                Of(share) => Habit(2.0 * share),
                habit => habit,
            };
            (form.replace('@', &item.name).replace('$', &text), share)
        }));
    }
    conditions
}

/// The whole border of a grid is what its corner is.
fn walls(item: &Item, tokens: &[&str]) -> Vec<(String, Share)> {
    let corner = tokens.first().and_then(|row| row.chars().next());
    let (Kind::Grid, [rows, columns], Some(wall)) = (&item.kind, &item.counts[..], corner) else {
        return Vec::new();
    };
    let [rows, columns] = [rows, columns].map(|it| formula::show(&it.high.value));
    let sides = [
        "[1][j]",
        &format!("[{rows}][j]"),
        "[i][1]",
        &format!("[i][{columns}]"),
    ]
    .map(|side| format!("all({}{side} == {})", item.name, quoted(&wall.to_string())));
    // An empty border is how people draw a picture.
    let share = if ".0".contains(wall) {
        Share::Habit(0.1)
    } else {
        Share::Of(0.02)
    };
    vec![(sides.join(" and "), share)]
}

/// The least or the greatest number comes once, as the root of a tree or a start on a board does.
fn lone_values(item: &Item, tokens: &[&str]) -> Vec<(String, Share)> {
    let values = BTreeSet::from_iter(tokens.iter().filter_map(|it| it.parse::<i128>().ok()));
    let is_coded = matches!(item.kind, Kind::List | Kind::Matrix) && values.len() <= 10;
    let ends = values.first().into_iter().chain(values.last());
    let lone = |value: &i128| {
        let share = if item.kind == Kind::Matrix || *value == -1 {
            0.06
        } else {
            0.0
        };
        (
            format!("count({} == {value}) == 1", item.name),
            Share::Habit(share),
        )
    };
    ends.filter(|_| is_coded).map(lone).collect()
}

/// About the values that a name takes in all the rounds.
fn column_conditions(repeat: &Item) -> Vec<(String, Share)> {
    use Share::Habit;
    let items = repeat.inner.iter().flatten().flatten();
    let columns = items.filter(|it| matches!(it.kind, Kind::Number | Kind::Word | Kind::List));
    let columns = Vec::from_iter(columns.filter(|it| !it.name.is_empty()).take(NEAREST));
    let names = Vec::from_iter(columns.iter().map(|it| it.name.as_str()));
    let tuples = (1..=names.len()).rev().flat_map(|size| names.windows(size));
    let distinct = tuples.map(|tuple| {
        let share = match (tuple[0] == names[0], tuple.len()) {
            (true, 2) => Habit(0.2),
            (true, 1) => Habit(0.12),
            (true, size) if size == names.len() => Habit(0.1),
            (false, 1) => Habit(0.05),
            _ => RARE,
        };
        (format!("distinct({})", tuple.join(", ")), share)
    });
    let others = columns.iter().enumerate().flat_map(|(at, column)| {
        let rules = match column.kind {
            Kind::Number => vec![("sorted", Habit(if at == 0 { 0.08 } else { 0.04 }))],
            _ => vec![("same_length", Habit(0.05)), ("distinct_rows", Habit(0.15))],
        };
        (rules.into_iter()).map(|(rule, share)| (format!("{rule}({})", column.name), share))
    });
    distinct.chain(others).collect()
}

/// Between the item and those before it.
fn relations(draft: &Draft, item: &Item, samples: &[Probe]) -> Vec<(String, Share)> {
    use Share::{Habit, Of};
    let mut conditions = Vec::new();
    let earlier = in_sight(draft, item.id).into_iter().rev();
    let earlier = Vec::from_iter(earlier.filter(|it| !it.counts_tests).take(NEAREST));
    for other in &earlier {
        let forms: Vec<Form> = match (&other.kind, &item.kind) {
            // Two numbers that are always equal in the samples are in no order for that.
            (Kind::Number, Kind::Number) if are_twins(other, item, samples) => Vec::new(),
            (Kind::Number, Kind::Number) => between_numbers(draft, other, item),
            (Kind::Word, Kind::Word) => vec![
                ("len(@) <= len($)", Habit(0.1)),
                ("len(@) >= len($)", Habit(0.1)),
                ("len(@) == len($)", RARE),
                ("$ != @", Habit(0.1)),
            ],
            (Kind::Number, Kind::Word) => {
                vec![("len(@) >= $", Habit(0.1)), ("len(@) % $ == 0", Of(0.01))]
            }
            (Kind::Word, Kind::Number) => vec![("@ <= len($)", Of(0.15))],
            (Kind::Number, Kind::List) => vec![
                ("$ == sum(@)", Of(0.01)),
                ("@ <= $", if other.is_size { Habit(0.05) } else { Of(0.06) }),
                ("$ <= sum(@)", Habit(0.05)),
                ("$ >= sum(@)", Habit(0.05)),
            ],
            (Kind::Number, Kind::Matrix) => vec![("@ <= $", Habit(0.1))],
            (Kind::List, Kind::Number) => {
                vec![("@ <= sum($)", Habit(0.05)), ("@ >= max($)", Habit(0.05))]
            }
            (Kind::List, Kind::List) => vec![
                ("all($[i] <= @[i])", Of(0.04)),
                ("all($[i] >= @[i])", Of(0.03)),
                ("sum(@) == sum($)", Of(0.01)),
            ],
            (Kind::Number, Kind::Repeat) => {
                conditions.extend(totals(other, item));
                Vec::new()
            }
            _ => Vec::new(),
        };
        let named = |form: &str| form.replace('$', &other.name).replace('@', &item.name);
        conditions.extend(forms.iter().map(|&(form, share)| (named(form), share)));
    }
    if let [c, b, a, ..] = earlier[..]
        && [a, b, c, item].iter().all(|it| it.kind == Kind::Number)
    {
        let [a, b, c, d] = [a, b, c, item].map(|it| &it.name);
        let share = if line_of(draft, item.id).len().is_multiple_of(2) && !item.is_size {
            0.1
        } else {
            0.0
        };
        conditions.push((format!("{a} != {c} or {b} != {d}"), Habit(share)));
    }
    if let [b, a, ..] = earlier[..]
        && [a, b, item].iter().all(|it| it.kind == Kind::Number)
    {
        let [a, b, c] = [a, b, item].map(|it| &it.name);
        conditions.push((format!("{c} <= {a} * {b}"), Habit(0.05)));
        conditions.push((format!("{b} + {c} <= {a}"), Of(0.02)));
        conditions.push((format!("{c} <= {a} + {b}"), RARE));
    }
    conditions
}

fn are_twins(one: &Item, other: &Item, samples: &[Probe]) -> bool {
    (samples.iter()).all(|it| it.tokens_of(one.id).eq(it.tokens_of(other.id)))
}

fn between_numbers(draft: &Draft, other: &Item, item: &Item) -> Vec<Form> {
    use Share::{Habit, Of};
    let line = line_of(draft, item.id);
    let place = |of: &Item| line.iter().position(|it| it.id == of.id);
    let (below, above) = match place(other).zip(place(item)) {
        // As in `n m x y`, and in `x1 y1 x2 y2`.
        Some((from, to)) if to - from > 1 && 2 * (to - from) == line.len() => (0.2, 0.15),
        Some((from, to)) if to - from == 2 && line.len() > 4 => (0.15, 0.08),
        Some((0, _)) => (0.12, 0.05),
        Some((from, to)) if to - from == 1 => (0.06, 0.08),
        Some(_) => (0.04, 0.02),
        // The count of some rows seldom bounds what is in them.
        None if other.is_size => {
            return vec![
                ("$ != @", RARE),
                ("@ <= $", Habit(if item.is_size { 0.05 } else { 0.0 })),
            ];
        }
        None if line.len() == 1 && line_of(draft, other.id).len() == 1 => (0.08, 0.05),
        None => (0.06, 0.01),
    };
    vec![
        ("$ != @", Habit(f64::min(above, below))),
        ("@ <= $", Of(below)),
        ("@ >= $", Of(above)),
        ("@ < $", Habit(below / 2.0)),
        ("@ > $", Habit(above / 2.0)),
        ("$ % @ == 0", Habit(if other.is_size { 0.04 } else { 0.0 })),
    ]
}

/// Between a number and the totals of the columns of a later `repeat`.
fn totals(number: &Item, repeat: &Item) -> Vec<(String, Share)> {
    let columns = repeat.inner.iter().flatten().flatten();
    let columns = columns.filter(|it| it.kind == Kind::Number).take(NEAREST);
    let signs = [("==", Share::Of(0.01)), ("<=", RARE), (">=", RARE)];
    let total = |column: &Item| {
        signs.map(|(sign, share)| {
            (
                format!("{} {sign} sum({})", number.name, column.name),
                share,
            )
        })
    };
    columns.flat_map(total).collect()
}
