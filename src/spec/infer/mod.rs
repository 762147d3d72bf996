//! Infers a spec from sample inputs: the shortest description wins.
//!
//! `search` grows `shape`s, which say only how lines and tokens are counted. `describe` turns a
//! shape and what it met in the samples into the text of a spec, and prices that text in bits.

mod describe;
mod sample;
mod search;
mod shape;

use super::{Generator, Spec, Strictness};
use sample::Sample;

pub struct Inferred {
    /// A whole spec, or as much of one as could be found.
    pub text: String,
    /// The sample and the line, from 0, that nothing explains.
    pub unexplained: Option<(usize, usize)>,
}

pub fn infer(texts: &[&str]) -> Inferred {
    let samples: Vec<Sample> = texts.iter().map(|text| Sample::new(text)).collect();
    let found = search::search(&samples);
    // The guesses are checked by the real reader and generator, and dropped if they do not hold.
    let is_sound = |text: &String| {
        Spec::parse(text).is_ok_and(|spec| {
            texts
                .iter()
                .all(|sample| spec.read(sample.as_bytes(), Strictness::AnySpacing).is_ok())
                && Generator::new(spec, false).is_ok()
        })
    };
    let drafts = found
        .whole
        .iter()
        .take(3)
        .flat_map(|shapes| [(shapes, true), (shapes, false)]);
    match drafts
        .filter_map(|(shapes, is_bold)| describe::text(shapes, &samples, is_bold))
        .find(is_sound)
    {
        Some(text) => Inferred {
            text,
            unexplained: None,
        },
        None => Inferred {
            text: describe::text(&found.part, &samples, true).unwrap_or_default(),
            unexplained: Some(found.stuck_at),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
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
                    prop_assert!(Spec::parse(&inferred.text).unwrap().read(sample.as_bytes(), Strictness::Exact).is_ok());
                },
            }
        }
    }
}
