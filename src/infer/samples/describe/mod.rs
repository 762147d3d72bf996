//! Turns a shape into a draft, with guesses for all that the samples do not show, and prices it.
//!
//! A price is in bits: small for what people often write, large for what they seldom do, and
//! negative for a regularity that would otherwise be a coincidence.

mod blocks;
mod bounds;
mod column;
mod either;
mod fields;
mod graphs;
mod guess;
mod lists;
mod names;
mod order;
mod pattern;
mod promises;
mod scalars;
mod words;

use super::sample::Sample;
use super::shape::{Length, Met, PRICED_TOKENS, Shape, Var, Visit, Walk};
use crate::infer::draft::{Block, Draft, End, Formula, Kind, Line, Origin, formula};
use crate::spec::{Expr, Op};
use names::{Role, Variable};

/// An input that is one number may go this high, so that there are enough inputs to try.
const FEWEST_INPUTS: i128 = 24;

/// The price of a shape. `None` if it explains nothing, such as a column of words and numbers.
pub fn bits(shapes: &[Shape], met: &[Met], samples: usize) -> Option<f32> {
    let mut writer = Writer::new(samples, Vec::new(), false);
    writer.is_pricing = true;
    writer.block(shapes, met)?;
    Some(writer.bits)
}

/// `is_bold` keeps the invariants and relations that the samples show.
pub fn draft(shapes: &[Shape], samples: &[Sample], is_bold: bool) -> Option<Draft> {
    let (met, _) = Walk {
        most_visits: usize::MAX,
        work: 0,
    }
    .all(shapes, samples)?;
    // A name and its bounds depend on what it counts, which shows only further down.
    let mut first = Writer::new(samples.len(), Vec::new(), false);
    first.block(shapes, &met)?;
    let mut second = Writer::new(samples.len(), first.roles, is_bold);
    second.block(shapes, &met)?;
    if let [line] = &mut second.lines[..]
        && let [only] = &mut line[..]
        && let (Kind::Number, Some(range)) = (&only.kind, &mut only.values)
    {
        range.reach(End::High, FEWEST_INPUTS, Origin::Samples);
    }
    Some(Draft::new(second.lines))
}

struct Writer {
    samples: usize,
    is_bold: bool,
    is_pricing: bool,
    bits: f32,
    /// The block being written.
    lines: Block,
    lines_written: usize,
    depth: usize,
    /// One for each of the walk's values.
    scope: Vec<Variable>,
    /// Names in sight that label no single token.
    labels: Vec<String>,
    /// For each variable ever declared: as found so far, and as an earlier pass found in all.
    roles: Vec<Role>,
    known_roles: Vec<Role>,
    /// What the enclosing `repeat`s count by.
    enclosing: Vec<Var>,
    /// Only the first round of a block was walked, so its evidence is not all in.
    has_one_round: bool,
    /// Some index so far starts at 0, so the others will too.
    counts_from_zero: bool,
    row_lengths: Option<order::RowLengths>,
}

impl Writer {
    fn new(samples: usize, known_roles: Vec<Role>, is_bold: bool) -> Self {
        Self {
            samples,
            is_bold,
            is_pricing: false,
            bits: 0.0,
            lines: Vec::new(),
            lines_written: 0,
            depth: 0,
            scope: Vec::new(),
            labels: Vec::new(),
            roles: Vec::new(),
            known_roles,
            enclosing: Vec::new(),
            has_one_round: false,
            counts_from_zero: false,
            row_lengths: None,
        }
    }

    fn block(&mut self, shapes: &[Shape], met: &[Met]) -> Option<()> {
        for (index, (shape, met)) in shapes.iter().zip(met).enumerate() {
            match shape {
                Shape::Line(fields) => {
                    self.bits += 2.0;
                    // A first line that is always 1 and counts nothing is hard to believe.
                    let is_lone_one =
                        |visit: &Visit| matches!(visit.tokens, [only] if only.text == "1");
                    let is_counted = matches!(shapes.get(1), None | Some(Shape::Repeat { .. }));
                    if self.depth == 0
                        && index == 0
                        && !is_counted
                        && met.visits.iter().all(is_lone_one)
                    {
                        self.bits += 9.0;
                    }
                    self.line(None, fields, &met.visits)?;
                }
                Shape::Keyed(list) => self.either(met, list.as_ref())?,
                Shape::Repeat { .. } => {
                    self.repeat(shape, met, shapes.len() == 1 && self.depth == 0)?
                }
            }
        }
        Some(())
    }

    /// A price needs only the start of a long list.
    fn looked_at<'a, T>(&self, list: &'a [T]) -> &'a [T] {
        if self.is_pricing {
            &list[..list.len().min(PRICED_TOKENS)]
        } else {
            list
        }
    }

    fn write(&mut self, line: Line) {
        self.lines.push(line);
        self.lines_written += 1;
    }

    /// The lines that `fill` writes, as a block of their own.
    fn nested(&mut self, fill: impl FnOnce(&mut Self) -> Option<()>) -> Option<Block> {
        let outer = std::mem::take(&mut self.lines);
        (self.depth, self.lines_written) = (self.depth + 1, self.lines_written + 1);
        let filled = fill(self);
        self.depth -= 1;
        let block = std::mem::replace(&mut self.lines, outer);
        filled.map(|()| block)
    }

    fn name(&self, var: Var) -> Formula {
        formula::name(&self.scope[var].name)
    }

    /// What a length would cost here. The first use of a value explains it, which pays.
    fn length_bits(&self, length: Length, visits: &[Visit]) -> f32 {
        let var_bits = |var: Var| match self.role_so_far(var) {
            _ if self.scope[var].is_index => 3.0,
            role if role.is_size => 3.0,
            // Counts are mostly used in the order in which they come, and soon after.
            _ => {
                let passed_over = self.scope[..var].iter().filter(|other| {
                    other.line == self.scope[var].line && !self.roles[other.id].is_size
                });
                0.3 * passed_over.count() as f32 - 1.0
                    + 1.5 * (self.depth - self.scope[var].depth).saturating_sub(1) as f32
            }
        };
        let form = match length {
            Length::Fixed(length) => return 6.0 + (length as f32).log2(),
            Length::Free => return 16.0 + 2.0 * visits.len().min(8) as f32,
            Length::Linear {
                times: 1, plus: 0, ..
            } => 0.0,
            Length::Linear {
                times: 1, plus: -1, ..
            } => 3.0,
            Length::Linear {
                times: 2, plus: 0, ..
            }
            | Length::Linear {
                times: 1, plus: 1, ..
            } => 5.5,
            Length::Difference(_, index, _) if self.scope[index].is_index => 3.0,
            Length::Linear { .. } => 9.0,
            Length::Product(..) | Length::PowerOfTwo(_) => 10.0,
            Length::Difference(..) => 14.0,
        };
        // Any 1 in a sample could be the count of anything.
        let is_weak = !self.has_one_round
            && !visits.is_empty()
            && visits
                .iter()
                .all(|visit| length.eval(&visit.values) <= Some(1));
        // A few columns match some odd length or other by chance.
        let is_narrow = |visit: &Visit| {
            (1..=8).contains(&visit.tokens.len()) && visit.tokens.len() == visits[0].tokens.len()
        };
        let form = form
            + if form > 0.0 && visits.len() > 1 && visits.iter().all(is_narrow) {
                3.0
            } else {
                0.0
            };
        form + length.vars().into_iter().map(var_bits).sum::<f32>()
            + if is_weak { 6.0 } else { 0.0 }
    }

    /// Pays for a length, notes that its values are sizes, and spells it.
    fn length(&mut self, length: Length, visits: &[Visit]) -> Formula {
        self.bits += self.length_bits(length, visits);
        let has_zero = visits
            .iter()
            .any(|visit| length.eval(&visit.values) == Some(0));
        for var in length.vars() {
            let role = &mut self.roles[self.scope[var].id];
            role.is_size = true;
            role.is_exponent |= matches!(length, Length::PowerOfTwo(_));
            if let (Length::Linear { times: 1, plus, .. }, false) = (length, has_zero) {
                role.least = role.least.max(1 - plus);
            }
        }
        let name = |var: Var| self.name(var);
        match length {
            Length::Fixed(length) => Expr::int(length),
            Length::Linear {
                var,
                times: 1,
                plus,
            } => formula::offset(name(var), plus),
            Length::Linear { var, times, plus } => {
                formula::offset(Expr::int(times).with(Op::Multiply, name(var)), plus)
            }
            Length::Product(a, b) => name(a).with(Op::Multiply, name(b)),
            Length::Difference(a, b, plus) => {
                formula::offset(name(a).with(Op::Subtract, name(b)), plus)
            }
            Length::PowerOfTwo(var) => Expr::int(2).with(Op::Power, name(var)),
            Length::Free => Expr::int(0),
        }
    }
}
