//! Lets a program that started crosscheck interrupt it on any system, by closing its stdin.

use std::io;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

const VARIABLE: &str = "CROSSCHECK_STOP_WITH_STDIN";

static HAS_ENDED: AtomicBool = AtomicBool::new(false);

/// Does nothing unless the variable is set. The command must have read what it needs of stdin.
pub fn watch() {
    static STARTED: Once = Once::new();
    if std::env::var_os(VARIABLE).is_some_and(|value| value == "1") {
        STARTED.call_once(|| {
            std::thread::spawn(|| {
                _ = io::copy(&mut io::stdin(), &mut io::sink());
                HAS_ENDED.store(true, Ordering::Relaxed);
            });
        });
    }
}

pub fn has_come() -> bool {
    HAS_ENDED.load(Ordering::Relaxed)
}
