//! Describes one line, field by field.

use super::Writer;
use super::column::Column;
use super::guess::ends;
use crate::infer::draft::Item;
use crate::infer::samples::shape::{Field, Visit};

impl Writer {
    /// `key` is the first token, where that is a literal.
    pub(super) fn line(
        &mut self,
        key: Option<&str>,
        fields: &[Field],
        visits: &[Visit],
    ) -> Option<()> {
        let first = self.scope.len();
        let mut items = Vec::from_iter(key.or(fields.is_empty().then_some("")).map(Item::literal));
        let list = fields.iter().position(|field| *field != Field::One);
        for (index, field) in fields.iter().enumerate() {
            let after = fields.len() - 1 - index;
            let found = match *field {
                Field::One if list.is_some_and(|list| list < index) => {
                    self.bits += 4.0;
                    self.single(
                        &Column::new(visits, |tokens| &tokens[tokens.len() - 1..]),
                        None,
                        first,
                    )?
                }
                Field::One => {
                    let next = (list.is_none() && after > 0)
                        .then(|| Column::new(visits, |tokens| &tokens[index + 1..=index + 1]));
                    self.single(
                        &Column::new(visits, |tokens| &tokens[index..=index]),
                        next.as_ref(),
                        first,
                    )?
                }
                Field::Many(length) => {
                    let is_own = length.vars().iter().any(|&var| var >= first);
                    self.bits += match is_own {
                        true => self.own_length_bits(visits),
                        false if index > 0 => 2.0,
                        false => 0.0,
                    };
                    items.extend(self.list(length, visits, index, after)?);
                    continue;
                }
            };
            items.push(found);
        }
        self.write(items);
        Some(())
    }

    /// A short line that holds its own length is as likely a few numbers, unless that length varies.
    fn own_length_bits(&self, visits: &[Visit]) -> f32 {
        let (narrowest, widest) = ends(visits.iter().map(|visit| visit.tokens.len()));
        match (self.depth, visits.len()) {
            (_, 1) => 4.0,
            (0, _) if narrowest == widest && widest <= 8 => 9.0,
            (0, _) => 2.0,
            _ => 0.0,
        }
    }
}
