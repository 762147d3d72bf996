//! Turns a count in the statement into a length that the samples' search knows.

use super::super::read::Formula;
use super::layouts::{Scope, Search};
use crate::infer::samples::Length;
use crate::spec::{Expr, Op};

impl Search<'_> {
    pub(super) fn length(&self, count: &Formula, scope: &Scope) -> Option<Length> {
        use Length::{Fixed, Linear};
        Some(match count {
            Expr::Constant(count) => Fixed(count.whole().filter(|it| (0..1 << 20).contains(it))?),
            Expr::Name(term) => {
                let value = *self.outline.find_in_any_case(&term.name).first()?;
                Length::of(scope.iter().position(|&it| it == Some(value))?)
            }
            Expr::Binary(op, sides) => match (
                self.length(&sides[0], scope)?,
                op,
                self.length(&sides[1], scope)?,
            ) {
                (Linear { var, times, plus }, Op::Add, Fixed(by))
                | (Fixed(by), Op::Add, Linear { var, times, plus }) => Linear {
                    var,
                    times,
                    plus: plus + by,
                },
                (Linear { var, times, plus }, Op::Subtract, Fixed(by)) => Linear {
                    var,
                    times,
                    plus: plus - by,
                },
                (
                    Linear {
                        var,
                        times: 1,
                        plus: 0,
                    },
                    Op::Multiply,
                    Fixed(times),
                )
                | (
                    Fixed(times),
                    Op::Multiply,
                    Linear {
                        var,
                        times: 1,
                        plus: 0,
                    },
                ) => Linear {
                    var,
                    times,
                    plus: 0,
                },
                (
                    Linear {
                        var: a,
                        times: 1,
                        plus: 0,
                    },
                    Op::Multiply,
                    Linear {
                        var: b,
                        times: 1,
                        plus: 0,
                    },
                ) => Length::Product(a, b),
                (
                    Linear {
                        var: a,
                        times: 1,
                        plus: 0,
                    },
                    Op::Subtract,
                    Linear {
                        var: b,
                        times: 1,
                        plus: 0,
                    },
                ) => Length::Difference(a, b, 0),
                (
                    Fixed(2),
                    Op::Power,
                    Linear {
                        var,
                        times: 1,
                        plus: 0,
                    },
                ) => Length::PowerOfTwo(var),
                (
                    Linear {
                        var,
                        times: 1,
                        plus: 0,
                    },
                    Op::Power,
                    Fixed(2),
                ) => Length::Product(var, var),
                _ => return None,
            },
        })
    }
}
