//! How each language is built with run-time checks, such as sanitizers.

use super::template::Template;
use super::toolchain::Driver;

/// What makes a build checked, so that it stops at a fault and says where that is.
#[derive(Debug)]
pub(super) struct Checks {
    /// The flags that are added after the ordinary command.
    pub flags: &'static str,
    /// The ordinary flags that are left out. A `*` at the end stands for anything.
    pub drops: &'static str,
    /// What Cargo's release profile gets in place of the flags.
    pub profile: &'static [&'static str],
    pub env: &'static [(&'static str, &'static str)],
    /// Why a checked build cannot be linked statically or run resident, if it cannot.
    pub needs_loader: Option<&'static str>,
    /// What it prints on finding a fault; `a|b` means either.
    pub findings: &'static str,
    /// What it prints when it runs out of memory or stack, which the checks themselves may cause.
    pub shortages: &'static str,
    /// For a solution that is alone: with all the checks, and with those that suit large inputs.
    /// Older compilers know only the last of each.
    pub thorough: &'static [Checks],
    pub quick: &'static [Checks],
}

/// `-O0` builds soonest, and keeps every read and call. The checks that are turned off
/// stop programs that work on every judge, such as `1 << 31` in C or an array of length 0.
macro_rules! sanitizers {
    ($($more:literal),+) => {
        Checks {
            flags: concat!(
                "-O0 -gdwarf-4 -g1 -fno-omit-frame-pointer \
                 -fsanitize=address,undefined,float-cast-overflow \
                 -fno-sanitize=vptr,alignment,shift-base,vla-bound,nonnull-attribute \
                 -fno-sanitize-recover=all ",
                $($more),+
            ),
            drops: "-O* -static* -s -flto*",
            profile: &[],
            env: &[
                ("ASAN_OPTIONS", ASAN_OPTIONS),
                ("UBSAN_OPTIONS", UBSAN_OPTIONS),
            ],
            needs_loader: Some("the sanitizers' own state cannot be reset between inputs"),
            findings: ": runtime error: |ERROR: AddressSanitizer|ERROR: crosscheck",
            shortages: "Sanitizer: stack-overflow|Sanitizer: allocation-size-too-big|\
                Sanitizer: out-of-memory|Sanitizer failed to allocate|std::bad_alloc|\
                crosscheck: stack-overflow",
            thorough: &[],
            quick: &[],
        }
    };
}

/// Variables start as junk, and a run can be told to go on after an overflow.
macro_rules! for_one_alone {
    ($more:literal) => {
        &[
            sanitizers!(
                $more,
                " -fsanitize-recover=signed-integer-overflow,shift,float-cast-overflow",
                " -ftrivial-auto-var-init=pattern"
            ),
            sanitizers!(
                $more,
                " -fsanitize-recover=signed-integer-overflow,shift,float-cast-overflow"
            ),
        ]
    };
}

/// An abort gets a trace too. Frames have no function names, which templates make very long.
const ASAN_OPTIONS: &str = "detect_leaks=0:handle_abort=1:handle_sigill=1:allow_addr2line=1:\
    alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:detect_odr_violation=0:\
    verify_asan_link_order=0:malloc_context_size=0:quarantine_size_mb=32:print_legend=0:\
    color=never:stack_trace_format='    #%n %s:%l:%c'";
const UBSAN_OPTIONS: &str = "halt_on_error=1:print_stacktrace=1:allow_addr2line=1:color=never:\
    stack_trace_format='    #%n %s:%l:%c'";

// Without the flag, a plain `inline` function links only when it is optimised away.
pub(super) const C_CHECKS: Checks = Checks {
    thorough: for_one_alone!("-fgnu89-inline"),
    ..sanitizers!("-fgnu89-inline")
};
pub(super) const CPP_CHECKS: Checks = Checks {
    thorough: for_one_alone!(
        "-D_GLIBCXX_DEBUG -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_DEBUG"
    ),
    quick: for_one_alone!("-D_GLIBCXX_ASSERTIONS"),
    ..sanitizers!("-D_GLIBCXX_DEBUG -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_DEBUG")
};
/// Valgrind does the checking, and needs only the lines.
pub(super) const FOR_VALGRIND: Checks = Checks {
    flags: "-O0 -gdwarf-4 -g1",
    env: &[],
    ..sanitizers!("")
};
pub(super) const VALGRIND: &str = "valgrind -q --vgdb=no --fullpath-after= --num-callers=40 \
    --error-exitcode=1 --exit-on-first-error=yes {binary}";
// A panic aborts, or one in a thread whose result is dropped would go unseen.
pub(super) const RUST_CHECKS: Checks = Checks {
    flags: "-Copt-level=1 -Cdebug-assertions=on -Coverflow-checks=on -Cdebuginfo=1 -Cstrip=none \
        -Cpanic=abort -Cforce-unwind-tables=on",
    drops: "-O",
    profile: &[
        "opt-level=1",
        "debug-assertions=true",
        "overflow-checks=true",
        "debug=1",
        "strip=false",
        "lto=false",
        "panic='abort'",
    ],
    env: &[("RUST_BACKTRACE", "1")],
    needs_loader: None,
    findings: " panicked at ",
    shortages: "has overflowed its stack|memory allocation of ",
    thorough: &[],
    quick: &[],
};

/// MinGW has no libraries for the sanitizers, so the native shim reports these faults itself.
const FOR_MINGW: &str = "signed-integer-overflow integer-divide-by-zero shift bounds return bool";

pub(super) fn is_mingw(driver: Driver) -> bool {
    cfg!(windows) && driver == Driver::Gcc
}

impl Checks {
    pub fn apply_to(&self, command: &mut Template, driver: Driver) {
        let is_dropped = |word: &String| {
            (self.drops.split(' ')).any(|flag| match flag.strip_suffix('*') {
                Some(start) => word.starts_with(start),
                None => word == flag,
            })
        };
        command.words.retain(|word| !is_dropped(word));
        command.words.extend(self.flags.split(' ').map(Into::into));
        if is_mingw(driver) {
            command.words.retain(|word| {
                !word.starts_with("-fsanitize") && !word.starts_with("-fno-sanitize")
            });
            // So only the compiler proper sees them, and the link asks for no library.
            let flags = FOR_MINGW
                .split(' ')
                .map(|it| format!("-Wp,-fsanitize={it}"));
            command.words.extend(flags);
        }
    }

    pub fn found_fault(&self, stderr: &str) -> bool {
        let has = |signs: &str| signs.split('|').any(|sign| stderr.contains(sign));
        has(self.findings) && !has(self.shortages)
    }
}
