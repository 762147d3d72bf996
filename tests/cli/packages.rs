//! Kattis and Polygon packages, each of the problem "add two numbers".

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::shards::split;
use crate::support::{PRODUCT, SUM, Said, Workspace, need, texts};
use crate::watch::{Watching, save};

const CURRENT: &str = "problem_format_version: 2025-09\n";
const CRASH: &str = "exit 1";
const LOOP: &str = "while :; do :; done";
/// Right only while the first number is under 10.
const SMALL_ONLY: &str = "read a b; [ $a -lt 10 ] && echo $((a + b)) || echo 0";

impl Workspace {
    fn kattis_case(&self, name: &str, a: u32, b: u32) {
        self.write(format!("p/data/{name}.in"), format!("{a} {b}\n"));
        self.write(format!("p/data/{name}.ans"), format!("{}\n", a + b));
    }

    fn submit(&self, name: &str, body: &str) {
        self.script(format!("p/submissions/{name}.sh"), body);
    }

    /// Moves the package `p` into a zip, under `prefix`.
    fn pack(&self, name: &str, prefix: &str) {
        let mut zip = ZipWriter::new(File::create(self.path(name)).unwrap());
        for file in self.package_files() {
            (zip.start_file(format!("{prefix}{file}"), SimpleFileOptions::default())).unwrap();
            zip.write_all(&fs::read(self.path("p").join(file)).unwrap())
                .unwrap();
        }
        zip.finish().unwrap();
        fs::remove_dir_all(self.path("p")).unwrap();
    }

    fn package_files(&self) -> Vec<String> {
        let root = self.path("p");
        let entries = walkdir::WalkDir::new(&root)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        (entries.filter(|entry| entry.file_type().is_file()))
            .map(|entry| {
                entry
                    .path()
                    .strip_prefix(&root)
                    .unwrap()
                    .display()
                    .to_string()
            })
            .collect()
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "no {old:?} in {name}");
        self.write(name, text.replace(old, new));
    }
}

/// The package `p`, with one sample, two secret cases and one accepted submission.
fn kattis(manifest: &str) -> Workspace {
    let workspace = Workspace::empty();
    workspace.write("p/problem.yaml", manifest);
    workspace.kattis_case("sample/1", 2, 2);
    workspace.kattis_case("secret/a/small", 1, 2);
    workspace.kattis_case("secret/b/large", 10, 20);
    workspace.submit("accepted/sum", SUM);
    workspace
}

/// The package `p`, whose second input and both answers are absent.
fn polygon(solutions: &[(&str, &str, &str)]) -> Workspace {
    let workspace = Workspace::empty();
    let mut listed = String::new();
    for (name, tag, body) in [("sum", "main", SUM)].iter().chain(solutions) {
        workspace.script(format!("p/solutions/{name}.sh"), body);
        listed +=
            &format!("<solution tag='{tag}'><source path='solutions/{name}.sh'/></solution>\n");
    }
    workspace.script("p/files/gen.sh", "echo $1 $2");
    workspace.write("p/tests/01", "2 2\n");
    let manifest = format!(
        "<problem>
<judging input-file='' output-file=''><testset name='tests'>
<time-limit>300</time-limit><memory-limit>268435456</memory-limit><test-count>2</test-count>
<input-path-pattern>tests/%02d</input-path-pattern>
<answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method='manual'/><test cmd='gen 10 20' method='generated'/></tests>
</testset></judging>
<files><executables><executable><source path='files/gen.sh'/></executable></executables></files>
<assets><checker name='std::ncmp.cpp' type='testlib'/>
<solutions>{listed}</solutions></assets></problem>"
    );
    workspace.write("p/problem.xml", manifest);
    workspace
}

/// A line for each group and then the total: its name, and each solution's verdict and points.
fn grades(said: &Said) -> Vec<String> {
    let review = &said.problem()["package"];
    let line = |group: &Value| {
        let results = group["results"].as_array().unwrap().iter();
        let cells = results.map(|it| {
            format!(
                "{} {}",
                it["verdict"].as_str().unwrap(),
                it["points"].as_f64().unwrap()
            )
        });
        format!(
            "{}: {}",
            group["name"].as_str().unwrap(),
            Vec::from_iter(cells).join(", ")
        )
    };
    let groups = review["groups"].as_array().unwrap().iter();
    groups.chain([&review["total"]]).map(line).collect()
}

#[test]
fn a_legacy_package_is_judged_and_reviewed() {
    let workspace = kattis("name: Sum\nlimits: {memory: 64}\n");
    workspace.submit("wrong_answer/small", SMALL_ONLY);
    workspace.submit("run_time_error/crash", CRASH);
    workspace.submit("drafts/idea", CRASH);
    workspace.write("p/submissions/accepted/sum.hs", "");
    workspace.write(
        "p/submissions/accepted/old.py",
        "#!/usr/bin/env python2\nprint 3\n",
    );
    (workspace.run("run p").exits(0))
        .says("limits 1s and 64 MB (Kattis legacy)")
        .says("wrong_answer/small.sh is caught by secret/b/large alone")
        .says("time limit: 1s, derived")
        .says("% of the limit (accepted/sum.sh on ")
        .says("not run: drafts/idea.sh")
        .says("not run: accepted/old.py and accepted/sum.hs");
    let said = workspace.json("run p").gives("AC RE AC AC RE AC AC RE WA");
    let review = &said.problem()["package"];
    assert_eq!(review["catches"][1]["cases"], json!(["secret/b/large"]));
    assert_eq!(
        texts(&review["groups"], "name"),
        ["sample", "secret", "secret/a", "secret/b"]
    );
    workspace.run("run p --strict").exits(2);
}

#[test]
fn a_submission_must_get_what_its_folder_requires_and_no_more() {
    let workspace = kattis("");
    workspace.submit("wrong_answer/right", SUM);
    workspace.submit(
        "wrong_answer/mixed",
        "read a b; [ $a = 1 ] && exit 1; echo $((a * b))",
    );
    (workspace.run("run p").exits(1))
        .says("wrong_answer/right.sh is meant to get WA, but no case gives it that")
        .says("wrong_answer/mixed.sh may only get AC or WA, but gets RE on secret/a/small");
    workspace.run("run p -s right -c small").exits(0);
}

#[test]
fn only_the_legacy_format_lets_a_crashing_submission_be_wrong_too() {
    for (manifest, code) in [("", 0), (CURRENT, 1)] {
        let workspace = kattis(manifest);
        workspace.submit(
            "run_time_error/mixed",
            "read a b; [ $a = 1 ] && exit 1; echo 0",
        );
        workspace.run("run p").exits(code);
    }
}

#[test]
fn submissions_yaml_changes_and_adds_promises() {
    let workspace = kattis(CURRENT);
    workspace.submit("other/small", SMALL_ONLY);
    workspace.submit(
        "wrong_answer/mixed",
        "read a b; [ $a = 1 ] && exit 1; echo 0",
    );
    let file = "p/submissions/submissions.yaml";
    workspace.write(
        file,
        "wrong_answer: {permitted: [WA, RTE]}\n\
         other/{small,tiny}.*:\n  secret/a: {permitted: [AC]}\n  secret/*/large: {required: [WA]}\n",
    );
    workspace
        .run("run p")
        .exits(0)
        .says("other/small.sh is caught");
    workspace.edit(file, "secret/a:", "secret:");
    workspace
        .run("run p")
        .exits(1)
        .says("may only get AC on secret, but gets WA");
    let tests = workspace.run("run p -s small --format junit").stdout;
    assert!(tests.contains("<failure message=\"WA"), "{tests}");
    workspace.edit(file, "secret:", "secrte:");
    workspace
        .run("run p")
        .exits(2)
        .says("submissions.yaml:3:3")
        .says("`secret`?");
}

#[test]
fn the_time_limit_is_derived_from_every_accepted_submission() {
    let workspace = kattis("limits: {time_multiplier: 1000, time_resolution: 0.01}");
    let busy = "i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done";
    workspace.submit("accepted/slow", &format!("{busy}; {SUM}"));
    let limit = |flags: &str| {
        let problem = workspace.json(&format!("run p {flags}")).exits(0).problem();
        (
            problem["time_limit_ms"].as_f64().unwrap(),
            problem["package"]["time_limit_from"].clone(),
        )
    };
    let (derived, origin) = limit("-s sum -c small");
    assert!(
        derived > 5000.0 && origin == "derived",
        "{derived} {origin}"
    );
    assert_eq!(limit("--time-limit 3s"), (3000.0, json!("flag")));
    workspace.write("p/domjudge-problem.ini", "timelimit='2.5'\n");
    assert_eq!(limit(""), (2500.0, json!("package")));
}

#[test]
fn a_timelimit_file_gives_the_limit_unless_another_is_stated() {
    let workspace = kattis("limits: {time_limit: 4}");
    let limit = |path: &str| {
        workspace.json(&format!("run {path} -c small")).problem()["time_limit_ms"].as_f64()
    };
    workspace.write("p/.timelimit", "3.5\n");
    assert_eq!(limit("p"), Some(4000.0));
    workspace.write("p/problem.yaml", "problem_format_version: 2023-07");
    assert_eq!(limit("p"), Some(3500.0));
    workspace.write("p/.timelimit", "soon");
    workspace.run("run p").exits(2).says("p/.timelimit");
    workspace.write("p/.timelimit", "3");
    workspace.pack("p.zip", "p/");
    assert_eq!(limit("p.zip"), Some(3000.0));
}

#[test]
fn after_legacy_a_tolerance_is_set_once() {
    let workspace = kattis(CURRENT);
    for (first, second, code) in [
        ("float_tolerance", "float_tolerance", 2),
        ("float_relative_tolerance", "float_tolerance", 2),
        ("float_absolute_tolerance", "float_absolute_tolerance", 2),
        ("float_absolute_tolerance", "float_relative_tolerance", 0),
    ] {
        let arguments = format!("output_validator_args: [{first}, 0.1, {second}, 0.2]");
        workspace.write("p/data/secret/test_group.yaml", arguments);
        let said = workspace.run("run p").exits(code);
        if code == 2 {
            said.says("test_group.yaml:1:").says("has set already");
        }
    }
}

#[test]
fn with_nothing_to_time_no_limit_is_guessed() {
    let workspace = kattis("");
    fs::remove_dir_all(workspace.path("p/submissions")).unwrap();
    workspace.script("mine.sh", SUM);
    workspace
        .run("run p mine.sh")
        .exits(2)
        .says("cannot derive a time limit");
    workspace.run("run p mine.sh --time-limit 1s").exits(0);
}

#[test]
fn a_timeout_inside_the_margin_is_pointed_out() {
    let limits = "limits: {time_limit: 0.05, time_multipliers: {time_limit_to_tle: 200}}";
    let workspace = kattis(&format!("{CURRENT}{limits}"));
    let nap = "read a b; [ $a = 1 ] && sleep 1.3; echo $((a + b))";
    workspace.submit("time_limit_exceeded/nap", nap);
    workspace
        .run("run p -s nap")
        .exits(0)
        .says("nap.sh finishes within 10s");
}

#[test]
fn comparison_flags_are_inherited_and_cases_are_not_cleaned() {
    let workspace = kattis("validator_flags: float_tolerance 0.5");
    workspace.submit("accepted/sum", "read a b; echo $((a + b)).25");
    workspace.json("run p").gives("AC AC AC");
    workspace.write(
        "p/data/secret/testdata.yaml",
        "output_validator_flags: float_tolerance 0.1",
    );
    workspace.json("run p").gives("AC AC AC");
    workspace.write(
        "p/data/secret/b/testdata.yaml",
        "output_validator_flags: float_tolerance 0.001",
    );
    workspace.json("run p").gives("AC AC WA");
    workspace.json("run p --compare tokens").gives("WA WA WA");
    workspace.write("p/data/sample/1.in", "2 2\r\n");
    workspace.write("p/data/sample/1.ans", "5\n");
    workspace.submit("accepted/sum", "wc -c");
    workspace.json("run p -c 1").gives("AC");
}

#[test]
fn after_legacy_stderr_counts_toward_the_output_limit() {
    for (version, verdicts) in [(CURRENT, "OLE AC OLE AC OLE"), ("", "AC AC AC AC OLE")] {
        let workspace = kattis(&format!("{version}limits: {{output: 1, time_limit: 10}}"));
        let blanks = |bytes: u32| format!("head -c {bytes} /dev/zero | tr '\\0' ' '");
        let (some, many) = (blanks(700_000), blanks(3_000_000));
        workspace.submit("accepted/both", &format!("{SUM}; {some}; {some} >&2"));
        workspace.submit("accepted/little", &format!("{SUM}; {some} >&2"));
        workspace.submit("accepted/noisy", &format!("{SUM}; {many} >&2"));
        workspace.submit("accepted/wordy", &format!("{SUM}; {many}"));
        workspace.json("run p -c small").gives(verdicts);
    }
}

#[test]
fn legacy_groups_are_graded() {
    let workspace = kattis("type: scoring");
    workspace.write(
        "p/data/testdata.yaml",
        "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
    );
    workspace.write(
        "p/data/secret/testdata.yaml",
        "grader_flags: accept_if_any_accepted",
    );
    workspace.write(
        "p/data/secret/a/testdata.yaml",
        "grader_flags: min\naccept_score: 30",
    );
    workspace.write(
        "p/data/secret/b/testdata.yaml",
        "grader_flags: min\naccept_score: 70",
    );
    workspace.submit("partially_accepted/small", SMALL_ONLY);
    let expected = [
        "sample: AC 1, AC 1",
        "secret: AC 100, AC 30",
        "secret/a: AC 30, AC 30",
        "secret/b: AC 70, WA 0",
        "total: AC 100, AC 30",
    ];
    assert_eq!(grades(&workspace.json("run p").exits(0)), expected);
    workspace.submit("partially_accepted/small", SUM);
    workspace
        .run("run p")
        .exits(1)
        .says("some of the points, but gets all");
    workspace.submit("partially_accepted/small", PRODUCT);
    workspace
        .run("run p")
        .exits(1)
        .says("some of the points, but gets WA");
}

#[test]
fn current_groups_are_aggregated_with_their_prerequisites() {
    let workspace = kattis(&format!("{CURRENT}type: scoring\nconstants: {{rest: 60}}"));
    workspace.kattis_case("secret/b/other", 3, 4);
    workspace.write("p/data/secret/a/test_group.yaml", "max_score: 40");
    let settings = "max_score: {{rest}}\nscore_aggregation: sum\nrequire_pass: secret/a";
    workspace.write("p/data/secret/b/test_group.yaml", settings);
    workspace.submit(
        "wrong_answer/large",
        "read a b; [ $a = 1 ] && echo 0 || echo $((a + b))",
    );
    workspace.submit("wrong_answer/small", SMALL_ONLY);
    let graded = grades(&workspace.json("run p").exits(0));
    assert_eq!(
        graded[3..],
        ["secret/b: AC 60, WA 0, WA 30", "total: AC 100, WA 0, WA 70"]
    );
    workspace.write(
        "p/submissions/submissions.yaml",
        "'*/small.sh': {score: [80, 90]}",
    );
    workspace
        .run("run p")
        .exits(1)
        .says("is meant to get 80 to 90 points, but gets 70");
}

#[test]
fn an_output_validator_gets_its_arguments_and_constants_and_gives_scores() {
    let workspace = kattis(&format!(
        "{CURRENT}type: scoring\nconstants: {{accepted: 42}}"
    ));
    let validator =
        "read got; [ $got = $(cat $2) ] || exit 43; echo ${4:-0} > $3/score.txt; exit {{accepted}}";
    workspace.script("p/output_validator/check.sh", validator);
    workspace.write(
        "p/data/secret/test_group.yaml",
        "output_validator_args: [20]",
    );
    workspace.write("p/data/secret/b/large.yaml", "output_validator_args: [50]");
    let said = workspace
        .json("run p")
        .exits(0)
        .says("accepted with 70 points, and the best is 100");
    assert_eq!(grades(&said)[2], "total: AC 70");
    workspace.write("p/data/secret/b/large.yaml", "output_validator_args: [51]");
    workspace
        .run("run p")
        .exits(2)
        .says("51 points on secret/b/large, which is worth 50");
    workspace
        .run("run p --tolerance 0.1")
        .exits(2)
        .says("a program of its own");
}

#[test]
fn python_submissions_run_on_pypy_unless_they_or_the_user_ask_otherwise() {
    need!("pypy3", "python3");
    let workspace = kattis(&format!("{CURRENT}limits: {{time_limit: 10}}"));
    let only_on_pypy = "import sys\nprint(3 if sys.implementation.name == 'pypy' else 0)";
    for name in [
        "p/submissions/accepted/a.py",
        "p/submissions/accepted/b.py",
        "mine.py",
    ] {
        workspace.write(name, only_on_pypy);
    }
    workspace.write(
        "p/submissions/submissions.yaml",
        "accepted/b.py: {language: python3numpy}",
    );
    workspace
        .json("run p mine.py -c small")
        .gives("AC WA AC AC");
    workspace.write("crosscheck.toml", "[language.python]\nrun = 'python3'");
    workspace
        .json("run p mine.py -c small")
        .gives("WA WA AC WA");
}

#[test]
fn a_timeout_on_cpython_points_to_pypy() {
    need!("python3");
    let mut workspace = kattis("limits: {time_limit: 0.05}");
    workspace.write("p/submissions/accepted/slow.py", "while True: pass");
    let real = workspace.shell("python3 -c 'import sys; print(sys.executable)'");
    fs::create_dir(workspace.beside("bin")).unwrap();
    symlink(real.stdout.trim(), workspace.beside("bin/python3")).unwrap();
    workspace.set("PATH", workspace.beside("bin"));
    (workspace.json("run p -s slow -c small").gives("TLE")).says("Kattis runs Python on PyPy");
}

#[test]
fn a_program_finds_its_own_files_in_its_working_folder() {
    need!("cc");
    let workspace = kattis(&format!("{CURRENT}limits: {{output: 1, time_limit: 10}}"));
    let validator =
        "#include <stdio.h>\nint main() { return fopen(\"lists/a.txt\", \"r\") ? 42 : 43; }";
    workspace.write("p/input_validators/v/v.c", validator);
    workspace.write("p/input_validators/v/lists/a.txt", "");
    workspace.script("p/output_validator/build", "echo 42 > made");
    workspace.script(
        "p/output_validator/run",
        "cmp -s - $2 || exit 43; exit $(cat made)",
    );
    workspace.write("p/output_validator/answer", "not the case's");
    let body = "read zero < table.in; read a b; echo $((a + b + zero))";
    workspace.submit("accepted/table/main", body);
    let table = format!("0\n{}", " ".repeat(2 << 20));
    workspace.write("p/submissions/accepted/table/table.in", table);
    workspace.write("p.cases/input.spec", "int(1, 100)  int(1, 100)\n");
    workspace.run("stress p --count 3 --seed 1").exits(0);
    workspace.json("run p -c small").exits(0).gives("AC AC");
    workspace.pack("p.zip", "");
    workspace.json("run p.zip -c small").exits(0).gives("AC AC");
}

#[test]
fn a_submissions_own_files_stay_as_they_are_and_hold_no_answer() {
    let workspace = kattis("");
    let own = "p/submissions/accepted/table/table.txt";
    workspace.submit(
        "accepted/table/main",
        "cat table.txt; echo 0 > table.txt; true",
    );
    workspace.write(own, "3\n");
    workspace
        .json("run p -s table -c small --time-limit 5s --no-sandbox")
        .gives("AC");
    assert_eq!(workspace.read(own), "3\n");
    let answer = workspace.path("p/data/secret/a/small.ans");
    symlink(answer, workspace.path("p/submissions/accepted/table/a.ans")).unwrap();
    (workspace.json("run p -s table -c small").gives("CE")).says("an expected output");
}

#[test]
fn a_kattis_interactor_judges() {
    let workspace = kattis("validation: custom interactive");
    let interactor = "cat $1; read got; [ \"$got\" = $(cat $2) ] && exit 42; exit 43";
    workspace.script("p/output_validators/talk.sh", interactor);
    workspace.submit("wrong_answer/product", PRODUCT);
    workspace.json("run p").exits(0).gives("AC AC AC WA AC WA");
}

#[test]
fn validators_get_their_flags() {
    let workspace = kattis("");
    workspace.script(
        "p/input_validators/range.sh",
        "read a b; [ $a -le ${1:-99} ] && exit 42; exit 43",
    );
    workspace.run("validate p").exits(0);
    workspace.write("p/data/secret/testdata.yaml", "input_validator_flags: 5");
    workspace
        .run("validate p")
        .exits(1)
        .says("large.in")
        .omits("small.in");
    workspace.write("p/data/secret/testdata.yaml", "");
    workspace.write("p/input_validators/format.ctd", "EOF");
    workspace
        .run("run p")
        .exits(0)
        .says("format.ctd was not run");
    workspace.pack("p.zip", "");
    workspace
        .run("validate p.zip")
        .exits(2)
        .says("format.ctd was not run");
}

#[test]
fn targets_choose_within_a_package_and_add_to_it() {
    let workspace = kattis("");
    workspace.submit("wrong_answer/product", PRODUCT);
    workspace.script("mine.sh", SMALL_ONLY);
    let chosen = |folder: &str, targets: &str| {
        let said = workspace.run_in(folder, &format!("run {targets} --format json"));
        texts(&said.problem()["solutions"], "name").join(" ")
    };
    assert_eq!(
        chosen("p/data", ""),
        "accepted/sum.sh wrong_answer/product.sh"
    );
    assert_eq!(chosen("p", "../mine.sh"), "mine.sh");
    assert_eq!(
        chosen("", "p/submissions/wrong_answer"),
        "wrong_answer/product.sh"
    );
    assert_eq!(
        chosen("", "p mine.sh"),
        "accepted/sum.sh wrong_answer/product.sh mine.sh"
    );
    let rerun = workspace.run("run p mine.sh").exits(1).after("rerun: ");
    assert_eq!(
        rerun,
        "crosscheck run p mine.sh -s mine.sh -c secret/b/large --time-limit 1s"
    );
    workspace.shell(&rerun).exits(1);
    workspace.script("mine.sh", SUM);
    workspace.shell(&rerun).exits(0);
}

#[test]
fn a_zip_is_read_in_place_and_leaves_nothing() {
    for (name, prefix) in [("p.zip", ""), ("p.kpp", "p/")] {
        let mut workspace = kattis("");
        workspace.submit("wrong_answer/product", PRODUCT);
        workspace.pack(name, prefix);
        fs::create_dir(workspace.path("tmp")).unwrap();
        workspace.set("TMPDIR", workspace.path("tmp"));
        workspace
            .json(&format!("run {name}"))
            .exits(0)
            .gives("AC AC AC WA AC WA");
        assert_eq!(workspace.list(""), [name, "tmp"]);
        assert_eq!(workspace.list("tmp"), [""; 0]);
    }
}

#[test]
fn a_package_cannot_choose_commands() {
    let workspace = kattis("");
    let settings = "[language.shell]\nextensions = ['sh']\nrun = 'false'\n";
    workspace.write("p/crosscheck.toml", settings);
    workspace.case("p/cases/1", "1 1\n", "2\n");
    workspace.run_in("p", "run").exits(0);
    workspace.write("crosscheck.toml", settings);
    workspace.run_in("p", "run").exits(1);
}

#[cfg(all(target_os = "linux", not(feature = "portable")))]
#[test]
fn a_submission_cannot_read_the_answers() {
    let workspace = kattis("");
    let answer = workspace.path("p/data/sample/1.ans");
    workspace.submit("accepted/sum", &format!("cat {}", answer.display()));
    workspace.json("run p -c 1").gives("RE");
    workspace.json("run p -c 1 --no-sandbox").gives("AC");
}

#[test]
fn counterexamples_are_saved_beside_the_package() {
    let workspace = kattis("");
    workspace.submit("wrong_answer/product", PRODUCT);
    workspace.script(
        "mine.sh",
        "read a b; [ $a -gt 20 ] && echo 0 || echo $((a + b))",
    );
    workspace.write("p.cases/input.spec", "int(1, 100)  int(1, 100)\n");
    let before = workspace.package_files();
    workspace.run("run p mine.sh").exits(0);
    let failure = workspace
        .json("stress p mine.sh --seed 1")
        .exits(1)
        .failure();
    assert_eq!(failure["input"], "21 1\n");
    assert!(
        failure["saved"]
            .as_str()
            .unwrap()
            .starts_with("p.cases/found/")
    );
    workspace.shell(failure["rerun"].as_str().unwrap()).exits(1);
    workspace.run("run p mine.sh").exits(1).says("found/");
    workspace
        .run("shrink p p/data/secret/b/large.in -s product")
        .exits(1);
    assert_eq!(workspace.package_files(), before);

    // A promise is kept on the package's own cases, or not at all.
    workspace.submit("wrong_answer/product", &workspace.read("mine.sh"));
    workspace
        .run("run p")
        .exits(1)
        .says("but by no case of the package: copy p.cases/found/")
        .omits("no case gives it that");
}

#[test]
fn what_kattis_asks_and_is_not_supported_is_named() {
    let refusals = [
        (
            "problem.yaml",
            "problem_format_version: 2031-01",
            "version `2031-01`",
        ),
        (
            "problem.yaml",
            "type: multi-pass",
            "calls for an output validator",
        ),
        (
            "problem.yaml",
            "type: [submit-answer]",
            "submit-answer problems",
        ),
        (
            "problem.yaml",
            "validation: custom",
            "calls for an output validator",
        ),
        (
            "problem.yaml",
            "limits: {memmory: 5}",
            "did you mean `memory`?",
        ),
        (
            "problem.yaml",
            "limits: {memory: -5}",
            "`memory` must be a number",
        ),
        (
            "problem.yaml",
            "validator_flags: sloppy",
            "no flag `sloppy`",
        ),
        ("output_validators/check.py", "", "add `validation: custom`"),
        ("static_validator/check.py", "", "static validators"),
        ("data/testdata.yaml", "grading: custom", "custom graders"),
        (
            "data/sample/1.yaml",
            "args: [x]",
            "arguments for the submissions",
        ),
        ("data/sample/1.files/table", "", "1.files/"),
        ("data/sample/2.in", "", "2.ans is missing"),
        (
            "submissions/submissions.yaml",
            "accepted: {message: hi}",
            "`message`",
        ),
        (
            "submissions/partially_accepted/a.py",
            "",
            "needs a problem with points",
        ),
    ];
    for (file, text, message) in refusals {
        let workspace = kattis("");
        workspace.write(format!("p/{file}"), text);
        workspace.run("run p").exits(2).says(message);
    }
}

#[test]
fn malformed_files_get_located_errors_and_do_not_expand() {
    kattis("name: é\nlimits: [1,\n  2}\n")
        .run("run p")
        .exits(2)
        .says("p/problem.yaml:2:9");
    let mut aliases = "keywords:\n- &a0 [x, x]\n".to_owned();
    for level in 0..40 {
        aliases += &format!("- &a{} [*a{level}, *a{level}]\n", level + 1);
    }
    kattis(&aliases)
        .run("run p")
        .exits(2)
        .says("p/problem.yaml:");

    let workspace = polygon(&[]);
    workspace.edit("p/problem.xml", "</test-count>", "</count>");
    workspace.run("run p").exits(2).says("p/problem.xml:3:");
    workspace.write(
        "p/problem.xml",
        "\n<!DOCTYPE a [<!ENTITY b 'c'>]><problem>&b;</problem>",
    );
    workspace
        .run("run p")
        .exits(2)
        .says("p/problem.xml:2:1")
        .says("DTD");
    workspace.write("cut.zip", "PK\x03\x04");
    workspace
        .run("run cut.zip")
        .exits(2)
        .says("cut.zip cannot be read as a zip");
    fs::remove_file(workspace.path("p/problem.xml")).unwrap();
    workspace.pack("tests.zip", "");
    workspace
        .run("run tests.zip")
        .exits(2)
        .says("is no package")
        .says("--cases");
}

#[test]
fn polygon_tests_are_generated_and_tags_are_checked() {
    let slow = format!("read a b; [ $a = 2 ] && echo 4 && exit; {LOOP}");
    let workspace = polygon(&[
        ("product", "wrong-answer", PRODUCT),
        ("slow", "time-limit-exceeded", &slow),
        ("maybe", "time-limit-exceeded-or-accepted", SUM),
        ("crash", "rejected", CRASH),
        ("never", "do-not-run", CRASH),
    ]);
    let before = workspace.package_files();
    workspace
        .json("run p")
        .exits(0)
        .gives("AC AC AC AC RE AC WA TLE AC RE");
    assert_eq!(workspace.package_files(), before);
    workspace.edit("p/problem.xml", "'rejected'", "'wrong-answer'");
    workspace.pack("p.zip", "");
    workspace
        .run("run p.zip -s crash")
        .exits(1)
        .says("may only get AC or WA, but gets RE");
    workspace
        .run("run p.zip -s product -c 02")
        .exits(0)
        .says("10 20")
        .says("30");
}

#[test]
fn a_test_that_cannot_be_made_proves_nothing() {
    let workspace = polygon(&[]);
    workspace.script("p/solutions/sum.sh", CRASH);
    workspace
        .run("run p")
        .exits(2)
        .says("the main solution sum.sh failed to make p/tests/0");
    workspace.script("p/files/gen.sh", "echo bad range >&2; exit 3");
    (workspace.run("run p").exits(2))
        .says("`gen.sh 10 20` failed to make p/tests/02")
        .says("bad range");
}

#[test]
fn polygon_groups_score_and_reach_the_validator() {
    let workspace = polygon(&[("small", "wrong-answer", SMALL_ONLY)]);
    let edit = |old, new| workspace.edit("p/problem.xml", old, new);
    edit("'manual'", "'manual' group='easy' points='25'");
    edit("'generated'", "'generated' group='hard' points='75'");
    edit(
        "</tests>",
        "</tests><groups><group name='hard' points-policy='complete-group'/></groups>",
    );
    edit(
        "<assets>",
        "<assets><validators><validator><source path='files/v.sh'/></validator></validators>",
    );
    workspace.script(
        "p/files/v.sh",
        "read a b; [ $a -lt 10 ] || [ $4 = hard ] || exit 3",
    );
    let expected = [
        "easy: AC 25, AC 25",
        "hard: AC 75, WA 0",
        "total: AC 100, WA 25",
    ];
    assert_eq!(grades(&workspace.json("run p").exits(0)), expected);
    workspace.run("validate p").exits(0);
    edit("'hard' points=", "'easy' points=");
    workspace.run("validate p").exits(1).says("tests/02");
}

#[test]
fn a_polygon_checker_may_give_points_or_a_percentage() {
    let workspace = polygon(&[("small", "wrong-answer", SMALL_ONLY)]);
    let edit = |old, new| workspace.edit("p/problem.xml", old, new);
    edit("'manual'", "'manual' points='20'");
    edit("'generated'", "'generated' points='80'");
    edit(
        "<checker name='std::ncmp.cpp' type='testlib'/>",
        "<checker><source path='files/check.sh'/></checker>",
    );
    workspace.script(
        "p/files/check.sh",
        "cmp -s $2 $3 && exit; echo points 50 >&2; exit 7",
    );
    assert_eq!(
        grades(&workspace.json("run p").exits(0)),
        ["total: AC 100, WA 70"]
    );
    edit(
        "<judging",
        "<judging treat-points-from-checker-as-percent='true'",
    );
    assert_eq!(
        grades(&workspace.json("run p").exits(0)),
        ["total: AC 100, WA 60"]
    );
}

#[test]
fn a_polygon_grader_is_built_into_each_solution() {
    need!("cc");
    let workspace = polygon(&[]);
    let grader = "<files><resources><file path='files/grader.c'><assets><asset name='solution'/></assets></file></resources>";
    workspace.edit("p/problem.xml", "<files>", grader);
    let main = "#include <stdio.h>\nint four(void);\nint main(void) { printf(\"%d\", four()); }";
    workspace.write("p/files/grader.c", main);
    workspace.write("mine.c", "int four(void) { return 4; }");
    workspace.json("run p mine.c -c 01").exits(0).gives("AC AC");
}

#[test]
fn a_polygon_checker_gets_the_group_only_if_it_knows_of_groups() {
    need!("cc");
    let workspace = polygon(&[]);
    let edit = |old, new| workspace.edit("p/problem.xml", old, new);
    edit("'manual'", "'manual' group='easy'");
    edit("'generated'", "'generated' group='hard'");
    edit(
        "<checker name='std::ncmp.cpp' type='testlib'/>",
        "<checker><source path='files/check.c'/></checker>",
    );
    let checker = "#include <string.h>\n#include \"testlib.h\"\n\
        int main(int n, char **v) { return n == 8 ? strcmp(v[4], \"easy\") != 0 : n != 4; }";
    workspace.write("p/files/check.c", checker);
    workspace.write("p/files/testlib.h", "// Only validators take --group.\n");
    workspace.json("run p").gives("AC AC");
    workspace.write("p/files/testlib.h", "// It has checker.group().\n");
    workspace.json("run p").gives("AC WA");

    edit(
        "<checker><source path='files/check.c'/>",
        "<interactor><source path='files/talk.sh'/></interactor>\
        <checker><source path='files/check.sh'/>",
    );
    workspace.script("p/files/talk.sh", "cat $1; read got; echo $got > $2");
    workspace.script(
        "p/files/check.sh",
        "[ \"$*\" = '--testset tests --group hard input output answer' ]",
    );
    workspace.json("run p").gives("WA AC");
}

#[test]
fn a_polygon_source_is_built_in_the_version_that_its_type_names() {
    need!("g++", "javac", "rustc");
    let cpp = |year: u32| {
        format!(
            "static_assert(__cplusplus / 100 == {year}, \"\");\n\
            extern \"C\" int puts(const char *);\nint main() {{ puts(\"4\"); }}"
        )
    };
    let java = "class A { public static void main(String[] _) { System.out.println(4); } }";
    let rust = "fn main() { let async = 4; println!(\"{}\", async); }";
    let sources = [
        ("a.cpp", "cpp.g++", cpp(2011)),
        ("b.cpp", "cpp.g++17", cpp(2017)),
        ("c.cpp", "cpp.gcc11-64-winlibs-g++20", cpp(2020)),
        ("d.java", "java8", java.to_owned()),
        ("e.rs", "rust.2015", rust.to_owned()),
    ];
    let workspace = polygon(&[]);
    for (name, kind, text) in sources {
        workspace.write(format!("p/solutions/{name}"), text);
        let listed = format!(
            "<solution tag='accepted'><source path='solutions/{name}' type='{kind}'/></solution>\
            </solutions>"
        );
        workspace.edit("p/problem.xml", "</solutions>", &listed);
    }
    (workspace.json("run p -c 01 --time-limit 10s")).gives("AC AC AC AC AC AC");
}

#[test]
fn polygon_answers_are_made_through_named_files_and_interactors() {
    let workspace = polygon(&[]);
    workspace.edit(
        "p/problem.xml",
        "input-file='' output-file=''",
        "input-file='a.in' output-file='a.out'",
    );
    workspace.script(
        "p/solutions/sum.sh",
        "read a b < a.in; echo $((a + b)) > a.out",
    );
    workspace.script("mine.sh", SMALL_ONLY);
    workspace.json("run p mine.sh").gives("AC AC AC WA");

    let workspace = polygon(&[("product", "wrong-answer", PRODUCT)]);
    let jurors = "<interactor><source path='files/talk.sh'/></interactor>\
        <checker><source path='files/check.sh'/></checker>";
    workspace.edit(
        "p/problem.xml",
        "<checker name='std::ncmp.cpp' type='testlib'/>",
        jurors,
    );
    workspace.script("p/files/talk.sh", "cat $1; read got; echo said $got > $2");
    workspace.script(
        "p/files/check.sh",
        "grep -q said $3 || exit 3; cmp -s $2 $3",
    );
    workspace.json("run p").exits(0).gives("AC AC AC WA");
}

#[test]
fn what_polygon_asks_and_is_not_supported_is_named() {
    let grader = "<files><resources><file path='g.cpp'><assets><asset name='solution'/></assets></file></resources>";
    let refusals = [
        ("<judging", "<judging run-count='2'", "`run-count`"),
        ("'generated'", "'generated' from-file='2'", "`from-file`"),
        ("'main'", "'failed'", "the solution tag `failed`"),
        ("</solution>", "<extra-tags/></solution>", "<extra-tags>"),
        ("<files>", grader, "g.cpp is missing"),
        ("<assets>", "<assets><scorer/>", "<scorer>"),
        ("'gen 10", "'other 10", "none of the package's executables"),
        ("<test-count>2", "<test-count>3", "lists 2 tests"),
        (
            "'solutions/sum.sh'",
            "'../p/solutions/sum.sh'",
            "is missing",
        ),
    ];
    for (old, new, message) in refusals {
        let workspace = polygon(&[]);
        workspace.edit("p/problem.xml", old, new);
        workspace
            .run("run p")
            .exits(2)
            .says(message)
            .says("p/problem.xml:");
    }
}

#[test]
fn a_package_is_split_by_case_unless_it_has_points() {
    let workspace = kattis("name: Sum");
    workspace.submit("wrong_answer/small", SMALL_ONLY);
    (workspace.run("run p --shard 1/2").exits(2)).says("would derive another time limit");
    let command = "run p --time-limit 2s";
    let merged = || workspace.json(&format!("merge {}", split(&workspace, command, 3)));
    let review = merged().exits(0).gives("AC AC AC AC AC WA").problem()["package"].take();
    assert_eq!(review["catches"][0]["cases"], json!(["secret/b/large"]));
    workspace.submit("wrong_answer/small", SUM);
    merged().exits(1).says("no case gives it that");

    workspace.submit("wrong_answer/small", SMALL_ONLY);
    workspace.write("p/problem.yaml", "type: scoring");
    assert_eq!(grades(&merged()), grades(&workspace.json(command)));
}

#[test]
fn watch_judges_anew_when_made_tests_change() {
    let workspace = polygon(&[("small", "accepted", SMALL_ONLY)]);
    let watch = Watching::start(&workspace, "p --format json");
    assert_eq!(watch.verdicts(), "AC AC AC WA");
    let manifest = workspace.read("p/problem.xml");
    save(
        &workspace,
        "p/problem.xml",
        &manifest.replace("gen 10", "gen 5"),
    );
    assert_eq!(watch.verdicts(), "AC AC AC AC");
    save(&workspace, "p/solutions/sum.sh", "#!/bin/sh\necho 7");
    assert_eq!(watch.verdicts(), "AC WA AC WA");
}
