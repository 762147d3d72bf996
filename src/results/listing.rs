//! What `run --list` finds.

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Listing {
    /// The problem's.
    pub name: String,
    pub cases: Vec<ListedCase>,
    /// What the chosen solutions could be compared with: the problem's other solutions, and then
    /// the other sources in their folders.
    pub other_sources: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ListedCase {
    pub name: String,
    pub input: ListedText,
    pub answer: Option<ListedText>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ListedText {
    /// Absent if the text is only a part of a file, such as a zip, and so cannot be edited there.
    pub file: Option<String>,
    /// Absent if it is long, or cannot be read.
    pub text: Option<String>,
}
