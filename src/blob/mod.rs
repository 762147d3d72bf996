//! An input or an output of any size: small ones live in memory, large ones stay in a file.

mod save;

pub use save::{Unnamed, holds, is_taken, save_file};

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::sync::Arc;

use tempfile::{SpooledData, SpooledTempFile};

use crate::sys;

/// Files up to this size are read into memory.
const SMALL: u64 = 256 << 10;
const CHUNK: usize = 64 << 10;

/// Bytes that many threads can read at once. Cloning is cheap.
#[derive(Clone, Debug)]
pub enum Blob {
    Memory(Arc<[u8]>),
    File { file: Arc<File>, len: u64 },
}

impl Blob {
    /// The file's contents. A large file is shared, not copied, and must not change afterwards.
    pub fn from_file(file: &Arc<File>) -> io::Result<Self> {
        let len = file.metadata()?.len();
        let blob = Self::File {
            file: Arc::clone(file),
            len,
        };
        if len > SMALL {
            return Ok(blob);
        }
        Ok(blob.slice(0, len as usize)?.into())
    }

    /// The bytes that `fill` writes. A large amount goes to a temporary file with no name.
    pub fn collect(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
        let mut sink = BufWriter::with_capacity(CHUNK, SpooledTempFile::new(SMALL as usize));
        fill(&mut sink)?;
        match sink.into_inner()?.into_inner() {
            SpooledData::InMemory(bytes) => Ok(bytes.into_inner().into()),
            SpooledData::OnDisk(file) => Self::from_file(&Arc::new(file)),
        }
    }

    pub fn empty() -> Self {
        Vec::new().into()
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File { len, .. } => *len,
        }
    }

    /// Up to `most` bytes, starting at `offset`.
    pub fn slice(&self, offset: u64, most: usize) -> io::Result<Vec<u8>> {
        let offset = offset.min(self.len());
        let size = (self.len() - offset).min(most as u64) as usize;
        match self {
            Self::Memory(bytes) => Ok(bytes[offset as usize..][..size].to_vec()),
            Self::File { file, .. } => {
                let mut bytes = vec![0; size];
                sys::read_exact_at(file, &mut bytes, offset)?;
                Ok(bytes)
            }
        }
    }

    pub fn append_to(&self, bytes: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Self::Memory(own) => bytes.extend_from_slice(own),
            Self::File { .. } => bytes.extend(self.slice(0, usize::MAX)?),
        }
        Ok(())
    }

    /// The contents in pieces of a fixed size, so that memory stays bounded.
    pub fn chunks(&self) -> impl Iterator<Item = io::Result<Vec<u8>>> + '_ {
        self.chunks_from(0)
    }

    pub fn chunks_from(&self, start: u64) -> impl Iterator<Item = io::Result<Vec<u8>>> + '_ {
        (start..self.len())
            .step_by(CHUNK)
            .map(|offset| self.slice(offset, CHUNK))
    }

    pub fn reader(&self) -> io::BufReader<Reader<'_>> {
        let capacity = self.len().clamp(1, CHUNK as u64) as usize;
        let reader = Reader {
            blob: self,
            offset: 0,
        };
        io::BufReader::with_capacity(capacity, reader)
    }

    pub fn same_bytes(&self, other: &Self) -> io::Result<bool> {
        if let (Self::Memory(ours), Self::Memory(theirs)) = (self, other) {
            return Ok(ours == theirs);
        }
        if self.len() != other.len() {
            return Ok(false);
        }
        for (ours, theirs) in self.chunks().zip(other.chunks()) {
            if ours? != theirs? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn is_blank(&self) -> io::Result<bool> {
        for chunk in self.chunks() {
            if !chunk?.iter().all(u8::is_ascii_whitespace) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn digest(&self) -> io::Result<blake3::Hash> {
        match self {
            Self::Memory(bytes) => Ok(blake3::hash(bytes)),
            Self::File { .. } => Ok(blake3::Hasher::new()
                .update_reader(self.reader())?
                .finalize()),
        }
    }

    /// Replaces the file's contents, leaving its cursor alone.
    pub fn write_over(&self, file: &File) -> io::Result<()> {
        let mut offset = 0;
        for chunk in self.chunks() {
            let chunk = chunk?;
            sys::write_all_at(file, &chunk, offset)?;
            offset += chunk.len() as u64;
        }
        file.set_len(offset)
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Memory(bytes.into())
    }
}

impl From<&str> for Blob {
    fn from(text: &str) -> Self {
        Self::Memory(text.as_bytes().into())
    }
}

pub struct Reader<'a> {
    blob: &'a Blob,
    offset: u64,
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.blob.slice(self.offset, buffer.len())?;
        buffer[..bytes.len()].copy_from_slice(&bytes);
        self.offset += bytes.len() as u64;
        Ok(bytes.len())
    }
}
