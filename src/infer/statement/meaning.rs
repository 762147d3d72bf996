//! What a chain of comparisons asks of the spec.

use super::chains::{Chain, Side};
use super::changes::{Change, HIGH, LOW};
use super::items::{Item, Items, Kind};
use super::names::Names;
use crate::infer::draft::Promise;
use crate::infer::draft::formula::{self, Formula, is_at_most, join, show};
use crate::spec::{Decimal, Expr, Op};

#[derive(Default)]
pub struct Meaning {
    pub changes: Vec<Change>,
    /// What holds with no change.
    pub already: Vec<String>,
    /// Why a part of the chain is left out.
    pub faults: Vec<String>,
}

/// A side of a comparison, as its group and its place in that.
type Place = (usize, usize);

struct Reading<'a> {
    chain: &'a Chain,
    items: &'a Items,
    names: &'a Names<'a>,
    meaning: Meaning,
    /// The comparisons that some item's bounds take care of.
    settled: Vec<[Place; 2]>,
}

pub fn of(chain: &Chain, items: &Items, names: &Names) -> Meaning {
    let mut reading = Reading {
        chain,
        items,
        names,
        meaning: Meaning::default(),
        settled: Vec::new(),
    };
    if chain.is_sum {
        reading.note(sum(chain, names).map(Some));
        return reading.meaning;
    }
    let places = |group: usize| (0..chain.groups[group].len()).map(move |at| (group, at));
    let is_rising = |link: &Op| [Op::Less, Op::AtMost].contains(link);
    // In `1 ≤ |S| = |T| ≤ 100`, both lengths have both bounds.
    if chain.links.iter().any(is_rising)
        && chain
            .links
            .iter()
            .all(|link| is_rising(link) || *link == Op::Equal)
    {
        for place in (0..chain.groups.len()).flat_map(places) {
            reading.subject(place);
        }
    }
    for (group, &link) in chain.links.iter().enumerate() {
        for pair in places(group).flat_map(|left| places(group + 1).map(move |right| [left, right]))
        {
            if !reading.settled.contains(&pair) {
                let outcome = reading.condition(pair, link);
                reading.note(outcome);
            }
        }
    }
    reading.meaning
}

fn sum(chain: &Chain, names: &Names) -> Result<Change, String> {
    let sides: Vec<_> = chain
        .groups
        .iter()
        .flatten()
        .map(|side| names.formula(side))
        .collect::<Result<_, _>>()?;
    match (&sides[..], &chain.links[..]) {
        ([Expr::Name(name), bound], [link @ (Op::Less | Op::AtMost)]) => {
            let bound = inside(bound.clone(), HIGH, *link == Op::Less, 0);
            Ok(Change::Sum(format!("{name} <= {}", show(&bound))))
        }
        _ => Err("only the sum of a single name can be bounded".to_owned()),
    }
}

/// A spec's bounds are inclusive.
fn inside(bound: Formula, end: usize, is_strict: bool, places: u32) -> Formula {
    match is_strict {
        true => join(
            bound,
            [Op::Add, Op::Subtract][end],
            Expr::Constant(Decimal { units: 1, places }),
        ),
        false => bound,
    }
}

impl<'a> Reading<'a> {
    fn side(&self, (group, at): Place) -> &'a Side {
        &self.chain.groups[group][at]
    }

    fn item(&self, side: &Side) -> Option<&'a Item> {
        match side {
            Expr::Name(mention) => self.names.item(mention),
            _ => None,
        }
    }

    fn note(&mut self, outcome: Result<Option<Change>, String>) {
        match outcome {
            Ok(change) => self.meaning.changes.extend(change),
            Err(fault) => self.meaning.faults.push(fault),
        }
    }

    fn subject(&mut self, place: Place) {
        let (Expr::Name(mention), Some(mut subject)) =
            (self.side(place), self.item(self.side(place)))
        else {
            return;
        };
        let is_magnitude = mention.is_barred && subject.kind != Kind::Word;
        if subject.kind == Kind::Word {
            // `s_i` is a character.
            if !mention.is_barred && !mention.subscript.is_empty() {
                return;
            }
            if let [Expr::Name(low), Expr::Name(high)] = &subject.bounds
                && low == high
            {
                let word = low.strip_prefix("len(").and_then(|it| it.strip_suffix(')'));
                subject = self.items.named(word.unwrap_or(low)).unwrap_or(subject);
            } else if subject.bounds[LOW] == subject.bounds[HIGH]
                && !formula::names(&subject.bounds[LOW]).is_empty()
            {
                return;
            }
        }
        for at in (0..self.items.all.len()).filter(|&at| self.items.all[at].name == subject.name) {
            self.bound(place, at, LOW, is_magnitude);
            self.bound(place, at, HIGH, is_magnitude);
        }
    }

    /// Walks along the chain to the nearest side that is known by the time item `at` is read.
    fn bound(&mut self, place: Place, at: usize, end: usize, is_magnitude: bool) {
        let (chain, item) = (self.chain, &self.items.all[at]);
        let outwards: Vec<usize> = match end {
            LOW => (0..place.0).rev().collect(),
            _ => (place.0 + 1..chain.groups.len()).collect(),
        };
        let (mut is_strict, mut is_found) = (false, false);
        for group in outwards {
            is_strict |= chain.links[group - end] == Op::Less;
            for (index, side) in chain.groups[group].iter().enumerate() {
                // In `1 ≤ a_1 < a_2`, the list as a whole still starts at 1.
                is_strict &= self.item(side).is_none_or(|other| other.name != item.name);
                let is_known = |bound: &Formula| {
                    formula::names(bound)
                        .iter()
                        .all(|name| self.items.visible(name, at).is_some())
                };
                let Some(bound) = self.names.formula(side).ok().filter(is_known) else {
                    continue;
                };
                is_found = true;
                if self.impose(
                    at,
                    end,
                    inside(bound, end, is_strict, item.digits),
                    is_magnitude,
                ) {
                    let (a, b) = (place, (group, index));
                    self.settled.push([a.min(b), a.max(b)]);
                }
            }
            if is_found {
                return;
            }
        }
    }

    fn impose(&mut self, at: usize, end: usize, bound: Formula, is_magnitude: bool) -> bool {
        let item = &self.items.all[at];
        if is_magnitude && end == LOW {
            return is_at_most(&bound, &Expr::int(0));
        }
        if item.kind == Kind::Fixed {
            let [low, high] = &item.bounds;
            let holds = [is_at_most(&bound, low), is_at_most(high, &bound)][end];
            let remark = format!("{} is already {}..{}", item.name, show(low), show(high));
            self.meaning.already.extend(holds.then_some(remark));
            return holds;
        }
        if is_magnitude {
            let low = join(Expr::int(0), Op::Subtract, bound.clone());
            self.meaning.changes.push(Change::Bound(at, LOW, low));
        }
        self.meaning.changes.push(Change::Bound(at, end, bound));
        true
    }

    /// A comparison that is no item's bound, such as `n·m ≤ 10^6`.
    fn condition(&mut self, pair: [Place; 2], link: Op) -> Result<Option<Change>, String> {
        let length = |place| match (self.side(place), self.item(self.side(place))?) {
            (Expr::Name(it), word) if it.is_barred && word.kind == Kind::Word => Some(word),
            _ => None,
        };
        if let [Some(left), Some(right)] = pair.map(length)
            && left.id != right.id
        {
            let [a, b] = [left, right].map(|word| formula::name(&format!("len({})", word.name)));
            let last = (self.items.all.iter()).position(|it| it.id == left.id.max(right.id));
            return Ok(last.map(|at| Change::Require(at, show(&a.with(link, b)))));
        }
        let [left, right] = pair.map(|place| self.names.formula(self.side(place)));
        let (left, right) = (left?, right?);
        if left == right
            && let Some(item) = self.item(self.side(pair[0]))
        {
            let has = |promise| item.promises.contains(&promise);
            let is_distinct = has(Promise::Distinct) || has(Promise::NoLoops);
            let holds = match link {
                Op::Equal => item.kind == Kind::Word,
                Op::Unequal => is_distinct,
                Op::Less => has(Promise::Sorted) && is_distinct,
                _ => has(Promise::Sorted),
            };
            if holds {
                self.meaning.already.push("already so".to_owned());
                return Ok(None);
            }
            return Err(format!(
                "the spec does not compare the values of {} so",
                item.name
            ));
        }
        let is_parity = matches!(left, Expr::Binary(Op::Remainder, _));
        let condition = left.with(link, right);
        let mut last = None;
        for name in formula::names(&condition) {
            let is_it = |item: &Item| item.name == *name && item.kind == Kind::Number;
            let at = self.items.all.iter().position(is_it);
            last =
                last.max(Some(at.ok_or_else(|| {
                    format!("a spec cannot put this condition on {name}")
                })?));
        }
        match last.filter(|_| link != Op::Equal || is_parity) {
            Some(at) => Ok(Some(Change::Require(at, show(&condition)))),
            None => Err("not understood as a bound".to_owned()),
        }
    }
}
