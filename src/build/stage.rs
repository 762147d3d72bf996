//! Reads a source and its imports once, in the form in which the cache will hold them.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::imports::{closure, folder};
use super::languages::{Family, Row};
use super::{BuildFailure, Source, java};
use crate::error::{Error, IoContext, Result};
use crate::text::{decode, show_path};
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
}

impl Stage {
    pub fn read(source: &Source) -> Result<Self, BuildFailure> {
        let paths = closure(source);
        let home = folder(&paths[0]);
        let origin = match paths.iter().all(|path| path.starts_with(home)) {
            true => home,
            false => Path::new("/"),
        };
        let row = source.language.row;
        let mut files = Vec::new();
        let mut total = 0;
        for path in &paths {
            total += path.metadata().or_cannot("read", path)?.len();
            if total > LARGEST {
                let (name, most) = (show_path(&source.path), show_size(LARGEST));
                let error = Error::new(format!("{name} and its imports are over {most}"));
                return Err(error.help("keep data out of the solution's folder").into());
            }
            let bytes = fs::read(path).or_cannot("read", path)?;
            let staged = path.strip_prefix(origin).unwrap_or(path).to_owned();
            files.push((staged, recoded(bytes, path, row)?));
        }
        let mut stage = Self {
            origin: origin.to_owned(),
            files,
            originals: paths.clone(),
            main_class: "Main".to_owned(),
        };
        stage.name_entry(source)?;
        if row.family == Family::Node {
            // Shields the script from any `"type": "module"` in the folders above.
            stage.files.push(("package.json".into(), b"{}".to_vec()));
        }
        Ok(stage)
    }

    fn name_entry(&mut self, source: &Source) -> Result<(), BuildFailure> {
        let (entry, bytes) = &mut self.files[0];
        let row = source.language.row;
        if row.family == Family::Java {
            let outline = java::Outline::of(&decode(bytes));
            let name = outline.public_class.as_deref().unwrap_or("Main");
            entry.set_file_name(format!("{name}.java"));
            self.main_class = outline.main_class.ok_or_else(|| {
                let wanted = "public static void main(String[] args)";
                BuildFailure::Rejected(format!("error: no class has `{wanted}`"))
            })?;
        } else if let Some(name) = row.staged_name {
            entry.set_file_name(name);
        } else if let Some(extension) = entry.extension().filter(|e| e.len() > 1) {
            // Compilers do not know `.Cpp`.
            entry.set_extension(extension.to_ascii_lowercase());
        }
        Ok(())
    }

    pub fn entry(&self) -> &Path {
        &self.files[0].0
    }

    pub fn write_under(&self, tree: &Path) -> Result<()> {
        for (name, bytes) in &self.files {
            let path = tree.join(name);
            fs::create_dir_all(folder(&path))
                .and_then(|()| fs::write(&path, bytes))
                .and_then(|()| fs::set_permissions(&path, fs::Permissions::from_mode(0o755)))
                .or_cannot("write", &path)?;
        }
        Ok(())
    }
}

/// The text as a judge would receive it when pasted, where the compiler needs that.
fn recoded(bytes: Vec<u8>, path: &Path, row: &Row) -> Result<Vec<u8>, BuildFailure> {
    let has_bom = encoding_rs::Encoding::for_bom(&bytes).is_some();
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
        Family::C | Family::Other if has_bom => Ok(decode(&bytes).into_owned().into()),
        _ => Ok(bytes),
    }
}

fn declares_encoding(python: &[u8]) -> bool {
    let text = String::from_utf8_lossy(python);
    (text.lines().take(2)).any(|line| line.contains("coding:") || line.contains("coding="))
}
