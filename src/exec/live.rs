//! Runs a program for a person who watches: its output is passed on as it comes, and so are typed lines.

use std::io::{self, Read, Write};
use std::time::Duration;

use super::files;
use super::fresh::{Fresh, STDERR_TAIL};
use super::line_ends;
use super::task::{Outcome, Task};
use crate::results::Stream;
use crate::sys::{self, Bounds, Ending, Incoming, Interest, Outgoing};

const POLL: Duration = Duration::from_millis(10);
/// The program may wait for a person, who types or pages through its output.
const PATIENCE: Duration = Duration::from_secs(24 * 3600);

pub enum Typed {
    /// The lines that were finished since the last call, which may be none.
    Lines(Vec<u8>),
    /// The last of the input.
    End(Vec<u8>),
    Interrupted,
}

/// The person's side of a run.
pub trait Console {
    /// The input is typed, and is not the task's.
    fn is_typing(&self) -> bool;
    /// Stdout and stderr both go to a terminal.
    fn is_terminal(&self) -> bool;
    /// Must not wait.
    fn typed(&mut self) -> io::Result<Typed>;
    fn show(&mut self, stream: Stream, bytes: &[u8]);
}

/// The way from the keyboard to the program.
struct Typing {
    pipe: Outgoing,
    held: Vec<u8>,
    has_ended: bool,
}

/// What it printed is not in the outcome, but for the end of stderr.
pub(super) fn run(
    fresh: &mut Fresh,
    task: &Task,
    mut bounds: Bounds,
    console: &mut dyn Console,
    cancelled: &dyn Fn() -> bool,
) -> io::Result<Outcome> {
    if console.is_typing() {
        bounds.wall = PATIENCE;
    }
    let (mut outputs, mut typing) = begin(fresh, task, bounds, console)?;
    let (mut stderr, mut printed, mut buffer) = (Vec::new(), 0, vec![0; 64 << 10]);
    let mut exit = None;
    while exit.is_none() || !outputs.is_empty() {
        let mut interests = vec![exit.is_none().then(|| fresh.launcher.end())];
        interests.extend(outputs.iter().map(|(_, pipe)| Some(Interest::read(pipe))));
        let ready = sys::wait_for(&interests, POLL)?;
        let mut is_ready = ready[1..].iter();
        outputs.retain_mut(|(stream, pipe)| {
            if is_ready.next() != Some(&true) {
                // Some other process may hold it open, though the program has ended.
                return exit.is_none();
            }
            // A terminal that has closed gives an error, and a pipe gives nothing.
            let read = pipe.read(&mut buffer).unwrap_or(0);
            console.show(*stream, &line_ends::plain(&buffer[..read]));
            printed += read as u64;
            if *stream != Stream::Stdout {
                stderr.extend(&buffer[..read]);
                stderr.drain(..stderr.len().saturating_sub(STDERR_TAIL as usize));
            }
            read > 0
        });
        if ready[0] {
            exit = Some(fresh.launcher.finish(&|| false)?);
        } else if exit.is_none() && (cancelled() || !pass_on(&mut typing, console)?) {
            exit = Some(fresh.launcher.stop()?);
        } else if exit.is_none() && printed > task.limits.output {
            let stopped = fresh.launcher.stop()?;
            let ending = Ending::TooMuchOutput;
            exit = Some(stopped.map(|exit| sys::Exit { ending, ..exit }));
        }
    }
    let answer = files::answer_in(fresh.launcher.scratch(), task.program)?;
    for chunk in answer.iter().flat_map(|answer| answer.chunks()) {
        console.show(Stream::Stdout, &chunk?);
    }
    fresh.set_stderr(&stderr)?;
    fresh.collect(task, exit.unwrap_or(Err(String::new())))
}

/// Where each of the program's outputs can be read.
type Outputs = Vec<(Stream, Incoming)>;

/// Gives the pipes that it prints to, and the one that it reads from if that is no file.
fn begin(
    fresh: &mut Fresh,
    task: &Task,
    bounds: Bounds,
    console: &dyn Console,
) -> io::Result<(Outputs, Option<Typing>)> {
    let input = console.is_typing().then(sys::pipe_to_program).transpose()?;
    // Through one terminal, the lines of the two streams keep their order.
    let outputs = match console.is_terminal() {
        true => vec![(Stream::Both, sys::terminal_pipe()?)],
        false => vec![
            (Stream::Stderr, sys::pipe_from_program()?),
            (Stream::Stdout, sys::pipe_from_program()?),
        ],
    };
    let [stderr, stdout] = [outputs.first(), outputs.last()].map(|it| it.map(|it| &it.1.1));
    fresh.give_input_files(task)?;
    let pipes = [input.as_ref().map(|it| &it.1), stdout, stderr];
    fresh.begin(task, bounds, task.program.view.as_ref(), pipes)?;
    let typing = input.map(|(pipe, _)| Typing {
        pipe,
        held: Vec::new(),
        has_ended: false,
    });
    let readers = outputs
        .into_iter()
        .map(|(stream, (pipe, _))| (stream, pipe));
    Ok((readers.collect(), typing))
}

/// False if the person wants the run to stop.
fn pass_on(typing: &mut Option<Typing>, console: &mut dyn Console) -> io::Result<bool> {
    let (lines, is_end) = match console.typed()? {
        Typed::Interrupted => return Ok(false),
        Typed::Lines(lines) => (lines, false),
        Typed::End(rest) => (rest, true),
    };
    if let Some(open) = typing {
        open.held.extend(lines);
        open.has_ended |= is_end;
        match open.pipe.write(&open.held) {
            Ok(written) => _ = open.held.drain(..written),
            Err(full) if full.kind() == io::ErrorKind::WouldBlock => {}
            // It has closed its stdin.
            Err(_) => open.held.clear(),
        }
    }
    typing.take_if(|it| it.has_ended && it.held.is_empty());
    Ok(true)
}
