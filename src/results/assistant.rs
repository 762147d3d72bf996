//! What a language model wrote for a search.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Assistance {
    /// The files that the verdict rests on. No person has checked them.
    pub rests_on: Vec<ModelFile>,
    /// How many prompts this command sent.
    pub prompts: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelFile {
    pub role: Role,
    pub file: String,
    /// This command asked for it.
    pub is_new: bool,
    pub is_saved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    BruteForce,
    Spec,
    Checker,
}
