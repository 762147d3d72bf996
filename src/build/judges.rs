//! The table of online judges: how each builds and runs a language, and what it allows it.
//!
//! `docs/reference/judges.md` has the sources, and what is left out.

use std::time::Duration;

use crate::limits::Limits;
use crate::text::suggest;
use crate::units::MB;

/// What a runtime may need beside its heap.
const RUNTIME_MB: u64 = 64;

#[derive(Debug)]
pub struct Judge {
    pub name: &'static str,
    /// The default of the `online_judge` setting.
    pub defines_online_judge: bool,
    /// A language that none of these names is treated as it is without a judge.
    presets: &'static [Preset],
}

/// How a judge departs from the built-in rows of some languages.
#[derive(Debug)]
pub(super) struct Preset {
    languages: &'static [&'static str],
    /// A flag `a|b` means the first that the compiler accepts; `a|` may be left out.
    pub compile: Option<&'static str>,
    pub run: Option<&'static str>,
    /// The tool that the judge uses, if the commands also name a substitute for it.
    pub prefers: Option<&'static str>,
    pub extras: &'static [JudgeFeature],
    pub heap: Heap,
    stack: Option<u64>,
    /// A factor, and then seconds to add.
    time: (u32, u64),
    /// A factor, and then megabytes to add.
    memory: (u64, u64),
}

/// What `{heap_mb}` is, for a memory limit.
#[derive(Clone, Copy, Debug)]
pub(super) enum Heap {
    /// A runtime needs room beside its heap, or garbage alone could pass the limit.
    Fitted,
    FittedUpTo(u64),
    LimitLess(u64),
}

impl Heap {
    pub fn size(self, limit: u64) -> u64 {
        match self {
            Self::Fitted => limit.saturating_sub(RUNTIME_MB * MB).max(limit / 2),
            Self::FittedUpTo(most) => Self::Fitted.size(limit).min(most),
            Self::LimitLess(room) => limit.saturating_sub(room),
        }
    }
}

/// Something that a judge has and this machine may lack, so that a good source is rejected here.
#[derive(Debug)]
pub(super) struct JudgeFeature {
    pub name: &'static str,
    /// Text in the compiler's error that suggests that this feature is missing.
    pub sign: &'static str,
    /// A flag that the compiler accepts only if it has the feature.
    pub probe: Option<&'static str>,
    /// Whether the message and the probe together prove that the source is not at fault.
    pub is_conclusive: bool,
    pub remedy: &'static str,
}

pub(super) const UNCHANGED: Preset = Preset {
    languages: &[],
    compile: None,
    run: None,
    prefers: None,
    extras: &[],
    heap: Heap::Fitted,
    stack: None,
    time: (1, 0),
    memory: (1, 0),
};

const CPP23: JudgeFeature = JudgeFeature {
    name: "much of C++23",
    sign: "",
    probe: Some("-includeprint"),
    is_conclusive: false,
    remedy: "install g++ 14 or later",
};

const AC_LIBRARY: JudgeFeature = JudgeFeature {
    name: "ac-library",
    sign: " atcoder/",
    probe: Some("-includeatcoder/all"),
    is_conclusive: true,
    remedy: "install it, and name its folder in CPLUS_INCLUDE_PATH",
};

const BOOST: JudgeFeature = JudgeFeature {
    name: "Boost",
    sign: " boost/",
    probe: Some("-includeboost/version.hpp"),
    is_conclusive: true,
    remedy: "install it (on Debian, apt install libboost-dev)",
};

const CRATES: JudgeFeature = JudgeFeature {
    name: "preinstalled crates",
    sign: "unresolved import",
    probe: None,
    is_conclusive: false,
    remedy: "to use them, make the solution a Cargo project, or give Rust a `compile` command in crosscheck.toml",
};

macro_rules! c {
    ($flags:literal) => {
        Some(concat!(
            "gcc|clang|cc -O2 ",
            $flags,
            " -pipe {source} -o {binary} -lm"
        ))
    };
}

/// `2b` is C++23 as every compiler that has it can spell it, and `2a` is C++20.
macro_rules! cpp {
    ($flags:literal $(, $library:literal)*) => {
        Some(concat!(
            "g++|clang++|c++ -O2 ",
            $flags,
            " -pipe {source} -o {binary}",
            $(" ", $library),*
        ))
    };
}

macro_rules! rust {
    ($flags:literal) => {
        Some(concat!(
            "rustc ",
            $flags,
            " --crate-name=main -Cstrip=debuginfo {source} -o {binary}"
        ))
    };
}

/// `{jvm_main}` is the class, or Kotlin's jar.
macro_rules! jvm {
    ($($flags:literal),+) => {
        Some(concat!(
            "java -XX:+UseSerialGC -XX:-UsePerfData -XX:+DisplayVMOutputToStderr -Dfile.encoding=UTF-8 ",
            $($flags, " ",)+
            "{jvm_main}"
        ))
    };
}

macro_rules! node {
    ($rest:literal) => {
        Some(concat!(
            "node|nodejs --max-old-space-size={heap_mb} ",
            $rest
        ))
    };
}

/// The syntax check gets the flags too, as they decide which literals are legal.
macro_rules! python {
    ($language:literal, $interpreter:literal) => {
        Preset {
            languages: &[$language],
            compile: Some(concat!($interpreter, " -S -m py_compile {source}")),
            run: Some(concat!($interpreter, " {source}")),
            ..UNCHANGED
        }
    };
}

const BAEKJOON: &[Preset] = &[
    Preset {
        languages: &["c"],
        compile: c!("-std=gnu99 -DBOJ"),
        ..UNCHANGED
    },
    Preset {
        languages: &["cpp"],
        compile: cpp!("-std=gnu++17 -DBOJ"),
        ..UNCHANGED
    },
    Preset {
        languages: &["python"],
        time: (3, 2),
        memory: (2, 32),
        ..UNCHANGED
    },
    Preset {
        languages: &["pypy"],
        time: (3, 2),
        memory: (2, 128),
        ..UNCHANGED
    },
    Preset {
        languages: &["java", "kotlin"],
        // The heap starts within the memory limit, so that garbage is collected in time.
        run: jvm!("-Xms{heap_mb}m -Xmx1920m -Xss512m -DONLINE_JUDGE=1 -DBOJ=1"),
        heap: Heap::FittedUpTo(1024 * MB),
        time: (2, 1),
        memory: (2, 16),
        ..UNCHANGED
    },
    Preset {
        languages: &["javascript"],
        run: node!("--stack-size=65536 {source}"),
        time: (3, 2),
        memory: (2, 0),
        ..UNCHANGED
    },
];

const CODEFORCES: &[Preset] = &[
    Preset {
        languages: &["c", "rust"],
        stack: Some(256 * MB),
        ..UNCHANGED
    },
    Preset {
        languages: &["cpp"],
        compile: cpp!("-std=c++2b|-std=c++2a|-std=c++17", "-lstdc++exp|"),
        extras: &[CPP23],
        stack: Some(256 * MB),
        ..UNCHANGED
    },
    Preset {
        languages: &["java"],
        run: jvm!(
            "-XX:TieredStopAtLevel=1 -XX:NewRatio=5",
            "-Xms8M -Xmx{heap_mb}m -Xss64M -DONLINE_JUDGE=true"
        ),
        heap: Heap::LimitLess(0),
        ..UNCHANGED
    },
    Preset {
        languages: &["kotlin"],
        run: jvm!("-XX:NewRatio=5 -Xms8M -Xmx{heap_mb}m -Xss64M -DONLINE_JUDGE=true"),
        heap: Heap::LimitLess(0),
        ..UNCHANGED
    },
];

const ATCODER: &[Preset] = &[
    Preset {
        languages: &["c"],
        compile: c!("-std=gnu11 -DATCODER"),
        ..UNCHANGED
    },
    Preset {
        languages: &["cpp"],
        compile: cpp!(
            "-std=gnu++2b|-std=gnu++2a|-std=gnu++17 -march=native| -DATCODER \
             -ftrivial-auto-var-init=zero| -fconstexpr-depth=1024| -fconstexpr-loop-limit=524288| \
             -fconstexpr-ops-limit=2097152| -fopenmp| -pthread",
            "-lstdc++exp|"
        ),
        extras: &[AC_LIBRARY, BOOST, CPP23],
        ..UNCHANGED
    },
    Preset {
        languages: &["rust"],
        extras: &[CRATES],
        ..UNCHANGED
    },
    python!("python", "python3 -X int_max_str_digits=0"),
    python!("pypy", "pypy3 -X int_max_str_digits=0"),
    Preset {
        languages: &["kotlin"],
        run: jvm!("-Xmx{heap_mb}m -Xss{whole_stack_kb}k -DONLINE_JUDGE=true"),
        ..UNCHANGED
    },
    Preset {
        languages: &["javascript"],
        run: node!("--stack-size={whole_stack_kb} {source} ONLINE_JUDGE ATCODER"),
        ..UNCHANGED
    },
];

const KATTIS: &[Preset] = &[
    Preset {
        languages: &["cpp"],
        compile: cpp!(
            "-std=gnu++2b|-std=gnu++2a|-std=gnu++17",
            "-lrt|",
            "-lpthread"
        ),
        extras: &[CPP23],
        ..UNCHANGED
    },
    Preset {
        languages: &["rust"],
        compile: rust!("-Copt-level=3 -Ctarget-cpu=native --edition=2021"),
        ..UNCHANGED
    },
    Preset {
        prefers: Some("pypy3"),
        ..python!("python", "pypy3|python3")
    },
    Preset {
        languages: &["java", "kotlin"],
        // The property is dropped unless the user asks for `online_judge`.
        run: jvm!("-Xms{heap_mb}m -Xmx{heap_mb}m -Xss64m -DONLINE_JUDGE=true"),
        // The heap is the whole stated limit, and the JVM's own memory comes on top.
        memory: (1, RUNTIME_MB),
        heap: Heap::LimitLess(RUNTIME_MB * MB),
        ..UNCHANGED
    },
    Preset {
        languages: &["javascript"],
        run: node!("{source}"),
        ..UNCHANGED
    },
];

const USACO: &[Preset] = &[
    Preset {
        languages: &["cpp"],
        compile: cpp!("-std=c++17"),
        ..UNCHANGED
    },
    Preset {
        languages: &["java", "python"],
        time: (2, 0),
        ..UNCHANGED
    },
];

static JUDGES: [Judge; 5] = [
    Judge {
        name: "baekjoon",
        defines_online_judge: true,
        presets: BAEKJOON,
    },
    Judge {
        name: "codeforces",
        defines_online_judge: true,
        presets: CODEFORCES,
    },
    Judge {
        name: "atcoder",
        defines_online_judge: true,
        presets: ATCODER,
    },
    Judge {
        name: "kattis",
        defines_online_judge: false,
        presets: KATTIS,
    },
    Judge {
        name: "usaco",
        defines_online_judge: true,
        presets: USACO,
    },
];

impl Judge {
    pub fn named(name: &str) -> Result<&'static Self, String> {
        (JUDGES.iter())
            .find(|judge| judge.name.eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                let names: Vec<&str> = JUDGES.iter().map(|judge| judge.name).collect();
                format!("unknown judge `{name}`; {}", suggest(name, &names))
            })
    }

    pub(super) fn preset(&self, language: &str) -> &'static Preset {
        (self.presets.iter())
            .find(|preset| preset.languages.contains(&language))
            .unwrap_or(&UNCHANGED)
    }
}

impl Preset {
    /// What a solution gets where the statement says `stated`.
    pub fn limits(&self, stated: Limits) -> Limits {
        Limits {
            time: stated.time * self.time.0 + Duration::from_secs(self.time.1),
            memory: stated.memory * self.memory.0 + self.memory.1 * MB,
            stack: self.stack.or(stated.stack),
            ..stated
        }
    }
}
