//! Tells this machine's processor from others.

use std::fs::File;
use std::io::Read;

/// Its model and features. `None` where there is no `/proc`, as on a Mac.
pub fn processor() -> Option<String> {
    const FIELDS: [&str; 5] = ["model", "cpu family", "flags", "Features", "CPU part"];
    let mut text = String::new();
    let file = File::open("/proc/cpuinfo").ok()?;
    file.take(16 << 10).read_to_string(&mut text).ok()?;
    let first_core = text.lines().take_while(|line| !line.is_empty());
    let facts: String = first_core
        .filter(|line| FIELDS.iter().any(|field| line.starts_with(field)))
        .collect();
    (!facts.is_empty()).then_some(facts)
}
