//! The rules of a graph, as reading, repairing and generating all need them.
//!
//! Nothing here allocates for each vertex: a graph may have a billion, and five edges.

use rustc_hash::{FxHashMap, FxHashSet};

use super::expr::{Expr, Op};
use super::tree::GraphRules;
use super::value::{Edges, Vertex};

pub const MOST_VERTICES: i128 = 1 << 60;

#[derive(Default)]
pub struct Components {
    parents: FxHashMap<Vertex, Vertex>,
}

impl Components {
    pub fn root(&mut self, mut vertex: Vertex) -> Vertex {
        while let Some(&parent) = self.parents.get(&vertex) {
            let Some(&above) = self.parents.get(&parent) else {
                return parent;
            };
            self.parents.insert(vertex, above);
            vertex = above;
        }
        vertex
    }

    /// False if they were joined already. The root of `kept` stays a root.
    pub fn join(&mut self, kept: Vertex, other: Vertex) -> bool {
        let (kept, other) = (self.root(kept), self.root(other));
        kept != other && self.parents.insert(other, kept).is_none()
    }
}

/// Checks edges against the rules, one at a time. Directed cycles are left to `topological_order`.
pub struct EdgeChecker {
    rules: GraphRules,
    seen: FxHashSet<[Vertex; 2]>,
    pub components: Components,
}

impl EdgeChecker {
    pub fn new(rules: GraphRules) -> Self {
        Self {
            rules,
            seen: FxHashSet::default(),
            components: Components::default(),
        }
    }

    /// Whether the edge joins two components, where the rules care; or why it is not allowed.
    pub fn admit(&mut self, [from, to]: [Vertex; 2]) -> Result<bool, &'static str> {
        let rules = self.rules;
        if from == to && !rules.loops {
            return Err("is a loop");
        }
        if from > to && rules.ordered {
            return Err("names its higher vertex first");
        }
        let key = if rules.directed {
            [from, to]
        } else {
            [from.min(to), from.max(to)]
        };
        if !rules.multi && !rules.is_forest() && !self.seen.insert(key) {
            return Err("is given twice");
        }
        let joins = (rules.connected || rules.is_forest()) && self.components.join(from, to);
        if rules.is_forest() && !joins {
            return Err("closes a cycle");
        }
        Ok(joins)
    }
}

impl GraphRules {
    pub fn is_forest(self) -> bool {
        self.acyclic && !self.directed
    }

    /// The most edges that so many vertices can have.
    pub fn capacity(self, vertices: &Expr) -> Expr {
        let (n, int) = (vertices.clone(), Expr::int);
        let others = n.clone().with(Op::Subtract, int(1)).with(Op::Max, int(0));
        if self.is_forest() {
            return others;
        }
        let ways = if self.directed && !self.acyclic && !self.ordered {
            1
        } else {
            2
        };
        let mut pairs = n
            .clone()
            .with(Op::Multiply, others)
            .with(Op::Divide, int(ways));
        if self.loops {
            pairs = pairs.with(Op::Add, n);
        }
        match self.multi {
            true => pairs
                .with(Op::Min, int(1))
                .with(Op::Multiply, int(MOST_VERTICES)),
            false => pairs,
        }
    }

    pub fn allow(self, vertices: i128, edges: usize) -> bool {
        let edges = edges as i128;
        (0..=MOST_VERTICES).contains(&vertices)
            && (self.capacity(&Expr::int(vertices)).eval(&[]))
                .is_some_and(|most| edges <= most.units)
            && (!self.connected || vertices <= edges + 1)
    }
}

/// The vertices that have edges and that no cycle leads to, each before its successors; and
/// whether that is all of them.
pub fn topological_order(ends: &[[Vertex; 2]]) -> (Vec<Vertex>, bool) {
    let mut sorted = ends.to_vec();
    sorted.sort_unstable();
    let mut waiting: FxHashMap<Vertex, usize> = FxHashMap::default();
    for &[from, to] in ends {
        waiting.entry(from).or_default();
        *waiting.entry(to).or_default() += 1;
    }
    let mut order: Vec<Vertex> = sorted
        .iter()
        .map(|[from, _]| *from)
        .filter(|v| waiting[v] == 0)
        .collect();
    order.dedup();
    let mut next = 0;
    while let Some(&vertex) = order.get(next) {
        let first = sorted.partition_point(|[from, _]| *from < vertex);
        for [_, to] in sorted[first..]
            .iter()
            .take_while(|[from, _]| *from == vertex)
        {
            let left = waiting.entry(*to).or_default();
            *left -= 1;
            order.extend((*left == 0).then_some(*to));
        }
        next += 1;
    }
    let is_complete = order.len() == waiting.len();
    (order, is_complete)
}

/// Makes `wanted` legal edges, keeping as many of the draft's as it can, in their order.
/// `rules.allow` must hold. Added edges get the weight 0.
pub fn complete(rules: GraphRules, draft: &Edges, wanted: usize) -> Edges {
    let vertices = draft.vertices;
    let is_dag = rules.directed && rules.acyclic && !rules.ordered;
    let order = if is_dag {
        topological_order(&draft.ends).0
    } else {
        Vec::new()
    };
    let ranks: FxHashMap<Vertex, usize> = order.into_iter().zip(0..).collect();
    let rank = |vertex: Vertex| (ranks.get(&vertex).copied().unwrap_or(usize::MAX), vertex);
    let oriented =
        |[from, to]: [Vertex; 2]| match (is_dag || rules.ordered) && rank(from) > rank(to) {
            true => [to, from],
            false => [from, to],
        };

    let mut gate = EdgeChecker::new(rules);
    let mut edges = Edges {
        vertices,
        ..Edges::default()
    };
    let mut spare = wanted
        - if rules.connected {
            vertices.saturating_sub(1) as usize
        } else {
            0
        };
    let mut offer = |gate: &mut EdgeChecker, ends: [Vertex; 2], weight: i128| {
        let ends = oriented(ends);
        let is_needed =
            rules.connected && gate.components.root(ends[0]) != gate.components.root(ends[1]);
        if (is_needed || spare > 0) && gate.admit(ends).is_ok() {
            spare -= usize::from(!is_needed);
            edges.ends.push(ends);
            edges.weights.push(weight);
        }
        edges.ends.len() < wanted
    };
    let mut has_room = wanted > 0;
    for (index, &ends) in draft.ends.iter().enumerate() {
        if ends[0].max(ends[1]) < vertices {
            has_room = offer(
                &mut gate,
                ends,
                draft.weights.get(index).copied().unwrap_or(0),
            );
        }
    }
    // Neighbours come first, which connects whatever is still apart.
    let apart = (1..vertices).chain([0]);
    let pairs = apart.flat_map(|gap| (gap..vertices).map(move |to| [to - gap, to]));
    let reversed = pairs
        .clone()
        .filter(|_| rules.directed)
        .map(|[from, to]| [to, from]);
    let mut fillers = pairs.chain(reversed).cycle();
    while has_room && let Some(ends) = fillers.next() {
        has_room = offer(&mut gate, ends, 0);
    }
    edges
}
