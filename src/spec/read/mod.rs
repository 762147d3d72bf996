//! From text to values, or to the place where the text breaks its spec.
//!
//! A length that is a range makes the reader guess: it takes as much as fits. So can an
//! `either`, where it takes the first option that fits. If the rest then fails, it starts again
//! with its last guess lowered, for a bounded amount of work.

mod cursor;
mod lines;

use super::Span;
use super::env::{Env, SeenRounds};
use super::expr::Decimal;
use super::measure::Fold;
use super::tree::{
    Block, Bounds, Count, Domain, Kind, Moment, Node, Order, Repeat, Requirement, Spec,
};
use super::value::{Value, Values};
use cursor::{Cursor, Read, Wanted};

const NOT_DISTINCT: &str = "expected distinct values, but this one came before";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Checks the whole spec. The style of line ends, and trailing whitespace, do not matter.
    Exact,
    /// The same, with any spacing between items.
    AnySpacing,
    /// The structure alone: no bounds, character sets or conditions.
    Shape,
}

#[derive(Clone, Debug)]
pub struct Violation {
    pub message: String,
    /// In the input's bytes.
    pub span: Span,
}

impl Violation {
    fn new(message: impl Into<String>, span: Span) -> Self {
        let message = message.into();
        Self { message, span }
    }
}

struct Reader<'a> {
    spec: &'a Spec,
    cursor: Cursor<'a>,
    env: Env,
    checks_values: bool,
    /// Within an `either`, a word tells the options apart, so it is part of the shape.
    options_open: usize,
    /// Each guess so far, and the least that it could be.
    guesses: Vec<(usize, usize)>,
    /// The most that each guess may be, from an earlier attempt.
    caps: Vec<usize>,
    /// The fault furthest into the text: most likely the real one.
    furthest: Option<Violation>,
    fuel: usize,
}

impl Spec {
    pub fn read(&self, bytes: &[u8], strictness: Strictness) -> Result<Values, Violation> {
        let text = str::from_utf8(bytes).map_err(|fault| {
            Violation::new(
                "expected UTF-8 text",
                fault.valid_up_to()..fault.valid_up_to(),
            )
        })?;
        let start = Cursor::new(text, strictness);
        let mut reader = Reader {
            spec: self,
            cursor: start,
            env: Env::new(self),
            checks_values: strictness != Strictness::Shape,
            options_open: 0,
            guesses: Vec::new(),
            caps: Vec::new(),
            furthest: None,
            fuel: 1_000_000 + 16 * text.len(),
        };
        loop {
            let violation = match reader.input() {
                Ok(input) => return Ok(input),
                Err(violation) => reader.note(violation),
            };
            let last = reader
                .guesses
                .iter()
                .rposition(|(guess, least)| guess > least);
            reader.fuel = reader.fuel.saturating_sub(4 * reader.cursor.at + 1);
            let Some(last) = last.filter(|_| reader.fuel > 0) else {
                return Err(violation);
            };
            reader.caps = reader
                .guesses
                .drain(..)
                .take(last + 1)
                .map(|(guess, _)| guess)
                .collect();
            reader.caps[last] -= 1;
            (reader.cursor, reader.env) = (start, Env::new(self));
        }
    }
}

impl<'a> Reader<'a> {
    fn input(&mut self) -> Read<Values> {
        let mut values = Vec::new();
        self.block(&self.spec.body, &mut values)?;
        self.cursor.end_input()?;
        match self.env.exceeded(self.spec).filter(|_| self.checks_values) {
            Some(sum) => Err(self.over_sum(sum, 0..0)),
            None => Ok(Values(values)),
        }
    }

    fn over_sum(&self, index: usize, span: Span) -> Violation {
        let (sum, total) = (&self.spec.sums[index], self.env.totals[index]);
        let bound = self
            .env
            .sum_bound(sum)
            .map_or("its bound".to_owned(), |bound| bound.to_string());
        Violation::new(
            format!(
                "expected the sum of {} to be at most {bound}, found {total}",
                sum.name
            ),
            span,
        )
    }

    fn note(&mut self, violation: Violation) -> Violation {
        let earlier = self
            .furthest
            .take()
            .filter(|kept| kept.span.start >= violation.span.start);
        self.furthest.insert(earlier.unwrap_or(violation)).clone()
    }

    fn block(&mut self, block: &'a Block, values: &mut Vec<Value>) -> Read<()> {
        let start = self.cursor.at;
        for node in &block.nodes {
            self.spend(1)?;
            let node_start = self.cursor.at;
            values.push(match &node.kind {
                Kind::Scalar(domain) => Value::Scalar(self.scalar(node, domain)?),
                Kind::List(count, domain, order) => {
                    Value::List(self.list(node, count, domain, *order)?)
                }
                Kind::Table(table) => Value::Table(self.table(node, table)?.into()),
                Kind::Graph(graph) => Value::Graph(self.graph(graph)?.into()),
                Kind::Repeat(repeat) => Value::Repeat(self.repeat(repeat)?),
                Kind::Either(options) => self.either(options)?,
            });
            if let Some(value) = values.last().filter(|_| node.is_recorded) {
                self.env.record(node, value);
            }
            if self.checks_values && (node.slot.is_some() || node.is_recorded) {
                self.check_requirements(block, node, node_start)?;
            }
            if node.ends_line() {
                self.cursor.end_line()?;
            }
        }
        match self.env.unmet(block).filter(|_| self.checks_values) {
            Some(unmet) => Err(Violation::new(self.requirement(unmet), start..start)),
            None => Ok(()),
        }
    }

    /// Checks a condition at its last name, which is the place to point at.
    fn check_requirements(&self, block: &Block, node: &Node, start: usize) -> Read<()> {
        for requirement in &block.requirements {
            if requirement.known == Moment::after(node)
                && !requirement.condition.holds(&self.env.names)
            {
                let message = self.requirement(requirement);
                return Err(match node.kind {
                    Kind::Scalar(_) => self.cursor.since(self.cursor.atom_start, message),
                    _ => Violation::new(message, start..start),
                });
            }
        }
        Ok(())
    }

    /// Says which condition failed, and what is hard to see by eye: a total, or a position.
    fn requirement(&self, requirement: &Requirement) -> String {
        let Env { names, lists, .. } = &self.env;
        let found = requirement.condition.slots().into_iter().find_map(|slot| {
            let name = &self.spec.names[slot];
            let measure = name.measure.as_ref().filter(|_| !name.text.is_empty())?;
            match measure.fold {
                Fold::Any | Fold::One => None,
                Fold::All => {
                    let mut names = names.clone();
                    let mut turns = 0..measure.turns(lists);
                    turns.find(|&turn| measure.holds_in(turn, &mut names, lists) == Some(false))?;
                    let place = measure
                        .positions
                        .iter()
                        .map(|it| format!("[{}]", names[it.slot]));
                    Some(format!(", but it fails at {}", String::from_iter(place)))
                }
                _ if names[slot] == Decimal::UNDEFINED => {
                    Some(format!(", but {} has no value", name.text))
                }
                _ if !name.text.ends_with(')') => None,
                _ => Some(format!(", but {} is {}", name.text, names[slot])),
            }
        });
        let condition = self.spec.text[requirement.span.clone()].trim();
        format!(
            "expected `{condition}` to hold{}",
            found.unwrap_or_default()
        )
    }

    fn spend(&mut self, work: usize) -> Read<()> {
        self.fuel = self.fuel.saturating_sub(work);
        match self.fuel {
            0 => Err(self
                .cursor
                .expected("far more input, or a spec with fewer ways to read it")),
            _ => Ok(()),
        }
    }

    fn wanted(&self, domain: &'a Domain, label: Option<&'a str>) -> Read<Wanted<'a>> {
        let is_shape =
            matches!(domain, Domain::Words(words) if words.len() == 1 || self.options_open > 0);
        let bounds = match self.checks_values || is_shape {
            true => Some(
                domain
                    .bounds(&self.env.names)
                    .ok_or_else(|| self.uncomputable("bounds"))?,
            ),
            false => None,
        };
        Ok(Wanted {
            domain,
            bounds,
            label,
        })
    }

    fn length(&self, count: &Count) -> Read<Bounds> {
        match count.is_range() && !self.checks_values {
            // Whether the count may be zero is part of the shape.
            true => Ok(Bounds::new(
                count
                    .bounds(&self.env.names)
                    .map_or(0, |bounds| bounds.low.min(1)),
                i128::MAX,
            )),
            false => count
                .bounds(&self.env.names)
                .ok_or_else(|| self.uncomputable("length")),
        }
    }

    fn uncomputable(&self, what: &str) -> Violation {
        let message = format!("the values before this give it no possible {what}");
        self.cursor.since(self.cursor.at, message)
    }

    /// Settles on a length within `allowed`, at most `available` if it can.
    fn guess(&mut self, allowed: Bounds, available: usize) -> usize {
        let cap = self
            .caps
            .get(self.guesses.len())
            .copied()
            .unwrap_or(usize::MAX);
        let guess = to_length(allowed.clamp(available.min(cap) as i128));
        self.guesses.push((guess, to_length(allowed.low)));
        guess
    }

    fn scalar(&mut self, node: &'a Node, domain: &'a Domain) -> Read<i128> {
        let atom = self
            .cursor
            .atom(&self.wanted(domain, node.label.as_deref())?)?;
        self.env.bind(self.spec, node, domain, atom);
        let sums = node
            .slot
            .map_or(&[][..], |slot| &self.spec.names[slot].sums);
        for &sum in sums.iter().filter(|_| self.checks_values) {
            // If a total can only grow, the error is reported where it first passes a known bound.
            let is_final = domain
                .bounds(&self.env.names)
                .is_some_and(|bounds| bounds.low >= 0)
                && !self.spec.sums[sum]
                    .bound
                    .uses(&|slot| !self.spec.names[slot].known.is_before(node));
            if is_final && Some(self.env.totals[sum]) > self.env.sum_bound(&self.spec.sums[sum]) {
                return Err(self.over_sum(sum, self.cursor.atom_start..self.cursor.at));
            }
        }
        Ok(atom)
    }

    fn list(
        &mut self,
        node: &'a Node,
        count: &Count,
        domain: &'a Domain,
        order: Order,
    ) -> Read<Vec<i128>> {
        let mut wanted = self.wanted(domain, node.label.as_deref())?;
        let allowed = self.length(count)?;
        let start = self.cursor;
        let available = || start.tokens().count().saturating_sub(node.items_after);
        let mut atoms = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        let mut breach = |atoms: &[i128], index: usize| match order {
            Order::Free { sorted: true, .. } if index > 0 && atoms[index - 1] > atoms[index] => {
                Some("expected sorted values, but this is less than the one before")
            }
            Order::Free {
                descending: true, ..
            } if index > 0 && atoms[index - 1] < atoms[index] => {
                Some("expected descending values, but this is more than the one before")
            }
            Order::Free { distinct: true, .. } | Order::Permutation
                if !seen.insert(atoms[index]) =>
            {
                Some(NOT_DISTINCT)
            }
            _ => None,
        };
        if let Domain::Symbols(symbols) = domain {
            if let Some(pattern) = &node.pattern {
                let read = self.cursor.patterned(&wanted, symbols, pattern, allowed);
                if read.is_ok() || self.checks_values || self.options_open > 0 {
                    return read;
                }
                self.cursor = start;
            }
            if allowed.low > 0 || symbols.contains(&' ') || available() > 0 {
                self.cursor.word(&wanted, symbols, allowed, &mut atoms)?;
            }
            let mut at = self.cursor.atom_start;
            for index in (0..atoms.len()).filter(|_| self.checks_values) {
                let end = at + symbols[atoms[index] as usize].len_utf8();
                if let Some(message) = breach(&atoms, index) {
                    return Err(Violation::new(message, at..end));
                }
                at = end;
            }
            return Ok(atoms);
        }
        let length = match count {
            Count::Exact(_) => to_length(allowed.low),
            _ if node.ends_line() => to_length(allowed.clamp(available() as i128)),
            _ => self.guess(allowed, available()),
        };
        for index in 0..length {
            if let Some(bounds) = &mut wanted.bounds {
                match order {
                    Order::Permutation => bounds.high = bounds.low + length as i128 - 1,
                    Order::Parents => bounds.high = bounds.low + index as i128,
                    Order::Free { .. } => {}
                }
            }
            atoms.push(self.cursor.atom(&wanted)?);
            if self.checks_values
                && let Some(message) = breach(&atoms, index)
            {
                return Err(self.cursor.since(self.cursor.atom_start, message));
            }
        }
        Ok(atoms)
    }

    fn repeat(&mut self, repeat: &'a Repeat) -> Read<Vec<Value>> {
        let allowed = self.length(&repeat.count)?;
        let (least, mut values) = (to_length(allowed.low), Vec::new());
        let (mut seen, checks_values) = (SeenRounds::default(), self.checks_values);
        let mut check_is_new = |values: &[Value], start: usize| {
            let round = &values[values.len() - repeat.body.nodes.len()..];
            match checks_values && seen.admit(repeat, round).is_err() {
                true => Err(Violation::new(
                    "expected distinct rows, but this one came before",
                    start..start,
                )),
                false => Ok(()),
            }
        };
        if !repeat.count.is_range() {
            for round in 0..least {
                self.env.start_round(repeat, round);
                let start = self.cursor.at;
                self.block(&repeat.body, &mut values)?;
                check_is_new(&values, start)?;
            }
            return Ok(values);
        }
        let guess = self.guesses.len();
        let most = self.guess(allowed, usize::MAX);
        let mut rounds = 0;
        while rounds < most {
            let at_sentinel = (repeat.sentinel.as_ref())
                .is_some_and(|sentinel| self.cursor.tokens().eq(sentinel.split_whitespace()));
            if at_sentinel && rounds < least {
                return Err(self
                    .cursor
                    .expected(&format!("at least {least} rounds before the end")));
            }
            if rounds >= least && (at_sentinel || self.cursor.is_done()) {
                break;
            }
            self.env.start_round(repeat, rounds);
            let start = self.cursor.at;
            match self.attempt(&repeat.body, &mut values) {
                Err(violation) if rounds < least => return Err(violation),
                Ok(()) if self.cursor.at > start || rounds < least => {
                    // The next attempt stops before a repeated round, which may belong to what follows.
                    self.guesses[guess].0 = rounds + 1;
                    check_is_new(&values, start)?;
                    rounds += 1;
                }
                _ => break,
            }
        }
        values.truncate(rounds * repeat.body.nodes.len());
        // With a sentinel, there is only one place to stop.
        self.guesses[guess] = (
            rounds,
            if repeat.sentinel.is_some() {
                rounds
            } else {
                least
            },
        );
        Ok(values)
    }

    fn either(&mut self, options: &'a [Block]) -> Read<Value> {
        let mut faults = Vec::new();
        // The guess is how many options lie after the one taken.
        let last = options.len() - 1;
        let may_matter = options
            .iter()
            .any(|option| option.reaches_on(&self.spec.names));
        let guess = may_matter.then_some(self.guesses.len());
        let first = guess.map_or(0, |_| last - self.guess(Bounds::new(0, last as i128), last));
        self.options_open += 1;
        let found = options
            .iter()
            .zip(0..)
            .skip(first)
            .find_map(|(option, index)| {
                if let Some(guess) = guess {
                    self.guesses[guess].0 = last - index as usize;
                }
                let mut values = Vec::new();
                let read = self
                    .attempt(option, &mut values)
                    .map_err(|fault| faults.push(fault));
                read.ok().map(|()| Value::Either(index, values.into()))
            });
        self.options_open -= 1;
        found.ok_or_else(|| {
            let furthest = faults.iter().map(|fault| fault.span.start).max();
            faults.retain(|fault| Some(fault.span.start) == furthest);
            // If several options fail at the same place, the message lists what each of them
            // expected.
            let mut fault = faults.remove(0);
            for other in faults.iter().take(8) {
                if let Some((wish, _)) = other
                    .message
                    .strip_prefix("expected ")
                    .and_then(|m| m.rsplit_once(", found"))
                    && !fault.message.contains(wish)
                {
                    fault.message =
                        fault
                            .message
                            .replacen(", found", &format!(" or {wish}, found"), 1);
                }
            }
            self.furthest
                .take_if(|kept| first == 0 && kept.span.start == fault.span.start);
            fault
        })
    }

    /// Reads a block, or leaves everything as it was.
    fn attempt(&mut self, block: &'a Block, values: &mut Vec<Value>) -> Read<()> {
        let before = (
            self.cursor,
            self.env.totals.clone(),
            self.guesses.len(),
            values.len(),
        );
        self.block(block, values).inspect_err(|violation| {
            if self
                .furthest
                .as_ref()
                .is_none_or(|kept| kept.span.start < violation.span.start)
            {
                self.furthest = Some(violation.clone());
            }
            // Failed work uses fuel too, so that nested options cannot take for ever.
            self.fuel = self.fuel.saturating_sub((self.cursor.at - before.0.at) / 4);
            (self.cursor, self.env.totals) = (before.0, before.1);
            self.guesses.truncate(before.2);
            values.truncate(before.3);
        })
    }
}

fn to_length(count: i128) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}
