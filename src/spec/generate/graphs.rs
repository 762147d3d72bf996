//! Trees and graphs: paths, stars, caterpillars, several components, cliques and cycles.

use super::super::graph::{EdgeChecker, complete};
use super::super::random::Random;
use super::super::tree::GraphRules;
use super::super::value::{Edges, Vertex};
use super::plan::Extreme;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Random,
    Path,
    Star,
    Caterpillar,
    Binary,
    Broom,
    /// Each parent is one of the last few vertices.
    Deep,
    Spider,
}

/// Where the edges beyond a spanning forest go.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extras {
    Anywhere,
    /// Between near neighbours, which keeps paths long.
    Local,
    Clique,
    Bipartite,
    /// Loops and repeats, where those are allowed.
    Twins,
}

impl Shape {
    pub fn choose(extreme: Option<Extreme>, random: &mut Random) -> Self {
        use Shape::*;
        match extreme {
            Some(Extreme::Highest | Extreme::Rising | Extreme::Falling | Extreme::Deep) => Path,
            Some(Extreme::Lowest) => Star,
            Some(Extreme::Scattered) => Random,
            None => random.weighted(&[
                (Random, 8),
                (Path, 4),
                (Star, 2),
                (Caterpillar, 2),
                (Binary, 2),
                (Broom, 1),
                (Deep, 3),
                (Spider, 1),
            ]),
        }
    }

    /// The parents of vertices 1 to `vertices - 1`, each below its child.
    pub fn parents(self, vertices: usize, random: &mut Random) -> Vec<usize> {
        let (spine, few) = (1 + random.below(vertices.max(1)), 2 + random.below(3));
        let parent = |child: usize| match self {
            Self::Random => random.below(child),
            Self::Path => child - 1,
            Self::Star => 0,
            Self::Caterpillar | Self::Broom if child < spine => child - 1,
            Self::Caterpillar => random.below(spine),
            Self::Broom => spine - 1,
            Self::Binary => (child - 1) / 2,
            Self::Deep => child - 1 - random.below(few.min(child)),
            Self::Spider => child.saturating_sub(few),
        };
        (1..vertices).map(parent).collect()
    }
}

/// `rules.allow` must hold. The weights are left at 0.
pub fn graph(
    rules: GraphRules,
    vertices: Vertex,
    wanted: usize,
    extreme: Option<Extreme>,
    random: &mut Random,
) -> Edges {
    // So few edges touch only so many vertices, however many there are.
    let used = vertices.min(2 * wanted as Vertex + 2) as usize;
    let is_plain = extreme.is_some();
    let mut draft = skeleton(rules, used, wanted, extreme, random);
    add_extras(rules, used, wanted, &mut draft, is_plain, random);

    let is_dag = rules.directed && rules.acyclic;
    let flips = match extreme {
        Some(Extreme::Scattered) => 2,
        Some(_) => 0,
        None => random.weighted(&[(0, 3), (1, 1), (2, 4)]),
    };
    for ends in &mut draft {
        if is_dag {
            ends.sort_unstable();
        }
        if flips == 1 || (flips == 2 && !is_dag && random.one_in(2)) {
            ends.reverse();
        }
    }
    let mut labels: Vec<Vertex> = (0..used as Vertex).collect();
    // The last vertex is often a target, so the unused ones lie in the middle.
    labels
        .iter_mut()
        .skip(used / 2)
        .for_each(|label| *label += vertices - used as Vertex);
    disorder(&mut labels, extreme, random);
    disorder(&mut draft, extreme, random);
    let ends = draft
        .into_iter()
        .map(|ends| ends.map(|end| labels[end as usize]))
        .collect();
    complete(
        rules,
        &Edges {
            vertices,
            ends,
            weights: Vec::new(),
        },
        wanted,
    )
}

fn disorder<T>(items: &mut [T], extreme: Option<Extreme>, random: &mut Random) {
    match extreme.unwrap_or_else(|| {
        random.weighted(&[
            (Extreme::Scattered, 5),
            (Extreme::Rising, 3),
            (Extreme::Falling, 1),
        ])
    }) {
        Extreme::Scattered => random.shuffle(items),
        Extreme::Falling => items.reverse(),
        _ => {}
    }
}

/// A spanning tree; where the graph may fall apart, sometimes a few of them, or none.
fn skeleton(
    rules: GraphRules,
    used: usize,
    wanted: usize,
    extreme: Option<Extreme>,
    random: &mut Random,
) -> Vec<[Vertex; 2]> {
    let may_split = !rules.connected && extreme.is_none();
    if !rules.connected && (extreme == Some(Extreme::Scattered) || may_split && random.one_in(3)) {
        return Vec::new();
    }
    let parts = if may_split {
        random.weighted(&[(1, 3), (2, 2), (3, 1)])
    } else {
        1
    };
    let mut starts: Vec<usize> = (1..parts)
        .map(|_| random.below(used + 1))
        .chain([0, used])
        .collect();
    starts.sort_unstable();
    let mut edges = Vec::new();
    for part in starts.windows(2) {
        let (first, size) = (part[0], part[1] - part[0]);
        let shape = Shape::choose(extreme, random);
        let parents = shape.parents(size, random).into_iter().zip(1..);
        edges.extend(
            parents.map(|(parent, child)| [first + parent, first + child].map(|v| v as Vertex)),
        );
        if shape == Shape::Path
            && size > 2
            && !rules.acyclic
            && wanted >= used
            && extreme.is_none()
            && random.one_in(2)
        {
            edges.push([part[1] - 1, first].map(|v| v as Vertex));
        }
    }
    edges.truncate(wanted);
    edges
}

fn add_extras(
    rules: GraphRules,
    used: usize,
    wanted: usize,
    draft: &mut Vec<[Vertex; 2]>,
    is_plain: bool,
    random: &mut Random,
) {
    use Extras::*;
    let is_long = is_plain && draft.len() > 1 && draft[draft.len() - 1][0] + 2 == used as Vertex;
    let extras = match is_plain {
        true if is_long => Local,
        true => Anywhere,
        false => random.weighted(&[
            (Anywhere, 6),
            (Local, 3),
            (Clique, 1),
            (Bipartite, 1),
            (Twins, 2),
        ]),
    };
    let mut gate = EdgeChecker::new(GraphRules {
        directed: rules.directed && !rules.acyclic && !rules.ordered,
        ordered: false,
        acyclic: rules.is_forest(),
        connected: false,
        ..rules
    });
    draft.retain(|&ends| gate.admit(ends).is_ok());
    // The parts stay apart for as long as there is room within them.
    let mut parts = super::super::graph::Components::default();
    let keeps_apart = !rules.connected && !draft.is_empty() && !rules.is_forest();
    if keeps_apart {
        draft.iter().for_each(|&[a, b]| _ = parts.join(a, b));
    }
    let (reach, clique) = (2 + 2 * wanted / used.max(1), (2 + 2 * wanted).isqrt() + 1);
    let tries = 4 * wanted + 16;
    for attempt in 0..2 * tries {
        if draft.len() >= wanted {
            break;
        }
        let (a, b) = (random.below(used), random.below(used));
        let ends = match if attempt < tries { extras } else { Anywhere } {
            Local => [a, (a + 1 + random.below(reach)).min(used - 1)].map(|v| v as Vertex),
            Clique => [a % clique, b % clique].map(|v| v as Vertex),
            Bipartite => [a & !1, (b | 1).min(used - 1)].map(|v| v as Vertex),
            Twins if !draft.is_empty() && random.one_in(2) => {
                let [from, to] = random.pick(draft);
                random.pick(&[[from, to], [to, from], [from, from]])
            }
            Anywhere | Twins => [a as Vertex, b as Vertex],
        };
        let is_bridge =
            keeps_apart && attempt < tries && parts.root(ends[0]) != parts.root(ends[1]);
        if !is_bridge && gate.admit(ends).is_ok() {
            draft.push(ends);
        }
    }
}
