//! Remembers what the compiler refused, so that a broken source is not compiled again until it changes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::{BuildFailure, Program, Source};
use crate::sync::lock;
use crate::sys::file_stamp;

/// Its clones share one memory.
#[derive(Clone, Default)]
pub struct Rejections(Arc<Mutex<HashMap<blake3::Hash, Rejection>>>);

#[derive(Clone)]
struct Rejection {
    said: String,
    warnings: Vec<String>,
}

impl Rejections {
    /// Calls `build`, unless it failed before and no file of the source has been saved since.
    pub(super) fn unless_known(
        &self,
        (source, online_judge): (&Source, bool),
        warnings: &mut Vec<String>,
        build: impl FnOnce(&mut Vec<String>) -> Result<Program, BuildFailure>,
    ) -> Result<Program, BuildFailure> {
        let stamps = Vec::from_iter(source.files().iter().map(|file| file_stamp(file)));
        let key = blake3::hash(format!("{source:?} {online_judge} {stamps:?}").as_bytes());
        if let Some(known) = lock(&self.0).get(&key).cloned() {
            warnings.extend(known.warnings);
            return Err(BuildFailure::Rejected(known.said));
        }
        let earlier = warnings.len();
        let built = build(warnings);
        if let Err(BuildFailure::Rejected(said)) = &built {
            let (said, warnings) = (said.clone(), warnings[earlier..].to_vec());
            lock(&self.0).insert(key, Rejection { said, warnings });
        }
        built
    }
}
