//! Who is to blame for how an interactive run ended.

use super::ending::bad_ending;
use super::protocol::Finding;
use super::{Attempt, Ruling};
use crate::exec::{Ending, Talk};
use crate::results::Verdict;

const FLUSH: &str = "both sides are waiting: flush the output after each line \
    (fflush(stdout), endl, flush=True), and read each reply";

/// In Kattis's order: the interactor's own failure; its rejection, if it ended first; the
/// solution's limits and crash; and only then the interactor's verdict.
pub(super) fn interaction(attempt: Attempt, talk: &Talk, finding: Finding) -> Ruling {
    let ending = bad_ending(attempt.outcome, &attempt.solution.limits);
    let was_stopped = talk.peer.ending == Ok(Ending::Cancelled);
    match (finding, ending) {
        (_, Some(ruling))
            if talk.was_stuck
                && ruling.verdict == Verdict::Tle
                && attempt.outcome.cpu <= attempt.solution.limits.time =>
        {
            Ruling::new(Verdict::Tle, FLUSH)
        }
        (_, Some(ruling)) if was_stopped => ruling,
        // A simple interactor dies of the end of its input, when the solution has died first.
        (Finding::Crashed(_), Some(ruling)) if !talk.peer_was_first => ruling,
        (Finding::Broken(message) | Finding::Crashed(message) | Finding::BadAnswer(message), _) => {
            Ruling::new(Verdict::Je, message)
        }
        (Finding::Rejected { message, score, .. }, ending)
            if talk.peer_was_first || ending.is_none() =>
        {
            Ruling::by_jury(Verdict::Wa, message, score.filter(|_| ending.is_none()))
        }
        (_, Some(ruling)) => ruling,
        (Finding::Accepted { message, score }, None) => {
            Ruling::by_jury(Verdict::Ac, message, score)
        }
        (Finding::Rejected { message, .. }, None) => Ruling::by_jury(Verdict::Wa, message, None),
    }
}
