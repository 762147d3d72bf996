//! Reads from a source whether it may give different outputs and still be right.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::problem::Problem;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static CHANCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)(?:\b|_)[sd]?rand|random|mt19937|shuffle|chrono|\bclock\b|\btime\s*[(.]",
        r"|nanoTime|currentTime|Instant::|Date\.now",
    ))
});
/// The last two are Python's ways to write a set.
static HASH_TABLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"unordered_|Hash(?:Map|Set)|hash_table|\bmap\[|\b(?:frozen)?set[()]|=\s*\{[^:;}]+\}\s*$|\{[^:;]* for ",
    )
});
/// A name whose elements are taken in their own order.
static WALK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\bfor\b[^;]*?(?:\bin|:|\brange)\s*&?(\w+)|(?:list|iter|join|tuple|enumerate|begin|all)\((\w+)",
        r"|[(,]\s*\*(\w+)|(\w+)(?:\[[^\]]*\])*\.(?:begin|pop|iter|into_iter|keys|values|keySet|entrySet|stream|forEach)",
    ))
});

/// Why two different outputs might both be right, to follow "the solution". A checker can tell,
/// and a statement says so if any order will do.
pub(super) fn may_vary(problem: &Problem, source: &str) -> Option<&'static str> {
    if problem.jury.has_checker() {
        None
    } else if code(source).any(|line| CHANCE.is_match(line)) {
        Some("uses randomness or the clock")
    } else {
        (problem.statement.is_none() && walks_hash_table(source))
            .then_some("may follow the order of a hash table")
    }
}

/// Whether it does something else on purpose in a checked build, such as print more.
pub(super) fn knows_its_build(source: &str) -> bool {
    let signs = ["_GLIBCXX_DEBUG", "__OPTIMIZE__", "__SANITIZE_"];
    let mut conditions = code(source).filter(|it| it.starts_with("#if"));
    conditions.any(|line| signs.iter().any(|sign| line.contains(sign)))
}

/// Templates include headers whether they use them or not.
fn code(source: &str) -> impl Iterator<Item = &str> {
    (source.lines().map(str::trim))
        .filter(|it| !it.starts_with("#include") && !it.starts_with("//"))
}

/// Any word on a line that makes a table may be that table's name.
fn walks_hash_table(source: &str) -> bool {
    let words = |line| str::split(line, |c: char| !c.is_alphanumeric() && c != '_');
    let tables = code(source).filter(|line| HASH_TABLE.is_match(line));
    let names = HashSet::<&str>::from_iter(tables.flat_map(words));
    let mut walks = code(source).flat_map(|line| WALK.captures_iter(line));
    !names.is_empty()
        && walks.any(|found| found.iter().flatten().any(|it| names.contains(it.as_str())))
}

#[cfg(test)]
mod tests {
    use super::walks_hash_table;

    #[test]
    fn a_hash_table_s_order_matters_only_if_it_is_walked() {
        for (source, is_walked) in [
            (
                "unordered_map<int, int> seen;\nfor (auto [k, v] : seen) cout << k;",
                true,
            ),
            (
                "unordered_map<int, int> seen;\nfor (int x : a) best += seen[x]++;",
                false,
            ),
            ("s = set()\nprint(s.pop())", true),
            ("print(*set(words))", true),
            ("s = {w for w in input()}\nprint(''.join(s))", true),
            (
                "s = set()\nfor x in a:\n    if x in s: print(f'{x}')",
                false,
            ),
        ] {
            assert_eq!(walks_hash_table(source), is_walked, "{source}");
        }
    }
}
