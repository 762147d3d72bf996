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

#[test]
fn many_details_are_trimmed_alike_whatever_the_threads() {
    let workspace = FakeWorkspace::new(&["a"]);
    let padded = |number: u32| format!("{number}{}", " ".repeat(4000));
    // Passes, runs that nothing checks, and at last a failure.
    for number in 0..30 {
        workspace.write(&format!("cases/{number}.in"), &padded(number));
        if number % 2 == 1 {
            workspace.write(&format!("cases/{number}.out"), &padded(number % 29));
        }
    }
    let [alone, together] = [1, 3].map(|threads| {
        let mut session = workspace.session(threads, behaviour);
        session.settings.keeps_details = true;
        session.detail_bytes = (super::details::ROOM - 200_000).into();
        let mut report = run(&session, &[workspace.problem()]).unwrap();
        let results = report.problems.remove(0).results.into_iter();
        Vec::from_iter(results.map(|it| it.details.unwrap().case.unwrap().input.is_whole))
    });
    assert_eq!(alone, together);
    // The failure keeps its details at the cost of the others.
    assert_eq!([alone[0], alone[28], alone[29]], [true, false, true]);
}
