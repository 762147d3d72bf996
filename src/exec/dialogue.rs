//! The start and the end of what a solution and an interactor said, in bounded memory.

use std::collections::VecDeque;

use crate::results::{Speaker, Utterance};
use crate::text::lossless;

const FIRST_LINES: usize = 6;
const LAST_LINES: usize = 12;
const LONGEST_LINE: usize = 200;

#[derive(Default)]
pub(super) struct Dialogue {
    lines: VecDeque<(Speaker, Vec<u8>)>,
    /// The last line has no end yet.
    is_open: bool,
    left_out: u64,
}

impl Dialogue {
    pub fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.is_open || self.lines.back().is_none_or(|(last, _)| *last != speaker) {
                let is_full = self.lines.len() == FIRST_LINES + LAST_LINES;
                self.left_out += u64::from(is_full);
                let reused = is_full.then(|| self.lines.remove(FIRST_LINES)).flatten();
                let mut line = reused.map_or(Vec::new(), |(_, line)| line);
                line.clear();
                self.lines.push_back((speaker, line));
            }
            if let Some((_, line)) = self.lines.back_mut() {
                line.extend(piece.iter().take(LONGEST_LINE - line.len()));
            }
            self.is_open = !piece.ends_with(b"\n");
        }
    }

    pub fn into_lines(self) -> Vec<Utterance> {
        let said = |(index, (speaker, line)): (usize, (Speaker, Vec<u8>))| Utterance {
            speaker,
            text: lossless(line.trim_ascii_end()),
            lines_left_out_before: if index == FIRST_LINES {
                self.left_out
            } else {
                0
            },
        };
        self.lines.into_iter().enumerate().map(said).collect()
    }
}
