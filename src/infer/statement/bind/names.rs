//! Gives each name of the statement its slot, by its place in the layout and by the samples' values.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::super::read::{Claim, Formula, Measure, Reading, Says, terms};
use super::binding::Binding;
use super::slots::{Count, PROBE, Place, Slot, Slots};
use crate::infer::draft::formula;
use crate::spec::Expr;

/// So many partial bindings go on after each name.
const BEAM: usize = 16;
/// A name is tried in so many slots after the last one that was taken, and in all before it.
pub(super) const REACH: usize = 40;
/// What it is worth that a name with bounds gets a slot.
const BOUND: f32 = 4.0;
/// Two bindings whose scores are closer than this are equally good.
const MARGIN: f32 = 0.2;

/// A value, the place of one of its checks, and the slots of the names in that.
type Check = (usize, usize, Vec<usize>);

pub(super) struct Binder<'a> {
    pub reading: &'a Reading,
    pub slots: &'a Slots<'a>,
    /// For each value, the comparisons in which it is the last to be bound.
    checks: Vec<Vec<&'a Claim>>,
    /// Whether the samples keep each check that was made so far.
    kept: RefCell<BTreeMap<Check, bool>>,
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
        let mut doubtful = BTreeSet::new();
        for rival in beam.iter().filter(|it| it.score > best.score - MARGIN) {
            for (at, _) in values
                .iter()
                .enumerate()
                .filter(|(_, it)| it.group.is_none())
            {
                if rival.of_values[at] != best.of_values[at] && !rival.of_values[at].is_empty() {
                    doubtful.insert(at);
                }
            }
        }
        for at in doubtful {
            let lost = std::mem::take(&mut best.of_values[at]).len();
            // A layout with two lists must not lose to one that makes the second some numbers.
            if !values[at].is_indexed {
                best.score -= BOUND * lost as f32;
            }
        }
        binder.spread(&mut best);
        binder.share_among_options(&mut best);
        binder.place_groups(&mut best);
        let is_repeated = |it: &Slot| !it.path.is_empty() || it.rows.is_some();
        if let [first, rest @ ..] = &slots.all[..]
            && reading.outline.counts_tests
            && !(first.is_size && rest.iter().all(is_repeated))
        {
            best.score -= 2.0;
        }
        best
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
    pub(super) fn counters(&self, binding: &Binding, count: &Formula) -> Option<Vec<usize>> {
        let named = terms(count).into_iter().filter(|it| !it.name.is_position());
        let slots = named.map(|term| {
            let value = *self.reading.outline.find_in_any_case(&term.name).first()?;
            binding.of_values.get(value)?.first().copied()
        });
        slots.collect()
    }

    /// Whether the slot is counted as the statement says. `None` if that is not known.
    pub(super) fn is_counted(
        &self,
        binding: &Binding,
        count: Option<&Formula>,
        by: &[Option<&Count>],
    ) -> Option<bool> {
        let counters = self.counters(binding, count?)?;
        if let Expr::Constant(count) = count? {
            return by
                .iter()
                .flatten()
                .any(|it| it.slots.is_empty() && it.probed == count.whole())
                .then_some(true);
        }
        (!counters.is_empty()).then_some(())?;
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
            (true, if value.is_bounded { BOUND } else { 1.5 }),
            (is_named, if value.group.is_some() { 0.1 } else { 2.0 }),
            (
                is_list
                    && own.is_many()
                    && !(value.is_text
                        && own.place == Place::List
                        && value.count.is_some()
                        && own.count.slots.is_empty()),
                1.0,
            ),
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
            ((value.is_text || value.has_length) && own.is_word, 1.5),
            (value.is_text && !own.is_word, -1.0),
            // The name of a list is not that of its first value.
            (
                self.slots.all.get(slot + 1).is_some_and(|it| {
                    it.line == own.line
                        && it.place == Place::List
                        && it.count.probed.is_none()
                        && it.count.slots.is_empty()
                        && !it.is_word
                }),
                -2.5,
            ),
            (
                own.is_code()
                    && self
                        .slots
                        .all
                        .iter()
                        .any(|it| it.line == own.line && it.path != own.path),
                -1.0,
            ),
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
}
