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
