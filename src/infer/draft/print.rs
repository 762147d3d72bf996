//! Prints a draft as a spec, with a comment on each line that holds a guess.

use std::collections::BTreeMap;

use super::Draft;
use super::fact::Range;
use super::formula::{self, Formula, show};
use super::item::{Block, Item, Kind, Line, Promise, Spelling};
use crate::spec::{Expr, Op};

pub fn text(draft: &Draft, has_quotes: bool) -> String {
    let mut printer = Printer {
        has_quotes,
        ..Printer::default()
    };
    if has_quotes {
        (draft.unread.iter()).for_each(|it| printer.write(&format!("# not understood: {it}")));
    }
    printer.block(&draft.lines);
    for sum in &draft.sums {
        printer.write(&format!("sum {}", printer.names.apply(sum)));
    }
    printer.text
}

/// The printed name of each item so far. A name is never declared again while it is in sight.
#[derive(Default)]
pub struct Names(BTreeMap<String, String>);

impl Names {
    pub fn declare(&mut self, item: &Item) {
        self.0
            .insert(item.name.clone(), item.shown_name().to_owned());
    }

    /// Renames what a formula or a condition mentions.
    pub fn apply(&self, code: &str) -> String {
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let (mut renamed, mut is_quoted) = (String::new(), false);
        for piece in code.split_inclusive(|c| !is_letter(c)) {
            let word = piece.trim_end_matches(|c| !is_letter(c));
            renamed += self
                .0
                .get(word)
                .filter(|_| !is_quoted)
                .map_or(word, |new| new);
            renamed += &piece[word.len()..];
            is_quoted ^= piece.ends_with('"');
        }
        renamed
    }
}

#[derive(Default)]
struct Printer {
    text: String,
    depth: usize,
    /// Each line follows the sentences that it came from.
    has_quotes: bool,
    names: Names,
    /// The guesses of the line being written.
    guesses: Vec<String>,
}

impl Printer {
    fn write(&mut self, line: &str) {
        self.text += &"  ".repeat(self.depth);
        self.text += line;
        if !self.guesses.is_empty() {
            let guesses = std::mem::take(&mut self.guesses);
            self.text += &format!("  # guess: {}", guesses.join("; "));
        }
        self.text.push('\n');
    }

    fn block(&mut self, block: &Block) {
        for line in block {
            let mut quotes = Vec::new();
            for quote in line.iter().flat_map(|item| &item.quotes) {
                if self.has_quotes && !quotes.contains(&quote) {
                    self.write(&format!("# {quote}"));
                    quotes.push(quote);
                }
            }
            match &line[..] {
                [item] if matches!(item.kind, Kind::Repeat | Kind::Either) => self.nest(item),
                _ => {
                    let items = Vec::from_iter(line.iter().map(|item| self.labelled(item)));
                    self.write(&items.join("  "));
                }
            }
            self.conditions(line);
        }
    }

    fn conditions(&mut self, line: &Line) {
        for rule in line.iter().flat_map(|item| &item.rules) {
            if let (Promise::Condition(condition), true) = (&rule.promise, rule.holds.value) {
                if !rule.holds.origin.is_certain() {
                    self.guesses.push("the samples keep to it".to_owned());
                }
                self.write(&format!("require {}", self.names.apply(condition)));
            }
        }
    }

    fn nest(&mut self, item: &Item) {
        self.note(item);
        let head = match item.kind {
            Kind::Repeat => format!("repeat {}{}", label(item), self.count(&item.counts[0])),
            _ => "either".to_owned(),
        };
        self.write(&format!("{head} {{"));
        self.depth += 1;
        for block in &item.inner {
            let is_long_option = item.kind == Kind::Either && block.len() > 1;
            if is_long_option {
                self.write("{");
                self.depth += 1;
            }
            self.block(block);
            if is_long_option {
                self.depth -= 1;
                self.write("}");
            }
        }
        self.depth -= 1;
        self.write("}");
    }

    fn labelled(&mut self, item: &Item) -> String {
        label(item) + &self.call(item)
    }

    fn formula(&self, formula: &Formula) -> String {
        self.names.apply(&show(formula))
    }

    fn count(&self, count: &Range) -> String {
        let [low, high] = [&count.low, &count.high].map(|end| self.formula(&end.value));
        match count.exact() {
            Some(_) => low,
            None => format!("{low}..{high}"),
        }
    }

    fn call(&mut self, item: &Item) -> String {
        self.note(item);
        let mut arguments = Vec::from_iter(item.counts.iter().map(|count| self.count(count)));
        let ends = (item.values.iter()).flat_map(|range| [&range.low.value, &range.high.value]);
        let bounds = Vec::from_iter(ends.map(|end| self.formula(end)));
        let base = (bounds.first().is_some_and(|low| low == "0")).then(|| "base = 0".to_owned());
        let spelling = item.spelling.as_ref().map(|fact| &fact.value);
        let name = match (&item.kind, spelling) {
            (Kind::Literal(text), _) => return quoted(text),
            (_, Some(Spelling::Keywords(words))) => {
                arguments = words.iter().map(|word| quoted(word)).collect();
                "choice"
            }
            (_, Some(Spelling::Pattern(pattern))) => {
                arguments = vec![quoted(pattern)];
                "pattern"
            }
            (kind, Some(Spelling::Characters(set))) => {
                arguments.push(quoted(set));
                if *kind == Kind::Grid { "grid" } else { "word" }
            }
            (Kind::List, _) if item.keeps(&Promise::Permutation) => {
                arguments.extend(base);
                return format!("perm({})", arguments.join(", "));
            }
            (Kind::List, _) if item.keeps(&Promise::Parents) => {
                let parents = item.counts[0].high.value.clone();
                let vertices = formula::offset(parents, 1);
                arguments = Vec::from_iter([self.formula(&vertices)].into_iter().chain(base));
                return format!("parents({})", arguments.join(", "));
            }
            (Kind::Number | Kind::List | Kind::Matrix, _) => {
                arguments.extend(bounds);
                arguments.extend(item.digits.map(|digits| format!("digits = {digits}")));
                match (&item.kind, item.digits) {
                    (Kind::Number, None) => "int",
                    (Kind::Number, _) => "real",
                    (Kind::List, None) => "ints",
                    (Kind::List, _) => "reals",
                    _ => "matrix",
                }
            }
            (Kind::Tree, _) => "tree",
            (Kind::Graph { .. }, _) => "graph",
            _ => "each",
        };
        arguments.extend(options(item));
        let is_graph = matches!(item.kind, Kind::Tree | Kind::Graph { .. });
        arguments.extend(base.filter(|_| is_graph));
        for inner in item.inner.iter().flatten().flatten() {
            let key = if is_graph { "weight = " } else { "" };
            self.owner_of(inner, item);
            arguments.push(format!("{key}{}", self.call(inner)));
        }
        format!("{name}({})", arguments.join(", "))
    }

    /// An item inside a call has no name, so its guesses go by that of the call.
    fn owner_of(&mut self, inner: &Item, outer: &Item) {
        let name = match outer.kind {
            Kind::Each if !outer.name.is_empty() => outer.shown_name(),
            Kind::Each => "a",
            _ => "weight",
        };
        self.guesses.extend(self.clauses(inner, name));
    }

    /// Declares the item, and notes its guesses.
    fn note(&mut self, item: &Item) {
        self.names.declare(item);
        self.guesses.extend(item.notes.iter().cloned());
        if !item.name.is_empty() || !matches!(item.kind, Kind::Number | Kind::Word) {
            self.guesses.extend(self.clauses(item, item.shown_name()));
        }
    }

    fn clauses(&self, item: &Item, name: &str) -> Vec<String> {
        let is_guessed = |range: &&Range| range.is_guessed();
        let span = |range: &Range| {
            let (low, high) = range.seen?;
            Some(if low == high {
                low.to_string()
            } else {
                format!("{low}..{high}")
            })
        };
        let spelling = item.spelling.as_ref();
        let has_length = item.kind != Kind::Word || item.has_length();
        let mut clauses = Vec::new();
        let counts = item.counts.iter().filter(is_guessed).filter(|_| has_length);
        clauses.extend(counts.filter_map(span).map(|span| match item.kind {
            Kind::Word => format!("{name} (lengths in samples: {span})"),
            _ => format!("the count (samples: {span})"),
        }));
        let is_arranged = item.keeps(&Promise::Permutation) || item.keeps(&Promise::Parents);
        if let Some(range) = (item.values.as_ref().filter(is_guessed)).filter(|_| !is_arranged)
            && let Some(span) = span(range)
        {
            let is_tied = |bound: &Formula| !matches!(bound, Expr::Constant(_));
            let ties = formula::parts(&range.high.value, Op::Min);
            let mut clause = match ties.iter().all(is_tied) {
                true => format!("{name} (at most {})", self.formula(&range.high.value)),
                false => format!("{name} (samples: {span})"),
            };
            if is_tied(&range.low.value) {
                clause += &format!(", from {}", self.formula(&range.low.value));
            }
            clauses.push(clause);
        }
        let spelling = spelling.filter(|fact| !fact.origin.is_certain());
        clauses.extend(spelling.map(|fact| match &fact.value {
            _ if item.kind == Kind::Grid => "the characters".to_owned(),
            Spelling::Keywords(_) => format!("{name}'s words"),
            Spelling::Pattern(_) => format!("{name}'s form"),
            Spelling::Characters(_) => format!("{name}'s characters"),
        }));
        let rules = item.rules.iter();
        let guessed = rules.filter(|rule| rule.holds.value && !rule.holds.origin.is_certain());
        clauses.extend(guessed.filter_map(|rule| clause(&rule.promise)));
        clauses
    }
}

fn label(item: &Item) -> String {
    match item.shown_name() {
        "" => String::new(),
        name => format!("{name}: "),
    }
}

fn options(item: &Item) -> Vec<String> {
    let mut options = Vec::new();
    if item.kind == (Kind::Graph { is_directed: true }) {
        options.push("directed".to_owned());
    }
    options.extend(item.promises().filter_map(|promise| match promise {
        Promise::Sorted
        | Promise::Descending
        | Promise::Symmetric
        | Promise::Distinct
        | Promise::Connected
        | Promise::Acyclic
        | Promise::Ordered => clause(promise),
        Promise::Diagonal(cell) if item.kind == Kind::Grid => {
            Some(format!("diagonal = {}", quoted(cell)))
        }
        Promise::Diagonal(cell) => Some(format!("diagonal = {cell}")),
        Promise::Falls(empty) => Some(format!("fall = {}", quoted(&empty.to_string()))),
        Promise::Once(marks) => Some(format!("once = {}", quoted(marks))),
        _ => None,
    }));
    if matches!(item.kind, Kind::Graph { .. }) {
        let allowed = [
            (Promise::NoRepeatedEdges, "multi"),
            (Promise::NoLoops, "loops"),
        ];
        let is_acyclic = item.keeps(&Promise::Acyclic);
        let allowed = (allowed.iter()).filter(|(promise, _)| !item.keeps(promise) && !is_acyclic);
        options.extend(allowed.map(|(_, option)| (*option).to_owned()));
    }
    options
}

/// How a comment owns up to a promise.
fn clause(promise: &Promise) -> Option<String> {
    let clause = match promise {
        Promise::Sorted => "sorted",
        Promise::Descending => "descending",
        Promise::Symmetric => "symmetric",
        Promise::Diagonal(_) => "the diagonal",
        Promise::Distinct => "distinct",
        Promise::Permutation => "a permutation",
        Promise::Parents => "parents in a tree",
        Promise::Connected => "connected",
        Promise::Acyclic => "acyclic",
        Promise::Ordered => "ordered",
        Promise::NoLoops => "no loops",
        Promise::NoRepeatedEdges => "no edge twice",
        Promise::Falls(_) => "a settled board",
        Promise::Once(marks) => return Some(format!("exactly one of each of {marks}")),
        Promise::Condition(_) => return None,
    };
    Some(clause.to_owned())
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
