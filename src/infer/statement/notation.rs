//! One plain notation for the TeX, Unicode and ASCII that statements are written in.

use std::sync::LazyLock;

use regex_lite::Regex;

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ";

/// Applied in order.
const REWRITES: &[(&str, &str)] = &[
    (r"\\[()\[\]]|\$|`|\\!|\\(left|right|displaystyle)\b", ""),
    (
        r"\\(math[a-z]+|text[a-z]*|operatorname) *\{([^{}]*)\}",
        "$2",
    ),
    (r"\\[,;: ]|\\q?quad|~", " "),
    (r"\{,\}", ","),
    (r"\\le(qslant|qq|q)?|<=|=<|&le;", "≤"),
    (r"\\ge(qslant|qq|q)?|>=|&ge;", "≥"),
    (r"\\neq?|!=", "≠"),
    (r"\\lt|&lt;", "<"),
    (r"\\gt|&gt;", ">"),
    (r"\\[lc]?dots|\.\.\.", "…"),
    (r"\\cdot|\\times", "·"),
    (r"\\[lr]?vert", "|"),
    (r"\\sum *", "∑"),
    (r"\\(min|max)", "$1"),
    (r"\\[dt]?frac *\{([^{}]*)\} *\{([^{}]*)\}", "(($1)/($2))"),
    (r"\s+", " "),
    (r"^ ?([•◦▪●・*·#]+ ?|- |\d{1,2}[.)] )", ""),
    (r"\*\*(\d)", "^$1"),
    (r"(\d) ?[xX] ?10", "$1·10"),
    // Copying from a web page flattens 2·10⁵, and nobody multiplies by 105.
    (r"(\d ?· ?10)([1-9]|1[0-8])\b", "$1^$2"),
    (
        r"(?i)(?:(?:it is|it's) guaranteed,? that )?(?:the )?\b(?:sum|total) of (?:all |(?:the )?values (?:of )?)?(\S+)(?: (?:over|across|in|for|among) all (?:the )?(?:test ?cases|tests|cases))? ?(?:(?:does not|doesn't|will not|won't) exceed|is at most|is (?:not|no) (?:greater|more) than|≤)",
        "∑$1 ≤",
    ),
    (
        r"(?i)(∑[^∑]*?) (?:over|across|in) all (?:the )?test ?cases",
        "$1",
    ),
];

pub fn plain(line: &str) -> String {
    static COMPILED: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let compile = |&(from, to)| (Regex::new(from).expect("a fixed pattern"), to);
        REWRITES.iter().map(compile).collect()
    });
    let rewrite = |text: String, (from, to): &(Regex, &str)| from.replace_all(&text, *to).into();
    let text = COMPILED.iter().fold(characters(line), rewrite);
    text.trim().to_owned()
}

fn characters(line: &str) -> String {
    let mut text = String::new();
    let mut script = None;
    for character in line.chars() {
        let among = |from: &str, to: &str| {
            let mut pairs = from.chars().zip(to.chars());
            pairs.find(|pair| pair.0 == character).map(|pair| pair.1)
        };
        let small = (among(SUPERSCRIPTS, "0123456789-n").map(|c| ('^', c))).or(among(
            SUBSCRIPTS,
            "0123456789ijkn",
        )
        .map(|c| ('_', c)));
        let mark = small.map(|(mark, _)| mark);
        text.extend(mark.filter(|_| mark != script));
        script = mark;
        text.extend(small.map(|(_, c)| c).or(ordinary(character)));
    }
    text
}

fn ordinary(character: char) -> Option<char> {
    let code = u32::from(character);
    Some(match character {
        '≦' | '⩽' => '≤',
        '≧' | '⩾' => '≥',
        '−' | '–' => '-',
        '⋅' | '×' | '∙' | '∗' => '·',
        '∣' => '|',
        '⋯' => '…',
        '、' => ',',
        'Σ' => '∑',
        'ℎ' => 'h',
        '\u{200b}' | '\u{feff}' | '\u{2061}' => return None,
        '！'..='～' => char::from_u32(code - 0xfee0)?,
        // Thirteen mathematical alphabets, each A to Z and a to z.
        '\u{1d400}'..='\u{1d6a3}' => ('A'..='Z')
            .chain('a'..='z')
            .nth((code - 0x1d400) as usize % 52)?,
        _ if character.is_whitespace() || character.is_control() => ' ',
        _ => character,
    })
}
