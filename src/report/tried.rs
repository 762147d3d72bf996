//! What `try` shows: the program's own streams, and then one line about its run.

use std::io::{IsTerminal, Write, stderr, stdout};

use super::page::{DIM, Line, PLAIN, WARY, style_of};
use super::{Format, Reporter, evidence};
use crate::results::{Report, Screen, Status, Stream, Tried, Verdict};
use crate::text::escape;
use crate::units::{show_kb, show_ms};

/// Passes a program's streams on. A file or a pipe gets its very bytes, and a terminal gets text.
pub struct Relay<'a> {
    reporter: &'a Reporter,
    /// For stdout and stderr: the start of a character whose other bytes have not come yet.
    unfinished: [Vec<u8>; 2],
    is_within_line: bool,
}

impl Reporter {
    /// From now on, crosscheck's own words go to stderr.
    pub fn leave_stdout_to_program(&mut self) {
        self.speaks_on_stderr = true;
    }

    pub fn relay(&self) -> Relay<'_> {
        Relay {
            reporter: self,
            unfinished: Default::default(),
            is_within_line: false,
        }
    }

    pub fn finish_try(&self, tried: Tried) -> Status {
        let is_unproven = matches!(tried.verdict, Verdict::Je | Verdict::Skip);
        let status = Status::of(tried.verdict.is_failure(), is_unproven);
        self.finish(&Report::new(vec![tried], status, None), |_| {})
    }
}

/// Line ends and tabs stay. What is left in `bytes` is the start of a character.
fn take_as_text(bytes: &mut Vec<u8>) -> String {
    let last = bytes
        .utf8_chunks()
        .last()
        .map_or(&[][..], |it| it.invalid());
    let is_cut = str::from_utf8(last).is_err_and(|it| it.error_len().is_none());
    let whole = bytes.len() - if is_cut { last.len() } else { 0 };
    let pieces = bytes[..whole].split_inclusive(|byte| b"\n\t".contains(byte));
    let text = pieces.map(|piece| match piece.split_last() {
        Some((&end, start)) if b"\n\t".contains(&end) => {
            escape(start.strip_suffix(b"\r").unwrap_or(start)) + &char::from(end).to_string()
        }
        _ => escape(piece),
    });
    let text = text.collect();
    bytes.drain(..whole);
    text
}

impl Screen for Relay<'_> {
    fn is_terminal(&self) -> bool {
        self.reporter.format == Format::Human && stdout().is_terminal() && stderr().is_terminal()
    }

    fn begin(&mut self, warnings: &[String], is_typing: bool) {
        self.reporter.progress.clear();
        self.reporter.show(|page| page.notices(warnings, &[]));
        if is_typing {
            (self.reporter).prompt(
                "type the input",
                "; Ctrl-D ends it, and Ctrl-C stops the run",
            );
        }
    }

    fn show(&mut self, stream: Stream, bytes: &[u8]) {
        if self.reporter.format != Format::Human || bytes.is_empty() {
            return;
        }
        let is_stderr = stream == Stream::Stderr;
        let is_terminal = if is_stderr {
            stderr().is_terminal()
        } else {
            stdout().is_terminal()
        };
        let unfinished = &mut self.unfinished[usize::from(is_stderr)];
        let text = is_terminal.then(|| {
            unfinished.extend(bytes);
            take_as_text(unfinished)
        });
        let bytes = text.as_ref().map_or(bytes, String::as_bytes);
        if is_terminal || is_stderr {
            self.is_within_line = !bytes.ends_with(b"\n");
        }
        match is_stderr {
            true => _ = stderr().write_all(bytes),
            false => super::stdout::print(|stdout| stdout.write_all(bytes)),
        }
    }

    fn echo(&mut self, bytes: &[u8]) {
        self.reporter.echo(bytes);
    }

    fn end(&mut self, tried: &Tried) {
        let Tried {
            solution,
            verdict,
            message,
            ..
        } = tried;
        self.reporter.show(|page| {
            if self.is_within_line {
                page.blank();
            }
            if matches!(verdict, Verdict::Ce | Verdict::Skip) {
                evidence::heading(page, solution, *verdict, "", message);
                return evidence::details(page, solution, *verdict, &tried.evidence);
            }
            let (time, memory) = (show_ms(tried.cpu_ms), show_kb(tried.memory_kb));
            let mut line = Line::new(DIM, format!("{solution}: {time}, {memory}"));
            if *verdict != Verdict::Ran {
                let style = if verdict.is_failure() {
                    style_of(*verdict)
                } else {
                    WARY
                };
                line = line.then(PLAIN, ", ").then(style, verdict.to_string());
                line = line.then(PLAIN, format!(": {message}"));
            }
            page.sentence(0, line);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_gets_whole_characters_and_no_controls() {
        let mut bytes = b"a\tb\x1b[2J\r\n\xea\xb0".to_vec();
        assert_eq!(take_as_text(&mut bytes), "a\tb\\x1b[2J\n");
        bytes.extend(b"\x80\xff");
        assert_eq!(take_as_text(&mut bytes), "가\\xff");
    }
}
