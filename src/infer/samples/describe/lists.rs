//! Describes the list on a line.

use super::Writer;
use super::column::{Class, Column};
use super::guess::{self, ends};
use super::{bounds, promises};
use crate::infer::draft::{Item, Kind, Line, Origin, Promise, Range, formula};
use crate::infer::samples::sample::Token;
use crate::infer::samples::shape::{Length, Visit};
use crate::spec::Expr;

impl Writer {
    /// `before` and `after` are the numbers of other fields on the line.
    pub(super) fn list(
        &mut self,
        length: Length,
        visits: &[Visit],
        before: usize,
        after: usize,
    ) -> Option<Line> {
        self.bits += 4.0;
        let end = sentinel(visits, before).filter(|_| length == Length::Free);
        let after = after + usize::from(end.is_some());
        let column = &Column::new(visits, |tokens| {
            self.looked_at(&tokens[before..tokens.len() - after])
        });
        let lengths = Vec::from_iter(
            visits
                .iter()
                .map(|it| (it.tokens.len() - before - after) as i128),
        );
        let sizes = ends(lengths.iter().copied());
        if let Some(items) = self.alternating(length, column, visits, &lengths) {
            return Some(items);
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
                _ if class == Class::Words || end.is_some() => {
                    self.bits -= 9.0 + 2.0 * visits.len().min(8) as f32
                }
                _ if self.enclosing.len() < self.depth => return None,
                _ => {}
            }
            count = match sizes.1 {
                ..=1 => bounds::size(sizes, sizes.0, 1),
                // A text is mostly limited as a whole, so its words stay few and short.
                _ if class == Class::Words => bounds::size(sizes, sizes.0.min(1), sizes.1 + 2),
                _ => bounds::free_length(sizes),
            };
        }
        let item = match class {
            Class::Words => {
                let (name, mut word) = (self.label("s"), self.anything(column)?);
                if length == Length::Free && sizes.1 > 1 && word.has_length() {
                    let lengths = ends(column.tokens.iter().map(Token::length));
                    word.counts = vec![bounds::size(lengths, 1, lengths.1)];
                }
                each(&name, count, vec![word])
            }
            _ => self.number_list(length, count, column),
        };
        self.note_elements(length);
        Some([item].into_iter().chain(end.map(Item::literal)).collect())
    }

    /// Numbers and words by turns: in pairs, or with one more of the first kind.
    fn alternating(
        &mut self,
        length: Length,
        column: &Column,
        visits: &[Visit],
        lengths: &[i128],
    ) -> Option<Line> {
        let is_odd = match length {
            Length::Linear { times: 2, plus, .. } => plus != 0,
            Length::Free if lengths.iter().all(|length| length % 2 == 1) => true,
            _ => return None,
        };
        column.class().is_none().then_some(())?;
        let [first, second] = [0, 1].map(|first| column.every_other(first));
        (first.class()? != second.class()?).then_some(())?;
        let count = match length {
            Length::Linear { var, plus, .. } => {
                let pairs = self.length(Length::of(var), visits);
                Range::exactly(formula::offset(pairs, plus.min(0)))
            }
            _ => {
                self.bits += 12.0;
                bounds::free_length(ends(lengths.iter().map(|length| length / 2)))
            }
        };
        let (first, second) = (self.anything(&first)?, self.anything(&second)?);
        Some(match is_odd {
            true => vec![first.clone(), each("", count, vec![second, first])],
            false => vec![each("", count, vec![first, second])],
        })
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
            promises::of_list(&mut list, &lists);
        }
        list.counts = vec![count];
        list
    }
}

/// The 0 or -1 that ends every row, and stands nowhere else in any.
fn sentinel(visits: &[Visit], before: usize) -> Option<&'static str> {
    let (narrowest, widest) = ends(visits.iter().map(|visit| visit.tokens.len()));
    ["0", "-1"]
        .into_iter()
        .filter(|_| narrowest < widest)
        .find(|&end| {
            visits.iter().all(|visit| {
                let row = &visit.tokens[before..];
                row.iter()
                    .position(|token| token.text == end)
                    .map(|at| at + 1)
                    == Some(row.len())
            })
        })
}

fn each(name: &str, count: Range, items: Vec<Item>) -> Item {
    let mut each = Item::new(Kind::Each, name);
    (each.counts, each.inner) = (vec![count], vec![vec![items]]);
    each
}
