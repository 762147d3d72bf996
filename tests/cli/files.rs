//! Cases as judges name them, as zips hold them, and as editors save them.

use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;

use serde_json::json;
use zip::write::SimpleFileOptions;

use crate::support::{PRODUCT, SUM, Workspace};

const PAIR: [(&str, &str); 2] = [("1.in", "1 2\n"), ("1.out", "3\n")];
/// Prints its input in a form in which every byte is a token's business.
const DUMP: &str = "od -An -v -tx1";
const BLANK_ROWS: &str = "a blank line follows every row";
const PASSES_THE_SAMPLES: &str = "read a b; echo $((a + 2))";

fn with_solutions(solutions: &[(&str, &str)]) -> Workspace {
    let w = Workspace::empty();
    for (name, body) in solutions {
        w.script(name, body);
    }
    w
}

fn solved_by(body: &str) -> Workspace {
    with_solutions(&[("solutions/a.sh", body)])
}

/// No workspace: a right solution and a wrong one, in the current folder.
fn loose() -> Workspace {
    with_solutions(&[("a.sh", SUM), ("b.sh", PRODUCT)])
}

fn dumped(bytes: impl AsRef<[u8]>) -> String {
    let words = bytes.as_ref().iter().map(|byte| format!("{byte:02x}"));
    Vec::from_iter(words).join(" ")
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// The text in every form in which it gets saved.
fn forms(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let latin = |byte| if byte == b' ' { 0xa0 } else { byte };
    vec![
        format!("\u{feff}{text}").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&windows, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        (marked.chars().flat_map(|c| u32::from(c).to_le_bytes())).collect(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\r\r\n").into(),
        text.replace(' ', "\u{a0}").into(),
        text.replace('\n', "\u{200b}\n").into(),
        text.bytes().map(latin).collect(),
        format!("{windows}\x1a").into(),
        windows.into(),
    ]
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Overwrites a field of every entry in the zip's central directory.
fn declaring(mut zip: Vec<u8>, offset: usize, field: &[u8]) -> Vec<u8> {
    for start in Vec::from_iter(memchr::memmem::find_iter(&zip, b"PK\x01\x02")) {
        zip[start + offset..][..field.len()].copy_from_slice(field);
    }
    zip
}

#[test]
fn every_naming_scheme_pairs_wherever_cases_are_looked_for() {
    for (input, answer, name) in [
        ("1.IN", "1.OUT", "1"),
        ("SUM.INP", "sum.out", "SUM"),
        ("1.in.txt", "1.out.txt", "1"),
        ("input1.txt", "output1.txt", "input1"),
        ("in1.txt", "ans1.txt", "in1"),
        ("ts1_input.txt", "ts1_output.txt", "ts1_input"),
        ("01", "01.a", "01"),
        ("I.1", "O.1", "I.1"),
        ("in/big.txt", "out/big.txt", "in/big"),
        ("in/x_00.in", "out/x_00.out", "in/x_00"),
        ("in/x.in", "out/x.in", "in/x"),
        ("in/x.dat", "out/x.dat", "in/x"),
        ("input/input0.txt", "output/output0.txt", "input/input0"),
        ("Test01/SUM.INP", "Test01/SUM.OUT", "Test01/SUM"),
    ] {
        for (folder, solutions, targets) in [
            ("cases", "solutions", ""),
            ("cases/p", "solutions/p", ""),
            ("tests", ".", "a.sh b.sh"),
            (".", ".", "a.sh b.sh"),
        ] {
            let w = Workspace::empty();
            w.script(format!("{solutions}/a.sh"), SUM);
            w.script(format!("{solutions}/b.sh"), PRODUCT);
            w.write(format!("{folder}/{input}"), "1 2\n");
            w.write(format!("{folder}/{answer}"), "3\n");
            let said = w.json(&format!("run {targets}")).exits(1).gives("AC WA");
            assert_eq!(said.column("case"), [name, name], "{folder}");
            assert_eq!(said.problems().len(), 1, "{folder}/{input}");
            assert_eq!(said.problem()["warnings"], json!([]), "{folder}/{input}");
        }
    }
}

#[test]
fn two_candidates_are_an_error_that_names_both() {
    for [input, one, other] in [
        ["1.in", "1.out", "1.ans"],
        ["1.in", "1.out", "1.out.txt"],
        ["in1.txt", "ans1.txt", "out1.txt"],
        ["in/1.in", "in/1.out", "out/1.out"],
        ["1.out", "1.in", "1.inp"],
        ["01.a", "01", "01.in"],
    ] {
        let w = solved_by(SUM);
        for file in [input, one, other] {
            w.write(format!("cases/{file}"), "1 2\n");
        }
        let said = w.run("").exits(2).says("are both the");
        said.says(&format!("cases/{one} "))
            .says(&format!("cases/{other} "));
    }
}

#[test]
fn a_file_that_pairs_with_nothing_is_named() {
    let w = solved_by(SUM);
    w.write("cases/in/1.txt", "1 2\n");
    w.write("cases/out/1.txt", "3\n");
    let strays = [
        "out/2.txt",
        "output7.txt",
        "07.a",
        "O.7",
        "7.in.rtf",
        "more.7z",
    ];
    for file in strays {
        w.write(format!("cases/{file}"), "3\n");
    }
    w.json("").exits(0).gives("AC");
    strays.iter().fold(w.run(""), |said, file| said.says(file));
}

#[test]
fn scratch_files_in_the_current_folder_prove_nothing() {
    let w = loose();
    // What `freopen` leaves behind: the wrong solution's own output.
    w.write("input.txt", "1 2\n");
    w.write("output.txt", "2\n");
    w.write("input2.txt", "1 2\n");
    for other in ["README", "info.txt", "1000"] {
        w.write(other, "1 2\n");
    }
    w.write("submit.zip", zipped(&[("b.sh", PRODUCT)]));
    let said = w.run("b.sh").exits(2).says("no case");
    let said = said.says("not run: input.txt and input2.txt");
    said.omits("info").omits("1000").omits("submit");
    w.case("1", "1 2\n", "3\n");
    w.json("a.sh").exits(0).gives("AC");
}

#[test]
fn cph_tests_serve_when_there_are_no_others() {
    let w = loose();
    let tests = json!({"srcPath": "/moved/b.sh", "tests": [
        {"id": 1, "input": "1 2\r\n", "output": "3\r\n"},
        {"id": 2, "input": "2 2", "output": ""},
        {"id": 3, "input": "", "output": ""},
    ]});
    w.write(".cph/.b.sh_0a1b.prob", tests.to_string());
    let said = w.json("a.sh b.sh").exits(1).gives("AC WA AGREE AGREE");
    assert_eq!(said.column("case")[1..3], ["cph/1", "cph/2"]);
    w.run("a.sh").exits(2).says("no case");

    w.script("b.sh", PASSES_THE_SAMPLES);
    let said = w.run("stress a.sh b.sh --seed 1").exits(1);
    w.shell(&said.says("b.sh.cases/found/").after("check a fix with: "))
        .exits(1);

    w.write(".cph/.b.sh_ffff.prob", tests.to_string());
    w.run("b.sh").exits(2).says("0a1b.prob").says("ffff.prob");
    w.write(".cph/.a.sh_0a1b.prob", "{");
    w.run("a.sh").exits(2).says(".a.sh_0a1b.prob");
    w.case("own", "2 2\n", "4\n");
    assert_eq!(w.json("b.sh").exits(0).column("case"), ["own"]);
}

#[test]
fn a_zip_among_the_cases_is_read_in_place() {
    let w = solved_by(SUM);
    let files = [
        ("t\\in\\1.txt", "\u{feff}1 2\r\n"),
        ("t\\out\\1.txt", "3\r\n"),
        ("2.in", "2 2\n"),
        ("2.out", "5\n"),
        ("__MACOSX/2.in", ""),
        ("._2.in", ""),
    ];
    w.write("cases/deep/all.ZIP", zipped(&files));
    let said = w.json("").exits(1).gives("WA AC");
    assert_eq!(
        said.column("case"),
        ["deep/all.ZIP/2", "deep/all.ZIP/t/in/1"]
    );
    w.json("-c 1").exits(0).gives("AC");
    assert_eq!(w.list("cases/deep"), ["all.ZIP"]);
}

#[test]
fn a_zip_in_the_current_folder_counts_only_alone() {
    let w = loose();
    w.write("tests.zip", zipped(&PAIR));
    w.json("a.sh b.sh").exits(1).gives("AC WA");
    w.write("other.zip", zipped(&PAIR));
    w.run("a.sh")
        .exits(2)
        .says("other.zip and tests.zip")
        .says("--cases");
}

#[test]
fn a_given_zip_keeps_its_counterexamples_beside_it() {
    let w = loose();
    w.write("tests.zip", zipped(&PAIR));
    w.write("other.zip", zipped(&PAIR));
    let said = w.json("a.sh --cases tests.zip").exits(0);
    assert_eq!(said.column("case"), ["1"]);
    w.run("infer --cases tests.zip --save").exits(0);
    w.script("b.sh", PASSES_THE_SAMPLES);
    let said = w.run("stress a.sh b.sh --cases tests.zip --seed 1");
    let rerun = said.exits(1).after("check a fix with: ");
    assert_eq!(w.list("tests.zip.cases"), ["found", "input.spec"]);
    w.shell(&rerun).exits(1);
    w.script("b.sh", SUM);
    w.shell(&rerun).exits(0);
    w.json("a.sh --cases other.zip").gives("AC");
}

#[test]
fn a_zip_and_its_entries_can_be_named_as_inputs() {
    let w = loose();
    w.write("t.zip", zipped(&[("1.in", "1 2\n"), ("2.in", "30 4\n")]));
    w.write("s.spec", "int(1, 9)  int(1, 9)");
    w.run("validate --spec s.spec t.zip")
        .exits(1)
        .says("t.zip/2.in:1:1");
    w.run("validate --spec s.spec t.zip/1.in").exits(0);
    w.run("validate --spec s.spec t.zip/3.in")
        .exits(2)
        .says("t.zip/3.in");
    w.run("infer t.zip").exits(0).says("int(");
    w.run("shrink a.sh b.sh t.zip/1.in --spec s.spec --no-save")
        .exits(1);
}

#[test]
fn a_zip_that_cannot_be_trusted_is_refused() {
    const FLAGS: usize = 8;
    const METHOD: usize = 10;
    const CHECKSUM: usize = 16;
    const SIZE: usize = 24;
    const NAME: usize = 46;
    let mut linking = zip::ZipWriter::new(Cursor::new(Vec::new()));
    (linking.add_symlink("1.in", "2.in", SimpleFileOptions::default())).unwrap();
    let names: Vec<String> = (1..10).map(|n| format!("{n}.in")).collect();
    let nine = zipped(&Vec::from_iter(names.iter().map(|name| (&**name, "1 2\n"))));
    let large = "0".repeat(1 << 20);
    for (zip, cause) in [
        (zipped(&[("../1.in", "")]), "leads out of the zip"),
        (zipped(&[("a\\..\\..\\1.in", "")]), "leads out of the zip"),
        (zipped(&[("/1.in", "")]), "leads out of the zip"),
        (zipped(&[("C:\\1.in", "")]), "leads out of the zip"),
        (linking.finish().unwrap().into_inner(), "symbolic link"),
        (declaring(zipped(&PAIR), FLAGS, &[1]), "encrypted"),
        (
            declaring(zipped(&PAIR), METHOD, &[14]),
            "other than deflate",
        ),
        (declaring(nine.clone(), NAME, b"1"), "of one name"),
        (zipped(&[("a/1.in", ""), ("a\\1.in", "")]), "of that name"),
        (declaring(zipped(&PAIR), SIZE, &[0, 0, 0, 0x40]), "over 512"),
        (declaring(nine, SIZE, &[0, 0, 0, 0x1f]), "over 4"),
        (
            declaring(zipped(&[("1.in", &large)]), SIZE, &[9, 0, 0, 0]),
            "cannot unpack",
        ),
        (declaring(zipped(&PAIR), CHECKSUM, &[0; 4]), "cannot unpack"),
        (zipped(&PAIR)[..60].to_vec(), "cannot be read as a zip"),
    ] {
        let w = solved_by(SUM);
        w.write("cases/t.zip", zip);
        w.run("")
            .exits(2)
            .says("cases/t.zip")
            .says(cause)
            .says("help:");
        assert_eq!(w.list("cases"), ["t.zip"]);
    }
}

#[test]
fn the_solution_gets_clean_bytes_and_the_file_stays() {
    let (w, text) = (solved_by(DUMP), "2 1\nab\n");
    for (number, form) in forms(text).iter().enumerate() {
        w.case(&format!("cases/{number}"), form, dumped(text));
    }
    w.run("").exits(0).omits("warning");
    assert_eq!(w.json("").column("verdict"), vec!["AC"; forms(text).len()]);
    for (number, form) in forms(text).iter().enumerate() {
        let path = w.path(format!("cases/{number}.in"));
        assert_eq!(&std::fs::read(path).unwrap(), form);
    }
}

#[test]
fn an_answer_in_any_form_tells_right_from_wrong() {
    let w = solved_by("echo 2 1; echo ab");
    w.script("solutions/b.sh", "echo 2 1; echo ac");
    w.script("solutions/c.sh", r"printf '\357\273\2772 1\nab\n'");
    let forms = forms("2 1\nab\n");
    for (number, form) in forms.iter().enumerate() {
        w.case(&format!("cases/{number}"), "", form);
    }
    let verdicts = vec!["AC WA WA"; forms.len()].join(" ");
    w.json("--compare lines").exits(1).gives(&verdicts);
}

#[test]
fn exact_turns_cleaning_off() {
    let w = solved_by("cat");
    w.script("solutions/b.sh", "echo 2 1");
    let forms = forms("2 1\n");
    for (number, form) in forms.iter().enumerate() {
        w.case(&format!("cases/{number}"), form, form);
    }
    w.case("cases/x", "1\r\n", "1\n");
    let verdicts = vec!["AC WA"; forms.len()].join(" ") + " WA WA";
    w.json("--compare exact").gives(&verdicts);
}

#[test]
fn a_no_break_space_may_be_meant() {
    let w = solved_by(r"printf 'a\302\240b\n'");
    w.script("solutions/plain.sh", "echo a b");
    w.case(
        "cases/1",
        "",
        utf16("\u{feff}a\u{a0}b\r\n", u16::to_le_bytes),
    );
    w.case("cases/2", "", "a b\n");
    let messages = w.json("").gives("AC AC WA AC").column("message");
    assert_eq!(messages[0], "");
    assert!(messages[1].contains("no-break"), "{messages:?}");

    let w = solved_by("wc -c");
    w.case("cases/1", "a\u{a0}b\n", "5\n");
    w.run("").exits(1).says("cleaned out of cases/1.in");
    w.run("--compare exact").exits(0);
}

#[test]
fn a_large_file_is_cleaned_to_its_end() {
    let w = solved_by("cat");
    let text = "12 345 가\n".repeat(40_000);
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    w.case("cases/1", utf16(&saved, u16::to_le_bytes), &text);
    w.write("cases/t.zip", zipped(&[("2.in", &saved), ("2.out", &text)]));
    w.json("--compare lines").exits(0).gives("AC AC");
}

#[test]
fn every_job_reads_cleaned_inputs() {
    let text = "2\n7 9\n";
    let w = Workspace::with_spec("n: int(1, 2)\nints(n, 7, 9)", &[("a", "echo 1")]);
    w.script("solutions/b.sh", "read n && read a && echo 2");
    w.write("cases/1.in", text);
    let inferred = w.run("infer cases/1.in").exits(0).stdout;
    let shrunk = w.json("shrink cases/1.in --no-save").failure()["input"].take();
    for form in forms(text) {
        w.write("cases/1.in", form);
        w.run("validate").exits(0);
        w.shell("crosscheck validate - < cases/1.in").exits(0);
        assert_eq!(w.run("infer cases/1.in").exits(0).stdout, inferred);
        assert_eq!(
            w.json("shrink cases/1.in --no-save").failure()["input"],
            shrunk
        );
    }
}

#[test]
fn stress_mutates_a_case_whatever_its_encoding() {
    let needle = "read a b; [ $a != 738291 ] && [ $b != 552817 ]; echo $?";
    let solutions = [("a", "echo 0"), ("b", needle)];
    let w = Workspace::with_spec("int(1, 10^9)  int(1, 10^9)", &solutions);
    w.write(
        "cases/1.in",
        utf16("\u{feff}738291\u{a0}552817\r\n", u16::to_le_bytes),
    );
    let said = w.json("stress --seed 1 --count 300 --no-save --shrink-time 100ms");
    assert_eq!(said.exits(1).failure()["is_mutation"], true);
}

#[test]
fn a_counterexample_replays_byte_for_byte() {
    let w = solved_by("cat");
    w.script(
        "solutions/b.sh",
        r"tr -d '\r\357\273\277' | tr -s '\302\240' ' '",
    );
    w.script("cases/gen.sh", r"printf '\357\273\2771\302\2402\r\n'");
    let said = w.run("stress --reference a.sh").exits(1);
    w.shell(&said.after("check a fix with: ")).exits(1);
    w.json("").gives("AC WA");
    let said = w.json("stress --reference a.sh").exits(1);
    assert_eq!(said.failure()["input"], "\u{feff}1\u{a0}2\r\n");
    assert_eq!(said.failure()["was_replayed"], true);

    w.case("cases/found/typed", "\u{feff}1\r\n", "1\n");
    w.json("-c typed").gives("AC AC");
}

#[test]
fn gen_writes_answers_that_fit_the_inputs_as_they_will_be_read() {
    let w = solved_by(DUMP);
    w.script("cases/gen.sh", r"printf '1\302\2402\r\n'");
    w.run("gen --count 1 --out cases/more --reference a.sh")
        .exits(0);
    w.json("").exits(0).gives("AC");
}

#[test]
fn blank_rows_get_a_warning_that_names_the_cause() {
    let w = solved_by("echo 1");
    for pasted in ["2 2\n\nab\n\ncd\n", "2\r\n\r\nab\r\n\u{a0}\r\ncd\r\n\r\n"] {
        w.case("cases/1", pasted, "1\n");
        w.run("")
            .exits(0)
            .says(BLANK_ROWS)
            .says("cases/1.in")
            .says("pasted");
    }
    let tests_apart = "2\n\n1 2\n\n3 4\n";
    for ordinary in ["", "1\n\n", "a\n\nb\n", tests_apart, "2\n\n1\n2\n\n3\n4\n"] {
        w.case("cases/1", ordinary, "1\n");
        w.run("").exits(0).omits("warning");
    }
    w.case("cases/1", tests_apart, "2\n");
    w.run("").exits(1).says(BLANK_ROWS);

    let w = solved_by(r"printf '1\n\n2\n\n'");
    w.case("cases/1", "", "1\n\n2\n\n");
    w.run("").exits(0).omits("warning");
    w.script("solutions/a.sh", "echo 1; echo 2");
    w.run("--compare lines")
        .exits(1)
        .says(BLANK_ROWS)
        .says("cases/1.out");
}

#[test]
fn what_cannot_be_cleaned_safely_is_named() {
    let appended = [&b"1 2\n"[..], &utf16("3\r\n", u16::to_le_bytes)].concat();
    for (saved, cause) in [
        (&b"\xbe\xc8\xb3\xe7\n"[..], "not UTF-8"),
        (&appended, "NUL"),
        ("\u{2212}1 2\n".as_bytes(), "only looks like ASCII"),
    ] {
        let w = solved_by(DUMP);
        w.case("cases/1", saved, dumped(saved));
        w.run("").exits(0).says(cause).says("cases/1.in");
    }
}

#[test]
fn a_document_is_not_taken_for_text() {
    for file in ["1.in", "1.out", "input.spec", "problem.toml"] {
        for (saved, cause) in [
            (&b"{\\rtf1\\ansi 1 2}"[..], "RTF"),
            (&zipped(&[("word/document.xml", "")]), "Word"),
            (b"\xff\xfe1\x002", "cut short"),
            (b"\xff\xfe1\0\n\x002\n", "another encoding"),
        ] {
            let w = solved_by(SUM);
            w.case("cases/1", "1 2\n", "3\n");
            w.write(format!("cases/{file}"), saved);
            w.run("").exits(2).says(file).says(cause);
        }
    }
}

#[test]
fn settings_and_specs_work_in_any_form() {
    let w = solved_by("echo YES");
    w.case("cases/1", "2\n1 2\n", "yes\n");
    w.write("wrong.in", "2\n1 10\n");
    let settings = forms("# note\ntime_limit = \"5s\"\nignore_case = true\n");
    let specs = forms("# note\nn: int(1, 5)\nints(n, 1, 9)\n");
    for (settings, spec) in settings.iter().zip(specs) {
        w.write("cases/problem.toml", settings);
        w.write("cases/input.spec", spec);
        w.run("").exits(0).omits("warning");
        w.run("validate wrong.in").exits(1).says("wrong.in:2:3");
    }
}

#[test]
fn settings_under_an_editors_name_are_not_passed_over() {
    for file in [
        "cases/problem.toml.txt",
        "cases/input.spec.rtf",
        "crosscheck.toml.txt",
    ] {
        let w = solved_by(SUM);
        w.case("cases/1", "1 2\n", "3\n");
        w.write(file, "");
        w.run("").exits(2).says(file).says("named exactly");
    }
}

#[test]
fn an_empty_answer_expects_nothing() {
    let w = solved_by("true");
    w.script("solutions/b.sh", "echo 0");
    w.case("cases/1", "1\n", "");
    w.case("cases/2", "1\n", b"\xff\xfe");
    w.json("").exits(1).gives("AC WA AC WA");
}

#[test]
fn links_that_lead_in_circles_end() {
    let w = with_solutions(&[("solutions/p/a.sh", SUM)]);
    w.case("cases/p/1", "1 2\n", "3\n");
    w.case("cases/q/1", "1 2\n", "2\n");
    for (link, target) in [("here", "."), ("up", ".."), ("self", "self")] {
        symlink(target, w.path(format!("cases/p/{link}"))).unwrap();
    }
    for from in 0..12 {
        w.write(format!("cases/p/{from}/notes.md"), "");
        for to in 0..12 {
            symlink(format!("../{to}"), w.path(format!("cases/p/{from}/to{to}"))).unwrap();
        }
    }
    w.json("p").exits(0).gives("AC");
}

#[test]
fn a_file_that_cannot_be_read_is_an_error_that_names_it() {
    for (file, target) in [
        ("2.in", "gone"),
        ("1.out", "gone"),
        ("2.in", "2.in"),
        ("t.zip", "gone"),
    ] {
        let w = solved_by(SUM);
        w.write("cases/1.in", "1 2\n");
        symlink(target, w.path(format!("cases/{file}"))).unwrap();
        w.run("")
            .exits(2)
            .says(&format!("cannot read cases/{file}"));
    }
}

#[test]
fn a_zip_with_a_very_deep_or_long_path_is_refused() {
    let (deep, long) = ("a/".repeat(30_000), "a".repeat(5000));
    for (start, reason) in [(deep, "64 folders deep"), (long, "4,096 bytes")] {
        let w = solved_by(SUM);
        w.write("cases/t.zip", zipped(&[(&format!("{start}1.in"), "1 2\n")]));
        let said = w.run("").exits(2).says("t.zip").says(reason);
        assert!(said.stderr.len() < 1000, "{}", said.stderr);
    }
}
