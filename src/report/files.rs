//! Says which solutions use files in place of their streams.

use super::page::{DIM, Line, Page};
use crate::results::named_files::NamedFiles;
use crate::text::list;

/// One line for each pair of files, naming those that use it.
pub fn show<'a>(
    page: &mut Page,
    solutions: impl Iterator<Item = (&'a str, &'a Option<NamedFiles>)>,
) {
    let users = solutions.filter_map(|(name, files)| Some((name, files.as_ref()?)));
    for (files, names) in super::grouped_by(users) {
        let input = files.input.as_deref().unwrap_or("stdin");
        let output = files.output.as_deref().unwrap_or("stdout");
        page.sentence(
            0,
            Line::new(
                DIM,
                format!("from {input} to {output}: {}", list(&names, 8)),
            ),
        );
    }
}

/// Names the files that have a role only because of their names.
pub fn found_by_name(page: &mut Page, found: &std::collections::BTreeMap<String, String>) {
    let parts = Vec::from_iter(
        found
            .iter()
            .map(|(role, file)| format!("{file} as the {role}")),
    );
    if !parts.is_empty() {
        let sentence = format!("found by name: {}", list(&parts, 6));
        page.sentence(0, Line::new(DIM, sentence));
    }
}
