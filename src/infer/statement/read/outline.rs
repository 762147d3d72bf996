//! The layout of the input as the statement gives it: groups of lines, and the values on them.

use super::super::text::Name;
use super::claims::{Claim, Says};
use super::formulas::{Formula, Measure, terms};
use crate::spec::{Expr, Op};

/// No real input has more, and the work of placing them grows faster than their number.
const MOST_VALUES: usize = 40;
const MOST_GROUPS: usize = 40;

#[derive(Default)]
pub struct Outline {
    pub groups: Vec<Group>,
    /// Those of the groups, in order, and then those that only formulas name.
    pub values: Vec<Value>,
    /// The first number may count tests, each of which has all the later groups.
    pub has_tests: bool,
    /// The first line is said to be their number.
    pub counts_tests: bool,
}

/// One line, or several lines of one kind.
#[derive(Default)]
pub struct Group {
    pub rows: Option<Formula>,
    /// How many values with no name the line has.
    pub count: Option<Formula>,
    pub is_text: bool,
    /// It holds the numbers or the places of things.
    pub has_indexes: bool,
    /// The words that describe it.
    pub words: Vec<String>,
}

#[derive(Default)]
pub struct Value {
    /// It has an index only if that is part of its name, as in `x1`.
    pub name: Name,
    /// It is written with a running index, as in `a_i`.
    pub is_indexed: bool,
    pub group: Option<usize>,
    /// The length of the list or the text.
    pub count: Option<Formula>,
    pub is_text: bool,
    pub is_bounded: bool,
    pub has_length: bool,
    /// It is called "the number of" something.
    pub is_amount: bool,
    /// The words just before its name.
    pub words: Vec<String>,
}

impl Name {
    /// Whether its index runs over positions.
    pub fn is_running(&self) -> bool {
        let mut letters = self
            .index
            .chars()
            .filter(char::is_ascii_alphabetic)
            .peekable();
        self.index.contains(',') || letters.peek().is_some() && letters.all(|c| "ijk".contains(c))
    }

    pub fn is_position(&self) -> bool {
        self.index.is_empty() && matches!(&*self.base, "i" | "j")
    }
}

impl Value {
    pub fn named(name: &Name, group: Option<usize>) -> Self {
        let mut value = Self {
            name: name.clone(),
            is_indexed: name.is_running(),
            group,
            ..Self::default()
        };
        if value.is_indexed {
            value.name.index.clear();
        }
        value
    }

    pub fn label(&self) -> String {
        let Name { base, index } = &self.name;
        let joint = if index.starts_with(char::is_alphabetic) {
            "_"
        } else {
            ""
        };
        format!("{base}{joint}{index}")
    }
}

impl Outline {
    pub fn add_value(&mut self, value: Value) {
        if self.values.len() < MOST_VALUES {
            self.values.push(value);
        }
    }

    pub fn add_group(&mut self, group: Group) {
        if self.groups.len() < MOST_GROUPS {
            self.groups.push(group);
        }
    }

    pub fn values_in(&self, group: usize) -> impl Iterator<Item = usize> {
        (0..self.values.len()).filter(move |&it| self.values[it].group == Some(group))
    }

    /// The values that a name stands for. `x_i` may be both `x1` and `x2`.
    pub fn find(&self, name: &Name) -> Vec<usize> {
        let is_running = name.is_running();
        let tests: [&dyn Fn(&Value) -> bool; 4] = [
            &|it| it.name == *name && !it.is_indexed,
            &|it| it.name.base == name.base && it.is_indexed,
            &|it| {
                it.name.base == name.base
                    && !it.name.index.is_empty()
                    && (is_running || name.index.is_empty())
            },
            &|it| {
                it.name.base == name.base && it.name.index.is_empty() && (is_running || it.is_text)
            },
        ];
        let mut found = tests.iter().map(|test| {
            Vec::from_iter((0..self.values.len()).filter(|&it| test(&self.values[it])))
        });
        found.find(|all| !all.is_empty()).unwrap_or_default()
    }

    /// The same, but `N` may be `n`.
    pub fn find_in_any_case(&self, name: &Name) -> Vec<usize> {
        let bases = [
            name.base.clone(),
            name.base.to_lowercase(),
            name.base.to_uppercase(),
        ];
        let mut found = bases.into_iter().map(|base| {
            let index = name.index.clone();
            self.find(&Name { base, index })
        });
        found.find(|all| !all.is_empty()).unwrap_or_default()
    }

    /// `nm` as n times m, and `n2` as n squared, if no value has that name.
    pub fn spelled_out(&self, name: &Name) -> Option<Expr<Name>> {
        let known = |letter: char| {
            let base = letter.to_string();
            let name = Name {
                base,
                index: String::new(),
            };
            let is_it = |it: &Value| it.name == name && !it.is_indexed && !it.is_text;
            self.values.iter().any(is_it).then_some(Expr::Name(name))
        };
        match (&Vec::from_iter(name.base.chars())[..], &*name.index) {
            (&[a, b], "") => Some(known(a)?.with(Op::Multiply, known(b)?)),
            (&[a], "2") => Some(known(a)?.with(Op::Multiply, known(a)?)),
            _ => None,
        }
    }

    /// Adds the names that only formulas have, and notes which values have bounds.
    pub(super) fn add_loose_values(&mut self, claims: &[Claim]) {
        for claim in claims {
            let bound = match &claim.says {
                Says::Bound(_, bound) => Some(bound),
                _ => None,
            };
            let own = claim
                .subject
                .formulas
                .iter()
                .flat_map(terms)
                .map(|it| (it, claim.subject.is_sure));
            let others = bound.into_iter().flat_map(terms).map(|it| (it, false));
            for (term, is_subject) in own.chain(others) {
                let name = &term.name;
                let is_other_case = !self.groups.is_empty() && name.index.is_empty();
                let find = if is_other_case {
                    Self::find_in_any_case
                } else {
                    Self::find
                };
                // Copying flattens a_m to am.
                let is_element = name.base.len() == 2
                    && self
                        .values
                        .iter()
                        .any(|it| it.is_indexed && it.name.base == name.base[..1])
                    && self.values.iter().any(|it| it.name.base == name.base[1..]);
                let is_new = !is_element
                    && find(self, name).is_empty()
                    && !name.is_position()
                    && self.spelled_out(name).is_none();
                if is_new && !claim.is_optional && (bound.is_some() || claim.quote.is_some()) {
                    self.add_value(Value::named(name, None));
                }
                for at in find(self, name) {
                    let value = &mut self.values[at];
                    value.is_bounded |= is_subject && !claim.is_optional;
                    value.has_length |= matches!(
                        term.measure,
                        Measure::Length | Measure::Characters | Measure::Bars
                    );
                }
            }
        }
        let counts = (self.groups.iter().flat_map(|it| [&it.rows, &it.count]))
            .chain(self.values.iter().map(|it| &it.count));
        for name in Vec::from_iter(counts.flatten().flat_map(terms).map(|it| it.name.clone())) {
            if self.find_in_any_case(&name).is_empty() && !name.is_position() {
                self.add_value(Value::named(&name, None));
            }
        }
    }
}
