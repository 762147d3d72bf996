//! Ctrl-C, and the exceptions that end a solution. They stand where Unix has signals.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use windows_sys::Win32::Foundation::{
    STATUS_ACCESS_VIOLATION, STATUS_BREAKPOINT, STATUS_CONTROL_C_EXIT, STATUS_HEAP_CORRUPTION,
    STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_INTEGER_OVERFLOW,
    STATUS_NO_MEMORY, STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
};
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

use super::check;

/// The newer C library ends so at `abort`. The older one exits with code 3.
pub const ABORT: i32 = STATUS_STACK_BUFFER_OVERRUN;

/// Each exception's name, and what usually causes it in a solution.
#[rustfmt::skip]
const EXCEPTIONS: [(i32, &str, &str); 10] = [
    (STATUS_ACCESS_VIOLATION, "an access violation", "an index out of range or a null pointer"),
    (STATUS_STACK_OVERFLOW, "a stack overflow",
        "deep recursion or a large local array; on Windows, a compiled program has 256 MB of stack, and Python and Node have only a few MB"),
    (STATUS_INTEGER_DIVIDE_BY_ZERO, "a division by zero", "an integer `/` or `%`"),
    (STATUS_INTEGER_OVERFLOW, "an integer overflow", "dividing the smallest integer by -1"),
    (ABORT, "an abort", "a failed assertion, an uncaught exception or a write past a local array"),
    (STATUS_HEAP_CORRUPTION, "a corrupted heap", "an index out of range, or memory that is freed twice"),
    (STATUS_ILLEGAL_INSTRUCTION, "an illegal instruction", "a function that ends without returning its value"),
    (STATUS_BREAKPOINT, "a breakpoint", "a function that ends without returning its value"),
    (STATUS_NO_MEMORY, "a lack of memory", "global arrays that are far too large"),
    (STATUS_CONTROL_C_EXIT, "Ctrl-Break", "a key that was pressed, or a console that was closed"),
];

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// A flag that Ctrl-C sets. A second Ctrl-C exits at once; the system then kills the jobs.
pub fn interrupt_flag() -> io::Result<Arc<AtomicBool>> {
    extern "system" fn on_key(_: u32) -> i32 {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(130);
        }
        1
    }
    // SAFETY: the handler lives as long as the process. The first call undoes a parent's wish
    // that Ctrl-C be ignored.
    check(unsafe {
        SetConsoleCtrlHandler(None, 0);
        SetConsoleCtrlHandler(Some(on_key), 1)
    })?;
    Ok(Arc::clone(&INTERRUPTED))
}

/// Whether an exit code is the system's, and not one that the program returned, such as -1.
pub(super) fn is_exception(code: u32) -> bool {
    matches!(code, 0xC000_0000..=0xC000_FFFF | 0x8000_0001..=0x8000_0004)
}

/// A full stack has an exception of its own here, whose description names the cap.
pub fn is_memory_fault(_code: i32) -> bool {
    false
}

pub fn describe_signal(code: i32) -> String {
    match EXCEPTIONS.iter().find(|known| known.0 == code) {
        Some((_, name, cause)) => format!("killed by {name} (0x{code:08X}), usually from {cause}"),
        None => format!("killed by {}", name_signal(code)),
    }
}

pub fn name_signal(code: i32) -> String {
    format!("exception 0x{code:08X}")
}
