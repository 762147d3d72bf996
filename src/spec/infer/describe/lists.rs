//! Describes the list on a line.

use super::Writer;
use super::column::{Class, Column};
use super::guess::{self, ends, span, spelled};
use crate::spec::infer::shape::{Length, Visit};

impl Writer {
    /// `singles` is the number of other fields on the line.
    pub(super) fn list(
        &mut self,
        length: Length,
        column: &Column,
        visits: &[Visit],
        singles: usize,
    ) -> Option<String> {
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
            let parts = [0, 1].map(|first| self.anything("a", &column.every_other(first)));
            return Some(format!(
                "each({count}, {})",
                Vec::from_iter(parts.into_iter().collect::<Option<Vec<_>>>()?).join(", ")
            ));
        }
        let class = column.class()?;
        let mut count = self.length(length, visits);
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
            let high = if sizes.1 <= 1 {
                1
            } else {
                guess::size_limit(sizes.1)
            };
            self.guesses
                .push(format!("the count (samples: {})", span(sizes)));
            count = format!("{}..{high}", sizes.0.min(1));
        }
        let item = match class {
            Class::Words => {
                let name = self.label("s");
                format!("{name}: each({count}, {})", self.anything(&name, column)?)
            }
            _ => self.number_list(length, &count, column),
        };
        length
            .vars()
            .into_iter()
            .for_each(|var| self.role_mut(var).has_elements = true);
        Some(item)
    }

    /// One item for these tokens, with no name and no relation to others.
    pub(super) fn anything(&mut self, name: &str, column: &Column) -> Option<String> {
        Some(match column.class()? {
            Class::Words => self.word(name, column, None),
            _ => self.numbers("int", "", name, column),
        })
    }

    fn number_list(&mut self, length: Length, count: &str, column: &Column) -> String {
        let pairs: Vec<_> = column.tokens.iter().zip(&column.visits).collect();
        let lists = pairs.chunk_by(|a, b| std::ptr::eq(*a.1, *b.1)).map(|list| {
            list.iter()
                .filter_map(|(token, _)| token.integer())
                .collect()
        });
        let lists: Vec<Vec<i128>> = lists.collect();
        let is_plain = !self.is_bold || column.class() != Some(Class::Integers) || lists.is_empty();
        let base = |base: i128| if base == 0 { ", base = 0" } else { "" };
        if let (
            false,
            Length::Linear {
                var,
                times: 1,
                plus: -1,
            },
            Some(first),
        ) = (is_plain, length, guess::parents_base(&lists))
        {
            self.guesses.push("parents in a tree".to_owned());
            return format!(
                "{}: parents({}{})",
                self.label("p"),
                self.scope[var].name,
                base(first)
            );
        }
        if let Some(first) = guess::permutation_base(&lists).filter(|_| !is_plain) {
            self.guesses.push("a permutation".to_owned());
            return format!("{}: perm({count}{})", self.label("p"), base(first));
        }
        let name = self.label("a b c d");
        let mut item = self.numbers("ints", &format!("{count}, "), &name, column);
        for (option, holds) in [
            ("sorted", guess::are_sorted as fn(&[Vec<i128>]) -> bool),
            ("distinct", guess::are_distinct),
        ] {
            if !is_plain && holds(&lists) {
                self.guesses.push(option.to_owned());
                item.insert_str(item.len() - 1, &format!(", {option}"));
            }
        }
        if item.ends_with("distinct)") && !item.contains(&format!(", {count}, ")) {
            // Distinct values need a range as wide as the longest list.
            let longest = guess::size_limit(lists.iter().map(Vec::len).max().unwrap_or(0) as i128);
            let high = guess::integer_bounds(&column.integers()).1;
            item = item.replacen(
                &format!(", {}, ", spelled(high)),
                &format!(", {}, ", spelled(high.max(longest))),
                1,
            );
        }
        format!("{name}: {item}")
    }
}
