//! Plain text, as each judge's page or PDF is copied.

use super::{assert_limits, assert_samples, read};
use crate::statement::{LARGEST, Refusal, Statement};

pub const CODEFORCES: &str = "\
→ Problem tags
trees
B. Pebbles
time limit per test1.5 seconds
memory limit per test256 megabytes
inputstandard input
outputstandard output
Mira has 3 bags of pebbles.

Input
The first line contains n (1 ≤ n ≤ 100).

Output
Print the total.

Examples
InputCopy
2
5 7
OutputCopy
12
inputCopy
1

4
outputCopy
4
Note
The piles of the first example are sorted.
Codeforces (c) Copyright";

#[test]
fn codeforces() {
    let page = read(CODEFORCES);
    assert_eq!(page.input, "The first line contains n (1 ≤ n ≤ 100).");
    assert_samples(&page, &[("2\n5 7\n", "12\n"), ("1\n\n4\n", "4\n")]);
    assert_limits(&page, 1500, 256);
    assert!(page.story.contains("3 bags") && page.story.contains("the total"));
    assert!(!page.story.contains("sorted") && !page.story.contains("trees"));
}

#[test]
fn a_header_that_names_the_streams_is_no_input_section() {
    let header = "inputstandard input\noutputstandard output";
    let apart = CODEFORCES.replace(header, "input\nstandard input\noutput\nstandard output");
    let (page, usual) = (read(&apart), read(CODEFORCES));
    assert_eq!((page.input, page.samples), (usual.input, usual.samples));
}

#[test]
fn line_ends_and_spaces_do_not_matter() {
    for end in ["\r\n", "\r"] {
        let saved = CODEFORCES.replace('\n', end).replace(' ', "\u{a0}");
        assert_eq!(read(&format!("\u{feff}{saved}")), read(CODEFORCES));
    }
}

#[test]
fn atcoder_with_explanations_right_after_the_outputs() {
    let page = read(
        "Time Limit: 2 sec / Memory Limit: 1024 MiB\nProblem Statement\nSplit N.\nConstraints\n1≤N≤9\n\
         Input\nInput is given in this form:\n\nN\nOutput\nPrint the parts, or No split is possible.\n\
         Sample Input 1\nCopy\n4\nSample Output 1\nCopy\n2\n2\nWe split it in half.\n\n\
         Sample Input 2Copy\n6\nSample Output 2Copy\n3\n6 = 3 + 3\n\
         Sample Input 3\n1\nSample Output 3\n0\nNo split is possible\nNobody splits one pebble.",
    );
    assert_eq!(page.input, "Input is given in this form:\n\nN\n\n1≤N≤9");
    let last = ("1\n", "0\nNo split is possible\n");
    assert_samples(&page, &[("4\n", "2\n2\n"), ("6\n", "3\n"), last]);
    assert_limits(&page, 2000, 1024);
}

#[test]
fn an_output_may_be_sentences_or_a_grid() {
    for output in [
        "Case 1: the frog is home.\n\nCase 2: the frog is lost.\n",
        "# . #\n\n* * *\n",
        "YES\n\nNO\n",
    ] {
        let text = format!("Sample Input\n2\nSample Output\n{output}\nThe frog jumps twice.");
        assert_samples(&read(&text), &[("2\n", output)]);
    }
}

#[test]
fn baekjoon() {
    let page = read(
        "조약돌\n시간 제한\t메모리 제한\t제출\t정답\n0.5 초 (추가 시간 없음)\t128 MB\t31\t7\n문제\n돌을 센다.\n\
         입력\n첫째 줄에 N이 주어진다.\n출력\n개수를 출력한다.\n제한\n1 ≤ N ≤ 500\n서브태스크 1 (10점)\nN ≤ 5\n\
         예제 입력 1  복사\n3\n예제 출력 1  복사\n6\n돌은 여섯 개이다.\n출처\n어느 대회",
    );
    assert_eq!(
        page.input,
        "첫째 줄에 N이 주어진다.\n\n1 ≤ N ≤ 500\n\n서브태스크 1 (10점)\nN ≤ 5"
    );
    assert_samples(&page, &[("3\n", "6\n")]);
    assert_limits(&page, 500, 128);
}

#[test]
fn usaco_gives_its_bounds_in_the_story() {
    let page = read(
        "There are N goats (1≤N≤500) in 3 barns (all red).\n\
         INPUT FORMAT (input arrives from the terminal / stdin):\nThe first line has N and K (K≤4).\n\
         OUTPUT FORMAT (print output to the terminal / stdout):\nThe count.\n\
         SAMPLE INPUT:\n3 1\nSAMPLE OUTPUT:\n2\nSCORING:\nInputs 2-3: N≤10\nProblem credits: a goat",
    );
    let input = "The first line has N and K (K≤4).\n\n1≤N≤500\n\nSCORING:\nInputs 2-3: N≤10";
    assert_eq!(page.input, input);
    assert_samples(&page, &[("3 1\n", "2\n")]);
}

#[test]
fn the_story_gives_bounds_only_if_the_input_section_has_none() {
    let page = |input| read(&format!("Take k (1 ≤ k ≤ 3) of 50 hats.\nInput\n{input}")).input;
    assert_eq!(page("One number n ≤ 9."), "One number n ≤ 9.");
    assert_eq!(page("One number k."), "One number k.\n\n1 ≤ k ≤ 3");
}

#[test]
fn cses() {
    let page = read(
        "Task\nTime limit: 1.00 s Memory limit: 512 MB\nCount to n.\nInput\nThe only line has n.\n\
         Output\nThe numbers.\nConstraints\n1 \\le n \\le 9\nExample\nInput:\n\n2\nOutput:\n\n1 2\n\n\
         Counting Problems\nPebbles",
    );
    assert_eq!(page.input, "The only line has n.\n\n1 \\le n \\le 9");
    assert_samples(&page, &[("2\n", "1 2\n")]);
    assert_limits(&page, 1000, 512);
}

#[test]
fn luogu_gives_its_bounds_in_the_notes() {
    let page = read(
        "时间限制\n1.00s\n内存限制\n125.00MB\n题目描述\n数石子。\n输入格式\n第一行一个整数 n。\n输出格式\n总数。\n\
         输入输出样例\n输入 #1复制\n3\n输出 #1复制\n6\n说明/提示\n一共 6 个。\n对于 100% 的数据，n≤50。",
    );
    assert_eq!(page.input, "第一行一个整数 n。\n\n对于 100% 的数据，n≤50。");
    assert_samples(&page, &[("3\n", "6\n")]);
    assert_limits(&page, 1000, 125);
}

#[test]
fn russian() {
    let page = read(
        "ограничение по времени на тест\n2 секунды\nограничение по памяти на тест\n64 мегабайта\n\
         ввод\nстандартный ввод\nвывод\nстандартный вывод\nСчитаем камни.\nВходные данные\n\
         В первой строке дано n.\nВыходные данные\nВыведите любое разбиение.\nПример\n\
         Входные данныеСкопировать\n3\nВыходные данныеСкопировать\n1 2\nПримечание\nВсё просто.",
    );
    assert_eq!(page.input, "В первой строке дано n.");
    assert_samples(&page, &[("3\n", "1 2\n")]);
    assert_limits(&page, 2000, 64);
    assert!(page.any_answer.is_some());
}

#[test]
fn samples_side_by_side() {
    let tables = [
        "Sample Input 1\tSample Output 1\n2\n5 7\n\n\t\n\n12\n",
        "Sample Input 1\tSample Output 1\n2\t12\n5 7\n",
        "Sample Input 1\tSample Output 1\n2\n5 7\t12\n",
        "Sample Input 1\tSample Output 1\n2\n5 7\n12\n",
        "Sample Input 1     Sample Output 1\n 2                 12\n 5 7\n\nPage 1 of 2",
        "Example\n   standard input     standard output\n2                12\n5 7\n",
        "Sample Input 1\n\nSample Output 1\n\n2\n5 7\n\n12\n",
    ];
    for table in tables {
        let page = read(&format!(
            "Input\nA list.\nOutput\nPrint one integer.\n{table}"
        ));
        assert_samples(&page, &[("2\n5 7\n", "12\n")]);
    }
}

#[test]
fn a_sample_that_cannot_be_split_is_not_guessed() {
    let page =
        read("Output\nA line for each pile.\nSample Input 1\tSample Output 1\n2\n5\n7\n1\n1");
    assert_samples(&page, &[]);
    assert!(page.warnings[0].contains("nothing shows where its input ends"));
}

#[test]
fn a_part_of_a_page() {
    for part in [
        "1 ≤ n ≤ 5\nThe first line has n.",
        "N은 9 이하의 자연수이다.",
    ] {
        assert_eq!(read(part).input, part);
        assert_eq!(read(&format!("{part}\nOutput\nPrint 7.")).input, part);
    }
    assert_eq!(read("Constraints: 1 <= n <= 5").input, "1 <= n <= 5");
    let with_note = "n ≤ 5.\nNote: n is odd.\nOutput -1.";
    assert_eq!(read(&format!("Input\n{with_note}")).input, with_note);
    assert_eq!(
        read("1<n<10<sup>5</sup>, a &le; b").input,
        "1<n<10^{5}, a ≤ b"
    );
}

#[test]
fn a_whole_page_without_headings_keeps_its_story_apart() {
    let page = read("Time limit: 1 s\nAt most 3 cats sleep.\nThe first line has n ≤ 9.");
    assert_eq!(page.input, "The first line has n ≤ 9.");
}

#[test]
fn refuses_what_is_no_statement() {
    let twice = CODEFORCES.repeat(2);
    let long = "n ≤ 5\n".repeat(LARGEST as usize / 8 + 1);
    for (text, refusal) in [
        (" \n", Refusal::Empty),
        ("n ≤ 5\0", Refusal::NotText),
        ("3\n1 2 3\n", Refusal::NoStatement),
        ("Buy milk and 12 eggs.", Refusal::NoStatement),
        (
            "<html><body><h1>403 Forbidden</h1></body></html>",
            Refusal::NoStatement,
        ),
        ("input()\nprint(1 < 2)", Refusal::Program),
        (
            "#include <cstdio>\nint main() { return 1 < 2; }",
            Refusal::Program,
        ),
        (&twice, Refusal::SeveralProblems),
        (&long, Refusal::TooLong),
    ] {
        assert_eq!(Statement::read(text), Err(refusal), "{text:.40}");
    }
}
