//! One program and everything that it starts: spawning, accounting and killing.

use std::collections::HashMap;
use std::fs::File;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{env, io};

use windows_sys::Win32::Foundation::{
    HANDLE, HANDLE_FLAG_INHERIT, STATUS_DLL_NOT_FOUND, STATUS_ENTRYPOINT_NOT_FOUND,
    STATUS_INVALID_IMAGE_FORMAT, SetHandleInformation,
};
use windows_sys::Win32::System::Console::GetConsoleCP;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED, OpenProcess,
    PROCESS_QUERY_LIMITED_INFORMATION,
};

use super::files::ascii_path;
use super::job::{Job, KILLED};
use super::pipes::{Interest, wait_for};
use super::signals::is_exception;
use super::{check, own};
use crate::sync::lock;
use crate::sys::environment::INHERITED_ENV;
use crate::sys::launch::{Ending, Exit, Launch, StartFailure};
use crate::sys::monitor::Usage;

/// How long to wait for killed processes to go: one stuck in the kernel must not hang the run.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);
/// A program that has used no CPU time for this long is taken to be blocked. On a busy machine,
/// one that only waits for a core gets it sooner.
const LONGEST_PAUSE: Duration = Duration::from_millis(700);

/// A new process inherits every handle that is inheritable at that moment, whoever it is for.
pub(super) static SPAWNING: Mutex<()> = Mutex::new(());

#[link(name = "ntdll")]
unsafe extern "system" {
    /// `ResumeThread` needs the first thread's handle, which `Child` keeps to itself.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

pub struct Process {
    leader: Child,
    pub(super) job: Arc<Job>,
    /// The other processes that have been seen. A handle still gives the peak after an exit.
    others: HashMap<u32, OwnedHandle>,
    started: Instant,
    /// The highest readings so far.
    spent: Usage,
    last_busy: Instant,
}

impl Process {
    /// `files` are its three streams, and then its channels.
    pub(super) fn start(launch: &Launch, scratch: &Path, files: &[&File]) -> io::Result<Self> {
        let job = Arc::new(Job::new(launch.bounds.memory)?);
        let mut leader = spawn(command_of(launch, scratch, files)?, launch, &files[3..])?;
        // It is suspended until it is in the job, so nothing that it starts can be outside.
        job.add(&leader).inspect_err(|_| _ = leader.kill())?;
        let started = Instant::now();
        // SAFETY: the call takes only an open handle.
        if unsafe { NtResumeProcess(leader.as_raw_handle()) } < 0 {
            return Err(io::Error::other("it could not be resumed"));
        }
        Ok(Self {
            leader,
            job,
            others: HashMap::new(),
            started,
            spent: Usage::default(),
            last_busy: started,
        })
    }

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn is_runnable(&self) -> bool {
        self.last_busy.elapsed() < LONGEST_PAUSE
    }

    /// What the program and its descendants have used so far. `memory` is their peak.
    pub(in crate::sys) fn sample(&mut self, _streams: &[File; 3]) -> Usage {
        let account = self.job.account();
        // The wall clock errs on the side of a timeout, and never of a pass.
        let cpu = account.cpu.unwrap_or_else(|| self.age());
        if account.cpu.is_some_and(|cpu| cpu > self.spent.cpu) {
            self.last_busy = Instant::now();
        }
        self.spent.cpu = cpu;
        if account.processes > 1 {
            self.meet_others();
        }
        let mut live = Usage::default();
        let others = self.others.values().map(AsRawHandle::as_raw_handle);
        for (present, peak) in others.chain([self.leader.as_raw_handle()]).map(memory_of) {
            live.memory = live.memory.max(peak);
            live.joint_memory += present;
        }
        self.spent.note_memory(&live);
        Usage {
            processes: account.processes,
            ..self.spent
        }
    }

    fn meet_others(&mut self) {
        let mut ids = self.job.members();
        ids.retain(|id| *id != self.leader.id() && !self.others.contains_key(id));
        for id in ids {
            // SAFETY: the call takes only numbers, and the handle is new.
            let opened = unsafe { own(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id)) };
            self.others.extend(opened.map(|handle| (id, handle)));
        }
    }

    /// How the program ended, if it does so within that time.
    pub(super) fn wait(&mut self, longest: Duration) -> io::Result<Option<Ending>> {
        wait_for(&[Some(Interest::handle(Some(&self.leader)))], longest)?;
        let code = self.leader.try_wait()?.and_then(|status| status.code());
        Ok(code.map(|code| match code as u32 {
            KILLED => Ending::Cancelled,
            status if is_exception(status) => Ending::Signal(code),
            _ => Ending::Code(code),
        }))
    }

    /// Kills whatever is left of the program, and returns its total usage.
    pub(super) fn finish(
        mut self,
        ending: Ending,
        streams: &[File; 3],
    ) -> Result<Exit, StartFailure> {
        let (wall, usage) = (self.age(), self.sample(streams));
        self.job.kill();
        // A process that is still dying holds its files open.
        let since = Instant::now();
        _ = self.wait(KILL_TIMEOUT);
        while self.job.account().processes > 0 && since.elapsed() < KILL_TIMEOUT {
            std::thread::sleep(Duration::from_micros(200));
        }
        match ending {
            Ending::Signal(
                STATUS_DLL_NOT_FOUND | STATUS_ENTRYPOINT_NOT_FOUND | STATUS_INVALID_IMAGE_FORMAT,
            ) => Err(StartFailure::Program(
                "a DLL that it needs is missing, or is of another version".to_owned(),
            )),
            _ => Ok(Exit {
                ending,
                cpu: usage.cpu,
                wall,
                // With no reading, this errs on the side of too much.
                peak_memory: match usage.memory {
                    0 => self.job.most_asked_for(),
                    peak => peak,
                },
                left_files: true,
                denial: None,
                sought: None,
            }),
        }
    }
}

/// The working set now, and at its peak.
fn memory_of(process: HANDLE) -> (u64, u64) {
    let mut found = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the pointer is to a live value of that size.
    unsafe { K32GetProcessMemoryInfo(process, &mut found, size_of_val(&found) as u32) };
    (found.WorkingSetSize as u64, found.PeakWorkingSetSize as u64)
}

fn command_of(launch: &Launch, scratch: &Path, files: &[&File]) -> io::Result<Command> {
    let (program, arguments) =
        (launch.command.split_first()).ok_or_else(|| io::Error::other("the command is empty"))?;
    // `Command` itself would not find `name.cmd`, which is what npm installs.
    let program = match Path::new(program).is_absolute() {
        true => PathBuf::from(program),
        false => which::which(program).unwrap_or_else(|_| program.into()),
    };
    // A program shares our console, but not its Ctrl-C. With none to share, each would open a window.
    // SAFETY: the call takes nothing.
    let console = match unsafe { GetConsoleCP() } {
        0 => CREATE_NO_WINDOW,
        _ => CREATE_NEW_PROCESS_GROUP,
    };
    let temporary = ascii_path(scratch);
    // A compiler's parts find their DLLs through `PATH`, where Git and others have DLLs of the same names.
    let own_folder = program.parent().filter(|_| program.is_absolute());
    let others = env::var_os("PATH").unwrap_or_default();
    let path = own_folder.map(|own| [own.as_os_str(), &others].join(";".as_ref()));
    let mut command = Command::new(program);
    command
        .args(arguments)
        .env_clear()
        .envs(INHERITED_ENV.iter().map(|(name, value)| (name, value)))
        .envs(path.map(|path| ("PATH", path)))
        .envs(["TMP", "TEMP", "TMPDIR"].map(|name| (name, &temporary)))
        .envs(launch.env.iter().map(|(name, value)| (name, value)))
        .current_dir(ascii_path(
            launch.folder.as_ref().map_or(scratch, Path::new),
        ))
        .stdin(files[0].try_clone()?)
        .stdout(files[1].try_clone()?)
        .stderr(files[2].try_clone()?)
        .creation_flags(CREATE_SUSPENDED | console);
    Ok(command)
}

/// A handle cannot be given a number, so a variable lists each channel's number and its handle.
fn spawn(mut command: Command, launch: &Launch, channels: &[&File]) -> io::Result<Child> {
    let _alone = lock(&SPAWNING);
    let (mut copies, mut listed) = (Vec::new(), Vec::new());
    for (channel, number) in channels.iter().zip(&launch.channels) {
        let copy = channel.try_clone()?;
        let (handle, flag) = (copy.as_raw_handle(), HANDLE_FLAG_INHERIT);
        // SAFETY: the call only changes a flag of an open handle.
        check(unsafe { SetHandleInformation(handle, flag, flag) })?;
        listed.push(format!("{number}={}", handle as usize));
        copies.push(copy);
    }
    if !listed.is_empty() {
        command.env("CROSSCHECK_CHANNELS", listed.join(" "));
    }
    command.spawn()
}
