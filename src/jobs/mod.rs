//! One module for each command. A job emits events and gives a report, and never prints.

pub mod assistant;
pub mod bench;
pub mod doctor;
pub mod generate;
pub mod harden;
pub mod infer;
pub mod intake;
pub mod list;
pub mod merge;
pub mod run;
pub mod searching;
pub mod shrink;
pub mod stress;
pub mod try_once;
pub mod validate;
pub mod watch;
