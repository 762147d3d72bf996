//! What a person sees: the table, the evidence for a failure, and the command that reruns it.

use unicode_width::UnicodeWidthStr;

use crate::support::{PRODUCT, SUM, Said, Workspace, have};

fn failing() -> Workspace {
    let w = Workspace::sum();
    w.script("solutions/good.sh", SUM);
    w.script("solutions/bad.sh", PRODUCT);
    w
}

fn row(said: &Said, first: &str) -> Vec<String> {
    let mut rows = said.stdout.lines().map(str::split_whitespace);
    let row = rows.find(|words| words.clone().next() == Some(first));
    row.unwrap().map(str::to_owned).collect()
}

#[test]
fn the_table_has_cases_by_solutions_with_times() {
    let said = failing().run("").exits(1).says("failed: bad.sh");
    assert_eq!(row(&said, "case"), ["case", "bad.sh", "good.sh"]);
    let cells = row(&said, "sample");
    assert_eq!([&cells[1], &cells[3]], ["WA", "AC"]);
    assert!(cells[2].ends_with("ms") && cells[4].ends_with("ms"));
}

#[test]
fn a_thousand_cases_by_ten_solutions_fit_a_screen() {
    let w = Workspace::empty();
    w.case("cases/0", "0 1\n", "1\n");
    w.case("cases/777", "777 1\n", "778\n");
    for solution in 0..9 {
        w.script(format!("solutions/strategy_{solution}.sh"), SUM);
    }
    let bug = "read a b; echo $((a == 777 ? 0 : a + b))";
    w.script("solutions/strategy_9.sh", bug);
    // The passing case is copied in the report, which spares ten thousand processes.
    let mut report = w.json("").exits(1).document();
    let results = &mut report["problems"][0]["results"];
    let copy = |index: usize| {
        let (case, solution) = (index / 10, index % 10);
        let mut result = results[solution + if case == 777 { 10 } else { 0 }].clone();
        result["case"] = case.to_string().into();
        result
    };
    *results = (0..10_000).map(copy).collect();
    w.write("report.json", report.to_string());
    let said = w.run("merge report.json").exits(1);
    let said = said.says("1,000 cases").says("999 AC");
    assert!(row(&said, "777").contains(&"WA".to_owned()));
    assert!(said.stdout.lines().count() < 50, "{}", said.stdout);
    assert!(said.stdout.lines().all(|line| line.width() <= 100));
}

#[test]
fn the_wrong_cell_of_a_board_is_pointed_at() {
    let w = Workspace::empty();
    w.case("cases/board", "the input\n", "00000\n01110\n22222\n");
    w.script("solutions/a.sh", r"printf '00000\n01170\n22222\n'");
    let said = w
        .run("")
        .exits(1)
        .says("line 2, column 4")
        .says("the input");
    let lines: Vec<&str> = said.stdout.lines().collect();
    let at = lines.iter().position(|line| line.trim() == "^").unwrap();
    assert!(lines[at - 1].contains("01110"));
    assert_eq!(lines[at].find('^'), lines[at - 1].find('7'));
}

#[test]
fn one_wrong_line_in_a_million_gives_a_short_diff() {
    let w = Workspace::empty();
    let answer: String = (1..=1_000_000).map(|n| format!("{n}\n")).collect();
    w.case(
        "cases/long",
        answer.replace("\n765432\n", "\noops\n"),
        answer,
    );
    w.script("solutions/a.sh", "exec cat");
    let said = w.run("").exits(1).says("line 765432").says("oops");
    let said = said.says("765431").says("too long to show");
    assert!(said.stdout.lines().count() < 40, "{}", said.stdout);
}

#[test]
fn a_difference_far_along_a_line_is_brought_into_view() {
    let w = Workspace::empty();
    let line = |middle: &str| format!("{0}{middle} {0}\n", "1 ".repeat(50_000));
    w.case("cases/wide", line("oops"), line("fine"));
    w.script("solutions/a.sh", "exec cat");
    let said = w.run("").exits(1).says("column 100001");
    let said = said.says("1 oops 1").says("1 fine 1");
    assert!(said.stdout.len() < 2000, "{}", said.stdout);
}

#[test]
fn the_tail_of_stderr_is_shown_only_beside_a_failure() {
    let w = Workspace::sum();
    let chatter = "echo first-words >&2; seq 100 >&2; echo last-words >&2";
    w.script("solutions/a.sh", &format!("{chatter}; {SUM}"));
    w.run("").exits(0).omits("last-words");
    w.script("solutions/a.sh", &format!("{chatter}; {PRODUCT}"));
    w.run("").exits(1).says("last-words").omits("first-words");
}

#[test]
fn bad_bytes_and_escape_codes_never_reach_the_terminal() {
    let w = Workspace::empty();
    w.case("cases/\x1b[1mname", "\x1b[3J\n", "3\n");
    let body = r"printf '\377\033[2J\n'; printf '\033]0;title\007\r' >&2";
    w.script("solutions/a.sh", body);
    w.json("").exits(1).gives("WA");
    let said = w.run("--color always").says(r"\xff\x1b[2J");
    let said = said.says(r"\x1b]0;title\x07").omits("\x1b[1mname");
    said.omits("\x1b[2J")
        .omits("\x1b[3J")
        .omits("\x07")
        .omits("\r");
}

#[test]
fn twenty_failures_print_one_diff() {
    let w = Workspace::empty();
    for case in 1..=20 {
        w.case(&format!("cases/{case}"), "1 2\n", "3\n");
    }
    w.script("solutions/a.sh", PRODUCT);
    let said = w.run("").exits(1).says("20 WA").says("also WA on");
    assert_eq!(said.stdout.matches('^').count(), 1);
    assert_eq!(said.stdout.matches("rerun: ").count(), 1);
}

/// The printed command fails, and passes once `solution` adds.
#[track_caller]
fn assert_rerun_follows_the_fix(w: &Workspace, arguments: &str, solution: &str) {
    let rerun = w.run(arguments).exits(1).after("rerun: ");
    w.shell(&rerun).exits(1);
    w.script(solution, SUM);
    w.shell(&rerun).exits(0);
}

#[test]
fn the_rerun_command_picks_one_solution_and_one_case() {
    let w = Workspace::empty();
    w.case("cases/my sum/it's [1]", "1 2\n", "3\n");
    w.case("cases/my sum/misjudged", "10 20\n", "0\n");
    w.script("solutions/my sum/-$a 풀이.sh", PRODUCT);
    w.script("solutions/my sum/other.sh", "exit 1");
    assert_rerun_follows_the_fix(&w, "", "solutions/my sum/-$a 풀이.sh");
}

#[test]
fn the_rerun_command_keeps_loose_files_and_flags() {
    let w = Workspace::empty();
    w.case("my data/1", "1 2\n", "3");
    w.write("my data/1.out", "3\n");
    w.script("a.sh", "echo '3 '");
    assert_rerun_follows_the_fix(&w, "a.sh --cases 'my data' --compare exact", "a.sh");
}

#[test]
fn the_rerun_command_brings_company_where_there_is_no_answer() {
    let w = failing();
    std::fs::remove_file(w.path("cases/sample.out")).unwrap();
    assert_rerun_follows_the_fix(&w, "", "solutions/bad.sh");
}

#[test]
fn the_rerun_command_of_an_expected_failure_fails_too() {
    let w = Workspace::sum();
    w.script("solutions/wrong_answer/a.sh", PRODUCT);
    let rerun = w.run("-v").exits(0).after("rerun: ");
    w.shell(&rerun).exits(1);
    w.script("solutions/wrong_answer/a.sh", SUM);
    w.shell(&rerun).exits(0);
}

#[test]
fn the_rerun_command_of_an_expected_failure_leaves_out_other_wrong_solutions() {
    let w = Workspace::empty();
    w.write("cases/open.in", "1 2\n");
    w.script("solutions/good.sh", SUM);
    w.script("solutions/wrong_answer/a.sh", PRODUCT);
    w.script("solutions/wrong_answer/b.sh", PRODUCT);
    let rerun = w.run("-v").exits(0).after("rerun: ");
    w.shell(&rerun).exits(1);
    w.script("solutions/wrong_answer/a.sh", SUM);
    w.shell(&rerun).exits(0);
}

#[test]
fn a_pipe_gets_no_colour_and_no_progress_bar() {
    let w = failing();
    assert_eq!(w.run("").omits("\x1b").omits("\r").stderr, "");
    w.run("--color always").says("\x1b[");
}

#[test]
fn a_reader_that_has_gone_changes_no_verdict() {
    for arguments in ["", "--format json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = failing().crosscheck(arguments).stdout(writer).output();
        assert_eq!(Said::from(output.unwrap()).exits(1).stderr, "");
    }
}

#[test]
fn a_terminal_gets_a_progress_bar_and_colour_unless_no_color_is_set() {
    if !have(&["script -qec true /dev/null"]) {
        return;
    }
    let mut w = failing();
    w.script("solutions/good.sh", &format!("sleep 0.3; {SUM}"));
    w.set("TERM", "xterm");
    let on_terminal = "script -qec 'stty cols 80 rows 24; crosscheck' /dev/null";
    let green = "\x1b[32m";
    w.shell(on_terminal)
        .exits(1)
        .says("judging sum [")
        .says(green);
    w.set("NO_COLOR", "1");
    w.shell(on_terminal).exits(1).says("AC").omits(green);
}

#[test]
fn a_narrow_terminal_is_never_overrun() {
    let mut w = failing();
    let long = "word ".repeat(30);
    w.case("cases/아주-긴-이름을-가진-테스트-케이스", "\n", &long);
    w.script("solutions/a_rather_long_name_for_a_solution.sh", SUM);
    for columns in [24, 40, 60] {
        w.set("COLUMNS", columns.to_string());
        let said = w.run("").exits(1);
        // A command stays whole, so that it can be copied.
        for line in said.stdout.lines().filter(|line| !line.contains("rerun:")) {
            assert!(line.width() <= columns, "{line:?} in:\n{}", said.stdout);
        }
    }
}

#[test]
fn only_a_long_run_of_equal_lines_is_folded() {
    let w = Workspace::empty();
    w.case("cases/board", "..\n".repeat(8) + &"RG\n".repeat(4), "1\n");
    w.script("solutions/a.sh", "echo 2");
    let said = w.run("").exits(1).says("(7 more)");
    assert_eq!(said.stdout.matches("RG\n").count(), 4);
}
