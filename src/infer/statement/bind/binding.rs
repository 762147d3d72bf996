//! Which slots each name and each line of the statement has, and its formulas in terms of those.

use super::super::read::{Formula, Measure, Reading, Term, Value};
use super::slots::{PROBE, Place, Quantity, Slot, Slots, Sum};
use crate::spec::{Expr, Op};

#[derive(Clone, Default)]
pub struct Binding {
    /// The slots of each value. `a_1, …, a_5` may have several.
    pub of_values: Vec<Vec<usize>>,
    /// The slots on the lines of each group.
    pub of_groups: Vec<Vec<usize>>,
    /// How well the layout agrees with the statement.
    pub score: f32,
    /// Each line of the draft is one that the statement describes, with the same counts.
    pub is_whole: bool,
}

fn measure(term: &Term, value: &Value, slot: usize, own: &Slot) -> Option<Sum> {
    let is_text = own.is_word && !own.is_digits() || value.is_text;
    let is_length = match term.measure {
        Measure::Length | Measure::Characters
            if own.place == Place::List && !own.is_word && !is_text =>
        {
            let [slot] = own.count.slots[..] else {
                return None;
            };
            let count = Expr::Name(Quantity {
                slot,
                is_length: false,
            });
            return (own.count.probed == Some(PROBE)).then_some(count);
        }
        Measure::Length | Measure::Bars => is_text || own.is_word,
        measure => measure == Measure::Characters,
    };
    // `a_1` and `s_i` are parts of a value.
    let is_part = value.name.index != term.name.index
        && (!term.name.is_running() || is_text && !value.is_indexed && own.rows.is_none());
    let sum = Expr::Name(Quantity { slot, is_length });
    match term.measure {
        _ if is_part && !term.name.index.is_empty() => None,
        _ if is_length => Some(sum),
        _ if own.is_word && !own.is_digits() => None,
        Measure::Value | Measure::Length => Some(sum),
        _ => Some(
            sum.clone()
                .with(Op::Max, Expr::int(0).with(Op::Subtract, sum)),
        ),
    }
}

impl Binding {
    pub fn is_named(&self, slot: usize) -> bool {
        self.of_values.iter().flatten().any(|&it| it == slot)
    }

    /// Each way to read the formula in slots: `x_i` may be both `x1` and `x2`.
    pub fn sums(&self, formula: &Formula, reading: &Reading, slots: &Slots) -> Vec<Sum> {
        match formula {
            Expr::Constant(value) => vec![Expr::Constant(*value)],
            Expr::Binary(op, sides) => {
                let [left, right] = [0, 1].map(|it| self.sums(&sides[it], reading, slots));
                (left
                    .into_iter()
                    .zip(right)
                    .take(1)
                    .map(|(a, b)| a.with(*op, b)))
                .collect()
            }
            Expr::Name(term) => {
                let values = reading.outline.find_in_any_case(&term.name);
                if let (Some(Expr::Binary(op, sides)), true) =
                    (reading.outline.spelled_out(&term.name), values.is_empty())
                    && let [Expr::Name(a), Expr::Name(b)] = *sides
                {
                    return self.sums(
                        &Expr::Name(a.into()).with(op, Expr::Name(b.into())),
                        reading,
                        slots,
                    );
                }
                let own = values.into_iter().flat_map(|value| {
                    let bound = self.of_values.get(value).into_iter().flatten();
                    bound.filter_map(move |&slot| {
                        measure(term, &reading.outline.values[value], slot, &slots.all[slot])
                    })
                });
                own.collect()
            }
        }
    }
}
