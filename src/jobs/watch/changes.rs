//! Waits, while a round runs, for a change that makes the round out of date.

use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use super::notifications::Notifications;
use super::snapshot::Snapshot;
use super::state::CompilerInputs;
use crate::jobs::run::History;
use crate::problem::Request;
use crate::sync::lock;

/// How long a file may be gone or empty before that counts as a change.
const GRACE: Duration = Duration::from_millis(150);

pub(super) struct Changes<'a> {
    request: &'a Request,
    stresses: bool,
    notifications: Notifications,
    pub compiler_inputs: Mutex<CompilerInputs>,
    /// The files after the round's stress test, including the counterexample that it saved.
    after_stress: Mutex<Option<Snapshot>>,
}

impl<'a> Changes<'a> {
    pub fn new(request: &'a Request, stresses: bool) -> Self {
        Self {
            request,
            stresses,
            notifications: Notifications::new(),
            compiler_inputs: Mutex::default(),
            after_stress: Mutex::default(),
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot::take(self.request, self.stresses, &self.notifications)
    }

    /// The first snapshot that differs from `current`. `None` on Ctrl-C.
    pub fn await_change(
        &self,
        current: &Snapshot,
        interrupted: &dyn Fn() -> bool,
    ) -> Option<Snapshot> {
        loop {
            self.notifications.wait(current.timeout, interrupted);
            if interrupted() {
                return None;
            }
            let after_stress = lock(&self.after_stress);
            let (known, is_stressing) = match &*after_stress {
                Some(snapshot) => (snapshot, false),
                None => (current, self.stresses),
            };
            let mut next = self.snapshot();
            if next.may_be_mid_save(known) {
                self.notifications.wait(GRACE, interrupted);
                next = self.snapshot();
            }
            if next.differs_from(known, is_stressing) || lock(&self.compiler_inputs).has_changed() {
                return Some(next);
            }
        }
    }

    /// Also watches what the compilers have read since `began`.
    pub fn learn(&self, problem: &str, history: &History, began: SystemTime) {
        lock(&self.compiler_inputs).learn(problem, history, began, &self.notifications);
    }

    pub fn begin_round(&self) {
        *lock(&self.after_stress) = None;
    }

    /// From now on, an edit to a counterexample that the round saved counts as a change.
    pub fn end_round(&self, current: &Snapshot) {
        if self.stresses {
            let mut after_stress = lock(&self.after_stress);
            *after_stress = Some(self.snapshot()).filter(|now| !now.differs_from(current, true));
        }
    }
}
