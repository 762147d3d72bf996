//! What the reports say of an input that may be illegal, and the way on from it.

use crate::support::Workspace;

const SEARCH: &str = "stress mine.sh theirs.sh --seed 1 --count 60";

/// `mine.sh` is wrong where the test on `$n` holds.
fn wrong_if(test: &str) -> Workspace {
    let w = Workspace::empty();
    w.write("1.in", "4\n");
    w.write("2.in", "9\n");
    w.script("mine.sh", &format!("read n; [ {test} ] && n=x; echo $n"));
    w.script("theirs.sh", "read n; echo $n");
    w
}

#[test]
fn a_doubtful_failure_can_be_ruled_out() {
    let w = wrong_if("$n -eq 1");
    let said = (w.run(&format!("{SEARCH} --html page.html")).exits(1))
        .says("how theirs.sh behaves")
        .says("the samples have 4 to 9")
        .says("only on a doubtful input");
    assert!(w.read("page.html").contains("the samples have 4 to 9"));
    let command = said.after("if it is not, go on with: ");
    (w.shell(&format!("{command} --seed 1 --count 40")).exits(0))
        .says("the flags rule out found/")
        .says("ok: no failure found, under guessed bounds: ");
}

#[test]
fn a_saved_doubtful_failure_does_not_hide_a_likely_one() {
    let w = wrong_if("$n -eq 1 -o $n -eq 7");
    w.write("found/one.in", "1\n");
    let search = format!("{SEARCH} --no-save");
    let failures = &w.json(&search).exits(1).problem()["failures"];
    assert_eq!(failures[0]["legality"], "likely");
    assert_eq!(failures[1]["legality"], "doubtful");
    assert_eq!(failures[1]["was_replayed"], true);
    (w.run(&format!("{search} --format junit")).exits(1))
        .says("likely legal")
        .says("legal only if");
}

#[test]
fn a_validator_or_the_users_spec_makes_a_failure_checked() {
    let w = wrong_if("$n -eq 7");
    w.script("legal.sh", "read n; [ $n -ge 2 -a $n -le 9 ]");
    w.write("own.spec", "n: int(1, 9)");
    for flag in ["--validator legal.sh", "--spec own.spec"] {
        let said = w.json(&format!("{SEARCH} --no-save {flag}")).exits(1);
        assert_eq!(said.failure()["legality"], "checked");
    }
}
