//! The doubtful steps of a draft: listing them, taking them, and settling them.

use super::Draft;
use super::fact::{End, Fact, GuessKind, Origin, Range, Settle};
use super::formula::show;
use super::item::{Item, ItemId, Kind, Promise, Spelling};
use super::print::{Names, quoted};
use crate::spec::{Expr, Strictness};

/// One of the facts of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Value(End),
    /// By its place in `Item::counts`.
    Count(usize, End),
    Spelling,
    /// By its place in `Item::rules`.
    Rule(usize),
}

/// It stays the same while the draft changes. Of one fact's steps, the looser is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GuessId {
    pub item: ItemId,
    pub part: Part,
    step: usize,
}

#[derive(Clone, Debug)]
pub struct Guess {
    pub id: GuessId,
    /// Such as "n may be as small as 1; the samples have 3 to 9".
    pub sentence: String,
    /// The condition that rules it out, if a spec can say that.
    pub require: Option<String>,
    /// How likely the inputs that it adds are to be legal, from 0 to 1.
    pub chance: f32,
}

impl Draft {
    /// Every doubtful step, the most likely first.
    pub fn guesses(&self) -> Vec<Guess> {
        let (mut guesses, mut names) = (Vec::new(), Names::default());
        for item in self.items() {
            names.declare(item);
            guesses.extend(guesses_of(item, &names));
        }
        guesses.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        guesses
    }

    /// The step becomes likely, and so do those before it.
    pub fn confirm(&mut self, id: GuessId, origin: Origin) {
        if let Some(fact) = self.fact(id) {
            fact.confirm(id.step, Some(origin));
        }
    }

    /// The step is illegal, and so are those beyond it.
    pub fn rule_out(&mut self, id: GuessId, origin: Origin) {
        if let Some(fact) = self.fact(id) {
            fact.rule_out(id.step, origin);
        }
    }

    /// The fewest guesses with which a spec reads the input: none if it is likely.
    /// `None` if even all of them together do not allow it.
    pub fn assumptions(&self, input: &[u8]) -> Option<Vec<Guess>> {
        let reads = |guesses: &[Guess]| {
            let ids = Vec::from_iter(guesses.iter().map(|guess| guess.id));
            (self.spec(&ids)).is_some_and(|spec| spec.read(input, Strictness::AnySpacing).is_ok())
        };
        if reads(&[]) {
            return Some(Vec::new());
        }
        let mut needed = Some(self.guesses()).filter(|all| reads(all))?;
        for at in (0..needed.len()).rev() {
            let guess = needed.remove(at);
            if !reads(&needed) {
                needed.insert(at, guess);
            }
        }
        Some(needed)
    }

    /// The likely bounds that are not certain, such as `3 <= n <= 36`.
    pub fn bounds(&self) -> Vec<String> {
        let (mut bounds, mut names) = (Vec::new(), Names::default());
        for item in self.items().into_iter().filter(|it| !it.name.is_empty()) {
            names.declare(item);
            let name = item.shown_name();
            let length = item.counts.first().filter(|_| item.has_length());
            let ranges = (length.map(|it| (format!("len({name})"), it)).into_iter())
                .chain(item.values.iter().map(|it| (name.to_owned(), it)));
            for (term, range) in ranges.filter(|(_, it)| it.is_guessed() && it.seen.is_some()) {
                let [low, high] = [&range.low, &range.high].map(|it| names.apply(&show(&it.value)));
                bounds.push(match low == high {
                    true => format!("{term} == {low}"),
                    false => format!("{low} <= {term} <= {high}"),
                });
            }
        }
        bounds
    }

    pub(super) fn loosened(&self, ids: &[GuessId]) -> Self {
        let mut draft = self.clone();
        for &id in ids {
            if let Some(fact) = draft.fact(id) {
                fact.confirm(id.step, None);
            }
        }
        draft
    }

    fn fact(&mut self, id: GuessId) -> Option<&mut dyn Settle> {
        let item = self.item_mut(id.item)?;
        Some(match id.part {
            Part::Value(end) => item.values.as_mut()?.end_mut(end),
            Part::Count(at, end) => item.counts.get_mut(at)?.end_mut(end),
            Part::Spelling => item.spelling.as_mut()?,
            Part::Rule(at) => &mut item.rules.get_mut(at)?.holds,
        })
    }
}

/// A sentence, and the condition that rules it out.
type Wording = (String, Option<String>);

/// `word` is given the value before a step, the value after it, and its kind.
fn steps<T>(
    item: &Item,
    part: Part,
    fact: &Fact<T>,
    word: impl Fn(&T, &T, GuessKind) -> Wording,
) -> Vec<Guess> {
    let before = std::iter::once(&fact.value).chain(fact.looser.iter().map(|step| &step.value));
    let guesses = fact.looser.iter().zip(before).map(|(step, before)| {
        let (sentence, require) = word(before, &step.value, step.kind);
        Guess {
            id: GuessId {
                item: item.id,
                part,
                step: step.number,
            },
            sentence,
            require,
            chance: step.chance,
        }
    });
    guesses.collect()
}

fn guesses_of(item: &Item, names: &Names) -> Vec<Guess> {
    let mut guesses = Vec::new();
    for end in [End::Low, End::High] {
        let counts = (item.counts.iter().enumerate()).map(|(at, it)| (Part::Count(at, end), it));
        let counts = counts.filter(|_| item.kind != Kind::Word || item.has_length());
        for (part, range) in counts.chain(item.values.iter().map(|it| (Part::Value(end), it))) {
            guesses.extend(steps(item, part, range.end(end), |before, after, kind| {
                let [before, after] = [before, after].map(|bound| names.apply(&show(bound)));
                let sign = if end == End::Low { ">=" } else { "<=" };
                let (subject, term) = subject(item, part, end);
                let claim = match (kind, end) {
                    (GuessKind::Zero, End::Low) => "0".to_owned(),
                    (GuessKind::Negative, _) => "negative".to_owned(),
                    (GuessKind::Promise, End::Low) => format!("less than {before}"),
                    (GuessKind::Promise, End::High) => format!("more than {before}"),
                    (_, End::Low) => format!("as small as {after}"),
                    (_, End::High) => format!("as large as {after}"),
                };
                (
                    format!("{subject} may be {claim}; {}", evidence(range, kind)),
                    term.map(|term| format!("{term} {sign} {before}")),
                )
            }));
        }
    }
    if let Some(spelling) = &item.spelling {
        guesses.extend(steps(item, Part::Spelling, spelling, |before, _, _| {
            let claim = match before {
                Spelling::Keywords(words) => format!("be a word other than {}", words.join(", ")),
                Spelling::Pattern(pattern) => format!("have a form other than {pattern}"),
                Spelling::Characters(set) => format!("have characters other than {set}"),
            };
            let name = item.shown_name();
            let require = match before {
                Spelling::Keywords(words) => {
                    let options = words
                        .iter()
                        .map(|word| format!("{name} == {}", quoted(word)));
                    Vec::from_iter(options).join(" or ")
                }
                Spelling::Pattern(pattern) => format!("matches({name}, {})", quoted(pattern)),
                Spelling::Characters(set) => format!("chars({name}, {})", quoted(set)),
            };
            let sentence = format!("{} may {claim}; no sample shows that", title(item));
            (sentence, (!name.is_empty()).then_some(require))
        }));
    }
    for (at, rule) in item.rules.iter().enumerate() {
        guesses.extend(steps(item, Part::Rule(at), &rule.holds, |_, _, _| {
            broken(item, &rule.promise, names)
        }));
    }
    guesses
}

fn title(item: &Item) -> &str {
    match (item.shown_name(), &item.kind) {
        (_, Kind::Repeat) => "the block",
        ("", Kind::Grid) => "the grid",
        ("", Kind::Tree) => "the tree",
        ("", Kind::Graph { .. }) => "the graph",
        ("", Kind::Word) => "a word",
        ("", _) => "a number",
        (name, _) => name,
    }
}

/// What a range bounds: in words, and as a term of a condition.
fn subject(item: &Item, part: Part, end: End) -> Wording {
    let title = title(item);
    let term = |term: String| (!item.name.is_empty()).then_some(term);
    match (part, &item.kind) {
        (Part::Value(_), Kind::Number) => (title.to_owned(), term(title.to_owned())),
        (Part::Value(_), _) => {
            let extreme = if end == End::Low { "min" } else { "max" };
            let term = term(format!("{extreme}({title})"));
            (format!("a value in {title}"), term)
        }
        (_, Kind::Repeat) => ("the number of rounds".to_owned(), None),
        (Part::Count(at, _), Kind::Grid | Kind::Matrix) => {
            let axis = if at == 0 { "rows" } else { "columns" };
            (format!("the number of {axis} of {title}"), None)
        }
        (_, kind) => (
            format!("the length of {title}"),
            term(format!("len({title})")).filter(|_| *kind != Kind::Each),
        ),
    }
}

fn evidence(range: &Range, kind: GuessKind) -> String {
    let number = |value| show(&Expr::Constant(value));
    match range.seen.filter(|_| kind != GuessKind::Promise) {
        Some((low, high)) if low == high => format!("the samples have only {}", number(low)),
        Some((low, high)) => format!("the samples have {} to {}", number(low), number(high)),
        None => "in the samples it never is".to_owned(),
    }
}

fn broken(item: &Item, promise: &Promise, names: &Names) -> Wording {
    let claim = match promise {
        Promise::Condition(condition) => {
            let condition = names.apply(condition);
            let sentence = format!("{condition} may be false; in the samples it is always true");
            return (sentence, Some(condition));
        }
        Promise::Sorted => "be unsorted".to_owned(),
        Promise::Descending => "be out of descending order".to_owned(),
        Promise::Symmetric => "be asymmetric".to_owned(),
        Promise::Diagonal(cell) => format!("have other than {cell} on its diagonal"),
        Promise::Distinct => "have repeats".to_owned(),
        Promise::Permutation => "be other than a permutation".to_owned(),
        Promise::Parents => "be other than the parents in a tree".to_owned(),
        Promise::Connected => "be disconnected".to_owned(),
        Promise::Acyclic => "have a cycle".to_owned(),
        Promise::Ordered => "have an edge whose higher vertex comes first".to_owned(),
        Promise::NoLoops => "have an edge from a vertex to itself".to_owned(),
        Promise::NoRepeatedEdges => "have the same edge twice".to_owned(),
        Promise::Falls(empty) => format!("have a filled cell above a `{empty}`"),
        Promise::Once(marks) => format!("have other than one of each of {marks}"),
    };
    let sentence = format!("{} may {claim}; no sample shows that", title(item));
    let name = item.shown_name();
    (sentence, kept(name, promise).filter(|_| !name.is_empty()))
}

/// The condition that makes a promise again.
fn kept(name: &str, promise: &Promise) -> Option<String> {
    let function = match promise {
        Promise::Sorted => "sorted",
        Promise::Descending => "descending",
        Promise::Distinct => "distinct",
        Promise::Permutation => "permutation",
        Promise::Connected => "connected",
        Promise::Acyclic => "acyclic",
        Promise::Ordered => "ordered",
        Promise::NoLoops => "no_loops",
        Promise::NoRepeatedEdges => "no_multi",
        Promise::Symmetric => "symmetric",
        Promise::Once(marks) => {
            let once = |mark: char| format!("count({name} == {}) == 1", quoted(&mark.to_string()));
            return Some(Vec::from_iter(marks.chars().map(once)).join(" and "));
        }
        _ => return None,
    };
    Some(format!("{function}({name})"))
}
