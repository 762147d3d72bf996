use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::Budget;
use super::objectives::{FailureSearch, find_failure};
use super::sources::FromSpec;
use crate::exec::fake::{Act, Behaviour};
use crate::results::Mode;
use crate::session::fake::FakeWorkspace;
use crate::spec::Generator;
use crate::trial::Programs;

/// Searches 300 inputs, with `a` as the reference, and both solutions in workers.
fn searched(threads: usize, behaviour: Behaviour) -> FailureSearch {
    let workspace = FakeWorkspace::new(&["a", "b"]);
    workspace.write("cases/problem.toml", "reference = 'a'");
    let (problem, session) = (workspace.problem(), workspace.session(threads, behaviour));
    let mut programs = Programs::build(&session, &problem, &mut Vec::new())
        .unwrap()
        .with_fake_workers();
    programs.excuses_reference = true;
    let generator = Generator::new(problem.spec.clone().unwrap().spec, true).unwrap();
    let budget = Budget {
        count: Some(300),
        ..Budget::default()
    };
    find_failure(
        &programs,
        &FromSpec::new(&generator, 1),
        1,
        budget,
        None,
        None,
    )
    .unwrap()
}

#[test]
fn the_lowest_failing_number_wins_with_any_number_of_threads() {
    let behaviour: Behaviour = |name, n, _| Act::Prints(n + i64::from(name == "b" && n % 50 == 7));
    let numbers = [1, 2, 8].map(|threads| searched(threads, behaviour).failure.unwrap().number);
    assert!(numbers[0] > 2);
    assert_eq!(numbers, [numbers[0]; 3]);
}

#[test]
fn a_count_is_met_exactly_even_if_the_reference_times_out_on_some() {
    let behaviour: Behaviour = |name, n, _| match name == "a" && n > 990 {
        true => Act::TimesOut,
        false => Act::Prints(n),
    };
    for threads in [1, 4] {
        let searched = searched(threads, behaviour);
        assert!(searched.failure.is_none() && searched.reference_limit.is_some());
        assert_eq!(searched.tally.tried.whole, 300);
    }
}

#[test]
fn a_workers_wrong_output_is_kept_but_is_no_confirmed_failure() {
    let searched = searched(1, |name, n, mode| {
        Act::Prints(n + i64::from(name == "b" && mode != Mode::Fresh))
    });
    assert!(searched.failure.is_none() && searched.unrepeated.is_some());
}

#[test]
fn an_audit_finds_a_failure_that_a_worker_hides() {
    static FRESH_RUNS: AtomicU32 = AtomicU32::new(0);
    // The first two fresh runs calibrate the worker, so they must be right.
    let searched = searched(1, |name, n, mode| {
        let is_wrong = name == "b" && mode == Mode::Fresh && FRESH_RUNS.fetch_add(1, Relaxed) >= 2;
        Act::Prints(n + i64::from(is_wrong))
    });
    assert!(searched.failure.is_some());
}
