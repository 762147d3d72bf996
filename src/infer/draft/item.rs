//! The parts of a draft: lines of items, some of which hold further lines.

use super::fact::{Fact, GuessKind, Origin, Range};

/// An item's place in the order in which the tokens come.
pub type ItemId = usize;
/// An item that stands for whole lines is alone in its line.
pub type Line = Vec<Item>;
pub type Block = Vec<Line>;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Literal(String),
    /// It has `values`.
    Number,
    /// It has `values`, and one count.
    List,
    /// It has `values`, and counts rows and columns.
    Matrix,
    /// It has a `spelling`, and counts its characters.
    Word,
    /// It has a `spelling`, and counts rows and columns.
    Grid,
    /// It counts vertices, which are its `values`. Its weights are one inner line.
    Tree,
    /// The same, and it counts edges too.
    Graph {
        is_directed: bool,
    },
    /// One inner line, several times within a line.
    Each,
    /// One inner block, several times. Its name is that of its index.
    Repeat,
    /// One of the inner blocks.
    Either,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub id: ItemId,
    pub kind: Kind,
    /// What formulas and conditions call it. It may be empty.
    pub name: String,
    /// What the printed spec calls it instead.
    pub(super) new_name: Option<String>,
    /// What a program calls it, once the statement has renamed it.
    pub(super) former_name: Option<String>,
    /// The size of the input grows with it.
    pub is_size: bool,
    pub counts_tests: bool,
    pub counts: Vec<Range>,
    pub values: Option<Range>,
    /// The digits after the point. `None` for integers.
    pub digits: Option<u32>,
    pub spelling: Option<Fact<Spelling>>,
    pub rules: Vec<Rule>,
    /// What was guessed about the layout, and has no looser form.
    pub notes: Vec<String>,
    /// The sentences of the statement that its facts came from.
    pub quotes: Vec<String>,
    pub inner: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Spelling {
    Keywords(Vec<String>),
    /// As the spec language writes one.
    Pattern(String),
    /// A set such as `a-z#`.
    Characters(String),
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub promise: Promise,
    pub holds: Fact<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Promise {
    Sorted,
    Descending,
    Distinct,
    /// Of the list's values, from the lowest.
    Permutation,
    /// Each value is a vertex before its own.
    Parents,
    Connected,
    Acyclic,
    /// Each edge names its lower vertex first.
    Ordered,
    NoLoops,
    NoRepeatedEdges,
    Symmetric,
    /// Every cell of the diagonal is this token.
    Diagonal(String),
    /// This character is an empty cell, and all others have fallen.
    Falls(char),
    /// Each of these characters appears once.
    Once(String),
    /// What follows `require`, after the item's line.
    Condition(String),
}

impl Item {
    pub fn new(kind: Kind, name: &str) -> Self {
        Self {
            id: 0,
            kind,
            name: name.to_owned(),
            new_name: None,
            former_name: None,
            is_size: false,
            counts_tests: false,
            counts: Vec::new(),
            values: None,
            digits: None,
            spelling: None,
            rules: Vec::new(),
            notes: Vec::new(),
            quotes: Vec::new(),
            inner: Vec::new(),
        }
    }

    pub fn literal(text: &str) -> Self {
        Self::new(Kind::Literal(text.to_owned()), "")
    }

    pub fn number(name: &str, values: Range) -> Self {
        Self {
            values: Some(values),
            ..Self::new(Kind::Number, name)
        }
    }

    /// Its name in the printed spec.
    pub fn shown_name(&self) -> &str {
        self.new_name.as_deref().unwrap_or(&self.name)
    }

    /// Whether it is a word whose first count gives its length. Keywords and patterns have their own.
    pub fn has_length(&self) -> bool {
        let spelling = self.spelling.as_ref().map(|fact| &fact.value);
        self.kind == Kind::Word && matches!(spelling, Some(Spelling::Characters(_)))
    }

    /// Adds a promise, or renews it. `chance` is how likely an input that breaks it is to be legal.
    pub fn promise(&mut self, promise: Promise, origin: Origin, chance: f32) {
        let mut holds = Fact::new(true, origin);
        if !holds.origin.is_certain() {
            holds.allow(false, GuessKind::Promise, chance);
        }
        match self.rules.iter_mut().find(|rule| rule.promise == promise) {
            Some(rule) if rule.holds.yields_to(&holds.origin) => rule.holds = holds,
            Some(_) => {}
            None => self.rules.push(Rule { promise, holds }),
        }
    }

    /// The promises that likely inputs keep.
    pub fn promises(&self) -> impl Iterator<Item = &Promise> {
        (self.rules.iter().filter(|rule| rule.holds.value)).map(|rule| &rule.promise)
    }

    /// Whether its keywords or its pattern decide its length, so that its count is not used.
    pub fn has_form(&self) -> bool {
        (self.spelling.as_ref()).is_some_and(|it| !matches!(it.value, Spelling::Characters(_)))
    }

    pub fn keeps(&self, promise: &Promise) -> bool {
        self.promises().any(|kept| kept == promise)
    }
}
