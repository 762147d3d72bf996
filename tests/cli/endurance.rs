//! Many runs, a killed harness, a full disk and a damaged cache: the next run is always right.

use std::fs;
use std::path::PathBuf;

use crate::endurance_checks::{self, assert_nothing_is_left, with_own_tmp};
use crate::support::{Workspace, need};

#[test]
fn verdicts_do_not_depend_on_jobs() {
    need!("cc");
    endurance_checks::verdicts_do_not_depend_on_jobs(1);
}

#[test]
fn nothing_leaks() {
    need!("cc");
    endurance_checks::nothing_leaks(500, 2);
}

#[test]
fn being_killed_does_no_harm() {
    need!("cc");
    endurance_checks::being_killed_does_no_harm(8);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_and_never_a_verdict() {
    need!("cc");
    let w = Workspace::sum();
    fs::create_dir(w.beside("disk")).unwrap();
    let probe = w.shell("unshare -rm mount -t tmpfs small ../disk && echo mounted");
    if probe.stdout.is_empty() {
        return crate::support::skip("no private mount can be made here");
    }
    w.write("solutions/a.c", crate::support::C_SUM);
    w.script(
        "solutions/b.sh",
        "head -c 300000 /dev/zero | tr '\\0' ' '; echo 3",
    );
    // The mount is private to this script, and goes with it.
    let script = r#"disk=$PWD/../disk; mount -t tmpfs -o "$2" small "$disk"; mkdir "$disk/in"
        export CROSSCHECK_CACHE=$PWD/../cache; rm -rf ../cache; export "$1=$disk/in"
        crosscheck --format json > full.json; echo $?
        mount -o remount,size=100m,nr_inodes=1000 "$disk"
        crosscheck --format json > after.json; echo $?
        ls "$disk/in" | grep -v builds"#;
    w.script("squeeze", script);
    for place in ["TMPDIR", "CROSSCHECK_CACHE"] {
        for room in [
            "size=4k",
            "size=24k",
            "size=200k",
            "nr_inodes=3",
            "nr_inodes=9",
        ] {
            let said = w.shell(&format!("unshare -rm ./squeeze {place} {room}"));
            let seen = format!("{place} {room}: {}{}", w.read("full.json"), said.stderr);
            // So few files may be enough.
            let may_pass = room == "nr_inodes=9" && said.stdout == "0\n0\n";
            assert!(said.stdout == "2\n0\n" || may_pass, "{}{seen}", said.stdout);
            assert!(may_pass || !seen.contains("\"verdict\""), "{seen}");
        }
    }
}

fn cached(w: &Workspace, name: &str) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(w.beside("cache"))
        .into_iter()
        .flatten();
    let named = files.filter(|file| file.file_name() == name);
    named.map(walkdir::DirEntry::into_path).collect()
}

#[test]
fn a_damaged_cache_is_never_believed() {
    need!("g++");
    let mut w = with_own_tmp(Workspace::sum().with_own_cache());
    // A stand-in for the library's header, which takes seconds to precompile.
    w.write(
        "include/bits/stdc++.h",
        "extern \"C\" int printf(const char *, ...);",
    );
    w.set("CPLUS_INCLUDE_PATH", w.path("include"));
    let source = "#include <bits/stdc++.h>\nint main() { printf(\"3\"); }";
    w.write("solutions/a.cpp", source);
    w.json("").gives("AC");
    let damages: [fn(&mut Vec<u8>); 2] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().skip(20).for_each(|byte| *byte = 0),
    ];
    for name in ["program", "record.json", "tool.json", "stdc++.h.gch"] {
        for (edit, damage) in damages.iter().enumerate() {
            let files = cached(&w, name);
            assert!(!files.is_empty(), "{name}");
            for file in files {
                let (mut bytes, date) = (
                    fs::read(&file).unwrap(),
                    file.metadata().unwrap().modified(),
                );
                damage(&mut bytes);
                fs::write(&file, bytes).unwrap();
                // As after a power cut, the date does not give it away.
                fs::File::open(&file)
                    .unwrap()
                    .set_modified(date.unwrap())
                    .unwrap();
            }
            if name.ends_with("gch") {
                w.write("solutions/a.cpp", format!("{source} int edit{edit};"));
            }
            w.json("").exits(0).gives("AC");
        }
    }
    assert_nothing_is_left(&w);
}
