//! Turns keys into text, as a terminal's own line editing does, but for lines of any length.

use unicode_width::UnicodeWidthStr;

const CTRL_C: u8 = 0x03;
const CTRL_D: u8 = 0x04;
/// What Linux makes of a Ctrl-D that was pressed before the prompt.
const EARLY_CTRL_D: u8 = 0;
const BACKSPACE: u8 = 0x08;
const CTRL_U: u8 = 0x15;
const ESCAPE: u8 = 0x1b;
const DELETE: u8 = 0x7f;

#[derive(Debug, PartialEq, Eq)]
pub enum Ended {
    Done(Vec<u8>),
    Abandoned,
}

/// What the previous keys have started.
#[derive(Clone, Copy, Default)]
enum KeyState {
    #[default]
    Text,
    Return,
    Escape,
    /// An escape sequence, such as an arrow key or the brackets around a paste.
    Sequence,
}

#[derive(Default)]
pub struct Typing {
    text: Vec<u8>,
    after: KeyState,
}

impl Typing {
    /// Takes one key, and adds to `echo` what the screen should show for it.
    pub fn press(&mut self, key: u8, echo: &mut Vec<u8>) -> Option<Ended> {
        match (std::mem::take(&mut self.after), key) {
            (_, CTRL_C) => {
                self.end_line(echo);
                return Some(Ended::Abandoned);
            }
            (_, CTRL_D | EARLY_CTRL_D) => {
                self.end_line(echo);
                return Some(Ended::Done(std::mem::take(&mut self.text)));
            }
            (_, ESCAPE) => self.after = KeyState::Escape,
            (KeyState::Escape, b'[' | b'O') | (KeyState::Sequence, b' '..=b'?') => {
                self.after = KeyState::Sequence
            }
            (KeyState::Sequence, b'@'..=b'~') | (KeyState::Return, b'\n') => {}
            (_, b'\r') => {
                self.after = KeyState::Return;
                self.insert(b'\n', echo);
            }
            (_, BACKSPACE | DELETE) => self.erase(echo),
            (_, CTRL_U) => {
                while self.is_within_line() {
                    self.erase(echo);
                }
            }
            (_, b'\n' | b'\t' | b' '..) => self.insert(key, echo),
            _ => {}
        }
        None
    }

    /// The lines that are finished, and so cannot be edited any more.
    pub fn take_lines(&mut self) -> Vec<u8> {
        let end = memchr::memrchr(b'\n', &self.text).map_or(0, |at| at + 1);
        self.text.drain(..end).collect()
    }

    fn is_within_line(&self) -> bool {
        self.text.last().is_some_and(|&last| last != b'\n')
    }

    fn insert(&mut self, byte: u8, echo: &mut Vec<u8>) {
        self.text.push(byte);
        echo.push(byte);
    }

    fn end_line(&mut self, echo: &mut Vec<u8>) {
        if self.is_within_line() {
            self.insert(b'\n', echo);
        }
    }

    fn erase(&mut self, echo: &mut Vec<u8>) {
        if self.is_within_line() {
            let starts_character = |byte: &u8| byte & 0xc0 != 0x80;
            let start = self.text.iter().rposition(starts_character).unwrap_or(0);
            let erased = self.text.split_off(start);
            echo.extend(b"\x08 \x08".repeat(String::from_utf8_lossy(&erased).width()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(keys: &str) -> Option<Ended> {
        let mut typing = Typing::default();
        keys.bytes()
            .find_map(|key| typing.press(key, &mut Vec::new()))
    }

    #[test]
    fn keys_edit_the_line_that_is_being_typed() {
        for (keys, text) in [
            ("1 2\r3\r\n\r4\x04", "1 2\n3\n\n4\n"),
            ("1\r\x7f가나\x7f\r\x04", "1\n가\n"),
            ("1\rwrong\x152\x04", "1\n2\n"),
            ("\x1b[200~1\x1b[201~\x1b[A\x1bOB2\x04", "12\n"),
            ("\x04", ""),
        ] {
            assert_eq!(typed(keys), Some(Ended::Done(text.into())), "{keys:?}");
        }
        assert_eq!(typed("1\x03"), Some(Ended::Abandoned));
        assert_eq!(typed("1\r"), None);
    }
}
