//! Gives the slots that no name took to the lists, the queries and the lines that they belong to.

use super::super::read::Group;
use super::binding::Binding;
use super::names::{Binder, REACH};
use super::slots::{Place, Slot};
use crate::spec::Expr;
use std::ops::Range;

impl Binder<'_> {
    /// A list of a few values may lie in as many single slots.
    pub(super) fn spread(&self, binding: &mut Binding) {
        let (outline, all) = (&self.reading.outline, &self.slots.all);
        for (at, value) in outline.values.iter().enumerate() {
            let rows = value.group.and_then(|it| outline.groups[it].rows.as_ref());
            let (Some(Expr::Constant(count)), &[first]) =
                (value.count.as_ref().or(rows), &binding.of_values[at][..])
            else {
                continue;
            };
            let is_free = |&it: &usize| {
                !binding.is_named(it)
                    && all[it].place == Place::Single
                    && all[it].path == all[first].path
            };
            if all[first].place == Place::Single && !value.is_text {
                let others = (first + 1..all.len()).take_while(is_free);
                let others = Vec::from_iter(others.take((count.units.clamp(1, 99) - 1) as usize));
                binding.of_values[at].extend(others);
            }
        }
    }

    /// A kind of query that got no names takes those of another kind with as many values.
    pub(super) fn share_among_options(&self, binding: &mut Binding) {
        let all = Vec::from_iter(self.slots.all.iter().enumerate());
        let options =
            Vec::from_iter(all.chunk_by(|a, b| a.1.path == b.1.path && a.1.line == b.1.line));
        for own in &options {
            // A few small values are codes, which have bounds of their own.
            let is_code = |it: &(usize, &Slot)| {
                it.1.tokens.len() > 2
                    && it
                        .1
                        .tokens
                        .iter()
                        .all(|it| matches!(it.integer(), Some(-1..=1)))
            };
            if own.iter().all(is_code) {
                continue;
            }
            let is_named =
                |option: &[(usize, &Slot)]| option.iter().any(|it| binding.is_named(it.0));
            let twin = options
                .iter()
                .find(|it| it[0].1.line == own[0].1.line && it.len() == own.len() && is_named(it));
            for ((slot, _), (other, _)) in own
                .iter()
                .zip(twin.filter(|_| !is_named(own)).copied().unwrap_or_default())
            {
                (binding.of_values.iter_mut().filter(|it| it.contains(other)))
                    .for_each(|it| it.push(*slot));
            }
        }
    }

    /// The group of each line, if it has its own: the pairing in order that fits best.
    fn pairs(
        &self,
        binding: &Binding,
        groups: Range<usize>,
        lines: &[&Slot],
    ) -> Vec<Option<usize>> {
        let fit = |group: &Group, line: &Slot| {
            let counts = [
                self.is_counted(binding, group.rows.as_ref(), &[line.rows.as_ref()]),
                self.is_counted(
                    binding,
                    group.count.as_ref(),
                    &[Some(&line.count), line.rows.as_ref()],
                ),
            ];
            let is_blank = group.words.is_empty()
                && group.count.is_none()
                && group.rows.is_none()
                && !group.is_text;
            let agreement: i32 = counts
                .iter()
                .flatten()
                .map(|&it| if it { 3 } else { -2 })
                .sum();
            4 + agreement - i32::from(is_blank) - i32::from(group.is_text && !line.is_word)
        };
        // The best pairing of the groups so far with each number of first lines.
        let mut best = Vec::from_iter((0..=lines.len()).map(|count| (0, vec![None; count])));
        for at in groups {
            let before = best.clone();
            for (place, line) in lines.iter().enumerate() {
                let paired = (
                    before[place].0 + fit(&self.reading.outline.groups[at], line),
                    &before[place].1,
                    Some(at),
                );
                let (score, pairs, own) = if paired.0 > best[place].0 {
                    paired
                } else {
                    (best[place].0, &best[place].1, None)
                };
                if score > best[place + 1].0 {
                    best[place + 1] = (score, [&pairs[..], &[own]].concat());
                }
            }
        }
        best.pop().unwrap_or_default().1
    }

    /// A group with no names gets the lines that lie between those of its neighbours.
    pub(super) fn place_groups(&self, binding: &mut Binding) {
        let (outline, all) = (&self.reading.outline, &self.slots.all);
        let named = |group| {
            Vec::from_iter(
                outline
                    .values_in(group)
                    .flat_map(|it| &binding.of_values[it])
                    .map(|&it| all[it].line),
            )
        };
        let mut lines = Vec::from_iter((0..outline.groups.len()).map(named));
        let mut group = 0;
        while group < lines.len() {
            let end = (group..lines.len())
                .find(|&it| !lines[it].is_empty())
                .unwrap_or(lines.len());
            let from = lines[..group].iter().flatten().max().map_or(0, |&it| it);
            let to = lines
                .get(end)
                .and_then(|it| it.iter().min())
                .map_or(usize::MAX, |&it| it);
            let mut free = Vec::from_iter(all.iter().filter(|it| from < it.line && it.line < to));
            free.dedup_by_key(|it| it.line);
            free.truncate(REACH);
            let mut last = group.checked_sub(1);
            for (slot, own) in free.iter().zip(self.pairs(binding, group..end, &free)) {
                last = own.or(last);
                if own.is_none() && !lines.is_empty() && slot.rows.is_some() {
                    binding.score -= 0.6;
                }
                if let Some(own) = last.or((group < end).then_some(group)) {
                    lines[own].push(slot.line);
                }
            }
            group = end + 1;
        }
        let slots_on = |lines: &Vec<usize>| {
            (0..all.len())
                .filter(|&it| lines.contains(&all[it].line))
                .collect()
        };
        binding.of_groups = lines.iter().map(slots_on).collect();
        binding.is_whole = !lines.is_empty()
            && all
                .iter()
                .all(|it| lines.iter().flatten().any(|&line| line == it.line));
        for (at, group) in outline.groups.iter().enumerate() {
            let Some(own) = binding.of_groups[at].last().map(|&it| &all[it]) else {
                // Rows that the statement counts are missing, unless they are the tests or were named twice.
                let counters = group
                    .rows
                    .as_ref()
                    .and_then(|it| self.counters(binding, it));
                if counters.is_some_and(|it| it.iter().any(|&it| !all[it].is_size)) {
                    (binding.score, binding.is_whole) = (binding.score - 1.0, false);
                }
                continue;
            };
            let (count, rows) = (Some(&own.count), own.rows.as_ref());
            let mut agreements = vec![self.is_counted(binding, group.rows.as_ref(), &[rows])];
            if outline
                .values_in(at)
                .all(|it| binding.of_values[it].is_empty())
            {
                agreements.push(self.is_counted(
                    binding,
                    group.count.as_ref(),
                    &[count, rows.filter(|_| group.rows.is_none())],
                ));
                binding.score += agreements
                    .iter()
                    .flatten()
                    .map(|&it| if it { 2.0 } else { -1.0 })
                    .sum::<f32>();
            }
            let unnamed = binding.of_groups[at]
                .iter()
                .filter(|&&it| !binding.is_named(it))
                .count();
            if unnamed < binding.of_groups[at].len() {
                binding.score -= 0.3 * unnamed as f32;
            }
            for value in outline
                .values_in(at)
                .map(|it| &outline.values[it])
                .filter(|_| !own.is_word)
            {
                let counts = Vec::from_iter(
                    binding.of_groups[at]
                        .iter()
                        .map(|&it| Some(&all[it].count))
                        .chain([rows]),
                );
                agreements.push(self.is_counted(binding, value.count.as_ref(), &counts));
            }
            binding.is_whole &= !agreements.contains(&Some(false));
        }
    }
}
