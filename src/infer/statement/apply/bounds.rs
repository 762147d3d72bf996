//! Sets the stated bounds. Each replaces the guess at its end, whether that was wider or narrower.

use std::collections::BTreeMap;

use super::super::bind::{Fact, Place, Quantity, Stated, Sum};
use super::super::read::Says;
use super::intervals::{self, Intervals, Order};
use super::{UNUSABLE, Writer, words};
use crate::infer::draft::{Draft, End, Formula, Item, Kind, Origin, Range, formula};
use crate::spec::{Decimal, Expr, Op};

/// One of the bounds at an end, and the farthest that it can be.
type Part = (Formula, Option<i128>);
type Bounds = BTreeMap<(Quantity, End), Formula>;

impl Writer<'_> {
    pub(super) fn bounds(&mut self, stated: &mut [Stated]) {
        let facts = || stated.iter().flat_map(|it| &it.facts);
        let orders = Vec::from_iter(facts().flat_map(|fact| self.orders(fact)));
        let placed = self.place(orders);
        let intervals = Intervals::of(&placed, |it| self.is_whole(it));
        for it in stated {
            let before = it.facts.len();
            it.facts.retain(|fact| match fact {
                Fact::About(_) => true,
                Fact::Comparison(left, Op::Unequal, right) => {
                    self.condition(left, Op::Unequal, right)
                }
                Fact::Comparison(..) => self.orders(fact).iter().all(|order| {
                    let op = if order.is_strict {
                        Op::Less
                    } else {
                        Op::AtMost
                    };
                    let (most, least) = (
                        intervals.of_sum(&order.low)[1],
                        intervals.of_sum(&order.high)[0],
                    );
                    let is_needless = !is_plain(order)
                        && most.zip(least).is_some_and(|(most, least)| most < least);
                    match self.is_bound(order) {
                        true => placed.contains(order),
                        false => is_needless || self.condition(&order.low, op, &order.high),
                    }
                }),
                Fact::Total(left, op, right) => self.total(left, *op, right),
            });
            if it.facts.len() < before {
                it.fault = Some(UNUSABLE.to_owned());
            }
        }
    }

    /// "There are at most 20 tests", where no number counts them.
    pub(super) fn uncounted_rounds(&mut self, stated: &mut [Stated]) {
        let is_open = |it: &&Item| it.kind == Kind::Repeat && it.counts[0].seen.is_some();
        let Some(id) = self
            .draft
            .lines
            .iter()
            .flatten()
            .find(is_open)
            .map(|it| it.id)
        else {
            return;
        };
        for it in stated.iter_mut().filter(|it| {
            it.facts.is_empty() && it.claim.subject.is_count && !it.claim.subject.is_sure
        }) {
            if let Says::Bound(op @ (Op::AtMost | Op::Less), Expr::Constant(most)) = it.claim.says {
                let most = formula::offset(Expr::Constant(most), -i128::from(op == Op::Less));
                let is_set = self.attempt(|draft| {
                    set(&mut draft.item_mut(id)?.counts[0], [None, Some(most)]);
                    Some(())
                });
                it.facts.extend(is_set.then(|| Fact::About(Vec::new())));
            }
        }
    }

    /// Sets all the bounds together, or else as many as go together. Gives the orders that it used.
    fn place(&mut self, mut orders: Vec<Order>) -> Vec<Order> {
        let guessed = self.draft.clone();
        let places = |own: &mut Self, orders: &[Order]| {
            let changed = own.with_bounds(&guessed, &own.bounds_from(orders));
            own.attempt(|draft| {
                *draft = changed;
                Some(())
            })
        };
        if places(self, &orders) {
            return orders;
        }
        orders.sort_by_key(|it| !is_plain(it));
        let mut placed = Vec::new();
        for order in orders.into_iter().take(super::MOST_TRIES / 2) {
            placed.push(order);
            if !places(self, &placed) {
                placed.pop();
            }
        }
        placed
    }

    /// A total over tests bounds each of its terms too.
    fn orders(&self, fact: &Fact) -> Vec<Order> {
        match fact {
            Fact::Comparison(left, op, right) => intervals::orders(left, *op, right),
            Fact::Total(left @ Expr::Name(it), op @ (Op::AtMost | Op::Less), right)
                if it.is_length || self.slots.all[it.slot].is_size =>
            {
                intervals::orders(left, *op, right)
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn is_whole(&self, it: Quantity) -> bool {
        it.is_length || self.item(it.slot).digits.is_none() && !self.slots.all[it.slot].is_word
    }

    /// The ends of an order at which it can stand as a bound, with the other side.
    fn ends<'b>(&self, order: &'b Order) -> Vec<(Quantity, End, &'b Sum)> {
        let sides = [
            (&order.low, End::High, &order.high),
            (&order.high, End::Low, &order.low),
        ];
        let ends = sides.into_iter().filter_map(|(own, end, other)| {
            let &Expr::Name(own) = own else {
                return None;
            };
            let is_visible = |it: &&Quantity| {
                self.slots.is_visible(it.slot, own.slot)
                    && (it.is_length || !self.slots.all[it.slot].is_word)
            };
            formula::names(other)
                .iter()
                .all(is_visible)
                .then_some((own, end, other))
        });
        ends.collect()
    }

    fn is_bound(&self, order: &Order) -> bool {
        !self.ends(order).is_empty()
    }

    pub(super) fn formula(&self, sum: &Sum) -> Formula {
        let name = |it: &Quantity| {
            let name = &self.slots.all[it.slot].names[0];
            Ok::<_, ()>(Expr::Name(if it.is_length {
                format!("len({name})")
            } else {
                name.clone()
            }))
        };
        formula::convert(sum, &name).unwrap_or(Expr::int(0))
    }

    fn bounds_from(&self, stated: &[Order]) -> Bounds {
        let intervals = Intervals::of(stated, |it| self.is_whole(it));
        let mut parts: BTreeMap<(Quantity, End), Vec<Part>> = BTreeMap::new();
        for order in stated.iter().chain(&intervals::implied(stated)) {
            for (own, end, other) in self.ends(order) {
                let (sign, side) = if end == End::Low { (1, 0) } else { (-1, 1) };
                let gap = sign * i128::from(order.is_strict);
                let places = if own.is_length {
                    0
                } else {
                    self.item(own.slot).digits.unwrap_or(0)
                };
                let bound = match (self.formula(other), places) {
                    (Expr::Constant(it), 0) if it.whole().is_none() => {
                        Expr::int(it.scaled(0, end == End::Low).unwrap_or(0))
                    }
                    (bound, _) if gap == 0 => bound,
                    (bound, 0) => formula::offset(bound, gap),
                    (bound, _) => formula::join(
                        bound,
                        Op::Add,
                        Expr::Constant(Decimal { units: gap, places }),
                    ),
                };
                let farthest = intervals.of_sum(other)[side].map(|it| it.saturating_add(gap));
                parts.entry((own, end)).or_default().push((bound, farthest));
            }
        }
        let all = (0..self.slots.all.len())
            .flat_map(|slot| [false, true].map(|is_length| Quantity { slot, is_length }));
        let bounds = all
            .flat_map(|own| [(own, End::Low), (own, End::High)])
            .filter_map(|(own, end)| {
                let mut parts = parts.remove(&(own, end)).unwrap_or_default();
                if let Some(limit) =
                    intervals.of_sum(&Expr::Name(own))[usize::from(end == End::High)]
                {
                    // In `min(n, 100)`, the number is needless if n is at most 100.
                    parts.retain(|it| !matches!(it.0, Expr::Constant(_)));
                    if !parts.iter().any(|it| it.1 == Some(limit)) {
                        parts.push((Expr::int(limit), None));
                    }
                }
                let bound =
                    formula::tightest(parts.into_iter().map(|it| it.0).collect(), end.tighter())?;
                Some(((own, end), bound))
            });
        bounds.collect()
    }

    fn with_bounds(&self, guessed: &Draft, bounds: &Bounds) -> Draft {
        let mut draft = guessed.clone();
        for (at, slot) in self.slots.all.iter().enumerate() {
            let [values, lengths] = [false, true].map(|is_length| {
                [End::Low, End::High].map(|end| {
                    bounds
                        .get(&(
                            Quantity {
                                slot: at,
                                is_length,
                            },
                            end,
                        ))
                        .cloned()
                })
            });
            if slot.is_word {
                let counter = slot.count.slots.first().map(|&slot| Quantity {
                    slot,
                    is_length: false,
                });
                let is_counter_bounded =
                    counter.is_some_and(|it| bounds.contains_key(&(it, End::High)));
                words::set_bounds(&mut draft, slot, values, lengths, is_counter_bounded);
            } else if let Some(item) = draft.item_mut(slot.item) {
                let is_second_end = slot.place == Place::End(1);
                if let Some(range) = item.values.as_mut().filter(|_| !is_second_end) {
                    set(range, digits_as_values(&lengths, item.kind == Kind::Number));
                    set(range, values);
                }
                keep_whole_numbers(item);
            }
        }
        draft
    }
}

/// It has a number on one side, and one name on the other.
fn is_plain(order: &Order) -> bool {
    matches!(
        (&order.low, &order.high),
        (Expr::Name(_), Expr::Constant(_)) | (Expr::Constant(_), Expr::Name(_))
    )
}

/// "A number of three digits."
fn digits_as_values(
    [fewest, most]: &[Option<Formula>; 2],
    is_number: bool,
) -> [Option<Formula>; 2] {
    let power = |digits: &Option<Formula>, less| {
        let digits =
            formula::integer(digits.as_ref()?).filter(|it| is_number && (1..=36).contains(it))?;
        Some(10i128.pow((digits - less) as u32))
    };
    [power(fewest, 1), power(most, 0).map(|it| it - 1)].map(|it| it.map(Expr::int))
}

/// An `int` takes no bound such as 0.5.
fn keep_whole_numbers(item: &mut Item) {
    let ends = (item.values.iter()).flat_map(|it| [&it.low.value, &it.high.value]);
    let places = ends.filter_map(|it| match it {
        Expr::Constant(it) if it.whole().is_none() => Some(it.places),
        _ => None,
    });
    item.digits = item.digits.max(places.max());
}

pub(super) fn set(range: &mut Range, stated: [Option<Formula>; 2]) {
    for (end, bound) in [End::Low, End::High].into_iter().zip(&stated) {
        if let Some(bound) = bound {
            range.end_mut(end).set(bound.clone(), Origin::Statement);
        }
    }
    // A guess at the other end must leave room.
    let constants = [&range.low, &range.high].map(|it| formula::integer(&it.value));
    match (constants, stated) {
        // A statement that gives only an upper bound allows small values.
        ([Some(_), high], [None, Some(_)]) => {
            range.reach(End::Low, high.map_or(1, |it| it.min(1)), Origin::Samples)
        }
        ([Some(low), Some(high)], [Some(_), None]) if low > high => {
            range.reach(End::High, low, Origin::Samples)
        }
        _ => {}
    }
}
