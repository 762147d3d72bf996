//! Describes a single token, and the bounds of numbers.

use super::Writer;
use super::column::{Class, Column};
use super::guess::{self, ends, span, spelled};
use super::names::Role;
use crate::spec::infer::shape::Var;

/// How an integer stands to the sizes in scope, and to the tokens before it on its line.
struct Ties {
    /// The sizes that it indexes.
    indexes: Vec<Var>,
    /// The token before it, unless that is a size.
    previous: Option<Var>,
    /// The same, if both are indexes or neither is.
    partner: Option<Var>,
    /// The same, if it starts a range that this one ends.
    start: Option<Var>,
}

/// An integer's bounds as they are spelled, and the guess that owns up to them.
struct Range {
    low: String,
    high: String,
    clause: String,
}

impl Writer {
    /// `next` is the column after it, and `first` the first variable of the line.
    pub(super) fn single(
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
        match self.next_role() {
            role if role.is_size => Some(self.size(role, column)),
            _ => self.integer(column, next, first, conditions),
        }
    }

    fn size(&mut self, role: Role, column: &Column) -> String {
        let seen = ends(column.integers().into_iter());
        let name = self.declare(role.wishes(), false);
        let high = match role {
            _ if role.is_exponent => seen.1 + 3,
            _ if role.counts_tests => seen.1.max(10),
            _ => guess::size_limit(seen.1).max(role.reach),
        };
        self.guesses
            .push(format!("{name} (samples: {})", span(seen)));
        let low = role.least.max(1).min(seen.0);
        format!("{name}: int({low}, {})", spelled(high))
    }

    /// An integer that counts nothing.
    fn integer(
        &mut self,
        column: &Column,
        next: Option<&Column>,
        first: Var,
        conditions: &mut Vec<String>,
    ) -> Option<String> {
        let (indexes, upper) = self.index_bound(column, false);
        let ties = self.ties(column, indexes, first);
        let name = self.declare(self.wishes_for(&ties, next, first), false);
        let mut range = own_range(&name, column, !ties.indexes.is_empty(), upper);
        self.tie_to_previous(&name, column, &ties, &mut range, conditions);
        self.tie_to_corner(column, &ties, first, &mut range);
        self.guesses.push(range.clause);
        self.scope.last_mut()?.indexes = ties.indexes;
        Some(format!("{name}: int({}, {})", range.low, range.high))
    }

    fn ties(&self, column: &Column, indexes: Vec<Var>, first: Var) -> Ties {
        let previous =
            self.scope.len().checked_sub(1).filter(|&previous| {
                previous >= first && self.is_bold && !self.role(previous).is_size
            });
        let partner = previous
            .filter(|&previous| self.scope[previous].indexes.is_empty() == indexes.is_empty());
        let start = partner.filter(|&partner| {
            is_rising(partner, column, &indexes) && (!indexes.is_empty() || partner == first)
        });
        Ties {
            indexes,
            previous,
            partner,
            start,
        }
    }

    /// The names that a person would give the integer that is declared next.
    fn wishes_for(&self, ties: &Ties, next: Option<&Column>, first: Var) -> &'static str {
        let is_index = !ties.indexes.is_empty();
        let opens_range = is_index
            && next.is_some_and(|next| {
                is_rising(self.scope.len(), next, &ties.indexes)
                    && !self.index_bound(next, false).0.is_empty()
            });
        let follows_size = (first..self.scope.len()).any(|var| self.role(var).is_size)
            && self.depth == self.scope[first].depth;
        match ties.start {
            Some(start) if self.scope[start].name.starts_with('l') => "r",
            None if opens_range => "l",
            _ if follows_size => "k x y z",
            _ if self.scope.is_empty() && next.is_none() => "n",
            _ if is_index && self.depth > 0 => "u v x y z",
            _ => "x y z w",
        }
    }

    /// It may start from the token before it, differ from it, or stay below it.
    fn tie_to_previous(
        &self,
        name: &str,
        column: &Column,
        ties: &Ties,
        range: &mut Range,
        conditions: &mut Vec<String>,
    ) {
        let indexes = &ties.indexes;
        if let Some(start) = ties.start {
            let is_strict = column.always(start, |own, other| own > other)
                && (column.integers().len() >= 3
                    || self.scope[start].indexes != *indexes
                    || range.low == "0");
            let step = if is_strict { " + 1" } else { "" };
            range.low = format!("{}{step}", self.scope[start].name);
            range.clause += &format!(", from {}", range.low);
        } else if let Some(partner) = ties.partner
            && !indexes.is_empty()
            && column.always(partner, |own, other| own != other)
        {
            let partner = &self.scope[partner];
            conditions.extend(
                (partner.indexes == *indexes).then(|| format!("{} != {name}", partner.name)),
            );
        } else if let Some(previous) = ties.previous
            && self.scope[previous].indexes.is_empty()
            && column.differences(previous) >= 6
            && column.always(previous, |own, other| own <= other)
        {
            range.high.clone_from(&self.scope[previous].name);
            range.clause = format!("{name} (at most {})", range.high);
        }
    }

    /// The far corner of a rectangle, just declared, lies past the near one, two tokens back.
    fn tie_to_corner(&self, column: &Column, ties: &Ties, first: Var, range: &mut Range) {
        if let Some(corner) = (self.scope.len() - 1).checked_sub(2)
            && corner >= first
            && !ties.indexes.is_empty()
            && column.visits[0].tokens.len() >= 4
            && !self.scope[corner].indexes.is_empty()
            && column.always(corner, |own, other| own >= other)
        {
            let corner = &self.scope[corner].name;
            range.low = match ties.start {
                Some(_) => format!("max({corner}, {})", range.low),
                None => corner.clone(),
            };
            range.clause += &format!(", from {corner}");
        }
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
}

fn is_rising(before: Var, after: &Column, indexes: &[Var]) -> bool {
    after.always(before, |own, other| own >= other)
        && (!indexes.is_empty() || after.differences(before) >= 3)
}

/// The range that its values suggest, whatever else is on its line.
fn own_range(name: &str, column: &Column, is_index: bool, upper: Option<String>) -> Range {
    let values = column.integers();
    let seen = ends(values.iter().copied());
    let (mut low, mut high) = guess::integer_bounds(&values);
    if name == "n" {
        // The whole input may be this one number, which is then a size of some kind.
        (low, high) = (low.min(1), high.max(guess::size_limit(seen.1)));
    }
    let high = upper.unwrap_or_else(|| spelled(high));
    let (low, clause) = match is_index {
        true => (
            seen.0.min(1).to_string(),
            format!("{name} (at most {high})"),
        ),
        false => (spelled(low), format!("{name} (samples: {})", span(seen))),
    };
    Range { low, high, clause }
}
