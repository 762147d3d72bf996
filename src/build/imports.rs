//! Finds the user's own files that a source includes or imports.
//!
//! The search is textual and generous. A file too many only costs a copy; a file missed is
//! absent from the staged build, which then fails aloud and is never stale.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Source;
use super::java;
use super::languages::Family;
use crate::sys::RealPath;
use crate::text::decode;

const MOST_FILES: usize = 2000;
const LARGEST_SCANNED: u64 = 4 << 20;

/// Standard modules that solutions are often named after. A judge would import the standard one.
const PYTHON_STANDARD: &str = "array bisect cmath collections copy datetime decimal fractions \
    functools graphlib heapq io itertools math operator os queue random re statistics string \
    sys threading time typing";

macro_rules! patterns {
    ($($name:ident = $pattern:literal;)*) => {$(
        static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($pattern).expect("a valid pattern"));
    )*};
}

patterns! {
    QUOTED = r#"["']([^"'\n]+)["']"#;
    C_QUOTED = r#""([^"\n]+)""#;
    C_REMARK = r#"(?s)("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/|#\s*if\s+0\b.*?#\s*e(?:ndif|lse)"#;
    PYTHON_REMARK = r#"(?s)""".*?"""|'''.*?'''|("[^"\n]*"|'[^'\n]*')|#[^\n]*"#;
    RUST_MODULE = r"\bmod\s+(\w+)\s*;";
    RUST_PATH = r#"(?:path\s*=|include\w*!\s*\()\s*"([^"]+)""#;
    PYTHON_IMPORT = r"(?:^|[;:])\s*(?:from\s+(\S+)\s+)?import\b([^;#]*)";
    PYTHON_DYNAMIC = r#"(?:import_module|__import__)\(\s*["']([^"']+)"#;
    OTHER_IMPORT = r"^\s*(?:#\s*include|import|require\w*|include|source|load|use|from|\.)[\s(].*";
}

/// The source's own path, then every file that it needs, with no `..` in any.
pub(super) fn closure(source: &Source) -> Vec<PathBuf> {
    closure_of(&[real_folder(&source.path)], source.language.row.family)
}

/// The files, of which the first is the entry point, then every other that they need.
pub(super) fn closure_of(files: &[PathBuf], family: Family) -> Vec<PathBuf> {
    follow(files.to_vec(), family, |text| text)
}

/// Like `closure`, but a mention in a comment does not count, since that could hide a solution.
pub(super) fn strict_closure(file: &Path, family: Family) -> Vec<PathBuf> {
    follow(vec![real_folder(file)], family, |text| {
        without_comments(&text, family)
    })
}

pub(super) fn without_comments(text: &str, family: Family) -> String {
    let remarks = match family {
        Family::Python => &PYTHON_REMARK,
        _ => &C_REMARK,
    };
    remarks.replace_all(text, "$1").into_owned()
}

fn follow(
    mut files: Vec<PathBuf>,
    family: Family,
    prepare: impl Fn(String) -> String,
) -> Vec<PathBuf> {
    let Some(entry) = files.first().cloned() else {
        return files;
    };
    let mut next = 0;
    while next < files.len() && files.len() < MOST_FILES {
        let file = files[next].clone();
        let text = prepare(read_text(&file));
        let candidates = match family {
            Family::C => c_includes(&file, &text),
            Family::Rust => rust_modules(&file, &text),
            Family::Python => python_modules(&file, &text, folder(&entry)),
            Family::Node => node_modules(&file, &text),
            Family::Java => java_helpers(&file, &text),
            Family::Other => mentioned_siblings(&file, &text),
        };
        for candidate in candidates {
            let candidate = normalized(&candidate);
            if candidate.is_file() && !files.contains(&candidate) {
                files.push(candidate);
            }
        }
        next += 1;
    }
    files
}

/// The indices of those `sources` that are only part of another, each with its importer's.
pub fn imported_sources(sources: &[&Source]) -> Vec<(usize, usize)> {
    if sources.len() < 2 {
        return Vec::new();
    }
    let closures: Vec<Vec<PathBuf>> = sources
        .iter()
        .map(|source| strict_closure(&source.path, source.language.row.family))
        .collect();
    let imports = |importer: usize, module: usize| {
        let file = &closures[module][0];
        closures[importer].contains(file)
            && (sources[importer].language.row.family != Family::Other
                || names_in_an_import(&closures[importer][0], file))
    };
    (0..sources.len())
        .filter_map(|module| {
            // Two files that import each other both stay: dropping both would hide them.
            let importer = (0..sources.len()).find(|&other| {
                other != module && imports(other, module) && !imports(module, other)
            });
            Some((module, importer?))
        })
        .collect()
}

fn c_includes(file: &Path, text: &str) -> Vec<PathBuf> {
    // Any directive counts: `#define LIBRARY "x.h"` and `__has_include` name files too.
    (text.lines())
        .filter(|line| line.trim_start().starts_with('#'))
        .flat_map(|line| first_groups(&C_QUOTED, line))
        .filter_map(|name| relative_to(file, name))
        .collect()
}

fn rust_modules(file: &Path, text: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for line in code_lines(text, "//", &["mod", "path", "include"]) {
        found.extend(first_groups(&RUST_PATH, line).filter_map(|name| relative_to(file, name)));
        for name in first_groups(&RUST_MODULE, line) {
            for base in [folder(file).to_owned(), file.with_extension("")] {
                found.extend([
                    base.join(format!("{name}.rs")),
                    base.join(name).join("mod.rs"),
                ]);
            }
        }
    }
    found
}

fn python_modules(file: &Path, text: &str, entry_folder: &Path) -> Vec<PathBuf> {
    let mut modules: BTreeSet<String> = BTreeSet::new();
    for line in code_lines(text, "#", &["import"]) {
        modules.extend(first_groups(&PYTHON_DYNAMIC, line).map(str::to_owned));
        for import in PYTHON_IMPORT.captures_iter(line) {
            let names = import[2].split(',');
            let names =
                names.filter_map(|name| name.split([' ', '(', ')']).find(|w| !w.is_empty()));
            match import.get(1).map(|package| package.as_str()) {
                None => modules.extend(names.map(str::to_owned)),
                Some(package) => {
                    let dot = if package.ends_with('.') { "" } else { "." };
                    modules.extend(names.map(|name| format!("{package}{dot}{name}")));
                    modules.insert(package.to_owned());
                }
            }
        }
    }
    let mut search_path = vec![entry_folder.to_owned(), folder(file).to_owned()];
    if text.contains("sys.path") {
        for above in folder(file).ancestors().take(4) {
            search_path.extend(entries(above).filter(|entry| entry.is_dir()));
            search_path.push(above.to_owned());
        }
    }
    let mut found = Vec::new();
    for module in &modules {
        let dotted = module.trim_start_matches('.');
        let top = module.split('.').next().unwrap_or_default();
        let bases = match module.len() - dotted.len() {
            0 if PYTHON_STANDARD.split(' ').any(|standard| standard == top) => continue,
            0 => search_path.clone(),
            dots => Vec::from_iter(file.ancestors().nth(dots).map(Path::to_owned)),
        };
        for mut path in bases {
            for part in dotted.split('.').filter(|part| !part.is_empty()) {
                path.push(part);
                found.extend([path.with_extension("py"), path.join("__init__.py")]);
            }
        }
    }
    found
}

fn node_modules(file: &Path, text: &str) -> Vec<PathBuf> {
    const ENDINGS: [&str; 4] = ["", ".js", ".json", "/index.js"];
    code_lines(text, "//", &["require", "import", "from"])
        .flat_map(|line| first_groups(&QUOTED, line))
        .filter(|name| name.starts_with('.'))
        .flat_map(|name| ENDINGS.map(|ending| folder(file).join(format!("{name}{ending}"))))
        .collect()
}

/// Java imports nothing from its own folder; it just names the class.
fn java_helpers(file: &Path, text: &str) -> Vec<PathBuf> {
    let outline = java::Outline::of(text);
    entries(folder(file))
        .filter(|sibling| sibling.extension().is_some_and(|e| e == "java"))
        .filter(|sibling| outline.needs(&stem(sibling)))
        .filter(|sibling| java::Outline::of(&read_text(sibling)).main_class.is_none())
        .collect()
}

/// For a language that we cannot read: the neighbours that the text names.
fn mentioned_siblings(file: &Path, text: &str) -> Vec<PathBuf> {
    let words: BTreeSet<&str> = words(text).collect();
    let is_case =
        |path: &Path| (path.extension()).is_some_and(|e| e == "in" || e == "out" || e == "ans");
    entries(folder(file))
        .filter(|sibling| !is_case(sibling))
        .filter(|sibling| {
            let name = sibling.file_name().unwrap_or_default().to_string_lossy();
            words.contains(&*name)
                || (sibling.extension() == file.extension() && words.contains(&*stem(sibling)))
        })
        .collect()
}

fn names_in_an_import(importer: &Path, module: &Path) -> bool {
    let (text, stem) = (read_text(importer), stem(module));
    (text.lines().filter(|line| OTHER_IMPORT.is_match(line)))
        .flat_map(words)
        .any(|word| word.split('.').next() == Some(&stem))
        && importer.extension() == module.extension()
}

/// The lines that hold one of the `keywords`, and are not commented out.
fn code_lines<'a>(
    text: &'a str,
    comment: &'a str,
    keywords: &'a [&str],
) -> impl Iterator<Item = &'a str> {
    (text.lines())
        .filter(move |line| !line.trim_start().starts_with(comment))
        .filter(|line| keywords.iter().any(|keyword| line.contains(keyword)))
}

fn first_groups<'a>(pattern: &'a Regex, text: &'a str) -> impl Iterator<Item = &'a str> {
    (pattern.captures_iter(text)).filter_map(|found| Some(found.get(1)?.as_str()))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c))
}

/// An absolute path needs no staging: the compiler finds it, and reports that it read it.
fn relative_to(file: &Path, name: &str) -> Option<PathBuf> {
    (!Path::new(name).has_root()).then(|| folder(file).join(name))
}

/// A file that cannot be read imports nothing; staging reports it.
pub(super) fn read_text(file: &Path) -> String {
    let is_small = file.metadata().is_ok_and(|m| m.len() <= LARGEST_SCANNED);
    match is_small.then(|| fs::read(file)) {
        Some(Ok(bytes)) if !bytes.starts_with(b"\x7fELF") => decode(&bytes).into_owned(),
        _ => String::new(),
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let listing = fs::read_dir(folder).into_iter().flatten().flatten();
    let sorted: BTreeSet<PathBuf> = listing.map(|entry| entry.path()).collect();
    sorted.into_iter()
}

fn stem(file: &Path) -> String {
    (file.file_stem().unwrap_or_default().to_string_lossy()).into_owned()
}

pub(super) fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Resolves links in the folder, so that `..` leads where it does for a compiler.
fn real_folder(file: &Path) -> PathBuf {
    match (folder(file).real_path(), file.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => file.to_owned(),
    }
}

pub(super) fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = result.pop(),
            other => result.push(other),
        }
    }
    result
}
