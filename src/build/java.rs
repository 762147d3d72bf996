//! Reads just enough of a Java source to name its file and its main class.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

/// Comments and literals come first, so that the words and braces inside them are passed over.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|([\w$\x{80}-\x{10ffff}]+|[{}(;.])"#;
    Regex::new(pattern).expect("a valid pattern")
});

#[derive(Debug, Default)]
pub(super) struct Outline {
    /// The class that the file must be named after.
    pub public_class: Option<String>,
    /// As `java` wants it: `my.package.Outer$Inner`.
    pub main_class: Option<String>,
    declared: BTreeSet<String>,
    words: BTreeSet<String>,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let tokens: Vec<&str> = (TOKEN.captures_iter(text))
            .filter_map(|found| Some(found.get(1)?.as_str()))
            .collect();
        let mut outline = Self::default();
        let mut package = String::new();
        // For each open brace, the class that it opens, if it opens one.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let mut opening = None;
        let mut is_public = false;
        let mut mains: Vec<(bool, Vec<&str>)> = Vec::new();
        for at in 0..tokens.len() {
            let after_dot = at > 0 && tokens[at - 1] == ".";
            match tokens[at..] {
                ["package", ref rest @ ..] if scopes.is_empty() => {
                    package = rest.iter().copied().take_while(|&t| t != ";").collect();
                    package.push('.');
                }
                ["public", ..] => is_public = true,
                ["class" | "interface" | "enum", name, ..] | ["record", name, "(", ..]
                    if !after_dot =>
                {
                    opening = Some(name);
                    outline.declared.insert(name.to_owned());
                    if is_public && scopes.is_empty() {
                        outline.public_class = Some(name.to_owned());
                    }
                }
                ["void", "main", "(", ref rest @ ..] => {
                    let takes_strings = rest.iter().take(6).any(|&t| t == "String");
                    mains.push((takes_strings, scopes.iter().flatten().copied().collect()));
                }
                ["{", ..] => scopes.push(opening.take()),
                ["}", ..] => _ = scopes.pop(),
                _ => {}
            }
            is_public &= !matches!(tokens[at], "{" | "}" | ";");
        }
        let best = mains.iter().min_by_key(|(takes_strings, classes)| {
            let outer = classes.first().copied();
            let is_public = outer == outline.public_class.as_deref();
            (
                !takes_strings,
                !is_public,
                outer != Some("Main"),
                classes.len(),
            )
        });
        outline.main_class = best.map(|(_, classes)| match classes.is_empty() {
            // A source with no class at all becomes one named after its staged file.
            true => "Main".to_owned(),
            false => package + &classes.join("$"),
        });
        outline.words = tokens.into_iter().map(str::to_owned).collect();
        outline
    }

    pub fn declares(&self, class: &str) -> bool {
        self.declared.contains(class)
    }

    /// Whether the source names a class that it does not declare.
    pub fn needs(&self, class: &str) -> bool {
        self.words.contains(class) && !self.declared.contains(class)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_literals_and_helpers_do_not_mislead() {
        let outline = Outline::of(
            r#"package a.b; // public class Old {
            class Helper { char c = '}'; String s = "void main(\""; Object o = Helper.class; }
            /* class Gone { public static void main(String[] a) {} } */
            public final class 풀이 { static class Inner { public static void main(String... a) {} } }"#,
        );
        assert_eq!(outline.public_class.as_deref(), Some("풀이"));
        assert_eq!(outline.main_class.as_deref(), Some("a.b.풀이$Inner"));
    }
}
