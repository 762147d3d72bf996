//! `crosscheck infer`, and `stress` and `gen` with nothing but samples.

use serde_json::json;

use crate::support::{PRODUCT, SUM, Workspace, need};

/// The spec for these samples, without its comments and with `;` for each line break.
fn inferred(samples: &[&str]) -> String {
    let w = Workspace::empty();
    for (index, sample) in samples.iter().enumerate() {
        w.write(format!("{index}.in"), sample);
    }
    let problem = w.json("infer").exits(0).problem();
    let lines = problem["spec"].as_str().unwrap().lines();
    let bare = lines.map(|line| line.split("  # guess").next().unwrap().trim());
    bare.collect::<Vec<_>>().join("; ")
}

#[test]
fn common_formats_read_as_a_person_would_write_them() {
    #[rustfmt::skip]
    let table = [
        ("3 40\n", "x: int(3, 12)  y: int(3, 99)"),
        ("2\n3\n1 2 3\n2\n5 1\n", "t: int(1, 10); repeat t {; n: int(2, 12); a: ints(n, 1, 9); }"),
        ("3\n1\n2 3\n4 5 6\n", "n: int(3, 12); repeat i: n {; a: ints(i, 1, 9); }"),
        ("2 3\n101\n011\n", "n: int(2, 10)  m: int(3, 12); g: grid(n, m, \"01\")"),
        ("3\napple banana kiwi\n", "n: int(3, 12); s: each(n, word(3..24, \"a-z\"))"),
        ("5\n3 1 5 2 4\n", "n: int(3, 20); p: perm(n)"),
        ("5\n1 2\n3 1\n3 4\n5 3\n", "n: int(3, 20); g: tree(n)"),
        (
            "5 3\n1 2 3 4 5\n1 3\n2 4\n5 5\n",
            "n: int(3, 20)  q: int(3, 12); a: ints(n, 1, 20, distinct); repeat q {; l: int(1, n)  r: int(l, n); }",
        ),
    ];
    for (sample, spec) in table {
        assert_eq!(inferred(&[sample]), spec);
    }
}

#[test]
fn structure_and_invariants_are_kept() {
    #[rustfmt::skip]
    let table = [
        ("3 4\nS..#\n.#..\n..#E\n", "once = \"ES\""),
        ("6\n-40 3 3 17 80 95\n", "ints(n, -40, 95, sorted)"),
        ("4 2\n...*\n*...\n", "grid(m, n,"),
        ("1 2\n9 4\n5 6\n0 0\n", "}; \"0 0\""),
        ("6\npush 1\npush 2\ntop\nsize\npop\npush 7\n", "either {; \"pop\"; \"push\"  x: int(1, 20);"),
        ("5\n7\n1 2 4\n1 3 12\n2 3 3\n2 4 9\n3 5 20\n4 5 2\n4 1 6\n1 5\n", "graph(n, m, connected, weight"),
        ("2\n0.5 -1.25\n3.0 2.75\n", "real(-1.25, 3, digits = 2)"),
        ("\u{feff}2\r\n7 9 \r\n\r\n", "ints(n, 3, 20)"),
    ];
    for (sample, part) in table {
        let spec = inferred(&[sample]);
        assert!(spec.contains(part), "{sample:?} gave {spec}");
    }
    let boards = inferred(&["3 3\n...\n...\n...\n", "3 3\nXXX\nXXX\nXXX\n"]);
    assert!(boards.contains("grid(n, m,"), "{boards}");
}

#[test]
fn every_guessed_bound_is_marked_and_constraints_replace_it() {
    let w = Workspace::empty();
    w.write("1.in", "5\n40 1 9 2 9\n");
    w.run("infer 1.in")
        .exits(0)
        .says("# guess: n (samples: 5)")
        .says("# guess: a (samples: 1..40)");
    let pasted = r"1 ≤ N ≤ 100,000, 1 \le a_i \le 10^9, 1 <= z <= 3";
    w.shell(&format!(
        "printf %s '{pasted}' | crosscheck infer 1.in --constraints -"
    ))
    .exits(0)
    .says("N: int(1, 100000)\na: ints(N, 1, 1e9)\n")
    .says("not matched: 1 ≤ z ≤ 3");
    w.run("infer 1.in --constraints 'n <= 3'")
        .says("n ≤ 3: the samples break it");
}

#[test]
fn saving_never_overwrites_and_only_a_saved_spec_checks_cases() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    w.case("cases/odd", "20 30\nmore\n", "50\n");
    w.run("").exits(0).omits("spec");
    w.run("infer -c sample --save").exits(0);
    assert!(w.read("cases/input.spec").contains("int("));
    w.run("").exits(0).says("breaks the spec");
    w.write("cases/input.spec", "int(1, 99)  int(1, 99)");
    w.run("infer -c sample --save")
        .exits(2)
        .says("exists already");
    assert_eq!(w.read("cases/input.spec"), "int(1, 99)  int(1, 99)");
}

#[test]
fn what_nothing_explains_is_named_beside_the_part_that_fits() {
    let w = Workspace::empty();
    w.write("1.in", "2\n5 6\n");
    w.write("2.in", "3\n5 6 7\n8 x\n");
    w.run("infer 1.in 2.in --save")
        .exits(2)
        .says("explains 2.in:3")
        .says("ints(n,");
    assert!(!w.path("input.spec").exists());
    w.write("empty.in", "\n");
    w.run("infer empty.in").exits(2).says("empty.in");
}

fn with_sample(solutions: [&str; 2]) -> Workspace {
    let w = Workspace::empty();
    w.write("sample.in", "2 2\n");
    w.script("a.sh", solutions[0]);
    w.script("b.sh", solutions[1]);
    w
}

#[test]
fn stress_needs_only_a_sample_and_blames_neither_of_two() {
    let w = with_sample([SUM, PRODUCT]);
    let said = w
        .run("stress a.sh b.sh --seed 1")
        .exits(1)
        .says("inferred from sample.in");
    let said = said
        .says("a.sh and b.sh differ")
        .says("check that the statement allows");
    let saved = w.list("found");
    assert_eq!(saved.len(), 1, "no answer is saved");
    assert_eq!(w.read(format!("found/{}", saved[0])), "2 3\n");
    w.shell(&said.after("check a fix with: ")).exits(1);
    w.run("stress a.sh b.sh").exits(1).says("saved earlier");
}

#[test]
fn inputs_on_which_all_crash_are_dropped_and_counted() {
    let crash_above = |most: u32| format!("read a b; [ $a -le {most} ] || exit 3; echo $((a + b))");
    let search = "stress a.sh b.sh --seed 1 --count 100 --no-save \
        --constraints '1 <= x <= 10, 1 <= y <= 10'";
    let rarely = with_sample([&crash_above(9), &crash_above(9)]);
    assert_eq!(
        rarely
            .json(search)
            .exits(0)
            .says("dropped 10 of 100")
            .problem()["inputs"],
        90
    );
    with_sample([&crash_above(2), &crash_above(2)])
        .run(search)
        .exits(2)
        .says("probably wrong");

    let one = with_sample([&crash_above(9), SUM]);
    assert_eq!(
        one.json(search).exits(1).failure()["solutions"],
        json!(["a.sh"])
    );
    one.run(&format!("{search} --reference a.sh"))
        .exits(0)
        .says("the reference crashes");
    one.run("stress a.sh --seed 1 --no-save")
        .exits(1)
        .says("RE")
        .says("check that the statement");
}

#[test]
fn gen_infers_and_its_sizes_pass_the_samples() {
    let w = Workspace::empty();
    w.write("sample.in", "3\n7 1 4\n");
    w.run("gen --seed 1 --count 150 --out more")
        .exits(0)
        .says("inferred");
    let size = |name: &String| {
        w.read(format!("more/{name}"))
            .lines()
            .next()
            .unwrap()
            .parse::<u32>()
            .unwrap()
    };
    let sizes: Vec<u32> = w.list("more").iter().map(size).collect();
    assert_eq!(
        (sizes.iter().min(), sizes.iter().max()),
        (Some(&3), Some(&12))
    );
    w.shell("crosscheck gen --seed 1 2>/dev/null")
        .exits(0)
        .omits("inferred");
}

#[test]
fn the_puyo_sample_alone_gives_a_board_of_eight_cells() {
    need!("python3");
    let w = Workspace::empty();
    w.write("sample.in", include_str!("../../cases/puyo-puyo/sample.in"));
    w.write(
        "theirs.py",
        include_str!("../../solutions/puyo-puyo/bfs.py"),
    );
    w.write(
        "mine.py",
        include_str!("../../solutions/puyo-puyo/wrong_answer/count_groups.py"),
    );
    let failure = w
        .json("stress mine.py theirs.py --seed 1 --time-limit 20s --shrink-time 100s")
        .exits(1)
        .failure();
    assert_eq!(
        failure["input"]
            .as_str()
            .unwrap()
            .matches(char::is_alphabetic)
            .count(),
        8
    );
}

#[test]
fn a_saved_input_that_proves_illegal_does_not_block_the_search() {
    let w = Workspace::empty();
    w.case("cases/sample", "6\n", "2\n");
    w.script("solutions/p.sh", "read n; echo $((10 / (n - 1)))");
    w.script(
        "solutions/q.sh",
        "read n; echo $((n < 2 ? 0 : 10 / (n - 1)))",
    );
    w.write("cases/found/one.in", "1\n");
    w.write("cases/found/wide.in", "1000000\n");
    (w.run("stress --count 9").exits(1))
        .says("saved earlier")
        .omits("does not allow");
    let narrowed = "stress --count 30 --seed 1 --no-save --constraints '2 <= x <= 10^6'";
    (w.run(narrowed).exits(1))
        .says("x: int(2, 1000000)")
        .says("does not allow cases/found/one.in");
    w.script(
        "solutions/q.sh",
        "read n; echo $((n == 2 ? 0 : 10 / (n - 1)))",
    );
    assert_eq!(w.json(narrowed).exits(1).failure()["input"], "2\n");
}

#[test]
fn a_source_gives_its_names_and_the_old_ones_still_work() {
    let w = Workspace::empty();
    w.write("1.in", "4\n70 50 90 35\n");
    w.write("1.out", "245\n");
    w.write(
        "theirs.py",
        "size = int(input())\nweight = list(map(int, input().split()))\nprint(sum(weight))\n",
    );
    for command in [
        "infer 1.in theirs.py --constraints size<=7",
        "infer theirs.py 1.in --constraints n<=7",
    ] {
        let problem = w.json(command).exits(0).problem();
        assert_eq!(problem["sources"], json!(["theirs.py"]));
        let spec = problem["spec"].as_str().unwrap();
        assert!(
            spec.contains(", 7)") && spec.contains("weight: ints(size, "),
            "{spec}"
        );
    }
    w.json("infer 1.in missing.py").exits(2);
    w.json("infer theirs.py --require n<=5").exits(0);
}
