//! Drives the real binary, with real toolchains, in temporary workspaces.

mod cache;
mod comparers;
mod cross_check;
mod denials;
mod doctor;
mod endurance;
mod files;
mod floods;
mod folders;
mod generate;
mod greedy;
mod habits;
mod human;
mod infer;
mod judges;
mod languages;
mod limits;
mod memory;
mod ordeals;
mod processes;
mod reuse;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod sandbox;
mod settings;
mod shipped;
mod shrink;
mod silence;
mod stress;
mod support;
mod toolchains;
mod users;
mod validate;
mod verdicts;
mod workspace;
