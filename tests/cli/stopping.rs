//! The judge itself is stopped, or runs out of room.

use rustix::process::Signal;

use crate::support::{Lab, wait_until};

/// The second case starts a daemon and waits.
const DAEMON: [(&str, &str); 2] = [
    ("cases.yaml", "- {input: 0, expected: 0}\n- {input: 20, expected: 20}\n"),
    ("main.sh", "read -r x; setsid sleep $x & sleep $x; echo $x"),
];

fn wait_for_the_daemon(lab: &Lab) {
    let sleepers = || lab.survivors().iter().filter(|line| *line == "sleep 20 ").count();
    wait_until("the second case runs", || sleepers() == 2);
}

#[test]
fn an_interrupt_leaves_a_partial_summary_and_nothing_else() {
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143), (Signal::HUP, 129)] {
        for lab in Lab::for_each_backend(&DAEMON) {
            let running = lab.start("run -j 1 -t 30");
            wait_for_the_daemon(&lab);
            let ran = running.signal(signal).exits(code).gives("AC");
            assert_eq!(
                ran.says("INTERRUPTED 1 accepted; stopped early").record()["complete"],
                false
            );
            lab.assert_nothing_is_left();
        }
    }
}

#[test]
fn a_kill_leaves_nothing_alive_and_the_earlier_reports_whole() {
    for lab in Lab::for_each_user(&DAEMON) {
        lab.run("run -- cat").exits(0);
        let earlier = lab.snapshot("reports");
        lab.write("main.sh", lab.read("main.sh") + "; touch \"$TMPDIR/finished-$x\"");
        let running = lab.start("run -k cases.yaml/2 -t 30");
        wait_for_the_daemon(&lab);
        running.signal(Signal::KILL).exits(-9);
        wait_until("all is cleaned up", || lab.survivors().is_empty());
        lab.assert_nothing_is_left();
        assert!(lab.snapshot("reports") == earlier);
    }
}

#[test]
fn a_hangup_is_ignored_under_nohup() {
    let script = "kill -HUP \"$(cat \"$TMPDIR/../judge\")\"; sleep 0.2; echo 1";
    let lab = Lab::with(&[("a.yaml", "expected: 1"), ("main.sh", script)]);
    lab.shell("echo $$ >\"$TMPDIR/../judge\"; exec nohup katajudge run").exits(0);
    lab.shell("echo $$ >\"$TMPDIR/../judge\"; exec katajudge run").exits(129);
}

#[test]
fn the_next_run_removes_the_unpacked_zip_of_a_killed_one() {
    let lab = Lab::with(&DAEMON);
    lab.shell("python3 -m zipfile -c problem.zip cases.yaml main.sh").exits(0);
    let running = lab.start("run problem.zip -j 1 -t 30");
    wait_for_the_daemon(&lab);
    running.signal(Signal::KILL).exits(-9);
    wait_until("all is cleaned up", || lab.survivors().is_empty());
    lab.shell("ls \"$TMPDIR\"").says("katajudge-zip-");
    lab.run("run cases.yaml -- cat").exits(0);
    lab.assert_nothing_is_left();
}

#[test]
#[ignore = "slow"]
fn waiting_for_a_judge_that_cannot_run_is_no_timeout() {
    let script = "until [ -e \"$TMPDIR/../go\" ]; do sleep 0.05; done; head -c 1000000 /dev/zero >&2; echo 1";
    let lab = Lab::with(&[("a.yaml", "expected: 1"), ("main.sh", script)]);
    let running = lab.start("run -t 1");
    wait_until("the solution runs", || lab.survivors().contains(&"sleep 0.05 ".into()));
    running.send(Signal::STOP);
    lab.write("../go", "");
    // Longer than the solution may wait.
    std::thread::sleep(std::time::Duration::from_secs(4));
    running.send(Signal::CONT);
    running.finish().exits(0);
}

#[test]
fn a_full_disk_leaves_the_earlier_reports_whole() {
    let lab = Lab::with(&[("1.in", "1"), ("1.out", "1")]);
    lab.run("run -- cat").exits(0);
    let earlier = lab.snapshot("reports");
    // With the signal ignored, a write past the size limit fails as it does on a full disk.
    let ran = lab.shell("trap '' XFSZ; ulimit -f 4; katajudge run -- echo 2").exits(2);
    ran.says("cannot write reports here").says("expected 1, got 2");
    assert!(lab.snapshot("reports") == earlier);
}
