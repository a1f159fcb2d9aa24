//! Verdicts and diffs for outputs that are nearly right.

use crate::support::{Lab, Ran};

fn compare(flags: &str, expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>) -> Ran {
    let lab = Lab::with(&[]);
    lab.pair("1", "input\n", expected);
    lab.write("printed", actual);
    lab.run(&format!("run {flags} -- cat printed"))
}

#[test]
fn each_comparison_accepts_just_what_it_says() {
    let modes = ["lines", "tokens", "unordered", "codingame", "exact"];
    let table = [
        ("1\n2\n", "1\n2\n", "AC AC AC AC AC"),
        ("1\n2\n", "1\n2", "AC AC AC AC WA"),
        ("1\n2\n", "1\n2\n\n\n", "AC AC AC WA WA"),
        ("1\n2\n", "1 \n2\n", "AC AC AC WA WA"),
        ("1\n2\n", "1\r\n2\r\n", "AC AC AC WA WA"),
        ("1", "\n1", "WA AC WA WA WA"),
        ("1 2", "1\n2", "WA AC WA WA WA"),
        ("1\n2\n", "2\n1\n", "WA WA AC WA WA"),
        ("1\n1\n2\n", "1\n2\n2\n", "WA WA WA WA WA"),
        ("1\n", "", "WA WA WA WA WA"),
    ];
    for (expected, actual, verdicts) in table {
        let verdict =
            |mode| compare(&format!("--compare {mode}"), expected, actual).column("verdict");
        assert_eq!(modes.map(verdict).concat().join(" "), verdicts, "{expected:?} {actual:?}");
    }
}

#[test]
fn tolerance_covers_decimal_numbers_only() {
    let table = [
        ("5 1 0", "5", "WA"),
        ("5", "5 1 0", "WA"),
        ("1.5", "nan", "WA"),
        ("inf", "0", "WA"),
        ("16", "0x10", "WA"),
        ("50000000000000000", "50000000000000001", "WA"),
        ("1e999", "2e999", "WA"),
        ("1000000.0", "1000000.5", "AC"),
        ("0", "-0.0", "AC"),
        ("2", "2.0000001", "AC"),
    ];
    for (expected, actual, verdict) in table {
        compare("--tolerance 1e-6", expected, actual).gives(verdict);
    }
    compare("--tolerance '{absolute: 1e-6}'", "1000000.0", "1000000.5").gives("WA");
}

#[test]
fn a_near_miss_gets_a_hint() {
    compare("", "Knight", "knight").gives("WA").says("hint: only letter case differs");
    compare("--ignore-case", "Σ Knight", "σ knight").gives("AC");
    compare("", "1", "\n1").says("hint: only whitespace differs");
    compare("", "1 2", "1\n2").says("hint: only whitespace differs");
    compare("", "0.333333", "0.33333333").says("hint: only rounding differs; `tolerance: 1e-6`");
    compare("", "1", "2").never_says("hint");
}

#[test]
fn invisible_differences_are_drawn() {
    compare("--compare codingame", "1\n2\n", "1 \n2\n").says("got a space").says("+ 1 │ 1·");
    compare("", "1\n", "1\n\0\0").gives("WA").says("<NUL><NUL>");
    compare("", "1\n", "1\n\u{a0}").gives("WA").says("<NBSP>");
    compare("", "1\n", b"1\n\xff").gives("WA").says("<0xFF>");
}

#[test]
fn a_missing_or_extra_line_is_shown_as_such() {
    compare("", "a\nb\nc\n", "a\nb\n").says("- 3 │ c").never_says("+ 2");
    compare("", "a\nb\n", "a\nb\nc\n").says("+ 3 │ c").never_says("- 2");
    compare("", "a\nb\nc\nd\n", "a\nc\nd\n").says("- 2 │ b").never_says("- 3");
}

#[test]
fn stderr_never_fails_a_case() {
    let lab = Lab::with(&[("1.in", "1"), ("1.out", "1")]);
    lab.run("run -- sh -c 'echo debug >&2; cat'").exits(0).never_says("│ debug");
}

#[test]
#[ignore = "slow"]
fn huge_outputs_get_a_short_excerpt_with_the_first_difference() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut answers =
        || (0..200_000).map(|_| ["YES\n", "NO\n"][random.usize(..2)]).collect::<String>();
    let ran = compare("", "NO\n".to_owned() + &answers(), "YES\n".to_owned() + &answers());
    assert!(ran.says("line 1, column 1: expected NO, got YES").stdout.len() < 3_000);
    let line = "0123456789".repeat(1_000_000);
    let ran = compare("", line.clone() + "left", line + "right").says("column 10000001");
    assert!(ran.says("789left").says("789right").stdout.len() < 3_000);
}

#[test]
fn both_ends_of_a_long_line_are_shown_in_every_report() {
    let middle: String = (11..5_000).map(|number| format!(" {number}")).collect();
    let lab = Lab::with(&[("printed", &format!("0{middle} 0"))]);
    lab.pair("1", "x", format!("10{middle} 5000"));
    let ran = lab.run("run -- cat printed").exits(1);
    for report in [ran.stdout, lab.read("reports/katajudge.md"), lab.read("reports/katajudge.xml")]
    {
        assert!(report.contains("+ 1 │ 0 11 12 13 … 4999 0\n"), "{report}");
    }
    assert!(lab.read("reports/katajudge.html").contains("… 4999 <mark>5000</mark>"));
}

#[test]
fn marks_line_up_under_wide_characters() {
    let marked = "+ 1 │ 漢字 é 7\n      │        ^\n";
    compare("", "漢字 é 5", "漢字 é 7").says(marked);
    compare("", "漢".repeat(500) + "a", "漢".repeat(500) + "b").says("漢b").never_says("<0x");
}

#[test]
fn a_pattern_leaves_open_just_what_it_marks() {
    let table = [
        ("took [..] ms\n", "took 12 ms  \r\n", "AC"),
        ("took [..] ms\n", "took 12 s\n", "WA"),
        ("a[..]b\n", "a\nb\n", "WA"),
        ("name: [..]\nend\n", "name: \nend\n", "AC"),
        ("first\n...\nlast\n", "first\nlast\n", "AC"),
        ("first\n...\nlast\n", "first\n1\n2\nlast\nmore\n", "WA"),
        ("wait...\n", "waiting\n", "WA"),
        ("[..]\n", "", "WA"),
    ];
    for (pattern, actual, verdict) in table {
        compare("--compare pattern", pattern, actual).gives(verdict);
    }
    compare("", "took [..] ms", "took 1 ms").gives("WA").says("only under `compare: pattern`");
}

#[test]
fn a_line_that_a_pattern_matched_is_not_shown_as_changed() {
    let pattern = "pid [..]\n...\nsum: 3\ntook [..] ms\n";
    let ran = compare("--compare pattern", pattern, "pid 7\nx\ny\nz\nsum: 4\ntook 9 ms\n");
    let ran = ran.says("line 5, column 6: expected 3, got 4").says("- 3 │ sum: 3");
    ran.says("+ 5 │ sum: 4").never_says("[..]").never_says("+ 6").never_says("+ 4");
    compare("--compare pattern", pattern, "pid 7\nsum: 3\ntook 9 s\n")
        .says("line 3: took 9 s does not match took [..] ms");
}

#[test]
fn a_pattern_built_to_backtrack_is_answered() {
    compare("--compare pattern", "a[..]".repeat(500) + "b", "a".repeat(100_000)).gives("WA");
    compare("--compare pattern", "a\n...\n".repeat(500) + "b", "a\n".repeat(20_000)).gives("WA");
    let near_miss = format!("...\n{}b\n...\n", "a\n".repeat(20_000));
    compare("--compare pattern", near_miss, "a\n".repeat(100_000)).gives("WA");
}

#[test]
fn returned_lists_may_come_in_any_order_where_the_case_says_so() {
    let lab = Lab::with(&[("cases.yaml", "- {args: [], returns: [[1, 2], [3], []]}")]);
    let run = |mode: &str, printed: &str| {
        lab.write("printed", printed);
        lab.run(&format!("run --compare {mode} -- cat printed"))
    };
    run("lines", "[[3], [], [1, 2]]").gives("WA").says("`compare: unordered` accepts that");
    run("unordered", "[[3], [], [1, 2]]").gives("AC");
    run("unordered", "[[3], [], [2, 1]]").gives("WA").says("in any order, [1, 2] is missing");
    run("unordered-deep", "[[3], [], [2, 1]]").gives("AC");
}
