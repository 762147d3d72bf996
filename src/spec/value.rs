//! An input as typed values: one for each node of its spec.

use super::tree::{Block, Kind, Node, Spec};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Values(pub(super) Vec<Value>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Scalar(i128),
    List(Vec<i128>),
    Table(Box<Cells>),
    Graph(Box<Edges>),
    /// Every round's values, one round after another.
    Repeat(Vec<Value>),
    Either(u32, Box<[Value]>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cells {
    pub rows: usize,
    pub columns: usize,
    /// Row by row, from the top.
    pub atoms: Vec<i128>,
}

/// Counted from 0, whatever the spec's base.
pub type Vertex = u64;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Edges {
    pub vertices: Vertex,
    pub ends: Vec<[Vertex; 2]>,
    /// The same number for each edge, one edge after another.
    pub weights: Vec<i128>,
}

/// One value in an input, with its node. A node in a `repeat` occurs once in each round.
#[derive(Clone, Copy)]
pub struct Occurrence<'a> {
    pub node: &'a Node,
    pub value: &'a Value,
}

impl Value {
    /// The numbers and symbols that it holds itself.
    pub fn atoms(&self) -> &[i128] {
        match self {
            Self::Scalar(atom) => std::slice::from_ref(atom),
            Self::List(atoms) => atoms,
            Self::Table(cells) => &cells.atoms,
            Self::Graph(edges) => &edges.weights,
            Self::Repeat(_) | Self::Either(..) => &[],
        }
    }

    /// The rows and the columns of its atoms.
    pub fn shape(&self) -> [usize; 2] {
        match self {
            Self::Table(cells) => [cells.rows, cells.columns],
            Self::Graph(edges) => [edges.ends.len(), edges.weights_each()],
            _ => [self.atoms().len(), 1],
        }
    }

    pub fn atoms_mut(&mut self) -> &mut [i128] {
        match self {
            Self::Scalar(atom) => std::slice::from_mut(atom),
            Self::List(atoms) => atoms,
            Self::Table(cells) => &mut cells.atoms,
            Self::Graph(edges) => &mut edges.weights,
            Self::Repeat(_) | Self::Either(..) => &mut [],
        }
    }
}

impl Occurrence<'_> {
    /// Its length along one of `Node::counts`.
    pub fn length(&self, axis: usize) -> usize {
        match (self.value, &self.node.kind) {
            (Value::Table(cells), _) => [cells.rows, cells.columns][axis],
            (Value::Graph(edges), _) => edges.ends.len(),
            (Value::Repeat(values), Kind::Repeat(repeat)) => values.len() / repeat.body.nodes.len(),
            (value, _) => value.atoms().len(),
        }
    }
}

impl Edges {
    fn weights_each(&self) -> usize {
        self.weights.len() / self.ends.len().max(1)
    }

    pub fn weights_of(&self, edge: usize) -> &[i128] {
        &self.weights[edge * self.weights_each()..][..self.weights_each()]
    }
}

impl Cells {
    /// Lets every cell that is not 0 drop as far as it can.
    pub fn settle(&mut self) {
        for column in 0..self.columns {
            let mut floor = self.rows;
            for row in (0..self.rows).rev() {
                if self.atoms[row * self.columns + column] != 0 {
                    floor -= 1;
                    self.atoms
                        .swap(row * self.columns + column, floor * self.columns + column);
                }
            }
        }
    }
}

impl Spec {
    /// Every value of the input, in the order in which they are printed.
    pub(super) fn occurrences<'a>(&'a self, input: &'a Values) -> Vec<Occurrence<'a>> {
        fn gather<'a>(
            block: &'a Block,
            values: &'a [Value],
            occurrences: &mut Vec<Occurrence<'a>>,
        ) {
            for (node, value) in block.nodes.iter().cycle().zip(values) {
                occurrences.push(Occurrence { node, value });
                match value {
                    Value::Repeat(values) => gather(&node.blocks()[0], values, occurrences),
                    Value::Either(option, values) => {
                        gather(&node.blocks()[*option as usize], values, occurrences)
                    }
                    _ => {}
                }
            }
        }
        let mut occurrences = Vec::new();
        gather(&self.body, &input.0, &mut occurrences);
        occurrences
    }
}
