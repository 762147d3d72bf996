//! What an observed build says of one run. It runs the user's code, so nothing in it is trusted.

const MARK: &[u8] = b"\0crosscheck\0seen";
const CONSTANT_LEFT: u64 = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// How many blocks it entered, in all.
    pub steps: u64,
    /// Of the deepest recursion: bytes of stack in native code, and calls in Python.
    pub depth: u64,
    /// It was ended at the most steps that it was given.
    pub was_cut_short: bool,
    /// Each block that it reached, and how often.
    pub blocks: Vec<(u64, u64)>,
    pub comparisons: Vec<Comparison>,
}

/// All that one place in the code compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    pub site: u64,
    /// A bit each for less, equal, greater, and doubles that are nearly equal.
    pub results: u8,
    /// The closest two values that were not equal, unless it saw none.
    pub closest: [i64; 2],
    /// The first of the two is a constant of the program.
    pub has_constant: bool,
    /// The distance from zero of the largest value, but for a constant.
    pub largest: u64,
}

impl Comparison {
    pub const EQUAL: u8 = 2;
}

impl Trace {
    /// Finds the trace among what the program printed.
    pub(super) fn read(output: &[u8]) -> Option<Self> {
        let start = memchr::memmem::rfind(output, MARK)? + MARK.len();
        let (header, rest) = output[start..].as_chunks::<8>().0.split_first_chunk()?;
        let [steps, depth, was_cut_short, blocks, comparisons] = header.map(u64::from_le_bytes);
        let length = |count: u64, words| usize::try_from(count).ok()?.checked_mul(words);
        let (blocks, rest) = rest.split_at_checked(length(blocks, 2)?)?;
        let comparisons = rest.get(..length(comparisons, 5)?)?;
        let comparison = |words: &[[u8; 8]; 5]| {
            let [site, flags, left, right, largest] = words.map(u64::from_le_bytes);
            Comparison {
                site,
                results: (flags % CONSTANT_LEFT) as u8,
                closest: [left as i64, right as i64],
                has_constant: flags & CONSTANT_LEFT != 0,
                largest,
            }
        };
        let block = |words: &[[u8; 8]; 2]| words.map(u64::from_le_bytes).into();
        Some(Self {
            steps,
            depth,
            was_cut_short: was_cut_short != 0,
            blocks: blocks.as_chunks().0.iter().map(block).collect(),
            comparisons: comparisons.as_chunks().0.iter().map(comparison).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn output(words: &[u64]) -> Vec<u8> {
        let words = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
        [b"12\n", MARK, &words, b"34\n"].concat()
    }

    #[test]
    fn a_trace_is_found_in_the_middle_of_the_output() {
        let words = [9, 3, 0, 1, 1, 70, 9, 80, 17, -5i64 as u64, 6, 6];
        let trace = Trace::read(&output(&words)).unwrap();
        assert_eq!((trace.steps, trace.blocks), (9, vec![(70, 9)]));
        assert_eq!(trace.comparisons[0].closest, [-5, 6]);
        assert!(trace.comparisons[0].has_constant);
        assert_eq!(Trace::read(&output(&words[..11])), None);
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn a_trace_holds_no_more_than_was_printed(
            words in vec(prop_oneof![0..4u64, any::<u64>()], 0..30),
        ) {
            if let Some(trace) = Trace::read(&output(&words)) {
                prop_assert!(5 + 2 * trace.blocks.len() + 5 * trace.comparisons.len() <= words.len());
            }
        }
    }
}
