//! Infers a draft from sample inputs: the shortest description wins.
//!
//! `search` grows `shape`s, which say only how lines and tokens are counted. `describe` turns a
//! shape and what it met in the samples into a draft, and prices it in bits.

mod describe;
mod proposal;
mod sample;
mod search;
mod shape;

#[cfg(test)]
mod tests;

use super::draft::Draft;
pub use proposal::Proposal;
pub use sample::{Sample, Token, joined};
pub use shape::{Field, Length, Shape, Visit, Walk, line_shapes};

/// A statement is asked about so many of the layouts that the samples suggest.
const MOST_RIVALS: usize = 5;
/// A layout must agree this much better with a statement to go before a likelier one.
const LEAD: f32 = 0.9;

/// What a statement knows about the layout.
pub trait Guide {
    fn proposals(&self, samples: &[Sample]) -> Vec<Proposal>;
    /// The higher, the better the draft agrees with it.
    fn agreement(&self, draft: &Draft, samples: &[Sample]) -> f32;
    /// Says which tokens of digits are strings, and which are numbers. False if the draft has them right.
    fn mark_digits(&self, draft: &Draft, samples: &mut [Sample]) -> bool;
}

pub struct Layout {
    /// A whole draft, or as much of one as could be found.
    pub draft: Draft,
    /// The sample and the line, from 0, that nothing explains.
    pub unexplained: Option<(usize, usize)>,
}

#[cfg(test)]
pub fn infer(texts: &[&str]) -> Layout {
    let samples = Vec::from_iter(texts.iter().map(|text| Sample::new(text)));
    infer_with(texts, &samples, &[], None)
}

/// The first proposal that reads every sample wins over what the samples alone suggest.
/// A statement chooses among all these, and its own proposals.
pub fn infer_with(
    texts: &[&str],
    samples: &[Sample],
    proposals: &[Proposal],
    guide: Option<&dyn Guide>,
) -> Layout {
    let found = search::search(samples);
    if let Some(draft) = guide.and_then(|it| guided(texts, samples, proposals, &found.whole, it)) {
        return Layout {
            draft,
            unexplained: None,
        };
    }
    // The guesses are checked by the real reader and generator, and dropped if they do not hold.
    let drafts = (proposals.iter())
        .flat_map(|proposal| proposal.candidates(&found.whole))
        .chain(found.whole.iter().take(3))
        .flat_map(|shapes| [(shapes, true), (shapes, false)]);
    match drafts
        .filter_map(|(shapes, is_bold)| describe::draft(shapes, samples, is_bold))
        .find_map(|draft| sound(draft, texts))
    {
        Some(draft) => Layout {
            draft,
            unexplained: None,
        },
        None => Layout {
            draft: describe::draft(&found.part, samples, true).unwrap_or_default(),
            unexplained: Some(found.stuck_at),
        },
    }
}

fn guided(
    texts: &[&str],
    samples: &[Sample],
    proposals: &[Proposal],
    found: &[Vec<Shape>],
    guide: &dyn Guide,
) -> Option<Draft> {
    let stated = guide.proposals(samples);
    let all = (proposals.iter().flat_map(|it| it.candidates(found)))
        .chain(found.iter().take(MOST_RIVALS))
        .chain(stated.iter().flat_map(|it| it.candidates(found)));
    let describe = |shapes, samples: &[Sample]| {
        let mut drafts = [true, false]
            .into_iter()
            .filter_map(|is_bold| describe::draft(shapes, samples, is_bold));
        drafts.find_map(|draft| sound(draft, texts))
    };
    let (mut seen, mut best) = (Vec::new(), None::<(f32, &[Shape], Draft)>);
    for shapes in all {
        let is_new = !seen.contains(&shapes);
        seen.push(shapes);
        let Some(draft) = is_new
            .then(|| describe::draft(shapes, samples, true))
            .flatten()
        else {
            continue;
        };
        let agreement = guide.agreement(&draft, samples);
        if best.as_ref().is_none_or(|it| agreement > it.0 + LEAD) {
            best = describe(shapes, samples)
                .map(|it| (agreement, &shapes[..], it))
                .or(best);
        }
    }
    let (_, shapes, draft) = best?;
    let mut marked = samples.to_vec();
    let redone = guide
        .mark_digits(&draft, &mut marked)
        .then(|| describe(shapes, &marked));
    redone.flatten().or(Some(draft))
}

/// The draft, without those promises that no generated input could keep along with the others.
fn sound(mut draft: Draft, texts: &[&str]) -> Option<Draft> {
    if draft.is_sound(texts) {
        return Some(draft);
    }
    let mut rules = Vec::new();
    draft.for_each_item(|item| rules.extend(item.rules.drain(..).map(|rule| (item.id, rule))));
    (!rules.is_empty() && draft.is_sound(texts)).then_some(())?;
    for (id, rule) in rules {
        draft.item_mut(id)?.rules.push(rule);
        if !draft.is_sound(texts) {
            draft.item_mut(id)?.rules.pop();
        }
    }
    Some(draft)
}
