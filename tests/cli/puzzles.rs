//! The built-in solvers, and the suites that ship with them.

use crate::support::{Lab, lacks, lacks_sandbox};

const EMPTY_ROWS: &str = "........\n........\n........\n........\n........\n";

fn judge_shipped_cases(flags: &str) {
    let lab = Lab::with(&[]);
    let mut command = lab.command(&format!("run cases {flags} --reports"));
    command.arg(lab.path("reports")).current_dir(env!("CARGO_MANIFEST_DIR"));
    let ran = lab.finish(&mut command).exits(0).says("failed as expected");
    let solutions = ran.column("solution");
    for ending in ["builtin:knight-move", "builtin:knight-swap", "main.py", "main.c", "main.rs"] {
        assert!(solutions.iter().any(|solution| solution.ends_with(ending)), "{ending}");
    }
}

#[test]
#[ignore = "slow"]
fn the_shipped_suites_pass() {
    if !lacks(&["python3", "gcc", "rustc"]) {
        judge_shipped_cases("");
    }
}

#[test]
#[ignore = "slow"]
fn the_shipped_suites_pass_in_the_sandbox() {
    if !lacks(&["python3", "gcc", "rustc"]) && !lacks_sandbox() {
        judge_shipped_cases("--sandbox");
    }
}

#[test]
fn solve_is_a_filter() {
    let boards = format!("N\nN\n\n\n{EMPTY_ROWS}\n\n N\n{EMPTY_ROWS}");
    let swap = r#"[[["W","_","_"],["_","_","_"],["_","_","_"]], [["_","_","_"],["_","_","_"],["_","W","_"]]]"#;
    let lab = Lab::with(&[("move", &boards), ("swap", swap)]);
    assert_eq!(lab.shell("katajudge solve knight-move <move").exits(0).stdout, "a8-b6\nKnight\n");
    assert_eq!(lab.shell("katajudge solve knight-swap <swap").exits(0).stdout, "true\n");
    lab.run("solve knight-mvoe").exits(2).says("did you mean `knight-move`?");
}

#[test]
fn bad_input_gets_one_line_and_no_guess() {
    let still = format!("N\nN\n\n\n{EMPTY_ROWS}N\n\n\n{EMPTY_ROWS}");
    let inputs = [
        ("knight-move", "N\nN\n", "17 lines"),
        ("knight-move", &*still, "no piece moved"),
        ("knight-swap", "[[], []]", "start_board"),
        ("knight-swap", r#"[[["W","_","_"],["_","Q","_"],["_","_","_"]], []]"#, "Q"),
    ];
    for (puzzle, input, cause) in inputs {
        let lab = Lab::with(&[("1.in", input), ("1.out", "?")]);
        let ran = lab.shell(&format!("katajudge solve {puzzle} <1.in")).exits(1).says(cause);
        assert_eq!((ran.stdout.len(), ran.stderr.lines().count()), (0, 1));
        lab.run(&format!("run -s builtin:{puzzle}")).exits(1).gives("RE").says(cause);
    }
}
