//! Small mistakes that a person could make in a right solution. Each changes a part of one line.
//!
//! It does no I/O. An edit may well not compile, or change nothing that matters.

mod rules;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Range;

use tree_sitter::Node;

use crate::results::EditedLine;
use crate::syntax::Grammar;

/// In the order in which they take turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Comparison,
    NarrowType,
    OffByOne,
    DroppedBranch,
    SmallerConstant,
    DroppedModulus,
    DroppedStatement,
    OtherOperation,
}

#[derive(Clone, Debug)]
pub struct Edit {
    kind: Kind,
    /// In bytes.
    range: Range<usize>,
    new: String,
}

/// The kinds take turns, so that the first few are varied. The seed decides the order within a kind.
pub fn edits_of(source: &str, grammar: Grammar, seed: u64) -> Vec<Edit> {
    let Some(tree) = grammar.parse(source) else {
        return Vec::new();
    };
    let (rules, mut all) = (rules::Rules { source, grammar }, Vec::new());
    let mut waiting: Vec<Node> = vec![tree.root_node()];
    while let Some(node) = waiting.pop() {
        if !rules.is_left_alone(node) {
            all.extend(rules.edits_at(node));
            waiting.extend(node.children(&mut node.walk()));
        }
    }
    all.retain(|it| {
        (source.get(it.range.clone())).is_some_and(|old| !old.contains('\n') && old != it.new)
    });
    all.sort_by_cached_key(|it| {
        *blake3::hash(format!("{seed} {:?} {}", it.range, it.new).as_bytes()).as_bytes()
    });
    all.dedup_by(|a, b| (&a.range, &a.new) == (&b.range, &b.new));
    let mut turns = BTreeMap::new();
    let mut in_turns = BTreeMap::new();
    for edit in all {
        let turn = turns.entry(edit.kind).or_insert(0);
        *turn += 1;
        in_turns.insert((*turn, edit.kind), edit);
    }
    in_turns.into_values().collect()
}

impl Edit {
    pub fn applied_to(&self, source: &str) -> String {
        let mut text = source.to_owned();
        text.replace_range(self.range.clone(), &self.new);
        text
    }

    /// Whether it is of a kind that as a rule does no harm on small inputs.
    pub fn needs_large_input(&self) -> bool {
        matches!(
            self.kind,
            Kind::NarrowType | Kind::SmallerConstant | Kind::DroppedModulus
        )
    }

    pub fn line_in(&self, source: &str) -> EditedLine {
        let (before, after) = (&source[..self.range.start], &source[self.range.end..]);
        EditedLine {
            line: before.matches('\n').count() + 1,
            before: before.rsplit('\n').next().unwrap_or_default().to_owned(),
            old: source[self.range.clone()].to_owned(),
            new: self.new.clone(),
            after: after.lines().next().unwrap_or_default().to_owned(),
        }
    }
}
