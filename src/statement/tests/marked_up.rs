//! HTML, Markdown and LaTeX.

use super::{assert_limits, assert_samples, read};

#[test]
fn codeforces_as_it_is_saved() {
    let page = read(
        r#"<html><title>Input</title><script>if (a<b) show("<p>Input</p>")</script>
        <div><div class="property-title">time limit per test</div>2 seconds</div>
        <div><div class="property-title">memory limit per test</div>64 megabytes</div>
        <div><div>input</div>standard input</div><div><div>output</div>standard output</div>
        <p>Count 3 bags.</p><div class="section-title">Input</div>
        <p>The first line has $$$n$$$
        (1&nbsp;&le;&thinsp;<i>n</i><sub>1</sub> &lt; 10<sup class="upper-index">5</sup>).</p>
        <div>Output</div><p>The sum.</p><div>Example</div>
        <div class="title">Input<div class="input-output-copier">Copy</div></div>
        <pre><div class="test-example-line">2</div><div class="test-example-line">5 7</div></pre>
        <div class="title">Output</div><pre>12<br>a&lt;b<br></pre><div>Note</div><pre>1</pre>"#,
    );
    assert_eq!(page.input, "The first line has $n$ (1 ≤ n_{1} < 10^{5}).");
    assert_samples(&page, &[("2\n5 7\n", "12\na<b\n")]);
    assert_limits(&page, 2000, 64);
}

#[test]
fn a_page_in_two_languages_is_read_once() {
    let page = read(
        r#"<h3>制約</h3><ul><li><var>N \leq 9</var></li></ul><h3>入力</h3><p>次の形式。</p>
        <h3>出力</h3><p>答え。</p><h3>入力例 1</h3><pre>3</pre><h3>出力例 1</h3><pre>6</pre>
        <h3>Problem Statement</h3><p>Double it.</p>
        <h3>Constraints</h3><ul><li><var>N \leq 9</var><li>N is odd.</ul>
        <h3>Input</h3><pre><var>N</var>
<var>A_1</var> <var>\ldots</var></pre><h3>Ouput</h3><p>The answer.</p>
        <h3>Sample Input 1 <span class="btn btn-copy">Copy</span></h3><pre>3</pre>
        <h3>Sample Output 1</h3><pre>6</pre><p>Like this:</p><pre>3 + 3</pre>"#,
    );
    assert_eq!(
        page.input,
        "```\nN\nA_1 \\ldots\n```\n\n$N \\leq 9$\nN is odd."
    );
    assert_samples(&page, &[("3\n", "6\n")]);
}

#[test]
fn a_drawn_formula_is_read_once() {
    let mathml = "<mi>n</mi><mo>≤</mo><msup><mn>10</mn><mn>5</mn></msup>";
    for formula in [
        r#"<span class="MathJax"><span>n≤10</span><span>5</span></span><script type="math/tex">n≤10^{5}</script>"#.to_owned(),
        format!(r#"<span class="katex"><math><semantics>{mathml}<annotation>n≤10^{{5}}</annotation></semantics></math><span>n≤105</span></span>"#),
        format!(r#"<mjx-container class="MathJax"><mjx-c>n</mjx-c><math>{mathml}</math></mjx-container>"#),
        r"\(n≤10^{5}\)".to_owned(),
    ] {
        assert_eq!(read(&format!("<h2>Input</h2><p>So {formula}.</p>")).input, "So $n≤10^{5}$.");
    }
}

#[test]
fn samples_in_a_table_or_in_one_block() {
    for samples in [
        "<table><tr><th>Sample Input 1<th>Sample Output 1<tr><td><pre>2\n5 7</pre><td><pre>12</pre></table>",
        "<h2>Example</h2><table><tr><td>input</td><td>output</td></tr><tr><td>2<br>5 7</td><td>12</td></tr></table>",
        "<table><tr><td><h3>Sample input</h3><pre>2\n5 7</pre><td><h3>Sample output</h3><pre>12</pre></table>",
        "<h2>Example</h2><pre><b>Input:</b>\n2\n5 7\n\n<b>Output:</b>\n12</pre>",
        "<h2>Example</h2><pre>2\n5 7</pre><pre>12</pre>",
        "<h2>Example 1</h2><pre>2\n5 7</pre><h2>Output 1</h2><pre>12</pre>",
        "<p>入力例 1:</p><pre>2\n5 7</pre><p>入力例 1 に対する出力例:</p><pre>12</pre>",
    ] {
        let page = read(&format!(
            "<h2>Input</h2><p>A list.</p><h2>Output</h2><p>A sum.</p>{samples}"
        ));
        assert_samples(&page, &[("2\n5 7\n", "12\n")]);
    }
}

#[test]
fn a_dialogue_is_no_sample() {
    let table = "<table><tr><th>Input<th>Output<tr><td>4<td><tr><td><td>? 2</table>";
    let page = read(&format!(
        "<h2>Interaction</h2><p>Ask.</p><h2>Example</h2>{table}"
    ));
    assert_samples(&page, &[]);
    assert!(page.is_interactive);
}

#[test]
fn a_section_between_input_and_output_belongs_to_the_input() {
    let page = read("<h2>Input</h2><p>A list.</p><h2>Sizes</h2><p>n ≤ 5</p><h2>Output</h2>");
    assert_eq!(page.input, "A list.\n\nn ≤ 5");
}

#[test]
fn markdown() {
    let page = read(
        "# Pebbles\n\n**Time limit:** 500 ms\n**Memory limit:** 1 GB\n\n## Input\n\n\
         - **n** is at most 2*10**5, and m at most 3*10**5\n- $a_i * b_i * c \\le 9$, \\(x<y\\), a<b and c>d\n\n\
         ## Output\n\nA grid.\n\n### Sample Input 1\n\n```text\n# #\n*a*\n```\n\n\
         **Sample Output 1**\n\n    *.*\n",
    );
    let input =
        "n is at most 2*10**5, and m at most 3*10**5\n$a_i * b_i * c \\le 9$, $x<y$, a<b and c>d";
    assert_eq!(page.input, input);
    assert_samples(&page, &[("# #\n*a*\n", "*.*\n")]);
    assert_limits(&page, 500, 1024);
}

#[test]
fn markdown_with_html_and_a_solution_s_own_time() {
    let page = read(
        "# 조약돌\n\n### 성능 요약\n\n메모리: 2020 KB, 시간: 4 ms\n\n### 분류\n\n트리\n\n### 문제 설명\n\n<p>센다.</p>\n\n\
         ### 입력 \n\n <p>N ≤ 10<sup>5</sup></p>\n\n### 출력 \n\n <p>개수</p>",
    );
    assert_eq!((&*page.input, page.time_limit), ("N ≤ 10^{5}", None));
    assert!(!page.story.contains("트리"));
}

#[test]
fn kattis_latex() {
    let page = read(
        "\\problemname{Pebbles}\n\\illustration{.3}{a.jpg}{By 7 goats}\nCount 50\\% of them.\n\
         \\section*{Input}\nThe first line has $n$ % or 99\n($1 \\le n \\le 10\\,000$), then:\n\
         \\begin{itemize}\n\\item a word, ``\\texttt{up}''\n\\item \\(k\\)\n\\end{itemize}\n\
         \\begin{verbatim}\nn k\n\\end{verbatim}\n\\section*{Output}\nWith an error of $10^{-4}$.",
    );
    let input = "The first line has $n$ ($1 \\le n \\le 10\\,000$), then:\na word, \"up\"\n$k$\n```\nn k\n```";
    assert_eq!((&*page.input, page.tolerance), (input, Some(1e-4)));
    assert!(page.story.contains("50% of them") && !page.story.contains("goats"));
}

#[test]
fn polygon_latex() {
    let page = read(
        "\\begin{problem}{Pebbles}{standard input}{standard output}{3 seconds}{512 megabytes}\nCount.\n\
         \\InputFile\nOne number $n$.\n\\OutputFile\nThe sum.\n\\Examples\n\\begin{example}\n\
         \\exmp{2\n5 7\n}{12\n}%\n\\end{example}\n\\Note\nEasy.\n\\end{problem}",
    );
    assert_eq!(page.input, "One number $n$.");
    assert_samples(&page, &[("2\n5 7\n", "12\n")]);
    assert_limits(&page, 3000, 512);
}
