//! Notes what the use of a value says about it: its bounds, and the literals that it may be.

use super::Follower;
use super::values::Value;
use crate::infer::programs::sum::{Sum, Term};

fn lower(bound: &mut Option<i128>, to: i128) {
    *bound = Some(bound.map_or(to, |old| old.min(to)));
}

impl Follower {
    pub(super) fn note_index(&mut self, array: usize, index: &Value) {
        self.note_operand(index);
        if let Value::Text(_) = index {
            return self.arrays[array].keys.push(index.clone());
        }
        if self.word(index).is_some() {
            self.contains(
                &Value::Tuple(self.arrays[array].keys.as_slice().into()),
                index,
            );
        }
        let Value::Number(index) = index else {
            return;
        };
        let Some(size) = self.arrays[array].size.clone() else {
            return;
        };
        if index.terms.keys().any(|term| self.checked.contains(term)) {
            return;
        }
        if let Some(Term::Value(read)) = index.shifted() {
            let least = &mut self.layout.reads[read].least;
            *least = (*least).max(Some(-index.constant));
        }
        if let Some((size, greatest)) = size.as_constant().zip(self.greatest(index)) {
            self.note_at_most(&greatest, size - 1);
        }
    }

    /// The greatest value of a sum over all the rounds of its loops.
    fn greatest(&self, sum: &Sum) -> Option<Sum> {
        let mut sum = sum.clone();
        // A count refers only to loops that were met earlier.
        while let Some((&Term::Round(id), &times)) = sum.terms.last_key_value() {
            sum.terms.pop_last();
            if times > 0 {
                sum = sum.plus(times, &self.counts[id].as_ref()?.plus(-1, &1.into())?)?;
            }
        }
        Some(sum)
    }

    pub(super) fn note_at_most(&mut self, sum: &Sum, most: i128) {
        let Some((term, times @ 1..)) = sum.single().filter(|it| !self.checked.contains(&it.0))
        else {
            return;
        };
        let (most, reads) = ((most - sum.constant) / times, &mut self.layout.reads);
        match term {
            Term::Value(read) => lower(&mut reads[read].most, most),
            Term::Length(read) => lower(&mut reads[read].longest, most),
            Term::PowerOfTwo(read) if most > 0 => lower(&mut reads[read].most, most.ilog2().into()),
            Term::Product(a, b) if a == b && most > 0 => lower(&mut reads[a].most, most.isqrt()),
            _ => {}
        }
    }

    pub(super) fn note_divisor(&mut self, divisor: &Sum) {
        if let Some((Term::Value(read), _)) = divisor.single()
            && divisor.constant == 0
            && !self.tested.contains(&read)
        {
            self.layout.reads[read].is_divisor = true;
        }
    }

    pub(super) fn note_operand(&mut self, value: &Value) {
        let sum = value.sum().unwrap_or_default();
        for read in sum.terms.keys().filter_map(|term| term.read()) {
            self.layout.reads[read].is_operand = true;
        }
    }

    pub(super) fn note_tested(&mut self, sum: &Sum) {
        self.tested
            .extend(sum.terms.keys().filter_map(|term| term.read()));
    }

    /// The program asks whether this is zero.
    pub(super) fn note_equal(&mut self, difference: &Sum) {
        match root(difference) {
            Some((Term::Value(read), number)) => {
                self.layout.reads[read].numbers.insert(number);
            }
            Some((Term::Letter(read, _), code @ 33..127)) => {
                self.layout.reads[read]
                    .letters
                    .insert(char::from(code as u8));
            }
            _ => {}
        }
    }

    /// The program subtracts a letter from one of the input's, or asks which comes first.
    pub(super) fn note_alphabet(&mut self, difference: &Sum) {
        if let Some((Term::Letter(read, _), code @ 0..128)) = root(difference) {
            let first = match code as u8 {
                b'a' | b'z' => 'a',
                b'A' | b'Z' => 'A',
                b'0' | b'9' => '0',
                _ => return,
            };
            self.layout.reads[read].alphabets.insert(first);
        }
    }
}

/// The only term of a sum, and the value of it that makes the sum zero.
fn root(sum: &Sum) -> Option<(Term, i128)> {
    let (term, times) = sum.single().filter(|(_, times)| times.abs() == 1)?;
    Some((term, -sum.constant * times))
}
