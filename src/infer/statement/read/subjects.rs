//! Follows what a sentence is speaking of, from word to word.

use super::claims::{Claim, Reader, Says};
use super::formulas::{Formula, Measure, measured, terms};
use super::phrases::{Meaning, Unit};
use super::pieces::Piece;
use super::values::is_count;
use crate::spec::{Expr, Op};

#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// The names that were mentioned last.
    pub formulas: Vec<Formula>,
    /// No other noun has come since them.
    pub is_sure: bool,
    pub words: Vec<String>,
    pub group: Option<usize>,
    pub measure: Measure,
    pub is_sum: bool,
    /// "All numbers."
    pub is_all: bool,
    /// It is how many there are of something.
    pub is_count: bool,
    /// Its length is in characters or digits.
    pub is_in_digits: bool,
}

impl Reader<'_> {
    pub(super) fn restart(&mut self) {
        self.subject = Subject {
            group: self.subject.group,
            ..Subject::default()
        };
        self.is_used = false;
    }

    pub(super) fn follow_subject(&mut self, at: usize) {
        let pieces = &self.sentence.pieces;
        let named = match &pieces[at] {
            Piece::Operand(it) if it.unit.is_none() && !terms(&it.formula).is_empty() => {
                Some(it.formula.clone())
            }
            piece => piece.name().map(|name| Expr::Name(name.clone().into())),
        };
        if let Some(formula) = named {
            // "It has n integers, each at most 9" says nothing of n.
            if self.has_verb && is_count(pieces, at) {
                return self.restart();
            }
            let is_link = |it: &&Piece| matches!(it, Piece::Sign(',')) || it.is(Meaning::And);
            let before = pieces[..at].iter().rfind(|it| !is_link(it));
            if self.is_used {
                self.restart();
            } else if self.subject.is_sum && pieces[at - 1].is(Meaning::And) {
                // In "the sum of p's lengths and of n", the length is that of p alone.
                if self.is_measured_after {
                    let measure = std::mem::take(&mut self.subject.measure);
                    (self.subject.formulas.iter_mut())
                        .for_each(|it| *it = measured(it.clone(), measure));
                }
            } else if !matches!(before, Some(Piece::Operand(_) | Piece::Run { .. })) {
                self.subject.formulas.clear();
            }
            self.subject.formulas.push(formula);
            self.subject.is_sure = true;
            return;
        }
        match &pieces[at] {
            Piece::Word(word) => self.add_word(word),
            Piece::Sign('—') => {
                (self.is_describing, self.subject.is_sure) = (self.has_verb, false)
            }
            Piece::Phrase(Meaning::Explains, _) => {
                self.is_describing = at > 0
                    || !self.sentence.pieces.iter().any(|it| {
                        matches!(
                            it,
                            Piece::Chain(_) | Piece::Phrase(Meaning::Distinct | Meaning::Not, _)
                        )
                    })
            }
            Piece::Sign(';') => self.is_describing = false,
            Piece::Operand(it) if it.unit == Some(Unit::Lines) => self.restart(),
            Piece::Phrase(meaning, _) => match meaning {
                Meaning::NewLine | Meaning::Subtask | Meaning::Share => self.restart(),
                Meaning::Tests if !self.subject.is_sum => self.add_word("test"),
                Meaning::Given => self.has_verb = true,
                Meaning::Length => {
                    self.subject.measure = Measure::Length;
                    self.subject.is_in_digits = at > 0 && pieces[at - 1].is(Meaning::Number);
                    self.subject.is_sure &= !self.is_used;
                    self.is_measured_after = !self.subject.formulas.is_empty();
                }
                Meaning::Index | Meaning::Graph => {
                    self.add_word(&self.sentence.text[self.sentence.spans[at].clone()])
                }
                Meaning::Absolute => self.subject.measure = Measure::Absolute,
                Meaning::Sum => self.subject.is_sum = !self.is_describing,
                Meaning::CountOf => self.subject.is_count = true,
                Meaning::Text if self.sentence.has(Meaning::Each) && !self.has_verb => {
                    self.subject.is_all = true
                }
                Meaning::All => self.subject.is_all = true,
                Meaning::Each if self.is_used => self.restart(),
                Meaning::Each | Meaning::It if self.has_verb => self.subject.is_sure = false,
                _ => {}
            },
            _ => {}
        }
    }

    fn add_word(&mut self, word: &str) {
        if self.is_used {
            self.restart();
        }
        self.subject.is_sure &= self.subject.is_sum;
        self.subject.words.push(word.to_owned());
    }

    /// The names that an adjective stands before, as in "positive integers n and m".
    fn names_after(&self, at: usize) -> Vec<Formula> {
        use Meaning::*;
        let rest = &self.sentence.pieces[at..];
        let is_noun = |it: &Piece| {
            matches!(
                it.meaning(),
                Some(Number | Text | List | Positive | Permutation)
            )
        };
        let is_adjective = |it: &&Piece| {
            is_noun(it)
                || matches!(it, Piece::Sign(':') | Piece::Alphabet(_))
                || matches!(
                    it.meaning(),
                    Some(
                        Filler | AtMost | Less | AtLeast | More | Distinct | NonNegative | NonEmpty
                    )
                )
                || matches!(it, Piece::Operand(it) if it.unit == Some(Unit::Things))
        };
        let adjectives = 1 + rest[1..].iter().take(6).take_while(is_adjective).count();
        let (mut names, mut depth) = (Vec::new(), 0);
        for piece in rest[adjectives..]
            .iter()
            .take(40)
            .filter(|_| rest[..adjectives].iter().any(is_noun))
        {
            match (piece, piece.name()) {
                (Piece::Sign('('), _) => depth += 1,
                (Piece::Sign(')'), _) => depth -= 1,
                _ if depth > 0 => {}
                (_, Some(name)) => names.push(Expr::Name(name.clone().into())),
                (Piece::Sign(',') | Piece::Phrase(And, _), _) if !names.is_empty() => {}
                _ => break,
            }
        }
        names
    }

    pub(super) fn push(&mut self, at: usize, says: Says, measure: Option<Measure>) -> &mut Claim {
        let mut subject = self.subject.clone();
        let after = self.names_after(at);
        if !after.is_empty() {
            (subject.formulas, subject.is_sure) = (after, true);
        }
        // "At most 9 in absolute value."
        if self.sentence.pieces[at..]
            .iter()
            .take(5)
            .take_while(|it| !matches!(it, Piece::Sign(_)) && !it.is(Meaning::And))
            .any(|it| it.is(Meaning::Absolute))
            && matches!(says, Says::Bound(Op::AtMost | Op::Less, _))
        {
            subject.measure = Measure::Absolute;
        }
        subject.measure = measure.unwrap_or(subject.measure);
        for formula in &mut subject.formulas {
            let is_spelled = subject.measure == Measure::Length && subject.is_in_digits;
            *formula = measured(
                formula.clone(),
                if is_spelled {
                    Measure::Characters
                } else {
                    subject.measure
                },
            );
        }
        self.is_used = true;
        self.claims.push(Claim::new(subject, says));
        self.claims.last_mut().expect("one was just added")
    }
}
