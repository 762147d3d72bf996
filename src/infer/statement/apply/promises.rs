//! Writes the stated promises. Where a word has several readings, the first that the samples keep holds.

use super::super::bind::{Fact, PROBE, Place, Slot, Stated};
use super::super::read::{Meaning, Says, Subject};
use super::Writer;
use super::conditions::require;
use crate::infer::draft::{Draft, End, ItemId, Kind, Origin, Promise, formula};
use crate::spec::Expr;

fn promise(draft: &mut Draft, item: ItemId, promises: &[Promise]) -> Option<()> {
    let item = draft.item_mut(item)?;
    (promises.iter()).for_each(|it| item.promise(it.clone(), Origin::Statement, 0.0));
    Some(())
}

impl Writer<'_> {
    pub(super) fn promises(&mut self, stated: &mut [Stated]) {
        for it in stated {
            let slots = match &it.facts[..] {
                [Fact::About(slots)] => slots.clone(),
                _ => continue,
            };
            let kept = match &it.claim.says {
                Says::Promise(meaning) => self.keep(*meaning, &slots, &it.claim.subject),
                Says::Multiple(Expr::Constant(factor)) => {
                    self.remainder(&slots, &format!("% {factor} == 0"), &it.claim.subject)
                }
                Says::Multiple(_) => Vec::new(),
                _ => continue,
            };
            it.facts = Vec::from_iter((!kept.is_empty()).then_some(Fact::About(kept)));
        }
    }

    /// The slots of which it is kept.
    fn keep(&mut self, meaning: Meaning, slots: &[usize], subject: &Subject) -> Vec<usize> {
        use Meaning::*;
        let mut each = |slots: &[usize], keep: &dyn Fn(&mut Self, usize) -> bool| {
            Vec::from_iter(slots.iter().copied().filter(|&it| keep(self, it)))
        };
        match meaning {
            Sorted => each(slots, &|own, it| own.of_list(it, &["sorted"])),
            Increasing => each(slots, &|own, it| {
                own.of_list(it, &["sorted", "distinct"]) || own.of_list(it, &["sorted"])
            }),
            Descending => each(slots, &|own, it| own.of_list(it, &["descending"])),
            Decreasing => each(slots, &|own, it| {
                own.of_list(it, &["descending", "distinct"]) || own.of_list(it, &["descending"])
            }),
            SameLength => self.same_length(slots),
            Permutation => each(slots, &Self::permutation),
            LeadingZero => self.no_leading_zero(slots),
            Odd => self.remainder(slots, "% 2 == 1", subject),
            Even => self.remainder(slots, "% 2 == 0", subject),
            Distinct => self.distinct(slots, subject),
            _ => {
                let all = 0..self.slots.all.len();
                Vec::from_iter(all.filter(|&it| self.of_graph(it, meaning)))
            }
        }
    }

    /// Of a list, or of a column of rows.
    fn of_list(&mut self, slot: usize, names: &[&str]) -> bool {
        let (own, kind) = (&self.slots.all[slot], self.item(slot).kind.clone());
        let (owner, name) = (own.owner, own.names[0].clone());
        match (own.place, own.path.last().copied()) {
            (Place::List, _) => {
                let promises = names.iter().map(|&it| match it {
                    "sorted" => Promise::Sorted,
                    "descending" => Promise::Descending,
                    _ => Promise::Distinct,
                });
                self.attempt(|draft| promise(draft, owner, &Vec::from_iter(promises)))
            }
            (Place::Single, Some((repeat, _))) if own.rows.is_some() => self.attempt(|draft| {
                let function = |it| {
                    if kind == Kind::Word && it == "distinct" {
                        "distinct_rows"
                    } else {
                        it
                    }
                };
                (names.iter())
                    .try_for_each(|&it| require(draft, repeat, format!("{}({name})", function(it))))
            }),
            _ => false,
        }
    }

    fn permutation(&mut self, slot: usize) -> bool {
        let (own, item) = (&self.slots.all[slot], self.item(slot));
        let (id, base) = (
            item.id,
            i128::from(!own.tokens.iter().any(|it| it.text == "0")),
        );
        if item.kind != Kind::List {
            return self.of_list(slot, &["distinct"]);
        }
        self.attempt(|draft| {
            let list = draft.item_mut(id)?;
            let last = formula::offset(list.counts[0].exact()?.clone(), base - 1);
            for (end, bound) in [(End::Low, Expr::int(base)), (End::High, last)] {
                list.values
                    .as_mut()?
                    .end_mut(end)
                    .set(bound, Origin::Statement);
            }
            promise(draft, id, &[Promise::Permutation])
        })
    }

    fn remainder(&mut self, slots: &[usize], test: &str, subject: &Subject) -> Vec<usize> {
        let kept = slots.iter().copied().filter(|&slot| {
            let own = &self.slots.all[slot];
            let (owner, name) = (own.owner, &own.names[0]);
            let condition = if own.is_word {
                format!("len({name}) {test}")
            } else {
                format!("{name} {test}")
            };
            let is_meant = subject.is_sure || subject.is_all || slots.len() == 1;
            is_meant && !own.is_in_edge() && self.attempt(|draft| require(draft, owner, condition))
        });
        kept.collect()
    }

    fn same_length(&mut self, slots: &[usize]) -> Vec<usize> {
        let words =
            Vec::from_iter((0..self.slots.all.len()).filter(|&it| self.slots.all[it].is_word));
        let words = if slots.len() == 1 && self.slots.all[slots[0]].is_many() {
            slots
        } else {
            &words
        };
        let first = words
            .first()
            .map(|&it| self.slots.all[it].names[0].clone())
            .unwrap_or_default();
        let kept = words.iter().copied().enumerate().filter(|&(at, slot)| {
            let own = &self.slots.all[slot];
            let id = own.item;
            match at {
                _ if own.place == Place::Row => true,
                0 => self.of_list(slot, &["same_length"]),
                _ => self.attempt(|draft| {
                    let length = formula::name(&format!("len({first})"));
                    super::bounds::set(
                        draft.item_mut(id)?.counts.first_mut()?,
                        [Some(length.clone()), Some(length)],
                    );
                    Some(())
                }),
            }
        });
        kept.map(|it| it.1).collect()
    }

    /// A number never has one.
    fn no_leading_zero(&mut self, slots: &[usize]) -> Vec<usize> {
        if slots.is_empty() {
            return Vec::from_iter((!self.slots.all.is_empty()).then_some(0));
        }
        let kept = slots.iter().copied().filter(|&slot| {
            let Slot {
                owner,
                names: [name, _],
                ..
            } = &self.slots.all[slot];
            let (owner, condition) = (*owner, format!("{name}[1] != \"0\""));
            self.attempt(|draft| require(draft, owner, condition.clone()))
                || self.attempt(|draft| {
                    require(
                        draft,
                        owner,
                        format!(
                            "{condition} or len({}) == 1",
                            &condition[..condition.find('[')?]
                        ),
                    )
                })
        });
        kept.collect()
    }

    /// The values of a list differ, or those of a line, or whole rows.
    fn distinct(&mut self, slots: &[usize], subject: &Subject) -> Vec<usize> {
        let all = &self.slots.all;
        let mut slots = slots.to_vec();
        if slots.iter().any(|&it| all[it].is_many()) && !subject.is_sure {
            slots.retain(|&it| all[it].is_many());
        }
        let Some(&last) = slots.last() else {
            return slots;
        };
        let (owner, path, is_row) = (
            all[last].owner,
            all[last].path.last().copied(),
            all[last].rows.is_some(),
        );
        let names = Vec::from_iter(slots.iter().map(|&it| all[it].names[0].clone()));
        let row = Vec::from_iter((0..all.len()).filter(|&it| {
            all[it].line == all[last].line
                && all[it].path == all[last].path
                && all[it].place == Place::Single
        }));
        let row = if row == slots { Vec::new() } else { row };
        let are_single = slots.len() > 1 && slots.iter().all(|&it| all[it].place == Place::Single);
        let in_pairs = |own: &mut Self| {
            let pairs = names
                .iter()
                .enumerate()
                .flat_map(|(at, a)| names[at + 1..].iter().map(move |b| format!("{a} != {b}")));
            own.attempt(|draft| require(draft, owner, Vec::from_iter(pairs).join(" and ")))
        };
        let is_kept = if all[slots[0]].is_in_edge() {
            let promises = [Promise::NoLoops, Promise::NoRepeatedEdges];
            let kept = promises
                .iter()
                .take(if subject.is_sure { 1 } else { 2 })
                .filter(|&it| {
                    self.attempt(|draft| promise(draft, owner, std::slice::from_ref(it)))
                });
            kept.count() > 0
        } else if are_single && is_row {
            let rows = |own: &mut Self| {
                own.attempt(|draft| {
                    require(draft, path?.0, format!("distinct({})", names.join(", ")))
                })
            };
            subject.is_sure && !subject.is_all && in_pairs(self) || rows(self) || in_pairs(self)
        } else if are_single {
            in_pairs(self)
        } else {
            slots.retain(|&it| self.of_list(it, &["distinct"]));
            // "No two have the same position" may be about the whole row.
            if slots.is_empty() && is_row && row.len() > 1 && !subject.is_sure {
                return self.distinct(&row, subject);
            }
            true
        };
        if is_kept { slots } else { Vec::new() }
    }

    fn of_graph(&mut self, slot: usize, meaning: Meaning) -> bool {
        let (item, place) = (self.item(slot), self.slots.all[slot].place);
        let id = item.id;
        let is_one_short = self.slots.all[slot].count.probed == Some(PROBE - 1);
        let is_directed = self.reading.mentions.contains(&Meaning::Directed);
        let promises: &[Promise] = match (&item.kind, meaning) {
            (Kind::Matrix | Kind::Grid, Meaning::Symmetric) => &[Promise::Symmetric],
            (Kind::List, Meaning::Tree) if is_one_short => &[Promise::Parents],
            _ if place != Place::End(0) || meaning == Meaning::Symmetric => return false,
            (Kind::Tree, _) => &[],
            (_, Meaning::Connected) => &[Promise::Connected],
            (_, Meaning::Loops) => &[Promise::NoLoops],
            (_, Meaning::RepeatedEdges | Meaning::OneEdge) => &[Promise::NoRepeatedEdges],
            (_, Meaning::Simple) => &[Promise::NoLoops, Promise::NoRepeatedEdges],
            (_, Meaning::Acyclic) => &[Promise::Acyclic],
            _ => return false,
        };
        let make = |draft: &mut Draft, is_directed: bool| {
            let graph = draft.item_mut(id)?;
            graph.notes.clear();
            if is_directed && graph.kind == (Kind::Graph { is_directed: false }) {
                graph.kind = Kind::Graph { is_directed };
            }
            promise(draft, id, promises)
        };
        self.attempt(|draft| make(draft, is_directed))
            || !is_directed && self.attempt(|draft| make(draft, true))
    }
}
