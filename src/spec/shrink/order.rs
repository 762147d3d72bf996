//! The one total order of simplicity.

use crate::spec::tree::{Domain, Kind, Spec};
use crate::spec::value::{Value, Values};

/// A valid input, with its text and its place in the order.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub(super) input: Values,
    pub text: String,
    /// Numbers, characters and cells.
    atoms: usize,
    /// Cells of grids that are not empty; `None` if there is no grid.
    pub filled_cells: Option<usize>,
    /// How far the atoms are from their simplest, in all.
    weight: u128,
}

impl Candidate {
    /// `None` if the input is too large, or could not be read back.
    pub fn of(spec: &Spec, input: Values) -> Option<Self> {
        let text = spec.publish(&input)?;
        let (mut atoms, mut filled_cells, mut weight) = (0, None, 0u128);
        for occurrence in spec.occurrences(&input) {
            let own = occurrence.value.atoms();
            atoms += own.len();
            let distance = |atom: &i128| {
                atom.unsigned_abs()
                    .saturating_mul(2)
                    .saturating_add(u128::from(*atom < 0))
            };
            weight = own.iter().map(distance).fold(weight, u128::saturating_add);
            match (occurrence.value, &occurrence.node.kind) {
                (Value::Graph(edges), _) => atoms += 2 * edges.ends.len(),
                (_, Kind::Table(table)) if matches!(table.cells, Domain::Symbols(_)) => {
                    *filled_cells.get_or_insert(0) += own.iter().filter(|&&atom| atom != 0).count();
                }
                _ => {}
            }
        }
        Some(Self {
            input,
            text,
            atoms,
            filled_cells,
            weight,
        })
    }

    /// The part of the order that a reader would call size.
    pub fn size(&self) -> (usize, usize, usize) {
        (self.atoms, self.filled_cells.unwrap_or(0), self.text.len())
    }

    pub(super) fn is_simpler_than(&self, other: &Self) -> bool {
        (self.size(), self.weight, &self.text) < (other.size(), other.weight, &other.text)
    }
}
