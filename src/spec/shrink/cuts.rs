//! Passes that make the structure smaller: fewer elements, rows, tests, vertices and edges.

use super::{Proposal, View, runs, spread};
use crate::spec::repair::{Cut, CutKind, Edit};
use crate::spec::value::{Site, Value};

type WeightedEdge = ([u64; 2], Option<i128>);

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

/// Keeps one element alone, or deletes runs: long ones first.
pub fn delete<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    for knob in Knob::all(view) {
        for at in spread(knob.length, view.fineness / 2) {
            proposals.push(Box::new(move || knob.set(1, at, CutKind::Isolate)));
        }
        for (at, size) in runs(knob.length, view.fineness) {
            let kinds = if size <= 2 {
                &[CutKind::Renumber, CutKind::Plain][..]
            } else {
                &[CutKind::Renumber]
            };
            for &kind in kinds {
                proposals.push(Box::new(move || knob.set(knob.length - size, at, kind)));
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
        let mut propose = |change: Box<dyn Fn(&mut [WeightedEdge])>| {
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
