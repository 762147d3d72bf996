use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::sample::select;

use super::copied::CODEFORCES;
use super::{assert_samples, read};
use crate::statement::Statement;

/// What opens or closes something in one of the formats.
const PIECES: &[&str] = &[
    "\n",
    "\n\n",
    " ",
    "   ",
    "\t",
    "\r",
    "1",
    "0.",
    "10-",
    "é",
    "입",
    "İ",
    ":",
    "(",
    ")",
    "{",
    "}",
    "[",
    "$",
    "*",
    "**",
    "_",
    "&",
    "%",
    "\\",
    "```\n",
    "|a|b|\n|-|-|\n",
    "> ",
    "## Input\n",
    "Input\n",
    "Output\n",
    "Example\n",
    "Sample Input\n",
    "Sample Output\n",
    "Input   Output\n",
    "Sample Input\tSample Output\n",
    "Time limit ",
    "error ",
    "print any ",
    "We see. ",
    "<",
    "</p>",
    "<pre>",
    "</pre>",
    "<h2>",
    "<table>",
    "<tr>",
    "<td>",
    "</tr>",
    "<br>",
    "<sup>",
    "</sup>",
    "<var>",
    "</var>",
    "<math>",
    "</math>",
    "<msup>",
    "&le;",
    "\\section{",
    "\\begin{",
    "\\verb",
    "\\exmp{",
];

proptest! {
    #![proptest_config(crate::seeded(1500))]

    #[test]
    fn never_panics(pieces in prop::collection::vec(select(PIECES), 0..40)) {
        if let Ok(page) = Statement::read(&pieces.concat()) {
            prop_assert!(page.samples.iter().all(|it| it.input.ends_with('\n')));
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn a_page_may_be_cut_anywhere(from in 0..CODEFORCES.len(), length in 0..CODEFORCES.len()) {
        let [from, to] = [from, from + length].map(|at| CODEFORCES.floor_char_boundary(at));
        if let Ok(page) = Statement::read(&CODEFORCES[from..to]) {
            prop_assert!(page.samples.len() <= 2);
        }
    }

    #[test]
    fn a_sample_is_the_same_in_every_format(
        [input, output] in prop::array::uniform2("([0-9#*.-]{1,4}( [0-9#*.-]{1,4}){0,2}\n){1,4}"),
    ) {
        for page in [
            format!("Sample Input\n{input}Sample Output\n{output}"),
            format!("<h3>Sample Input</h3><pre>{input}</pre><h3>Sample Output</h3><pre>{output}</pre>"),
            format!("## Sample Input\n```\n{input}```\n## Sample Output\n```\n{output}```"),
            format!("\\exmp{{{input}}}{{{output}}}"),
        ] {
            assert_samples(&read(&page), &[(&input, &output)]);
        }
    }
}

/// Each piece is repeated under each format. A text 8 times as long may take 8 times as long, and
/// would take 64 times if the time grew with its square.
#[test]
fn time_is_linear_in_the_text() {
    let time = |start: &str, piece: &str, count| {
        let (text, started) = (start.to_owned() + &piece.repeat(count), Instant::now());
        _ = Statement::read(&text);
        started.elapsed()
    };
    for start in [
        "Sample Output\n",
        "<p>Input</p>",
        "## Output\n",
        "\\section{Input}",
    ] {
        for piece in PIECES {
            // A busy machine can slow one try, but hardly all three.
            let is_linear = |_| {
                time(start, piece, 1600) < time(start, piece, 200) * 24 + Duration::from_millis(2)
            };
            assert!((0..3).any(is_linear), "{start:?} and {piece:?}");
        }
    }
}
