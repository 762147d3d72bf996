//! `crosscheck clean`

use clap::Args;

use crate::build::Cache;
use crate::report::{Color, Format, Reporter};
use crate::results::Status;
use crate::text::count;
use crate::units::show_size;

const EXAMPLES: &str = "\
Cases, solutions and saved counterexamples are never touched.

Examples:
  crosscheck clean
  CROSSCHECK_CACHE=build/cache crosscheck clean    a cache that was moved";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {}

pub fn execute(_: &Arguments) -> Status {
    let reporter = Reporter::new(Format::Human, Color::Auto, false);
    let status = Cache::locate().and_then(|cache| {
        let cleaned = cache.clean()?;
        let (builds, size) = (count(cleaned.builds, "build"), show_size(cleaned.bytes));
        reporter.say(&format!(
            "removed {builds} ({size}) from {}",
            cache.root().display()
        ));
        if cleaned.in_use > 0 {
            reporter.say(&format!(
                "kept {} that another run is using",
                count(cleaned.in_use, "build")
            ));
        }
        Ok(Status::Passed)
    });
    status.unwrap_or_else(|error| reporter.fail(&error))
}
