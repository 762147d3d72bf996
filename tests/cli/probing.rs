//! What an inferred spec learns from a validator, and from a trusted solution.

use crate::support::{PRODUCT, SUM, Workspace, need};

const VALIDATOR: &str = r#"read a b
within() {
  [ "$1" -ge "$2" ] && [ "$1" -le "$3" ] && return
  echo "equals to $1, violates the range [$2, $3]" >&2; exit 1
}
within "$a" 2 5000; within "$b" 0 "$a""#;

fn with_validator() -> Workspace {
    let w = Workspace::empty();
    w.case("sample", "2 2\n", "4\n");
    w.script("check", VALIDATOR);
    w
}

#[test]
fn a_validator_gives_its_bounds_to_the_spec() {
    let w = with_validator();
    for target in ["", "sample.in"] {
        (w.run(&format!("infer {target} --validator check")).exits(0))
            .says("int(2, 5000)")
            .says("int(0, ");
    }
    let made = w.json("gen --validator check --count 20 --out more");
    assert_eq!(made.exits(0).problem()["refused"], 0);
    (w.run("infer --validator none").exits(2)).says("cannot find the validator");
}

#[test]
fn the_flag_checks_inputs_and_is_kept_in_a_rerun() {
    let w = with_validator();
    w.script("sum", SUM);
    w.script("product", PRODUCT);
    let found = w.run("stress sum product --reference sum --validator check");
    let rerun = found.exits(1).after("check a fix with: ");
    assert!(rerun.contains("--validator check"), "{rerun}");
    w.write("bad.in", "1 1\n");
    (w.run("validate bad.in --validator check").exits(1)).says("violates the range");
}

#[test]
fn gen_keeps_to_the_inputs_that_a_trusted_solution_handles() {
    need!("cc");
    let w = Workspace::empty();
    w.case("sample", "5 2\n", "2\n");
    w.case("other", "4 9\n", "9\n");
    // It overruns its array for a above 6, and reads on if b is 1.
    let source = r#"#include <stdio.h>
int seen[7];
int main() {
    int a, b;
    scanf("%d %d", &a, &b);
    if (b == 1) scanf("%d", &b);
    seen[a] = b;
    printf("%d\n", seen[a]);
}"#;
    w.write("theirs.c", source);
    w.run("gen theirs.c --count 12 --seed 1 --out more")
        .exits(0);
    let inputs = w.list("more").into_iter().filter(|it| it.ends_with(".in"));
    let inputs = Vec::from_iter(inputs.map(|name| w.read(format!("more/{name}"))));
    assert!(inputs.len() >= 6, "{inputs:?}");
    for input in inputs {
        let (a, b) = input.trim().split_once(' ').unwrap();
        assert!(a.parse::<u32>().unwrap() <= 6 && b != "1", "{input}");
    }
}
