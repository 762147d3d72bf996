//! The `doctor` job: what this machine has, and what it can enforce.

use rayon::prelude::*;

use crate::build::{Language, Languages};
use crate::results::{CacheUsage, Checkup, Guard, Toolchain};
use crate::session::Session;
use crate::sys;

pub fn examine(session: &Session, languages: &Languages) -> Checkup {
    let survey = |language: &&Language| {
        let found = session.builder.tool_versions(language);
        Toolchain {
            language: language.name.clone(),
            extensions: language.extensions.clone(),
            found: found.is_ok(),
            details: found.unwrap_or_else(|missing| vec![missing]),
        }
    };
    let all: Vec<_> = languages.all().collect();
    let toolchains = session.in_pool(|| all.par_iter().map(survey).collect());

    let has = sys::protections();
    let sandbox_error = session
        .machine
        .try_sandbox()
        .err()
        .map(|error| error.message);
    let guards = [
        (
            "files",
            has.files,
            "writes only in its scratch folder; reads no answers",
        ),
        ("network", has.network, "opens no socket"),
        ("signals", has.signals, "signals only its own processes"),
        (
            "survivors",
            has.survivors,
            "leaves no process behind, even after setsid",
        ),
        (
            "floods",
            true,
            "fills neither the disk nor the process table",
        ),
    ];
    let cache = session.builder.cache();
    let (builds, bytes, capacity) = cache.usage();
    Checkup {
        toolchains,
        sandbox: has.means,
        guards: Vec::from(guards.map(|(name, is_held, promise)| Guard {
            name: name.to_owned(),
            enforced: is_held && sandbox_error.is_none(),
            promise: promise.to_owned(),
        })),
        sandbox_error,
        memory: sys::MEMORY_WATCH.to_owned(),
        missing_readings: sys::missing_readings().map(str::to_owned),
        cgroup: session.machine.has_cgroup(),
        largest_stack: Some(sys::largest_stack()).filter(|&size| size < u64::MAX),
        observer_obstacle: sys::observer_obstacle().map(str::to_owned),
        cache: CacheUsage {
            path: cache.root().display().to_string(),
            builds,
            bytes,
            capacity,
        },
    }
}
