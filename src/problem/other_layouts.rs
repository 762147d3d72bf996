//! Recognises the task layouts that are not loaded. Their tools must not be run as solutions.

use std::path::Path;

use crate::error::{Error, Result};
use crate::text::show_path;

struct Layout {
    name: &'static str,
    /// A task's folder has this file, and one of the signs.
    manifest: &'static str,
    signs: &'static [&'static str],
    /// The folder that holds its solutions and no tools, if it has one.
    solutions: Option<&'static str>,
}

#[rustfmt::skip]
const LAYOUTS: [Layout; 5] = [
    Layout { name: "TPS", manifest: "problem.json", signs: &["solutions.json", "subtasks.json"], solutions: Some("solution") },
    Layout { name: "CMS", manifest: "task.yaml", signs: &["gen", "sol", "input", "statement", "testo"], solutions: None },
    Layout { name: "Library Checker", manifest: "info.toml", signs: &["verifier.cpp", "sol"], solutions: Some("sol") },
    Layout { name: "sinol", manifest: "config.yml", signs: &["prog"], solutions: None },
    // Its manifest's name says too little, so its text is looked at.
    Layout { name: "pisek", manifest: "config", signs: &[], solutions: Some("solutions") },
];

fn layout_of(folder: &Path) -> Option<&'static Layout> {
    LAYOUTS.iter().find(|layout| {
        let manifest = folder.join(layout.manifest);
        let has_task = |text: String| text.lines().any(|line| line.trim() == "[task]");
        manifest.is_file()
            && match layout.signs {
                [] => super::settings::read_text(&manifest).is_ok_and(has_task),
                signs => signs.iter().any(|sign| folder.join(sign).exists()),
            }
    })
}

fn refusal(layout: &Layout, task: &Path) -> Error {
    let (name, file) = (layout.name, show_path(&task.join(layout.manifest)));
    Error::new(format!(
        "{file} belongs to a {name} task, and crosscheck does not load that layout"
    ))
    .help("name the solutions and the tests yourself: crosscheck a.cpp b.py --cases DIR")
}

/// Why this folder cannot be judged, if it is such a task.
pub(super) fn refusal_of(folder: &Path) -> Option<Error> {
    layout_of(folder).map(|layout| refusal(layout, folder))
}

/// Refuses a folder that is such a task, or lies in one and may hold its tools.
pub(super) fn refuse_within(folder: &Path) -> Result<()> {
    // Beyond its direct subfolders, such a file may well belong to something else.
    let mut tasks = folder.ancestors().take(2);
    match tasks.find_map(|task| Some((layout_of(task)?, task))) {
        Some((layout, task)) if layout.solutions.is_none_or(|own| task.join(own) != folder) => {
            Err(refusal(layout, task))
        }
        _ => Ok(()),
    }
}
