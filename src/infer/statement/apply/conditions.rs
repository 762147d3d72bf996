//! Writes the comparisons that are no bounds, and the totals.

use super::super::bind::{Place, Quantity, Sum};
use super::Writer;
use crate::infer::draft::{Draft, Formula, ItemId, Kind, Origin, Promise, formula};
use crate::spec::{Expr, Op};

pub(super) fn require(draft: &mut Draft, item: ItemId, condition: String) -> Option<()> {
    (draft.item_mut(item)?).promise(Promise::Condition(condition), Origin::Statement, 0.0);
    Some(())
}

impl Writer<'_> {
    /// False if it cannot be kept.
    pub(super) fn condition(&mut self, left: &Sum, op: Op, right: &Sum) -> bool {
        let whole = match left {
            Expr::Binary(Op::Or, _) => left.clone(),
            _ => left.clone().with(op, right.clone()),
        };
        let used = Vec::from_iter(formula::names(&whole).into_iter().copied());
        let Some(last) = used.iter().map(|it| it.slot).max() else {
            return false;
        };
        let (all, owner) = (&self.slots.all, self.slots.all[last].owner);
        if let (Expr::Name(a), Expr::Name(b)) = (left, right)
            && let (Place::End(first), Place::End(_)) = (all[a.slot].place, all[b.slot].place)
        {
            let promises = [
                (Promise::NoLoops, op != Op::AtMost),
                (Promise::Ordered, op != Op::Unequal),
            ];
            return (first == 0 || op == Op::Unequal)
                && self.attempt(|draft| {
                    let graph = draft.item_mut(owner)?;
                    let stated = promises.into_iter().filter(|it| it.1);
                    stated.for_each(|(promise, _)| graph.promise(promise, Origin::Statement, 0.0));
                    Some(())
                });
        }
        // Two lists are compared place by place.
        let is_list = |it: &Quantity| all[it.slot].place == Place::List && !it.is_length;
        let are_lists = used.iter().any(|it| is_list(it) && it.slot != last);
        let name = |it: &Quantity| {
            let name = formula::show(&self.formula(&Expr::Name(*it)));
            let is_named = !all[it.slot].is_in_edge() && !all[it.slot].names[0].is_empty();
            is_named
                .then(|| {
                    Expr::Name(if are_lists && is_list(it) {
                        format!("{name}[i]")
                    } else {
                        name
                    })
                })
                .ok_or(())
        };
        let Ok(condition) = formula::convert(&whole, &name) else {
            return false;
        };
        self.attempt(|draft| require(draft, owner, formula::show(&condition)))
    }

    pub(super) fn total(&mut self, left: &Sum, op: Op, right: &Sum) -> bool {
        let Some(last) = formula::names(left).iter().map(|it| it.slot).max() else {
            return false;
        };
        let (slot, term, bound) = (
            &self.slots.all[last],
            self.formula(left),
            self.formula(right),
        );
        let compared = |total: Formula| formula::show(&total.with(op, bound.clone()));
        let of_list = compared(Expr::Name(format!("sum({})", formula::show(&term))));
        let (owner, is_size) = (slot.owner, slot.is_size && matches!(left, Expr::Name(_)));
        let is_list = slot.place == Place::List && !slot.is_word;
        let rounds = Vec::from_iter(self.rounds(last));
        let most = formula::integer(&bound).map(|it| if op == Op::Less { it - 1 } else { it });
        match (
            most.filter(|_| matches!(op, Op::AtMost | Op::Less)),
            slot.path.last(),
        ) {
            _ if is_list => self.attempt(|draft| require(draft, owner, of_list)),
            (Some(most), Some(_)) if is_size => self.attempt(|draft| {
                let sum = format!(
                    "{} <= {}",
                    formula::show(&term),
                    formula::show(&Expr::int(most))
                );
                draft
                    .sums
                    .extend((!draft.sums.contains(&sum)).then_some(sum));
                Some(())
            }),
            (_, Some(&(repeat, _)))
                if matches!(left, Expr::Name(it) if !it.is_length)
                    && slot.path.len() + usize::from(!self.reading.outline.has_tests) > 1 =>
            {
                self.attempt(|draft| require(draft, repeat, of_list))
            }
            // No spec can add up lengths or products, so each round gets an equal share.
            (Some(_), _) if !rounds.is_empty() => {
                let total = rounds
                    .into_iter()
                    .fold(term, |all, it| it.with(Op::Multiply, all));
                let condition = compared(total);
                self.attempt(|draft| require(draft, owner, condition))
            }
            _ => false,
        }
    }

    /// The count of each `repeat` that the slot lies in.
    fn rounds(&self, slot: usize) -> impl Iterator<Item = Formula> {
        let path = self.slots.all[slot].path.clone();
        let around = self
            .draft
            .items()
            .into_iter()
            .filter(move |it| it.kind == Kind::Repeat && path.contains(&(it.id, 0)));
        around.map(|it| it.counts[0].high.value.clone())
    }
}
