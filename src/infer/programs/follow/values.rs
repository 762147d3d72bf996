//! What is known of a program's variables, and the places that hold them.

use std::collections::HashMap;
use std::rc::Rc;

use super::Follower;
use crate::infer::programs::code::{Code, Function, Kind};
use crate::infer::programs::layout::{Test, Unit};
use crate::infer::programs::sum::{ReadId, Sum, Term};

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Unknown,
    Number(Sum),
    Text(Rc<str>),
    Test(Rc<Test>),
    /// A word or a line of the input.
    Word(ReadId),
    /// The tokens of a line, with what was added to each.
    Fields(ReadId, i128),
    /// A place in `Follower::arrays`.
    Array(usize),
    Tuple(Rc<[Value]>),
    /// The first value, the step and the count of a `range`.
    Range(Sum, i128, Sum),
    /// With the number of scopes that it sees.
    Function(Rc<Function>, usize),
    /// A function of the language, such as `int` or `readline`.
    Builtin(Rc<str>),
    /// The input, or its lines.
    Input,
    /// All the tokens of the input, which are taken to be used in order.
    Tokens(Kind),
    Iterator,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Variable(usize),
    /// An element of an array, with its index if that is a constant.
    Element(usize, Option<i128>),
    Nowhere,
}

pub struct Variable {
    pub name: String,
    pub kind: Kind,
    pub value: Value,
}

/// An array, a list or a map. One value stands for all its elements.
#[derive(Default)]
pub struct Array {
    pub name: Option<String>,
    pub kind: Kind,
    pub size: Option<Sum>,
    pub element: Option<Value>,
    pub by_index: HashMap<i128, Value>,
    pub keys: Vec<Value>,
}

impl Value {
    pub fn of(sum: impl Into<Sum>) -> Self {
        Self::Number(sum.into())
    }

    /// Python has no characters, so a text of one counts as its code.
    pub fn sum(&self) -> Option<Sum> {
        match self {
            Self::Number(sum) => Some(sum.clone()),
            Self::Text(text) if text.len() == 1 => Some(i128::from(text.as_bytes()[0]).into()),
            _ => None,
        }
    }

    pub fn constant(&self) -> Option<i128> {
        self.sum()?.as_constant()
    }

    /// The read whose value this is, give or take a constant.
    pub fn read(&self) -> Option<ReadId> {
        match self {
            Self::Word(read) | Self::Fields(read, _) => Some(*read),
            Self::Number(sum) => match sum.shifted()? {
                Term::Value(read) | Term::Letter(read, _) => Some(read),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Array(a), Self::Array(b)) => a == b,
            _ => {
                self.read() == other.read()
                    && std::mem::discriminant(self) == std::mem::discriminant(other)
            }
        }
    }
}

impl Follower {
    pub(super) fn find(&self, name: &str) -> Option<Place> {
        self.scopes
            .iter()
            .rev()
            .find_map(|scope| scope.get(name).copied())
    }

    pub(super) fn bind(&mut self, name: &str, place: Place) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.insert(name.to_owned(), place);
        }
    }

    fn new_variable(&mut self, name: &str, kind: Kind) -> Place {
        self.variables.push(Variable {
            name: name.trim_start_matches('.').to_owned(),
            kind,
            value: Value::Unknown,
        });
        Place::Variable(self.variables.len() - 1)
    }

    pub(super) fn declare(&mut self, name: &str, kind: Kind, value: Value) {
        let place = self.new_variable(name, kind);
        self.bind(name, place);
        self.store(place, value);
    }

    fn find_or_add(&mut self, name: &str) -> Place {
        self.find(name).unwrap_or_else(|| {
            let place = self.new_variable(name, Kind::Unknown);
            self.scopes[0].insert(name.to_owned(), place);
            place
        })
    }

    pub(super) fn new_array(
        &mut self,
        kind: Kind,
        size: Option<Sum>,
        element: Option<Value>,
    ) -> Value {
        self.arrays.push(Array {
            kind,
            size,
            element,
            ..Array::default()
        });
        Value::Array(self.arrays.len() - 1)
    }

    pub(super) fn place(&mut self, code: &Code) -> Place {
        match code {
            Code::Name(name) => self.find_or_add(name),
            // One variable stands for that field of every object.
            Code::Field(object, name) => {
                self.value(object);
                self.find_or_add(&format!(".{name}"))
            }
            Code::Index(array, index) => self.element(array, index),
            Code::Binary(plus, array, index) if plus == "+" => self.element(array, index),
            _ => {
                self.value(code);
                Place::Nowhere
            }
        }
    }

    fn element(&mut self, array: &Code, index: &Code) -> Place {
        let (array, index) = (self.value(array), self.value(index));
        let Value::Array(array) = array else {
            return Place::Nowhere;
        };
        self.note_index(array, &index);
        Place::Element(array, index.constant())
    }

    pub(super) fn kind_at(&self, place: Place) -> Kind {
        match place {
            Place::Variable(variable) => self.variables[variable].kind,
            Place::Element(array, _) => self.arrays[array].kind,
            Place::Nowhere => Kind::Unknown,
        }
    }

    pub(super) fn load(&self, place: Place) -> Value {
        let value = match place {
            Place::Variable(variable) => Some(&self.variables[variable].value),
            Place::Element(array, index) => {
                let array = &self.arrays[array];
                (index.and_then(|index| array.by_index.get(&index))).or(array.element.as_ref())
            }
            Place::Nowhere => None,
        };
        value.cloned().unwrap_or_default()
    }

    pub(super) fn store(&mut self, place: Place, value: Value) {
        match place {
            Place::Variable(variable) => {
                self.name(&value, &self.variables[variable].name.clone());
                if let Some(read) = value.read().map(|read| &mut self.layout.reads[read])
                    && let (Kind::Integer(None), kind @ Kind::Integer(_)) =
                        (read.kind, self.variables[variable].kind)
                {
                    read.kind = kind;
                }
                let old = std::mem::replace(&mut self.variables[variable].value, value);
                self.changes.push((variable, old));
            }
            Place::Element(array, index) => self.store_element(array, index, value),
            Place::Nowhere => {}
        }
    }

    fn store_element(&mut self, array: usize, index: Option<i128>, value: Value) {
        if let Some(name) = self.arrays[array].name.clone() {
            self.name(&value, &name);
        }
        if let (Some(word), Some(code @ 33..127)) =
            (self.word(&Value::Array(array)), value.constant())
        {
            self.layout.reads[word].marks.insert(char::from(code as u8));
        }
        let is_input = value.read().is_some() || matches!(value, Value::Array(_));
        let array = &mut self.arrays[array];
        match index {
            Some(index) if is_input => drop(array.by_index.insert(index, value.clone())),
            Some(index) => drop(array.by_index.remove(&index)),
            None => array.by_index.clear(),
        }
        array.element = match array.element.take() {
            None | Some(Value::Array(_)) if is_input => Some(value),
            // A mark or a sentinel among the values leaves the others as they were.
            old if value.constant().is_some() => old,
            Some(old) if !old.is_same(&value) => Some(Value::Unknown),
            old => old,
        };
    }

    /// A read or an array is called after the first variable that holds it.
    fn name(&mut self, value: &Value, name: &str) {
        let mut value = value.clone();
        while let Value::Array(array) = value
            && self.arrays[array].name.is_none()
        {
            self.arrays[array].name = Some(name.to_owned());
            value = self.load(Place::Element(array, None));
        }
        if let Some(read) = value.read().filter(|_| name != "switch") {
            self.layout.reads[read]
                .name
                .get_or_insert_with(|| name.to_owned());
        }
    }

    pub(super) fn assign(&mut self, target: &Code, value: Value) {
        let Code::Tuple(targets) = target else {
            let place = self.place(target);
            return self.store(place, value);
        };
        for (index, target) in targets.iter().enumerate() {
            let (target, part) = match (target, &value) {
                (Code::Rest(rest), Value::Tokens(_)) => (&**rest, self.remaining(&value, None)),
                (Code::Rest(rest), _) => (&**rest, value.clone()),
                _ => (target, self.at(&value, &Value::of(index as i128))),
            };
            self.assign(target, part);
        }
    }

    /// The element of a list, or the letter of a word.
    pub(super) fn at(&mut self, list: &Value, index: &Value) -> Value {
        let place = index.constant().and_then(|it| usize::try_from(it).ok());
        match list {
            Value::Array(array) => {
                self.note_index(*array, index);
                match (
                    self.load(Place::Element(*array, index.constant())),
                    self.word(list),
                ) {
                    (_, Some(read)) if self.layout.reads[read].kind == Kind::Text => {
                        self.letter(read, place)
                    }
                    (element, _) => element,
                }
            }
            Value::Word(read) => self.letter(*read, place),
            Value::Fields(line, shift) => {
                let read = place
                    .filter(|&place| place < 16)
                    .map_or(*line, |place| self.part(*line, place));
                match self.layout.reads[read].kind {
                    Kind::Text => Value::Word(read),
                    _ => Value::Number(Sum {
                        constant: *shift,
                        ..Term::Value(read).into()
                    }),
                }
            }
            Value::Tuple(values) => {
                if index
                    .read()
                    .is_some_and(|read| self.layout.reads[read].kind == Kind::Text)
                {
                    self.contains(list, index);
                }
                match (place.and_then(|place| values.get(place)), values.first()) {
                    (Some(value), _) if value.constant().is_none() => value.clone(),
                    // Comparing with any of several words is comparing with them all.
                    (_, Some(Value::Text(_))) => list.clone(),
                    _ => Value::Unknown,
                }
            }
            Value::Tokens(kind) => self.read_token(*kind),
            Value::Input => self.read(Unit::Line, Kind::Text),
            _ => Value::Unknown,
        }
    }

    fn letter(&mut self, read: ReadId, place: Option<usize>) -> Value {
        self.layout.reads[read].is_spelled = true;
        Value::of(Term::Letter(read, place))
    }

    /// The read of a word, which in C lies in an array of characters.
    pub(super) fn word(&self, value: &Value) -> Option<ReadId> {
        match value {
            Value::Word(read) => Some(*read),
            Value::Array(array) => match self.arrays[*array].element.as_ref()?.sum()?.shifted()? {
                Term::Letter(read, _) => Some(read),
                _ => None,
            },
            _ => None,
        }
    }
}
