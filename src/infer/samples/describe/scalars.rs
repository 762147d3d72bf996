//! Describes a single token, and the bounds of numbers.

use super::Writer;
use super::column::{Class, Column};
use super::guess::{self, ends};
use super::names::Role;
use super::{bounds, promises};
use crate::infer::draft::{End, Formula, Item, Kind, Origin, Promise, Range, formula};
use crate::infer::samples::shape::Var;
use crate::spec::Op;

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

impl Writer {
    /// `next` is the column after it, and `first` the first variable of the line.
    pub(super) fn single(
        &mut self,
        column: &Column,
        next: Option<&Column>,
        first: Var,
    ) -> Option<Item> {
        self.bits += 3.0;
        let class = column.class()?;
        let word_length = self.word_length(column, class);
        if class == Class::Words || word_length.is_some() {
            let name = self.free_name("s");
            let mut word = self.word(&name, column, word_length);
            self.declare("s", false);
            self.relate_word(&mut word, column);
            return Some(word);
        }
        if class == Class::Reals {
            let name = self.declare("x y z", false);
            return Some(self.numbers(Kind::Number, &name, column));
        }
        let mut integer = match self.next_role() {
            role if role.is_size => self.size(role, column),
            _ => self.integer(column, next, first)?,
        };
        if self.is_bold && !integer.counts_tests {
            let enough = if self.depth == 0 || integer.is_size {
                3
            } else {
                7
            };
            promises::parity(&mut integer, &column.integers(), enough);
        }
        Some(integer)
    }

    fn size(&mut self, role: Role, column: &Column) -> Item {
        let seen = ends(column.integers().into_iter());
        let range = match role {
            _ if role.is_exponent => bounds::exponent(seen),
            _ if role.counts_tests => bounds::tests(seen),
            _ => bounds::size(seen, role.least, bounds::size_limit(seen.1).max(role.reach)),
        };
        let mut size = Item::number(&self.declare(role.wishes(), false), range);
        (size.is_size, size.counts_tests) = (true, role.counts_tests);
        size
    }

    /// An integer that counts nothing.
    fn integer(&mut self, column: &Column, next: Option<&Column>, first: Var) -> Option<Item> {
        let (indexes, upper) = self.index_bound(column, false);
        let ties = self.ties(column, indexes, first);
        let name = self.declare(self.wishes_for(&ties, next, first), false);
        let mut range = own_range(column, upper);
        let condition = self.tie_to_previous(&name, column, &ties, &mut range);
        self.tie_to_corner(column, &ties, first, &mut range);
        self.tie_by_order(column, first, &mut range);
        let place = self.tie_to_row(column, first);
        let condition = condition.filter(|_| place.is_none());
        let range = place.unwrap_or(range);
        self.scope.last_mut()?.indexes = ties.indexes;
        let mut integer = Item::number(&name, range);
        if let Some(condition) = condition {
            integer.promise(Promise::Condition(condition), Origin::Samples, 0.4);
        }
        Some(integer)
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

    /// It may start from the token before it, differ from it, or stay below it. Gives what no bound can say.
    fn tie_to_previous(
        &self,
        name: &str,
        column: &Column,
        ties: &Ties,
        range: &mut Range,
    ) -> Option<String> {
        let indexes = &ties.indexes;
        if let Some(start) = ties.start {
            let is_strict = column.always(start, |own, other| own > other)
                && (column.integers().len() >= 3
                    || self.scope[start].indexes != *indexes
                    || formula::integer(&range.low.value) == Some(0));
            let chance = if indexes.is_empty() { 0.5 } else { 0.3 };
            bounds::order(range, End::Low, self.name(start), is_strict, chance);
        } else if let Some(partner) = ties.partner
            && !indexes.is_empty()
            && column.always(partner, |own, other| own != other)
        {
            let partner = &self.scope[partner];
            return (partner.indexes == *indexes).then(|| format!("{} != {name}", partner.name));
        } else if let Some(previous) = ties.previous
            && self.scope[previous].indexes.is_empty()
            && column.differences(previous) >= 6
            && column.always(previous, |own, other| own <= other)
        {
            bounds::tie(range, End::High, self.name(previous), 0.3);
        }
        None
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
            let low = match ties.start {
                Some(_) => self.name(corner).with(Op::Max, range.low.value.clone()),
                None => self.name(corner),
            };
            bounds::tie(range, End::Low, low, 0.3);
        }
    }

    /// The sizes that the column never passes, and that as an upper bound.
    fn index_bound(&self, column: &Column, is_list: bool) -> (Vec<Var>, Option<Formula>) {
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
            true => formula::offset(self.name(var), -1),
            false => self.name(var),
        };
        let bound = (sizes.iter().map(spell)).reduce(|all, next| all.with(Op::Min, next));
        (sizes, bound)
    }

    /// A number, a list or a matrix with its bounds, but no counts yet.
    pub(super) fn numbers(&mut self, kind: Kind, name: &str, column: &Column) -> Item {
        let mut item = Item::new(kind, name);
        if column.class() == Some(Class::Reals) {
            let numbers = Vec::from_iter(column.tokens.iter().filter_map(|token| token.number));
            let (range, digits) = bounds::reals(&numbers);
            (item.values, item.digits) = (Some(range), Some(digits));
        } else {
            let upper = self.index_bound(column, true).1;
            item.values = Some(own_range(column, upper.filter(|_| item.kind == Kind::List)));
        }
        item
    }
}

fn is_rising(before: Var, after: &Column, indexes: &[Var]) -> bool {
    after.always(before, |own, other| own >= other)
        && (!indexes.is_empty() || after.differences(before) >= 3)
}

/// The range that its values suggest, whatever else is on its line.
fn own_range(column: &Column, upper: Option<Formula>) -> Range {
    let values = column.integers();
    let mut range = bounds::integers(&values);
    if let Some(upper) = upper {
        // Each further value that keeps to the bound makes it less of a coincidence.
        let chance = 0.6 / (1.0 + values.len() as f32 / 4.0);
        bounds::tie(&mut range, End::High, upper, chance);
        if values.len() >= 3 {
            range.reach(End::Low, 1, Origin::Samples);
        }
    }
    range
}
