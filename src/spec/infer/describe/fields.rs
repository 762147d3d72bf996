//! Describes one line: its single tokens, and its list.

use super::Writer;
use super::guess::{self, ends, span, spelled};
use crate::spec::infer::sample::Token;
use crate::spec::infer::shape::{Field, Length, Var, Visit};

/// The tokens of one field, each with the visit that it belongs to.
pub(super) struct Column<'a> {
    pub tokens: Vec<Token<'a>>,
    pub visits: Vec<&'a Visit<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Integers,
    Reals,
    Words,
}

impl<'a> Column<'a> {
    pub fn new(visits: &'a [Visit<'a>], pick: impl Fn(&'a [Token<'a>]) -> &'a [Token<'a>]) -> Self {
        let pairs = visits
            .iter()
            .flat_map(|visit| pick(visit.tokens).iter().map(move |token| (*token, visit)));
        let (tokens, visits) = pairs.unzip();
        Self { tokens, visits }
    }

    fn every_other(&self, first: usize) -> Self {
        let (tokens, visits) = self
            .tokens
            .iter()
            .zip(&self.visits)
            .skip(first)
            .step_by(2)
            .map(|(t, v)| (*t, *v))
            .unzip();
        Self { tokens, visits }
    }

    /// `None` where numbers stand among words, which no real format has in one place.
    pub fn class(&self) -> Option<Class> {
        let tokens = || self.tokens.iter();
        let numbers = tokens().filter(|token| token.number.is_some()).count();
        let is_binary = |token: &Token| token.text.bytes().all(|byte| byte == b'0' || byte == b'1');
        Some(match numbers == self.tokens.len() {
            true if tokens().all(is_binary)
                && tokens()
                    .any(|token| token.length() >= 4 && token.text.matches('1').count() > 1) =>
            {
                Class::Words
            }
            true if tokens().all(|token| token.integer().is_some()) => Class::Integers,
            true => Class::Reals,
            false if tokens().all(Token::is_digits) || 4 * numbers <= self.tokens.len() => {
                Class::Words
            }
            // Rows of a board may happen to be all digits.
            false if self.common_length() >= Some(2) => Class::Words,
            false => return None,
        })
    }

    pub fn integers(&self) -> Vec<i128> {
        self.tokens.iter().filter_map(Token::integer).collect()
    }

    fn common_length(&self) -> Option<i128> {
        let (shortest, longest) = ends(self.tokens.iter().map(Token::length));
        (shortest == longest).then_some(longest)
    }

    /// How many tokens differ from the value of `var` beside them.
    fn differences(&self, var: Var) -> usize {
        (self.tokens.iter().zip(&self.visits))
            .filter(|(token, visit)| token.integer() != visit.values[var])
            .count()
    }

    /// Whether `test` holds between each token and the value of `var` beside it.
    pub fn always(&self, var: Var, test: impl Fn(i128, i128) -> bool) -> bool {
        (self.tokens.iter().zip(&self.visits)).all(|(token, visit)| {
            token
                .integer()
                .zip(visit.values[var])
                .is_some_and(|(own, other)| test(own, other))
        })
    }
}

impl Writer {
    /// `key` is the first token, where that is a literal.
    pub(super) fn line(
        &mut self,
        key: Option<&str>,
        fields: &[Field],
        visits: &[Visit],
    ) -> Option<()> {
        let first = self.scope.len();
        let mut items = Vec::from_iter(key.or(fields.is_empty().then_some("")).map(guess::quoted));
        let mut conditions = Vec::new();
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
                        &mut conditions,
                    )?
                }
                Field::One => {
                    let next = (list.is_none() && after > 0)
                        .then(|| Column::new(visits, |tokens| &tokens[index + 1..=index + 1]));
                    self.single(
                        &Column::new(visits, |tokens| &tokens[index..=index]),
                        next.as_ref(),
                        first,
                        &mut conditions,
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
        self.write(&items.join("  "));
        for condition in conditions {
            self.guesses.push("the samples keep to it".to_owned());
            self.write(&format!("require {condition}"));
        }
        Some(())
    }

    /// `next` is the column after it, and `first` the first variable of the line.
    fn single(
        &mut self,
        column: &Column,
        next: Option<&Column>,
        first: Var,
        conditions: &mut Vec<String>,
    ) -> Option<String> {
        self.bits += 3.0;
        let class = column.class()?;
        let word_length = self.word_length(column, class);
        if class == Class::Words || word_length.is_some() {
            let name = self.free_name("s");
            let item = self.word(&name, column, word_length);
            return Some(format!("{}: {item}", self.declare("s", false)));
        }
        if class == Class::Reals {
            let name = self.declare("x y z", false);
            return Some(format!(
                "{name}: {}",
                self.numbers("real", "", &name, column)
            ));
        }
        let (role, values) = (self.next_role(), column.integers());
        let seen = ends(values.iter().copied());
        if role.is_size {
            let name = self.declare(role.wishes(), false);
            let high = match role {
                _ if role.is_exponent => seen.1 + 3,
                _ if role.counts_tests => seen.1.max(10),
                _ => guess::size_limit(seen.1).max(role.reach),
            };
            self.guesses
                .push(format!("{name} (samples: {})", span(seen)));
            return Some(format!(
                "{name}: int({}, {})",
                role.least.max(1).min(seen.0),
                spelled(high)
            ));
        }

        let (indexes, upper) = self.index_bound(column, false);
        let previous =
            self.scope.len().checked_sub(1).filter(|&previous| {
                previous >= first && self.is_bold && !self.role(previous).is_size
            });
        let is_rising = |before: Var, after: &Column, indexes: &[Var]| {
            after.always(before, |own, other| own >= other)
                && (!indexes.is_empty() || after.differences(before) >= 3)
        };
        let partner = previous
            .filter(|&previous| self.scope[previous].indexes.is_empty() == indexes.is_empty());
        let start = partner.filter(|&partner| {
            is_rising(partner, column, &indexes) && (!indexes.is_empty() || partner == first)
        });
        let opens_range = !indexes.is_empty()
            && next.is_some_and(|next| {
                is_rising(self.scope.len(), next, &indexes)
                    && !self.index_bound(next, false).0.is_empty()
            });
        let name = self.declare(
            match start {
                Some(start) if self.scope[start].name.starts_with('l') => "r",
                None if opens_range => "l",
                _ if self.depth
                    == self
                        .scope
                        .first()
                        .map_or(0, |_| self.scope[first.min(self.scope.len() - 1)].depth)
                    && (first..self.scope.len()).any(|var| self.role(var).is_size) =>
                {
                    "k x y z"
                }
                _ if self.scope.is_empty() && next.is_none() => "n",
                _ if !indexes.is_empty() && self.depth > 0 => "u v x y z",
                _ => "x y z w",
            },
            false,
        );
        let (mut low, mut high) = guess::integer_bounds(&values);
        if name == "n" {
            // The whole input may be this one number, which is then a size of some kind.
            (low, high) = (low.min(1), high.max(guess::size_limit(seen.1)));
        }
        let mut low = if indexes.is_empty() {
            spelled(low)
        } else {
            seen.0.min(1).to_string()
        };
        let mut high = upper.unwrap_or_else(|| spelled(high));
        let mut clause = match indexes.is_empty() {
            true => format!("{name} (samples: {})", span(seen)),
            false => format!("{name} (at most {high})"),
        };
        if let Some(start) = start {
            let is_strict = column.always(start, |own, other| own > other)
                && (values.len() >= 3 || self.scope[start].indexes != indexes || low == "0");
            low = format!(
                "{}{}",
                self.scope[start].name,
                if is_strict { " + 1" } else { "" }
            );
            clause += &format!(", from {low}");
        } else if let Some(partner) = partner.filter(|_| {
            !indexes.is_empty() && column.always(partner.unwrap_or(0), |own, other| own != other)
        }) {
            conditions.extend(
                (self.scope[partner].indexes == indexes)
                    .then(|| format!("{} != {name}", self.scope[partner].name)),
            );
        } else if let Some(previous) = previous.filter(|&previous| {
            self.scope[previous].indexes.is_empty()
                && column.differences(previous) >= 6
                && column.always(previous, |own, other| own <= other)
        }) {
            high.clone_from(&self.scope[previous].name);
            clause = format!("{name} (at most {high})");
        }
        // The far corner of a rectangle lies past the near one, two tokens back.
        let corner = (self.scope.len() - 1).checked_sub(2).filter(|&corner| {
            corner >= first && !indexes.is_empty() && column.visits[0].tokens.len() >= 4
        });
        if let Some(corner) = corner.filter(|&corner| {
            !self.scope[corner].indexes.is_empty()
                && column.always(corner, |own, other| own >= other)
        }) {
            let corner = &self.scope[corner].name;
            low = if start.is_some() {
                format!("max({corner}, {low})")
            } else {
                corner.clone()
            };
            clause += &format!(", from {corner}");
        }
        self.guesses.push(clause);
        self.scope.last_mut()?.indexes = indexes;
        Some(format!("{name}: int({low}, {high})"))
    }

    /// The sizes that the column never passes, and that as an upper bound.
    fn index_bound(&self, column: &Column, is_list: bool) -> (Vec<Var>, Option<String>) {
        let values = column.integers();
        let (low, high) = ends(values.iter().copied());
        let is_code = high <= 3 && values.len() >= 6;
        if !self.is_bold || low < 0 || values.is_empty() || (is_code && high <= 1) {
            return (Vec::new(), None);
        }
        let is_candidate = |&var: &Var| {
            let role = self.role(var);
            // A column's own count bounds it only on good evidence.
            let is_own = self.enclosing.contains(&var) && !self.role_so_far(var).has_elements;
            let is_first = var == 0 && !role.is_size && self.depth > 0;
            (role.is_size || is_first)
                && !role.counts_tests
                && !role.counts_queries
                && !self.scope[var].is_index
                && (!(is_own || is_list)
                    || (values.len() >= 5 && !is_code && !guess::is_counting(&values)))
                && column.always(var, |own, size| own <= size)
        };
        let mut sizes: Vec<Var> = (0..self.scope.len()).filter(is_candidate).collect();
        if sizes.iter().any(|&var| self.role_so_far(var).has_elements) {
            sizes.retain(|&var| self.role_so_far(var).has_elements);
        } else {
            sizes.truncate(1);
        }
        // A number of a header that counts nothing may be a bound, if some value comes right up to it.
        let is_bound = |&var: &Var| {
            let variable = &self.scope[var];
            let is_header = self
                .enclosing
                .iter()
                .any(|&count| self.scope[count].line == variable.line);
            is_header
                && !self.role(var).is_size
                && !sizes.contains(&var)
                && column.always(var, |own, bound| own <= bound)
                && !column.always(var, |own, bound| own + 1 < bound)
        };
        let bounds: Vec<Var> = (0..self.scope.len()).filter(is_bound).collect();
        sizes.extend(bounds);
        // Where a neighbour counts from 0, so does this.
        let from_zero = low == 0
            || self.counts_from_zero
            || !is_list
                && column.visits.iter().any(|visit| {
                    visit
                        .tokens
                        .iter()
                        .skip(1)
                        .take(8)
                        .any(|token| token.text == "0")
                });
        let spell = |&var: &Var| match from_zero && column.always(var, |own, size| own < size) {
            true => format!("{} - 1", self.scope[var].name),
            false => self.scope[var].name.clone(),
        };
        let bound = match &Vec::from_iter(sizes.iter().map(spell))[..] {
            [] => None,
            [one] => Some(one.clone()),
            several => Some(format!("min({})", several.join(", "))),
        };
        (sizes, bound)
    }

    /// What gives the tokens their length, if anything does. For digits, only good evidence counts.
    pub(super) fn word_length(&self, column: &Column, class: Class) -> Option<Length> {
        let longest = column.tokens.iter().map(Token::length).max()?;
        if class == Class::Reals
            || longest < if class == Class::Words { 2 } else { 4 }
            || !column
                .tokens
                .iter()
                .all(|t| class == Class::Words || t.is_digits())
        {
            return None;
        }
        let fits = |length: &Length| {
            column
                .tokens
                .iter()
                .zip(&column.visits)
                .all(|(token, visit)| length.eval(&visit.values) == Some(token.length()))
        };
        let bits = |length: &Length| self.length_bits(*length, &[]);
        let named = Length::all(self.scope.len())
            .into_iter()
            .filter(|length| bits(length) <= if class == Class::Words { 6.0 } else { 3.0 })
            .filter(fits);
        let is_block = column.tokens.len() >= 3 && (class == Class::Words || longest >= 8);
        named.min_by(|a, b| bits(a).total_cmp(&bits(b))).or(column
            .common_length()
            .filter(|_| is_block)
            .map(Length::Fixed))
    }

    /// Pays for a word's length, and spells it. One that is explained is a saving.
    pub(super) fn explained_length(&mut self, length: Length, column: &Column) -> String {
        let before = self.bits;
        let spelling = self.length(
            length,
            &Vec::from_iter(column.visits.iter().take(120).map(|&visit| visit.clone())),
        );
        self.bits = before
            + if matches!(length, Length::Fixed(_)) {
                -1.0
            } else {
                (self.bits - before - 5.0).clamp(-3.0, 0.0)
            };
        length
            .vars()
            .into_iter()
            .for_each(|var| self.role_mut(var).has_elements = true);
        spelling
    }

    pub(super) fn word(&mut self, name: &str, column: &Column, length: Option<Length>) -> String {
        let lengths = ends(column.tokens.iter().map(Token::length));
        if let Some(choice) = guess::vocabulary(&column.tokens)
            .filter(|_| length.is_none_or(|length| length.vars().is_empty()))
        {
            self.guesses.push(format!("{name}'s words"));
            return choice;
        }
        let length = match length {
            Some(length) => self.explained_length(length, column),
            None if lengths.1 == 1 => "1".to_owned(),
            None => {
                self.guesses
                    .push(format!("{name} (lengths in samples: {})", span(lengths)));
                format!("1..{}", guess::size_limit(lengths.1))
            }
        };
        self.guesses.push(format!("{name}'s characters"));
        format!("word({length}, {})", guess::alphabet(&column.tokens, false))
    }

    /// A call whose last arguments are bounds: `int`, `ints`, `matrix` and their real twins.
    pub(super) fn numbers(
        &mut self,
        call: &str,
        lead: &str,
        name: &str,
        column: &Column,
    ) -> String {
        if column.class() == Some(Class::Reals) {
            let numbers: Vec<_> = column
                .tokens
                .iter()
                .filter_map(|token| token.number)
                .collect();
            let (bounds, digits, seen) = guess::real_bounds(&numbers);
            self.guesses.push(format!("{name} (samples: {seen})"));
            return format!(
                "{}({lead}{bounds}, digits = {digits})",
                call.replace("int", "real")
            );
        }
        let values = column.integers();
        let (seen, (low, high)) = (ends(values.iter().copied()), guess::integer_bounds(&values));
        let upper = self.index_bound(column, true).1.filter(|_| call == "ints");
        self.guesses.push(match &upper {
            Some(upper) => format!("{name} (at most {upper})"),
            None => format!("{name} (samples: {})", span(seen)),
        });
        format!(
            "{call}({lead}{}, {})",
            spelled(if upper.is_some() { seen.0.min(1) } else { low }),
            upper.unwrap_or(spelled(high))
        )
    }

    /// `singles` is the number of other fields on the line.
    fn list(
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
