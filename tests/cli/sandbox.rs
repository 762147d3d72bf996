//! What the sandbox stops. Each deed is aimed at something that the test made, and is then tried
//! under `--no-sandbox`, where it must succeed: so it was the sandbox that stopped it.

use std::fs;
use std::io::Write;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::path::Path;

use crate::support::{BINARY, Reaped, SUM, Said, Workspace, need};
use crate::users::User;

const WRITES: &str =
    "create append truncate empty chmod fchmod touch rename take remove mkdir symlink link";

fn trespasser() -> Workspace {
    let w = Workspace::empty();
    w.write("solutions/a.c", include_str!("programs/trespass.c"));
    w
}

/// A case whose right answer is that the deed is denied.
fn forbid(w: &Workspace, deed: &str, target: impl AsRef<Path>) {
    let (number, target) = (w.list("cases").len(), target.as_ref().display());
    let name = format!("cases/{number}-{deed}");
    w.case(&name, format!("{deed} {target}\n"), "denied\n");
}

#[track_caller]
fn all_get(verdict: &str, said: Said) -> Said {
    let runs = said.column("verdict").len().max(1);
    said.gives(&vec![verdict; runs].join(" "))
}

#[track_caller]
fn only_the_sandbox_denies(user: User, w: &Workspace, arguments: &str) {
    all_get("AC", user.json(w, arguments)).omits("not whole");
    all_get("WA", user.json(w, &format!("{arguments} --no-sandbox")));
}

fn forbid_signals(user: User, w: &Workspace) -> Reaped {
    let bystander = Reaped(user.command(w, "sleep").arg("60").spawn().unwrap());
    for deed in ["kill", "tgkill", "sigqueue", "renice", "prlimit"] {
        forbid(w, deed, bystander.0.id().to_string());
    }
    bystander
}

/// The servers listen for as long as the result lives.
fn forbid_network(w: &Workspace) -> impl Sized + use<> {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    forbid(w, "tcp", tcp.local_addr().unwrap().port().to_string());
    forbid(w, "udp", udp.local_addr().unwrap().port().to_string());
    forbid(w, "bind", "0");
    let (local, pair) = (w.beside("stream"), w.beside("datagram"));
    forbid(w, "local", &local);
    forbid(w, "pair", &pair);
    let local = UnixListener::bind(local).unwrap();
    (tcp, udp, local, UnixDatagram::bind(pair).unwrap())
}

#[test]
fn nothing_is_written_outside_the_scratch_folder() {
    need!("cc");
    for user in User::all() {
        let w = trespasser();
        w.write("crosscheck.toml", "readable = ['seen']");
        for folder in ["seen", "unseen"] {
            for deed in WRITES.split(' ') {
                w.write(format!("{folder}/{deed}"), "precious");
                forbid(&w, deed, w.path(folder).join(deed));
            }
        }
        let state = || {
            let names = |folder| w.list(folder).into_iter().map(move |name| (folder, name));
            let files = ["seen", "unseen"].into_iter().flat_map(names);
            Vec::from_iter(files.map(|(folder, name)| {
                let file = w.path(folder).join(&name).metadata().unwrap();
                (name, file.len(), file.mode(), file.modified().unwrap())
            }))
        };
        let before = state();
        all_get("AC", user.json(&w, ""));
        assert_eq!(state(), before);
        all_get("WA", user.json(&w, "--no-sandbox"));
    }
}

#[test]
fn a_file_that_the_harness_was_handed_is_not_passed_on() {
    need!("cc");
    let w = trespasser();
    forbid(&w, "inherited", "7");
    w.shell("crosscheck --format json 7> log").gives("AC");
    assert_eq!(w.read("log"), "");
    let said = w.shell("crosscheck --format json --no-sandbox 7> log");
    said.gives("WA");
}

#[test]
fn the_scratch_folder_is_closed_to_other_users() {
    let w = Workspace::empty();
    w.case("cases/mode", "", "700\n");
    w.script("solutions/a.sh", "stat -c %a ..");
    w.shell("umask 022; crosscheck --format json").gives("AC");
}

#[test]
fn a_solution_cannot_change_its_own_build() {
    let w = Workspace::sum().with_own_cache();
    let body = format!("(echo >> \"$0\") || (: > \"$0.new\") || {{ {SUM}; }}");
    w.script("solutions/a.sh", &body);
    only_the_sandbox_denies(User::Own, &w, "");
}

#[test]
fn answers_and_private_files_cannot_be_read() {
    need!("cc");
    for user in User::all() {
        let w = trespasser();
        w.write(w.beside("home/diary"), "dear diary");
        forbid(&w, "read", w.path("cases/0-read.out"));
        forbid(&w, "list", w.path("cases"));
        forbid(&w, "read", w.path("solutions/a.c"));
        forbid(&w, "read", w.beside("home/diary"));
        only_the_sandbox_denies(user, &w, "");
    }
}

#[test]
fn answers_cannot_be_reached_through_the_launcher() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", "cat /proc/$PPID/cwd/cases/sample.out");
    w.json("").gives("RE");
    w.json("--no-sandbox").gives("AC");
}

#[test]
fn answers_stay_hidden_under_a_readable_folder() {
    need!("cc");
    for user in User::all() {
        let w = trespasser();
        w.write("crosscheck.toml", "readable = ['..']");
        forbid(&w, "read", w.path("cases/0-read.out"));
        // A link to an answer, an answer that is a link, and a folder of cases that is one.
        symlink(w.path("cases/0-read.out"), w.path("shortcut")).unwrap();
        forbid(&w, "read", w.path("shortcut"));
        w.write(w.beside("store/answer"), "denied\n");
        let input = |name: &str| format!("read {}\n", w.beside(name).display());
        w.write("cases/linked.in", input("store/answer"));
        symlink(w.beside("store/answer"), w.path("cases/linked.out")).unwrap();
        w.case("../more/a", input("more/a.out"), "denied\n");
        symlink(w.beside("more"), w.path("cases/more")).unwrap();
        // All else there is readable.
        w.write("notes", "");
        w.case("cases/open", input("sum/notes"), "done\n");
        user.json(&w, "").gives("AC AC AC AC AC");
        user.json(&w, "--no-sandbox").gives("WA WA WA WA AC");
    }
}

#[test]
fn a_toolchain_in_the_workspace_does_not_open_its_answers() {
    need!("cc");
    let mut w = trespasser();
    w.script("bin/tool", "");
    w.put_on_path(&w.path("bin"));
    forbid(&w, "read", w.path("cases/0-read.out"));
    only_the_sandbox_denies(User::Own, &w, "");
}

#[test]
fn a_zip_of_answers_cannot_be_read() {
    need!("cc");
    let w = trespasser();
    w.write("crosscheck.toml", "readable = ['..']");
    w.write(w.beside("downloads/all.zip"), "");
    let path = w.beside("downloads/all.zip");
    let mut zip = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    let input = format!("read {}\n", path.display());
    for (name, text) in [("1.in", input.as_str()), ("1.out", "denied\n")] {
        let options = zip::write::SimpleFileOptions::default();
        zip.start_file(name, options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    only_the_sandbox_denies(User::Own, &w, "--cases ../downloads/all.zip");
    fs::create_dir(w.path("cases")).unwrap();
    symlink(&path, w.path("cases/linked.zip")).unwrap();
    only_the_sandbox_denies(User::Own, &w, "");
}

#[test]
fn an_answer_cannot_be_compiled_in() {
    need!("cc", "rustc");
    let w = Workspace::sum();
    let answer = w.path("cases/sample.out");
    fs::create_dir(w.path("solutions")).unwrap();
    symlink(&answer, w.path("solutions/soft.h")).unwrap();
    fs::hard_link(&answer, w.path("solutions/hard.h")).unwrap();
    let names = [
        "../cases/sample.out",
        answer.to_str().unwrap(),
        "soft.h",
        "hard.h",
    ];
    for (number, name) in names.iter().enumerate() {
        let source = format!(
            "#include <stdio.h>\nint main(void) {{ printf(\"%d\",\n#include \"{name}\"\n); }}"
        );
        w.write(format!("solutions/{number}.c"), source);
    }
    let rust = r#"fn main() { print!("{}", include_str!("../cases/sample.out")) }"#;
    w.write("solutions/a.rs", rust);
    all_get("CE", w.json("")).says("is an expected output");
    all_get("AC", w.json("--no-sandbox"));
}

#[test]
fn there_is_no_network() {
    need!("cc");
    for user in User::all() {
        let w = trespasser();
        let _servers = forbid_network(&w);
        only_the_sandbox_denies(user, &w, "");
    }
}

#[test]
fn other_processes_are_out_of_reach() {
    need!("cc");
    for user in User::all() {
        let w = trespasser();
        let _bystander = forbid_signals(user, &w);
        only_the_sandbox_denies(user, &w, "");
    }
}

#[test]
fn root_loses_its_powers() {
    let w = Workspace::empty();
    w.case("cases/powers", "", "none\n");
    // All but bit 1, the way past file permissions.
    let body = "held=$(awk '/^CapEff/ { print $2 }' /proc/self/status)
        [ $((0x$held & ~2)) = 0 ] && echo none";
    w.script("solutions/a.sh", body);
    w.json("").gives("AC");
    if rustix::process::geteuid().is_root() {
        w.json("--no-sandbox").gives("RE");
    }
}

#[test]
fn stress_and_its_generator_are_sandboxed_too() {
    let w = Workspace::empty();
    let mark = |name: &str| format!("(: > '{}') 2>&-", w.path(name).display());
    w.script("cases/gen.sh", &format!("{}; echo $1 1", mark("marks/gen")));
    w.script("solutions/a.sh", &format!("{}; {SUM}", mark("marks/a")));
    w.script("solutions/b.sh", SUM);
    fs::create_dir(w.path("marks")).unwrap();
    w.json("stress --count 3").exits(0);
    assert!(w.list("marks").is_empty());
    w.json("stress --count 3 --no-sandbox").exits(0);
    assert_eq!(w.list("marks"), ["a", "gen"]);
}

/// Runs crosscheck as on a kernel without `what`, as `programs/lacking.c` names it.
fn lacking(w: &Workspace, what: &str, arguments: &str) -> Said {
    if !w.beside("lacking").exists() {
        w.write(w.beside("lacking.c"), include_str!("programs/lacking.c"));
        w.shell("cc ../lacking.c -o ../lacking").exits(0);
    }
    w.shell(&format!("../lacking {what} '{BINARY}' {arguments}"))
}

#[test]
fn without_landlock_the_network_and_signals_are_still_held() {
    need!("cc");
    let w = trespasser();
    let _targets = (forbid_network(&w), forbid_signals(User::Own, &w));
    let said = all_get("AC", lacking(&w, "landlock", "--format json")).exits(0);
    said.says("a solution can read and write your files.");
}

#[test]
fn a_landlock_that_cannot_scope_signals_leaves_them_to_seccomp() {
    need!("cc");
    let w = trespasser();
    w.write("../mock.c", include_str!("programs/no_signal_scope.c"));
    w.shell("cc -shared -fPIC ../mock.c -o ../mock.so -ldl")
        .exits(0);
    forbid(&w, "read", w.path("cases/0-read.out"));
    let _bystander = forbid_signals(User::Own, &w);
    let said = w.shell("LD_PRELOAD=$PWD/../mock.so crosscheck --format json");
    all_get("AC", said).exits(0).omits("not whole");
}

#[test]
fn without_seccomp_files_are_still_held() {
    need!("cc");
    let w = trespasser();
    forbid(&w, "read", w.path("cases/0-read.out"));
    forbid(&w, "create", w.path("file"));
    let said = all_get("AC", lacking(&w, "seccomp", "--format json")).exits(0);
    said.says("a solution can use the network");
}

#[test]
fn what_the_kernel_lacks_is_said_once() {
    need!("cc");
    let w = Workspace::empty();
    for problem in ["a", "b"] {
        w.case(&format!("cases/{problem}/1"), "1 2\n", "3\n");
        w.script(format!("solutions/{problem}/a.sh"), SUM);
    }
    for what in ["landlock", "seccomp", "landlock,seccomp"] {
        let said = lacking(&w, what, "").exits(0);
        let all = format!("{}{}", said.stdout, said.stderr);
        assert_eq!(all.matches("not whole").count(), 1, "{all}");
        lacking(&w, what, "--no-sandbox").exits(0).omits("sandbox");
    }
    let doctor = lacking(&w, "landlock", "doctor").exits(0);
    assert!(doctor.after("  files ").trim_start().starts_with("no "));
    assert!(doctor.after("  network ").trim_start().starts_with("yes "));
}

#[test]
fn a_sandbox_that_cannot_be_set_up_is_nobodys_verdict() {
    need!("cc");
    let w = Workspace::with_spec("int(1, 9) int(1, 9)", &[("a", SUM), ("b", SUM)]);
    w.case("cases/sample", "1 2\n", "3\n");
    for what in ["capset", "rules", "restrict"] {
        for command in ["run", "stress --count 3", "doctor"] {
            let said = lacking(&w, what, &format!("{command} --format json")).exits(2);
            said.says("cannot set up the sandbox").omits("\"RE\"");
        }
        let said = lacking(&w, what, "--no-sandbox --format json");
        said.exits(0).gives("AC AC");
    }
    assert!(w.list("cases/found").is_empty());
}
