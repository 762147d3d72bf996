//! A spec, with its names resolved and its calls understood.

use super::expr::{Decimal, Expr, Op, Slot};
use super::{Span, SpecError};

#[derive(Clone, Debug)]
pub struct Spec {
    pub(super) text: String,
    pub(super) body: Block,
    /// One for each slot.
    pub(super) names: Vec<Name>,
    pub(super) sums: Vec<Sum>,
    /// One more than the highest `Node::id`.
    pub(super) nodes: usize,
    /// The reader may have to guess, or give up, so a new text is not certain to be read back.
    pub(super) is_ambiguous: bool,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    /// The size of an input grows with it.
    pub is_size: bool,
    /// It only counts whole tests, as `t` does.
    pub counts_tests: bool,
    /// Necessary conditions of which this is the last name, so that choosing it can meet them.
    pub conditions: Vec<Expr>,
    /// The indices of the sums that it adds to.
    pub sums: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Sum {
    pub name: String,
    pub bound: Expr,
    pub span: Span,
}

/// Each node has one value in an input.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub nodes: Vec<Node>,
    /// Checked once all the nodes are known.
    pub requirements: Vec<(Expr, Span)>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub id: usize,
    pub kind: Kind,
    pub span: Span,
    pub label: Option<String>,
    /// Set for a number that has a name.
    pub slot: Option<Slot>,
    /// How many items follow it on its line.
    pub items_after: usize,
    /// It is part of an `each`, so more may follow it on its line in any case.
    pub is_inline: bool,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Scalar(Domain),
    List(Count, Domain, Order),
    Table(Box<Table>),
    Graph(Box<Graph>),
    Repeat(Box<Repeat>),
    Either(Vec<Block>),
}

#[derive(Clone, Debug)]
pub struct Table {
    pub rows: Count,
    pub columns: Count,
    pub cells: Domain,
    /// Symbol 0 is empty, and all other cells fall to the bottom.
    pub falls: bool,
    /// Symbols that appear exactly once.
    pub once: Vec<i128>,
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub vertices: Expr,
    pub edges: Count,
    pub rules: GraphRules,
    pub base: i128,
    pub weight: Option<Domain>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct GraphRules {
    pub directed: bool,
    /// In a directed graph: when directions are ignored.
    pub connected: bool,
    pub acyclic: bool,
    pub multi: bool,
    pub loops: bool,
    /// Each edge names its lower vertex first.
    pub ordered: bool,
}

#[derive(Clone, Debug)]
pub struct Repeat {
    pub count: Count,
    /// Counts the rounds, from 1.
    pub index: Option<Slot>,
    pub body: Block,
    /// The literal line that follows a range of rounds, and so ends them.
    pub sentinel: Option<String>,
    /// The rounds follow each other within one line: it is an `each`.
    pub is_inline: bool,
}

#[derive(Clone, Debug)]
pub enum Count {
    Exact(Expr),
    Range(Expr, Expr),
}

/// What one atom can be. Every atom is held as an integer: a scaled number, or an index.
#[derive(Clone, Debug)]
pub enum Domain {
    Numbers {
        low: Expr,
        high: Expr,
        /// `None` for integers.
        digits: Option<u32>,
    },
    /// Written with nothing between them. The simplest comes first.
    Symbols(Vec<char>),
    Words(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Free {
        sorted: bool,
        distinct: bool,
    },
    /// Of as many values as the list is long, from the domain's lowest.
    Permutation,
    /// Each is a vertex before its own, the first of which is the domain's lowest.
    Parents,
}

/// Inclusive, and empty if `low > high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: i128,
    pub high: i128,
}

impl Bounds {
    pub fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn clamp(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    /// One less than the number of values.
    pub fn width(self) -> u128 {
        self.high.abs_diff(self.low)
    }

    /// Those within `reach` of `centre`, or of the value nearest to it.
    pub fn around(self, centre: i128, reach: i128) -> Self {
        let centre = self.clamp(centre);
        Self::new(
            self.clamp(centre.saturating_sub(reach)),
            self.clamp(centre.saturating_add(reach)),
        )
    }
}

impl Domain {
    /// `None` if a bound cannot be computed.
    pub fn bounds(&self, names: &[Decimal]) -> Option<Bounds> {
        Some(match self {
            Self::Numbers { low, high, .. } => Bounds::new(
                low.eval(names)?.scaled(self.places(), true)?,
                high.eval(names)?.scaled(self.places(), false)?,
            ),
            Self::Symbols(symbols) => Bounds::new(0, symbols.len() as i128 - 1),
            Self::Words(words) => Bounds::new(0, words.len() as i128 - 1),
        })
    }

    pub fn places(&self) -> u32 {
        match self {
            Self::Numbers { digits, .. } => digits.unwrap_or(0),
            _ => 0,
        }
    }

    pub fn decimal(&self, units: i128) -> Decimal {
        let places = self.places();
        Decimal { units, places }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Numbers { .. })
    }

    pub fn uses(&self, wanted: &impl Fn(Slot) -> bool) -> bool {
        matches!(self, Self::Numbers { low, high, .. } if low.uses(wanted) || high.uses(wanted))
    }
}

impl Count {
    pub fn ends(&self) -> [&Expr; 2] {
        match self {
            Self::Exact(count) => [count, count],
            Self::Range(low, high) => [low, high],
        }
    }

    pub fn is_range(&self) -> bool {
        matches!(self, Self::Range(..))
    }

    /// `None` if it cannot be computed, or allows no length.
    pub fn bounds(&self, names: &[Decimal]) -> Option<Bounds> {
        let [low, high] = self.ends().map(|end| end.eval(names)?.whole());
        Some(Bounds::new(low?.max(0), high?)).filter(|bounds| !bounds.is_empty())
    }
}

impl Node {
    /// What its atoms can be, if it has any.
    pub fn domain(&self) -> Option<&Domain> {
        match &self.kind {
            Kind::Scalar(domain) | Kind::List(_, domain, _) => Some(domain),
            Kind::Table(table) => Some(&table.cells),
            Kind::Graph(graph) => graph.weight.as_ref(),
            Kind::Repeat(_) | Kind::Either(_) => None,
        }
    }

    /// Its lengths: rows come before columns.
    pub fn counts(&self) -> Vec<&Count> {
        match &self.kind {
            Kind::List(count, ..) => vec![count],
            Kind::Table(table) => vec![&table.rows, &table.columns],
            Kind::Graph(graph) => vec![&graph.edges],
            Kind::Repeat(repeat) => vec![&repeat.count],
            Kind::Scalar(_) | Kind::Either(_) => Vec::new(),
        }
    }

    pub fn blocks(&self) -> &[Block] {
        match &self.kind {
            Kind::Repeat(repeat) => std::slice::from_ref(&repeat.body),
            Kind::Either(options) => options,
            _ => &[],
        }
    }

    pub fn ends_line(&self) -> bool {
        self.is_item() && self.items_after == 0 && !self.is_inline
    }

    pub fn is_item(&self) -> bool {
        matches!(&self.kind, Kind::Scalar(_) | Kind::List(..))
            || matches!(&self.kind, Kind::Repeat(repeat) if repeat.is_inline)
    }

    /// Whether its own text may not be enough to tell how it is read.
    pub fn is_ambiguous(&self, names: &[Name]) -> bool {
        let has_spaces =
            |words: &[String]| words.len() > 1 && words.iter().any(|w| w.contains(' '));
        self.counts().into_iter().any(Count::is_range)
            || matches!(self.domain(), Some(Domain::Words(words)) if has_spaces(words))
            || match &self.kind {
                Kind::Repeat(repeat) => repeat.body.may_be_blank(),
                Kind::Either(options) => options.iter().any(|option| option.reaches_on(names)),
                _ => false,
            }
    }
}

impl Block {
    /// Every node in it, at any depth, in the order written.
    pub fn all_nodes(&self) -> Vec<&Node> {
        let with_inner =
            |node| std::iter::once(node).chain(Node::blocks(node).iter().flat_map(Self::all_nodes));
        self.nodes.iter().flat_map(with_inner).collect()
    }

    /// Whether it could take no line at all.
    pub fn may_be_blank(&self) -> bool {
        self.nodes.iter().all(|node| match &node.kind {
            Kind::Either(options) => options.iter().any(Self::may_be_blank),
            _ => !node.is_item(),
        })
    }

    /// Whether taking this option affects what follows: it is not one line, or it adds to a sum.
    pub fn reaches_on(&self, names: &[Name]) -> bool {
        let is_summed = |slot: Slot| !names[slot].sums.is_empty();
        (self.nodes.iter()).any(|node| !node.is_item() || node.slot.is_some_and(is_summed))
    }

    /// Gives the number of bounds that it lowered.
    fn narrow(&mut self, name: &str, most: i128) -> usize {
        let cap = |high: &mut Expr| {
            *high = high.clone().with(Op::Min, Expr::int(most));
            1
        };
        let mut lowered = 0;
        for node in &mut self.nodes {
            let is_named = node.label.as_deref() == Some(name);
            lowered += match &mut node.kind {
                Kind::Repeat(repeat) => repeat.body.narrow(name, most),
                Kind::Either(options) => options.iter_mut().map(|o| o.narrow(name, most)).sum(),
                _ if !is_named => 0,
                Kind::Scalar(Domain::Numbers { high, .. })
                | Kind::List(_, Domain::Numbers { high, .. }, Order::Free { .. })
                | Kind::List(Count::Range(_, high), ..) => cap(high),
                Kind::Table(table) => match &mut table.cells {
                    Domain::Numbers { high, .. } => cap(high),
                    _ => 0,
                },
                _ => 0,
            };
        }
        lowered
    }
}

impl Spec {
    /// Lowers the upper bound of whatever has this name: of its values, or of a word's length.
    pub fn narrow(&mut self, name: &str, most: i128) -> Result<(), SpecError> {
        let labels = self
            .body
            .all_nodes()
            .into_iter()
            .filter_map(|node| node.label.clone());
        let labels: Vec<String> = labels.collect();
        if !labels.iter().any(|label| label == name) {
            return Err(SpecError {
                unknown: Some((name.to_owned(), labels)),
                ..SpecError::new(format!("nothing is named `{name}`"), &(0..0))
            });
        }
        match self.body.narrow(name, most) {
            0 => Err(SpecError::new(
                format!("`{name}` has no bound of its own"),
                &(0..0),
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn is_size(&self, node: &Node) -> bool {
        node.slot.is_some_and(|slot| self.names[slot].is_size)
    }
}

/// The named values, and the running sums, during one walk over an input.
#[derive(Clone)]
pub struct Env {
    pub names: Vec<Decimal>,
    pub totals: Vec<i128>,
}

impl Env {
    pub fn new(spec: &Spec) -> Self {
        Self {
            names: vec![Decimal::default(); spec.names.len()],
            totals: vec![0; spec.sums.len()],
        }
    }

    pub fn bind(&mut self, spec: &Spec, node: &Node, domain: &Domain, units: i128) {
        if let Some(slot) = node.slot {
            self.names[slot] = domain.decimal(units);
            for &sum in &spec.names[slot].sums {
                self.totals[sum] = self.totals[sum].saturating_add(units);
            }
        }
    }

    pub fn start_round(&mut self, repeat: &Repeat, round: usize) {
        if let Some(slot) = repeat.index {
            self.names[slot] = (round as i128 + 1).into();
        }
    }

    pub fn unmet<'a>(&self, block: &'a Block) -> Option<&'a Span> {
        let unmet = block
            .requirements
            .iter()
            .find(|(condition, _)| !condition.holds(&self.names));
        unmet.map(|(_, span)| span)
    }

    pub fn sum_bound(&self, sum: &Sum) -> Option<i128> {
        sum.bound.eval(&self.names)?.scaled(0, false)
    }

    /// The first sum that is over its bound, once the whole input is known.
    pub fn exceeded(&self, spec: &Spec) -> Option<usize> {
        (0..spec.sums.len()).find(|&sum| Some(self.totals[sum]) > self.sum_bound(&spec.sums[sum]))
    }
}
