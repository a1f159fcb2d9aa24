//! Habits of course work, Advent of Code and interpreters: `allow_exit`, `data_files`, `parts`, a
//! `stdin` beside each program, and C that is C++. Each with what `init` makes of it.

use crate::init_repository::{WRONG_SUM, init, settings};
use crate::support::{Lab, SUM_IN_SHELL, lacks, lacks_observation, lacks_sandbox};

const REFUSING_SUM: &str =
    "read -r a b; [ -n \"$b\" ] || { echo invalid; exit 1; }; echo $((a + b))";

fn add_sum_with_bad_input(lab: &Lab, name: &str, solution: &str) {
    lab.write(&format!("{name}/main.sh"), solution);
    lab.pair(&format!("{name}/1"), "1 2\n", "3\n");
    lab.pair(&format!("{name}/2"), "x\n", "invalid\n");
}

#[test]
fn an_allowed_exit_code_leaves_the_output_to_be_compared() {
    let lab = Lab::with(&[]);
    add_sum_with_bad_input(&lab, "sum", REFUSING_SUM);
    lab.pair("sum/3", "y\n", "no\n");
    lab.run("run").gives("AC RE RE").says_times(1, "`allow_exit: 1`");
    lab.run("run --allow-exit 2").gives("AC RE RE");
    for codes in ["1", "[1,2]", "any"] {
        lab.run(&format!("run --allow-exit {codes}")).gives("AC AC WA");
    }
    lab.run("run --allow-exit 256").exits(2).says("is no exit code");
    init(&lab, "").exits(0);
    assert_eq!(settings(&lab), ["allow_exit: 1"]);
    // A case that states its code is held to it.
    lab.write("sum/2.rc", "0");
    lab.run("run").gives("AC RE WA");
}

#[test]
fn no_exit_code_excuses_a_crash() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = Lab::with(&[
        ("judge.yaml", "allow_exit: any"),
        ("a/main.py", "print(3)\nraise ValueError"),
        ("b/main.sh", "echo 3; sh -c 'kill -SEGV $$'; exit $?"),
        ("c/main.py", "print(3)\nraise SystemExit(1)"),
        ("d/main.sh", "set -u; echo 3; echo $unset"),
    ]);
    for name in ["a", "b", "c", "d"] {
        lab.pair(&format!("{name}/1"), "1 2\n", "3\n");
    }
    lab.run("run").gives("RE RE AC RE").never_says("allow_exit");
}

#[test]
fn init_allows_no_exit_code_that_is_rare_or_that_ends_every_case() {
    let lab = Lab::with(&[]);
    add_sum_with_bad_input(&lab, "a", &format!("({REFUSING_SUM}); exit 1"));
    init(&lab, "").exits(0);
    assert!(!lab.has("judge.yaml"));
    add_sum_with_bad_input(&lab, "a", REFUSING_SUM);
    for name in ["b", "c", "d"] {
        add_sum_with_bad_input(&lab, name, &REFUSING_SUM.replace("exit 1", "exit 0"));
    }
    init(&lab, "").exits(0).says("RE a/2");
    assert!(!lab.has("judge.yaml"));
}

#[test]
fn a_solution_finds_its_data_files_and_a_change_to_one_is_noticed() {
    if lacks_observation() || lacks_sandbox() {
        return;
    }
    let lab = Lab::with(&[
        ("word/main.sh", "read -r n; sed -n \"${n}p\" lists/words.txt"),
        ("word/lists/words.txt", "one\ntwo\n"),
        ("sum/main.sh", SUM_IN_SHELL),
    ]);
    lab.pair("word/tests/1", "2\n", "two\n");
    lab.pair("sum/1", "1 2\n", "3\n");
    lab.run("run").gives("AC RE").says("`data_files: lists/words.txt`");
    init(&lab, "").exits(0);
    assert_eq!(settings(&lab), ["data_files: lists/words.txt"]);
    lab.run("run --sandbox").gives("AC AC");
    lab.run("run").gives("AC AC");
    lab.write("word/lists/words.txt", "two\none\n");
    lab.run("run --changed").exits(1).says("WA word/1");
    lab.run("run word --data-files lists").gives("WA");
}

#[test]
fn data_files_never_hold_an_answer_or_lie_outside_the_problem() {
    let lab = Lab::with(&[
        ("sum/main.sh", "ls"),
        ("sum/words.txt", ""),
        ("sum/cases.yaml", "- {input: x, expected: \"1.in\\nmain.sh\\nwords.txt\"}"),
    ]);
    lab.pair("sum/1", "x\n", "main.sh\nwords.txt\n");
    lab.run("run --data-files '*'").gives("AC AC");
    lab.write(
        "judge.yaml",
        "pairs: {input: 'sum/*.q', expected: 'sum/*.key'}\nsolution: sum/main.sh",
    );
    for (name, text) in [("a.q", "x"), ("a.key", "none"), ("b.q", "x"), ("b.key", "none")] {
        lab.write(&format!("sum/{name}"), text);
    }
    lab.write("sum/main.sh", "ls *.key *.golden 2>/dev/null || echo none");
    lab.write("sum/c.golden", "none");
    lab.run("run sum/a.q --data-files '*.{key,golden}'").gives("AC");
    for glob in ["../*", "/etc/*", "'{a,/etc/*}'"] {
        lab.write("judge.yaml", format!("data_files: {glob}"));
        lab.run("run").exits(2).says("leads out of the problem's folder");
    }
}

#[test]
fn each_part_is_held_to_its_own_answer() {
    let lab = Lab::with(&[
        ("day1/part1.sh", SUM_IN_SHELL),
        ("day1/part2.sh", "read -r a b; echo $a; echo $b"),
        ("day1/part2_fast.sh", SUM_IN_SHELL),
        ("day1/part2_with_first.sh", "read -r a b; echo $((a + b)); echo $a; echo $b"),
        ("day1/input.txt", "2 3\n"),
        ("day1/answer.txt", "5\r\n2\r\n3\r\n"),
        // With no second part beside it, the name may mean anything.
        ("day2/p1.sh", SUM_IN_SHELL),
        ("day2/input.txt", "2 3\n"),
        ("day2/answer.txt", "5\n6\n"),
        // The answer to the second part is missing, which printing nothing must not meet.
        ("day3/part1.sh", SUM_IN_SHELL),
        ("day3/part2.sh", "true"),
        ("day3/input.txt", "2 3\n"),
        ("day3/answer.txt", "5\n"),
    ]);
    lab.run("run").exits(2).gives("JE WA JE");
    init(&lab, "").exits(0);
    assert_eq!(settings(&lab), ["parts: true"]);
    lab.run("run").gives("AC AC WA AC WA AC WA");
    lab.run("run day1 -s day1/part2.sh").gives("AC");
    lab.run("bless day1 --overwrite -s day1/part2_fast.sh").exits(2).says("only one part");
    lab.run("stress day1 -s day1/part1.sh --generator day3/part2.sh --reference day2/p1.sh")
        .exits(2)
        .says("only one part");
    lab.run("run").exits(1);
    lab.write("day2/p2.sh", WRONG_SUM);
    lab.run("run --changed day2").gives("AC AC");
}

#[test]
fn parts_are_found_among_more_problems_than_are_tried() {
    let lab = Lab::with(&[]);
    for day in 1..=25 {
        lab.write(&format!("day{day}/part1.sh"), SUM_IN_SHELL);
        lab.write(&format!("day{day}/part2.sh"), WRONG_SUM);
        lab.pair(&format!("day{day}/1"), "2 3\n", "5\n6\n");
    }
    init(&lab, "").exits(0);
    assert_eq!(settings(&lab), ["parts: true"]);
    lab.run("run").exits(0).says("50 accepted");
}

#[test]
fn two_attempts_are_not_taken_for_two_parts() {
    let both = "read -r a b; echo $a; echo $b";
    let lab = Lab::with(&[("split/p1.sh", "read -r a b; echo $a"), ("split/p2.sh", both)]);
    lab.pair("split/1", "2 3\n", "2\n3\n");
    lab.write("sum/p1.sh", SUM_IN_SHELL);
    lab.write("sum/p2.sh", SUM_IN_SHELL);
    lab.pair("sum/1", "2 3\n", "5\n");
    init(&lab, "").exits(0);
    assert_eq!(settings(&lab), ["judge_all: true"]);
    lab.run("run").gives("WA AC AC AC");
}

#[test]
fn two_problems_are_not_taken_for_two_parts() {
    let lab = Lab::with(&[("p1.sh", "read -r a; echo $a"), ("p2.sh", "read -r a; echo 5")]);
    lab.pair("p1", "1\n", "1\n5\n");
    lab.pair("p2", "1\n", "1\n5\n");
    lab.run("run --parts").gives("WA WA");
    lab.run("run --parts p1.in -s p1.sh").gives("WA");
}

#[test]
fn a_program_under_test_reads_the_file_beside_it() {
    let lab = Lab::with(&[
        ("main.sh", "sh \"${1:-/dev/stdin}\""),
        ("tests/hello.toy", "echo hello; cat"),
        ("tests/hello.out", "hello\n"),
        ("tests/copy.toy", "tr a-z A-Z"),
        ("tests/copy.in", "abc\n"),
        ("tests/copy.out", "ABC\n"),
    ]);
    init(&lab, "").exits(0);
    let pairs = "pairs: {input: 'tests/*.toy', expected: 'tests/*.out', stdin: 'tests/*.in'}";
    assert_eq!(settings(&lab), [pairs, "argv: ['{input}']"]);
    lab.run("run").exits(0).gives("AC AC");
    lab.write("tests/copy.in", "abd\n");
    lab.run("run --changed").exits(1).says("WA ./copy");
}

#[test]
fn c_that_compiles_only_as_cpp_gets_that_compiler() {
    if lacks(&["gcc", "g++"]) {
        return;
    }
    let lab = Lab::with(&[("a/main.c", "#include <cstdio>\nint main() { std::puts(\"3\"); }")]);
    lab.pair("a/1", "1 2\n", "3\n");
    lab.run("run").gives("CE");
    init(&lab, "").exits(0);
    lab.run("run").gives("AC");

    lab.remove("judge.yaml");
    lab.write("b/main.c", "#include <stdio.h>\nint main() { int new = 3; printf(\"%d\", new); }");
    lab.pair("b/1", "1 2\n", "3\n");
    init(&lab, "").exits(0);
    assert!(!lab.has("judge.yaml"));
}
