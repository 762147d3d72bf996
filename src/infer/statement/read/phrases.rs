//! The phrase tables, and finding their phrases in a sentence.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::super::text::{Token, TokenKind, tokens};
use crate::statement::PHRASE_FILES;

/// The keys of a table's `[input.phrases]`. docs/reference/statement.md says what each means.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    Heading,
    Subtask,
    Share,
    Example,
    Explains,
    NewLine,
    SameLine,
    Then,
    LastLine,
    Nth,
    Tests,
    Given,
    Number,
    Text,
    List,
    Graph,
    Index,
    AtMost,
    Less,
    AtLeast,
    More,
    Between,
    Equal,
    Either,
    OneOf,
    Positive,
    NonNegative,
    NonZero,
    NonEmpty,
    Length,
    LengthIs,
    Absolute,
    Sum,
    CountOf,
    All,
    Each,
    It,
    Distinct,
    Same,
    SameLength,
    Sorted,
    Increasing,
    Descending,
    Decreasing,
    Permutation,
    Symmetric,
    Tree,
    Connected,
    Acyclic,
    Simple,
    Loops,
    RepeatedEdges,
    OneEdge,
    Directed,
    Odd,
    Even,
    Multiple,
    LeadingZero,
    Guarantee,
    Never,
    Condition,
    May,
    Not,
    And,
    Or,
    Filler,
}

/// What a number counts, where a word after it says so.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Lines,
    Characters,
    Digits,
    Things,
    /// Such as metres, which change nothing.
    Measure,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Meaning(Meaning),
    Unit(Unit),
    Number(i128),
    /// It multiplies the number before it.
    Factor(i128),
    /// A set such as `a-z`.
    Alphabet(String),
}

#[derive(Deserialize)]
struct File {
    input: Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    /// What may follow a phrase within a word. Without these, a phrase may start and end anywhere.
    #[serde(default)]
    endings: Vec<String>,
    phrases: BTreeMap<Meaning, Vec<String>>,
    units: BTreeMap<Unit, Vec<String>>,
    alphabets: BTreeMap<String, Vec<String>>,
    numbers: BTreeMap<String, i64>,
    #[serde(default)]
    factors: BTreeMap<String, i64>,
}

/// The phrases as a tree, with a token on each edge.
#[derive(Default)]
struct Node {
    next: BTreeMap<String, Node>,
    /// Words that need only start so.
    stems: Vec<(String, Node)>,
    /// Each with whether its word must end after it.
    entries: Vec<(Entry, bool)>,
}

pub struct Phrases {
    root: Node,
    endings: Vec<String>,
}

pub struct Found<'a, T> {
    pub entry: &'a Entry,
    /// What stands for each `#`.
    pub operands: Vec<T>,
    pub end: usize,
}

/// What a search of the table needs to know.
pub struct Query<'a, T> {
    pub tokens: &'a [Token],
    pub wanted: &'a dyn Fn(&Entry) -> bool,
    /// The operands that start at a token, each with its end.
    pub operands: &'a dyn Fn(usize) -> Vec<(T, usize)>,
}

pub static PHRASES: LazyLock<Phrases> = LazyLock::new(|| {
    let mut all = Phrases {
        root: Node::default(),
        endings: Vec::new(),
    };
    for text in PHRASE_FILES {
        all.add(
            toml::from_str::<File>(text)
                .expect("a built-in table")
                .input,
        );
    }
    all.endings.sort_by_key(|it| std::cmp::Reverse(it.len()));
    all
});

impl Phrases {
    fn add(&mut self, table: Table) {
        let one =
            |entry: fn(i128) -> Entry| move |(it, n): (String, i64)| (entry(n.into()), vec![it]);
        let rows = (table
            .phrases
            .into_iter()
            .map(|(it, all)| (Entry::Meaning(it), all)))
        .chain(
            table
                .units
                .into_iter()
                .map(|(it, all)| (Entry::Unit(it), all)),
        )
        .chain(
            table
                .alphabets
                .into_iter()
                .map(|(it, all)| (Entry::Alphabet(it), all)),
        )
        .chain(table.numbers.into_iter().map(one(Entry::Number)))
        .chain(table.factors.into_iter().map(one(Entry::Factor)));
        for (entry, patterns) in rows {
            for phrase in patterns.iter().flat_map(|it| spellings(it)) {
                let is_whole = !table.endings.is_empty() && !phrase.ends_with(['*', '#']);
                let node = self.root.at(&tokens(&phrase), 0);
                node.entries.push((entry.clone(), is_whole));
            }
        }
        self.endings
            .extend(table.endings.iter().flat_map(|it| spellings(it)));
    }

    /// The longest phrase that starts at this token.
    pub fn find<T: Clone>(&self, query: &Query<T>, at: usize) -> Option<Found<'_, T>> {
        let mut best: Option<Found<T>> = None;
        let mut open = vec![(&self.root, at, Vec::new())];
        while let Some((node, end, operands)) = open.pop() {
            let fits = |(entry, is_whole): &&(Entry, bool)| {
                (query.wanted)(entry) && (!is_whole || self.ends_word(query.tokens, end))
            };
            if let Some((entry, _)) = node.entries.iter().find(fits)
                && best
                    .as_ref()
                    .is_none_or(|it| (end, it.operands.len()) > (it.end, operands.len()))
            {
                let operands = operands.clone();
                best = Some(Found {
                    entry,
                    operands,
                    end,
                });
            }
            let Some(token) = query.tokens.get(end) else {
                continue;
            };
            let text = key(token);
            let stems = node.stems.iter().filter(|(stem, _)| text.starts_with(stem));
            // A space in a Korean phrase may be missing from the text, but none may be added.
            let joined = node
                .next
                .get(&text)
                .filter(|_| text != "#" && (end == at || !starts_word(query.tokens, end)));
            let spaced = token
                .is_syllable()
                .then(|| node.next.get(&format!(" {text}")))
                .flatten();
            for next in joined
                .into_iter()
                .chain(spaced)
                .chain(stems.map(|it| &it.1))
            {
                open.push((next, end + 1, operands.clone()));
            }
            if let Some(next) = node.next.get("#") {
                for (operand, end) in (query.operands)(end) {
                    open.push((next, end, [&operands[..], &[operand]].concat()));
                }
            }
        }
        best
    }

    /// Whether nothing but an ending is left of the word.
    fn ends_word(&self, tokens: &[Token], at: usize) -> bool {
        let rest = rest_of_word(tokens, at);
        rest.is_empty() || self.endings.contains(&rest)
    }

    /// The word without its ending. It is empty if it is no more than one.
    pub fn stem<'a>(&self, word: &'a str, is_attached: bool) -> &'a str {
        let mut stems = self.endings.iter().filter_map(|it| word.strip_suffix(it));
        stems
            .find(|it| is_attached || !it.is_empty())
            .unwrap_or(word)
    }
}

/// The syllables from this token to the next space.
pub fn rest_of_word(tokens: &[Token], at: usize) -> String {
    let rest = tokens.iter().skip(at).take(8);
    let joined = rest.take_while(|it| it.is_syllable() && !it.follows_space);
    joined.map(key).collect()
}

impl Node {
    fn at(&mut self, phrase: &[Token], from: usize) -> &mut Self {
        match &phrase[from..] {
            [] => self,
            [word, star, ..] if star.is('*') && !word.is_syllable() => {
                let stem = key(word);
                let known = self.stems.iter().position(|it| it.0 == stem);
                let place = known.unwrap_or_else(|| {
                    self.stems.push((stem, Self::default()));
                    self.stems.len() - 1
                });
                self.stems[place].1.at(phrase, from + 2)
            }
            [star, ..] if star.is('*') => self.at(phrase, from + 1),
            [token, ..] => {
                let follows_operand = from > 0
                    && phrase[from - 1].is('#')
                    && token.is_syllable()
                    && token.follows_space;
                let space = if starts_word(phrase, from) || follows_operand {
                    " "
                } else {
                    ""
                };
                let next = self.next.entry(format!("{space}{}", key(token)));
                next.or_default().at(phrase, from + 1)
            }
        }
    }
}

/// Whether a space parts this Korean syllable from the one before it.
fn starts_word(tokens: &[Token], at: usize) -> bool {
    at > 0 && tokens[at].follows_space && tokens[at].is_hangul() && tokens[at - 1].is_hangul()
}

fn key(token: &Token) -> String {
    match &token.kind {
        TokenKind::Word(name) => name.base.to_lowercase() + &name.index,
        TokenKind::Number(number) => number.to_string(),
        TokenKind::Sign(sign) => sign.to_string(),
        TokenKind::Quoted(text) => text.clone(),
    }
}

/// `{a|b} c` is `a c` and `b c`.
fn spellings(pattern: &str) -> Vec<String> {
    let Some((before, rest)) = pattern.split_once('{') else {
        return vec![pattern.to_owned()];
    };
    let (options, after) = rest.split_once('}').unwrap_or((rest, ""));
    let tails = spellings(after);
    (options.split('|'))
        .flat_map(|option| {
            tails
                .iter()
                .map(move |tail| format!("{before}{option}{tail}"))
        })
        .collect()
}
