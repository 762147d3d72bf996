//! Repairs what copying from a web page or a PDF does to formulas.

use std::ops::Range;
use std::sync::LazyLock;

use super::Rewrites;

/// In characters, without spaces and TeX's marks.
const LONGEST_FORMULA: usize = 120;
const LONGEST_TERM: usize = 20;
const SIGNS: &str = "≤<≥>≠…";

/// KaTeX puts each script on a line of its own, and a zero-width space after a subscript.
const SCRIPTS: &[(&str, &str)] = &[
    (r" ?\n([^\n]{1,12})\n\x{200b}\n ?", "_{$1}"),
    (r"([0-9]) \n([0-9A-Za-z]{1,7})\n ", "$1^{$2}"),
    (r"(?m)([^0-9.,\n] ?10) ?\n ?([0-9]{1,2}) ?$", "$1^{$2}"),
    (r"([^0-9.,\n] ?10) ?\n ?([0-9]{1,2} ?[)])", "$1^$2"),
];

/// Moves each power or index that lies on a line of its own back to its place.
pub fn rejoin_scripts(text: &str) -> String {
    static REWRITES: LazyLock<Rewrites> = LazyLock::new(|| Rewrites::new(SCRIPTS));
    REWRITES.apply(text)
}

/// MathJax and KaTeX give each formula two or three times in a row. The copy that has most of its
/// marks is kept.
pub fn drop_repeats(text: &str) -> String {
    let copies = Copies::of(text);
    // `nn` and `11` are taken for repeats only where a whole formula shows that this happened.
    let is_damaged = (0..copies.letters.len()).any(|at| copies.repeat_at(at, false).is_some());
    if !is_damaged {
        return text.to_owned();
    }
    let (mut repaired, mut done, mut at) = (String::new(), 0, 0);
    while at < copies.letters.len() {
        let Some((length, times)) = copies.repeat_at(at, true) else {
            at += 1;
            continue;
        };
        let spans = (0..times).map(|copy| copies.span(at + copy * length, length));
        let marks = |span: &Range<usize>| text[span.clone()].matches(['^', '_']).count();
        let best = spans.rev().max_by_key(marks).unwrap_or_default();
        let whole = copies.span(at, length * times);
        repaired += &text[done..whole.start];
        repaired += &text[best].replace(['\n', '$'], "");
        repaired += &"$".repeat(text[whole.clone()].matches('$').count() % 2);
        (done, at) = (whole.end, at + length * times);
    }
    repaired + &text[done..]
}

struct Copies<'a> {
    text: &'a str,
    /// The characters that every copy of a formula has, and where each starts.
    letters: Vec<char>,
    starts: Vec<usize>,
}

impl<'a> Copies<'a> {
    fn of(text: &'a str) -> Self {
        let kept = text
            .char_indices()
            .filter(|(_, c)| !" \n^_{}$".contains(*c));
        let (starts, letters) = kept.unzip();
        Self {
            text,
            letters,
            starts,
        }
    }

    /// With the braces that close after the last letter.
    fn span(&self, first: usize, length: usize) -> Range<usize> {
        let last = first + length - 1;
        let end = self.starts[last] + self.letters[last].len_utf8();
        let braces = self.text[end..].bytes().take_while(|&it| it == b'}');
        self.starts[first]..end + braces.count()
    }

    /// The length of what repeats from here, and how many times it comes.
    fn repeat_at(&self, at: usize, allows_short: bool) -> Option<(usize, usize)> {
        let is_inside = |c: char| c.is_ascii_alphanumeric() || "^_{".contains(c);
        if self.text[..self.starts[at]].ends_with(is_inside) {
            return None;
        }
        let rest = &self.letters[at..];
        let sign = rest
            .iter()
            .take(LONGEST_FORMULA)
            .position(|c| SIGNS.contains(*c));
        let lengths = (1..=LONGEST_FORMULA.min(rest.len() / 2)).filter(|&it| rest[it] == rest[0]);
        let is_formula = |length: usize| sign.is_some_and(|it| 0 < it && it + 1 < length);
        let lengths = lengths.filter(|&it| is_formula(it) || allows_short && it <= LONGEST_TERM);
        let repeats = lengths.flat_map(|length| [(length, 2), (length, 3)]);
        let fitting = repeats.filter(|&(length, times)| {
            let formula = &rest[..length];
            if !(1..times).all(|copy| {
                rest.get(copy * length..)
                    .is_some_and(|it| it.starts_with(formula))
            }) {
                return false;
            }
            let whole = self.span(at, length * times);
            let seam = self.span(at, length).end..self.starts[at + length];

            let is_term = formula
                .iter()
                .all(|c| c.is_ascii_alphanumeric() || "+-·,|".contains(*c))
                && (seam.is_empty()
                    || formula[0].is_ascii_alphabetic() && self.text[seam].contains('\n'))
                && !self.text[whole.end..].starts_with("…");
            let is_whole = !self.text[whole.end..].starts_with(is_inside);
            let is_one_line = !self.text[self.span(at, length)].contains('\n');
            is_whole && is_one_line && (is_formula(length) || allows_short && is_term)
        });
        fitting.max_by_key(|&(length, times)| (length * times, length))
    }
}
