//! Passes that make the structure smaller: fewer elements, rows, tests, vertices and edges.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Proposal, View, runs, spread};
use crate::spec::repair::{Cut, CutKind, Edit};
use crate::spec::tree::Domain;
use crate::spec::value::{Site, Value};

/// Works on edges as their ends and their weight.
type EdgeChange = Box<dyn Fn(&mut [([u64; 2], Option<i128>)])>;

/// A length that can be changed: a name that counts something, or a range.
#[derive(Clone, Copy)]
struct Knob<'a> {
    site: Site<'a>,
    /// `None` for a name.
    axis: Option<usize>,
    length: usize,
}

impl<'a> Knob<'a> {
    fn all(view: &View<'a>) -> Vec<Self> {
        let mut knobs = Vec::new();
        for &site in &view.sites {
            if view.spec.is_size(site.node) {
                let length = site.value.atoms()[0].clamp(0, 1 << 60) as usize;
                knobs.push(Self {
                    site,
                    axis: None,
                    length,
                });
            }
            let ranges = site
                .node
                .counts()
                .into_iter()
                .enumerate()
                .filter(|(_, count)| count.is_range());
            knobs.extend(ranges.map(|(axis, _)| Self {
                site,
                axis: Some(axis),
                length: site.length(axis),
            }));
        }
        knobs.truncate(4 * view.fineness);
        knobs
    }

    fn set(self, length: usize, at: usize, kind: CutKind) -> Edit<'a> {
        Edit {
            replace: Vec::from_iter(
                self.axis
                    .is_none()
                    .then_some((self.site.value, Value::Scalar(length as i128))),
            ),
            resize: self.axis.map(|axis| (self.site.value, axis, length)),
            cut: Cut { at, kind },
        }
    }
}

/// Keeps one element alone, or deletes runs: the longest first, whichever length they are of.
pub fn delete<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    let mut by_node: BTreeMap<usize, Vec<&Value>> = BTreeMap::new();
    for site in view
        .sites
        .iter()
        .filter(|site| view.spec.is_size(site.node))
    {
        by_node.entry(site.node.id).or_default().push(site.value);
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
    for knob in Knob::all(view) {
        for at in spread(knob.length, view.fineness / 2) {
            proposals.push(Box::new(move || knob.set(1, at, CutKind::Isolate)));
        }
        // A bold cut that misses costs little, since its input is small.
        for length in [knob.length / 64, knob.length / 8]
            .into_iter()
            .filter(|&length| length > 1)
        {
            proposals.push(Box::new(move || knob.set(length, 0, CutKind::Isolate)));
        }
        // Crumbs of a long input are not worth a coarse round's time.
        let is_worthwhile = |&(_, size): &(usize, usize)| {
            knob.length / size <= 8 * view.fineness || view.fineness > super::COARSE
        };
        cuts.extend(
            runs(knob.length, view.fineness)
                .filter(is_worthwhile)
                .map(|(at, size)| (knob, at, size)),
        );
    }
    cuts.sort_by_key(|(knob, _, size)| knob.length.div_ceil(*size).next_power_of_two());
    for (knob, at, size) in cuts {
        let plain = (size <= 2).then_some(CutKind::Plain);
        for kind in std::iter::once(CutKind::Renumber).chain(plain) {
            proposals.push(Box::new(move || knob.set(knob.length - size, at, kind)));
        }
    }
}

/// Deletes the same run from two lengths, for a failure that needs them to match.
pub fn delete_together<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    let mut knobs = Knob::all(view);
    knobs.truncate(view.fineness.min(8));
    for (index, &second) in knobs.iter().enumerate() {
        for &first in &knobs[..index] {
            for (at, size) in
                runs(first.length.min(second.length), view.fineness / 2).take(3 * view.fineness)
            {
                proposals.push(Box::new(move || {
                    let mut edit = first.set(first.length - size, at, CutKind::Renumber);
                    let other = second.set(second.length - size, at, CutKind::Renumber);
                    match (edit.resize.and(other.resize), second.site.value) {
                        // An edit has room for one new length, so the second list is cut here.
                        (Some(_), Value::List(atoms)) => {
                            let shorter = [&atoms[..at], &atoms[at + size..]].concat();
                            edit.replace.push((second.site.value, Value::List(shorter)));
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

/// Fewer elements, made more extreme: an overflow needs its total, not its length.
pub fn concentrate<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    const EXTREMES: [fn(&mut [i128]); 4] = [
        |atoms| atoms.fill(i128::MAX),
        |atoms| atoms.fill(i128::MIN),
        |atoms| atoms.sort_unstable_by(|a, b| b.cmp(a)),
        <[i128]>::sort_unstable,
    ];
    // A number that indexes something is left to the repair.
    let is_free = |site: &&Site| {
        let is_fixed =
            |domain: &Domain| !domain.uses(&|_| true) || matches!(site.value, Value::List(_));
        !view.spec.is_size(site.node)
            && site
                .node
                .domain()
                .is_some_and(|d| d.is_numeric() && is_fixed(d))
    };
    let numbers: Rc<[&Value]> = view
        .sites
        .iter()
        .filter(is_free)
        .map(|site| site.value)
        .collect();
    for knob in Knob::all(view)
        .into_iter()
        .take(view.fineness)
        .filter(|_| !numbers.is_empty())
    {
        let all = knob.length;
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
                    let mut edit = knob.set(length, length / 2, CutKind::Renumber);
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
    let knobs = Knob::all(view);
    let is_number = |site: &&Site| site.node.domain().is_some_and(|domain| domain.is_numeric());
    let numbers = || view.sites.iter().filter(is_number);
    let targets: Vec<Site> = numbers()
        .filter(|site| matches!(site.value, Value::Scalar(_)))
        .take(view.fineness / 2 + 1)
        .copied()
        .collect();
    for &knob in knobs
        .iter()
        .filter(|knob| knob.length > 0)
        .take(view.fineness)
    {
        let list = numbers()
            .map(|site| site.value)
            .find(|value| matches!(value, Value::List(atoms) if atoms.len() == knob.length));
        for at in spread(knob.length, view.fineness) {
            let shorter = move |kind| knob.set(knob.length - 1, at, kind);
            proposals.push(Box::new(move || shorter(CutKind::Absorb)));
            for &target in targets
                .iter()
                .filter(|target| !std::ptr::eq(target.value, knob.site.value))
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
        .sites
        .iter()
        .filter(|site| matches!(site.value, Value::Either(..)));
    for &site in chosen.take(view.fineness) {
        for option in 0..site.node.blocks().len() as u32 {
            proposals.push(Box::new(move || Edit {
                replace: vec![(site.value, Value::Either(option, Box::default()))],
                ..Edit::default()
            }));
        }
    }
}

/// Renames, sorts and moves edges, which makes a graph easier to read and to cut further.
pub fn tidy_edges<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    for &site in &view.sites {
        let Value::Graph(edges) = site.value else {
            continue;
        };
        let mut propose = |change: EdgeChange| {
            proposals.push(Box::new(move || {
                let mut list: Vec<_> = (edges.ends.iter().enumerate())
                    .map(|(at, &ends)| (ends, edges.weights.get(at).copied()))
                    .collect();
                change(&mut list);
                let mut edges = edges.clone();
                edges.ends = list.iter().map(|edge| edge.0).collect();
                edges.weights = list.iter().filter_map(|edge| edge.1).collect();
                Edit {
                    replace: vec![(site.value, Value::Graph(edges))],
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
