//! The form of a token, as in `[01][0-9]:[0-5][0-9]`: matching it, and making a word fit it.

use std::collections::BTreeSet;

use super::random::Random;
use super::tree::{Bounds, MOST_SYMBOLS};

/// Limits the automaton, and the steps that matching one word can take.
const MOST_STEPS: usize = 1_000_000;
const TOO_LARGE: &str = "this pattern is too long, or can match a text in too many ways";
const DEEPEST: usize = 24;
/// The state that follows the last character.
const END: usize = 0;

type Checked<T> = Result<T, &'static str>;

/// An automaton with no cycles, over the atoms of a word.
#[derive(Debug)]
pub struct Pattern {
    pub text: String,
    /// Each is a sorted set of atoms.
    classes: Vec<Vec<i128>>,
    states: Vec<State>,
    starts: Vec<usize>,
    /// The lengths that a match can have, in rising order.
    lengths: Vec<usize>,
}

#[derive(Debug, Default)]
struct State {
    class: usize,
    next: Vec<usize>,
}

enum Part {
    Class(usize),
    Options(Vec<Vec<Part>>),
    Repeated(Box<Part>, usize, usize),
}

struct Parser<'a> {
    rest: &'a str,
    classes: Vec<BTreeSet<char>>,
}

impl Pattern {
    /// Gives the pattern and the characters that its atoms stand for. With `symbols`, those are the
    /// only characters that it matches.
    pub fn parse(text: &str, symbols: Option<&[char]>) -> Checked<(Self, Vec<char>)> {
        let mut parser = Parser {
            rest: text,
            classes: Vec::new(),
        };
        let whole = parser.options(0)?;
        if !parser.rest.is_empty() {
            return Err("this pattern has a `)` with no `(`");
        }
        let own: BTreeSet<char> = parser.classes.iter().flatten().copied().collect();
        let symbols = symbols.map_or_else(|| Vec::from_iter(own), <[char]>::to_vec);
        if symbols.len().saturating_mul(parser.classes.len()) > MOST_STEPS {
            return Err(TOO_LARGE);
        }
        let atoms = |class: &BTreeSet<char>| {
            let members = symbols.iter().zip(0..).filter(|(it, _)| class.contains(it));
            members.map(|(_, atom)| atom).collect()
        };
        let mut pattern = Self {
            text: text.to_owned(),
            classes: parser.classes.iter().map(atoms).collect(),
            states: vec![State::default()],
            starts: Vec::new(),
            lengths: Vec::new(),
        };
        pattern.starts = pattern.build(&whole, vec![END], &mut 0)?;
        let (mut states, mut length, mut steps) = (pattern.starts.clone(), 0, 0);
        while !states.is_empty() {
            pattern
                .lengths
                .extend(states.contains(&END).then_some(length));
            let edges = states.iter().map(|&state| pattern.states[state].next.len());
            spend(&mut steps, edges.sum())?;
            states = pattern.step(&states, |class| !class.is_empty());
            length += 1;
        }
        match pattern.lengths.first() {
            None => Err("no word of these characters matches this pattern"),
            Some(0) => Err("a pattern must match at least one character"),
            Some(_) => Ok((pattern, symbols)),
        }
    }

    /// Adds the states for `part`, which lead on to `next`. Gives those at which it may start.
    fn build(&mut self, part: &Part, next: Vec<usize>, steps: &mut usize) -> Checked<Vec<usize>> {
        spend(steps, 1 + next.len())?;
        let mut starts = Vec::new();
        match part {
            &Part::Class(class) => {
                starts.push(self.states.len());
                self.states.push(State { class, next });
            }
            Part::Options(options) => {
                for option in options {
                    spend(steps, next.len())?;
                    let mut parts = option.iter().rev();
                    starts.extend(
                        parts.try_fold(next.clone(), |next, part| self.build(part, next, steps))?,
                    );
                }
            }
            Part::Repeated(part, least, most) => {
                starts.clone_from(&next);
                for left in (0..*most).rev() {
                    starts = self.build(part, starts, steps)?;
                    starts.extend(next.iter().filter(|_| left >= *least));
                }
            }
        }
        starts.sort_unstable();
        starts.dedup();
        Ok(starts)
    }

    fn step(&self, states: &[usize], takes: impl Fn(&[i128]) -> bool) -> Vec<usize> {
        let open = states.iter().filter(|&&state| state != END);
        let mut next: Vec<usize> = (open.map(|&state| &self.states[state]))
            .filter(|state| takes(&self.classes[state.class]))
            .flat_map(|state| state.next.iter().copied())
            .collect();
        next.sort_unstable();
        next.dedup();
        next
    }

    pub fn lengths(&self) -> Bounds {
        let [low, high] = [0, self.lengths.len() - 1].map(|at| self.lengths[at] as i128);
        Bounds::new(low, high)
    }

    /// The longest possible length up to `wanted`, or else the shortest that is allowed.
    pub fn length_near(&self, wanted: usize, allowed: Bounds) -> Option<usize> {
        let above = self.lengths.partition_point(|&length| length <= wanted);
        let near = self.lengths[above.saturating_sub(1)..].iter().take(2);
        near.copied().find(|&it| allowed.contains(it as i128))
    }

    /// The lengths of the starts of `atoms` that match, in rising order.
    pub fn matching_lengths(&self, atoms: impl Iterator<Item = i128>) -> Vec<usize> {
        let (mut states, mut lengths) = (self.starts.clone(), Vec::new());
        for (atom, length) in atoms.zip(1..) {
            states = self.step(&states, |class| class.binary_search(&atom).is_ok());
            match states.first() {
                Some(&END) => lengths.push(length),
                Some(_) => {}
                None => break,
            }
        }
        lengths
    }

    /// Changes as few atoms as it can so that they match. With `random`, it changes more freely, so
    /// that every option and character gets its turn. `None` if no match has this length.
    pub fn conform(&self, atoms: &mut [i128], mut random: Option<&mut Random>) -> Option<()> {
        // Each entry is a state, the changes needed to reach it, and its entry in the layer before.
        let mut layers = vec![Vec::from_iter(self.starts.iter().map(|&it| (it, 0, 0)))];
        for atom in atoms.iter() {
            let mut layer = Vec::new();
            for (from, &(state, changes, _)) in layers.last()?.iter().enumerate() {
                let State { class, next } = &self.states[state];
                let class = &self.classes[*class];
                let own = usize::from(class.binary_search(atom).is_err());
                let changes = changes + own + random.as_mut().map_or(0, |it| it.below(6));
                let next = next.iter().filter(|_| !class.is_empty());
                layer.extend(next.map(|&next| (next, changes, from)));
            }
            layer.sort_unstable();
            layer.dedup_by_key(|entry| entry.0);
            layers.push(layer);
        }
        let mut from = layers.pop()?.first().filter(|entry| entry.0 == END)?.2;
        for (atom, layer) in atoms.iter_mut().zip(&layers).rev() {
            let class = &self.classes[self.states[layer[from].0].class];
            if let Err(above) = class.binary_search(atom) {
                let any = (random.as_mut()).and_then(|it| it.one_in(2).then(|| it.pick(class)));
                *atom = any.unwrap_or(class[above.saturating_sub(1)]);
            }
            from = layer[from].2;
        }
        Some(())
    }

    /// Every text that matches, the shortest first. `None` if there are more than `most`.
    pub fn texts(&self, symbols: &[char], most: usize) -> Option<Vec<String>> {
        let mut texts = Vec::new();
        let mut layer = vec![(String::new(), self.starts.clone())];
        while !layer.is_empty() {
            let mut longer = Vec::new();
            for (text, states) in layer {
                for (symbol, atom) in symbols.iter().zip(0..) {
                    let next = self.step(&states, |class| class.binary_search(&atom).is_ok());
                    longer.extend((!next.is_empty()).then(|| (format!("{text}{symbol}"), next)));
                }
                texts.extend(states.contains(&END).then_some(text));
                if texts.len().max(longer.len()) > most {
                    return None;
                }
            }
            layer = longer;
        }
        Some(texts)
    }
}

fn spend(steps: &mut usize, more: usize) -> Checked<()> {
    *steps += more;
    (*steps <= MOST_STEPS).then_some(()).ok_or(TOO_LARGE)
}

impl Parser<'_> {
    fn eat(&mut self, wanted: char) -> bool {
        let rest = self.rest.strip_prefix(wanted);
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self, if_none: &'static str) -> Checked<char> {
        let next = self.rest.chars().next().ok_or(if_none)?;
        self.eat(next);
        Ok(next)
    }

    fn options(&mut self, depth: usize) -> Checked<Part> {
        if depth > DEEPEST {
            return Err("the brackets of this pattern are nested too deep");
        }
        let mut options = Vec::new();
        loop {
            let mut parts = Vec::new();
            while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
                let part = self.part(depth)?;
                parts.push(self.repeated(part)?);
            }
            options.push(parts);
            if !self.eat('|') {
                return Ok(Part::Options(options));
            }
        }
    }

    fn part(&mut self, depth: usize) -> Checked<Part> {
        if self.eat('(') {
            let inner = self.options(depth + 1)?;
            return (self.eat(')').then_some(inner)).ok_or("this pattern has a `(` with no `)`");
        }
        let mut class = BTreeSet::new();
        if self.rest.starts_with(['*', '+']) {
            return Err(
                "a pattern needs a limit such as `{1,9}`; `[+]` and `[*]` are the characters",
            );
        } else if self.rest.starts_with(['?', '{', '}', ']']) {
            return Err("this pattern has a stray `?`, `{`, `}` or `]`; `\\?` is the character");
        } else if self.rest.starts_with("[^") {
            return Err("list the characters that are allowed; `[^…]` is not supported");
        } else if self.eat('[') {
            while class.is_empty() || !self.eat(']') {
                let (first, mut last) = self.characters()?;
                if !self.rest.starts_with("-]") && self.eat('-') {
                    last = self.characters()?.1;
                }
                if first > last {
                    return Err("a range runs backwards; a `-` is itself only when first or last");
                }
                class.extend((first..=last).take(MOST_SYMBOLS + 1));
                if class.len() > MOST_SYMBOLS {
                    return Err("a set may have at most 20,000 characters");
                }
            }
        } else {
            let (first, last) = self.characters()?;
            class.extend(first..=last);
        }
        let known = self.classes.iter().position(|known| *known == class);
        if known.is_none() && self.classes.len() * class.len() > MOST_STEPS {
            return Err(TOO_LARGE);
        }
        Ok(Part::Class(known.unwrap_or_else(|| {
            self.classes.push(class);
            self.classes.len() - 1
        })))
    }

    /// The first and the last of the characters that one character, or one escape, stands for.
    fn characters(&mut self) -> Checked<(char, char)> {
        let is_escaped = self.eat('\\');
        match self.next("this pattern ends inside a `[…]`, or after a backslash")? {
            'd' if is_escaped => Ok(('0', '9')),
            letter if is_escaped && letter.is_alphanumeric() => {
                Err("the only class with a backslash is `\\d`; write others as `[a-z]`")
            }
            character => Ok((character, character)),
        }
    }

    fn repeated(&mut self, part: Part) -> Checked<Part> {
        const USAGE: &str = "expected a count such as `{3}` or `{1,9}` in this pattern";
        let (least, most) = if self.eat('?') {
            (0, 1)
        } else if self.eat('{') {
            let (counts, rest) = self.rest.split_once('}').ok_or(USAGE)?;
            self.rest = rest;
            let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
            let [least, most] = [least, most].map(|count| count.trim().parse::<usize>().ok());
            (least.zip(most).filter(|(least, most)| least <= most)).ok_or(USAGE)?
        } else {
            return Ok(part);
        };
        Ok(Part::Repeated(part.into(), least, most))
    }
}
