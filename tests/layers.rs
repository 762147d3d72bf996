//! Checks the source itself: imports point one way, and only `src/sys/` uses the operating system.

use std::fs;
use std::path::Path;

use regex_lite::Regex;
use walkdir::WalkDir;

/// A path into one of these, or an import of one. The linker's `libc.a` is neither.
const PLATFORM: &str = concat!(
    r"\bos::(unix|fd|linux|macos|windows|\{)|\bstd::os\b",
    r"|\b(libc|rustix|signal_hook|windows_sys)(::|;| as )",
    // It gives Windows a form of path that people and compilers do not use.
    r"|\.canonicalize\(",
);

#[test]
fn only_sys_uses_the_platform() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let platform = Regex::new(PLATFORM).unwrap();
    let mut uses = Vec::new();
    for entry in WalkDir::new(&src) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|ending| ending == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            // The pattern is slow in a debug build, so most lines never reach it.
            let words = [
                "os",
                "libc",
                "rustix",
                "signal_hook",
                "windows_sys",
                "canonicalize",
            ];
            let mut lines = (text.lines()).filter(|line| words.iter().any(|w| line.contains(w)));
            if lines.any(|line| platform.is_match(line)) {
                uses.push(path);
            }
        }
    }
    assert!(!uses.is_empty(), "the pattern should match in src/sys/");
    uses.retain(|path| !path.starts_with(src.join("sys")));
    assert!(uses.is_empty(), "call a function of src/sys/ in {uses:#?}");
}

/// A folder may import only those after it.
const LAYERS: &str = "cli report jobs edits search infer trial explain session judge exec problem build spec \
    statement results blob sys";

#[test]
fn imports_point_one_way() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let layers = Vec::from_iter(LAYERS.split_whitespace());
    for (place, layer) in layers.iter().enumerate() {
        for entry in WalkDir::new(src.join(layer)) {
            let path = entry.unwrap().into_path();
            let text = fs::read_to_string(&path).unwrap_or_default();
            for above in &layers[..place] {
                assert!(
                    !text.contains(&format!("crate::{above}::")),
                    "{path:?} imports {above}"
                );
            }
        }
    }
}
