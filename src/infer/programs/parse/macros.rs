//! Expands the macros of C and C++, since a grammar cannot see the loop in `rep(i, n)`.

use std::collections::HashMap;

/// Expansion gives up after this many tokens, or at this depth.
const MOST_TOKENS: usize = 200_000;
const DEEPEST: usize = 64;

struct Macro {
    parameters: Option<Vec<String>>,
    body: Vec<String>,
}

#[derive(Default)]
struct Expander {
    macros: HashMap<String, std::rc::Rc<Macro>>,
    /// The macros being expanded, which do not expand again.
    active: Vec<String>,
    work: usize,
}

/// The source without comments and directives. `None` if it grows too large.
pub fn expand(source: &str) -> Option<String> {
    let source = source.replace("\r\n", "\n").replace("\\\n", " ");
    let mut expander = Expander::default();
    expander.define(&["ONLINE_JUDGE", " ", "1"]);
    // For each open `#if`: whether this part counts, and whether some part has.
    let mut conditions: Vec<(bool, bool)> = Vec::new();
    let (mut pending, mut expanded) = (Vec::new(), Vec::new());
    for line in tokens(&source).split(|token| *token == "\n") {
        let words = Vec::from_iter(line.iter().copied().filter(|token| *token != " "));
        let is_live = conditions.iter().all(|(counts, _)| *counts);
        let ["#", directive, rest @ ..] = &words[..] else {
            pending.extend(words.iter().filter(|_| is_live).map(|it| it.to_string()));
            continue;
        };
        expanded.extend(expander.expand(&std::mem::take(&mut pending))?);
        let holds = expander.holds(rest) != (*directive == "ifndef");
        match (*directive, conditions.last_mut()) {
            ("if" | "ifdef" | "ifndef", _) => conditions.push((holds, holds)),
            ("elif", Some(last)) => *last = (holds && !last.1, holds || last.1),
            ("else", Some(last)) => *last = (!last.1, true),
            ("endif", _) => drop(conditions.pop()),
            ("undef", _) if is_live => drop(expander.macros.remove(*rest.first()?)),
            ("define", _) if is_live => {
                let start = line.iter().position(|token| token == directive)?;
                let name = line[start + 1..].iter().position(|token| *token != " ")?;
                expander.define(&line[start + 1 + name..]);
            }
            _ => {}
        }
    }
    expanded.extend(expander.expand(&pending)?);
    Some(expanded.join(" "))
}

/// Comments and blanks become `" "`, and the ends of lines `"\n"`.
fn tokens(mut text: &str) -> Vec<&str> {
    const LONG: [&str; 23] = [
        "<<=", ">>=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=",
        "-=", "*=", "/=", "%=", "&=", "|=", "^=", "->", "::",
    ];
    let mut all = Vec::new();
    while let Some(first) = text.chars().next() {
        let until = |end: Option<usize>| end.unwrap_or(text.len());
        let (length, is_blank) = match first {
            '/' if text.starts_with("//") => (until(text.find('\n')), true),
            '/' if text.starts_with("/*") => (until(text[2..].find("*/").map(|at| at + 4)), true),
            '\n' => (1, false),
            '"' | '\'' => {
                let mut is_escaped = false;
                let end = text[1..].find(|letter| {
                    let is_end = letter == '\n' || letter == first && !is_escaped;
                    is_escaped = letter == '\\' && !is_escaped;
                    is_end
                });
                (until(end.map(|at| at + 2)), false)
            }
            '0'..='9' => {
                let mut previous = first;
                let end = text.find(|letter: char| {
                    let is_sign = "+-".contains(letter) && "eE".contains(previous);
                    previous = letter;
                    !(letter.is_ascii_alphanumeric() || ".'".contains(letter) || is_sign)
                });
                (until(end), false)
            }
            _ if first.is_whitespace() || first == '\u{feff}' => (first.len_utf8(), true),
            _ if is_in_name(first) => (until(text.find(|letter| !is_in_name(letter))), false),
            _ => {
                let long = LONG.iter().chain(&["##"]).find(|it| text.starts_with(**it));
                (long.map_or(first.len_utf8(), |it| it.len()), false)
            }
        };
        all.push(if is_blank { " " } else { &text[..length] });
        text = &text[length..];
    }
    all
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

impl Expander {
    /// `line` starts with the name, and still has its blanks.
    fn define(&mut self, line: &[&str]) {
        let words = |tokens: &[&str], left_out: &[&str]| {
            let kept = tokens.iter().filter(|token| !left_out.contains(token));
            Vec::from_iter(kept.map(|token| token.to_string()))
        };
        let close = line.iter().position(|token| *token == ")");
        let close = close.filter(|_| line.get(1) == Some(&"("));
        let definition = Macro {
            parameters: close.map(|close| words(&line[2..close], &[" ", ","])),
            body: words(&line[close.unwrap_or(0) + 1..], &[" "]),
        };
        self.macros.insert(line[0].to_owned(), definition.into());
    }

    /// A condition is judged by its first name or number alone.
    fn holds(&self, condition: &[&str]) -> bool {
        let mut words = condition.iter().filter(|it| it.starts_with(is_in_name));
        let holds = words.find(|word| **word != "defined").is_some_and(|word| {
            self.macros.contains_key(*word) || word.parse::<u64>().is_ok_and(|number| number > 0)
        });
        holds != (condition.first() == Some(&"!"))
    }

    fn expand(&mut self, tokens: &[String]) -> Option<Vec<String>> {
        let (mut expanded, mut at) = (Vec::new(), 0);
        while let Some(token) = tokens.get(at) {
            at += 1;
            self.spend(1 + token.len() / 8)?;
            let found = self.macros.get(token).cloned();
            let Some(definition) = found.filter(|_| !self.active.contains(token)) else {
                expanded.push(token.clone());
                continue;
            };
            (self.active.len() < DEEPEST).then_some(())?;
            let body = match &definition.parameters {
                None => definition.body.clone(),
                Some(_) if tokens.get(at).is_none_or(|next| next != "(") => {
                    expanded.push(token.clone());
                    continue;
                }
                Some(parameters) => {
                    let (arguments, length) = arguments(&tokens[at..])?;
                    at += length;
                    self.substitute(&definition.body, parameters, &arguments)?
                }
            };
            self.active.push(token.clone());
            expanded.extend(self.expand(&body)?);
            self.active.pop();
        }
        Some(expanded)
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.work += work;
        (self.work < MOST_TOKENS).then_some(())
    }

    fn substitute(
        &mut self,
        body: &[String],
        parameters: &[String],
        arguments: &[&[String]],
    ) -> Option<Vec<String>> {
        let (mut result, mut previous) = (Vec::<String>::new(), "");
        for token in body {
            let name = if token == "__VA_ARGS__" { "..." } else { token };
            let given = match parameters.iter().position(|parameter| parameter == name) {
                Some(_) if previous == "#" => vec!["\"\"".to_owned()],
                Some(place) if name == "..." => arguments.get(place..)?.join(&",".to_owned()),
                Some(place) => arguments.get(place)?.to_vec(),
                None if token.starts_with('#') => Vec::new(),
                None => vec![token.clone()],
            };
            self.spend(given.iter().map(|token| 1 + token.len() / 8).sum())?;
            match result.last_mut().filter(|_| previous == "##") {
                Some(last) => *last += &given.join(" "),
                None => result.extend(given),
            }
            previous = token;
        }
        Some(result)
    }
}

/// The arguments in the parentheses that `tokens` start with, and how many tokens that takes.
fn arguments(tokens: &[String]) -> Option<(Vec<&[String]>, usize)> {
    let (mut all, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, token) in tokens.iter().enumerate() {
        if depth == 1 && (token == "," || token == ")") {
            all.push(&tokens[start..at]);
            start = at + 1;
        }
        depth += i32::from(token == "(") - i32::from(token == ")");
        if depth == 0 {
            return Some((all, at + 1));
        }
    }
    None
}
