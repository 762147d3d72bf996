//! Inputs that are known to break common solutions, and that chance never makes.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::super::env::Env;
use super::super::random::Random;
use super::super::repair::Edit;
use super::super::tree::{Bounds, Kind, Node};
use super::super::value::{Edges, Occurrence, Value, Values, Vertex};
use super::Generator;

const STREAM: u64 = 5;
/// The numbers of buckets through which GCC's `unordered_map` grows.
const BUCKETS: [i128; 13] = [
    59, 127, 257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061,
];
/// A Thue–Morse word of this length has the same hash as its complement.
const COLLIDING: i128 = 2048;
/// A narrow grid has the longest paths.
const GRID_ROWS: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Killer {
    /// 1, 2, 3 and so on.
    Counting,
    Zeros,
    UnorderedMap,
    PythonDict,
    /// It defeats any polynomial hash modulo 2^64.
    ThueMorse,
    SpfaGrid,
    MiddlePivot,
    /// Neighbours of the highest value, whose quotients a double cannot tell apart.
    NearTies,
    /// The most steps for Euclid's algorithm.
    Fibonacci,
    Ones,
    PythonSet,
    MedianOfThree,
    /// For tables that hash by the low bits.
    SameLowBits,
}

impl Killer {
    pub const ALL: [Self; 13] = [
        Self::Counting,
        Self::Zeros,
        Self::UnorderedMap,
        Self::PythonDict,
        Self::ThueMorse,
        Self::SpfaGrid,
        Self::MiddlePivot,
        Self::NearTies,
        Self::Fibonacci,
        Self::Ones,
        Self::PythonSet,
        Self::MedianOfThree,
        Self::SameLowBits,
    ];

    /// For the list that is number `place` in its input. `None` if it does not suit the list.
    fn atoms(self, node: &Node, length: usize, bounds: Bounds, place: u32) -> Option<Vec<i128>> {
        let (all, first) = (0..length as i128, bounds.clamp(1));
        let ranks = |ranks: Vec<i128>| {
            let count = bounds.width().saturating_add(1).min(length as u128) as i128;
            let spread = |rank| bounds.low + rank * count / length as i128;
            ranks.into_iter().map(spread).collect()
        };
        Some(match self {
            Self::ThueMorse if length > 1 => {
                let low = bounds.low.max(bounds.clamp(0));
                // Only whole blocks collide, so what is left over is the same in every word.
                let end = all.end;
                let flips = |at| end < COLLIDING || at < end - end % COLLIDING;
                let flip = |at| if flips(at) { place } else { 0 };
                let bit = |at: i128| i128::from((at.count_ones() + flip(at)) % 2);
                all.map(|at| low.saturating_add(bit(at))).collect()
            }
            _ if !node.domain()?.is_numeric() => return None,
            Self::Zeros => vec![0; length],
            Self::Ones => vec![1; length],
            Self::NearTies => {
                let top = bounds.high.saturating_sub(place.count_ones().into());
                all.map(|at| top.saturating_sub(at)).collect()
            }
            Self::Fibonacci => {
                let next = |&[low, high]: &[i128; 2]| Some([high, low.checked_add(high)?]);
                let pairs = std::iter::successors(Some([1, 2]), next);
                let pair = pairs.take_while(|it| it[1] <= bounds.high).last()?;
                (0..length)
                    .map(|at| pair[(at + place as usize) % 2])
                    .collect()
            }
            _ if length == 1 => return None,
            Self::Counting => all.map(|at| first.saturating_add(at)).collect(),
            Self::UnorderedMap => {
                let distinct = |buckets: i128| buckets.min(bounds.high / buckets).min(all.end);
                // With fewer values than the size before, the table never grows to this one.
                let sizes = BUCKETS.windows(2).filter(|it| distinct(it[1]) > it[0]);
                let buckets = sizes.map(|it| it[1]).max_by_key(|&it| distinct(it))?;
                let count = distinct(buckets);
                all.map(|at| (at % count + 1) * buckets).collect()
            }
            Self::SameLowBits => {
                let step = 1
                    << (bounds.high / all.end.min(1 << 14))
                        .checked_ilog2()?
                        .min(32);
                all.map(|at| (at % (bounds.high / step) + 1) * step)
                    .collect()
            }
            Self::PythonDict => python_probes(length, bounds, 1)?,
            Self::PythonSet => python_probes(length, bounds, 10)?,
            Self::MiddlePivot => {
                let mut order = Vec::from_iter(all);
                (2..length).for_each(|at| order.swap(at, at / 2));
                ranks(order)
            }
            // From Musser, "Introspective Sorting and Selection Algorithms".
            Self::MedianOfThree => {
                let half = all.end / 4 * 2;
                let rank = |at: i128| match at {
                    _ if at >= 2 * half => at,
                    _ if at >= half => 2 * (at - half) + 1,
                    _ if at % 2 == 0 => at,
                    _ => half + at - 1,
                };
                ranks(all.map(rank).collect())
            }
            Self::ThueMorse | Self::SpfaGrid => return None,
        })
    }
}

/// Fills the slots that Python looks at for the key 1, and then repeats that key. It looks at `run`
/// slots in a row before each jump.
fn python_probes(length: usize, bounds: Bounds, run: i128) -> Option<Vec<i128>> {
    let mut bits = (length as i128).min(bounds.high - 1).checked_ilog2()?;
    // A set grows fourfold, from 8 slots.
    bits -= u32::from(run > 1 && bits % 2 == 0 && bits > 0);
    let (slots, mut slot) = (1i128 << bits, 1);
    let (mut keys, mut taken) = (Vec::new(), FxHashSet::default());
    while (keys.len() as i128) < slots / 2 + slots / 16 {
        for near in slot..slot + if slot + run <= slots { run } else { 1 } {
            keys.extend(
                taken
                    .insert(near)
                    .then_some(near + if near < 2 { slots } else { 0 }),
            );
        }
        slot = (5 * slot + 1) % slots;
    }
    keys.resize(length, 1);
    (slots >= 64 && bounds.low <= 1).then_some(keys)
}

/// Light edges across the grid and random ones along it make a queue relax each vertex many times.
fn spfa_grid(old: &Edges, weights: &[Bounds], directed: bool, random: &mut Random) -> Edges {
    let vertices = old
        .vertices
        .min(old.ends.len() as u64 / (2 + u64::from(directed)));
    let mut edges: Vec<([Vertex; 2], bool)> = Vec::new();
    for from in (0..vertices.saturating_sub(1)).filter(|from| (from + 1) % GRID_ROWS != 0) {
        edges.push(([from, from + 1], true));
        edges.extend(directed.then_some(([from + 1, from], true)));
    }
    // Edges that skip more and more rows use up the count, and give no short cut.
    for stride in (GRID_ROWS..vertices).take_while(|&it| it < 100 * GRID_ROWS) {
        let left = old.ends.len().saturating_sub(edges.len());
        let along = (stride..vertices).map(|to| ([to - stride, to], false));
        edges.extend(along.take(left));
    }
    random.shuffle(&mut edges);
    let mut grid = Edges {
        vertices: old.vertices,
        ..Edges::default()
    };
    for (ends, is_light) in edges {
        grid.ends.push(ends);
        grid.weights.extend(weights.iter().map(|it| match is_light {
            true => it.clamp(1),
            false => random.between(it.clamp(1), it.high),
        }));
    }
    grid
}

impl Generator {
    /// `base` with its lists or its graph rewritten. `None` if the killer applies to nothing in it.
    pub fn killer(&self, killer: Killer, base: &Values, seed: u64) -> Option<(Values, String)> {
        let (spec, random) = (&self.spec, &mut Random::new([STREAM, seed, 0]));
        let (mut env, mut edit) = (Env::new(spec), Edit::default());
        // The single values of one node make one list, as a column of queries does.
        let mut lists: BTreeMap<(usize, usize), (Bounds, Vec<Occurrence>)> = BTreeMap::new();
        for (place, own) in spec.occurrences(base).into_iter().enumerate() {
            let bounds = own.node.domains().iter().map(|it| it.bounds(&env.names));
            let bounds = Vec::from_iter(bounds.flatten().filter(|it| !it.is_empty()));
            if bounds.is_empty() || bounds.len() < own.node.domains().len() {
                continue;
            }
            let key = match (own.value, &own.node.kind) {
                (Value::Graph(edges), Kind::Graph(graph)) => {
                    if killer == Killer::SpfaGrid && !graph.rules.acyclic {
                        let grid = spfa_grid(edges, &bounds, graph.rules.directed, random);
                        edit.replace.push((own.value, Value::Graph(grid.into())));
                        continue;
                    }
                    (own.node.id, place)
                }
                (&Value::Scalar(atom), _) => {
                    env.bind(spec, own.node, own.node.domain()?, atom);
                    (own.node.id, 0)
                }
                _ => (own.node.id, place),
            };
            if !spec.is_size(own.node) && !own.node.holds_sizes {
                let list = lists.entry(key).or_insert((bounds[0], Vec::new()));
                list.1.push(own);
            }
        }
        for (place, (bounds, parts)) in (0..).zip(lists.into_values()) {
            let length = parts.iter().map(|it| it.value.atoms().len()).sum();
            let atoms = (length > 0).then(|| killer.atoms(parts[0].node, length, bounds, place));
            let Some(mut atoms) = atoms.flatten().map(Vec::into_iter) else {
                continue;
            };
            for part in parts {
                let mut value = part.value.clone();
                (value.atoms_mut().iter_mut().zip(&mut atoms)).for_each(|(old, new)| *old = new);
                edit.replace.push((part.value, value));
            }
        }
        let input = (!edit.replace.is_empty()).then(|| spec.repair(base, &edit))??;
        let text = spec.publish(&input)?;
        Some((input, text))
    }
}
