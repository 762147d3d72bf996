//! What `doctor` finds.

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Checkup {
    pub toolchains: Vec<Toolchain>,
    /// What the kernel has for the sandbox, or lacks.
    pub sandbox: String,
    pub guards: Vec<Guard>,
    /// Why the sandbox cannot be set up at all.
    pub sandbox_error: Option<String>,
    /// How the memory limit is watched.
    pub memory: String,
    /// Says so, if the system does not report what a program used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing_readings: Option<String>,
    pub cgroup: bool,
    /// The system's cap on a program's stack, in bytes, if it has one.
    pub largest_stack: Option<u64>,
    /// Why a run cannot be observed, to learn its files' names or what it was denied.
    pub observer_obstacle: Option<String>,
    pub cache: CacheUsage,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Toolchain {
    pub language: String,
    pub extensions: Vec<String>,
    pub found: bool,
    /// Each tool's path and version, or else what to install.
    pub details: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Guard {
    pub name: String,
    pub enforced: bool,
    pub promise: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CacheUsage {
    pub path: String,
    pub builds: usize,
    pub bytes: u64,
    pub capacity: u64,
}
