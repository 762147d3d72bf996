//! The signals that interrupt the harness, and those that end a solution.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::flag;

pub const ABORT: i32 = libc::SIGABRT;

/// A flag that Ctrl-C sets. A second Ctrl-C exits at once; the launchers then clean up.
pub fn interrupt_flag() -> io::Result<Arc<AtomicBool>> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [libc::SIGINT, libc::SIGTERM] {
        flag::register_conditional_shutdown(signal, 130, Arc::clone(&interrupted))?;
        flag::register(signal, Arc::clone(&interrupted))?;
    }
    Ok(interrupted)
}

/// Whether a full stack can end a program with this signal.
pub fn is_memory_fault(signal: i32) -> bool {
    [libc::SIGSEGV, libc::SIGBUS].contains(&signal)
}

/// The signal's name, and what usually causes it in a solution.
pub fn describe_signal(signal: i32) -> String {
    let cause = match signal {
        libc::SIGSEGV => "an index out of range, a null pointer or a stack overflow",
        libc::SIGABRT => "a failed assertion, an uncaught exception or a corrupted heap",
        libc::SIGFPE => "an integer division by zero",
        libc::SIGBUS => "a bad pointer or a stack overflow",
        libc::SIGILL | libc::SIGTRAP => "a function that ends without returning its value",
        libc::SIGKILL => "the machine running out of memory",
        libc::SIGPIPE => "a write to a closed pipe",
        _ => "a signal that the program sent itself",
    };
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => format!("killed by {name}, usually from {cause}"),
        None => format!("killed by signal {signal}"),
    }
}

pub fn name_signal(signal: i32) -> String {
    format!("signal {signal}")
}
