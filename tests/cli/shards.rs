//! `--shard` and `merge`, and the recipes in the manual.

use std::fs;

use serde_json::{Value, json};

use crate::support::{PRODUCT, SUM, Said, Workspace, need};

const MANUAL: &str = include_str!("../../docs/reference/shards.md");

/// Two problems, seven cases, and a wrong solution that only one of them catches.
fn contest() -> Workspace {
    let w = Workspace::empty();
    for number in 1..=5 {
        w.case(
            &format!("cases/one/{number}"),
            format!("{number} 0"),
            number.to_string(),
        );
    }
    w.case("cases/two/1", "2 2", "4");
    w.write("cases/two/2.in", "2 3");
    for name in ["one/p", "two/p", "two/q"] {
        w.script(format!("solutions/{name}.sh"), SUM);
    }
    w.script(
        "solutions/one/wrong_answer/w.sh",
        "read a b; echo $((a % 5))",
    );
    w
}

/// Writes `1.json` and so on, and names them.
pub fn split(w: &Workspace, command: &str, count: u32) -> String {
    let file = |index| {
        let said = w.json(&format!("{command} --shard {index}/{count}"));
        w.write(format!("../{index}.json"), said.stdout);
        format!(" ../{index}.json")
    };
    (1..=count).rev().map(file).collect()
}

/// All that does not depend on the clock.
fn gist(said: &Said) -> Value {
    let mut document = said.document();
    for problem in document["problems"].as_array_mut().unwrap() {
        for result in problem["results"].as_array_mut().unwrap() {
            for varying in ["cpu_ms", "wall_ms", "memory_kb", "details"] {
                result.as_object_mut().unwrap().remove(varying);
            }
        }
    }
    document
}

#[test]
fn merged_shards_say_what_the_whole_run_does() {
    let w = contest();
    let agrees = |code| {
        let whole = gist(&w.json("run").exits(code));
        for count in [1, 3, 9] {
            let merged = w.json(&format!("merge {}", split(&w, "run", count)));
            assert_eq!(gist(&merged.exits(code)), whole, "{count}");
        }
    };
    agrees(0);
    w.script("solutions/one/wrong_answer/w.sh", SUM);
    agrees(1);
    w.script("solutions/one/wrong_answer/w.sh", PRODUCT);
    w.script("solutions/two/q.sh", PRODUCT);
    agrees(1);
    let said = w.run(&format!("merge {}", split(&w, "run", 2))).exits(1);
    said.says("q.sh DIFFER on 2").says("failed: p.sh and q.sh");
}

#[test]
fn no_case_is_run_twice_and_an_empty_shard_is_no_pass() {
    let w = contest();
    let runs = |index| {
        w.json(&format!("run --shard {index}/3"))
            .exits(0)
            .column("case")
    };
    assert_eq!(runs(1), ["1", "1", "4", "4", "2", "2"]);
    assert_eq!(runs(2), ["2", "2", "5", "5"]);
    assert_eq!(runs(3), ["3", "3", "1", "1"]);
    w.run("run --shard 8/9")
        .exits(2)
        .says("shard 8/9 has no case");
    for bad in ["0/2", "3/2", "1/0", "2", "a/b", "1/99999999999"] {
        w.run(&format!("run --shard {bad}"))
            .exits(2)
            .says("write I/N");
    }
}

#[test]
fn a_missing_or_foreign_shard_is_refused() {
    let w = contest();
    split(&w, "run", 3);
    let refused = |files: &str, why: &str| {
        let said = w
            .run_in("..", &format!("merge {files} --format json"))
            .exits(2)
            .says(why);
        assert_eq!(said.document()["ok"], false);
    };
    refused("1.json 3.json", "shard 2/3 is missing");
    refused("2.json", "shards 1/3 and 3/3 are missing");
    refused("1.json 2.json 3.json 2.json", "both shard 2/3");
    refused("1.json 2.json none.json", "cannot read none.json");
    let odd = |text: &str, why: &str| {
        w.write("../odd.json", text);
        refused("1.json odd.json 3.json", why);
    };
    let foreign = "odd.json does not belong with 1.json";
    odd(&w.json("run --shard 2/4").stdout, "it is shard 2/4");
    odd(&w.json("run --shard 2/3 --time-limit 9s").stdout, foreign);
    odd(&w.json("run one --shard 2/3").stdout, foreign);
    odd(
        &w.json("stress two --seed 1 --count 3 --shard 2/3").stdout,
        foreign,
    );
    odd(&w.json("run").stdout, "it is no shard");
    odd(
        &w.json("run nothing --shard 2/3").stdout,
        "holds only an error",
    );
    odd("", "odd.json is empty");
    let own = w.read("../2.json");
    odd(&own[..own.len() / 2], "odd.json is no report");
    odd(
        &own.replace("\"places\":[1,4]", "\"places\":[0,4]"),
        "each case of one once",
    );
    odd(
        &own.replace("\"places\":[1,4]", "\"places\":[1]"),
        "do not fit",
    );
    odd(
        &own.replacen("\"passed\"", "\"interrupted\"", 1),
        "was interrupted",
    );
    odd(
        &own.replacen("\"as_expected\":true", "\"as_expected\":false", 1),
        "do not fit",
    );
    for (file, text) in [
        ("cases/one/1.out", "9"),
        ("solutions/two/p.sh", "#!/bin/sh"),
    ] {
        let before = w.read(file);
        w.write(file, text);
        odd(&w.json("run --shard 2/3").stdout, foreign);
        w.write(file, before);
    }
    // As PowerShell's `>` saves it.
    let wide = ['\u{feff}']
        .into_iter()
        .chain(w.json("run --shard 2/3").stdout.chars())
        .collect::<String>();
    w.write(
        "../odd.json",
        Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    w.run_in("..", "merge 1.json odd.json 3.json").exits(0);
}

#[test]
fn one_whole_report_is_shown_again() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", PRODUCT);
    let said = w.json("run").exits(1);
    w.write("../report.json", &said.stdout);
    assert_eq!(
        w.json("merge ../report.json").exits(1).document(),
        said.document()
    );
    w.run("merge ../report.json").says("a.sh WA on sample");
}

/// The JSON pointer of every number in the document.
fn numbers_in(value: &Value, at: String) -> Vec<String> {
    match value {
        Value::Number(_) => vec![at],
        Value::Array(items) => (items.iter().enumerate())
            .flat_map(|(index, item)| numbers_in(item, format!("{at}/{index}")))
            .collect(),
        Value::Object(fields) => (fields.iter())
            .flat_map(|(name, item)| numbers_in(item, format!("{at}/{name}")))
            .collect(),
        _ => Vec::new(),
    }
}

#[test]
fn no_number_in_a_stored_report_causes_a_panic() {
    let w = Workspace::with_spec(
        "n: int(1, 9)\nints(n, 1, 9)",
        &[("p", "seq 5"), ("q", "seq 2 7")],
    );
    w.case("cases/sample", "1\n1\n", "1\n2\n3\n4\n5\n");
    let mut panics = Vec::new();
    for command in [
        "run --shard 1/1",
        "stress --no-save",
        "bench --time 100ms --runs 1 -s p",
    ] {
        let document = w.json(command).document();
        w.write("../whole.json", document.to_string());
        w.run("merge ../whole.json").omits("error");
        let mut fields = std::collections::HashSet::new();
        let mut places = numbers_in(&document, String::new());
        places.retain(|place| fields.insert(place.replace(char::is_numeric, "")));
        for (place, number) in places.iter().flat_map(|it| [(it, 0), (it, u64::MAX)]) {
            let mut edited = document.clone();
            *edited.pointer_mut(place).unwrap() = number.into();
            w.write("../edited.json", edited.to_string());
            let said = w.run("merge ../edited.json --html ../page.html");
            panics.extend(said.stderr.contains("panicked").then_some(said.stderr));
        }
    }
    assert!(panics.is_empty(), "{panics:#?}");
}

#[test]
fn shards_of_a_search_share_its_inputs_without_overlap() {
    let w = Workspace::with_spec("int(1, 9)  int(1, 9)", &[("q", SUM)]);
    let log = w.beside("log");
    w.script(
        "solutions/p.sh",
        &format!("{SUM}; echo $a$b >> {}", log.display()),
    );
    let tried = || {
        let mut inputs = Vec::from_iter(w.read("../log").lines().map(str::to_owned));
        fs::remove_file(&log).unwrap();
        inputs.sort();
        inputs
    };
    let command = "stress --seed 5 --count 50 --no-sandbox";
    let whole = w.json(command).exits(0).problem();
    let all = tried();
    let files = split(&w, command, 3);
    assert_eq!((all.len(), tried()), (50, all));
    let merged = w.json(&format!("merge {files}")).exits(0).problem();
    assert_eq!(
        [&merged["inputs"], &merged["sizes"]],
        [&json!(50), &whole["sizes"]]
    );

    w.write(
        "../2.json",
        w.json("stress --seed 6 --count 50 --shard 2/3").stdout,
    );
    w.run(&format!("merge {files}"))
        .exits(2)
        .says("2.json does not belong");
    w.write(
        "../2.json",
        w.json(&format!("{command} --time 1ms --shard 2/3")).stdout,
    );
    w.run(&format!("merge {files}"))
        .exits(2)
        .says("2.json does not belong");
    w.run("stress --shard 1/2").exits(2).says("--seed");
}

#[test]
fn a_failure_in_any_shard_fails_the_merge_once() {
    let wrong = "read a b; echo $((a > 4 ? 0 : a + b))";
    let w = Workspace::with_spec("int(1, 9)  int(1, 9)", &[("p", SUM), ("q", wrong)]);
    let files = split(&w, "stress --seed 1 --reference p.sh", 3);
    let failure = w.json(&format!("merge {files}")).exits(1).failure();
    assert_eq!(
        [&failure["input"], &failure["solutions"]],
        [&json!("5 1\n"), &json!(["q.sh"])]
    );
}

#[test]
fn a_merge_keeps_the_failure_of_every_solution() {
    let solutions = [("p", SUM), ("q", "exit 1"), ("r", PRODUCT)];
    let w = Workspace::with_spec("int(5, 9)  int(5, 9)", &solutions);
    let files = split(&w, "stress --seed 1 --reference p.sh --no-save", 2);
    let mut first: Value = serde_json::from_str(&w.read("../1.json")).unwrap();
    let failure = &mut first["problems"][0]["failures"][0];
    failure["faults"].as_array_mut().unwrap().truncate(1);
    failure["input_bytes"] = json!(1);
    w.write("../1.json", first.to_string());
    let merged = w.run(&format!("merge {files}")).exits(1);
    merged.says("q.sh RE").says("r.sh differs");
}

#[test]
fn a_solution_that_only_some_shards_ran_proves_nothing() {
    let mut w = Workspace::with_spec("int(1, 9)  int(1, 9)", &[("p", SUM), ("q", SUM)]);
    let language = "[language.rare]\nextensions = ['rare']\nrun = 'rare-runtime {source}'\n";
    w.write("crosscheck.toml", language);
    w.write("solutions/r.rare", SUM);
    let command = "stress --seed 1 --count 20 --no-sandbox";
    let files = split(&w, command, 2);
    w.run(&format!("merge {files}")).exits(0);
    w.script(w.beside("tools/rare-runtime"), "exec sh \"$@\"");
    w.put_on_path(&w.beside("tools"));
    let said = w.json(&format!("{command} --shard 1/2")).exits(0);
    w.write("../1.json", said.stdout);
    (w.run(&format!("merge {files}")).exits(2)).says("r.rare was skipped in some shards");
}

#[test]
fn a_slow_reference_is_weighed_on_the_sums() {
    let w = Workspace::with_spec("int(1, 9)  int(1, 9)", &[("p", SUM), ("q", SUM)]);
    let files = split(&w, "stress --seed 1 --count 20", 2);
    for (file, code) in [("../1.json", 0), ("../2.json", 2)] {
        let mut shard: Value = serde_json::from_str(&w.read(file)).unwrap();
        let problem = &mut shard["problems"][0];
        (problem["partial_inputs"], problem["inputs"]) = (problem["inputs"].take(), json!(0));
        w.write(file, shard.to_string());
        let said = w.run(&format!("merge {files}")).exits(code).stdout;
        assert_eq!(said.contains("timed out on every input"), code == 2);
    }
}

#[test]
fn an_inferred_spec_is_doubted_on_the_sums() {
    let w = Workspace::empty();
    for (crashes, sample, code) in [("-eq", "500\n", 0), ("-ne", "501\n", 2)] {
        w.case("cases/sample", sample, "1\n");
        for name in ["p", "q"] {
            let body = format!("read n; [ $((n % 3)) {crashes} 0 ] && exit 1; echo 1");
            w.script(format!("solutions/{name}.sh"), &body);
        }
        let command = "stress --seed 1 --count 30 --uniform";
        w.run(command).exits(code);
        w.run(&format!("merge {}", split(&w, command, 10)))
            .exits(code);
    }
}

fn blocks_of(language: &str) -> impl Iterator<Item = &'static str> {
    let blocks = MANUAL.split("```").skip(1).step_by(2);
    blocks.filter_map(move |block| block.strip_prefix(language))
}

#[test]
fn the_recipes_for_gnu_parallel_work() {
    need!("parallel");
    let recipes = Vec::from_iter(blocks_of("sh").filter(|block| block.contains("\nparallel ")));
    assert_eq!(recipes.len(), 2);
    for recipe in recipes {
        let mut w = Workspace::with_spec("int(1, 99)  int(1, 99)", &[("p", SUM), ("q", SUM)]);
        w.set("PARALLEL_HOME", w.beside(""));
        w.case("cases/sample", "1 2\n", "3\n");
        w.shell(recipe).exits(0).says("ok: ");
        w.script("solutions/q.sh", PRODUCT);
        w.shell(recipe).exits(1).says("failed: ");
    }
}

#[test]
fn the_steps_of_the_ci_matrix_work() {
    let workflow = blocks_of("yaml").next().unwrap();
    let steps = Vec::from_iter(
        workflow
            .lines()
            .filter_map(|it| it.trim().strip_prefix("- run: ")),
    );
    let [shard, merge] = steps[..] else {
        panic!("{steps:?}");
    };
    let gathering = Workspace::empty();
    for index in ["1", "2", "3"] {
        let w = contest();
        w.script("solutions/two/q.sh", PRODUCT);
        w.shell(&shard.replace("${{ matrix.shard }}", index))
            .exits(0);
        gathering.shell(merge).exits(2);
        let artifact = format!("shard-{index}.json");
        gathering.write(&artifact, w.read(&artifact));
    }
    gathering.shell(merge).exits(1).says("q.sh DIFFER");
    assert!(gathering.read("report.html").contains("DIFFER"));
}
