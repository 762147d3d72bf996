//! `crosscheck doctor`

use crate::support::{C_SUM, IS_GUARDED, SUM, Workspace, need, texts};
use crate::users::User;

const ABSENT: &str = "[language.cobol]\nextensions = ['cob']\nrun = 'no-such-cobol {source}'";

#[test]
fn it_lists_toolchains_guards_and_the_cache() {
    need!("cc");
    let w = Workspace::sum().with_own_cache();
    w.write("crosscheck.toml", ABSENT);
    let said = w.run("doctor").exits(0);
    let row = |name: &str| said.after(&format!("  {name} ")).trim_start().to_owned();
    assert!(row("c").starts_with("yes  /"), "{}", said.stdout);
    assert!(row("cobol").starts_with("no   `no-such-cobol` was not found"));
    for guard in ["files", "network", "signals", "survivors"] {
        assert_eq!(row(guard).starts_with("yes"), IS_GUARDED, "{guard}");
    }
    let cache = w.beside("cache");
    said.says(cache.to_str().unwrap()).says("kept under 1 GB");

    let usage = || w.json("doctor").exits(0).document()["checkup"]["cache"].take();
    let before = usage();
    w.write("solutions/a.c", C_SUM);
    w.json("").gives("AC");
    let after = usage();
    assert_eq!(after["path"], cache.to_str().unwrap());
    for field in ["builds", "bytes"] {
        assert!(after[field].as_u64() > before[field].as_u64(), "{after}");
    }
}

#[test]
fn its_json_needs_no_workspace_and_no_root() {
    need!("cc");
    for user in User::all() {
        let document = user.json(&Workspace::empty(), "doctor").exits(0).document();
        assert_eq!(
            (&document["schema"], &document["ok"]),
            (&1.into(), &true.into())
        );
        let c = &document["checkup"]["toolchains"][0];
        assert_eq!((&c["language"], &c["found"]), (&"c".into(), &true.into()));
        let names = ["files", "network", "signals", "survivors", "floods"];
        assert_eq!(texts(&document["checkup"]["guards"], "name"), names);
        assert_eq!(document["checkup"]["guards"][0]["enforced"], IS_GUARDED);
        assert_eq!(document["checkup"].get("sandbox_error"), Some(&().into()));
    }
}

#[test]
fn a_run_warns_exactly_where_the_doctor_finds_a_gap() {
    let w = Workspace::sum();
    w.script("solutions/a.sh", SUM);
    for said in [w.run("--strict"), w.json("")] {
        let gaps = said.exits(0).omits("sandbox").gaps;
        assert_eq!(gaps, usize::from(!IS_GUARDED));
    }
    assert_eq!(w.run("--no-sandbox").exits(0).gaps, 0);
}
