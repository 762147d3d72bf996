//! The flags that ask for a page or for JUnit, on the commands that can give them.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap::builder::EnumValueParser;
use clap::{Arg, Args};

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
    (format.value_parser(EnumValueParser::<Format>::new()))
        .help("`json` and `junit` print one document on stdout, and `jsonl` one event a line")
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
