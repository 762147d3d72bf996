//! Sees the calls of a program, to tell what the sandbox refused it and which files it misses.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use libc::c_long;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, getpgid};

use super::calls::{self, Call, NETWORK, OPENS};
use super::files::Rules;
use super::usage::size_in;
use crate::sys::launch::{Denial, Exit};

const MOST_MISSING_FILES: usize = 32;
const STDIN: [&str; 3] = ["/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"];

pub(super) fn calls_to_see(has_landlock: bool) -> Vec<Call> {
    let size = |label| size_in("/proc/meminfo", label);
    let all_memory = size("MemTotal:").zip(size("SwapTotal:"));
    let all_memory = all_memory.map_or(u64::MAX, |(memory, swap)| memory + swap);
    [calls::forbidden(has_landlock), calls::observed(all_memory)].concat()
}

/// Why no run can be observed here, if that is so.
pub fn observer_obstacle() -> Option<&'static str> {
    // A filter binds only the thread that installs it, and this thread ends at once.
    let trial = std::thread::Builder::new().spawn(|| {
        rustix::thread::set_no_new_privs(true)?;
        calls::intercept(vec![(libc::SYS_acct, Vec::new())]).map(drop)
    });
    let refusal = trial.ok()?.join().ok()?.err()?;
    Some(match refusal.raw_os_error() {
        Some(libc::EBUSY) => {
            "another program holds the only seccomp listener, as WSL does with mirrored networking"
        }
        _ => "this kernel gives no seccomp listener",
    })
}

pub(in crate::sys) struct Observer {
    listener: OwnedFd,
    rules: Option<Arc<Rules>>,
    leader: Pid,
    last: Option<Denial>,
    sought: Vec<String>,
}

impl AsFd for Observer {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}

impl Observer {
    pub(super) fn new(listener: OwnedFd, rules: Option<Arc<Rules>>, leader: Pid) -> Self {
        Self {
            listener,
            rules,
            leader,
            last: None,
            sought: Vec::new(),
        }
    }

    pub fn report(self, exit: &mut Exit) {
        (exit.denial, exit.sought) = (self.last, Some(self.sought));
    }

    /// Deals with the call that is waiting, if one is.
    pub fn answer(&mut self) {
        // Receiving blocks if the descriptor has merely closed.
        let mut watched = [PollFd::new(&self.listener, PollFlags::IN)];
        _ = poll(&mut watched, Some(&Timespec::default()));
        let listener = self.listener.as_raw_fd();
        // SAFETY: the notice is plain integers, and the kernel wants it zeroed.
        let mut notice: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        if !watched[0].revents().contains(PollFlags::IN)
            // SAFETY: the pointer is to a live value of the type that this request writes.
            || unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notice) } != 0
        {
            return;
        }
        let (goes_on, denial) = self.consider(notice.pid, notice.data.nr.into(), notice.data.args);
        self.last = denial.or(self.last.take());
        let mut response = libc::seccomp_notif_resp {
            id: notice.id,
            val: 0,
            error: if goes_on { 0 } else { -libc::EPERM },
            flags: if goes_on {
                libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32
            } else {
                0
            },
        };
        // SAFETY: the pointer is to a live value of the type that this request reads.
        unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    /// Whether the call goes on to the kernel, where Landlock still decides, and what it is denied.
    fn consider(
        &mut self,
        caller: u32,
        call: c_long,
        arguments: [u64; 6],
    ) -> (bool, Option<Denial>) {
        if let Some(&(_, at)) = OPENS.iter().find(|(open, _)| *open == call) {
            let (address, flags) = (arguments[at as usize], arguments[at as usize + 1] as i32);
            let is_from_here = at == 0 || arguments[0] as i32 == libc::AT_FDCWD;
            let denial = (path_at(caller, address).filter(|_| is_from_here))
                .map(|name| self.consider_file(caller, &name, flags));
            let only_empties = flags & (libc::O_ACCMODE | libc::O_TRUNC) == libc::O_TRUNC;
            return (!only_empties, denial.flatten());
        }
        match call {
            libc::SYS_kill => {
                let target = Pid::from_raw((arguments[0] as i32).max(0));
                let is_outside =
                    target.is_some() && getpgid(target).is_ok_and(|g| g != self.leader);
                (true, is_outside.then_some(Denial::Signal))
            }
            libc::SYS_mmap => {
                let is_real = arguments[2] as i32 & libc::PROT_WRITE != 0
                    && arguments[3] as i32 & libc::MAP_NORESERVE == 0;
                (true, is_real.then_some(Denial::Memory(arguments[1])))
            }
            // The C library tries local sockets by itself, and does without them.
            libc::SYS_socket
                if [libc::AF_UNIX, libc::AF_NETLINK].contains(&(arguments[0] as i32)) =>
            {
                (false, None)
            }
            _ if NETWORK.contains(&call) => (false, Some(Denial::Network)),
            _ => (false, Some(Denial::Call)),
        }
    }

    fn consider_file(&mut self, caller: u32, name: &Path, flags: i32) -> Option<Denial> {
        let folder = fs::read_link(format!("/proc/{caller}/cwd")).ok()?;
        let path = folder.join(name);
        let sought = match path.strip_prefix(&folder) {
            _ if STDIN.iter().any(|stdin| name == *stdin) => Some(STDIN[0]),
            Ok(own) if flags & libc::O_CREAT == 0 && !path.exists() => own.to_str(),
            _ => None,
        };
        if self.sought.len() < MOST_MISSING_FILES {
            self.sought.extend(sought.map(str::to_owned));
        }
        let rules = self.rules.as_ref()?;
        // These paths name the program's own streams and terminal, which shells often try to open.
        if name.starts_with("/dev") && !name.starts_with("/dev/shm") || name.starts_with("/proc") {
            return None;
        }
        let is_write = flags & (libc::O_ACCMODE | libc::O_CREAT) != 0;
        let to_create = || -> Option<PathBuf> {
            Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
        };
        let real = (path.canonicalize().ok()).or_else(|| to_create().filter(|_| is_write))?;
        let shown = real.display().to_string();
        match is_write {
            _ if flags & libc::O_PATH != 0 || real.is_dir() || rules.allows(&real, is_write) => {
                None
            }
            true => Some(Denial::Write(shown)),
            false => Some(Denial::Read(shown)),
        }
    }
}

fn path_at(process: u32, address: u64) -> Option<PathBuf> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    let memory = File::open(format!("/proc/{process}/mem")).ok()?;
    let read = memory.read_at(&mut bytes, address).ok()?;
    Some(OsStr::from_bytes(bytes[..read].split(|&byte| byte == 0).next()?).into())
}
