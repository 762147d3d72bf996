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
pub use sample::{Sample, joined};
pub use shape::{Field, Length, Shape};

pub struct Layout {
    /// A whole draft, or as much of one as could be found.
    pub draft: Draft,
    /// The sample and the line, from 0, that nothing explains.
    pub unexplained: Option<(usize, usize)>,
}

#[cfg(test)]
pub fn infer(texts: &[&str]) -> Layout {
    let samples = Vec::from_iter(texts.iter().map(|text| Sample::new(text)));
    infer_with(texts, &samples, &[])
}

/// The first proposal that reads every sample wins over what the samples alone suggest.
pub fn infer_with(texts: &[&str], samples: &[Sample], proposals: &[Proposal]) -> Layout {
    let found = search::search(samples);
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
