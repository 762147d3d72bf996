//! Recognises a Python checker that only defines `check`, and adds the code that calls it.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::build::Source;
use crate::error::{Error, Result};
use crate::text::{decode, show_path};

const CALLER: &str = include_str!("function_checker.py");

/// How the names of the parameters start, in the order in which the texts are sent.
const PARAMETERS: [&str; 3] = [
    "in data case test",
    "out got actual user found sub contestant",
    "ans exp jury judge correct ref want",
];
const OUTPUT: usize = 1;

static SIGNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    let patterns = [
        r"(?m)^def\s+check\s*\(([^)]*)\)",
        r"(?m)^[^#\n]*\b(argv|argparse)\b",
        r"(?m)^[^#\n]*\b(fileinput|stdin|read_text|open\s*\(|input\s*\()",
        r"\bcheck\s*\(",
    ];
    patterns.map(|it| Regex::new(it).expect("a valid pattern"))
});

/// The code to add to the source. `None` if it is a whole program.
pub(super) fn ending_of(source: &Source) -> Result<Option<String>> {
    let bytes = std::fs::read(&source.path).ok();
    let bytes = bytes.filter(|_| source.language.is_python());
    let text = decode(bytes.as_deref().unwrap_or_default());
    let [definition, arguments, reading, call] = &*SIGNS;
    let is_whole =
        arguments.is_match(&text) || (reading.is_match(&text) && call.find_iter(&text).count() > 1);
    let Some(found) = definition.captures(&text).filter(|_| !is_whole) else {
        return Ok(None);
    };
    let unclear = || {
        let file = show_path(&source.path);
        Error::new(format!(
            "cannot tell what the parameters of `check` in {file} are"
        ))
        .help("write: def check(input, output, answer):")
    };
    let mut order = Vec::new();
    for parameter in found[1].split(',').map(str::trim) {
        let name = parameter.trim_start_matches('_').to_lowercase();
        let fits = |starts: &&str| starts.split(' ').any(|start| name.starts_with(start));
        match PARAMETERS.iter().position(fits) {
            _ if parameter.is_empty() => {}
            Some(index) if !order.contains(&index) => order.push(index),
            _ => return Err(unclear()),
        }
    }
    if !order.contains(&OUTPUT) {
        return Err(unclear());
    }
    Ok(Some(format!(
        "\n\n{CALLER}\n_call_check(check, {order:?})\n"
    )))
}
