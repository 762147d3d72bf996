//! When two outputs count as the same: by the user's settings, or as a standard checker has it.

use serde::Deserialize;

use crate::text::suggest;

#[derive(Clone, Copy, Debug, Default)]
pub struct Rule {
    pub compare: Compare,
    pub ignore_case: bool,
    pub tolerance: Option<f64>,
    /// The external checker that this rule imitates. It determines the fields above.
    pub standard: Option<Standard>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Compare {
    /// The same tokens, however they are spaced
    #[default]
    Tokens,
    /// The same lines, but for spaces at their ends
    Lines,
    /// The same bytes
    Exact,
    /// The same lines, in any order
    AnyOrder,
    /// The same tokens, in any order
    AnyTokenOrder,
}

#[derive(Clone, Copy, Debug)]
pub enum Standard {
    Testlib(&'static StandardChecker),
    /// Kattis's default validator. A number within either tolerance passes.
    Kattis {
        absolute: Option<f64>,
        relative: Option<f64>,
    },
}

/// One of the checkers that come with testlib.
#[derive(Debug)]
pub struct StandardChecker {
    pub name: &'static str,
    pub shape: Shape,
    pub value: Value,
}

/// How the values of a text are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Whatever follows it in the answer is not read.
    First,
    Only,
    Sequence,
    Unordered,
    /// `Case 1:`, one value, `Case 2:`, and so on.
    OnePerCase,
    ManyPerCase,
    LinesOfTokens,
    ExactLines,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Word,
    YesOrNo,
    Int32,
    Int64,
    HugeInteger,
    /// With the error allowed, absolute or relative.
    Real(f64),
    /// With the absolute error allowed.
    AbsoluteReal(f64),
}

const fn row(name: &'static str, shape: Shape, value: Value) -> StandardChecker {
    StandardChecker { name, shape, value }
}

static TESTLIB: [StandardChecker; 19] = [
    row("wcmp", Shape::Sequence, Value::Word),
    row("lcmp", Shape::LinesOfTokens, Value::Word),
    row("fcmp", Shape::ExactLines, Value::Word),
    row("ncmp", Shape::Sequence, Value::Int64),
    row("uncmp", Shape::Unordered, Value::Int64),
    row("icmp", Shape::First, Value::Int32),
    row("hcmp", Shape::Only, Value::HugeInteger),
    row("yesno", Shape::First, Value::YesOrNo),
    row("nyesno", Shape::Sequence, Value::YesOrNo),
    row("rcmp4", Shape::Sequence, Value::Real(1e-4)),
    row("rcmp6", Shape::Sequence, Value::Real(1e-6)),
    row("rcmp9", Shape::Sequence, Value::Real(1e-9)),
    row("dcmp", Shape::First, Value::Real(1e-6)),
    row("rcmp", Shape::First, Value::AbsoluteReal(1.5e-6)),
    row("acmp", Shape::First, Value::AbsoluteReal(1.5e-6)),
    row("rncmp", Shape::Sequence, Value::AbsoluteReal(1.5e-5)),
    row("caseicmp", Shape::OnePerCase, Value::Int64),
    row("casencmp", Shape::ManyPerCase, Value::Int64),
    row("casewcmp", Shape::ManyPerCase, Value::Word),
];

const KATTIS_FLAGS: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

impl Rule {
    /// The names that `of_checker` knows.
    pub const CHECKERS: [&'static str; TESTLIB.len()] = {
        let mut names = [""; TESTLIB.len()];
        let mut at = 0;
        while at < names.len() {
            names[at] = TESTLIB[at].name;
            at += 1;
        }
        names
    };

    /// A standard testlib checker, named as `rcmp6`, `rcmp6.cpp` or `std::rcmp6.cpp`.
    pub fn of_checker(name: &str) -> Option<Self> {
        let name = name.strip_prefix("std::").unwrap_or(name);
        let name = name.strip_suffix(".cpp").unwrap_or(name);
        let checker = TESTLIB.iter().find(|checker| checker.name == name)?;
        Some(Self {
            compare: match checker.shape {
                Shape::Unordered => Compare::AnyTokenOrder,
                Shape::LinesOfTokens | Shape::ExactLines => Compare::Lines,
                _ => Compare::Tokens,
            },
            ignore_case: checker.value == Value::YesOrNo,
            tolerance: None,
            standard: Some(Standard::Testlib(checker)),
        })
    }

    /// Kattis's default validator, given these arguments. A later tolerance replaces an earlier.
    pub fn of_kattis_flags(flags: &[String]) -> Result<Self, String> {
        let (mut compare, mut ignore_case) = (Compare::Tokens, true);
        let (mut absolute, mut relative) = (None, None);
        let mut words = flags.iter();
        while let Some(flag) = words.next() {
            let mut tolerance = || kattis_tolerance(flag, words.next()).map(Some);
            match flag.as_str() {
                "case_sensitive" => ignore_case = false,
                "space_change_sensitive" => compare = Compare::Exact,
                "float_absolute_tolerance" => absolute = tolerance()?,
                "float_relative_tolerance" => relative = tolerance()?,
                "float_tolerance" => {
                    absolute = tolerance()?;
                    relative = absolute;
                }
                _ => {
                    let advice = suggest(flag, &KATTIS_FLAGS);
                    return Err(format!(
                        "the default validator has no flag `{flag}`; {advice}"
                    ));
                }
            }
        }
        Ok(Self {
            compare,
            ignore_case,
            tolerance: None,
            standard: Some(Standard::Kattis { absolute, relative }),
        })
    }

    /// After `legacy`, Kattis's default validator may not be given either tolerance twice.
    pub fn refuse_repeated_tolerance(flags: &[String]) -> Result<(), String> {
        for own in ["float_absolute_tolerance", "float_relative_tolerance"] {
            let mut setters = (flags.iter()).filter(|it| *it == own || *it == "float_tolerance");
            if let (Some(first), Some(second)) = (setters.next(), setters.next()) {
                return Err(format!(
                    "`{second}` sets a tolerance that `{first}` has set already; keep one of them"
                ));
            }
        }
        Ok(())
    }

    /// Every byte counts, so no case is cleaned.
    pub fn is_exact(&self) -> bool {
        self.compare == Compare::Exact
    }

    pub fn testlib_checker(&self) -> Option<&'static StandardChecker> {
        match self.standard? {
            Standard::Testlib(checker) => Some(checker),
            Standard::Kattis { .. } => None,
        }
    }
}

fn kattis_tolerance(flag: &str, word: Option<&String>) -> Result<f64, String> {
    let number = word.and_then(|word| word.parse::<f64>().ok());
    (number.filter(|number| number.is_finite() && *number >= 0.0)).ok_or_else(|| {
        let found = word.map_or("nothing".to_owned(), |word| format!("`{word}`"));
        format!("`{flag}` is followed by {found}; give it a number from 0 up, such as 1e-6")
    })
}
