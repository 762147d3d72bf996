//! However a manifest is damaged, reading it gives a package or an error.

use std::path::Path;

use proptest::prelude::*;

use super::tree::Tree;
use crate::build::Languages;
use crate::error::Result;
use crate::problem::Content;

type Files = &'static [(&'static str, &'static str)];

const LEGACY: Files = &[
    (
        "problem.yaml",
        "name: é\ntype: scoring\nvalidator_flags: float_tolerance 1e-6\nlimits: {time_multiplier: 3, memory: 256}\ngrading:\n  objective: min\n",
    ),
    (
        "data/testdata.yaml",
        "on_reject: continue\nrange: 0 +inf\ngrader_flags: min ignore_sample\naccept_score: 5\n",
    ),
    ("data/secret/1.in", ""),
    ("data/secret/1.ans", ""),
    ("submissions/partially_accepted/a.py", ""),
];

const CURRENT: Files = &[
    (
        "problem.yaml",
        "problem_format_version: 2025-09\ntype: [scoring]\nconstants: {n: &n 100, m: {value: *n}}\nlimits:\n  time_limit: 1.5\n  time_multipliers: {ac_to_time_limit: 2}\n",
    ),
    (
        "data/secret/a/test_group.yaml",
        "max_score: {{n}}\nscore_aggregation: sum\nrequire_pass: [sample]\noutput_validator_args: [case_sensitive]\n",
    ),
    (
        "submissions/submissions.yaml",
        "'{accepted,rejected}/*':\n  score: [0, 100]\n  language: python3\n  secret/a:\n    permitted: [AC, TLE]\n    score: 100\n",
    ),
    ("data/secret/a/1.in", ""),
    ("data/secret/a/1.ans", ""),
    ("submissions/accepted/a.py", ""),
];

const POLYGON: Files = &[
    (
        "problem.xml",
        r#"<problem name="é"><judging input-file=""><testset name="tests">
<time-limit>1000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test cmd="a 1 '2 3'" group="1" points="5"/></tests>
<groups><group name="1" points-policy="complete-group"><dependencies><dependency group="1"/></dependencies></group></groups>
</testset></judging><files><executables><executable><source path="a.py"/></executable></executables></files>
<assets><checker name="std::wcmp.cpp"/><solutions><solution tag="main"><source path="a.py" type="python.3"/></solution></solutions></assets></problem>"#,
    ),
    ("a.py", ""),
];

/// A place, how many characters to cut there, and what to put in.
type Edit = (usize, usize, String);

/// The count of its cases, once the file with the index `damaged` is edited.
fn read(files: Files, damaged: usize, edits: &[Edit]) -> Result<usize> {
    let root = Path::new("package.zip");
    let held = |(index, (name, text)): (usize, &(&str, &str))| {
        let mut text: Vec<char> = text.chars().collect();
        for (place, cut, added) in edits.iter().filter(|_| index == damaged) {
            let start = place % (text.len() + 1);
            text.splice(start..(start + cut).min(text.len()), added.chars());
        }
        Content::Held {
            label: root.join(name),
            bytes: String::from_iter(text).into_bytes().into(),
        }
    };
    let tree = Tree::of(root.into(), files.iter().enumerate().map(held).collect())?;
    Ok(super::read(&tree, &Languages::built_in(root))?
        .package
        .cases
        .len())
}

#[test]
fn the_undamaged_packages_are_read() {
    for files in [LEGACY, CURRENT, POLYGON] {
        assert_eq!(read(files, 0, &[]).unwrap(), 1);
    }
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn a_damaged_manifest_is_read_or_named(
        (files, damaged) in prop::sample::select(vec![
            (LEGACY, 0), (LEGACY, 1), (CURRENT, 0), (CURRENT, 1), (CURRENT, 2), (POLYGON, 0),
        ]),
        edits in prop::collection::vec(
            (0..1000usize, 0..6usize, "[ -~\né]{0,3}|-1|1e999|nan|\\.inf|9{25}|&a |\\*a|\\{\\{"),
            1..4,
        ),
    ) {
        match read(files, damaged, &edits) {
            Ok(cases) => prop_assert!(cases <= 1),
            Err(error) => {
                prop_assert!(error.place.is_some() || error.message.contains("package.zip"), "{error}");
            }
        }
    }
}
