//! Says which solutions a judge gives more than the problem's limits.

use super::page::{DIM, Line, Page};
use crate::results::OwnLimits;
use crate::text::list;
use crate::units::show_kb;

/// One line for each allowance, naming those that have it.
pub fn show<'a>(page: &mut Page, solutions: impl Iterator<Item = (&'a str, &'a OwnLimits)>) {
    for (limits, names) in super::grouped_by(solutions) {
        if let Some(judge) = &limits.allowance {
            let seconds = limits.time_limit_ms / 1000.0;
            let (memory, names) = (show_kb(limits.memory_limit_kb), list(&names, 8));
            let text = format!("{judge} allows {seconds}s and {memory} for {names}");
            page.sentence(0, Line::new(DIM, text));
        }
    }
}
