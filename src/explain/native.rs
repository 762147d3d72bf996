//! Reads what C and C++ print as they die: the sanitizers, checked containers and `assert`.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::trace::{Frame, TOO_DEEP, Trace, pattern};
use super::wording::{self, plain};

/// A trace is cut at about 250 frames; one that is far shorter is no runaway recursion.
const DEEP: usize = 60;
/// An address in the first page is a null pointer, with perhaps a member's offset.
const FIRST_PAGE: u64 = 4096;

static FRAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ +#\d+ (?<file>.+):(?<line>\d+):(?<column>\d+)$"));
static UNDEFINED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:(?<file>.+?):(?<line>\d+):(?<column>\d+)|.*?): runtime error: (?<cause>.+)")
});
/// As glibc words it, as a Mac does, and as Windows and an older MinGW do.
static ASSERTS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"^[^:]*: (?<file>.+?):(?<line>\d+): .*Assertion `(?<claim>.*)' failed",
        r"^Assertion failed: \((?<claim>.*)\), function .*, file (?<file>.+), line (?<line>\d+)",
        r"^Assertion failed: (?<claim>.*), file (?<file>.+), line (?<line>\d+)",
        r"^Assertion failed!\n\n.*\nFile: (?<file>.+), Line (?<line>\d+)\n\nExpression: (?<claim>.*)",
    ]
    .map(pattern)
});
static THROWN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:an instance of '(.+)'(?:\n +what\(\): +(.*))?|uncaught exception of type (.+))")
});
static MISUSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s)(?:\nE|e)rror:\s+(.+?)\.?\n\nObjects involved(?:.*?type = (.+?);)?")
});
static LIBRARY_ASSERT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:Assertion '(.+)' failed|assertion .* failed: (.+))"));
static FAULT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ERROR: \w+: ([\w-]+)(?:.*?address 0x([0-9a-f]+))?"));
static ACCESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(READ|WRITE) of size (\d+)"));
static NEIGHBOUR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"is located \d+ bytes (to the right of|after|to the left of|before) ",
        r"(?:global variable '([^']+)'|(\d+)-byte region)",
        r"|'([^'\n]+)'.* <== Memory access at offset \d+ (?:partially )?(overflows|underflows)",
    ))
});

pub(super) fn read(stderr: &str) -> Option<Trace> {
    let line_with = |sign: &str| stderr.lines().rfind(|line| line.contains(sign));
    let undefined = line_with(": runtime error: ").and_then(|line| UNDEFINED.captures(line));
    let assert = (from(stderr, "Assertion failed!").or(line_with("Assertion ")))
        .and_then(|line| ASSERTS.iter().find_map(|form| form.captures(line)));
    let stack = first_stack(stderr);
    let cause = match (&undefined, &assert) {
        (Some(found), _) => plain(&wording::UNDEFINED, &found["cause"]),
        (_, Some(found)) => format!("failed assert: {}", &found["claim"]),
        _ => from_library(stderr).or_else(|| from_memory(stderr, stack.len()))?,
    };
    let stated = undefined.or(assert).and_then(|found| Frame::of(&found));
    let frames = stated
        .into_iter()
        .chain(Frame::all(&FRAME, stack.into_iter()));
    Some(Trace {
        cause,
        frames: frames.collect(),
    })
}

/// Any later ones say where memory was allocated or a thread was started.
fn first_stack(stderr: &str) -> Vec<&str> {
    (stderr
        .lines()
        .skip_while(|line| !line.starts_with("    #0 ")))
    .take_while(|line| line.starts_with("    #"))
    .collect()
}

/// The text from the last `sign` on, which spares the patterns a solution's own long chatter.
fn from<'a>(stderr: &'a str, sign: &str) -> Option<&'a str> {
    Some(&stderr[stderr.rfind(sign)?..])
}

fn from_library(stderr: &str) -> Option<String> {
    // The second form is that of GCC 5.
    let misuse = from(stderr, "\nError: ").or(from(stderr, "error:"));
    if let Some(found) = misuse.and_then(|text| MISUSE.captures(text)) {
        let said = Vec::from_iter(found[1].split_whitespace()).join(" ");
        let container = container_in(found.get(2).map_or("", |name| name.as_str()));
        return Some(plain(&wording::CONTAINERS, &said).replace("{container}", container));
    }
    if let Some(found) = from(stderr, "terminat").and_then(|text| THROWN.captures(text)) {
        let parts = Vec::from_iter(found.iter().skip(1).flatten().map(|part| part.as_str()));
        let thrown = plain(&wording::EXCEPTIONS, &parts.join(": "));
        return Some(format!("uncaught exception {thrown}"));
    }
    let found =
        LIBRARY_ASSERT.captures(stderr.lines().rfind(|line| line.contains("ssertion "))?)?;
    let claim = found.get(1).or(found.get(2))?.as_str();
    Some(plain(&wording::PRECONDITIONS, claim))
}

fn container_in(type_name: &str) -> &str {
    let outermost = type_name.split('<').next().unwrap_or_default();
    match outermost.rsplit("::").next().unwrap_or_default() {
        "basic_string" => "string",
        name @ ("vector" | "deque" | "list" | "set" | "map" | "stack" | "queue") => name,
        name @ ("multiset" | "multimap" | "priority_queue") => name,
        _ => "container",
    }
}

fn from_memory(stderr: &str, depth: usize) -> Option<String> {
    // With MinGW, the native shim reports in the same form.
    let report =
        from(stderr, "ERROR: AddressSanitizer: ").or(from(stderr, "ERROR: crosscheck: "))?;
    let fault = FAULT.captures(report)?;
    let address = (fault.get(2)).and_then(|hex| u64::from_str_radix(hex.as_str(), 16).ok());
    let deed = match ACCESS.captures(report) {
        Some(access) if &access[1] == "WRITE" => "write",
        Some(_) => "read",
        None => "access",
    };
    Some(match &fault[1] {
        "stack-overflow" if depth >= DEEP => TOO_DEEP.to_owned(),
        "stack-overflow" => {
            "stack overflow: a local array is too large, or recursion too deep".into()
        }
        "SEGV" | "BUS" if address.is_some_and(|at| at < FIRST_PAGE) => "null pointer".into(),
        "SEGV" | "BUS" => "invalid address: an index far out of range, or a bad pointer".into(),
        "FPE" => "division by zero".into(),
        "ABRT" => "abort() was called".into(),
        "ILL" => "illegal instruction".into(),
        "heap-use-after-free" => format!("{deed} of freed memory, as after a vector has grown"),
        "stack-use-after-scope" | "stack-use-after-return" => {
            format!("{deed} of a local variable that no longer exists")
        }
        "attempting" => "memory is freed twice, or was never allocated".into(),
        "requested" | "allocator" | "out" | "calloc" => {
            "it asks for too much memory at once: is a size negative?".into()
        }
        kind if kind.ends_with("flow") => format!("{deed} {}", whereabouts(report)),
        kind => kind.replace('-', " "),
    })
}

fn whereabouts(report: &str) -> String {
    let Some(found) = NEIGHBOUR.captures(report) else {
        return "outside an array".to_owned();
    };
    let side = match found.get(1).or(found.get(5)).map(|side| side.as_str()) {
        Some("to the left of" | "before" | "underflows") => "before the start",
        _ => "past the end",
    };
    let name = (found.get(2).or(found.get(4))).filter(|name| !name.as_str().contains(['<', '*']));
    match (name, found.get(3)) {
        (Some(name), _) => format!("{side} of `{}`", name.as_str()),
        (_, Some(bytes)) => format!("{side} of a block of {} bytes", bytes.as_str()),
        _ => format!("{side} of an array"),
    }
}
