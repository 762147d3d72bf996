//! Limits the largest inputs. Many tests of the largest size each are seldom legal, and never quick.

use crate::error::Cancellable;
use crate::infer::draft::{Draft, End, Item, Kind, Origin, Promise};
use crate::infer::probing::extent::{most_tokens, tokens};
use crate::infer::probing::{Answer, Names, Prober, inputs};

/// All the tests of an input together should have about this many tokens, unless one alone has more.
const USUAL_TOKENS: f64 = 200_000.0;
/// No larger input is made only to see whether it is legal.
const MOST_TOKENS: f64 = 1_500_000.0;
/// The number of the input that has the largest sizes and scattered values.
const LARGEST: u64 = 24;

pub(super) fn learn(prober: &mut Prober, draft: &mut Draft) -> Cancellable<()> {
    let (mut largest, whole) = (Names::new(), draft.clone());
    let total = tokens(&whole.lines, End::High, &mut largest);
    let tests = (whole.lines.iter().flatten())
        .find(|item| item.kind == Kind::Repeat && sizes(&item.inner[0]).next().is_some());
    let Some(tests) = tests.filter(|_| draft.sums.is_empty()) else {
        return learn_product(prober, draft);
    };
    let one_test = tokens(&tests.inner[0], End::High, &mut largest);
    let sizes = sizes(&tests.inner[0]).filter_map(|it| Some((&it.name, *largest.get(&it.name)?)));
    let sizes = Vec::from_iter(sizes);
    let with_sums = |bound: &dyn Fn(i128) -> i128| {
        let sums = (sizes.iter())
            .map(|(name, most)| format!("{name} <= {}  # guess: the total", bound(*most)));
        let mut draft = whole.clone();
        draft.sums = sums.collect();
        draft
    };
    if total > USUAL_TOKENS {
        let rounds = (USUAL_TOKENS / one_test).max(1.0) as i128;
        prober.change(draft, |draft| {
            *draft = with_sums(&|most| most.saturating_mul(rounds))
        });
    }
    if one_test > MOST_TOKENS {
        return Ok(());
    }
    let Some(message) = refusal_of_largest(prober, draft)? else {
        return Ok(());
    };
    let stated = round_numbers(&message).into_iter();
    let stated = stated.map(|limit| with_sums(&|_| limit));
    for narrower in stated.chain([with_sums(&|most| most)]) {
        if accepts_largest(prober, &narrower)? && prober.change(draft, |draft| *draft = narrower) {
            break;
        }
    }
    Ok(())
}

/// For a limit such as `n * m <= 200000`, whose number is in the message.
fn learn_product(prober: &mut Prober, draft: &mut Draft) -> Cancellable<()> {
    let whole = draft.clone();
    let [first, second, ..] = Vec::from_iter(sizes(&whole.lines))[..] else {
        return Ok(());
    };
    let is_area = (whole.items().iter()).any(|it| matches!(it.kind, Kind::Grid | Kind::Matrix));
    if !is_area || most_tokens(draft) < 1000.0 {
        return Ok(());
    }
    let Some(message) = refusal_of_largest(prober, draft)? else {
        return Ok(());
    };
    for limit in round_numbers(&message) {
        let condition = format!("{} * {} <= {limit}", first.name, second.name);
        let mut narrower = whole.clone();
        if let Some(item) = narrower.item_mut(second.id) {
            item.promise(Promise::Condition(condition), Origin::Validator, 0.0);
        }
        if accepts_largest(prober, &narrower)? && prober.change(draft, |draft| *draft = narrower) {
            break;
        }
    }
    Ok(())
}

fn sizes(lines: &[Vec<Item>]) -> impl Iterator<Item = &Item> {
    (lines.iter().flatten()).filter(|item| item.kind == Kind::Number && item.is_size)
}

fn answer_for_largest(prober: &mut Prober, draft: &Draft) -> Cancellable<Answer> {
    match prober.is_spent() {
        true => Ok(Answer::Unknown),
        false => {
            (inputs(draft, [LARGEST], 1).pop()).map_or(Ok(Answer::Unknown), |it| prober.ask(it))
        }
    }
}

fn refusal_of_largest(prober: &mut Prober, draft: &Draft) -> Cancellable<Option<String>> {
    Ok(match answer_for_largest(prober, draft)? {
        Answer::Refused(message) => Some(message),
        _ => None,
    })
}

fn accepts_largest(prober: &mut Prober, draft: &Draft) -> Cancellable<bool> {
    Ok(answer_for_largest(prober, draft)? == Answer::Accepted)
}

/// The two greatest numbers in a message that look like limits.
fn round_numbers(message: &str) -> Vec<i128> {
    let digits = message.split(|c: char| !c.is_ascii_digit());
    let round = digits.filter(|it| it.ends_with("00") && it.trim_end_matches('0').len() <= 2);
    let mut numbers = Vec::from_iter(round.filter_map(|it| it.parse::<i128>().ok()));
    numbers.sort_unstable_by(|a, b| b.cmp(a));
    numbers.dedup();
    numbers.truncate(2);
    numbers
}
