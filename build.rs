//! Lists the files of each shim, so that the binary can carry them.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const SHIMS: &str = "src/shims";

fn sorted(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={SHIMS}");
    let mut table = String::new();
    for shim in sorted(Path::new(SHIMS))? {
        writeln!(table, "const {}: Files = &[", name(&shim).to_uppercase())?;
        for file in sorted(&shim)?.iter().filter(|path| path.is_file()) {
            writeln!(
                table,
                "({:?}, {:?}),",
                name(file),
                fs::read_to_string(file)?
            )?;
        }
        writeln!(table, "];")?;
    }
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("shims.rs"),
        table,
    )?)
}
