//! What the names of sources and cases say about their problems. Every name here is in lower case.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::problem::nearby::{roles_of, stem_of};

/// What people call the programs that help them, and the other versions of a solution.
const HELPERS: &str = "bf brute bruteforce build check checker cmp compare debug gen generate \
    generator init interactor lib library naive random run runner setup slow snippet snippets stress \
    temp template test tester tests tmp util utils validator";
/// These do not say which problem a source solves.
const GENERIC: &str =
    "ac ans answer code fast main mine re sol solution solve source theirs tle wa";
/// A case's name may start with one of these before it names its problem.
const CASE_WORDS: [&str; 5] = ["input", "in", "sample", "test", "example"];

/// Such as `a`, `b2`, `1000`, `1850c` and `abc300_a`.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([a-z]\d?|\d{3,}_?([a-z]\d?)?|[a-z]{1,4}_?\d{2,}[_-]?([a-z]\d?)?)$")
        .expect("a valid pattern")
});

/// Whether judges name problems so.
pub fn is_label(name: &str) -> bool {
    LABEL.is_match(name)
}

/// Whether they could be two problems of one judge.
pub(super) fn are_siblings(one: &str, other: &str) -> bool {
    let form = |name: &str| (name.len() <= 2, name.starts_with(char::is_numeric));
    one != other && is_label(one) && is_label(other) && form(one) == form(other)
}

fn words(name: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    (name.split(|c: char| !c.is_alphabetic())).filter(|word| !word.is_empty())
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

/// `is_source` says whether the folder has a source of that name, as for `agen.py` beside `a.cpp`.
pub(super) fn is_helper(file: &Path, is_source: impl Fn(&str) -> bool) -> bool {
    let stem = stem_of(file);
    let mut ends = words(&stem).take(1).chain(words(&stem).next_back());
    ends.any(|word| is_among(HELPERS, word))
        || roles_of(file).iter().any(|(_, label)| is_source(label))
}

pub(super) fn is_generic(stem: &str) -> bool {
    words(stem)
        .next()
        .is_some_and(|word| is_among(GENERIC, word))
}

/// The starts of a name that end where a word or a number does, the longest first.
pub fn leading_names(name: &str) -> impl Iterator<Item = &str> {
    let class = |c: char| (c.is_alphabetic(), c.is_numeric());
    let pairs = name.char_indices().rev().zip(name.chars().rev().skip(1));
    let ends = pairs.filter_map(move |((at, next), last)| {
        let is_within = class(next) == class(last) || (last.is_numeric() && next.is_alphabetic());
        (last.is_alphanumeric() && !is_within).then_some(at)
    });
    std::iter::once(name).chain(ends.map(|end| &name[..end]))
}

/// The source that a case is named after, as `a` for `a1`, `a_input0` and `a/sample`.
pub(super) fn owner_of(case: &str, is_source: impl Fn(&str) -> bool) -> Option<&str> {
    let after_word = CASE_WORDS
        .iter()
        .filter_map(|word| (case.strip_prefix(word)?).strip_prefix(['_', '-', '/', '.']));
    std::iter::once(case).chain(after_word).find_map(|name| {
        let mut owners = leading_names(name).filter(|it| is_source(it));
        match owners.next()? {
            // `1.cpp` may be a first attempt, and `b2.in` is the second case of `b` if there is one.
            whole if whole == name && whole.parse::<u32>().is_ok_and(|it| it < 100) => None,
            whole if whole == name => owners.next().or(Some(whole)),
            longest => Some(longest),
        }
    })
}

/// The problem that a numbered case names, as `b` for `b1`, even if it has no source yet.
pub(super) fn label_of_numbered(case: &str) -> Option<&str> {
    let mut starts = leading_names(case).skip(1);
    starts.find(|start| is_label(start) && case[start.len()..].contains(char::is_numeric))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_case_belongs_to_the_source_that_it_is_named_after() {
        let sources = ["a", "b", "b2", "c1", "c2", "1", "1000", "1000a", "two_sum"];
        for (case, owner) in [
            ("a1", Some("a")),
            ("a_input0", Some("a")),
            ("a/sample", Some("a")),
            ("sample-a-1", Some("a")),
            ("added", None),
            ("b2", Some("b")),
            ("b2_1", Some("b2")),
            ("c1", Some("c1")),
            ("c12", None),
            ("1", None),
            ("1_2", Some("1")),
            ("1000-1", Some("1000")),
            ("1000a1", Some("1000a")),
            ("1000b1", None),
            ("10001", None),
            ("two_sum3", Some("two_sum")),
        ] {
            assert_eq!(owner_of(case, |it| sources.contains(&it)), owner, "{case}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn leading_names_are_ever_shorter_starts(name in "[a-c1-3가_/ -]{0,8}") {
            let all = Vec::from_iter(leading_names(&name));
            prop_assert!(all.iter().all(|it| name.starts_with(it)));
            prop_assert!(all.windows(2).all(|it| it[0].len() > it[1].len()));
        }
    }
}
