//! The flags that ask for a page, JUnit or CSV, on the commands that can give them.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args, ValueEnum};

use crate::error::{Error, Result};
use crate::report::{Color, Format, Reporter};
use crate::sys::os_str;

#[derive(Args, Default)]
pub struct Html {
    /// Also write the results as one self-contained web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Html {
    /// Refuses a file that cannot be written, so it comes before any work.
    pub fn attach(&self, reporter: &mut Reporter) -> Result<()> {
        (self.html.as_ref()).map_or(Ok(()), |file| reporter.publish_to(file))
    }
}

/// For `#[command(mut_arg("format", offer_junit))]`. Other commands refuse the value.
pub fn offer_junit(format: Arg) -> Arg {
    (format.value_parser(formats(&["junit"])))
        .help("`json` and `junit` print one document on stdout, and `jsonl` one event a line")
}

/// The same, for `run`.
pub fn offer_junit_and_csv(format: Arg) -> Arg {
    (format.value_parser(formats(&["junit", "csv"]))).help(
        "`json`, `junit` and `csv` print one document on stdout, and `jsonl` one event a line",
    )
}

/// Those that every command has, and `more`.
pub fn formats(more: &[&'static str]) -> impl TypedValueParser<Value = Format> + use<> {
    PossibleValuesParser::new([&["human", "json", "jsonl"], more].concat())
        .try_map(|name| Format::from_str(&name, false))
}

/// A mistyped command must not leave the last run's page standing, nor CI without its XML.
pub fn on_bad_usage(words: &[OsString], fault: &clap::Error) {
    let format = match value_of("--format", words) {
        Some(format) if format == "junit" => Format::Junit,
        _ => Format::Human,
    };
    let mut reporter = Reporter::new(format, Color::Auto, false);
    if let Some(file) = value_of("--html", words).map(Path::new)
        && file.exists()
    {
        // Any file but a page is left alone, and the usage is the fault to tell of.
        _ = reporter.publish_to(file);
    }
    let said = fault.to_string();
    let said = said.lines().next().unwrap_or_default();
    reporter.record_failure(&Error::new(said.trim_start_matches("error: ")));
}

fn value_of<'a>(flag: &str, words: &'a [OsString]) -> Option<&'a OsStr> {
    let mut flags = words.iter().take_while(|word| *word != "--").enumerate();
    flags.find_map(
        |(at, word)| match word.as_encoded_bytes().strip_prefix(flag.as_bytes())? {
            [] => words.get(at + 1).map(OsString::as_os_str),
            [b'=', value @ ..] => Some(os_str(value)),
            _ => None,
        },
    )
}
