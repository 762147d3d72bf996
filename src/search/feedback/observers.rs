//! The solutions' observed builds, which are made beside a search that does not wait for them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::FIRST_MOMENTS;
use crate::blob::Blob;
use crate::build::Observed;
use crate::error::{Cancellable, IsCancelled};
use crate::exec::{Observer, Trace};
use crate::trial::Programs;

const MOST_OBSERVED: usize = 4;
/// An observed run is ended after about this long.
const LONGEST_RUN: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Observers([OnceLock<Observer>; MOST_OBSERVED]);

impl Observers {
    /// Does `search`, while another thread builds. A build that is not done by then is given up.
    pub fn build_during<T>(
        &self,
        programs: &Programs,
        solutions: &[usize],
        search: impl FnOnce() -> T,
    ) -> T {
        let (session, is_over) = (programs.session, &AtomicBool::new(false));
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let build = move || {
                if ended.recv_timeout(FIRST_MOMENTS) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
                let cancelled = || is_over.load(Relaxed) || (session.cancelled)();
                let builder = session.builder.until(&cancelled);
                let solutions = solutions.iter().take_while(|_| !cancelled());
                let built = solutions.filter_map(|&it| {
                    let solution = programs.solution(it);
                    session.observer(&builder, programs.problem, solution, Observed::ForSearch)
                });
                (self.0.iter().zip(built)).for_each(|(place, observer)| _ = place.set(observer));
            };
            // With no thread to spare, the search has only outputs to go by.
            _ = thread::Builder::new().spawn_scoped(scope, build);
            let result = search();
            is_over.store(true, Relaxed);
            drop(running);
            result
        })
    }

    /// For each build that is ready, its trace on each input.
    pub(super) fn observe(
        &self,
        programs: &Programs,
        inputs: &[&Blob],
        cancelled: IsCancelled,
    ) -> Cancellable<Vec<Vec<Option<Trace>>>> {
        let observe = |observer: &Observer| {
            let runner = &mut **programs.session.runner();
            observer.observe(runner, inputs, observer.steps_in(LONGEST_RUN), cancelled)
        };
        self.0
            .iter()
            .map_while(OnceLock::get)
            .map(observe)
            .collect()
    }
}
