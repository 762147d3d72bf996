//! How often `stress` and `gen` make legal inputs for other people's problems and mistakes.
//!
//! `cargo bench --bench collection -- DIR` reads a folder of problems in crosscheck's own layout:
//!
//! ```text
//! cases/P/NAME.in, NAME.out     the samples
//! cases/P/validator             optional: an executable that exits with 0 on a legal input
//! cases/P/statement.EXT         optional: the page, as txt, md, html or tex
//! cases/P/several-answers       optional: marks a problem with several right answers
//! solutions/P/accepted/main.*   the accepted solution that crosscheck is given
//! solutions/P/accepted/*        further accepted solutions; the first is used for false alarms
//! solutions/P/wrong_answer/*    the first is the wrong solution; it passes the samples
//! ```
//!
//! crosscheck sees only the samples and one or two sources, under neutral names; with `--statement`,
//! it sees the statement too. The part `samples` gives it the statement alone, and the part
//! `alone` one solution at a time. An input is legal
//! if the validator accepts it or, with no validator, if all accepted solutions agree on it.
//! A problem is left out of a figure only if it lacks the files for it. Refusals and time-outs are
//! misses.

mod alone;
mod figures;
mod measure;
mod problem;
mod samples;
mod stage;
#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;
use std::{env, fs, path, thread};

use clap::Parser;

use measure::{Measurement, Part};
use problem::Problem;
use stage::Crosscheck;

/// Measures crosscheck on a folder of problems.
#[derive(Parser)]
struct Options {
    /// A folder with `cases/` and `solutions/`
    dir: Option<PathBuf>,
    /// Keep a file for each problem here, and do not measure again what is already there
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Measure only these parts [default: all but samples and alone]
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// Give crosscheck each problem's statement, and leave out the problems that have none
    #[arg(long)]
    statement: bool,
    /// Measure only these problems
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    problems: Vec<String>,
    /// Measure only the first N problems, in the order of a hash of their names
    #[arg(long, value_name = "N")]
    first: Option<usize>,
    /// How long each search may take, such as 2s or 500ms
    #[arg(long, default_value = "10s", value_parser = parse_time)]
    time: Duration,
    /// Problems to measure at once, each on one core
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: u16,
    /// The crosscheck to measure
    #[arg(long, default_value = support::CROSSCHECK, value_name = "PATH")]
    binary: PathBuf,
    /// `cargo bench` passes this to every benchmark.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

fn main() {
    let options = Options::parse();
    let Some(dir) = &options.dir else {
        println!("collection: skipped; name a folder of problems after `--`");
        return;
    };
    let problems = choose_problems(&absolute(dir), &options);
    let parts = Vec::from_iter(Part::ALL.into_iter().filter(
        |part| match options.only.is_empty() {
            true => ![Part::Samples, Part::Alone].contains(part),
            false => options.only.contains(part),
        },
    ));
    let scratch = support::Workspace::new();
    let results = options.results.clone();
    let results = results.unwrap_or_else(|| scratch.path("results"));
    fs::create_dir_all(&results).expect("a writable folder for the results");
    let cache = env::var_os("CROSSCHECK_CACHE").map_or(scratch.path("cache"), PathBuf::from);
    let crosscheck = Crosscheck {
        binary: fs::canonicalize(&options.binary).expect("a file at --binary"),
        cache: absolute(&cache),
        search_time: options.time,
        gets_statement: options.statement,
    };

    let waiting = Mutex::new(problems.iter());
    let next = || waiting.lock().expect("an unpoisoned lock").next();
    let work = || {
        let problems = std::iter::from_fn(next);
        Vec::from_iter(problems.flat_map(|problem| resume(problem, &parts, &results, &crosscheck)))
    };
    let measurements: Vec<(Part, Measurement)> = thread::scope(|scope| {
        let threads = Vec::from_iter((0..options.jobs).map(|_| scope.spawn(work)));
        let finished = threads.into_iter().map(|thread| thread.join());
        finished
            .flat_map(|measured| measured.expect("a finished thread"))
            .collect()
    });

    println!("\n{} problems", problems.len());
    for part in parts {
        let of_part = measurements.iter().filter(|(other, _)| *other == part);
        figures::print(part, &Vec::from_iter(of_part.map(|(_, one)| one)));
    }
}

fn choose_problems(dir: &Path, options: &Options) -> Vec<Problem> {
    let mut problems = Problem::read_all(dir);
    assert!(!problems.is_empty(), "no problems in {}", dir.display());
    for name in &options.problems {
        let is_known = problems.iter().any(|problem| problem.name == *name);
        assert!(is_known, "no problem named {name}");
    }
    if !options.problems.is_empty() {
        problems.retain(|problem| options.problems.contains(&problem.name));
    }
    problems.retain(|problem| !options.statement || problem.statement.is_some());
    // Names often follow age or difficulty, so the first few by name would not be a fair sample.
    problems.sort_by_cached_key(|problem| *blake3::hash(problem.name.as_bytes()).as_bytes());
    problems.truncate(options.first.unwrap_or(usize::MAX));
    problems
}

/// Measures the parts that the problem's result file lacks, and prints a line for each miss.
fn resume(
    problem: &Problem,
    parts: &[Part],
    results: &Path,
    crosscheck: &Crosscheck,
) -> Vec<(Part, Measurement)> {
    let file = results.join(format!("{}.json", problem.name));
    // A file that an interruption left unfinished does not parse, and is measured again.
    let mut saved: BTreeMap<Part, Measurement> = fs::read(&file)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    for &part in parts {
        if !saved.contains_key(&part)
            && let Some(measurement) = part.measure(problem, crosscheck)
        {
            saved.insert(part, measurement);
            let json = serde_json::to_vec_pretty(&saved).expect("plain data");
            fs::write(&file, json).expect("a writable result file");
        }
        if let Some(measurement) = saved.get(&part) {
            figures::print_miss(part, &problem.name, measurement);
        }
    }
    saved.into_iter().collect()
}

fn parse_time(text: &str) -> Result<Duration, String> {
    let (number, unit) = match text.strip_suffix("ms") {
        Some(number) => (number, 0.001),
        None => (text.strip_suffix('s').unwrap_or(text), 1.0),
    };
    let number: f64 = number.parse().map_err(|_| "write it as 2s or 500ms")?;
    Duration::try_from_secs_f64(number * unit).map_err(|error| error.to_string())
}

fn absolute(path: &Path) -> PathBuf {
    path::absolute(path).expect("a path that is not empty")
}
