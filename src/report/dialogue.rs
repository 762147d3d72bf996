//! What a solution and an interactor said to each other.

use super::page::{BOLD, DIM, Line, PLAIN, Page};
use crate::results::{Speaker, Utterance};
use crate::text::count;

pub fn show(page: &mut Page, dialogue: &[Utterance]) {
    page.line(
        2,
        Line::new(
            DIM,
            if dialogue.is_empty() {
                "dialogue: nothing was said"
            } else {
                "dialogue"
            },
        ),
    );
    for utterance in dialogue {
        if utterance.lines_left_out_before > 0 {
            let gap = count(utterance.lines_left_out_before, "more line");
            page.line(4, Line::new(DIM, format!("({gap})")));
        }
        let (speaker, style) = match utterance.speaker {
            Speaker::Solution => ("  solution > ", BOLD),
            Speaker::Interactor => ("interactor < ", PLAIN),
        };
        page.line(4, Line::new(DIM, speaker).then(style, &utterance.text));
    }
}
