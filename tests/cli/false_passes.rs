//! Ways in which something could go unjudged while the run still looked fine.

use crate::support::{C_SUM, PRODUCT, SUM, Workspace, need};

#[test]
fn a_mention_in_a_comment_hides_no_solution() {
    need!("cc");
    let w = Workspace::sum();
    w.write(
        "solutions/a.c",
        format!("/*\n#include \"b.c\"\n*/\n#include <math.h> // not \"b.c\"\n{C_SUM}"),
    );
    w.write("solutions/b.c", "int main (void) { return 0; }");
    w.json("").exits(1).gives("AC WA");
}

#[test]
fn a_header_that_a_wrapped_compiler_reads_is_never_stale() {
    need!("cc");
    let w = Workspace::empty();
    w.case("cases/1", "", "1\n");
    w.write(
        "crosscheck.toml",
        "[language.c]\ncompile = 'env cc -Imine -Ilib {source} -o {binary}'",
    );
    w.write(
        "solutions/a.c",
        "#include <stdio.h>\n#include <v.h>\nint main() { puts(V); }",
    );
    w.write("lib/v.h", "#define V \"1\"");
    w.run("").exits(0);
    w.write("lib/v.h", "#define V \"2\"");
    w.run("").exits(1);
    w.write("mine/v.h", "#define V \"1\"");
    w.run("").exits(0);
}

#[test]
fn a_stray_template_hides_no_problem() {
    let w = Workspace::empty();
    w.case("cases/p/1", "2 3\n", "5\n");
    for name in ["p/a.sh", "q/a.sh", "template.sh"] {
        w.script(format!("solutions/{name}"), SUM);
    }
    w.run("").exits(2).says("cases/q");
}

#[test]
fn what_was_not_run_is_named_and_fails_a_strict_run() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    w.write("cases/2.in.rtf", "1 1\n");
    w.run("--strict").exits(0).says("2.in.rtf");
    w.write("solutions/b.sh", SUM);
    w.run("").exits(0).says("not run: solutions/b.sh");
    w.run("--strict").exits(2);
}

#[test]
fn a_named_reference_may_not_be_skipped() {
    let w = Workspace::sum();
    w.write(
        "crosscheck.toml",
        "[language.zz]\nextensions = ['zz']\nrun = 'no-such-tool'",
    );
    w.script("solutions/a.sh", SUM);
    w.write("solutions/r.zz", "");
    w.run("").exits(0);
    w.run("--reference r.zz").exits(2);
}

#[test]
fn agreeing_with_a_wrong_solution_checks_nothing() {
    let w = Workspace::empty();
    w.write("cases/1.in", "2 2\n");
    w.script("solutions/a.sh", SUM);
    w.script("solutions/wrong_answer/b.sh", PRODUCT);
    w.run("-c 1 --strict").exits(2).says("nothing was checked");
}

#[test]
fn a_saved_counterexample_runs_first_and_against_its_answer() {
    let w = Workspace::with_spec("int(2, 2)  int(2, 2)", &[("a", PRODUCT), ("b", PRODUCT)]);
    w.run("stress --count 1").exits(0).says("sizes: 4 B");
    w.case("cases/found/old", "2 3\n", "5\n");
    w.run("stress --count 1")
        .exits(1)
        .says("found/old.in")
        .says("not from a judge");
}

#[test]
fn a_clean_search_says_which_sizes_it_covered() {
    let w = Workspace::with_spec(
        "n: int(1, 500)\nints(n, 1, 9)",
        &[("a", "echo 0"), ("b", "echo 0")],
    );
    w.run("stress --seed 1 --count 60")
        .exits(0)
        .says("no failure on 60 inputs")
        .says("n 1 to 500");
}

#[test]
fn the_odd_one_out_is_named() {
    let w = Workspace::with_spec(
        "int(3, 9)  int(3, 9)",
        &[("a", SUM), ("b", PRODUCT), ("c", SUM)],
    );
    w.run("stress --seed 1")
        .exits(1)
        .says("b.sh differs from the other 2");
}

#[test]
fn an_older_answer_that_differs_is_named_and_kept() {
    let w = Workspace::with_spec("int(3, 3)  int(3, 3)", &[("a", SUM), ("b", SUM)]);
    w.case("more/0001", "3 3\n", "9\n");
    w.run("gen --count 1 --out more")
        .says("0001.out holds an older answer");
    assert_eq!(w.read("more/0001.out"), "9\n");
}

#[test]
fn loose_files_in_a_workspace_get_a_rerun_that_works() {
    let w = Workspace::empty();
    w.case("cases/p/1", "2 3\n", "5\n");
    w.script("solutions/p/a.sh", SUM);
    w.script("a.sh", SUM);
    w.script("b.sh", PRODUCT);
    w.script("g.sh", "echo 3 4");
    let command = w
        .run("stress a.sh b.sh --gen g.sh")
        .exits(1)
        .after("check a fix with: ");
    w.shell(&command).exits(1);
    w.script("b.sh", SUM);
    w.shell(&command).exits(0);
}

#[test]
fn a_brute_force_may_time_out_on_a_saved_counterexample() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    w.script(
        "solutions/brute.sh",
        "read a b; [ $a -lt 50 ] || sleep 5; echo $((a + b))",
    );
    w.write("cases/found/big.in", "99 1\n");
    w.run("--reference brute.sh --time-limit 300ms")
        .exits(0)
        .says("which is no failure");
}

#[test]
fn memory_past_the_limit_is_mle() {
    need!("cc");
    let w = Workspace::sum();
    w.write("solutions/a.c", "volatile char a[96 << 20];\nint main() { for (int i = 0; i < 96 << 20; i += 4096) a[i] = 1; }");
    w.json("--memory-limit 32M --time-limit 20s")
        .exits(1)
        .gives("MLE");
}
