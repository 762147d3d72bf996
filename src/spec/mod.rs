//! The input language: one spec generates inputs, reads them back, and shrinks them.
//!
//! It does no I/O and imports nothing from the rest of the crate. `syntax` and `resolve` make
//! the `tree`; an input is a list of `value`s in the order of the tree's nodes.

mod adjust;
mod ends;
mod enforce;
mod enumerate;
mod env;
mod expr;
mod generate;
mod graph;
mod measure;
mod multitest;
mod mutate;
mod pattern;
mod print;
mod random;
mod read;
mod repair;
mod resolve;
mod several_tests;
mod shrink;
mod sizes;
mod solve;
mod steer;
mod summary;
mod syntax;
mod tree;
mod value;

#[cfg(test)]
mod tests;

pub use ends::{End, NamedEnd};
pub use enumerate::{Enumerated, Enumeration};
pub use expr::{Decimal, Expr, Op};
pub use generate::{Generator, Killer, Plan, SizeLevel};
pub use graph::{Components, EdgeChecker};
pub use random::Random;
pub use read::{Strictness, Violation};
pub use resolve::Narrowing;
#[cfg(test)]
pub use resolve::Side;
pub use several_tests::Rounds;
pub use shrink::{Candidate, Tester, shrink};
pub use sizes::SizeRanges;
pub use steer::{Constants, Hints};
pub use tree::{GraphRules, Spec};
pub use value::Values;

/// A part of the spec's text, in bytes.
pub type Span = std::ops::Range<usize>;

/// No generated, mutated or shrunk input is larger.
pub const LARGEST_INPUT: usize = 32 << 20;
pub const LARGEST_SPEC: usize = 64 << 10;

/// What is wrong with a spec, and where.
#[derive(Clone, Debug)]
pub struct SpecError {
    pub message: String,
    pub span: Span,
    /// For a name that is not known: the name, and those that are.
    pub unknown: Option<(String, Vec<String>)>,
}

impl SpecError {
    fn new(message: impl Into<String>, span: &Span) -> Self {
        Self {
            message: message.into(),
            span: span.clone(),
            unknown: None,
        }
    }
}

/// A whole number, written as a spec may write it: `8`, `2e5`, `10^9`.
pub fn constant(text: &str) -> Option<i128> {
    let spec = Spec::parse(&format!("int({text}, {text})")).ok()?;
    Some(spec.body.nodes[0].domain()?.bounds(&[])?.high).filter(|_| spec.nodes == 1)
}

impl Spec {
    pub fn text(&self) -> &str {
        &self.text[..self.written_length]
    }

    /// The condition from `require` that an error is about, if it is not about the spec's own text.
    pub fn added_condition(&self, fault: &SpecError) -> Option<&str> {
        (fault.span.end > self.written_length).then(|| &self.text[fault.span.clone()])
    }

    pub fn parse(text: &str) -> Result<Self, SpecError> {
        resolve::resolve(text, &syntax::parse(text)?, false)
    }
}
