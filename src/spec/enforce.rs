//! Restores an item's own rules, such as `sorted` or `symmetric`, after its atoms were changed.

use rustc_hash::FxHashSet;

use super::expr::Decimal;
use super::tree::{Bounds, Domain, Order, Repeat, Table};
use super::value::{Cells, Value};

impl Order {
    /// The atoms must be within `bounds` already. `None` if there are too few values.
    pub(super) fn enforce(self, domain: &Domain, bounds: Bounds, atoms: &mut [i128]) -> Option<()> {
        if let Self::Free { distinct: true, .. } = self {
            domain.make_distinct(atoms, bounds)?;
        }
        self.sort(atoms);
        Some(())
    }

    pub(super) fn sort(self, atoms: &mut [i128]) {
        match self {
            Self::Free { sorted: true, .. } => atoms.sort_unstable(),
            Self::Free {
                descending: true, ..
            } => atoms.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
    }
}

impl Repeat {
    /// Puts the rounds in the order of a sorted column, if they may change places.
    pub(super) fn sort_rounds(&self, values: &mut Vec<Value>) {
        for (offset, item) in self.columns().filter(|_| self.index.is_none()) {
            let is_falling = match item.column_order {
                Order::Free { sorted: true, .. } => false,
                Order::Free {
                    descending: true, ..
                } => true,
                _ => continue,
            };
            let key = |round: &&[Value]| match (round[offset].atoms()[0], is_falling) {
                (atom, true) => !atom,
                (atom, false) => atom,
            };
            let mut rounds = Vec::from_iter(values.chunks(self.body.nodes.len()));
            if !rounds.is_sorted_by_key(key) {
                rounds.sort_by_key(key);
                *values = rounds.concat();
            }
        }
    }
}

impl Domain {
    /// The nearest atom towards zero that lies within `bounds` and on a step.
    pub(super) fn snap(&self, bounds: Bounds, atom: i128) -> i128 {
        let (atom, step) = (bounds.clamp(atom), self.step() as u128);
        match step {
            1 => atom,
            _ if atom < 0 => atom + (bounds.high.abs_diff(atom) % step) as i128,
            _ => atom - (atom.abs_diff(bounds.low) % step) as i128,
        }
    }

    /// Moves each repeat to a free value near it, keeping the others. `None` if there are too few.
    pub(super) fn make_distinct(&self, atoms: &mut [i128], bounds: Bounds) -> Option<()> {
        let step = self.step();
        if step == 1 {
            return make_distinct(atoms, bounds);
        }
        let offset = bounds.low.rem_euclid(step);
        let steps = Bounds::new(bounds.low.div_euclid(step), bounds.high.div_euclid(step));
        let mut counted = Vec::from_iter(atoms.iter().map(|atom| atom.div_euclid(step)));
        make_distinct(&mut counted, steps)?;
        for (atom, steps) in atoms.iter_mut().zip(counted) {
            *atom = steps.wrapping_mul(step).wrapping_add(offset);
        }
        Some(())
    }
}

impl Table {
    /// `None` if there is no room for the rules, or a symmetric table is not square.
    pub(super) fn enforce(&self, cells: &mut Cells, names: &[Decimal]) -> Option<()> {
        if self.symmetric && cells.rows != cells.columns {
            return None;
        }
        if self.symmetric || self.diagonal.is_some() {
            for place in 0..cells.atoms.len() {
                let fixed = self.fixed(place, cells.columns);
                let mirrored = self.mirror(place, cells.columns).map(|it| cells.atoms[it]);
                cells.atoms[place] = fixed.or(mirrored).unwrap_or(cells.atoms[place]);
            }
        }
        if self.distinct && !cells.atoms.is_empty() {
            (self.cells).make_distinct(&mut cells.atoms, self.cells.bounds(names)?)?;
        }
        let mut missing = self.once.clone();
        if let Some(&first) = self.once.first() {
            for atom in cells.atoms.iter_mut().filter(|atom| **atom >= first) {
                match missing.iter().position(|symbol| symbol == atom) {
                    Some(index) => _ = missing.remove(index),
                    None => *atom = 0,
                }
            }
            let mut free = cells.atoms.iter_mut().filter(|atom| **atom < first);
            for symbol in missing {
                *free.next()? = symbol;
            }
        }
        if self.falls {
            cells.settle();
        }
        Some(())
    }
}

fn make_distinct(atoms: &mut [i128], bounds: Bounds) -> Option<()> {
    let mut taken = FxHashSet::default();
    let mut repeats: Vec<usize> = (0..atoms.len())
        .filter(|&index| !taken.insert(atoms[index]))
        .collect();
    repeats.sort_by_key(|&index| atoms[index]);
    // Both searches only ever move one way, so the whole is linear.
    let (mut above, mut below) = (Some(bounds.low), bounds.high);
    for index in repeats {
        above = above.and_then(|above| {
            (above.max(atoms[index])..=bounds.high).find(|&value| taken.insert(value))
        });
        if above.is_none() {
            below = (bounds.low..=below)
                .rev()
                .find(|&value| taken.insert(value))?;
        }
        atoms[index] = above.unwrap_or(below);
    }
    Some(())
}
