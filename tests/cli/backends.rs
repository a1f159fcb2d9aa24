//! The choice of a back end, and what the POSIX one does beyond the tests of `processes`.

use rustix::process::Signal;

use crate::support::{Lab, SUM_IN_C, SUM_IN_PYTHON, lacks, wait_until};

const CASE: [(&str, &str); 2] = [("1.in", "1 2\n"), ("1.out", "3\n")];

#[test]
fn the_variable_chooses_who_starts_a_solution() {
    let lab = Lab::with(&[("1.in", ""), ("1.out", "kata-launcher")]);
    lab.write("main.sh", "tr '\\0' '\\n' </proc/$PPID/cmdline | head -1");
    lab.shell("KATAJUDGE_BACKEND= katajudge run").exits(0);
    lab.shell("KATAJUDGE_BACKEND=linux katajudge run").exits(0);
    lab.shell("KATAJUDGE_BACKEND=posix katajudge run").exits(1).says("got katajudge");
    let ran = lab.shell("KATAJUDGE_BACKEND=docker katajudge run").exits(2);
    ran.says("KATAJUDGE_BACKEND").says("docker").says("linux or posix");
}

#[test]
fn posix_refuses_the_sandbox() {
    let lab = Lab::on_posix(&CASE);
    lab.run("run --sandbox -- touch ran").exits(2).says("--sandbox needs");
    assert!(!lab.has("ran"));
}

#[test]
fn posix_builds_and_calls() {
    if lacks(&["gcc", "python3"]) {
        return;
    }
    let lab = Lab::on_posix(&[
        CASE[0],
        CASE[1],
        ("a.c", SUM_IN_C),
        ("b.c", "int main( {"),
        ("c.py", SUM_IN_PYTHON),
        ("call/cases.yaml", "- {args: [1, 2], returns: 3}"),
        ("call/main.py", "def add(a, b):\n    return a + b\n"),
    ]);
    lab.run("run 1.in -s a.c -s b.c -s c.py").gives("AC CE AC");
    lab.run("run call").exits(0);
    lab.assert_nothing_is_left();
}

#[test]
fn a_file_that_cannot_start_is_the_judges_error() {
    for lab in Lab::for_each_backend(&[CASE[0], CASE[1], ("tool", "echo 3")]) {
        lab.set_mode("tool", 0o755);
        lab.run("run -- ./tool").exits(2).gives("JE").says("give a script a #! line");
    }
}

#[test]
fn posix_runs_checkers_and_interactors() {
    let lab = Lab::on_posix(&[
        CASE[0],
        CASE[1],
        ("judge/check.sh", "grep -qx 4 \"$2\""),
        ("judge/talk.sh", "for n in 1 2 3; do echo $n; read -r r; [ \"$r\" = $n ] || exit 1; done"),
    ]);
    lab.write("judge.yaml", "checker: judge/check.sh");
    lab.run("run -- echo 4").gives("AC");
    lab.run("run -- echo 3").gives("WA");
    lab.write("judge.yaml", "interactor: judge/talk.sh");
    lab.run("run -- cat").gives("AC");
    lab.run("run -- sh -c 'echo 7; sleep 20'").gives("WA");
    lab.run("run -t 100ms -- sleep 20").gives("TLE");
    lab.assert_nothing_is_left();
}

#[test]
#[ignore = "slow"]
fn on_posix_the_kernel_ends_a_loop_whose_judge_was_killed() {
    let spin = "touch \"$TMPDIR/began\"; while [ $SECONDS -lt 50 ]; do :; done; touch \"$TMPDIR/finished\"";
    let lab = Lab::on_posix(&[CASE[0], CASE[1], ("main.sh", spin)]);
    let running = lab.start("run -t 900ms");
    wait_until("the loop runs", || lab.outside("tmp/began").exists());
    running.signal(Signal::KILL).exits(-9);
    wait_until("the loop is gone", || lab.survivors().is_empty());
    assert!(!lab.outside("tmp/finished").exists());
}
