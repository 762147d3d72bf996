//! The machine, as all runners share it.

use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::task::{OVERRUN, bounds, broken};
use crate::error::Result;
use crate::limits::Limits;
use crate::sys::{self, Confinement, Delegation, Launch, Launcher, Protections, Setup, View};
use crate::text::list;

pub struct Machine {
    pub(super) threads: u32,
    pub is_sandboxed: bool,
    /// What each thread may use while the others run, so that the machine never swaps.
    pub(super) memory_share: u64,
    pub(super) protections: Protections,
    cgroup: Option<Delegation>,
    turn: RwLock<()>,
}

impl Machine {
    pub fn new(threads: usize, is_sandboxed: bool) -> Self {
        let free = sys::free_memory().filter(|_| threads > 1);
        Self {
            threads: threads as u32,
            is_sandboxed,
            memory_share: free.map_or(u64::MAX, |free| free / threads as u64),
            protections: sys::protections(),
            cgroup: Delegation::claim(),
            turn: RwLock::new(()),
        }
    }

    pub fn has_cgroup(&self) -> bool {
        self.cgroup.is_some()
    }

    pub fn guards_files_and_network(&self) -> bool {
        self.is_sandboxed && self.protections.files && self.protections.network
    }

    /// Says what should be measured or guarded here, and cannot be.
    pub fn gaps(&self) -> Option<String> {
        // Windows never has a sandbox, so a warning at each run would tell nothing new.
        if cfg!(windows) {
            return sys::missing_readings().map(str::to_owned);
        }
        let has = &self.protections;
        let guards = [
            (has.files, "read and write your files"),
            (has.network, "use the network"),
            (has.signals, "signal other processes"),
            (has.survivors, "leave a process behind"),
        ];
        let open = guards.iter().filter(|(is_held, _)| !is_held);
        let open: Vec<&str> = open.map(|(_, action)| *action).collect();
        (self.is_sandboxed && !open.is_empty()).then(|| {
            format!(
                "the sandbox is not whole here ({}): a solution can {}. --no-sandbox hides this",
                has.means,
                list(&open, open.len())
            )
        })
    }

    /// Checks that a program can be put in the sandbox, with one that does nothing.
    pub fn try_sandbox(&self) -> Result<()> {
        let start = || {
            let mut launcher = Launcher::start(&self.setup(Confinement::Sandbox))?;
            let launch = Launch {
                command: sys::idle_command()?,
                env: Vec::new(),
                folder: None,
                channels: Vec::new(),
                bounds: bounds(&Limits::default(), OVERRUN),
            };
            let (view, stream) = (View::new(["/".into()], &[]), launcher.nameless_file()?);
            launcher.run(launch, Some(&view), [&stream; 3], &|| false)
        };
        start().map(drop).map_err(broken)
    }

    pub(super) fn setup(&self, confinement: Confinement) -> Setup {
        Setup {
            confinement: match confinement {
                Confinement::Sandbox if !self.is_sandboxed => Confinement::None,
                other => other,
            },
            cgroup: self.cgroup.as_ref().map(|cgroup| cgroup.path().into()),
        }
    }

    pub(super) fn share(&self) -> RwLockReadGuard<'_, ()> {
        self.turn.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until no other runner has a program running, and keeps it so.
    pub(super) fn take_alone(&self) -> RwLockWriteGuard<'_, ()> {
        self.turn.write().unwrap_or_else(PoisonError::into_inner)
    }
}
