//! Says in a few words what an input is like, for one that is too large to show.

use super::tree::{Domain, Kind, Node, Order, Spec};
use super::value::{Cells, Edges, Occurrence, Value, Values};

/// Up to this many different values are worth a mention.
const FEW: usize = 9;
const UNSORTED: &str = "unsorted";
const FILLED: &str = "filled cells";

impl Spec {
    /// One phrase for each item that has something to say, such as "a: ascending".
    pub fn summarize(&self, input: &Values) -> Vec<String> {
        let by_node = self.occurrences_by_node(input);
        (by_node.iter())
            .filter_map(|occurrences| self.phrase(occurrences))
            .collect()
    }

    /// The named quantities that could measure the input's size. Bytes are the last resort.
    pub fn measures(&self, input: &Values) -> Vec<(String, u64)> {
        if !self.is_fixed_in_size() {
            let named = self.sizes(input).named(self).into_iter();
            return named.map(|(name, [_, most])| (name, most)).collect();
        }
        let measure = |occurrence: Occurrence| match (occurrence.value, &occurrence.node.kind) {
            (Value::Table(cells), Kind::Table(table)) if table.falls => {
                Some((FILLED.to_owned(), filled(cells) as u64))
            }
            (&Value::Scalar(atom), Kind::Scalar(Domain::Numbers { digits: None, .. })) => {
                let name = occurrence.node.label.as_deref().unwrap_or("value");
                Some((name.to_owned(), u64::try_from(atom).ok()?))
            }
            _ => None,
        };
        self.occurrences(input)
            .into_iter()
            .filter_map(measure)
            .collect()
    }

    fn occurrences_by_node<'a>(&'a self, input: &'a Values) -> Vec<Vec<Occurrence<'a>>> {
        let mut by_node = vec![Vec::new(); self.nodes];
        for occurrence in self.occurrences(input) {
            by_node[occurrence.node.id].push(occurrence);
        }
        by_node
    }

    /// An item in a `repeat` is described by its longest occurrence. Single numbers are described
    /// together, as a list.
    fn phrase(&self, occurrences: &[Occurrence]) -> Option<String> {
        let occurrence = *occurrences
            .iter()
            .max_by_key(|occurrence| occurrence.length(0))?;
        let node = occurrence.node;
        let (noun, traits) = match (&node.kind, occurrence.value) {
            (Kind::Scalar(Domain::Words(words)), _) if words.len() == 1 => return None,
            (Kind::Scalar(domain), _) => return self.scalars(node, domain, occurrences),
            (Kind::List(_, _, Order::Parents), Value::List(parents)) => {
                let base = parents.first()?;
                let pairs = parents.iter().zip(1..);
                let ends = pairs.map(|(parent, child)| [parent.abs_diff(*base) as usize, child]);
                ("tree", shape(parents.len() + 1, &Vec::from_iter(ends))?)
            }
            (Kind::List(count, domain, _), Value::List(atoms)) => {
                let length = count.is_range().then(|| grouped(atoms.len() as i128));
                let length = length.map_or(String::new(), |length| format!("{length} long, "));
                let noun = if domain.is_numeric() { "list" } else { "word" };
                (noun, length + &sequence(domain, atoms)?)
            }
            (Kind::Table(table), Value::Table(cells)) => {
                let mut traits = sequence(&table.cells, &cells.atoms)?;
                if table.falls {
                    traits = format!("{} {FILLED}, {traits}", grouped(filled(cells) as i128));
                }
                ("grid", traits)
            }
            (Kind::Graph(graph), Value::Graph(edges)) => {
                let ends = edges.ends.iter().map(|ends| ends.map(|end| end as usize));
                let shape = match graph.rules.connected {
                    true => shape(edges.vertices as usize, &Vec::from_iter(ends))?,
                    false => degrees(edges)?,
                };
                let is_tree =
                    graph.rules.connected && edges.ends.len() as u64 + 1 == edges.vertices;
                let noun = if is_tree { "tree" } else { "graph" };
                let weights = graph.weights.first().and_then(|domain| {
                    let first = edges.weights.iter().step_by(graph.weights.len());
                    sequence(domain, &Vec::from_iter(first.copied()))
                });
                let weights = weights.map_or(String::new(), |it| format!(", weights {it}"));
                (noun, shape + &weights)
            }
            (Kind::Repeat(repeat), _) if repeat.count.is_range() => {
                ("rounds", grouped(occurrence.length(0) as i128))
            }
            _ => return None,
        };
        let name = node.label.as_deref().unwrap_or(noun);
        Some(format!("{name}: {traits}"))
    }

    fn scalars(&self, node: &Node, domain: &Domain, occurrences: &[Occurrence]) -> Option<String> {
        let atoms: Vec<i128> = occurrences
            .iter()
            .map(|occurrence| occurrence.value.atoms()[0])
            .collect();
        let (name, is_size) = (node.label.as_deref(), self.is_size(node));
        Some(match atoms[..] {
            [atom] => {
                let is_notable = !is_size && atom > 1_000_000 && is_prime(domain, atom);
                let remark = if is_notable { " (a prime)" } else { "" };
                let name = name.unwrap_or("value");
                format!("{name} = {}{remark}", shown(domain, atom))
            }
            _ if is_size => {
                let most = atoms.iter().copied().max().unwrap_or(0);
                format!("{} up to {}", name.unwrap_or("size"), grouped(most))
            }
            _ => {
                let traits =
                    sequence(domain, &atoms).filter(|it| name.is_some() || it != UNSORTED)?;
                format!("{}: {traits}", name.unwrap_or("values"))
            }
        })
    }
}

fn filled(cells: &Cells) -> usize {
    cells.atoms.iter().filter(|&&atom| atom != 0).count()
}

/// `None` if it is empty.
fn sequence(domain: &Domain, atoms: &[i128]) -> Option<String> {
    let mut distinct = vec![*atoms.first()?];
    for atom in atoms {
        if distinct.len() <= FEW && !distinct.contains(atom) {
            distinct.push(*atom);
        }
    }
    if let [only] = distinct[..] {
        return Some(format!("all {}", shown(domain, only)));
    }
    let steps = || atoms.windows(2).filter(|pair| pair[0] != pair[1]);
    let rises: Vec<bool> = steps().map(|pair| pair[0] < pair[1]).collect();
    let runs = rises.chunk_by(|a, b| a == b).count();
    let is_long = atoms.len() > 2 * FEW;
    let order = match runs {
        1 if rises[0] => "ascending",
        1 => "descending",
        2..=4 if is_long => "in a few sorted runs",
        _ if is_long && runs * 10 > rises.len() * 9 && distinct.len() > 2 => "zigzag",
        _ if is_long && runs * 4 < rises.len() => "mostly sorted",
        _ => UNSORTED,
    };
    let is_primes = is_long && atoms.iter().take(200).all(|&atom| is_prime(domain, atom));
    Some(match distinct.len() {
        _ if is_primes => format!("primes, {order}"),
        few @ ..=FEW if is_long => format!("{few} distinct values, {order}"),
        _ => order.to_owned(),
    })
}

/// Of a connected graph, seen from vertex 0. `None` if it has no vertex.
fn shape(vertices: usize, edges: &[[usize; 2]]) -> Option<String> {
    let mut neighbours = vec![Vec::new(); vertices];
    for &[a, b] in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let widest = neighbours.iter().map(Vec::len).max()?;
    let (mut level, mut depth) = (vec![0], -1);
    let mut is_reached = vec![false; vertices];
    is_reached[0] = true;
    while !level.is_empty() {
        let next = level
            .iter()
            .flat_map(|&vertex| &neighbours[vertex])
            .copied();
        level = (next.filter(|&it| !std::mem::replace(&mut is_reached[it], true))).collect();
        depth += 1;
    }
    Some(match edges.len() + 1 == vertices {
        true if widest <= 2 => "a path".to_owned(),
        true if widest == edges.len() => "a star".to_owned(),
        _ => format!("{} deep", grouped(depth)),
    })
}

/// `None` if it has no edge.
fn degrees(edges: &Edges) -> Option<String> {
    let mut ends = edges.ends.as_flattened().to_vec();
    ends.sort_unstable();
    let most = ends.chunk_by(|a, b| a == b).map(<[_]>::len).max()?;
    Some(format!("degrees up to {}", grouped(most as i128)))
}

fn is_prime(domain: &Domain, atom: i128) -> bool {
    matches!(domain, Domain::Numbers { digits: None, .. })
        && u64::try_from(atom).is_ok_and(primal_check::miller_rabin)
}

fn shown(domain: &Domain, atom: i128) -> String {
    match domain {
        Domain::Numbers { digits: None, .. } => grouped(atom),
        Domain::Numbers { .. } => domain.decimal(atom).to_string(),
        Domain::Symbols(symbols) => format!("\"{}\"", symbols[atom as usize]),
        Domain::Words(words) => format!("\"{}\"", words[atom as usize]),
    }
}

pub(super) fn grouped(number: i128) -> String {
    match number {
        -999..=999 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), (number % 1000).abs()),
    }
}
