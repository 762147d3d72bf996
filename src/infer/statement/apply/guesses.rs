//! What becomes of the promises that only the samples keep.

use super::super::bind::{Binding, Fact, Quantity, Stated};
use super::super::read::{Meaning, Says};
use super::Writer;
use crate::infer::draft::{
    Draft, End, GuessKind, Item, ItemId, Kind, Origin, Promise, Rule, formula,
};
use crate::spec::{Expr, Op};

pub fn set_aside(draft: &mut Draft) -> Vec<(ItemId, Rule)> {
    let mut all = Vec::new();
    draft.for_each_item(|item| {
        // The bounds of such a matrix leave out its diagonal.
        let guessed = item
            .rules
            .extract_if(.., |it| !matches!(it.promise, Promise::Diagonal(_)));
        all.extend(guessed.map(|rule| (item.id, rule)));
    });
    all
}

/// The guessed orders between the numbers of a row. A promise that was not understood may be one.
pub fn ties(draft: &Draft) -> Vec<(ItemId, Rule)> {
    let rows = draft
        .items()
        .into_iter()
        .flat_map(|it| it.inner.iter().flatten());
    let pairs = rows
        .flat_map(|row| row.windows(2))
        .filter(|pair| !pair[0].is_size);
    let ties = pairs.filter(|pair| {
        pair[1]
            .values
            .as_ref()
            .is_some_and(|it| formula::names(&it.low.value) == [&pair[0].name])
    });
    let ties = ties.flat_map(|pair| {
        let mut own = Item::new(Kind::Number, "");
        // The first that the samples keep is taken.
        for sign in ["<", "<="] {
            own.promise(
                Promise::Condition(format!("{} {sign} {}", pair[0].name, pair[1].name)),
                Origin::Samples,
                0.4,
            );
        }
        own.rules.into_iter().map(|rule| (pair[1].id, rule))
    });
    ties.collect()
}

/// The words with which a statement would make the promise. With none, no words for it are known.
fn meanings(promise: &Promise) -> &'static [Meaning] {
    use Meaning::*;
    match promise {
        Promise::Sorted => &[Sorted, Increasing],
        Promise::Descending => &[Descending, Decreasing],
        Promise::Distinct => &[Distinct],
        Promise::Permutation => &[Permutation, Distinct],
        Promise::Connected => &[Connected, Tree],
        Promise::Ordered => &[Acyclic],
        Promise::Condition(it) if it.starts_with("sorted(") => &[Sorted, Increasing],
        Promise::Condition(it)
            if it.starts_with("distinct") || it.contains(" != ") && !it.ends_with('0') =>
        {
            &[Distinct, Same]
        }
        Promise::Condition(it) if it.starts_with("same_length(") => &[SameLength],
        Promise::Condition(it) if it.contains(" % 2 ") => &[Odd, Even],
        _ => &[],
    }
}

/// Whether it compares numbers, and so is of the kind that stands among the bounds.
fn is_arithmetic(condition: &str) -> bool {
    condition.contains(['<', '>', '=']) && !condition.contains('"')
}

impl Writer<'_> {
    /// "The number of a city" has no stated bound, but the stated sizes may be below the samples'.
    pub(super) fn tie_indexes(&mut self, binding: &Binding) {
        let groups = self.reading.outline.groups.iter().zip(&binding.of_groups);
        for &slot in groups.filter(|it| it.0.has_indexes).flat_map(|it| it.1) {
            let value = |slot| {
                Expr::Name(Quantity {
                    slot,
                    is_length: false,
                })
            };
            let (item, own) = (self.item(slot), &self.slots.all[slot]);
            let is_size = |&it: &usize| {
                let is_stated = self
                    .item(it)
                    .values
                    .as_ref()
                    .is_some_and(|it| !it.is_guessed());
                is_stated
                    && self.slots.is_visible(it, slot)
                    && self.slots.keep(&value(slot), Op::AtMost, &value(it))
            };
            let is_open = item.values.as_ref().is_some_and(|it| {
                !it.high.origin.is_certain() && formula::integer(&it.high.value).is_some()
            });
            if let Some(size) = (0..slot)
                .find(is_size)
                .filter(|_| is_open && !own.is_size && own.is_digits())
            {
                let (id, size) = (item.id, self.formula(&value(size)));
                self.attempt(|draft| {
                    let range = draft.item_mut(id)?.values.as_mut()?;
                    let free = range
                        .high
                        .looser
                        .last()
                        .map_or(&range.high.value, |it| &it.value)
                        .clone();
                    range.high.set(size, Origin::Samples);
                    range.high.allow(free, GuessKind::Promise, 0.1);
                    range.reach(End::Low, 1, Origin::Samples);
                    Some(())
                });
            }
        }
    }

    /// A guess stays unless the statement would have said it. That is known only if all its promises
    /// were understood, and it has the whole layout or at least the item's bounds.
    pub(super) fn restore(
        &mut self,
        guessed: Vec<(ItemId, Rule)>,
        stated: &[Stated],
        is_understood: bool,
        is_whole: bool,
    ) {
        let is_allowed = |meaning| {
            stated
                .iter()
                .any(|it| matches!(it.claim.says, Says::Allows(it) if it == meaning))
        };
        let is_taken_up = |meaning: &Meaning| {
            let is_it = |it: &&Stated| {
                matches!(it.claim.says, Says::Promise(it) if it == *meaning)
                    && it.claim.subject.is_sure
            };
            stated
                .iter()
                .filter(is_it)
                .any(|it| it.facts.iter().any(|it| matches!(it, Fact::About(_))))
        };
        for (id, rule) in guessed {
            let words = meanings(&rule.promise);
            let is_denied = match rule.promise {
                Promise::NoLoops => is_allowed(Meaning::Loops),
                Promise::NoRepeatedEdges => {
                    is_allowed(Meaning::RepeatedEdges) || is_allowed(Meaning::Same)
                }
                Promise::Connected => is_allowed(Meaning::Connected),
                Promise::Distinct => is_allowed(Meaning::Same),
                _ => false,
            };
            let draft = &self.draft;
            let item = draft.items().into_iter().find(|it| it.id == id);
            let is_bounded = item
                .and_then(|it| {
                    it.values
                        .as_ref()
                        .or(it.counts.first().filter(|_| it.has_length()))
                })
                .is_some_and(|it| it.high.origin.is_certain());
            let would_be_said = match &rule.promise {
                Promise::Condition(it) if is_arithmetic(it) => is_bounded,
                _ => is_whole && !words.is_empty(),
            };
            let is_mentioned = words
                .iter()
                .any(|it| self.reading.mentions.contains(it) && !is_taken_up(it));
            let is_unsaid = is_understood && would_be_said && !is_mentioned;
            if !is_denied
                && !is_unsaid
                && item.is_some_and(|it| {
                    !is_needless(it, &rule.promise) && has_room(draft, it, &rule.promise)
                })
            {
                self.attempt(|draft| draft.item_mut(id).map(|item| item.rules.push(rule)));
            }
        }
    }
}

/// Whether the item keeps the promise already, or an order with the same number.
fn is_needless(item: &Item, promise: &Promise) -> bool {
    let lower = |promise: &Promise| match promise {
        Promise::Condition(it) => it.split_once(" <").map(|it| it.0.to_owned()),
        _ => None,
    };
    let is_tied = |name: String| {
        item.values
            .iter()
            .any(|it| formula::names(&it.low.value).contains(&&name))
            || item.promises().any(|it| lower(it).as_ref() == Some(&name))
    };
    item.keeps(promise) || lower(promise).is_some_and(is_tied)
}

/// Whether the guess lets inputs reach the stated sizes and values.
fn has_room(draft: &Draft, item: &Item, promise: &Promise) -> bool {
    let values = item
        .values
        .as_ref()
        .map(|it| &it.high)
        .filter(|it| it.origin == Origin::Statement);
    let rounds = item.counts.first().and_then(|it| it.exact());
    if *promise == Promise::Permutation {
        return values
            .is_none_or(|high| rounds.is_some_and(|it| formula::is_at_most(&high.value, it)));
    }
    let most = |bound: &_| match bound {
        Expr::Name(name) => {
            let size = draft
                .items()
                .into_iter()
                .rfind(|it| it.id < item.id && it.name == *name)?;
            formula::integer(
                &size
                    .values
                    .as_ref()
                    .filter(|it| it.high.origin.is_certain())?
                    .high
                    .value,
            )
        }
        _ => None,
    };
    (room(item, promise).zip(rounds.and_then(most))).is_none_or(|(room, count)| room >= count)
}

/// How many values or rows can all differ, if that is what is promised.
fn room(item: &Item, promise: &Promise) -> Option<i128> {
    let width = |item: &Item| {
        let range = item.values.as_ref()?;
        let [low, high] = [&range.low, &range.high].map(|end| formula::integer(&end.value));
        Some(high?.saturating_sub(low?).saturating_add(1))
    };
    match (promise, &item.kind) {
        (Promise::Distinct, _) => width(item),
        (Promise::Condition(condition), Kind::Repeat) => {
            let names = condition.strip_prefix("distinct(")?.strip_suffix(')')?;
            let columns = item.inner.iter().flatten().flatten();
            (columns.filter(|column| names.split(", ").any(|name| name == column.name)))
                .try_fold(1i128, |room, column| {
                    Some(room.saturating_mul(width(column)?))
                })
        }
        _ => None,
    }
}
