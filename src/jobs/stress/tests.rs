use std::time::Duration;

use super::stress;
use crate::exec::fake::Act;
use crate::jobs::searching::Options;
use crate::results::{Failure, Mode, Verdict};
use crate::session::fake::FakeWorkspace;

fn wrong_from_500(name: &str, n: i64, _: Mode) -> Act {
    Act::Prints(if name == "mine" && n >= 500 { 0 } else { n })
}

fn failure_in(workspace: &FakeWorkspace) -> Failure {
    let options = Options {
        seed: 1,
        save: true,
        shrink_time: Duration::from_secs(9),
        ..Options::default()
    };
    let report = stress(
        &workspace.session(2, wrong_from_500),
        vec![workspace.problem()],
        &options,
    );
    report.unwrap().problems.remove(0).failures.remove(0)
}

#[test]
fn a_failure_is_shrunk_and_saved_and_then_replayed() {
    let workspace = FakeWorkspace::new(&["a", "b", "mine"]);
    let failure = failure_in(&workspace);
    assert_eq!(
        (&*failure.input, failure.verdict),
        ("500\n", Verdict::Differ)
    );
    assert_eq!(failure.answer_from, ["a.fake", "b.fake"]);
    let again = failure_in(&workspace);
    assert!(again.was_replayed && again.saved == failure.saved);
}

#[test]
fn a_failing_sample_comes_before_any_search() {
    let workspace = FakeWorkspace::new(&["a", "mine"]);
    workspace.write("cases/sample.in", "900");
    workspace.write("cases/sample.out", "900");
    let failure = failure_in(&workspace);
    assert_eq!(
        (failure.case.as_deref(), failure.verdict),
        (Some("sample"), Verdict::Wa)
    );
}
