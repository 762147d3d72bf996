//! The user's console.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::windows::io::{AsHandle, AsRawHandle};

use windows_sys::Win32::System::Console::{
    CONSOLE_MODE, ENABLE_ECHO_INPUT, ENABLE_LINE_INPUT, ENABLE_PROCESSED_INPUT,
    ENABLE_VIRTUAL_TERMINAL_PROCESSING, FlushConsoleInputBuffer, GetConsoleMode,
    GetNumberOfConsoleInputEvents, INPUT_RECORD, KEY_EVENT, ReadConsoleInputW, SetConsoleMode,
};

use super::check;
use super::pipes::{Incoming, pipe_from_program};

const CTRL_D: u16 = 0x04;
const CTRL_Z: u16 = 0x1a;

/// Unlike `io::stdout()`, a file reports every error. But only the former can give a console
/// letters that are outside its code page.
pub fn open_stdout() -> io::Result<Box<dyn Write>> {
    let stdout = io::stdout();
    Ok(match stdout.is_terminal() {
        true => Box::new(stdout),
        false => Box::new(File::from(stdout.as_handle().try_clone_to_owned()?)),
    })
}

/// Makes the console act on the codes for colours, and not print them.
pub(super) fn allow_styles() {
    let streams: [&dyn AsRawHandle; 2] = [&io::stdout(), &io::stderr()];
    for stream in streams {
        _ = mode_of(stream).map(|it| set_mode(stream, it | ENABLE_VIRTUAL_TERMINAL_PROCESSING));
    }
}

/// A pseudo-console would redraw what the program prints, so it gets a plain pipe.
pub fn terminal_pipe() -> io::Result<(Incoming, File)> {
    pipe_from_program()
}

/// Stdin with no editing, echo or Ctrl-C, until this is dropped.
pub struct Keyboard {
    before: CONSOLE_MODE,
    typed: RefCell<Vec<u16>>,
}

impl Keyboard {
    pub fn take() -> io::Result<Self> {
        let before = mode_of(&io::stdin())?;
        let editing = ENABLE_LINE_INPUT | ENABLE_ECHO_INPUT | ENABLE_PROCESSED_INPUT;
        set_mode(&io::stdin(), before & !editing)?;
        let typed = RefCell::default();
        Ok(Self { before, typed })
    }

    pub fn has_keys(&self) -> io::Result<bool> {
        let mut waiting = 0;
        // SAFETY: the pointer is to a live integer.
        check(unsafe { GetNumberOfConsoleInputEvents(io::stdin().as_raw_handle(), &mut waiting) })?;
        if waiting > 0 {
            self.read_events()?;
        }
        // Some characters come in two halves.
        let is_whole = |last: &u16| !(0xD800..0xDC00).contains(last);
        Ok(self.typed.borrow().last().is_some_and(is_whole))
    }

    /// Waits for some keys.
    pub fn keys(&self) -> io::Result<Vec<u8>> {
        while !self.has_keys()? {
            self.read_events()?;
        }
        Ok(String::from_utf16_lossy(&self.typed.take()).into())
    }

    /// Waits for at least one event. The mouse and the window make some too.
    fn read_events(&self) -> io::Result<()> {
        const MOST: usize = 1024;
        let (mut events, mut count) = ([INPUT_RECORD::default(); MOST], 0);
        let stdin = io::stdin().as_raw_handle();
        // SAFETY: the buffer has room for that many events.
        check(unsafe { ReadConsoleInputW(stdin, events.as_mut_ptr(), MOST as u32, &mut count) })?;
        let events = events[..count as usize].iter();
        for event in events.filter(|it| u32::from(it.EventType) == KEY_EVENT) {
            // SAFETY: the event's type says that it is a key, and the wide call gives wide characters.
            let (key, character) = unsafe {
                let key = event.Event.KeyEvent;
                (key, key.uChar.UnicodeChar)
            };
            if key.bKeyDown != 0 && character != 0 {
                // Windows users end an input with Ctrl-Z.
                let character = if character == CTRL_Z {
                    CTRL_D
                } else {
                    character
                };
                let presses = std::iter::repeat_n(character, key.wRepeatCount.max(1).into());
                self.typed.borrow_mut().extend(presses);
            }
        }
        Ok(())
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        // What is left of a paste must not reach the shell.
        // SAFETY: the call takes only a handle.
        unsafe { FlushConsoleInputBuffer(io::stdin().as_raw_handle()) };
        _ = set_mode(&io::stdin(), self.before);
    }
}

fn mode_of(stream: &dyn AsRawHandle) -> io::Result<CONSOLE_MODE> {
    let mut mode = 0;
    // SAFETY: the pointer is to a live integer.
    check(unsafe { GetConsoleMode(stream.as_raw_handle(), &mut mode) }).map(|()| mode)
}

fn set_mode(stream: &dyn AsRawHandle, mode: CONSOLE_MODE) -> io::Result<()> {
    // SAFETY: the call takes only a handle and flags.
    check(unsafe { SetConsoleMode(stream.as_raw_handle(), mode) })
}
