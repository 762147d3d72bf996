//! Infers a draft from sample inputs: the shortest description wins.
//!
//! `search` grows `shape`s, which say only how lines and tokens are counted. `describe` turns a
//! shape and what it met in the samples into a draft, and prices it in bits.

mod describe;
mod proposal;
mod sample;
mod search;
mod shape;

use super::draft::Draft;
pub use proposal::Proposal;
pub use sample::Sample;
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
        .find(|draft| draft.is_sound(texts))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Strictness;
    use proptest::prelude::*;

    fn sample() -> impl Strategy<Value = String> {
        let tokens = [
            "0",
            "1",
            "2",
            "3",
            "-1",
            "007",
            "2.5",
            "ab",
            "\"\\",
            "#.",
            "é",
            "9999999999999999999",
        ];
        let line = prop::collection::vec(prop::sample::select(tokens.to_vec()), 0..4)
            .prop_map(|line| line.join(" ") + "\n");
        prop::collection::vec(line, 1..5).prop_map(|lines| lines.concat())
    }

    proptest! {
        #![proptest_config(crate::seeded(20))]

        #[test]
        fn any_samples_get_a_spec_that_reads_them_or_a_place_in_them(samples in prop::collection::vec(sample(), 1..3)) {
            let inferred = infer(&Vec::from_iter(samples.iter().map(String::as_str)));
            match inferred.unexplained {
                Some((sample, line)) => prop_assert!(line <= samples[sample].lines().count()),
                None => for sample in &samples {
                    prop_assert!(inferred.draft.spec(&[]).unwrap().read(sample.as_bytes(), Strictness::Exact).is_ok());
                },
            }
        }
    }
}
