//! Turns a source file into a `Program`, through a table of languages and a cache.
//!
//! The cache's rules:
//! - A build sees only staged copies of the source and its imports, and its key hashes those
//!   copies, the command and the compiler. So an edit made meanwhile cannot poison it.
//! - What the compiler read from elsewhere is recorded with the entry, and checked on each use.
//! - Limits are no part of the key, and failures are not kept.

mod cache;
mod command;
mod compile;
mod depfile;
mod headers;
mod imports;
mod java;
mod judges;
mod languages;
mod program;
mod reach;
mod shims;
mod stage;
mod stand_ins;
mod template;
mod toolchain;

pub use cache::Cache;
pub use compile::Builder;
pub use imports::imported_sources;
pub use judges::Judge;
pub use languages::{Language, LanguageSettings, Languages};
pub use program::{FileHabits, Program};

use std::path::PathBuf;
use std::sync::Arc;

use crate::error::Error;

/// A file that can be built, and the language to build it as.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub language: Arc<Language>,
}

/// Why there is no program.
#[derive(Clone, Debug)]
pub enum BuildFailure {
    /// The compiler's own words.
    Rejected(String),
    /// Says what to install.
    NoToolchain(String),
    Cancelled,
    /// Nothing to do with the source.
    Broken(Error),
}

impl From<Error> for BuildFailure {
    fn from(error: Error) -> Self {
        Self::Broken(error)
    }
}
