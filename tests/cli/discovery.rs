//! Finding solutions by convention.

use crate::support::{Lab, SUM_IN_C, SUM_IN_PYTHON, SUM_IN_SHELL, lacks};

#[test]
fn solutions_are_found_by_name_or_as_the_only_source() {
    let table = [
        ("sum.py helper.py", " sum/sum.py"),
        ("main.c solution.rb notes.py", " sum/main.c sum/solution.rb"),
        ("Python.py Java.java", " sum/Java.java sum/Python.py"),
        ("anything.go gen.py checker.cpp validator.py", " sum/anything.go"),
        ("python/a.py c/b.c", " sum/c/b.c sum/python/a.py"),
        ("src/main.rs src/util.rs", " sum/src/main.rs"),
        ("first.py second.py", ""),
        ("generator.py", ""),
        ("CGTest.js", ""),
        ("sol.cpp other.cpp", " sum/sol.cpp"),
        ("a.cpp brute.py gen.py", " sum/a.cpp"),
    ];
    for (files, solutions) in table {
        let lab = Lab::with(&[("sum/tests/1.in", "1"), ("sum/tests/1.out", "1")]);
        files.split(' ').for_each(|file| lab.write(&format!("sum/{file}"), ""));
        assert_eq!(lab.listed(""), [format!("sum/1{solutions}")], "{files}");
    }
}

#[test]
fn suites_that_share_a_folder_go_by_their_own_names() {
    let case = "- {input: 1, expected: 1}";
    let lab =
        Lab::with(&[("a.yaml", case), ("b.yaml", case), ("python/a.py", ""), ("main.py", "")]);
    assert_eq!(lab.listed(""), ["a.yaml/1 python/a.py", "b.yaml/1"]);
}

#[test]
fn a_contest_in_one_folder_is_split_by_its_source_files() {
    let lab = Lab::with(&[("x/a.py", ""), ("x/B.cpp", "")]);
    ["a", "a2", "b-1"].iter().for_each(|case| lab.pair(&format!("x/{case}"), "1", "1"));
    lab.shell("echo 3 | katajudge add x a").exits(0);
    assert_eq!(
        lab.listed(""),
        ["x/a/a x/a.py", "x/a/a2 x/a.py", "x/a/a3 x/a.py", "x/B/b-1 x/B.cpp"]
    );
}

#[test]
fn what_is_not_taken_is_named() {
    let lab = Lab::with(&[("p/one.sh", ""), ("p/two.sh", ""), ("p/one.sh__tests", "[]")]);
    lab.pair("p/1", "1", "1");
    lab.run("run").exits(2).says("passed over one.sh, two.sh");
    lab.run("list").says("FastOlympicCoding");
    lab.write("p/solution.sh", "cat");
    lab.write("p/solution.hs", "");
    lab.run("run").exits(0).says("p/solution.hs: not judged");
}

#[test]
fn the_problems_own_name_and_place_count() {
    let lab = Lab::with(&[
        ("Checker Challenge/checker.cpp", ""),
        ("gen/random.cpp", ""),
        ("4A/main.py", ""),
    ]);
    for pair in ["Checker Challenge/1", "gen/1", "input"] {
        lab.pair(pair, "1", "1");
    }
    assert_eq!(
        lab.listed(""),
        ["./input", "Checker Challenge/1 Checker Challenge/checker.cpp", "gen/1"]
    );
}

#[test]
fn the_parent_is_searched_only_if_it_has_no_other_suite() {
    let lab = Lab::with(&[("X/code.py", "")]);
    lab.pair("X/Task/Tests/1", "1", "1");
    assert_eq!(lab.listed(""), ["X/Task/1 X/code.py"]);
    lab.pair("X/Other/Tests/1", "1", "1");
    assert_eq!(lab.listed("X/Task"), ["X/Task/1"]);
    lab.run("run X/Task").exits(2).says("looked for Task.*, main.*, solution.*");
}

#[test]
fn many_incomplete_suites_share_one_line_with_the_ways_out() {
    let lab = Lab::with(&[("solved/main.sh", "cat"), ("open/main.sh", "cat"), ("open/1.in", "1")]);
    for suite in (0..200).map(|n| format!("unsolved{n}")).chain(["solved".into()]) {
        lab.pair(&format!("{suite}/1"), "1", "1");
    }
    let ran = lab
        .run("run")
        .exits(2)
        .says("201 suites")
        .says("katajudge bless")
        .says("--skip-incomplete");
    assert!(ran.stdout.lines().count() < 8, "{}", ran.stdout);
    lab.run("run --skip-incomplete").exits(0).says("1 accepted, 201 skipped");
}

#[test]
fn a_mixed_repository_is_judged_with_no_settings() {
    if lacks(&["python3", "gcc"]) {
        return;
    }
    let lab = Lab::with(&[
        (".git/HEAD", ""),
        (".github/workflows/ci.yml", "on: {workflow_dispatch: {inputs: {input: {}}}}\njobs: {}"),
        ("package.json", r#"{"name": "katas", "scripts": {"test": "x"}}"#),
        ("Makefile.in", "all:"),
        ("venv/pyvenv.cfg", ""),
        ("venv/lib/tests/1.in", ""),
        (".tests/input/add_i01.txt", "1 2\n"),
        (".tests/expected/add_e01.txt", "3\n"),
        ("python/add.py", SUM_IN_PYTHON),
        ("clash/clash.json", r#"{"testCases": [{"title": "T", "testIn": "1 2", "testOut": "3"}]}"#),
        ("clash/solution.sh", SUM_IN_SHELL),
        ("icpc/problem.yaml", "name: Sum"),
        ("icpc/data/secret/a.in", "1 2\n"),
        ("icpc/data/secret/a.ans", "3\n"),
        ("icpc/submissions/accepted/s.c", SUM_IN_C),
        ("oj/test/sample-1.in", "1 2\r\n"),
        ("oj/test/sample-1.out", "4\r\n"),
        ("oj/main.c", SUM_IN_C),
        ("oj/generate.py", ""),
        ("rank/input/input00.txt", "1 2"),
        ("rank/output/output00.txt", "3"),
        ("rank/my answer.py", SUM_IN_PYTHON),
    ]);
    let ran = lab.run("run").exits(1).gives("AC AC AC WA AC");
    assert_eq!(ran.column("suite"), ["add", "clash/clash.json", "icpc", "oj", "rank"]);
}
