//! Tells what was understood, and above all what was not.

use super::bind::{BROKEN, Binding, Stated};
use super::read::{Reading, Says};
use crate::results::Inference;
use crate::spec::{Expr, Op};
use crate::text::{list, shorten};

const LONGEST_QUOTE: usize = 200;
/// More lines than these would hide the rest of the output.
const MOST_QUOTES: usize = 20;

pub fn quote(text: &str) -> String {
    shorten(text.trim(), LONGEST_QUOTE)
}

fn is_missed(it: &Stated) -> bool {
    // "Tuna (t = 1) or eel (t = 2)."
    let is_case = matches!(it.claim.says, Says::Bound(Op::Equal, Expr::Constant(_)))
        && it.fault.as_deref() == Some(BROKEN);
    !it.claim.is_optional && !is_case && (it.fault.is_some() || it.facts.is_empty())
}

fn is_plain_bound(it: &Stated) -> bool {
    matches!(&it.claim.says, Says::Bound(op, Expr::Constant(_)) if !matches!(op, Op::Equal | Op::Unequal))
        && it
            .claim
            .subject
            .formulas
            .iter()
            .all(|it| matches!(it, Expr::Name(_)))
}

/// The sentences of which `test` holds, given what was stated in each.
fn sentences(
    reading: &Reading,
    stated: &[Stated],
    test: impl Fn(usize, &[&Stated]) -> bool,
) -> Vec<String> {
    let all = (0..reading.sentences.len()).filter(|&at| {
        let own = Vec::from_iter(stated.iter().filter(|it| it.claim.sentence == at));
        (!reading.sentences[at].is_in_subtask || !own.is_empty()) && test(at, &own)
    });
    all.take(MOST_QUOTES)
        .map(|at| quote(&reading.sentences[at].text))
        .collect()
}

/// An input may break these, so a counterexample is doubtful.
pub fn unread_promises(reading: &Reading, stated: &[Stated]) -> Vec<String> {
    sentences(reading, stated, |at, own| {
        let said = &reading.sentences[at];
        said.has_other_promise
            || said.is_guarantee
                && !said.has_other_bound
                && own
                    .iter()
                    .all(|it| it.facts.is_empty() && it.claim.is_optional)
                && !said.is_about_form
            || own.iter().any(|it| is_missed(it) && !is_plain_bound(it))
    })
}

/// The inputs may not reach these, so a clean result says less.
fn unread_bounds(reading: &Reading, stated: &[Stated]) -> Vec<String> {
    sentences(reading, stated, |at, own| {
        reading.sentences[at].has_other_bound
            || own.iter().any(|it| is_missed(it) && is_plain_bound(it))
    })
}

pub fn write(inference: &mut Inference, reading: &Reading, binding: &Binding, stated: &[Stated]) {
    let named = reading.outline.values.iter().zip(&binding.of_values);
    let names = Vec::from_iter(named.filter(|it| !it.1.is_empty()).map(|it| it.0.label()));
    if binding.is_whole {
        inference.matched.push(match names.is_empty() {
            true => "the layout".to_owned(),
            false => format!("the layout, with {}", list(&names, 12)),
        });
    }
    let mut missed = Vec::new();
    let text = |it: &Stated| {
        quote(
            it.claim
                .quote
                .as_ref()
                .unwrap_or(&reading.sentences[it.claim.sentence].text),
        )
    };
    for it in stated.iter().filter(|it| is_missed(it)) {
        let why = it.fault.as_deref().unwrap_or("not understood");
        if !missed.iter().any(|(own, _)| *own == text(it)) {
            missed.push((text(it), why));
        }
    }
    for it in stated
        .iter()
        .filter(|it| !it.facts.is_empty() && !it.claim.is_optional)
        .map(text)
    {
        if !inference.matched.contains(&it) && !missed.iter().any(|(own, _)| *own == it) {
            inference.matched.push(it);
        }
    }
    inference.unread_promises = unread_promises(reading, stated);
    inference.unread_bounds = unread_bounds(reading, stated);
    for sentence in inference
        .unread_promises
        .iter()
        .chain(&inference.unread_bounds)
    {
        if !missed
            .iter()
            .any(|(own, _)| sentence.contains(own.trim_end_matches('…')))
        {
            missed.push((sentence.clone(), "not understood"));
        }
    }
    if inference.matched.is_empty()
        && missed.is_empty()
        && stated.iter().all(|it| it.facts.is_empty())
    {
        missed.extend(
            reading
                .sentences
                .first()
                .map(|it| (quote(&it.text), "no layout or bound was found in it")),
        );
    }
    let lines = missed
        .iter()
        .take(MOST_QUOTES)
        .map(|(text, why)| format!("{text}: {why}"));
    inference.unmatched.extend(lines);
    let powers = Vec::from_iter(
        reading
            .restored
            .iter()
            .map(|(number, power)| format!("{number} as {power}")),
    );
    if !powers.is_empty() {
        (inference.warnings).push(format!(
            "copying flattens powers, so the statement was read with {}",
            list(&powers, 6)
        ));
    }
}
