//! Applies an edit to an input, and repairs whatever the edit broke.
//!
//! Shrinking and mutating only say what to change. The walk here then clamps every value to
//! its bounds, resizes whatever a changed count governs, and restores each item's own rule.

use rustc_hash::FxHashMap;

use super::LARGEST_INPUT;
use super::env::{Env, SeenRounds};
use super::expr::{Expr, Slot};
use super::graph::{Components, complete};
use super::random::Random;
use super::tree::{Block, Bounds, Count, Domain, Graph, Kind, Node, Order, Repeat, Spec, Table};
use super::value::{Cells, Edges, Value, Values, Vertex};

const STREAM: u64 = 4;
/// How often a round that is the same as an earlier one is changed before the edit is given up.
const NUDGES: usize = 32;

/// Changes to values of one input, which are known by their addresses.
#[derive(Default)]
pub struct Edit<'a> {
    pub replace: Vec<(&'a Value, Value)>,
    /// A new length, along an axis, for a value whose length is a range.
    pub resize: Option<(&'a Value, usize, usize)>,
    pub cut: Cut,
}

/// Which elements are removed when a length gets smaller.
#[derive(Clone, Copy)]
pub struct Cut {
    pub at: usize,
    pub kind: CutKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CutKind {
    /// Indices go on meaning the same elements, and a lost vertex merges into a neighbour.
    Renumber,
    /// Indices are only clamped, and a lost vertex takes its edges along.
    Plain,
    /// A neighbour takes over the lost numbers, so that totals stay.
    Absorb,
    /// Keeps what starts at `at`, and removes everything else.
    Isolate,
}

impl Default for Cut {
    fn default() -> Self {
        Self {
            at: usize::MAX,
            kind: CutKind::Renumber,
        }
    }
}

/// A cut, applied to one length.
#[derive(Clone, Copy)]
struct Renumbering {
    /// Survivors are `..gap_start` and `gap_end..end`.
    gap_start: u64,
    gap_end: u64,
    end: u64,
}

impl Cut {
    fn of(self, old: u64, new: u64) -> Renumbering {
        let (at, lost) = (self.at as u64, old.saturating_sub(new));
        let (gap_start, gap_end, end) = match self.kind {
            CutKind::Isolate => (0, at.min(lost), at.min(lost) + new.min(old)),
            _ => (at.min(old - lost), at.min(old - lost) + lost, old),
        };
        Renumbering {
            gap_start,
            gap_end,
            end,
        }
    }
}

impl Renumbering {
    fn len(self) -> u64 {
        self.end - (self.gap_end - self.gap_start)
    }

    /// The old index behind a new one. Past the survivors, they repeat.
    fn source(self, new: usize) -> Option<usize> {
        let new = (new as u64).checked_rem(self.len())?;
        Some(
            (new + if new < self.gap_start {
                0
            } else {
                self.gap_end - self.gap_start
            }) as usize,
        )
    }

    fn survives(self, old: u64) -> bool {
        old < self.gap_start || (self.gap_end..self.end).contains(&old)
    }

    /// The new index of an old one, or of the survivor after it.
    fn nearest(self, old: u64) -> u64 {
        old - (old.clamp(self.gap_start, self.gap_end) - self.gap_start)
    }
}

struct Repairer<'a> {
    spec: &'a Spec,
    edit: &'a Edit<'a>,
    replaced: FxHashMap<*const Value, Value>,
    env: Env,
    /// For each slot, the value that it was bound from.
    origins: Vec<Option<*const Value>>,
    /// The size that the edit lowered, while it is in scope.
    lowered: Option<(Slot, Renumbering)>,
    /// A new value for an edge count. It is known only after its graph has been repaired.
    edge_count_fix: Option<(*const Value, i128)>,
    atoms_left: usize,
    /// The atoms that this round's columns must have, by node.
    planned: Vec<(usize, i128)>,
    /// It is made only if a condition needs it, and always from the same seed.
    random: Option<Random>,
}

impl Spec {
    /// The edited input, valid; or `None` if a condition fails or it would be too large.
    pub(super) fn repair(&self, input: &Values, edit: &Edit) -> Option<Values> {
        let replaced = edit
            .replace
            .iter()
            .map(|(old, new)| (*old as *const Value, new.clone()));
        let mut repairer = Repairer {
            spec: self,
            edit,
            replaced: replaced.collect(),
            env: Env::new(self),
            origins: vec![None; self.names.len()],
            lowered: None,
            edge_count_fix: None,
            atoms_left: 0,
            planned: Vec::new(),
            random: None,
        };
        let first = repairer.input(input);
        let Some((count, edges)) = repairer.edge_count_fix else {
            return first;
        };
        repairer.replaced.insert(count, Value::Scalar(edges));
        repairer.input(input)
    }
}

fn fixed_random() -> Random {
    Random::new([STREAM, 0, 0])
}

impl Repairer<'_> {
    fn input(&mut self, old: &Values) -> Option<Values> {
        (self.env, self.atoms_left) = (Env::new(self.spec), LARGEST_INPUT / 2);
        let mut values = Vec::new();
        self.block(&self.spec.body, &old.0, &mut values)?;
        self.env
            .exceeded(self.spec)
            .is_none()
            .then_some(Values(values))
    }

    /// Where `old` has no value for a node, the simplest is made.
    fn block(&mut self, block: &Block, old: &[Value], values: &mut Vec<Value>) -> Option<()> {
        for (index, node) in block.nodes.iter().enumerate() {
            self.spend(1)?;
            let original = old.get(index);
            let edited = original
                .and_then(|old| self.replaced.get(&(old as *const Value)))
                .cloned();
            let old = edited.as_ref().or(original);
            let atoms = old.map_or(&[][..], Value::atoms);
            let planned = self.planned.iter().find(|(id, _)| *id == node.id);
            let planned = planned.map(|&(_, atom)| atom);
            let mut value = match (&node.kind, old) {
                (Kind::Scalar(domain), _) => Value::Scalar(self.scalar(
                    node,
                    domain,
                    original,
                    planned.or(atoms.first().copied()),
                    edited.is_some() || planned.is_some(),
                )?),
                (Kind::List(count, domain, order), _) => {
                    let mut length = self.length(count, original, 0, atoms.len())?;
                    if node.is_recorded || node.pattern.is_some() {
                        let allowed = count.bounds(&self.env.names)?;
                        length = self.env.adjust_length(node, allowed, length)?;
                    }
                    let mut atoms = self.list(domain, *order, atoms, length)?;
                    if let Some(pattern) = &node.pattern {
                        pattern.conform(&mut atoms, None)?;
                    }
                    Value::List(atoms)
                }
                (Kind::Table(table), Some(Value::Table(cells))) => {
                    self.table(table, original, cells)?
                }
                (Kind::Table(table), _) => self.table(table, None, &Cells::default())?,
                (Kind::Graph(graph), Some(Value::Graph(edges))) => {
                    self.graph(graph, original, edges)?
                }
                (Kind::Graph(graph), _) => self.graph(graph, None, &Edges::default())?,
                (Kind::Repeat(repeat), Some(Value::Repeat(rounds))) => {
                    self.repeat(node, repeat, original, rounds)?
                }
                (Kind::Repeat(repeat), _) => self.repeat(node, repeat, None, &[])?,
                (Kind::Either(options), _) => {
                    let (option, old) = match old {
                        Some(Value::Either(option, old)) => (*option, &old[..]),
                        _ => (0, &[][..]),
                    };
                    let mut values = Vec::new();
                    self.block(&options[option as usize], old, &mut values)?;
                    Value::Either(option, values.into())
                }
            };
            if node.is_recorded {
                let random = self.random.get_or_insert_with(fixed_random);
                self.env.adjust(node, &mut value, random);
            }
            values.push(value);
        }
        self.env.unmet(block).is_none().then_some(())
    }

    fn spend(&mut self, atoms: usize) -> Option<()> {
        self.atoms_left = self.atoms_left.checked_sub(atoms)?;
        Some(())
    }

    fn bounds(&self, domain: &Domain) -> Option<Bounds> {
        domain
            .bounds(&self.env.names)
            .filter(|bounds| !bounds.is_empty())
    }

    fn length(
        &self,
        count: &Count,
        original: Option<&Value>,
        axis: usize,
        old: usize,
    ) -> Option<usize> {
        let is_it = |&(value, along, _): &(&Value, usize, usize)| {
            along == axis && original.is_some_and(|original| std::ptr::eq(value, original))
        };
        let wanted = self
            .edit
            .resize
            .filter(is_it)
            .map_or(old, |(.., length)| length);
        let length = count.bounds(&self.env.names)?.clamp(wanted as i128);
        usize::try_from(length)
            .ok()
            .filter(|&length| length <= self.atoms_left)
    }

    /// Clamps atoms. Those that index the lowered size keep pointing at the same elements.
    fn fit(&self, domain: &Domain, atoms: &mut [i128]) -> Option<()> {
        if atoms.is_empty() {
            return Some(());
        }
        let bounds = self.bounds(domain)?;
        let renumbering = match (self.lowered, domain) {
            (Some((slot, renumbering)), Domain::Numbers { high, .. })
                if high.uses(&|used| used == slot) =>
            {
                Some((
                    renumbering,
                    i128::from(bounds.high == self.env.names[slot].units),
                ))
            }
            _ => None,
        };
        for atom in atoms {
            if let Some((renumbering, base)) = renumbering
                && let Ok(index) = u64::try_from(atom.saturating_sub(base))
            {
                *atom = i128::from(renumbering.nearest(index)) + base;
            }
            *atom = domain.snap(bounds, *atom);
        }
        Some(())
    }

    fn scalar(
        &mut self,
        node: &Node,
        domain: &Domain,
        original: Option<&Value>,
        old: Option<i128>,
        is_edited: bool,
    ) -> Option<i128> {
        let mut atom = [old.unwrap_or(0)];
        if is_edited || self.spec.is_size(node) {
            atom[0] = domain.snap(self.bounds(domain)?, atom[0]);
        } else {
            self.fit(domain, &mut atom)?;
        }
        self.env.bind(self.spec, node, domain, atom[0]);
        if let Some(slot) = node.slot {
            self.origins[slot] = original.map(|value| value as *const Value);
            self.lowered.take_if(|(lowered, _)| *lowered == slot);
            let is_cut = self
                .edit
                .replace
                .first()
                .zip(original)
                .is_some_and(|((cut, _), own)| std::ptr::eq(*cut, own));
            if is_cut && self.spec.is_size(node) && self.edit.cut.kind != CutKind::Plain {
                let [old, new] =
                    [original?.atoms()[0], atom[0]].map(|size| size.clamp(0, 1 << 62) as u64);
                self.lowered = Some((slot, self.edit.cut.of(old, new)));
            }
        }
        Some(atom[0])
    }

    fn list(
        &mut self,
        domain: &Domain,
        order: Order,
        old: &[i128],
        length: usize,
    ) -> Option<Vec<i128>> {
        self.spend(length)?;
        if length == 0 {
            return Some(Vec::new());
        }
        let kept = self.edit.cut.of(old.len() as u64, length as u64);
        let mut atoms: Vec<i128> = (0..length)
            .map(|new| kept.source(new).map_or(0, |at| old[at]))
            .collect();
        let bounds = self.bounds(domain)?;
        match order {
            Order::Permutation => {
                let mut ranking: Vec<usize> = (0..length).collect();
                ranking.sort_by_key(|&index| atoms[index]);
                (ranking.into_iter().zip(bounds.low..))
                    .for_each(|(index, rank)| atoms[index] = rank);
            }
            Order::Parents => return Some(self.parents(old, length, bounds.low)),
            Order::Free { .. } => {
                if self.edit.cut.kind == CutKind::Absorb && domain.is_numeric() {
                    let heir = &mut atoms[(kept.gap_start as usize).min(length - 1)];
                    let lost = &old[kept.gap_start as usize..kept.gap_end as usize];
                    *heir = lost
                        .iter()
                        .fold(*heir, |total, &lost| total.saturating_add(lost));
                }
                self.fit(domain, &mut atoms)?;
                order.enforce(domain, bounds, &mut atoms)?;
            }
        }
        Some(atoms)
    }

    /// The children of a lost vertex go to its own parent.
    fn parents(&self, old: &[i128], length: usize, base: i128) -> Vec<i128> {
        let kept = self.edit.cut.of(old.len() as u64 + 1, length as u64 + 1);
        let mut stand_ins = vec![0; old.len() + 1];
        let mut parents = Vec::new();
        for (vertex, &parent) in (1..).zip(old) {
            let parent =
                stand_ins[parent.saturating_sub(base).clamp(0, vertex as i128 - 1) as usize];
            stand_ins[vertex] = parent;
            if kept.survives(vertex as u64) {
                stand_ins[vertex] = kept.nearest(vertex as u64);
                parents.extend((stand_ins[vertex] > 0).then_some(i128::from(parent) + base));
            }
        }
        parents.resize(length, base);
        parents
    }

    fn table(&mut self, table: &Table, original: Option<&Value>, old: &Cells) -> Option<Value> {
        let mut rows = self.length(&table.rows, original, 0, old.rows)?;
        let mut columns = self.length(&table.columns, original, 1, old.columns)?;
        if table.symmetric {
            let side = if rows == old.rows { columns } else { rows };
            rows = self.length(&table.rows, None, 0, side)?;
            columns = self.length(&table.columns, None, 1, side)?;
        }
        self.spend(rows.checked_mul(columns.max(1))?)?;
        let [kept_rows, kept_columns] = [(old.rows, rows), (old.columns, columns)]
            .map(|(old, new)| self.edit.cut.of(old as u64, new as u64));
        let atom = |at: usize| {
            Some(
                old.atoms[kept_rows.source(at / columns)? * old.columns
                    + kept_columns.source(at % columns)?],
            )
        };
        let atoms = (0..rows * columns)
            .map(|at| atom(at).unwrap_or(0))
            .collect();
        let mut cells = Cells {
            rows,
            columns,
            atoms,
        };
        self.fit(&table.cells, &mut cells.atoms)?;
        table.enforce(&mut cells, &self.env.names)?;
        Some(Value::Table(cells.into()))
    }

    fn graph(&mut self, graph: &Graph, original: Option<&Value>, old: &Edges) -> Option<Value> {
        let vertices = graph.vertices.eval(&self.env.names)?.whole()?;
        let mut draft = self.with_fewer_vertices(old, Vertex::try_from(vertices).ok()?);
        let wanted = self.length(&graph.edges, original, 0, draft.ends.len())?;
        if draft.vertices < old.vertices
            && let Count::Exact(Expr::Name(slot)) = graph.edges
            && !graph.vertices.uses(&|used| used == slot)
        {
            let mut gate = super::graph::EdgeChecker::new(graph.rules);
            let legal = draft
                .ends
                .iter()
                .filter(|&&ends| gate.admit(ends).is_ok())
                .count();
            self.edge_count_fix = self.origins[slot].map(|count| (count, legal as i128));
        } else if draft.vertices == old.vertices {
            // The cut edges go last, where they are taken back only to keep the graph connected.
            let kept = self.edit.cut.of(draft.ends.len() as u64, wanted as u64);
            let (start, lost) = (
                kept.gap_start as usize,
                (kept.gap_end - kept.gap_start) as usize,
            );
            draft.ends[start..].rotate_left(lost);
            draft.weights[start..].rotate_left(lost);
        }
        self.spend(wanted.checked_mul(2)?)?;
        let mut edges = graph
            .rules
            .allow(vertices, wanted)
            .then(|| complete(graph.rules, &draft, wanted))?;
        let sources = std::mem::take(&mut edges.weights);
        edges.weights = vec![0; sources.len() * graph.weights.len()];
        for (which, domain) in graph.weights.iter().enumerate() {
            let weight = |&source: &i128| match source {
                0 => 0,
                _ => old.weights_of(source as usize - 1)[which],
            };
            let mut column = Vec::from_iter(sources.iter().map(weight));
            self.fit(domain, &mut column)?;
            let places = edges
                .weights
                .iter_mut()
                .skip(which)
                .step_by(graph.weights.len());
            places
                .zip(column)
                .for_each(|(place, weight)| *place = weight);
        }
        Some(Value::Graph(edges.into()))
    }

    /// Contracts an edge at each lost vertex, or drops them all. In place of its weights, every
    /// edge gets its old number, from 1.
    fn with_fewer_vertices(&self, old: &Edges, vertices: Vertex) -> Edges {
        let kept = self.edit.cut.of(old.vertices, vertices);
        let mut merged = Components::default();
        let mut draft = Edges {
            vertices,
            ..Edges::default()
        };
        let mut is_contracted =
            |[a, b]: [Vertex; 2]| match [a, b].map(|end| kept.survives(merged.root(end))) {
                _ if self.edit.cut.kind == CutKind::Plain => false,
                [true, true] => false,
                [true, false] => merged.join(a, b),
                [false, _] => merged.join(b, a),
            };
        let left: Vec<usize> = (0..old.ends.len())
            .filter(|&edge| !is_contracted(old.ends[edge]))
            .collect();
        for edge in left {
            let ends = old.ends[edge].map(|end| merged.root(end));
            if ends.iter().all(|&end| kept.survives(end)) {
                draft.ends.push(ends.map(|end| kept.nearest(end)));
                draft.weights.push(edge as i128 + 1);
            }
        }
        draft
    }

    fn repeat(
        &mut self,
        node: &Node,
        repeat: &Repeat,
        original: Option<&Value>,
        old: &[Value],
    ) -> Option<Value> {
        let stride = repeat.body.nodes.len();
        let rounds = self.length(&repeat.count, original, 0, old.len() / stride)?;
        let kept = self.edit.cut.of((old.len() / stride) as u64, rounds as u64);
        let source = |round| {
            kept.source(round)
                .map_or(&[][..], |at| &old[at * stride..][..stride])
        };
        let mut columns = Vec::new();
        for (offset, item) in repeat.ruled_columns(self.spec, node) {
            let atom = |round| {
                let old = source(round).get(offset);
                old.map_or(0, |old| {
                    self.replaced
                        .get(&(old as *const Value))
                        .unwrap_or(old)
                        .atoms()[0]
                })
            };
            let mut atoms = Vec::from_iter((0..rounds).map(atom));
            self.fit(item.domain()?, &mut atoms)?;
            columns.push((item, atoms));
        }
        if !columns.is_empty() {
            let random = self.random.get_or_insert_with(fixed_random);
            self.env.adjust_columns(node, &mut columns, random);
        }
        let (mut values, mut seen) = (Vec::new(), SeenRounds::default());
        for round in 0..rounds {
            self.env.start_round(repeat, round);
            let totals = (!repeat.distinct.is_empty()).then(|| self.env.totals.clone());
            let outer = self.planned.len();
            self.planned
                .extend(columns.iter().map(|(item, atoms)| (item.id, atoms[round])));
            let repaired = self.block(&repeat.body, source(round), &mut values);
            self.planned.truncate(outer);
            repaired?;
            if let Some(totals) = totals {
                let row = values.split_off(round * stride);
                values.extend(self.make_new(repeat, row, &totals, &mut seen)?);
            }
            if repeat.looks_like_its_end(&values[round * stride..]) {
                return None;
            }
        }
        repeat.sort_rounds(&mut values);
        Some(Value::Repeat(values))
    }

    /// Changes a round until it differs from the earlier ones. `totals` are the sums before it.
    fn make_new(
        &mut self,
        repeat: &Repeat,
        mut row: Vec<Value>,
        totals: &[i128],
        seen: &mut SeenRounds,
    ) -> Option<Vec<Value>> {
        // The round's indices have been renumbered already.
        let lowered = self.lowered.take();
        for nudge in 0..NUDGES {
            let Err(offsets) = seen.admit(repeat, &row) else {
                self.lowered = lowered;
                return Some(row);
            };
            let random = self.random.get_or_insert_with(fixed_random);
            let (mut changed, mut repaired) = (row.clone(), Vec::new());
            let atoms = changed[random.pick(offsets)].atoms_mut();
            if let Some(atom) = atoms.get_mut(random.below(atoms.len().max(1))) {
                let step = 1 + random.any_size(1 << (nudge / 2));
                *atom = atom.saturating_add(random.pick(&[step, step, -step]));
            }
            self.env.totals.copy_from_slice(totals);
            if self.block(&repeat.body, &changed, &mut repaired).is_some() {
                row = repaired;
            }
        }
        None
    }
}
