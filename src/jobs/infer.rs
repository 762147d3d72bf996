//! The `infer` job: prints, and perhaps saves, the spec that a problem's samples suggest.

use std::path::Path;

use crate::blob::save_file;
use crate::error::{Error, IoContext, Result};
use crate::problem::SPEC_FILE;
use crate::results::Inference;
use crate::text::show_path;

/// Writes `input.spec` in `folder`, unless there is one.
pub fn save(inference: &mut Inference, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).or_cannot("create", folder)?;
    let path = folder.join(SPEC_FILE);
    if !save_file(&path, &inference.spec.as_str().into())? {
        let error = Error::new(format!(
            "{} exists already, and was left as it is",
            show_path(&path)
        ));
        return Err(error.help("move it away, or leave out --save to see the inferred spec"));
    }
    inference.saved = Some(show_path(&path));
    Ok(())
}
