//! Reads the Makefile rule in which a compiler lists the files that it read.

use super::cache::Input;

/// The prerequisites of the first rule.
pub(super) fn prerequisites(makefile: &str) -> Vec<String> {
    let joined = makefile.replace("\\\n", " ");
    let rule = joined.lines().next().unwrap_or_default();
    let (_, list) = rule.split_once(": ").unwrap_or_default();
    (list.replace("\\ ", "\0").split_ascii_whitespace())
        .map(|word| (word.replace('\0', " ").replace("\\#", "#")).replace("$$", "$"))
        .collect()
}

/// The variables that a Rust source read, which rustc lists in comments.
pub(super) fn variables(makefile: &str) -> impl Iterator<Item = Input> {
    let listed = makefile
        .lines()
        .filter_map(|line| line.strip_prefix("# env-dep:"));
    listed.filter_map(|pair| Some(Input::Variable(pair.split('=').next()?.to_owned())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_escaped_names_over_several_lines() {
        let rule = "out: /a\\ b/x.h \\\n /it's/\\#1$$.h\n\n/a\\ b/x.h:\n";
        assert_eq!(prerequisites(rule), ["/a b/x.h", "/it's/#1$.h"]);
    }
}
