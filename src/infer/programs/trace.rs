//! Walks a layout over the samples, to see which read takes each token and where the lines break.

use std::collections::HashMap;

use super::code::Kind;
use super::layout::{Layout, Step, Test, Unit};
use super::sum::{LoopId, ReadId, Sum, Term};
use crate::infer::samples::Sample;

/// A walk may take this many steps for each byte of a sample.
const STEPS_PER_BYTE: usize = 40;
/// Of the values read before a list, so many are tried as its count.
const MOST_COUNTS: usize = 16;

/// Where something starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Line,
    Token,
    InsideToken,
}

/// What a read or a loop met.
#[derive(Clone, Debug, Default)]
pub struct Met {
    /// Each that was seen, once. For a loop, that of its first round.
    pub starts: Vec<Start>,
    pub later_rounds: Vec<Start>,
    /// The least and the most rounds of a loop, tokens of a line, or letters of a word.
    pub sizes: Option<(i128, i128)>,
    /// The reads whose value, plus this constant, was always that size.
    pub counted_by: Vec<(ReadId, i128)>,
    /// The read took only a part of some token; or the input ended within the loop's last round.
    pub is_partial: bool,
    /// The read took several tokens at once.
    pub has_spaces: bool,
}

#[derive(Debug, Default)]
pub struct Trace {
    /// For each sample, the read that starts each of its tokens.
    pub owners: Vec<Vec<Option<ReadId>>>,
    pub reads: HashMap<ReadId, Met>,
    pub loops: HashMap<LoopId, Met>,
    /// The layout reads every sample to its end.
    pub is_whole: bool,
}

/// How to settle what the source leaves open.
#[derive(Clone, Copy)]
struct Policy {
    /// Otherwise the side of a branch that reads more is taken.
    follows_tests: bool,
    /// A loop of one read that has no count ends with its line, and not with the input.
    ends_with_line: bool,
}

/// If the layout does not read the samples, this covers only the single reads that it starts with.
pub fn trace(layout: &Layout, samples: &[Sample]) -> Option<Trace> {
    let policies = [(false, true), (false, false), (true, true), (true, false)];
    let policies = policies.map(|(follows_tests, ends_with_line)| Policy {
        follows_tests,
        ends_with_line,
    });
    let mut traces = policies
        .iter()
        .filter_map(|policy| walk(layout, &layout.steps, samples, *policy));
    traces.find(|trace| trace.is_whole).or_else(|| {
        let is_single = |step: &&Step| !matches!(step, Step::Repeat { .. } | Step::Branch { .. });
        let head = &layout.steps[..layout.steps.iter().take_while(is_single).count()];
        let trace = walk(layout, head, samples, policies[0])?;
        (!trace.reads.is_empty()).then_some(Trace {
            is_whole: false,
            ..trace
        })
    })
}

fn walk(layout: &Layout, steps: &[Step], samples: &[Sample], policy: Policy) -> Option<Trace> {
    let mut trace = Trace {
        is_whole: true,
        ..Trace::default()
    };
    for sample in samples {
        let (mut text, mut tokens) = (String::new(), Vec::new());
        for line in &sample.lines {
            for (place, token) in line.iter().enumerate() {
                text += if place > 0 { " " } else { "" };
                tokens.push(text.len());
                text += token.text;
            }
            text.push('\n');
        }
        let mut walker = Walker {
            layout,
            policy,
            text: &text,
            at: 0,
            owners: vec![None; tokens.len()],
            tokens,
            latest: vec![""; layout.reads.len()],
            rounds: HashMap::new(),
            steps_left: 1000 + STEPS_PER_BYTE * text.len(),
            trace: &mut trace,
        };
        walker.steps(steps)?;
        let (is_whole, owners) = (walker.next_start().is_none(), walker.owners);
        trace.is_whole &= is_whole;
        trace.owners.push(owners);
    }
    Some(trace)
}

struct Walker<'a> {
    layout: &'a Layout,
    policy: Policy,
    /// A sample, with one space between its tokens.
    text: &'a str,
    at: usize,
    /// Where each token starts.
    tokens: Vec<usize>,
    owners: Vec<Option<ReadId>>,
    /// What each read took last.
    latest: Vec<&'a str>,
    rounds: HashMap<LoopId, i128>,
    steps_left: usize,
    trace: &'a mut Trace,
}

fn note(starts: &mut Vec<Start>, start: Option<Start>) {
    starts.extend(start.filter(|start| !starts.contains(start)));
}

impl Met {
    fn note_size(&mut self, size: i128, offsets: &[i128], latest: &[&str]) {
        let fits = |&(read, plus): &(ReadId, i128)| latest[read].parse() == Ok(size - plus);
        if self.sizes.is_none() {
            let all = (offsets.iter())
                .flat_map(|&plus| (0..latest.len()).rev().map(move |read| (read, plus)));
            self.counted_by = all.filter(fits).take(MOST_COUNTS).collect();
        }
        self.counted_by.retain(fits);
        let (least, most) = self.sizes.unwrap_or((size, size));
        self.sizes = Some((least.min(size), most.max(size)));
    }
}

impl<'a> Walker<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_spaces(&mut self) {
        self.at = self.text.len() - self.rest().trim_ascii_start().len();
    }

    /// Where the next character that is no space stands. `None` at the end of the input.
    fn next_start(&self) -> Option<Start> {
        let rest = Some(self.rest().trim_ascii_start()).filter(|rest| !rest.is_empty())?;
        Some(
            match self.text[..self.text.len() - rest.len()]
                .bytes()
                .next_back()
            {
                None | Some(b'\n') => Start::Line,
                Some(b' ') => Start::Token,
                Some(_) => Start::InsideToken,
            },
        )
    }

    fn steps(&mut self, steps: &[Step]) -> Option<()> {
        for step in steps {
            self.steps_left = self.steps_left.checked_sub(1)?;
            match step {
                Step::Read(read) => self.read(*read)?,
                Step::SkipSpaces => self.skip_spaces(),
                Step::Skip(letter) if self.rest().starts_with(*letter) => {
                    self.at += letter.len_utf8()
                }
                Step::Skip(_) => {}
                Step::Repeat { id, count, body } => self.repeat(*id, count.as_ref(), body)?,
                Step::Branch {
                    test,
                    then,
                    otherwise,
                } => {
                    let test = test.as_ref().filter(|_| self.policy.follows_tests);
                    let is_longer =
                        || self.layout.reads_in(then) >= self.layout.reads_in(otherwise);
                    let holds = test
                        .and_then(|test| self.holds(test))
                        .unwrap_or_else(is_longer);
                    self.steps(if holds { then } else { otherwise })?;
                }
            }
        }
        Some(())
    }

    fn read(&mut self, id: ReadId) -> Option<()> {
        let read = &self.layout.reads[id];
        // A line that is parsed is never the empty rest of the one before.
        if matches!(read.unit, Unit::Token | Unit::Number | Unit::Fields) {
            self.skip_spaces();
        }
        let rest = self.rest();
        let length = match read.unit {
            Unit::Nothing => return Some(()),
            Unit::Token => rest.find([' ', '\n'])?,
            Unit::Number => number_length(rest, read.kind == Kind::Real)?,
            Unit::Letters(count) => rest.chars().take(count).map(char::len_utf8).sum(),
            Unit::Line | Unit::Fields => rest.find('\n')?,
        };
        let (taken, start, from) = (&rest[..length], self.next_start(), self.at);
        let is_line = matches!(read.unit, Unit::Line | Unit::Fields);
        self.at += length + usize::from(is_line);
        if taken.trim_ascii().is_empty() {
            return Some(());
        }
        let first = self.tokens.partition_point(|&token| token < from);
        let count = self.tokens[first..].partition_point(|&token| token < from + length);
        self.owners[first..first + count].fill(Some(id));
        for (place, (part, text)) in read
            .parts
            .iter()
            .zip(taken.split(' '))
            .enumerate()
            .take(count)
        {
            (self.owners[first + place], self.latest[*part]) = (Some(*part), text);
        }
        let met = self.trace.reads.entry(id).or_default();
        note(&mut met.starts, start);
        met.has_spaces |= count > 1;
        met.is_partial |= !rest[length..].starts_with([' ', '\n']);
        match (read.unit, read.kind) {
            (Unit::Fields, _) => met.note_size(
                count as i128,
                &[0, -1, read.parts.len() as i128],
                &self.latest,
            ),
            (_, Kind::Text) => met.note_size(taken.chars().count() as i128, &[0], &self.latest),
            _ => {}
        }
        self.latest[id] = taken;
        Some(())
    }

    fn repeat(&mut self, id: LoopId, count: Option<&Sum>, body: &[Step]) -> Option<()> {
        let count = count.and_then(|count| self.evaluate(count));
        let ends_with_line = self.policy.ends_with_line && self.layout.reads_in(body) == 1;
        let mut rounds = 0;
        while count.is_none_or(|count| rounds < count) {
            let (start, before) = (self.next_start(), self.at);
            let is_line_over = ends_with_line && rounds > 0 && start == Some(Start::Line);
            if count.is_none() && (start.is_none() || is_line_over) {
                break;
            }
            let met = self.trace.loops.entry(id).or_default();
            note(
                if rounds == 0 {
                    &mut met.starts
                } else {
                    &mut met.later_rounds
                },
                start,
            );
            self.rounds.insert(id, rounds);
            if self.steps(body).is_none() {
                // A last line, such as `0 0`, may end the loop before its round is over.
                let is_last_line = !self.text[before..].trim_ascii().contains('\n');
                (count.is_none() && rounds > 0 && is_last_line && self.next_start().is_none())
                    .then_some(())?;
                self.trace.loops.entry(id).or_default().is_partial = true;
                break;
            }
            rounds += 1;
        }
        let met = self.trace.loops.entry(id).or_default();
        met.note_size(rounds, &[0, -1], &self.latest);
        Some(())
    }

    fn evaluate(&self, sum: &Sum) -> Option<i128> {
        let value = |read: ReadId| self.latest[read].parse::<i64>().ok().map(i128::from);
        sum.evaluate(|term| match term {
            Term::Value(read) => value(read),
            Term::Length(read) => Some(self.latest[read].len() as i128),
            Term::Letter(read, place) => Some(
                self.latest[read]
                    .as_bytes()
                    .get(place?)
                    .map_or(0, |it| (*it).into()),
            ),
            Term::Product(a, b) => Some(value(a)? * value(b)?),
            Term::PowerOfTwo(read) => 2i128.checked_pow(value(read)?.try_into().ok()?),
            Term::Round(id) => self.rounds.get(&id).copied(),
        })
    }

    fn holds(&self, test: &Test) -> Option<bool> {
        match test {
            Test::Sign(sum, sign) => Some(self.evaluate(sum)?.cmp(&0) == *sign),
            Test::Is(read, word) => Some(self.latest[*read] == word),
            Test::Not(test) => self.holds(test).map(|holds| !holds),
            Test::Any(tests) => {
                (tests.iter()).try_fold(false, |any, test| Some(any || self.holds(test)?))
            }
        }
    }
}

/// How much of the text a read of a number takes. `None` if it does not start with one.
fn number_length(text: &str, is_real: bool) -> Option<usize> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let digits =
        unsigned.find(|letter: char| !(letter.is_ascii_digit() || is_real && letter == '.'))?;
    (digits > 0).then_some(text.len() - unsigned.len() + digits)
}
