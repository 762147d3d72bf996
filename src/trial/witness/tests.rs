use super::edits::is_no_larger;
use super::{Objection, Witness};
use crate::exec::fake::Act;
use crate::session::fake::FakeWorkspace;

#[test]
fn a_witness_objects_only_to_what_it_does_not_do_on_the_samples() {
    let workspace = FakeWorkspace::new(&["broken", "theirs"]);
    workspace.write("cases/1.in", "7\n");
    let session = workspace.session(1, |name, n, _| match (name, n) {
        ("broken", _) | (_, 0) => Act::Crashes,
        (_, 1 | 30) => Act::TimesOut,
        _ => Act::Prints(n),
    });
    let problem = workspace.problem();
    let ask = |solution: usize, input: &str| {
        let witness = Witness::new(&session, &problem, &problem.solutions[solution]);
        witness.objection(&input.into(), &|| false).unwrap()
    };
    assert_eq!(ask(1, "5\n"), None);
    assert_eq!(ask(1, "0\n"), Some(Objection::Crashes));
    assert_eq!(ask(1, "1\n"), Some(Objection::Hangs));
    assert_eq!(ask(1, "30\n"), None, "it may be a brute force");
    assert_eq!(ask(0, "0\n"), None);
}

#[test]
fn an_input_is_larger_if_any_size_or_value_is() {
    let sample = b"3 1000\n4 5 6\n";
    assert!(is_no_larger(b"2 0\n-900 1\n", sample));
    for larger in ["1000 3\n1\n", "3 9\n1 1 1 1\n", "1 1\n5000\n"] {
        assert!(!is_no_larger(larger.as_bytes(), sample), "{larger}");
    }
}
