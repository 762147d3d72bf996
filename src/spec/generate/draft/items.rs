//! Chooses the items that have many atoms: lists, tables and graphs.

use super::{Draft, Drawn, attempt_error};
use crate::spec::LARGEST_INPUT;
use crate::spec::expr::{Decimal, Expr};
use crate::spec::generate::cost::{self, Cost};
use crate::spec::generate::graphs::{self, Shape};
use crate::spec::generate::grids;
use crate::spec::generate::lists::Pattern;
use crate::spec::generate::plan::{Extreme, Strategy};
use crate::spec::solve;
use crate::spec::tree::{Bounds, Count, Domain, Graph, Node, Order, Table};
use crate::spec::value::{Cells, Edges, Vertex};

impl Draft<'_> {
    /// Chooses a length. If there is a choice, that many items of cost `each` fit in `room`.
    pub(super) fn length(
        &mut self,
        node: &Node,
        count: &Count,
        each: Cost,
        room: Cost,
        most: i128,
    ) -> Drawn<i128> {
        let bounds = count.bounds(&self.env.names);
        let bounds = bounds.ok_or_else(|| {
            attempt_error("this length is never a whole number from 0 up", &node.span)
        })?;
        if !count.is_range() {
            return Ok(bounds.low);
        }
        let high = self.scaled(bounds).clamp(most);
        let high = solve::highest(bounds.low, high, |length| {
            each.times(length)
                .fits(room.zip(Cost::default(), i128::max))
        });
        Ok(self.size(node, Bounds::new(bounds.low, high)))
    }

    fn each(&self, domain: Option<&Domain>, atoms: i128) -> Cost {
        let mut each = Cost::default();
        each.0[0] = domain
            .map_or(8, |domain| cost::atom_bytes(domain, &self.env.names))
            .saturating_mul(atoms);
        each
    }

    pub(super) fn atoms(
        &mut self,
        node: &Node,
        domain: &Domain,
        length: usize,
        distinct: bool,
    ) -> Drawn<Vec<i128>> {
        if length == 0 {
            return Ok(Vec::new());
        }
        let (style, legal) = (self.style(node), self.bounds(node, domain)?);
        let wanted = if node.holds_sizes || self.spec.is_size(node) {
            self.scaled(legal)
        } else {
            legal
        };
        let (bounds, unit) = self.reachable(domain, wanted, if distinct { 2 * length } else { 0 });
        let mut atoms = style.list(length, bounds, unit, self.random, &self.memory);
        if domain.step() > 1 {
            atoms
                .iter_mut()
                .for_each(|atom| *atom = domain.snap(legal, *atom));
        }
        if distinct {
            domain.make_distinct(&mut atoms, legal).ok_or_else(|| {
                attempt_error(
                    "there are too few values for so many distinct ones",
                    &node.span,
                )
            })?;
            if style.pattern == Pattern::Loose {
                self.random.shuffle(&mut atoms);
            }
            style.reorder(&mut atoms, self.random);
        }
        self.memory.list = atoms[..length.min(4096)].to_vec();
        Ok(atoms)
    }

    pub(super) fn list(
        &mut self,
        node: &Node,
        count: &Count,
        domain: &Domain,
        order: Order,
        room: Cost,
    ) -> Drawn<Vec<i128>> {
        let values = domain
            .bounds(&self.env.names)
            .filter(|_| matches!(order, Order::Free { distinct: true, .. }));
        let most = values.map_or(i128::MAX, |values| {
            values.width().min(1 << 100) as i128 / domain.step() + 1
        });
        let mut length = self.length(node, count, self.each(Some(domain), 1), room, most)?;
        let no_match = || attempt_error("no text of this length matches the pattern", &node.span);
        if (node.is_recorded || node.pattern.is_some())
            && let (Some(allowed), Ok(wanted)) =
                (count.bounds(&self.env.names), usize::try_from(length))
        {
            length = self
                .env
                .adjust_length(node, allowed, wanted)
                .ok_or_else(no_match)? as i128;
        }
        let length = self.claim(node, length, Some(domain))?;
        let base = domain
            .bounds(&self.env.names)
            .map_or(0, |bounds| bounds.low);
        Ok(match order {
            Order::Permutation => self.style(node).permutation(length, base, self.random),
            Order::Parents => {
                let parents = Shape::choose(self.graph_extreme(), self.random)
                    .parents(length + 1, self.random);
                parents
                    .into_iter()
                    .map(|parent| parent as i128 + base)
                    .collect()
            }
            Order::Free { distinct, .. } => {
                let mut atoms = self.atoms(node, domain, length, distinct)?;
                order.sort(&mut atoms);
                if let Some(pattern) = &node.pattern {
                    pattern
                        .conform(&mut atoms, Some(self.random))
                        .ok_or_else(no_match)?;
                }
                atoms
            }
        })
    }

    pub(super) fn table(&mut self, node: &Node, table: &Table, room: Cost) -> Drawn<Cells> {
        let domain = Some(&table.cells);
        let narrowest = table
            .columns
            .bounds(&self.env.names)
            .map_or(1, |bounds| bounds.low.max(1));
        let squarish = if table.columns.is_range() && self.random.one_in(2) {
            (room.0[0].max(0) / 8).isqrt()
        } else {
            i128::MAX
        };
        let squarish = match table.symmetric {
            true => (room.0[0].max(0) / self.each(domain, 1).0[0]).isqrt(),
            false => squarish,
        };
        let rows = self.length(
            node,
            &table.rows,
            self.each(domain, narrowest),
            room,
            squarish,
        )?;
        self.node_choices[node.id].take_if(|_| table.rows.is_range());
        let mut columns = self.length(
            node,
            &table.columns,
            self.each(domain, rows.max(1)),
            room,
            i128::MAX,
        )?;
        if let Some(allowed) = table
            .columns
            .bounds(&self.env.names)
            .filter(|_| table.symmetric)
        {
            columns = allowed.clamp(rows);
        }
        self.claim(node, rows.saturating_mul(columns.max(1)), domain)?;
        let (rows, columns) = (rows as usize, columns.min(LARGEST_INPUT as i128) as usize);
        let mut cells = Cells {
            rows,
            columns,
            atoms: Vec::new(),
        };
        if let Domain::Symbols(symbols) = &table.cells {
            let free = symbols.len() - table.once.len();
            cells = grids::paint(
                table,
                [rows, columns],
                free,
                self.plan,
                self.extreme,
                self.random,
            );
        } else if self.extreme.is_none()
            && self.plan.strategy == Strategy::Swarm
            && rows * columns > 0
            && !table.distinct
            && self.random.one_in(4)
        {
            let palette = self.atoms(node, &table.cells, 4, false)?;
            cells = grids::paint(
                table,
                [rows, columns],
                palette.len(),
                self.plan,
                None,
                self.random,
            );
            cells
                .atoms
                .iter_mut()
                .for_each(|atom| *atom = palette[*atom as usize]);
        } else {
            cells.atoms = self.atoms(node, &table.cells, rows * columns, table.distinct)?;
        }
        if let Some(size_level) = self.level_of_values().filter(|_| table.falls) {
            let area = cells.atoms.len();
            let filled = size_level.within(Bounds::new(0, area as i128)) as usize;
            cells.atoms[..area - filled].fill(0);
        }
        let why = match table.symmetric {
            true => "a symmetric table needs as many rows as columns",
            false => "the grid has too few cells for the characters that must appear once",
        };
        (table.enforce(&mut cells, &self.env.names))
            .ok_or_else(|| attempt_error(why, &node.span))?;
        Ok(cells)
    }

    fn graph_extreme(&self) -> Option<Extreme> {
        self.extreme
            .or((self.plan.strategy == Strategy::Uniform).then_some(Extreme::Scattered))
    }

    pub(super) fn graph(&mut self, node: &Node, graph: &Graph, room: Cost) -> Drawn<Edges> {
        let impossible =
            || attempt_error("no such graph has this many vertices and edges", &node.span);
        let vertices = graph
            .vertices
            .eval(&self.env.names)
            .and_then(Decimal::whole)
            .ok_or_else(impossible)?;
        let capacity = graph
            .rules
            .capacity(&Expr::int(vertices))
            .eval(&[])
            .ok_or_else(impossible)?;
        let mut edges =
            self.length(node, &graph.edges, self.each(None, 3), room, capacity.units)?;
        if graph.rules.connected
            && let Some(allowed) = graph.edges.bounds(&self.env.names)
        {
            edges = allowed.clamp(edges.max(vertices - 1));
        }
        let edges = self.claim(node, edges.saturating_mul(2), None)? / 2;
        if !graph.rules.allow(vertices, edges) {
            return Err(impossible());
        }
        let mut drawn = graphs::graph(
            graph.rules,
            vertices as Vertex,
            edges,
            self.graph_extreme(),
            self.random,
        );
        let mut columns = Vec::new();
        for domain in &graph.weights {
            self.claim(node, edges as i128, Some(domain))?;
            columns.push(self.atoms(node, domain, edges, false)?);
        }
        drawn.weights = match &mut columns[..] {
            [only] => std::mem::take(only),
            _ => (0..edges)
                .flat_map(|edge| columns.iter().map(move |it| it[edge]))
                .collect(),
        };
        Ok(drawn)
    }
}
