//! An inferred spec as a typed tree, in which each fact knows its origin and how it could be looser.
//!
//! Every kind of evidence changes the draft. It is printed as a spec only to be used or shown.

mod fact;
pub mod formula;
mod guess;
mod item;
mod print;

pub use fact::{End, Fact, GuessKind, Origin, Range};
pub use formula::Formula;
pub use guess::{Guess, GuessId};
pub use item::{Block, Item, ItemId, Kind, Line, Promise, Rule, Spelling};
pub use print::quoted;

use crate::spec::{Generator, Spec, Strictness};

#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub lines: Block,
    /// What follows `sum`, at the end of the spec. These are certain.
    pub sums: Vec<String>,
    /// The statement's promises that were not understood.
    pub unread: Vec<String>,
}

impl Draft {
    /// Numbers the items.
    pub fn new(lines: Block) -> Self {
        let mut draft = Self {
            lines,
            ..Self::default()
        };
        let mut ids = 0..;
        draft.for_each_item(|item| item.id = ids.next().unwrap_or_default());
        draft
    }

    /// Every item at any depth, in the order in which the tokens come.
    pub fn items(&self) -> Vec<&Item> {
        fn gather<'a>(block: &'a Block, items: &mut Vec<&'a Item>) {
            for item in block.iter().flatten() {
                items.push(item);
                item.inner.iter().for_each(|inner| gather(inner, items));
            }
        }
        let mut items = Vec::new();
        gather(&self.lines, &mut items);
        items
    }

    pub fn for_each_item(&mut self, mut change: impl FnMut(&mut Item)) {
        fn visit(block: &mut Block, change: &mut impl FnMut(&mut Item)) {
            for item in block.iter_mut().flatten() {
                change(item);
                item.inner.iter_mut().for_each(|inner| visit(inner, change));
            }
        }
        visit(&mut self.lines, &mut change);
    }

    pub fn item_mut(&mut self, id: ItemId) -> Option<&mut Item> {
        fn find(block: &mut Block, id: ItemId) -> Option<&mut Item> {
            (block.iter_mut().flatten()).find_map(|item| match item.id == id {
                true => Some(item),
                false => item.inner.iter_mut().find_map(|inner| find(inner, id)),
            })
        }
        find(&mut self.lines, id)
    }

    /// Prints the item under another name, unless some other item has or had that name.
    pub fn rename(&mut self, id: ItemId, name: &str) {
        let is_taken = (self.items().iter())
            .any(|item| item.id != id && (item.name == name || item.shown_name() == name));
        let is_name = Spec::parse(&format!("{name}: int(1, 2)\nints({name}, 1, 2)")).is_ok();
        if let Some(item) = self.item_mut(id).filter(|_| is_name && !is_taken) {
            item.new_name = Some(name.to_owned());
        }
    }

    /// Prints the items under these names. Any other item that has one of them gets a number.
    pub fn rename_all(&mut self, names: &[(ItemId, String)]) {
        let is_name =
            |name: &str| Spec::parse(&format!("{name}: int(1, 2)\nints({name}, 1, 2)")).is_ok();
        let names = Vec::from_iter(names.iter().filter(|(_, name)| is_name(name)));
        let mut taken = Vec::from_iter(self.items().iter().map(|it| it.shown_name().to_owned()));
        taken.extend(names.iter().map(|it| it.1.clone()));
        let mut given = Vec::new();
        self.for_each_item(|item| {
            let own = names.iter().find(|it| it.0 == item.id).map(|it| &it.1);
            let wish = own.map_or(item.shown_name(), |it| it);
            let is_taken = given.contains(&wish.to_owned())
                || own.is_none() && names.iter().any(|it| it.1 == wish);
            let name = match is_taken {
                true => (2..)
                    .map(|it| format!("{wish}{it}"))
                    .find(|it| !taken.contains(it)),
                false => own.cloned(),
            };
            if let Some(name) = name {
                taken.push(name.clone());
                given.push(name.clone());
                item.former_name = item.new_name.replace(name);
            }
        });
    }

    /// A formula or a condition, with the names that the printed spec has.
    pub fn shown(&self, code: &str) -> String {
        let mut names = print::Names::default();
        self.items().iter().for_each(|item| names.declare(item));
        names.apply(code)
    }

    /// Lets `--max` and `--require` take the names that the samples alone would give.
    pub fn add_aliases(&self, spec: &mut Spec) {
        for item in self.items() {
            for alias in item.former_name.iter().chain([&item.name]) {
                spec.add_alias(alias, item.shown_name());
            }
        }
    }

    /// The spec with these steps taken. With none, it is the likely spec.
    pub fn text(&self, loosened: &[GuessId]) -> String {
        print::text(&self.loosened(loosened), false)
    }

    /// The likely spec, with the sentence that each fact came from as a comment.
    pub fn text_with_quotes(&self) -> String {
        print::text(self, true)
    }

    pub fn spec(&self, loosened: &[GuessId]) -> Option<Spec> {
        let mut spec = Spec::parse(&self.text(loosened)).ok()?;
        self.add_aliases(&mut spec);
        Some(spec)
    }

    /// Whether the likely spec reads every sample, and can generate inputs.
    pub fn is_sound(&self, samples: &[&str]) -> bool {
        self.spec(&[]).is_some_and(|spec| {
            (samples.iter()).all(|text| spec.read(text.as_bytes(), Strictness::AnySpacing).is_ok())
                && Generator::new(spec, false).is_ok()
        })
    }
}
