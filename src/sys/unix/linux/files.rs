//! The Landlock half of the sandbox: which files a program may open, and whom it may signal.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope, path_beneath_rules,
};

use crate::sys::view::Paths;

/// The newest set of rights that was tried; an older kernel enforces those that it knows.
const KNOWN: ABI = ABI::V6;

const DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];

/// Zero if the kernel has no Landlock, or has it turned off.
pub(super) fn version() -> i64 {
    const ASK_VERSION: u32 = 1;
    let nothing = std::ptr::null::<u8>();
    // SAFETY: with this flag and a size of zero, the call reads no memory and makes nothing.
    unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            nothing,
            0usize,
            ASK_VERSION,
        )
    }
    .max(0) as _
}

/// Whether Landlock keeps signals inside the sandbox. It is tried, since RHEL 9's kernel claims
/// the version that has this and then refuses it.
pub(super) fn scopes_signals() -> bool {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    (ruleset.scope(Scope::Signal).and_then(Ruleset::create)).is_ok()
}

pub(super) struct Rules {
    readable: Vec<PathBuf>,
    scratch: PathBuf,
    ruleset: OwnedFd,
}

impl Rules {
    pub fn new(paths: Paths, scratch: &Path) -> io::Result<Self> {
        let readable: Vec<PathBuf> = paths.readable.into_iter().map(Into::into).collect();
        let everything = AccessFs::from_all(KNOWN);
        let own = everything & !(AccessFs::MakeBlock | AccessFs::MakeChar);
        let mut scopes = Scope::from_all(KNOWN);
        scopes.set(Scope::Signal, scopes_signals());
        let build = || {
            Ruleset::default()
                .handle_access(everything)?
                .scope(scopes)?
                .create()?
                .add_rules(path_beneath_rules(&readable, AccessFs::from_read(KNOWN)))?
                .add_rules(path_beneath_rules(&paths.listed, AccessFs::ReadDir))?
                .add_rules(path_beneath_rules(DEVICES, AccessFs::from_file(KNOWN)))?
                .add_rules(path_beneath_rules([scratch], own))
        };
        let ruleset: Option<OwnedFd> = build().map_err(io::Error::other)?.into();
        Ok(Self {
            ruleset: ruleset.ok_or_else(|| io::Error::other("Landlock made no rules"))?,
            readable,
            scratch: scratch.to_owned(),
        })
    }

    /// Restricts this process and all that it starts.
    pub fn enforce(&self) -> io::Result<()> {
        let ruleset = self.ruleset.as_raw_fd();
        // SAFETY: the call takes two integers, and the descriptor is open.
        match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0u32) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }

    /// Whether the rules allow this access. `path` must have its links resolved.
    pub fn allows(&self, path: &Path, is_write: bool) -> bool {
        path.starts_with(&self.scratch)
            || DEVICES.iter().any(|device| path == *device)
            || (!is_write && self.readable.iter().any(|top| path.starts_with(top)))
    }
}
