//! What the names and the functions in an expression mean.

use std::sync::Arc;

use super::super::expr::{Expr, Op, Slot};
use super::super::measure::{Element, Fold, ListId, Measure, Position, text_value};
use super::super::syntax::{Formula, Operand, Word};
use super::super::tree::{Block, Count, Domain, Kind, Moment, Node};
use super::super::{Span, SpecError};
use super::{Resolved, Resolver, promises, unknown};

const FOLDS: [(&str, Fold); 7] = [
    ("len", Fold::Length),
    ("sum", Fold::Sum),
    ("min", Fold::Min),
    ("max", Fold::Max),
    ("count", Fold::Count),
    ("any", Fold::Any),
    ("all", Fold::All),
];

/// A name in sight.
#[derive(Clone)]
pub(super) struct Entry {
    pub name: String,
    pub meaning: Meaning,
    /// Its node, unless it is the index of a `repeat`.
    pub id: ListId,
    pub known: Moment,
    /// It was named inside a `repeat` that has ended, and stands for its value in every round.
    pub is_column: bool,
    /// Its length, if the spec gives it exactly.
    length: Option<Expr>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Number(Slot),
    Choice,
    Word,
    List,
    Table,
    /// Only promises can speak of it.
    Other,
}

/// A measure whose body is being resolved.
#[derive(Default)]
pub(super) struct Folding {
    /// The spec did not write the `all` around it.
    is_implied: bool,
    positions: Vec<(String, Position)>,
    elements: Vec<Element>,
    known: Moment,
}

impl Entry {
    pub fn index(name: &str, slot: Slot) -> Self {
        Self {
            name: name.to_owned(),
            meaning: Meaning::Number(slot),
            id: ListId::MAX,
            known: Moment::default(),
            is_column: false,
            length: None,
        }
    }

    /// The names that come into sight after a node.
    pub fn after(node: &Node) -> Vec<Self> {
        let length = match node.counts().first() {
            Some(Count::Exact(length)) => Some(length.clone()),
            _ => None,
        };
        let entry = |item: &Node, meaning| {
            Some(Self {
                name: item.label.clone()?,
                meaning,
                id: item.id,
                known: Moment::after(node),
                is_column: item.id != node.id,
                length: length.clone(),
            })
        };
        let own = match (&node.kind, node.slot) {
            (_, Some(slot)) => Meaning::Number(slot),
            (Kind::Scalar(_), _) => Meaning::Choice,
            (Kind::List(_, Domain::Symbols(_), _), _) => Meaning::Word,
            (Kind::Table(_), _) => Meaning::Table,
            _ => match node.domains().len() {
                0 => Meaning::Other,
                1 => Meaning::List,
                _ => Meaning::Table,
            },
        };
        let inner = match &node.kind {
            Kind::Repeat(repeat) => &repeat.body.nodes[..],
            _ => &[],
        };
        let columns = inner.iter().filter_map(|item| match item.kind {
            Kind::Scalar(_) => entry(item, Meaning::List),
            _ => entry(item, Meaning::Other),
        });
        columns.chain(entry(node, own)).collect()
    }

    fn axes(&self) -> usize {
        match self.meaning {
            Meaning::Word | Meaning::List => 1,
            Meaning::Table => 2,
            Meaning::Number(_) | Meaning::Choice | Meaning::Other => 0,
        }
    }
}

impl Resolver {
    /// A column never hides another name.
    fn find(&self, name: &str) -> Option<&Entry> {
        let alias = self.aliases.iter().find(|(alias, _)| alias == name);
        let name = alias.map_or(name, |(_, name)| name);
        let named = self.scope.iter().filter(|entry| entry.name == name);
        named.max_by_key(|entry| !entry.is_column)
    }

    pub(super) fn entry(&self, word @ (name, span): &Word) -> Resolved<Entry> {
        match self.find(name) {
            Some(entry) => Ok(entry.clone()),
            None if self.names.iter().any(|known| known.text == *name) => {
                Err(out_of_sight(name, span))
            }
            None => {
                let visible = self.scope.iter().filter(|entry| !entry.is_column);
                Err(unknown("name", word, visible.map(|entry| &*entry.name)))
            }
        }
    }

    /// The condition of a `require` in `block`. Its promises change the items that they name, and a
    /// list that stands alone means each of its elements.
    pub(super) fn condition(
        &mut self,
        formula: &Formula,
        span: &Span,
        block: &mut Block,
    ) -> Resolved<Expr> {
        match formula {
            Expr::Binary(Op::And, sides) => {
                let left = self.condition(&sides[0], span, block)?;
                Ok(left.folded(Op::And, self.condition(&sides[1], span, block)?))
            }
            Expr::Name(Operand::Call(name, arguments, span)) if promises::is_known(&name.0) => {
                self.promise(name, arguments, span, block)
            }
            _ => {
                let slots = self.names.len();
                self.formula(formula).or_else(|_| {
                    self.names.truncate(slots);
                    self.fold(Fold::All, formula, span, true)
                })
            }
        }
    }

    pub(super) fn formula(&mut self, formula: &Formula) -> Resolved<Expr> {
        match formula {
            Expr::Constant(value) => Ok(Expr::Constant(*value)),
            Expr::Name(Operand::Name(word)) => self.name(word),
            Expr::Name(Operand::Text((text, span))) => {
                match self.foldings.is_empty() && !self.is_comparing {
                    true => Err(SpecError::new("a text can only be compared", span)),
                    false => Ok(Expr::int(text_value(text))),
                }
            }
            Expr::Name(Operand::Index(word, indices, span)) => {
                let entry = self.list(word)?;
                if indices.len() != entry.axes() {
                    let usage = ["[i]", "[i][j]"][entry.axes() - 1];
                    return Err(SpecError::new(
                        format!("expected `{}{usage}`", word.0),
                        span,
                    ));
                }
                let indices = indices.iter().map(|index| self.formula(index));
                let indices = indices.collect::<Resolved<_>>()?;
                Ok(self.element(&entry, indices, span))
            }
            Expr::Name(Operand::Call(name, arguments, span)) => self.call(name, arguments, span),
            Expr::Binary(op, sides) => {
                if let Op::Equal | Op::Unequal = op
                    && let Some(same) = self.same_words(&sides[0], &sides[1])?
                {
                    return Ok(if *op == Op::Equal {
                        same
                    } else {
                        same.negated()
                    });
                }
                let outer = std::mem::replace(&mut self.is_comparing, op.is_comparison());
                let both = self
                    .formula(&sides[0])
                    .and_then(|left| Ok((left, self.formula(&sides[1])?)));
                self.is_comparing = outer;
                both.map(|(left, right)| left.folded(*op, right))
            }
        }
    }

    fn name(&mut self, word @ (name, span): &Word) -> Resolved<Expr> {
        if let Some(slot) = self.position(word)? {
            return Ok(Expr::Name(slot));
        }
        let entry = self.entry(word)?;
        match entry.meaning {
            Meaning::Number(slot) => Ok(Expr::Name(slot)),
            Meaning::Choice => Ok(self.element(&entry, vec![Expr::int(1)], span)),
            _ if entry.axes() > 0 && !self.foldings.is_empty() => {
                let indices = (0..entry.axes()).map(|axis| {
                    let known = self.foldings.last().and_then(|it| it.positions.get(axis));
                    let known = known.map(|(_, position)| position.slot);
                    Expr::Name(known.unwrap_or_else(|| self.add_position("", &entry, axis)))
                });
                let indices = indices.collect();
                Ok(self.element(&entry, indices, span))
            }
            _ if entry.is_column => Err(out_of_sight(name, span)),
            _ => Err(SpecError::new(
                format!("`{name}` is not a single number"),
                span,
            )),
        }
    }

    fn list(&self, word @ (name, span): &Word) -> Resolved<Entry> {
        let entry = self.entry(word)?;
        match entry.axes() {
            0 if entry.is_column => Err(out_of_sight(name, span)),
            0 => Err(SpecError::new(format!("`{name}` is not a list here"), span)),
            _ => Ok(entry),
        }
    }

    fn position(&self, (name, span): &Word) -> Resolved<Option<Slot>> {
        for (depth, folding) in self.foldings.iter().rev().enumerate() {
            if let Some((_, position)) = folding.positions.iter().find(|(own, _)| own == name) {
                let message = format!("`{name}` belongs to the function around this one");
                return match depth {
                    0 => Ok(Some(position.slot)),
                    _ => Err(SpecError::new(message, span)),
                };
            }
        }
        Ok(None)
    }

    fn add_position(&mut self, name: &str, list: &Entry, axis: usize) -> Slot {
        let (slot, list) = (self.new_slot("", Moment::default()), list.id);
        if let Some(folding) = self.foldings.last_mut() {
            (folding.positions).push((name.to_owned(), Position { slot, list, axis }));
        }
        slot
    }

    /// Makes a position of each single letter that is in an index and names nothing.
    fn find_positions(
        &mut self,
        formula: &Formula,
        along: Option<(&Entry, usize)>,
    ) -> Resolved<()> {
        match formula {
            Expr::Binary(_, sides) => sides
                .iter()
                .try_for_each(|it| self.find_positions(it, along))?,
            Expr::Name(Operand::Index(word, indices, _)) => {
                let entry = self.list(word)?;
                for (axis, index) in indices.iter().enumerate().take(entry.axes()) {
                    self.find_positions(index, Some((&entry, axis)))?;
                }
            }
            Expr::Name(Operand::Name(word @ (name, _))) => {
                if let Some((list, axis)) = along
                    && name.chars().count() == 1
                    && self.find(name).is_none()
                    && self.position(word)?.is_none()
                {
                    self.add_position(name, list, axis);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Outside a function, an element is a measure of its own.
    fn element(&mut self, list: &Entry, indices: Vec<Expr>, span: &Span) -> Expr {
        let mut own = Folding::default();
        let slot = self.new_slot("", Moment::default());
        let known = (indices.iter().map(|index| self.known(index))).fold(list.known, Moment::max);
        let folding = self.foldings.last_mut().unwrap_or(&mut own);
        let list = list.id;
        folding.known = folding.known.max(known);
        folding.elements.push(Element {
            slot,
            list,
            indices,
        });
        match own.elements.is_empty() {
            true => Expr::Name(slot),
            false => self.measure(Fold::One, Expr::Name(slot), own, span),
        }
    }

    fn call(&mut self, name: &Word, arguments: &[Formula], span: &Span) -> Resolved<Expr> {
        let refuse = |message: String| Err(SpecError::new(message, span));
        let Some(&(_, fold)) = FOLDS.iter().find(|(known, _)| *known == name.0) else {
            if promises::is_known(&name.0) {
                return refuse(format!(
                    "`{}` must stand alone in a `require`, or be joined by `and`",
                    name.0
                ));
            }
            let known = FOLDS.iter().map(|(name, _)| *name).chain(promises::NAMES);
            return Err(unknown("function", name, known));
        };
        match (fold, arguments) {
            (Fold::Length, [Expr::Name(Operand::Name(word))]) => {
                let list = self.list(word)?;
                Ok(self.length(&list, span))
            }
            (Fold::Length, _) => refuse("expected the name of a list, as in `len(a)`".to_owned()),
            (_, [body]) => self.fold(fold, body, span, false),
            _ => refuse(format!("`{}` takes one argument", name.0)),
        }
    }

    fn length(&mut self, list: &Entry, span: &Span) -> Expr {
        (list.length.clone()).unwrap_or_else(|| self.measure_length(list.id, list.known, span))
    }

    pub(super) fn measure_length(&mut self, list: ListId, known: Moment, span: &Span) -> Expr {
        let (slot, axis) = (self.new_slot("", Moment::default()), 0);
        let folding = Folding {
            positions: vec![(String::new(), Position { slot, list, axis })],
            known,
            ..Folding::default()
        };
        self.measure(Fold::Length, Expr::int(1), folding, span)
    }

    pub(super) fn fold(
        &mut self,
        fold: Fold,
        body: &Formula,
        span: &Span,
        is_implied: bool,
    ) -> Resolved<Expr> {
        let slots = self.names.len();
        self.foldings.push(Folding {
            is_implied,
            ..Folding::default()
        });
        let resolved = (self.find_positions(body, None)).and_then(|()| self.formula(body));
        let folding = self.foldings.pop().unwrap_or_default();
        let resolved = resolved?;
        let message = match &folding.positions[..] {
            // The least of one number is that number, unless `--require` could mean its column.
            [] if is_implied || matches!(fold, Fold::Min | Fold::Max) && !self.is_adding => {
                self.names.truncate(slots);
                return self.formula(body);
            }
            [] => {
                "this needs a list, as in `sum(a)` or `all(a[i] != i)`, where `i` names nothing else"
            }
            [_] => return Ok(self.over_list(fold, resolved, folding, span)),
            [(_, i), (_, j)] if i.list == j.list && i.axis != j.axis => {
                return Ok(self.over_list(fold, resolved, folding, span));
            }
            _ => "two positions are allowed only for the rows and the columns of one table",
        };
        Err(SpecError::new(message, span))
    }

    /// A number that comes after a list can be solved for `max(a) <= k`, and not for
    /// `all(a[i] <= k)`, so the second is turned into the first.
    fn over_list(&mut self, fold: Fold, body: Expr, folding: Folding, span: &Span) -> Expr {
        if let (Fold::All, [element], Expr::Binary(op, sides)) =
            (fold, &folding.elements[..], &body)
            && let Some((op, bound)) = op.solved_for(element.slot, sides)
            && !bound.uses(&|slot| folding.positions.iter().any(|(_, it)| it.slot == slot))
            && self.known(bound) > folding.known
            && !matches!(op, Op::Equal | Op::Unequal)
        {
            let fold = if matches!(op, Op::Less | Op::AtMost) {
                Fold::Max
            } else {
                Fold::Min
            };
            let is_empty = self
                .measure_length(element.list, folding.known, span)
                .negated();
            let (bound, element) = (bound.clone(), Expr::Name(element.slot));
            return is_empty.with(
                Op::Or,
                self.measure(fold, element, folding, &(0..0))
                    .with(op, bound),
            );
        }
        self.measure(fold, body, folding, span)
    }

    fn measure(&mut self, fold: Fold, body: Expr, folding: Folding, span: &Span) -> Expr {
        let known = folding.known.max(self.known(&body));
        let text = self.text[span.clone()].trim().to_owned();
        let slot = self.new_slot(&text, known);
        let positions = folding.positions.into_iter().map(|(_, it)| it).collect();
        self.names[slot].measure = Some(Arc::new(Measure {
            slot,
            fold,
            body,
            positions,
            elements: folding.elements,
        }));
        Expr::Name(slot)
    }

    /// Whether two whole words are the same, if that is what the two sides are.
    fn same_words(&mut self, left: &Formula, right: &Formula) -> Resolved<Option<Expr>> {
        let (Expr::Name(a), Expr::Name(b)) = (left, right) else {
            return Ok(None);
        };
        let word = |operand: &Operand| match operand {
            Operand::Name((name, span)) => (self.find(name))
                .filter(|entry| entry.meaning == Meaning::Word)
                .map(|entry| (entry.clone(), span.clone())),
            _ => None,
        };
        if self.foldings.last().is_some_and(|it| !it.is_implied) {
            return Ok(None);
        }
        Ok(Some(match (word(a), word(b), a, b) {
            (Some((a, span)), Some((b, _)), ..) => {
                let each = left.clone().with(Op::Equal, right.clone());
                let lengths = self
                    .length(&a, &(0..0))
                    .with(Op::Equal, self.length(&b, &(0..0)));
                lengths.with(Op::And, self.fold(Fold::All, &each, &span, false)?)
            }
            (Some((word, _)), _, _, Operand::Text((text, span)))
            | (_, Some((word, _)), Operand::Text((text, span)), _) => {
                let length = text.chars().count();
                if length > 100 {
                    return Err(SpecError::new("this text is too long to compare", span));
                }
                let mut same = self
                    .length(&word, &(0..0))
                    .with(Op::Equal, Expr::int(length as i128));
                let outer = std::mem::take(&mut self.foldings);
                for (character, index) in text.chars().zip(1..) {
                    let element = self.element(&word, vec![Expr::int(index)], &(0..0));
                    let character = Expr::int(u32::from(character).into());
                    same = same.with(Op::And, element.with(Op::Equal, character));
                }
                self.foldings = outer;
                same
            }
            _ => return Ok(None),
        }))
    }
}

fn out_of_sight(name: &str, span: &Span) -> SpecError {
    SpecError::new(
        format!("`{name}` is known only inside the block that binds it"),
        span,
    )
}
