//! Finds the bounds and promises in a sentence, and what each is said of.

use super::formulas::{Formula, Measure, measured};
use super::outline::Outline;
use super::phrases::{Meaning, Unit};
use super::pieces::{Piece, Sentence};
use super::subjects::Subject;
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

pub(super) struct Reader<'a> {
    pub sentence: &'a Sentence,
    pub outline: &'a Outline,
    pub claims: Vec<Claim>,
    pub said: Said,
    pub subject: Subject,
    /// Something has been claimed of the subject, so the next noun starts another.
    pub is_used: bool,
    /// After a dash, words tell what a value means.
    pub is_describing: bool,
    pub has_verb: bool,
    /// After "at least one", a bound is not about every value.
    pub is_about_some: bool,
    /// The word "length" came after the name.
    pub is_measured_after: bool,
    /// The claim that gathers the sentence's characters.
    pub spelling: Option<usize>,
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
        is_about_some: false,
        is_measured_after: false,
        spelling: None,
    };
    for (at, &group) in groups.iter().enumerate() {
        reader.subject.group = group;
        reader.follow_subject(at);
        reader.claim(at);
    }
    // `x_i ≠ x_j or y_i ≠ y_j` says that the rows differ.
    if sentence.has(Meaning::Or) {
        reader.claims.dedup_by(|next, first| {
            let are_alike = [&*first, &*next].iter().all(|it| {
                it.quote.is_some() && matches!(it.says, Says::Promise(Meaning::Distinct))
            });
            if are_alike {
                first.subject.formulas.append(&mut next.subject.formulas);
                first.subject.is_all = true;
            }
            are_alike
        });
    }
    (reader.claims, reader.said)
}

impl Reader<'_> {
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
                    let is_case = matches!(claim.says, Says::Bound(Op::Equal, _))
                        && !self.said.is_guarantee
                        && self.sentence.pieces.len() > 4
                        && !matches!(pieces[..at].last(), Some(Piece::Sign('(' | ',')));
                    self.claims.extend((!is_case).then_some(claim));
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
                        && !matches!(pieces[..at].last(), Some(Piece::Sign('=')))
                        && !self.is_describing
                        && !self.sentence.has(Meaning::Subtask)
                }
            },
            Piece::Sign(sign) => self.said.has_other_bound |= "≤≥≠".contains(*sign),
            _ => {}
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
