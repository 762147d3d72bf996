//! The least and the most that inputs give each name that counts something.

use super::tree::{Block, Spec};
use super::value::{Value, Values};

type Ends = Option<[u64; 2]>;

/// By the names' slots in their spec.
#[derive(Default)]
pub struct SizeRanges(Vec<Ends>);

impl SizeRanges {
    pub fn widened(own: Ends, other: Ends) -> Ends {
        let ([a, b], [c, d]) = (own.or(other)?, other.or(own)?);
        Some([a.min(c), b.max(d)])
    }

    pub fn widen(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), None);
        for (own, &other) in self.0.iter_mut().zip(&other.0) {
            *own = Self::widened(*own, other);
        }
    }

    /// The same ranges, by the slots that their names have in another spec.
    pub fn renamed(&self, from: &Spec, to: &Spec) -> Self {
        let mut own = Vec::from_iter(from.names.iter().zip(&self.0));
        let ends = to.names.iter().map(|name| {
            let at = own.iter().position(|(own, _)| own.text == name.text)?;
            *own.remove(at).1
        });
        Self(ends.collect())
    }

    pub fn named(&self, spec: &Spec) -> Vec<(String, [u64; 2])> {
        (spec.names.iter().zip(&self.0))
            .filter_map(|(name, ends)| Some((name.text.clone(), (*ends)?)))
            .collect()
    }
}

impl Spec {
    pub fn sizes(&self, input: &Values) -> SizeRanges {
        let mut sizes = SizeRanges(vec![None; self.names.len()]);
        self.gather_sizes(&self.body, &input.0, &mut sizes);
        sizes
    }

    fn gather_sizes(&self, block: &Block, values: &[Value], sizes: &mut SizeRanges) {
        for (node, value) in block.nodes.iter().cycle().zip(values) {
            match (value, node.slot) {
                (Value::Repeat(values), _) => self.gather_sizes(&node.blocks()[0], values, sizes),
                (Value::Either(option, values), _) => {
                    self.gather_sizes(&node.blocks()[*option as usize], values, sizes)
                }
                (&Value::Scalar(atom), Some(slot)) if self.is_size(node) => {
                    let size = u64::try_from(atom).ok().map(|size| [size; 2]);
                    sizes.0[slot] = SizeRanges::widened(sizes.0[slot], size);
                }
                _ => {}
            }
        }
    }
}
