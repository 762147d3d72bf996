//! `stress` against the loop that it replaces. docs/internals/performance.md has the methods.
//! Needs Linux, bash, taskset, GNU time, g++ and rustc; other languages, `oj` and `bt` join if they are there.

mod support;

use std::fs;
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;
use support::{MANIFEST, QUIET_OJ, Workspace, is_chosen, medians};

const ROUNDS: usize = 3;
const STRESS_SECONDS: u32 = 5;
const LOOP_SECONDS: u32 = 2;

/// Counts the inputs that it gets through in the time, and prints them with the time.
const LOOP: &str = r#"start=${EPOCHREALTIME/./}; end=$((start + $1 * 1000000))
for ((i = 1; ${EPOCHREALTIME/./} < end; i++)); do
    ./gen $i > in; $2 < in > a; $3 < in > b; cmp -s a b || exit 1
done
echo $((i - 1)) $((${EPOCHREALTIME/./} - start))"#;

/// The same for a tool that prints a line for each input: from the first line to the last.
const COUNT_LINES: &str = r#"{
    read -r; start=${EPOCHREALTIME/./}
    while read -r; do ((++count)); last=${EPOCHREALTIME/./}; done
    echo $count $((last - start))
}"#;

const OJ: &str = r#"PYTHONUNBUFFERED=1 timeout $(($1 + 2)) oj generate-input --hack-expected "$2" --hack-actual "$3" ./gen 1 2>&1 |
grep --line-buffered 'generate input'"#;

/// BAPCtools needs a package. It takes the answer from the first solution, and fuzzes the second.
/// On one core it works only with no threads, and it may not end by itself.
const BT: &str = r#"mkdir -p package/{generators,submissions/accepted,data} && cd package
cp ../gen.cpp generators; cp ../../solutions/* submissions/accepted
echo '{solution: /submissions/accepted/s0.cpp, data: {secret: {data: [random: "gen.cpp {seed}"]}}}' > generators/generators.yaml
TMPDIR=$PWD/.. PYTHONUNBUFFERED=1 timeout -s KILL $(($1 + 20)) bt fuzz -B -j 0 --time $1 submissions/accepted/s1.cpp 2>&1 | grep --line-buffered ': gen.cpp [0-9]'"#;

struct Language {
    name: &'static str,
    /// A command that succeeds if it is installed.
    probe: &'static str,
    /// For the loop: builds `$SOURCE` under `$OUT`, and prints the command that runs it.
    prepare: &'static str,
}

const CPP: Language = Language {
    name: "C++",
    probe: "g++ --version",
    prepare: "g++ -O2 $SOURCE -o $OUT/program && echo $OUT/program",
};
const RUST: Language = Language {
    name: "Rust",
    probe: "rustc --version",
    prepare: "rustc -O --edition=2021 $SOURCE -o $OUT/program && echo $OUT/program",
};
const PYTHON: Language = Language {
    name: "Python",
    probe: "python3 --version",
    // The interpreter itself: a version manager's shim would slow the loop several times over.
    prepare: "echo $(python3 -c 'import sys; print(sys.executable)') $SOURCE",
};
const JAVA: Language = Language {
    name: "Java",
    probe: "javac -version",
    prepare: "javac -d $OUT $SOURCE && echo java -cp $OUT Main",
};
const NODE: Language = Language {
    name: "Node",
    probe: "node --version",
    prepare: "echo $(node -p process.execPath) $SOURCE",
};

/// A problem, a language, and two solutions by their paths in the repository.
type Row = (&'static str, Language, [&'static str; 2]);

macro_rules! sum {
    ($language:ident, $extension:literal) => {
        (
            "sum",
            $language,
            [
                concat!("benches/stress/sum/plain.", $extension),
                concat!("benches/stress/sum/other.", $extension),
            ],
        )
    };
}

const ROWS: [Row; 10] = [
    sum!(CPP, "cpp"),
    sum!(RUST, "rs"),
    sum!(PYTHON, "py"),
    sum!(JAVA, "java"),
    sum!(NODE, "js"),
    (
        "puyo-puyo",
        RUST,
        ["solutions/puyo-puyo/bfs.rs", "solutions/puyo-puyo/dfs.rs"],
    ),
    ("puyo-puyo", PYTHON, ["solutions/puyo-puyo/bfs.py"; 2]),
    ("mooyo-mooyo", CPP, ["solutions/mooyo-mooyo/dfs.cpp"; 2]),
    (
        "mooyo-mooyo",
        RUST,
        [
            "solutions/mooyo-mooyo/bfs.rs",
            "solutions/mooyo-mooyo/dfs.rs",
        ],
    ),
    (
        "mooyo-mooyo",
        PYTHON,
        [
            "solutions/mooyo-mooyo/dfs_compact.py",
            "solutions/mooyo-mooyo/dfs_sink.py",
        ],
    ),
];

fn main() {
    println!("inputs a second on one core, and times the bash loop");
    println!(
        "{:20}{:>8}{:>8}{:>8}{:>20}{:>20}",
        "", "loop", "oj", "bt", "stress, spec", "stress, generator"
    );
    for row in ROWS
        .iter()
        .filter(|row| is_chosen(&format!("table {} {}", row.0, row.1.name)))
    {
        compare(row);
    }
    if is_chosen("large") {
        large();
    }
    if is_chosen("cores") {
        cores();
    }
    if is_chosen("comparer") {
        comparer();
    }
    if is_chosen("memory") {
        memory();
    }
}

/// The row's problem, with its solutions, its spec, and a generator apart from both.
fn workspace_of((problem, _, solutions): &Row) -> (Workspace, [String; 2]) {
    let read = |name: &str| fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).expect(name);
    let workspace = Workspace::new();
    let spec = match *problem {
        "sum" => "benches/stress/sum/input.spec".to_owned(),
        shipped => format!("cases/{shipped}/input.spec"),
    };
    workspace.write("cases/input.spec", read(&spec));
    workspace.write(
        "loop/gen.cpp",
        read(&format!("benches/stress/{problem}/gen.cpp")),
    );
    workspace.write("loop/loop.sh", LOOP);
    workspace.write("loop/oj.sh", format!("{QUIET_OJ}{OJ} | {COUNT_LINES}"));
    workspace.write("loop/bt.sh", format!("{BT} | {COUNT_LINES}"));
    workspace.write("loop/package/problem.yaml", MANIFEST);
    let names = [0, 1].map(|index| {
        let (_, extension) = solutions[index].rsplit_once('.').expect("an extension");
        let name = format!("solutions/s{index}.{extension}");
        workspace.write(&name, read(solutions[index]));
        name
    });
    (workspace, names)
}

fn output(workspace: &Workspace, script: &str) -> Option<String> {
    let output = workspace
        .shell(script)
        .stderr(Stdio::null())
        .output()
        .expect("bash");
    let text = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    output.status.success().then_some(text)
}

#[track_caller]
fn said(workspace: &Workspace, script: &str) -> String {
    output(workspace, script).unwrap_or_else(|| panic!("failed: {script}"))
}

/// Inputs a second, from a script that prints a count and microseconds.
fn rate(workspace: &Workspace, script: &str) -> f64 {
    let text = said(workspace, script);
    let numbers: Vec<f64> = text.split(' ').flat_map(str::parse).collect();
    numbers[0] / numbers[1] * 1e6
}

/// Every solution must have stayed resident, or the figure would be of something else.
fn stress_rate(workspace: &Workspace, cores: &str, flags: &str) -> f64 {
    let script = format!(
        "taskset -c {cores} $CROSSCHECK stress --time {STRESS_SECONDS}s --format json {flags}"
    );
    let report: Value = serde_json::from_str(&said(workspace, &script)).expect("JSON");
    let problem = &report["problems"][0];
    let mut solutions = problem["solutions"].as_array().into_iter().flatten();
    assert!(
        solutions.all(|solution| solution["mode"] == "resident"),
        "{problem}"
    );
    let number = |field: &str| problem[field].as_f64().expect("a number");
    number("inputs") / number("seconds")
}

fn compare(row: &Row) {
    let (problem, language, _) = row;
    let (workspace, names) = workspace_of(row);
    let title = format!("{problem}, {}", language.name);
    if output(&workspace, language.probe).is_none() {
        return println!("{title:20}  `{}` fails", language.probe);
    }
    said(&workspace, "cd loop && g++ -O2 gen.cpp -o gen");
    let [first, second] = names.map(|name| {
        let setting = format!("cd loop && SOURCE=../{name} OUT=$(mktemp -d -p .)");
        said(&workspace, &format!("{setting} && {}", language.prepare))
    });
    let bash = format!("cd loop && taskset -c 0 bash loop.sh {LOOP_SECONDS} '{first}' '{second}'");
    let oj = format!("cd loop && taskset -c 0 bash oj.sh {LOOP_SECONDS} '{first}' '{second}'");
    let bt = format!("cd loop && taskset -c 0 bash bt.sh {LOOP_SECONDS}");
    let has = |tool: &str| output(&workspace, &format!("command -v {tool}")).is_some();
    // BAPCtools chooses its own interpreters, so only C++ compares like with like.
    let rivals = [
        (oj, has("oj")),
        (bt, has("bt") && language.name == CPP.name),
    ];
    let [bash, oj, bt, spec, generator] = medians(ROUNDS, || {
        let [oj, bt] = (rivals.each_ref()).map(|(script, is_there)| match is_there {
            true => rate(&workspace, script),
            false => f64::NAN,
        });
        [
            rate(&workspace, &bash),
            oj,
            bt,
            stress_rate(&workspace, "0", "-j 1"),
            stress_rate(&workspace, "0", "-j 1 --gen loop/gen.cpp"),
        ]
    });
    let [oj, bt] = [oj, bt].map(|rate| format!("{rate:.1}").replace("NaN", "-"));
    let [spec, generator] =
        [spec, generator].map(|rate| format!("{rate:.0} ({:.0}x)", rate / bash));
    println!("{title:20}{bash:8.1}{oj:>8}{bt:>8}{spec:>20}{generator:>20}");
}

/// Every input has 100,000 numbers.
fn large() {
    let (workspace, [first, second]) = workspace_of(&ROWS[0]);
    workspace.write("cases/input.spec", "n: int(1e5, 1e5)\nints(n, 1, 1e9)\n");
    workspace.write("loop/gen.cpp", include_str!("stress/sum/large_gen.cpp"));
    let builds = [
        ("gen.cpp", "gen"),
        (&format!("../{first}"), "first"),
        (&format!("../{second}"), "second"),
    ];
    for (source, program) in builds {
        said(
            &workspace,
            &format!("cd loop && g++ -O2 {source} -o {program}"),
        );
    }
    let bash = format!("cd loop && taskset -c 0 bash loop.sh {LOOP_SECONDS} ./first ./second");
    let [bash, stress] = medians(ROUNDS, || {
        [
            rate(&workspace, &bash),
            stress_rate(&workspace, "0", "-j 1"),
        ]
    });
    println!(
        "100,000 numbers: {stress:.1} a second, {:.2}x the loop",
        stress / bash
    );
}

fn cores() {
    for row in &ROWS[..3] {
        let (workspace, _) = workspace_of(row);
        let [one, two] = medians(ROUNDS, || {
            [("0", "-j 1"), ("0,1", "-j 2")]
                .map(|(cores, jobs)| stress_rate(&workspace, cores, jobs))
        });
        println!(
            "two cores, {}: {two:.0} a second, {:.2}x one core",
            row.1.name,
            two / one
        );
    }
}

/// Outputs that differ in their bytes, so that the comparer has to read each.
fn comparer() {
    let [(plain, _), (compared, [_, other])] = [(); 2].map(|()| workspace_of(&ROWS[0]));
    let source = fs::read_to_string(compared.path(&other)).expect("a source");
    compared.write(&other, source.replace("%lld\\n", "%lld.0\\n"));
    compared.write("cases/problem.toml", "checker = 'rcmp6'");
    let [plain, compared] = medians(ROUNDS, || {
        [&plain, &compared].map(|it| stress_rate(it, "0", "-j 1"))
    });
    println!(
        "with rcmp6 on every input: {compared:.0} a second, {:.0}% of plain",
        100.0 * compared / plain
    );
}

fn memory() {
    let (workspace, _) = workspace_of(&ROWS[0]);
    said(&workspace, "$CROSSCHECK stress --count 10");
    for count in [1_000_000, 10_000_000] {
        let script = format!(
            "/usr/bin/time -f %M -o peak $CROSSCHECK stress --count {count} > /dev/null && cat peak"
        );
        let kb: f64 = said(&workspace, &script).parse().expect("a size");
        println!("largest process over {count} inputs: {:.1} MB", kb / 1024.0);
    }
}
