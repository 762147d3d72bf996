//! The promises that the samples keep across values: order, distinctness, parity and symmetry.
//!
//! Small samples keep many promises by chance, so each is weighed by how surprising it is.

use std::collections::BTreeSet;

use super::bounds::size_limit;
use super::column::Rows;
use super::guess;
use crate::infer::draft::{End, Item, Kind, Origin, Promise, Range, formula};
use crate::infer::samples::shape::Visit;

/// The surprise, in bits, past which a promise is kept.
const SORTED_LIST: f64 = 4.0;
const SORTED: f64 = 6.5;
const DISTINCT_COLUMN: f64 = 4.0;
const DISTINCT_ROWS: f64 = 1.0;

/// How likely a promise that is so surprising is to be no more than a coincidence.
fn chance(bits: f64) -> f32 {
    (0.75 - bits / 20.0).max(0.1) as f32
}

fn condition(item: &mut Item, condition: String, bits: f64) {
    item.promise(Promise::Condition(condition), Origin::Samples, chance(bits));
}

fn longest<T>(lists: &[Vec<T>]) -> i128 {
    lists.iter().map(Vec::len).max().unwrap_or(0) as i128
}

/// How many values it allows, if its bounds are constants.
fn width(range: &Range) -> Option<i128> {
    Some(formula::integer(&range.high.value)? - formula::integer(&range.low.value)? + 1)
}

/// Distinct values need a range as wide as the longest list.
fn make_room(item: &mut Item, values: i128) {
    if let Some(range) = &mut item.values
        && let Some(low) = formula::integer(&range.low.value)
    {
        range.reach(End::High, low + values - 1, Origin::Samples);
    }
}

/// Lists are often promised to be distinct, so a few pairs of values that all differ are enough.
fn distinct_list(lists: &[Vec<i128>], is_sorted: bool) -> Option<f64> {
    let pairs: usize = (lists
        .iter()
        .map(|it| it.len() * it.len().saturating_sub(1) / 2))
    .sum();
    guess::distinctness(lists).filter(|_| is_sorted || pairs >= 9)
}

pub fn of_list(list: &mut Item, lists: &[Vec<i128>]) {
    let negated = Vec::from_iter(
        lists
            .iter()
            .map(|it| it.iter().map(|value| -value).collect()),
    );
    if let Some(bits) = guess::sortedness(lists).filter(|&bits| bits >= SORTED_LIST) {
        list.promise(Promise::Sorted, Origin::Samples, chance(bits));
    } else if let Some(bits) = guess::sortedness(&negated).filter(|&bits| bits >= SORTED + 2.0) {
        list.promise(Promise::Descending, Origin::Samples, chance(bits));
    }
    if let Some(bits) = distinct_list(lists, list.keeps(&Promise::Sorted)) {
        list.promise(Promise::Distinct, Origin::Samples, chance(bits));
        make_room(list, size_limit(longest(lists)));
    }
    parity(list, &lists.concat(), 8);
}

/// All odd or all even, on the evidence of `enough` different values.
pub fn parity(item: &mut Item, values: &[i128], enough: usize) {
    let rests = BTreeSet::from_iter(values.iter().map(|value| value.rem_euclid(2)));
    // People like round numbers, which are even for no reason.
    let telling = BTreeSet::from_iter(values.iter().filter(|&value| value % 10 != 0)).len();
    if let (Some(rest), 1, true) = (rests.first(), rests.len(), telling >= enough) {
        condition(item, format!("{} % 2 == {rest}", item.name), telling as f64);
    }
}

/// What the rounds of a `repeat` keep to, where each is one line of single tokens.
pub fn of_rows(repeat: &mut Item, rows: &Rows) {
    let mut found = Vec::new();
    let line = &mut repeat.inner[0][0];
    let is_alone = line.len() == 1;
    let most = size_limit(rows.groups.iter().map(|it| it.len()).max().unwrap_or(0) as i128);
    let mut has_key = false;
    for (at, item) in line.iter_mut().enumerate() {
        let name = item.name.clone();
        let lists = per_group(rows, |row| row.tokens[at].integer().unwrap_or(0));
        if item.kind == Kind::Number && item.digits.is_none() {
            let sorted = guess::sortedness(&lists).filter(|&bits| bits >= SORTED);
            found.extend(sorted.map(|bits| (format!("sorted({name})"), bits)));
            let is_tied = (item.values.as_ref()).is_none_or(|range| width(range).is_none());
            let distinct = guess::distinctness(&lists).filter(|&bits| bits >= DISTINCT_COLUMN);
            if let Some(bits) = distinct.filter(|_| !is_tied && !has_key) {
                found.push((format!("distinct({name})"), bits));
                make_room(item, most);
                has_key = true;
            }
        } else if item.has_length() {
            let lengths = per_group(rows, |row| row.tokens[at].length());
            let is_even = |it: &Vec<i128>| it.iter().all(|length| *length == it[0]);
            let is_free = item.counts[0].exact().is_none();
            if is_free && lengths.iter().all(is_even) && longest(&lengths) >= 2 {
                found.push((format!("same_length({name})"), rows.visits.len() as f64));
            }
            // Words beside other tokens are mostly names.
            let words = per_group(rows, |row| row.tokens[at].text);
            if is_free && !is_alone && !has_key && longest(&words) >= 3 && all_differ(&words) {
                found.push((format!("distinct_rows({name})"), 4.0));
                has_key = true;
            }
        }
    }
    if !has_key && !is_alone {
        found.extend(distinct_rows(line, rows, most));
    }
    for (text, bits) in found {
        condition(repeat, text, bits);
    }
}

fn per_group<'a, T>(rows: &Rows<'a>, pick: impl Fn(&Visit<'a>) -> T) -> Vec<Vec<T>> {
    (rows.groups.iter())
        .map(|group| group.iter().map(&pick).collect())
        .collect()
}

fn all_differ<T: Ord>(lists: &[Vec<T>]) -> bool {
    (lists.iter()).all(|list| BTreeSet::from_iter(list).len() == list.len())
}

/// Points, say, of which no two are the same.
fn distinct_rows(line: &mut [Item], rows: &Rows, most: i128) -> Option<(String, f64)> {
    let tuples = per_group(rows, |row| {
        Vec::from_iter(row.tokens.iter().map(|it| it.text))
    });
    let (mut seen_room, mut room) = (1.0, 1.0);
    for item in line.iter() {
        let range = item.values.as_ref().filter(|_| item.digits.is_none())?;
        let (least, greatest) = range.seen?;
        seen_room *= (greatest.units - least.units + 1) as f64;
        room *= width(range)? as f64;
    }
    let bits = (tuples
        .iter()
        .map(|it| guess::all_different(it.len(), seen_room)))
    .sum();
    if !all_differ(&tuples) || bits < DISTINCT_ROWS {
        return None;
    }
    let first = width(line[0].values.as_ref()?)? as f64;
    make_room(
        &mut line[0],
        (2.0 * most as f64 * first / room).ceil() as i128,
    );
    let names = Vec::from_iter(line.iter().map(|item| item.name.as_str()));
    Some((format!("distinct({})", names.join(", ")), bits))
}

/// The cells of each occurrence of a square table.
pub type Square<T> = Vec<Vec<T>>;

pub fn symmetry<T: Ord>(table: &mut Item, squares: &[Square<T>]) {
    let mut pairs = Vec::new();
    for square in squares {
        for (row, cells) in square.iter().enumerate() {
            pairs.extend((0..row).map(|column| (&cells[column], &square[column][row])));
        }
    }
    let kinds = BTreeSet::from_iter(pairs.iter().map(|pair| pair.0)).len();
    let bits = pairs.len() as f64 * (kinds.max(1) as f64).log2();
    if bits >= 3.0 && pairs.iter().all(|(a, b)| a == b) {
        table.promise(Promise::Symmetric, Origin::Samples, chance(4.0 + bits));
    }
}

/// The one value of the diagonal, if it has one and the other cells do not all share it.
pub fn diagonal<T: Ord + Copy>(squares: &[Square<T>]) -> Option<T> {
    let cells = squares.iter().flat_map(|square| square.iter().enumerate());
    let (on, all) = (
        cells.clone().map(|(at, row)| row[at]),
        cells.flat_map(|(_, row)| row),
    );
    let (on, all) = (Vec::from_iter(on), Vec::from_iter(all));
    let others = all.iter().filter(|cell| Some(**cell) != on.first()).count();
    let is_shown = on.len() >= 3 && 3 * others >= all.len() - on.len() && others > 0;
    (is_shown && on.iter().all(|cell| *cell == on[0])).then(|| on[0])
}
