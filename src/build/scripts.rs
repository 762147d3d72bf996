//! A folder with its own `build` and `run` scripts. They are a stranger's, so `build` runs on a
//! copy, in the sandbox.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use super::command::run_confined;
use super::imports::folder;
use super::{BuildFailure, runtime_files};
use crate::error::{Error, IoContext, Result};
use crate::sys::RealPath;
use crate::sys::{self, View, make_executable};

/// Replaces the staged `tree` with what `build` makes of it.
pub(super) fn build(
    tree: &Path,
    env: &[(String, String)],
    cancelled: &dyn Fn() -> bool,
) -> Result<(), BuildFailure> {
    if cfg!(windows) {
        let why = "its `build` and `run` scripts need a Unix shell; use crosscheck in WSL";
        return Err(BuildFailure::NoToolchain(why.to_owned()));
    }
    if tree.join("build").is_file() {
        let tools = tree.with_file_name("tools");
        write_no_op_chmod(&tools)?;
        let script = r#"cp -R "$0"/. . && PATH="$1:$PATH" exec ./build"#;
        let mut command: Vec<OsString> = ["/bin/sh", "-c", script].map(Into::into).into();
        command.extend([tree.into(), (&tools).into()]);
        let mut wanted = runtime_files::needed_by(&[tree.join("build").into()]);
        wanted.extend([tree.to_owned(), tools]);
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

/// The sandbox refuses to change a file's mode, yet most scripts end with `chmod +x run`. So that
/// command does nothing, and every file that is kept is made executable.
fn write_no_op_chmod(tools: &Path) -> Result<()> {
    let chmod = tools.join("chmod");
    fs::create_dir(tools)
        .and_then(|()| fs::write(&chmod, "#!/bin/sh\n"))
        .and_then(|()| make_executable(&chmod))
        .or_cannot("write", &chmod)
}

fn keep(made: &Path, tree: &Path) -> Result<()> {
    let made = made.real_path().or_cannot("read", made)?;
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
            sys::link(&copy, &target).or_cannot("write", &copy)?;
        } else if kind.is_file() {
            fs::copy(path, &copy)
                .and_then(|_| make_executable(&copy))
                .or_cannot("write", &copy)?;
        }
    }
    Ok(())
}
