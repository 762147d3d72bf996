//! Numbers that a program works out from its input, such as `2 * n - 1`.

use std::collections::BTreeMap;

/// A place in `Layout::reads`.
pub type ReadId = usize;
/// The loops of a program are numbered as they are met.
pub type LoopId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term {
    Value(ReadId),
    Length(ReadId),
    /// The code of a letter of a word, at this place if that is known.
    Letter(ReadId, Option<usize>),
    Product(ReadId, ReadId),
    PowerOfTwo(ReadId),
    /// How many rounds of a loop are over.
    Round(LoopId),
}

impl Term {
    pub fn read(self) -> Option<ReadId> {
        match self {
            Self::Value(read)
            | Self::Length(read)
            | Self::Letter(read, _)
            | Self::PowerOfTwo(read) => Some(read),
            Self::Product(..) | Self::Round(_) => None,
        }
    }
}

/// A constant, plus multiples of terms. Its arithmetic gives `None` on overflow.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sum {
    pub terms: BTreeMap<Term, i128>,
    pub constant: i128,
}

/// Numbers stay below this, so that those who use them need not check for overflow.
const LARGEST: u128 = 1 << 62;

impl From<i128> for Sum {
    fn from(constant: i128) -> Self {
        Self {
            terms: BTreeMap::new(),
            constant: constant.clamp(-(LARGEST as i128), LARGEST as i128),
        }
    }
}

impl From<Term> for Sum {
    fn from(term: Term) -> Self {
        Self {
            terms: [(term, 1)].into(),
            constant: 0,
        }
    }
}

impl Sum {
    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// Its only term, and how many times it has that.
    pub fn single(&self) -> Option<(Term, i128)> {
        let (term, times) = self.terms.first_key_value()?;
        (self.terms.len() == 1).then_some((*term, *times))
    }

    /// Its only term, if it is that term plus a constant.
    pub fn shifted(&self) -> Option<Term> {
        self.single().filter(|it| it.1 == 1).map(|it| it.0)
    }

    /// This, plus so many times the other.
    pub fn plus(&self, times: i128, other: &Self) -> Option<Self> {
        let add = |own: i128, more: i128| {
            (more.checked_mul(times)?.checked_add(own)).filter(|it| it.unsigned_abs() <= LARGEST)
        };
        let mut sum = self.clone();
        sum.constant = add(sum.constant, other.constant)?;
        for (term, more) in &other.terms {
            let own = sum.terms.entry(*term).or_default();
            *own = add(*own, *more)?;
        }
        sum.terms.retain(|_, times| *times != 0);
        Some(sum)
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        match (self.as_constant(), other.as_constant()) {
            (Some(times), _) => Self::default().plus(times, other),
            (_, Some(times)) => Self::default().plus(times, self),
            _ => match (
                self.shifted()?,
                other.shifted()?,
                self.constant,
                other.constant,
            ) {
                (Term::Value(a), Term::Value(b), 0, 0) => {
                    Some(Term::Product(a.min(b), a.max(b)).into())
                }
                _ => None,
            },
        }
    }

    pub fn evaluate(&self, value: impl Fn(Term) -> Option<i128>) -> Option<i128> {
        (self.terms.iter()).try_fold(self.constant, |total, (term, times)| {
            total.checked_add(value(*term)?.checked_mul(*times)?)
        })
    }
}
