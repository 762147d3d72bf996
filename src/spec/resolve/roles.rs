//! Works out what each name is for, which guides generating and shrinking.

use super::super::expr::{Expr, Op};
use super::super::tree::{Block, Count, Domain, Kind, Name, Node, Order, Spec};

pub(super) fn assign(spec: &mut Spec) {
    let nodes = spec.body.all_nodes();
    // Backwards, so that a name which only bounds a size from below is a size too.
    for node in nodes.iter().rev() {
        let mut sizes: Vec<&Expr> = node.counts().into_iter().flat_map(Count::ends).collect();
        match &node.kind {
            Kind::Graph(graph) => sizes.push(&graph.vertices),
            Kind::Scalar(Domain::Numbers { low, .. }) if spec.is_size(node) => sizes.push(low),
            _ => {}
        }
        for slot in sizes.into_iter().flat_map(Expr::slots) {
            spec.names[slot].is_size = true;
        }
    }
    if let [first, second] = &spec.body.nodes[..]
        && let (Some(slot), Kind::Repeat(repeat)) = (first.slot, &second.kind)
        && repeat
            .body
            .all_nodes()
            .iter()
            .any(|node| !node.counts().is_empty())
    {
        let is_it = |used| used == slot;
        let uses_it = |node: &&Node| {
            let mut ends = node.counts().into_iter().flat_map(Count::ends);
            ends.any(|end| end.uses(&is_it)) || node.domain().is_some_and(|d| d.uses(&is_it))
        };
        let has_own_size =
            |node: &&Node| spec.is_size(node) || node.counts().iter().any(|c| c.is_range());
        let inner = repeat.body.all_nodes();
        spec.names[slot].counts_tests =
            !inner.iter().any(uses_it) && inner.iter().any(has_own_size);
    }
    attach_conditions(&spec.body, &mut spec.names);
}

fn attach_conditions(block: &Block, names: &mut [Name]) {
    let stated = block
        .requirements
        .iter()
        .map(|(condition, _)| condition.clone());
    let mut waiting: Vec<Expr> = stated.chain(block.nodes.iter().flat_map(implied)).collect();
    while let Some(condition) = waiting.pop() {
        match condition {
            Expr::Binary(Op::And, sides) => waiting.extend(*sides),
            _ => {
                let last = condition.slots().into_iter().max();
                if let Some(slot) =
                    last.filter(|_| block.nodes.iter().any(|node| node.slot == last))
                {
                    names[slot].conditions.push(condition);
                }
            }
        }
    }
    for inner in block.nodes.iter().flat_map(Node::blocks) {
        attach_conditions(inner, names);
    }
}

/// What must hold of earlier names for the node to have any value at all.
fn implied(node: &Node) -> Vec<Expr> {
    let at_most = |a: &Expr, b: &Expr| a.clone().with(Op::AtMost, b.clone());
    let plus = |a: &Expr, b: i128| a.clone().with(Op::Add, Expr::int(b));
    let mut conditions = Vec::new();
    for count in node.counts() {
        let [low, high] = count.ends();
        if !matches!(count, Count::Exact(Expr::Name(_))) {
            conditions.push(at_most(&low.clone().with(Op::Max, Expr::int(0)), high));
        }
    }
    match &node.kind {
        Kind::Scalar(Domain::Numbers { low, high, .. }) => conditions.push(at_most(low, high)),
        Kind::List(
            count,
            Domain::Numbers {
                low,
                high,
                digits: None,
            },
            Order::Free { distinct: true, .. },
        ) => {
            let values = plus(&high.clone().with(Op::Subtract, low.clone()), 1);
            let length = count.ends()[0];
            // Counting the values of a very wide range would overflow.
            if !values.slots().is_empty() || values.eval(&[]).is_some() {
                conditions.push(at_most(length, &values.with(Op::Max, Expr::int(0))));
            }
        }
        Kind::Graph(graph) => {
            let [fewest, most] = graph.edges.ends();
            conditions.push(at_most(fewest, &graph.rules.capacity(&graph.vertices)));
            if graph.rules.connected {
                conditions.push(at_most(&graph.vertices, &plus(most, 1)));
            }
        }
        _ => {}
    }
    conditions
}
