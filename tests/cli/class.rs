//! The reports for many solutions of one problem.

use crate::browser::Browser;
use crate::support::{PRODUCT, SUM, Workspace, need};

/// Every third student is right, and the others make one of two mistakes.
fn class(students: usize) -> Workspace {
    let w = Workspace::empty();
    w.case("cases/equal", "2 2\n", "4\n");
    w.case("cases/unequal", "2 3\n", "5\n");
    for number in 0..students {
        let body = [SUM, PRODUCT, "exit 1"][number % 3];
        w.script(
            format!("solutions/student_with_a_long_name_{number:03}.sh"),
            body,
        );
    }
    w
}

#[test]
fn csv_has_a_row_for_each_solution_and_no_formula() {
    let w = class(2);
    w.script("solutions/=SUM(1,2).sh", SUM);
    let said = w.run("run --format csv").exits(1);
    let rows = Vec::from_iter(said.stdout.lines());
    assert!(rows[0].starts_with("problem,solution,passed,cases,score,best_score,verdict,"));
    assert_eq!(rows.len(), 4);
    said.says(",\"'=SUM(1,2).sh\",2,2,2,2,AC,")
        .says("_001.sh,1,2,1,2,WA,");
    w.run("stress --format csv").exits(2).says("invalid value");
}

#[test]
fn solutions_that_fail_alike_are_shown_once() {
    let w = class(9);
    let said = w.run("run").exits(1);
    assert_eq!(said.stdout.matches("rerun:").count(), 2);
    said.says("2 more fail in the same way on the same cases: student_with_a_long_name_004.sh, student_with_a_long_name_007.sh");
    assert_eq!(w.run("run -v").stdout.matches("rerun:").count(), 6);
}

#[test]
fn the_page_gives_each_of_many_solutions_a_row() {
    need!("chromium");
    let w = class(30);
    w.run("run --html page.html").exits(1);
    let mut browser = Browser::start();
    browser.open(&w.path("page.html"));
    let rows = browser.texts(".matrix tbody th");
    assert_eq!(
        (rows.len(), &*rows[10]),
        (30, "student_with_a_long_name_001.sh1/2")
    );
    let is_cut = "[...document.querySelectorAll('.matrix th span')].some((it) => it.scrollWidth > it.clientWidth)";
    assert_eq!(browser.value(is_cut), false);
    assert_eq!(browser.texts(".exhibits li").len(), 2);
    browser.click("[href='#p1-2-2']");
    assert_eq!(browser.texts("#panel h3").len(), 1);
    browser.press("ArrowDown");
    assert_eq!(
        browser.texts("#panel h3"),
        ["WA student_with_a_long_name_004.sh on unequal"]
    );
    browser.value("(names.value = '_02 unequal', tools.dispatchEvent(new Event('input')))");
    assert_eq!(browser.texts(".matrix td").len(), 10);
    assert_eq!(browser.texts("#shown"), ["10 of 30 solutions"]);
    assert!(browser.complaints.is_empty());
}
