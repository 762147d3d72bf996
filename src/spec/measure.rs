//! Numbers that are computed from lists, such as `sum(a)`, `a[1]` and `all(a[i] != i)`.
//!
//! Each has a slot of its own, which is filled as soon as everything that it uses is known. The
//! expression around it then sees an ordinary name.

use super::expr::{Decimal, Expr, Op, Slot};

/// The id of the node whose atoms make a list.
pub type ListId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Length,
    Sum,
    Min,
    Max,
    Count,
    Any,
    All,
    /// It has no positions, and is one element.
    One,
}

#[derive(Debug)]
pub struct Measure {
    pub slot: Slot,
    pub fold: Fold,
    pub body: Expr,
    /// The `i` and `j` that the body ranges over.
    pub positions: Vec<Position>,
    /// The elements that the body uses. One that is an index comes before the one that it indexes.
    pub elements: Vec<Element>,
}

/// Counts from 1 along one axis of a list.
#[derive(Debug)]
pub struct Position {
    pub slot: Slot,
    pub list: ListId,
    pub axis: usize,
}

#[derive(Debug)]
pub struct Element {
    pub slot: Slot,
    pub list: ListId,
    pub indices: Vec<Expr>,
}

/// A list as expressions see it. A plain list has one column.
#[derive(Clone, Default)]
pub struct List {
    pub shape: [usize; 2],
    pub values: Vec<Decimal>,
}

/// The number that stands for a text. Single characters keep their order.
pub fn text_value(text: &str) -> i128 {
    let mut characters = text.chars();
    match (characters.next(), characters.next()) {
        (Some(only), None) => u32::from(only).into(),
        _ => {
            let hash = blake3::hash(text.as_bytes());
            (1 << 64) + i128::from(u64::from_le_bytes(hash.as_bytes().as_chunks().0[0]))
        }
    }
}

impl Element {
    /// Where it lies in its list. `None` if an index is outside.
    pub fn place(&self, names: &[Decimal], lists: &[List]) -> Option<usize> {
        let mut axes = self.indices.iter().zip(lists[self.list].shape);
        axes.try_fold(0, |place, (index, length)| {
            let index = usize::try_from(index.eval(names)?.whole()?).ok()?;
            (1..=length)
                .contains(&index)
                .then(|| place * length + index - 1)
        })
    }
}

impl Measure {
    pub fn lists(&self) -> impl Iterator<Item = ListId> {
        let ranged = self.positions.iter().map(|position| position.list);
        ranged.chain(self.elements.iter().map(|element| element.list))
    }

    /// How many times the body is evaluated.
    pub fn turns(&self, lists: &[List]) -> usize {
        (self
            .positions
            .iter()
            .map(|it| lists[it.list].shape[it.axis]))
        .product()
    }

    /// Binds the positions and the elements of one turn. `None` if an element is outside its list,
    /// as `a[i + 1]` is at the end. Such a turn does not count.
    pub fn enter(&self, mut turn: usize, names: &mut [Decimal], lists: &[List]) -> Option<()> {
        for position in self.positions.iter().rev() {
            let length = lists[position.list].shape[position.axis];
            names[position.slot] = ((turn % length) as i128 + 1).into();
            turn /= length;
        }
        for element in &self.elements {
            names[element.slot] = lists[element.list].values[element.place(names, lists)?];
        }
        Some(())
    }

    /// Whether the body holds in this turn, if the turn counts.
    pub fn holds_in(&self, turn: usize, names: &mut [Decimal], lists: &[List]) -> Option<bool> {
        (self.enter(turn, names, lists)).map(|()| self.body.holds(names))
    }

    pub fn update(&self, names: &mut [Decimal], lists: &[List]) {
        names[self.slot] = self.value(names, lists).unwrap_or(Decimal::UNDEFINED);
    }

    fn value(&self, names: &mut [Decimal], lists: &[List]) -> Option<Decimal> {
        let turns = 0..self.turns(lists);
        let op = match self.fold {
            Fold::Length => return Some((turns.end as i128).into()),
            Fold::Count | Fold::Any | Fold::All => {
                let mut truths = turns.filter_map(|turn| self.holds_in(turn, names, lists));
                return Some(Decimal::from(match self.fold {
                    Fold::Any => i128::from(truths.any(|holds| holds)),
                    Fold::All => i128::from(truths.all(|holds| holds)),
                    _ => truths.map(i128::from).sum(),
                }));
            }
            Fold::Min => Op::Min,
            Fold::Max => Op::Max,
            Fold::Sum | Fold::One => Op::Add,
        };
        let mut total = (self.fold == Fold::Sum).then(Decimal::default);
        for turn in turns {
            if self.enter(turn, names, lists).is_some() {
                let value = self.body.eval(names)?;
                total = Some(total.map_or(Some(value), |total| op.apply(total, value))?);
            }
        }
        total
    }
}
