//! Sets the stated lengths of words.

use super::super::bind::{Fact, Place, Slot, Slots, Stated};
use super::bounds;
use crate::infer::draft::{
    self, Draft, Formula, Item, Kind, Origin, Promise, Range, Spelling, formula,
};
use crate::spec::{Expr, Op};

/// In a line of several words whose length is bounded as a whole.
const LONGEST_WORD: i128 = 9;

/// Rows that are equally long by chance become words, if the statement bounds their length.
pub fn split_grids(draft: &mut Draft, slots: &Slots, stated: &[Stated]) {
    let has = |slot: usize, ops: &[Op]| {
        let mut facts = stated.iter().flat_map(|it| &it.facts);
        facts.any(|it| matches!(it, Fact::Comparison(Expr::Name(own), op, _) | Fact::Total(Expr::Name(own), op, _) if own.slot == slot && own.is_length && ops.contains(op)))
    };
    for (at, slot) in slots
        .all
        .iter()
        .enumerate()
        .filter(|it| it.1.place == Place::Row)
    {
        if let Some(grid) = draft
            .item_mut(slot.item)
            .filter(|_| has(at, &[Op::AtMost, Op::Less]) && !has(at, &[Op::Equal]))
        {
            let mut word = Item::new(Kind::Word, &grid.name);
            (word.counts, word.spelling) = (grid.counts.split_off(1), grid.spelling.take());
            let rows = std::mem::take(&mut grid.counts);
            *grid = Item::new(Kind::Repeat, "");
            (grid.counts, grid.inner) = (rows, vec![vec![vec![word]]]);
        }
    }
}

/// The digits that a bound such as 10^1000 allows.
pub fn digits_in(bound: &Formula) -> Option<i128> {
    match bound {
        Expr::Constant(it) => Some(
            (it.whole()?.unsigned_abs().max(1) + 1)
                .ilog10()
                .max(1)
                .into(),
        ),
        Expr::Binary(Op::Power, sides) => {
            let base = formula::integer(&sides[0]).filter(|&it| it > 1)?;
            Some((formula::integer(&sides[1])? as f64 * (base as f64).log10()) as i128)
        }
        Expr::Binary(_, sides) => digits_in(&sides[0]).max(digits_in(&sides[1])),
        Expr::Name(_) => None,
    }
}

/// Bounds on the values of a word of digits are bounds on its length.
pub fn set_bounds(
    draft: &mut Draft,
    slot: &Slot,
    values: [Option<Formula>; 2],
    mut lengths: [Option<Formula>; 2],
    is_counter_bounded: bool,
) {
    if let Some(most) = values[1].as_ref().and_then(digits_in) {
        lengths = [Some(Expr::int(1)), Some(Expr::int(most))];
        if let Some(word) = draft.item_mut(slot.item) {
            word.spelling = Some(draft::Fact::new(
                Spelling::Characters("0-9".to_owned()),
                Origin::Statement,
            ));
            if slot.place == Place::Single {
                word.promise(
                    Promise::Condition(format!("{}[1] != \"0\"", word.name)),
                    Origin::Statement,
                    0.0,
                );
            }
        }
    }
    let most = lengths[1].as_ref().and_then(formula::integer);
    let line = draft
        .item_mut(slot.owner)
        .filter(|it| it.kind == Kind::Each && it.counts[0].exact().is_none());
    if let (Some(line), Some(most)) = (line, most) {
        let longest =
            (slot.tokens.iter().map(|it| it.length())).fold(LONGEST_WORD.min(most), i128::max);
        let seen = line.counts[0].seen.map_or(1, |it| it.1.units);
        bounds::set(
            &mut line.counts[0],
            [None, Some(Expr::int(seen.max((most + 1) / (longest + 1))))],
        );
        lengths = [Some(Expr::int(1)), Some(Expr::int(longest))];
    }
    let Some(word) = draft
        .item_mut(slot.item)
        .filter(|_| lengths != [None, None])
    else {
        return;
    };
    let is_exact = lengths[0] == lengths[1];
    if let Some(spelling) = word
        .spelling
        .as_mut()
        .filter(|it| most.is_some() && !is_exact && !it.origin.is_certain())
        && !matches!(spelling.value, Spelling::Characters(_))
        && slot
            .tokens
            .iter()
            .all(|it| it.text.chars().all(char::is_alphabetic))
        && let Some(step) = spelling.looser.pop()
    {
        spelling.value = step.value;
    }
    let Some(length) = word.counts.last_mut() else {
        return;
    };
    // A length that an earlier number gives stays so, unless that was chance.
    if length.seen.is_none() && !is_exact {
        if most.is_none() || !is_counter_bounded && !slot.count.slots.is_empty() {
            let counter = slot
                .count
                .slots
                .first()
                .and_then(|_| length.exact().cloned());
            let counter = draft
                .items()
                .into_iter()
                .rfind(|it| it.id < slot.item && Some(formula::name(&it.name)) == counter)
                .map(|it| it.id);
            if let Some(range) = counter
                .and_then(|it| draft.item_mut(it)?.values.as_mut())
                .filter(|it| it.is_guessed())
            {
                bounds::set(range, lengths);
            }
            return;
        }
        *length = Range::new(Expr::int(1), Expr::int(1));
    }
    // No line is empty, unless a sample shows that.
    let least = match lengths[0].take() {
        Some(Expr::Constant(it)) if it.units < 1 => Some(Expr::int(1)),
        least => least.or(most.map(|_| Expr::int(1))),
    };
    bounds::set(length, [least, lengths[1].take()]);
}
