//! A workspace as a place for new problems: which names are free, and whether adding one is safe.

use std::path::{Path, PathBuf};

use super::aliases::alias_of;
use super::cases::{FOUND, is_layout_name, is_zip};
use super::package;
use super::solutions::is_verdict_folder;
use super::walk::is_hidden;
use super::workspace::{Location, Workspace, locations};
use crate::error::{Error, IoContext, Result};
use crate::sys::RealPath;
use crate::text::{escape, show_path};

/// Leaves room for an extension in any file system's 255 bytes.
const LONGEST_NAME: usize = 200;

/// The folders need not exist yet.
pub struct WorkspaceRoot {
    pub root: PathBuf,
}

impl WorkspaceRoot {
    /// The workspace around the current folder, or else that folder.
    pub fn here() -> Result<Self> {
        let here = std::env::current_dir().or_cannot("use", ".".as_ref())?;
        Self::refuse_package(&here)?;
        let root = Workspace::root_around(here);
        let home = Self { root };
        home.check_room()?;
        Ok(home)
    }

    /// For a workspace in `folder`, which need not exist yet.
    pub fn check_place(folder: &Path) -> Result<()> {
        let folder = std::path::absolute(folder).or_cannot("use", folder)?;
        let existing = folder.ancestors().find_map(|it| it.real_path().ok());
        let existing = existing.unwrap_or(folder);
        Self::refuse_package(&existing)?;
        let outer = Self {
            root: Workspace::root_around(existing.clone()),
        };
        let halves = [outer.cases(), outer.solutions()];
        // A lone `cases` or `solutions` folder may have that name by chance.
        if halves.iter().all(|half| half.is_dir())
            && halves.iter().any(|half| existing.starts_with(half))
        {
            let root = show_path(&outer.root);
            let error = Error::new(format!("that folder is part of the workspace in {root}/"));
            return Err(
                error.help("commands work here already; for another, run `init` outside it")
            );
        }
        Ok(())
    }

    fn refuse_package(folder: &Path) -> Result<()> {
        package::around(folder).map_or(Ok(()), |package| {
            let message = format!("{} is a package", show_path(&package));
            Err(Error::new(message).help("a package is never written to; work outside it"))
        })
    }

    pub fn cases(&self) -> PathBuf {
        self.root.join("cases")
    }

    pub fn solutions(&self) -> PathBuf {
        self.root.join("solutions")
    }

    /// Each problem's name, and the folder of its cases.
    pub fn problems(&self) -> Vec<(String, PathBuf)> {
        let locations = locations(&self.root).into_iter();
        locations
            .map(|location| (location.name, location.cases))
            .collect()
    }

    /// Whether a problem's files lie directly in `cases/` and `solutions/`.
    pub fn is_flat(&self) -> bool {
        locations(&self.root)
            .iter()
            .any(|location| location.home.is_some())
    }

    /// The folder of cases that runs here use now, and that a new `cases/` would hide.
    pub fn loose_cases(&self) -> Option<PathBuf> {
        let loose = Location::loose(&self.root);
        let is_whole = self.cases().is_dir() && self.solutions().is_dir();
        let has_named = || {
            locations(&self.root)
                .iter()
                .any(|location| location.home.is_none())
        };
        (!is_whole && loose.has_cases() && !has_named()).then_some(loose.cases)
    }

    /// Refuses a folder that is itself one problem, since its solutions would then be judged on the
    /// new problem's cases.
    pub fn check_room(&self) -> Result<()> {
        let cph = self.root.join(".cph");
        let cph = (cph.is_dir() && self.problems().is_empty()).then_some(cph);
        self.loose_cases().or(cph).map_or(Ok(()), |cases| {
            let cases = show_path(&cases);
            Err(Error::new(format!(
                "this folder is one problem, with its cases in {cases}/, and cannot hold another"
            ))
            .help("make a workspace with `crosscheck init DIR`, and work there"))
        })
    }

    /// Whether no problem has it as its name or as its alias.
    pub fn is_free_alias(&self, alias: &str) -> bool {
        let has_it = |it: &Location| it.name == alias || alias_of(it).is_some_and(|it| it == alias);
        !locations(&self.root).iter().any(has_it)
    }

    pub fn is_taken(&self, name: &str) -> bool {
        let exists = |half: PathBuf| half.join(name).symlink_metadata().is_ok();
        exists(self.cases())
            || exists(self.solutions())
            || self.problems().iter().any(|(known, _)| known == name)
    }

    /// The location of a problem that the user names for the first time.
    pub(super) fn location_for(&self, name: &Path) -> Result<Location> {
        let name = name.to_string_lossy();
        let why = if !is_plain_name(&name) || name.starts_with('-') || is_zip((*name).as_ref()) {
            "a new problem needs a plain name, such as two-sum"
        } else if is_reserved(&name) || self.is_taken(&name) {
            "that name means something else in this workspace; choose another"
        } else {
            return Ok(Location::named(&self.root, &name));
        };
        Err(Error::new(format!("`{name}` is not a problem, a file or a folder")).help(why))
    }
}

/// Whether it names one visible file, in the folder that it is joined to.
pub fn is_plain_name(name: &str) -> bool {
    (1..=LONGEST_NAME).contains(&name.len())
        && !name.contains(['/', '\\'])
        && !is_hidden(name.as_ref())
        && name.trim() == name
        && escape(name) == name
}

/// Whether a folder of this name would be read as something other than a problem.
pub fn is_reserved(name: &str) -> bool {
    [FOUND, "cases", "solutions"].contains(&name) || is_verdict_folder(name) || is_layout_name(name)
}
