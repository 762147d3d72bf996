//! Makes rows a graph where the statement promises one, and a graph plain rows where it has other bounds.

use super::super::bind::{Fact, Place, Slots, Stated, Sum};
use super::super::read::{Meaning, Reading, Says};
use crate::infer::draft::{Draft, Item, Kind, Origin, Promise, Range, formula};
use crate::spec::{Expr, Op};

/// The slots stay the same in number and in order.
pub fn reshape(draft: &mut Draft, slots: &Slots, reading: &Reading, stated: &[Stated]) {
    use Meaning::{Acyclic, Connected, Graph, Loops, OneEdge, RepeatedEdges, Simple, Tree};
    let comparisons = Vec::from_iter(stated.iter().flat_map(|it| &it.facts).filter_map(
        |it| match it {
            Fact::Comparison(left, op, right) => Some((left, *op, right)),
            _ => None,
        },
    ));
    let is_promised = |meanings: &[Meaning]| {
        stated
            .iter()
            .any(|it| matches!(it.claim.says, Says::Promise(it) if meanings.contains(&it)))
    };
    let has_graph = [Graph, Tree, Connected, Loops, RepeatedEdges]
        .iter()
        .any(|it| reading.mentions.contains(it));
    let mut names = Vec::from_iter(
        draft
            .items()
            .iter()
            .flat_map(|it| [it.name.clone(), it.shown_name().to_owned()]),
    );
    let mut has_edges = slots.all.iter().any(|it| it.is_in_edge());
    for (at, slot) in slots.all.iter().enumerate() {
        let own = |sum: &Sum, at| matches!(sum, Expr::Name(it) if it.slot == at);
        let is_end = |sum: &Sum| own(sum, at) || own(sum, at + 1);
        let is_in_row = |sum: &Sum| {
            formula::names(sum)
                .iter()
                .any(|it| it.slot >= at && slots.all[it.slot].line == slot.line)
        };
        // The number that both ends stay within, and the first vertex.
        let vertices = comparisons
            .iter()
            .filter(|it| own(it.0, at) && matches!(it.1, Op::AtMost | Op::Less))
            .chain(
                &comparisons
                    .iter()
                    .filter(|it| own(it.0, at + 1) && matches!(it.1, Op::AtMost | Op::Less))
                    .copied()
                    .collect::<Vec<_>>(),
            )
            .find_map(|it| {
                let size = formula::names(it.2)
                    .first()
                    .map(|it| it.slot)
                    .filter(|&it| it < at)?;
                Some((
                    slots.all[size].names[0].clone(),
                    i128::from(it.1 == Op::AtMost && own(it.2, size)),
                ))
            });
        if slot.place == Place::End(0) {
            let Some(graph) = draft.item_mut(slot.owner) else {
                continue;
            };
            let is_plain =
                |&(left, op, right): &(&Sum, Op, &Sum)| match (is_in_row(left), is_in_row(right)) {
                    (true, true) => {
                        own(left, at) && own(right, at + 1) && matches!(op, Op::AtMost | Op::Less)
                            || is_end(left) && is_end(right) && op == Op::Unequal
                    }
                    (true, false) if is_end(left) => match right {
                        Expr::Constant(least) => {
                            matches!(op, Op::AtLeast | Op::Greater) && least.units <= 1
                        }
                        _ => vertices
                            .as_ref()
                            .is_some_and(|it| graph.counts[0].low.value == formula::name(&it.0)),
                    },
                    (true, false) => {
                        matches!(left, Expr::Name(_) | Expr::Binary(Op::Max, _))
                            && op != Op::Unequal
                    }
                    _ => true,
                };
            let is_other = !has_graph
                && vertices.is_some()
                && graph.kind != Kind::Tree
                && !reading.outline.groups.is_empty();
            if is_other || !comparisons.iter().all(is_plain) {
                to_rows(graph, &mut names);
            }
        } else if let (Some(&(repeat, _)), Some(_), false) =
            (slot.path.last(), &slot.rows, has_edges)
            && (at == 0 || slots.all[at - 1].line != slot.line)
            && is_promised(&[Tree, Connected, Acyclic, Simple, OneEdge, RepeatedEdges])
            && let (Some(rows), Some((size, base))) = (draft.item_mut(repeat), vertices)
        {
            has_edges = to_graph(rows, &size, base, is_promised(&[Tree])).is_some();
        }
    }
}

fn to_rows(graph: &mut Item, taken: &mut Vec<String>) {
    let mut name = |stem: &str| {
        let mut all = std::iter::once(stem.to_owned()).chain((2..).map(|it| format!("{stem}{it}")));
        let name = all.find(|it| !taken.contains(it)).unwrap_or_default();
        taken.push(name.clone());
        name
    };
    let Some(values) = graph.values.clone() else {
        return;
    };
    let mut row = Vec::from_iter(["u", "v"].map(|it| Item::number(&name(it), values.clone())));
    for mut weight in graph.inner.drain(..).flatten().flatten() {
        weight.name = name("w");
        row.push(weight);
    }
    let count = match &graph.counts[..] {
        [_, edges] => edges.clone(),
        counts => Range::exactly(formula::offset(counts[0].low.value.clone(), -1)),
    };
    *graph = Item::new(Kind::Repeat, "");
    (graph.counts, graph.inner) = (vec![count], vec![vec![row]]);
}

fn to_graph(rows: &mut Item, size: &str, base: i128, is_tree: bool) -> Option<()> {
    let row = rows.inner.first()?.first()?.clone();
    let is_number = |it: &Item| it.kind == Kind::Number;
    (rows.kind == Kind::Repeat && row.len() >= 2 && row.iter().all(is_number)).then_some(())?;
    let (size, edges) = (formula::name(size), rows.counts.first()?.clone());
    let is_tree = is_tree && edges.exact() == Some(&formula::offset(size.clone(), -1));
    let mut graph = Item::new(
        if is_tree {
            Kind::Tree
        } else {
            Kind::Graph { is_directed: false }
        },
        "",
    );
    graph.values = Some(Range::new(
        Expr::int(base),
        formula::offset(size.clone(), base - 1),
    ));
    graph.counts = Vec::from_iter(
        [Range::exactly(size)]
            .into_iter()
            .chain((!is_tree).then_some(edges)),
    );
    let weights = row[2..].iter().map(|it| {
        let mut weight = Item::new(Kind::Number, "");
        (weight.values, weight.digits) = (it.values.clone(), it.digits);
        weight
    });
    graph.inner = vec![vec![weights.collect()]];
    if !is_tree {
        graph.promise(Promise::NoLoops, Origin::Samples, 0.2);
    }
    *rows = graph;
    Some(())
}
