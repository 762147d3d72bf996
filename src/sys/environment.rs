//! Which of the user's environment variables reach a compiler or a program.
//!
//! Those that change how a runtime or a compiler behaves are withheld, since a judge has none of
//! them. Those that locate tools and libraries pass, and so do the user's own.

use std::ffi::OsString;
use std::sync::LazyLock;

/// A `*` at either end stands for anything.
const WITHHELD: [&str; 11] = [
    "PYTHON* PYPY*",
    "JAVA_TOOL_OPTIONS JAVA_OPTIONS JAVA_OPTS JAVA_COMPILER _JAVA_* *_JAVA_OPTIONS \
     JDK_JAVAC_OPTIONS KOTLIN_OPTS",
    "NODE_* UV_THREADPOOL_SIZE UV_USE_IO_URING BUN_OPTIONS DENO_V8_FLAGS",
    "GOGC GOMEMLIMIT GOMAXPROCS GODEBUG GOTRACEBACK GORACE GOFLAGS GOEXPERIMENT GOOS GOARCH \
     GOAMD64 GOARM* GO386",
    "RUST_* *RUSTFLAGS RUSTC_BOOTSTRAP CARGO_PROFILE_* CARGO_TERM_*",
    // The C and C++ libraries, the loader, the sanitizers and the compilers.
    "MALLOC_* Malloc* GLIBC_TUNABLES GLIBCXX_* LD_* DYLD_INSERT_LIBRARIES *SAN_OPTIONS \
     CCC_OVERRIDE_OPTIONS GCC_COMPARE_DEBUG DEPENDENCIES_OUTPUT SUNPRO_DEPENDENCIES",
    "OMP_* GOMP_* KMP_* *_NUM_THREADS",
    // Shells, and the languages that people add.
    "BASH_ENV BASH_COMPAT BASH_FUNC_* BASHOPTS SHELLOPTS IFS CDPATH POSIXLY_CORRECT GREP_OPTIONS \
     RUBYOPT RUBY_GC_* RUBY_THREAD_* RUBY_YJIT_* PERL5OPT PERLIO PERL_UNICODE PERL_HASH_SEED \
     LUA_INIT* GHCRTS OCAMLRUNPARAM CAMLRUNPARAM GFORTRAN_* DOTNET_GC* DOTNET_Tiered* COMPlus_* \
     MONO_ENV_OPTIONS MONO_GC_PARAMS",
    "LANG LANGUAGE LC_* TZ",
    "FORCE_COLOR NO_COLOR CLICOLOR* COLORTERM GCC_COLORS TERM COLUMNS LINES",
    // Only crosscheck itself may set these.
    "ONLINE_JUDGE CROSSCHECK_WORKER CROSSCHECK_MEMORY CROSSCHECK_OUTPUT_FILE CROSSCHECK_CHANNELS \
     CROSSCHECK_STOP_WITH_STDIN",
];

/// The members of those families that only say where something is.
const LOCATORS: &str = "PYTHONPATH PYTHONHOME PYTHONUSERBASE PYTHONNOUSERSITE PYTHONPLATLIBDIR \
    PYTHON_VERSION NODE_PATH NODE_VERSION* NODE_ICU_DATA LD_LIBRARY_PATH LD_RUN_PATH";

/// What every program starts with, before its language's own variables.
pub(super) static INHERITED_ENV: LazyLock<Vec<(OsString, OsString)>> = LazyLock::new(|| {
    (std::env::vars_os().filter(|(name, _)| !name.to_str().is_some_and(is_withheld)))
        .chain([("LANG".into(), "C.UTF-8".into())])
        .collect()
});

fn is_withheld(name: &str) -> bool {
    let in_capitals = cfg!(windows).then(|| name.to_uppercase());
    let name = in_capitals.as_deref().unwrap_or(name);
    let fits = |pattern: &str| match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(end), _) => name.ends_with(end),
        (_, Some(start)) => name.starts_with(start),
        _ => name == pattern,
    };
    let is_in = |patterns: &str| patterns.split(' ').any(fits);
    WITHHELD.into_iter().any(is_in) && !is_in(LOCATORS)
}
