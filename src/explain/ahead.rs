//! Makes the builds that a search will soon want, on a processor that would be idle meanwhile.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use crate::build::Source;
use crate::problem::Problem;
use crate::session::Session;

/// With more solutions, their ordinary builds keep the processors busy.
const MOST_SOLUTIONS: usize = 3;

pub struct Ahead {
    sources: Vec<Source>,
    online_judge: bool,
}

impl Ahead {
    /// The suspects' checked builds, which an explanation needs, and then their ordinary ones,
    /// which would otherwise wait until the trusted solution has been asked about the format.
    pub fn of(session: &Session, problem: &Problem, explains: bool) -> Self {
        let trusted = problem.trusted().map(|it| it.solutions[0]);
        let is_worthwhile =
            explains && session.threads() > 1 && problem.solutions.len() <= MOST_SOLUTIONS;
        // A solution that is alone gets its hint from the build that checks each of its runs.
        let checked = |source: &Source| match problem.solutions.len() + problem.unselected.len() {
            1 => source.checked_thoroughly().into_iter().next(),
            _ => source.checked(),
        };
        let suspects = (problem.solutions.iter().enumerate())
            .filter(|(at, _)| is_worthwhile && Some(*at) != trusted)
            .filter(|(_, it)| it.is_named || it.is_meant_right())
            .filter_map(|(_, it)| Some((checked(&it.source)?, it.source.clone())));
        let (mut sources, ordinary): (Vec<_>, Vec<_>) = suspects.unzip();
        sources.retain(|_| !session.settings.no_explain);
        sources.extend(ordinary);
        Self {
            sources,
            online_judge: problem.online_judge,
        }
    }

    /// Builds while `work` runs. The cache hands the results to whoever asks for them.
    pub fn during<T>(&self, session: &Session, work: impl FnOnce() -> T) -> T {
        let is_over = AtomicBool::new(false);
        let cancelled = || is_over.load(Relaxed) || (session.cancelled)();
        thread::scope(|scope| {
            _ = thread::Builder::new().spawn_scoped(scope, || {
                let builder = session.builder.until(&cancelled);
                let build = |source| builder.build(source, self.online_judge, &mut Vec::new());
                self.sources.iter().map(build).all(|built| built.is_ok())
            });
            let result = work();
            is_over.store(true, Relaxed);
            result
        })
    }
}
