//! Narrows a draft until the judge accepts its inputs, by finding what the refused ones share.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use super::candidates::candidates;
use super::changes::{CHANCE, Change};
use super::{
    Answer, LONGEST_SAMPLE, MOST_CANDIDATES, Probe, Prober, SEED, inputs, least_variety, reads,
    small_inputs, variety,
};
use crate::error::Cancellable;
use crate::infer::draft::{Draft, Origin};
use crate::spec::{Plan, Strictness};

const MOST_ROUNDS: usize = 6;
/// How many of the best changes are tried on new inputs in one round.
const MOST_TRIES: usize = 4;
/// How many more inputs test a rule that has little support.
const PROOFS: usize = 8;
const MUTATIONS: u64 = 100;
/// With this share of its inputs accepted, a draft has few rules left to find.
const ENOUGH: f64 = 0.75;

/// Inputs of one draft, by what the judge said.
#[derive(Default)]
struct Batch {
    accepted: Vec<String>,
    refused: Vec<String>,
}

impl Batch {
    fn len(&self) -> usize {
        self.accepted.len() + self.refused.len()
    }

    fn share(&self) -> f64 {
        self.accepted.len() as f64 / self.len().max(1) as f64
    }
}

impl Prober<'_> {
    /// Judges `count` inputs in each round. What a change excludes stays as a doubtful step.
    pub fn narrow(&mut self, draft: &mut Draft, count: usize, origin: &Origin) -> Cancellable<()> {
        let mut batch = self.batch(draft, count)?;
        for _ in 0..MOST_ROUNDS {
            if batch.refused.is_empty() || self.is_spent() {
                break;
            }
            let mut better = None;
            for (change, _) in self.explanations(draft, &batch, origin) {
                let mut narrower = draft.clone();
                change.apply(&mut narrower, origin, CHANCE);
                let next = self.batch(&narrower, count)?;
                // A draft with few inputs left is no gain, however many of them are legal.
                let is_varied = 2 * next.len() >= batch.len();
                let gain = next.share() - batch.share();
                let removed = gain / (1.0 - batch.share());
                let is_better = match change {
                    // These fit by chance most easily, as they exclude half of all inputs.
                    Change::Divisors(..) => gain > 0.1 && removed > 0.3,
                    _ => gain > 0.1 || (gain > 0.0 && change.is_rule()),
                };
                let needs_proof = matches!(change, Change::Divisors(..)) || gain <= 0.1;
                if is_varied
                    && is_better
                    && (!needs_proof || self.refuses_all_between(draft, &narrower)?)
                {
                    better = Some((narrower, next));
                    break;
                }
            }
            let Some(better) = better else { break };
            (*draft, batch) = better;
        }
        Ok(())
    }

    /// Finds rules from inputs that differ little from a sample. These mostly break one rule at a
    /// time, so it works even where the judge refuses every generated input.
    pub fn narrow_by_mutations(&mut self, draft: &mut Draft, count: usize) -> Cancellable<()> {
        if self.accepted_share(draft, count)? >= ENOUGH {
            return Ok(());
        }
        let mut batch = self.judged(self.mutations(draft, 0..MUTATIONS))?;
        batch.accepted.extend(self.batch(draft, count)?.accepted);
        for round in 1..=MOST_ROUNDS as u64 {
            let mut better = None;
            for (change, is_exact) in self.explanations(draft, &batch, &Origin::Samples) {
                let mut narrower = draft.clone();
                change.apply(&mut narrower, &Origin::Samples, CHANCE);
                let Some(spec) = narrower.spec(&[]).filter(|_| is_exact) else {
                    continue;
                };
                let mut proofs = self.mutations(draft, round * MUTATIONS..(round + 4) * MUTATIONS);
                proofs.retain(|text| !reads(&spec, text) && !batch.refused.contains(text));
                proofs.truncate(PROOFS);
                let proofs = self.judged(proofs)?;
                let is_proven = proofs.accepted.is_empty() && proofs.refused.len() >= PROOFS / 2;
                batch.accepted.extend(proofs.accepted);
                if is_proven && variety(&narrower) >= least_variety(variety(draft)) {
                    batch.refused.retain(|text| reads(&spec, text));
                    better = Some(narrower);
                    break;
                }
            }
            let Some(better) = better else { break };
            *draft = better;
        }
        Ok(())
    }

    pub fn accepted_share(&mut self, draft: &Draft, count: usize) -> Cancellable<f64> {
        Ok(self.batch(draft, count)?.share())
    }

    fn mutations(&self, draft: &Draft, numbers: Range<u64>) -> Vec<String> {
        let Some(spec) = draft.spec(&[]) else {
            return Vec::new();
        };
        let samples = self.short_samples();
        let read = |text: &String| spec.read(text.as_bytes(), Strictness::AnySpacing).ok();
        let originals = Vec::from_iter(samples.iter().filter_map(read));
        let made = numbers.filter_map(|number| Some(spec.mutate(&originals, SEED, number)?.1));
        let mut seen = HashSet::new();
        made.filter(|text| text.len() <= LONGEST_SAMPLE && seen.insert(text.clone()))
            .collect()
    }

    fn batch(&mut self, draft: &Draft, count: usize) -> Cancellable<Batch> {
        self.judged(small_inputs(draft, count))
    }

    fn judged(&mut self, texts: Vec<String>) -> Cancellable<Batch> {
        let mut batch = Batch::default();
        for (answer, text) in self.ask_all(&texts)?.into_iter().zip(texts) {
            match answer {
                Answer::Accepted => batch.accepted.push(text),
                Answer::Refused(_) => batch.refused.push(text),
                Answer::Unknown => {}
            }
        }
        Ok(batch)
    }

    /// Whether the judge accepts none of some new inputs that only the wider draft allows.
    fn refuses_all_between(&mut self, wider: &Draft, narrower: &Draft) -> Cancellable<bool> {
        let numbers = (Plan::OPENING + 1..).filter(|&number| Plan::of(number).is_tiny());
        let (mut between, spec) = (inputs(wider, numbers.take(80), 80), narrower.spec(&[]));
        between.retain(|text| spec.as_ref().is_some_and(|spec| !reads(spec, text)));
        // The shortest are the least likely to break another rule too.
        between.sort_by_key(String::len);
        between.truncate(PROOFS);
        Ok(!self.ask_all(&between)?.contains(&Answer::Accepted))
    }

    /// The changes that keep the samples and exclude mostly refused inputs, the best first.
    /// With each, whether it excludes no accepted input.
    fn explanations(&self, draft: &Draft, batch: &Batch, origin: &Origin) -> Vec<(Change, bool)> {
        let (mut scored, mut texts) = (Vec::new(), vec![draft.text(&[])]);
        let samples = Probe::read_all(draft, self.short_samples());
        for (change, _) in candidates(draft, &samples)
            .into_iter()
            .take(MOST_CANDIDATES)
        {
            let mut narrower = draft.clone();
            change.apply(&mut narrower, origin, CHANCE);
            let text = narrower.text(&[]);
            if texts.contains(&text) || (self.cancelled)() {
                continue;
            }
            texts.push(text);
            let keeps_samples = |spec: &_| self.samples.iter().all(|it| reads(spec, it));
            let Some(spec) = narrower.spec(&[]).filter(keeps_samples) else {
                continue;
            };
            let excluded = |texts: &[String]| texts.iter().filter(|it| !reads(&spec, it)).count();
            let gained = excluded(&batch.refused);
            let lost = if gained > 0 {
                excluded(&batch.accepted)
            } else {
                0
            };
            if gained > 2 * lost {
                let is_exact_rule = lost == 0 && change.is_rule();
                scored.push((
                    Reverse((is_exact_rule, gained - 2 * lost)),
                    change,
                    lost == 0,
                ));
            }
        }
        scored.sort_by_key(|(score, ..)| *score);
        // Where nearly all is refused, many rules fit by chance. They must not crowd out the bounds.
        let (rules, others): (Vec<_>, Vec<_>) = scored.into_iter().partition(|it| it.0.0.0);
        let best = (rules.into_iter().take(MOST_TRIES)).chain(others.into_iter().take(2));
        best.map(|(_, change, is_exact)| (change, is_exact))
            .collect()
    }
}
