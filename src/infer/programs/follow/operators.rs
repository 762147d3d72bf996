//! Arithmetic and comparisons, on what is known of their operands.

use std::cmp::Ordering;

use super::Follower;
use super::values::Value;
use crate::infer::programs::code::{Code, Kind};
use crate::infer::programs::layout::Test;
use crate::infer::programs::sum::{Sum, Term};

pub fn not(test: Test) -> Test {
    Test::Not(test.into())
}

pub fn tested(test: Option<Test>) -> Value {
    test.map_or(Value::Unknown, |test| Value::Test(test.into()))
}

/// A test can be built from earlier ones again and again, so its size has a limit.
fn is_small(test: &Test) -> bool {
    fn size(test: &Test) -> usize {
        match test {
            Test::Not(test) => 1 + size(test),
            Test::Any(tests) => tests.iter().map(size).sum(),
            Test::Sign(..) | Test::Is(..) => 1,
        }
    }
    size(test) < 100
}

impl Follower {
    pub(super) fn binary(&mut self, operator: &str, left: &Code, right: &Code) -> Value {
        let left = self.value(left);
        if let (">>", Value::Input) = (operator, &left) {
            self.extract(right);
            return Value::Input;
        }
        // The left side guards the right, so it is noted first.
        let left_test = matches!(operator, "&&" | "||")
            .then(|| self.test(&left))
            .flatten();
        let right = self.value(right);
        match operator {
            "," => right,
            "||" => tested(
                left_test
                    .zip(self.test(&right))
                    .map(|(a, b)| Test::Any(vec![a, b])),
            ),
            "&&" => {
                let both = left_test.zip(self.test(&right));
                tested(both.map(|(a, b)| not(Test::Any(vec![not(a), not(b)]))))
            }
            "in" => tested(self.contains(&right, &left)),
            "==" => tested(self.equals(&left, &right)),
            "!=" => tested(self.equals(&left, &right).map(not)),
            "<" => tested(self.is_less(&left, &right)),
            ">" => tested(self.is_less(&right, &left)),
            ">=" => tested(self.is_less(&left, &right).map(not)),
            "<=" => tested(self.is_less(&right, &left).map(not)),
            _ => self.arithmetic(operator, &left, &right),
        }
    }

    pub(super) fn arithmetic(&mut self, operator: &str, left: &Value, right: &Value) -> Value {
        self.note_operand(left);
        self.note_operand(right);
        match (operator, left, right) {
            ("*", Value::Tuple(one), Value::Number(size)) if one.len() == 1 => {
                return self.new_array(Kind::Unknown, Some(size.clone()), None);
            }
            // `[0] + list(…)` and `s + 1` only move the indexes.
            (
                "+",
                Value::Tuple(_) | Value::Text(_),
                list @ (Value::Fields(..) | Value::Word(_)),
            )
            | (
                "+",
                list @ (Value::Fields(..) | Value::Word(_) | Value::Array(_)),
                Value::Tuple(_) | Value::Number(_),
            ) => {
                return list.clone();
            }
            ("/" | "%", _, Value::Number(divisor)) if !matches!(left, Value::Text(_)) => {
                self.note_divisor(divisor)
            }
            _ => {}
        }
        let (Value::Number(left), Value::Number(right)) = (left, right) else {
            return Value::Unknown;
        };
        let result = calculate(operator, left, right);
        if let Some(sum) = result.as_ref().filter(|_| operator == "-") {
            self.note_alphabet(sum);
        }
        result.map_or(Value::Unknown, Value::Number)
    }

    /// What it means for this value to count as true.
    pub(super) fn test(&mut self, value: &Value) -> Option<Test> {
        match value {
            Value::Test(test) => is_small(test).then(|| (**test).clone()),
            Value::Number(sum) => {
                self.note_tested(sum);
                self.note_equal(sum);
                Some(not(Test::Sign(sum.clone(), Ordering::Equal)))
            }
            _ => None,
        }
    }

    pub(super) fn equals(&mut self, left: &Value, right: &Value) -> Option<Test> {
        for (value, other) in [(left, right), (right, left)] {
            match (self.word(value), value, other) {
                (Some(read), _, Value::Text(text)) => {
                    self.layout.reads[read].words.insert(text.to_string());
                    return Some(Test::Is(read, text.to_string()));
                }
                (Some(_), _, Value::Tuple(_)) => return self.contains(other, value).and(None),
                // `strcmp(s, "add") == 0`
                (_, Value::Test(_), Value::Number(zero)) if zero.as_constant() == Some(0) => {
                    return self.test(value).map(not);
                }
                _ => {}
            }
        }
        for side in [left, right].into_iter().filter_map(Value::sum) {
            self.note_tested(&side);
        }
        if left.constant().or(right.constant()).is_none() {
            self.note_operand(left);
            self.note_operand(right);
        }
        let difference = calculate("-", &left.sum()?, &right.sum()?)?;
        self.note_equal(&difference);
        Some(Test::Sign(difference, Ordering::Equal))
    }

    pub(super) fn is_less(&mut self, left: &Value, right: &Value) -> Option<Test> {
        self.note_operand(left);
        self.note_operand(right);
        for side in [left, right].into_iter().filter_map(Value::sum) {
            self.note_tested(&side);
            self.checked.extend(side.terms.keys());
        }
        let difference = calculate("-", &left.sum()?, &right.sum()?)?;
        self.note_alphabet(&difference);
        Some(Test::Sign(difference, Ordering::Less))
    }

    pub(super) fn contains(&mut self, list: &Value, value: &Value) -> Option<Test> {
        let options = match (list, value) {
            (Value::Tuple(options), _) => options.to_vec(),
            (Value::Text(text), Value::Number(_)) => {
                text.bytes().map(|it| Value::of(i128::from(it))).collect()
            }
            (Value::Word(_), Value::Text(text)) => {
                let letter = self.at(list, &Value::Unknown);
                return self.contains(&Value::Text(text.clone()), &letter).and(None);
            }
            _ => return None,
        };
        self.work += options.len();
        let options = options.iter().filter(|it| !matches!(it, Value::Tuple(_)));
        let tests = Vec::from_iter(options.map(|option| self.equals(value, option)));
        tests.into_iter().collect::<Option<_>>().map(Test::Any)
    }
}

fn calculate(operator: &str, left: &Sum, right: &Sum) -> Option<Sum> {
    let constants = left.as_constant().zip(right.as_constant());
    match (operator, constants) {
        ("+", _) => left.plus(1, right),
        // One read stands for every element of an array, so `a[i] - a[j]` is not zero.
        ("-", _)
            if (left.terms.keys())
                .any(|it| it.read().is_some() && right.terms.contains_key(it)) =>
        {
            None
        }
        ("-", _) => left.plus(-1, right),
        ("*", _) => left.times(right),
        ("/", Some((a, b))) => a.checked_div(b).map(Sum::from),
        ("**", Some((a, b))) => a.checked_pow(b.try_into().ok()?).map(Sum::from),
        ("<<", _) => match (right.as_constant(), right.shifted()) {
            (Some(power @ 0..62), _) => left.times(&(1 << power).into()),
            (_, Some(Term::Value(read))) if right.constant == 0 => {
                left.times(&Term::PowerOfTwo(read).into())
            }
            _ => None,
        },
        ("**", _) if left.as_constant() == Some(2) => calculate("<<", &1.into(), right),
        _ => None,
    }
}
