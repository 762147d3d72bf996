//! Cuts a program's layout into lines, where the samples have their line breaks.

use super::layout::{Layout, Step, Unit};
use super::sum::{LoopId, ReadId, Sum, Term};
use super::trace::{Met, Start, Trace};
use crate::infer::samples::{Field, Length, Proposal, Sample, Shape, joined};

/// `None` if the lines of the samples do not follow the program's loops.
pub fn propose(layout: &Layout, trace: &Trace, samples: &[Sample]) -> Option<Proposal> {
    let mut cutter = Cutter {
        layout,
        trace,
        samples,
        scope: Vec::new(),
        is_vague: false,
    };
    let mut shapes = Vec::new();
    trace.is_whole.then_some(())?;
    cutter.block(&layout.steps, &mut shapes)?;
    Some(Proposal {
        shapes,
        is_vague: cutter.is_vague,
    })
}

struct Cutter<'a> {
    layout: &'a Layout,
    trace: &'a Trace,
    samples: &'a [Sample<'a>],
    /// What each of the shapes' values is to the program.
    scope: Vec<Option<Term>>,
    is_vague: bool,
}

/// Adds a field to a new line, or to the last.
fn add(shapes: &mut Vec<Shape>, starts: &[Start], field: Field) -> Option<()> {
    match (starts, shapes.last_mut()) {
        ([Start::Line], _) => shapes.push(Shape::Line(vec![field])),
        ([Start::Token], Some(Shape::Line(fields))) => {
            let is_list = |field: &Field| *field != Field::One;
            (!is_list(&field) || !fields.iter().any(is_list)).then_some(())?;
            fields.push(field);
        }
        _ => return None,
    }
    Some(())
}

impl Cutter<'_> {
    fn block(&mut self, steps: &[Step], shapes: &mut Vec<Shape>) -> Option<()> {
        for step in steps {
            match step {
                Step::Read(read) => self.read(*read, shapes)?,
                Step::Repeat { id, count, body } => {
                    self.repeat(*id, count.as_ref(), body, shapes)?
                }
                Step::Branch {
                    then, otherwise, ..
                } if self.varies(then, otherwise) => return None,
                Step::Branch {
                    then, otherwise, ..
                } => {
                    self.block(then, shapes)?;
                    self.block(otherwise, shapes)?;
                }
                Step::SkipSpaces | Step::Skip(_) => {}
            }
        }
        Some(())
    }

    fn varies(&self, then: &[Step], otherwise: &[Step]) -> bool {
        self.tokens_in(then) != Some(0) && self.tokens_in(otherwise) != Some(0)
    }

    /// How many tokens the steps took, if they are single reads.
    fn tokens_in(&self, steps: &[Step]) -> Option<i128> {
        let tokens = |step: &Step| match step {
            Step::Read(read) => {
                let met = self.trace.reads.get(read);
                Some(
                    met.is_some_and(|met| met.starts != [Start::InsideToken])
                        .into(),
                )
            }
            Step::Repeat { id, .. } => (!self.trace.loops.contains_key(id)).then_some(0),
            Step::Branch {
                then, otherwise, ..
            } => Some(self.tokens_in(then)?.max(self.tokens_in(otherwise)?)),
            Step::SkipSpaces | Step::Skip(_) => Some(0),
        };
        steps.iter().map(tokens).sum()
    }

    fn single(
        &mut self,
        shapes: &mut Vec<Shape>,
        starts: &[Start],
        read: Option<ReadId>,
    ) -> Option<()> {
        self.scope.push(read.map(Term::Value));
        add(shapes, starts, Field::One)
    }

    fn read(&mut self, id: ReadId, shapes: &mut Vec<Shape>) -> Option<()> {
        let Some(met) = self
            .trace
            .reads
            .get(&id)
            .filter(|met| met.starts != [Start::InsideToken])
        else {
            return Some(());
        };
        let read = &self.layout.reads[id];
        if read.unit == Unit::Line && met.has_spaces {
            self.is_vague = true;
            return add(shapes, &met.starts, Field::Many(Length::Free));
        } else if read.unit != Unit::Fields {
            return self.single(shapes, &met.starts, Some(id));
        }
        let parts = read.parts.len() as i128;
        let is_all_parts = met.sizes == Some((parts, parts));
        let is_whole_list = met.counted_by.iter().any(|(_, plus)| *plus <= 0);
        let singles = if is_all_parts || !is_whole_list {
            parts.min(met.sizes?.0)
        } else {
            0
        };
        let mut starts = &met.starts[..];
        for part in &read.parts[..singles as usize] {
            self.single(shapes, starts, Some(*part))?;
            starts = &[Start::Token];
        }
        if !is_all_parts {
            let length = self.observed(met, singles);
            add(shapes, starts, Field::Many(length))?;
        }
        Some(())
    }

    fn repeat(
        &mut self,
        id: LoopId,
        count: Option<&Sum>,
        body: &[Step],
        shapes: &mut Vec<Shape>,
    ) -> Option<()> {
        let Some(met) = self.trace.loops.get(&id) else {
            return Some(());
        };
        // Many programs loop until the end of an input that holds one case.
        if count.is_none() && met.sizes == Some((1, 1)) && !met.is_partial {
            return self.block(body, shapes);
        }
        if count.is_some_and(|count| self.is_after_first(count, body, met, shapes)) {
            return None;
        }
        let stated = |times: i128| self.length(&count?.times(&times.into())?);
        match (&met.later_rounds[..], &met.starts[..]) {
            ([Start::InsideToken], _) => self.single(shapes, &met.starts, None),
            ([Start::Token], _) | ([], [Start::Token]) => {
                let width = self.tokens_in(body)?;
                let length =
                    stated(width).or_else(|| (width == 1).then(|| self.observed(met, 0)))?;
                add(shapes, &met.starts, Field::Many(length))
            }
            // A single round does not show whether the next would start a line. Mostly it would not.
            ([], _) if self.tokens_in(body) == Some(1) => {
                add(shapes, &met.starts, Field::Many(stated(1)?))
            }
            ([] | [Start::Line], [Start::Line]) => {
                let sentinel = self.sentinel(met, body).filter(|_| count.is_none());
                let count = match (stated(1), self.counted(met, 0)) {
                    (Some(length), _) => length,
                    (_, Some(length)) if sentinel.is_none() => length,
                    _ => count.is_none().then_some(Length::Free)?,
                };
                let (outer, mut lines) = (self.scope.len(), Vec::new());
                self.scope.push(Some(Term::Round(id)));
                let is_keyed = body.iter().any(|step| matches!(step, Step::Branch { .. }));
                if self.block(body, &mut lines).is_none() {
                    lines = vec![is_keyed.then_some(Shape::Keyed(None))?];
                }
                self.scope.truncate(outer);
                shapes.push(Shape::Repeat {
                    count,
                    sentinel,
                    body: lines,
                    is_open: false,
                });
                Some(())
            }
            _ => None,
        }
    }

    /// Whether the loop reads all of a list but its first element, which the program took apart.
    /// The samples alone show such a list better.
    fn is_after_first(&self, count: &Sum, body: &[Step], met: &Met, shapes: &[Shape]) -> bool {
        let (Some(Length::Linear { var, plus: -1, .. }), Some(Shape::Line(fields))) =
            (self.length(count), shapes.last())
        else {
            return false;
        };
        let is_alike =
            met.starts == [Start::Token] || self.tokens_in(body) == Some(fields.len() as i128);
        is_alike
            && fields.iter().all(|it| *it == Field::One)
            && var + fields.len() < self.scope.len()
    }

    /// The line that ends every sample, if the program seems to stop at it.
    fn sentinel(&self, met: &Met, body: &[Step]) -> Option<String> {
        let last = |sample: &Sample| Some(joined(sample.lines.last()?));
        let line = last(self.samples.first()?)?;
        let first = line.split(' ').next()?;
        let is_awaited = body.iter().any(|step| {
            matches!(step, Step::Read(read) if self.layout.reads[*read].words.contains(first))
        });
        let is_usual = line.split(' ').all(|token| token == "0" || token == "-1");
        let is_shared = self
            .samples
            .iter()
            .all(|sample| last(sample).as_ref() == Some(&line));
        (is_shared && (met.is_partial || is_awaited || is_usual)).then_some(line)
    }

    fn var(&self, term: Term) -> Option<usize> {
        self.scope.iter().rposition(|known| *known == Some(term))
    }

    fn length(&self, count: &Sum) -> Option<Length> {
        // The shapes count rounds from 1.
        let rounds = count
            .terms
            .iter()
            .filter(|it| matches!(it.0, Term::Round(_)));
        let plus = count.constant - rounds.map(|it| it.1).sum::<i128>();
        let value = |read: ReadId| self.var(Term::Value(read));
        Some(match Vec::from_iter(count.terms.clone())[..] {
            [] => Length::Fixed(plus),
            [(Term::Product(a, b), 1)] if plus == 0 => Length::Product(value(a)?, value(b)?),
            [(Term::PowerOfTwo(read), 1)] if plus == 0 => Length::PowerOfTwo(value(read)?),
            [(term, times @ 1..100)] => Length::Linear {
                var: self.var(term)?,
                times,
                plus,
            },
            [(a, 1), (b, -1)] | [(b, -1), (a, 1)] => {
                Length::Difference(self.var(a)?, self.var(b)?, plus)
            }
            _ => return None,
        })
    }

    /// A value in scope that was always the size, once `taken` is subtracted from that.
    fn counted(&self, met: &Met, taken: i128) -> Option<Length> {
        met.counted_by.iter().find_map(|&(read, plus)| {
            let var = self.var(Term::Value(read))?;
            Some(Length::Linear {
                var,
                times: 1,
                plus: plus - taken,
            })
        })
    }

    /// The length of a list for which the program has no count.
    fn observed(&mut self, met: &Met, taken: i128) -> Length {
        self.is_vague = true;
        self.counted(met, taken).unwrap_or(match met.sizes {
            Some((least, most)) if least == most => Length::Fixed(most - taken),
            _ => Length::Free,
        })
    }
}
