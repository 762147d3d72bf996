//! From syntax to the tree: scopes and blocks here, the meaning of each call in `calls`.

mod calls;
mod formulas;
mod narrow;
mod promises;
mod roles;

pub use narrow::{Narrowing, Side};

use super::expr::{Expr, Slot};
use super::syntax::{Argument, Formula, Item, Operand, Statement, Term, Word};
use super::tree::{
    Block, Count, Domain, Kind, Moment, Name, Node, Order, Repeat, Requirement, Spec, Sum,
};
use super::{Span, SpecError};
use formulas::{Entry, Folding};

pub const MOST_SUMS: usize = 7;

type Resolved<T> = Result<T, SpecError>;

#[derive(Default)]
struct Resolver {
    text: String,
    names: Vec<Name>,
    /// The names in sight, innermost last.
    scope: Vec<Entry>,
    aliases: Vec<(String, String)>,
    nodes: usize,
    /// The functions over lists that are open, innermost last.
    foldings: Vec<Folding>,
    /// The formula at hand is a side of a comparison, and so may be a text.
    is_comparing: bool,
    /// The condition at hand is being added to a finished spec.
    is_adding: bool,
}

pub fn resolve(text: &str, statements: &[Statement], is_adding: bool) -> Resolved<Spec> {
    let mut resolver = Resolver {
        text: text.to_owned(),
        is_adding,
        ..Resolver::default()
    };
    let body = resolver.statements(statements)?;
    if body.nodes.is_empty() {
        let message = "the spec describes no input; start with a line such as `n: int(1, 100)`";
        return Err(SpecError::new(message, &(0..0)));
    }
    let mut sums = Vec::new();
    resolver.sums(statements, &body, &mut sums)?;
    let mut spec = Spec {
        text: text.to_owned(),
        written_length: text.len(),
        aliases: Vec::new(),
        is_ambiguous: false,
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
                Statement::Repeat {
                    index,
                    count,
                    is_distinct,
                    body,
                } => {
                    let mut repeat = self.repeat(index.as_ref(), count, body)?;
                    if *is_distinct {
                        repeat.make_distinct();
                    }
                    let node = self.node(Kind::Repeat(repeat.into()), &count.span);
                    self.push(node, None, &mut block);
                }
                Statement::Group(span, _) => {
                    let message =
                        "lines in braces must be an option of an `either`, or follow `repeat`";
                    return Err(SpecError::new(message, span));
                }
                Statement::Either(span, lines) => {
                    let options = self.options(span, lines)?;
                    block.nodes.push(self.node(Kind::Either(options), span));
                }
                Statement::Require(condition, span) => {
                    self.require(condition, span, &mut block)?;
                }
                Statement::Sum(..) => {}
            }
        }
        Ok(block)
    }

    fn require(&mut self, condition: &Formula, span: &Span, block: &mut Block) -> Resolved<()> {
        let condition = self.condition(condition, span, block)?;
        block.requirements.push(self.requirement(condition, span));
        Ok(())
    }

    fn requirement(&self, condition: Expr, span: &Span) -> Requirement {
        let (known, span) = (self.known(&condition), span.clone());
        Requirement {
            condition,
            span,
            known,
        }
    }

    /// When the last name in the expression is known.
    fn known(&self, expression: &Expr) -> Moment {
        let slots = expression.slots().into_iter();
        slots
            .map(|slot| self.names[slot].known)
            .max()
            .unwrap_or_default()
    }

    /// Adds a node to its block, and brings its names into sight.
    fn push(&mut self, mut node: Node, name: Option<&Word>, block: &mut Block) {
        if let Some((name, _)) = name {
            let is_number = matches!(node.kind, Kind::Scalar(Domain::Numbers { .. }));
            node.slot = is_number.then(|| self.new_slot(name, Moment::after(&node)));
            node.label = Some(name.clone());
        }
        self.scope.extend(Entry::after(&node));
        block.nodes.push(node);
    }

    fn line(&mut self, items: &[Item], block: &mut Block) -> Resolved<()> {
        let mut literals = Vec::new();
        let first = block.nodes.len();
        for (index, item) in items.iter().enumerate() {
            let mut node = self.item(&item.what)?;
            if !node.is_item() && items.len() > 1 {
                let message = "this gives whole lines, so it needs a line of the spec to itself";
                return Err(SpecError::new(message, &node.span));
            }
            node.items_after = items.len() - 1 - index;
            if let Term::Text(literal) = &item.what.term {
                literals.push(literal.as_str());
            }
            self.push(node, item.name.as_ref(), block);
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
    fn item(&mut self, item: &Argument) -> Resolved<Node> {
        let (count, mut parts) = match &item.term {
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
            _ => {
                let (kind, pattern) = calls::kind(self, item)?;
                return Ok(Node {
                    pattern,
                    ..self.node(kind, &item.span)
                });
            }
        };
        let mut is_distinct = false;
        if let [items @ .., last] = parts
            && matches!(&last.term, Term::Formula(Expr::Name(Operand::Name((word, _)))) if word == "distinct")
            && !items.is_empty()
        {
            (parts, is_distinct) = (items, true);
        }
        let mut repeat = Repeat {
            count: self.count(count)?,
            index: None,
            body: Block::default(),
            sentinel: None,
            is_inline: true,
            distinct: Vec::new(),
            measures: Vec::new(),
        };
        let outer = self.scope.len();
        for part in parts {
            let mut node = self.item(part)?;
            if !node.is_item() {
                return Err(SpecError::new(
                    "`each` takes only items that fit within a line",
                    &part.span,
                ));
            }
            node.is_inline = true;
            self.push(node, part.name.as_ref(), &mut repeat.body);
        }
        self.scope.truncate(outer);
        if is_distinct {
            repeat.make_distinct();
        }
        Ok(self.node(Kind::Repeat(repeat.into()), &item.span))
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
            index: index.map(|(name, _)| self.declare_index(name)),
            body: self.statements(body)?,
            sentinel: None,
            is_inline: false,
            distinct: Vec::new(),
            measures: Vec::new(),
        };
        self.scope.truncate(outer);
        match repeat.body.nodes.is_empty() {
            true => Err(SpecError::new("there is no line to repeat", &count.span)),
            false => Ok(repeat),
        }
    }

    /// Each line or group of lines is an option, with the `require`s that follow it.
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
            let block = self.option(option);
            self.scope.truncate(outer);
            block
        });
        options.collect()
    }

    fn option(&mut self, statements: &[Statement]) -> Resolved<Block> {
        let [Statement::Group(span, lines), remarks @ ..] = statements else {
            return self.statements(statements);
        };
        let mut block = self.statements(lines)?;
        for remark in remarks {
            if let Statement::Require(condition, span) = remark {
                self.require(condition, span, &mut block)?;
            }
        }
        match block.nodes.is_empty() {
            true => Err(SpecError::new("there is no line in this option", span)),
            false => Ok(block),
        }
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
                Statement::Repeat { body: inner, .. }
                | Statement::Either(_, inner)
                | Statement::Group(_, inner) => {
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
            pattern: None,
            column_order: Order::ANY,
            is_listed: false,
            holds_sizes: false,
            is_recorded: false,
            measures: Vec::new(),
            conditions: Vec::new(),
        }
    }

    fn declare_index(&mut self, name: &str) -> Slot {
        let (nodes, index) = (self.nodes, Some(self.names.len()));
        let slot = self.new_slot(name, Moment { nodes, index });
        self.scope.push(Entry::index(name, slot));
        slot
    }

    fn new_slot(&mut self, name: &str, known: Moment) -> Slot {
        self.names.push(Name {
            text: name.to_owned(),
            known,
            ..Name::default()
        });
        self.names.len() - 1
    }

    /// An argument that must be one value.
    fn value(&mut self, argument: &Argument) -> Resolved<Expr> {
        match &argument.term {
            Term::Formula(formula) => self.computable(formula, &argument.span),
            _ => Err(SpecError::new(
                "expected a number or an expression",
                &argument.span,
            )),
        }
    }

    fn computable(&mut self, formula: &Formula, span: &Span) -> Resolved<Expr> {
        let value = self.formula(formula)?;
        if value.slots().is_empty() && value.eval(&[]).is_none() {
            let message = "this cannot be computed: it passes 128 bits, divides by zero or has a negative exponent";
            return Err(SpecError::new(message, span));
        }
        Ok(value)
    }

    fn count(&mut self, argument: &Argument) -> Resolved<Count> {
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
