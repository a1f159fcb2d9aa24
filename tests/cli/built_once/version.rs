//! The remembered version of a slow tool.

use super::{ONE, logged};
use crate::support::{Lab, lacks, lacks_observation};

/// It takes the newest compiler, unless a file or a variable chooses one.
const SHIM: &str = r#"#!/bin/sh
tools=${0%/*}/..
for newest in "$tools"/all/*; do :; done
[ -e "$tools/chosen" ] && newest=$tools/chosen
exec "${COMPILER:-$newest}" "$@""#;

#[test]
#[ignore = "slow"]
fn a_slow_tool_is_asked_again_only_after_a_change_behind_its_shim() {
    if lacks(&["gcc"]) || lacks_observation() {
        return;
    }
    let source = "int puts(const char *);\nint main(void) { puts(\"1\"); }";
    let lab = Lab::with(&[("a.yaml", ONE), ("main.c", source), ("../tools/shims/gcc", SHIM)]);
    lab.set_mode("../tools/shims/gcc", 0o755);
    let install = |name: &str, version: u8| {
        let file = format!("../tools/{name}");
        let answer = format!("sleep 0.2; echo >>{:?}; echo {version}", lab.outside("asked"));
        lab.write(&file, format!("#!/bin/sh\n[ $1 = --version ] && {{ {answer}; exit; }}\nPATH=${{PATH#*:}} gcc \"$@\""));
        lab.set_mode(&file, 0o755);
        // Neither the size nor this time tells the versions apart.
        lab.shell(&format!("touch -d 2020-01-01 {file}")).exits(0);
    };
    let is_asked = |line: &str| {
        lab.write("../asked", "");
        logged(&lab, &format!("PATH=$PWD/../tools/shims:$PATH {line}")).gives("AC");
        !lab.read("../asked").is_empty()
    };
    let changes: [&dyn Fn(); 6] = [
        &|| install("all/1", 1),
        &|| install("all/1", 2),
        &|| install("all/3", 3),
        &|| install("all/3", 4),
        &|| lab.link("../tools/chosen", "all/1"),
        &|| _ = lab.shell("ln -sf all/3 ../tools/chosen").exits(0),
    ];
    for change in changes {
        change();
        assert!(is_asked("katajudge run"));
        assert!(!is_asked("katajudge run"));
    }
    assert!(is_asked("katajudge run --cold"));
    assert!(is_asked("COMPILER=$PWD/../tools/all/1 katajudge run"));
}
