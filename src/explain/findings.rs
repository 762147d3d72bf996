//! Lists the faults that one run of a checked build reported, and tells which are meant.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::trace::pattern;
use super::{locate, read};
use crate::build::Program;
use crate::results::{Explanation, Finder};

const UNDEFINED: &str = ": runtime error: ";
/// A hash multiplies by an odd number of at least this size.
const LEAST_BASE: u128 = 29;

/// How the causes start that concern only the value of a number.
static ARITHMETIC: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(signed overflow|overflow:|a shift by|\S+ does not fit in)"));
static HASH_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)hash|hsh|seed|rand|rng|rnd|lcg|splitmix|xorshift"));
static BASE_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)hash|hsh|\bbase\d?\b"));
static ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(\w+)(?:\[[^\]]*\])*\s*([*+^]?=)([^=;][^;]*)"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(\d+)(?:e(\d+)\s*\+\s*(\d+))?"));

#[derive(Clone)]
pub struct Finding {
    pub explanation: Explanation,
    /// The innermost file and line, which may be a library's.
    pub spot: Option<(String, u32)>,
}

/// In the order in which they happened. There are several only if the run went on after one.
pub fn findings(program: &Program, stderr: &str) -> Vec<Finding> {
    let (mut reports, mut rest) = (Vec::<String>::new(), String::new());
    let mut is_in_report = false;
    for line in stderr.split_inclusive('\n') {
        reports.extend(line.contains(UNDEFINED).then(String::new));
        is_in_report = line.contains(UNDEFINED)
            || (is_in_report && (line.starts_with([' ', '\n']) || line.contains("note: ")));
        *(reports.last_mut().filter(|_| is_in_report)).unwrap_or(&mut rest) += line;
    }
    reports.extend(program.found_fault(&rest).then_some(rest));
    let finding = |report: &String| {
        let trace = read(program.dialect?, report)?;
        Some(Finding {
            spot: (trace.frames.first()).map(|it| (it.file.clone(), it.line)),
            explanation: locate::explanation(program, trace, Finder::CheckedBuild),
        })
    };
    reports.iter().filter_map(finding).collect()
}

impl Finding {
    /// A number came out wrong, which does no harm if it is never used.
    pub fn is_arithmetic(&self) -> bool {
        ARITHMETIC.is_match(&self.explanation.cause)
    }

    /// The type that overflowed, if that is the fault.
    pub fn overflowed_type(&self) -> Option<&str> {
        let cause = &self.explanation.cause;
        let name = cause.rsplit_once(" fit in ")?.1;
        cause.contains("overflow").then_some(name)
    }

    /// Whether it looks like a hash or a random generator, which overflows on purpose.
    pub fn wraps_on_purpose(&self, source: &str) -> bool {
        let Explanation { cause, place, .. } = &self.explanation;
        let line = place.as_ref().filter(|_| self.overflowed_type().is_some());
        line.is_some_and(|it| is_hash(&it.source, cause, source))
    }
}

fn is_hash(line: &str, cause: &str, source: &str) -> bool {
    if HASH_NAME.is_match(line) {
        return true;
    }
    // As in `h = h * 131 + c`. With a remainder, the number was meant to stay in its type.
    let mut steps = ASSIGNMENT.captures_iter(line).filter_map(|found| {
        let (name, value) = (&found[1], found.get(3)?.as_str());
        let mut words = value.split(|c: char| !c.is_alphanumeric() && c != '_');
        let feeds_itself = words.any(|it| it == name) && value.contains(['*', '<']);
        (&found[2] == "*=" || feeds_itself).then_some(value)
    });
    let Some(value) = steps.next().filter(|_| !line.contains('%')) else {
        return false;
    };
    let is_base = |number: &u128| *number >= LEAST_BASE && number % 2 == 1;
    let is_constant = |number| numbers(source).any(|it| it == number);
    numbers(value).any(|it| is_base(&it))
        || (value.contains("<<") && value.contains('+') && !value.contains("'0'"))
        || BASE_NAME.is_match(source)
        || (cause.contains(" * ") && numbers(cause).filter(is_base).any(is_constant))
        // Rust does not say which numbers they were.
        || (cause.starts_with("overflow") && value.split(' ').any(is_constants_name))
}

fn is_constants_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase()) && !word.contains(char::is_lowercase)
}

/// `1e9 + 7` is one number.
fn numbers(text: &str) -> impl Iterator<Item = u128> {
    NUMBER.captures_iter(text).filter_map(|found| {
        let part = |at| found.get(at).map_or("0", |it| it.as_str());
        let power = 10u128.checked_pow(part(2).parse().ok()?)?;
        (power.checked_mul(part(1).parse().ok()?)?).checked_add(part(3).parse().ok()?)
    })
}

#[cfg(test)]
mod tests {
    use super::is_hash;

    #[test]
    fn a_hash_is_told_from_a_number_that_grew_too_large() {
        let source = "const long long P = 1e9 + 7, Q = 13331; int a[105];";
        for (line, operands, is_meant) in [
            ("for (char c : s) h = h * 131 + c;", "99 * 131", true),
            ("p[i] = p[i - 1] * Q;", "77 * 13331", true),
            ("x *= P;", "5 * 1000000007", true),
            ("h = (h << 5) + h + c;", "8 + 9", true),
            ("return hash[r] - hash[l] * p[r - l];", "4 * 6", true),
            ("f = f * i;", "479001600 * 13", false),
            ("x = x * 10 + d;", "999999999 * 10", false),
            ("x = x * y % P;", "5 * 13331", false),
            ("sum += a[i] * 31;", "99 * 31", false),
            ("long long area = w * h;", "105 * 99999999", false),
        ] {
            let cause = format!("signed overflow: {operands} does not fit in int");
            assert_eq!(is_hash(line, &cause, source), is_meant, "{line}");
        }
    }
}
