//! Workspace forms, targets and filters.

use crate::support::{PRODUCT, SUM, Workspace};

fn two_problems() -> Workspace {
    let w = Workspace::empty();
    w.case("cases/add/sample", "1 2\n", "3\n");
    w.case("cases/add/big/one", "10 20\n", "30\n");
    w.script("solutions/add/a.sh", SUM);
    w.script("solutions/add/accepted/b.sh", SUM);
    w.case("cases/times/sample", "2 3\n", "6\n");
    w.script("solutions/times/c.sh", PRODUCT);
    w
}

#[test]
fn everything_is_found_with_no_configuration() {
    let said = two_problems().json("").exits(0).gives("AC AC AC AC AC");
    assert_eq!(said.problems(), ["add", "times"]);
    assert_eq!(said.column("case")[..3], ["big/one", "big/one", "sample"]);
    assert_eq!(said.column("solution")[..2], ["a.sh", "accepted/b.sh"]);
}

#[test]
fn a_flat_workspace_is_one_problem() {
    let w = Workspace::sum();
    w.write("cases/more/deep/x.in", "2 2\n");
    w.write("cases/more/deep/x.ans", "4\n");
    w.script("solutions/a.sh", SUM);
    let said = w.json("run").exits(0).gives("AC AC");
    assert_eq!(said.problems(), ["sum"]);
    assert_eq!(said.column("case"), ["more/deep/x", "sample"]);
}

#[test]
fn commands_work_from_any_folder_inside() {
    let w = two_problems();
    w.write("notes/old/todo.txt", "");
    for folder in ["notes/old", "cases/add/big", "solutions/times"] {
        let said = w.run_in(folder, "run add --format json");
        said.exits(0).gives("AC AC AC AC");
    }
}

#[test]
fn a_target_is_a_problem_a_file_or_a_folder() {
    let w = two_problems();
    for (target, solutions) in [
        ("times", "c.sh"),
        ("solutions/times", "c.sh"),
        ("cases/times/", "c.sh"),
        ("solutions/add/a.sh", "a.sh a.sh"),
        ("solutions/add/accepted", "accepted/b.sh accepted/b.sh"),
        ("solutions/add/a.sh times", "a.sh a.sh c.sh"),
    ] {
        let said = w.json(target).exits(0);
        assert_eq!(said.column("solution").join(" "), solutions, "{target}");
    }
}

#[test]
fn a_stray_file_joins_the_problem_named_beside_it() {
    let w = two_problems();
    w.script("try.sh", SUM);
    w.json("times try.sh").exits(1).gives("AC WA");
    w.run("try.sh").exits(2).says("which problem");
}

#[test]
fn loose_files_use_the_usual_folders_of_cases() {
    for folder in ["cases", "tests", "test", "."] {
        let w = Workspace::empty();
        w.case(&format!("{folder}/1"), "1 2\n", "3\n");
        w.script("a.sh", SUM);
        w.script("b.sh", PRODUCT);
        w.json("run a.sh b.sh").exits(1).gives("AC WA");
    }
}

#[test]
fn the_cases_flag_replaces_the_usual_cases() {
    let w = two_problems();
    w.case("../official/7", "3 4\n", "7\n");
    w.script("../mine.sh", SUM);
    let said = w.json("run add --cases ../official").exits(0);
    assert_eq!(said.column("case"), ["7", "7"]);
    let loose = w.run_in("..", "run mine.sh --cases official --format json");
    loose.exits(0).gives("AC");
    w.run("run add --cases nowhere").exits(2).says("nowhere");
}

#[test]
fn filters_take_names_last_parts_and_globs() {
    let w = two_problems();
    for name in ["accepted/b.sh", "accepted/b", "b.sh", "b", "'acc*/*'"] {
        let said = w.json(&format!("-s {name} -c sample")).exits(0);
        assert_eq!(said.column("solution"), ["accepted/b.sh"], "{name}");
    }
    for name in ["big/one", "one", "one.in", "'big/*'"] {
        let said = w.json(&format!("-s a -c {name}")).exits(0);
        assert_eq!(said.column("case"), ["big/one"], "{name}");
    }
    let said = w.json("-s a run --solution c --case sample").exits(0);
    assert_eq!(said.column("solution"), ["a.sh", "c.sh"]);
}

#[test]
fn a_mistyped_name_is_an_error_with_a_suggestion() {
    let w = two_problems();
    w.run("tims").exits(2).says("`tims`").says("times");
    w.run("-c sampel").exits(2).says("`sampel`").says("sample");
    w.run("-s a -s zzz").exits(2).says("`zzz`");
}

#[test]
fn finding_nothing_says_where_it_looked() {
    let w = Workspace::empty();
    w.run("").exits(2).says("cases/").says("solutions/");
    w.script("a.sh", SUM);
    (w.run("a.sh").exits(2).says("no case"))
        .says("cases/, tests/, test/, testcases/,")
        .says("samples/");
    w.script("solutions/add/a.sh", SUM);
    w.run("").exits(2).says("no case").says("cases/add");

    let w = Workspace::sum();
    w.run("").exits(2).says("no solution").says("solutions/");
}

#[test]
fn an_answer_with_no_input_is_named_in_a_warning() {
    let w = Workspace::sum();
    w.write("cases/lonely.out", "1\n");
    w.script("solutions/a.sh", SUM);
    let warning = w.run("").exits(0).after("warning: ");
    assert!(warning.contains("cases/lonely.out"), "{warning}");
}

#[test]
fn cases_come_in_natural_order() {
    let w = Workspace::empty();
    for name in ["10", "2", "1", "t10", "t9"] {
        w.case(&format!("cases/{name}"), "1 2\n", "3\n");
    }
    w.script("solutions/a.sh", SUM);
    for jobs in ["-j 1", "-j 4"] {
        assert_eq!(w.json(jobs).column("case"), ["1", "2", "10", "t9", "t10"]);
    }
}

#[test]
fn headers_backups_and_dotfiles_are_not_solutions() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    for name in ["a.sh~", "a.sh.bak", "#a.sh#", ".a.sh", ".old/b.sh"] {
        w.script(format!("solutions/{name}"), "exit 1");
    }
    w.write("solutions/library.h", "");
    w.write("solutions/README.md", "");
    w.json("").exits(0).gives("AC");
    w.run("").omits("warning");
}

#[test]
fn a_file_in_no_known_language_is_not_passed_over_in_silence() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    w.write("solutions/b.zig", "");
    w.run("").exits(0).says("b.zig").says("crosscheck.toml");
    w.run("solutions/b.zig").exits(2).says("no known language");
}

#[test]
fn a_run_leaves_nothing_in_the_workspace_or_the_temporary_folder() {
    let mut w = Workspace::sum();
    w.script("solutions/a.sh", &format!("echo x > litter; {SUM}"));
    std::fs::create_dir(w.beside("tmp")).unwrap();
    w.set("TMPDIR", w.beside("tmp"));
    w.run("").exits(0);
    assert_eq!(w.list(""), ["cases", "solutions"]);
    assert_eq!(w.list("solutions"), ["a.sh"]);
    assert_eq!(w.list("cases"), ["sample.in", "sample.out"]);
    crate::support::wait_until("scratch is removed", || w.list("../tmp").is_empty());
}
