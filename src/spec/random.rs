//! A random stream that is the same on every machine and in every version: integers only.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;

use super::tree::Bounds;

pub struct Random(Pcg64Mcg);

impl Random {
    /// Streams for different `keys` are unrelated.
    pub fn new(keys: [u64; 3]) -> Self {
        let hash = blake3::hash(keys.map(u64::to_le_bytes).as_flattened());
        Self(Pcg64Mcg::new(u128::from_le_bytes(
            hash.as_bytes().as_chunks().0[0],
        )))
    }

    /// From 0 up to `count`, which must not be 0.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn within(&mut self, bounds: Bounds) -> i128 {
        let width = bounds.width();
        if width < 1 << 31 {
            return bounds.low + self.below(width as usize + 1) as i128;
        }
        loop {
            let bits = u128::from(self.0.next_u64()) << 64 | u128::from(self.0.next_u64());
            let offset = bits >> width.leading_zeros();
            if offset <= width {
                return bounds.low.wrapping_add_unsigned(offset);
            }
        }
    }

    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        self.within(Bounds::new(low, high))
    }

    /// From 0 to `most`, with every number of bits as likely as another.
    pub fn any_size(&mut self, most: i128) -> i128 {
        let bits = self.below(129 - most.leading_zeros() as usize);
        let cap = if bits == 0 {
            0
        } else {
            i128::MAX >> (127 - bits)
        };
        self.between((cap - cap / 2).min(most), cap.min(most))
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn weighted<T: Copy>(&mut self, options: &[(T, usize)]) -> T {
        let mut ticket = self.below(options.iter().map(|(_, weight)| weight).sum());
        for &(option, weight) in options {
            match ticket.checked_sub(weight) {
                Some(left) => ticket = left,
                None => return option,
            }
        }
        options[0].0
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for end in 1..items.len() {
            items.swap(end, self.below(end + 1));
        }
    }
}
