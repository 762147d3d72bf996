//! The counterpart of `unix/files.rs`, which says what each function is for.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Metadata};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Seek};
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{ptr, thread};

use tempfile::TempDir;
use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_READ_ATTRIBUTES,
    FileBasicInfo, GetDiskFreeSpaceExW, GetFileInformationByHandle, GetFileInformationByHandleEx,
    GetShortPathNameW,
};

use super::check;
use crate::sys::{FileStamp, NEXT_TO_NOTHING, RealPath};

pub const NULL_DEVICE: &str = "NUL";

pub fn file_stamp(path: &Path) -> Option<FileStamp> {
    let file = File::options()
        .access_mode(FILE_READ_ATTRIBUTES)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(path)
        .ok()?;
    let handle = file.as_raw_handle();
    let (mut facts, mut times) = (
        BY_HANDLE_FILE_INFORMATION::default(),
        FILE_BASIC_INFO::default(),
    );
    // SAFETY: the pointer is to a live value of the type that the call writes.
    check(unsafe { GetFileInformationByHandle(handle, &mut facts) }).ok()?;
    let (into, size) = ((&raw mut times).cast(), size_of_val(&times) as u32);
    // SAFETY: the same, and its size is given.
    check(unsafe { GetFileInformationByHandleEx(handle, FileBasicInfo, into, size) }).ok()?;
    let joined = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
    Some(FileStamp {
        number: joined(facts.nFileIndexHigh, facts.nFileIndexLow),
        len: joined(facts.nFileSizeHigh, facts.nFileSizeLow),
        modified: since_1970(times.LastWriteTime),
        // A FAT drive has no time of change.
        changed: since_1970(times.ChangeTime.max(times.LastWriteTime)),
    })
}

/// Windows counts tenths of a microsecond since 1601.
fn since_1970(ticks: i64) -> (i64, i64) {
    const IN_A_SECOND: i64 = 10_000_000;
    (
        ticks / IN_A_SECOND - 11_644_473_600,
        ticks % IN_A_SECOND * 100,
    )
}

/// Here it moves the file's cursor too, as do the next two.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}

pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let mut done = 0;
    while done < buffer.len() {
        match file.seek_read(&mut buffer[done..], offset + done as u64)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            read => done += read,
        }
    }
    Ok(())
}

pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    let mut done = 0;
    while done < bytes.len() {
        match file.seek_write(&bytes[done..], offset + done as u64)? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            written => done += written,
        }
    }
    Ok(())
}

/// Bytes that are not UTF-8 name no file here.
pub fn os_str(bytes: &[u8]) -> &OsStr {
    str::from_utf8(bytes).unwrap_or_default().as_ref()
}

pub fn open_without_blocking(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// A symbolic link takes a privilege, so each file gets a second name.
pub fn link(path: &Path, target: &Path) -> io::Result<()> {
    if path.exists() {
        return Err(io::ErrorKind::AlreadyExists.into());
    } else if !target.is_dir() {
        return fs::hard_link(target, path).or_else(|_| fs::copy(target, path).map(drop));
    }
    fs::create_dir(path)?;
    for entry in fs::read_dir(target)? {
        let name = entry?.file_name();
        link(&path.join(&name), &target.join(&name))?;
    }
    Ok(())
}

pub fn link_to_descriptor(_path: &Path, _descriptor: i32) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Every file has that permission here.
pub fn has_executable_bit(_path: &Path) -> bool {
    true
}

pub fn owner_may_execute(_file: &Metadata) -> bool {
    true
}

pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

pub fn is_executable_file(path: &Path) -> bool {
    (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("exe")) && path.is_file()
}

/// g++ and Java lose the letters that the system's code page lacks. The short name of a folder
/// has none of those. A file keeps its own name, whose ending tells its language.
pub fn ascii_path(path: &Path) -> PathBuf {
    const LONGEST: usize = 1024;
    if path.as_os_str().is_ascii() {
        return path.to_owned();
    }
    if let (false, Some(folder), Some(name)) = (path.is_dir(), path.parent(), path.file_name()) {
        return ascii_path(folder).join(name);
    }
    let (long, mut short) = (wide(path), [0; LONGEST]);
    // SAFETY: `long` ends in a zero, and `short` has the room that is given.
    let len = unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), LONGEST as u32) };
    match short.get(..len as usize) {
        None | Some([]) => path.to_owned(),
        Some(short) => OsString::from_wide(short).into(),
    }
}

/// Windows locks only files.
pub fn lock_of(folder: &Path) -> PathBuf {
    folder.with_extension("lock")
}

pub fn open_lock(folder: &Path) -> io::Result<File> {
    folder.metadata()?;
    open_or_create(&lock_of(folder))
}

pub fn open_users_lock(folder: &Path) -> io::Result<File> {
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(folder.real_path()?);
    open_or_create(&shared_temporary_folder()?.join(format!("{hash:x}.lock")))
}

fn open_or_create(path: &Path) -> io::Result<File> {
    (File::options().read(true).write(true).create(true))
        .truncate(false)
        .open(path)
}

/// The folder of all the user's crosscheck processes.
pub(super) fn shared_temporary_folder() -> io::Result<PathBuf> {
    let folder = std::env::temp_dir().join("crosscheck");
    fs::create_dir_all(&folder).and_then(|()| folder.real_path())
}

/// An antivirus or the indexer holds a new file for a moment, so this tries for up to a second.
pub fn when_free<T>(mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    const IN_USE: [u32; 2] = [ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION];
    let is_in_use = |cause: &io::Error| {
        cause.kind() == io::ErrorKind::DirectoryNotEmpty
            || (cause.raw_os_error()).is_some_and(|code| IN_USE.contains(&(code as u32)))
    };
    for _ in 0..50 {
        match action() {
            Err(cause) if is_in_use(&cause) => thread::sleep(Duration::from_millis(20)),
            result => return result,
        }
    }
    action()
}

/// Every file that a program is given lies in the temporary folder.
pub fn disk_is_full(_file: &File) -> bool {
    let (folder, mut free, none) = (wide(&std::env::temp_dir()), 0, ptr::null_mut());
    // SAFETY: `folder` ends in a zero, and the two totals that are not wanted may be null.
    let asked = check(unsafe { GetDiskFreeSpaceExW(folder.as_ptr(), &mut free, none, none) });
    asked.is_ok() && free < NEXT_TO_NOTHING
}

/// A program shares the file's cursor, so moving that to the end has the same effect.
pub fn set_appending(mut file: &File, appends: bool) -> io::Result<()> {
    match appends {
        true => file.seek(io::SeekFrom::End(0)).map(drop),
        false => Ok(()),
    }
}

/// Each user has a temporary folder of their own here.
pub fn private_folder() -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("crosscheck-").tempdir()
}

pub fn size_on_disk(file: &Metadata) -> u64 {
    file.len()
}

pub fn may_hide_files(_path: &Path) -> bool {
    false
}

pub fn give_back_to_owner(_folder: &Path) -> io::Result<()> {
    Ok(())
}

pub(super) fn wide(path: &Path) -> Vec<u16> {
    path.as_os_str().encode_wide().chain([0]).collect()
}
