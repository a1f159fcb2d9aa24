//! Hunting for a failing input with a generator program.

use crate::support::{Lab, lacks};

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
        let ran = lab.run(&format!("stress p --runs 30 -j {jobs}")).exits(1);
        ran.says("fails on seed 20").says("expected 20, got wrong").says("next: katajudge run p");
        assert_eq!(lab.read("p/tests/stress-20.in"), "x".repeat(20) + "\n");
        lab.run("run").exits(1).gives("AC WA");
        lab.run("stress p --seed 20 --runs 1").exits(1).says("It is a case already");
    }
    project().run("stress p --runs 30 --shrink-time 0").exits(1).says("fails on seed 10");
}

#[test]
fn agreement_saves_nothing_and_counts_different_inputs() {
    let lab = project();
    lab.write("p/gen.sh", "echo $(($1 % 4))");
    let ran = lab.shell("cd p && katajudge stress --runs 9").exits(0);
    ran.says("main.sh agrees with brute.sh on 4 different inputs (seeds 1 to 9)");
    assert_eq!(lab.snapshot("p/tests").len(), 2);
}

#[test]
fn one_input_over_and_over_is_no_pass() {
    let lab = project();
    lab.write("p/gen.sh", "echo x");
    lab.run("stress p --runs 9").exits(2).says("the same input for all 9 seeds");
    lab.run("stress p --runs 1").exits(0);
}

#[test]
fn a_flag_beats_a_setting_and_a_setting_beats_a_name() {
    let lab = project();
    lab.write("p/naive.sh", "echo 0");
    lab.run("stress p").exits(2).says("both brute.sh and naive.sh could be the reference");
    lab.shell("cd p && mv main.sh mine.sh && mv brute.sh plain.sh && rm naive.sh").exits(0);
    lab.write("p/inputs.sh", "echo $1");
    lab.write("judge.yaml", "generator: '{dir}/inputs.sh'\nreference: p/plain.sh\n");
    assert_eq!(lab.run("run").exits(0).column("solution"), ["p/mine.sh"]);
    lab.run("stress p --runs 12").exits(0).says("p/mine.sh agrees with p/plain.sh");
    lab.run("stress p --runs 12 -s 'p/[mp]*.sh'").exits(0);
    lab.run("stress p --runs 12 --generator 'bash p/gen.sh' --reference plain.sh").exits(1);
    lab.run("stress p -s p/plain.sh").exits(2).says("is the reference or the generator itself");
    lab.write("judge.yaml", "generator: none\n");
    lab.run("stress p -s p/mine.sh").exits(2).says("nothing makes inputs here");
}

#[test]
fn the_suites_own_comparison_applies_and_its_file_gets_the_case() {
    for cases in ["\n  - input: x\n    expected: 1\n", "\n  - {input: x, expected: 1}  # mine\n"] {
        let lab = project();
        lab.shell("rm -r p/tests").exits(0);
        lab.write("p/cases.yaml", format!("compare: tokens\ncases:{cases}"));
        lab.write("p/main.sh", "echo; wc -L | sed 's/35/wrong/'");
        lab.run("stress p --runs 9").exits(1).says("seed 5").says("in p/cases.yaml");
        assert_eq!(lab.run("run").gives("AC WA").column("case"), ["1", "stress-5"]);
    }
}

#[test]
fn a_case_that_its_list_cannot_take_repeats_the_lists_settings() {
    let lab = project();
    lab.shell("rm -r p/tests").exits(0);
    lab.write(
        "p/cases.yaml",
        "{compare: tokens, tolerance: 0.1, cases: [{input: x, expected: 1}]}",
    );
    lab.write("p/main.sh", "echo; wc -L | sed 's/35/wrong/'");
    lab.run("stress p --runs 9").exits(1).says("p/stress-5.yaml");
    lab.run("run").exits(1);
    lab.write("p/main.sh", "echo; echo $(wc -L).01");
    lab.run("run").exits(0).gives("AC AC");
}

#[test]
fn the_solution_and_the_reference_use_the_problems_files() {
    let lab = project();
    lab.write("p/judge.yaml", "input_file: '../{name}.in'\noutput_file: [out.txt, stdout]\n");
    lab.write("p/brute.sh", "wc -L < ../p.in");
    lab.write("p/main.sh", "wc -L < ../p.in | sed 's/35/wrong/' > out.txt");
    lab.run("stress p --runs 9").exits(1).says("expected 35, got wrong");
    lab.run("run").exits(1).gives("AC WA");
}

#[test]
fn a_broken_generator_or_reference_is_no_finding() {
    for (file, role) in [("p/gen.sh", "generator"), ("p/brute.sh", "reference")] {
        let lab = project();
        lab.write(file, "echo oops >&2; exit 1");
        lab.run("stress p").exits(2).says(&format!("the {role} failed with seed 1")).says("oops");
        assert_eq!(lab.snapshot("p/tests").len(), 2);
    }
}

#[test]
fn without_a_reference_a_crash_is_saved_and_passes_once_it_is_mended() {
    let lab = project();
    lab.remove("p/brute.sh");
    lab.run("stress p --runs 20").exits(0).says("Its answers were not checked");
    lab.run("stress p --keep 2").exits(2).says("--keep needs a reference");
    lab.write("p/main.sh", "n=$(wc -L); [ $n != 33 ] && echo $n");
    lab.run("stress p --runs 20").exits(1).says("with no expected output");
    assert!(lab.run("run").exits(1).column("verdict").contains(&"RE".into()));
    lab.run("stress p --runs 20").exits(1).says("It is a case already");
    lab.write("p/main.sh", "wc -L");
    lab.run("run").exits(0).gives("AC AC");
}

#[test]
fn without_a_reference_the_checker_decides_if_it_can() {
    let lab = project();
    lab.remove("p/brute.sh");
    lab.write("p/judge.yaml", "checker: check.sh\n");
    lab.write("p/check.sh", "cmp -s \"$2\" \"$3\"");
    lab.run("stress p --runs 9").exits(2).says("the checker needs an expected output");
    lab.write("p/check.sh", "[ \"$(wc -L < \"$1\")\" = \"$(cat \"$2\")\" ]");
    lab.run("stress p --runs 9").exits(0).says("is accepted on 9 different inputs");
    lab.run("stress p --runs 10").exits(1).says("seed 10");
    assert!(lab.run("run").exits(1).column("verdict").contains(&"WA".into()));
}

#[test]
fn an_interactor_judges_alone() {
    let lab = Lab::with(&[
        ("judge.yaml", "interactor: interactor.sh\n"),
        ("interactor.sh", "cat \"$1\"; read -r echoed; [ \"$echoed\" = \"$(cat \"$1\")\" ]"),
        ("gen.sh", "echo $1"),
        ("main.sh", "read -r n; echo $((n % 5))"),
    ]);
    lab.run("stress --runs 4").exits(0).says("is accepted on 4 different inputs");
    lab.run("stress --runs 9").exits(1).says("seed 5");
    lab.run("run").exits(1).gives("WA");
    lab.run("stress --runs 9").exits(1).says("It is a case already");

    lab.remove("stress-5.yaml");
    lab.pair("1", "1\n", "unused\n");
    lab.run("stress --runs 9").exits(1).says("seed 5");
    lab.run("run").exits(1).gives("AC WA");
}

#[test]
#[ignore = "slow"]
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
