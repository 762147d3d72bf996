//! Supplies `<bits/stdc++.h>`, precompiled: parsing it is most of a C++ solution's build.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::stage::Stage;
use super::toolchain::Driver;
use crate::error::{IoContext, Result};

const NAME: &str = "bits/stdc++.h";
const TEXT: &str = include_str!("stdc++.h");

/// Whether the source or one of its headers names it.
pub(super) fn is_wanted(stage: &Stage) -> bool {
    let names_it = |bytes: &[u8]| memchr::memmem::find(bytes, NAME.as_bytes()).is_some();
    stage.entry().extension().is_none_or(|e| e != "c")
        && stage.files.iter().any(|(_, bytes)| names_it(bytes))
}

/// Writes the header under `folder`, and gives the arguments that precompile it.
pub(super) fn prepare(folder: &Path) -> Result<Vec<OsString>> {
    let (header, user) = (folder.join(NAME), folder.join("all.h"));
    fs::create_dir_all(folder.join("bits"))
        .and_then(|()| fs::write(&header, TEXT))
        // `#include_next` works only in a file that was itself found on the include path.
        .and_then(|()| fs::write(&user, format!("#include <{NAME}>\n")))
        .or_cannot("write", &header)?;
    let words = [folder, Path::new("-c"), Path::new("-xc++-header"), &user];
    let mut arguments = vec![OsString::from("-I")];
    arguments.extend(words.map(OsString::from));
    arguments.extend(["-o".into(), precompiled(folder).into()]);
    Ok(arguments)
}

/// The arguments that make a compiler use what `prepare` made.
pub(super) fn arguments(
    folder: &Path,
    driver: Driver,
    stage: &Stage,
    fits_clang: bool,
) -> Vec<OsString> {
    let mut arguments = vec!["-I".into(), folder.into()];
    match driver {
        // GCC finds the file beside the header, and itself decides whether it applies.
        Driver::Gcc => arguments.push("-fpch-deps".into()),
        _ if fits_clang && precompiled(folder).exists() && comes_first(&stage.files[0].1) => {
            arguments.extend(["-include-pch".into(), precompiled(folder).into()]);
        }
        _ => {}
    }
    arguments
}

fn precompiled(folder: &Path) -> PathBuf {
    folder.join(format!("{NAME}.gch"))
}

/// Clang puts the header before everything, which is right only if the source does too.
fn comes_first(source: &[u8]) -> bool {
    (String::from_utf8_lossy(source).lines().map(str::trim))
        .find(|line| !line.is_empty() && !line.starts_with("//"))
        .is_some_and(|line| line.starts_with("#include") && line.contains(NAME))
}
