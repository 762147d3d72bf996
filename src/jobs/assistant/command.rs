//! The user's assistant: where it is set, and how it is asked one question.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::blob::Blob;
use crate::error::{Cancellable, Error, IsCancelled, Result, stop_if};
use crate::sys::{Bounds, Ending, Launch, Launcher, Setup, name_signal, set_appending};
use crate::text::{decode, shorten, split_command};
use crate::units::{GB, KB, MB, show_limit, show_size};

const LONGEST_ANSWER: u64 = 256 * KB;

#[derive(Clone, Debug)]
pub struct Assistant {
    words: Vec<OsString>,
    /// For one answer.
    time: Duration,
    /// `--assistant` named it, so it is an error if it cannot be asked.
    pub is_demanded: bool,
}

pub(super) enum Reply {
    Text(String),
    /// It may do better if it is told why this is of no use.
    Useless(String),
    /// The command itself does not work, so it is not asked again.
    Broken(String),
}

impl Assistant {
    pub const USUAL_TIME: Duration = Duration::from_secs(300);

    /// The files that the command names are looked for in `folder`.
    pub fn new(line: &str, folder: &Path, time: Duration) -> Result<Self> {
        let words = split_command(line).filter(|it| it.first().is_some_and(|it| !it.is_empty()));
        let words = words.ok_or_else(|| {
            Error::new("the assistant's command is empty, or a quote in it is not closed")
                .help("give a command that reads a prompt on stdin, and prints the answer")
        })?;
        if let Some(word) = words
            .iter()
            .find(|it| ["&&", "|", "<", ">", ">>", ";"].contains(&it.as_str()))
        {
            let error = Error::new(format!("`{word}` in the assistant's command needs a shell"));
            return Err(error.help("write sh -c '…', or put the command in a script"));
        }
        // It runs in an empty folder, where a relative path would mean nothing.
        let resolved = |word: String| {
            let file = match (word.strip_prefix("~/"), std::env::home_dir()) {
                (Some(rest), Some(home)) => home.join(rest),
                _ => folder.join(&word),
            };
            match word.contains(['.', '/']) && file.is_file() {
                true => file.into(),
                false => word.into(),
            }
        };
        Ok(Self {
            words: words.into_iter().map(resolved).collect(),
            time,
            is_demanded: false,
        })
    }

    /// It is the user's own command, so it has no sandbox. Whatever it starts ends with it.
    pub(super) fn ask(&self, prompt: &str, cancelled: IsCancelled) -> Cancellable<Reply> {
        let reply = self.run(prompt, cancelled).map_err(Error::machine)?;
        stop_if(cancelled())?;
        Ok(reply)
    }

    fn run(&self, prompt: &str, cancelled: IsCancelled) -> io::Result<Reply> {
        let mut launcher = Launcher::start(&Setup::default())?;
        let stdin = launcher.nameless_file()?;
        Blob::from(prompt).write_over(&stdin)?;
        io::Seek::rewind(&mut &stdin)?;
        let [stdout, stderr] = [launcher.nameless_file()?, launcher.nameless_file()?].map(Arc::new);
        set_appending(&stderr, true)?;
        let started = Instant::now();
        let is_too_long = || stdout.metadata().is_ok_and(|it| it.len() > LONGEST_ANSWER);
        let must_end = || cancelled() || is_too_long() || started.elapsed() > self.time;
        let launch = self.launch(launcher.scratch().to_owned());
        let exit = launcher.run(launch, None, [&stdin, &stdout, &stderr], &must_end)?;
        let text = |blob: Blob| -> io::Result<String> {
            let start = blob.len().saturating_sub(LONGEST_ANSWER);
            Ok(decode(&blob.slice(start, LONGEST_ANSWER as usize)?).into_owned())
        };
        let complaint = text(Blob::from_file(&stderr)?)?;
        let complaint = (complaint.trim().lines().last())
            .map_or(String::new(), |it| format!(": {}", shorten(it, 200)));
        Ok(match exit.map(|it| it.ending) {
            Err(cause) => Reply::Broken(format!("cannot be started ({cause}); check its command")),
            _ if is_too_long() => {
                Reply::Useless(format!("the answer is over {}", show_size(LONGEST_ANSWER)))
            }
            Ok(Ending::Code(0)) => Reply::Text(text(Blob::from_file(&stdout)?)?),
            Ok(Ending::Code(code)) => Reply::Broken(format!("exited with code {code}{complaint}")),
            Ok(Ending::Signal(signal)) => {
                Reply::Broken(format!("was killed by {}{complaint}", name_signal(signal)))
            }
            Ok(_) => Reply::Broken(format!(
                "gave no answer in {}; --assistant-time gives it longer",
                show_limit(self.time)
            )),
        })
    }

    fn launch(&self, folder: PathBuf) -> Launch {
        // A solution is denied some variables, which this command may need.
        let own = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        let mut env = Vec::from_iter(own);
        env.extend(["PWD", "OLDPWD"].map(|name| (name.to_owned(), folder.display().to_string())));
        Launch {
            command: self.words.clone(),
            env,
            folder: None,
            channels: Vec::new(),
            // A model may use every core, and large files of its own.
            bounds: Bounds {
                cpu: self.time.saturating_mul(1024),
                wall: self.time.saturating_mul(2),
                memory: 4096 * GB,
                stack: 8 * MB,
                file_size: 4096 * GB,
                counts_stderr: false,
            },
        }
    }
}
