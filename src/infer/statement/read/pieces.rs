//! Reads a sentence as formulas, known phrases and other words.

use std::collections::BTreeSet;
use std::ops::Range;

use super::super::text::{Name, Token, TokenKind, tokens};
use super::comparisons::{Chain, relation};
use super::formulas::{Formula, Notation, Parser};
use super::phrases::{Entry, Meaning, PHRASES, Query, Unit, rest_of_word};
use crate::spec::Expr;

#[derive(Clone, Debug)]
pub struct Operand {
    pub formula: Formula,
    pub unit: Option<Unit>,
    /// A number such as `one`, which seldom is a bound.
    pub is_word: bool,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Chain(Chain),
    Operand(Operand),
    /// `a_1, a_2, …, a_n`, with its length. If it has no commas or spaces, it is a text.
    Run {
        name: Name,
        count: Option<Formula>,
        is_text: bool,
    },
    Phrase(Meaning, Vec<Operand>),
    Unit(Unit),
    Alphabet(String),
    Quoted(String),
    /// In lower case, and without its ending.
    Word(String),
    Sign(char),
}

impl Piece {
    pub fn meaning(&self) -> Option<Meaning> {
        match self {
            Self::Phrase(meaning, _) => Some(*meaning),
            _ => None,
        }
    }

    pub fn is(&self, meaning: Meaning) -> bool {
        self.meaning() == Some(meaning)
    }

    /// The name that it is, if it counts nothing.
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Operand(Operand {
                formula: Expr::Name(term),
                unit: None,
                ..
            }) => Some(&term.name),
            Self::Run { name, .. } => Some(name),
            _ => None,
        }
    }
}

pub struct Sentence {
    pub text: String,
    pub pieces: Vec<Piece>,
    pub spans: Vec<Range<usize>>,
    pub meanings: BTreeSet<Meaning>,
}

impl Sentence {
    pub fn read(text: &str, notation: &Notation) -> Self {
        let tokens = &tokens(text);
        let parser = Parser { tokens, notation };
        let (mut pieces, mut spans, mut at) = (Vec::new(), Vec::new(), 0);
        while at < tokens.len() {
            let (piece, end) = parser.piece(at);
            let mut after = end;
            if !matches!(piece, Piece::Word(_)) {
                after = parser.after_ending(end, &piece);
            }
            // An example lasts to the full stop. Bounds in brackets may follow that.
            if piece.is(Meaning::Example) {
                at = (after..tokens.len())
                    .find(|&it| tokens[it].is('.') && parser.is(it + 1, '('))
                    .unwrap_or(tokens.len());
                continue;
            }
            // "n lowercase letters."
            if let (Piece::Alphabet(_), Some(Piece::Operand(count))) = (&piece, pieces.last_mut())
                && !tokens[at - 1].is_syllable()
                && !tokens[at].is_syllable()
            {
                count.unit.get_or_insert(Unit::Characters);
            }
            pieces.push(piece);
            spans.push(tokens[at].span.start..tokens[end - 1].span.end);
            at = after;
        }
        let text = text.to_owned();
        let mut meanings = BTreeSet::from_iter(pieces.iter().filter_map(Piece::meaning));
        if meanings.contains(&Meaning::Never) {
            meanings.extend([Meaning::Guarantee, Meaning::Not]);
        }
        Self {
            text,
            pieces,
            spans,
            meanings,
        }
    }

    pub fn has(&self, meaning: Meaning) -> bool {
        self.meanings.contains(&meaning)
    }
}

/// Notes the longer words that stand in comparisons, and whether any power is whole.
pub fn study(text: &str, notation: &mut Notation) {
    notation.has_powers |= text.contains("10^");
    let all = tokens(text);
    let is_link = |it: &Token| ",|+-·*/".chars().any(|sign| it.is(sign));
    for (at, _) in all
        .iter()
        .enumerate()
        .filter(|(_, it)| relation(it).is_some())
    {
        let sides: [Vec<&Token>; 2] = [
            all[..at].iter().rev().take(24).collect(),
            all[at + 1..].iter().take(24).collect(),
        ];
        for side in sides {
            for (place, token) in side.iter().enumerate() {
                let is_alone = side
                    .get(place + 1)
                    .is_none_or(|it| it.word().is_none() || it.is_syllable());
                match token.word() {
                    Some(name)
                        if (is_alone || place == 0 && name.base.len() <= 2)
                            && !token.is_syllable() =>
                    {
                        let parser = Parser {
                            tokens: std::slice::from_ref(token),
                            notation,
                        };
                        if parser.entry(0, &|_| true).is_none() {
                            notation.names.insert(name.base.clone());
                        }
                    }
                    None if is_link(token) => {}
                    _ => break,
                }
            }
        }
    }
}

impl Parser<'_> {
    fn piece(&self, at: usize) -> (Piece, usize) {
        if let Some((chain, end)) = self.chain(at).or_else(|| self.unequal_tuples(at)) {
            return (Piece::Chain(chain), end);
        } else if let Some(run) = self.run(at) {
            return run;
        }
        let operands = self.operands(at);
        let query = Query {
            tokens: self.tokens,
            wanted: &|it| !matches!(it, Entry::Number(_) | Entry::Factor(_)),
            operands: &|from| {
                if from == at {
                    operands.clone()
                } else {
                    self.operands(from)
                }
            },
        };
        let operand = operands.last().cloned();
        let found = PHRASES.find(&query, at).filter(|found| {
            let is_name = self.name(at).is_some() && found.end == at + 1;
            !is_name && operand.as_ref().is_none_or(|it| found.end >= it.1)
        });
        if let Some(found) = found {
            let piece = match found.entry {
                Entry::Meaning(meaning) => Piece::Phrase(*meaning, found.operands),
                Entry::Unit(unit) => Piece::Unit(*unit),
                Entry::Alphabet(set) => Piece::Alphabet(set.clone()),
                Entry::Number(_) | Entry::Factor(_) => Piece::Sign('?'),
            };
            return (piece, found.end);
        } else if let Some((operand, end)) = operand {
            return (Piece::Operand(operand), end);
        }
        match &self.tokens[at].kind {
            TokenKind::Word(name) => self.word(name, at),
            TokenKind::Quoted(text) => (Piece::Quoted(text.clone()), at + 1),
            TokenKind::Sign(sign) => (Piece::Sign(*sign), at + 1),
            TokenKind::Number(_) => (Piece::Sign('?'), at + 1),
        }
    }

    /// Korean has spaces between words. In Chinese and Japanese, each character stands for one.
    fn word(&self, name: &Name, at: usize) -> (Piece, usize) {
        let rest = match self.tokens[at].is_hangul() {
            true => rest_of_word(self.tokens, at + 1),
            false => String::new(),
        };
        // The ending may start a phrase of its own.
        let is_joined = |it: &Entry| {
            matches!(
                it,
                Entry::Meaning(Meaning::Guarantee | Meaning::Condition | Meaning::CountOf)
            )
        };
        let own = (0..rest.chars().count())
            .take_while(|it| self.entry(at + 1 + it, &is_joined).is_none());
        let rest = String::from_iter(rest.chars().take(own.count()));
        let word = name.base.to_lowercase() + &rest;
        let stem = PHRASES.stem(&word, false);
        let stem = stem
            .strip_suffix("'s")
            .or(stem.strip_suffix('s'))
            .unwrap_or(stem);
        (Piece::Word(stem.to_owned()), at + 1 + rest.chars().count())
    }

    /// Skips an ending, unless it means something, as "and" does.
    fn after_ending(&self, at: usize, piece: &Piece) -> usize {
        let rest = rest_of_word(self.tokens, at);
        let is_hangul = self.tokens.get(at).is_some_and(Token::is_hangul);
        let is_link = |it: &Entry| {
            matches!(
                it,
                Entry::Meaning(
                    Meaning::And | Meaning::Or | Meaning::Condition | Meaning::Guarantee
                )
            )
        };
        let is_tail = matches!(piece, Piece::Phrase(..))
            && self.tokens[at - 1].is_syllable()
            && self.entry(at, &|_| true).is_none();
        match is_hangul
            && self.entry(at, &is_link).is_none()
            && (is_tail || PHRASES.stem(&rest, true).is_empty())
        {
            true => at + rest.chars().count(),
            false => at,
        }
    }

    /// The formula here, and then the same with its unit.
    fn operands(&self, at: usize) -> Vec<(Operand, usize)> {
        let word = || match self.entry(at, &|it| matches!(it, Entry::Number(_))) {
            Some((Entry::Number(number), end)) => Some((Expr::int(*number), end)),
            _ => None,
        };
        let written = self.formula(at);
        let is_word = written.is_none();
        let Some((formula, end)) = written.or_else(word) else {
            return Vec::new();
        };
        let mut all = vec![(
            Operand {
                formula,
                unit: None,
                is_word,
            },
            end,
        )];
        if let Some((Entry::Unit(unit), end)) = self.entry(end, &|it| matches!(it, Entry::Unit(_)))
            && (*unit != Unit::Measure || all[0].0.constant().is_some())
        {
            all.push((
                Operand {
                    unit: Some(*unit),
                    ..all[0].0.clone()
                },
                end,
            ));
        }
        all
    }
}

impl Operand {
    pub fn constant(&self) -> Option<i128> {
        match self.formula {
            Expr::Constant(value) => value.whole(),
            _ => None,
        }
    }
}
