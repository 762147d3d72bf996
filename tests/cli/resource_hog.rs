//! A solution that uses as much of the machine as each case tells it to.

use crate::support::Workspace;

/// The workspace for rows such as `("at-once 200", "MLE")`, and their verdicts in order.
pub fn resource_hog(rows: &[(&str, &str)]) -> (Workspace, String) {
    let w = Workspace::empty();
    w.write("solutions/greedy.c", include_str!("programs/greedy.c"));
    for (number, (way, _)) in rows.iter().enumerate() {
        w.case(&format!("cases/{number} {way}"), format!("{way}\n"), "ok\n");
    }
    let verdicts: Vec<&str> = rows.iter().map(|(_, verdict)| *verdict).collect();
    (w, verdicts.join(" "))
}
