use std::time::Duration;

use super::stress;
use crate::exec::fake::{Act, Behaviour};
use crate::jobs::searching::Options;
use crate::results::{Failure, Legality, Mode, StressProblem, Verdict};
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

/// Searches under the spec that the samples 40 and 50 suggest.
fn under_guesses(solutions: &[&str], behaviour: Behaviour, options: Options) -> StressProblem {
    let workspace = FakeWorkspace::new(solutions);
    for n in ["40", "50"] {
        workspace.write(&format!("cases/sample{n}.in"), n);
    }
    let mut problem = workspace.problem();
    problem.spec = None;
    let options = Options {
        seed: 1,
        count: options.count.or(Some(400)),
        shrink_time: Duration::from_secs(9),
        ..options
    };
    let report = stress(&workspace.session(2, behaviour), vec![problem], &options);
    report.unwrap().problems.remove(0)
}

#[test]
fn a_doubtful_failure_says_what_it_assumes_and_repeats_by_its_number() {
    let wrong_on_zero: Behaviour =
        |name, n, _| Act::Prints(n + i64::from(name == "mine" && n == 0));
    let search = |options| under_guesses(&["mine", "theirs"], wrong_on_zero, options);
    let failure = search(Options::default()).failures.remove(0);
    assert_eq!(failure.legality, Some(Legality::Doubtful));
    assert!(failure.assumptions[0].contains("40 to 50"), "{failure:?}");
    assert!(failure.rule_out.unwrap().contains("--require"));
    let again = search(Options {
        first: failure.input_number,
        count: Some(1),
        ..Options::default()
    });
    assert_eq!(again.failures[0].input, "0\n");
    let likely = search(Options {
        keeps_to_likely: true,
        count: Some(10),
        ..Options::default()
    });
    assert!(likely.failures.is_empty() && !likely.guessed_bounds.is_empty());
}

#[test]
fn shrinking_stays_likely_and_keeps_clear_of_the_trusted_solutions_crashes() {
    let behaviour: Behaviour = |name, n, _| match name {
        "theirs" if n == 41 => Act::Crashes,
        "mine" if n < 0 || (41..50).contains(&n) => Act::Prints(0),
        _ => Act::Prints(n),
    };
    let failures = under_guesses(&["mine", "theirs"], behaviour, Options::default()).failures;
    assert_eq!(failures[0].legality, Some(Legality::Likely));
    assert!((42..50).contains(&failures[0].input.trim().parse().unwrap()));
}

#[test]
fn a_crash_is_never_excused_by_a_guess_about_who_is_trusted() {
    let behaviour: Behaviour = |name, n, _| match name == "brute" && (41..50).contains(&n) {
        true => Act::Crashes,
        false => Act::Prints(n),
    };
    let report = under_guesses(&["a", "brute"], behaviour, Options::default());
    assert!(report.witness.unwrap().contains("brute.fake"));
    let failure = &report.failures[0];
    assert_eq!(failure.solutions, ["brute.fake"]);
    assert_eq!(failure.legality, Some(Legality::Doubtful));
}

#[test]
fn a_brute_force_may_time_out_on_a_doubtful_input() {
    let behaviour: Behaviour = |name, n, _| match name == "brute" && n > 5000 {
        true => Act::TimesOut,
        false => Act::Prints(n),
    };
    let report = under_guesses(&["a", "brute"], behaviour, Options::default());
    assert!(report.failures.is_empty() && report.errors.is_empty());
    assert!(report.warnings.iter().any(|it| it.contains("brute force")));
}
