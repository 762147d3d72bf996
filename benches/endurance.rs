//! The endurance tests at full size. It panics at the first wrong verdict or leftover.

// The tests' helpers, of which this needs a part.
#![allow(dead_code, unused_macros, unused_imports)]

#[path = "support/mod.rs"]
mod bench;
#[path = "../tests/cli/endurance_checks.rs"]
mod endurance_checks;
#[path = "../tests/cli/processes.rs"]
mod processes;
#[path = "../tests/cli/resource_hog.rs"]
mod resource_hog;
#[path = "../tests/cli/support.rs"]
mod support;

use std::time::Instant;

fn main() {
    let parts: [(&str, &str, fn()); 3] = [
        (
            "jobs",
            "the same verdicts in 20 runs at each of -j 1, 2 and 8",
            || endurance_checks::verdicts_do_not_depend_on_jobs(20),
        ),
        ("leaks", "nothing left by 100,000 runs", || {
            endurance_checks::nothing_leaks(10_000, 10)
        }),
        (
            "kills",
            "nothing left, and a right next run, after 200 kills",
            || endurance_checks::being_killed_does_no_harm(200),
        ),
    ];
    for (name, claim, check) in parts.into_iter().filter(|part| bench::is_chosen(part.0)) {
        let started = Instant::now();
        check();
        println!("{name}: {claim} ({:.0} s)", started.elapsed().as_secs_f64());
    }
}
