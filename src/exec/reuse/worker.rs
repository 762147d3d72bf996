//! One long-lived process that runs a program on batches of inputs. `docs/internals/workers.md` has
//! the protocol. It runs the user's code, so nothing that it writes is trusted to be well formed.

use std::fs::File;
use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use super::Item;
use crate::blob::Blob;
use crate::build::Program;
use crate::exec::task::Task;
use crate::exec::{files, line_ends};
use crate::results::Mode;
use crate::sys::{self, Bounds, Incoming, Interest, Launch, Launcher, Outgoing, Setup};

/// The descriptors of the requests, the messages and the journal, as a shim knows them.
const CHANNELS: [i32; 3] = [197, 198, 199];
/// And that of a named output file.
const OUTPUT_FILE: i32 = 196;
const LARGEST_FILE: u64 = 16 << 20;
const LARGEST_REQUEST: usize = 4 << 20;
pub(in crate::exec) const LARGEST_INPUT: u64 = 1 << 20;
const LONGEST_MESSAGE: usize = 200;
const POLL: Duration = Duration::from_millis(10);

/// What a worker did with one input.
pub(in crate::exec) struct Run {
    /// `None` unless it says that a fresh process would have ended well.
    pub stdout: Option<Blob>,
    pub time: Duration,
}

/// How a batch, or a start, came to its end. Only after `Done` can the worker go on.
#[derive(PartialEq, Eq)]
pub(in crate::exec) enum Close {
    Done,
    Retired,
    /// The shim says why this mode is not safe for the program.
    Down(String),
    Died,
    Stalled,
    Cancelled,
}

pub(super) struct Worker {
    /// The program can see something that is drawn once for each process, such as addresses.
    pub is_random: bool,
    requests: Outgoing,
    messages: Incoming,
    journal: File,
    heard: Vec<u8>,
    buffer: Vec<u8>,
    /// Dropping it kills the worker.
    _launcher: Launcher,
}

impl Worker {
    /// The task's arguments are placeholders, and its input is not used. `hear` gives `Done` once
    /// the worker is ready.
    pub fn start(setup: &Setup, task: &Task, mode: Mode) -> io::Result<Self> {
        let mut launcher = Launcher::start(setup)?;
        let mut file = || sys::memory_file(|| launcher.nameless_file());
        let (stdin, stdout, journal, output_file) = (file()?, file()?, file()?, file()?);
        let stderr = File::options().write(true).open(sys::NULL_DEVICE)?;
        let (requests, their_requests) = sys::pipe_to_program()?;
        let (messages, their_messages) = sys::pipe_from_program()?;
        let (program, limits) = (task.program, task.limits);
        let mut command = program.worker_command(limits);
        command.extend(task.arguments.iter().map(Into::into));
        let mut env = program.env.clone();
        env.push(("CROSSCHECK_WORKER".into(), mode.to_string()));
        // Nobody reads its stderr, and making a backtrace would cost it its mode.
        env.push(("RUST_BACKTRACE".into(), "0".into()));
        // A fresh process may need more than a worker did, so anything near the limit is its to try.
        env.push((
            "CROSSCHECK_MEMORY".into(),
            (limits.memory / 4 * 3).to_string(),
        ));
        for name in files::input_names(program) {
            files::link(launcher.scratch_for_input()?, &name, 0)?;
        }
        if let Some(name) = program.files_used().and_then(|used| used.output) {
            files::link(launcher.scratch_for_input()?, &name, OUTPUT_FILE)?;
            env.push(("CROSSCHECK_OUTPUT_FILE".into(), name));
        }
        if let Some(own) = &program.working_files {
            own.link_into(launcher.scratch_for_input()?)?;
        }
        // The harness times each run itself, and replaces a worker long before this.
        let lifetime = Duration::from_secs(24 * 3600);
        let launch = Launch {
            command,
            env,
            folder: None,
            channels: [&CHANNELS[..], &[OUTPUT_FILE]].concat(),
            bounds: Bounds {
                cpu: lifetime,
                wall: lifetime,
                memory: limits.memory,
                stack: limits.stack_size(),
                file_size: LARGEST_FILE,
                counts_stderr: false,
            },
        };
        let files = [
            &stdin,
            &stdout,
            &stderr,
            &their_requests,
            &their_messages,
            &journal,
            &output_file,
        ];
        launcher.begin(launch, program.view.as_ref(), &files)?;
        Ok(Self {
            is_random: false,
            requests,
            messages,
            journal,
            heard: Vec::new(),
            buffer: Vec::new(),
            _launcher: launcher,
        })
    }

    /// Runs the first of the items, and as many more as it can. None may take longer than `patience`.
    pub fn serve(
        &mut self,
        program: &Program,
        items: &[Item],
        patience: Duration,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<(Vec<Run>, Close)> {
        self.journal.set_len(0)?;
        let sent = self.encode(items)?;
        let close = match self.send(patience) {
            Ok(()) => self.hear(patience, cancelled)?,
            // Its last words may say why it has gone.
            Err(_) => self.hear(Duration::ZERO, cancelled)?,
        };
        let mut runs = self.read_journal(sent)?;
        for run in &mut runs {
            let plain = (run.stdout.take()).map(|it| line_ends::of_program(program, it));
            run.stdout = plain.transpose()?;
        }
        let is_idle = runs.is_empty() && matches!(close, Close::Done | Close::Retired);
        Ok((runs, if is_idle { Close::Died } else { close }))
    }

    /// Gives the number of items that fit.
    fn encode(&mut self, items: &[Item]) -> io::Result<usize> {
        let request = &mut self.buffer;
        request.clear();
        request.extend([0; 8]);
        let mut count = 0;
        for item in items {
            let size = item.input.len();
            if size > LARGEST_INPUT || request.len() + size as usize > LARGEST_REQUEST {
                break;
            }
            let argument = item.arguments.last().map_or(&[][..], String::as_bytes);
            request.extend((argument.len() as u32).to_le_bytes());
            request.extend(argument);
            request.extend((size as u32).to_le_bytes());
            item.input.append_to(request)?;
            count += 1;
        }
        let header = [request.len() as u32 - 4, count as u32].map(u32::to_le_bytes);
        request[..8].copy_from_slice(header.as_flattened());
        Ok(count)
    }

    /// Gives up if the pipe stays full for that long.
    fn send(&mut self, patience: Duration) -> io::Result<()> {
        let (mut rest, mut since) = (&self.buffer[..], Instant::now());
        while !rest.is_empty() {
            match self.requests.write(rest) {
                Ok(written) => (rest, since) = (&rest[written..], Instant::now()),
                Err(it) if it.kind() == io::ErrorKind::WouldBlock && since.elapsed() < patience => {
                    sys::wait_for(&[Some(Interest::write(&self.requests))], patience)?;
                }
                Err(cause) => return Err(cause),
            }
        }
        Ok(())
    }

    /// Waits for the next message, for as long as the journal keeps growing.
    pub fn hear(&mut self, patience: Duration, cancelled: &dyn Fn() -> bool) -> io::Result<Close> {
        let (mut progress, mut since) = (0, Instant::now());
        loop {
            if let Some(end) = memchr::memchr(b'\n', &self.heard) {
                let line: Vec<u8> = self.heard.drain(..=end).collect();
                return Ok(match String::from_utf8_lossy(&line[..end]).as_ref() {
                    "ready" | "done" => Close::Done,
                    "ready random" => {
                        self.is_random = true;
                        Close::Done
                    }
                    "retire" => Close::Retired,
                    other => (other.strip_prefix("down "))
                        .map_or(Close::Died, |why| Close::Down(why.into())),
                });
            }
            if sys::is_readable_within(&self.messages, POLL)? {
                let mut bytes = [0; LONGEST_MESSAGE];
                let read = self.messages.read(&mut bytes)?;
                if read == 0 || self.heard.len() > LONGEST_MESSAGE {
                    return Ok(Close::Died);
                }
                self.heard.extend(&bytes[..read]);
                continue;
            }
            let size = self.journal.metadata()?.len();
            if cancelled() {
                return Ok(Close::Cancelled);
            } else if size > progress {
                (progress, since) = (size, Instant::now());
            } else if since.elapsed() > patience {
                return Ok(Close::Stalled);
            }
        }
    }

    fn read_journal(&mut self, most: usize) -> io::Result<Vec<Run>> {
        let size = self.journal.metadata()?.len().min(LARGEST_FILE);
        self.buffer.resize(size as usize, 0);
        let read = sys::read_at(&self.journal, &mut self.buffer, 0)?;
        Ok(records(&self.buffer[..read]).take(most).collect())
    }
}

/// Ends at the first record that is not whole.
fn records(mut journal: &[u8]) -> impl Iterator<Item = Run> {
    std::iter::from_fn(move || {
        let (header, rest) = journal.split_first_chunk::<12>()?;
        let number = |at: usize| u32::from_le_bytes(header.as_chunks().0[at]);
        let (output, rest) = rest.split_at_checked(number(2) as usize)?;
        journal = rest;
        Some(Run {
            stdout: (number(0) == 0).then(|| Blob::Memory(output.into())),
            time: Duration::from_micros(number(1).into()),
        })
    })
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn a_journal_cut_anywhere_gives_its_whole_records(
            runs in vec((0..2u32, vec(any::<u8>(), 0..20)), 0..6),
            cut in 0..200usize,
        ) {
            let (mut journal, mut whole) = (Vec::new(), Vec::new());
            for (status, output) in runs {
                journal.extend([status, 7, output.len() as u32].map(u32::to_le_bytes).as_flattened());
                journal.extend(&output);
                whole.extend((journal.len() <= cut).then_some((status == 0).then_some(output)));
            }
            journal.truncate(cut);
            let read = records(&journal).map(|run| run.stdout.map(|blob| blob.slice(0, 20).unwrap()));
            prop_assert_eq!(read.collect::<Vec<_>>(), whole);
        }
    }
}
