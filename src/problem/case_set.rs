//! Chooses where a problem's cases come from: `--cases`, its own folder, or an editor's files.

use std::path::{Path, PathBuf};

use super::cases::{self, Case, Place, Suite, annex_of, is_zip};
use super::loose::Part;
use super::settings::Settings;
use super::targets::Selection;
use crate::error::{Error, IoContext, Result};
use crate::sys::RealPath;
use crate::text::show_path;

pub(super) struct CaseSet {
    pub cases: Vec<Case>,
    /// The folder that belongs to these cases, if it is not the problem's own.
    pub folder: Option<PathBuf>,
    /// They come from `--cases`, in place of the problem's own.
    pub is_given: bool,
    /// Where they were looked for.
    pub searched: String,
    /// What the file that holds them says of the problem.
    pub settings: Settings,
}

impl CaseSet {
    pub fn find(
        selection: &Selection,
        given: Option<&Path>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let location = &selection.location;
        let given = given.map(existing).transpose()?;
        if let Some(given) = given.filter(|g| location.cases.real_path().ok().as_ref() != Some(g)) {
            return Self::given(given, warnings);
        }
        let mut own = Self {
            cases: cases::find(location.place(), warnings)?,
            folder: None,
            is_given: false,
            searched: location.describe_case_search(),
            settings: Settings::default(),
        };
        if let Some(part) = &location.part {
            own.add_part(part, &selection.paths, warnings)?;
        } else if location.solutions.is_none()
            && selection.package.is_none()
            && own.cases.iter().all(Case::was_found)
            && let Some((source, tests)) = cases::cph_beside(&selection.paths, warnings)?
        {
            let annex = annex_of(source);
            own.cases = [tests, cases::find(Place::whole(&annex), warnings)?].concat();
            own.folder = Some(annex);
        }
        Ok(own)
    }

    /// Puts the cases of a problem that shares its folder before those that were saved for it.
    fn add_part(
        &mut self,
        part: &Part,
        named: &[PathBuf],
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let mut cases = part.cases.clone();
        warnings.extend_from_slice(&part.warnings);
        if let Some(source) = &part.cph {
            let others = named
                .iter()
                .filter(|it| it.file_stem() != source.file_stem());
            let sources = Vec::from_iter([source].into_iter().chain(others).cloned());
            cases.extend(
                cases::cph_beside(&sources, warnings)?
                    .into_iter()
                    .flat_map(|it| it.1),
            );
        }
        if let Some(file) = &part.suite {
            let suite = Suite::read(file)?;
            (self.settings.time_limit, self.settings.tolerance) =
                (suite.time_limit, suite.tolerance);
            cases.splice(..0, suite.cases);
        }
        let is_taken = |case: &&Case| cases.iter().any(|other| other.name == case.name);
        if let Some(twin) = self.cases.iter().find(is_taken) {
            let file = show_path(twin.input.path());
            let error = Error::new(format!("{file} has the name of another case"));
            return Err(error.help("remove or rename it"));
        }
        self.cases.splice(..0, cases);
        Ok(())
    }

    fn given(given: PathBuf, warnings: &mut Vec<String>) -> Result<Self> {
        let (zipped, searched, folder) = match given.is_dir() {
            true => (Vec::new(), show_path(&given) + "/", given),
            false => {
                let zipped = cases::find_in_zip(&given, warnings)?;
                (zipped, show_path(&given), annex_of(&given))
            }
        };
        let mut loose = cases::find(Place::whole(&folder), warnings)?;
        let is_taken = |case: &&Case| zipped.iter().any(|other| other.name == case.name);
        if let Some(twin) = loose.iter().find(is_taken) {
            let file = show_path(twin.input.path());
            let error = Error::new(format!("{file} has the name of a case in {searched}"));
            return Err(error.help("remove or rename it"));
        }
        loose.splice(..0, zipped);
        Ok(Self {
            cases: loose,
            folder: Some(folder),
            is_given: true,
            searched,
            settings: Settings::default(),
        })
    }
}

fn existing(given: &Path) -> Result<PathBuf> {
    let real = given.real_path().or_cannot("read cases from", given)?;
    if real.is_dir() {
        std::fs::read_dir(given).or_cannot("read cases from", given)?;
    } else if !is_zip(given) {
        let error = Error::new(format!("{} is not a folder or a zip", show_path(given)));
        return Err(error.help("give --cases the folder, and choose a case with -c"));
    }
    Ok(real)
}
