//! What Competitive Companion sends for one problem. Every part of it is a stranger's text.

use serde::Deserialize;
use serde_json::Value;

use crate::text::escape;

const MOST_SAMPLES: usize = 1000;
/// Characters that are kept of a title or a URL.
const LONGEST_LINE: usize = 300;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Parcel {
    pub name: String,
    pub tests: Vec<Sample>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds. A limit that is no number costs the problem only that limit.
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

/// The problems of a contest share one.
#[derive(Deserialize)]
pub(super) struct Batch {
    pub id: String,
    pub size: u64,
}

impl Parcel {
    pub fn read(json: &[u8]) -> Result<Self, String> {
        let parcel: Self = serde_json::from_slice(json).map_err(|fault| {
            let fault = one_line(&fault.to_string());
            format!("it is not a problem from Competitive Companion: {fault}")
        })?;
        match parcel.tests.len() {
            0..=MOST_SAMPLES => Ok(parcel),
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

/// Short, and fit for a terminal or for a comment in TOML.
pub(super) fn one_line(text: &str) -> String {
    escape(String::from_iter(text.trim().chars().take(LONGEST_LINE)))
}
