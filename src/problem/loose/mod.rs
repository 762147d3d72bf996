//! Works out which problem each source solves, where there is no workspace to say so.
//!
//! `names` reads what a file's name tells. `folder` sorts the cases of one folder among its sources.
//! `group` uses that for the files on the command line, and `discover` for all that lie under a folder.

mod discover;
mod folder;
mod group;
mod names;

pub(super) use discover::{Discovered, discover};
pub(super) use folder::{Part, folder_of, has_siblings, holds_several};
pub(super) use group::{Grouping, has_own_cases};
pub use names::is_label;
pub(super) use names::leading_names;
