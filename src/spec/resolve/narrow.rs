//! Narrows a finished spec, as `--max` and `--require` ask.

use super::super::expr::{Decimal, Expr, Op, Slot};
use super::super::measure::{Fold, Measure};
use super::super::syntax::{self, Formula, Operand};
use super::super::tree::{Block, Count, Domain, Kind, Moment, Node, Order, Spec, Step};
use super::super::{Span, SpecError};
use super::formulas::Entry;
use super::{Resolved, Resolver, resolve, roles};

/// What the user asked for beyond the spec.
#[derive(Clone, Debug, Default)]
pub struct Narrowing {
    /// Lower bounds on named values, from `--min`.
    pub minima: Vec<(String, i128)>,
    /// Upper bounds on named values, from `--max`.
    pub maxima: Vec<(String, i128)>,
    /// From `--require`.
    pub conditions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Low,
    High,
}

impl Side {
    pub fn flag(self) -> &'static str {
        match self {
            Self::Low => "--min",
            Self::High => "--max",
        }
    }
}

impl Narrowing {
    pub fn is_empty(&self) -> bool {
        self.bounds().next().is_none() && self.conditions.is_empty()
    }

    pub fn bounds(&self) -> impl Iterator<Item = (&str, Side, i128)> {
        let sides = [(Side::Low, &self.minima), (Side::High, &self.maxima)].into_iter();
        sides.flat_map(|(side, own)| own.iter().map(move |(name, bound)| (&**name, side, *bound)))
    }

    pub fn and(&self, other: &Self) -> Self {
        Self {
            minima: [&self.minima[..], &other.minima].concat(),
            maxima: [&self.maxima[..], &other.maxima].concat(),
            conditions: [&self.conditions[..], &other.conditions].concat(),
        }
    }

    /// All of it, as conditions.
    pub fn phrases(&self) -> impl Iterator<Item = String> {
        let bounds = self.bounds().map(|(name, side, bound)| match side {
            Side::Low => format!("{name} >= {bound}"),
            Side::High => format!("{name} <= {bound}"),
        });
        bounds.chain(self.conditions.iter().cloned())
    }

    /// The flags that were given, for a message.
    pub fn flag_names(&self) -> String {
        let mut flags = Vec::from_iter(self.bounds().map(|(_, side, _)| side.flag()));
        flags.dedup();
        flags.extend((!self.conditions.is_empty()).then_some("--require"));
        flags.join(" or ")
    }
}

impl Spec {
    /// Lets `narrow` and `require` take `alias` for `name`, unless an item has that very name.
    pub fn add_alias(&mut self, alias: &str, name: &str) {
        if alias != name && !self.labels().iter().any(|label| label == alias) {
            self.aliases.push((alias.to_owned(), name.to_owned()));
        }
    }

    fn labels(&self) -> Vec<String> {
        let nodes = self.body.all_nodes().into_iter();
        nodes.filter_map(|node| node.label.clone()).collect()
    }

    /// Tightens a bound of whatever has this name: of its values, or of a word's length.
    pub fn narrow(&mut self, name: &str, side: Side, bound: i128) -> Result<(), SpecError> {
        let labels = self.labels();
        let aliased = self.aliases.iter().filter(|(alias, _)| alias == name);
        let mut names = Vec::from_iter(aliased.map(|(_, name)| &**name).chain([name]));
        names.retain(|name| labels.iter().any(|label| label == name));
        if names.is_empty() {
            return Err(SpecError {
                unknown: Some((name.to_owned(), labels)),
                ..SpecError::new(format!("nothing is named `{name}`"), &(0..0))
            });
        }
        match names
            .iter()
            .map(|name| self.body.narrow(name, side, bound))
            .sum()
        {
            0 => Err(SpecError::new(
                format!("`{name}` has no bound of its own"),
                &(0..0),
            )),
            1usize.. => {
                // A higher least value may rule out values of the names before it.
                if side == Side::Low {
                    roles::assign(self);
                }
                Ok(())
            }
        }
    }

    /// Adds a condition to each innermost block in which its names are known. The span of an error
    /// is a part of `condition`.
    pub fn require(&mut self, condition: &str) -> Result<(), SpecError> {
        let (text, start) = (format!("{}\n{condition}", self.text), self.text.len() + 1);
        let mut resolver = Resolver {
            text: text.clone(),
            names: self.names.clone(),
            aliases: self.aliases.clone(),
            is_adding: true,
            ..Resolver::default()
        };
        let mut body = self.body.clone();
        let added = syntax::condition(&text, start).and_then(|formula| {
            let mut parts = Vec::new();
            split(&formula, &mut parts);
            (parts.into_iter()).try_for_each(|it| resolver.add(it, &(start..text.len()), &mut body))
        });
        added.map_err(|mut fault| {
            if let Some((name, known)) = &mut fault.unknown
                && fault.message.starts_with("unknown name")
            {
                *known = self.labels();
                if known.contains(name) {
                    fault.message = format!("`{name}` is not known where the other names are");
                    fault.unknown = None;
                }
            }
            fault.span =
                fault.span.start.saturating_sub(start)..fault.span.end.saturating_sub(start);
            fault
        })?;
        (self.text, self.names, self.body) = (text, resolver.names, body);
        roles::assign(self);
        Ok(())
    }

    /// The spec with a `require` line written into it, after the first line at which the condition's
    /// names are known. `None` if there is no such line.
    pub fn with_written(&self, condition: &str) -> Option<Self> {
        let lines = Vec::from_iter(self.text().lines());
        (1..=lines.len()).find_map(|at| {
            let (before, after) = lines.split_at(at);
            let indent = before[at - 1].len() - before[at - 1].trim_start().len();
            let line = format!("{:indent$}require {}", "", condition.trim());
            let text = [before, &[&*line], after].concat().join("\n") + "\n";
            resolve(&text, &syntax::parse(&text).ok()?, true).ok()
        })
    }
}

/// The parts that `and` joins. Each may belong in another block.
fn split<'a, N>(whole: &'a Expr<N>, parts: &mut Vec<&'a Expr<N>>) {
    match whole {
        Expr::Binary(Op::And, sides) => sides.iter().for_each(|side| split(side, parts)),
        _ => parts.push(whole),
    }
}

fn mentions(formula: &Formula, is_wanted: &dyn Fn(&str) -> bool) -> bool {
    let any = |parts: &[Formula]| parts.iter().any(|part| mentions(part, is_wanted));
    match formula {
        Expr::Constant(_) | Expr::Name(Operand::Text(_)) => false,
        Expr::Name(Operand::Name((name, _))) => is_wanted(name),
        Expr::Name(Operand::Index((name, _), parts, _)) => is_wanted(name) || any(parts),
        Expr::Name(Operand::Call(_, parts, _)) => any(parts),
        Expr::Binary(_, sides) => any(&sides[..]),
    }
}

impl Resolver {
    fn add(&mut self, formula: &Formula, span: &Span, body: &mut Block) -> Resolved<()> {
        let mut faults = Vec::new();
        self.scope.clear();
        if self.add_within(formula, span, body, 0, &mut faults)? {
            return Ok(());
        }
        // A name that is out of sight in one block says less than another fault in another block.
        let is_telling =
            |fault: &SpecError| fault.unknown.is_none() && !fault.message.contains("only inside");
        match faults
            .iter()
            .find(|fault| is_telling(fault))
            .or(faults.first())
        {
            Some(fault) => Err(fault.clone()),
            None => {
                let condition = self.condition(formula, span, body)?;
                self.absorb(&condition, span, body)
            }
        }
    }

    /// Whether the condition found a place. The block's own names are those of `scope[own..]`.
    fn add_within(
        &mut self,
        formula: &Formula,
        span: &Span,
        block: &mut Block,
        own: usize,
        faults: &mut Vec<SpecError>,
    ) -> Resolved<bool> {
        let mut is_placed = false;
        for node in &mut block.nodes {
            let outer = self.scope.len();
            let index = match &node.kind {
                Kind::Repeat(repeat) => repeat.index,
                _ => None,
            };
            for inner in node.blocks_mut() {
                (self.scope).extend(index.map(|slot| Entry::index(&self.names[slot].text, slot)));
                is_placed |= self.add_within(formula, span, inner, outer, faults)?;
                self.scope.truncate(outer);
            }
            self.scope.extend(Entry::after(node));
        }
        let is_own = |name: &str| {
            let alias = self.aliases.iter().find(|(alias, _)| alias == name);
            let name = alias.map_or(name, |(_, name)| name);
            (self.scope[own..].iter()).any(|it| it.name == name && !(is_placed && it.is_column))
        };
        // Where an inner block took the condition, only a second item of the same name needs it.
        let is_inner = |name: &str| {
            let mut inner = block
                .nodes
                .iter()
                .flat_map(Node::blocks)
                .flat_map(Block::all_nodes);
            !is_own(name) && inner.any(|node| node.label.as_deref() == Some(name))
        };
        if !mentions(formula, &is_own) || is_placed && mentions(formula, &is_inner) {
            return Ok(is_placed);
        }
        let (slots, mut changed) = (self.names.len(), block.clone());
        match self.condition(formula, span, &mut changed) {
            Ok(condition) => {
                *block = changed;
                self.absorb(&condition, span, block).map(|()| true)
            }
            Err(fault) => {
                self.names.truncate(slots);
                faults.push(fault);
                Ok(is_placed)
            }
        }
    }

    /// Moves into the items' own bounds what they can say, so that no value is drawn in vain. The
    /// rest becomes a requirement.
    fn absorb(&mut self, condition: &Expr, span: &Span, block: &mut Block) -> Resolved<()> {
        let mut parts = Vec::new();
        split(condition, &mut parts);
        for part in parts {
            let all = match part {
                Expr::Name(slot) => self.names[*slot].measure.clone(),
                _ => None,
            };
            let is_absorbed = match all.filter(|measure| measure.fold == Fold::All) {
                Some(all) if self.absorb_all(&all, block) => {
                    self.names[all.slot].measure = None;
                    true
                }
                _ => part
                    .slots()
                    .into_iter()
                    .any(|slot| self.absorb_bound(part, slot, block)),
            };
            if !is_absorbed {
                block
                    .requirements
                    .push(self.requirement(part.clone(), span));
            }
        }
        let is_empty = |node: &&Node| matches!(&node.kind, Kind::Scalar(it) if it.bounds(&[]).is_some_and(|it| it.is_empty()));
        match block
            .nodes
            .iter()
            .find(is_empty)
            .and_then(|it| it.label.as_ref())
        {
            Some(name) => Err(SpecError::new(
                format!("no value is left for `{name}`"),
                span,
            )),
            None => Ok(()),
        }
    }

    /// A bound on a number, or on a length.
    fn absorb_bound(&self, condition: &Expr, slot: Slot, block: &mut Block) -> bool {
        let name = &self.names[slot];
        let Some(node) = block
            .nodes
            .iter_mut()
            .find(|it| Moment::after(it) == name.known)
        else {
            return false;
        };
        let is_earlier = |bound: &Expr| self.known(bound) < name.known;
        let is_length = name
            .measure
            .as_ref()
            .is_some_and(|it| it.fold == Fold::Length);
        match &mut node.kind {
            Kind::Scalar(domain) if node.slot == Some(slot) => {
                domain.absorb(condition, slot, &is_earlier)
            }
            Kind::List(Count::Range(low, high), ..) if is_length => {
                let is_whole = |bound: &Expr| bound.eval(&[]).and_then(Decimal::whole).is_some();
                tighten([low, high], 0, condition, slot, &is_whole)
            }
            _ => false,
        }
    }

    /// A bound on every element of a list.
    fn absorb_all(&self, all: &Measure, block: &mut Block) -> bool {
        let Some(list) = all.lists().next() else {
            return false;
        };
        let positions = Vec::from_iter(all.positions.iter().map(|it| Expr::Name(it.slot)));
        let Some(node) = block.nodes.iter_mut().find(|node| node.id == list) else {
            return false;
        };
        let known = Moment::after(node);
        let is_earlier = |bound: &Expr| {
            let is_own = |slot| {
                all.positions.iter().any(|it| it.slot == slot)
                    || all.elements.iter().any(|it| it.slot == slot)
            };
            !bound.uses(&is_own) && self.known(bound) < known
        };
        let domain = match &mut node.kind {
            Kind::List(_, domain, Order::Free { .. }) => domain,
            Kind::Table(table) if table.diagonal.is_none() => &mut table.cells,
            Kind::Graph(graph) if graph.weights.len() == 1 => &mut graph.weights[0],
            _ => return false,
        };
        let mut parts = Vec::new();
        split(&all.body, &mut parts);
        let mut whole = all
            .elements
            .iter()
            .filter(|it| it.list == list && it.indices == positions);
        let absorbed = parts.iter().filter(|part| {
            whole
                .clone()
                .any(|it| domain.absorb(part, it.slot, &is_earlier))
        });
        absorbed.count() == parts.len() && whole.nth(all.elements.len() - 1).is_some()
    }
}

impl Domain {
    /// Whether it now holds only values of `slot` that meet the condition.
    fn absorb(&mut self, condition: &Expr, slot: Slot, is_usable: &dyn Fn(&Expr) -> bool) -> bool {
        let Self::Numbers {
            low,
            high,
            digits,
            step,
        } = self
        else {
            return false;
        };
        let whole = |value: &Expr| value.eval(&[])?.whole();
        if let (Expr::Binary(Op::Equal, sides), None, None) = (condition, &digits, &step)
            && let [Expr::Binary(Op::Remainder, division), remainder] = &**sides
            && division[0] == Expr::Name(slot)
            && let (Some(size), Some(origin)) = (whole(&division[1]), whole(remainder))
            && (0..size).contains(&origin)
        {
            let origin = Expr::int(origin);
            *step = Some(Box::new(Step { origin, size }));
            return true;
        }
        tighten([low, high], digits.unwrap_or(0), condition, slot, is_usable)
    }
}

/// Whether the ends, which have `places` decimals, now say all that the condition says of `slot`.
fn tighten(
    [low, high]: [&mut Expr; 2],
    places: u32,
    condition: &Expr,
    slot: Slot,
    is_usable: &dyn Fn(&Expr) -> bool,
) -> bool {
    let Expr::Binary(op, sides) = condition else {
        return false;
    };
    let Some((op, bound)) = op
        .solved_for(slot, sides)
        .filter(|(_, bound)| is_usable(bound))
    else {
        return false;
    };
    let next = |step: i128| {
        let units = bound
            .eval(&[])?
            .scaled(places, step < 0)?
            .checked_add(step)?;
        Some(Expr::Constant(Decimal { units, places }))
    };
    let (least, most) = match op {
        Op::AtLeast => (Some(bound.clone()), None),
        Op::AtMost => (None, Some(bound.clone())),
        Op::Equal => (Some(bound.clone()), Some(bound.clone())),
        Op::Greater => (next(1), None),
        Op::Less => (None, next(-1)),
        Op::Unequal if bound == low => (next(1), None),
        Op::Unequal if bound == high => (None, next(-1)),
        _ => (None, None),
    };
    let is_absorbed = least.is_some() || most.is_some();
    for (end, op, bound) in [(low, Op::Max, least), (high, Op::Min, most)] {
        if let Some(bound) = bound {
            *end = end.clone().folded(op, bound);
        }
    }
    is_absorbed
}

impl Block {
    /// Gives the number of bounds that it tightened.
    fn narrow(&mut self, name: &str, side: Side, bound: i128) -> usize {
        let tighten = |low: &mut Expr, high: &mut Expr| {
            match side {
                Side::Low => *low = low.clone().folded(Op::Max, Expr::int(bound)),
                Side::High => *high = high.clone().with(Op::Min, Expr::int(bound)),
            }
            1
        };
        let of_numbers = |domain: &mut Domain| match domain {
            Domain::Numbers { low, high, .. } => tighten(low, high),
            _ => 0,
        };
        let mut tightened = 0;
        for node in &mut self.nodes {
            let is_named = node.label.as_deref() == Some(name);
            tightened += match &mut node.kind {
                Kind::Repeat(repeat) => repeat.body.narrow(name, side, bound),
                Kind::Either(options) => options
                    .iter_mut()
                    .map(|o| o.narrow(name, side, bound))
                    .sum(),
                _ if !is_named => 0,
                Kind::Scalar(domain)
                | Kind::List(_, domain @ Domain::Numbers { .. }, Order::Free { .. }) => {
                    of_numbers(domain)
                }
                Kind::List(Count::Range(low, high), ..) => tighten(low, high),
                Kind::Table(table) => of_numbers(&mut table.cells),
                Kind::Graph(graph) => graph.weights.iter_mut().map(of_numbers).sum(),
                Kind::List(..) => 0,
            };
        }
        tightened
    }
}
