//! Reads a source and its imports once, in the form in which the cache will hold them.

use std::fs;
use std::path::{Path, PathBuf};

use super::cache::KeyHasher;
use super::folders::Contents;
use super::imports::{closure, folder};
use super::languages::{Family, Row};
use super::{BuildFailure, GraderFile, Source, for_windows, java};
use crate::error::{Error, IoContext, Result};
use crate::sys::{RealPath, make_executable, root_of};
use crate::text::{decode, has_bom, show_path};
use crate::units::{MB, show_size};

const LARGEST: u64 = 256 * MB;

pub(super) struct Stage {
    /// The user's folder that the staged tree mirrors.
    pub origin: PathBuf,
    /// Paths under the tree, with their contents. The source itself is first.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The files that they were read from.
    pub originals: Vec<PathBuf>,
    pub main_class: String,
    /// The paths under the tree that the compiler is given, where the source alone is not enough.
    pub units: Vec<PathBuf>,
}

impl Stage {
    pub fn of_files(
        origin: PathBuf,
        files: Vec<(PathBuf, Vec<u8>)>,
        mut originals: Vec<PathBuf>,
    ) -> Self {
        // The targets of links are listed too, so that a link to an answer file is noticed.
        let links = originals.iter().filter(|path| path.is_symlink());
        originals.extend(Vec::from_iter(links.flat_map(|link| link.real_path())));
        Self {
            origin,
            files,
            originals,
            main_class: "Main".to_owned(),
            units: Vec::new(),
        }
    }

    pub fn read(source: &Source) -> Result<Self, BuildFailure> {
        let contents = (source.path.is_dir().then(|| Contents::of(source))).transpose()?;
        let mut paths = (contents.as_ref()).map_or_else(|| closure(source), |c| c.files.clone());
        let home = contents.as_ref().map_or(folder(&paths[0]), |c| &c.folder);
        let origin = match paths.iter().all(|path| path.starts_with(home)) {
            true => home.to_owned(),
            false => root_of(home).to_owned(),
        };
        let origin = &*origin;
        let row = source.language.row;
        let mut files = Vec::new();
        check_size(&paths, source)?;
        for path in &paths {
            let bytes = fs::read(path).or_cannot("read", path)?;
            let staged = under(origin, path);
            files.push(
                match contents.as_ref().is_some_and(|c| c.data.contains(path)) {
                    true => (staged, bytes),
                    false => (staged, in_compiler_encoding(bytes, path, row)?),
                },
            );
        }
        if let Some(text) = &source.text {
            files[0].1 = text.as_bytes().to_vec();
        }
        (files[0].1).extend(source.ending.iter().flat_map(|it| it.bytes()));
        if cfg!(windows) {
            for_windows::adapt(&mut files[0].1, row.family);
        }
        // They come last, so each is written over any file of the solution's that has its name.
        for GraderFile { name, path } in &source.grader {
            let bytes = fs::read(path).or_cannot("read", path)?;
            let staged = folder(&files[0].0).join(name);
            files.push((staged, in_compiler_encoding(bytes, path, row)?));
            paths.push(path.clone());
        }
        let mut stage = Self::of_files(origin.to_owned(), files, paths.clone());
        stage.units = (contents.iter().flat_map(|contents| &contents.units))
            .map(|path| under(origin, path))
            .collect();
        let has_several = contents.is_some_and(|contents| contents.has_several);
        match source.grader.is_empty() {
            true => stage.name_entry(source, has_several)?,
            false => stage.join_grader(source, has_several)?,
        }
        let has_manifest = (stage.files.iter()).any(|(name, _)| name == "package.json");
        if row.family == Family::Node && !(has_manifest && source.path.is_dir()) {
            // Shields the script from any `"type": "module"` in the folders above.
            stage.files.push(("package.json".into(), b"{}".to_vec()));
        }
        Ok(stage)
    }

    /// Names the staged entry file. Among `several` sources it keeps its name, since the others may
    /// refer to it.
    pub(super) fn name_entry(
        &mut self,
        source: &Source,
        several: bool,
    ) -> Result<(), BuildFailure> {
        let (entry, bytes) = &mut self.files[0];
        let row = source.language.row;
        if row.family == Family::Java {
            let outline = java::Outline::of(&decode(bytes));
            if let Some(name) = (outline.public_class.as_deref()).or((!several).then_some("Main")) {
                entry.set_file_name(format!("{name}.java"));
            }
            let given = (source.entry.as_deref()).filter(|entry| !source.language.owns(entry));
            let given = given.map(|class| class.to_string_lossy().into_owned());
            self.main_class = given.or(outline.main_class).ok_or_else(|| {
                let wanted = "public static void main(String[] args)";
                BuildFailure::Rejected(format!("error: no class has `{wanted}`"))
            })?;
        } else if let Some(name) = row.staged_name.filter(|_| !several) {
            entry.set_file_name(name);
        } else if let Some(usual) =
            (row.extensions.first()).filter(|_| !source.language.owns(entry))
        {
            // `--lang` chose the language, and compilers go by the name.
            entry.set_extension(usual);
        } else if let Some(extension) = entry.extension().filter(|e| e.len() > 1) {
            // Compilers do not know `.Cpp`.
            entry.set_extension(extension.to_ascii_lowercase());
        }
        if cfg!(windows) && row.family == Family::C && !several && !entry.as_os_str().is_ascii() {
            // g++ loses the letters that the system's code page lacks.
            let extension = entry.extension().unwrap_or_default().to_owned();
            *entry = entry.with_file_name("solution").with_extension(extension);
        }
        if let Some(first) = self.units.first_mut() {
            first.clone_from(entry);
        }
        Ok(())
    }

    pub fn entry(&self) -> &Path {
        &self.files[0].0
    }

    pub fn add_to(&self, key: &mut KeyHasher) {
        key.add(&self.main_class)
            .add(self.units.len().to_le_bytes());
        for unit in &self.units {
            key.add(unit.as_os_str().as_encoded_bytes());
        }
        for (name, bytes) in &self.files {
            key.add(name.as_os_str().as_encoded_bytes()).add(bytes);
        }
    }

    pub fn write_under(&self, tree: &Path) -> Result<()> {
        for (name, bytes) in &self.files {
            write_staged(&tree.join(name), bytes)?;
        }
        Ok(())
    }
}

/// Always relative, even for a file on another drive: a staged copy must not replace the original.
fn under(origin: &Path, path: &Path) -> PathBuf {
    let rest = (path.strip_prefix(origin)).or_else(|_| path.strip_prefix(root_of(path)));
    rest.unwrap_or(path).to_owned()
}

pub(super) fn write_staged(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(folder(path))
        .and_then(|()| fs::write(path, bytes))
        .and_then(|()| make_executable(path))
        .or_cannot("write", path)
}

pub(super) fn check_size(paths: &[PathBuf], source: &Source) -> Result<()> {
    let mut total = 0;
    for path in paths {
        total += path.metadata().or_cannot("read", path)?.len();
    }
    if total > LARGEST {
        let (name, most) = (show_path(&source.path), show_size(LARGEST));
        let error = Error::new(format!("{name} and its imports are over {most}"));
        return Err(error.help("keep data out of the solution's folder"));
    }
    Ok(())
}

/// Converts a source to UTF-8 where its compiler needs that, as pasting it into a judge would.
fn in_compiler_encoding(bytes: Vec<u8>, path: &Path, row: &Row) -> Result<Vec<u8>, BuildFailure> {
    // Data that a source embeds must keep its bytes.
    let extension = path.extension().unwrap_or_default();
    let is_code = (row.extensions.iter()).any(|own| extension.eq_ignore_ascii_case(own));
    match row.family {
        Family::Python if str::from_utf8(&bytes).is_err() && !declares_encoding(&bytes) => {
            Err(BuildFailure::Rejected(format!(
                "error: {} is not saved as UTF-8, and Python refuses such a file.\n\
                 Save it as UTF-8, or name its encoding on the first line: # coding: cp949",
                show_path(path)
            )))
        }
        Family::Java | Family::Node => Ok(decode(&bytes).into_owned().into()),
        _ if row.needs_utf8 && is_code => Ok(decode(&bytes).into_owned().into()),
        Family::C | Family::Other if has_bom(&bytes) => Ok(decode(&bytes).into_owned().into()),
        _ => Ok(bytes),
    }
}

fn declares_encoding(python: &[u8]) -> bool {
    let text = String::from_utf8_lossy(python);
    (text.lines().take(2)).any(|line| line.contains("coding:") || line.contains("coding="))
}
