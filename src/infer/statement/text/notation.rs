//! One plain notation for the TeX, HTML, Unicode and ASCII that statements are written in.

use std::sync::LazyLock;

use super::Rewrites;

const SUPERSCRIPTS: [&str; 2] = ["⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ", "0123456789-n"];
const SUBSCRIPTS: [&str; 2] = ["₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙₘ₊₋", "0123456789ijknm+-"];

/// TeX's commands and HTML's entities, which share most of their names.
const SYMBOLS: &[(&str, &str)] = &[
    ("le leq leqq leqslant", "≤"),
    ("ge geq geqq geqslant", "≥"),
    ("ne neq", "≠"),
    ("lt", "<"),
    ("gt", ">"),
    ("dots ldots cdots vdots ddots dotsc dotsb hellip", "…"),
    ("cdot times ast middot sdot", "·"),
    ("vert lvert rvert mid", "|"),
    ("sum Sigma", "∑"),
    ("in isin", "∈"),
    ("minus ndash", "-"),
    ("mdash", "—"),
    ("sim", "~"),
    ("ell", "l"),
    ("amp", "&"),
    ("quot", "\""),
    ("lfloor", "("),
    ("rfloor", ")"),
    ("lbrace", "{"),
    ("rbrace", "}"),
    ("item", "\n"),
    ("quad qquad nbsp thinsp", " "),
    ("left right displaystyle limits rm it bf tt big Big", ""),
];

const MARKUP: &[(&str, &str)] = &[
    (r"<sup>", "^{"),
    (r"<sub>", "_{"),
    (r"</su[pb]>", "}"),
    (r"</?(p|br|li|ul|ol|div|tr|h[1-6]) ?/?>", "\n"),
    (
        r"</?(var|code|span|em|strong|tt|i)( [a-z]+=[^<>]{0,200})?>",
        "",
    ),
    (r"<(img|image)( [^<>]{0,300})?>", "(?)"),
    (r"\\(texttt|mathtt|t) *\{([^{}]{1,30})\}", "“$2”"),
    (r"``([^`'\n]{1,30})''", "“$1”"),
    (
        r"\\[hv]space\*? *\{[^{}]*\}|\\(begin|end) *\{[a-z*]*\}",
        " ",
    ),
    (
        r"\\(math[a-z]+|text[a-z]*|operatorname|emph|mbox) *\{([^{}]*)\}",
        "$2",
    ),
    (
        r"\\[dt]?frac *\{((?:[^{}]|\{[^{}]*\})*)\} *\{([^{}]*)\}",
        "($1)/($2)",
    ),
    (r"\\not *=", "≠"),
    (r"\\[()\[\]]|\$+", "$$"),
];

const SIGNS: &[(&str, &str)] = &[
    (r"\{,\}", ","),
    (r"([0-9])\$ ?\$(000)", "$1 $2"),
    (r"<=|=<", "≤"),
    (r">=", "≥"),
    (r"!=|<>", "≠"),
    (r"==", "="),
    (r"\.( ?\.)+|…+|・・+|··+", "…"),
    (r" --+ ", " — "),
    (r"([0-9]) ?\*\* ?([0-9])", "$1^$2"),
    (r"\*\*", ""),
    (r"([0-9]) ?[xX] ?10", "$1·10"),
    (r"([0-9])\.10\^", "$1·10^"),
    (
        r"\b([A-Za-z][A-Za-z0-9]*(?:\[[a-z]\])?)\.(?:length|size)(?:\(\))?",
        "len($1)",
    ),
    (r"[ ]+", " "),
];

pub fn line_ends(text: &str) -> String {
    (text.replace("\r\n", "\n")).replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n")
}

pub fn plain(text: &str) -> String {
    static REWRITES: LazyLock<[Rewrites; 2]> = LazyLock::new(|| [MARKUP, SIGNS].map(Rewrites::new));
    let [markup, signs] = &*REWRITES;
    signs.apply(&characters(&symbols(&markup.apply(text))))
}

/// Replaces commands and entities. An unknown command, such as `\min`, is left as a word.
fn symbols(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(at) = rest.find(['\\', '&']) {
        plain += &rest[..at];
        let (is_command, after) = (rest[at..].starts_with('\\'), &rest[at + 1..]);
        let is_part =
            |c: char| c.is_ascii_alphabetic() || !is_command && matches!(c, '#' | '0'..='9');
        let name = &after[..after.find(|c| !is_part(c)).unwrap_or(after.len())];
        rest = &after[name.len()..];
        let known = SYMBOLS
            .iter()
            .find(|(names, _)| names.split(' ').any(|it| it == name));
        let numbered = name
            .strip_prefix('#')
            .and_then(|code| match code.strip_prefix('x') {
                Some(code) => u32::from_str_radix(code, 16).ok(),
                None => code.parse().ok(),
            });
        let symbol = (known.map(|it| it.1.to_owned()))
            .or(numbered.and_then(char::from_u32).map(String::from));
        match (is_command, symbol) {
            (true, Some(symbol)) => plain += &symbol,
            (true, None) if name.is_empty() => {
                match rest.strip_prefix([',', ';', ':', '!', '\\']) {
                    Some(after) => (plain, rest) = (plain + " ", after),
                    None if rest.starts_with(['\'', '"', '”']) => plain.push('\\'),
                    None => {}
                }
            }
            (true, None) => plain += &format!(" {name}"),
            (false, Some(symbol)) if rest.starts_with(';') => {
                (plain, rest) = (plain + &symbol, &rest[1..]);
            }
            (false, _) => plain += &format!("&{name}"),
        }
    }
    plain + rest
}

fn characters(text: &str) -> String {
    let (mut plain, mut script) = (String::new(), None);
    for character in text.chars().chain(['\n']) {
        let among = |[from, to]: [&str; 2]| {
            let mut pairs = from.chars().zip(to.chars());
            pairs.find(|pair| pair.0 == character).map(|pair| pair.1)
        };
        let small = (!character.is_ascii())
            .then(|| {
                (among(SUPERSCRIPTS).map(|c| ('^', c))).or(among(SUBSCRIPTS).map(|c| ('_', c)))
            })
            .flatten();
        let mark = small.map(|(mark, _)| mark);
        if mark != script {
            plain.extend(script.map(|_| '}'));
            plain.extend(mark.into_iter().flat_map(|mark| [mark, '{']));
        }
        script = mark;
        plain.extend(small.map(|(_, c)| c).or(ordinary(character)));
    }
    plain
}

fn ordinary(character: char) -> Option<char> {
    let code = u32::from(character);
    Some(match character {
        '\n' => '\n',
        '≦' | '⩽' => '≤',
        '≧' | '⩾' => '≥',
        '−' | '–' | '‐' | '‑' => '-',
        '⋅' | '×' | '∙' | '∗' => '·',
        '∣' => '|',
        '⋯' | '‥' | '⋮' | '︙' => '…',
        '、' => ',',
        '∼' | '〜' => '~',
        'Σ' => '∑',
        'ℎ' => 'h',
        'ℓ' => 'l',
        '\u{200b}'..='\u{200d}' | '\u{feff}' | '\u{ad}' | '\u{2061}'..='\u{2063}' => return None,
        '！'..='～' => char::from_u32(code - 0xfee0)?,
        // Thirteen mathematical alphabets, each A to Z and a to z.
        '\u{1d400}'..='\u{1d6a3}' => ('A'..='Z')
            .chain('a'..='z')
            .nth((code - 0x1d400) as usize % 52)?,
        _ if character.is_whitespace() || character.is_control() => ' ',
        _ => character,
    })
}
