//! The names that judges and tools give to inputs and answers. Letter case never matters.

use std::path::Path;

use super::archive::is_zip;

pub(super) struct Scheme {
    /// `*` is the part that an input shares with its answer, and so is a number in place of `#`.
    inputs: &'static [&'static str],
    answers: &'static [&'static str],
    is_stem: fn(&str) -> bool,
    /// Whether only cases have such names.
    is_sure: bool,
}

/// The first row that fits a name decides.
const SCHEMES: [Scheme; 6] = [
    // Most judges; Themis; Notepad, which adds its own extension.
    Scheme {
        inputs: &["*.in", "*.inp", "*.in.txt", "*.inp.txt"],
        answers: &["*.out", "*.ans", "*.out.txt", "*.ans.txt"],
        is_stem: |stem| !stem.is_empty(),
        is_sure: true,
    },
    // CMS, HackerRank, cf-tool.
    Scheme {
        inputs: &["input*.txt", "in*.txt"],
        answers: &[
            "output*.txt",
            "out*.txt",
            "answer*.txt",
            "ans*.txt",
            "expected*.txt",
        ],
        is_stem: |stem| !stem.starts_with(char::is_alphabetic),
        is_sure: false,
    },
    // Code Jam, Hacker Cup.
    Scheme {
        inputs: &["*_input.txt", "*_in.txt"],
        answers: &["*_output.txt", "*_out.txt", "*_ans.txt"],
        is_stem: |stem| !stem.is_empty(),
        is_sure: false,
    },
    // competitest.nvim.
    Scheme {
        inputs: &["*_input#.txt"],
        answers: &["*_output#.txt"],
        is_stem: |stem| !stem.is_empty(),
        is_sure: false,
    },
    // Polygon.
    Scheme {
        inputs: &["*"],
        answers: &["*.a"],
        is_stem: is_number,
        is_sure: false,
    },
    // Older USACO.
    Scheme {
        inputs: &["i.*"],
        answers: &["o.*"],
        is_stem: is_number,
        is_sure: false,
    },
];

/// Folders side by side, whose files pair by name: AtCoder, CMS, Library Checker.
const INPUT_FOLDERS: [&str; 3] = ["in", "input", "inputs"];
const ANSWER_FOLDERS: [&str; 6] = ["out", "output", "outputs", "ans", "answers", "expected"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Input,
    Answer,
}

/// The parts of a file's name.
pub(super) struct ParsedName<'a> {
    pub role: Role,
    /// An index into `SCHEMES`.
    pub scheme: usize,
    pub stem: &'a str,
    /// What stands for `#`.
    pub number: &'a str,
    /// The name without its extension.
    pub title: &'a str,
    pub is_sure: bool,
}

pub(super) fn read(name: &str) -> Option<ParsedName<'_>> {
    let lower = name.to_ascii_lowercase();
    SCHEMES.iter().enumerate().find_map(|(row, scheme)| {
        let inputs = scheme.inputs.iter().map(|pattern| (Role::Input, pattern));
        let answers = scheme.answers.iter().map(|pattern| (Role::Answer, pattern));
        inputs.chain(answers).find_map(|(role, pattern)| {
            let (before, after) = pattern.split_once('*')?;
            let (middle, after) = after.split_once('#').unwrap_or(("", after));
            let rest = lower.strip_prefix(before)?.strip_suffix(after)?;
            let unnumbered = match middle {
                "" => rest,
                _ => Some(rest.trim_end_matches(|c: char| c.is_ascii_digit()))
                    .filter(|it| it.len() < rest.len())?,
            };
            let stem = unnumbered.strip_suffix(middle)?;
            let extension = after.find('.').map_or(0, |dot| after.len() - dot);
            (scheme.is_stem)(stem).then(|| ParsedName {
                role,
                scheme: row,
                stem: &name[before.len()..][..stem.len()],
                number: &name[before.len()..][unnumbered.len()..rest.len()],
                title: &name[..name.len() - extension],
                is_sure: scheme.is_sure,
            })
        })
    })
}

/// What the files of a folder, or of a zip, with this name would be.
pub(super) fn folder_role(name: &str) -> Option<Role> {
    let lower = name.to_ascii_lowercase();
    let name = lower.strip_suffix(".zip").unwrap_or(&lower);
    let input = INPUT_FOLDERS.contains(&name).then_some(Role::Input);
    input.or(ANSWER_FOLDERS.contains(&name).then_some(Role::Answer))
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn name_of(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

fn is_surely(role: Role, path: &Path) -> bool {
    read(&name_of(path)).is_some_and(|parsed| parsed.is_sure && parsed.role == role)
}

/// Whether the file's name alone says that it is an input.
pub fn is_input(path: &Path) -> bool {
    is_surely(Role::Input, path)
}

pub fn is_answer(path: &Path) -> bool {
    is_surely(Role::Answer, path)
}

/// Whether a word of the command line means inputs. A bare number may be a problem's name.
pub fn looks_like_input(word: &Path) -> bool {
    let name = name_of(word);
    word.ancestors().any(is_zip)
        || (!is_number(&name) && read(&name).is_some_and(|parsed| parsed.role == Role::Input))
}

/// Whether a subfolder is part of how its parent's cases are laid out, and no other problem's.
pub fn is_part_of_layout<'a>(
    folder: &Path,
    siblings: impl IntoIterator<Item = &'a String>,
) -> bool {
    let name = name_of(folder).to_ascii_lowercase();
    let is_themis = || {
        let is_inp = |file: &Path| name_of(file).to_ascii_lowercase().ends_with(".inp");
        name.strip_prefix("test").is_some_and(is_number)
            && crate::problem::walk::files_in(folder).any(|file| is_inp(&file))
    };
    match folder_role(&name) {
        Some(role) => (siblings.into_iter().filter_map(|s| folder_role(s))).any(|r| r != role),
        None => is_themis(),
    }
}

/// Whether a folder of this name would give its files a role.
pub fn is_layout_name(name: &str) -> bool {
    folder_role(name).is_some()
}

/// Whether `NAME.in` and `NAME.out` would pair with each other alone in `folder`.
pub fn is_name_free(folder: &Path, name: &str) -> bool {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    !entries.map(|entry| entry.path()).any(|file| {
        read(&name_of(&file)).is_some_and(|it| it.title.to_lowercase() == name.to_lowercase())
    })
}

/// A name that was probably meant for a case, though it fits no scheme: `1.in.rtf`, `input1`.
pub(super) fn is_near_miss(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let backups = [
        "~",
        "#",
        ".bak",
        ".orig",
        ".old",
        ".swp",
        ".tmp",
        ":zone.identifier",
    ];
    let is_numbered = |word| {
        let rest = name.strip_prefix(word).unwrap_or_default();
        (rest.trim_start_matches(['.', '_', '-'])).starts_with(|c: char| c.is_ascii_digit())
    };
    let marks = [".in.", ".in ", ".inp.", ".out.", ".out ", ".ans.", ".input"];
    !backups.iter().any(|backup| name.ends_with(backup))
        && (marks.iter().any(|mark| name.contains(mark))
            || is_numbered("input")
            || (name.ends_with(".txt")
                && (name.starts_with("input") || name.ends_with("input.txt"))))
}
