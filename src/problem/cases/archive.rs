//! Reads a zip of tests in place. A name from the zip is never used as a path to write to.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::read::ZipArchiveMetadata;
use zip::{CompressionMethod, ZipArchive, ZipReadOptions};

use super::file::open;
use super::naming::name_of;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::problem::walk::is_hidden;
use crate::text::{grouped, shorten, show_path};
use crate::units::{GB, MB, show_size};

const MOST_ENTRIES: usize = 100_000;
const LARGEST_ENTRY: u64 = 512 * MB;
const LARGEST_TOTAL: u64 = 4 * GB;
/// Pairing a file takes time for each folder above it, and for the length of each one's path.
const MOST_FOLDERS: usize = 64;
const LONGEST_PATH: usize = 4096;

const ARCHIVES: [&str; 8] = [
    ".zip", ".7z", ".rar", ".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2",
];

const UNPACK: &str = "if you trust it, unpack it and use the folder";
const REPACK: &str = "make the zip again from the tests' own files";
const FETCH_AGAIN: &str = "download or make the zip again, or remove it";

#[derive(Clone, Debug)]
pub struct Entry {
    /// The zip's path, and then the entry's.
    pub path: PathBuf,
    /// The size that the zip declares. Reading enforces it, so the limits can rely on it.
    pub size: u64,
    pub(super) zip: Arc<Path>,
    directory: Arc<ZipArchiveMetadata>,
    index: usize,
}

pub fn is_zip(path: &Path) -> bool {
    (path.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Whether it is an archive of any kind, even one that cannot be read.
pub fn is_archive(path: &Path) -> bool {
    let name = name_of(path).to_ascii_lowercase();
    ARCHIVES.iter().any(|ending| name.ends_with(ending))
}

/// The zip that `path` is, or leads into.
pub(super) fn around(path: &Path) -> Option<&Path> {
    path.ancestors().find(|path| is_zip(path) && path.is_file())
}

/// The files in the zip. Hidden files are left out, unless their names are in `kept`.
pub(super) fn entries(zip: &Path, kept: &[&str]) -> Result<Vec<Entry>> {
    let refuse = |why: &dyn Display, fix| Error::new(format!("{} {why}", show_path(zip))).help(fix);
    let damaged = |cause| refuse(&format!("cannot be read as a zip: {cause}"), FETCH_AGAIN);
    let archive = ZipArchive::new(BufReader::new(open(zip)?)).map_err(damaged)?;
    if archive.len() > MOST_ENTRIES {
        let most = grouped(MOST_ENTRIES as u64);
        return Err(refuse(&format!("holds over {most} entries"), UNPACK));
    }
    if archive.has_duplicate_names() {
        return Err(refuse(&"holds two entries of one name", REPACK));
    }
    let (directory, shared_path) = (archive.metadata(), Arc::<Path>::from(zip));
    let (mut entries, mut seen, mut total) = (Vec::new(), HashSet::new(), 0);
    for index in 0..directory.len() {
        let entry = directory.entry(index).map_err(damaged)?;
        let name = entry.name().map_err(damaged)?;
        let refuse_it = |why: &str, fix| {
            Err(refuse(
                &format!("holds `{}`, {why}", shorten(&name, 120)),
                fix,
            ))
        };
        let Some(inner) = enclosed(&name) else {
            return refuse_it("a path that leads out of the zip", REPACK);
        };
        if entry.is_dir()
            || (inner.iter()).any(|it| is_hidden(it) && !kept.iter().any(|k| it == *k))
        {
            continue;
        }
        if inner.iter().count() > MOST_FOLDERS + 1 {
            return refuse_it(
                &format!("which lies over {MOST_FOLDERS} folders deep"),
                REPACK,
            );
        }
        if name.len() > LONGEST_PATH {
            let most = grouped(LONGEST_PATH as u64);
            return refuse_it(&format!("a path of over {most} bytes"), REPACK);
        }
        if entry.is_symlink() {
            return refuse_it("which is a symbolic link", REPACK);
        }
        if entry.encrypted() {
            return refuse_it("which is encrypted", "unpack it with its password");
        }
        if ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&entry.compression()) {
            return refuse_it("which is packed by a method other than deflate", UNPACK);
        }
        if entry.size() > LARGEST_ENTRY {
            let most = show_size(LARGEST_ENTRY);
            return refuse_it(&format!("which unpacks to over {most}"), UNPACK);
        }
        total += entry.size();
        if total > LARGEST_TOTAL {
            let most = show_size(LARGEST_TOTAL);
            return Err(refuse(&format!("unpacks to over {most}"), UNPACK));
        }
        if !seen.insert(inner.clone()) {
            return refuse_it("and another entry of that name", REPACK);
        }
        entries.push(Entry {
            path: zip.join(inner),
            size: entry.size(),
            zip: Arc::clone(&shared_path),
            directory: Arc::clone(&directory),
            index,
        });
    }
    Ok(entries)
}

/// The name as a path that stays in the zip. Windows tools write `\` between its parts.
fn enclosed(name: &str) -> Option<PathBuf> {
    let parts = name.split(['/', '\\']);
    let has_drive = matches!(name.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', ..]);
    let escapes = name.starts_with(['/', '\\']) || has_drive || parts.clone().any(|p| p == "..");
    (!escapes).then(|| parts.filter(|part| !matches!(*part, "" | ".")).collect())
}

impl Entry {
    pub(super) fn read(&self) -> Result<Blob> {
        let mut file = BufReader::new(open(&self.zip)?);
        let unpacked = Blob::collect(|sink| {
            let entry = self.directory.entry(self.index)?;
            let reader = entry.with_reader(&mut file, ZipReadOptions::new())?;
            // Reading one extra byte detects a wrong size, and lets a correct entry verify its
            // checksum.
            match io::copy(&mut reader.take(self.size + 1), sink)? == self.size {
                true => Ok(()),
                false => Err(io::Error::other("its size is not the one the zip declares")),
            }
        });
        unpacked.map_err(|cause| {
            let mut error = Error::io("unpack", &self.path, &cause);
            error.help.get_or_insert_with(|| FETCH_AGAIN.to_owned());
            error
        })
    }
}
