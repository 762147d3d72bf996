//! What a statement says about the outputs that are accepted.

use super::markup::single_spaced;
use super::phrases::{List, folded, mentions, places};
use crate::text::shorten;

/// How far, in bytes, a tolerance may lie from the word for it.
const REACH: usize = 160;
/// A larger error is a fact of the story.
const LARGEST_TOLERANCE: f64 = 0.1;

pub fn tolerance(text: &str) -> Option<f64> {
    let text = folded(text);
    places(&text, |it| &it.tolerance).find_map(|(at, _)| {
        let (start, end) = (at.saturating_sub(REACH), at + REACH);
        let after = &text[at..text.ceil_char_boundary(end)];
        let before = &text[text.floor_char_boundary(start)..at];
        let in_sentence = sentences(after)
            .next()
            .into_iter()
            .chain(sentences(before).last());
        in_sentence.into_iter().find_map(small_number)
    })
}

/// The first of `10^{-6}`, `1e-6` or `0.000001`, however copying has left it.
fn small_number(text: &str) -> Option<f64> {
    let text = text.replace(['−', '–', '⁻'], "-").replace(r"\,", "");
    let digit = |c| {
        ("⁰¹²³⁴⁵⁶⁷⁸⁹".chars().zip('0'..='9')).find_map(|(high, low)| (high == c).then_some(low))
    };
    let text: String = (text.chars().filter(|c| !" ^{}()$*".contains(*c)))
        .map(|c| digit(c).unwrap_or(c))
        .collect();
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let number_at = |at: usize| {
        let rest = &text[at..];
        if let Some(exponent) = ["10-", "1e-", "1.0e-"]
            .iter()
            .find_map(|it| rest.strip_prefix(it))
        {
            // A doubled formula goes on with its own `10`, or with `1e`.
            let length = match digits(exponent) {
                length @ 3.. => length - 2,
                2 if exponent[1..].starts_with("1e-") => 1,
                length => length,
            };
            return format!("1e-{}", &exponent[..length]).parse().ok();
        }
        let fraction = rest
            .strip_prefix("0.")
            .filter(|_| !text[..at].ends_with(char::is_numeric))?;
        let (number, after) = rest.split_at(2 + digits(fraction));
        // As in `0.001 (10^-3)`.
        let before_power = number.strip_suffix("10").filter(|_| after.starts_with('-'));
        before_power.unwrap_or(number).parse().ok()
    };
    (text.char_indices().filter_map(|(at, _)| number_at(at)))
        .find(|&number: &f64| number > 0.0 && number <= LARGEST_TOLERANCE)
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    (text.split_inclusive(". ")).flat_map(|part| part.split_inclusive(['。', '．']))
}

/// "In any case, print…" has nothing to do with letters.
pub fn ignores_case(output: &str) -> bool {
    sentences(&folded(output))
        .any(|sentence| places(sentence, |it| &it.any_case).any(|(at, _)| at > 0))
}

/// The words that allow any of several answers.
pub fn any_answer(output: &str, story: &str) -> Option<String> {
    let find = |text: &str, list: List| {
        let text = single_spaced(text);
        let mut sentences = sentences(&text).filter(|it| mentions(it, list));
        let sentence = sentences.find(|it| {
            let is_about_form = mentions(it, |it| &it.any_case) || tolerance(it).is_some();
            !is_about_form && !mentions(it, |it| &it.not_any_answer)
        })?;
        let mut clauses = sentence.split_inclusive([',', '、', '，', '`']);
        let clause = clauses.find(|it| mentions(it, list)).unwrap_or(sentence);
        Some(shorten(clause.trim_matches([' ', ',', '.', '`']), 100))
    };
    (find(output, |it| &it.any_answer))
        .or_else(|| find(output, |it| &it.any_answer_in_output))
        .or_else(|| find(story, |it| &it.any_answer))
}

pub fn is_interactive(story: &str) -> bool {
    mentions(story, |it| &it.interactive)
}
