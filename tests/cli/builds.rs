//! Building once, and never judging a stale binary.

use rustix::process::Signal;

use crate::support::{Lab, lacks, wait_until};

/// A language whose build is slow, logs itself and copies a script.
const SLOW_LANGUAGE: [(&str, &str); 5] = [
    (
        "judge.yaml",
        "languages: {toy: {build: 'sh build.sh {source} {binary}', run: 'sh {binary}'}}",
    ),
    ("build.sh", "echo built >>log; echo 'echo half' >\"$2\"; sleep 2; cp \"$1\" \"$2\""),
    ("main.toy", "echo 1"),
    ("1.in", "1\n"),
    ("1.out", "1\n"),
];

#[test]
#[ignore = "slow"]
fn a_build_is_outside_the_time_limit_and_happens_once() {
    for lab in Lab::for_each_user(&SLOW_LANGUAGE) {
        lab.pair("2", "2\n", "1\n");
        lab.run("run -t 100ms").exits(0).gives("AC AC");
        assert_eq!(lab.read("log"), "built\n");
        // Nothing tells what such a line reads, so the next run builds again.
        lab.run("run -t 100ms").exits(0);
        assert_eq!(lab.read("log"), "built\nbuilt\n");
    }
}

#[test]
#[ignore = "slow"]
fn two_runs_may_share_a_cache() {
    for lab in Lab::for_each_user(&SLOW_LANGUAGE) {
        for running in [lab.start("run"), lab.start("run")] {
            running.finish().exits(0);
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_run_that_is_killed_while_building_leaves_no_broken_entry() {
    for lab in Lab::for_each_user(&SLOW_LANGUAGE) {
        let running = lab.start("run");
        wait_until("the build is half done", || lab.survivors().contains(&"sleep 2 ".into()));
        running.signal(Signal::KILL);
        lab.run("run").exits(0);
        assert_eq!(lab.read("log"), "built\nbuilt\n");
    }
}

#[test]
fn a_build_error_is_shown_once_whatever_its_bytes() {
    if lacks(&["gcc"]) {
        return;
    }
    for lab in Lab::for_each_user(&[("cases.yaml", &"- {expected: 1}\n".repeat(3))]) {
        lab.write("main.c", b"#error caf\xe9 is closed\n");
        let ran = lab.run("run").exits(1).gives("CE CE CE");
        ran.says_times(1, "main.c:1:2: error").says("caf<0xE9>").says("this goes for 3 cases");
    }
}

#[test]
#[ignore = "slow"]
fn a_change_to_an_included_file_counts_even_with_its_mtime_kept() {
    let programs = [
        (
            "gcc",
            "main.c",
            "#include <stdio.h>\n#include \"lib/a.h\"\nint main(void) { puts(N); }",
            "lib/n.h",
            "#define N \"1\"",
        ),
        ("python3", "main.py", "from helper import n\nprint(n)", "helper.py", "n = 1"),
        (
            "javac",
            "Main.java",
            "class Main { public static void main(String[] a) { System.out.println(Helper.N); } }",
            "Helper.java",
            "class Helper { static int N = 1; }",
        ),
        (
            "rustc",
            "main.rs",
            "mod helper;\nfn main() { println!(\"{}\", helper::N); }",
            "helper.rs",
            "pub const N: u8 = 1;",
        ),
    ];
    for (tool, main, source, part, text) in programs {
        if lacks(&[tool]) {
            continue;
        }
        let files = [
            (main, source),
            (part, text),
            ("lib/a.h", "#include \"n.h\""),
            ("a.yaml", "expected: 1"),
        ];
        // Rust is usually installed in a home folder, where another user cannot reach it.
        let labs =
            if tool == "rustc" { vec![Lab::with(&files)] } else { Lab::for_each_user(&files) };
        for lab in labs {
            // Running it by hand leaves Python's own cache behind.
            lab.shell("[ ! -e main.py ] || env -u PYTHONDONTWRITEBYTECODE python3 main.py")
                .exits(0);
            lab.run("run").gives("AC");
            let edit = format!("cp -p {part} old; sed -i s/1/2/ {part}; touch -r old {part}");
            lab.shell(&edit).exits(0);
            lab.run("run").gives("WA").says("expected 1, got 2");
        }
    }
}

#[test]
fn other_flags_or_another_compiler_mean_another_build() {
    if lacks(&["gcc"]) {
        return;
    }
    let source = "#include <stdio.h>\nint main(void) { printf(\"%d\", N + M); }";
    let lab = Lab::with(&[("main.c", source), ("a.yaml", "expected: 2")]);
    for (flag, inside_compiler, verdict) in [(1, 1, "AC"), (2, 1, "WA"), (2, 0, "AC")] {
        lab.write(
            "judge.yaml",
            format!("languages: {{c: {{build: './cc -DN={flag} -o {{binary}} {{source}}'}}}}"),
        );
        lab.shell(&format!(
            "echo '#!/bin/sh\nexec gcc -DM={inside_compiler} \"$@\"' >cc; chmod +x cc"
        ));
        lab.run("run").gives(verdict);
    }
}

#[test]
fn a_missing_toolchain_is_one_error_that_names_it() {
    let lab = Lab::with(&[("cases.yaml", &"- {expected: 1}\n".repeat(3)), ("main.go", "")]);
    let ran = lab.finish(lab.command("run").env("PATH", lab.path("nowhere")));
    ran.exits(2).gives("JE JE JE").says_times(1, "Go needs `go`");
}
