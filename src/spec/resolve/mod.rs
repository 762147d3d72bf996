//! From syntax to the tree: scopes and blocks here, the meaning of each call in `calls`.

mod calls;
mod roles;

use super::expr::{Expr, Slot};
use super::syntax::{Argument, Formula, Item, Statement, Term, Word};
use super::tree::{Block, Count, Domain, Kind, Name, Node, Repeat, Spec, Sum};
use super::{Span, SpecError};

pub const MOST_SUMS: usize = 7;

type Resolved<T> = Result<T, SpecError>;

#[derive(Default)]
struct Resolver {
    names: Vec<Name>,
    /// The names in sight, innermost last. One with no slot labels something that is no number.
    scope: Vec<(String, Option<Slot>)>,
    nodes: usize,
}

pub fn resolve(text: &str, statements: &[Statement]) -> Resolved<Spec> {
    let mut resolver = Resolver::default();
    let body = resolver.statements(statements)?;
    if body.nodes.is_empty() {
        let message = "the spec describes no input; start with a line such as `n: int(1, 100)`";
        return Err(SpecError::new(message, &(0..0)));
    }
    let mut sums = Vec::new();
    resolver.sums(statements, &body, &mut sums)?;
    let mut spec = Spec {
        text: text.to_owned(),
        is_ambiguous: body
            .all_nodes()
            .iter()
            .any(|node| node.is_ambiguous(&resolver.names)),
        body,
        names: resolver.names,
        sums,
        nodes: resolver.nodes,
    };
    roles::assign(&mut spec);
    Ok(spec)
}

impl Resolver {
    fn statements(&mut self, statements: &[Statement]) -> Resolved<Block> {
        let mut block = Block::default();
        for statement in statements {
            match statement {
                Statement::Line(items) => self.line(items, &mut block)?,
                Statement::Repeat { index, count, body } => {
                    let repeat = self.repeat(index.as_ref(), count, body)?;
                    block
                        .nodes
                        .push(self.node(Kind::Repeat(repeat.into()), &count.span));
                }
                Statement::Either(span, lines) => {
                    let options = self.options(span, lines)?;
                    block.nodes.push(self.node(Kind::Either(options), span));
                }
                Statement::Require(condition, span) => {
                    block
                        .requirements
                        .push((self.formula(condition)?, span.clone()));
                }
                Statement::Sum(..) => {}
            }
        }
        Ok(block)
    }

    fn line(&mut self, items: &[Item], block: &mut Block) -> Resolved<()> {
        let mut literals = Vec::new();
        let first = block.nodes.len();
        for (index, item) in items.iter().enumerate() {
            let kind = self.item(&item.what)?;
            let mut node = self.node(kind, &item.what.span);
            if !node.is_item() && items.len() > 1 {
                let message = "this gives whole lines, so it needs a line of the spec to itself";
                return Err(SpecError::new(message, &node.span));
            }
            node.items_after = items.len() - 1 - index;
            if let Some((name, _)) = &item.name {
                let is_number = matches!(node.kind, Kind::Scalar(Domain::Numbers { .. }));
                node.slot = self.declare(name, is_number);
                node.label = Some(name.clone());
            }
            if let Term::Text(literal) = &item.what.term {
                literals.push(literal.as_str());
            }
            block.nodes.push(node);
        }
        if let Some(Kind::Repeat(repeat)) =
            block.nodes[..first].last_mut().map(|node| &mut node.kind)
            && repeat.count.is_range()
            && !repeat.is_inline
            && literals.len() == items.len()
        {
            repeat.sentinel = Some(literals.join(" "));
        }
        Ok(())
    }

    /// `each` is the one call that has items of its own.
    fn item(&mut self, item: &Argument) -> Resolved<Kind> {
        let (count, parts) = match &item.term {
            Term::Call((name, _), arguments) if name == "each" => match &arguments[..] {
                [count, parts @ ..]
                    if !parts.is_empty() && arguments.iter().all(|a| a.key.is_none()) =>
                {
                    (count, parts)
                }
                _ => {
                    return Err(SpecError::new(
                        "expected the arguments `each(count, item, …)`",
                        &item.span,
                    ));
                }
            },
            _ => return calls::kind(self, item),
        };
        let mut repeat = Repeat {
            count: self.count(count)?,
            index: None,
            body: Block::default(),
            sentinel: None,
            is_inline: true,
        };
        for part in parts {
            let kind = self.item(part)?;
            let mut node = self.node(kind, &part.span);
            if !node.is_item() {
                return Err(SpecError::new(
                    "`each` takes only items that fit within a line",
                    &part.span,
                ));
            }
            node.is_inline = true;
            repeat.body.nodes.push(node);
        }
        Ok(Kind::Repeat(repeat.into()))
    }

    fn repeat(
        &mut self,
        index: Option<&Word>,
        count: &Argument,
        body: &[Statement],
    ) -> Resolved<Repeat> {
        let outer = self.scope.len();
        let repeat = Repeat {
            count: self.count(count)?,
            index: index.and_then(|(name, _)| self.declare(name, true)),
            body: self.statements(body)?,
            sentinel: None,
            is_inline: false,
        };
        self.scope.truncate(outer);
        match repeat.body.nodes.is_empty() {
            true => Err(SpecError::new("there is no line to repeat", &count.span)),
            false => Ok(repeat),
        }
    }

    /// Each line is an option, with the `require`s that follow it.
    fn options(&mut self, span: &Span, lines: &[Statement]) -> Resolved<Vec<Block>> {
        let is_remark = |s: &Statement| matches!(s, Statement::Require(..) | Statement::Sum(..));
        if lines.first().is_none_or(is_remark) {
            return Err(SpecError::new(
                "`either` must start with a line to choose",
                span,
            ));
        }
        let outer = self.scope.len();
        let options = lines.chunk_by(|_, next| is_remark(next)).map(|option| {
            let block = self.statements(option);
            self.scope.truncate(outer);
            block
        });
        options.collect()
    }

    /// A sum may stand anywhere, but speaks of the whole input; so it is resolved last.
    fn sums(
        &mut self,
        statements: &[Statement],
        body: &Block,
        sums: &mut Vec<Sum>,
    ) -> Resolved<()> {
        for statement in statements {
            let (name, bound, span) = match statement {
                Statement::Repeat { body: inner, .. } | Statement::Either(_, inner) => {
                    self.sums(inner, body, sums)?;
                    continue;
                }
                Statement::Sum(name, bound, span) => (name, bound, span),
                _ => continue,
            };
            if sums.len() == MOST_SUMS {
                return Err(SpecError::new(
                    format!("a spec may have at most {MOST_SUMS} sums"),
                    span,
                ));
            }
            let all = body.all_nodes();
            let named: Vec<_> = all
                .iter()
                .filter(|node| node.label.as_ref() == Some(&name.0))
                .collect();
            if named.is_empty() {
                return Err(unknown(
                    "name",
                    name,
                    all.iter().filter_map(|node| node.label.as_deref()),
                ));
            }
            for node in named {
                match (node.slot, node.domain().map(Domain::places)) {
                    (Some(slot), Some(0)) => self.names[slot].sums.push(sums.len()),
                    _ => {
                        return Err(SpecError::new(
                            "only a name that `int` binds can be summed",
                            &name.1,
                        ));
                    }
                }
            }
            sums.push(Sum {
                name: name.0.clone(),
                bound: self.formula(bound)?,
                span: span.clone(),
            });
        }
        Ok(())
    }

    fn node(&mut self, kind: Kind, span: &Span) -> Node {
        self.nodes += 1;
        Node {
            id: self.nodes - 1,
            kind,
            span: span.clone(),
            label: None,
            slot: None,
            items_after: 0,
            is_inline: false,
        }
    }

    fn declare(&mut self, name: &str, is_number: bool) -> Option<Slot> {
        let slot = is_number.then_some(self.names.len());
        self.scope.push((name.to_owned(), slot));
        self.names.extend(slot.map(|_| Name {
            text: name.to_owned(),
            is_size: false,
            counts_tests: false,
            conditions: Vec::new(),
            sums: Vec::new(),
        }));
        slot
    }

    fn formula(&self, formula: &Formula) -> Resolved<Expr> {
        Ok(match formula {
            Expr::Constant(value) => Expr::Constant(*value),
            Expr::Name(word @ (name, span)) => {
                match self.scope.iter().rfind(|(known, _)| known == name) {
                    Some((_, Some(slot))) => Expr::Name(*slot),
                    Some((_, None)) => {
                        return Err(SpecError::new(
                            format!("`{name}` is not a single number"),
                            span,
                        ));
                    }
                    None if self.names.iter().any(|known| known.text == *name) => {
                        let message =
                            format!("`{name}` is known only inside the block that binds it");
                        return Err(SpecError::new(message, span));
                    }
                    None => {
                        return Err(unknown(
                            "name",
                            word,
                            self.scope.iter().map(|(name, _)| &**name),
                        ));
                    }
                }
            }
            Expr::Binary(op, sides) => {
                let whole = self.formula(&sides[0])?.with(*op, self.formula(&sides[1])?);
                whole.eval(&[]).map_or(whole, Expr::Constant)
            }
        })
    }

    /// An argument that must be one value.
    fn value(&self, argument: &Argument) -> Resolved<Expr> {
        match &argument.term {
            Term::Formula(formula) => self.computable(formula, &argument.span),
            _ => Err(SpecError::new(
                "expected a number or an expression",
                &argument.span,
            )),
        }
    }

    fn computable(&self, formula: &Formula, span: &Span) -> Resolved<Expr> {
        let value = self.formula(formula)?;
        if value.slots().is_empty() && value.eval(&[]).is_none() {
            let message = "this cannot be computed: it passes 128 bits, divides by zero or has a negative exponent";
            return Err(SpecError::new(message, span));
        }
        Ok(value)
    }

    fn count(&self, argument: &Argument) -> Resolved<Count> {
        let span = &argument.span;
        let count = match &argument.term {
            Term::Range(low, high) => {
                Count::Range(self.computable(low, span)?, self.computable(high, span)?)
            }
            _ => Count::Exact(self.value(argument)?),
        };
        let is_constant = count.ends().iter().all(|end| end.slots().is_empty());
        if is_constant && count.bounds(&[]).is_none() {
            let message = "expected a whole number from 0 up, or a range `low..high` of them";
            return Err(SpecError::new(message, span));
        }
        Ok(count)
    }
}

fn unknown<'a>(noun: &str, (name, span): &Word, known: impl Iterator<Item = &'a str>) -> SpecError {
    SpecError {
        unknown: Some((name.clone(), known.map(str::to_owned).collect())),
        ..SpecError::new(format!("unknown {noun} `{name}`"), span)
    }
}
