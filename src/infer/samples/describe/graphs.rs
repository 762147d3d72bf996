//! Describes lines that start with two numbers as the edges of a tree or a graph.

use super::Writer;
use super::column::{Class, Column, Rows};
use super::{bounds, guess};
use crate::infer::draft::{Item, Kind, Origin, Promise, Range, formula};
use crate::infer::samples::shape::{Length, Var, Visit};
use crate::spec::Expr;
use crate::spec::GraphRules;
use crate::spec::{Components, EdgeChecker};

/// What it is worth that two columns are the ends of edges.
const EDGES: f32 = 6.0;

/// One occurrence of the block, with its vertices numbered from 0.
struct Graph {
    size: i128,
    edges: Vec<[u64; 2]>,
}

impl Graph {
    fn read(rows: &[Visit], vertices: Var, base: i128) -> Self {
        let ends =
            |row: &Visit| [0, 1].map(|at| (row.tokens[at].integer().unwrap_or(0) - base) as u64);
        Self {
            size: rows[0].values[vertices].unwrap_or(0),
            edges: rows.iter().map(ends).collect(),
        }
    }

    fn keeps(&self, rules: GraphRules) -> bool {
        let mut gate = EdgeChecker::new(rules);
        self.edges.iter().all(|&ends| gate.admit(ends).is_ok())
    }

    fn is_connected(&self) -> bool {
        let mut components = Components::default();
        let joins = (self.edges.iter()).filter(|[from, to]| components.join(*from, *to));
        joins.count() as i128 + 1 >= self.size
    }
}

/// What all the occurrences show, taken as graphs.
struct Evidence {
    graphs: Vec<Graph>,
    /// There is one edge fewer than there are vertices.
    is_tree_count: bool,
    is_tree: bool,
    is_ordered: bool,
    is_connected: bool,
    has_loops: bool,
    /// There are enough edges that a regularity is no chance.
    is_ample: bool,
}

impl Evidence {
    fn gather(rows: &Rows, vertices: Var, base: i128, is_tree_count: bool) -> Self {
        let graphs = Vec::from_iter(
            rows.groups
                .iter()
                .map(|group| Graph::read(group, vertices, base)),
        );
        let keeps = |rules| graphs.iter().all(|graph| graph.keeps(rules));
        let simple = GraphRules::default();
        Self {
            is_tree_count,
            is_tree: is_tree_count
                && keeps(GraphRules {
                    acyclic: true,
                    ..simple
                }),
            is_ordered: (graphs.iter().flat_map(|graph| &graph.edges)).all(|[from, to]| from <= to),
            is_connected: graphs.iter().all(Graph::is_connected),
            has_loops: !keeps(GraphRules {
                multi: true,
                ..simple
            }),
            is_ample: rows.visits.len() >= 4,
            graphs,
        }
    }

    fn keeps(&self, rules: GraphRules) -> bool {
        self.graphs.iter().all(|graph| graph.keeps(rules))
    }

    fn largest_size(&self) -> i128 {
        (self.graphs.iter().map(|graph| graph.size).max()).unwrap_or(0)
    }

    /// Whether the pairs are more likely edges than ranges or queries.
    fn is_believable(&self, first: &Column, weights: usize, follows_list: bool) -> bool {
        let simple = GraphRules::default();
        let is_coded = first.integers().iter().all(|&code| code <= 2) && weights > 0;
        let is_spanning_tree = self.is_connected
            && self.is_ample
            && self.keeps(GraphRules {
                acyclic: true,
                ..simple
            });
        // After a list of that size, such pairs are ranges or queries on it, unless they span it.
        let is_about_a_list = follows_list
            && !is_spanning_tree
            && (self.is_ordered || self.has_loops || is_coded || !self.is_connected);
        let is_queries = is_coded
            && (self.has_loops || !self.keeps(simple))
            && self.is_ample
            && self.largest_size() > 3;
        self.is_tree
            || !(self.is_tree_count
                || is_queries
                || is_about_a_list
                || (self.has_loops && self.is_ordered)
                || weights > 2
                || (weights == 2 && (self.has_loops || !self.is_connected || !self.is_ample)))
    }
}

impl Writer {
    /// `weights` is the number of columns after the two ends.
    pub(super) fn edges(
        &mut self,
        count: Length,
        rounds: &Range,
        weights: usize,
        rows: &Rows,
    ) -> Option<Item> {
        let ends = [rows.column(0), rows.column(1)];
        let lowest = ends.iter().flat_map(Column::integers).min();
        let base = lowest.filter(|&low| low >= 0)?.min(1);
        let Length::Linear {
            var: counted,
            times: 1,
            plus,
        } = count
        else {
            return None;
        };
        let is_tree_count = plus == -1;
        let vertices = self.vertex_count(count, counted, is_tree_count, &ends, base)?;
        if self.are_cells(counted, &ends) {
            return None;
        }
        let evidence = Evidence::gather(rows, vertices, base, is_tree_count);
        if !evidence.is_believable(&ends[0], weights, self.role_so_far(vertices).has_elements) {
            return None;
        }
        // A weight cannot be just any word.
        let is_weight = |column: Column| match column.class() {
            Some(Class::Words) => guess::vocabulary(&column.tokens).is_some(),
            class => class.is_some(),
        };
        ((2..2 + weights).all(|at| is_weight(rows.column(at)))).then_some(())?;

        self.bits += 2.0 + 3.0 * (2 + weights) as f32 - EDGES;
        let role = self.role_mut(vertices);
        (role.is_size, role.has_elements, role.least) = (true, true, role.least.max(2));
        self.role_mut(counted).counts_edges = counted != vertices;
        self.role_mut(counted).reach = bounds::size_limit(evidence.largest_size());
        self.counts_from_zero |= base == 0;
        let mut graph = self.graph(&evidence);
        let size = self.name(vertices);
        let last = formula::offset(size.clone(), base - 1);
        graph.values = Some(Range::new(Expr::int(base), last));
        graph.counts = vec![Range::exactly(size)];
        graph
            .counts
            .extend((!evidence.is_tree).then(|| rounds.clone()));
        let weights = (2..2 + weights).filter_map(|at| self.anything(&rows.column(at)));
        graph.inner = vec![vec![weights.collect()]];
        Some(graph)
    }

    /// After `rows columns count`, pairs that keep to the first two are the cells of a board.
    fn are_cells(&self, counted: Var, ends: &[Column; 2]) -> bool {
        let is_side = |var: Var, column: &Column| {
            self.scope[var].line == self.scope[counted].line
                && !self.role_so_far(var).is_size
                && column.always(var, |place, side| place <= side)
        };
        counted >= 2 && is_side(counted - 2, &ends[0]) && is_side(counted - 1, &ends[1])
    }

    /// The variable that counts the vertices. `counted` is the one in the `count` of edges.
    fn vertex_count(
        &self,
        count: Length,
        counted: Var,
        is_tree_count: bool,
        ends: &[Column; 2],
        base: i128,
    ) -> Option<Var> {
        let could_count = |&var: &Var| {
            var < self.scope.len()
                && count != Length::of(var)
                && (!is_tree_count || var == counted)
                && !self.role(var).counts_tests
                && !self.role_so_far(var).counts_edges
                && !self.scope[var].is_index
        };
        let holds_all = |&var: &Var| {
            (ends.iter()).all(|column| column.always(var, |end, size| end - base < size))
        };
        // The number of vertices mostly stands just before the number of edges.
        let near = [counted.wrapping_sub(1), counted, 0];
        near.into_iter().filter(could_count).find(holds_all)
    }

    /// A tree or a graph, with the promises that the evidence calls for.
    fn graph(&mut self, evidence: &Evidence) -> Item {
        let looped = GraphRules {
            loops: true,
            ..GraphRules::default()
        };
        let has_twins = !evidence.keeps(GraphRules {
            directed: true,
            ..looped
        });
        let is_directed = !evidence.is_tree && !evidence.keeps(looped) && !has_twins;
        let is_connected = !evidence.is_tree && evidence.is_connected && self.is_bold;
        let is_ordered = evidence.is_ordered && self.is_bold && evidence.is_ample;
        let (kind, note) = match evidence.is_tree {
            true => (Kind::Tree, "a tree"),
            false => (Kind::Graph { is_directed }, "a graph"),
        };
        let mut graph = Item::new(kind, &self.label("g"));
        graph.notes.push(note.to_owned());
        for (promise, holds, chance) in [
            (Promise::Connected, is_connected, 0.5),
            (Promise::Ordered, is_ordered, 0.7),
            (
                Promise::NoRepeatedEdges,
                !evidence.is_tree && !has_twins,
                0.35,
            ),
            (
                Promise::NoLoops,
                !evidence.is_tree && !evidence.has_loops,
                0.2,
            ),
        ] {
            if holds {
                graph.promise(promise, Origin::Samples, chance);
            }
        }
        graph
    }
}
