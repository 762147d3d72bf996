//! Lists every input whose sizes and values are small.

use super::env::Env;
use super::read::Strictness;
use super::tree::{Block, Bounds, Count, Domain, Kind, Node, Order, Spec};
use super::value::{Cells, Edges, Value, Values};

/// The largest size and the largest value of each space. Each holds those before it.
const SPACES: [(i128, i128); 11] = [
    (2, 2),
    (3, 3),
    (4, 3),
    (5, 4),
    (6, 6),
    (8, 10),
    (10, 30),
    (12, 100),
    (14, 300),
    (16, 1000),
    (20, 100_000),
];
/// A space is given up if it seems to have more inputs than this, or has an input with more values.
const MOST_INPUTS: u128 = 200_000;
const MOST_VALUES: usize = 200;

/// The inputs of one space, as the paths through a tree of choices. The largest comes first, so
/// that a space which is too large shows it at once.
#[derive(Default)]
pub struct Enumeration {
    space: usize,
    /// For each choice of the next input: how many options have been taken, and how many there are.
    path: Vec<(u128, u128)>,
    is_finished: bool,
    /// What the space leaves out, each as a phrase.
    limits: Vec<String>,
}

pub enum Enumerated {
    Input(Values, String),
    /// The choices led to no valid input.
    Invalid,
    Finished,
    /// The space is too large, or has real numbers.
    Endless,
}

struct Walk<'a> {
    spec: &'a Spec,
    of: &'a mut Enumeration,
    env: Env,
    depth: usize,
    product: u128,
    is_endless: bool,
}

impl Enumeration {
    pub fn next(&mut self, spec: &Spec) -> Enumerated {
        if self.is_finished {
            return Enumerated::Finished;
        }
        let (mut values, env) = (Vec::new(), Env::new(spec));
        let mut walk = Walk {
            spec,
            of: self,
            env,
            depth: 0,
            product: 1,
            is_endless: false,
        };
        let is_whole = walk.block(&spec.body, &mut values).is_some();
        if walk.is_endless {
            return Enumerated::Endless;
        }
        while self
            .path
            .pop_if(|(taken, all)| *taken + 1 == *all)
            .is_some()
        {}
        match self.path.last_mut() {
            Some((taken, _)) => *taken += 1,
            None => self.is_finished = true,
        }
        let input = Values(values);
        // The reader knows every rule, so the walk need not.
        match is_whole.then(|| spec.print(&input)) {
            Some(text) if spec.read(text.as_bytes(), Strictness::Exact).is_ok() => {
                Enumerated::Input(input, text)
            }
            _ => Enumerated::Invalid,
        }
    }

    /// What bounds a finished space. With none, it has every input of the spec.
    pub fn limits(&self) -> &[String] {
        &self.limits
    }

    /// The space after a finished one.
    pub fn larger(&self) -> Option<Self> {
        let space = self.space + 1;
        (space < SPACES.len() && !self.limits.is_empty()).then(|| Self {
            space,
            ..Self::default()
        })
    }
}

impl Walk<'_> {
    fn choose(&mut self, bounds: Bounds) -> Option<i128> {
        let count = (!bounds.is_empty()).then(|| bounds.width().saturating_add(1))?;
        self.product = self.product.saturating_mul(count);
        self.is_endless |= self.product > MOST_INPUTS || self.depth >= MOST_VALUES;
        if self.depth == self.of.path.len() {
            self.of.path.push((0, count));
        }
        self.depth += 1;
        (!self.is_endless).then(|| bounds.high - self.of.path[self.depth - 1].0 as i128)
    }

    /// The part of `bounds` that lies in `window`. If that leaves something out, `limit` says so.
    fn cut(&mut self, bounds: Bounds, window: Bounds, limit: impl Fn() -> String) -> Bounds {
        let part = Bounds::new(bounds.low.max(window.low), bounds.high.min(window.high));
        if part != bounds && !self.of.limits.contains(&limit()) {
            self.of.limits.push(limit());
        }
        part
    }

    fn length(&mut self, count: &Count) -> Option<usize> {
        let (mut bounds, most) = (count.bounds(&self.env.names)?, SPACES[self.of.space].0);
        if count.is_range() {
            bounds = self.cut(bounds, Bounds::new(0, most), || format!("lengths ≤ {most}"));
        }
        let length = self.choose(bounds)?;
        self.is_endless |= length > MOST_VALUES as i128;
        (!self.is_endless).then_some(length as usize)
    }

    fn atom(&mut self, node: &Node, domain: &Domain) -> Option<i128> {
        let (bounds, (size, most)) = (domain.bounds(&self.env.names)?, SPACES[self.of.space]);
        self.is_endless |= domain.places() > 0;
        let name = node.slot.map(|slot| &self.spec.names[slot]);
        let part = match (domain, name.filter(|it| it.is_size)) {
            (Domain::Words(_), _) => bounds,
            (Domain::Symbols(symbols), _) => self.cut(bounds, Bounds::new(0, most - 1), || {
                let first = String::from_iter(symbols.iter().take(most as usize));
                format!("only the symbols {first:?}")
            }),
            (_, Some(name)) => {
                let most = if name.counts_tests { 1 } else { size };
                let limit = || format!("{} ≤ {most}", name.text);
                self.cut(bounds, Bounds::new(i128::MIN, most), limit)
            }
            // A size, or an index into a list, is small already.
            _ if bounds.low >= 0 && bounds.high <= size && domain.uses(&|_| true) => bounds,
            _ => self.cut(bounds, Bounds::new(-most, most), || {
                match bounds.low < -most {
                    true => format!("values ≥ -{most} and ≤ {most}"),
                    false => format!("values ≤ {most}"),
                }
            }),
        };
        self.choose(part)
    }

    fn block(&mut self, block: &Block, values: &mut Vec<Value>) -> Option<()> {
        for node in &block.nodes {
            let value = self.value(node)?;
            if node.is_recorded {
                self.env.record(node, &value);
            }
            values.push(value);
        }
        Some(())
    }

    fn value(&mut self, node: &Node) -> Option<Value> {
        Some(match &node.kind {
            Kind::Scalar(domain) => {
                let atom = self.atom(node, domain)?;
                self.env.bind(self.spec, node, domain, atom);
                Value::Scalar(atom)
            }
            Kind::List(count, domain, order) => {
                let length = self.length(count)? as i128;
                let atoms = (0..length).map(|at| {
                    let low = domain.bounds(&self.env.names)?.low;
                    match order {
                        Order::Permutation => self.choose(Bounds::new(low, low + length - 1)),
                        Order::Parents => self.choose(Bounds::new(low, low + at)),
                        Order::Free { .. } => self.atom(node, domain),
                    }
                });
                Value::List(atoms.collect::<Option<_>>()?)
            }
            Kind::Table(table) => {
                let (rows, columns) = (self.length(&table.rows)?, self.length(&table.columns)?);
                let atoms = (0..rows * columns)
                    .map(|at| (table.fixed(at, columns)).or_else(|| self.atom(node, &table.cells)));
                Value::Table(Box::new(Cells {
                    rows,
                    columns,
                    atoms: atoms.collect::<Option<_>>()?,
                }))
            }
            Kind::Graph(graph) => {
                let vertices = graph.vertices.eval(&self.env.names)?.whole()?;
                let mut edges = Edges {
                    vertices: vertices.try_into().ok()?,
                    ..Edges::default()
                };
                for _ in 0..self.length(&graph.edges)? {
                    let mut end = || Some(self.choose(Bounds::new(0, vertices - 1))? as u64);
                    edges.ends.push([end()?, end()?]);
                    for domain in &graph.weights {
                        edges.weights.push(self.atom(node, domain)?);
                    }
                }
                Value::Graph(edges.into())
            }
            Kind::Repeat(repeat) => {
                let mut values = Vec::new();
                for round in 0..self.length(&repeat.count)? {
                    self.env.start_round(repeat, round);
                    self.block(&repeat.body, &mut values)?;
                }
                Value::Repeat(values)
            }
            Kind::Either(options) => {
                let option = self.choose(Bounds::new(0, options.len() as i128 - 1))?;
                let mut values = Vec::new();
                self.block(&options[option as usize], &mut values)?;
                Value::Either(option as u32, values.into())
            }
        })
    }
}
