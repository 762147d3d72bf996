//! Sets the stated characters of words, and the values that are listed one by one.

use super::super::bind::{Fact, Place, Stated};
use super::super::read::Says;
use super::conditions::require;
use super::{Writer, bounds};
use crate::infer::draft::{Origin, Promise, Spelling};
use crate::spec::Expr;
use std::collections::BTreeSet;

fn characters(set: &str) -> Vec<char> {
    let (all, mut characters) = (Vec::from_iter(set.chars()), Vec::new());
    let mut rest = &all[..];
    while let [first, after @ ..] = rest {
        let (last, after) = match after {
            ['-', last, after @ ..] => (last, after),
            _ => (first, after),
        };
        characters.extend(*first..=*last);
        rest = after;
    }
    characters
}

/// As the spec language writes a set.
fn written(mut set: BTreeSet<char>) -> String {
    let mut text = String::new();
    for class in ["a-z", "A-Z", "0-9"] {
        let all = characters(class);
        if all.iter().all(|it| set.contains(it)) {
            set.retain(|it| !all.contains(it));
            text += class;
        }
    }
    let dash = set.take(&'-');
    text.chars().chain(set).chain(dash).collect()
}

impl Writer<'_> {
    pub(super) fn spellings(&mut self, stated: &mut [Stated]) {
        let is_about = |it: &Stated, slot| matches!(&it.facts[..], [Fact::About(slots)] if slots.contains(&slot));
        let mut kept = Vec::new();
        for slot in 0..self.slots.all.len() {
            let said = Vec::from_iter(stated.iter().filter(|it| is_about(it, slot)).filter_map(
                |it| match &it.claim.says {
                    Says::Spelling(sets, listed) => Some((&sets[..], &listed[..])),
                    _ => None,
                },
            ));
            let (sets, listed): (Vec<_>, Vec<_>) = said.iter().copied().unzip();
            let (sets, listed) = (sets.concat(), listed.concat());
            let mut readings = said
                .iter()
                .copied()
                .take(1)
                .filter(|it| !it.0.is_empty())
                .chain([(&sets[..], &listed[..])]);
            if !said.is_empty() && readings.any(|(sets, listed)| self.spell(slot, sets, listed)) {
                kept.push(slot);
            }
        }
        for it in stated
            .iter_mut()
            .filter(|it| matches!(it.claim.says, Says::Spelling(..)))
        {
            let slots = Vec::from_iter(kept.iter().copied().filter(|&slot| is_about(it, slot)));
            it.facts = Vec::from_iter((!slots.is_empty()).then_some(Fact::About(slots)));
        }
    }

    fn spell(&mut self, slot: usize, sets: &[String], listed: &[String]) -> bool {
        let (own, item) = (&self.slots.all[slot], self.item(slot));
        let (id, owner, name) = (own.item, own.owner, own.names[0].clone());
        let words = Vec::from_iter(BTreeSet::from_iter(
            listed.iter().filter(|it| !it.contains(' ')).cloned(),
        ));
        if !own.is_word {
            let mut numbers = Vec::from_iter(words.iter().filter_map(|it| it.parse::<i128>().ok()));
            numbers.sort_unstable();
            let (&[low, .., high], false) = (&numbers[..], own.is_size) else {
                return false;
            };
            return self.attempt(|draft| {
                bounds::set(
                    draft.item_mut(id)?.values.as_mut()?,
                    [low, high].map(|it| Some(Expr::int(it))),
                );
                let options = Vec::from_iter(numbers.iter().map(|it| format!("{name} == {it}")));
                match high.checked_sub(low)? < numbers.len() as i128 {
                    true => Some(()),
                    false => require(draft, owner, options.join(" or ")),
                }
            });
        }
        // "Lowercase English letters" names one case, though "English letters" alone names both.
        let has_case = sets.iter().any(|it| it == "a-z" || it == "A-Z");
        let classes = sets
            .iter()
            .filter(|it| !has_case || *it != "a-zA-Z")
            .map(|it| characters(it));
        let singles = listed
            .iter()
            .filter(|it| it.chars().count() == 1)
            .flat_map(|it| it.chars());
        let singles = BTreeSet::from_iter(singles.filter(|it| !it.is_whitespace()));
        let seen = BTreeSet::from_iter(own.tokens.iter().flat_map(|it| it.text.chars()));
        // "The letters 'A' and 'B'" are not all the letters.
        let is_spelled_out = |class: &Vec<char>| {
            class.iter().filter(|it| singles.contains(it)).count() > 1
                && class
                    .iter()
                    .all(|it| singles.contains(it) || !seen.contains(it))
        };
        let mut set = BTreeSet::from_iter(classes.filter(|it| !is_spelled_out(it)).flatten());
        set.extend(singles);
        if !sets.is_empty()
            && seen
                .iter()
                .any(|it| it.is_ascii_digit() && !set.contains(it))
        {
            set.extend('0'..='9');
        }
        // "From 'a' to 'e'."
        if let (true, [from, to]) = (
            !seen.is_subset(&set),
            &Vec::from_iter(set.iter().copied())[..],
        ) && from.is_ascii_alphanumeric()
            && to.is_ascii_alphanumeric()
        {
            set.extend(*from..=*to);
        }
        // Such digits are most often a number, in some base.
        let is_number = set.len() > 2
            && set.iter().all(char::is_ascii_digit)
            && own.place == Place::Single
            && own.count.slots.is_empty()
            && own.tokens.iter().all(|it| !it.text.starts_with('0'));
        let is_listed = words.len() > 1
            && own
                .tokens
                .iter()
                .all(|it| words.iter().any(|word| word == it.text));
        let has_pattern = matches!(
            item.spelling.as_ref().map(|it| &it.value),
            Some(Spelling::Pattern(_))
        );
        let spelling = if is_listed
            && words.iter().any(|it| it.chars().count() > 1)
            && own.place != Place::Row
        {
            Spelling::Keywords(words)
        } else if seen.is_subset(&set)
            && !(has_pattern && seen.iter().any(|it| !it.is_alphanumeric()))
        {
            Spelling::Characters(written(set))
        } else {
            return false;
        };
        self.attempt(|draft| {
            let word = draft.item_mut(id)?;
            word.spelling.as_mut()?.set(spelling, Origin::Statement);
            if is_number {
                word.promise(
                    Promise::Condition(format!("{name}[1] != \"0\"")),
                    Origin::Samples,
                    0.4,
                );
            }
            Some(())
        })
    }
}
