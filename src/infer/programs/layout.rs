//! How a program reads its input, and what it then does with each value.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::code::Kind;
use super::sum::{LoopId, ReadId, Sum};

#[derive(Debug, Default)]
pub struct Layout {
    pub steps: Vec<Step>,
    pub reads: Vec<Read>,
}

#[derive(Clone, Debug)]
pub enum Step {
    Read(ReadId),
    SkipSpaces,
    /// A character of a `scanf` format, such as the colon of `%d:%d`.
    Skip(char),
    Repeat {
        id: LoopId,
        /// Without a count, it goes on while there is input.
        count: Option<Sum>,
        body: Vec<Step>,
    },
    Branch {
        test: Option<Test>,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// The sum compares so with zero.
    Sign(Sum, Ordering),
    Is(ReadId, String),
    Not(Box<Test>),
    Any(Vec<Test>),
}

/// How much of the input one read takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    #[default]
    Token,
    /// A number, which may be only the start of a token.
    Number,
    /// So many characters, spaces included.
    Letters(usize),
    Line,
    /// A line that is split into tokens.
    Fields,
    /// A line that is handed to a tokenizer, whose reads follow.
    Nothing,
}

/// One place in the source that reads.
#[derive(Clone, Debug, Default)]
pub struct Read {
    pub unit: Unit,
    pub kind: Kind,
    pub name: Option<String>,
    /// Of `Fields`: the first few, where the program takes them one by one.
    pub parts: Vec<ReadId>,
    /// The least and the greatest value with which the program stays within its arrays.
    pub least: Option<i128>,
    pub most: Option<i128>,
    /// The length of the longest word that its arrays hold.
    pub longest: Option<i128>,
    pub is_divisor: bool,
    /// The program does more with it than ask whether it equals a literal.
    pub is_operand: bool,
    /// The numbers, words and letters that it is compared with.
    pub numbers: BTreeSet<i128>,
    pub words: BTreeSet<String>,
    pub letters: BTreeSet<char>,
    /// The letters that the program writes over its own.
    pub marks: BTreeSet<char>,
    /// The first letters of the alphabets that it is measured against: `a`, `A` or `0`.
    pub alphabets: BTreeSet<char>,
    /// The program looks at its letters or its length.
    pub is_spelled: bool,
}

impl Layout {
    /// How many reads these steps have that take anything.
    pub fn reads_in(&self, steps: &[Step]) -> usize {
        let count = |step: &Step| match step {
            Step::Read(read) => usize::from(self.reads[*read].unit != Unit::Nothing),
            Step::SkipSpaces | Step::Skip(_) => 0,
            Step::Repeat { body, .. } => self.reads_in(body),
            Step::Branch {
                then, otherwise, ..
            } => self.reads_in(then) + self.reads_in(otherwise),
        };
        steps.iter().map(count).sum()
    }
}
