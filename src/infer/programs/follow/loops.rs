//! Finds how many rounds a loop has, and what its variable is in each.

use super::Follower;
use super::values::{Place, Value};
use crate::infer::programs::code::{Code, Kind};
use crate::infer::programs::layout::Step;
use crate::infer::programs::sum::{Sum, Term};

/// A variable that goes up or down by one in each round, until it meets a bound.
struct Counter<'a> {
    name: &'a str,
    /// Its value in the first round.
    first: Sum,
    by: i128,
    count: Sum,
}

impl Follower {
    pub(super) fn while_loop(&mut self, test: &Code, body: &Code) {
        // In `while (cin >> n && n)`, it is the test that reads.
        let mut counter = None;
        let mut steps = self.steps_of(|this| counter = this.counter(test, body));
        if counter.is_some() {
            self.layout.steps.append(&mut steps);
        }
        let count = counter.as_ref().map(|counter| counter.count.clone());
        self.repeat(count, &[test, body], |this, round| {
            match counter {
                Some(counter) => {
                    let value = counter.first.plus(counter.by, &round);
                    this.assign(
                        &Code::Name(counter.name.to_owned()),
                        value.map_or(Value::Unknown, Value::Number),
                    );
                }
                None => {
                    let value = this.value(test);
                    this.test(&value);
                }
            }
            this.value(body);
        });
    }

    fn counter<'a>(&mut self, test: &'a Code, body: &Code) -> Option<Counter<'a>> {
        let (operator, variable, bound) = match test {
            Code::Binary(and, left, _) if and == "&&" => return self.counter(left, body),
            Code::Binary(operator, left, right) => (operator.as_str(), &**left, &**right),
            _ => ("!=", test, &Code::Number(0)),
        };
        let flipped = operator
            .replace('<', "(")
            .replace('>', "<")
            .replace('(', ">");
        (self.counter_of(operator, variable, bound, body))
            .or_else(|| self.counter_of(&flipped, bound, variable, body))
    }

    fn counter_of<'a>(
        &mut self,
        operator: &str,
        variable: &'a Code,
        bound: &Code,
        body: &Code,
    ) -> Option<Counter<'a>> {
        // What the test adds to the variable before it compares, and before the body runs.
        let (name, by, before_test, before_body) = match variable {
            Code::Name(name) => (name, increase_in(body, name)?, 0, 0),
            Code::Increase {
                target,
                by,
                is_postfix,
            } => match &**target {
                Code::Name(name) => (name, *by, if *is_postfix { 0 } else { *by }, *by),
                _ => return None,
            },
            _ => return None,
        };
        let last_too = match (operator, by) {
            ("<" | "!=", 1) | (">" | "!=", -1) => 0,
            ("<=", 1) | (">=", -1) => 1,
            _ => return None,
        };
        let start = self.load(self.find(name)?).sum()?;
        let distance = self
            .value(bound)
            .sum()?
            .plus(-1, &start)?
            .plus(-1, &before_test.into())?;
        Some(Counter {
            name,
            first: start.plus(1, &before_body.into())?,
            by,
            count: Sum::from(last_too).plus(by, &distance)?,
        })
    }

    pub(super) fn each_loop(&mut self, variable: &Code, list: &Code, body: &Code) {
        let list = self.value(list);
        let count = match &list {
            Value::Range(_, _, count) => Some(count.clone()),
            Value::Tuple(values) => Some((values.len() as i128).into()),
            _ => self.length(&list).sum(),
        };
        self.repeat(count, &[body], |this, round| {
            let element = match &list {
                Value::Range(first, by, _) => first
                    .plus(*by, &round)
                    .map_or(Value::Unknown, Value::Number),
                _ => this.at(&list, &Value::Unknown),
            };
            match (variable, &list) {
                (Code::Name(name), Value::Array(array)) if this.word(&list).is_none() => {
                    this.bind(name, Place::Element(*array, None));
                }
                (Code::Name(name), _) => this.declare(name, Kind::Unknown, element),
                _ => this.assign(variable, element),
            }
            this.value(body);
        });
    }

    /// Visits a loop that consists of `parts`. `round` gets the number of rounds that are over.
    pub(super) fn repeat(
        &mut self,
        count: Option<Sum>,
        parts: &[&Code],
        round: impl FnOnce(&mut Self, Sum),
    ) {
        let id = self.counts.len();
        self.counts.push(count.clone());
        let assigned = Vec::from_iter(parts.iter().flat_map(|part| part.assigned()));
        self.forget(&assigned);
        let body = self.steps_of(|this| this.scoped(|this| round(this, Term::Round(id).into())));
        self.forget(&assigned);
        match count.as_ref().and_then(Sum::as_constant) {
            Some(1) => self.layout.steps.extend(body),
            _ if self.layout.reads_in(&body) == 0 => {}
            _ => self.layout.steps.push(Step::Repeat { id, count, body }),
        }
    }

    fn forget(&mut self, names: &[&str]) {
        self.work += names.len();
        for name in names {
            if let Some(place @ Place::Variable(_)) = self.find(name)
                && !matches!(self.load(place), Value::Array(_) | Value::Input)
            {
                self.store(place, Value::Unknown);
            }
        }
    }

    /// The list that a comprehension makes.
    pub(super) fn collect(&mut self, loops: &Code) -> Value {
        let (id, start) = (self.counts.len(), self.layout.steps.len());
        self.value(loops);
        let element = std::mem::take(&mut self.yielded);
        if let Some(read) = element.read()
            && self.is_fields(read)
            && !matches!(element, Value::Fields(..))
        {
            // The loop's variable was only a name for each token in turn.
            if self.layout.steps.len() > start {
                self.layout.reads[read].name = None;
            }
            return Value::Fields(read, element.sum().map_or(0, |sum| sum.constant));
        }
        let is_plain = matches!(loops, Code::Each(_, _, body) if matches!(**body, Code::Yield(_)));
        let size = self.counts.get(id).cloned().flatten().filter(|_| is_plain);
        let element = Some(element).filter(|element| element.constant().is_none());
        self.new_array(Kind::Unknown, size, element)
    }
}

/// What a body adds to a variable in every round, if it changes it in no other way.
fn increase_in(body: &Code, name: &str) -> Option<i128> {
    let is_it = |code: &Code| matches!(code, Code::Name(other) if other == name);
    let changes = body.assigned().into_iter().filter(|other| *other == name);
    (changes.count() == 1).then_some(())?;
    let mut left = vec![body];
    while let Some(code) = left.pop() {
        match code {
            Code::Increase { target, by, .. } if is_it(target) => return Some(*by),
            Code::Assign(target, value) if is_it(target) => {
                return match &**value {
                    Code::Binary(sign, old, by)
                        if is_it(old) && matches!(**by, Code::Number(1)) =>
                    {
                        [("+", 1), ("-", -1)]
                            .iter()
                            .find(|it| it.0 == sign)
                            .map(|it| it.1)
                    }
                    _ => None,
                };
            }
            Code::If(..) | Code::While(..) | Code::Each(..) => {}
            _ => left.extend(code.parts()),
        }
    }
    None
}
