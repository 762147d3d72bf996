//! Works out what each name is for, which guides generating and shrinking.

use super::super::expr::{Expr, Op};
use super::super::measure::Fold;
use super::super::tree::{Block, Count, Domain, Kind, Moment, Name, Node, Order, Repeat, Spec};

/// It runs again whenever a condition is added.
pub(super) fn assign(spec: &mut Spec) {
    let nodes = spec.body.all_nodes();
    spec.is_ambiguous = nodes.iter().any(|node| node.is_ambiguous(&spec.names));
    spec.names
        .iter_mut()
        .for_each(|name| name.conditions.clear());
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
            ends.any(|end| end.uses(&is_it)) || node.domains().iter().any(|d| d.uses(&is_it))
        };
        let has_own_size =
            |node: &&Node| spec.is_size(node) || node.counts().iter().any(|c| c.is_range());
        let inner = repeat.body.all_nodes();
        spec.names[slot].counts_tests =
            !inner.iter().any(uses_it) && inner.iter().any(has_own_size);
    }
    attach_measures(&mut spec.body, &spec.names);
    attach_conditions(&mut spec.body, &mut spec.names);
}

fn attach_measures(block: &mut Block, names: &[Name]) {
    let measured = names
        .iter()
        .filter_map(|name| Some((name, name.measure.as_ref()?)));
    let measured = Vec::from_iter(measured);
    let known_when = |is_it: &dyn Fn(Moment) -> bool| {
        let due = measured.iter().filter(|(name, _)| is_it(name.known));
        Vec::from_iter(due.map(|&(_, measure)| measure.clone()))
    };
    for node in &mut block.nodes {
        node.blocks_mut()
            .iter_mut()
            .for_each(|inner| attach_measures(inner, names));
        let mut users = measured
            .iter()
            .filter(|(_, it)| it.lists().any(|list| list == node.id));
        node.is_listed = users.clone().next().is_some();
        node.holds_sizes = users.any(|(name, it)| {
            name.is_size && matches!(it.fold, Fold::One | Fold::Sum | Fold::Min | Fold::Max)
        });
        node.measures = known_when(&|known| known == Moment::after(node));
        node.conditions.clear();
        node.is_recorded = node.is_listed && node.slot.is_none() || !node.measures.is_empty();
        if let Kind::Repeat(repeat) = &mut node.kind {
            repeat.measures =
                known_when(&|known| known.index.is_some() && known.index == repeat.index);
            node.is_recorded |= repeat.columns().any(|(_, item)| item.is_listed);
            for key in &repeat.distinct {
                if let &[offset] = &key[..]
                    && let Order::Free { distinct, .. } =
                        &mut repeat.body.nodes[offset].column_order
                {
                    *distinct = true;
                }
            }
        }
    }
}

fn attach_conditions(block: &mut Block, names: &mut [Name]) {
    let stated = block.requirements.iter().map(|it| it.condition.clone());
    let implied = block.nodes.iter().flat_map(|node| implied(node, names));
    let mut waiting: Vec<Expr> = stated.chain(implied).collect();
    while let Some(condition) = waiting.pop() {
        match condition {
            Expr::Binary(Op::And, sides) => waiting.extend(*sides),
            _ => {
                let slots = condition.slots();
                let last = slots.iter().map(|&slot| names[slot].known).max();
                let Some(node) =
                    (block.nodes.iter_mut()).find(|it| Some(Moment::after(it)) == last)
                else {
                    continue;
                };
                match node.slot {
                    // A measure is computed too late for a number to be solved for it.
                    Some(_) if node.measures.iter().any(|it| slots.contains(&it.slot)) => {}
                    Some(slot) => names[slot].conditions.push(condition),
                    None => {
                        waiting.extend(within_reach(&condition, node, names));
                        node.conditions.push(condition);
                    }
                }
            }
        }
    }
    for node in &mut block.nodes {
        // Solving the other conditions must not leave the steps.
        if let (
            Some(slot),
            Some(Domain::Numbers {
                step: Some(step), ..
            }),
        ) = (node.slot, node.domain())
            && !names[slot].conditions.is_empty()
        {
            let [own, origin] = [Expr::Name(slot), step.origin.clone()]
                .map(|it| it.folded(Op::Remainder, Expr::int(step.size)));
            names[slot].conditions.push(own.with(Op::Equal, origin));
        }
        for inner in node.blocks_mut() {
            attach_conditions(inner, names);
        }
    }
}

/// What must hold of earlier names for a list to reach the `sum` or the `count` that is asked.
fn within_reach(condition: &Expr, node: &Node, names: &[Name]) -> Vec<Expr> {
    let mut conditions = Vec::new();
    let (Expr::Binary(op, sides), Some(count)) = (condition, node.counts().first().copied()) else {
        return conditions;
    };
    for measure in node.measures.iter().filter(|it| it.positions.len() == 1) {
        let inner = node.blocks().iter().flat_map(|block| &block.nodes);
        let item = inner
            .chain([node])
            .find(|it| it.id == measure.positions[0].list && measure.positions[0].axis == 0);
        let [fewest, most] = count.ends().map(Expr::clone);
        let ends = match (measure.fold, item.map(Node::domains)) {
            (Fold::Count, Some(_)) => [Expr::int(0), most],
            (Fold::Sum, Some([Domain::Numbers { low, high, .. }])) if matches!(&measure.elements[..], [only] if measure.body == Expr::Name(only.slot) && only.indices == [Expr::Name(measure.positions[0].slot)]) => {
                [(low, Op::Min), (high, Op::Max)].map(|(end, op)| {
                    let times = |count: &Expr| count.clone().folded(Op::Multiply, end.clone());
                    times(&fewest).folded(op, times(&most))
                })
            }
            _ => continue,
        };
        if let Some((op, asked)) = op.solved_for(measure.slot, sides) {
            let [least, most] = ends;
            if matches!(op, Op::Equal | Op::AtMost | Op::Less) {
                conditions.push(least.with(Op::AtMost, asked.clone()));
            }
            if matches!(op, Op::Equal | Op::AtLeast | Op::Greater) {
                conditions.push(most.with(Op::AtLeast, asked.clone()));
            }
        }
    }
    let first = node.blocks().first().map_or(node, |block| &block.nodes[0]);
    conditions.retain(|it| !it.uses(&|slot| !names[slot].known.is_before(first)));
    conditions
}

/// At most how many different rounds a `repeat` can have in the nodes at these offsets.
fn different_rounds(repeat: &Repeat, offsets: &[usize], names: &[Name]) -> Option<Expr> {
    let plenty = || Expr::int(1 << 40);
    let mut product = Expr::int(1);
    for &offset in offsets {
        let values = match &repeat.body.nodes[offset].kind {
            Kind::Scalar(domain @ Domain::Numbers { digits: None, .. }) => value_count(domain)?,
            Kind::Scalar(Domain::Words(words)) => Expr::int(words.len() as i128),
            Kind::List(count, Domain::Symbols(symbols), _) => {
                let lengths = count.bounds(&[]).filter(|lengths| lengths.high < 40)?;
                let each = (lengths.low..=lengths.high)
                    .map(|it| (symbols.len() as i128).saturating_pow(it as u32));
                Expr::int(each.fold(0, i128::saturating_add))
            }
            _ => return None,
        };
        product = (product.folded(Op::Multiply, values.folded(Op::Min, plenty())))
            .folded(Op::Min, plenty());
    }
    let is_inner = |slot: usize| {
        Some(slot) == repeat.index || !names[slot].known.is_before(&repeat.body.nodes[0])
    };
    Some(product).filter(|it| !it.uses(&is_inner))
}

/// `None` if counting the values of a very wide range would overflow.
fn value_count(domain: &Domain) -> Option<Expr> {
    let Domain::Numbers { low, high, .. } = domain else {
        return None;
    };
    let mut width = high.clone().with(Op::Subtract, low.clone());
    if domain.step() > 1 {
        width = width.with(Op::Divide, Expr::int(domain.step()));
    }
    let values = width.with(Op::Add, Expr::int(1));
    (!values.slots().is_empty() || values.eval(&[]).is_some())
        .then(|| values.with(Op::Max, Expr::int(0)))
}

/// What must hold of earlier names for the node to have any value at all.
fn implied(node: &Node, names: &[Name]) -> Vec<Expr> {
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
            domain @ Domain::Numbers { digits: None, .. },
            Order::Free { distinct: true, .. },
        ) => {
            conditions.extend(value_count(domain).map(|values| at_most(count.ends()[0], &values)));
        }
        Kind::Table(table) => {
            let [rows, columns] = [&table.rows, &table.columns].map(Count::ends);
            if table.symmetric && rows != columns {
                conditions.extend([at_most(rows[0], columns[1]), at_most(columns[0], rows[1])]);
            }
            let cells = rows[0].clone().with(Op::Multiply, columns[0].clone());
            let values =
                value_count(&table.cells).filter(|_| table.distinct && table.cells.places() == 0);
            conditions.extend(values.map(|values| at_most(&cells, &values)));
        }
        Kind::Repeat(repeat) => {
            let limits = repeat
                .distinct
                .iter()
                .filter_map(|key| different_rounds(repeat, key, names));
            conditions.extend(limits.map(|most| at_most(repeat.count.ends()[0], &most)));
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
