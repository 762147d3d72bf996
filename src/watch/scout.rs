//! Waits, beside a round, for the change that makes it out of date.

use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use super::board::Borrowed;
use super::lookout::Lookout;
use super::survey::Survey;
use crate::problem::Request;
use crate::run::Ledger;
use crate::sync::lock;

/// How long a file may be gone or empty before that counts as a change.
const GRACE: Duration = Duration::from_millis(150);

pub(super) struct Scout<'a> {
    request: &'a Request,
    hunts: bool,
    lookout: Lookout,
    pub borrowed: Mutex<Borrowed>,
    /// The files as the round's hunt left them, with its counterexample.
    aftermath: Mutex<Option<Survey>>,
}

impl<'a> Scout<'a> {
    pub fn new(request: &'a Request, hunts: bool) -> Self {
        Self {
            request,
            hunts,
            lookout: Lookout::new(),
            borrowed: Mutex::default(),
            aftermath: Mutex::default(),
        }
    }

    pub fn survey(&self) -> Survey {
        Survey::take(self.request, self.hunts, &self.lookout)
    }

    /// The first survey that differs from `current`. `None` on Ctrl-C.
    pub fn await_change(&self, current: &Survey, interrupted: &dyn Fn() -> bool) -> Option<Survey> {
        loop {
            self.lookout.wait(current.patience, interrupted);
            if interrupted() {
                return None;
            }
            let aftermath = lock(&self.aftermath);
            let (known, is_hunting) = match &*aftermath {
                Some(survey) => (survey, false),
                None => (current, self.hunts),
            };
            let mut next = self.survey();
            if next.may_be_midway(known) {
                self.lookout.wait(GRACE, interrupted);
                next = self.survey();
            }
            if next.differs_from(known, is_hunting) || lock(&self.borrowed).has_changed() {
                return Some(next);
            }
        }
    }

    /// Also watches what the compilers have read since `began`.
    pub fn learn(&self, problem: &str, ledger: &Ledger, began: SystemTime) {
        lock(&self.borrowed).learn(problem, ledger, began, &self.lookout);
    }

    pub fn begin_round(&self) {
        *lock(&self.aftermath) = None;
    }

    /// From now on, an edit to a counterexample that the round saved counts as a change.
    pub fn end_round(&self, current: &Survey) {
        if self.hunts {
            let mut aftermath = lock(&self.aftermath);
            *aftermath = Some(self.survey()).filter(|now| !now.differs_from(current, true));
        }
    }
}
