//! Reads the items that take whole lines: grids, matrices and graphs.

use rustc_hash::FxHashSet;

use super::super::expr::Expr;
use super::super::graph::{EdgeChecker, MOST_VERTICES, topological_order};
use super::super::tree::{Bounds, Count, Domain, Graph, Node, Table};
use super::super::value::{Cells, Edges, Vertex};
use super::cursor::{Cursor, Read, Wanted};
use super::{NOT_DISTINCT, Reader, Violation, to_length};

fn asymmetry(table: &Table, cells: &Cells, place: usize) -> Option<String> {
    let mirror = table.mirror(place, cells.columns)?;
    let [row, column] = [mirror / cells.columns + 1, mirror % cells.columns + 1];
    (cells.atoms[mirror] != cells.atoms[place]).then(|| {
        format!("expected a symmetric table, but this differs from row {row}, column {column}")
    })
}

impl<'a> Reader<'a> {
    /// For a range, the lines from here on that are as wide as the first.
    fn line_count(&mut self, count: &Count, width: impl Fn(&Cursor) -> usize) -> Read<usize> {
        let allowed = self.length(count)?;
        if !count.is_range() {
            return Ok(to_length(allowed.low));
        }
        let (mut ahead, first, mut alike) = (self.cursor, width(&self.cursor), 0);
        while (alike as i128) < allowed.high && !ahead.is_done() && width(&ahead) == first {
            ahead.skip_line();
            alike += 1;
        }
        self.spend(alike)?;
        Ok(self.guess(allowed, alike))
    }

    pub(super) fn table(&mut self, node: &'a Node, table: &'a Table) -> Read<Cells> {
        let wanted = self.wanted(&table.cells, node.label.as_deref())?;
        let width = |line: &Cursor| match &table.cells {
            Domain::Symbols(symbols) if symbols.contains(&' ') => line.rest().chars().count(),
            Domain::Symbols(_) => line.rest().trim().chars().count(),
            _ => line.tokens().count(),
        };
        let rows = self.line_count(&table.rows, width)?;
        let columns = to_length(
            self.length(&table.columns)?
                .clamp(width(&self.cursor) as i128),
        );
        let mut cells = Cells {
            rows,
            columns,
            atoms: Vec::new(),
        };
        let (start, mut met) = (self.cursor.at, Vec::new());
        if table.symmetric && self.checks_values && rows != columns {
            let message = format!("expected a square, found {rows} rows and {columns} columns");
            return Err(Violation::new(message, start..start));
        }
        let has_rules = table.symmetric || table.diagonal.is_some() || table.distinct;
        let mut seen = FxHashSet::default();
        for _ in 0..rows {
            self.spend(1)?;
            if let Domain::Symbols(symbols) = &table.cells {
                let length = Bounds::new(columns as i128, columns as i128);
                self.cursor
                    .word(&wanted, symbols, length, &mut cells.atoms)?;
                if self.checks_values {
                    self.check_row(table, symbols, &cells, &mut met)?;
                }
            } else if has_rules && self.checks_values {
                for _ in 0..columns {
                    let place = cells.atoms.len();
                    let fixed = table
                        .fixed(place, columns)
                        .map(|atom| Bounds::new(atom, atom));
                    let label = fixed.and(Some("the diagonal")).or(wanted.label);
                    let bounds = fixed.or(wanted.bounds);
                    cells.atoms.push(self.cursor.atom(&Wanted {
                        bounds,
                        label,
                        ..wanted
                    })?);
                    let is_repeat = table.distinct && !seen.insert(cells.atoms[place]);
                    let breach = is_repeat.then(|| NOT_DISTINCT.to_owned());
                    if let Some(message) = breach.or_else(|| asymmetry(table, &cells, place)) {
                        return Err(self.cursor.since(self.cursor.atom_start, message));
                    }
                }
            } else {
                for _ in 0..columns {
                    cells.atoms.push(self.cursor.atom(&wanted)?);
                }
            }
            self.cursor.end_line()?;
        }
        match (
            table.once.iter().find(|symbol| !met.contains(symbol)),
            &table.cells,
        ) {
            (Some(&missing), Domain::Symbols(symbols)) if self.checks_values => {
                let message = format!(
                    "expected one \"{}\" in this grid, found none",
                    symbols[missing as usize]
                );
                Err(Violation::new(message, start..start))
            }
            _ => Ok(cells),
        }
    }

    /// Checks the row that was just read against those above it.
    fn check_row(
        &self,
        table: &Table,
        symbols: &[char],
        cells: &Cells,
        met: &mut Vec<i128>,
    ) -> Read<()> {
        let mut at = self.cursor.atom_start;
        for index in cells.atoms.len() - cells.columns..cells.atoms.len() {
            let (atom, above) = (cells.atoms[index], index.checked_sub(cells.columns));
            let symbol = symbols[atom as usize];
            let span = at..at + symbol.len_utf8();
            at = span.end;
            if table.falls && atom == 0 && above.is_some_and(|above| cells.atoms[above] != 0) {
                let message =
                    format!("expected a filled cell under a filled one, found \"{symbol}\"");
                return Err(Violation::new(message, span));
            }
            if let Some(fixed) = table.fixed(index, cells.columns).filter(|&it| it != atom) {
                let fixed = symbols[fixed as usize];
                let message = format!("expected \"{fixed}\" on the diagonal, found \"{symbol}\"");
                return Err(Violation::new(message, span));
            }
            if let Some(message) = asymmetry(table, cells, index) {
                return Err(Violation::new(message, span));
            }
            if table.once.contains(&atom) {
                if met.contains(&atom) {
                    return Err(Violation::new(
                        format!("expected one \"{symbol}\", found a second"),
                        span,
                    ));
                }
                met.push(atom);
            }
        }
        Ok(())
    }

    pub(super) fn graph(&mut self, graph: &'a Graph) -> Read<Edges> {
        let vertex = Domain::Numbers {
            low: Expr::int(graph.base),
            high: Expr::int(MOST_VERTICES),
            digits: None,
            step: None,
        };
        let vertices = graph.vertices.eval(&self.env.names).and_then(|n| n.whole());
        let vertices = vertices.filter(|n| (0..=MOST_VERTICES).contains(n));
        let vertices = vertices.ok_or_else(|| self.uncomputable("number of vertices"))?;
        let end = Wanted {
            domain: &vertex,
            bounds: self
                .checks_values
                .then(|| Bounds::new(graph.base, graph.base + vertices - 1)),
            label: Some("a vertex"),
        };
        let weights = (graph.weights.iter()).map(|domain| self.wanted(domain, Some("a weight")));
        let weights = weights.collect::<Read<Vec<_>>>()?;
        let mut edges = Edges {
            vertices: vertices as Vertex,
            ..Edges::default()
        };
        let (first, mut gate, mut joins) = (self.cursor.at, EdgeChecker::new(graph.rules), 0);
        for _ in 0..self.line_count(&graph.edges, |line| line.tokens().count())? {
            let start = self.cursor.at;
            let ends = [self.cursor.atom(&end)?, self.cursor.atom(&end)?];
            let ends = ends.map(|end| end.wrapping_sub(graph.base) as Vertex);
            if self.checks_values {
                let admitted = gate
                    .admit(ends)
                    .map_err(|why| self.cursor.since(start, format!("this edge {why}")));
                joins += i128::from(admitted?);
            }
            edges.ends.push(ends);
            for weight in &weights {
                edges.weights.push(self.cursor.atom(weight)?);
            }
            self.cursor.end_line()?;
        }
        let rules = graph.rules;
        let message = if !self.checks_values {
            return Ok(edges);
        } else if rules.connected && joins + 1 < vertices {
            format!(
                "expected a connected graph, found {} components",
                vertices - joins
            )
        } else if rules.directed && rules.acyclic && !topological_order(&edges.ends).1 {
            "expected an acyclic graph, found a cycle".to_owned()
        } else {
            return Ok(edges);
        };
        Err(Violation::new(message, first..first))
    }
}
