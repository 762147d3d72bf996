//! Plain words for what the tools say. Whatever no row matches is passed on as it is.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::trace::{TOO_DEEP, pattern};

/// Patterns, each with what to say in place of a message that it matches. The first one stands.
type Table = LazyLock<Vec<(Regex, &'static str)>>;

fn table(rows: &[(&str, &'static str)]) -> Vec<(Regex, &'static str)> {
    (rows.iter().map(|&(said, words)| (pattern(said), words))).collect()
}

pub(super) fn plain(table: &Table, message: &str) -> String {
    let reworded = table.iter().find_map(|(said, words)| {
        let mut text = String::new();
        said.captures(message)?.expand(words, &mut text);
        Some(text)
    });
    reworded.unwrap_or_else(|| message.to_owned())
}

#[rustfmt::skip]
pub(super) static UNDEFINED: Table = LazyLock::new(|| table(&[
    (r"^signed integer overflow: (.+) cannot be represented in type '(?:[^']+' \(aka ')?(.+?)'", "signed overflow: $1 does not fit in $2"),
    (r"^negation of (\S+) cannot be represented in type '(.+?)'", "signed overflow: -($1) does not fit in $2"),
    (r"^division of (\S+) by -1 cannot be represented in type '(.+?)'", "signed overflow: $1 / -1 does not fit in $2"),
    (r"^index (-\d+) out of bounds for type '[^\[]*\[(\d+)\]", "index $1 is before the start of an array of $2"),
    (r"^index (\d+) out of bounds for type '[^\[]*\[(\d+)\]", "index $1 is past the end of an array of $2"),
    (r"^index (\S+) out of bounds", "index $1 is outside the array"),
    (r"^shift exponent (\d+) is too large for (\d+)-bit type '(.+?)'", "a shift by $1 is too far for $3, which has $2 bits"),
    (r"^shift exponent (\S+) is negative", "a shift by $1, which is negative"),
    (r"^(\S+) is outside the range of representable values of type '(.+?)'", "$1 does not fit in $2"),
    (r"^execution reached the end of a value-returning", "missing return: this function ended without returning a value"),
    (r"^load of value \d+, which is not a valid value for type '(.+?)'", "this $1 was never set, or was overwritten"),
    (r"null pointer", "null pointer"),
]));

/// An index below zero comes out as a number of 20 digits, unless the library prints it signed.
#[rustfmt::skip]
pub(super) static CONTAINERS: Table = LazyLock::new(|| table(&[
    (r"out-of-bounds index (-\d+), but container only holds (\d+)", "index $1 is before the start of a {container} of $2"),
    (r"out-of-bounds index (\d+), but container only holds 0 ", "index $1 of an empty {container}"),
    (r"out-of-bounds index (\d+), but container only holds (\d+)", "index $1 is past the end of a {container} of $2"),
    (r"access an element in an empty container", "the {container} is empty, so it has no front, back or top to read or pop"),
    (r"dereference a past-the-end", "the iterator is end(), which points at nothing"),
    (r"attempt to (\w+) a singular", "the iterator is no longer valid: its element was erased, or its container grew"),
    (r"irreflexive", "the comparison is true of equal elements: use < and not <="),
    (r"are not (?:partitioned|sorted)", "the range is not sorted"),
]));

#[rustfmt::skip]
pub(super) static PRECONDITIONS: Table = LazyLock::new(|| table(&[
    (r"^__\w+ <=? (?:this->)?size\(\)", "an index is past the end of a string, array or other container"),
    (r"^!(?:this->)?empty\(\)", "the container is empty, so it has no front, back or top to read or pop"),
    (r"^(.+)$", "the standard library was misused: $1"),
]));

#[rustfmt::skip]
pub(super) static EXCEPTIONS: Table = LazyLock::new(|| table(&[
    (r"^(std::out_of_range): .*\(which is (\d+)\) >=? .*\(which is (\d+)\)", "$1: index $2 is past the end, as the size is $3"),
    (r"^(std::out_of_range): (?:map::at|_Map_base::at|unordered_map::at)", "$1: the map has no such key"),
    (r"^(std::length_error|std::bad_array_new_length)", "$1: a size is negative or far too large"),
    (r"^(std::bad_alloc)", "$1: out of memory"),
]));

#[rustfmt::skip]
pub(super) static PANICS: Table = LazyLock::new(|| table(&[
    (r"^index out of bounds: the len is (\d+) but the index is (1844674407\d{10})", "the index went below zero and wrapped to $2; the length is $1"),
    (r"^index out of bounds: the len is (\d+) but the index is (\d+)", "index $2 is past the end, as the length is $1"),
    (r"^attempt to (?:divide by zero|calculate the remainder with a divisor of zero)", "division by zero"),
    (r"^attempt to add with overflow", "overflow: the sum does not fit in its type"),
    (r"^attempt to multiply with overflow", "overflow: the product does not fit in its type"),
    (r"^attempt to subtract with overflow", "overflow: the difference does not fit in its type, as when an unsigned number goes below zero"),
    (r"^attempt to shift \w+ with overflow", "overflow: the shift is as wide as its type, or wider"),
]));

#[rustfmt::skip]
pub(super) static RUNTIMES: Table = LazyLock::new(|| table(&[
    (r"^RecursionError", "stack overflow: recursion too deep for Python's limit, which sys.setrecursionlimit raises"),
    (r"StackOverflowError|Maximum call stack size exceeded|^stack overflow", TOO_DEEP),
    (r"^java\.(?:[a-z]+\.)+(.+)", "$1"),
]));
