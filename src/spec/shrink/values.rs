//! Passes that make numbers and symbols simpler: many at once, equal ones together, then each.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Proposal, View, runs};
use crate::spec::repair::Edit;
use crate::spec::value::{Occurrence, Value};

/// Values whose atoms are treated as one sequence.
#[derive(Clone)]
struct Column<'a> {
    values: Rc<[&'a Value]>,
    is_numeric: bool,
    /// The stored value of the number 1.
    unit: i128,
}

impl<'a> Column<'a> {
    /// One for each node. Sizes are left to the cuts.
    fn each(view: &View<'a>) -> Vec<Self> {
        let mut by_node: BTreeMap<usize, Vec<Occurrence>> = BTreeMap::new();
        for occurrence in view.occurrences.iter().filter(|occurrence| {
            !occurrence.value.atoms().is_empty() && !view.spec.is_size(occurrence.node)
        }) {
            by_node
                .entry(occurrence.node.id)
                .or_default()
                .push(*occurrence);
        }
        let column = |occurrences: Vec<Occurrence<'a>>| {
            let domain = occurrences[0].node.domain()?;
            Some(Self {
                values: occurrences
                    .iter()
                    .map(|occurrence| occurrence.value)
                    .collect(),
                is_numeric: domain.is_numeric(),
                unit: 10i128.pow(domain.places()),
            })
        };
        by_node.into_values().filter_map(column).collect()
    }

    /// All the numbers as one, then all the symbols: values that must match often lie apart.
    fn together(view: &View<'a>) -> Vec<Self> {
        let each = Self::each(view);
        let merged = |is_numeric: bool| {
            let alike: Vec<&Self> = each
                .iter()
                .filter(|column| column.is_numeric == is_numeric)
                .collect();
            let values = alike
                .iter()
                .flat_map(|column| column.values.iter().copied())
                .collect();
            Some(Self {
                values,
                ..(*alike.first()?).clone()
            })
        };
        [true, false].into_iter().filter_map(merged).collect()
    }

    fn atoms(&self) -> impl Iterator<Item = i128> + '_ {
        self.values.iter().flat_map(|value| value.atoms()).copied()
    }

    /// Proposes `change(position, atom)` for every atom.
    fn propose(
        &self,
        proposals: &mut Vec<Proposal<'a>>,
        change: impl Fn(usize, i128) -> i128 + 'a,
    ) {
        let values = Rc::clone(&self.values);
        proposals.push(Box::new(move || {
            let mut positions = 0..;
            let changed = values.iter().filter_map(|&old| {
                let mut new = old.clone();
                (new.atoms_mut().iter_mut().zip(&mut positions))
                    .for_each(|(atom, at)| *atom = change(at, *atom));
                (new != *old).then_some((old, new))
            });
            Edit {
                replace: changed.collect(),
                ..Edit::default()
            }
        }));
    }
}

/// Sets runs of atoms to their simplest. On a grid, that removes cells.
pub fn flatten<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    for column in Column::each(view) {
        let busy: Vec<usize> = column
            .atoms()
            .enumerate()
            .filter(|&(_, atom)| atom != 0)
            .map(|(at, _)| at)
            .collect();
        for (start, size) in runs(busy.len(), view.fineness) {
            let run = busy[start]..=busy[start + size - 1];
            column.propose(
                proposals,
                move |at, atom| if run.contains(&at) { 0 } else { atom },
            );
        }
    }
}

/// Makes all numbers smaller at once, keeping their order, their differences or their ratios.
pub fn rescale<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    for column in [Column::together(view), Column::each(view)].concat() {
        let distinct: Rc<[i128]> = BTreeSet::from_iter(column.atoms()).into_iter().collect();
        let (lowest, highest, unit) = (distinct[0], distinct[distinct.len() - 1], column.unit);
        let zero = distinct.partition_point(|&atom| atom < 0) as i128;
        for first in [-zero, 1 - zero, 1] {
            let distinct = Rc::clone(&distinct);
            let rank = move |atom: i128| distinct.partition_point(|&other| other < atom) as i128;
            column.propose(proposals, move |_, atom| {
                (first + rank(atom)).saturating_mul(unit)
            });
        }
        if !column.is_numeric {
            continue;
        }
        for start in [0, unit] {
            column.propose(proposals, move |_, atom| {
                atom.saturating_sub(lowest).saturating_add(start)
            });
            column.propose(proposals, move |_, atom| {
                atom.saturating_sub(highest).saturating_sub(start)
            });
        }
        column.propose(proposals, |_, atom| atom.saturating_abs());
        column.propose(proposals, move |_, atom| atom / unit * unit);
        for divisor in [1 << 32, 1 << 16, 1000, 10, 3, 2] {
            column.propose(proposals, move |_, atom| atom / divisor);
        }
        column.propose(proposals, move |_, atom| atom - atom.signum() * unit);
    }
}

/// Lowers every copy of one value together. For symbols, that merges colours.
pub fn lower_equal<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    for column in Column::together(view) {
        let mut counts: BTreeMap<i128, usize> = BTreeMap::new();
        column
            .atoms()
            .for_each(|atom| *counts.entry(atom).or_default() += 1);
        let mut shared: Vec<i128> = counts
            .into_iter()
            .filter(|&(_, count)| count > 1)
            .map(|(atom, _)| atom)
            .collect();
        shared.sort_by_key(|atom| std::cmp::Reverse(atom.unsigned_abs()));
        for old in shared.into_iter().take(view.fineness) {
            for new in steps(old, column.unit, view.fineness) {
                column.propose(
                    proposals,
                    move |_, atom| if atom == old { new } else { atom },
                );
            }
        }
    }
}

pub fn lower_each<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    for column in Column::each(view) {
        let busy = column.atoms().enumerate().filter(|&(_, atom)| atom != 0);
        // One symbol at a time makes an input no shorter, so it waits for a finer round.
        let most = if column.is_numeric {
            view.fineness
        } else {
            view.fineness / 8
        };
        for (position, old) in busy.take(most) {
            for new in steps(old, column.unit, view.fineness) {
                column.propose(
                    proposals,
                    move |at, atom| if at == position { new } else { atom },
                );
            }
        }
    }
}

/// Changes two atoms at once, keeping their difference or their sum, or swaps them.
pub fn trade<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    for column in Column::together(view)
        .into_iter()
        .filter(|column| column.is_numeric)
    {
        let atoms: Vec<i128> = column.atoms().take(view.fineness.isqrt() + 1).collect();
        for (second, &b) in atoms.iter().enumerate() {
            for (first, &a) in atoms[..second].iter().enumerate() {
                let mut pairs = vec![(b, a)];
                for lower in steps(a, column.unit, 2) {
                    let step = a.saturating_sub(lower);
                    pairs.extend([
                        (lower, b.saturating_sub(step)),
                        (lower, b.saturating_add(step)),
                    ]);
                }
                // One grows as far as its digits allow, so that the other can lose some.
                let grown = |atom: i128| {
                    atom.signum()
                        * 10i128
                            .saturating_pow(atom.saturating_abs().max(1).ilog10() + 1)
                            .saturating_sub(1)
                };
                let (more_a, more_b) = (grown(a) - a, grown(b) - b);
                pairs.extend([
                    (grown(a), b.saturating_sub(more_a)),
                    (a.saturating_sub(more_b), grown(b)),
                ]);
                pairs.extend([(grown(a), b / 10), (a / 10, grown(b))]);
                for (a, b) in pairs {
                    column.propose(proposals, move |at, atom| {
                        if at == first {
                            a
                        } else if at == second {
                            b
                        } else {
                            atom
                        }
                    });
                }
            }
        }
    }
}

/// Values nearer to zero than `old`, the largest step first. Repeating the pass makes it a binary
/// search.
fn steps(old: i128, unit: i128, fineness: usize) -> Vec<i128> {
    let size = old.saturating_abs();
    let shorter = 10i128.pow(size.max(1).ilog10()) - 1;
    let bold = [
        0,
        unit,
        2 * unit,
        size.isqrt(),
        size / 10,
        shorter,
        size / unit * unit,
    ];
    let careful = (1..127)
        .map(|shift| size - (size >> shift))
        .take_while(|&step| step < size)
        .take(fineness / 2);
    // Single steps down a large number would never end.
    let last = [size - 2, size - 1]
        .into_iter()
        .filter(|_| size <= 16 << (fineness / 4).min(64));
    let steps = bold
        .into_iter()
        .chain(careful)
        .chain(last)
        .filter(|step| (0..size).contains(step));
    let mut seen = BTreeSet::new();
    let flipped = (old < 0).then_some(size);
    flipped
        .into_iter()
        .chain(
            steps
                .filter(|&step| seen.insert(step))
                .map(|step| step * old.signum()),
        )
        .collect()
}
