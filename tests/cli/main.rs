//! Drives the real binary, with real toolchains, in temporary workspaces.

mod cache;
mod comparers;
mod cross_check;
mod human;
mod languages;
mod limits;
mod settings;
mod shipped;
mod stress;
mod support;
mod verdicts;
mod workspace;
