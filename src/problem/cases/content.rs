//! Where the bytes of an input or an answer come from.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::Entry;
use super::file::open;
use crate::blob::Blob;
use crate::error::{Error, IoContext, Result};
use crate::text::show_path;

/// One byte more than a spec can check, so that a longer input is refused and not truncated.
const LARGEST_PIPED: u64 = (64 << 20) + 1;

#[derive(Clone, Debug)]
pub enum Content {
    File(PathBuf),
    Zipped(Entry),
    /// Messages show `label` as its path: the file that it came from, followed by a name.
    Held {
        label: PathBuf,
        bytes: Blob,
    },
    /// A package's test that is yet to be generated, and where it would lie.
    Absent(PathBuf),
}

impl Content {
    /// The path to show in messages. It can be opened only for a `File`.
    pub fn path(&self) -> &Path {
        match self {
            Self::File(path) | Self::Held { label: path, .. } | Self::Absent(path) => path,
            Self::Zipped(entry) => &entry.path,
        }
    }

    /// The file on disk that it comes from.
    pub fn file(&self) -> &Path {
        match self {
            Self::Zipped(entry) => &entry.zip,
            Self::Held { label, .. } => label.parent().unwrap_or(label),
            Self::File(path) | Self::Absent(path) => path,
        }
    }

    /// The size before cleaning; 0 if only reading can tell.
    pub fn size(&self) -> u64 {
        match self {
            Self::File(path) => path.metadata().map_or(0, |file| file.len()),
            Self::Zipped(entry) => entry.size,
            Self::Held { bytes, .. } => bytes.len(),
            Self::Absent(_) => 0,
        }
    }

    pub(in crate::problem) fn read(&self) -> Result<Blob> {
        match self {
            Self::File(path) => read_file(path),
            Self::Zipped(entry) => entry.read(),
            Self::Held { bytes, .. } => Ok(bytes.clone()),
            Self::Absent(path) => {
                let error = Error::new(format!("{} is not generated", show_path(path)));
                Err(error.help("choose the tests that the package has, with -c"))
            }
        }
    }
}

/// A file's bytes, not cleaned. `-` is stdin.
pub fn read_file(path: &Path) -> Result<Blob> {
    match path == "-" {
        true => read_stream(std::io::stdin(), path),
        false => Blob::from_file(&Arc::new(open(path)?)).or_cannot("read", path),
    }
}

/// For a file that is read only once, and so may be what a shell makes of `<(command)`.
pub fn read_once(path: &Path) -> Result<Blob> {
    let streams = ["/dev/fd", "/proc/self/fd", "/dev/stdin", "/dev/null"];
    match streams.iter().any(|it| path.starts_with(it)) && !path.is_file() {
        true => read_stream(File::open(path).or_cannot("read", path)?, path),
        false => read_file(path),
    }
}

fn read_stream(stream: impl Read, path: &Path) -> Result<Blob> {
    let mut bytes = Vec::new();
    (stream.take(LARGEST_PIPED).read_to_end(&mut bytes)).or_cannot("read", path)?;
    Ok(bytes.into())
}
