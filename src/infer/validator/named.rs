//! Learns the bounds and the characters that a validator names when it refuses a token.
//!
//! A validator reads from the start and stops at the first fault. So only the tokens before the
//! wrong one need to be legal, and the items are learnt in the order in which they come.

use super::fit::fit;
use super::messages::{self, Form};
use crate::error::Cancellable;
use crate::infer::draft::{
    Draft, End, Fact, GuessKind, Item, ItemId, Kind, Origin, Range, Spelling,
};
use crate::infer::probing::extent::{Place, evaluate, open_ranges};
use crate::infer::probing::{Answer, Names, Probe, Prober, small_inputs};
use crate::spec::{Decimal, Expr};

/// Below nearly every range, so no validator makes an array of this size. The first fits 32 bits.
const WRONG_NUMBERS: [&str; 2] = ["-2147483647", "-9000000000000000001"];
const WRONG_WORD: &str = "\u{7f}";
const GENERATED: usize = 6;

pub(super) fn learn(prober: &mut Prober, draft: &mut Draft) -> Cancellable<()> {
    let numbers = Vec::from_iter(open_ranges(draft).into_iter().map(|(place, ..)| place));
    for item in draft.clone().items() {
        let is_number = numbers.contains(&Place::values(item.id));
        if prober.is_spent() || !(is_number || item.spelling.is_some()) {
            continue;
        }
        let texts = [prober.short_samples(), small_inputs(draft, GENERATED)].concat();
        let mut probes = Probe::read_all(draft, texts);
        probes.retain(|probe| probe.places(item.id).next().is_some());
        if !(is_number && learn_range(prober, draft, item, &probes)?) {
            learn_form(prober, draft, item, &probes)?;
        }
    }
    Ok(())
}

/// Says whether the validator named a range.
fn learn_range(
    prober: &mut Prober,
    draft: &mut Draft,
    item: &Item,
    probes: &[Probe],
) -> Cancellable<bool> {
    let mut places = Vec::new();
    for (index, probe) in probes.iter().enumerate() {
        let mut own = probe.places(item.id);
        let first = own.next().unwrap_or_default();
        places.push((probe.clone(), first));
        if index == 0 {
            places.extend(own.next_back().map(|last| (probe.clone(), last)));
            places.push((with_largest_numbers(draft, probe, first), first));
        }
    }
    let mut seen: Vec<(Names, [Decimal; 2])> = Vec::new();
    for (index, (probe, at)) in places.iter().enumerate() {
        let names = probe.names_at(draft, *at);
        if index > 1 && seen.iter().any(|(other, _)| *other == names) {
            continue;
        }
        match range_at(prober, item, probe, *at)? {
            Some(range) => seen.push((names, range)),
            None if index == 0 => return Ok(false),
            None => {}
        }
    }
    let bounds = [End::Low, End::High].map(|end| {
        let bounds = Vec::from_iter(seen.iter().map(|(names, it)| (names, it[end as usize])));
        let whole = (bounds.iter()).map(|(names, bound)| Some((*names, bound.whole()?)));
        match whole.collect::<Option<Vec<_>>>() {
            Some(whole) => fit(&whole, end),
            None => {
                (bounds.iter().all(|it| it.1 == bounds[0].1)).then(|| Expr::Constant(bounds[0].1))
            }
        }
    });
    prober.change(draft, |draft| {
        for (end, bound) in [End::Low, End::High].into_iter().zip(bounds) {
            if let (Some(range), Some(bound)) = (Place::values(item.id).range_mut(draft), bound)
                && range.end(end).origin != Origin::Statement
            {
                range.end_mut(end).set(bound, Origin::Validator);
            }
        }
    });
    Ok(!seen.is_empty())
}

/// A bound such as `min(n * n, 100000)` shows its constant only after large numbers. A size cannot
/// change without what it counts, so only the numbers directly before the place do.
fn with_largest_numbers(draft: &Draft, probe: &Probe, place: usize) -> Probe {
    let (items, mut probe) = (draft.items(), probe.clone());
    let item_at = |probe: &Probe, at| items.iter().find(|it| it.id == probe.owner(at));
    let is_number = |at: &usize| item_at(&probe, *at).is_some_and(|it| it.kind == Kind::Number);
    let start = (0..place).rev().take(8).take_while(is_number).last();
    for at in start.unwrap_or(place)..place {
        let range = item_at(&probe, at).and_then(|item| item.values.as_ref());
        let high = range.map(|it| &it.high).filter(|it| it.origin.is_certain());
        if let Some(most) = high.and_then(|it| evaluate(&it.value, &probe.names_at(draft, at))) {
            probe.replace(at, &most.to_string());
        }
    }
    probe
}

fn range_at(
    prober: &mut Prober,
    item: &Item,
    probe: &Probe,
    at: usize,
) -> Cancellable<Option<[Decimal; 2]>> {
    let zeros = |digits| format!(".{}", "0".repeat(digits as usize));
    let fraction = item.digits.map(zeros).unwrap_or_default();
    for number in WRONG_NUMBERS {
        let wrong = probe.text_with(at, &format!("{number}{fraction}"));
        let Answer::Refused(message) = prober.ask(wrong)? else {
            continue;
        };
        // A message that does not quote the number is about it only if the rest is legal.
        let range = messages::range(&message);
        let is_about_it = range.is_some()
            && (message.contains(number) || prober.ask(probe.text.clone())? == Answer::Accepted);
        return Ok(range.filter(|_| is_about_it));
    }
    Ok(None)
}

fn learn_form(
    prober: &mut Prober,
    draft: &mut Draft,
    item: &Item,
    probes: &[Probe],
) -> Cancellable<()> {
    let mut forms = Vec::new();
    for probe in probes.iter().take(4) {
        let at = probe.places(item.id).next().unwrap_or_default();
        match prober.ask(probe.text_with(at, WRONG_WORD))? {
            Answer::Refused(message) if message.contains(WRONG_WORD) => {
                forms.extend(messages::form(&message));
            }
            _ => {}
        }
        if forms.is_empty() {
            return Ok(());
        }
    }
    let Some(mut form) = forms.pop() else {
        return Ok(());
    };
    if forms.iter().any(|other| other.lengths != form.lengths) {
        form.lengths = None;
    }
    prober.change(draft, |draft| set_form(draft, item.id, form));
    Ok(())
}

fn set_form(draft: &mut Draft, id: ItemId, Form { spelling, lengths }: Form) {
    let Some(item) = draft.item_mut(id) else {
        return;
    };
    let stated = lengths.map(|lengths| {
        let [low, high] = lengths.map(|it| Fact::new(Expr::int(it), Origin::Validator));
        Range {
            low,
            high,
            seen: None,
        }
    });
    match (&item.kind, &spelling, stated) {
        // Digits that are read as a word only look like a number in the samples.
        (Kind::Number, Spelling::Characters(_), Some(stated)) => {
            (item.kind, item.values, item.counts) = (Kind::Word, None, vec![stated]);
            item.rules.clear();
        }
        (Kind::Word | Kind::Grid, Spelling::Characters(_), Some(stated)) => {
            // A length that an earlier number gives stays as it is.
            let is_given = |it: &Range| {
                it.exact()
                    .is_some_and(|it| !matches!(it, Expr::Constant(_)))
            };
            match item.counts.last_mut() {
                Some(count) if is_given(count) || count.high.origin == Origin::Statement => {}
                Some(count) => (count.low, count.high) = (stated.low, stated.high),
                None => item.counts.push(stated),
            }
        }
        (Kind::Word | Kind::Grid, Spelling::Characters(_), None) if !item.has_form() => {}
        (Kind::Word, Spelling::Keywords(_) | Spelling::Pattern(_), _) => {}
        _ => return,
    }
    item.spelling = Some(match (item.spelling.take(), &spelling) {
        // A validator may check the characters first, and the form in code of its own.
        (Some(old), Spelling::Characters(_)) if matches!(old.value, Spelling::Pattern(_)) => {
            let mut form = Fact::new(old.value, old.origin);
            form.allow(spelling, GuessKind::Characters, 0.5);
            form
        }
        _ => Fact::new(spelling, Origin::Validator),
    });
}
