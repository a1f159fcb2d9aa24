//! Cases are judged, and failures told, while other builds go on.

use crate::support::Lab;

/// `a` is wrong. The build of `b` waits, for a minute at most, until there is a file `go`.
fn with_a_stalled_build() -> Lab {
    let lab = Lab::with(&[("a/main.sh", "echo 0\n"), ("b/main.sh", "echo 1\n")]);
    let go = lab.outside("go");
    let wait = format!(
        "for _ in $(seq 600); do [ -e {} ] && exit; sleep 0.1; done; exit 1\n",
        go.display()
    );
    lab.write("../wait.sh", wait);
    let build = format!("sh {}", lab.outside("wait.sh").display());
    lab.write(
        "b/judge.yaml",
        format!("languages: {{sh: {{build: '{build}', run: 'sh {{source}}'}}}}\n"),
    );
    ["a/1", "b/1"].iter().for_each(|name| lab.pair(name, "", "1\n"));
    lab
}

#[test]
fn a_failure_is_printed_before_the_last_build_ends() {
    let lab = with_a_stalled_build();
    let mut running = lab.start("run -j 2");
    running.read_until("WA  a/1");
    lab.write("../go", "");
    running.finish().exits(1).gives("WA AC");
}

#[test]
fn fail_fast_ends_the_builds_that_are_under_way() {
    let lab = with_a_stalled_build();
    lab.run("run -j 2 --fail-fast").exits(1).gives("WA");
    lab.assert_nothing_is_left();
}

#[test]
#[ignore = "slow"]
fn a_timeout_beside_a_build_is_judged_again_without_it() {
    let lab = with_a_stalled_build();
    // Slow only until it has let the build end.
    let go = lab.outside("go");
    lab.write(
        "a/main.sh",
        format!("[ -e {0} ] || {{ touch {0}; sleep 30; }}; echo 1\n", go.display()),
    );
    lab.write("a/judge.yaml", "time_limit: 1s\n");
    lab.run("run -j 2").exits(0).gives("AC AC");
    lab.remove("../go");
    lab.run("run a -j 2").exits(1).gives("TLE");
}

#[test]
fn a_quick_failure_is_printed_after_a_slow_one_that_comes_before_it() {
    let lab = with_a_stalled_build();
    lab.write("a/main.sh", "sleep 0.5; echo 0\n");
    lab.write("aa/main.sh", "echo 2\n");
    lab.pair("aa/1", "", "1\n");
    let mut running = lab.start("run -j 3");
    let printed = running.read_until("WA  aa/1");
    lab.write("../go", "");
    assert!(printed.contains("WA  a/1"), "{printed}");
    running.finish().exits(1).gives("WA WA AC");
}
