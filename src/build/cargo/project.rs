//! Reads a Cargo project: its binary, and the files of it and of its path dependencies.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::build::Source;
use crate::build::folders::{MANIFEST, files_under};
use crate::build::imports::{closure_of, folder, normalized};
use crate::build::languages::Family;
use crate::build::stage::{Stage, check_size};
use crate::error::{Error, IoContext, Result};
use crate::sys::{RealPath, root_of};
use crate::text::{list, show_path};

const MOST_PACKAGES: usize = 200;
/// Where cargo-compete keeps a package's tests.
const CASES: &str = "testcases";
pub(super) const LOCK: &str = "Cargo.lock";

pub(super) struct Project {
    pub folder: PathBuf,
    /// Its workspace's folder, or else its own.
    pub root: PathBuf,
    /// Every file lies under its whole path, so that each `../` leads where it did.
    pub stage: Stage,
    pub binary: String,
    /// The binaries that are not judged.
    pub other_binaries: Vec<String>,
    /// As its manifest lists them.
    pub dependencies: String,
}

impl Project {
    pub fn read(source: &Source) -> Result<Self> {
        let home = source.path.real_path().or_cannot("read", &source.path)?;
        let (packages, roots) = packages_of(&home)?;
        let manifest = read_manifest(&home)?;
        let mut binaries = binaries_of(&home, &manifest);
        let binary = chosen(&binaries, &home, source)?;
        binaries.remove(&binary);

        // In a contest's package, an edit to one problem must not build the others again.
        let mut unused = BTreeSet::from_iter(binaries.values().filter(|_| source.entry.is_some()));
        let mut paths = vec![home.join(MANIFEST)];
        for package in &packages {
            let is_wanted =
                |file: &PathBuf| !unused.contains(file) && !file.starts_with(home.join(CASES));
            let (code, rest): (Vec<_>, Vec<_>) = (files_under(package)?.into_iter())
                .filter(is_wanted)
                .partition(|file| file.extension().is_some_and(|e| e == "rs"));
            paths.extend(closure_of(&code, Family::Rust).into_iter().chain(rest));
        }
        let of_roots = roots
            .keys()
            .flat_map(|root| [MANIFEST, LOCK].map(|name| root.join(name)));
        paths.extend(of_roots.filter(|file| file.is_file()));
        let mut seen = BTreeSet::new();
        paths.retain(|path| seen.insert(path.clone()));
        check_size(&paths, source)?;

        let staged = |path: &Path| path.strip_prefix(root_of(path)).unwrap_or(path).to_owned();
        let mut files = Vec::new();
        for path in &paths {
            let members = roots.get(folder(path)).filter(|_| path.ends_with(MANIFEST));
            let bytes = match members {
                Some(members) => {
                    without_unstaged_members(folder(path), members, &packages)?.into_bytes()
                }
                None => fs::read(path).or_cannot("read", path)?,
            };
            files.push((staged(path), bytes));
        }
        // Cargo checks that each declared binary has a file.
        unused.retain(|file| !seen.contains(*file));
        files.extend(unused.into_iter().map(|file| (staged(file), Vec::new())));
        Ok(Self {
            root: workspace_of(&home).map_or_else(|| home.clone(), |(root, _)| root),
            stage: Stage::of_files(root_of(&home).to_owned(), files, paths),
            folder: home,
            binary,
            dependencies: format!("{:?}", manifest.get("dependencies")),
            other_binaries: binaries.into_keys().collect(),
        })
    }
}

/// The folder of the package that has this Rust file as one of its binaries.
pub fn cargo_package_of(file: &Path) -> Option<PathBuf> {
    file.extension().filter(|it| *it == "rs")?;
    let home = file.ancestors().find(|it| it.join(MANIFEST).is_file())?;
    let is_usual = folder(file) == home.join("src/bin") || file == home.join("src/main.rs");
    let is_declared = || {
        read_manifest(home).is_ok_and(|it| binaries_of(home, &it).values().any(|own| own == file))
    };
    (is_usual || is_declared()).then(|| home.to_owned())
}

/// Whether the folder's manifest only gathers other packages.
pub fn is_bare_workspace(folder: &Path) -> bool {
    read_manifest(folder).is_ok_and(|manifest| {
        manifest.contains_key("workspace") && !manifest.contains_key("package")
    })
}

/// Whether the folder is a package that only others can use.
pub fn is_cargo_library(folder: &Path) -> bool {
    read_manifest(folder).is_ok_and(|manifest| {
        (manifest.contains_key("lib") || folder.join("src/lib.rs").is_file())
            && binaries_of(folder, &manifest).is_empty()
    })
}

/// Each workspace's root, with those of its members that are needed.
type Roots = BTreeMap<PathBuf, Vec<PathBuf>>;

/// The package and all that it depends on by path.
fn packages_of(home: &Path) -> Result<(Vec<PathBuf>, Roots)> {
    let (mut packages, mut roots) = (vec![home.to_owned()], Roots::new());
    let mut next = 0;
    while let Some(package) = packages.get(next).filter(|_| next < MOST_PACKAGES).cloned() {
        let mut needed = paths_in(&read_manifest(&package)?, &package);
        if let Some((root, manifest)) = workspace_of(&package) {
            // Its members inherit dependencies from it, and it may patch theirs.
            needed.extend(paths_in(&manifest, &root));
            roots.entry(root).or_default().push(package);
        }
        for other in needed {
            if other.join(MANIFEST).is_file() && !packages.contains(&other) {
                packages.push(other);
            }
        }
        next += 1;
    }
    Ok((packages, roots))
}

fn read_manifest(package: &Path) -> Result<Table> {
    let file = package.join(MANIFEST);
    let text = fs::read_to_string(&file).or_cannot("read", &file)?;
    toml::from_str(&text).map_err(|fault| {
        Error::new(fault.message()).at(&file, &text, fault.span().unwrap_or_default())
    })
}

/// The `path` of each dependency and patch, whichever table holds it.
fn paths_in(table: &Table, base: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for (key, value) in table {
        match value {
            Value::String(path) if key == "path" => found.push(normalized(&base.join(path))),
            Value::Table(inner) => found.extend(paths_in(inner, base)),
            _ => {}
        }
    }
    found
}

fn workspace_of(package: &Path) -> Option<(PathBuf, Table)> {
    package.ancestors().find_map(|root| {
        let manifest = read_manifest(root).ok()?;
        let excluded = manifest
            .get("workspace")?
            .get("exclude")
            .and_then(Value::as_array);
        let is_excluded = (excluded.into_iter().flatten().filter_map(Value::as_str))
            .any(|name| package.starts_with(root.join(name)));
        (!is_excluded).then(|| (root.to_owned(), manifest))
    })
}

/// A workspace's manifest without the members that are not staged, which Cargo would miss.
fn without_unstaged_members(
    root: &Path,
    members: &[PathBuf],
    packages: &[PathBuf],
) -> Result<String> {
    let mut manifest = read_manifest(root)?;
    if !packages.iter().any(|package| package == root) {
        manifest.retain(|key, _| ["workspace", "profile", "patch", "replace"].contains(&key));
    }
    if let Some(Value::Table(workspace)) = manifest.get_mut("workspace") {
        let names = (members
            .iter()
            .filter_map(|member| member.strip_prefix(root).ok()?.to_str()))
        .filter(|name| !name.is_empty());
        workspace.insert("members".to_owned(), Vec::from_iter(names).into());
        workspace.remove("default-members");
    }
    Ok(manifest.to_string())
}

fn text_of<'a>(table: &'a Table, section: &str, key: &str) -> Option<&'a str> {
    table.get(section)?.get(key)?.as_str()
}

/// Each binary's name and source: those that are declared, and those that Cargo finds itself.
fn binaries_of(home: &Path, manifest: &Table) -> BTreeMap<String, PathBuf> {
    let mut binaries = BTreeMap::new();
    let main = home.join("src/main.rs");
    if let Some(name) = text_of(manifest, "package", "name").filter(|_| main.is_file()) {
        binaries.insert(name.to_owned(), main);
    }
    for entry in fs::read_dir(home.join("src/bin"))
        .into_iter()
        .flatten()
        .flatten()
    {
        let path = entry.path();
        let name = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let file = if path.is_dir() {
            path.join("main.rs")
        } else {
            path
        };
        if file.is_file() && file.extension().is_some_and(|e| e == "rs") {
            binaries.insert(name, file);
        }
    }
    for declared in manifest
        .get("bin")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
    {
        let text = |key: &str| declared.get(key).and_then(Value::as_str);
        if let (Some(name), Some(path)) = (text("name"), text("path")) {
            let file = normalized(&home.join(path));
            binaries.retain(|_, found| *found != file);
            binaries.insert(name.to_owned(), file);
        }
    }
    binaries
}

fn chosen(binaries: &BTreeMap<String, PathBuf>, home: &Path, source: &Source) -> Result<String> {
    let of_file = |file: &Path| binaries.iter().find(|(_, own)| **own == home.join(file));
    let manifest = read_manifest(home)?;
    let found = match (&source.entry, text_of(&manifest, "package", "default-run")) {
        (Some(entry), _) => of_file(entry),
        (None, Some(name)) => binaries.get_key_value(name),
        (None, None) if binaries.len() == 1 => binaries.first_key_value(),
        (None, None) => of_file("src/main.rs".as_ref()),
    };
    found.map(|(name, _)| name.clone()).ok_or_else(|| {
        let (file, names) = (
            show_path(&home.join(MANIFEST)),
            Vec::from_iter(binaries.keys().cloned()),
        );
        match names.is_empty() {
            true => Error::new(format!("{file} has no binary"))
                .help("add src/main.rs, or name a package that has it"),
            false => Error::new(format!("{file} does not say which binary is the solution")).help(
                format!(
                    "set `default-run` under [package] to one of {}",
                    list(&names, 8)
                ),
            ),
        }
    })
}
