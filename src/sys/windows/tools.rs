//! What compilers need on Windows: to be found, to be understood, and a larger stack for their programs.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::{env, io, ptr};

use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar};

use super::files::{read_exact_at, when_free, write_all_at};

/// As on Codeforces. A 32-bit program has no room for much more.
const STACK: u32 = 256 << 20;

/// Installers put g++ in these folders, and leave `PATH` as it was.
const USUAL_FOLDERS: [(&str, &str); 9] = [
    ("SystemDrive", r"\msys64\ucrt64\bin"),
    ("SystemDrive", r"\msys64\mingw64\bin"),
    ("SystemDrive", r"\mingw64\bin"),
    ("SystemDrive", r"\w64devkit\bin"),
    ("SystemDrive", r"\TDM-GCC-64\bin"),
    ("SystemDrive", r"\MinGW\bin"),
    ("ProgramFiles", r"\CodeBlocks\MinGW\bin"),
    ("ProgramFiles(x86)", r"\Embarcadero\Dev-Cpp\TDM-GCC-64\bin"),
    ("ProgramFiles(x86)", r"\Dev-Cpp\MinGW64\bin"),
];

/// g++ finds its own libraries only through `PATH`, so knowing where it lies is not enough.
pub(super) fn add_usual_folders_to_path() {
    let folder = |(top, rest)| Some(PathBuf::from(env::var(top).ok()? + rest));
    let mut folders = USUAL_FOLDERS.into_iter().filter_map(folder);
    if let Some(folder) = folders.find(|folder| folder.join("g++.exe").is_file()) {
        let mut path = env::var_os("PATH").unwrap_or_default();
        path.extend([";".as_ref(), folder.as_os_str()]);
        // SAFETY: on Windows, any thread may change the environment.
        unsafe { env::set_var("PATH", path) };
    }
}

pub fn largest_stack() -> u64 {
    STACK.into()
}

/// A program's header gives the size of its stack. Writing it there works for every compiler.
pub fn set_stack_size(binary: &Path) -> io::Result<()> {
    // Where the file says that its header starts, and the place of `SizeOfStackReserve` in that.
    const HEADER_AT: u64 = 0x3c;
    const STACK_IN_HEADER: u64 = 96;
    let file = when_free(|| File::options().read(true).write(true).open(binary))?;
    let word_at = |offset: u64| {
        let mut bytes = [0; 4];
        read_exact_at(&file, &mut bytes, offset).map(|()| u32::from_le_bytes(bytes))
    };
    let header = u64::from(word_at(HEADER_AT).unwrap_or(0));
    let is_program = word_at(header).is_ok_and(|mark| mark.to_le_bytes() == *b"PE\0\0");
    if is_program && word_at(header + STACK_IN_HEADER)? < STACK {
        write_all_at(&file, &STACK.to_le_bytes(), header + STACK_IN_HEADER)?;
    }
    Ok(())
}

/// What a compiler wrote, in UTF-8 and with plain line ends. Most use the system's code page.
pub fn tool_text(bytes: Vec<u8>) -> Vec<u8> {
    let text = String::from_utf8(bytes).unwrap_or_else(|fault| from_code_page(fault.as_bytes()));
    text.replace("\r\n", "\n").into()
}

fn from_code_page(bytes: &[u8]) -> String {
    let size = bytes.len().try_into().unwrap_or(i32::MAX);
    // SAFETY: `bytes` has at least that size, and with no room given the call only counts.
    let room = unsafe { MultiByteToWideChar(CP_ACP, 0, bytes.as_ptr(), size, ptr::null_mut(), 0) };
    let mut wide = vec![0; room as usize];
    // SAFETY: both buffers have the sizes that are given.
    unsafe { MultiByteToWideChar(CP_ACP, 0, bytes.as_ptr(), size, wide.as_mut_ptr(), room) };
    String::from_utf16_lossy(&wide)
}
