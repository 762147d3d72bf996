//! Checks a running program against its limits, many times a second.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

use super::launch::{Bounds, Ending, Exit};
use super::os::files::{read_at, write_all_at};
use super::os::process::Process;
use super::scratch::{self, Contents, MOST_FILES};

pub const MOST_PROCESSES: u64 = 64;
/// Runtimes start a few threads for each core, so this leaves room on the largest machines.
pub const MOST_THREADS: u64 = 1024;

/// How many times its wall limit a program may take on a machine that is busy.
const BUSY_WALL_FACTOR: u32 = 20;

const STDERR_MOST: u64 = 4 << 20;
const STDERR_KEPT: u64 = 64 << 10;

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub cpu: Duration,
    /// Resident bytes of the largest process.
    pub memory: u64,
    /// Resident bytes of them all, with shared pages counted once. Zero if it was not needed.
    pub joint_memory: u64,
    pub processes: u64,
    pub threads: u64,
    /// The size of the files that they hold open, and that no folder lists.
    pub nameless_bytes: u64,
}

pub(super) struct Monitor<'a> {
    bounds: &'a Bounds,
    streams: &'a [File; 3],
    scratch: &'a Path,
    /// Whether the program's processes and files are limited too.
    is_confined: bool,
}

impl Usage {
    /// Keeps the highest memory so far. A sum counts only if two samples in a row reach it, because
    /// a child that is just starting can show its parent's memory.
    pub fn note_memory(&mut self, live: &Self) {
        let joint = live.joint_memory.min(self.joint_memory);
        self.joint_memory = live.joint_memory;
        self.memory = self.memory.max(live.memory).max(joint);
    }
}

impl<'a> Monitor<'a> {
    pub fn new(
        bounds: &'a Bounds,
        streams: &'a [File; 3],
        scratch: &'a Path,
        is_confined: bool,
    ) -> Self {
        Self {
            bounds,
            streams,
            scratch,
            is_confined,
        }
    }

    pub fn exceeded_bound(&mut self, process: &mut Process) -> io::Result<Option<Ending>> {
        let [_, stdout, stderr] = self.streams;
        if !self.bounds.counts_stderr {
            keep_only_the_tail(stderr)?;
        }
        let usage = process.sample(self.streams);
        let is_crowd = usage.processes > MOST_PROCESSES || usage.threads > MOST_THREADS;
        // Java and Python survive the signal that the kernel sends when a file is too large.
        Ok(
            if stdout.metadata()?.len().max(self.streamed()) >= self.bounds.file_size {
                Some(Ending::TooMuchOutput)
            } else if usage.memory > self.bounds.memory {
                Some(Ending::OutOfMemory)
            } else if usage.cpu > self.bounds.cpu {
                Some(Ending::OutOfCpu)
            } else if self.is_overdue(process) {
                Some(Ending::OutOfWall)
            } else if !self.is_confined {
                None
            } else if is_crowd {
                Some(Ending::TooManyProcesses)
            } else {
                let mut contents = scratch::measure(self.scratch);
                contents.bytes += usage.nameless_bytes;
                self.overflow(&contents)
            },
        )
    }

    /// The wall clock is for programs that sleep or block, not for one that waits for a core.
    fn is_overdue(&self, process: &Process) -> bool {
        let (age, wall) = (process.age(), self.bounds.wall);
        age > wall && (age > wall * BUSY_WALL_FACTOR || !process.is_runnable())
    }

    /// Checks the files once more, so that the verdict does not depend on the time of the last
    /// check.
    pub fn finish(self, mut exit: Exit) -> Exit {
        let mut contents = Contents::default();
        if self.is_confined {
            contents = scratch::measure(self.scratch);
            exit.left_files = contents.files > 0;
        }
        if exit.ending != Ending::Cancelled {
            exit.ending = self.overflow(&contents).unwrap_or(exit.ending);
        }
        exit
    }

    /// What it has written to stdout and stderr, where that counts together with its files.
    fn streamed(&self) -> u64 {
        let counted = (self.streams[1..].iter()).filter(|_| self.bounds.counts_stderr);
        counted.flat_map(File::metadata).map(|it| it.len()).sum()
    }

    fn overflow(&self, contents: &Contents) -> Option<Ending> {
        if contents.bytes + self.streamed() >= self.bounds.file_size {
            Some(Ending::TooMuchOutput)
        } else {
            (contents.files > MOST_FILES).then_some(Ending::TooManyFiles)
        }
    }
}

/// A program may write any amount to stderr, so that file is kept below the limit on file size.
fn keep_only_the_tail(stderr: &File) -> io::Result<()> {
    let len = stderr.metadata()?.len();
    if len > STDERR_MOST {
        let mut tail = vec![0; STDERR_KEPT as usize];
        let read = read_at(stderr, &mut tail, len - STDERR_KEPT)?;
        stderr.set_len(0)?;
        write_all_at(stderr, &tail[..read], 0)?;
    }
    Ok(())
}
