//! Describes lines that start with two numbers as the edges of a tree or a graph.

use super::Writer;
use super::column::{Column, Rows};
use super::guess;
use crate::spec::graph::{Components, EdgeChecker};
use crate::spec::infer::shape::{Length, Var, Visit};
use crate::spec::tree::GraphRules;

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
                || weights > 1)
    }
}

impl Writer {
    /// `weights` is the number of columns after the two ends.
    pub(super) fn edges(
        &mut self,
        count: Length,
        rounds: &str,
        weights: usize,
        rows: &Rows,
    ) -> Option<String> {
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
        let evidence = Evidence::gather(rows, vertices, base, is_tree_count);
        if !evidence.is_believable(&ends[0], weights, self.role_so_far(vertices).has_elements) {
            return None;
        }
        (2..2 + weights).try_for_each(|at| rows.column(at).class().map(drop))?;

        self.bits += 2.0 + 3.0 * (2 + weights) as f32 - EDGES;
        let role = self.role_mut(vertices);
        (role.is_size, role.has_elements, role.least) = (true, true, role.least.max(2));
        self.role_mut(counted).reach = guess::size_limit(evidence.largest_size());
        let name = self.scope[vertices].name.clone();
        let mut options = self.graph_options(&evidence);
        self.counts_from_zero |= base == 0;
        options.extend((base == 0).then(|| "base = 0".to_owned()));
        let weights: Vec<String> = (2..2 + weights)
            .filter_map(|at| self.anything("weight", &rows.column(at)))
            .collect();
        match &weights[..] {
            [] => {}
            [one] => options.push(format!("weight = {one}")),
            // A tree has room for one weight, so this one is written out: each vertex after its parent.
            several => return Some(self.tree_with_records(&name, base, several)),
        }
        let options: String = options.iter().map(|option| format!(", {option}")).collect();
        Some(if evidence.is_tree {
            format!("tree({name}{options})")
        } else {
            format!("graph({name}, {rounds}{options})")
        })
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
                && !self.scope[var].is_index
        };
        let holds_all = |&var: &Var| {
            (ends.iter()).all(|column| column.always(var, |end, size| end - base < size))
        };
        // The number of vertices mostly stands just before the number of edges.
        let near = [counted.wrapping_sub(1), counted, 0];
        near.into_iter().filter(could_count).find(holds_all)
    }

    /// The options that the evidence calls for. Notes those that are guesses.
    fn graph_options(&mut self, evidence: &Evidence) -> Vec<String> {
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
        let kind = if evidence.is_tree {
            "a tree"
        } else if has_twins || evidence.has_loops {
            "a graph"
        } else {
            "a simple graph"
        };
        self.guesses.push(kind.to_owned());
        self.guesses
            .extend(is_connected.then(|| "connected".to_owned()));
        self.guesses
            .extend(is_ordered.then(|| "ordered".to_owned()));
        let options = [
            ("directed", is_directed),
            ("connected", is_connected),
            ("multi", has_twins),
            ("loops", evidence.has_loops),
            ("ordered", is_ordered),
        ];
        let held = options.into_iter().filter(|(_, holds)| *holds);
        held.map(|(option, _)| option.to_owned()).collect()
    }

    fn tree_with_records(&mut self, vertices: &str, base: i128, weights: &[String]) -> String {
        let last = if base == 0 {
            format!("{vertices} - 1")
        } else {
            vertices.to_owned()
        };
        self.guesses.retain(|guess| guess.starts_with("weight"));
        self.guesses
            .push("the samples show a tree, which this line cannot promise".to_owned());
        format!(
            "repeat {vertices} - 1 {{ int({base}, {last})  int({base}, {last})  {} }}",
            weights.join("  ")
        )
    }
}
