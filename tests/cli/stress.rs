//! Hunting for a failing input.

use crate::support::{Lab, lacks};

const HUNT: &str = "stress p --generator p/gen.sh --reference p/brute.sh";

/// Seed n gives a line of 40 - n letters. The solution fails on 30 and on 20 of them.
fn project() -> Lab {
    Lab::with(&[
        ("p/gen.sh", "printf \"%$((40 - $1))s\\n\" | tr ' ' x"),
        ("p/brute.sh", "wc -L"),
        ("p/main.sh", "wc -L | sed 's/[23]0/wrong/'"),
        ("p/tests/1.in", "x\n"),
        ("p/tests/1.out", "1\n"),
    ])
}

#[test]
fn the_shortest_failing_input_becomes_a_case_whatever_the_jobs() {
    for jobs in [1, 4] {
        let lab = project();
        let ran = lab.run(&format!("{HUNT} --runs 30 -j {jobs}")).exits(1);
        ran.says("fails on seed 20").says("expected 20, got wrong").says("next: katajudge run p");
        assert_eq!(lab.read("p/tests/stress-20.in"), "x".repeat(20) + "\n");
        lab.run("run").exits(1).gives("AC WA");
        lab.run(&format!("{HUNT} --seed 20 --runs 1")).exits(1).says("It is a case already");
    }
}

#[test]
fn agreement_saves_nothing() {
    let lab = project();
    lab.run(&format!("{HUNT} --runs 9")).exits(0).says("agrees with the reference on 9 inputs");
    assert_eq!(lab.snapshot("p/tests").len(), 2);
}

#[test]
fn the_suites_own_comparison_applies_and_its_file_gets_the_case() {
    let lab = project();
    lab.shell("rm -r p/tests").exits(0);
    lab.write("p/cases.yaml", "compare: tokens\ncases:\n  - input: x\n    expected: 1\n");
    lab.write("p/main.sh", "echo; wc -L | sed 's/35/wrong/'");
    lab.run(&format!("{HUNT} --runs 9")).exits(1).says("seed 5");
    assert_eq!(lab.run("run").gives("AC WA").column("case"), ["1", "stress-5"]);
}

#[test]
fn a_broken_generator_or_reference_is_no_finding() {
    for (file, role) in [("p/gen.sh", "generator"), ("p/brute.sh", "reference")] {
        let lab = project();
        lab.write(file, "echo oops >&2; exit 1");
        lab.run(HUNT).exits(2).says(&format!("the {role} failed with seed 1")).says("oops");
        assert_eq!(lab.snapshot("p/tests").len(), 2);
    }
}

#[test]
fn the_shipped_generator_catches_the_shipped_wrong_solution() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = Lab::with(&[
        ("gen.py", include_str!("../../cases/knight-move/gen.py")),
        ("wrong.py", include_str!("../../cases/knight-move/solutions/wrong.py")),
    ]);
    let hunt = "stress . -s wrong.py --generator gen.py --reference builtin:knight-move --runs 60";
    lab.run(hunt).exits(1).says("expected Other, got Knight");
    lab.run("run -s builtin:knight-move").exits(0);
}
