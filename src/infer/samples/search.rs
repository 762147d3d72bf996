//! A best-first search over shapes, which grow from the top of the samples down.
//!
//! A step adds a line, opens a `repeat`, or closes one. Of the partial layouts that reach one place at
//! one depth, only the cheapest few go on.

use std::collections::BTreeMap;

use super::describe;
use super::sample::{Sample, Token, joined};
use super::shape::{Length, NextList, Shape, Thread, Visit, Walk, line_shapes};

const BEAM: usize = 12;
const DIVE: usize = 25;
const LONG_DIVE: usize = 500;
const DEEPEST: usize = 3;
/// A partial layout may cost this much more than the best whole spec: what it finds later can pay back.
const SLACK: f32 = 3.0;
/// The search ends after this much work, and as much as so many walks over the samples take.
const WALKS: usize = 600;
const MOST_WORK: usize = 25_000_000;
/// What a line that is not explained is taken to cost.
const UNEXPLAINED_LINE: f32 = 8.0;

#[derive(Default)]
pub struct Found {
    /// Those that explain everything, the cheapest first.
    pub whole: Vec<Vec<Shape>>,
    pub part: Vec<Shape>,
    /// The sample and the line that `part` does not reach.
    pub stuck_at: (usize, usize),
}

struct Partial<'a> {
    shapes: Vec<Shape>,
    bits: f32,
    threads: Vec<Thread<'a>>,
}

impl Partial<'_> {
    fn price_with_rest(&self) -> f32 {
        self.bits
            + UNEXPLAINED_LINE * self.threads.iter().map(Thread::lines_left).sum::<usize>() as f32
    }
}

struct Search<'a> {
    samples: &'a [Sample<'a>],
    walk: Walk,
    most_work: usize,
    offered: Vec<Partial<'a>>,
    whole: Vec<(f32, Vec<Shape>)>,
    found: Found,
    part_bits: f32,
}

pub fn search<'a>(samples: &'a [Sample<'a>]) -> Found {
    let mut search = Search {
        samples,
        walk: Walk {
            most_visits: 60,
            work: 0,
        },
        most_work: MOST_WORK
            + WALKS
                * samples
                    .iter()
                    .map(|sample| sample.lines.len())
                    .sum::<usize>(),
        offered: Vec::new(),
        whole: Vec::new(),
        found: Found::default(),
        part_bits: f32::INFINITY,
    };
    // A dive soon finds some whole spec, whose price bounds the real search.
    search.explore(DIVE, Partial::price_with_rest);
    search.explore(usize::MAX, |partial| partial.bits);
    // A long format has too many beginnings to compare, so the furthest is followed.
    if search.whole.is_empty() {
        search.most_work += MOST_WORK / 4;
        search.explore(LONG_DIVE, |partial| {
            partial.bits / 100.0
                + partial
                    .threads
                    .iter()
                    .map(Thread::lines_left)
                    .sum::<usize>() as f32
        });
    }
    search.whole.sort_by(|a, b| a.0.total_cmp(&b.0));
    search.whole.dedup();
    Found {
        whole: search.whole.into_iter().map(|(_, shapes)| shapes).collect(),
        ..search.found
    }
}

impl<'a> Search<'a> {
    /// Extends up to `most` partial layouts, always the one that is lowest by `rank`.
    fn explore(&mut self, most: usize, rank: fn(&Partial<'a>) -> f32) {
        let mut queue = BTreeMap::new();
        let mut extended: BTreeMap<(usize, usize), usize> = BTreeMap::new();
        let (mut serials, mut left) = (0.., most);
        self.offer(Vec::new());
        while left > 0 && self.walk.work < self.most_work {
            let offered = self.offered.drain(..).zip(&mut serials);
            queue.extend(
                offered
                    .map(|(partial, serial)| (((rank(&partial) * 100.0) as i64, serial), partial)),
            );
            let Some((_, partial)) = queue.pop_first() else {
                break;
            };
            let reached = partial.threads.iter().map(|thread| thread.line).sum();
            let rivals = extended
                .entry((reached, depth(&partial.shapes)))
                .or_default();
            if *rivals < BEAM && partial.bits <= self.best_bits() + SLACK {
                (*rivals, left) = (*rivals + 1, left - 1);
                self.extend(&partial);
            }
        }
        self.offered.clear();
    }

    fn best_bits(&self) -> f32 {
        self.whole
            .iter()
            .map(|(bits, _)| *bits)
            .fold(f32::INFINITY, f32::min)
    }

    fn extend(&mut self, partial: &Partial<'a>) {
        let present: Vec<&Thread> = partial
            .threads
            .iter()
            .filter(|thread| !thread.is_absent)
            .collect();
        if present.is_empty() {
            return;
        }
        let visits = present.iter().map(|thread| Visit {
            tokens: thread.tokens(),
            values: thread.values.clone(),
        });
        let with = |shape: Shape| {
            let mut shapes = partial.shapes.clone();
            open_block(&mut shapes).push(shape);
            shapes
        };
        self.walk.work += 4000
            + present
                .iter()
                .map(|thread| 2 * thread.lines_left())
                .sum::<usize>();
        for fields in line_shapes(&Vec::from_iter(visits)) {
            self.offer_and_close(with(Shape::Line(fields)));
        }
        let (depth, next_lists) = (depth(&partial.shapes), next_lists(&present));
        for (count, sentinel) in counts(&present, depth)
            .into_iter()
            .filter(|_| depth < DEEPEST)
        {
            let repeat = |body: Vec<Shape>| Shape::Repeat {
                count,
                sentinel: sentinel.clone(),
                is_open: body.is_empty(),
                body,
            };
            self.offer(with(repeat(Vec::new())));
            for list in [None]
                .into_iter()
                .chain(next_lists.iter().cloned().map(Some))
            {
                self.offer_and_close(with(repeat(vec![Shape::Keyed(list)])));
            }
        }
    }

    /// Closing is tried at once, so that a block which fits is never lost from the beam.
    fn offer_and_close(&mut self, mut shapes: Vec<Shape>) {
        while self.offer(shapes.clone()) && close(&mut shapes) {}
    }

    /// False if the shapes do not fit the samples.
    fn offer(&mut self, shapes: Vec<Shape>) -> bool {
        let Some((met, threads)) = (self.walk.work < self.most_work)
            .then(|| self.walk.all(&shapes, self.samples))
            .flatten()
        else {
            return false;
        };
        let Some(bits) = describe::bits(&shapes, &met, self.samples.len()) else {
            return false;
        };
        self.walk.work += 1500;
        let depth = depth(&shapes);
        let left: usize = threads.iter().map(Thread::lines_left).sum();
        if depth == 0 && left == 0 && !shapes.is_empty() {
            if bits <= self.best_bits() + SLACK {
                self.whole.push((bits, shapes));
            }
            return true;
        }
        let part_bits = bits + UNEXPLAINED_LINE * left as f32;
        if depth == 0 && part_bits < self.part_bits {
            let sample = threads
                .iter()
                .position(|thread| thread.lines_left() > 0)
                .unwrap_or(0);
            (self.part_bits, self.found.stuck_at) = (part_bits, (sample, threads[sample].line));
            self.found.part.clone_from(&shapes);
        }
        if left > 0 && bits <= self.best_bits() + SLACK {
            self.offered.push(Partial {
                shapes,
                bits,
                threads,
            });
        }
        true
    }
}

/// The counts with which a `repeat` could start here, each with its sentinel.
fn counts(threads: &[&Thread], depth: usize) -> Vec<(Length, Option<String>)> {
    let first = threads[0];
    let mut counts = Length::all(first.values.len());
    let run = |thread: &Thread| {
        let rest = thread.sample.lines.get(thread.line..).unwrap_or_default();
        let form = |line: &[Token]| {
            (
                line.len(),
                line.first()
                    .map(|token| token.number.is_some() || token.is_digits()),
            )
        };
        rest.iter()
            .take_while(|line| form(line) == form(thread.tokens()))
            .count()
    };
    counts.extend(
        Some(run(first) as i128)
            .filter(|&rows| rows >= 3)
            .map(Length::Fixed),
    );
    let runs: Vec<i128> = threads.iter().map(|thread| run(thread) as i128).collect();
    counts.retain(|count| {
        let fitting = |thread: &&Thread| {
            count
                .eval(&thread.values)
                .filter(|&rounds| rounds <= thread.lines_left() as i128)
        };
        let Some(rounds) = threads.iter().map(fitting).collect::<Option<Vec<i128>>>() else {
            return false;
        };
        let most = rounds.iter().max().copied().unwrap_or(0);
        // An odd count is worth a look only where it matches a run of like lines.
        match count {
            Length::Linear {
                times: 1, plus: 0, ..
            } => most > 0,
            Length::Linear {
                times: 1, plus: -1, ..
            }
            | Length::Linear {
                times: 2, plus: 0, ..
            } => most > 1,
            _ => most > 1 && rounds == runs,
        }
    });
    let mut counts: Vec<_> = counts.into_iter().map(|count| (count, None)).collect();
    if depth == 0 {
        counts.push((Length::Free, None));
        let last = first.sample.lines.last().filter(|last| is_sentinel(last));
        counts.extend(last.map(|last| (Length::Free, Some(joined(last)))));
    }
    counts
}

/// The kinds of line ahead that could give the length of the next line, on more than one sighting.
fn next_lists(threads: &[&Thread]) -> Vec<NextList> {
    let mut sightings: BTreeMap<(&str, usize), Vec<usize>> = BTreeMap::new();
    for thread in threads {
        let rest = thread.sample.lines.get(thread.line..).unwrap_or_default();
        for pair in rest.windows(2).take(40).filter(|pair| pair[0].len() <= 4) {
            let length = pair[1].len();
            for at in (1..pair[0].len()).filter(|&at| pair[0][at].integer() == Some(length as i128))
            {
                sightings
                    .entry((pair[0][0].text, at))
                    .or_default()
                    .push(length);
            }
        }
    }
    sightings.retain(|_, lengths| lengths.iter().any(|&length| length != lengths[0]));
    let lists = sightings.into_keys().take(3);
    lists
        .map(|(key, count_at)| NextList {
            key: key.to_owned(),
            count_at,
        })
        .collect()
}

fn is_sentinel(line: &[Token]) -> bool {
    const WORDS: [&str; 12] = [
        "0", "-1", "#", "*", ".", "$", "end", "exit", "quit", "stop", "eof", "0.0",
    ];
    !line.is_empty()
        && line
            .iter()
            .all(|token| WORDS.contains(&&*token.text.to_lowercase()))
}

fn open_body(shapes: &[Shape]) -> Option<&[Shape]> {
    match shapes.last() {
        Some(Shape::Repeat {
            body,
            is_open: true,
            ..
        }) => Some(body),
        _ => None,
    }
}

fn depth(shapes: &[Shape]) -> usize {
    open_body(shapes).map_or(0, |body| 1 + depth(body))
}

/// The innermost block that is still being written.
fn open_block(shapes: &mut Vec<Shape>) -> &mut Vec<Shape> {
    if open_body(shapes).is_none() {
        return shapes;
    }
    match shapes.last_mut() {
        Some(Shape::Repeat { body, .. }) => open_block(body),
        _ => unreachable!("an open body belongs to a repeat"),
    }
}

/// Closes the innermost open block. False if there is none.
fn close(shapes: &mut [Shape]) -> bool {
    match shapes.last_mut() {
        Some(Shape::Repeat {
            body,
            is_open: is_open @ true,
            ..
        }) => close(body) || std::mem::replace(is_open, false),
        _ => false,
    }
}
