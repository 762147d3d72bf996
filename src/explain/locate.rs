//! Finds the user's own lines among a trace's frames.

use std::collections::HashMap;

use super::trace::Trace;
use crate::build::Program;
use crate::results::{Explanation, Finder, Place};
use crate::text::shorten;

const MOST_CALLERS: usize = 3;
const LONGEST_TEXT: usize = 300;

pub(super) fn explanation(program: &Program, trace: Trace, found_by: Finder) -> Explanation {
    let mut files = HashMap::new();
    let mut own = Vec::new();
    for frame in &trace.frames {
        let file = files.entry(&frame.file);
        if let Some(file) = *file.or_insert_with(|| program.own_file(&frame.file)) {
            own.push(((file, frame.line), frame.column));
        }
    }
    if trace.is_stack_overflow() {
        // The stack runs out in any call at all; the one to look at is the one that repeats.
        let repeats = |at: &usize| own.iter().filter(|(spot, _)| *spot == own[*at].0).count();
        let most = (0..own.len().min(50)).rev().max_by_key(repeats);
        own = Vec::from_iter(most.map(|at| (own[at].0, None)));
    }
    let mut places: Vec<Place> = Vec::new();
    let mut seen = Vec::new();
    for (spot @ (file, line), column) in own {
        if places.len() <= MOST_CALLERS && !seen.contains(&spot) {
            seen.push(spot);
            places.extend(file.line(line).map(|text| Place {
                file: file.shown(),
                line,
                column,
                source: clipped(text.trim_end()),
            }));
        }
    }
    let mut places = places.into_iter();
    Explanation {
        cause: clipped(&trace.cause),
        place: places.next(),
        callers: places.collect(),
        found_by,
    }
}

fn clipped(text: &str) -> String {
    shorten(text, LONGEST_TEXT)
}
