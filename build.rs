//! Lists the files of each shim and each example problem, so that the binary can carry them.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const SHIMS: &str = "src/shims";
const EXAMPLES: [&str; 2] = ["mooyo-mooyo", "puyo-puyo"];
/// What running the examples leaves among them.
const LEFTOVERS: [&str; 4] = ["found", "__pycache__", "node_modules", "target"];

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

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

fn shims() -> Outcome<String> {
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
    Ok(table)
}

/// Adds a row for each text under `folder`, named by its path under `top`. The rest are builds.
fn list_files(top: &Path, folder: &Path, table: &mut String) -> Outcome<()> {
    for path in sorted(folder)? {
        if LEFTOVERS.contains(&&*name(&path)) || name(&path).ends_with('~') {
            continue;
        } else if path.is_dir() {
            list_files(top, &path, table)?;
        } else if let Ok(text) = String::from_utf8(fs::read(&path)?) {
            writeln!(table, "({:?}, {text:?}),", path.strip_prefix(top)?)?;
        }
    }
    Ok(())
}

fn examples() -> Outcome<String> {
    let mut table = String::from("&[");
    for problem in EXAMPLES {
        writeln!(table, "Example {{ name: {problem:?},")?;
        for half in ["cases", "solutions"] {
            let top = Path::new(half).join(problem);
            // Only a watch on the folder notices a new file. Cargo cannot leave `found` out of it.
            println!("cargo::rerun-if-changed={}", top.display());
            writeln!(table, "{half}: &[")?;
            list_files(&top, &top, &mut table)?;
            writeln!(table, "],")?;
        }
        writeln!(table, "}},")?;
    }
    Ok(table + "]")
}

fn main() -> Outcome<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    if env::var("CARGO_CFG_TARGET_OS")? == "windows" {
        // The main thread gets the 8 MB of stack that it has on other systems.
        let flag = match &*env::var("CARGO_CFG_TARGET_ENV")? {
            "msvc" => "/STACK:",
            _ => "-Wl,--stack,",
        };
        println!("cargo::rustc-link-arg-bins={flag}{}", 8 << 20);
    }
    fs::write(out.join("shims.rs"), shims()?)?;
    Ok(fs::write(out.join("examples.rs"), examples()?)?)
}
