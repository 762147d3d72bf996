//! The places in a draft that hold values, in order, and what the samples have in them.

use crate::infer::draft::{Block, Draft, Item, ItemId, Kind, Range, formula};
use crate::infer::programs::items_of_tokens;
use crate::infer::samples::{Sample, Token};
use crate::spec::{Decimal, Expr, Op};

/// So many tokens of each sample are looked at. The spec itself later reads them all.
const MOST_TOKENS: usize = 400;
const MOST_SAMPLES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Single,
    /// In a list, a matrix or an `each`.
    List,
    /// A row of a grid.
    Row,
    /// One of the two ends of an edge.
    End(usize),
    Weight,
}

pub struct Slot<'a> {
    pub item: ItemId,
    /// The item itself, or the graph or the `each` that holds it.
    pub owner: ItemId,
    pub place: Place,
    /// What formulas call it, and what a program does.
    pub names: [String; 2],
    pub is_word: bool,
    pub is_size: bool,
    /// The line of the spec.
    pub line: usize,
    /// The `repeat`s and the options that it lies in, the outermost first.
    pub path: Vec<(ItemId, usize)>,
    /// How many rows there are, if its line alone is repeated.
    pub rows: Option<Count>,
    /// The length of the list or the word.
    pub count: Count,
    pub tokens: Vec<Token<'a>>,
}

#[derive(Clone, Default)]
pub struct Count {
    /// The slots that its formula names.
    pub slots: Vec<usize>,
    /// Its value if each name is `PROBE`, which tells `n` from `n - 1`.
    pub probed: Option<i128>,
}

pub const PROBE: i128 = 17;

/// The value in a slot, or its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity {
    pub slot: usize,
    pub is_length: bool,
}

pub type Sum = Expr<Quantity>;

pub struct Slots<'a> {
    pub all: Vec<Slot<'a>>,
    /// For each sample, the slot of each token.
    pub of_tokens: Vec<Vec<(usize, Token<'a>)>>,
    lines: usize,
}

impl Slot<'_> {
    pub fn is_many(&self) -> bool {
        self.place != Place::Single || self.rows.is_some()
    }

    pub fn is_in_edge(&self) -> bool {
        matches!(self.place, Place::End(_) | Place::Weight)
    }

    pub fn is_digits(&self) -> bool {
        self.tokens.iter().all(Token::is_digits)
    }
}

impl<'a> Slots<'a> {
    pub fn of(draft: &Draft, samples: &[Sample<'a>]) -> Self {
        let mut slots = Self {
            all: Vec::new(),
            of_tokens: Vec::new(),
            lines: 0,
        };
        slots.block(&draft.lines, &[], None);
        for sample in samples.iter().take(MOST_SAMPLES) {
            let mut own = slots.locate(draft, sample);
            own.truncate(MOST_TOKENS);
            let tokens = own.into_iter().zip(sample.lines.iter().flatten());
            let placed = Vec::from_iter(tokens.filter_map(|(slot, token)| Some((slot?, *token))));
            (placed.iter()).for_each(|&(slot, token)| slots.all[slot].tokens.push(token));
            slots.of_tokens.push(placed);
        }
        slots
    }

    /// The slot of each token of the sample.
    pub fn locate(&self, draft: &Draft, sample: &Sample) -> Vec<Option<usize>> {
        let mut is_second_end = true;
        let slots = items_of_tokens(draft, sample).into_iter().map(|item| {
            let slot = self.all.iter().position(|it| it.item == item)?;
            let is_end = matches!(self.all[slot].place, Place::End(_));
            is_second_end ^= is_end;
            Some(slot + usize::from(is_end && is_second_end))
        });
        slots.collect()
    }

    /// Whether a formula at `user` can name the one value of `slot`.
    pub fn is_visible(&self, slot: usize, user: usize) -> bool {
        let own = &self.all[slot];
        slot < user && own.place == Place::Single && self.all[user].path.starts_with(&own.path)
    }

    /// Whether the samples keep the comparison, wherever both its sides are known.
    pub fn keep(&self, left: &Sum, op: Op, right: &Sum) -> bool {
        let comparison = left.clone().with(op, right.clone());
        let used = formula::names(&comparison);
        let Some(last) = used.iter().map(|it| it.slot).max() else {
            return true;
        };
        let is_beside = |it: &&Quantity| {
            it.slot == last
                || self.is_visible(it.slot, last)
                || self.all[it.slot].owner == self.all[last].owner
        };
        !used.iter().all(is_beside)
            || self.of_tokens.iter().all(|tokens| {
                let mut latest = vec![None; self.all.len()];
                tokens.iter().all(|(slot, token)| {
                    latest[*slot] = Some(token);
                    *slot != last || value(&comparison, &latest).is_none_or(Decimal::is_true)
                })
            })
    }

    fn counters(&self, range: Option<&Range>, path: &[(ItemId, usize)]) -> Count {
        let names = range
            .and_then(Range::exact)
            .map_or(Vec::new(), formula::names);
        let find = |name: &String| {
            (self.all.iter()).rposition(|it| it.names[0] == *name && path.starts_with(&it.path))
        };
        Count {
            slots: names.into_iter().filter_map(find).collect(),
            probed: range
                .and_then(Range::exact)
                .and_then(|it| formula::evaluate(it, |_| Some(PROBE))),
        }
    }

    fn block(&mut self, block: &Block, path: &[(ItemId, usize)], rows: Option<&Count>) {
        for line in block {
            self.lines += 1;
            for item in line {
                self.item(item, path, rows.filter(|_| block.len() == 1));
            }
        }
    }

    fn item(&mut self, item: &Item, path: &[(ItemId, usize)], rows: Option<&Count>) {
        let [first, mut last] =
            [item.counts.first(), item.counts.last()].map(|it| self.counters(it, path));
        let inner = || item.inner.iter().flatten().flatten();
        let (own_rows, places) = match item.kind {
            Kind::Literal(_) => return,
            Kind::Repeat | Kind::Either => {
                for (option, block) in item.inner.iter().enumerate() {
                    self.lines -= 1;
                    let rows = if item.kind == Kind::Repeat {
                        Some(&first)
                    } else {
                        rows
                    };
                    self.block(block, &[path, &[(item.id, option)]].concat(), rows);
                }
                return;
            }
            Kind::Number | Kind::Word => (None, vec![(item, Place::Single)]),
            Kind::List => (None, vec![(item, Place::List)]),
            Kind::Each => (None, inner().map(|it| (it, Place::List)).collect()),
            Kind::Matrix => (Some(&first), vec![(item, Place::List)]),
            Kind::Grid => (Some(&first), vec![(item, Place::Row)]),
            Kind::Tree | Kind::Graph { .. } => {
                last.probed = last
                    .probed
                    .map(|it| it - i128::from(item.kind == Kind::Tree));
                let ends = [0, 1].map(|end| (item, Place::End(end))).into_iter();
                (
                    Some(&last),
                    ends.chain(inner().map(|it| (it, Place::Weight))).collect(),
                )
            }
        };
        for (own, place) in places {
            let is_edge = matches!(place, Place::End(_) | Place::Weight);
            self.all.push(Slot {
                item: own.id,
                owner: item.id,
                place,
                names: [item.name.clone(), item.shown_name().to_owned()],
                is_word: own.spelling.is_some(),
                is_size: own.is_size,
                line: self.lines,
                path: path.to_vec(),
                rows: own_rows.or(rows).cloned(),
                count: if is_edge {
                    Count::default()
                } else {
                    last.clone()
                },
                tokens: Vec::new(),
            });
        }
    }
}

fn value(sum: &Sum, latest: &[Option<&Token>]) -> Option<Decimal> {
    match sum {
        Expr::Constant(value) => Some(*value),
        Expr::Name(it) if it.is_length => Some(latest[it.slot]?.length().into()),
        Expr::Name(it) => latest[it.slot]?.number,
        Expr::Binary(op, sides) => op.apply(value(&sides[0], latest)?, value(&sides[1], latest)?),
    }
}
