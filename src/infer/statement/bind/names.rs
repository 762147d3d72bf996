//! Gives each name of the statement its slot, by its place in the layout and by the samples' values.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use super::super::read::{Claim, Formula, Group, Measure, Reading, Says, Term, Value, terms};
use super::slots::{Count, PROBE, Place, Quantity, Slot, Slots, Sum};
use crate::infer::draft::formula;
use crate::spec::{Expr, Op};

/// So many partial bindings go on after each name.
const BEAM: usize = 16;
/// A name is tried in so many slots after the last one that was taken, and in all before it.
const REACH: usize = 40;
/// Two bindings whose scores are closer than this are equally good.
const MARGIN: f32 = 0.2;

#[derive(Clone, Default)]
pub struct Binding {
    /// The slots of each value. `a_1, …, a_5` may have several.
    pub of_values: Vec<Vec<usize>>,
    /// The slots on the lines of each group.
    pub of_groups: Vec<Vec<usize>>,
    /// How well the layout agrees with the statement.
    pub score: f32,
    /// Each line of the draft is one that the statement describes, with the same counts.
    pub is_whole: bool,
}

struct Binder<'a> {
    reading: &'a Reading,
    slots: &'a Slots<'a>,
    /// For each value, the comparisons in which it is the last to be bound.
    checks: Vec<Vec<&'a Claim>>,
    kept: RefCell<BTreeMap<(usize, usize, Vec<usize>), bool>>,
}

impl Binding {
    pub fn find(reading: &Reading, slots: &Slots) -> Self {
        let values = &reading.outline.values;
        let mut binder = Binder {
            reading,
            slots,
            checks: vec![Vec::new(); values.len()],
            kept: RefCell::default(),
        };
        for claim in reading.claims.iter().filter(|it| {
            it.subject.is_sure && !it.subject.is_sum && !it.is_optional && it.subtask.is_none()
        }) {
            if let Some(last) = binder.values_in(claim).into_iter().max() {
                binder.checks[last].push(claim);
            }
        }
        let mut beam = vec![Self::default()];
        for value in 0..values.len() {
            beam = beam
                .iter()
                .flat_map(|it| binder.extensions(it, value))
                .collect();
            beam.sort_by(|a, b| b.score.total_cmp(&a.score));
            beam.truncate(BEAM);
        }
        let mut best = beam.remove(0);
        // A name that only formulas have is not bound by chance.
        for rival in beam.iter().filter(|it| it.score > best.score - MARGIN) {
            for (at, _) in values
                .iter()
                .enumerate()
                .filter(|(_, it)| it.group.is_none())
            {
                if rival.of_values[at] != best.of_values[at] && !rival.of_values[at].is_empty() {
                    best.of_values[at].clear();
                }
            }
        }
        binder.spread(&mut best);
        binder.share_among_options(&mut best);
        binder.place_groups(&mut best);
        best
    }

    pub fn is_named(&self, slot: usize) -> bool {
        self.of_values.iter().flatten().any(|&it| it == slot)
    }

    /// Each way to read the formula in slots: `x_i` may be both `x1` and `x2`.
    pub fn sums(&self, formula: &Formula, reading: &Reading, slots: &Slots) -> Vec<Sum> {
        match formula {
            Expr::Constant(value) => vec![Expr::Constant(*value)],
            Expr::Binary(op, sides) => {
                let [left, right] = [0, 1].map(|it| self.sums(&sides[it], reading, slots));
                (left
                    .into_iter()
                    .zip(right)
                    .take(1)
                    .map(|(a, b)| a.with(*op, b)))
                .collect()
            }
            Expr::Name(term) => {
                let values = reading.outline.find_in_any_case(&term.name);
                if let (Some(Expr::Binary(op, sides)), true) =
                    (reading.outline.spelled_out(&term.name), values.is_empty())
                    && let [Expr::Name(a), Expr::Name(b)] = *sides
                {
                    return self.sums(
                        &Expr::Name(a.into()).with(op, Expr::Name(b.into())),
                        reading,
                        slots,
                    );
                }
                let own = values.into_iter().flat_map(|value| {
                    let bound = self.of_values.get(value).into_iter().flatten();
                    bound.filter_map(move |&slot| {
                        measure(term, &reading.outline.values[value], slot, &slots.all[slot])
                    })
                });
                own.collect()
            }
        }
    }
}

fn measure(term: &Term, value: &Value, slot: usize, own: &Slot) -> Option<Sum> {
    let is_text = own.is_word && !own.is_digits() || value.is_text;
    let is_length = term.measure == Measure::Length
        || term.measure == Measure::Bars && (is_text || own.is_word);
    // `a_1` and `s_i` are parts of a value.
    let is_part = value.name.index != term.name.index
        && (!term.name.is_running() || is_text && !value.is_indexed && own.rows.is_none());
    let sum = Expr::Name(Quantity { slot, is_length });
    match term.measure {
        _ if is_part && !term.name.index.is_empty() => None,
        _ if is_length => Some(sum),
        _ if own.is_word && !own.is_digits() => None,
        Measure::Value => Some(sum),
        _ => Some(
            sum.clone()
                .with(Op::Max, Expr::int(0).with(Op::Subtract, sum)),
        ),
    }
}

impl Binder<'_> {
    fn values_in(&self, claim: &Claim) -> Vec<usize> {
        let Says::Bound(_, bound) = &claim.says else {
            return Vec::new();
        };
        let all = claim.subject.formulas.iter().chain([bound]).flat_map(terms);
        all.flat_map(|it| self.reading.outline.find_in_any_case(&it.name))
            .collect()
    }

    fn extensions(&self, binding: &Binding, value: usize) -> Vec<Binding> {
        let last = binding.of_values.iter().flatten().max().map_or(0, |&it| it);
        let free = (0..self.slots.all.len().min(last + REACH)).filter(|&it| !binding.is_named(it));
        let extend = |slot: Option<usize>| {
            let mut longer = binding.clone();
            longer.of_values.push(Vec::from_iter(slot));
            if let Some(slot) = slot {
                longer.score += self.fit(&longer, value, slot)
                    + self.order(&longer, value, slot)
                    + self.bounds(&longer, value, slot);
            }
            longer
        };
        free.map(Some).chain([None]).map(extend).collect()
    }

    /// The slots that a count names. `None` if some are not bound yet.
    fn counters(&self, binding: &Binding, count: &Formula) -> Option<Vec<usize>> {
        let named = terms(count).into_iter().filter(|it| !it.name.is_position());
        let slots = named.map(|term| {
            let value = *self.reading.outline.find_in_any_case(&term.name).first()?;
            binding.of_values.get(value)?.first().copied()
        });
        slots.collect()
    }

    /// Whether the slot is counted as the statement says. `None` if that is not known.
    fn is_counted(
        &self,
        binding: &Binding,
        count: Option<&Formula>,
        by: &[Option<&Count>],
    ) -> Option<bool> {
        let counters = self.counters(binding, count?).filter(|it| !it.is_empty())?;
        let probed = formula::convert(count?, &|_| Ok::<_, ()>(Expr::int(PROBE))).ok();
        let probed = probed.as_ref().and_then(formula::integer).filter(|_| {
            terms(count.unwrap_or(&Expr::int(0)))
                .iter()
                .all(|it| !it.name.is_position())
        });
        // "Up to line m + 1" counts the lines before them too.
        let is_equal = |own: Option<i128>| {
            probed.zip(own).is_none_or(|(said, own)| {
                said == own || own == PROBE && (1..4).contains(&(said - own))
            })
        };
        Some(
            by.iter()
                .flatten()
                .any(|by| counters.iter().all(|it| by.slots.contains(it)) && is_equal(by.probed)),
        )
    }

    /// How much the slot looks like the value.
    fn fit(&self, binding: &Binding, at: usize, slot: usize) -> f32 {
        let outline = &self.reading.outline;
        let (value, own) = (&outline.values[at], &self.slots.all[slot]);
        let rows = value.group.and_then(|it| outline.groups[it].rows.as_ref());
        let is_list = value.is_indexed || value.count.is_some();
        let is_fixed = matches!(value.count.as_ref().or(rows), Some(Expr::Constant(_)));
        let is_named = own
            .names
            .iter()
            .any(|it| it.eq_ignore_ascii_case(&value.label()));
        let counts = (outline.groups.iter().flat_map(|it| [&it.rows, &it.count]))
            .chain(outline.values.iter().map(|it| &it.count));
        let is_count = counts
            .flatten()
            .flat_map(terms)
            .any(|it| it.name == value.name)
            && !is_list;
        let agreement = |it: Option<bool>| it.map_or(0.0, |it| if it { 2.0 } else { -2.0 });
        let weighed = [
            (true, if value.is_bounded { 4.0 } else { 1.5 }),
            (is_named, if value.group.is_some() { 0.1 } else { 2.0 }),
            (is_list && own.is_many(), 1.0),
            (
                is_list && !own.is_many() && !is_fixed && !own.is_word,
                if own.path.is_empty() { -4.5 } else { -2.0 },
            ),
            (
                !is_list && !value.is_text && own.place == Place::List,
                if value.group.is_some() { -2.0 } else { -1.0 },
            ),
            (
                !is_list && rows.is_none() && own.rows.is_some() && !outline.has_tests,
                -1.0,
            ),
            (
                rows.is_some() && own.rows.is_none() && !is_fixed && own.path.is_empty(),
                -2.0,
            ),
            (
                value.count.is_some()
                    && !value.is_text
                    && rows.is_some()
                    && own.place == Place::Single
                    && !own.is_word,
                -1.0,
            ),
            ((is_count || value.is_amount) && own.is_size, 1.0),
            (
                is_count && !own.is_size && value.group.is_none() || own.tokens.is_empty(),
                -4.5,
            ),
            (value.is_text && own.is_word, 1.5),
            (value.is_text && !own.is_word, -1.0),
            (
                value.group.is_none()
                    && !is_list
                    && own.is_size
                    && value.label().eq_ignore_ascii_case("n"),
                0.25,
            ),
        ];
        let (lists, lines) = (Some(&own.count), own.rows.as_ref());
        weighed.iter().filter(|it| it.0).map(|it| it.1).sum::<f32>()
            + agreement(self.is_counted(binding, rows, &[lines]))
            + agreement(
                self.is_counted(
                    binding,
                    value.count.as_ref(),
                    &[lists, lines.filter(|_| rows.is_none())],
                )
                .filter(|&it| it || !own.is_word),
            )
    }

    /// How well the slot follows that of the name before.
    fn order(&self, binding: &Binding, at: usize, slot: usize) -> f32 {
        let (values, all) = (&self.reading.outline.values, &self.slots.all);
        let Some(group) = values[at].group else {
            let earlier = (0..at).filter(|&it| values[it].group.is_none());
            let later = earlier
                .flat_map(|it| &binding.of_values[it])
                .filter(|&&it| it > slot);
            let skipped = (0..slot)
                .filter(|&it| !binding.is_named(it) && !all[it].is_many() && !all[slot].is_many());
            return -0.3 * later.count() as f32 - 0.01 * skipped.count() as f32;
        };
        let before = (0..at)
            .rev()
            .find_map(|it| Some((values[it].group?, *binding.of_values[it].first()?)));
        let (groups, lines, next) = match before {
            Some((_, other)) if other > slot => return -5.0,
            Some((its, other)) => (group - its, all[slot].line - all[other].line, other + 1),
            None => (group + 1, all[slot].line, 0),
        };
        let starts_line = slot == 0 || all[slot - 1].line != all[slot].line;
        let by_lines = match (groups, lines) {
            (0, 0) if all[slot].path != all[next.max(1) - 1].path => -0.5,
            _ if groups == lines => 1.5,
            (_, 0) => -2.0,
            (0, _) => -0.7,
            _ if lines < groups => 0.7,
            _ => -0.5,
        };
        by_lines
            + if slot == next { 0.6 } else { 0.0 }
            + if groups > 0 && starts_line { 0.3 } else { 0.0 }
    }

    /// What it costs that the samples break the value's bounds.
    fn bounds(&self, binding: &Binding, value: usize, slot: usize) -> f32 {
        let is_broken = |&(at, claim): &(usize, &&Claim)| {
            let Says::Bound(op, bound) = &claim.says else {
                return false;
            };
            let involved = self
                .values_in(claim)
                .into_iter()
                .flat_map(|it| binding.of_values[it].clone());
            let mut kept = self.kept.borrow_mut();
            !*kept
                .entry((value, at, involved.collect()))
                .or_insert_with(|| {
                    let sums = |it| binding.sums(it, self.reading, self.slots);
                    let (lefts, rights) = (
                        Vec::from_iter(claim.subject.formulas.iter().flat_map(sums)),
                        sums(bound),
                    );
                    lefts
                        .iter()
                        .all(|left| rights.len() != 1 || self.slots.keep(left, *op, &rights[0]))
                })
        };
        let (own, named) = (&self.slots.all[slot], &self.reading.outline.values[value]);
        let is_number = |claim: &&Claim| {
            let mut all = claim.subject.formulas.iter().flat_map(terms);
            all.any(|it| it.measure == Measure::Value && it.name.base == named.name.base)
        };
        let is_unfit = own.is_word
            && !own.is_digits()
            && !named.is_text
            && self.checks[value].iter().any(is_number);
        let broken = self.checks[value]
            .iter()
            .enumerate()
            .filter(is_broken)
            .count();
        -4.5 * (broken.min(2) + usize::from(is_unfit)) as f32
    }

    /// A list of a few values may lie in as many single slots.
    fn spread(&self, binding: &mut Binding) {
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
    fn share_among_options(&self, binding: &mut Binding) {
        let all = Vec::from_iter(self.slots.all.iter().enumerate());
        let options =
            Vec::from_iter(all.chunk_by(|a, b| a.1.path == b.1.path && a.1.line == b.1.line));
        for own in &options {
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
    fn place_groups(&self, binding: &mut Binding) {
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
                agreements.push(self.is_counted(binding, group.count.as_ref(), &[count, rows]));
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
