//! The short ways to name a workspace's problem: its alias, or the start of its name.

use std::path::Path;

use super::loose::{is_label, leading_names};
use super::nearby::stem_of;
use super::settings::{PROBLEM_FILE, Settings};
use super::workspace::Location;
use crate::error::{Error, Result};
use crate::text::list;

/// A fault in the settings is reported when the problem is loaded.
pub(super) fn alias_of(location: &Location) -> Option<String> {
    let settings = Settings::of_problem(&location.cases.join(PROBLEM_FILE)).ok()?;
    Some(settings.alias?.to_lowercase())
}

/// The problem with this alias, or else the only one whose name starts so.
pub(super) fn named<'a>(word: &str, all: &'a [Location]) -> Result<Option<&'a Location>> {
    let word = word.to_lowercase();
    let starts_so = |it: &&Location| it.home.is_none() && it.name.to_lowercase().starts_with(&word);
    let mut fitting = with_short_name(&word, all);
    if fitting.is_empty() && !word.is_empty() {
        fitting.extend(all.iter().filter(starts_so));
    }
    match fitting[..] {
        [] | [_] => Ok(fitting.pop()),
        _ => {
            let names = Vec::from_iter(fitting.iter().map(|it| &it.name));
            let error = Error::new(format!("`{word}` fits several problems"));
            Err(error.help(format!("name one of {}", list(&names, 8))))
        }
    }
}

/// The problem that a source is named after, as `b.cpp` and `b_slow.py` are after `b-two-sum`.
pub(super) fn solved_by<'a>(source: &Path, all: &'a [Location]) -> Option<&'a Location> {
    let stem = stem_of(source);
    let starts = leading_names(&stem).filter(|it| *it == stem || is_label(it));
    let mut fitting = starts.map(|it| with_short_name(it, all));
    let fitting = fitting.find(|it| !it.is_empty())?;
    fitting.first().copied().filter(|_| fitting.len() == 1)
}

fn with_short_name<'a>(word: &str, all: &'a [Location]) -> Vec<&'a Location> {
    let tests: [&dyn Fn(&Location) -> bool; 3] = [
        &|it| it.name.to_lowercase() == word,
        &|it| alias_of(it).is_some_and(|alias| alias == word),
        &|it| (it.name.to_lowercase().split_once(['-', '_'])).is_some_and(|it| it.0 == word),
    ];
    let named = || all.iter().filter(|it| it.home.is_none());
    let mut fitting = (tests.iter()).map(|test| Vec::from_iter(named().filter(|it| test(it))));
    fitting.find(|it| !it.is_empty()).unwrap_or_default()
}
