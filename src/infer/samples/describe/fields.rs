//! Describes one line, field by field.

use super::Writer;
use super::column::Column;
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
            items.push(match *field {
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
                    // One short line that starts with its own length is as likely three numbers.
                    let is_own = length.vars().iter().any(|&var| var >= first);
                    self.bits += if is_own && visits.len() == 1 {
                        4.0
                    } else {
                        0.0
                    } + if index > 0 && !is_own { 2.0 } else { 0.0 };
                    self.list(
                        length,
                        &Column::new(visits, |tokens| {
                            self.looked_at(&tokens[index..tokens.len() - after])
                        }),
                        visits,
                        fields.len() - 1,
                    )?
                }
            });
        }
        self.write(items);
        Some(())
    }
}
