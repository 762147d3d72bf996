//! What one walk over an input knows so far: the named values, the lists and the running sums.

use rustc_hash::FxHashSet;

use super::expr::Decimal;
use super::measure::List;
use super::tree::{Block, Domain, Kind, Node, Repeat, Requirement, Spec, Sum};
use super::value::Value;

#[derive(Clone)]
pub struct Env {
    pub names: Vec<Decimal>,
    pub totals: Vec<i128>,
    /// By node, for the nodes that expressions use as lists.
    pub lists: Vec<List>,
}

impl Env {
    pub fn new(spec: &Spec) -> Self {
        let has_lists = spec.names.iter().any(|name| name.measure.is_some());
        Self {
            names: vec![Decimal::default(); spec.names.len()],
            totals: vec![0; spec.sums.len()],
            lists: vec![List::default(); if has_lists { spec.nodes } else { 0 }],
        }
    }

    pub fn bind(&mut self, spec: &Spec, node: &Node, domain: &Domain, units: i128) {
        if let Some(slot) = node.slot {
            self.names[slot] = domain.decimal(units);
            for &sum in &spec.names[slot].sums {
                self.totals[sum] = self.totals[sum].saturating_add(units);
            }
        }
    }

    /// Takes note of a node's value, and computes the measures that waited for it. Gives the work
    /// that this took.
    pub fn record(&mut self, node: &Node, value: &Value) -> usize {
        match (&node.kind, value) {
            (Kind::Repeat(repeat), Value::Repeat(values)) => {
                let nodes = &repeat.body.nodes;
                for (offset, item) in repeat.columns().filter(|(_, item)| item.is_listed) {
                    let column = values.iter().skip(offset).step_by(nodes.len());
                    let atoms = Vec::from_iter(column.map(|value| value.atoms()[0]));
                    self.set_list(item, [atoms.len(), 1], &atoms);
                }
            }
            _ if node.is_listed => self.set_list(node, value.shape(), value.atoms()),
            _ => {}
        }
        self.update_measures(node)
    }

    pub fn set_list(&mut self, item: &Node, shape: [usize; 2], atoms: &[i128]) {
        let list = &mut self.lists[item.id];
        let with_domains = atoms.iter().zip(item.domains().iter().cycle());
        list.shape = shape;
        list.values.clear();
        (list.values).extend(with_domains.map(|(&atom, domain)| domain.value(atom)));
    }

    pub fn update_measures(&mut self, node: &Node) -> usize {
        let work = node.measures.iter().map(|measure| {
            measure.update(&mut self.names, &self.lists);
            measure.turns(&self.lists)
        });
        work.sum()
    }

    pub fn start_round(&mut self, repeat: &Repeat, round: usize) {
        if let Some(slot) = repeat.index {
            self.names[slot] = (round as i128 + 1).into();
            for measure in &repeat.measures {
                measure.update(&mut self.names, &self.lists);
            }
        }
    }

    pub fn unmet<'a>(&self, block: &'a Block) -> Option<&'a Requirement> {
        (block.requirements.iter()).find(|it| !it.condition.holds(&self.names))
    }

    pub fn sum_bound(&self, sum: &Sum) -> Option<i128> {
        sum.bound.eval(&self.names)?.scaled(0, false)
    }

    /// The first sum that is over its bound, once the whole input is known.
    pub fn exceeded(&self, spec: &Spec) -> Option<usize> {
        (0..spec.sums.len()).find(|&sum| Some(self.totals[sum]) > self.sum_bound(&spec.sums[sum]))
    }
}

/// The rounds of one `repeat` so far, as far as they must be distinct.
#[derive(Default)]
pub struct SeenRounds(FxHashSet<(usize, Vec<Value>)>);

impl SeenRounds {
    /// Takes note of a round, unless it is the same as an earlier one. Then it gives the offsets of
    /// the values that are the same.
    pub fn admit<'a>(&mut self, repeat: &'a Repeat, round: &[Value]) -> Result<(), &'a [usize]> {
        if repeat.distinct.is_empty() {
            return Ok(());
        }
        let rows = (repeat.distinct.iter())
            .map(|offsets| Vec::from_iter(offsets.iter().map(|&at| round[at].clone())));
        let rows = Vec::from_iter(rows.enumerate());
        if let Some((key, _)) = rows.iter().find(|row| self.0.contains(row)) {
            return Err(&repeat.distinct[*key]);
        }
        self.0.extend(rows);
        Ok(())
    }
}
