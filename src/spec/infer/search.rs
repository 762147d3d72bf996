//! A beam search over shapes, which grow from the top of the samples down.
//!
//! A step adds a line, opens a `repeat`, or closes one. Drafts compete only with others that
//! have reached the same place at the same depth, so their prices are for the same text.

use std::collections::BTreeMap;

use super::describe;
use super::sample::{Sample, Token, joined};
use super::shape::{Length, Shape, Thread, Visit, Walk, line_shapes};

const BEAM: usize = 12;
const DEEPEST: usize = 3;
const MOST_LINES: usize = 14;
/// A draft may cost this much more than the best whole spec: what it finds later can pay back.
const SLACK: f32 = 8.0;
/// The search ends after this much work, however large the samples are.
const MOST_WORK: usize = 40_000_000;
/// What a line that is not explained is taken to cost, when a part has to do.
const UNEXPLAINED_LINE: f32 = 4.0;

#[derive(Default)]
pub struct Found {
    /// Those that explain everything, the cheapest first.
    pub whole: Vec<Vec<Shape>>,
    pub part: Vec<Shape>,
    /// The sample and the line that `part` does not reach.
    pub stuck_at: (usize, usize),
}

struct Draft<'a> {
    shapes: Vec<Shape>,
    bits: f32,
    threads: Vec<Thread<'a>>,
}

struct Search<'a> {
    samples: &'a [Sample<'a>],
    walk: Walk,
    /// By the lines explained, and the depth of open blocks.
    waiting: BTreeMap<(usize, usize), Vec<Draft<'a>>>,
    whole: Vec<(f32, Vec<Shape>)>,
    found: Found,
    part_bits: f32,
}

pub fn search<'a>(samples: &'a [Sample<'a>]) -> Found {
    let mut search = Search {
        samples,
        walk: Walk {
            most_visits: 120,
            work: 0,
        },
        waiting: BTreeMap::new(),
        whole: Vec::new(),
        found: Found::default(),
        part_bits: f32::INFINITY,
    };
    search.offer(Vec::new());
    while let Some((_, mut drafts)) = search.waiting.pop_first() {
        drafts.sort_by(|a, b| a.bits.total_cmp(&b.bits));
        for draft in drafts.iter().take(BEAM) {
            if search.walk.work < MOST_WORK && draft.bits <= search.best_bits() + SLACK {
                search.extend(draft);
            }
        }
    }
    search.whole.sort_by(|a, b| a.0.total_cmp(&b.0));
    Found {
        whole: search.whole.into_iter().map(|(_, shapes)| shapes).collect(),
        ..search.found
    }
}

impl<'a> Search<'a> {
    fn best_bits(&self) -> f32 {
        self.whole
            .iter()
            .map(|(bits, _)| *bits)
            .fold(f32::INFINITY, f32::min)
    }

    fn extend(&mut self, draft: &Draft<'a>) {
        let present: Vec<&Thread> = draft
            .threads
            .iter()
            .filter(|thread| !thread.is_absent)
            .collect();
        if present.is_empty() || line_count(&draft.shapes) >= MOST_LINES {
            return;
        }
        let visits = present.iter().map(|thread| Visit {
            tokens: thread.tokens(),
            values: thread.values.clone(),
        });
        let with = |shape: Shape| {
            let mut shapes = draft.shapes.clone();
            open_block(&mut shapes).push(shape);
            shapes
        };
        self.walk.work += 2000;
        for fields in line_shapes(&Vec::from_iter(visits)) {
            self.offer_and_close(with(Shape::Line(fields)));
        }
        let depth = depth(&draft.shapes);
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
            self.offer_and_close(with(repeat(vec![Shape::Keyed])));
        }
    }

    /// Closing is tried at once, so that a block which fits is never lost from the beam.
    fn offer_and_close(&mut self, mut shapes: Vec<Shape>) {
        while self.offer(shapes.clone()) && close(&mut shapes) {}
    }

    /// False if the shapes do not fit the samples.
    fn offer(&mut self, shapes: Vec<Shape>) -> bool {
        let Some((met, threads)) = (self.walk.work < MOST_WORK)
            .then(|| self.walk.all(&shapes, self.samples))
            .flatten()
        else {
            return false;
        };
        let Some(bits) = describe::bits(&shapes, &met, self.samples.len()) else {
            return false;
        };
        self.walk.work += 300;
        let depth = depth(&shapes);
        let left: usize = threads.iter().map(Thread::lines_left).sum();
        if depth == 0 && left == 0 && !shapes.is_empty() {
            self.whole.push((bits, shapes));
            return true;
        }
        let part_bits = bits + UNEXPLAINED_LINE * 2.0 * left as f32;
        if depth == 0 && part_bits < self.part_bits {
            let sample = threads
                .iter()
                .position(|thread| thread.lines_left() > 0)
                .unwrap_or(0);
            (self.part_bits, self.found.stuck_at) = (part_bits, (sample, threads[sample].line));
            self.found.part.clone_from(&shapes);
        }
        if left > 0 && bits <= self.best_bits() + SLACK {
            let reached = threads.iter().map(|thread| thread.line).sum();
            self.waiting
                .entry((reached, depth))
                .or_default()
                .push(Draft {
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
    counts.retain(|count| {
        let rounds = |thread: &Thread| {
            count
                .eval(&thread.values)
                .filter(|&rounds| rounds <= thread.lines_left() as i128)
        };
        threads.iter().all(|thread| rounds(thread).is_some())
            && threads.iter().any(|thread| rounds(thread) > Some(0))
    });
    let mut counts: Vec<_> = counts.into_iter().map(|count| (count, None)).collect();
    if depth == 0 {
        counts.push((Length::Free, None));
        let last = first.sample.lines.last().filter(|last| is_sentinel(last));
        counts.extend(last.map(|last| (Length::Free, Some(joined(last)))));
    }
    counts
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

fn line_count(shapes: &[Shape]) -> usize {
    let inner = |shape: &Shape| match shape {
        Shape::Repeat { body, .. } => line_count(body),
        _ => 1,
    };
    shapes.iter().map(inner).sum()
}
