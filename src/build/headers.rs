//! Supplies `<bits/stdc++.h>`, precompiled: parsing it is most of a C++ solution's build.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::stage::{Stage, write_staged};
use super::toolchain::Driver;
use crate::error::Result;

const NAME: &str = "bits/stdc++.h";
const TEXT: &str = include_str!("stdc++.h");
/// The file that is precompiled.
const USER: &str = "all.h";

/// The parts of a short header. These include all that have overloads of `abs`, `min` and the like,
/// whose absence would change a program and not stop it from compiling.
const ALWAYS: &str = "cassert cctype cfloat climits cmath cstdint cstdio cstdlib cstring ctime \
    algorithm iostream limits numeric string tuple utility vector";
/// Each further part, with the words that call for it.
const PARTS: [(&str, &str); 19] = [
    ("array", "array"),
    ("bitset", "bitset"),
    ("chrono", "chrono"),
    ("complex", "complex"),
    ("deque", "deque"),
    ("fstream", "fstream"),
    ("functional", "function greater less bind"),
    ("iomanip", "setprecision setw setfill"),
    ("iterator", "_iterator"),
    ("list", "list"),
    ("map", "map"),
    ("memory", "_ptr"),
    ("queue", "queue"),
    ("random", "mt19937 random_ _distribution"),
    ("set", "set"),
    ("sstream", "stringstream"),
    ("stack", "stack"),
    ("unordered_map", "unordered_m"),
    ("unordered_set", "unordered_set unordered_multiset"),
];

/// Whether the source or one of its headers names it.
pub(super) fn is_wanted(stage: &Stage) -> bool {
    let names_it = |bytes: &[u8]| memchr::memmem::find(bytes, NAME.as_bytes()).is_some();
    stage.entry().extension().is_none_or(|e| e != "c")
        && stage.files.iter().any(|(_, bytes)| names_it(bytes))
}

/// The `#pragma GCC` lines with which the source starts, if the header follows them directly.
/// GCC uses a precompiled header after those only if they are part of it.
pub(super) fn pragmas(stage: &Stage, driver: Driver) -> String {
    let text = String::from_utf8_lossy(&stage.files[0].1);
    let lines = Vec::from_iter(code_lines(&text));
    let is_pragma = |line: &&&str| {
        let words = Vec::from_iter(
            line.split(|c: char| !c.is_alphabetic())
                .filter(|it| !it.is_empty()),
        );
        matches!(
            words[..],
            ["pragma", "GCC", "optimize" | "optimization" | "target", ..]
                | ["pragma", "comment", ..]
        ) && line.starts_with('#')
            && !line.ends_with('\\')
    };
    let count = lines.iter().take_while(is_pragma).count();
    match driver == Driver::Gcc
        && stage.units.len() <= 1
        && lines.get(count).is_some_and(is_include)
    {
        true => lines[..count]
            .iter()
            .flat_map(|line| [line, "\n"])
            .collect(),
        false => String::new(),
    }
}

pub(super) fn write(folder: &Path) -> Result<()> {
    write_staged(&folder.join(NAME), TEXT.as_bytes())
}

/// A header with only the parts that the source seems to use, which compiles in half the time.
pub(super) fn write_short(folder: &Path, stage: &Stage) -> Result<()> {
    let texts = Vec::from_iter(stage.files.iter().map(|it| String::from_utf8_lossy(&it.1)));
    let is_used = |sign: &str| texts.iter().any(|text| text.contains(sign));
    let parts = PARTS
        .iter()
        .filter(|(_, signs)| signs.split(' ').any(is_used));
    let names = ALWAYS.split(' ').chain(parts.map(|part| part.0));
    let text = String::from_iter(names.map(|name| format!("#include <{name}>\n")));
    write_staged(&folder.join(NAME), text.as_bytes())
}

/// Writes the header under `folder`, and gives the arguments that precompile it.
pub(super) fn prepare(folder: &Path, pragmas: &str) -> Result<Vec<OsString>> {
    let user = folder.join(USER);
    write(folder)?;
    // `#include_next` works only in a file that was itself found on the include path.
    write_staged(&user, format!("{pragmas}#include <{NAME}>\n").as_bytes())?;
    let words = [folder, Path::new("-c"), Path::new("-xc++-header"), &user];
    let mut arguments = vec![OsString::from("-I")];
    arguments.extend(words.map(OsString::from));
    arguments.extend([
        "-o".into(),
        Header::new(folder, pragmas).precompiled().into(),
    ]);
    Ok(arguments)
}

/// A folder that holds the header, perhaps precompiled.
pub(super) struct Header {
    pub folder: PathBuf,
    has_pragmas: bool,
}

impl Header {
    pub fn new(folder: &Path, pragmas: &str) -> Self {
        Self {
            folder: folder.to_owned(),
            has_pragmas: !pragmas.is_empty(),
        }
    }

    /// The arguments that make a compiler use it.
    pub fn arguments(&self, driver: Driver, stage: &Stage, fits_clang: bool) -> Vec<OsString> {
        let mut arguments = vec!["-I".into(), (&self.folder).into()];
        let is_precompiled = self.precompiled().exists();
        if self.has_pragmas && is_precompiled {
            arguments.extend(["-include".into(), self.folder.join(USER).into()]);
        }
        match driver {
            // GCC finds the file beside the header, and itself decides whether it applies.
            Driver::Gcc => arguments.push("-fpch-deps".into()),
            _ if fits_clang && is_precompiled && comes_first(&stage.files[0].1) => {
                arguments.extend(["-include-pch".into(), self.precompiled().into()]);
            }
            _ => {}
        }
        arguments
    }

    fn precompiled(&self) -> PathBuf {
        let name = if self.has_pragmas { USER } else { NAME };
        self.folder.join(format!("{name}.gch"))
    }
}

/// Clang puts the header before everything, which is right only if the source does too.
fn comes_first(source: &[u8]) -> bool {
    code_lines(&String::from_utf8_lossy(source))
        .next()
        .is_some_and(|line| is_include(&line))
}

fn is_include(line: &&str) -> bool {
    line.starts_with("#include") && line.contains(NAME)
}

/// The lines, without those that are blank or only a comment. It is right up to the first code.
fn code_lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            text = text.trim_start();
            if let Some(comment) = text.strip_prefix("/*") {
                text = comment.split_once("*/")?.1;
                continue;
            }
            let (line, rest) = text.split_once('\n')?;
            text = rest;
            if !line.starts_with("//") || line.trim_end().ends_with('\\') {
                return Some(line.trim_end());
            }
        }
    })
}
