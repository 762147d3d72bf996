//! Sorts the sources on the command line into problems.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::folder::{PlainFolder, folder_of};
use super::names::{are_siblings, is_helper};
use crate::build::Languages;
use crate::error::{Error, Result};
use crate::problem::nearby::stem_of;
use crate::problem::workspace::Location;
use crate::text::{list, show_path};

pub struct Grouping<'a> {
    pub here: &'a Path,
    pub languages: &'a Languages,
    /// The flags say where inputs come from, so the cases beside a source are not needed.
    pub is_self_contained: bool,
    /// The solutions are to be compared with each other.
    pub compares: bool,
}

/// Each problem with its sources.
type Groups = Vec<(Location, Vec<PathBuf>)>;

pub fn has_own_cases(source: &Path, languages: &Languages) -> bool {
    PlainFolder::read(&folder_of(source), languages).has_cases()
}

fn add(groups: &mut Groups, location: Location, file: &Path) {
    match groups.iter_mut().find(|(known, _)| *known == location) {
        Some((_, files)) => files.push(file.to_owned()),
        None => groups.push((location, vec![file.to_owned()])),
    }
}

fn name_of(folder: &Path) -> String {
    (folder.file_name().unwrap_or_default().to_string_lossy()).to_lowercase()
}

impl Grouping<'_> {
    /// Empty if nothing tells the files apart, so that they solve the current folder's problem.
    pub fn of(&self, files: &[PathBuf]) -> Result<Groups> {
        let homes = Vec::from_iter(files.iter().map(|file| folder_of(file)));
        let mut folders = BTreeMap::new();
        for home in homes.iter().map(PathBuf::as_path).chain([self.here]) {
            (folders.entry(home)).or_insert_with(|| PlainFolder::read(home, self.languages));
        }
        let here = &folders[self.here];
        let placed = files.iter().zip(&homes).map(|(file, home)| {
            let own = &folders[home.as_path()];
            let is_elsewhere = !own.has_cases() && here.holds_several;
            (file, if is_elsewhere { here } else { own })
        });
        let placed = Vec::from_iter(placed);
        match placed.iter().any(|(_, folder)| folder.holds_several) {
            true => self.by_name(&placed),
            false => Ok(self.by_folder(&placed, here.has_cases())),
        }
    }

    fn by_name(&self, placed: &[(&PathBuf, &PlainFolder)]) -> Result<Groups> {
        let (mut groups, mut rest) = (Groups::new(), Vec::new());
        for &(file, folder) in placed {
            match folder.owner_of(file).filter(|_| folder.holds_several) {
                Some(owner) => add(&mut groups, folder.part(&owner, file), file),
                None if !folder.holds_several && folder.has_cases() && !self.compares => {
                    add(&mut groups, folder.whole.clone(), file)
                }
                None => rest.push((file, folder)),
            }
        }
        if self.compares && groups.len() > 1 {
            self.join_copies(&mut groups)?;
        }
        // The first that has no case is the problem that the others are versions of.
        rest.sort_by_key(|(file, _)| is_helper(file, |_| false));
        for (file, folder) in rest {
            let stem = stem_of(file);
            let is_apart = |(location, _): &(Location, _)| {
                let label = location.part.as_ref().map_or("", |it| &it.label);
                !self.compares && are_siblings(label, &stem)
            };
            match &mut groups[..] {
                [only] if !is_apart(only) => only.1.push(file.clone()),
                _ => add(&mut groups, folder.part(&stem, file), file),
            }
        }
        let has_several_folders = groups.windows(2).any(|it| it[0].0.home != it[1].0.home);
        let is_alone = groups.len() == 1;
        for (location, _) in &mut groups {
            let (Some(home), part) = (&location.home, &location.part) else {
                continue;
            };
            location.name = match part {
                Some(_) if has_several_folders => show_path(&home.join(&location.name)),
                None if has_several_folders => show_path(home),
                Some(part) if is_alone && part.cph.is_some() => Location::bare(home).name,
                _ => continue,
            };
        }
        Ok(groups)
    }

    /// Each file gets its own tests in CPH, even one that solves the same problem as another.
    fn join_copies(&self, groups: &mut Groups) -> Result<()> {
        let is_cph = |(location, _): &(Location, _)| {
            (location.part.as_ref()).is_some_and(|it| it.cph.is_some() && it.cases.is_empty())
        };
        if !groups.iter().all(is_cph) {
            let files = Vec::from_iter(groups.iter().map(|(_, files)| show_path(&files[0])));
            let message = format!(
                "{} seem to solve different problems, as each has cases that are named after it",
                list(&files, 4)
            );
            return Err(Error::new(message).help(
                "name the sources of one problem; if these are, name its cases with --cases",
            ));
        }
        let others = Vec::from_iter(groups.drain(1..).flat_map(|(_, files)| files));
        groups[0].1.extend(others);
        Ok(())
    }

    fn by_folder(&self, placed: &[(&PathBuf, &PlainFolder)], has_cases_here: bool) -> Groups {
        let first = &placed[0].1.path;
        let is_sibling = |(_, it): &(_, &PlainFolder)| {
            are_siblings(&name_of(first), &name_of(&it.path))
                || (name_of(first) == name_of(&it.path) && *first != it.path && it.has_cases())
        };
        let with_cases = Vec::from_iter(placed.iter().filter(|it| it.1.has_cases()));
        let Some((_, leader)) = with_cases.first() else {
            return Groups::new();
        };
        // Cases in the current folder are for all, as when a teacher names the students' files.
        let may_split = !has_cases_here && !self.compares && !self.is_self_contained;
        let is_contest =
            placed.iter().any(is_sibling) && (!has_cases_here || with_cases.len() == placed.len());
        let has_several = with_cases.iter().any(|it| it.1.path != leader.path);
        if is_contest || (may_split && has_several) {
            let mut groups = Groups::new();
            for (file, folder) in placed {
                let name = show_path(&folder.path);
                add(
                    &mut groups,
                    Location {
                        name,
                        ..folder.whole.clone()
                    },
                    file,
                );
            }
            return groups;
        }
        let files = placed.iter().map(|it| it.0.clone()).collect();
        // CPH's tests are found from their source, wherever the problem's folder is.
        match has_cases_here || self.is_self_contained || !leader.whole.has_cases() {
            true => Groups::new(),
            false => vec![(leader.whole.clone(), files)],
        }
    }
}
