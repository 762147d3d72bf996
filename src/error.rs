//! The one error type: what went wrong, where, and what to do about it.

use std::io;
use std::ops::Range;
use std::path::Path;

use crate::text::show_path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The result of work that Ctrl-C, or a result from elsewhere, may make needless.
pub type Cancellable<T> = Result<T, Stop>;

/// Asked often while work goes on. Once it says yes, the work stops.
pub type IsCancelled<'a> = &'a dyn Fn() -> bool;

/// Why work gave no result.
#[derive(Debug)]
pub enum Stop {
    Cancelled,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub trait UnlessCancelled<T> {
    /// For the caller that has something to do after a cancellation.
    fn unless_cancelled(self) -> Result<Option<T>>;
}

impl<T> UnlessCancelled<T> for Cancellable<T> {
    fn unless_cancelled(self) -> Result<Option<T>> {
        match self {
            Ok(value) => Ok(Some(value)),
            Err(Stop::Cancelled) => Ok(None),
            Err(Stop::Failed(error)) => Err(error),
        }
    }
}

pub fn stop_if(is_cancelled: bool) -> Cancellable<()> {
    match is_cancelled {
        true => Err(Stop::Cancelled),
        false => Ok(()),
    }
}

/// A fault that is not a solution's: bad usage, bad settings or a broken machine.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub message: String,
    pub help: Option<String>,
    #[serde(skip)]
    pub place: Option<Box<Place>>,
}

/// The part of a user's file to underline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub text: String,
    pub span: Range<usize>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            help: None,
            place: None,
        }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// The message and the help, as one sentence.
    pub fn with_help(&self) -> String {
        let help = self.help.iter().map(|help| format!("; {help}"));
        self.message.clone() + &String::from_iter(help)
    }

    pub fn at(mut self, file: &Path, text: &str, span: Range<usize>) -> Self {
        self.place = Some(Box::new(Place {
            file: show_path(file),
            text: text.to_owned(),
            span,
        }));
        self
    }

    /// `action` completes "cannot …", as in "read" or "create".
    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        let error = Self::new(format!("cannot {action} {}: {cause}", show_path(path)));
        match cause.kind() {
            io::ErrorKind::PermissionDenied => error.help("check its owner and permissions"),
            io::ErrorKind::NotFound => error.help("check the name, and where any link points"),
            io::ErrorKind::StorageFull => error.help("free some disk space"),
            _ => error,
        }
    }

    /// A failure of the files and processes that crosscheck makes for itself.
    pub fn machine(cause: io::Error) -> Self {
        Self::new(format!("cannot run programs: {cause}")).help(format!(
            "check that {} is writable and has room (TMPDIR moves it), or lower --jobs",
            show_path(&std::env::temp_dir())
        ))
    }
}

/// Names the file in an I/O error.
pub trait IoContext<T> {
    fn or_cannot(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn or_cannot(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::io(action, path, &cause))
    }
}
