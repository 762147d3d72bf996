use proptest::prelude::*;

use super::read;
use crate::build::Dialect::{self, Go, Jvm, Node, Python, Rust, Sanitizer};
use crate::results::Evidence;

const DIALECTS: [Dialect; 6] = [Sanitizer, Rust, Python, Jvm, Node, Go];

/// A report, its cause, and its frames.
const REPORTS: [(Dialect, &str, &str, &str); 13] = [
    (
        Sanitizer,
        "my dir/a.cpp:9:17: runtime error: signed integer overflow: 5 * 800000000 cannot be \
         represented in type 'll' (aka 'long long')\n    #0 my dir/a.cpp:9:0\n    #1 <null>:0:0\n",
        "signed overflow: 5 * 800000000 does not fit in long long",
        "my dir/a.cpp:9:17 my dir/a.cpp:9",
    ),
    (
        Sanitizer,
        "In function:\n\nError: attempt to subscript container with out-of-bounds index 5, but \n\
         container only holds 5 elements.\n\nObjects involved in the operation:\n      \
         type = std::debug::deque<std::vector<int> >;\n==1==ERROR: AddressSanitizer: ABRT on \
         unknown address 0x01\n    #0 /usr/include/deque:442:0\n    #1 a.cpp:8:3\n",
        "index 5 is past the end of a deque of 5",
        "/usr/include/deque:442 a.cpp:8:3",
    ),
    (
        Sanitizer,
        "==1==ERROR: AddressSanitizer: stack-buffer-overflow on address 0x7ffc at pc 0x55\n\
         WRITE of size 4 at 0x7ffc thread T0\n    #0 a.c:17:0\n\nAddress is in frame\n    \
         #0 a.c:7:0\n    [64, 68) 'k' (line 7)\n    \
         [96, 116) 'a' (line 17) <== Memory access at offset 116 overflows this variable\n",
        "write past the end of `a`",
        "a.c:17",
    ),
    (
        Sanitizer,
        "==1==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x60 at pc 0x55\n\
         READ of size 4\n    #0 a.c:3:9\n\n0x60 is located 4 bytes before 20-byte region\n",
        "read before the start of a block of 20 bytes",
        "a.c:3:9",
    ),
    (
        Sanitizer,
        "program: a.cpp:13: int main(): Assertion `x < 0' failed.\n",
        "failed assert: x < 0",
        "a.cpp:13",
    ),
    (
        Sanitizer,
        "Assertion failed: (n > 0), function main, file a.c, line 4.\n",
        "failed assert: n > 0",
        "a.c:4",
    ),
    (
        Sanitizer,
        "terminate called after throwing an instance of 'std::out_of_range'\n  what():  map::at\n",
        "uncaught exception std::out_of_range: the map has no such key",
        "",
    ),
    (
        Rust,
        "\nthread '<unnamed>' (7) panicked at a.rs:3:5:\nattempt to divide by zero\n\
         stack backtrace:\n   0: main::f\n             at ./a.rs:9:1\n\
         thread 'main' panicked at a.rs:20:1:\ncalled unwrap\n             at ./a.rs:20:1\n",
        "division by zero",
        "a.rs:3:5 ./a.rs:9:1",
    ),
    (
        Python,
        "Traceback (most recent call last):\n  File \"a.py\", line 2, in f\nKeyError: 1\n\n\
         During handling of the above exception, another exception occurred:\n\n\
         Traceback (most recent call last):\n  File \"a.py\", line 9, in <module>\n    f()\n  \
         File \"b.py\", line 4, in f\n    ^^^\nValueError: no\n",
        "ValueError: no",
        "b.py:4 a.py:9",
    ),
    (
        Jvm,
        "Exception in thread \"main\" java.lang.ExceptionInInitializerError\n\
         \tat Main.main(Main.java:9)\nCaused by: java.lang.ArithmeticException: / by zero\n\
         \tat java.base/java.lang.Math.floorMod(Math.java:1)\n\tat A.<clinit>(Main.java:2)\n",
        "ArithmeticException: / by zero",
        "Main.java:2 Main.java:9",
    ),
    (
        Node,
        "a.js:1\nf()\n^\n\nRangeError: Maximum call stack size exceeded\n    \
         at f (file://a (1).js:1:15)\n    at a.js:2:1\n",
        "stack overflow: recursion too deep",
        "a (1).js:1:15 a.js:2:1",
    ),
    (
        Go,
        "panic: runtime error: integer divide by zero\n\nmain.main()\n\ta.go:5 +0x1d\n",
        "integer divide by zero",
        "a.go:5",
    ),
    (
        Rust,
        "thread 'main' has overflowed its stack\n",
        "stack overflow: recursion too deep",
        "",
    ),
];

#[test]
fn each_report_gives_its_cause_and_its_frames_innermost_first() {
    for (dialect, report, cause, frames) in REPORTS {
        let trace = read(dialect, &format!("some debugging\n{report}")).expect(report);
        let places = trace.frames.iter().map(|frame| {
            let column = frame.column.map_or(String::new(), |it| format!(":{it}"));
            format!("{}:{}{column}", frame.file, frame.line)
        });
        assert_eq!(trace.cause, cause);
        assert_eq!(Vec::from_iter(places).join(" "), frames);
    }
}

#[test]
fn a_solutions_own_chatter_is_no_report() {
    let chatter = "dp = 3\nError: bad state\npanic: not yet\n    at 5\nterminating\nAssertion ok\n";
    for dialect in DIALECTS {
        assert_eq!(read(dialect, chatter), None, "{dialect:?}");
    }
}

#[test]
fn evidence_reads_back_with_a_place_with_none_and_with_no_explanation() {
    let place = r#""file":"a.c","line":3,"column":null,"source":"x;","#;
    for explanation in [None, Some(""), Some(place)] {
        let explanation = explanation.map_or(String::new(), |place| {
            format!(r#","explanation":{{"cause":"c",{place}"callers":[],"found_by":"trace"}}"#)
        });
        let json = format!(
            r#"{{"input":null,"input_bytes":0,"difference":null,"stderr":"","notes":[],"rerun":null{explanation}}}"#
        );
        let evidence: Evidence = serde_json::from_str(&json).unwrap();
        assert_eq!(serde_json::to_string(&evidence).unwrap(), json);
    }
}

/// A piece of a real report, cut anywhere, or some noise.
fn fragment() -> impl Strategy<Value = String> {
    let piece = (0..REPORTS.len(), 0..200_usize, 0..400_usize).prop_map(|(at, skip, take)| {
        let skip = skip.saturating_sub(100);
        REPORTS[at].1.chars().skip(skip).take(take).collect()
    });
    prop_oneof![3 => piece, 1 => "[0-9]{0,25}", 1 => "[\n\t:é한'\"$ ]{0,6}"]
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn a_mangled_report_gives_only_places_that_it_names(
        fragments in prop::collection::vec(fragment(), 0..6),
    ) {
        let stderr = fragments.concat();
        for trace in DIALECTS.into_iter().filter_map(|dialect| read(dialect, &stderr)) {
            for frame in trace.frames {
                prop_assert!(stderr.contains(&frame.file));
                prop_assert!(frame.line > 0 && frame.column != Some(0));
            }
        }
    }
}
