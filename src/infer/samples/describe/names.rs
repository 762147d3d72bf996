//! The variables in scope, what each is for, and what a person would call it.

use super::Writer;
use crate::infer::samples::shape::{Length, Var};

#[derive(Clone, Copy, Default)]
pub struct Role {
    /// It counts something.
    pub is_size: bool,
    pub counts_tests: bool,
    pub counts_queries: bool,
    pub counts_edges: bool,
    pub is_exponent: bool,
    /// It sizes a list, a word or a board that is written already, which can then be indexed.
    pub has_elements: bool,
    /// The least value that makes sense, and one that its upper bound must reach.
    pub least: i128,
    pub reach: i128,
}

pub struct Variable {
    /// Its place in `Writer::roles`.
    pub id: usize,
    pub name: String,
    /// It counts the rounds of a `repeat`.
    pub is_index: bool,
    /// Where it was declared.
    pub depth: usize,
    pub line: usize,
    /// The sizes that bound it, if it indexes them.
    pub indexes: Vec<Var>,
    /// For a word of no given length: its length at each visit, and whether it is any lowercase word.
    pub word: Option<(Vec<i128>, bool)>,
}

impl Writer {
    pub(super) fn role_so_far(&self, var: Var) -> Role {
        self.roles[self.scope[var].id]
    }

    pub(super) fn role(&self, var: Var) -> Role {
        let id = self.scope[var].id;
        self.known_roles.get(id).copied().unwrap_or(self.roles[id])
    }

    pub(super) fn role_mut(&mut self, var: Var) -> &mut Role {
        &mut self.roles[self.scope[var].id]
    }

    /// The values in this length size something that is written already.
    pub(super) fn note_elements(&mut self, length: Length) {
        for var in length.vars() {
            self.role_mut(var).has_elements = true;
        }
    }

    /// The role of the variable that is declared next.
    pub(super) fn next_role(&self) -> Role {
        self.known_roles
            .get(self.roles.len())
            .copied()
            .unwrap_or_default()
    }

    /// The first of the `wishes` that is free, else the last with a number.
    pub(super) fn free_name(&self, wishes: &str) -> String {
        let is_free = |name: &String| {
            !self.labels.contains(name) && self.scope.iter().all(|var| var.name != *name)
        };
        let stem = wishes.split(' ').next().unwrap_or_default();
        let mut names = wishes
            .split(' ')
            .map(str::to_owned)
            .chain((2..).map(|number| format!("{stem}{number}")));
        names.find(is_free).unwrap_or_default()
    }

    pub(super) fn label(&mut self, wishes: &str) -> String {
        let name = self.free_name(wishes);
        self.labels.push(name.clone());
        name
    }

    pub(super) fn declare(&mut self, wishes: &str, is_index: bool) -> String {
        let name = self.free_name(wishes);
        self.scope.push(Variable {
            id: self.roles.len(),
            name: name.clone(),
            is_index,
            depth: self.depth,
            line: self.lines_written,
            indexes: Vec::new(),
            word: None,
        });
        self.roles.push(Role::default());
        name
    }
}

impl Role {
    pub fn wishes(self) -> &'static str {
        match self {
            Self {
                counts_tests: true, ..
            } => "t",
            Self {
                counts_queries: true,
                ..
            } => "q m",
            _ => "n m k q",
        }
    }
}
