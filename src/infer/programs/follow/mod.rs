//! Goes once through a program without running it, and follows the values that it reads.
//!
//! Calls are entered, both sides of a branch are visited, and the body of a loop is visited once.

mod calls;
mod loops;
mod operators;
mod reads;
mod uses;
mod values;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::code::{Code, Function, Kind};
use super::layout::{Layout, Step};
use super::sum::{ReadId, Sum, Term};
use values::{Array, Place, Value, Variable};

/// Following gives up after visiting this many nodes, or at this depth.
const MOST_WORK: usize = 150_000;
const DEEPEST: usize = 600;

#[derive(Default)]
struct Follower {
    /// Its steps are those of the innermost loop or branch so far.
    layout: Layout,
    scopes: Vec<HashMap<String, Place>>,
    variables: Vec<Variable>,
    arrays: Vec<Array>,
    /// Each change of a variable, with the old value, so that a branch can be undone.
    changes: Vec<(usize, Value)>,
    /// With the number of scopes that each sees.
    functions: HashMap<String, Vec<(Rc<Function>, usize)>>,
    /// The functions that are being followed, with what each has returned.
    calls: Vec<(Rc<Function>, Option<Value>)>,
    yielded: Value,
    /// The count of each loop.
    counts: Vec<Option<Sum>>,
    /// What the program has compared with a bound, and so may keep out of its arrays.
    checked: HashSet<Term>,
    /// The reads that it has compared with anything, and so may never divide by.
    tested: HashSet<ReadId>,
    work: usize,
    depth: usize,
}

/// `None` if the program reads nothing, as far as can be seen, or is too much work.
pub fn follow(program: &Code) -> Option<Layout> {
    let mut follower = Follower {
        scopes: vec![HashMap::new()],
        ..Follower::default()
    };
    follower.value(program);
    let layout = follower.layout;
    (follower.work <= MOST_WORK && layout.reads_in(&layout.steps) > 0).then_some(layout)
}

impl Follower {
    fn value(&mut self, code: &Code) -> Value {
        self.work += 1;
        if self.work > MOST_WORK || self.depth > DEEPEST {
            return Value::Unknown;
        }
        self.depth += 1;
        let value = self.expression(code);
        self.depth -= 1;
        value
    }

    fn values(&mut self, codes: &[Code]) -> Vec<Value> {
        codes.iter().map(|code| self.value(code)).collect()
    }

    fn expression(&mut self, code: &Code) -> Value {
        match code {
            Code::Number(number) => Value::of(*number),
            Code::Text(text) => Value::Text(text.as_str().into()),
            Code::Name(name) => self.named(name, name),
            Code::Field(object, name) => match (self.value(object), name.as_str()) {
                (list @ (Value::Array(_) | Value::Word(_)), "length") => self.length(&list),
                _ => self.named(&format!(".{name}"), name),
            },
            Code::Index(list, index) => {
                let (list, index) = (self.value(list), self.value(index));
                self.at(&list, &index)
            }
            Code::Tuple(parts) => match &parts[..] {
                [] => self.new_array(Kind::Unknown, None, None),
                [Code::Rest(list)] => self.value(list),
                _ => Value::Tuple(self.values(parts).into()),
            },
            Code::Rest(list) => self.value(list),
            Code::Binary(operator, left, right) => self.binary(operator, left, right),
            Code::Not(test) => {
                let value = self.value(test);
                operators::tested(self.test(&value).map(operators::not))
            }
            Code::Call {
                object,
                name,
                arguments,
            } => self.call(object.as_deref(), name, arguments),
            Code::Assign(target, value) => {
                let value = self.value(value);
                self.assign(target, value.clone());
                value
            }
            Code::Increase {
                target,
                by,
                is_postfix,
            } => {
                let place = self.place(target);
                let old = self.load(place);
                let new = self.arithmetic("+", &old, &Value::of(*by));
                if let Place::Element(array, _) = place {
                    // Its other elements are taken to be increased as well.
                    self.arrays[array].element.take_if(|_| new.read().is_some());
                }
                self.store(place, new.clone());
                if *is_postfix { old } else { new }
            }
            Code::Array(kind, sizes) => {
                let sizes = self.values(sizes).into_iter().rev();
                let array = sizes.fold(None, |inner, size| {
                    Some(self.new_array(*kind, size.sum(), inner))
                });
                array.unwrap_or_default()
            }
            Code::Collect(loops) => self.collect(loops),
            Code::Function(function) => {
                let known = (function.clone(), self.scopes.len());
                self.functions
                    .entry(function.name.clone())
                    .or_default()
                    .push(known);
                Value::Function(function.clone(), self.scopes.len())
            }
            _ => {
                self.statement(code);
                Value::Unknown
            }
        }
    }

    fn statement(&mut self, code: &Code) {
        match code {
            Code::Declare(name, kind, value) => {
                let mut value = self.value(value);
                if *kind == Kind::Stream {
                    self.tokenize(&value);
                    value = Value::Input;
                }
                self.declare(name, *kind, value);
            }
            Code::Member(declarations) => {
                self.scopes.push(HashMap::new());
                self.value(declarations);
                for (name, place) in self.scopes.pop().unwrap_or_default() {
                    self.scopes[0].insert(format!(".{name}"), place);
                    self.scopes[0].entry(name).or_insert(place);
                }
            }
            Code::Block(statements) => self.scoped(|this| this.block(statements)),
            Code::If(test, then, otherwise) => self.branch(test, then, otherwise, &[]),
            Code::While(test, body) => self.while_loop(test, body),
            Code::Each(variable, list, body) => self.each_loop(variable, list, body),
            Code::Yield(value) => self.yielded = self.value(value),
            Code::Return(value) => {
                let value = self.value(value);
                if let Some((_, returned)) = self.calls.last_mut() {
                    let is_same = returned.as_ref().is_none_or(|old| old.is_same(&value));
                    *returned = Some(if is_same { value } else { Value::Unknown });
                }
            }
            Code::Other(parts) => drop(self.values(parts)),
            _ => {}
        }
    }

    /// The variable `key`; or else the function, or the part of the language, that has this name.
    fn named(&mut self, key: &str, name: &str) -> Value {
        if let Some(place) = self.find(key) {
            return self.load(place);
        }
        match (self.functions.get(name).and_then(|all| all.last()), name) {
            (Some((function, scopes)), _) => Value::Function(function.clone(), *scopes),
            (_, "cin" | "stdin" | "in" | "buffer") => Value::Input,
            _ => Value::Builtin(name.into()),
        }
    }

    fn scoped(&mut self, inner: impl FnOnce(&mut Self)) {
        self.scopes.push(HashMap::new());
        inner(self);
        self.scopes.pop();
    }

    /// The steps that `inner` adds.
    fn steps_of(&mut self, inner: impl FnOnce(&mut Self)) -> Vec<Step> {
        let outer = std::mem::take(&mut self.layout.steps);
        inner(self);
        std::mem::replace(&mut self.layout.steps, outer)
    }

    fn block(&mut self, statements: &[Code]) {
        for (at, statement) in statements.iter().enumerate() {
            if let Code::If(test, then, otherwise) = statement
                && then.ends_in_jump()
                && self.depth < DEEPEST
            {
                self.depth += 1;
                self.branch(test, then, otherwise, &statements[at + 1..]);
                self.depth -= 1;
                return;
            }
            self.value(statement);
        }
    }

    /// `rest` is what `then` jumps over.
    fn branch(&mut self, test: &Code, then: &Code, otherwise: &Code, rest: &[Code]) {
        let value = self.value(test);
        if let (Code::Name(_) | Code::Number(_), Some(flag), []) = (test, value.constant(), rest) {
            self.value(if flag != 0 { then } else { otherwise });
            return;
        }
        let test = self.test(&value);
        let (start, reads) = (self.changes.len(), self.layout.reads.len());
        let then_steps = self.steps_of(|this| drop(this.value(then)));
        let mut changed = self.undo(start);
        if then.ends_in_jump() {
            changed.clear();
        }
        // An early answer does not end the input, so then the rest is read in any case.
        let is_rest_inside = self.layout.reads_in(&then_steps) > 0;
        let otherwise_steps = self.steps_of(|this| {
            this.value(otherwise);
            this.block(if is_rest_inside { rest } else { &[] });
        });
        changed.extend(self.undo(start));
        for (variable, value) in changed {
            let is_new = value.read().is_some_and(|read| read >= reads);
            let is_kept = is_new
                || matches!(value, Value::Array(_))
                || value.is_same(&self.variables[variable].value);
            self.store(
                Place::Variable(variable),
                if is_kept { value } else { Value::Unknown },
            );
        }
        if is_rest_inside || self.layout.reads_in(&otherwise_steps) > 0 {
            self.layout.steps.push(Step::Branch {
                test,
                then: then_steps,
                otherwise: otherwise_steps,
            });
        }
        self.block(if is_rest_inside { &[] } else { rest });
    }

    /// Takes back the changes from `start` on, and returns the last value of each variable.
    fn undo(&mut self, start: usize) -> Vec<(usize, Value)> {
        let (mut seen, mut last) = (HashSet::new(), Vec::new());
        for (variable, old) in self.changes.split_off(start).into_iter().rev() {
            self.work += 1;
            let new = std::mem::replace(&mut self.variables[variable].value, old);
            last.extend(seen.insert(variable).then_some((variable, new)));
        }
        last
    }
}
