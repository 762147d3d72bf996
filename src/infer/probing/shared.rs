//! Finds the usual rules that all the samples keep, and weighs whether that is a coincidence.

use super::candidates::{Share, candidates};
use super::changes::Change;
use super::extent::{most_tokens, open_ranges, seen};
use super::{FEW_TOKENS, LONGEST_SAMPLE, MOST_CANDIDATES, Probe, SEED, reads, small_inputs};
use crate::infer::draft::{Draft, End, Origin, Range};
use crate::spec::{Expr, Generator, Spec};

const MOST_RULES: usize = 10;
/// How many inputs show whether a rule excludes anything.
const TRIED: usize = 32;
/// Samples are not drawn at random, so they count for less than so many independent draws.
const INDEPENDENCE: f64 = 0.8;

/// One bit for each input of a list.
type Mask = u64;

struct Rule {
    change: Change,
    share: Share,
    /// The random inputs, and the generator's own, that keep it.
    random: Mask,
    generated: Mask,
}

/// Adds each rule that has at least this chance of being real.
pub fn keep_shared_rules(draft: &mut Draft, samples: &[&str], least_chance: f64) {
    let mut samples = samples.to_vec();
    samples.sort_by_key(|text| text.len());
    let short = Vec::from_iter(samples.iter().filter(|it| it.len() <= LONGEST_SAMPLE));
    let probes = Probe::read_all(draft, short.iter().map(|it| it.to_string()).collect());
    let mut kept = Vec::new();
    let all = candidates(draft, &probes).into_iter().take(MOST_CANDIDATES);
    for (change, share) in all.filter(|it| it.1.at_most() >= least_chance && !short.is_empty()) {
        let keeps_samples = |spec: &Spec| short.iter().all(|text| reads(spec, text));
        let spec = changed(draft, &change, 0.0).spec(&[]).filter(keeps_samples);
        kept.extend(spec.map(|spec| (change, share, spec)));
    }
    if kept.is_empty() {
        return;
    }
    let (random, generated) = (random_inputs(draft), small_inputs(draft, TRIED));
    let mut rules = Vec::from_iter(kept.into_iter().map(|(change, share, spec)| Rule {
        change,
        share,
        random: mask(&random, |text| reads(&spec, text)),
        generated: mask(&generated, |text| reads(&spec, text)),
    }));
    let (mut random, mut generated) = (mask(&random, |_| true), mask(&generated, |_| true));
    let least_variety = least_variety(generated.count_ones() as usize);
    for _ in 0..MOST_RULES {
        rules.retain(|rule| generated & !rule.generated != 0);
        let chances = rules.iter().map(|it| it.chance(random, short.len()));
        let best = chances.enumerate().min_by(|a, b| b.1.total_cmp(&a.1));
        let Some((best, chance)) = best.filter(|(_, chance)| *chance >= least_chance) else {
            break;
        };
        let rule = rules.remove(best);
        let narrower = changed(draft, &rule.change, (1.0 - chance).clamp(0.2, 0.7) as f32);
        if narrower.is_sound(&samples) && variety(&narrower) >= least_variety {
            *draft = narrower;
            random &= rule.random;
            // Once no input is left, there is no telling what a further rule would exclude.
            generated = Some(generated & rule.generated)
                .filter(|it| *it != 0)
                .unwrap_or(generated);
        }
    }
}

impl Share {
    fn at_most(self) -> f64 {
        match self {
            Self::Of(_) => 1.0,
            Self::Habit(share) => share,
        }
    }
}

impl Rule {
    /// That it is real. `among` are the random inputs that keep the rules taken so far.
    fn chance(&self, among: Mask, samples: usize) -> f64 {
        let share = match self.share {
            Share::Habit(share) => return share,
            Share::Of(share) => share,
        };
        let [keeping, all] = [among & self.random, among].map(|it| f64::from(it.count_ones()));
        let coincidence = ((keeping + 1.0) / (all + 1.0)).powf(INDEPENDENCE * samples as f64);
        share / (share + (1.0 - share) * coincidence)
    }
}

fn mask(texts: &[String], test: impl Fn(&str) -> bool) -> Mask {
    (texts.iter()).fold(0, |mask, text| mask << 1 | Mask::from(test(text)))
}

fn changed(draft: &Draft, change: &Change, chance: f32) -> Draft {
    let mut draft = draft.clone();
    change.apply(&mut draft, &Origin::Samples, chance);
    draft
}

/// Uniform inputs that are as large as the samples.
fn random_inputs(draft: &Draft) -> Vec<String> {
    let mut draft = draft.clone();
    for (place, range, _) in open_ranges(&draft).into_iter().filter(|it| it.2) {
        let ends = seen(&range, End::Low).zip(seen(&range, End::High));
        if let (Some(range), Some((low, high))) = (place.range_mut(&mut draft), ends) {
            *range = Range::new(Expr::int(low), Expr::int(high));
        }
    }
    let spec = draft
        .spec(&[])
        .filter(|_| most_tokens(&draft) <= FEW_TOKENS);
    let Some(generator) = spec.and_then(|spec| Generator::new(spec, true).ok()) else {
        return Vec::new();
    };
    let made = (1..=Mask::BITS).map_while(|number| generator.generate(SEED, number.into()));
    made.map(|(_, text)| text).collect()
}

/// How many different inputs the generator finds for it in its first tries.
pub fn variety(draft: &Draft) -> usize {
    small_inputs(draft, TRIED).len()
}

/// What a narrower draft must keep of a variety.
pub fn least_variety(variety: usize) -> usize {
    (variety * 3).div_ceil(4)
}
