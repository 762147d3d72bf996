//! Passes for grids. After each, the repair lets the cells fall if the spec says so.

use super::{Proposal, View, spread};
use crate::spec::repair::Edit;
use crate::spec::tree::Domain;
use crate::spec::value::{Cells, Value};

#[derive(Clone, Copy)]
struct Grid<'a> {
    value: &'a Value,
    cells: &'a Cells,
}

impl<'a> Grid<'a> {
    fn all(view: &View<'a>) -> impl Iterator<Item = Self> {
        let grids = view.occurrences.iter().filter_map(|occurrence| {
            match (occurrence.value, occurrence.node.domain()?) {
                (Value::Table(cells), Domain::Symbols(_)) if !cells.atoms.is_empty() => {
                    Some(Self {
                        value: occurrence.value,
                        cells,
                    })
                }
                _ => None,
            }
        });
        grids.take(view.fineness)
    }

    fn propose(self, proposals: &mut Vec<Proposal<'a>>, change: impl Fn(&mut [i128]) + 'a) {
        proposals.push(Box::new(move || {
            let mut value = self.value.clone();
            change(value.atoms_mut());
            Edit {
                replace: vec![(self.value, value)],
                ..Edit::default()
            }
        }));
    }

    fn clear(self, proposals: &mut Vec<Proposal<'a>>, places: Vec<usize>) {
        self.propose(proposals, move |atoms| {
            places.iter().for_each(|&at| atoms[at] = 0)
        });
    }

    fn filled(self) -> impl Iterator<Item = usize> + 'a {
        (0..self.cells.atoms.len()).filter(move |&at| self.cells.atoms[at] != 0)
    }

    /// The filled cells, in connected groups of the same value.
    fn groups(self) -> Vec<Vec<usize>> {
        let (columns, atoms) = (self.cells.columns, &self.cells.atoms);
        let mut is_met = vec![false; atoms.len()];
        let mut groups = Vec::new();
        for start in self.filled() {
            let (mut group, mut waiting) = (Vec::new(), vec![start]);
            while let Some(at) = waiting.pop() {
                if atoms.get(at) == Some(&atoms[start]) && !std::mem::replace(&mut is_met[at], true)
                {
                    group.push(at);
                    waiting.extend([at.wrapping_sub(columns), at + columns]);
                    waiting.extend((at % columns > 0).then(|| at - 1));
                    waiting.extend((at % columns + 1 < columns).then_some(at + 1));
                }
            }
            groups.extend((!group.is_empty()).then_some(group));
        }
        groups
    }
}

/// Clears whole columns, groups and rows.
pub fn clear_groups<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    for grid in Grid::all(view) {
        let Cells { rows, columns, .. } = *grid.cells;
        for (start, size) in super::runs(columns, view.fineness).skip(1) {
            let is_hit = move |at: usize| (start..start + size).contains(&(at % columns));
            grid.propose(proposals, move |atoms| {
                (0..atoms.len())
                    .filter(|&at| is_hit(at))
                    .for_each(|at| atoms[at] = 0)
            });
        }
        let mut groups = grid.groups();
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        groups
            .into_iter()
            .take(2 * view.fineness)
            .for_each(|group| grid.clear(proposals, group));
        for row in spread(rows, view.fineness) {
            grid.clear(proposals, (row * columns..(row + 1) * columns).collect());
        }
    }
}

/// Closes up empty columns, and moves the picture sideways or down.
pub fn slide<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    for grid in Grid::all(view) {
        let columns = grid.cells.columns;
        for column in spread(columns, view.fineness.max(12)) {
            // The column is dropped, and the rest closes in from the left or from the right.
            grid.propose(proposals, move |atoms| {
                atoms.chunks_mut(columns).for_each(|row| {
                    row[column] = 0;
                    row[..=column].rotate_right(1);
                });
            });
            grid.propose(proposals, move |atoms| {
                atoms.chunks_mut(columns).for_each(|row| {
                    row[column] = 0;
                    row[column..].rotate_left(1);
                });
            });
        }
        grid.propose(proposals, move |atoms| {
            atoms.chunks_mut(columns).for_each(<[_]>::reverse)
        });
        grid.propose(proposals, move |atoms| atoms.rotate_right(columns));
    }
}

/// Removes one cell and changes another. This helps when removing any one cell loses the failure.
pub fn clear_pairs<'a>(view: &View<'a>, proposals: &mut Vec<Proposal<'a>>) {
    for grid in Grid::all(view) {
        let filled: Vec<usize> = grid.filled().take(view.fineness + 1).collect();
        if filled.len() > view.fineness.min(30) {
            continue;
        }
        for (index, &first) in filled.iter().enumerate() {
            for &second in &filled[..index] {
                grid.clear(proposals, vec![first, second]);
                for (from, to) in [(first, second), (second, first)] {
                    grid.propose(proposals, move |atoms| {
                        atoms[to] = std::mem::take(&mut atoms[from])
                    });
                }
            }
        }
    }
}
