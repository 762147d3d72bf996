//! One small tree for the programs of every language. It keeps only what bears on the input.

use std::rc::Rc;

/// What a variable holds, or what a token is read as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Unknown,
    /// With its number of bits, where the language has a limit.
    Integer(Option<u32>),
    Real,
    Letter,
    Text,
    /// An `ifstream` or a `stringstream`.
    Stream,
}

#[derive(Clone, Debug)]
pub enum Code {
    Number(i128),
    Text(String),
    Name(String),
    Field(Box<Code>, String),
    Index(Box<Code>, Box<Code>),
    Tuple(Vec<Code>),
    /// The `*rest` of a tuple.
    Rest(Box<Code>),
    Binary(String, Box<Code>, Box<Code>),
    Not(Box<Code>),
    Call {
        object: Option<Box<Code>>,
        name: String,
        arguments: Vec<Code>,
    },
    Assign(Box<Code>, Box<Code>),
    /// `i++` and `i -= 2`. The value is the old one if `is_postfix`.
    Increase {
        target: Box<Code>,
        by: i128,
        is_postfix: bool,
    },
    Declare(String, Kind, Box<Code>),
    /// A new array, with a size for each of its dimensions.
    Array(Kind, Vec<Code>),
    Block(Vec<Code>),
    If(Box<Code>, Box<Code>, Box<Code>),
    /// The test and the body, which ends with the step of a `for`.
    While(Box<Code>, Box<Code>),
    /// The variable, the list and the body.
    Each(Box<Code>, Box<Code>, Box<Code>),
    /// A comprehension: loops around a `Yield`.
    Collect(Box<Code>),
    Yield(Box<Code>),
    Function(Rc<Function>),
    /// A member of a class or a struct.
    Member(Box<Code>),
    Return(Box<Code>),
    /// `break` or `continue`.
    Leave,
    /// Anything else. Its parts run in order, and its value is unknown.
    Other(Vec<Code>),
}

#[derive(Debug)]
pub struct Function {
    /// Empty for a lambda.
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub body: Code,
    /// Set for a hand-written reader of tokens, whose body says nothing about the format.
    pub reads: Option<Kind>,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub is_reference: bool,
}

impl Code {
    pub const NOTHING: Self = Self::Other(Vec::new());

    pub fn binary(operator: &str, left: Self, right: Self) -> Self {
        Self::Binary(operator.to_owned(), left.into(), right.into())
    }

    pub fn call(name: &str, arguments: Vec<Self>) -> Self {
        Self::Call {
            object: None,
            name: name.to_owned(),
            arguments,
        }
    }

    /// `target = value`, or `target += value` and the like.
    pub fn assign(operator: &str, target: Self, value: Self) -> Self {
        let by = match (operator, &value) {
            ("=", _) => return Self::Assign(target.into(), value.into()),
            ("+=", Self::Number(by)) => *by,
            ("-=", Self::Number(by)) => -by,
            _ => {
                // Indexes may have effects, so only a plain name is repeated.
                let old = match &target {
                    Self::Name(_) => target.clone(),
                    _ => Self::NOTHING,
                };
                let value = Self::binary(operator.trim_end_matches('='), old, value);
                return Self::Assign(target.into(), value.into());
            }
        };
        Self::Increase {
            target: target.into(),
            by,
            is_postfix: false,
        }
    }

    /// Its parts, but for the body of a function.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Number(_) | Self::Text(_) | Self::Name(_) | Self::Function(_) | Self::Leave => {
                Vec::new()
            }
            Self::Field(a, _)
            | Self::Rest(a)
            | Self::Not(a)
            | Self::Increase { target: a, .. }
            | Self::Declare(_, _, a)
            | Self::Collect(a)
            | Self::Yield(a)
            | Self::Member(a)
            | Self::Return(a) => vec![a],
            Self::Index(a, b) | Self::Binary(_, a, b) | Self::Assign(a, b) | Self::While(a, b) => {
                vec![a, b]
            }
            Self::If(a, b, c) | Self::Each(a, b, c) => vec![a, b, c],
            Self::Tuple(all) | Self::Array(_, all) | Self::Block(all) | Self::Other(all) => {
                all.iter().collect()
            }
            Self::Call {
                object, arguments, ..
            } => object.as_deref().into_iter().chain(arguments).collect(),
        }
    }

    /// The variables that it assigns to, once for each assignment.
    pub fn assigned(&self) -> Vec<&str> {
        let (mut names, mut left) = (Vec::new(), vec![(self, false)]);
        while let Some((code, is_target)) = left.pop() {
            let parts = code.parts().into_iter();
            match code {
                Self::Name(name) if is_target => names.push(name.as_str()),
                Self::Tuple(_) | Self::Rest(_) => left.extend(parts.map(|it| (it, is_target))),
                Self::Assign(..) | Self::Increase { .. } | Self::Each(..) => {
                    left.extend(parts.enumerate().map(|(place, it)| (it, place == 0)));
                }
                _ => left.extend(parts.map(|it| (it, false))),
            }
        }
        names
    }

    /// Whether its last statement jumps away.
    pub fn ends_in_jump(&self) -> bool {
        match self {
            Self::Return(_) | Self::Leave => true,
            Self::Block(all) => all.last().is_some_and(Self::ends_in_jump),
            _ => false,
        }
    }
}
