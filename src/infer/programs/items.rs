//! Finds the item of a draft that each token of a sample belongs to.

use std::collections::HashMap;

use crate::infer::draft::{Block, Draft, Item, ItemId, Kind, Range, formula};
use crate::infer::samples::Sample;

/// One item for each token, as far as the draft can be followed.
pub fn of_tokens(draft: &Draft, sample: &Sample) -> Vec<ItemId> {
    let mut walker = Walker {
        sample,
        line: 0,
        column: 0,
        values: HashMap::new(),
        items: Vec::new(),
    };
    walker.block(&draft.lines);
    walker.items
}

struct Walker<'a> {
    sample: &'a Sample<'a>,
    line: usize,
    column: usize,
    values: HashMap<&'a str, i128>,
    items: Vec<ItemId>,
}

impl<'a> Walker<'a> {
    fn left_in_line(&self) -> usize {
        (self.sample.lines.get(self.line)).map_or(0, |line| line.len() - self.column)
    }

    fn take(&mut self, item: &Item, count: usize) -> Option<()> {
        (count <= self.left_in_line()).then_some(())?;
        self.items.extend(std::iter::repeat_n(item.id, count));
        self.column += count;
        Some(())
    }

    fn end_line(&mut self) -> Option<()> {
        (self.left_in_line() == 0 && self.line <= self.sample.lines.len()).then_some(())?;
        (self.line, self.column) = (self.line + 1, 0);
        Some(())
    }

    fn count(&self, range: Option<&Range>) -> Option<usize> {
        let count = formula::evaluate(range?.exact()?, |name| self.values.get(name).copied());
        count?.try_into().ok()
    }

    fn block(&mut self, block: &'a Block) -> Option<()> {
        for (place, line) in block.iter().enumerate() {
            let lines_after = block.len() - 1 - place;
            match &line[..] {
                [item] if item.kind == Kind::Either => {
                    let first = self.sample.lines.get(self.line)?.first()?.text;
                    let key = |option: &&Block| matches!(option.iter().flatten().next(), Some(Item { kind: Kind::Literal(key), .. }) if key == first);
                    self.block(item.inner.iter().find(key)?)?;
                }
                [item]
                    if matches!(
                        item.kind,
                        Kind::Repeat | Kind::Matrix | Kind::Grid | Kind::Tree | Kind::Graph { .. }
                    ) =>
                {
                    self.rows(item, lines_after)?;
                }
                items => {
                    self.line(items, 0)?;
                    self.end_line()?;
                }
            }
        }
        Some(())
    }

    /// An item that stands for whole lines.
    fn rows(&mut self, item: &'a Item, lines_after: usize) -> Option<()> {
        let count = match item.kind {
            Kind::Tree => self.count(item.counts.first())?.checked_sub(1),
            Kind::Graph { .. } => self.count(item.counts.get(1)),
            _ => self.count(item.counts.first()),
        };
        for round in 1..=count.unwrap_or(usize::MAX).min(self.sample.lines.len()) {
            if count.is_none() && self.line + lines_after >= self.sample.lines.len() {
                break;
            }
            match item.kind {
                Kind::Repeat => {
                    self.values.insert(&item.name, round as i128);
                    self.block(item.inner.first()?)?;
                    continue;
                }
                Kind::Matrix | Kind::Grid => self.take(item, self.left_in_line())?,
                _ => {
                    self.take(item, 2)?;
                    (item.inner.iter().flatten().flatten())
                        .try_for_each(|weight| self.take(weight, 1))?;
                }
            }
            self.end_line()?;
        }
        Some(())
    }

    /// So many tokens come `after` these items in their line, at least.
    fn line(&mut self, items: &'a [Item], after: usize) -> Option<()> {
        for (place, item) in items.iter().enumerate() {
            let after = after + items.len() - 1 - place;
            let rest = self.left_in_line().saturating_sub(after);
            match &item.kind {
                Kind::Literal(text) => self.take(item, text.split_whitespace().count())?,
                Kind::List => self.take(item, self.count(item.counts.first()).unwrap_or(rest))?,
                Kind::Each => {
                    let inner = item.inner.first()?.first().filter(|it| !it.is_empty())?;
                    for _ in 0..rest / inner.len() {
                        inner.iter().try_for_each(|item| self.take(item, 1))?;
                    }
                }
                // Free text has spaces.
                Kind::Word if items.len() == 1 => self.take(item, rest)?,
                _ => {
                    let token = self.sample.lines.get(self.line)?.get(self.column)?;
                    self.values
                        .extend(token.integer().map(|value| (item.name.as_str(), value)));
                    self.take(item, 1)?;
                }
            }
        }
        Some(())
    }
}
