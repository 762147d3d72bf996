//! Which of the spec's names each of the statement's stands for.

use std::collections::{BTreeMap, BTreeSet};

use super::chains::{Chain, Mention, Side};
use super::items::{Item, Items, Kind, VERTEX};
use crate::infer::draft::formula::{self, Formula};
use crate::spec::{Expr, Op};

const ENDS: [[&str; 2]; 3] = [["u", "v"], ["a", "b"], ["x", "y"]];

pub struct Names<'a> {
    items: &'a Items,
    known: BTreeMap<String, String>,
}

/// `|T|` may be a word's length while `T` counts tests, and `x1` may be a name of its own.
fn key(items: &Items, mention: &Mention) -> String {
    let letters = mention.letters.to_lowercase();
    let numbered = format!("{letters}{}", mention.subscript);
    let is_sized = |item: &Item| item.kind == Kind::Word || !items.counts.contains(&item.name);
    match items.named(&numbered) {
        _ if mention.is_barred && !items.named(&letters).is_some_and(is_sized) => {
            format!("|{letters}|")
        }
        Some(_) => numbered,
        None => letters,
    }
}

impl<'a> Names<'a> {
    pub fn new(items: &'a Items, chains: &[Chain]) -> Self {
        let (mut open, mut subscripted) = (BTreeSet::new(), BTreeSet::new());
        let sides = chains
            .iter()
            .flat_map(|chain| chain.groups.iter().flatten());
        for mention in sides.flat_map(formula::names) {
            open.insert(key(items, mention));
            if !mention.subscript.is_empty() {
                subscripted.insert(key(items, mention));
            }
        }
        let mut names = Self {
            items,
            known: BTreeMap::new(),
        };
        for ends in ENDS.iter().filter(|_| items.named(VERTEX).is_some()) {
            if ends.iter().all(|end| open.contains(*end)) && items.named(ends[1]).is_none() {
                names
                    .known
                    .extend(ends.map(|end| (end.to_owned(), VERTEX.to_owned())));
            }
        }
        // Beside `x_i`, a bare `a` is some other number, and not the list that was named `a`.
        let has_other_list = (subscripted.iter())
            .any(|key| items.named(key).is_none() && !names.known.contains_key(key));
        // People often name their variables after the statement's.
        for item in items.all.iter().filter(|it| it.shown_name != it.name) {
            let key = item.shown_name.to_lowercase();
            if open.contains(&key)
                && (item.kind != Kind::List || subscripted.contains(&key) || !has_other_list)
            {
                names.known.entry(key).or_insert(item.name.clone());
            }
        }
        for item in &items.all {
            let key = item.name.to_lowercase();
            let is_doubtful =
                item.kind == Kind::List && has_other_list && !subscripted.contains(&key);
            if open.contains(&key) && !is_doubtful {
                names.known.entry(key).or_insert(item.name.clone());
            }
        }
        let is_bare = |key: &str| open.contains(key) && !subscripted.contains(key);
        for pair in [["h", "w"], ["r", "c"]] {
            if let [board] = &items.boards[..]
                && pair
                    .iter()
                    .all(|key| is_bare(key) && !names.known.contains_key(*key))
                && board[0] != board[1]
            {
                for (key, name) in pair.iter().zip(board) {
                    names.pair(&open, |other| other == *key, |item| item.name == *name);
                }
            }
        }
        names.pair(
            &open,
            |key| key == "w" || key == "c",
            |item| item.kind == Kind::Weight,
        );
        names.pair(
            &open,
            |key| ["u", "v"].contains(&key) && !subscripted.contains(key),
            |item| item.name == VERTEX,
        );
        let is_list =
            |item: &Item| [Kind::List, Kind::Fixed].contains(&item.kind) && item.name != VERTEX;
        names.pair(&open, |key| subscripted.contains(key), is_list);
        names.pair(
            &open,
            |key| key.starts_with('|'),
            |item| item.kind == Kind::Word,
        );
        let is_count = |item: &Item| items.counts.contains(&item.name) && item.name != "t";
        names.pair(&open, |key| key == "q" || key == "m", is_count);
        if (items.all.len(), open.len()) == (1, 1) {
            names.pair(
                &open,
                |key| !key.starts_with('|'),
                |item| item.kind != Kind::Word,
            );
        }
        names
    }

    /// Joins a name to an item only if each is the last of its sort to be free.
    fn pair(
        &mut self,
        open: &BTreeSet<String>,
        is_key: impl Fn(&str) -> bool,
        fits: impl Fn(&Item) -> bool,
    ) {
        let keys: Vec<_> = (open.iter())
            .filter(|key| is_key(key) && !self.known.contains_key(*key))
            .collect();
        let mut free: BTreeSet<_> = (self.items.all.iter().filter(|item| fits(item)))
            .map(|item| &item.name)
            .collect();
        free.retain(|name| !self.known.values().any(|taken| taken == *name));
        if let ([key], 1, Some(name)) = (&keys[..], free.len(), free.first())
            && !name.is_empty()
        {
            self.known.insert((*key).clone(), (*name).clone());
        }
    }

    pub fn item(&self, mention: &Mention) -> Option<&'a Item> {
        self.items.named(self.known.get(&key(self.items, mention))?)
    }

    /// Says so where the statement's letter is not the spec's.
    pub fn renaming(&self, mention: &Mention) -> Option<String> {
        let name = &self.item(mention)?.name;
        (name.to_lowercase() != key(self.items, mention).trim_matches('|') && name != VERTEX)
            .then(|| format!("{} is taken to be {name}", mention.letters))
    }

    /// The side in the spec's names, or why it has no such form.
    pub fn formula(&self, side: &Side) -> Result<Formula, String> {
        formula::convert(side, &|mention| match self.item(mention) {
            Some(item) if !mention.is_barred => Ok(Expr::Name(item.name.clone())),
            Some(item) if item.kind == Kind::Word && item.bounds[0] == item.bounds[1] => {
                Ok(item.bounds[0].clone())
            }
            Some(_) => Err(format!(
                "a spec cannot use |{}| in a bound",
                mention.letters
            )),
            None => self.product(mention).ok_or_else(|| self.unknown(mention)),
        })
    }

    /// `NM`.
    fn product(&self, mention: &Mention) -> Option<Formula> {
        let factor = |letter: u8| {
            let name = self
                .known
                .get(&char::from(letter).to_lowercase().to_string())?;
            Some(Expr::Name(name.clone()))
        };
        match *mention.letters.as_bytes() {
            [a, b] => Some(factor(a)?.with(Op::Multiply, factor(b)?)),
            _ => None,
        }
    }

    fn unknown(&self, mention: &Mention) -> String {
        let names = self.items.all.iter().map(|item| &*item.name);
        let names: BTreeSet<_> = names.filter(|name| !["", VERTEX].contains(name)).collect();
        let letters = &mention.letters;
        match Vec::from_iter(names).join(", ") {
            list if list.is_empty() => {
                format!("no such name as {letters}; the spec has none with bounds")
            }
            list if self.items.named(&letters.to_lowercase()).is_some() => {
                format!(
                    "{letters} does not seem to be the spec's item of that name; the names are {list}"
                )
            }
            list => format!("no such name as {letters}; the names are {list}"),
        }
    }
}
