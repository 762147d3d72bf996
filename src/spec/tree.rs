//! A spec, with its names resolved and its calls understood.

use std::sync::Arc;

use super::Span;
use super::expr::{Decimal, Expr, Slot};
use super::measure::{Measure, text_value};
use super::pattern::Pattern;

pub const MOST_SYMBOLS: usize = 20_000;

#[derive(Clone, Debug)]
pub struct Spec {
    /// The spec as written, and then a line for each condition that was added to it.
    pub(super) text: String,
    pub(super) written_length: usize,
    /// Each is another name, and the name that it stands for.
    pub(super) aliases: Vec<(String, String)>,
    pub(super) body: Block,
    /// One for each slot.
    pub(super) names: Vec<Name>,
    pub(super) sums: Vec<Sum>,
    /// One more than the highest `Node::id`.
    pub(super) nodes: usize,
    /// The reader may have to guess, or give up, so a new text is not certain to be read back.
    pub(super) is_ambiguous: bool,
}

/// A point in a walk over the spec. Those that come later are greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    /// The nodes with a lower id have ended.
    pub nodes: usize,
    /// A round of the `repeat` with this index has started.
    pub index: Option<Slot>,
}

#[derive(Clone, Debug, Default)]
pub struct Name {
    pub text: String,
    pub known: Moment,
    /// Set if it is computed from lists, and is no number of the input.
    pub measure: Option<Arc<Measure>>,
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
    pub requirements: Vec<Requirement>,
}

#[derive(Clone, Debug)]
pub struct Requirement {
    pub condition: Expr,
    pub span: Span,
    /// When its last name is known.
    pub known: Moment,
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
    /// The form of a word.
    pub pattern: Option<Arc<Pattern>>,
    /// For a number in a `repeat`: the order of its values from round to round.
    pub column_order: Order,
    /// An expression uses its atoms as a list.
    pub is_listed: bool,
    /// Its atoms give the lengths of other items.
    pub holds_sizes: bool,
    /// Its value must be recorded, since it has a list or a measure waits for it.
    pub is_recorded: bool,
    /// The measures that are known once it is.
    pub measures: Vec<Arc<Measure>>,
    /// Necessary conditions on those measures, which choosing its atoms can meet.
    pub conditions: Vec<Expr>,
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
    pub symmetric: bool,
    /// The atom all along the diagonal. It need not lie within the cells' bounds.
    pub diagonal: Option<i128>,
    pub distinct: bool,
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub vertices: Expr,
    pub edges: Count,
    pub rules: GraphRules,
    pub base: i128,
    pub weights: Vec<Domain>,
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
    /// Each is a set of nodes of the body, by offset, in which no two rounds are the same.
    pub distinct: Vec<Vec<usize>>,
    /// The measures that are known once its index is.
    pub measures: Vec<Arc<Measure>>,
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
        step: Option<Box<Step>>,
    },
    /// Written with nothing between them. The simplest comes first.
    Symbols(Vec<char>),
    Words(Vec<String>),
}

/// The only integers allowed are a multiple of `size` away from `origin`.
#[derive(Clone, Debug)]
pub struct Step {
    pub origin: Expr,
    pub size: i128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Free {
        sorted: bool,
        descending: bool,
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

impl Moment {
    pub fn after(node: &Node) -> Self {
        let nodes = node.id + 1;
        Self { nodes, index: None }
    }

    /// Whether it comes before a node of the same block, or of an inner one.
    pub fn is_before(self, node: &Node) -> bool {
        self.nodes <= node.id
    }
}

impl Order {
    pub const ANY: Self = Self::Free {
        sorted: false,
        descending: false,
        distinct: false,
    };
    pub const DISTINCT: Self = Self::Free {
        sorted: false,
        descending: false,
        distinct: true,
    };

    pub fn is_distinct(self) -> bool {
        matches!(self, Self::Permutation | Self::Free { distinct: true, .. })
    }
}

impl Table {
    /// The atom that the cell at `place` must have, if it lies on a fixed diagonal.
    pub fn fixed(&self, place: usize, columns: usize) -> Option<i128> {
        self.diagonal.filter(|_| place / columns == place % columns)
    }

    /// The earlier cell that the one at `place` must equal.
    pub fn mirror(&self, place: usize, columns: usize) -> Option<usize> {
        let mirror = self
            .symmetric
            .then(|| place % columns * columns + place / columns);
        mirror.filter(|&mirror| mirror < place)
    }
}

impl Repeat {
    /// The single values directly inside it, with their offsets.
    pub fn columns(&self) -> impl Iterator<Item = (usize, &Node)> {
        (self.body.nodes.iter().enumerate())
            .filter(|(_, node)| matches!(node.kind, Kind::Scalar(_)))
    }

    /// The columns that have a rule, and can be chosen whole because no round changes their bounds.
    pub fn ruled_columns<'a>(
        &'a self,
        spec: &'a Spec,
        own: &'a Node,
    ) -> impl Iterator<Item = (usize, &'a Node)> {
        self.columns().filter(move |(_, item)| {
            let has_rule =
                item.column_order != Order::ANY || item.is_listed && !own.conditions.is_empty();
            has_rule && !item.domains()[0].uses(&|slot| self.binds(spec, slot))
        })
    }

    /// Whether the slot may change from round to round.
    pub fn binds(&self, spec: &Spec, slot: Slot) -> bool {
        let known = spec.names[slot].known;
        known.index.is_some() && known.index == self.index || !known.is_before(&self.body.nodes[0])
    }

    pub fn make_distinct(&mut self) {
        self.distinct.push(Vec::from_iter(0..self.body.nodes.len()));
    }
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

impl Step {
    /// The first and the last step within the bounds.
    fn within(&self, bounds: Bounds, names: &[Decimal]) -> Option<Bounds> {
        let origin = self
            .origin
            .eval(names)?
            .scaled(0, true)?
            .rem_euclid(self.size);
        let [low, high] = [bounds.low, bounds.high].map(|end| end.rem_euclid(self.size));
        Some(Bounds::new(
            bounds
                .low
                .checked_add((origin - low).rem_euclid(self.size))?,
            bounds
                .high
                .checked_sub((high - origin).rem_euclid(self.size))?,
        ))
    }
}

impl Domain {
    /// The distance from one atom to the next.
    pub fn step(&self) -> i128 {
        match self {
            Self::Numbers {
                step: Some(step), ..
            } => step.size,
            _ => 1,
        }
    }

    /// What an atom is in an expression.
    pub fn value(&self, atom: i128) -> Decimal {
        match self {
            Self::Numbers { .. } => self.decimal(atom),
            Self::Symbols(symbols) => i128::from(u32::from(symbols[atom as usize])).into(),
            Self::Words(words) => text_value(&words[atom as usize]).into(),
        }
    }

    /// `None` if a bound cannot be computed.
    pub fn bounds(&self, names: &[Decimal]) -> Option<Bounds> {
        Some(match self {
            Self::Numbers {
                low, high, step, ..
            } => {
                let bounds = Bounds::new(
                    low.eval(names)?.scaled(self.places(), true)?,
                    high.eval(names)?.scaled(self.places(), false)?,
                );
                match step {
                    Some(step) => step.within(bounds, names)?,
                    None => bounds,
                }
            }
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
    /// What its atoms can be, in turn. Only a graph with several weights has more than one.
    pub fn domains(&self) -> &[Domain] {
        match &self.kind {
            Kind::Scalar(domain) | Kind::List(_, domain, _) => std::slice::from_ref(domain),
            Kind::Table(table) => std::slice::from_ref(&table.cells),
            Kind::Graph(graph) => &graph.weights,
            Kind::Repeat(_) | Kind::Either(_) => &[],
        }
    }

    pub fn domain(&self) -> Option<&Domain> {
        self.domains().first()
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

    pub fn blocks_mut(&mut self) -> &mut [Block] {
        match &mut self.kind {
            Kind::Repeat(repeat) => std::slice::from_mut(&mut repeat.body),
            Kind::Either(options) => options,
            _ => &mut [],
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
            || self.domains().iter().any(|domain| match domain {
                Domain::Words(words) => has_spaces(words),
                Domain::Symbols(symbols) => self.pattern.is_some() && symbols.contains(&' '),
                Domain::Numbers { .. } => false,
            })
            || match &self.kind {
                Kind::Repeat(repeat) => {
                    // Two options can print the same text, and so make two rounds the same.
                    let is_either = |node: &&Node| matches!(node.kind, Kind::Either(_));
                    repeat.body.may_be_blank()
                        || !repeat.distinct.is_empty()
                            && repeat.body.all_nodes().iter().any(is_either)
                }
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
        let has_lines = self.nodes.iter().rev().skip(1).any(Node::ends_line);
        let sums = |node: &Node| {
            node.slot.is_some_and(is_summed) || node.blocks().iter().any(|it| it.reaches_on(names))
        };
        has_lines || (self.nodes.iter()).any(|node| !node.is_item() || sums(node))
    }
}

impl Spec {
    pub(super) fn is_size(&self, node: &Node) -> bool {
        node.slot.is_some_and(|slot| self.names[slot].is_size)
    }
}
