//! Expressions over named values, in exact decimal arithmetic.

use std::cmp::Ordering;

/// The index of a named value.
pub type Slot = usize;

/// `units` × 10^-`places`. A condition is 1 or 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Decimal {
    pub units: i128,
    pub places: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
    And,
    Or,
}

/// `N` is a name as written, or its slot once resolved.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr<N = Slot> {
    Constant(Decimal),
    Name(N),
    Binary(Op, Box<[Expr<N>; 2]>),
}

impl From<i128> for Decimal {
    fn from(units: i128) -> Self {
        Self { units, places: 0 }
    }
}

impl Decimal {
    /// No arithmetic works on it. It is the `min` of an empty list, or an element outside its list.
    pub const UNDEFINED: Self = Self {
        units: 0,
        places: u32::MAX,
    };

    pub fn is_true(self) -> bool {
        self.units != 0
    }

    /// In units of 10^-`places`, rounded down or up.
    pub fn scaled(self, places: u32, upwards: bool) -> Option<i128> {
        if places >= self.places {
            return match places - self.places {
                0 => Some(self.units),
                more => self.units.checked_mul(10i128.checked_pow(more)?),
            };
        }
        let unit = 10i128.checked_pow(self.places - places)?;
        Some(self.units.div_euclid(unit) + i128::from(upwards && self.units % unit != 0))
    }

    pub fn whole(self) -> Option<i128> {
        let below = self.scaled(0, false)?;
        (Some(below) == self.scaled(0, true)).then_some(below)
    }
}

impl Op {
    pub fn is_comparison(self) -> bool {
        use Op::*;
        matches!(self, Less | AtMost | Equal | Unequal | AtLeast | Greater)
    }

    /// The comparison as `slot op bound`, if one of its sides is just that slot.
    pub fn solved_for(self, slot: Slot, [left, right]: &[Expr; 2]) -> Option<(Self, &Expr)> {
        let flipped = match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            Self::Equal | Self::Unequal => self,
            _ => return None,
        };
        let mut ways = [(left, self, right), (right, flipped, left)].into_iter();
        let (_, op, bound) = ways.find(|(own, ..)| **own == Expr::Name(slot))?;
        (!bound.uses(&|used| used == slot)).then_some((op, bound))
    }

    /// `None` on overflow, or on division by zero.
    pub fn apply(self, left: Decimal, right: Decimal) -> Option<Decimal> {
        const QUOTIENT_PLACES: u32 = 9;
        let places = left.places.max(right.places);
        (places != Decimal::UNDEFINED.places).then_some(())?;
        let (a, b) = (left.scaled(places, false)?, right.scaled(places, false)?);
        let alike = |units: i128| Decimal { units, places };
        let is = |wanted: fn(Ordering) -> bool| i128::from(wanted(a.cmp(&b))).into();
        Some(match self {
            Self::Add => alike(a.checked_add(b)?),
            Self::Subtract => alike(a.checked_sub(b)?),
            Self::Multiply => Decimal {
                units: left.units.checked_mul(right.units)?,
                places: left.places.checked_add(right.places)?,
            },
            Self::Divide if places == 0 => alike(a.checked_div_euclid(b)?),
            Self::Divide => Decimal {
                units: a
                    .checked_mul(10i128.pow(QUOTIENT_PLACES))?
                    .checked_div_euclid(b)?,
                places: QUOTIENT_PLACES,
            },
            Self::Remainder => alike(a.checked_rem_euclid(b)?),
            Self::Power => {
                let exponent = u32::try_from(right.whole()?).ok()?;
                Decimal {
                    units: left.units.checked_pow(exponent)?,
                    places: left.places.checked_mul(exponent)?,
                }
            }
            Self::Min => alike(a.min(b)),
            Self::Max => alike(a.max(b)),
            Self::Less => is(Ordering::is_lt),
            Self::AtMost => is(Ordering::is_le),
            Self::Equal => is(Ordering::is_eq),
            Self::Unequal => is(Ordering::is_ne),
            Self::AtLeast => is(Ordering::is_ge),
            Self::Greater => is(Ordering::is_gt),
            Self::And => i128::from(a != 0 && b != 0).into(),
            Self::Or => i128::from(a != 0 || b != 0).into(),
        })
    }
}

impl<N> Expr<N> {
    pub fn int(value: i128) -> Self {
        Self::Constant(value.into())
    }

    pub fn with(self, op: Op, right: Self) -> Self {
        Self::Binary(op, Box::new([self, right]))
    }

    pub fn negated(self) -> Self {
        self.with(Op::Equal, Self::int(0))
    }
}

impl Expr {
    /// The same as `with`, but computed now if it is constant.
    pub fn folded(self, op: Op, right: Self) -> Self {
        let whole = self.with(op, right);
        whole.eval(&[]).map_or(whole, Self::Constant)
    }

    /// `None` on overflow, or on division by zero.
    pub fn eval(&self, names: &[Decimal]) -> Option<Decimal> {
        match self {
            Self::Constant(value) => Some(*value),
            Self::Name(slot) => names.get(*slot).copied(),
            Self::Binary(op, sides) => match (op, sides[0].eval(names)?) {
                // `b == 0 or a % b == 0` must not divide.
                (Op::And, left) if left.units == 0 => Some(0.into()),
                (Op::Or, left) if left.units != 0 => Some(1.into()),
                (op, left) => op.apply(left, sides[1].eval(names)?),
            },
        }
    }

    pub fn holds(&self, names: &[Decimal]) -> bool {
        self.eval(names).is_some_and(Decimal::is_true)
    }

    pub fn uses(&self, wanted: &impl Fn(Slot) -> bool) -> bool {
        match self {
            Self::Constant(_) => false,
            Self::Name(slot) => wanted(*slot),
            Self::Binary(_, sides) => sides.iter().any(|side| side.uses(wanted)),
        }
    }

    pub fn slots(&self) -> Vec<Slot> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Name(slot) => vec![*slot],
            Self::Binary(_, sides) => sides.iter().flat_map(Self::slots).collect(),
        }
    }

    /// The number of its parts: what one evaluation costs.
    pub fn size(&self) -> u64 {
        match self {
            Self::Binary(_, sides) => 1 + sides[0].size() + sides[1].size(),
            _ => 1,
        }
    }
}
