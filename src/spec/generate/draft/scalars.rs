//! Chooses a single number: a size that leaves room for the rest, or a value in its style.

use super::{Draft, Drawn, Fallback, SizeChoice};
use crate::spec::expr::{Decimal, Expr};
use crate::spec::generate::cost::{self, Cost};
use crate::spec::generate::lists::Pattern;
use crate::spec::generate::numbers::Flavor;
use crate::spec::generate::plan::{Extreme, Strategy};
use crate::spec::solve;
use crate::spec::tree::{Bounds, Domain, Node};

impl Draft<'_> {
    pub(super) fn scalar(
        &mut self,
        node: &Node,
        domain: &Domain,
        rest: &[Node],
        ceiling: Cost,
    ) -> Drawn<i128> {
        let spec = self.spec;
        let legal = self.bounds(node, domain)?;
        let name = node.slot.map(|slot| &spec.names[slot]);
        let mut bounds = legal;
        if let Some(name) = name.filter(|name| name.is_size || !name.sums.is_empty()) {
            if name.is_size {
                bounds = self.scaled(bounds);
            }
            bounds = self.affordable(node, domain, bounds, rest, ceiling);
        }
        if node.holds_sizes {
            bounds = self.scaled(bounds);
        }
        let draw = |draft: &mut Self| match name {
            Some(name) if name.counts_tests => draft.test_count(bounds),
            Some(name) if name.is_size => draft.size(node, bounds),
            _ => draft.number(node, domain, bounds),
        };
        let planned = self.planned.iter().find(|(id, _)| *id == node.id);
        let planned = planned
            .map(|&(_, atom)| atom)
            .filter(|&atom| bounds.contains(atom));
        let mut atom = domain.snap(legal, planned.unwrap_or_else(|| draw(self)));
        if let Some((slot, name)) = node
            .slot
            .zip(name)
            .filter(|(_, name)| !name.conditions.is_empty())
        {
            atom = self.meet(
                &name.conditions,
                (slot, domain),
                [bounds, legal],
                atom,
                name.is_size,
            );
            atom = domain.snap(legal, atom);
        }
        self.claim(node, 1, Some(domain))?;
        self.env.bind(spec, node, domain, atom);
        if domain.is_numeric() {
            self.memory.note(atom);
        }
        Ok(atom)
    }

    pub(super) fn scaled(&self, bounds: Bounds) -> Bounds {
        let start = bounds.clamp(bounds.low.max(0));
        Bounds::new(
            bounds.low,
            bounds.clamp(start.saturating_add(self.plan.scale())),
        )
    }

    /// The values of a name that leave room for the rest of its block.
    fn affordable(
        &mut self,
        node: &Node,
        domain: &Domain,
        bounds: Bounds,
        rest: &[Node],
        ceiling: Cost,
    ) -> Bounds {
        let mut room = ceiling.minus(self.spent());
        let mut cost = |value: i128| {
            self.work += self.spec.nodes as u64;
            self.ahead.clone_from(&self.env.names);
            cost::bind(self.spec, node, domain, value, &mut self.ahead).plus(cost::least(
                self.spec,
                rest,
                &mut self.ahead,
            ))
        };
        let highest = cost(bounds.high);
        if highest.fits(room) && cost(bounds.low).fits(room) {
            return bounds;
        }
        // A cost that no value avoids is no reason to keep this value small.
        let lowest = cost(bounds.low);
        room = room.zip(lowest.zip(highest, i128::min), i128::max);
        if lowest.fits(room) {
            return Bounds::new(
                bounds.low,
                solve::highest(bounds.low, bounds.high, |value| cost(value).fits(room)),
            );
        }
        let negated = solve::highest(!bounds.high, !bounds.low, |value| cost(!value).fits(room));
        Bounds::new(!negated, bounds.high)
    }

    pub(super) fn size(&mut self, node: &Node, bounds: Bounds) -> i128 {
        let size_choice = match self.fallback {
            Fallback::None => self.choices(node).size_choice,
            // If a condition rules out the style, the size can still be kept.
            Fallback::Varied => match self.heavy {
                Some(heavy) if !self.random.one_in(3) => SizeChoice::At(heavy.size_level),
                _ => SizeChoice::Any,
            },
            Fallback::Uniform => SizeChoice::Any,
            Fallback::Smallest => SizeChoice::Smallest,
        };
        let Bounds { low, high } = bounds;
        match size_choice {
            SizeChoice::Largest => high,
            SizeChoice::Half => low.midpoint(high),
            SizeChoice::Large if self.plan.is_top() => bounds.clamp(high.saturating_sub(1)),
            SizeChoice::Large => self.random.between(low.midpoint(high), high),
            SizeChoice::Any => self.random.within(bounds),
            SizeChoice::AnySize => bounds.clamp(self.random.any_size(high.max(0))),
            SizeChoice::Round => {
                let power = 1
                    << high
                        .max(1)
                        .ilog2()
                        .saturating_sub(self.random.below(3) as u32);
                bounds.clamp(power + self.random.pick(&[-1, 0, 1]))
            }
            SizeChoice::Smallest => low,
            SizeChoice::At(size_level) => size_level.within(bounds),
        }
    }

    /// One large test finds more bugs than many small ones, but finding state that is not reset
    /// between tests takes at least two.
    fn test_count(&mut self, bounds: Bounds) -> i128 {
        let any = self.random.within(bounds);
        bounds.clamp(match self.extreme {
            _ if self.plan.strategy == Strategy::Uniform => any,
            _ if self.fallback == Fallback::Smallest => 0,
            _ if self.heavy.is_some_and(|heavy| heavy.has_most_tests) => bounds.high,
            _ if self.heavy.is_some() => 1,
            Some(Extreme::Lowest) => bounds.high,
            Some(_) => 1,
            None => self
                .random
                .weighted(&[(1, 7), (2, 5), (3, 2), (any, 3), (bounds.high, 2)]),
        })
    }

    fn number(&mut self, node: &Node, domain: &Domain, bounds: Bounds) -> i128 {
        let style = self.style(node);
        let (bounds, unit) = self.reachable(domain, bounds, 0);
        let is_column = style.pattern != Pattern::Loose
            || style.palette.is_some()
            || matches!(style.flavor, Flavor::Primes);
        if is_column && self.rounds_left > 1 && self.choices(node).column.is_empty() {
            let mut column = style.list(self.rounds_left, bounds, unit, self.random, &self.memory);
            column.reverse();
            self.choices(node).column = column;
        }
        let planned = is_column.then(|| self.choices(node).column.pop()).flatten();
        let planned = planned.filter(|&atom| bounds.contains(atom));
        planned.unwrap_or_else(|| style.one(bounds, unit, self.random, &self.memory))
    }

    /// A value near `guess` for which the conditions hold, if one can be found.
    fn meet(
        &mut self,
        conditions: &[Expr],
        (slot, domain): (usize, &Domain),
        [wanted, legal]: [Bounds; 2],
        guess: i128,
        is_size: bool,
    ) -> i128 {
        let (names, work) = (&mut self.env.names, &mut self.work);
        let mut eval = |expression: &Expr, value: i128| {
            *work += 1 + expression.size() / 4;
            names[slot] = domain.decimal(value);
            expression.eval(names)
        };
        let holds = |value: i128, eval: &mut dyn FnMut(&Expr, i128) -> Option<Decimal>| {
            legal.contains(value)
                && conditions
                    .iter()
                    .all(|c| eval(c, value).is_some_and(|truth| truth.units != 0))
        };
        let near = |centre: i128| [0, -1, 1, -2, 2].map(|step| centre.saturating_add(step));
        if let Some(value) = near(guess)
            .into_iter()
            .find(|&value| holds(value, &mut eval))
        {
            return value;
        }
        let mut found = solve::turning_points(conditions, legal, guess, true, &mut eval);
        found = found
            .into_iter()
            .flat_map(near)
            .filter(|&value| holds(value, &mut eval))
            .collect();
        found.sort_by_key(|value| value.abs_diff(guess));
        // Not always the nearest, or every value would sit on the condition's edge.
        let beyond = match found.first() {
            Some(&edge) if is_size && self.extreme.is_some() => return edge,
            Some(&edge) if !wanted.contains(edge) => {
                legal.around(edge, self.plan.scale().min(edge.saturating_abs()))
            }
            _ => wanted,
        };
        let tries = if found.is_empty() {
            32
        } else {
            self.random.below(6)
        };
        let mut others = (0..tries).map(|turn| {
            self.random
                .within(if turn < 16 || is_size { beyond } else { legal })
        });
        others
            .find(|&value| holds(value, &mut eval))
            .or(found.first().copied())
            .unwrap_or(guess)
    }
}
