//! The files that a program needs to read in order to run: the system's, and its toolchain's.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::sys::RealPath;
use crate::sys::os_str;

const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /etc /opt /proc /sys /snap /nix/store \
    /gnu/store /run/current-system /var/lib/snapd /home/linuxbrew";

/// Where tools that are not on `PATH` themselves keep libraries and other versions.
const IN_HOME: &str = ".local/lib .local/share/uv .local/share/mise .config/mise .pyenv .rustup \
    .sdkman .nvm .asdf .tool-versions .volta .jdks .node_modules node_modules";

/// Each names a folder, or a list of them, that a runtime looks in.
const SEARCH_PATHS: &str = "LD_LIBRARY_PATH LD_PRELOAD PYTHONPATH PYTHONHOME PYTHONUSERBASE \
    VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT NODE_PATH CLASSPATH JAVA_HOME RUSTUP_HOME GEM_HOME \
    GEM_PATH PERL5LIB DOTNET_ROOT LOCPATH";

/// What `command` may need, beside its own build. Some of it will not exist.
pub(super) fn needed_by(command: &[OsString]) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = SYSTEM.split(' ').map(Into::into).collect();
    if let Some(home) = env::home_dir() {
        paths.extend(IN_HOME.split(' ').map(|name| home.join(name)));
    }
    paths.extend(SEARCH_PATHS.split(' ').flat_map(listed_in));
    // A script may start any program on the path.
    paths.extend(listed_in("PATH").iter().map(|bin| installation(bin)));
    for word in command {
        // Such as `-cp a.jar:b.jar` and `--lib=/somewhere`.
        let parts = word.as_encoded_bytes().split(|byte| b":=".contains(byte));
        paths.extend(parts.map(|part| os_str(part).into()));
        paths.push(word.into());
    }
    let program = command.first().map(PathBuf::from);
    let interpreter = program.as_deref().and_then(interpreter_of);
    for tool in program.into_iter().chain(interpreter) {
        // A virtual environment's interpreter is a link to the real one, and needs both
        // installations.
        for file in tool.real_path().into_iter().chain([tool]) {
            paths.extend(file.parent().map(installation));
            paths.push(file);
        }
    }
    paths.retain(|path| path.is_absolute() && !is_shared_folder(path));
    paths
}

fn listed_in(variable: &str) -> Vec<PathBuf> {
    env::split_paths(&env::var_os(variable).unwrap_or_default()).collect()
}

/// The folder above `bin`, where its programs keep their libraries.
fn installation(folder: &Path) -> PathBuf {
    let is_bin = ["bin", "sbin", "shims", "condabin"]
        .iter()
        .any(|name| folder.ends_with(name));
    let above = folder
        .parent()
        .filter(|above| is_bin && !is_shared_folder(above));
    above.unwrap_or(folder).to_owned()
}

/// A folder that holds far more than a toolchain.
fn is_shared_folder(path: &Path) -> bool {
    (env::home_dir().into_iter().chain([env::temp_dir()])).any(|wide| wide.starts_with(path))
}

fn interpreter_of(script: &Path) -> Option<PathBuf> {
    let mut start = [0; 256];
    let read = File::open(script).ok()?.read(&mut start).ok()?;
    let mut words = start[..read]
        .strip_prefix(b"#!")?
        .split(u8::is_ascii_whitespace);
    Some(os_str(words.find(|word| !word.is_empty())?).into())
}
