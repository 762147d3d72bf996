use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{History, run, run_again};
use crate::exec::fake::Act;
use crate::results::{Event, Mode, Status};
use crate::session::fake::FakeWorkspace;

fn behaviour(name: &str, n: i64, _: Mode) -> Act {
    match (name, n) {
        ("c", 1) => Act::Crashes,
        ("c", _) => Act::Prints(0),
        _ => Act::Prints(n),
    }
}

/// Case 3 has no answer.
fn workspace() -> FakeWorkspace {
    let workspace = FakeWorkspace::new(&["a", "b", "c"]);
    for name in ["1.in", "1.out", "2.in", "2.out", "3.in"] {
        workspace.write(&format!("cases/{name}"), &name[..1]);
    }
    workspace
}

#[test]
fn verdicts_do_not_depend_on_the_number_of_threads() {
    let workspace = workspace();
    for threads in [1, 5] {
        let report = run(
            &workspace.session(threads, behaviour),
            &[workspace.problem()],
        )
        .unwrap();
        let verdicts = report.problems[0]
            .results
            .iter()
            .map(|it| it.verdict.to_string());
        assert_eq!(
            Vec::from_iter(verdicts).join(" "),
            "AC AC RE AC AC WA AGREE AGREE DIFFER"
        );
    }
}

#[test]
fn a_run_that_is_cancelled_halfway_is_no_pass() {
    let (workspace, runs) = (workspace(), AtomicU32::new(0));
    let emit =
        |event: Event| _ = runs.fetch_add(matches!(event, Event::Ran { .. }).into(), Relaxed);
    let cancelled = || runs.load(Relaxed) == 2;
    let session = workspace.session_with(1, behaviour, &emit, &cancelled);
    assert_eq!(
        run(&session, &[workspace.problem()]).unwrap().status,
        Status::Interrupted
    );
    assert_eq!(runs.load(Relaxed), 2);
}

#[test]
fn only_stale_results_and_their_unanswered_cases_are_run_again() {
    let (workspace, runs) = (workspace(), AtomicU32::new(0));
    let emit =
        |event: Event| _ = runs.fetch_add(matches!(event, Event::Ran { .. }).into(), Relaxed);
    let (session, mut history) = (
        workspace.session_with(1, behaviour, &emit, &|| false),
        History::default(),
    );
    run_again(&session, &workspace.problem(), &mut history).unwrap();
    history.invalidate(|_, solution| solution == "a.fake");
    let report = run_again(&session, &workspace.problem(), &mut history).unwrap();
    assert_eq!((report.results.len(), runs.load(Relaxed)), (9, 9 + 2 + 3));
}
