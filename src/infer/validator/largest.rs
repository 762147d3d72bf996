//! Limits the largest inputs. Many tests of the largest size each are seldom legal, and never quick.

use crate::error::Cancellable;
use crate::infer::draft::{Draft, End, Fact, GuessKind, Item, Kind, Origin, Promise, formula};
use crate::infer::probing::extent::{most_tokens, open_ranges, seen, tokens};
use crate::infer::probing::ladder::round_numbers;
use crate::infer::probing::{Answer, Names, Prober, inputs, with_first_step};
use crate::spec::Expr;

/// All the tests of an input together should have about this many tokens, unless one alone has more.
const USUAL_TOKENS: f64 = 200_000.0;
/// Larger inputs are a step of their own, which `gen` does not take unasked.
const MOST_TOKENS: f64 = 650_000.0;
/// The numbers of the input that has one test of the largest size, and of that with the most tests.
const LARGEST: [u64; 2] = [24, 48];

pub(super) fn learn(prober: &mut Prober, draft: &mut Draft) -> Cancellable<()> {
    prober.change(draft, cap_sizes);
    let (mut largest, whole) = (Names::new(), draft.clone());
    let total = tokens(&whole.lines, End::High, &mut largest);
    let Some(tests) = tests_of(&whole).filter(|_| draft.sums.is_empty()) else {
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
    let stated = limits_in(&message).into_iter();
    let stated = stated.map(|limit| with_sums(&|_| limit));
    for narrower in stated.chain([with_sums(&|most| most)]) {
        if accepts_largest(prober, &narrower)? && prober.change(draft, |draft| *draft = narrower) {
            break;
        }
    }
    Ok(())
}

/// The block that is repeated with sizes of its own.
fn tests_of(draft: &Draft) -> Option<&Item> {
    (draft.lines.iter().flatten())
        .find(|item| item.kind == Kind::Repeat && sizes(&item.inner[0]).next().is_some())
}

/// Lowers the greatest size, one round number at a time, until the largest test is quick to make.
fn cap_sizes(draft: &mut Draft) {
    let one_test = |draft: &Draft| {
        let names = &mut Names::new();
        let total = tokens(&draft.lines, End::High, names);
        tests_of(draft).map_or(total, |tests| tokens(&tests.inner[0], End::High, names))
    };
    let (real, rungs) = (open_ranges(draft), round_numbers());
    while one_test(draft) > MOST_TOKENS {
        let lowered = open_ranges(draft)
            .into_iter()
            .zip(&real)
            .filter_map(|(now, real)| {
                let (place, range, is_size) = now;
                let high = formula::integer(&range.high.value).filter(|_| is_size)?;
                let lower = *rungs.iter().rfind(|&&rung| rung < high)?;
                let (mut smaller, real) = (draft.clone(), &real.1.high);
                let capped = Fact::new(Expr::int(lower), Origin::Samples);
                place.range_mut(&mut smaller)?.high =
                    with_first_step(capped, real.value.clone(), GuessKind::Larger, 0.9, real);
                let helps =
                    Some(lower) >= seen(&range, End::High) && one_test(&smaller) < one_test(draft);
                helps.then_some((high, smaller))
            });
        match lowered.max_by_key(|(high, _)| *high) {
            Some((_, smaller)) => *draft = smaller,
            None => break,
        }
    }
}

/// For a limit such as `n * m <= 200000`, whose number is in the message.
fn learn_product(prober: &mut Prober, draft: &mut Draft) -> Cancellable<()> {
    let whole = draft.clone();
    let [first, second, ..] = Vec::from_iter(sizes(&whole.lines))[..] else {
        return Ok(());
    };
    let is_area = (whole.items().iter()).any(|it| matches!(it.kind, Kind::Grid | Kind::Matrix));
    if !is_area || !(1000.0..=MOST_TOKENS).contains(&most_tokens(draft)) {
        return Ok(());
    }
    let Some(message) = refusal_of_largest(prober, draft)? else {
        return Ok(());
    };
    for limit in limits_in(&message) {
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
    let mut answer = Answer::Unknown;
    if !prober.is_spent() {
        for text in inputs(draft, LARGEST, LARGEST.len()) {
            answer = prober.ask(text)?;
            if answer != Answer::Accepted {
                break;
            }
        }
    }
    Ok(answer)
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
fn limits_in(message: &str) -> Vec<i128> {
    let digits = message.split(|c: char| !c.is_ascii_digit());
    let round = digits.filter(|it| it.ends_with("00") && it.trim_end_matches('0').len() <= 2);
    let mut numbers = Vec::from_iter(round.filter_map(|it| it.parse::<i128>().ok()));
    numbers.sort_unstable_by(|a, b| b.cmp(a));
    numbers.dedup();
    numbers.truncate(2);
    numbers
}
