//! What `doctor` shows.

use super::page::{BAD, BOLD, DIM, GOOD, Line, PLAIN, Page, WARY};
use crate::results::Checkup;
use crate::text::count;
use crate::units::show_size;

const NAME_WIDTH: usize = 12;

pub fn checkup(page: &mut Page, checkup: &Checkup) {
    page.line(0, Line::new(BOLD, "toolchains"));
    for toolchain in &checkup.toolchains {
        let mut head = entry(&toolchain.language, toolchain.found);
        for detail in &toolchain.details {
            let style = if toolchain.found { PLAIN } else { DIM };
            page.sentence(2, head.clone().then(style, detail));
            head = Line::default().padded(head.width());
        }
    }
    page.blank();

    page.sentence(
        0,
        Line::new(BOLD, "sandbox").then(DIM, format!(" ({})", checkup.sandbox)),
    );
    for guard in &checkup.guards {
        let style = if guard.enforced { PLAIN } else { DIM };
        page.sentence(
            2,
            entry(&guard.name, guard.enforced).then(style, &guard.promise),
        );
    }
    let observing = match &checkup.observer_obstacle {
        None => Line::new(
            PLAIN,
            "sees which files a solution looks for, and what it is denied",
        ),
        Some(why) => Line::new(
            DIM,
            format!("{why}; file names are guessed from the source"),
        ),
    };
    page.sentence(
        2,
        entry("observing", checkup.observer_obstacle.is_none()).join(observing),
    );
    if let Some(error) = &checkup.sandbox_error {
        let advice = format!("{error}; for code that you trust, pass --no-sandbox");
        page.sentence(2, Line::new(BAD, "error: ").then(PLAIN, advice));
    }
    page.blank();

    page.line(0, Line::new(BOLD, "memory limit"));
    page.sentence(2, entry("watch", true).then(PLAIN, &checkup.memory));
    if let Some(warning) = &checkup.missing_readings {
        page.sentence(2, entry("readings", false).then(PLAIN, warning));
    }
    let cgroup = match checkup.cgroup {
        true => Line::new(PLAIN, "the kernel holds the limit too"),
        false => Line::new(
            DIM,
            "none is delegated to crosscheck; the watch does without",
        ),
    };
    page.sentence(2, entry("cgroup", checkup.cgroup).join(cgroup));
    let stack = match checkup.largest_stack.map(show_size) {
        None => Line::new(PLAIN, "may grow as large as the memory limit"),
        Some(cap) => Line::new(
            DIM,
            format!("this system caps it at {cap}, so deeper recursion is RE"),
        ),
    };
    page.sentence(
        2,
        entry("full stack", checkup.largest_stack.is_none()).join(stack),
    );
    page.blank();

    let cache = &checkup.cache;
    page.line(0, Line::new(BOLD, "cache"));
    page.whole_line(2, Line::new(PLAIN, &cache.path));
    let (size, most) = (show_size(cache.bytes), show_size(cache.capacity));
    page.paragraph(
        2,
        &format!(
            "{} in {size}, kept under {most}",
            count(cache.builds, "build")
        ),
    );
}

fn entry(name: &str, is_there: bool) -> Line {
    let line = Line::new(PLAIN, format!("{name} ")).padded(NAME_WIDTH);
    match is_there {
        true => line.then(GOOD, "yes  "),
        false => line.then(WARY, "no   "),
    }
}
