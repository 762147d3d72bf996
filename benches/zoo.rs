//! How many common mistakes `stress` finds, and how far it shrinks them, beside uniform generation.
//!
//! Each folder of `zoo/` is a problem: `input.spec`, the reference `right.c`, and the mistakes.
//! A mistake's smallest known witness is `NAME.in`, or what `NAME.witness.py` prints. For a mistake
//! that is only too slow, the witness has a margin over the time limit, so it is not the smallest.
//!
//! `cargo bench --bench zoo -- puyo maze/rows_wrap` chooses entries. `ZOO_SEEDS=N` tries seeds
//! 1 to N, `ZOO_FRESH=0` skips the run without workers, `ZOO_BLIND=0` the run without feedback, and
//! `ZOO_UNIFORM=0` the baseline.

mod support;

use std::path::Path;
use std::process::{Command, Output};
use std::{env, fmt, fs};

use serde_json::Value;
use support::{Workspace, is_chosen, sorted_entries};

const SEARCH_SECONDS: f64 = 10.0;
/// A counterexample is well shrunk when it is at most this many times the witness's size.
const SHRUNK_RATIO: f64 = 1.25;

fn main() {
    let seeds: u64 = env::var("ZOO_SEEDS").map_or(1, |n| n.parse().expect("a number in ZOO_SEEDS"));
    let mut generators = vec![Generator::new("default", "")];
    if !env::var("ZOO_FRESH").is_ok_and(|value| value == "0") {
        generators.push(Generator::new("fresh", "--mode fresh"));
    }
    if !env::var("ZOO_BLIND").is_ok_and(|value| value == "0") {
        generators.push(Generator::new("blind", "--no-feedback"));
    }
    if !env::var("ZOO_UNIFORM").is_ok_and(|value| value == "0") {
        generators.push(Generator::new("uniform", "--uniform"));
    }

    for folder in sorted_entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/zoo")) {
        if !folder.join("input.spec").is_file() {
            continue;
        }
        let problem = Problem::stage(&folder);
        for mistake in &problem.mistakes {
            let name = format!("{}/{mistake}", file_name(&folder));
            if !is_chosen(&name) {
                continue;
            }
            let witness_size = problem.prove_witness(mistake);
            for seed in 1..=seeds {
                let mut line = format!("{name:<38} seed {seed}");
                for generator in &mut generators {
                    let hunt = problem.hunt(mistake, seed, generator.flag, witness_size);
                    line += &format!(" | {} {hunt}", generator.name);
                    generator.hunts.push(hunt);
                }
                println!("{}", line.trim_end());
            }
        }
    }

    println!();
    let found = format!("found within {SEARCH_SECONDS} s");
    print_total(&found, &generators, Hunt::is_found);
    let shrunk = format!("shrunk to within {SHRUNK_RATIO} times the witness");
    print_total(&shrunk, &generators, Hunt::is_well_shrunk);
}

fn print_total(title: &str, generators: &[Generator], counts: fn(&Hunt) -> bool) {
    let mut line = format!("{title:<45}");
    for Generator { name, hunts, .. } in generators {
        let count = hunts.iter().filter(|hunt| counts(hunt)).count();
        let percent = 100.0 * count as f64 / hunts.len().max(1) as f64;
        line += &format!(" | {name} {percent:5.1}% ({count} of {})", hunts.len());
    }
    println!("{line}");
}

/// A way to generate inputs, and how it has done so far.
struct Generator {
    name: &'static str,
    flag: &'static str,
    hunts: Vec<Hunt>,
}

impl Generator {
    fn new(name: &'static str, flag: &'static str) -> Self {
        let hunts = Vec::new();
        Self { name, flag, hunts }
    }
}

/// One run of `stress` against one mistake.
struct Hunt {
    seconds: f64,
    inputs: u64,
    shrunk_size: Option<usize>,
    witness_size: usize,
}

impl Hunt {
    fn is_found(&self) -> bool {
        self.shrunk_size.is_some() && self.seconds <= SEARCH_SECONDS
    }

    fn is_well_shrunk(&self) -> bool {
        let limit = SHRUNK_RATIO * self.witness_size as f64;
        self.is_found() && self.shrunk_size.is_some_and(|size| size as f64 <= limit)
    }
}

impl fmt::Display for Hunt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let outcome = if self.is_found() { "found" } else { "MISSED" };
        let size = self.shrunk_size.map_or("-".into(), |size| size.to_string());
        write!(
            f,
            "{outcome:<6} {:5.2} s {:>7} inputs",
            self.seconds, self.inputs
        )?;
        write!(f, " {size:>7} / {:<6}", self.witness_size)
    }
}

/// A folder of the zoo, copied into a workspace of its own.
struct Problem {
    workspace: Workspace,
    /// It has the witnesses too. A search would take them for cases, and start from them.
    with_witnesses: Workspace,
    mistakes: Vec<String>,
    /// Set for a falling board of fixed dimensions, whose size is its number of filled cells.
    empty_cell: Option<char>,
}

impl Problem {
    fn stage(folder: &Path) -> Self {
        let (workspace, with_witnesses) = (Workspace::new(), Workspace::new());
        let mut mistakes = Vec::new();
        for path in sorted_entries(folder).iter().filter(|path| path.is_file()) {
            let name = file_name(path);
            let text = fs::read(path).expect("a readable file");
            with_witnesses.write(name, &text);
            if !name.ends_with(".in") {
                workspace.write(name, &text);
            }
            let is_program = [".c", ".cpp", ".py"].iter().any(|end| name.ends_with(end));
            if is_program && name != "right.c" && !name.ends_with(".witness.py") {
                mistakes.push(name.to_owned());
            }
        }
        let spec = fs::read_to_string(folder.join("input.spec")).expect("a readable spec");
        let empty_cell = spec.lines().find_map(empty_cell_of_fixed_board);
        Self {
            workspace,
            with_witnesses,
            mistakes,
            empty_cell,
        }
    }

    /// Checks that the witness is legal and breaks the mistake alone, and gives its size.
    fn prove_witness(&self, mistake: &str) -> usize {
        let workspace = &self.with_witnesses;
        let (stem, _) = mistake.rsplit_once('.').expect("an extension");
        let witness = fs::read_to_string(workspace.path(&format!("{stem}.in")))
            .unwrap_or_else(|_| printed_by(&workspace.path(&format!("{stem}.witness.py"))));
        let cases = format!("witnesses/{stem}");
        workspace.write(&format!("{cases}/witness.in"), &witness);

        Self::crosscheck(
            workspace,
            &format!("validate --spec input.spec {cases}/witness.in"),
            &[0],
        );
        let run = format!("run {} --cases {cases}", shared_arguments(mistake));
        let report = first_problem(&Self::crosscheck(workspace, &run, &[1]));
        let results = report["results"].as_array().expect("results");
        assert!(
            results.iter().all(|result| {
                let verdict = result["verdict"].as_str().expect("a verdict");
                if names(&result["solution"], mistake) {
                    matches!(verdict, "DIFFER" | "WA" | "RE" | "TLE" | "MLE")
                } else {
                    matches!(verdict, "AGREE" | "RAN" | "AC")
                }
            }),
            "the witness must break {mistake} alone: {report}"
        );
        self.size(&witness, witness.len())
    }

    fn hunt(&self, mistake: &str, seed: u64, flag: &str, witness_size: usize) -> Hunt {
        let stress = format!(
            "stress {} --spec input.spec --seed {seed} --time {SEARCH_SECONDS}s --no-save {flag}",
            shared_arguments(mistake)
        );
        // Exit code 2 with a report is a miss: a slow reference may finish no input at all.
        let report = first_problem(&Self::crosscheck(&self.workspace, &stress, &[0, 1, 2]));
        let failure = &report["failures"][0];
        let blames_mistake = failure["solutions"]
            .as_array()
            .is_some_and(|solutions| solutions.iter().any(|name| names(name, mistake)));
        if !failure.is_null() && !blames_mistake {
            eprintln!("{stress}: blamed {}", failure["solutions"]);
        }
        Hunt {
            seconds: report["seconds"].as_f64().expect("seconds"),
            inputs: report["inputs"].as_u64().expect("inputs"),
            shrunk_size: blames_mistake.then(|| {
                let bytes = failure["input_bytes"].as_u64().expect("input_bytes");
                self.size(failure["input"].as_str().expect("an input"), bytes as usize)
            }),
            witness_size,
        }
    }

    /// `bytes` is the input's true length: a report cuts the text of a long one.
    fn size(&self, input: &str, bytes: usize) -> usize {
        self.empty_cell.map_or(bytes, |empty| {
            input
                .chars()
                .filter(|&cell| cell != empty && !cell.is_whitespace())
                .count()
        })
    }

    fn crosscheck(workspace: &Workspace, arguments: &str, exit_codes: &[i32]) -> Output {
        let script = format!("\"$CROSSCHECK\" {arguments}");
        let output = workspace.shell(&script).output().expect("bash");
        assert!(
            output
                .status
                .code()
                .is_some_and(|code| exit_codes.contains(&code)),
            "crosscheck {arguments}: {}\n{}{}",
            output.status,
            String::from_utf8_lossy(&output.stdout),
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }
}

fn shared_arguments(mistake: &str) -> String {
    format!("right.c {mistake} --reference right.c --time-limit 1s --format json")
}

fn first_problem(output: &Output) -> Value {
    let mut report: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let problem = report.pointer_mut("/problems/0").map(Value::take);
    problem.unwrap_or_else(|| panic!("no report: {}", String::from_utf8_lossy(&output.stderr)))
}

fn names(solution: &Value, file: &str) -> bool {
    solution
        .as_str()
        .is_some_and(|name| Path::new(name).ends_with(file))
}

/// The `c` of a spec line such as `grid(12, 6, "…", fall = "c")`.
fn empty_cell_of_fixed_board(line: &str) -> Option<char> {
    let (before, after) = line.strip_prefix("grid(")?.split_once("fall = \"")?;
    let mut dimensions = before.split(',').take(2);
    let is_fixed = dimensions.all(|length| length.trim().parse::<usize>().is_ok());
    after.chars().next().filter(|_| is_fixed)
}

fn printed_by(script: &Path) -> String {
    let output = Command::new("python3")
        .arg(script)
        .output()
        .expect("python3");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).expect("a witness in UTF-8")
}

fn file_name(path: &Path) -> &str {
    path.file_name()
        .and_then(|name| name.to_str())
        .expect("a name in UTF-8")
}
