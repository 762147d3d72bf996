//! Turns what the programs do with an item's tokens into facts of the draft.

use std::collections::BTreeSet;

use super::code::Kind as ReadKind;
use super::layout::Read;
use crate::infer::draft::{
    End, Fact, Formula, GuessKind, Item, Kind, Origin, Promise, Spelling, formula,
};
use crate::spec::Expr;

/// How likely a value is to be legal if a trusted program has made room for it.
const WITHIN_ARRAY: f32 = 0.8;
/// Many contestants read every number as 64 bits wide, so that says little.
const WITHIN_64_BITS: f32 = 0.12;
/// A literal that only a suspected program has may be its mistake.
const SUSPECTED_LITERAL: f32 = 0.5;
/// `- 'a'` is also written where only the first few letters occur.
const WHOLE_ALPHABET: f32 = 0.7;
/// How likely a code is to have a value that no program asks for and no sample has.
const OTHER_CODE: f32 = 0.3;
const LARGEST_CODE: i128 = 9;
/// No size is offered beyond this, however large the arrays are.
const LARGEST_SIZE: i128 = 1_000_000;

/// How one program uses the tokens of one item.
pub struct Use<'a> {
    pub program: &'a str,
    pub is_trusted: bool,
    /// The reads that take them, the one that takes most first. There is at least one.
    pub reads: Vec<&'a Read>,
}

impl Use<'_> {
    fn origin(&self) -> Origin {
        Origin::Program(self.program.to_owned())
    }
}

/// The programs that may set limits, and whether each of them has to show a limit.
pub struct Limits<'a> {
    pub uses: Vec<&'a Use<'a>>,
    pub needs_all: bool,
}

impl Limits<'_> {
    /// The widest of the programs' bounds at this end.
    fn widest(&self, end: End, bound: impl Fn(&Read) -> Option<i128>) -> Option<(i128, Origin)> {
        let all = self
            .uses
            .iter()
            .filter_map(|it| Some((bound(it.reads[0])?, it.origin())));
        let all = Vec::from_iter(all);
        (!self.needs_all || all.len() == self.uses.len()).then_some(())?;
        all.into_iter()
            .min_by_key(|(bound, _)| if end == End::Low { *bound } else { -bound })
    }

    /// The greatest value that the arrays allow.
    pub fn most(&self) -> Option<(i128, Origin)> {
        self.widest(End::High, |read| read.most)
    }
}

/// The bound that an array with room for `most` was declared for: 100 for 104.
fn rounded(most: i128) -> i128 {
    let unit = 10i128.pow(most.max(1).ilog10());
    let round = [unit, (unit / 2).max(1)].map(|unit| most / unit * unit);
    (round.into_iter())
        .find(|round| most >= 20 && 5 * round >= 4 * most)
        .unwrap_or(most)
}

fn loosest(bound: &Fact<Formula>) -> Option<i128> {
    formula::integer(bound.looser.last().map_or(&bound.value, |step| &step.value))
}

/// An array has room for the item's values, or for its letters if `is_length`, up to `most`.
pub fn make_room(item: &mut Item, is_length: bool, most: i128, origin: Origin) -> Option<()> {
    let is_size = item.is_size || is_length;
    let range = if is_length {
        item.counts.first_mut()
    } else {
        item.values.as_mut()
    }?;
    formula::integer(&range.high.value)?;
    let seen = range.seen?.1.whole()?;
    let limit = [rounded(most), most]
        .into_iter()
        .find(|limit| *limit >= seen)?;
    range.limit(End::High, limit, origin);
    // What has no steps, such as the count of tests, is not meant to grow.
    let offered = if is_size {
        limit.min(LARGEST_SIZE)
    } else {
        limit
    };
    if !range.high.looser.is_empty() && loosest(&range.high)? < offered {
        range.high.allow(Expr::int(offered), GuessKind::Larger, 0.0);
    }
    // A length that never varies in the samples is more often fixed than its buffer suggests.
    if range.exact().is_none() {
        (range.high.looser.iter_mut()).for_each(|step| step.chance = step.chance.max(WITHIN_ARRAY));
    }
    Some(())
}

pub fn bound(item: &mut Item, limits: &Limits) {
    if let Some((longest, origin)) = limits.widest(End::High, |read| read.longest)
        && item.has_length()
    {
        make_room(item, true, longest, origin);
    }
    if !matches!(item.kind, Kind::Number | Kind::List | Kind::Matrix) || item.digits.is_some() {
        return;
    }
    match limits.most() {
        Some((most, origin)) => drop(make_room(item, false, most, origin)),
        None => drop(widen_to_type(item, limits)),
    }
    let Some(range) = &mut item.values else {
        return;
    };
    let is_constant = formula::integer(&range.low.value).is_some();
    if let Some((least, origin)) = limits
        .widest(End::Low, |read| read.least)
        .filter(|_| is_constant)
    {
        range.limit(End::Low, least, origin);
    }
    if let Some((_, origin)) = limits.widest(End::Low, |read| read.is_divisor.then_some(1)) {
        match range.seen.and_then(|seen| seen.0.whole()) {
            Some(least) if least > 0 && is_constant => range.limit(End::Low, 1, origin),
            Some(least) if least < 0 && item.kind == Kind::Number && !item.name.is_empty() => {
                item.promise(
                    Promise::Condition(format!("{} != 0", item.name)),
                    origin,
                    0.02,
                );
            }
            _ => {}
        }
    }
}

fn widen_to_type(item: &mut Item, limits: &Limits) -> Option<()> {
    let (most, origin) = limits.widest(End::High, |read| match read.kind {
        ReadKind::Integer(Some(32)) => Some(i32::MAX.into()),
        ReadKind::Integer(Some(_)) | ReadKind::Text => Some(10i128.pow(18)),
        _ => None,
    })?;
    let range = item.values.as_mut().filter(|_| !item.is_size)?;
    match loosest(&range.high)? {
        loosest if loosest > most => range.limit(End::High, most, origin),
        loosest if loosest < most && most > i32::MAX.into() => {
            let chance = range
                .high
                .looser
                .last()
                .map_or(WITHIN_64_BITS, |step| step.chance / 2.0);
            range.high.allow(Expr::int(most), GuessKind::Larger, chance);
        }
        _ => {}
    }
    Some(())
}

/// A small number that is only ever compared with literals is a code, such as the kind of a query.
/// The literals are then its values, with one more for the `else`.
pub fn close_code(item: &mut Item, limits: &Limits) -> Option<()> {
    let is_plain = item.digits.is_none() && !item.is_size;
    let reads = Vec::from_iter(limits.uses.iter().flat_map(|it| &it.reads));
    let is_code = |read: &&&Read| !read.is_operand && !read.numbers.is_empty();
    let range = item.values.as_mut().filter(|_| is_plain)?;
    let seen = [range.seen?.0.whole()?, range.seen?.1.whole()?];
    let literals = BTreeSet::from_iter(reads.iter().flat_map(|read| &read.numbers));
    let all = || literals.iter().map(|it| **it).chain(seen);
    let (least, mut greatest) = (all().min()?, all().max()?);
    let others = (least..=greatest.min(LARGEST_CODE)).filter(|it| !literals.contains(it));
    if !reads.iter().all(is_code) || least < -1 || greatest > LARGEST_CODE || others.count() > 1 {
        return None;
    }
    greatest += i128::from(least == greatest);
    let origin = limits.uses.first()?.origin();
    for (end, bound, further) in [
        (End::Low, least, least.min(1) - 1),
        (End::High, greatest, greatest + 1),
    ] {
        let fact = range.end_mut(end);
        fact.set(Expr::int(bound), origin.clone());
        match end {
            End::Low if further < 0 => {}
            End::Low => fact.allow(Expr::int(further), GuessKind::Zero, OTHER_CODE),
            End::High => fact.allow(Expr::int(further), GuessKind::Larger, OTHER_CODE),
        }
    }
    Some(())
}

/// A small number that a trusted program asks for by name is legal.
pub fn admit_numbers(item: &mut Item, uses: &[Use]) -> Option<()> {
    let is_plain =
        item.digits.is_none() && matches!(item.kind, Kind::Number | Kind::List | Kind::Matrix);
    let range = item.values.as_mut().filter(|_| is_plain)?;
    for one in uses.iter().filter(|it| it.is_trusted) {
        // Zero is left out, as programs ask for it to end a loop as well.
        for &number in one.reads[0].numbers.range(1..=12) {
            if loosest(&range.low).is_some_and(|loosest| loosest <= number) {
                range.reach(End::Low, number, one.origin());
            }
            if loosest(&range.high).is_some_and(|loosest| loosest >= number) {
                range.reach(End::High, number, one.origin());
            }
        }
    }
    Some(())
}

/// `seen` are the item's tokens, and `reserved` the literal lines of the draft.
pub fn spell(
    item: &mut Item,
    uses: &[Use],
    seen: &BTreeSet<&str>,
    reserved: &[String],
) -> Option<()> {
    let is_word = item.kind == Kind::Word;
    let spelling = item.spelling.as_mut()?;
    let is_one_letter = seen.iter().all(|word| word.chars().count() == 1);
    let is_digits = (seen.iter()).all(|word| word.bytes().all(|it| it.is_ascii_digit()));
    let has_trusted = uses.iter().any(|it| it.is_trusted);
    for one in uses {
        let reads = || one.reads.iter();
        let letters = reads().flat_map(|read| read.letters.difference(&read.marks));
        // A reader of long numbers looks for a sign, which could not stand just anywhere.
        let letters = letters.filter(|it| !is_digits || !"+-.".contains(**it));
        let letters = BTreeSet::from_iter(letters.copied());
        let alphabets =
            BTreeSet::from_iter(reads().flat_map(|read| read.alphabets.iter().copied()));
        let mut words = BTreeSet::from_iter(reads().flat_map(|read| read.words.iter().cloned()));
        words.extend(
            letters
                .iter()
                .filter(|_| is_one_letter)
                .map(char::to_string),
        );
        words.retain(|word| {
            !word.is_empty()
                && word.chars().all(|it| it.is_ascii_graphic())
                && !reserved.contains(word)
        });
        let known = seen.iter().filter(|word| words.contains(**word)).count();
        // The last keyword is often left to an `else`.
        let are_keywords = is_word
            && alphabets.is_empty()
            && known > 0
            && known + 1 >= seen.len()
            && words.len() >= 2;
        let is_sure = one.is_trusted || !has_trusted;
        let changed = match &spelling.value {
            Spelling::Keywords(old) => {
                words.extend(old.iter().cloned());
                Spelling::Keywords(words.into_iter().collect())
            }
            _ if are_keywords && is_sure => {
                words.extend(seen.iter().map(|word| word.to_string()));
                Spelling::Keywords(words.into_iter().collect())
            }
            Spelling::Pattern(_) => spelling.value.clone(),
            Spelling::Characters(old) => {
                let seen = BTreeSet::from_iter(seen.iter().flat_map(|word| word.chars()));
                let others = seen.difference(&letters).count();
                let is_closed = is_sure
                    && alphabets.is_empty()
                    && others <= 1
                    && others < seen.len()
                    && !old.contains(' ');
                let base = if is_closed { seen } else { members(old) };
                let all = &base | &letters;
                Spelling::Characters(if all == members(old) {
                    old.clone()
                } else {
                    set_of(&all)
                })
            }
        };
        adopt(spelling, changed, is_sure.then(|| one.origin()));
        let loosest = spelling
            .looser
            .last()
            .map_or(&spelling.value, |step| &step.value);
        if let Spelling::Characters(old) = loosest {
            let mut all = members(old);
            all.extend(
                CLASSES
                    .iter()
                    .filter(|it| alphabets.contains(&it.0))
                    .flat_map(|it| it.0..=it.1),
            );
            if all != members(old) {
                spelling.allow(
                    Spelling::Characters(set_of(&all)),
                    GuessKind::Characters,
                    WHOLE_ALPHABET,
                );
            }
        }
    }
    Some(())
}

/// With no origin, the new spelling is only a guess. Each step still allows all that is before it.
fn adopt(spelling: &mut Fact<Spelling>, new: Spelling, origin: Option<Origin>) {
    if new == spelling.value {
        return;
    }
    let (old, steps) = (spelling.value.clone(), std::mem::take(&mut spelling.looser));
    match origin {
        Some(origin) => spelling.set(new.clone(), origin),
        None => spelling.allow(new.clone(), GuessKind::Characters, SUSPECTED_LITERAL),
    }
    let mut before = new;
    let steps = steps.into_iter().map(|step| (step.value, step.chance));
    for (value, chance) in std::iter::once((old, 0.2)).chain(steps) {
        let joined = match (&before, value) {
            (Spelling::Characters(a), Spelling::Characters(b))
                if !members(a).is_superset(&members(&b)) =>
            {
                set_of(&(&members(a) | &members(&b)))
            }
            _ => continue,
        };
        before = Spelling::Characters(joined);
        spelling.allow(before.clone(), GuessKind::Characters, chance);
    }
}

const CLASSES: [(char, char); 3] = [('a', 'z'), ('A', 'Z'), ('0', '9')];

/// The characters of a set such as `a-z#`.
fn members(set: &str) -> BTreeSet<char> {
    let (mut all, letters) = (BTreeSet::new(), Vec::from_iter(set.chars()));
    let mut rest = &letters[..];
    while let Some(first) = rest.first() {
        let (last, length) = match rest {
            [_, '-', last, ..] => (last, 3),
            _ => (first, 1),
        };
        all.extend(*first..=*last);
        rest = &rest[length..];
    }
    all
}

fn set_of(members: &BTreeSet<char>) -> String {
    let (mut set, mut left) = (String::new(), members.clone());
    for (first, last) in CLASSES {
        if (first..=last).all(|letter| left.contains(&letter)) {
            set.extend([first, '-', last]);
            left.retain(|letter| !(first..=last).contains(letter));
        }
    }
    let dash = left.take(&'-');
    set.extend(left.into_iter().chain(dash));
    set
}
