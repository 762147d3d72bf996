//! Asks for texts on the terminal.

use std::collections::VecDeque;

use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::jobs::intake::{Ended, Typing};
use crate::report::Reporter;
use crate::sys::Keyboard;

pub struct Prompt<'a> {
    keyboard: Keyboard,
    reporter: &'a Reporter,
    /// Keys that came after the end of the last text.
    ahead: VecDeque<u8>,
}

impl<'a> Prompt<'a> {
    pub fn open(reporter: &'a Reporter) -> Result<Self> {
        Ok(Self {
            keyboard: Keyboard::take().map_err(unreadable)?,
            reporter,
            ahead: VecDeque::new(),
        })
    }

    /// `None` if the user gave up.
    pub fn ask(&mut self, subject: &str, advice: &str) -> Result<Option<Blob>> {
        self.reporter.prompt(subject, advice);
        let mut typing = Typing::default();
        loop {
            if self.ahead.is_empty() {
                self.ahead = self.keyboard.keys().map_err(unreadable)?.into();
            }
            if self.ahead.is_empty() {
                return Ok(None);
            }
            let mut echo = Vec::new();
            let mut keys = std::iter::from_fn(|| self.ahead.pop_front());
            let ended = keys.find_map(|key| typing.press(key, &mut echo));
            self.reporter.echo(&echo);
            match ended {
                Some(Ended::Done(text)) => return Ok(Some(text.into())),
                Some(Ended::Abandoned) => return Ok(None),
                None => {}
            }
        }
    }
}

fn unreadable(cause: std::io::Error) -> Error {
    Error::new(format!("cannot read from the terminal: {cause}"))
        .help("try again, or pipe the input in")
}
