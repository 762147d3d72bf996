//! A folder with its own `build` and `run` scripts. They are a stranger's, so `build` runs on a
//! copy, in the sandbox.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use super::command::run_confined;
use super::imports::folder;
use super::{BuildFailure, reach};
use crate::error::{Error, IoContext, Result};
use crate::sys::View;

/// Replaces the staged `tree` with what `build` makes of it.
pub(super) fn build(
    tree: &Path,
    env: &[(String, String)],
    cancelled: &dyn Fn() -> bool,
) -> Result<(), BuildFailure> {
    if tree.join("build").is_file() {
        let script = r#"cp -R "$0"/. . && exec ./build"#;
        let command: Vec<OsString> =
            vec!["/bin/sh".into(), "-c".into(), script.into(), tree.into()];
        let mut wanted = reach::needed_by(&[tree.join("build").into()]);
        wanted.push(tree.to_owned());
        let view = View::new(wanted, &[]);
        run_confined(command, env, &view, cancelled, &|made| keep(made, tree))?;
    }
    match tree.join("run").is_file() {
        true => Ok(()),
        false => Err(BuildFailure::Rejected(
            "error: its `build` script made no file `run`".to_owned(),
        )),
    }
}

fn keep(made: &Path, tree: &Path) -> Result<()> {
    let made = made.canonicalize().or_cannot("read", made)?;
    fs::remove_dir_all(tree).or_cannot("remove", tree)?;
    for entry in WalkDir::new(&made) {
        let entry = entry.map_err(|fault| Error::io("read", &made, &fault.into()))?;
        let (path, kind) = (entry.path(), entry.file_type());
        let copy = tree.join(path.strip_prefix(&made).unwrap_or(Path::new("")));
        fs::create_dir_all(folder(&copy)).or_cannot("write", &copy)?;
        // A link is kept as one: a copy could bring in a file that the sandbox hides.
        if kind.is_symlink() {
            let target = fs::read_link(path).or_cannot("read", path)?;
            let target = target
                .strip_prefix(&made)
                .map_or(target.clone(), |inner| tree.join(inner));
            std::os::unix::fs::symlink(target, &copy).or_cannot("write", &copy)?;
        } else if kind.is_file() {
            fs::copy(path, &copy).or_cannot("write", &copy)?;
        }
    }
    Ok(())
}
