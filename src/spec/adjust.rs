//! Changes a list until the conditions on it hold, for both generating and repairing.
//!
//! A condition is first solved for one of its measures: `sum(a) == k` gives a total to reach, and
//! `all(a[i] != i)` gives "true". The atoms are then moved to reach that value. This may fail, so
//! the caller still checks the conditions afterwards.

use rustc_hash::FxHashMap;

use super::env::Env;
use super::expr::{Decimal, Expr};
use super::measure::{Fold, Measure};
use super::random::Random;
use super::solve;
use super::tree::{Bounds, Domain, Kind, Node, Order};
use super::value::{Cells, Value};

/// Meeting one condition can break another, so they all get several turns.
const PASSES: usize = 6;
/// Among so few values, every one is tried.
const FEW: u128 = 128;

struct Adjuster<'a> {
    env: &'a mut Env,
    random: &'a mut Random,
    /// It has the conditions. It is the item itself, or the `repeat` of which the item is a column.
    owner: &'a Node,
    item: &'a Node,
    order: Order,
    shape: [usize; 2],
    atoms: &'a mut [i128],
    /// One for each of the item's domains.
    bounds: Vec<Bounds>,
    /// Where each atom is, if they must be distinct.
    places: FxHashMap<i128, usize>,
    /// Moving one count may move another, as when they must be equal. Half the way is then right.
    goes_halfway: bool,
    work: usize,
}

impl Env {
    /// Adjusts a node's value to its conditions, and records it. Gives the work that this took.
    pub fn adjust(&mut self, node: &Node, value: &mut Value, random: &mut Random) -> usize {
        let mut work = 0;
        if node.is_listed && !node.conditions.is_empty() {
            let shape = value.shape();
            let adjuster = Adjuster::new(self, random, [node; 2], shape, value.atoms_mut());
            work = adjuster.map_or(0, Adjuster::run);
        }
        work + self.record(node, value)
    }

    /// Adjusts the planned columns of a `repeat` to their order and to its conditions.
    pub fn adjust_columns(
        &mut self,
        owner: &Node,
        columns: &mut [(&Node, Vec<i128>)],
        random: &mut Random,
    ) -> usize {
        for (item, atoms) in columns.iter().filter(|(item, _)| item.is_listed) {
            self.set_list(item, [atoms.len(), 1], atoms);
        }
        let work = columns.iter_mut().rev().filter_map(|(item, atoms)| {
            let shape = [atoms.len(), 1];
            let mut adjuster = Adjuster::new(self, random, [owner, item], shape, atoms)?;
            adjuster.restore()?;
            item.is_listed.then(|| adjuster.run())
        });
        work.sum()
    }

    /// A length near `wanted` that suits a list's pattern, and the conditions on its `len`.
    pub fn adjust_length(&mut self, node: &Node, allowed: Bounds, wanted: usize) -> Option<usize> {
        let mut length = wanted as i128;
        let (lengths, others): (Vec<_>, Vec<_>) =
            (node.measures.iter()).partition(|measure| measure.fold == Fold::Length);
        let is_about_length = |condition: &&Expr| {
            !lengths.is_empty() && !condition.uses(&|slot| others.iter().any(|it| it.slot == slot))
        };
        let conditions = Vec::from_iter(node.conditions.iter().filter(is_about_length).cloned());
        if !conditions.is_empty() {
            let mut eval = |expression: &Expr, length: i128| {
                (lengths.iter()).for_each(|it| self.names[it.slot] = length.into());
                expression.eval(&self.names)
            };
            length = solve::nearest(&conditions, allowed, length, &mut eval).unwrap_or(length);
        }
        let length = usize::try_from(length).ok()?;
        (node.pattern.as_ref()).map_or(Some(length), |it| it.length_near(length, allowed))
    }
}

impl<'a> Adjuster<'a> {
    fn new(
        env: &'a mut Env,
        random: &'a mut Random,
        [owner, item]: [&'a Node; 2],
        shape: [usize; 2],
        atoms: &'a mut [i128],
    ) -> Option<Self> {
        let bounds = (item.domains().iter())
            .map(|domain| domain.bounds(&env.names).filter(|it| !it.is_empty()));
        Some(Self {
            bounds: bounds
                .collect::<Option<_>>()
                .filter(|_| !atoms.is_empty())?,
            order: match &item.kind {
                Kind::List(.., order) => *order,
                Kind::Table(table) if table.distinct => Order::DISTINCT,
                Kind::Scalar(_) if owner.id != item.id => item.column_order,
                _ => Order::ANY,
            },
            places: FxHashMap::default(),
            goes_halfway: false,
            work: 0,
            env,
            random,
            owner,
            item,
            shape,
            atoms,
        })
    }

    fn run(mut self) -> usize {
        let (owner, list) = (self.owner, self.item.id);
        let movable = (owner.measures.iter())
            .filter(|measure| measure.elements.iter().any(|element| element.list == list));
        self.refresh();
        for pass in 0..PASSES {
            self.goes_halfway = pass == 1;
            let mut has_moved = false;
            for measure in movable.clone() {
                let uses_it = |condition: &&Expr| condition.uses(&|slot| slot == measure.slot);
                let conditions = Vec::from_iter(owner.conditions.iter().filter(uses_it).cloned());
                if !conditions.iter().all(|it| it.holds(&self.env.names)) {
                    has_moved |= self.meet(measure, &conditions).is_some();
                    self.restore();
                    self.refresh();
                }
            }
            if !has_moved {
                break;
            }
        }
        self.work
    }

    /// Brings the lists and the measures up to date with the atoms.
    fn refresh(&mut self) {
        self.env.set_list(self.item, self.shape, self.atoms);
        self.work += self.env.update_measures(self.owner);
        if self.order.is_distinct() {
            self.places = self.atoms.iter().copied().zip(0..).collect();
        }
    }

    /// Restores the item's own rules.
    fn restore(&mut self) -> Option<()> {
        let domain = self.item.domain()?;
        // The bounds may have been tightened to reach a `min` or a `max`, and then be too tight.
        if self
            .order
            .enforce(domain, self.bounds[0], self.atoms)
            .is_none()
        {
            self.bounds[0] = domain.bounds(&self.env.names)?;
            self.order.enforce(domain, self.bounds[0], self.atoms)?;
        }
        if let Kind::Table(table) = &self.item.kind {
            let ([rows, columns], atoms) = (self.shape, self.atoms.to_vec());
            let mut cells = Cells {
                rows,
                columns,
                atoms,
            };
            table.enforce(&mut cells, &self.env.names)?;
            self.atoms.copy_from_slice(&cells.atoms);
        }
        (self.item.pattern.as_ref()).map_or(Some(()), |it| it.conform(self.atoms, None))
    }

    fn domain(&self, place: usize) -> &'a Domain {
        &self.item.domains()[place % self.bounds.len()]
    }

    fn bounds(&self, place: usize) -> Bounds {
        let (bounds, atom) = (self.bounds[place % self.bounds.len()], self.atoms[place]);
        let up_to = |steps: usize| Bounds::new(bounds.low, bounds.low + steps as i128);
        match (&self.item.kind, self.order) {
            (_, Order::Permutation) => up_to(self.atoms.len() - 1),
            (_, Order::Parents) => up_to(place),
            (Kind::Table(table), _) if table.fixed(place, self.shape[1]).is_some() => {
                Bounds::new(atom, atom)
            }
            (Kind::Table(table), _) if table.once.contains(&atom) => Bounds::new(atom, atom),
            (Kind::Table(table), _) => {
                Bounds::new(bounds.low, bounds.high - table.once.len() as i128)
            }
            _ => bounds,
        }
    }

    /// Sets an atom. If that atom is already in a distinct list, the two change places.
    fn set(&mut self, place: usize, atom: i128) {
        let old = self.atoms[place];
        let mut other = None;
        if self.order.is_distinct() {
            self.places.remove(&old);
            other = self.places.insert(atom, place).map(|other| (other, old));
            self.places.extend(other.map(|(other, old)| (old, other)));
        } else if matches!(&self.item.kind, Kind::Table(table) if table.symmetric) {
            let side = self.shape[1];
            other = Some((place % side * side + place / side, atom));
        }
        for (place, atom) in other.into_iter().chain([(place, atom)]) {
            self.atoms[place] = atom;
            self.env.lists[self.item.id].values[place] = self.domain(place).value(atom);
        }
    }

    /// The last place in this list that a turn of the measure looks at.
    fn place(&mut self, measure: &Measure, turn: usize) -> Option<usize> {
        let Env { names, lists, .. } = self.env;
        measure.enter(turn, names, lists)?;
        let own = measure.elements.iter().filter(|it| it.list == self.item.id);
        own.filter_map(|element| element.place(names, lists)).max()
    }

    /// `None` if it found no way to go on.
    fn meet(&mut self, measure: &Measure, conditions: &[Expr]) -> Option<()> {
        let turns = measure.turns(&self.env.lists);
        match measure.fold {
            Fold::Length => None,
            Fold::One => self.change(measure, 0, conditions),
            Fold::Count | Fold::Any | Fold::All => self.reach_count(measure, conditions, turns),
            Fold::Sum | Fold::Min | Fold::Max => {
                let is_plain = matches!(measure.body, Expr::Name(_));
                let places = (0..turns).filter_map(|turn| self.place(measure, turn));
                let mut places = Vec::from_iter(places.filter(|_| is_plain));
                let (first, domains) = (*places.first()?, self.bounds.len());
                let is_free = self.order != Order::Permutation && self.domain(first).is_numeric();
                if !is_free
                    || places
                        .iter()
                        .any(|place| place % domains != first % domains)
                {
                    return None;
                }

                self.random.shuffle(&mut places);
                match measure.fold {
                    Fold::Sum => self.reach_sum(measure, conditions, places),
                    _ => self.reach_extreme(measure, conditions, &places),
                }
            }
        }
    }

    /// The value of the measure, in units of `places` decimals, that is nearest to its present one
    /// and meets the conditions.
    fn target(
        &mut self,
        measure: &Measure,
        conditions: &[Expr],
        (range, places): (Bounds, u32),
    ) -> Option<i128> {
        let names = &mut self.env.names;
        let present = names[measure.slot].scaled(places, false)?;
        solve::nearest(conditions, range, present, &mut |expression, units| {
            names[measure.slot] = Decimal { units, places };
            expression.eval(names)
        })
    }

    fn reach_count(&mut self, measure: &Measure, conditions: &[Expr], turns: usize) -> Option<()> {
        let present = self.env.names[measure.slot].units;
        let most = if measure.fold == Fold::Count {
            turns
        } else {
            1
        };
        let target = self.target(measure, conditions, (Bounds::new(0, most as i128), 0))?;
        let wanted = target > present;
        let is_everywhere = measure.fold == if wanted { Fold::All } else { Fold::Any };
        let mut order = Vec::from_iter(0..turns);
        if !is_everywhere {
            self.random.shuffle(&mut order);
        }
        let goal = [match wanted {
            true => measure.body.clone(),
            false => measure.body.clone().negated(),
        }];
        let (mut left, mut failures) = (target.abs_diff(present), 0);
        left = left.div_ceil(1 + u128::from(self.goes_halfway));
        for turn in order {
            if measure.holds_in(turn, &mut self.env.names, &self.env.lists) != Some(!wanted) {
                continue;
            }
            match self.change(measure, turn, &goal) {
                Some(()) if !is_everywhere => left = left.saturating_sub(1),
                Some(()) => {}
                None => failures += 1,
            }
            if left == 0 || failures > 64 {
                break;
            }
        }
        (failures <= 64).then_some(())
    }

    /// Changes the atom that a turn looks at, so that the goals hold.
    fn change(&mut self, measure: &Measure, turn: usize, goals: &[Expr]) -> Option<()> {
        let place = self.place(measure, turn)?;
        let (old, bounds, domain) = (self.atoms[place], self.bounds(place), self.domain(place));
        let mut tries = 0;
        let mut eval = |this: &mut Self, expression: &Expr, atom: i128| {
            let Env { names, lists, .. } = this.env;
            tries += 1;
            lists[this.item.id].values[place] = domain.value(atom);
            match measure.fold {
                Fold::One => measure.update(names, lists),
                _ => measure.enter(turn, names, lists)?,
            }
            expression.eval(names)
        };
        // Cheap guesses come first. Another atom of the list keeps the list's style.
        let mut found = None;
        let mut taken = None;
        for stage in 0..4 {
            let mut guesses = match stage {
                0 => vec![self.random.pick(self.atoms), old],
                _ if bounds.width() < FEW => Vec::from_iter(bounds.low..=bounds.high),
                3 => Vec::from_iter((0..32).map(|_| self.random.within(bounds))),
                _ => solve::turning_points(goals, bounds, old, stage == 2, &mut |goal, atom| {
                    eval(self, goal, atom)
                }),
            };
            match domain.is_numeric() {
                true if stage > 0 => guesses.sort_by_key(|guess| guess.abs_diff(old)),
                _ if stage > 0 => self.random.shuffle(&mut guesses),
                _ => {}
            }
            let steps = [0, -1, 1].map(|steps| steps * domain.step());
            let near = guesses
                .iter()
                .flat_map(|it| steps.map(|step| it.saturating_add(step)));
            for atom in near.map(|atom| domain.snap(bounds, atom)) {
                if goals
                    .iter()
                    .all(|goal| eval(self, goal, atom).is_some_and(Decimal::is_true))
                {
                    if self.order != Order::Permutation && self.places.contains_key(&atom) {
                        taken = taken.or(Some(atom));
                    } else {
                        found = Some(atom);
                        break;
                    }
                }
            }
            if found.is_some() || stage > 0 && bounds.width() < FEW {
                break;
            }
        }
        self.work += tries / 4;
        self.set(place, found.or(taken).unwrap_or(old));
        found.or(taken).map(|_| ())
    }

    /// Moves every atom by the same share of its room, so that the list keeps its shape. Half the
    /// time the shares are uneven, since raising small atoms evenly makes them all alike.
    fn reach_sum(
        &mut self,
        measure: &Measure,
        conditions: &[Expr],
        mut places: Vec<usize>,
    ) -> Option<()> {
        let (domain, is_distinct) = (self.domain(places[0]), self.order.is_distinct());
        let step = domain.step();
        if is_distinct {
            places.sort_unstable_by_key(|&place| self.atoms[place]);
        }
        // A distinct atom must leave room for those below it and above it.
        let limits = places.iter().enumerate().map(|(rank, &place)| {
            let [below, above] = [rank, places.len() - 1 - rank]
                .map(|others| (others as i128 * i128::from(is_distinct)).saturating_mul(step));
            let Bounds { low, high } = self.bounds(place);
            Bounds::new(low.saturating_add(below), high.saturating_sub(above))
        });
        let mut limits = Vec::from_iter(places.iter().copied().zip(limits));
        let total = |end: fn(&Bounds) -> i128| {
            (limits.iter().map(|(_, limits)| end(limits))).fold(0, i128::saturating_add)
        };
        let range = Bounds::new(total(|it| it.low), total(|it| it.high));
        let present = self.env.names[measure.slot].scaled(domain.places(), false)?;
        let target = self.target(measure, conditions, (range, domain.places()))?;
        let is_rising = target > present;
        if is_rising {
            limits.reverse();
        }
        let room = |atom: i128, limits: Bounds| {
            atom.abs_diff(if is_rising { limits.high } else { limits.low }) / step as u128
        };
        let is_uneven = !is_distinct && self.random.one_in(2);
        let mut left = target.abs_diff(present).div_ceil(step as u128).max(1);
        for pass in usize::from(!is_uneven)..4 {
            let weights = limits.iter().map(|&(place, limits)| match pass {
                0 => self.random.any_size(1000) as u128,
                _ => room(self.atoms[place], limits),
            });
            let weights = Vec::from_iter(weights);
            let whole = weights.iter().copied().fold(0, u128::saturating_add).max(1);
            let needed = left;
            for (&(place, limits), weight) in limits.iter().zip(weights) {
                let atom = &mut self.atoms[place];
                let room = room(*atom, limits);
                let share = match (pass, weight.checked_mul(needed)) {
                    (0 | 1, Some(product)) => product / whole,
                    (0, None) => needed / whole * weight,
                    (1, None) => weight / whole.div_ceil(needed),
                    (2, _) => 1,
                    _ => room,
                };
                let steps = share.min(room).min(left);
                left -= steps;
                *atom = match is_rising {
                    true => atom.saturating_add_unsigned(steps * step as u128),
                    false => atom.saturating_sub_unsigned(steps * step as u128),
                };
            }
        }
        Some(())
    }

    fn reach_extreme(
        &mut self,
        measure: &Measure,
        conditions: &[Expr],
        places: &[usize],
    ) -> Option<()> {
        let (domain, which) = (self.domain(places[0]), places[0] % self.bounds.len());
        let legal = self.bounds[which];
        let target = self.target(measure, conditions, (legal, domain.places()))?;
        let target = domain.snap(legal, target);
        let kept = match measure.fold {
            Fold::Min => Bounds::new(target, legal.high),
            _ => Bounds::new(legal.low, target),
        };
        let atoms = || places.iter().map(|&place| kept.clamp(self.atoms[place]));
        let used = Bounds::new(atoms().min()?, atoms().max()?);
        for &place in places {
            if !kept.contains(self.atoms[place]) {
                self.atoms[place] = domain.snap(self.bounds(place), self.random.within(used));
            }
        }
        let nearest = places
            .iter()
            .min_by_key(|&&it| self.atoms[it].abs_diff(target));
        self.atoms[*nearest?] = domain.snap(self.bounds(*nearest?), target);
        if places.len() == self.atoms.len() && self.order != Order::Parents {
            self.bounds[which] = kept;
        }
        Some(())
    }
}
