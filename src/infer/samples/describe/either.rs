//! Describes lines of several kinds, each known by its first token.

use std::collections::{BTreeMap, BTreeSet};

use super::Writer;
use super::column::{Class, Column};
use super::guess::ends;
use crate::infer::draft::{Item, Kind};
use crate::infer::samples::sample::joined;
use crate::infer::samples::shape::{Field, Length, Met, NextList, Var, Visit, bind, line_shapes};

impl Writer {
    pub(super) fn either(&mut self, met: &Met, list: Option<&NextList>) -> Option<()> {
        let visits = &met.visits[..];
        let mut kinds: BTreeMap<&str, Vec<Visit>> = BTreeMap::new();
        for visit in visits {
            kinds.entry(visit.tokens[0].text).or_default().push(Visit {
                tokens: &visit.tokens[1..],
                values: visit.values.clone(),
            });
        }
        let keys = Column::new(visits, |tokens| &tokens[..1]);
        let (narrowest, widest) = ends(visits.iter().map(|visit| visit.tokens.len()));
        let (lowest, highest) = ends(keys.integers().into_iter());
        let comes_back = visits.len() > kinds.len();
        let lines = BTreeSet::from_iter(visits.iter().map(|visit| joined(visit.tokens)));
        let is_believable = match (keys.class()?, narrowest == widest) {
            (Class::Integers, true) if list.is_some() => lowest >= 0 && highest <= 12,
            (Class::Integers, true) => {
                lowest >= 0
                    && !keys.tokens.iter().any(|key| key.is_operand)
                    && !self.are_indexes(&keys)
                    && (lines.len() >= 2 * kinds.len() || self.has_elements())
                    && highest <= 3
                    && widest >= 2
                    && visits.len() >= 3
                    && comes_back
                    && highest - lowest < kinds.len() as i128
            }
            // Kinds are numbered from 0 or 1, though a sample may lack the first.
            (Class::Integers, false) => (0..=2).contains(&lowest) && highest <= 12,
            (Class::Words, true) => widest >= 2 && comes_back && kinds.len() <= 4,
            (Class::Words, false) => comes_back || kinds.len() <= 5,
            (Class::Reals, _) => false,
        };
        // Lines that start with their own length, or that change only with the sample, are lists.
        let is_length =
            |visit: &Visit| visit.tokens[0].integer() == Some(visit.tokens.len() as i128 - 1);
        let are_lists = (visits.iter().all(is_length) && (lowest, highest) != (1, 2))
            || (narrowest < widest
                && visits.windows(2).all(|pair| {
                    pair[1].values.last() == Some(&Some(1))
                        || pair[0].tokens.len() == pair[1].tokens.len()
                }));
        let is_keyword = |key: &&str| {
            key.len() <= 2 || key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
        };
        if !is_believable
            || are_lists
            || !kinds.keys().all(is_keyword)
            || !(2..=12).contains(&kinds.len())
        {
            return None;
        }
        let has_gaps = keys.class() == Some(Class::Integers)
            && (lowest > 1 || highest - lowest >= kinds.len() as i128);
        let mut bits = self.bits
            + match (narrowest == widest, visits.iter().all(is_length)) {
                (true, _) => 1.5 + 3.0 * widest as f32,
                (false, true) => 7.5,
                // Each line's kind has to be told, so that this cannot swallow any lines for nothing.
                (false, false) => {
                    2.5 * (kinds.len() + widest) as f32
                        + visits.len().min(12) as f32
                        + if has_gaps { 10.0 } else { 0.0 }
                }
            };
        self.counts_from_zero |= visits
            .iter()
            .any(|visit| visit.tokens[1..].iter().any(|token| token.text == "0"));
        let mut either = Item::new(Kind::Either, "");
        either.notes = vec!["there are no other kinds of line".to_owned()];
        self.enclosing.extend(self.enclosing.last().copied());
        for (key, mut visits) in kinds {
            let is_counted = |fields: &Vec<Field>| !fields.contains(&Field::Many(Length::Free));
            let fields = match ends(visits.iter().map(|visit| visit.tokens.len())) {
                (narrowest, widest) if narrowest == widest && widest <= 8 => {
                    vec![Field::One; widest]
                }
                _ => {
                    bits += 12.0;
                    line_shapes(&visits).into_iter().find(is_counted)?
                }
            };
            for visit in &mut visits {
                bind(&fields, visit.tokens, &mut visit.values)?;
            }
            let outer = (self.scope.len(), self.labels.len());
            let option = self.nested(|writer| {
                writer.line(Some(key), &fields, &visits)?;
                match list.filter(|list| list.key == key) {
                    Some(list) => writer.next_list(list, outer.0, &visits, met),
                    None => Some(()),
                }
            })?;
            either.inner.push(option);
            self.scope.truncate(outer.0);
            self.labels.truncate(outer.1);
        }
        self.enclosing.pop();
        self.write(vec![either]);
        self.bits = bits + if list.is_some() { 6.0 } else { 0.0 };
        Some(())
    }

    /// The second line of a query. The variables of the first, which `heads` met, start at `first`.
    fn next_list(&mut self, list: &NextList, first: Var, heads: &[Visit], met: &Met) -> Option<()> {
        let count = Some(first + list.count_at - 1).filter(|&var| var < self.scope.len())?;
        let lines = met.inner.first()?.visits.iter().zip(heads);
        let visits = Vec::from_iter(lines.map(|(line, head)| Visit {
            tokens: line.tokens,
            values: head.values.clone(),
        }));
        self.line(None, &[Field::Many(Length::of(count))], &visits)
    }

    /// Whether something that queries could be about is written already.
    fn has_elements(&self) -> bool {
        (0..self.scope.len()).any(|var| self.role_so_far(var).has_elements)
    }

    /// Whether the keys grow with a size from sample to sample, as kinds of line do not.
    fn are_indexes(&self, keys: &Column) -> bool {
        (0..self.scope.len()).any(|var| {
            let pairs = keys.tokens.iter().zip(&keys.visits);
            let reached = pairs.filter(|(key, visit)| key.integer() == visit.values[var]);
            let reached = BTreeSet::from_iter(reached.map(|(key, _)| key.text));
            self.role_so_far(var).has_elements
                && reached.len() > 1
                && keys.always(var, |key, size| key <= size)
        })
    }
}
