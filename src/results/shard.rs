//! What marks a report as one part of a command that was split, and what `merge` needs of it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MOST_SHARDS: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub fn is_possible(self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= MOST_SHARDS
    }

    /// Each number has exactly one owner.
    pub fn owns(self, number: u64) -> bool {
        number % u64::from(self.count) + 1 == u64::from(self.index)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            let (index, count) = (index.parse().ok()?, count.parse().ok()?);
            Some(Self { index, count })
        });
        shard.filter(|shard| shard.is_possible()).ok_or_else(|| {
            format!("write I/N, as in 2/8, with I from 1 to N, and N at most {MOST_SHARDS}")
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShardMark {
    #[serde(flatten)]
    pub shard: Shard,
    /// A hash of the command and of all that it read. Shards of one command share it.
    pub fingerprint: String,
}

/// The part of one problem that a shard of `run` judged.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Share {
    /// In all shards together.
    pub cases: usize,
    /// The place among those, from 0, of each case in `results`.
    pub places: Vec<usize>,
    pub requirements: Vec<Requirement>,
}

/// A failure that some case must give a solution. It need not be a case of this shard.
#[derive(Debug, Serialize, Deserialize)]
pub struct Requirement {
    pub solution: String,
    /// The broken promise, if no shard meets it.
    pub complaint: String,
    /// Said in place of the complaint, where a case outside the package gives that failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    pub is_met: bool,
}
