//! The report in a terminal.

use crate::support::Lab;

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
