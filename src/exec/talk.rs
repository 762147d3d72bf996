//! Runs a solution against a peer, carrying what each says to the other.
//!
//! The harness stands between the two. So it can keep the dialogue; neither dies of a closed pipe;
//! and neither sees the end of its input before the other is known to have ended, or to be waiting
//! with its stdout closed. That makes the order of their endings certain.

use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use super::dialogue::Dialogue;
use super::fresh::Fresh;
use super::line_ends;
use super::task::{OVERRUN, Outcome, Peer, Talk, Task, bounds};
use crate::results::Speaker;
use crate::sys::{self, Bounds, Ending, Exit, Incoming, Interest, Outgoing, ProgramState};

const POLL: Duration = Duration::from_millis(20);
/// No more than a pipe holds, so that a solution which never reads blocks, as it would on a judge.
const HELD: usize = 64 << 10;
/// A long dialogue is mostly waiting. The wall limit is for silence, and this many for the whole.
const WALLS_FOR_A_TALK: u32 = 4;

/// One program, and the way from its stdout to the other's stdin.
struct Side<'a> {
    fresh: &'a mut Fresh,
    speaker: Speaker,
    from: Option<Incoming>,
    to: Option<Outgoing>,
    held: Vec<u8>,
    /// When it was last seen at work with its stdout closed.
    closed_at: Option<Instant>,
    said: u64,
    exit: Option<Result<Exit, String>>,
}

impl<'a> Side<'a> {
    fn new(fresh: &'a mut Fresh, speaker: Speaker, from: Incoming, to: Outgoing) -> Self {
        Self {
            fresh,
            speaker,
            from: Some(from),
            to: Some(to),
            held: Vec::new(),
            closed_at: None,
            said: 0,
            exit: None,
        }
    }

    fn has_ended(&self) -> bool {
        self.exit.is_some()
    }

    /// Moves what can be moved without waiting, and says whether anything was said.
    fn carry(&mut self, dialogue: &mut Dialogue, buffer: &mut [u8], is_readable: bool) -> bool {
        let mut read = 0;
        if let Some(from) = self.from.as_mut().filter(|_| is_readable) {
            read = from.read(buffer).unwrap_or(0);
            self.from.take_if(|_| read == 0);
            dialogue.record(self.speaker, &buffer[..read]);
            self.held.extend(&*line_ends::plain(&buffer[..read]));
            self.said += read as u64;
        }
        if !self.held.is_empty() {
            match self.to.as_mut().map(|to| to.write(&self.held)) {
                Some(Ok(written)) => _ = self.held.drain(..written),
                Some(Err(full)) if full.kind() == io::ErrorKind::WouldBlock => {}
                // Nobody is left to hear it.
                _ => self.held.clear(),
            }
        }
        if self.has_ended() && self.from.is_none() && self.held.is_empty() {
            self.to = None;
        }
        read > 0
    }

    /// Ends the other's input if this one has closed its stdout and waits. A program that is
    /// ending closes it too, but does not wait.
    fn pass_on_close(&mut self) -> io::Result<()> {
        let is_due = self.from.is_none() && self.held.is_empty() && self.to.is_some();
        if is_due && self.closed_at.get_or_insert_with(Instant::now).elapsed() >= POLL {
            match self.is_astir()? {
                true => self.closed_at = None,
                false => self.to = None,
            }
        }
        Ok(())
    }

    /// They may have come after the other had ended.
    fn hear_last_words(&mut self, dialogue: &mut Dialogue, buffer: &mut [u8]) -> io::Result<()> {
        self.held.clear();
        let is_readable = match &self.from {
            Some(from) => sys::is_readable_within(from, Duration::ZERO)?,
            None => false,
        };
        self.carry(dialogue, buffer, is_readable);
        Ok(())
    }

    /// True unless it is blocked, or had ended already.
    fn is_astir(&mut self) -> io::Result<bool> {
        if self.has_ended() {
            return Ok(false);
        }
        match self.fresh.launcher.ask()? {
            ProgramState::Ended(exit) => self.exit = Some(exit),
            ProgramState::Waiting => return Ok(false),
            ProgramState::Busy => {}
        }
        Ok(true)
    }

    /// Stops the program if it still runs, and says why.
    fn stop(&mut self, why: Ending) -> io::Result<()> {
        if !self.has_ended() {
            let mut exit = self.fresh.launcher.stop()?;
            if let Some(exit) = exit
                .as_mut()
                .ok()
                .filter(|exit| exit.ending == Ending::Cancelled)
            {
                exit.ending = why;
            }
            self.exit = Some(exit);
        }
        Ok(())
    }

    fn wishes(&self) -> [Option<Interest<'_>>; 3] {
        [
            (self.from.as_ref().filter(|_| self.held.is_empty())).map(Interest::read),
            (self.to.as_ref().filter(|_| !self.held.is_empty())).map(Interest::write),
            (!self.has_ended()).then(|| self.fresh.launcher.end()),
        ]
    }

    fn ending(&self) -> Option<Ending> {
        Some(self.exit.as_ref()?.as_ref().ok()?.ending)
    }

    fn into_outcome(self, task: &Task) -> io::Result<Outcome> {
        let exit = self.exit.unwrap_or(Err(String::new()));
        self.fresh.collect(task, exit)
    }
}

/// The solution's outcome. Its stdout is the first of the files that the peer was to leave.
/// `None` if it was cancelled.
pub(super) fn converse(
    [own, other]: [&mut Fresh; 2],
    task: &Task,
    peer: Peer,
    own_bounds: Bounds,
    cancelled: &dyn Fn() -> bool,
) -> io::Result<Option<Outcome>> {
    let wall = own_bounds.wall * WALLS_FOR_A_TALK;
    let peer_bounds = Bounds {
        wall: wall + peer.task.limits.wall(),
        ..bounds(peer.task.limits, OVERRUN)
    };
    let (to_peer, from_peer) = begin(other, peer.task, peer_bounds)?;
    let (to_own, from_own) = begin(own, task, Bounds { wall, ..own_bounds })?;
    let mut sides = [
        Side::new(own, Speaker::Solution, from_own, to_peer),
        Side::new(other, Speaker::Interactor, from_peer, to_own),
    ];
    let (mut dialogue, mut buffer) = (Dialogue::default(), vec![0; HELD]);
    let (mut peer_was_first, mut was_stuck, mut is_cancelled) = (false, false, false);
    let mut last_word = Instant::now();
    while !sides.iter().all(Side::has_ended) {
        let had_own_ended = sides[0].has_ended();
        let wishes = [sides[0].wishes(), sides[1].wishes()];
        let ready = sys::wait_for(wishes.as_flattened(), POLL)?;
        for (side, ready) in sides.iter_mut().zip(ready.chunks(3)) {
            if ready[2] {
                side.exit = Some(side.fresh.launcher.finish(&|| false)?);
            }
            if side.carry(&mut dialogue, &mut buffer, ready[0]) || ready[2] {
                last_word = Instant::now();
            }
            side.pass_on_close()?;
        }
        let [own, other] = &mut sides;
        let patience = if own.has_ended() {
            peer.task.limits.wall()
        } else {
            own_bounds.wall
        };
        // One that is at work is left to its limit on CPU time.
        let is_silent = last_word.elapsed() > patience;
        let is_idle = is_silent && !own.is_astir()? && !other.is_astir()?;
        if is_silent && !is_idle {
            last_word += patience / 10;
        }
        // Where both have just ended, neither had learnt of the other's end.
        peer_was_first |= other.has_ended() && !had_own_ended;
        if cancelled() {
            is_cancelled = true;
            own.stop(Ending::Cancelled)?;
            other.stop(Ending::Cancelled)?;
        } else if other.has_ended() && other.ending() != Some(Ending::Code(peer.accepts_with)) {
            own.stop(Ending::Cancelled)?;
        } else if own.said > task.limits.output && !own.has_ended() {
            own.stop(Ending::TooMuchOutput)?;
        } else if is_idle && !own.has_ended() {
            was_stuck = !other.has_ended();
            own.stop(Ending::OutOfWall)?;
            other.stop(Ending::Cancelled)?;
        } else if is_idle {
            other.stop(Ending::OutOfWall)?;
        }
    }
    for side in &mut sides {
        side.hear_last_words(&mut dialogue, &mut buffer)?;
    }
    let [own, other] = sides;
    let outcome = own.into_outcome(task)?;
    let talk = Talk {
        peer: other.into_outcome(peer.task)?,
        peer_was_first,
        was_stuck,
        dialogue: Some(dialogue.into_lines()),
    };
    Ok((!is_cancelled).then(|| with_talk(outcome, talk)))
}

fn with_talk(own: Outcome, talk: Talk) -> Outcome {
    let log = talk.peer.files.first().cloned().flatten();
    Outcome {
        stdout: log.unwrap_or(own.stdout),
        talk: Some(Box::new(talk)),
        ..own
    }
}

/// Gives the pipe to its stdin, and the one from its stdout.
fn begin(fresh: &mut Fresh, task: &Task, bounds: Bounds) -> io::Result<(Outgoing, Incoming)> {
    let ((to, stdin), (from, stdout)) = (sys::pipe_to_program()?, sys::pipe_from_program()?);
    fresh.begin(
        task,
        bounds,
        task.program.view.as_ref(),
        [Some(&stdin), Some(&stdout), None],
    )?;
    Ok((to, from))
}
