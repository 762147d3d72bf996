//! Small random changes to an input that is known to be interesting.

use super::random::Random;
use super::repair::{Cut, CutKind, Edit};
use super::tree::{Kind, Spec};
use super::value::{Occurrence, Value, Values};

const STREAM: u64 = 1;

impl Spec {
    /// Mutation `number` of `seed`: a valid input near one of the `originals`, with its text.
    pub fn mutate(&self, originals: &[Values], seed: u64, number: u64) -> Option<(Values, String)> {
        let mut random = Random::new([STREAM, seed, number]);
        let mut input = originals.get(random.below(originals.len().max(1)))?.clone();
        for _ in 0..random.weighted(&[(1, 4), (2, 3), (4, 2), (8, 1)]) {
            input = self.change(&input, &mut random).unwrap_or(input);
        }
        let text = self.publish(&input)?;
        Some((input, text))
    }

    pub(super) fn change(&self, input: &Values, random: &mut Random) -> Option<Values> {
        let occurrences = self.occurrences(input);
        // Picks a node and then an occurrence, so that a count is changed as often as all its rows.
        let id = random.below(self.nodes);
        let alike: Vec<Occurrence> = occurrences
            .iter()
            .copied()
            .filter(|occurrence| occurrence.node.id == id)
            .collect();
        let occurrence = *alike.get(random.below(alike.len().max(1)))?;
        let mut edit = Edit::default();
        let kinds = [CutKind::Renumber, CutKind::Plain, CutKind::Absorb];
        let mut resized = |old: usize, random: &mut Random| {
            edit.cut = Cut {
                at: random.below(old + 1),
                kind: random.pick(&kinds),
            };
            random.pick(&[
                old.saturating_sub(1),
                old.saturating_sub(1),
                old / 2,
                old + 1,
                old * 2,
            ])
        };
        let counts = occurrence.node.counts();
        let axis = random.below(counts.len().max(1));
        if self.is_size(occurrence.node) {
            let size = resized(
                usize::try_from(occurrence.value.atoms()[0])
                    .ok()
                    .filter(|&n| n < 1 << 30)?,
                random,
            );
            edit.replace
                .push((occurrence.value, Value::Scalar(size as i128)));
        } else if counts.get(axis).is_some_and(|count| count.is_range()) && random.one_in(2) {
            edit.resize = Some((
                occurrence.value,
                axis,
                resized(occurrence.length(axis), random),
            ));
        } else {
            let elsewhere = random.pick(&occurrences).value.atoms();
            edit.replace
                .push((occurrence.value, changed(occurrence, elsewhere, random)?));
        }
        self.repair(input, &edit)
    }
}

fn changed(occurrence: Occurrence, elsewhere: &[i128], random: &mut Random) -> Option<Value> {
    let mut value = occurrence.value.clone();
    match (&mut value, &occurrence.node.kind) {
        (Value::Either(option, _), Kind::Either(options)) => {
            *option = random.below(options.len()) as u32
        }
        (Value::Repeat(values), Kind::Repeat(repeat)) if !values.is_empty() => {
            let stride = repeat.body.nodes.len();
            let [from, to] = [(); 2].map(|()| random.below(values.len() / stride) * stride);
            let copies = random.one_in(2);
            for offset in 0..stride {
                match copies {
                    true => values[to + offset] = values[from + offset].clone(),
                    false => values.swap(to + offset, from + offset),
                }
            }
        }
        (Value::Graph(edges), _)
            if !edges.ends.is_empty() && (edges.weights.is_empty() || random.one_in(2)) =>
        {
            let edge = random.below(edges.ends.len());
            match random.below(3) {
                2 => edges.ends[edge].reverse(),
                end => {
                    edges.ends[edge][end] = random.between(0, i128::from(edges.vertices) - 1) as u64
                }
            }
        }
        (value, _) if !value.atoms().is_empty() => {
            change_atoms(value.atoms_mut(), elsewhere, random)
        }
        _ => return None,
    }
    Some(value)
}

/// Whatever leaves the bounds is clamped by the repair, and so lands on a bound.
fn change_atoms(atoms: &mut [i128], elsewhere: &[i128], random: &mut Random) {
    let [at, other] = [(); 2].map(|()| random.below(atoms.len()));
    let run = at.min(other)..=at.max(other);
    let (own, borrowed) = (atoms[at], atoms[other]);
    match random.below(12) {
        0 => atoms.swap(at, other),
        1 => atoms[run].reverse(),
        2 => atoms[run].sort_unstable(),
        3 => atoms[run].fill(own),
        4 => atoms[run].fill(random.pick(&[0, i128::MIN, i128::MAX])),
        5 | 6 => atoms[at] = borrowed,
        7 if !elsewhere.is_empty() => atoms[at] = random.pick(elsewhere),
        8 => atoms[at] = random.pick(&[0, 1, i128::MIN, i128::MAX]),
        9 => atoms[at] = random.pick(&[own / 2, own.saturating_mul(2), own.saturating_neg()]),
        _ => atoms[at] = own.saturating_add(random.pick(&[-2, -1, -1, 1, 1, 2])),
    }
}
