//! The user's own configuration. Unlike a workspace or a package, nobody else has written it.

use std::path::PathBuf;
use std::time::Duration;

use etcetera::BaseStrategy;
use serde::{Deserialize, Deserializer};

use super::settings::{read_text, resolved, text_or_number, unknown_word};
use crate::error::Result;
use crate::units::parse_time;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UserSettings {
    pub assistant: Option<String>,
    #[serde(deserialize_with = "time")]
    pub assistant_time: Option<Duration>,
    /// The source that `listen` copies for each problem.
    template: Option<PathBuf>,
}

impl UserSettings {
    /// `None` if the user has no home folder.
    pub fn file() -> Option<PathBuf> {
        let folders = etcetera::choose_base_strategy().ok()?;
        Some(folders.config_dir().join("crosscheck/config.toml"))
    }

    pub fn template(&self) -> Option<PathBuf> {
        Some(resolved(self.template.as_ref()?, Self::file()?.parent()?))
    }

    pub fn read() -> Result<Self> {
        let Some(file) = Self::file().filter(|it| it.symlink_metadata().is_ok()) else {
            return Ok(Self::default());
        };
        let text = read_text(&file)?;
        toml::from_str(&text).map_err(|fault: toml::de::Error| {
            unknown_word(fault.message()).at(&file, &text, fault.span().unwrap_or_default())
        })
    }
}

fn time<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Duration>, D::Error> {
    text_or_number(value, parse_time)
}
