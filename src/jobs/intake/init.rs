//! The `init` job: the folders and settings of a workspace, and the example problems.

use std::fs;
use std::path::Path;

use super::create_problem::{NewFile, create_problem};
use crate::blob::Blob;
use crate::blob::save_file;
use crate::error::{IoContext, Result};
use crate::problem::{WORKSPACE_FILE, WorkspaceRoot};
use crate::results::Founding;
use crate::sys::RealPath;
use crate::text::{shell_line, show_path};

const SETTINGS: &str = r#"# Defaults for every problem. cases/PROBLEM/problem.toml overrides them.

# time_limit = "2s"
# memory_limit = "256M"
# judge = "codeforces"    # or baekjoon, atcoder, kattis, usaco
# compare = "tokens"      # or lines, exact, any-order
"#;

const WITH_EXAMPLES: [(&str, &str); 3] = [
    ("crosscheck", "judge every solution on every case"),
    (
        "crosscheck stress puyo-puyo -s count_groups",
        "find an input that breaks one",
    ),
    ("crosscheck add PROBLEM", "start a problem of your own"),
];
const WITHOUT_EXAMPLES: [(&str, &str); 3] = [
    ("crosscheck add PROBLEM", "paste a case and its answer, or"),
    ("crosscheck listen", "get problems from the browser"),
    ("crosscheck", "judge what you put in solutions/PROBLEM/"),
];

type Files = &'static [(&'static str, &'static str)];

struct Example {
    name: &'static str,
    cases: Files,
    solutions: Files,
}

const EXAMPLES: &[Example] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

pub fn init(folder: &Path, with_examples: bool) -> Result<Founding> {
    WorkspaceRoot::check_place(folder)?;
    fs::create_dir_all(folder).or_cannot("create", folder)?;
    let root = folder.real_path().or_cannot("use", folder)?;
    let home = WorkspaceRoot { root };
    if with_examples {
        home.check_room()?;
    }
    let mut founded = Founding {
        root: show_path(&home.root),
        ..Founding::default()
    };
    let elsewhere = home.loose_cases().filter(|cases| *cases != home.cases());
    founded.warnings.extend(elsewhere.as_ref().map(|cases| {
        let (from, to) = (show_path(cases), show_path(&home.cases()));
        format!(
            "the cases in {from}/ stay where they are; move them to {to}/ before you add a problem"
        )
    }));
    // An empty `cases/` would hide the cases that lie elsewhere.
    let cases = elsewhere.is_none().then(|| home.cases());
    for half in cases.into_iter().chain([home.solutions()]) {
        let is_new = !half.is_dir();
        fs::create_dir_all(&half).or_cannot("create", &half)?;
        note(&mut founded, show_path(&half) + "/", is_new);
    }
    let settings = home.root.join(WORKSPACE_FILE);
    let is_new = settings.symlink_metadata().is_err();
    if is_new {
        save_file(&settings, &SETTINGS.into())?;
    }
    note(&mut founded, show_path(&settings), is_new);
    for example in EXAMPLES.iter().filter(|_| with_examples) {
        // A problem of that name may be the user's own, so nothing is mixed into it.
        let is_new = !home.is_taken(example.name);
        if is_new {
            let (cases, solutions) = (files(example.cases), files(example.solutions));
            create_problem(&home, example.name, &cases, &solutions)?;
        }
        note(
            &mut founded,
            format!("the problem {}", example.name),
            is_new,
        );
    }
    founded.next = next_steps(&founded.root, with_examples);
    Ok(founded)
}

fn note(founded: &mut Founding, what: String, is_new: bool) {
    match is_new {
        true => founded.created.push(what),
        false => founded.kept.push(what),
    }
}

fn next_steps(root: &str, with_examples: bool) -> Vec<(String, String)> {
    let dot = if root.starts_with('-') { "./" } else { "" };
    let enter = (shell_line(&["cd", &format!("{dot}{root}")]), String::new());
    let steps = match with_examples {
        true => WITH_EXAMPLES,
        false => WITHOUT_EXAMPLES,
    };
    let steps = steps.map(|(command, what)| (command.to_owned(), what.to_owned()));
    Vec::from_iter((root != ".").then_some(enter).into_iter().chain(steps))
}

fn files(embedded: Files) -> Vec<NewFile> {
    Vec::from_iter((embedded.iter()).map(|(name, text)| ((*name).to_owned(), Blob::from(*text))))
}
