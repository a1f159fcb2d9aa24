//! The report in a terminal.

use serde_json::{Value, json};

use crate::support::{Lab, Ran, lacks};

fn one_failure() -> Lab {
    let cases = "- {name: right, input: a, expected: a}\n\
                 - name: wrong\n  input: \"first\\nsum 15\"\n  expected: \"first\\nsum 12\"\n";
    Lab::with(&[("p/cases.yaml", cases), ("p/main.sh", "echo thinking >&2; cat")])
}

/// Suites `p1` to `p40` of two cases each. Case `b` fails in those that are named.
pub fn many_suites(failing: &[usize]) -> Lab {
    let lab = Lab::with(&[]);
    for number in 1..=40 {
        lab.pair(&format!("p{number}/a"), "1\n", "1\n");
        lab.pair(
            &format!("p{number}/b"),
            "2\n",
            if failing.contains(&number) { "3\n" } else { "2\n" },
        );
    }
    lab
}

/// Judges with `cat`, edits each result of the record, and draws the reports from that.
pub fn redraw(lab: &Lab, flags: &str, edit: impl Fn(usize, &mut Value)) -> Ran {
    let mut record = lab.run("run -- cat").record();
    let results = record["results"].as_array_mut().unwrap();
    results.iter_mut().enumerate().for_each(|(at, result)| edit(at, result));
    lab.write("../edited.json", record.to_string());
    lab.run(&format!("report ../edited.json {flags}"))
}

/// `p1/a` was flaky, and all after `p2` was reused.
pub fn mark_flaky_and_reused(at: usize, result: &mut Value) {
    result["flaky"] = json!(at == 0);
    result["reused"] = json!(at >= 4);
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
      │     ^^
  stderr
      │ thinking
  rerun: katajudge run p/cases.yaml -k p/cases.yaml/wrong

✗ p/cases.yaml  1/2  1 WA  p/main.sh

failed: p/cases.yaml/wrong
next: katajudge run p/cases.yaml -k p/cases.yaml/wrong
FAILED 1 failed, 1 accepted  (";
    one_failure().run("run").exits(1).says(report).never_says("right");
}

#[test]
fn verbose_shows_passing_cases_and_quiet_only_names_what_failed() {
    one_failure().run("run -v").says("AC   p/cases.yaml/right");
    let quiet = "WA  p/cases.yaml/wrong  (p/main.sh) line 2, column 6: expected 12, got 15\nFAILED";
    assert_eq!(one_failure().run("run -q").exits(1).says(quiet).stdout.lines().count(), 2);
    assert_eq!(one_failure().run("run -q -k right").exits(0).stdout.lines().count(), 1);
}

#[test]
fn the_flag_beats_no_color_which_beats_clicolor_force() {
    let lab = one_failure();
    let has_colour = |line: &str| lab.shell(line).stdout.contains('\x1b');
    assert!(!has_colour("katajudge run"));
    assert!(has_colour("NO_COLOR= CLICOLOR_FORCE=1 katajudge run"));
    assert!(!has_colour("NO_COLOR=1 CLICOLOR_FORCE=1 katajudge run"));
    assert!(!has_colour("CLICOLOR_FORCE=1 katajudge run --color never"));
    assert!(!has_colour("CLICOLOR_FORCE=0 katajudge run"));
    let changed_number = "\x1b[1m\x1b[7m\x1b[31m15\x1b[0m";
    lab.shell("NO_COLOR=1 katajudge run --color always").says(changed_number);
}

#[test]
#[ignore = "slow"]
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

#[test]
fn a_large_run_folds_the_passing_suites_and_ends_with_the_failing_ones() {
    let lab = many_suites(&[3]);
    let end = "✓ 39 suites passed (78 results)\n✗ p3  1/2  1 WA  cat on b\n\nfailed: p3/b\n";
    assert!(lab.run("run -- cat").exits(1).says(end).stdout.lines().count() < 24);
    lab.run("run -v -- cat").says("✓ p40").never_says("suites passed");
    let all: Vec<usize> = (1..=40).collect();
    many_suites(&all).run("run -- cat").says("✗ … and 25 more; -v lists them all\n\nfailed: p1/b");
}

#[test]
fn a_built_in_keeps_its_name_in_a_long_folder() {
    let lab = Lab::with(&[]);
    lab.pair("contests/winter-cup-2025/qualification/sample", "no board", "0");
    lab.run("run -s builtin:knight-move").exits(1).says("(builtin:knight-move)");
}

#[test]
fn at_80_columns_a_long_folder_is_printed_once_and_the_last_screen_says_what_to_type() {
    let folder = "contests/winter-cup-2025/qualification-round/";
    let lab = Lab::with(&[]);
    for day in 1..=8 {
        lab.write(&format!("{folder}day-{day}/main.sh"), "cat");
        let numbers = |step| (1..90).map(|n| format!("{} ", n + n % step / 8)).collect::<String>();
        lab.pair(&format!("{folder}day-{day}/sample"), numbers(2), numbers(day + 2));
    }
    let ran = lab
        .shell("COLUMNS=80 katajudge run")
        .exits(1)
        .says("\nfailed: day-7/sample, day-8/sample\n");
    let (before, summary) = ran.stdout.split_once(&format!("\nin {folder}\n✓ day-1 ")).unwrap();
    for line in before.lines().chain(summary.lines()) {
        let is_command = line.contains(": katajudge run");
        assert!(is_command || line.chars().count() <= 80, "{line}");
    }
    assert!(before.contains("WA day-7/sample  (main.sh)\n") && summary.lines().count() < 24);
    let next = summary.lines().find_map(|line| line.strip_prefix("next: ")).unwrap();
    assert!(!summary.replace(next, "").contains(folder), "{summary}");
    lab.shell(next).gives("WA");
}

#[test]
fn failures_with_one_cause_are_one_entry() {
    let lab = many_suites(&[1, 2, 3, 4, 5, 6]);
    let share = |at: usize, result: &mut Value| result["cause"] = json!((at < 10).then_some("one"));
    let ran = redraw(&lab, "", share).exits(1).says_times(2, "diff  - expected").says("6 failed");
    ran.says("(this goes for 5 cases)\n  also 4 other suites: p2, p3, p4, …\n");
    for page in ["reports/katajudge.md", "reports/katajudge.html"] {
        assert!(lab.read(page).contains("also 4 other suites"));
    }
    assert_eq!(lab.read("reports/katajudge.xml").matches("<failure").count(), 6);
    redraw(&lab, "-v", share).says("also p5/b (cat)");
    let late = |at: usize, result: &mut Value| result["cause"] = json!((at >= 70).then_some("one"));
    let ran = redraw(&many_suites(&Vec::from_iter(1..=40)), "", late);
    assert!(ran.stdout.starts_with("WA p36/b"), "{}", ran.stdout);
}

#[test]
fn a_reused_or_flaky_result_is_no_ordinary_pass() {
    let lab = many_suites(&[]);
    let ran = redraw(&lab, "", mark_flaky_and_reused).exits(0);
    let ran = ran.says("PASSED 1 flaky, 3 accepted, 76 reused").says("Flaky (1)\n  · p1/a");
    ran.says("✓ 1 suite passed (2 results)\n= 38 suites reused").says("! p1  2/2  1 flaky");
    redraw(&lab, "-v", mark_flaky_and_reused).says("p3/a  cat, reused").says("= p3 ");
}

#[test]
fn a_case_that_the_baseline_judged_and_is_now_skipped_is_listed() {
    let lab = one_failure();
    lab.shell("katajudge run; cp reports/katajudge.json base.json");
    let cases = "- {name: right, input: a, expected: a}\n- {name: wrong, input: a, skip: later}";
    lab.write("p/cases.yaml", cases);
    let ran = lab.run("run --baseline base.json").exits(0).says("1 newly skipped");
    for report in [ran.stdout, lab.read("reports/katajudge.md"), lab.read("reports/katajudge.html")]
    {
        assert!(
            report.contains("Newly skipped (1)") && report.contains("p/main.sh, was WA, later")
        );
    }
}

#[test]
fn what_a_case_lacks_is_told_whatever_its_message_and_in_older_records() {
    let lab = Lab::with(&[("a.yaml", "- {name: half, input: 1}")]);
    let told = "a.yaml: 1 case with no expected output (half); `katajudge init`";
    redraw(&lab, "", |_, result| result["message"] = json!("reworded")).exits(2).says(told);
    redraw(&lab, "", |_, result| result["lacks"] = Value::Null).exits(2).says(told);
}
