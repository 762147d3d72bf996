//! Drives the real binary, with real toolchains, in temporary workspaces.

mod cache;
mod comparers;
mod cross_check;
mod files;
mod folders;
mod generate;
mod habits;
mod human;
mod infer;
mod judges;
mod languages;
mod limits;
mod processes;
mod reuse;
mod settings;
mod shipped;
mod shrink;
mod silence;
mod stress;
mod support;
mod validate;
mod verdicts;
mod workspace;
