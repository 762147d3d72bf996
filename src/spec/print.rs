//! From values to text.

use std::slice::from_ref;

use super::LARGEST_INPUT;
use super::expr::Decimal;
use super::read::Strictness;
use super::tree::{Block, Domain, Kind, Node, Repeat, Spec};
use super::value::{Value, Values};

impl Spec {
    pub fn print(&self, input: &Values) -> String {
        let mut text = String::new();
        print_nodes(&self.body.nodes, &input.0, &mut text);
        text
    }

    /// For each run of the input's tokens: the item that printed it, and its length. Only the items
    /// that hold no others are numbered, in the order in which they are written.
    pub fn tokens_by_item(&self, input: &Values) -> Vec<(usize, usize)> {
        let mut leaves = self.body.all_nodes();
        leaves.retain(|node| node.blocks().is_empty());
        let runs = self.occurrences(input).into_iter().filter_map(|it| {
            let leaf = leaves.iter().position(|node| node.id == it.node.id)?;
            let mut text = String::new();
            print_nodes(from_ref(it.node), from_ref(it.value), &mut text);
            Some((leaf, text.split_ascii_whitespace().count()))
        });
        runs.collect()
    }

    /// The text of new values, unless it is too large or could not be read back.
    pub(super) fn publish(&self, input: &Values) -> Option<String> {
        let text = self.print(input);
        let is_readable =
            || !self.is_ambiguous || self.read(text.as_bytes(), Strictness::Exact).is_ok();
        (text.len() <= LARGEST_INPUT && is_readable()).then_some(text)
    }
}

impl Repeat {
    /// Whether a round's first line is the sentinel, at which a solution would stop.
    pub fn looks_like_its_end(&self, round: &[Value]) -> bool {
        self.sentinel.as_ref().is_some_and(|sentinel| {
            let first_line = self.body.nodes[0].items_after + 1;
            let mut text = String::new();
            print_nodes(&self.body.nodes, &round[..first_line], &mut text);
            text.lines().next() == Some(sentinel)
        })
    }
}

fn print_nodes(nodes: &[Node], values: &[Value], text: &mut String) {
    let inner = |block: &Block, values: &[Value], text: &mut String| {
        print_nodes(&block.nodes, values, text)
    };

    for (node, value) in nodes.iter().cycle().zip(values) {
        match (&node.kind, value) {
            (Kind::Scalar(domain) | Kind::List(_, domain, _), _) => {
                let before = text.len();
                text.extend((before > 0 && !text.ends_with('\n')).then_some(' '));
                let start = text.len();
                print_atoms(domain, value.atoms(), text);
                if text.len() == start {
                    text.truncate(before);
                }
            }
            (Kind::Table(table), Value::Table(cells)) => {
                for row in 0..cells.rows {
                    print_atoms(
                        &table.cells,
                        &cells.atoms[row * cells.columns..][..cells.columns],
                        text,
                    );
                    text.push('\n');
                }
            }
            (Kind::Graph(graph), Value::Graph(edges)) => {
                for (index, ends) in edges.ends.iter().enumerate() {
                    print_number((i128::from(ends[0]) + graph.base).into(), text);
                    text.push(' ');
                    print_number((i128::from(ends[1]) + graph.base).into(), text);
                    let weights = &edges.weights[index * graph.weights.len()..];
                    for (domain, &weight) in graph.weights.iter().zip(weights) {
                        text.push(' ');
                        print_atoms(domain, &[weight], text);
                    }
                    text.push('\n');
                }
            }
            (Kind::Repeat(repeat), Value::Repeat(values)) => inner(&repeat.body, values, text),
            (Kind::Either(options), Value::Either(option, values)) => {
                inner(&options[*option as usize], values, text);
            }
            _ => unreachable!("values are made by walking their own spec"),
        }
        text.extend(node.ends_line().then_some('\n'));
    }
}

fn print_atoms(domain: &Domain, atoms: &[i128], text: &mut String) {
    for (index, &atom) in atoms.iter().enumerate() {
        match domain {
            Domain::Symbols(symbols) => text.push(symbols[atom as usize]),
            Domain::Words(words) => text.push_str(&words[atom as usize]),
            Domain::Numbers { .. } => {
                text.extend((index > 0).then_some(' '));
                print_number(domain.decimal(atom), text);
            }
        }
    }
}

fn print_number(number: Decimal, text: &mut String) {
    match i64::try_from(number.units) {
        Ok(small) if number.places == 0 => text.push_str(itoa::Buffer::new().format(small)),
        _ => text.push_str(&number.to_string()),
    }
}

impl std::fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let places = self.places as usize;
        let digits = format!("{:01$}", self.units.unsigned_abs(), places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let sign = if self.units < 0 { "-" } else { "" };
        let point = if places > 0 { "." } else { "" };
        write!(formatter, "{sign}{whole}{point}{fraction}")
    }
}
