//! The message that Competitive Companion sends for one problem. No part of it can be trusted.

use serde::Deserialize;
use serde_json::Value;

use crate::text::escape;

const MOST_SAMPLES: usize = 1000;
/// Characters that are kept of a title or a URL.
const LONGEST_LINE: usize = 300;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ReceivedProblem {
    pub name: String,
    pub tests: Vec<Sample>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds. If it is not a number, the problem is still imported, without this limit.
    #[serde(default)]
    pub time_limit: Value,
    /// In megabytes.
    #[serde(default)]
    pub memory_limit: Value,
    pub input: Option<Channel>,
    pub output: Option<Channel>,
    pub batch: Option<Batch>,
}

#[derive(Deserialize)]
pub(super) struct Sample {
    pub input: String,
    pub output: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Channel {
    #[serde(rename = "type")]
    pub kind: String,
    pub file_name: Option<String>,
    pub pattern: Option<String>,
}

/// All the problems of one contest have the same batch.
#[derive(Deserialize)]
pub(super) struct Batch {
    pub id: String,
    pub size: u64,
}

impl ReceivedProblem {
    pub fn read(json: &[u8]) -> Result<Self, String> {
        let received: Self = serde_json::from_slice(json).map_err(|fault| {
            let fault = one_line(&fault.to_string());
            format!("it is not a problem from Competitive Companion: {fault}")
        })?;
        match received.tests.len() {
            0..=MOST_SAMPLES => Ok(received),
            _ => Err(format!("it has more than {MOST_SAMPLES} samples")),
        }
    }

    pub fn title(&self) -> String {
        one_line(&self.name)
    }

    pub fn url(&self) -> String {
        one_line(self.url.as_deref().unwrap_or_default())
    }

    pub fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }
}

/// Shortens the text to one line that is safe in a terminal and in a TOML comment.
pub(super) fn one_line(text: &str) -> String {
    escape(String::from_iter(text.trim().chars().take(LONGEST_LINE)))
}
