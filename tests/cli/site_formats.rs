//! The files of Exercism, leetgo and atcoder-tools, and people's own YAML and JSON.

use crate::support::{Lab, lacks, ways_to_save};

const CANONICAL_DATA: &str = r#"{"exercise": "long-division", "comments": ["x"], "cases": [
  {"description": "whole", "cases": [
    {"uuid": "a", "description": "old", "property": "divideBy", "input": {"n": 6, "by": 2}, "expected": 0},
    {"uuid": "b", "reimplements": "a", "description": "new", "property": "divideBy",
     "input": {"by": 2, "n": 6}, "expected": 3}]},
  {"uuid": "c", "description": "zero", "property": "divideBy", "input": {"n": 1, "by": 0},
   "expected": {"error": "in other words"}},
  {"uuid": "d", "description": "keys", "property": "total", "input": {"table": {"1": 0, "2": 0}}, "expected": 3}
]}"#;

#[test]
#[ignore = "slow"]
fn exercism_names_the_function_its_arguments_and_its_errors() {
    if lacks(&["python3"]) {
        return;
    }
    let solution =
        "def divide_by(n, by):\n    return n // by\ndef total(table):\n    return sum(table)\n";
    let lab = Lab::with(&[("p/long_division.py", solution)]);
    for bytes in ways_to_save(CANONICAL_DATA) {
        lab.write("p/canonical-data.json", bytes);
        assert_eq!(lab.run("run").exits(0).column("case"), ["whole/new", "zero", "keys"]);
    }
    lab.write("p/long_division.py", solution.replace("// by", "// (by or 1)"));
    lab.run("run").exits(1).gives("AC WA AC");
    lab.write("p/canonical-data.json", CANONICAL_DATA.replace("\"property\": \"total\",", ""));
    lab.run("run").exits(2).says("canonical-data.json:8").says("needs a `property`");
}

#[test]
#[ignore = "slow"]
fn leetgo_takes_its_order_from_the_statement_and_allows_small_errors() {
    if lacks(&["python3"]) {
        return;
    }
    let cases =
        "input:\n[1,2]\n3\noutput:\n[0.66667,0.33333]\n\ninput:\n[1]\n3\noutput:\n[0.333]\n";
    let solution =
        "class Solution:\n    def share(self, a, n):\n        return [x / n for x in a]\n";
    let lab = Lab::with(&[("0001.share/solution.py", solution), ("0001.share/question.md", "")]);
    lab.write("0001.share/testcases.txt", cases);
    lab.run("run").gives("WA WA");
    lab.write("0001.share/question.md", "You may return the answer in **any order**.");
    for bytes in ways_to_save(cases) {
        lab.write("0001.share/testcases.txt", bytes);
        lab.run("run").gives("AC WA");
    }
    lab.write("0001.share/testcases.txt", "input:\n[1]\n3\noutput:\n\n");
    lab.run("run").exits(2).gives("JE");
    lab.write("0001.share/testcases.txt", "input:\n[1\n");
    lab.run("run").exits(2).says("testcases.txt:2");
}

#[test]
fn leetgo_calls_the_methods_of_a_design_class() {
    if lacks(&["python3"]) {
        return;
    }
    let solution = "class Box:\n    def __init__(self, n):\n        self.n = n\n    def get(self):\n        return self.n\n";
    let case =
        |result: u8| format!("input:\n[\"Box\",\"get\"]\n[[4],[]]\noutput:\n[null,{result}]\n");
    let lab = Lab::with(&[("solution.py", solution), ("testcases.txt", &(case(4) + &case(5)))]);
    lab.run("run").gives("AC WA");
}

#[test]
fn notes_that_are_called_testcases_are_passed_over() {
    let lab =
        Lab::with(&[("testcases.txt", "input:\n1 2\noutput:\n3"), ("a.yaml", "in: 1\nout: 1")]);
    lab.run("run -- cat").exits(0).says("passed over 1 file");
}

#[test]
fn atcoder_tools_gives_the_source_the_limit_and_the_tolerance() {
    let lab = Lab::with(&[
        ("A/in_1.txt", "100.5\n"),
        ("A/out_1.txt", "100\n"),
        ("A/mine.sh", "cat"),
        ("A/main.sh", "exit 1"),
    ]);
    let decimal = |kind| format!(r#""decimal", "diff": 0.01, "error_type": "{kind}""#);
    let judges = [
        ("\"normal\"".into(), "WA"),
        (decimal("absolute"), "WA"),
        (decimal("relative"), "AC"),
        (decimal("absolute_or_relative"), "AC"),
    ];
    let write = |judge: &str| {
        let head = r#""code_filename": "mine.sh", "timeout_ms": 1500"#;
        lab.write("A/metadata.json", format!(r#"{{{head}, "judge": {{"judge_type": {judge}}}}}"#));
    };
    for (judge, verdict) in judges {
        write(&judge);
        let ran = lab.run("run").gives(verdict).never_says("passed over");
        assert_eq!(ran.figure("time_limit_ms"), 1500.0);
    }
    write(&decimal("relativ"));
    lab.run("run").exits(2).says("metadata.json:1").says("did you mean `relative`?");
}

#[test]
fn the_proposed_keys_read_a_file_of_ones_own() {
    let table = [
        (
            "a.json",
            r#"{"by": "me", "tcs": [{"inp": "1", "expect": 1, "w": 2}, {"inp": "2", "expect": "3"}]}"#,
        ),
        ("a.yaml", "- {params: [1], want: [1], skip: x}\n- {params: [1], want: 2}"),
        ("a.yaml", "examples:\n- {input: 1, output: 1, why: x}\n- {input: 1, output: 2}"),
    ];
    for (name, text) in table {
        let lab = Lab::with(&[(name, text)]);
        let said = lab.run("run -- cat").exits(2).text();
        let line = said.split('`').find(|part| part.starts_with("keys: ")).expect(&said);
        lab.write("judge.yaml", line);
        lab.run("run -- cat").exits(1).gives("AC WA");
    }
}

#[test]
fn keys_leave_our_own_files_alone_and_lose_no_case() {
    let lab = Lab::with(&[
        ("judge.yaml", "keys: {input: q, expected: a}"),
        ("ours.yaml", "cases:\n- {input: 1.0, expected: 1.01, tolerance: 0.1}"),
        ("theirs.yaml", "cases:\n  one: {q: 1, a: 1, output: 2}\n  open: {q: 1}"),
    ]);
    let ran = lab.run("run -- cat").exits(2).gives("AC AC JE");
    assert_eq!(ran.column("case"), ["1", "one", "open"]);
    lab.run("bless -- cat").exits(2).says("does not write");
    lab.write("theirs.yaml", "- {q: 1, a: [");
    lab.run("run -- cat").exits(2).says("theirs.yaml:1");
    lab.write("judge.yaml", "keys: {inptu: q}");
    lab.run("run -- cat").exits(2).says("did you mean `input`?");
}
