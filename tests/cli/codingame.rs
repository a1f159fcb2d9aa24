//! CodinGame's JSON and SDK files.

use crate::support::{Lab, ways_to_save};

const TESTS: &str = r#"[
  {"title": "Same", "testIn": "a\nb", "testOut": "a\nb", "isTest": true, "isValidator": false},
  {"title": "Same", "testIn": "a ", "testOut": "a", "isValidator": true, "newKey": 1},
  {"title": {"1": "Ancien", "2": "Old"}, "testIn": "c\n", "testOut": "c"}
]"#;

#[test]
fn a_contribution_is_read_in_every_wrapping() {
    let wrappings = [
        format!(r#"{{"id": 1, "lastVersion": {{"data": {{"testCases": {TESTS}}}}}}}"#),
        format!(r#"{{"testCases": {TESTS}}}"#),
        TESTS.into(),
    ];
    for bytes in wrappings.iter().flat_map(|text| ways_to_save(text)) {
        let lab = Lab::with(&[]);
        lab.write("clash.json", bytes);
        let ran = lab.run("run -- cat").exits(1).gives("AC WA AC").says("validator");
        assert_eq!(ran.column("case"), ["Same", "Same (2)", "Old"]);
        assert_eq!(ran.column("line"), ["2", "3", "4"]);
    }
}

#[test]
fn no_newline_is_added_to_the_input() {
    let lab = Lab::with(&[("a.json", r#"{"testIn": "ab", "testOut": "2"}"#)]);
    lab.run("run -- wc -c").exits(0);
}

#[test]
fn the_implied_comparison_gives_way_to_settings() {
    let lab = Lab::with(&[("a.json", TESTS)]);
    lab.run("run --tolerance 1e-6 -- cat").exits(0);
    lab.write("judge.yaml", "compare: lines");
    lab.run("run -- cat").exits(0);
}

#[test]
fn sdk_files_are_inputs_without_an_expected_output() {
    let lab = Lab::with(&[
        ("config/test1.json", r#"{"title": {"2": "One"}, "testIn": "1", "isTest": "true"}"#),
        (
            "config/test2.yaml",
            "title:\n  2: Two\n  1: Deux\ntestIn: |-\n  2\nisValidator: 'true'\n",
        ),
    ]);
    assert_eq!(lab.listed(""), ["config/One", "config/Two"]);
    lab.run("run -- cat").exits(2).gives("JE JE").says("2 cases with no expected output");
}

#[test]
fn files_without_usable_tests_say_what_they_are() {
    let lab = Lab::with(&[("a.json", r#"{"testCases": [{"inputBinaryId": 5, "label": "x"}]}"#)]);
    lab.run("run -- cat").exits(2).says("holds no test data");
    lab.write("a.json", &TESTS[..120]);
    lab.run("run -- cat").exits(2).says("a.json:3").says("cut short");
}
