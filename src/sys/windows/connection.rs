//! The counterpart of a launcher process: a private folder, and a thread that watches each program.

use std::fs::{self, File};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Once};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tempfile::TempDir;
use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, GetFileType};

use super::files::shared_temporary_folder;
use super::job::Job;
use super::pipes::Interest;
use super::process::Process;
use crate::sys::launch::{Confinement, Ending, Exit, Launch, ProgramState, Setup, StartFailure};
use crate::sys::monitor::Monitor;
use crate::sys::{View, scratch};

/// How often a running program's usage is looked at. The system's timer is no finer.
const TICK: Duration = Duration::from_millis(15);
/// The same interval for a worker, which is mostly idle and whose usage decides no verdict.
const WORKER_TICK: Duration = Duration::from_millis(50);
/// A file in a launcher's folder that cannot be removed while the harness lives.
const IN_USE: &str = "in-use";

pub struct Connection {
    is_confined: bool,
    running: Option<Running>,
    /// Why the last program did not start.
    failure: Option<StartFailure>,
    scratch: PathBuf,
    /// It is empty, so the monitor is given it in place of a pipe.
    in_use: File,
    home: TempDir,
}

struct Running {
    job: Arc<Job>,
    is_busy: Arc<AtomicBool>,
    watcher: JoinHandle<Result<Exit, StartFailure>>,
}

impl Connection {
    /// Gives the scratch folder too.
    pub fn open(setup: &Setup) -> io::Result<Result<(Self, PathBuf), StartFailure>> {
        static SWEPT: Once = Once::new();
        let homes = shared_temporary_folder()?;
        SWEPT.call_once(|| remove_abandoned(&homes));
        let home = tempfile::tempdir_in(homes)?;
        let scratch = home.path().join(scratch::NAME);
        fs::create_dir(&scratch)?;
        let in_use = (File::options().read(true).write(true).create_new(true))
            .share_mode(0)
            .open(home.path().join(IN_USE))?;
        let connection = Self {
            is_confined: setup.confinement != Confinement::None,
            running: None,
            failure: None,
            scratch: scratch.clone(),
            in_use,
            home,
        };
        Ok(Ok((connection, scratch)))
    }

    /// It keeps a name until it is closed, so it lies outside the scratch folder.
    pub fn nameless_file(&self, _scratch: &Path) -> io::Result<File> {
        tempfile::tempfile_in(self.home.path())
    }

    pub fn begin(&mut self, launch: Launch, _: Option<&View>, files: &[&File]) -> io::Result<()> {
        // While the harness holds a copy of a pipe, nobody sees the program close it.
        let watched = |file: &File| {
            // SAFETY: the call takes only an open handle.
            let is_on_disk = unsafe { GetFileType(file.as_raw_handle()) } == FILE_TYPE_DISK;
            if is_on_disk { file } else { &self.in_use }.try_clone()
        };
        let streams = [watched(files[0])?, watched(files[1])?, watched(files[2])?];
        let process = match Process::start(&launch, &self.scratch, files) {
            Ok(process) => process,
            Err(cause) => {
                self.failure = Some(StartFailure::Program(cause.to_string()));
                return Ok(());
            }
        };
        let (job, is_busy) = (Arc::clone(&process.job), Arc::new(AtomicBool::new(true)));
        let (scratch, is_confined) = (self.scratch.clone(), self.is_confined);
        let shared = Arc::clone(&is_busy);
        let watcher = thread::Builder::new().spawn(move || {
            let mut monitor = Monitor::new(&launch.bounds, &streams, &scratch, is_confined);
            let tick = if launch.channels.is_empty() {
                TICK
            } else {
                WORKER_TICK
            };
            let mut process = process;
            let ending = watch(&mut process, &mut monitor, tick, &shared);
            shared.store(true, Relaxed);
            let exit = process.finish(*ending.as_ref().unwrap_or(&Ending::Cancelled), &streams);
            ending.map_err(|cause| StartFailure::Program(cause.to_string()))?;
            Ok(monitor.finish(exit?))
        })?;
        self.running = Some(Running {
            job,
            is_busy,
            watcher,
        });
        Ok(())
    }

    pub fn cancel(&mut self) -> io::Result<()> {
        self.running.iter().for_each(|running| running.job.kill());
        Ok(())
    }

    pub fn ask(&mut self) -> io::Result<ProgramState<StartFailure>> {
        match self.running.as_ref().filter(|it| !it.watcher.is_finished()) {
            Some(running) if running.is_busy.load(Relaxed) => Ok(ProgramState::Busy),
            Some(_) => Ok(ProgramState::Waiting),
            None => self.wait_for_end(),
        }
    }

    pub fn wait_for_end(&mut self) -> io::Result<ProgramState<StartFailure>> {
        let watched = self.running.take().and_then(|it| it.watcher.join().ok());
        let ended = watched.or(self.failure.take().map(Err));
        (ended.map(ProgramState::Ended)).ok_or_else(|| io::Error::other("a program was lost"))
    }

    pub fn end(&self) -> Interest<'_> {
        Interest::handle(self.running.as_ref().map(|running| &running.watcher))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        _ = self.cancel().and_then(|()| self.wait_for_end());
    }
}

fn watch(
    process: &mut Process,
    monitor: &mut Monitor,
    tick: Duration,
    is_busy: &AtomicBool,
) -> io::Result<Ending> {
    loop {
        if let Some(ending) = process.wait(tick)? {
            return Ok(ending);
        }
        match monitor.exceeded_bound(process)? {
            // A program that has just ended looks the same as one that sleeps.
            Some(Ending::OutOfWall) => {
                return Ok(process.wait(Duration::ZERO)?.unwrap_or(Ending::OutOfWall));
            }
            Some(ending) => return Ok(ending),
            None => is_busy.store(process.is_runnable(), Relaxed),
        }
    }
}

/// A harness that was killed has left its folders behind.
fn remove_abandoned(homes: &Path) {
    for home in fs::read_dir(homes).into_iter().flatten().flatten() {
        if fs::remove_file(home.path().join(IN_USE)).is_ok() {
            scratch::remove(&home.path());
        }
    }
}
