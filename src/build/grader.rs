//! Adds a grader's files to a staged solution. If one of them is a program's start, it drives.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::imports::without_comments;
use super::languages::Family;
use super::stage::Stage;
use super::{BuildFailure, Source, java};
use crate::text::decode;

/// A script with one of these names is the driver.
const DRIVER_STEMS: [&str; 3] = ["__main__", "main", "grader"];
/// The name by which a driver may import the solution, whatever its file is called.
const SOLUTION: &str = "solution";
const IMPORTS_SOLUTION: &str =
    r#"\b(import|from|mod)\s+solution\b|["'/]solution(\.(c|cc|cpp|js|rs))?["']"#;

#[derive(Clone, Debug)]
pub struct GraderFile {
    /// Its path from the solution's folder.
    pub name: PathBuf,
    pub path: PathBuf,
}

impl GraderFile {
    /// Whether it is for the solution to open when it runs.
    pub(super) fn is_data(&self, source: &Source) -> bool {
        let extension = self.name.extension().unwrap_or_default();
        !source.language.owns(&self.name) && !["h", "hh", "hpp"].iter().any(|it| extension == *it)
    }
}

impl Stage {
    /// In place of `name_entry`. The grader's files are the last of those that are staged.
    pub(super) fn join_grader(
        &mut self,
        source: &Source,
        has_several: bool,
    ) -> Result<(), BuildFailure> {
        let (language, first) = (&*source.language, self.files.len() - source.grader.len());
        let row = language.row;
        let code = (self.files[first..].iter()).filter(|(name, _)| language.owns(name));
        let code = Vec::from_iter(
            code.map(|(name, text)| (name.clone(), without_comments(&decode(text), row.family))),
        );
        let matches =
            |pattern: &str, text: &str| Regex::new(pattern).is_ok_and(|it| it.is_match(text));
        let driver = code.iter().find(|(name, text)| match row.main {
            Some(main) => matches(main, text),
            None => DRIVER_STEMS
                .iter()
                .any(|it| name.file_stem() == Some(it.as_ref())),
        });
        let is_imported = driver.is_some_and(|(_, text)| matches(IMPORTS_SOLUTION, text));
        let entry = self.entry().to_owned();
        let is_name_taken = code.iter().any(|(name, _)| *name == entry);
        match driver {
            Some((_, text)) if row.family == Family::Java => {
                let own = java::Outline::of(&decode(&self.files[0].1));
                let name = own.public_class.as_deref().unwrap_or(SOLUTION);
                self.files[0].0.set_file_name(format!("{name}.java"));
                self.main_class = java::Outline::of(text).main_class.unwrap_or_default();
            }
            Some((name, _)) if is_imported || is_name_taken => {
                let renamed =
                    Path::new(SOLUTION).with_extension(name.extension().unwrap_or_default());
                self.files[0].0.set_file_name(renamed);
            }
            Some(_) => {}
            None => self.name_entry(source, has_several)?,
        }
        if !row.lists_sources {
            self.units.extend(driver.map(|(name, _)| name.clone()));
            return Ok(());
        }
        let is_included = is_imported && row.family == Family::C;
        let own = (!is_included).then(|| self.entry().to_owned());
        let others = std::mem::take(&mut self.units).into_iter().skip(1);
        for unit in own
            .into_iter()
            .chain(others)
            .chain(code.into_iter().map(|it| it.0))
        {
            if !self.units.contains(&unit) {
                self.units.push(unit);
            }
        }
        Ok(())
    }
}
