//! Which solutions show what a legal input is. Without a reference this is a guess, so it never
//! decides who is blamed or what is saved as an answer, and it never excuses a crash.

use super::{Problem, Solution};

const SLOW_NAMES: &[&str] = &["bf", "brute", "bruteforce", "naive", "slow"];
const RIGHT_NAMES: &[&str] = &[
    "ac",
    "accepted",
    "correct",
    "editorial",
    "good",
    "jury",
    "model",
    "ref",
    "reference",
    "right",
    "std",
    "theirs",
];
const SUSPECT_NAMES: &[&str] = &["bad", "buggy", "mine", "my", "re", "tle", "wa", "wrong"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trusted {
    /// Indices into the solutions, the most trusted first. There is at least one.
    pub solutions: Vec<usize>,
    pub reason: TrustReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrustReason {
    Reference,
    /// Its name or its folder's name says that it is right, or the others' say that they are not.
    Name,
    /// The command line named another solution first.
    Order,
    /// There is no other.
    Alone,
}

impl TrustReason {
    /// To follow "as".
    pub fn clause(self) -> &'static str {
        match self {
            Self::Reference => "it is the reference",
            Self::Name => "the names suggest that it is right",
            Self::Order => "another solution was named first",
            Self::Alone => "it is the only solution",
        }
    }
}

impl Problem {
    /// `None` if nothing tells the solutions apart.
    pub fn trusted(&self) -> Option<Trusted> {
        let all = &self.solutions;
        if let Some(reference) = all.iter().position(|it| self.is_reference(it)) {
            return Some(Trusted {
                solutions: vec![reference],
                reason: TrustReason::Reference,
            });
        }
        let facts = all.iter().map(|it| Facts {
            name: &it.name,
            is_meant_right: it.is_meant_right(),
            is_named: it.is_named,
        });
        guess(&Vec::from_iter(facts))
    }
}

impl Solution {
    /// Its name says that it is a brute force.
    pub fn sounds_slow(&self) -> bool {
        has_word(&self.name, SLOW_NAMES)
    }
}

struct Facts<'a> {
    name: &'a str,
    is_meant_right: bool,
    is_named: bool,
}

fn guess(all: &[Facts]) -> Option<Trusted> {
    let those = |reason, test: &dyn Fn(usize, &Facts) -> bool| {
        let passes = |&at: &usize| all[at].is_meant_right && test(at, &all[at]);
        let solutions = Vec::from_iter((0..all.len()).filter(passes));
        (!solutions.is_empty()).then_some(Trusted { solutions, reason })
    };
    // `my_brute.py` is a brute force, whoever wrote it.
    let is_suspect = |it: &Facts| {
        !it.is_meant_right || (has_word(it.name, SUSPECT_NAMES) && !has_word(it.name, SLOW_NAMES))
    };
    let sounds_right = |it: &Facts| has_word(it.name, RIGHT_NAMES) || has_word(it.name, SLOW_NAMES);
    if let [only] = all {
        return those(TrustReason::Alone, &|_, _| !is_suspect(only));
    }
    let by_name = those(TrustReason::Name, &|_, it| {
        sounds_right(it) && !is_suspect(it)
    });
    if let Some(trusted) = by_name.filter(|it| it.solutions.len() < all.len()) {
        return Some(trusted);
    } else if all.iter().any(is_suspect) {
        return those(TrustReason::Name, &|_, it| !is_suspect(it));
    }
    let first = all.iter().position(|it| it.is_named)?;
    those(TrustReason::Order, &|at, _| at != first)
}

/// Whether one of the words is in the path, between characters that are not letters.
fn has_word(name: &str, words: &[&str]) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    (stem.split(|c: char| !c.is_ascii_alphabetic()))
        .any(|word| words.iter().any(|known| known.eq_ignore_ascii_case(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_before_the_order() {
        for (names, is_named, trusted) in [
            ("mine.py theirs.cpp", true, &[1][..]),
            ("Brute2.py a.cpp", true, &[0]),
            ("a.cpp my_sol.py", true, &[0]),
            ("my_brute.py mine.py", true, &[0]),
            ("a.cpp b.py c.py", true, &[1, 2]),
            ("ac.cpp slow.py", true, &[1]),
            ("accepted/a.cpp b.py", false, &[0]),
            ("a.cpp b.py", false, &[]),
            ("practice.cpp b.py", false, &[]),
            ("a.cpp", true, &[0]),
            ("mine.cpp", true, &[]),
        ] {
            let facts = names.split(' ').map(|name| Facts {
                name,
                is_meant_right: true,
                is_named,
            });
            let found = guess(&Vec::from_iter(facts)).map_or(Vec::new(), |it| it.solutions);
            assert_eq!(found, trusted, "{names}");
        }
    }
}
