//! An input whose tokens are matched with the items of a draft, so that one can be replaced.

use std::collections::BTreeMap;

use crate::infer::draft::{Draft, Item, ItemId, Kind};
use crate::spec::{Span, Spec, Strictness};

/// The integers that have a name, at one place in an input.
pub type Names = BTreeMap<String, i128>;

#[derive(Clone)]
pub struct Probe {
    pub text: String,
    tokens: Vec<(ItemId, Span)>,
}

impl Probe {
    /// `spec` is the draft's own.
    pub fn read(draft: &Draft, spec: &Spec, text: String) -> Option<Self> {
        let values = spec.read(text.as_bytes(), Strictness::AnySpacing).ok()?;
        let mut leaves = Vec::new();
        (draft.lines.iter().flatten()).for_each(|item| gather_leaves(item, &mut leaves));
        let mut owners = Vec::new();
        for (leaf, count) in spec.tokens_by_item(&values) {
            let item = leaves.get(leaf)?;
            let weights = item.inner.iter().flatten().flatten().map(|it| it.id);
            let edge = Vec::from_iter([item.id; 2].into_iter().chain(weights));
            owners.extend(edge.into_iter().cycle().take(count));
        }
        let spans = Vec::from_iter(text.split_ascii_whitespace().map(|token| {
            let start = token.as_ptr().addr() - text.as_ptr().addr();
            start..start + token.len()
        }));
        (spans.len() == owners.len()).then(|| Self {
            tokens: owners.into_iter().zip(spans).collect(),
            text,
        })
    }

    /// Those of the texts that the draft reads.
    pub fn read_all(draft: &Draft, texts: Vec<String>) -> Vec<Self> {
        let spec = draft.spec(&[]);
        let read = |text| Self::read(draft, spec.as_ref()?, text);
        texts.into_iter().filter_map(read).collect()
    }

    /// The places of the item's tokens.
    pub fn places(&self, item: ItemId) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.tokens.len()).filter(move |&at| self.tokens[at].0 == item)
    }

    pub fn tokens_of(&self, item: ItemId) -> impl Iterator<Item = &str> {
        self.places(item).map(|at| self.token(at))
    }

    pub fn owner(&self, at: usize) -> ItemId {
        self.tokens[at].0
    }

    pub fn token(&self, at: usize) -> &str {
        &self.text[self.tokens[at].1.clone()]
    }

    pub fn text_with(&self, at: usize, token: &str) -> String {
        let span = &self.tokens[at].1;
        [&self.text[..span.start], token, &self.text[span.end..]].concat()
    }

    pub fn replace(&mut self, at: usize, token: &str) {
        self.text = self.text_with(at, token);
        let old = self.tokens[at].1.clone();
        let moved = |place: usize| place + token.len() - old.len();
        self.tokens[at].1.end = moved(old.end);
        for (_, span) in &mut self.tokens[at + 1..] {
            *span = moved(span.start)..moved(span.end);
        }
    }

    /// The last value before this place of each number that is in sight there.
    pub fn names_at(&self, draft: &Draft, at: usize) -> Names {
        let numbers = in_sight(draft, self.owner(at));
        let value = |item: &Item| {
            let last = self.places(item.id).rfind(|&place| place < at)?;
            Some((item.name.clone(), self.token(last).parse().ok()?))
        };
        let numbers = numbers.into_iter().filter(|item| item.kind == Kind::Number);
        numbers.filter_map(value).collect()
    }
}

/// The items that a spec has a node without inner nodes for.
fn gather_leaves<'a>(item: &'a Item, leaves: &mut Vec<&'a Item>) {
    match item.kind {
        Kind::Each | Kind::Repeat | Kind::Either => {
            (item.inner.iter().flatten().flatten()).for_each(|it| gather_leaves(it, leaves));
        }
        _ => leaves.push(item),
    }
}

/// The named items before this one, in its own block and in those around it.
pub(super) fn in_sight(draft: &Draft, id: ItemId) -> Vec<&Item> {
    fn search<'a>(block: &'a [Vec<Item>], id: ItemId, seen: &mut Vec<&'a Item>) -> bool {
        let outer = seen.len();
        for item in block.iter().flatten() {
            if item.id == id || item.inner.iter().any(|inner| search(inner, id, seen)) {
                return true;
            }
            seen.extend((!item.name.is_empty()).then_some(item));
        }
        seen.truncate(outer);
        false
    }
    let mut seen = Vec::new();
    search(&draft.lines, id, &mut seen);
    seen
}

/// The line that holds the item.
pub(super) fn line_of(draft: &Draft, id: ItemId) -> &[Item] {
    let inner = draft.items().into_iter().flat_map(|item| &item.inner);
    let mut lines = draft.lines.iter().chain(inner.flatten());
    (lines.find(|line| line.iter().any(|item| item.id == id))).map_or(&[], Vec::as_slice)
}
