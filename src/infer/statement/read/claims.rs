//! Finds the bounds and promises in a sentence, and what each is said of.

use super::formulas::{Formula, Measure, measured, terms};
use super::outline::Outline;
use super::phrases::{Meaning, Unit};
use super::pieces::{Operand, Piece, Sentence};
use super::{Said, chains};
use crate::spec::{Expr, Op};

#[derive(Clone, Debug)]
pub struct Claim {
    pub subject: Subject,
    pub says: Says,
    /// The words may mean something else, so nothing is missed if they fit no value.
    pub is_optional: bool,
    /// The formula, if it is one.
    pub quote: Option<String>,
    pub sentence: usize,
    pub subtask: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum Says {
    Bound(Op, Formula),
    Promise(Meaning),
    /// The statement says that this promise need not hold.
    Allows(Meaning),
    Multiple(Formula),
    /// Sets such as `a-z`, and what is quoted or listed.
    Spelling(Vec<String>, Vec<String>),
    /// A formula that no spec can say.
    Other,
}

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
    pub is_in_digits: bool,
}

impl Claim {
    pub(super) fn new(subject: Subject, says: Says) -> Self {
        Self {
            subject,
            says,
            is_optional: false,
            quote: None,
            sentence: 0,
            subtask: None,
        }
    }
}

struct Reader<'a> {
    sentence: &'a Sentence,
    outline: &'a Outline,
    claims: Vec<Claim>,
    said: Said,
    subject: Subject,
    /// Something has been claimed of the subject, so the next noun starts another.
    is_used: bool,
    /// After a dash, words tell what a value means.
    is_describing: bool,
    has_verb: bool,
    /// The word "length" came after the name.
    is_measured_after: bool,
    /// The claim that gathers the sentence's characters.
    spelling: Option<usize>,
}

/// `groups` has the group that is current at each piece.
pub fn of(sentence: &Sentence, groups: &[Option<usize>], outline: &Outline) -> (Vec<Claim>, Said) {
    let mut reader = Reader {
        sentence,
        outline,
        claims: Vec::new(),
        said: Said {
            text: sentence.text.replace('$', ""),
            is_guarantee: sentence.has(Meaning::Guarantee),
            has_other_promise: false,
            has_other_bound: false,
            is_about_form: !sentence.pieces.iter().any(|it| {
                matches!(
                    it,
                    Piece::Word(_) | Piece::Phrase(Meaning::Not | Meaning::Graph, _)
                )
            }),
            is_in_subtask: false,
        },
        subject: Subject::default(),
        is_used: false,
        is_describing: false,
        has_verb: false,
        is_measured_after: false,
        spelling: None,
    };
    for (at, &group) in groups.iter().enumerate() {
        reader.subject.group = group;
        reader.follow_subject(at);
        reader.claim(at);
    }
    (reader.claims, reader.said)
}

impl Reader<'_> {
    fn restart(&mut self) {
        self.subject = Subject {
            group: self.subject.group,
            ..Subject::default()
        };
        self.is_used = false;
    }

    fn follow_subject(&mut self, at: usize) {
        let pieces = &self.sentence.pieces;
        let named = match &pieces[at] {
            Piece::Operand(it) if it.unit.is_none() && !terms(&it.formula).is_empty() => {
                Some(it.formula.clone())
            }
            piece => piece.name().map(|name| Expr::Name(name.clone().into())),
        };
        if let Some(formula) = named {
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
            Piece::Phrase(Meaning::Explains, _) => self.is_describing = at > 0,
            Piece::Sign(';') => self.is_describing = false,
            Piece::Operand(it) if it.unit == Some(Unit::Lines) => self.restart(),
            Piece::Phrase(meaning, _) => match meaning {
                Meaning::NewLine | Meaning::Subtask | Meaning::Share => self.restart(),
                Meaning::Tests if !self.subject.is_sum => self.add_word("test"),
                Meaning::Given => self.has_verb = true,
                Meaning::Length => {
                    self.subject.measure = Measure::Length;
                    self.subject.is_in_digits = at > 0 && pieces[at - 1].is(Meaning::Number);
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
                // "n integers, each at most 9" says nothing of n.
                Meaning::Number | Meaning::Text if at > 0 && pieces[at - 1].name().is_some() => {
                    let count = self.subject.formulas.last().map_or(Vec::new(), terms);
                    let mut values = count.iter().flat_map(|it| self.outline.find(&it.name));
                    if values.any(|it| self.outline.values[it].group != self.subject.group)
                        && self.has_verb
                    {
                        self.restart();
                    }
                }
                Meaning::Each if self.has_verb => self.subject.is_sure = false,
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
        let is_noun =
            |it: &Piece| matches!(it.meaning(), Some(Number | Text | Positive | Permutation));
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

    fn push(&mut self, at: usize, says: Says, measure: Option<Measure>) -> &mut Claim {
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
            *formula = measured(formula.clone(), subject.measure);
        }
        self.is_used = true;
        self.claims.push(Claim::new(subject, says));
        self.claims.last_mut().expect("one was just added")
    }

    fn claim(&mut self, at: usize) {
        let pieces = &self.sentence.pieces;
        match &pieces[at] {
            // "N = 0 or 1."
            Piece::Chain(chain)
                if chain.signs == [Op::Equal]
                    && pieces.get(at + 1).is_some_and(|it| it.is(Meaning::Or)) =>
            {
                self.restart();
                (self.subject.formulas, self.subject.is_sure) = (chain.groups[0].clone(), true);
                let others = pieces[at + 2..].iter().take(1).filter_map(|it| match it {
                    Piece::Operand(it) => Some(&it.formula),
                    _ => None,
                });
                for option in chain.groups[1].iter().chain(others) {
                    if let Expr::Constant(number) = option {
                        self.spell(at, None, Some(number.to_string()));
                    }
                }
            }
            Piece::Chain(chain) => {
                let text = self.sentence.text[self.sentence.spans[at].clone()].replace('$', "");
                // In "the sum of n ≤ 9", the words before the chain belong to it.
                let is_led = at > 0
                    && !self.is_used
                    && self.subject.formulas.is_empty()
                    && !matches!(pieces[at - 1], Piece::Sign(_));
                let is_led = is_led
                    && (self.subject.is_sum || self.subject.measure == Measure::Length)
                    && chain.groups.len() == 2;
                for mut claim in chains::claims(chain, self.outline) {
                    claim.quote = (!is_led).then(|| text.clone());
                    claim.subject.group = self.subject.group;
                    if is_led {
                        claim.subject.is_sum = self.subject.is_sum;
                        let own = claim.subject.formulas.remove(0);
                        claim
                            .subject
                            .formulas
                            .push(measured(own, self.subject.measure));
                    }
                    // "If x = 1, …" is no bound.
                    claim.is_optional = matches!(claim.says, Says::Bound(Op::Equal, _))
                        && !self.said.is_guarantee
                        && self.sentence.pieces.len() > 4
                        && !matches!(pieces[..at].last(), Some(Piece::Sign('(' | ',')));
                    self.claims.push(claim);
                }
            }
            Piece::Phrase(meaning, operands) => self.phrase(at, *meaning, operands),
            Piece::Alphabet(set) => self.spell(at, Some(set), None),
            Piece::Unit(Unit::Digits) => self.spell(at, Some("0-9"), None),
            Piece::Quoted(text) => self.spell(at, None, Some(text.clone())),
            Piece::Operand(it) if matches!(it.unit, Some(Unit::Characters | Unit::Digits)) => {
                self.bound(at, Op::Equal, it, true);
            }
            Piece::Operand(it) => match it.constant() {
                Some(number) if self.sentence.has(Meaning::OneOf) || is_in_list(pieces, at) => {
                    self.spell(at, None, Some(number.to_string()))
                }
                number => {
                    self.said.has_other_bound |= number >= Some(100)
                        && !self.is_describing
                        && !self.sentence.has(Meaning::Subtask)
                }
            },
            Piece::Sign(sign) => self.said.has_other_bound |= "≤≥≠".contains(*sign),
            _ => {}
        }
    }

    fn phrase(&mut self, at: usize, meaning: Meaning, operands: &[Operand]) {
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
            (Either, [_, _]) => (operands.iter().filter_map(Operand::constant))
                .for_each(|it| self.spell(at, None, Some(it.to_string()))),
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

    fn bound(&mut self, at: usize, op: Op, bound: &Operand, is_optional: bool) {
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
            self.said.has_other_promise |= !is_optional
                && !self.is_describing
                && !is_tests
                && !self.sentence.has(Meaning::May);
            return;
        }
        let claim = self.push(
            at,
            Says::Bound(op, bound.formula.clone()),
            is_length.then_some(Measure::Length),
        );
        claim.is_optional = is_optional;
        claim.subject.is_in_digits |= bound.unit == Some(Unit::Digits);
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

    fn spell(&mut self, at: usize, set: Option<&str>, listed: Option<String>) {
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

/// Whether the number is one of at least three with commas between them.
fn is_in_list(pieces: &[Piece], at: usize) -> bool {
    let is_member = |it: &Piece| matches!(it, Piece::Operand(it) if it.constant().is_some() && it.unit.is_none());
    let is_pair = |it: &&[Piece]| {
        it.iter().any(is_member) && it.iter().any(|it| matches!(it, Piece::Sign(',')))
    };
    let (before, after) = (
        pieces[..at].rchunks_exact(2),
        pieces[at + 1..].chunks_exact(2),
    );
    before.take(2).take_while(is_pair).count() + after.take(2).take_while(is_pair).count() >= 2
}
