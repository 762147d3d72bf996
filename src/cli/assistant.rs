//! The flags that name an assistant, and the user's own setting behind them.

use std::path::Path;
use std::time::Duration;

use clap::Args;

use crate::error::{IoContext, Result};
use crate::jobs::assistant::Assistant;
use crate::jobs::searching::Options;
use crate::problem::{Rerun, UserSettings};
use crate::units::parse_time;

#[derive(Args)]
pub struct AssistantFlags {
    /// A command that answers a prompt on stdin; it is asked for brute forces, a spec and a checker. Codeforces and AtCoder forbid this in rated rounds
    #[arg(long, value_name = "COMMAND", conflicts_with = "shard")]
    assistant: Option<String>,

    /// How long the assistant may take for one answer [default: 300s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    assistant_time: Option<Duration>,

    /// Ask no assistant, and use no file that one wrote earlier
    #[arg(long, conflicts_with = "assistant")]
    no_assistant: bool,
}

impl AssistantFlags {
    pub fn apply(&self, mut options: Options) -> Result<Options> {
        options.ignores_assistant = self.no_assistant;
        (options.source_flags).extend(self.no_assistant.then(|| "--no-assistant".to_owned()));
        // Each shard would be given other programs.
        if self.no_assistant || options.shard.is_some() {
            return Ok(options);
        }
        let settings = UserSettings::read()?;
        let time =
            (self.assistant_time.or(settings.assistant_time)).unwrap_or(Assistant::USUAL_TIME);
        if let Some(line) = &self.assistant {
            let here = std::env::current_dir().or_cannot("use", Path::new("."))?;
            let mut assistant = Assistant::new(line, &here, time)?;
            assistant.is_demanded = true;
            options.assistant = Some(assistant);
            if !options.save {
                options
                    .source_flags
                    .extend(Rerun::flag("--assistant", line));
            }
        } else if let Some((line, file)) = settings.assistant.zip(UserSettings::file()) {
            options.assistant = Some(Assistant::new(&line, file.parent().unwrap_or(&file), time)?);
        }
        Ok(options)
    }
}
