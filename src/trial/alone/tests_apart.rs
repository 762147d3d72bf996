//! Finds state that leaks between the tests of one input, by running each test as an input of its own.

use super::Finding;
use crate::blob::Blob;
use crate::error::{Cancellable, Error, IsCancelled};
use crate::exec::Outcome;
use crate::problem::Input;
use crate::results::Check;
use crate::spec::{Rounds, Strictness};
use crate::text::lossless;
use crate::trial::{Programs, Trial};
use crate::units::KB;

/// Each test costs a run, and two are enough for a leak.
const MOST_TESTS: usize = 30;
const LARGEST: u64 = 64 * KB;
const TEST_COUNTS: [&str; 5] = ["t", "tc", "tt", "nt", "kase"];
const ADVICE: &str = "something is left over from an earlier test; \
    look for a variable that is not reset, or for input that a test leaves unread";

impl Programs<'_> {
    /// Whether the input's rounds are tests. Queries look the same, and do depend on each other.
    pub(super) fn has_separate_tests(
        &self,
        solution: usize,
        samples: &[Trial],
    ) -> Cancellable<bool> {
        let Some((file, rounds)) =
            (self.problem.spec.as_ref()).and_then(|it| Some((it, it.spec.rounds()?)))
        else {
            return Ok(false);
        };
        let (mut is_shown, cancelled) = (false, self.session.cancelled);
        for Trial { input, runs, .. } in samples {
            let Some(tests) = self.tests_of(&input.text, usize::MAX)? else {
                continue;
            };
            let Some(outputs) = self.quick_outputs(self.program(solution), &tests, cancelled)?
            else {
                return Ok(false);
            };
            let whole = &runs[0].outcome;
            let (joined, _) = joined(&outputs, &whole.stdout)?;
            if self
                .difference(solution, input, &joined, whole, cancelled)?
                .is_some()
            {
                return Ok(false);
            }
            is_shown = true;
        }
        Ok(match rounds {
            Rounds::Counted { name, have_sizes } if counts_tests(name) => {
                is_shown || have_sizes || !file.is_inferred
            }
            Rounds::Counted { have_sizes, .. } => is_shown && have_sizes,
            Rounds::Open => is_shown,
        })
    }

    pub(super) fn leak(
        &self,
        solution: usize,
        input: &Input,
        seen: &Outcome,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<Finding>> {
        let Some(tests) = self.tests_of(&input.text, MOST_TESTS)? else {
            return Ok(None);
        };
        let program = self.program(solution);
        let differs = |outputs: &[Blob], whole: &Outcome| -> Cancellable<_> {
            let (joined, test) = joined(outputs, &whole.stdout)?;
            let ruling = self.difference(solution, input, &joined, whole, cancelled)?;
            Ok(ruling.map(|ruling| (ruling, test)))
        };
        let outputs = self.quick_outputs(program, &tests, cancelled)?;
        if outputs.map_or(Ok(None), |it| differs(&it, seen))?.is_none() {
            return Ok(None);
        }
        let mut outputs = Vec::new();
        for test in tests {
            let outcome = self.run(solution, &test.into(), cancelled)?;
            if !outcome.is_clean(&program.limits) {
                return Ok(None);
            }
            outputs.push(outcome.stdout);
        }
        let whole = self.run(solution, input, cancelled)?;
        Ok(differs(&outputs, &whole)?.map(|(ruling, test)| {
            let message = format!("test {test} gets another answer when it is the only test");
            let words = (&*message, "each test alone", ADVICE);
            Finding::of_outputs(Check::TestsApart, input, whole, ruling, words)
        }))
    }

    /// `None` unless it has from two to `most` tests.
    fn tests_of(&self, input: &Blob, most: usize) -> Cancellable<Option<Vec<Blob>>> {
        let Some(file) = self
            .problem
            .spec
            .as_ref()
            .filter(|_| input.len() <= LARGEST)
        else {
            return Ok(None);
        };
        let bytes = input.slice(0, LARGEST as usize).map_err(Error::machine)?;
        let values = file.spec.read(&bytes, Strictness::AnySpacing).ok();
        let tests = values.and_then(|it| file.spec.rounds_apart(&it));
        let tests = tests.filter(|it| (2..=most).contains(&it.len()));
        Ok(tests.map(|it| it.iter().map(|test| test.as_str().into()).collect()))
    }
}

fn counts_tests(name: &str) -> bool {
    let name = name.to_lowercase();
    TEST_COUNTS.contains(&&*name) || name.contains("test") || name.contains("case")
}

fn joined(outputs: &[Blob], whole: &Blob) -> Cancellable<(Blob, usize)> {
    let text = |it: &Blob| Ok(lossless(&it.slice(0, usize::MAX).map_err(Error::machine)?));
    let outputs = outputs.iter().map(text).collect::<Cancellable<Vec<_>>>()?;
    let (joined, test) = renumbered(&outputs, &text(whole)?);
    Ok((joined.as_str().into(), test))
}

/// The tests' own outputs as one, and the first test that is not as in `whole`. A test that is
/// alone calls itself the first, as in `Case #1:`, so it gets the number that it has in `whole`.
fn renumbered(outputs: &[String], whole: &str) -> (String, usize) {
    let (mut theirs, mut joined, mut odd_test) = (whole.split_whitespace(), String::new(), None);
    for (output, test) in outputs.iter().zip(1..) {
        // Only one token can be its number, and the last is the answer unless it looks like a label.
        let (mut has_number, mut rest) = (false, output.trim());
        for piece in output.split_inclusive(char::is_whitespace) {
            let token = piece.trim_end();
            let other = (!token.is_empty()).then(|| theirs.next()).flatten();
            rest = rest.strip_prefix(token).unwrap_or(rest).trim_start();
            let may_be_number = !has_number && (!rest.is_empty() || token.contains([':', '#']));
            let is_numbered = |other: &&str| {
                let mut firsts = [("1", test), ("0", test - 1)].into_iter();
                firsts.any(|(first, own): (_, usize)| {
                    token.replacen(first, &own.to_string(), 1) == **other
                })
            };
            let kept = other
                .filter(|it| may_be_number && is_numbered(it))
                .unwrap_or(token);
            has_number |= kept != token;
            if !token.is_empty() && Some(kept) != other {
                odd_test.get_or_insert(test);
            }
            joined += kept;
            joined += &piece[token.len()..];
        }
        joined.extend((!joined.ends_with('\n')).then_some('\n'));
    }
    (joined, odd_test.unwrap_or(outputs.len()))
}

#[cfg(test)]
mod tests {
    use super::renumbered;

    fn join(outputs: &[&str], whole: &str) -> (String, usize) {
        renumbered(
            &Vec::from_iter(outputs.iter().map(|&it| it.to_owned())),
            whole,
        )
    }

    #[test]
    fn a_test_gets_its_own_number_and_keeps_its_answer() {
        let whole = "Case #1: 1\nCase #2: 1\nCase #3: 9\n";
        let (joined, test) = join(&["Case #1: 1\n", "Case #1: 1\n", "Case #1: 4"], whole);
        assert_eq!((&*joined, test), (&*whole.replace('9', "4"), 3));
        assert_eq!(
            join(&["#1:5\n", "#1:7\n"], "#1:5\n#2:7\n").0,
            "#1:5\n#2:7\n"
        );
    }

    #[test]
    fn a_counter_that_is_never_reset_is_not_a_test_s_number() {
        assert_eq!(
            join(&["1\n", "1\n", "1\n"], "1\n2\n3\n"),
            ("1\n1\n1\n".to_owned(), 2)
        );
    }
}
