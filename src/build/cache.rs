//! The folder of builds, shared between runs and bounded in size.
//!
//! An entry is a folder named by its key. It is locked exclusively while it is built or
//! removed, and shared while it is used. Its record is written last, so a build that was cut
//! short counts as absent.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;
use same_file::Handle;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::BuildFailure;
use crate::error::{Error, IoContext, Result};
use crate::sys;
use crate::units::{GB, MB, parse_size};

const RECORD: &str = "record.json";
/// Part of every key, so that no entry is trusted that was recorded under other rules.
const FORMAT: &str = "2";
/// Larger products (precompiled headers) are checked by size, date and samples, to save time.
const LARGEST_HASHED: u64 = 32 * MB;

/// The digits of a hash that name a note.
const NOTE_NAME: usize = 16;

pub type Key = blake3::Hash;

#[derive(Clone)]
pub struct Cache {
    root: PathBuf,
    capacity: u64,
}

/// A finished build, which no other run removes while this value lives.
#[derive(Debug)]
pub(super) struct Entry {
    pub folder: PathBuf,
    /// Files from elsewhere that went into it.
    pub inputs: Vec<PathBuf>,
    _lock: File,
}

/// Something outside an entry that its build depended on.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Input {
    /// A file. It may be absent, if creating it would change the build.
    File(PathBuf),
    Variable(String),
}

impl From<PathBuf> for Input {
    fn from(path: PathBuf) -> Self {
        Self::File(path)
    }
}

impl Input {
    fn file(&self) -> Option<&PathBuf> {
        match self {
            Self::File(path) => Some(path),
            Self::Variable(_) => None,
        }
    }

    fn fingerprint(&self) -> String {
        match self {
            Self::File(path) => fingerprint(path),
            // Hashed, since a value may be a secret.
            Self::Variable(name) => {
                blake3::hash(format!("{:?}", std::env::var_os(name)).as_bytes()).to_string()
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// The entry's own files, to notice damage.
    products: Vec<(PathBuf, String)>,
    inputs: Vec<(Input, String)>,
}

/// A small file that is kept beside the builds.
#[derive(Clone, Copy)]
pub enum Note {
    Statement,
    Results,
}

impl Note {
    fn folder(self) -> &'static str {
        match self {
            Self::Statement => "statements",
            Self::Results => "results",
        }
    }
}

/// What `clean` did.
#[derive(Default)]
pub struct Cleaned {
    pub builds: usize,
    pub bytes: u64,
    pub in_use: usize,
}

impl Cache {
    /// Finds the cache; nothing is created until it is needed.
    pub fn locate() -> Result<Self> {
        let root = match std::env::var_os("CROSSCHECK_CACHE").filter(|path| !path.is_empty()) {
            Some(path) => std::path::absolute(&path).or_cannot("use", path.as_ref())?,
            None => etcetera::base_strategy::choose_native_strategy()
                .map_err(|_| Error::new("no home folder").help("set CROSSCHECK_CACHE to a folder"))?
                .cache_dir()
                .join("crosscheck"),
        };
        let capacity = match std::env::var("CROSSCHECK_CACHE_SIZE") {
            Ok(size) => parse_size(&size)
                .map_err(|cause| Error::new(format!("CROSSCHECK_CACHE_SIZE: {cause}")))?,
            Err(_) => GB,
        };
        if !root.as_os_str().is_ascii() && cfg!(windows) {
            // Only a folder that exists has a short name.
            _ = fs::create_dir_all(&root);
        }
        let root = sys::ascii_path(&root);
        Ok(Self { root, capacity })
    }

    #[cfg(test)]
    pub fn at(root: PathBuf) -> Self {
        Self { root, capacity: GB }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where a note lies, or would. Its folder is made.
    pub fn note(&self, kind: Note, key: Key) -> Result<PathBuf> {
        let folder = self.root.join(kind.folder());
        fs::create_dir_all(&folder).or_cannot("create", &folder)?;
        Ok(folder.join(format!("{}.txt", &key.to_hex()[..NOTE_NAME])))
    }

    /// The entry for `key`, which `build` fills if it is missing or out of date.
    /// `build` returns what it read from outside the entry.
    pub(super) fn entry<I: Into<Input>>(
        &self,
        mut key: Key,
        cancelled: &dyn Fn() -> bool,
        mut build: impl FnMut(&Path) -> Result<Vec<I>, BuildFailure>,
    ) -> Result<Entry, BuildFailure> {
        while !cancelled() {
            if let Some(entry) = self.look_up(&mut key)? {
                return Ok(entry);
            }
            let folder = self.folder_of(key)?;
            match lock(&folder, File::try_lock)? {
                Some(_lock) if Record::read(&folder).is_none() => {
                    fill(&folder, &mut build).inspect_err(|_| _ = remove_locked(&folder))?;
                }
                _ => std::thread::sleep(Duration::from_millis(10)),
            }
        }
        Err(BuildFailure::Cancelled)
    }

    /// The entry for `key`, if it is there and up to date.
    pub(super) fn finished(&self, mut key: Key) -> Result<Option<Entry>> {
        self.look_up(&mut key)
    }

    pub(super) fn is_being_built(&self, mut key: Key) -> bool {
        _ = self.look_up(&mut key);
        let shared = self
            .folder_of(key)
            .and_then(|it| lock(&it, File::try_lock_shared));
        matches!(shared, Ok(None))
    }

    /// An outdated entry is kept, in case the edit is undone. So `key` may become a derived one.
    fn look_up(&self, key: &mut Key) -> Result<Option<Entry>> {
        loop {
            let folder = self.folder_of(*key)?;
            let locked = lock(&folder, File::try_lock_shared)?;
            let Some((lock, record)) = locked.and_then(|it| Some((it, Record::read(&folder)?)))
            else {
                return Ok(None);
            };
            if let Some(state) = record.changed_state(&folder) {
                *key = blake3::keyed_hash(key.as_bytes(), state.as_bytes());
                continue;
            }
            _ = lock.set_modified(SystemTime::now());
            return Ok(Some(Entry {
                folder,
                inputs: (record.inputs.iter())
                    .filter_map(|(input, _)| input.file().cloned())
                    .collect(),
                _lock: lock,
            }));
        }
    }

    /// A folder that one build at a time works in, and that keeps what the last one left.
    pub(super) fn work_folder(
        &self,
        key: Key,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Entry, BuildFailure> {
        while !cancelled() {
            let folder = self.folder_of(key)?;
            if let Some(lock) = lock(&folder, File::try_lock)? {
                _ = lock.set_modified(SystemTime::now());
                return Ok(Entry {
                    folder,
                    inputs: Vec::new(),
                    _lock: lock,
                });
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Err(BuildFailure::Cancelled)
    }

    fn folder_of(&self, key: Key) -> Result<PathBuf> {
        let folder = self.root.join("builds").join(&key.to_hex()[..]);
        // A plain file with an entry's name means that the cache is damaged.
        _ = fs::remove_file(&folder);
        fs::create_dir_all(&folder).map_err(|cause| {
            Error::io("create", &folder, &cause).help("set CROSSCHECK_CACHE to a writable folder")
        })?;
        Ok(folder)
    }

    /// Removes the entries that have gone unused longest, until the rest fit.
    pub(super) fn trim(&self) {
        let mut entries: Vec<_> = (self.entries().into_iter())
            .map(|folder| {
                let used = sys::lock_of(&folder)
                    .metadata()
                    .and_then(|m| m.modified())
                    .ok();
                (used, size_of(&folder), folder)
            })
            .collect();
        entries.sort();
        let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
        for (_, size, folder) in entries {
            if total > self.capacity && remove(&folder).unwrap_or(false) {
                total -= size;
            }
        }
    }

    /// Removes every entry that is not in use, and nothing that crosscheck did not make.
    pub fn clean(&self) -> Result<Cleaned> {
        let mut cleaned = Cleaned::default();
        for folder in self.entries() {
            let size = size_of(&folder);
            if remove(&folder)? {
                cleaned.builds += 1;
                cleaned.bytes += size;
            } else {
                cleaned.in_use += 1;
            }
        }
        _ = fs::remove_dir(self.root.join("builds"));
        for kind in [Note::Statement, Note::Results] {
            let folder = self.root.join(kind.folder());
            for file in fs::read_dir(&folder).into_iter().flatten().flatten() {
                let path = file.path();
                let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
                if stem.len() == NOTE_NAME && stem.iter().all(u8::is_ascii_hexdigit) {
                    fs::remove_file(&path).or_cannot("remove", &path)?;
                }
            }
            _ = fs::remove_dir(folder);
        }
        Ok(cleaned)
    }

    /// How many builds it holds, their size, and the size that it is kept under.
    pub fn usage(&self) -> (usize, u64, u64) {
        let entries = self.entries();
        let bytes = entries.iter().map(|folder| size_of(folder)).sum();
        (entries.len(), bytes, self.capacity)
    }

    fn entries(&self) -> Vec<PathBuf> {
        let listing = fs::read_dir(self.root.join("builds"));
        (listing.into_iter().flatten().flatten())
            .filter(|entry| Key::from_hex(entry.file_name().as_encoded_bytes()).is_ok())
            .map(|entry| entry.path())
            .collect()
    }
}

fn fill<I: Into<Input>>(
    folder: &Path,
    build: &mut impl FnMut(&Path) -> Result<Vec<I>, BuildFailure>,
) -> Result<(), BuildFailure> {
    for leftover in WalkDir::new(folder).min_depth(1).contents_first(true) {
        _ = leftover.map(|e| fs::remove_file(e.path()).or_else(|_| fs::remove_dir(e.path())));
    }
    let started = SystemTime::now();
    let inputs = build(folder)?.into_iter().map(I::into).map(|input| {
        // The compiler may have read an earlier text, so this entry must never match.
        let print = input.fingerprint();
        let changed = input.file().and_then(|path| changed_at(path));
        let edited = changed.is_some_and(|at| (started..SystemTime::now()).contains(&at));
        (input, if edited { String::new() } else { print })
    });
    let products = files_under(folder).filter_map(|file| {
        let name = file.path().strip_prefix(folder).ok()?;
        Some((name.to_str()?.into(), fingerprint(file.path())))
    });
    let record = Record {
        inputs: inputs.collect(),
        products: products.collect(),
    };
    let path = folder.join(RECORD);
    let written = serde_json::to_vec(&record).map_err(std::io::Error::other);
    Ok((written.and_then(|json| fs::write(&path, json))).or_cannot("write", &path)?)
}

impl Record {
    fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(RECORD)).ok()?).ok()
    }

    /// The present fingerprints of all recorded files, if any differs from its record.
    fn changed_state(&self, folder: &Path) -> Option<String> {
        let products =
            (self.products.iter()).map(|(name, was)| (fingerprint(&folder.join(name)), was));
        let inputs = self
            .inputs
            .iter()
            .map(|(input, was)| (input.fingerprint(), was));
        let (present, recorded): (Vec<String>, Vec<&String>) = products.chain(inputs).unzip();
        let is_same = present.iter().eq(recorded);
        (!is_same).then(|| present.join(" "))
    }
}

pub(super) fn fingerprint(path: &Path) -> String {
    let Ok(file) = path.metadata() else {
        return "absent".to_owned();
    };
    if file.is_dir() {
        return "folder".to_owned();
    }
    let contents = match file.len() > LARGEST_HASHED || !file.is_file() {
        true => {
            let samples = (file.is_file()).then(|| hash_samples(path, file.len()));
            let (len, date) = (file.len(), sys::file_stamp(path).map(|it| it.modified));
            format!(
                "{len} {:?} {:?}",
                date.unwrap_or_default(),
                samples.flatten()
            )
        }
        false => fs::read(path).map_or(String::new(), |bytes| blake3::hash(&bytes).to_string()),
    };
    // A program that has lost its permission to run is damaged too.
    let mode = if sys::owner_may_execute(&file) {
        "100"
    } else {
        "0"
    };
    format!("{contents} {mode}")
}

/// A power cut can leave long stretches of a file blank, with its size and date intact.
fn hash_samples(path: &Path, len: u64) -> Option<Key> {
    const STEPS: u64 = 255;
    let (file, mut hasher, mut sample) = (File::open(path).ok()?, blake3::Hasher::new(), [0; 512]);
    for step in 0..=STEPS {
        let offset = (len - sample.len() as u64) * step / STEPS;
        sys::read_exact_at(&file, &mut sample, offset).ok()?;
        hasher.update(&sample);
    }
    Some(hasher.finalize())
}

/// A text that changes whenever the file is written or replaced. The file is not read.
pub(super) fn stamp(path: &Path) -> String {
    format!(
        "{:?}",
        (
            path.metadata().ok().map(|file| file.len()),
            changed_at(path)
        )
    )
}

fn changed_at(path: &Path) -> Option<SystemTime> {
    let (seconds, nanos) = sys::file_stamp(path)?.changed;
    let since_epoch = Duration::new(seconds.try_into().ok()?, nanos as u32);
    Some(SystemTime::UNIX_EPOCH + since_epoch)
}

/// Takes the folder's lock, unless another holds it or has just removed the folder.
fn lock(folder: &Path, take: fn(&File) -> Result<(), TryLockError>) -> Result<Option<File>> {
    let handle = match sys::open_lock(folder) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        opened => opened.or_cannot("open", folder)?,
    };
    match take(&handle) {
        Err(TryLockError::WouldBlock) => return Ok(None),
        Err(TryLockError::Error(cause)) => {
            let error = Error::io("lock", folder, &cause);
            return Err(error.help("set CROSSCHECK_CACHE to a folder on a local disk"));
        }
        Ok(()) => {}
    }
    let locked = handle.try_clone().and_then(Handle::from_file);
    let locked = locked.or_cannot("lock", folder)?;
    let named = Handle::from_path(sys::lock_of(folder));
    Ok((named.is_ok_and(|named| named == locked) && folder.exists()).then_some(handle))
}

fn remove(folder: &Path) -> Result<bool> {
    let Some(_lock) = lock(folder, File::try_lock)? else {
        return Ok(false);
    };
    remove_locked(folder).map(|()| true)
}

fn remove_locked(folder: &Path) -> Result<()> {
    fs::remove_dir_all(folder).or_cannot("remove", folder)?;
    _ = fs::remove_file(sys::lock_of(folder));
    Ok(())
}

fn files_under(folder: &Path) -> impl Iterator<Item = walkdir::DirEntry> {
    (WalkDir::new(folder).into_iter().flatten()).filter(|entry| entry.file_type().is_file())
}

fn size_of(folder: &Path) -> u64 {
    (files_under(folder).filter_map(|file| file.metadata().ok()))
        .map(|file| file.len())
        .sum()
}

/// Hashes a list of parts, with their lengths, so that no two lists run together.
pub(super) struct KeyHasher(blake3::Hasher);

impl KeyHasher {
    pub fn new(kind: &str) -> Self {
        let mut hasher = Self(blake3::Hasher::new());
        hasher.add(env!("CARGO_PKG_VERSION")).add(FORMAT).add(kind);
        hasher
    }

    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        let part = part.as_ref();
        self.0.update(&(part.len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    /// Adds the environment variables whose names pass `matters`, in a fixed order.
    pub fn add_env(&mut self, matters: impl Fn(&str) -> bool) -> &mut Self {
        let mut variables: Vec<_> = std::env::vars_os()
            .filter(|(name, _)| name.to_str().is_some_and(&matters))
            .collect();
        variables.sort();
        for (name, value) in variables {
            self.add(name.as_encoded_bytes())
                .add(value.as_encoded_bytes());
        }
        self
    }

    pub fn finish(&self) -> Key {
        self.0.finalize()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_to_a_large_file_shows_though_its_date_stays() {
        let large = tempfile::NamedTempFile::new().unwrap();
        let file = large.as_file();
        file.set_len(4 * LARGEST_HASHED).unwrap();
        let (before, date) = (
            fingerprint(large.path()),
            file.metadata().unwrap().modified(),
        );
        assert_eq!(fingerprint(large.path()), before);
        sys::write_all_at(file, &vec![1; MB as usize], 50 * MB).unwrap();
        file.set_modified(date.unwrap()).unwrap();
        assert_ne!(fingerprint(large.path()), before);
    }
}
