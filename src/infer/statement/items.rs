//! The items of a draft that a constraint can speak of.

use crate::infer::draft::{self, Block, Draft, Formula, ItemId, Promise, Spelling, formula};
use crate::spec::Expr;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    List,
    Weight,
    /// Its bounds are those of its length.
    Word,
    /// Vertices or a permutation: the bounds follow from the structure.
    Fixed,
}

/// What a graph's vertices go by; no name in a spec has a space.
pub const VERTEX: &str = "each vertex";

pub struct Item {
    pub name: String,
    /// What a program calls it, or else its name again.
    pub shown_name: String,
    pub kind: Kind,
    /// Low, then high.
    pub bounds: [Formula; 2],
    pub id: ItemId,
    pub digits: u32,
    pub promises: Vec<Promise>,
    /// The first item that is outside this one's block.
    scope_end: usize,
}

#[derive(Default)]
pub struct Items {
    pub all: Vec<Item>,
    /// Names that say how many there are of something.
    pub counts: Vec<String>,
    /// The names of the rows and columns of each grid and matrix.
    pub boards: Vec<[String; 2]>,
}

impl Items {
    pub fn of(draft: &Draft) -> Self {
        let mut items = Self::default();
        items.block(&draft.lines);
        items
    }

    pub fn named(&self, name: &str) -> Option<&Item> {
        self.all.iter().find(|item| item.name == name)
    }

    /// The number that `name` stands for in the bounds of item `at`.
    pub fn visible(&self, name: &str, at: usize) -> Option<usize> {
        let is_it =
            |item: &Item| item.name == name && item.kind == Kind::Number && at < item.scope_end;
        self.all[..at].iter().rposition(is_it)
    }

    fn block(&mut self, block: &Block) {
        let first = self.all.len();
        block.iter().flatten().for_each(|item| self.add(item));
        let end = self.all.len();
        for item in &mut self.all[first..] {
            item.scope_end = item.scope_end.min(end);
        }
    }

    fn add(&mut self, item: &draft::Item) {
        use draft::Kind as Drafted;
        let counts = Vec::from_iter(item.counts.iter().filter_map(draft::Range::exact));
        let names = counts.iter().flat_map(|count| formula::names(count));
        self.counts.extend(names.cloned());
        if let (Drafted::Grid | Drafted::Matrix, [Expr::Name(rows), Expr::Name(columns)]) =
            (&item.kind, &counts[..])
        {
            self.boards.push([rows.clone(), columns.clone()]);
        }
        let inner = item.inner.iter().flatten().flatten();
        let is_arranged = item.keeps(&Promise::Permutation) || item.keeps(&Promise::Parents);
        match item.kind {
            Drafted::Number => self.push(item, &item.name, Kind::Number),
            Drafted::List if is_arranged => self.push(item, &item.name, Kind::Fixed),
            Drafted::List | Drafted::Matrix => self.push(item, &item.name, Kind::List),
            Drafted::Word => self.push(item, &item.name, Kind::Word),
            Drafted::Tree | Drafted::Graph { .. } => {
                self.push(item, VERTEX, Kind::Fixed);
                inner
                    .take(1)
                    .for_each(|it| self.push(it, "weight", Kind::Weight));
            }
            Drafted::Each => (inner.filter(|it| it.kind == Drafted::Word))
                .for_each(|word| self.push(word, &item.name, Kind::Word)),
            Drafted::Repeat | Drafted::Either => item.inner.iter().for_each(|it| self.block(it)),
            Drafted::Literal(_) | Drafted::Grid => {}
        }
    }

    fn push(&mut self, item: &draft::Item, name: &str, kind: Kind) {
        let range = match item.spelling.as_ref().map(|fact| &fact.value) {
            None => item.values.as_ref(),
            Some(Spelling::Characters(_)) if kind == Kind::Word => item.counts.first(),
            Some(_) => None,
        };
        self.all.extend(range.map(|range| {
            Item {
                name: name.to_owned(),
                shown_name: if name == item.name {
                    item.shown_name()
                } else {
                    name
                }
                .to_owned(),
                kind,
                bounds: [range.low.value.clone(), range.high.value.clone()],
                id: item.id,
                digits: item.digits.unwrap_or(0),
                promises: (item.promises().cloned())
                    .chain((item.kind == draft::Kind::Tree).then_some(Promise::NoLoops))
                    .collect(),
                scope_end: usize::MAX,
            }
        }));
    }
}
