//! Puts the sandbox together from what this kernel offers.
//!
//! Installing a seccomp filter costs a good part of a small program's run. So a launcher enters
//! the filters once and its programs inherit them; each enters only its Landlock rules.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::process::{Pid, Resource, getpid};
use rustix::rand::{GetRandomFlags, getrandom};
use rustix::thread::{CapabilitySet, capabilities, set_capabilities, set_no_new_privs};

use super::calls;
use super::files::{self, Rules};
use super::observer::{self, Observer};
use crate::sys::Protections;
use crate::sys::monitor::MOST_THREADS;
use crate::sys::os::process::set_limit;
use crate::sys::os::socket;
use crate::sys::view::Paths;

pub fn protections() -> Protections {
    let (landlock, seccomp) = (files::version(), calls::is_available());
    Protections {
        files: landlock > 0,
        network: seccomp,
        signals: seccomp || files::scopes_signals(),
        survivors: true,
        means: match (landlock, seccomp) {
            (0, false) => "this kernel has neither Landlock nor seccomp".to_owned(),
            (0, true) => "this kernel has no Landlock, which takes Linux 5.13".to_owned(),
            (version, false) => format!("Landlock version {version}, but no seccomp"),
            (version, true) => format!("Landlock version {version}, and seccomp"),
        },
    }
}

pub(in crate::sys) struct Sandbox {
    scratch: PathBuf,
    views: HashMap<usize, io::Result<Arc<Rules>>>,
    /// The restrictions that are the same for every program.
    common: Restrictions,
    /// An observed program sends the descriptor of its calls here.
    listeners: Option<UnixStream>,
}

/// The restrictions that a program applies to itself, between fork and exec.
#[derive(Clone)]
pub(in crate::sys) struct Restrictions {
    landlock: i64,
    scopes_signals: bool,
    has_seccomp: bool,
    password: u32,
    rules: Option<Arc<Rules>>,
    to_observer: Option<Arc<UnixStream>>,
}

impl Sandbox {
    /// Restricts the launcher itself. This cannot be undone.
    pub fn enter(is_observed: bool, scratch: &Path) -> io::Result<Self> {
        let mut password = [0; 4];
        getrandom(&mut password, GetRandomFlags::empty())?;
        let pair = is_observed.then(UnixStream::pair).transpose()?;
        let (listeners, to_observer) = pair.unzip();
        let common = Restrictions {
            landlock: files::version(),
            scopes_signals: files::scopes_signals(),
            has_seccomp: calls::is_available(),
            password: u32::from_ne_bytes(password),
            rules: None,
            to_observer: to_observer.map(Arc::new),
        };
        set_no_new_privs(true)?;
        withhold_open_files();
        drop_capabilities()?;
        cap_processes()?;
        if common.has_seccomp {
            calls::refuse(calls::absent(), libc::ENOSYS)?;
            calls::refuse(calls::ignored(common.password), 0)?;
            if !is_observed {
                calls::refuse(calls::forbidden(common.landlock > 0), libc::EPERM)?;
            }
        }
        Ok(Self {
            scratch: scratch.to_owned(),
            views: HashMap::new(),
            common,
            listeners,
        })
    }

    /// If this fails, the error is reported when a program that needs the view is started.
    pub fn allow(&mut self, slot: usize, paths: Paths) {
        if self.common.landlock > 0 {
            let rules = Rules::new(paths, &self.scratch).map(Arc::new);
            self.views.insert(slot, rules);
        }
    }

    pub fn restrictions(&self, slot: Option<usize>) -> io::Result<Restrictions> {
        let rules = match slot.and_then(|slot| self.views.get(&slot)) {
            Some(Ok(rules)) => Some(Arc::clone(rules)),
            Some(Err(cause)) => return Err(io::Error::other(cause.to_string())),
            None if self.common.landlock > 0 => return Err(io::Error::other("no view was given")),
            None => None,
        };
        Ok(Restrictions {
            rules,
            ..self.common.clone()
        })
    }

    /// For the program that has just started, if programs are observed.
    pub fn observer(&self, slot: Option<usize>, leader: Pid) -> Option<Observer> {
        let ((), mut descriptors) = socket::receive(self.listeners.as_ref()?).ok()?;
        Some(Observer::new(
            descriptors.pop()?,
            self.restrictions(slot).ok()?.rules,
            leader,
        ))
    }
}

impl Restrictions {
    pub fn apply(&self) -> io::Result<()> {
        // SAFETY: the call takes integers only. The last is for the filter, not for the kernel.
        if unsafe { libc::syscall(libc::SYS_setpgid, 0, 0, 0, self.password) } != 0 {
            return Err(io::Error::last_os_error());
        }
        let intercepted = self
            .to_observer
            .as_ref()
            .map(|_| observer::calls_to_see(self.landlock > 0));
        if let Some(rules) = &self.rules {
            rules.enforce()?;
        }
        if self.has_seccomp && !self.scopes_signals {
            let own = getpid().as_raw_nonzero().get();
            calls::refuse(calls::signals_to_others(own), libc::EPERM)?;
        }
        if let (Some(observer), Some(calls)) = (&self.to_observer, intercepted) {
            socket::send(observer, &(), &[calls::intercept(calls)?.as_fd()])?;
        }
        Ok(())
    }
}

/// Landlock checks a file only as it is opened, so none that the harness was handed may pass on.
fn withhold_open_files() {
    let open = fs::read_dir("/proc/self/fd")
        .into_iter()
        .flatten()
        .flatten();
    let numbers = open.filter_map(|entry| entry.file_name().to_str()?.parse::<i32>().ok());
    for number in numbers.filter(|&number| number > libc::STDERR_FILENO) {
        // SAFETY: the call takes integers, and only sets a flag that acts at `exec`.
        unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}

/// Root keeps only its way past file permissions, which a toolchain in another's home needs.
/// Landlock still decides which files those are.
fn drop_capabilities() -> io::Result<()> {
    let mut powers = capabilities(None)?;
    powers.permitted &= CapabilitySet::DAC_OVERRIDE;
    powers.effective &= powers.permitted;
    powers.inheritable = CapabilitySet::empty();
    Ok(set_capabilities(None, powers)?)
}

/// The kernel's own stop for a fork bomb, should the launcher look too late. It counts all of
/// the user's threads, so it must lie well above the limit that verdicts rest on.
fn cap_processes() -> io::Result<()> {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let all_threads = (load.split(['/', ' ']).nth(4)).and_then(|count| count.parse::<u64>().ok());
    all_threads.map_or(Ok(()), |count| {
        set_limit(Resource::Nproc, count + 8 * MOST_THREADS, None)
    })
}
