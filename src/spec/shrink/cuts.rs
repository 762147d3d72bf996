//! Passes that make the structure smaller: fewer elements, rows, tests, vertices and edges.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Proposal, View, runs, spread};
use crate::spec::repair::{Cut, CutKind, Edit};
use crate::spec::tree::Domain;
use crate::spec::value::{Occurrence, Value};

/// Works on edges as their ends and their weights.
type EdgeChange = Box<dyn Fn(&mut [([u64; 2], Vec<i128>)])>;

/// A length that can be changed: a name that counts something, or a range.
#[derive(Clone, Copy)]
struct Dimension<'a> {
    occurrence: Occurrence<'a>,
    /// `None` for a name.
    axis: Option<usize>,
    length: usize,
}

impl<'a> Dimension<'a> {
    fn all(view: &View<'a>) -> Vec<Self> {
        let mut dimensions = Vec::new();
        for &occurrence in &view.occurrences {
            if view.spec.is_size(occurrence.node) {
                let length = occurrence.value.atoms()[0].clamp(0, 1 << 60) as usize;
                dimensions.push(Self {
                    occurrence,
                    axis: None,
                    length,
                });
            }
            let ranges = occurrence
                .node
                .counts()
                .into_iter()
                .enumerate()
                .filter(|(_, count)| count.is_range());
            dimensions.extend(ranges.map(|(axis, _)| Self {
                occurrence,
                axis: Some(axis),
                length: occurrence.length(axis),
            }));
        }
        dimensions.truncate(4 * view.fineness);
        dimensions
    }

    fn set(self, length: usize, at: usize, kind: CutKind) -> Edit<'a> {
        Edit {
            replace: Vec::from_iter(
                self.axis
                    .is_none()
                    .then_some((self.occurrence.value, Value::Scalar(length as i128))),
            ),
            resize: self.axis.map(|axis| (self.occurrence.value, axis, length)),
            cut: Cut { at, kind },
        }
    }
}

/// Keeps one element alone, or deletes runs: the longest first, whichever length they are of.
pub fn delete<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    let mut by_node: BTreeMap<usize, Vec<&Value>> = BTreeMap::new();
    for occurrence in view
        .occurrences
        .iter()
        .filter(|occurrence| view.spec.is_size(occurrence.node))
    {
        by_node
            .entry(occurrence.node.id)
            .or_default()
            .push(occurrence.value);
    }
    // The same length in every test or row at once.
    for sizes in by_node
        .into_values()
        .filter(|sizes| sizes.len() > 2)
        .map(Rc::<[&Value]>::from)
    {
        for divisor in [i128::MAX, 2] {
            let sizes = Rc::clone(&sizes);
            proposals.push(Box::new(move || Edit {
                replace: sizes
                    .iter()
                    .map(|&size| (size, Value::Scalar(size.atoms()[0] / divisor)))
                    .collect(),
                ..Edit::default()
            }));
        }
    }
    let mut cuts = Vec::new();
    for dimension in Dimension::all(view) {
        for at in spread(dimension.length, view.fineness / 2) {
            proposals.push(Box::new(move || dimension.set(1, at, CutKind::Isolate)));
        }
        // Trying a large cut costs little even if it fails, since the resulting input is small.
        for length in [dimension.length / 64, dimension.length / 8]
            .into_iter()
            .filter(|&length| length > 1)
        {
            proposals.push(Box::new(move || dimension.set(length, 0, CutKind::Isolate)));
        }
        // A coarse round skips tiny cuts in a long input, which gain too little.
        let is_worthwhile = |&(_, size): &(usize, usize)| {
            dimension.length / size <= 8 * view.fineness || view.fineness > super::COARSE
        };
        cuts.extend(
            runs(dimension.length, view.fineness)
                .filter(is_worthwhile)
                .map(|(at, size)| (dimension, at, size)),
        );
    }
    cuts.sort_by_key(|(dimension, _, size)| dimension.length.div_ceil(*size).next_power_of_two());
    for (dimension, at, size) in cuts {
        let plain = (size <= 2).then_some(CutKind::Plain);
        for kind in std::iter::once(CutKind::Renumber).chain(plain) {
            proposals.push(Box::new(move || {
                dimension.set(dimension.length - size, at, kind)
            }));
        }
    }
}

/// Deletes the same run from two lengths, for a failure that needs them to match.
pub fn delete_together<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    let mut dimensions = Dimension::all(view);
    dimensions.truncate(view.fineness.min(8));
    for (index, &second) in dimensions.iter().enumerate() {
        for &first in &dimensions[..index] {
            for (at, size) in
                runs(first.length.min(second.length), view.fineness / 2).take(3 * view.fineness)
            {
                proposals.push(Box::new(move || {
                    let mut edit = first.set(first.length - size, at, CutKind::Renumber);
                    let other = second.set(second.length - size, at, CutKind::Renumber);
                    match (edit.resize.and(other.resize), second.occurrence.value) {
                        // An edit has room for one new length, so the second list is cut here.
                        (Some(_), Value::List(atoms)) => {
                            let shorter = [&atoms[..at], &atoms[at + size..]].concat();
                            edit.replace
                                .push((second.occurrence.value, Value::List(shorter)));
                        }
                        _ => edit.resize = edit.resize.or(other.resize),
                    }
                    edit.replace.extend(other.replace);
                    edit
                }));
            }
        }
    }
}

/// Uses fewer elements with more extreme values, since an overflow depends only on the total.
pub fn concentrate<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    const EXTREMES: [fn(&mut [i128]); 4] = [
        |atoms| atoms.fill(i128::MAX),
        |atoms| atoms.fill(i128::MIN),
        |atoms| atoms.sort_unstable_by(|a, b| b.cmp(a)),
        <[i128]>::sort_unstable,
    ];
    // A number that indexes something is left to the repair.
    let is_free = |occurrence: &&Occurrence| {
        let is_fixed =
            |domain: &Domain| !domain.uses(&|_| true) || matches!(occurrence.value, Value::List(_));
        !view.spec.is_size(occurrence.node)
            && occurrence
                .node
                .domain()
                .is_some_and(|d| d.is_numeric() && is_fixed(d))
    };
    let numbers: Rc<[&Value]> = view
        .occurrences
        .iter()
        .filter(is_free)
        .map(|occurrence| occurrence.value)
        .collect();
    for dimension in Dimension::all(view)
        .into_iter()
        .take(view.fineness)
        .filter(|_| !numbers.is_empty())
    {
        let all = dimension.length;
        let lengths = BTreeSet::from([
            2,
            3,
            5,
            all / 8,
            all / 2,
            all - all / 8,
            all.saturating_sub(1),
        ]);
        for length in lengths.into_iter().filter(|&length| length < all) {
            for extreme in EXTREMES {
                let numbers = Rc::clone(&numbers);
                proposals.push(Box::new(move || {
                    let mut edit = dimension.set(length, length / 2, CutKind::Renumber);
                    edit.replace.extend(numbers.iter().map(|&old| {
                        let mut new = old.clone();
                        extreme(new.atoms_mut());
                        (old, new)
                    }));
                    edit
                }));
            }
        }
    }
}

/// Deletes an element where that alone would spoil a total, a target, or a second length.
pub fn delete_and_compensate<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    let dimensions = Dimension::all(view);
    let is_number = |occurrence: &&Occurrence| {
        occurrence
            .node
            .domain()
            .is_some_and(|domain| domain.is_numeric())
    };
    let numbers = || view.occurrences.iter().filter(is_number);
    let targets: Vec<Occurrence> = numbers()
        .filter(|occurrence| matches!(occurrence.value, Value::Scalar(_)))
        .take(view.fineness / 2 + 1)
        .copied()
        .collect();
    for &dimension in dimensions
        .iter()
        .filter(|dimension| dimension.length > 0)
        .take(view.fineness)
    {
        let list = numbers()
            .map(|occurrence| occurrence.value)
            .find(|value| matches!(value, Value::List(atoms) if atoms.len() == dimension.length));
        for at in spread(dimension.length, view.fineness) {
            let shorter = move |kind| dimension.set(dimension.length - 1, at, kind);
            proposals.push(Box::new(move || shorter(CutKind::Absorb)));
            for &target in targets
                .iter()
                .filter(|target| !std::ptr::eq(target.value, dimension.occurrence.value))
            {
                for less in list.map(|list| list.atoms()[at]).into_iter().chain([1]) {
                    proposals.push(Box::new(move || {
                        let mut edit = shorter(CutKind::Renumber);
                        edit.replace.push((
                            target.value,
                            Value::Scalar(target.value.atoms()[0].saturating_sub(less)),
                        ));
                        edit
                    }));
                }
            }
        }
    }
}

pub fn simpler_options<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    let chosen = view
        .occurrences
        .iter()
        .filter(|occurrence| matches!(occurrence.value, Value::Either(..)));
    for &occurrence in chosen.take(view.fineness) {
        for option in 0..occurrence.node.blocks().len() as u32 {
            proposals.push(Box::new(move || Edit {
                replace: vec![(occurrence.value, Value::Either(option, Box::default()))],
                ..Edit::default()
            }));
        }
    }
}

/// Renames, sorts and moves edges, which makes a graph easier to read and to cut further.
pub fn tidy_edges<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    for &occurrence in &view.occurrences {
        let Value::Graph(edges) = occurrence.value else {
            continue;
        };
        let mut propose = |change: EdgeChange| {
            proposals.push(Box::new(move || {
                let mut list: Vec<_> = (edges.ends.iter().enumerate())
                    .map(|(at, &ends)| (ends, edges.weights_of(at).to_vec()))
                    .collect();
                change(&mut list);
                let mut edges = edges.clone();
                edges.ends = list.iter().map(|edge| edge.0).collect();
                edges.weights = list.iter().flat_map(|edge| edge.1.clone()).collect();
                Edit {
                    replace: vec![(occurrence.value, Value::Graph(edges))],
                    ..Edit::default()
                }
            }));
        };
        propose(Box::new(|list| {
            list.iter_mut().for_each(|(ends, _)| ends.sort_unstable())
        }));
        propose(Box::new(|list| list.sort_unstable()));
        for vertex in (1..edges.vertices).take(view.fineness / 2) {
            let swapped = move |end: u64| {
                if end == vertex {
                    vertex - 1
                } else if end == vertex - 1 {
                    vertex
                } else {
                    end
                }
            };
            propose(Box::new(move |list| {
                list.iter_mut()
                    .for_each(|(ends, _)| *ends = ends.map(swapped))
            }));
        }
    }
}
