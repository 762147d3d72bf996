//! A shape that comes from outside the samples: from the way in which a program reads them.

use super::shape::{Field, Length, Shape};

pub struct Proposal {
    pub shapes: Vec<Shape>,
    /// The program splits some line without counting its tokens.
    pub is_vague: bool,
}

impl Proposal {
    /// The best found shape that says the same in more detail, and then the proposal itself.
    pub(super) fn candidates<'a>(
        &'a self,
        found: &'a [Vec<Shape>],
    ) -> impl Iterator<Item = &'a Vec<Shape>> {
        let refined = found
            .iter()
            .find(|shapes| self.allows(&self.shapes, shapes));
        refined.into_iter().chain([&self.shapes])
    }

    fn allows(&self, own: &[Shape], found: &[Shape]) -> bool {
        let is_open = |field: &Field| match field {
            Field::Many(length) => self.is_vague || matches!(length, Length::Fixed(_)),
            Field::One => false,
        };
        let allows = |pair: (&Shape, &Shape)| match pair {
            (Shape::Line(fields), Shape::Line(others)) => {
                fields == others || fields.iter().any(is_open)
            }
            (Shape::Line(_) | Shape::Keyed { .. }, Shape::Keyed { .. }) => true,
            (
                Shape::Repeat {
                    count,
                    sentinel,
                    body,
                    ..
                },
                Shape::Repeat {
                    count: found_count,
                    sentinel: found_sentinel,
                    body: found_body,
                    ..
                },
            ) => {
                count == found_count
                    && (sentinel.is_none() || sentinel == found_sentinel)
                    && self.allows(body, found_body)
            }
            _ => false,
        };
        own.len() == found.len() && own.iter().zip(found).all(allows)
    }
}
