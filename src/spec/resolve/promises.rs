//! Conditions such as `sorted(a)` and `connected(g)`, which give an item one of its options.

use std::sync::Arc;

use super::super::expr::{Expr, Op};
use super::super::measure::Fold;
use super::super::syntax::{Formula, Operand, Word};
use super::super::tree::{Block, Count, Domain, Kind, Moment, Node, Order};
use super::super::{Span, SpecError};
use super::{Resolved, Resolver, calls};

pub(super) const NAMES: [&str; 14] = [
    "sorted",
    "descending",
    "distinct",
    "distinct_rows",
    "permutation",
    "same_length",
    "symmetric",
    "connected",
    "acyclic",
    "ordered",
    "no_loops",
    "no_multi",
    "chars",
    "matches",
];

pub(super) fn is_known(name: &str) -> bool {
    NAMES.contains(&name)
}

impl Resolver {
    /// Gives what is left of the promise to check as an ordinary condition.
    pub(super) fn promise(
        &mut self,
        (promise, _): &Word,
        arguments: &[Formula],
        span: &Span,
        block: &mut Block,
    ) -> Resolved<Expr> {
        let refuse = |message: String| SpecError::new(message, span);
        let usage = match &**promise {
            "chars" => "s, \"a-z\"",
            "matches" => "s, \"[a-z]{3}\"",
            _ => "a",
        };
        let misuse = || {
            refuse(format!(
                "expected the name of an item, as in `{promise}({usage})`"
            ))
        };
        let (names, text) = match (arguments, &**promise) {
            ([name, Expr::Name(Operand::Text(text))], "chars" | "matches") => {
                (std::slice::from_ref(name), Some(text))
            }
            (_, "chars" | "matches") => return Err(misuse()),
            ([_], _) | ([_, ..], "distinct" | "distinct_rows") => (arguments, None),
            _ => return Err(misuse()),
        };
        let mut entries = Vec::new();
        for name in names {
            let Expr::Name(Operand::Name(word)) = name else {
                return Err(misuse());
            };
            entries.push((word, self.entry(word)?));
        }
        let (word, entry) = &entries[0];
        let unfit = || {
            refuse(format!(
                "`{promise}` does not fit what `{}` is here",
                word.0
            ))
        };
        let node = block
            .nodes
            .iter_mut()
            .find(|node| Moment::after(node) == entry.known);
        let node = node.ok_or_else(|| {
            refuse(format!(
                "`{promise}` must stand in the same block as `{}`",
                word.0
            ))
        })?;
        if !entry.is_column {
            return match names.len() {
                1 => give(node, promise, text)?.ok_or_else(unfit),
                _ => Err(refuse(
                    "these must be named in one `repeat`, and this must follow it".to_owned(),
                )),
            };
        }
        let Kind::Repeat(repeat) = &mut node.kind else {
            return Err(unfit());
        };
        let offsets = (entries.iter()).map(|(_, entry)| {
            repeat
                .body
                .nodes
                .iter()
                .position(|item| item.id == entry.id)
        });
        let offsets: Vec<usize> = (offsets.collect::<Option<_>>())
            .ok_or_else(|| refuse("these must be named in one `repeat`".to_owned()))?;
        let first = repeat.body.all_nodes().iter().map(|node| node.id).min();
        let item = &mut repeat.body.nodes[offsets[0]];
        match (&**promise, &mut item.kind) {
            ("distinct" | "distinct_rows", _) => repeat.distinct.push(offsets),
            ("sorted" | "descending", Kind::Scalar(Domain::Numbers { .. })) => {
                item.column_order = item.column_order.with(promise).ok_or_else(unfit)?;
                let op = if promise == "sorted" {
                    Op::AtMost
                } else {
                    Op::AtLeast
                };
                return self.fold(Fold::All, &neighbours(word, op), span, false);
            }
            ("permutation", Kind::Scalar(domain @ Domain::Numbers { digits: None, .. })) => {
                let Count::Exact(rounds) = &repeat.count else {
                    return Err(unfit());
                };
                domain.keep_to_first(rounds);
                repeat.distinct.push(offsets);
            }
            ("same_length", Kind::List(Count::Range(low, high), ..)) => {
                // From the second round on, the length's slot still holds that of the round before.
                let index = *repeat.index.get_or_insert_with(|| {
                    let index = Some(self.names.len());
                    self.new_slot(
                        "",
                        Moment {
                            nodes: first.unwrap_or(0),
                            index,
                        },
                    )
                });
                let known = Moment {
                    nodes: item.id + 1,
                    index: None,
                };
                let length = self.measure_length(item.id, known, &(0..0));
                let round = |op| Expr::Name(index).with(op, Expr::int(1));
                let least = length.clone().with(Op::Multiply, round(Op::Greater));
                let most = round(Op::Equal).with(Op::Multiply, Expr::int(1 << 100));
                *low = low.clone().with(Op::Max, least);
                *high = high.clone().with(Op::Min, most.with(Op::Add, length));
            }
            ("same_length", Kind::List(Count::Exact(length), ..))
                if Some(self.known(length).nodes) <= first => {}
            _ => return Err(unfit()),
        }
        Ok(Expr::int(1))
    }
}

/// `name[i] op name[i + 1]`, with a position that no spec can name.
fn neighbours(word: &Word, op: Op) -> Formula {
    let position = Expr::Name(Operand::Name(("#".to_owned(), word.1.clone())));
    let at = |index| Expr::Name(Operand::Index(word.clone(), vec![index], word.1.clone()));
    at(position.clone()).with(op, at(position.with(Op::Add, Expr::int(1))))
}

/// Gives an item an option. `None` if no such item has that option.
fn give(node: &mut Node, promise: &str, text: Option<&Word>) -> Resolved<Option<Expr>> {
    let has_pattern = node.pattern.is_some();
    match (promise, &mut node.kind, text) {
        ("distinct" | "permutation", Kind::List(.., Order::Permutation), _) => {}
        ("sorted" | "descending" | "distinct", Kind::List(_, domain, order), _) if !has_pattern => {
            let Some(stricter) = order.with(promise) else {
                return Ok(None);
            };
            *order = stricter;
            if let (Domain::Symbols(symbols), false) = (domain, promise == "distinct") {
                symbols.sort_unstable();
            }
        }
        (
            "permutation",
            Kind::List(Count::Exact(length), domain @ Domain::Numbers { digits: None, .. }, order),
            _,
        ) => {
            let Some(stricter) = order.with("distinct") else {
                return Ok(None);
            };
            *order = stricter;
            domain.keep_to_first(length);
        }
        ("distinct", Kind::Repeat(repeat), _) => repeat.make_distinct(),
        ("distinct" | "symmetric", Kind::Table(table), _) => {
            table.distinct |= promise == "distinct";
            table.symmetric |= promise == "symmetric";
            calls::check_table(table, &node.span)?;
        }
        ("connected" | "acyclic" | "ordered" | "no_loops" | "no_multi", Kind::Graph(graph), _) => {
            let rules = &mut graph.rules;
            rules.connected |= promise == "connected";
            rules.acyclic |= promise == "acyclic";
            rules.ordered |= promise == "ordered";
            rules.loops &= promise != "no_loops" && !rules.acyclic;
            rules.multi &= promise != "no_multi" && (rules.directed || !rules.acyclic);
        }
        ("chars", Kind::List(_, Domain::Symbols(symbols), _), Some((text, span))) => {
            keep_symbols(symbols, text, span, &[])?;
            if let Some(pattern) = &node.pattern {
                node.pattern = Some(Arc::new(
                    calls::pattern(&pattern.text, Some(symbols), span)?.0,
                ));
            }
        }
        ("chars", Kind::Table(table), Some((text, span))) => {
            let Domain::Symbols(symbols) = &mut table.cells else {
                return Ok(None);
            };
            let special = table
                .once
                .iter()
                .chain(&table.diagonal)
                .chain(table.falls.then_some(&0));
            let special = Vec::from_iter(special.map(|&atom| symbols[atom as usize]));
            keep_symbols(symbols, text, span, &special)?;
            for (atom, symbol) in table
                .once
                .iter_mut()
                .chain(&mut table.diagonal)
                .zip(special)
            {
                *atom = symbols.iter().take_while(|&&it| it != symbol).count() as i128;
            }
            if symbols.len() == table.once.len() {
                return Err(SpecError::new(
                    "some character must be free to repeat",
                    span,
                ));
            }
        }
        (
            "matches",
            Kind::List(count, Domain::Symbols(symbols), Order::ANY),
            Some((text, span)),
        ) if !has_pattern => {
            let pattern = calls::pattern(text, Some(symbols), span)?.0;
            let [least, most] = [pattern.lengths().low, pattern.lengths().high].map(Expr::int);
            node.pattern = Some(Arc::new(pattern));
            match count {
                Count::Range(low, high) => {
                    *low = low.clone().folded(Op::Max, least);
                    *high = high.clone().folded(Op::Min, most);
                }
                Count::Exact(length) => {
                    let fits = length.clone().folded(Op::AtLeast, least);
                    return Ok(Some(
                        fits.folded(Op::And, length.clone().folded(Op::AtMost, most)),
                    ));
                }
            }
        }
        _ => return Ok(None),
    }
    Ok(Some(Expr::int(1)))
}

fn keep_symbols(
    symbols: &mut Vec<char>,
    text: &str,
    span: &Span,
    special: &[char],
) -> Resolved<()> {
    let mut kept = calls::symbols_in(text, span)?;
    kept.extend(special);
    kept.sort_unstable();
    symbols.retain(|symbol| kept.binary_search(symbol).is_ok());
    match symbols.is_empty() {
        true => Err(SpecError::new(
            "the item has none of these characters",
            span,
        )),
        false => Ok(()),
    }
}

impl Order {
    /// `None` if it cannot have that option too.
    fn with(mut self, option: &str) -> Option<Self> {
        let Self::Free {
            sorted,
            descending,
            distinct,
        } = &mut self
        else {
            return None;
        };
        *sorted |= option == "sorted";
        *descending |= option == "descending";
        *distinct |= option == "distinct";
        (!(*sorted && *descending)).then_some(self)
    }
}

impl Domain {
    /// Keeps the `count` values from 0 if it starts at 0, and otherwise those from 1.
    fn keep_to_first(&mut self, count: &Expr) {
        if let Self::Numbers { low, high, .. } = self {
            let base = Expr::int(i128::from(*low != Expr::int(0)));
            let last = base.clone().folded(Op::Subtract, Expr::int(1));
            *low = low.clone().folded(Op::Max, base);
            *high = high
                .clone()
                .folded(Op::Min, count.clone().folded(Op::Add, last));
        }
    }
}
