use super::{Programs, Trial};
use crate::blob::Blob;
use crate::exec::fake::Act;
use crate::problem::SpecFile;
use crate::results::Mode;
use crate::session::fake::FakeWorkspace;

fn behaviour(name: &str, n: i64, _: Mode) -> Act {
    match name {
        "crash" | "crash2" => Act::Crashes,
        "slow" => Act::TimesOut,
        "wrong" => Act::Prints(0),
        _ => Act::Prints(n),
    }
}

/// Runs the solutions on the input 7, under an inferred spec, as a search would.
fn tried<T>(
    solutions: &[&str],
    reference: Option<&str>,
    look: impl Fn(&Programs, &Trial) -> T,
) -> T {
    let workspace = FakeWorkspace::new(solutions);
    let (mut problem, session) = (workspace.problem(), workspace.session(1, behaviour));
    problem.reference = reference.map(|name| format!("{name}.fake"));
    problem.spec = Some(SpecFile::inferred("int(1, 9)").unwrap());
    let mut programs = Programs::build(&session, &problem, &mut Vec::new()).unwrap();
    programs.excuses_reference = true;
    let trial = programs.try_fresh(&programs.runnable, &Blob::from("7").into(), &|| false);
    look(&programs, &trial.unwrap())
}

#[test]
fn an_answer_is_trusted_from_the_reference_or_a_majority() {
    for (solutions, reference, is_trusted) in [
        (&["a", "b", "wrong"][..], None, true),
        (&["a", "wrong"], Some("a"), true),
        (&["a"], Some("a"), true),
        (&["a", "wrong"], None, false),
        (&["a"], None, false),
        (&["a", "crash"], None, false),
        (&["a", "slow"], Some("slow"), false),
        (&["a", "b", "slow"], Some("slow"), true),
    ] {
        let answer = tried(solutions, reference, |programs, trial| {
            (programs.trusted_answer(trial, &[])).map(|it| it.slice(0, 9).unwrap())
        });
        assert_eq!(
            answer,
            is_trusted.then(|| b"7\n".to_vec()),
            "{solutions:?} {reference:?}"
        );
    }
    assert!(tried(&["a", "b"], None, |programs, trial| programs
        .trusted_answer(trial, &[0])
        .is_none()));
}

#[test]
fn a_guessed_input_is_illegal_if_the_reference_or_everyone_crashes() {
    for (solutions, reference, is_illegal) in [
        (&["a", "crash"][..], Some("crash"), true),
        (&["crash", "crash2"], None, true),
        (&["a", "crash"], Some("a"), false),
        (&["crash"], None, false),
    ] {
        let found = tried(solutions, reference, |programs, trial| {
            programs.is_probably_illegal(trial)
        });
        assert_eq!(found, is_illegal, "{solutions:?} {reference:?}");
    }
}

#[test]
fn a_rerun_leaves_out_the_other_solutions_that_would_fail() {
    let command = tried(&["a", "b", "crash", "wrong"], None, |programs, trial| {
        programs.rerun_with(trial, &[3], vec!["-c".into(), "x".into()], false, "run")
    });
    assert!(
        command.ends_with("-s a.fake -s b.fake -s wrong.fake -c x"),
        "{command}"
    );
}
