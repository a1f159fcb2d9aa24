//! The report in a terminal.

use crate::support::{Lab, lacks};

fn one_failure() -> Lab {
    let cases = "- {name: right, input: a, expected: a}\n\
                 - name: wrong\n  input: \"first\\nsum 15\"\n  expected: \"first\\nsum 12\"\n";
    Lab::with(&[("p/cases.yaml", cases), ("p/main.sh", "echo thinking >&2; cat")])
}

#[test]
fn a_failure_shows_all_that_explains_it() {
    let report = "\
WA p/cases.yaml/wrong  (p/main.sh)
  at p/cases.yaml:2
  line 2, column 6: expected 12, got 15
  input
      │ first
      │ sum 15
  diff  - expected  + actual
    1 │ first
  - 2 │ sum 12
  + 2 │ sum 15
      │      ^
  stderr
      │ thinking
  rerun: katajudge run p/cases.yaml -k p/cases.yaml/wrong

✗ p/cases.yaml  1/2  1 WA  p/main.sh

FAILED 1 failed, 1 accepted  (";
    one_failure().run("run").exits(1).says(report).never_says("right");
}

#[test]
fn verbose_shows_passing_cases_and_quiet_only_the_outcome() {
    one_failure().run("run -v").says("AC   p/cases.yaml/right");
    assert_eq!(one_failure().run("run -q").exits(1).stdout.lines().count(), 1);
}

#[test]
fn the_flag_beats_no_color_which_beats_clicolor_force() {
    let lab = one_failure();
    let has_colour = |line: &str| lab.shell(line).stdout.contains('\x1b');
    assert!(!has_colour("katajudge run"));
    assert!(has_colour("NO_COLOR= CLICOLOR_FORCE=1 katajudge run"));
    assert!(!has_colour("NO_COLOR=1 CLICOLOR_FORCE=1 katajudge run"));
    assert!(!has_colour("CLICOLOR_FORCE=1 katajudge run --color never"));
    let changed_digit = "\x1b[1m\x1b[7m\x1b[31m5\x1b[0m";
    lab.shell("NO_COLOR=1 katajudge run --color always").says(changed_digit);
}

#[test]
fn a_thousand_failures_do_not_print_a_thousand_diffs() {
    let lab = Lab::with(&[("a.yaml", &"- {input: 1, expected: 2}\n".repeat(1_000))]);
    let ran = lab.run("run -- cat").exits(1).says("1,000 failed").says("and 982 more");
    ran.says_times(3, "diff  - expected");
}

#[test]
fn progress_is_drawn_on_a_terminal_and_nowhere_else() {
    if lacks(&["script"]) {
        return;
    }
    // The second case waits until the first is counted on the screen.
    let solution = "read -r x; for _ in {1..200}; do\n\
                    [ $x = 1 ] || grep -qs ' 1/2 ' \"$SCREEN\" && break; sleep 0.05; done; echo $x";
    let lab = Lab::with(&[("p/main.sh", solution), ("p/gen.sh", "echo $1"), ("p/ref.sh", "cat")]);
    lab.pair("p/1", "1\n", "1\n");
    lab.pair("p/2", "2\n", "2\n");
    for command in ["run", "stress p --generator p/gen.sh --reference p/ref.sh --runs 2"] {
        let typed = format!("stty cols 100 rows 24; katajudge {command} -j 1 -t 30 --color never");
        let on_terminal =
            format!("SCREEN=$PWD/../screen TERM=xterm script -qefc '{typed}' ../screen");
        lab.shell(&on_terminal).exits(0).says("] 1/2 ");
    }
    lab.run("run -- cat").exits(0).never_says("] ");
}
