//! What the output section allows.

use super::read;
use crate::statement::Statement;

fn with_output(text: &str) -> Statement {
    read(&format!("Input\nn ≤ 5\nOutput\n{text}"))
}

#[test]
fn tolerance_however_it_is_copied() {
    for number in [
        "10^{-6}",
        "$10^{-6}$",
        "1e-6",
        "10−6",
        "10 - 6",
        "10−610−6",
        "10\n−6\n",
        "10⁻⁶",
        "0.000001",
        "0.000001 (10^-6)",
    ] {
        let page = with_output(&format!(
            "Print 0.05 times it. The error may be {number} at most."
        ));
        assert_eq!(page.tolerance, Some(1e-6), "{number}");
    }
    for text in [
        "10^{-6} 以下の誤差は許される。",
        "오차는 10-6까지 허용한다.",
        "误差不超过 1e-6。",
    ] {
        assert_eq!(with_output(text).tolerance, Some(1e-6), "{text}");
    }
    for text in [
        "Print error if n is 0. Add 0.01 to it.",
        "Print 10-6 stars.",
        "The error is 2.05.",
    ] {
        assert_eq!(with_output(text).tolerance, None, "{text}");
    }
}

#[test]
fn any_case_is_not_any_answer() {
    let page = with_output("Print YES or NO. You may print any letter in any case.");
    assert_eq!((page.ignore_case, page.any_answer), (true, None));
    assert!(!with_output("In any case, print a line.").ignore_case);
}

#[test]
fn any_answer() {
    let page = with_output("Print a path. If there are several, print any of them. Else print -1.");
    assert_eq!(page.any_answer.as_deref(), Some("print any of them"));
    for text in [
        "Print the edges in any order.",
        "여러 가지면 아무거나 출력한다.",
        "どれを出力してもよい。",
    ] {
        assert!(with_output(text).any_answer.is_some(), "{text}");
    }
    for text in [
        "Do not print any spaces.",
        "If there are several, print the least.",
        "Print anything left.",
    ] {
        assert_eq!(with_output(text).any_answer, None, "{text}");
    }
    assert_eq!(
        read("She eats them in any order.\nInput\nn ≤ 5").any_answer,
        None
    );
}

#[test]
fn a_limit_in_the_story_is_not_the_judge_s() {
    assert_eq!(
        read("The quiz has a time limit of 30 seconds.\nInput\nn ≤ 5").time_limit,
        None
    );
    assert_eq!(
        read("Limits\nTime limit: 20 seconds.\nn ≤ 5").input,
        "n ≤ 5"
    );
}
