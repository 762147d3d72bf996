//! Keeps the manual true: the guide's commands, the README's picture, and every link.
//!
//! Each page of the guide is followed from top to bottom, in an empty folder.
//!
//! - A block that comes after a line ending in "`NAME`:" is written to the file of that name.
//! - In a `console` block, each line that starts with `$ ` is run, and must print the lines under it.
//! - `crosscheck watch` stays open. A block with no command shows what it prints after a save.
//! - Times, memory, rates and the width of spaces may differ. A line `…` stands for any lines.
//!
//! `UPDATE_GUIDE=1 cargo test --test cli guide::` writes the real output into the pages, and draws
//! the picture again.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use similar::{Algorithm, DiffTag, TextDiff, capture_diff_slices};
use walkdir::WalkDir;

use crate::support::{IS_GUARDED, Said, Workspace, have, skip};
use crate::watch::Watching;

const LEFT_OUT: &str = "…";

/// A fenced block, with the file name that ends the paragraph before it, if there is one.
static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?ms)(?:`(?<file>[^`\s]+)`:\n\n)?^```(?<language>\w*)\n(?<body>.*?)^```$").unwrap()
});

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Fails unless the file holds `real`. Under `UPDATE_GUIDE`, it writes that instead.
fn check_or_update(file: &Path, real: &str) {
    let stored = fs::read_to_string(file).unwrap_or_default();
    if stored == real {
        return;
    }
    assert!(
        std::env::var_os("UPDATE_GUIDE").is_some(),
        "{} is out of date. Run this test with UPDATE_GUIDE=1 to update it.\n{}",
        file.display(),
        TextDiff::from_lines(stored.as_str(), real).unified_diff()
    );
    fs::write(file, real).unwrap();
}

/// The line without what changes from run to run.
fn without_measurements(line: &str) -> String {
    static MEASUREMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b\d[\d.,]*(ms|s| [KMG]B| a second)\b").unwrap());

    // Limits look like measurements, but they are settings.
    let (measured, limits) = line.split_once(", limits ").unwrap_or((line, ""));
    let measured = MEASUREMENT.replace_all(measured, "#");
    let words = measured.split_whitespace().chain(limits.split_whitespace());
    Vec::from_iter(words).join(" ")
}

fn is_match(shown: &[String], real: &[String]) -> bool {
    match shown.split_first() {
        None => real.is_empty(),
        Some((first, rest)) if first == LEFT_OUT => {
            (0..=real.len()).any(|skipped| is_match(rest, &real[skipped..]))
        }
        Some((first, rest)) => real.first() == Some(first) && is_match(rest, &real[1..]),
    }
}

/// `shown`, with real lines in place of those that are wrong.
fn corrected(shown: &[&str], real: &str) -> String {
    let real = Vec::from_iter(real.lines());
    let comparable = |lines: &[&str]| Vec::from_iter(lines.iter().map(|l| without_measurements(l)));
    let (old, new) = (comparable(shown), comparable(&real));

    let mut lines = Vec::new();
    if is_match(&old, &new) {
        lines.extend(shown);
    } else {
        for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (tag, old, new) = change.as_tag_tuple();
            let is_kept = tag == DiffTag::Equal || shown[old.clone()] == [LEFT_OUT];
            lines.extend(if is_kept { &shown[old] } else { &real[new] });
        }
    }
    (lines.iter().map(|line: &&str| format!("{line}\n"))).collect()
}

/// The terminal of somebody who follows a page.
struct Terminal {
    // This is dropped first, so that `watch` ends before its folder is removed.
    watching: Option<Watching>,
    workspace: Workspace,
    folder: PathBuf,
    exit_code: i32,
}

impl Terminal {
    fn new() -> Self {
        Self {
            watching: None,
            workspace: Workspace::empty(),
            folder: PathBuf::new(),
            exit_code: 0,
        }
    }

    /// Saves by renaming, so that `watch` never sees half a file.
    fn save(&self, name: &str, text: &str) {
        let file = self.workspace.path(self.folder.join(name));
        let draft = self.workspace.beside("draft");
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&draft, text).unwrap();
        fs::rename(draft, file).unwrap();
    }

    fn run(&mut self, command: &str) -> String {
        self.watching = None;
        if let Some(folder) = command.strip_prefix("cd ") {
            self.folder.push(folder);
            return String::new();
        }
        if let Some(arguments) = command.strip_prefix("crosscheck watch") {
            self.watching = Some(Watching::start(&self.workspace, arguments));
            return self.next_round();
        }

        // The first part gives `echo $?` the exit code of the command before.
        let script = format!("exec 2>&1; (exit {}); {command}", self.exit_code);
        let mut shell = self.workspace.command("sh");
        shell.current_dir(self.workspace.path(&self.folder));
        let output = shell.args(["-c", &script]).output().unwrap();
        self.exit_code = output.status.code().unwrap();
        Said::from(output).stdout
    }

    fn next_round(&self) -> String {
        let watching = self.watching.as_ref().expect("a block starts with `$ `");
        watching.until("watching for a save")
    }

    /// Runs a `console` block, and returns it as it should be.
    fn replay(&mut self, block: &str) -> String {
        let lines = Vec::from_iter(block.lines());
        let steps = lines.chunk_by(|_, next| !next.starts_with("$ "));
        (steps.map(|step| match step[0].strip_prefix("$ ") {
            Some(command) => format!("$ {command}\n{}", corrected(&step[1..], &self.run(command))),
            None => corrected(step, &self.next_round()),
        }))
        .collect()
    }
}

/// Follows the page, and returns it as it should be.
fn followed(page: &str) -> String {
    let mut terminal = Terminal::new();
    let real = BLOCK.replace_all(page, |block: &Captures| {
        let (whole, body) = (block.get(0).unwrap(), block.name("body").unwrap());
        if &block["language"] == "console" {
            let opening = &page[whole.start()..body.start()];
            return format!("{opening}{}```", terminal.replay(body.as_str()));
        }
        if let Some(file) = block.name("file") {
            terminal.save(file.as_str(), body.as_str());
        }
        whole.as_str().to_owned()
    });
    real.into_owned()
}

fn can_follow_the_manual() -> bool {
    if !IS_GUARDED {
        skip("without the sandbox, each run prints a warning that the manual does not show");
    }
    IS_GUARDED && have(&["command -v python3"])
}

#[test]
fn the_guide_shows_what_its_commands_print() {
    if !can_follow_the_manual() {
        return;
    }
    let pages = pages_in("docs/guide");
    assert!(pages.len() >= 4, "{pages:?}");
    std::thread::scope(|scope| {
        for file in &pages {
            scope.spawn(move || {
                let page = fs::read_to_string(file).unwrap();
                assert!(page.contains("```console\n$ "), "{file:?} runs nothing");
                check_or_update(file, &followed(&page));
            });
        }
    });
}

#[test]
fn only_measurements_and_left_out_lines_may_differ() {
    let page = |shown: &str| {
        let printed = "AC 12ms 3.5 MB\n1 case, limits 2s\n7 inputs (1,200 a second)\n";
        format!("Save `a`:\n\n```\n{printed}```\n\n```console\n$ cat a\n{shown}```\n")
    };
    for right in [
        "AC  0.4s 900 KB\n…\n",
        "…\n7 inputs (35 a second)\n",
        "…\n1 case, limits 2s\n…\n",
    ] {
        assert_eq!(followed(&page(right)), page(right));
    }
    for wrong in [
        "",
        "AC 12ms 3.5 MB\n",
        "WA 12ms 3.5 MB\n…\n",
        "…\n1 case, limits 1s\n…\n",
        "…\n8 inputs (1,200 a second)\n",
        "…\n7 inputs (1,200 a second)\nok\n",
    ] {
        let updated = followed(&page(wrong));
        assert_ne!(updated, page(wrong));
        assert_eq!(followed(&updated), updated);
    }
}

#[test]
fn the_picture_shows_a_real_run() {
    if !can_follow_the_manual() {
        return;
    }
    let mut terminal = Terminal::new();
    terminal.run("cd puyo");
    for (name, source) in [
        (
            "mine.py",
            "solutions/puyo-puyo/wrong_answer/count_groups.py",
        ),
        ("theirs.py", "solutions/puyo-puyo/bfs.py"),
        ("sample.in", "cases/puyo-puyo/sample.in"),
    ] {
        terminal.save(name, &fs::read_to_string(in_repository(source)).unwrap());
    }
    terminal.workspace.set("CLICOLOR_FORCE", "1");

    let command = "crosscheck stress mine.py theirs.py --seed 1 -j 1";
    let screen = format!("\x1b[1m$ {command}\x1b[0m\n{}", terminal.run(command));
    assert_eq!(terminal.exit_code, 1, "{screen}");

    let style = anstyle_svg::Term::new().palette(anstyle_svg::WIN10_CONSOLE);
    // The crate's dim text and its red are too dark to read on black.
    let picture = (style.render_svg(&screen))
        .replace("opacity: 0.4", "opacity: 0.7")
        .replace("#C50F1F", "#FF6B6B");
    check_or_update(&in_repository("docs/stress.svg"), &picture);
}

fn pages_in(folder: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(in_repository(folder)).into_iter();
    let files = entries.map(|entry| entry.unwrap().into_path());
    (files.filter(|file| file.extension().is_some_and(|end| end == "md"))).collect()
}

fn without_blocks(page: &Path) -> String {
    let text = fs::read_to_string(page).unwrap();
    BLOCK.replace_all(&text, "").into_owned()
}

/// Whether GitHub gives one of the page's headings this anchor.
fn has_anchor(page: &Path, anchor: &str) -> bool {
    let text = without_blocks(page);
    let mut headings = text.lines().filter(|line| line.starts_with('#'));
    headings.any(|heading| {
        let title = heading.trim_start_matches('#').trim().to_lowercase();
        let words = title.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
        words.replace(' ', "-") == anchor
    })
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let link = Regex::new(r"\]\(([^)#]*)(?:#([^)]*))?\)").unwrap();
    let mut pages = pages_in("docs");
    pages.push(in_repository("README.md"));

    let (mut count, mut broken) = (0, Vec::new());
    for page in &pages {
        for found in link.captures_iter(&without_blocks(page)) {
            let target = match &found[1] {
                address if address.contains("://") => continue,
                "" => page.clone(),
                path => page.parent().unwrap().join(path),
            };
            let anchor = found.get(2).map(|anchor| anchor.as_str());
            if !target.is_file() || anchor.is_some_and(|anchor| !has_anchor(&target, anchor)) {
                broken.push(format!("{}: {}", page.display(), &found[0]));
            }
            count += 1;
        }
    }
    assert!(count > pages.len(), "only {count} links were found");
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}
