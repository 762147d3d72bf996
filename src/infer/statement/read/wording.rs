//! Turns the phrases for bounds, promises and characters into claims.

use super::claims::{Reader, Says};
use super::formulas::{Measure, terms};
use super::phrases::{Meaning, Unit};
use super::pieces::{Operand, Piece};
use crate::spec::{Expr, Op};

impl Reader<'_> {
    pub(super) fn phrase(&mut self, at: usize, meaning: Meaning, operands: &[Operand]) {
        use Meaning::*;
        let is_denied = self.sentence.has(Not);
        let is_near = |wanted| {
            let (before, after) = self.sentence.pieces.split_at(at);
            before
                .iter()
                .rev()
                .take(6)
                .chain(after.iter().take(8))
                .any(|it| it.is(wanted))
        };
        let (is_allowed, number) = (is_near(May), |value| Operand {
            formula: Expr::int(value),
            unit: None,
            is_word: false,
        });
        match (meaning, operands) {
            (More | Less, _) if is_allowed => {}
            (AtMost, [bound]) => self.bound(at, Op::AtMost, bound, false),
            (Less, [bound]) => self.bound(at, Op::Less, bound, false),
            (AtLeast, [bound]) => self.bound(at, Op::AtLeast, bound, false),
            (More, [bound]) => self.bound(at, Op::Greater, bound, false),
            (Equal, [total]) if self.subject.is_sum => self.bound(at, Op::Equal, total, false),
            (LengthIs, [length]) => {
                self.subject.measure = Measure::Length;
                self.bound(at, Op::Equal, length, true);
            }
            (Between, [low, high])
                if terms(&low.formula).is_empty() && low.unit != Some(Unit::Lines) =>
            {
                let is_numbering = !terms(&high.formula).is_empty();
                self.bound(
                    at,
                    Op::AtLeast,
                    &Operand {
                        unit: high.unit,
                        is_word: false,
                        ..low.clone()
                    },
                    is_numbering,
                );
                self.bound(at, Op::AtMost, high, is_numbering);
            }
            (Either, [_, _]) => {
                // "0, 1 or 2."
                let earlier = self.sentence.pieces[..at]
                    .rchunks_exact(2)
                    .map_while(|pair| match pair {
                        [Piece::Operand(it), Piece::Sign(',')] => it.constant(),
                        _ => None,
                    });
                for option in operands
                    .iter()
                    .filter_map(Operand::constant)
                    .chain(earlier.take(20))
                {
                    self.spell(at, None, Some(option.to_string()));
                }
            }
            (Positive | NonNegative | NonZero | NonEmpty, _)
                if !self.is_describing && !is_allowed =>
            {
                let (op, least, measure) = match meaning {
                    Positive => (Op::Greater, 0, None),
                    NonNegative => (Op::AtLeast, 0, None),
                    NonZero => (Op::Unequal, 0, None),
                    _ => (Op::AtLeast, 1, Some(Measure::Length)),
                };
                self.push(at, Says::Bound(op, number(least).formula), measure)
                    .is_optional = true;
            }
            (Multiple, [factor]) if !is_denied && !self.is_describing => {
                self.push(at, Says::Multiple(factor.formula.clone()), None);
            }
            (Loops | RepeatedEdges | Connected | LeadingZero | Same, _) if is_allowed => {
                self.push(at, Says::Allows(meaning), None).is_optional = true;
            }
            _ if is_allowed => {}
            (Loops | RepeatedEdges | LeadingZero | Same, _) if is_denied => {
                let promise = if meaning == Same { Distinct } else { meaning };
                self.push(at, Says::Promise(promise), Some(Measure::Value));
            }
            (Tree | Permutation, _) if !is_denied => {
                let is_used = self.is_used;
                self.push(at, Says::Promise(meaning), Some(Measure::Value))
                    .is_optional = !self.said.is_guarantee;
                self.is_used = is_used;
            }
            (Connected | Acyclic | Simple | OneEdge | Symmetric | SameLength, _) => {
                self.push(at, Says::Promise(meaning), Some(Measure::Value));
            }
            (Distinct | Sorted | Increasing | Descending | Decreasing | Odd | Even, _)
                if !self.is_describing && !self.subject.is_count =>
            {
                let measure = (!matches!(meaning, Odd | Even)).then_some(Measure::Value);
                self.push(at, Says::Promise(meaning), measure);
            }
            (Condition, _) => self.said.has_other_promise |= !self.is_describing,
            _ => {}
        }
    }

    pub(super) fn bound(&mut self, at: usize, op: Op, bound: &Operand, is_optional: bool) {
        let is_length = matches!(bound.unit, Some(Unit::Characters | Unit::Digits));
        let next = self.sentence.pieces.get(at + 1);
        let is_tests = next.is_some_and(|it| it.is(Meaning::Tests));
        let counts_next = self.has_verb
            && self.sentence.text[self.sentence.spans[at].clone()]
                .ends_with(|c: char| c.is_ascii_digit() || c == '}')
            && next.is_some_and(|it| {
                matches!(it, Piece::Word(_)) || it.is(Meaning::Number) || it.is(Meaning::Text)
            })
            && self.sentence.pieces[..at]
                .last()
                .is_some_and(|it| it.is(Meaning::Given));
        if bound.is_word
            && !is_length
            && bound.constant() < Some(10)
            && (op != Op::Greater || next.is_some_and(|it| !matches!(it, Piece::Sign(_))))
        {
            self.is_about_some |= !is_optional
                && !self.is_describing
                && !self.sentence.pieces[at..]
                    .iter()
                    .take(3)
                    .any(|it| it.is(Meaning::Tests))
                && !self.sentence.has(Meaning::May);
            self.said.has_other_promise |= self.is_about_some;
            return;
        }
        if self.is_about_some {
            return;
        }
        self.subject.is_in_digits |= is_length;
        let claim = self.push(
            at,
            Says::Bound(op, bound.formula.clone()),
            is_length.then_some(Measure::Length),
        );
        claim.is_optional = is_optional;
        if is_tests
            || counts_next
            || matches!(bound.unit, Some(Unit::Lines | Unit::Things)) && !claim.subject.is_sure
        {
            (claim.subject.is_count, claim.subject.is_sure) = (true, false);
            claim.subject.formulas.clear();
            claim
                .subject
                .words
                .extend(is_tests.then(|| "test".to_owned()));
        }
    }

    pub(super) fn spell(&mut self, at: usize, set: Option<&str>, listed: Option<String>) {
        let is_other = |it: &usize| {
            self.claims[*it].subject.formulas != self.subject.formulas && self.subject.is_sure
        };
        let claim = self.spelling.filter(|it| !is_other(it)).unwrap_or_else(|| {
            let is_used = self.is_used;
            self.push(
                at,
                Says::Spelling(Vec::new(), Vec::new()),
                Some(Measure::Value),
            )
            .is_optional = true;
            self.is_used = is_used;
            self.claims.len() - 1
        });
        self.spelling = Some(claim);
        if let Says::Spelling(sets, all) = &mut self.claims[claim].says {
            sets.extend(set.map(str::to_owned));
            all.extend(listed);
        }
    }
}
