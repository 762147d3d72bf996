//! The user's environment changes no verdict, unless `pass_env` lets it.

use crate::support::{SUM, Workspace, need};

const WITHHELD: &str = "PYTHONOPTIMIZE PYPY_GC_MAX FORCE_COLOR JAVA_TOOL_OPTIONS _JAVA_OPTIONS \
    JDK_JAVA_OPTIONS NODE_OPTIONS GOGC GOFLAGS RUST_MIN_STACK RUSTFLAGS MALLOC_PERTURB_ \
    ASAN_OPTIONS LD_BIND_NOW OMP_NUM_THREADS BASH_ENV LC_NUMERIC TZ CROSSCHECK_WORKER";
const KEPT: &str = "PYTHONPATH NODE_PATH CLASSPATH JAVA_HOME GOPATH CPATH LD_LIBRARY_PATH MY_OWN";

#[test]
fn compilers_solutions_and_checkers_get_only_what_locates_or_is_the_users_own() {
    let mut w = Workspace::sum();
    let mut check = r#"test "$LANG" = C.UTF-8 || exit 3"#.to_owned();
    w.set("LANG", "tr_TR.UTF-8");
    for (names, test) in [(WITHHELD, "-z"), (KEPT, "-n")] {
        for name in names.split(' ') {
            w.set(name, "8000000");
            check += &format!("\ntest {test} \"${name}\" || {{ echo {name} >&2; exit 3; }}");
        }
    }
    w.script("compile.sh", &check);
    w.script("cases/check.sh", &check);
    w.write("cases/problem.toml", "checker = 'check.sh'");
    w.write("solutions/a.x", format!("{check}\n{SUM}"));
    let language = "[language.x]\nextensions = ['x']\ncompile = './compile.sh'\nrun = 'sh'";
    w.write("crosscheck.toml", language);
    w.json("").exits(0).gives("AC");
}

#[test]
fn an_assertion_holds_in_a_run_and_in_a_worker_until_the_variable_is_passed() {
    need!("python3");
    let mut w = Workspace::with_spec("int(1, 9) int(1, 9)", &[("b", SUM)]);
    w.case("cases/sample", "1 2\n", "3\n");
    let source = "a, b = map(int, input().split())\nassert a < 9\nprint(a + b)";
    w.write("solutions/a.py", source);
    w.set("PYTHONOPTIMIZE", "1");
    let stress = "stress --count 81 --seed 1 --no-save --time 60s";
    assert_eq!(w.json(stress).exits(1).failure()["verdict"], "RE");
    w.case("cases/top", "9 1\n", "10\n");
    w.json("-s a.py").gives("AC RE");
    w.write("crosscheck.toml", "pass_env = ['PYTHONOPTIMIZE', 'UNSET']");
    w.json("-s a.py").gives("AC AC");
    w.json(stress).exits(0);
}

#[test]
fn online_judge_is_off_whatever_the_shell_says() {
    let mut w = Workspace::sum();
    w.script("solutions/a.sh", "echo ${ONLINE_JUDGE:-3}");
    w.write("crosscheck.toml", "online_judge = false");
    w.set("ONLINE_JUDGE", "1");
    w.json("").gives("AC");
}

#[test]
fn pass_env_takes_names_and_only_from_the_workspace() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    w.write("crosscheck.toml", "pass_env = ['GOGC=off']");
    w.run("").exits(2).says("not the name of a variable");
    w.write("crosscheck.toml", "");
    w.write("cases/problem.toml", "pass_env = ['GOGC']");
    w.run("").exits(2).says("move this to crosscheck.toml");
}
