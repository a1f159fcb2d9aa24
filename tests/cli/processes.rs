//! Solutions that misbehave. Each is bounded, and ends by itself if the judge fails to end it.

use crate::support::{Lab, lacks};

const CASE: [(&str, &str); 2] = [("1.in", "1\n"), ("1.out", "1\n")];
/// Leaves a file behind if it lives to its end.
const SPIN: &str = "while [ $SECONDS -lt 20 ]; do :; done; touch \"$TMPDIR/finished\"";

fn with_solution(name: &str, text: &str) -> Vec<Lab> {
    Lab::for_each_backend(&[CASE[0], CASE[1], (name, text)])
}

#[test]
fn stdin_is_a_regular_file_that_need_not_be_read() {
    let text = "123456789\n".repeat(1_000_000);
    for lab in Lab::for_each_backend(&[("1.in", &text), ("1.out", &text)]) {
        lab.run("run -- cat").exits(0);
        lab.write("1.out", "10000000 regular file\n");
        lab.run("run -- echo 10000000 regular file").exits(0);
        lab.run("run -- stat -c '%s %F' -").exits(0);
    }
}

#[test]
#[ignore = "slow"]
fn writing_to_stdin_leaves_the_case_unchanged() {
    for lab in with_solution("main.sh", "echo spoilt >/dev/stdin; echo more >>/dev/stdin; echo 1") {
        for input in ["1\n".into(), "1234567\n".repeat(5 << 20)] {
            lab.write("1.in", &input);
            lab.run("run").exits(0);
            assert!(lab.read("1.in") == input);
        }
    }
}

#[test]
#[ignore = "slow"]
fn an_endless_loop_is_stopped_wherever_it_hides() {
    let loops = [
        SPIN.into(),
        format!("echo 1; {SPIN}"),
        format!("trap '' TERM INT XCPU; {SPIN}"),
        format!("sh -c \"bash -c '{}'; true\"", SPIN.replace('$', "\\$").replace('"', "")),
        format!("setsid bash -c '{SPIN}' & sleep 20"),
        "while [ $SECONDS -lt 20 ]; do /bin/true; done; touch \"$TMPDIR/finished\"".into(),
    ];
    for lab in loops.iter().flat_map(|script| with_solution("main.sh", script)) {
        lab.run("run -t 200ms")
            .exits(1)
            .gives("TLE")
            .says("more CPU time than the limit of 200 ms");
        lab.assert_nothing_is_left();
    }
}

#[test]
#[ignore = "slow"]
fn a_program_that_only_waits_is_stopped_too() {
    for lab in with_solution("main.sh", "sleep 20; touch \"$TMPDIR/finished\"") {
        lab.run("run -t 1s").gives("TLE").says("still waiting after 3 s");
        lab.assert_nothing_is_left();
    }
}

#[test]
#[ignore = "slow"]
fn waiting_for_a_busy_cpu_does_not_count() {
    if lacks(&["gcc"]) {
        return;
    }
    let burn = "#include <stdio.h>\n#include <time.h>\n\
                int main(void) { while (clock() < CLOCKS_PER_SEC * 0.6) {} puts(\"1\"); }";
    let jobs = 8 * std::thread::available_parallelism().unwrap().get();
    let cases = "- {expected: 1}\n".repeat(jobs);
    for lab in Lab::for_each_backend(&[("cases.yaml", &cases), ("main.c", burn)]) {
        assert!(lab.run(&format!("run -t 1s -j {jobs}")).exits(0).figure("cpu_ms") >= 590.0);
    }
}

#[test]
fn what_a_solution_leaves_running_is_ended_and_not_waited_for() {
    let child = "sh -c 'sleep 20; touch \"$TMPDIR/finished\"'";
    let daemon = format!("echo 1; (setsid {child} &) >/dev/null");
    for (script, needs_launcher) in [(format!("echo 1; {child} &"), false), (daemon, true)] {
        let labs = with_solution("main.sh", &script).into_iter();
        for lab in labs.filter(|lab| !(needs_launcher && lab.is_posix)) {
            lab.run("run -t 30s").exits(0);
            lab.assert_nothing_is_left();
        }
    }
}

#[test]
fn endless_output_is_cut_off_in_bounded_memory() {
    for lab in with_solution("main.sh", "yes | head -c 2G; touch \"$TMPDIR/finished\"") {
        let mut running = lab.start("run --output-limit 200MiB");
        assert!(running.peak_memory() < 100 << 10);
        running.finish().exits(1).gives("OLE");
        lab.run("run").gives("OLE").says("the limit of 64 MiB");
        lab.assert_nothing_is_left();
    }
}

#[test]
fn a_flood_on_stderr_is_accepted_and_not_kept() {
    for lab in with_solution("main.sh", "yes debug | head -c 150000000 >&2; echo last >&2; cat") {
        lab.run("run").exits(0);
        lab.write("1.out", "2\n");
        lab.run("run").gives("WA").says("│ last");
        assert!(lab.read("reports/katajudge.json").len() < 100_000);
    }
}

#[test]
fn a_crash_outranks_right_output() {
    for lab in with_solution("main.sh", "echo 1; echo why >&2; kill -SEGV $$") {
        lab.run("run").exits(1).gives("RE").says("killed by SIGSEGV").says("│ why");
        lab.run("run -- sh -c 'echo 1; exit 1'").gives("RE").says("exited with code 1");
    }
}

#[test]
fn memory_is_counted_over_the_whole_tree() {
    if lacks(&["gcc"]) {
        return;
    }
    let hog = |forks: &str, mib: usize| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n\
             int main(void) {{ {forks} volatile char *p = malloc({mib} << 20);\n\
             for (int at = 0; at < {mib} << 20; at += 4096) p[at] = 1; sleep(10); puts(\"1\"); }}"
        )
    };
    for source in [hog("", 600), hog("fork(); fork();", 150)] {
        for lab in with_solution("main.c", &source) {
            let ran = lab.run("run -m 256MB -t 10").exits(1).gives("MLE");
            assert!(ran.figure("memory_kib") < 550.0 * 1024.0, "it was not stopped early");
            lab.assert_nothing_is_left();
        }
    }
}

#[test]
#[ignore = "slow"]
fn the_judges_own_memory_is_not_charged_to_a_solution() {
    let large = "123456789\n".repeat(10_000_000);
    // The judge has both files mapped, 200 MB, while the solution runs.
    for lab in Lab::for_each_backend(&[("1.in", &large), ("1.out", &large)]) {
        let mut running = lab.start("run -- true");
        assert!(running.peak_memory() > 180 << 10);
        assert!(running.finish().gives("WA").figure("memory_kib") < 30_000.0);
    }
}

#[test]
fn each_case_gets_an_empty_scratch_folder() {
    let litter = "ls -A; touch file .hidden; mkdir -p a/b; chmod 0 a/b a .; echo clean";
    let cases = "- {expected: clean}\n".repeat(3);
    for lab in Lab::for_each_backend(&[("cases.yaml", &cases), ("main.sh", litter)]) {
        lab.run("run -j 1").gives("AC AC AC");
        lab.assert_nothing_is_left();
    }
}

#[test]
fn a_solution_that_kills_its_launcher_does_not_stop_the_run() {
    let script = "read -r x; [ $x = 1 ] && { kill -9 $PPID; sleep 20; }; echo $x";
    for lab in Lab::for_each_user(&[CASE[0], CASE[1], ("main.sh", script)]) {
        lab.pair("2", "2\n", "2\n");
        lab.run("run -j 1").exits(2).gives("JE AC");
        lab.assert_nothing_is_left();
    }
}

#[test]
fn the_judges_own_memory_puts_no_program_over_a_small_limit() {
    for lab in Lab::for_each_backend(&CASE) {
        lab.run("run -m 6MB -- cat").gives("AC");
    }
}

#[test]
fn a_large_crlf_pair_is_not_converted_in_memory() {
    let large = "123456789\r\n".repeat(5_000_000);
    let lab = Lab::with(&[("1.in", &large), ("1.out", &large)]);
    let script = "cat; judge=$(ps -o ppid= $PPID); grep RssAnon /proc/${judge// }/status >\"$0\"";
    lab.run(&format!("run -- bash -c '{script}' {}", lab.outside("memory").display())).gives("AC");
    let kib: u32 = lab.read("../memory").split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!(kib < 20_000, "{kib} KiB");
}

#[test]
fn an_expected_file_that_is_cut_short_while_its_case_runs_is_that_cases_error() {
    let large = "123456789\n".repeat(500_000);
    for lab in
        Lab::for_each_backend(&[("1.in", &large), ("1.out", &large), ("2.in", "2"), ("2.out", "2")])
    {
        // The shell around katajudge cuts the file, as a user's editor would.
        let script = "mkfifo ../started ../cut
            (cat ../started; : > 1.out; echo > ../cut) &
            katajudge run -j 1 -t 60 -k ./1 -- sh -c \
                'if mkdir ../once; then echo > ../started; cat ../cut >&2; fi; cat'";
        lab.shell(script).exits(2).gives("JE").says("changed while it was judged");
    }
}

#[test]
fn the_start_of_a_warm_interpreter_is_not_taken_off_a_cases_wall_time() {
    let script = "import fractions, time\ntime.sleep(0.05)\nprint('ok')\n";
    let lab = Lab::with(&[("cases.yaml", "- {expected: ok}"), ("main.py", script)]);
    let wall: f64 = lab.run("run").exits(0).column("wall_ms")[0].parse().unwrap();
    assert!(wall > 45.0, "{wall} ms");
}

#[test]
fn a_warm_python_suite_meets_six_hash_seeds_unless_the_seed_is_given() {
    let cases = "- {expected: ok}\n".repeat(12);
    let script = "import os\n\
        log = os.open(os.environ['TMPDIR'] + '/../seen', os.O_WRONLY | os.O_APPEND)\n\
        os.write(log, b'%d %d\\n' % (hash('a'), os.getppid()))\n\
        print('ok')\n";
    let lab = Lab::with(&[("cases.yaml", &cases), ("main.py", script)]);
    let count_seeds_and_interpreters = |line: &str| {
        lab.write("../seen", "");
        lab.shell(line).exits(0);
        let seen = lab.read("../seen");
        [0, 1].map(|column| {
            let values = seen.lines().map(|line| line.split(' ').nth(column));
            std::collections::HashSet::<_>::from_iter(values).len()
        })
    };
    assert_eq!(count_seeds_and_interpreters("katajudge run -j 1"), [6, 6]);
    assert!(count_seeds_and_interpreters("katajudge run -j 2")[0] >= 6);
    assert_eq!(count_seeds_and_interpreters("PYTHONHASHSEED=1 katajudge run -j 1"), [1, 1]);
}
