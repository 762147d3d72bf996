//! Enters the program's own functions, and knows what the usual library functions do.

use std::collections::HashMap;
use std::rc::Rc;

use super::Follower;
use super::operators::{not, tested};
use super::values::{Place, Value};
use crate::infer::programs::code::{Code, Function, Kind};
use crate::infer::programs::layout::{Step, Unit};
use crate::infer::programs::sum::{Sum, Term};

const INT: Kind = Kind::Integer(Some(32));
const LONG: Kind = Kind::Integer(Some(64));

/// Functions without arguments that read. A program's own reader usually has one of these names.
#[rustfmt::skip]
const READERS: [(&str, Unit, Kind); 7] = [
    ("nextInt readInt", Unit::Number, INT),
    ("nextLong readLong", Unit::Number, LONG),
    ("nextBigInteger", Unit::Number, Kind::Integer(None)),
    ("nextDouble nextFloat nextBigDecimal readDouble", Unit::Number, Kind::Real),
    ("next nextToken", Unit::Token, Kind::Text),
    ("nextLine readLine readline input raw_input", Unit::Line, Kind::Text),
    ("getchar getchar_unlocked", Unit::Letters(1), Kind::Letter),
];

/// Functions that turn text into a number.
const PARSERS: [(&str, Kind); 4] = [
    ("int BigInteger", Kind::Integer(None)),
    ("parseInt stoi atoi", INT),
    ("parseLong stol stoll atol atoll", LONG),
    ("float parseDouble stod atof", Kind::Real),
];

/// Functions whose result holds the same input as their object, or else their first argument.
const UNCHANGED: &str = "list tuple sorted reversed deque iter set str ord strip rstrip lstrip trim \
    decode encode toCharArray c_str copy clone of asList readlines splitlines BytesIO StringIO";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

impl Follower {
    pub(super) fn call(&mut self, object: Option<&Code>, name: &str, arguments: &[Code]) -> Value {
        let object = object.map(|object| self.value(object));
        let variable = self.find(name).filter(|_| object.is_none());
        let name: Rc<str> = match variable.map(|place| self.load(place)) {
            Some(Value::Function(function, scopes)) => {
                return self.enter(&function, scopes, arguments);
            }
            Some(Value::Builtin(name)) => name,
            _ => name.into(),
        };
        let own = self.functions.get(&*name).and_then(|all| {
            let fitting = all
                .iter()
                .rfind(|it| it.0.parameters.len() == arguments.len());
            fitting.or(all.last()).cloned()
        });
        let reader = READERS.iter().find(|row| is_among(row.0, &name));
        let is_library = matches!(
            object,
            Some(Value::Array(_) | Value::Word(_) | Value::Iterator)
        );
        match (own, reader) {
            // A function of the program's that is called `input` often reads all of it.
            (Some((function, scopes)), _)
                if !is_library && (reader.is_none() || &*name == "input") =>
            {
                self.enter(&function, scopes, arguments)
            }
            (_, Some(&(_, unit, kind)))
                if !is_library && (arguments.is_empty() || &*name == "input") =>
            {
                self.read(unit, kind)
            }
            (Some((function, scopes)), _) if !is_library => {
                self.enter(&function, scopes, arguments)
            }
            _ if self.read_into(&name, object.as_ref(), arguments) => Value::Unknown,
            _ => {
                let mut values =
                    Vec::from_iter(object.filter(|it| !matches!(it, Value::Builtin(_))));
                values.extend(self.values(arguments));
                match (&*name, &values[..], arguments) {
                    ("slice", [tokens @ Value::Tokens(_), ..], [_, Code::Binary(_, _, count)]) => {
                        let count = self.value(count).sum();
                        self.remaining(tokens, count)
                    }
                    _ => self.library(&name, &values),
                }
            }
        }
    }

    fn enter(&mut self, function: &Rc<Function>, scopes: usize, arguments: &[Code]) -> Value {
        if let Some(kind) = function.reads {
            arguments.iter().for_each(|target| self.extract(target));
            return match arguments {
                [] => self.read_token(if kind == Kind::Unknown {
                    Kind::Integer(None)
                } else {
                    kind
                }),
                _ => Value::Unknown,
            };
        }
        let mut given = Vec::new();
        for (argument, parameter) in arguments.iter().zip(&function.parameters) {
            given.push(match argument {
                Code::Name(_) | Code::Index(..) | Code::Field(..) if parameter.is_reference => {
                    Err(self.place(argument))
                }
                _ => Ok(self.value(argument)),
            });
        }
        self.run(function, scopes, given)
    }

    /// Each argument is a value, or the place that a reference stands for.
    fn run(
        &mut self,
        function: &Rc<Function>,
        scopes: usize,
        given: Vec<Result<Value, Place>>,
    ) -> Value {
        if self.calls.iter().any(|it| Rc::ptr_eq(&it.0, function)) {
            given.iter().flatten().for_each(|it| self.note_operand(it));
            return Value::Unknown;
        }
        let hidden = self.scopes.split_off(scopes.min(self.scopes.len()));
        self.scopes.push(HashMap::new());
        let mut given = given.into_iter();
        for parameter in &function.parameters {
            match given.next().unwrap_or(Ok(Value::Unknown)) {
                Ok(value) => self.declare(&parameter.name, Kind::Unknown, value),
                Err(place) => self.bind(&parameter.name, place),
            }
        }
        let reads = self.layout.reads.len();
        self.calls.push((function.clone(), None));
        self.value(&function.body);
        let returned = self.calls.pop().and_then(|it| it.1).unwrap_or_default();
        self.scopes.pop();
        self.scopes.extend(hidden);
        // The caller has the better name for what a function reads and returns.
        if let Some(read) = returned.read().filter(|read| *read >= reads) {
            self.layout.reads[read].name = None;
        }
        returned
    }

    /// The functions of C and C++ that read into their arguments. False for any other.
    fn read_into(&mut self, name: &str, object: Option<&Value>, arguments: &[Code]) -> bool {
        let is_input = matches!(object, Some(Value::Input));
        match (name, arguments) {
            ("scanf" | "scanf_s", _) => self.scan(arguments),
            ("fscanf", [_, rest @ ..]) => self.scan(rest),
            ("ignore", _) if is_input => self.layout.steps.push(Step::SkipSpaces),
            ("getc" | "fgetc", [_]) => drop(self.read(Unit::Letters(1), Kind::Letter)),
            ("getline", [_, target]) if !is_input => {
                let place = self.place(target);
                self.read_text(place, Unit::Line);
            }
            ("gets" | "fgets" | "getline", [target, ..]) => {
                let place = self.place(target);
                self.read_text(place, Unit::Line);
            }
            _ => return false,
        }
        true
    }

    /// `values` are the object, if there is one, and the arguments.
    fn library(&mut self, name: &str, values: &[Value]) -> Value {
        if let (Some((_, kind)), [text]) =
            (PARSERS.iter().find(|row| is_among(row.0, name)), values)
        {
            return self.parse(text, *kind);
        }
        match (name, values) {
            ("open" | "read" | "readlines", [] | [Value::Input | Value::Number(_)]) => Value::Input,
            ("of" | "asList", [_, _, ..]) => Value::Tuple(values.into()),
            (_, [value, ..]) if is_among(UNCHANGED, name) => value.clone(),
            (
                "slice",
                [
                    list @ (Value::Fields(..) | Value::Word(_) | Value::Input),
                    ..,
                ],
            ) => list.clone(),
            ("slice", [tokens @ Value::Tokens(_), ..]) => self.remaining(tokens, None),
            ("split", [text]) => self.split(text),
            ("split", [text, Value::Text(by)]) if by.trim().is_empty() || by.contains("\\s") => {
                match (text, &**by) {
                    (Value::Input, "\n") => Value::Input,
                    _ => self.split(text),
                }
            }
            ("StringTokenizer", [line, ..]) => {
                self.tokenize(line);
                Value::Unknown
            }
            ("map", [function, list]) => self.map(function, list),
            ("next" | "pop" | "popleft", [list @ (Value::Tokens(_) | Value::Input), ..]) => {
                self.at(list, &Value::Unknown)
            }
            ("iterator" | "listIterator", _) => Value::Iterator,
            ("range", _) => {
                values.iter().for_each(|value| self.note_operand(value));
                range(values).unwrap_or_default()
            }
            ("len" | "length" | "size" | "strlen", [list]) => self.length(list),
            ("charAt" | "at" | "get", [list, index]) => self.at(list, index),
            ("push_back" | "emplace_back" | "append" | "add", [Value::Array(array), value]) => {
                self.arrays[*array].size = None;
                self.store(Place::Element(*array, None), value.clone());
                Value::Unknown
            }
            ("resize" | "assign", [Value::Array(array), size, ..]) => {
                self.arrays[*array].size = size.sum();
                Value::Unknown
            }
            ("malloc" | "calloc", _) => self.new_array(Kind::Unknown, None, None),
            ("Thread", _) => {
                let started = values.iter().find(|it| matches!(it, Value::Function(..)));
                match started {
                    Some(Value::Function(function, scopes)) => {
                        self.run(function, *scopes, Vec::new())
                    }
                    _ => self.call(None, "run", &[]),
                }
            }
            _ => self.comparison(name, values),
        }
    }

    fn comparison(&mut self, name: &str, values: &[Value]) -> Value {
        match (name, values) {
            ("equals", [a, b]) => tested(self.equals(a, b)),
            ("strcmp" | "compareTo" | "compare", [a, b]) => tested(self.equals(a, b).map(not)),
            ("compare", chain) => {
                chain
                    .windows(2)
                    .for_each(|pair| drop(self.is_less(&pair[0], &pair[1])));
                Value::Unknown
            }
            ("count" | "find" | "index" | "indexOf" | "contains" | "strchr", [list, value]) => {
                self.contains(list, value);
                Value::Unknown
            }
            _ => {
                values.iter().for_each(|value| self.note_operand(value));
                Value::Unknown
            }
        }
    }

    fn map(&mut self, function: &Value, list: &Value) -> Value {
        if let (Value::Builtin(name), Value::Tokens(_)) = (function, list) {
            let parser = PARSERS.iter().find(|row| is_among(row.0, name));
            return Value::Tokens(parser.map_or(Kind::Text, |row| row.1));
        }
        if let Value::Input = list {
            return Value::Unknown;
        }
        let element = self.at(list, &Value::Unknown);
        let element = match function {
            Value::Builtin(name) => self.library(name, &[element]),
            Value::Function(function, scopes) => self.run(function, *scopes, vec![Ok(element)]),
            _ => Value::Unknown,
        };
        match (list, element.read()) {
            (Value::Fields(..), Some(read)) => {
                self.layout.reads[read].name = None;
                Value::Fields(read, element.sum().map_or(0, |sum| sum.constant))
            }
            _ => self.new_array(Kind::Unknown, None, Some(element)),
        }
    }

    pub(super) fn length(&mut self, list: &Value) -> Value {
        match (self.word(list), list) {
            (Some(read), _) => {
                self.layout.reads[read].is_spelled = true;
                Value::of(Term::Length(read))
            }
            (_, Value::Array(array)) => {
                (self.arrays[*array].size.clone()).map_or(Value::Unknown, Value::Number)
            }
            _ => Value::Unknown,
        }
    }
}

fn range(arguments: &[Value]) -> Option<Value> {
    let (first, end, by) = match arguments {
        [end] => (Sum::default(), end.sum()?, 1),
        [first, end] => (first.sum()?, end.sum()?, 1),
        [first, end, by] => (
            first.sum()?,
            end.sum()?,
            by.constant().filter(|by| by.abs() == 1)?,
        ),
        _ => return None,
    };
    let count = Sum::default().plus(by, &end.plus(-1, &first)?)?;
    Some(Value::Range(first, by, count))
}
