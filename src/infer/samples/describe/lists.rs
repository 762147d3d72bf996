//! Describes the list on a line.

use super::Writer;
use super::bounds;
use super::column::{Class, Column};
use super::guess::{self, ends};
use crate::infer::draft::{End, Item, Kind, Origin, Promise, Range, formula};
use crate::infer::samples::shape::{Length, Visit};
use crate::spec::Expr;

impl Writer {
    /// `singles` is the number of other fields on the line.
    pub(super) fn list(
        &mut self,
        length: Length,
        column: &Column,
        visits: &[Visit],
        singles: usize,
    ) -> Option<Item> {
        self.bits += 4.0;
        let sizes = ends(
            visits
                .iter()
                .map(|visit| (visit.tokens.len() - singles) as i128),
        );
        if let (
            None,
            Length::Linear {
                var,
                times: 2,
                plus: 0,
            },
        ) = (column.class(), length)
        {
            let count = self.length(Length::of(var), visits);
            let parts = [0, 1].map(|first| self.anything(&column.every_other(first)));
            let parts = parts.into_iter().collect::<Option<_>>()?;
            return Some(each("", Range::exactly(count), parts));
        }
        let class = column.class()?;
        let mut count = Range::exactly(self.length(length, visits));
        if length == Length::Free {
            let is_numbers = |visit: &Visit| {
                !visit.tokens.is_empty() && visit.tokens.iter().all(|token| token.number.is_some())
            };
            match class {
                // A sentence, or a word that may be missing.
                Class::Words if visits.iter().any(is_numbers) && sizes.1 > 1 => return None,
                Class::Words => self.bits -= 9.0 + 2.0 * visits.len().min(8) as f32,
                _ if self.enclosing.len() < self.depth => return None,
                _ => {}
            }
            count = match sizes.1 {
                ..=1 => bounds::size(sizes, sizes.0, 1),
                _ => bounds::free_length(sizes),
            };
        }
        let item = match class {
            Class::Words => {
                let name = self.label("s");
                each(&name, count, vec![self.anything(column)?])
            }
            _ => self.number_list(length, count, column),
        };
        length
            .vars()
            .into_iter()
            .for_each(|var| self.role_mut(var).has_elements = true);
        Some(item)
    }

    /// One item for these tokens, with no name and no relation to others.
    pub(super) fn anything(&mut self, column: &Column) -> Option<Item> {
        Some(match column.class()? {
            Class::Words => self.word("", column, None),
            _ => self.numbers(Kind::Number, "", column),
        })
    }

    fn number_list(&mut self, length: Length, count: Range, column: &Column) -> Item {
        let pairs: Vec<_> = column.tokens.iter().zip(&column.visits).collect();
        let lists = pairs.chunk_by(|a, b| std::ptr::eq(*a.1, *b.1)).map(|list| {
            list.iter()
                .filter_map(|(token, _)| token.integer())
                .collect()
        });
        let lists: Vec<Vec<i128>> = lists.collect();
        let is_plain = !self.is_bold || column.class() != Some(Class::Integers) || lists.is_empty();
        let is_one_short = matches!(
            length,
            Length::Linear {
                times: 1,
                plus: -1,
                ..
            }
        );
        let parents = guess::parents_base(&lists).filter(|_| is_one_short);
        let arrangement = (parents.map(|base| (Promise::Parents, base)))
            .or_else(|| Some((Promise::Permutation, guess::permutation_base(&lists)?)))
            .filter(|_| !is_plain);
        let name = self.label(if arrangement.is_some() {
            "p"
        } else {
            "a b c d"
        });
        let mut list = self.numbers(Kind::List, &name, column);
        if let Some((promise, base)) = arrangement {
            let last = formula::offset(count.high.value.clone(), base - 1);
            list.values = Some(Range::new(Expr::int(base), last));
            list.promise(promise, Origin::Samples, 0.2);
        } else if !is_plain {
            if guess::are_sorted(&lists) {
                list.promise(Promise::Sorted, Origin::Samples, 0.3);
            }
            if guess::are_distinct(&lists) {
                list.promise(Promise::Distinct, Origin::Samples, 0.5);
                // Distinct values need a range as wide as the longest list.
                let longest = lists.iter().map(Vec::len).max().unwrap_or(0) as i128;
                if let Some(values) = &mut list.values {
                    values.reach(End::High, bounds::size_limit(longest), Origin::Samples);
                }
            }
        }
        list.counts = vec![count];
        list
    }
}

pub(super) fn each(name: &str, count: Range, items: Vec<Item>) -> Item {
    let mut each = Item::new(Kind::Each, name);
    (each.counts, each.inner) = (vec![count], vec![vec![items]]);
    each
}
