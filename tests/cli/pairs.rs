//! Cases that are two files.

use crate::support::{Lab, lacks, leave_out, ways_to_save};

#[test]
fn every_known_layout_is_paired_and_named() {
    let layouts = [
        ("in1.txt", "out1.txt", "p/1"),
        ("input.1.txt", "output.1.txt", "p/1"),
        ("tests/a/input.txt", "tests/a/output.txt", "p/a"),
        ("tests/b/input.txt", "tests/b/expected.txt", "p/b"),
        ("input/01 - name.txt", "output/01 - name.txt", "p/01 - name"),
        (".tests/input/maze_i01.txt", ".tests/expected/maze_e01.txt", "p/maze/01"),
        ("Test_1_input.txt", "Test_1_output.txt", "p/Test_1"),
        ("x_in.txt", "x_out.txt", "p/x"),
        ("x (Input).txt", "x (Output).txt", "p/x"),
        ("input/input00.txt", "output/output00.txt", "p/00"),
        ("in/1.txt", "out/1.txt", "p/1"),
        ("test/sample-1.in", "test/sample-1.out", "p/sample-1"),
        ("data/secret/03.in", "data/secret/03.ans", "p/secret/03"),
        ("x.inp", "x.expected", "p/x"),
        ("test_01.txt", "result_01.txt", "p/01"),
        ("example1.txt", "solutionExample1.txt", "p/example1"),
        ("test-input/x.txt", "solution/x.txt", "p/x"),
        ("sampleinput1.txt", "sampleoutput1.txt", "p/sample1"),
        ("a.in1", "a.out1", "p/a.1"),
        ("day.in", "day.refout", "p/day"),
        ("I.1", "O.1", "p/1"),
        ("tests/01", "tests/01.a", "p/01"),
        ("TESTS/1.IN", "TESTS/1.OUT", "p/1"),
    ];
    for (input, expected, name) in layouts {
        let lab =
            Lab::with(&[(&format!("p/{input}"), "abc\n"), (&format!("p/{expected}"), "ABC\n")]);
        assert_eq!(lab.listed(""), [name], "{input}");
        lab.run("run -- tr a-z A-Z").exits(0).gives("AC");
    }
}

#[test]
fn ans_beats_out_and_scratch_output_is_no_answer() {
    let lab = Lab::with(&[("p/1.in", "a"), ("p/1.ans", "a"), ("p/1.out", "stale")]);
    lab.write("q/.tests/input/z_i01.txt", "a");
    lab.write("q/.tests/output/z_o01.txt", "a");
    lab.write("r/1.ok", "right");
    lab.pair("r/1", "a", "a");
    lab.run("run -- cat").gives("AC JE WA");
}

#[test]
fn half_a_pair_is_never_silence() {
    for halves in [&[("2.in", "2")][..], &[("2.out", "2")], &[("2.in", ""), ("2.out", "")]] {
        let lab = Lab::with(halves);
        lab.pair("1", "1", "1");
        lab.run("run -- cat").exits(2).gives("AC JE").says("--skip-incomplete");
        lab.run("run --skip-incomplete -- cat").exits(0).gives("AC SKIP");
    }
}

#[test]
fn clutter_is_never_a_case() {
    let lab = Lab::with(&[("1.in", "1"), ("1.out", "1")]);
    let clutter = "Makefile.in MANIFEST.in requirements.in a.out 2 2.in~ .1.in.swp tests/.gitkeep \
                   input1.py pom.xml target/1.in node_modules/x/1.in .git/1.in env/pyvenv.cfg env/1.in";
    clutter.split_whitespace().for_each(|name| lab.write(name, "text"));
    assert_eq!(lab.run("run -- cat").exits(0).column("case"), ["1"]);
}

#[test]
fn how_a_file_was_saved_makes_no_difference() {
    let lab = Lab::with(&[]);
    for (number, bytes) in ways_to_save("é\nb\n").into_iter().enumerate() {
        lab.pair(&format!("input{number}"), &bytes, "é\nb\n");
        lab.pair(&format!("expected{number}"), "é\nb\n", &bytes);
    }
    lab.run("run --compare codingame -- cat").exits(0).says("10 accepted");
}

#[test]
fn exact_and_binary_files_are_not_converted() {
    let lab = Lab::with(&[]);
    lab.pair("1", "a\r\n", "3\n");
    lab.pair("2", b"\xff\r\n", "3\n");
    lab.run("run -- wc -c").gives("WA AC");
    lab.run("run --compare exact -- wc -c").gives("AC AC");
}

#[test]
fn odd_paths_work_and_so_does_the_rerun_command() {
    for folder in ["a b", "it's", "\"q\"", "$HOME", "-dash", "Σ", "[x]*", "{name}"] {
        let lab = Lab::with(&[(&format!("{folder}/main.sh"), "cat")]);
        lab.pair(&format!("{folder}/{folder} 1"), "1\n", "2\n");
        lab.pair(&format!("{folder}/{folder} 10"), "1\n", "1\n");
        let record = lab.run("run").gives("WA AC").record();
        lab.shell(record["results"][0]["detail"]["rerun"].as_str().unwrap()).exits(1).gives("WA");
    }
}

#[test]
fn a_file_that_cannot_be_read_is_an_error_and_no_hang() {
    let files = ["1.in", "1.out", "2.out", "3.out", "4.in", "4.out"].map(|name| (name, "1"));
    let lab = Lab::unprivileged(&files);
    lab.shell("mkfifo 2.in pipe.yaml").exits(0);
    lab.link("3.in", "absent");
    lab.set_mode("4.out", 0);
    let ran = lab.run("run -- cat").exits(2).gives("AC");
    let ran = ran.says("2.in: not a regular file").says("pipe.yaml: not a regular file");
    ran.says("3.in: this link leads nowhere").says("4.out: cannot read it: permission denied");
}

#[test]
fn links_are_followed_and_a_loop_is_reported_once() {
    let lab = Lab::with(&[("../shared/1.in", "1"), ("../shared/1.out", "1"), ("p/notes.md", "")]);
    lab.link("p/tests", "../../shared");
    lab.link("p/loop", "..");
    lab.run("run -- cat").exits(0).gives("AC").says_times(1, "makes a loop");
}

#[test]
fn pairs_declares_any_other_layout() {
    let lab = Lab::with(&[
        ("p/judge.yaml", "pairs: {input: 'questions/*.q', expected: 'keys/key-*.txt'}"),
        ("p/questions/a.q", "1\n"),
        ("p/keys/key-a.txt", "1\n"),
        ("p/questions/b.q", "2\n"),
    ]);
    assert_eq!(lab.listed(""), ["p/a", "p/b"]);
    lab.run("run -- cat").exits(2).gives("AC JE");
    lab.write("p/judge.yaml", "pairs: {input: 'typo/*.q', expected: 'typo/*.txt'}");
    lab.run("run -- cat").exits(2).says("`pairs` matches no file");
}

#[test]
fn a_saved_output_never_stands_in_for_an_answer_that_differs() {
    let layouts = [
        ("test-1.txt", "res-1.txt", "out-1.txt"),
        ("1.in", "1.sol", "1.out"),
        ("input1.txt", "gold1.txt", "output1.txt"),
        ("input/1.txt", "results/1.txt", "output/1.txt"),
    ];
    for (input, answer, saved) in layouts {
        let lab = Lab::with(&[(input, "4\n"), (answer, "8\n"), (saved, "4\n")]);
        lab.run("run --skip-incomplete -- cat").exits(2).gives("JE").says(answer).says(saved);
        lab.write(answer, "4");
        lab.run("run -- cat").exits(0).gives("AC");
    }
    Lab::with(&[("test-1.txt", "4\n"), ("res-1.txt", "8\n")]).run("run -- cat").gives("WA");
}

#[test]
fn names_that_look_alike_do_not_share_an_expected_file() {
    let lab = Lab::with(&[]);
    let make = r"echo 1 >$'\xfe'.in; echo 1 >$'\xfe'.out; echo 1 >$'\xff'.in; echo 2 >$'\xff'.out";
    if lab.shell(&format!("({make}) 2>/dev/null && echo made")).stdout.is_empty() {
        return leave_out("this file system takes only UTF-8 names");
    }
    lab.run("run -- cat").exits(1).gives("AC WA");
    let lab = Lab::with(&[("A1.in", "1"), ("a1.in", "1"), ("a1.out", "1")]);
    if lab.snapshot("").len() == 3 {
        lab.run("run -- cat").exits(2).gives("JE AC");
    }
}

#[test]
fn a_link_to_data_that_is_not_there_is_an_incomplete_case() {
    let lab =
        Lab::with(&[("day2/main.sh", "cat"), ("day2/output.txt", "8"), ("day3/main.sh", "cat")]);
    lab.pair("day1/1", "4", "4");
    lab.link("day2/input.txt", "../private/2.txt");
    lab.link("day3/inputs", "../private/3");
    lab.run("run -- cat").exits(2).says("day2/input.txt: this link leads nowhere");
    lab.run("run --skip-incomplete -- cat").exits(0).gives("AC SKIP").says("day3/inputs");
}

#[test]
fn groups_of_cases_are_one_suite() {
    for (shown, unseen) in [
        ("public", "hidden"),
        ("subtask1", "subtask2"),
        ("tests", "tests/hidden"),
        ("group-1", "private_tests"),
    ] {
        let lab = Lab::with(&[("sum/main.sh", "echo 8")]);
        lab.pair(&format!("sum/{shown}/1"), "4\n", "8\n");
        lab.pair(&format!("sum/{unseen}/1"), "5\n", "10\n");
        assert_eq!(lab.run("run --skip-incomplete").exits(1).column("suite"), ["sum", "sum"]);
    }
}

#[test]
fn a_problem_may_have_the_name_of_a_container() {
    for name in ["data", "test", "input", "output", "sample", "hidden"] {
        let lab = Lab::with(&[(&format!("{name}/sol.sh"), ""), ("x/sol.sh", ""), ("y/sol.sh", "")]);
        lab.pair(&format!("{name}/1"), "4", "8");
        lab.pair("x/1", "4", "8");
        let own = format!("{name}/1 {name}/sol.sh");
        assert_eq!(lab.listed(""), [&own, "x/1 x/sol.sh"]);
        assert_eq!(lab.listed(&format!("{name}/1.in")), [own]);
    }
    let lab = Lab::with(&[("p/main.sh", ""), ("p/tests/sol.sh", ""), ("p/lib/io.sh", "")]);
    lab.pair("p/tests/1", "4", "8");
    assert_eq!(lab.listed(""), ["p/1 p/main.sh"]);
}

#[test]
fn ignore_takes_the_lines_of_a_gitignore() {
    let lab = Lab::with(&[("judge.yaml", "ignore: ['p*', '!pkeep']")]);
    ["p1/1", "pkeep/1", "q/1"].iter().for_each(|pair| lab.pair(pair, "1", "1"));
    assert_eq!(lab.listed(""), ["pkeep/1", "q/1"]);
}

#[test]
fn arguments_stderr_and_exit_codes_count_once_they_are_declared() {
    let lab = Lab::with(&[
        ("main.sh", "cat; echo \"$1\" >&2; exit \"${2:-0}\""),
        ("tests/1.args", "'a b' 3\r\n"),
        ("tests/1.err", "a b\n"),
        ("tests/1.rc", "3\n"),
        ("tests/2.err", "something else\n"),
        ("tests/3.args", "x 4"),
        ("tests/3.rc", "5"),
    ]);
    lab.pair("tests/1", "1\n", "1\n");
    lab.pair("tests/2", "2\n", "2\n");
    let line = "pairs: {input: 'tests/*.in', expected: 'tests/*.out', argv: 'tests/*.args', \
        stderr: 'tests/*.err', exit_code: 'tests/*.rc'}";
    lab.run("run").exits(1).gives("AC AC RE");
    lab.write("judge.yaml", line);
    lab.run("run").exits(1).gives("AC WA RE");
    lab.write("tests/3.rc", "five");
    lab.write("tests/1.args", "'open");
    lab.run("run").exits(2).says("tests/3.rc: `five` is no exit code").says("1.args: a quote");
}

#[test]
fn an_input_that_is_given_by_its_path_keeps_its_extension() {
    if lacks(&["gcc"]) {
        return;
    }
    let lab = Lab::with(&[
        ("judge.yaml", "pairs: {input: 'tests/*.c', expected: 'tests/*.out'}"),
        ("tests/bad.c", "int main( {"),
        ("tests/bad.out", ""),
        ("tests/good.c", "int main(void) { return 0; }\r\n"),
        ("tests/good.out", ""),
    ]);
    lab.run("run -- gcc -fsyntax-only {input}").exits(1).gives("RE AC");
}

#[test]
fn an_answer_may_have_the_whole_name_of_its_input() {
    let lab = Lab::with(&[
        ("main.sh", "cat"),
        ("input1.txt", "a\n"),
        ("input1.out", "a\n"),
        ("input-sample.txt", "b\n"),
        ("input-sample-expected-output.txt", "c\n"),
    ]);
    lab.run("run").exits(1).gives("AC WA");

    let saved = [("test_input1.txt", "1\n"), ("test_input1.out", "1\n"), ("answer1.txt", "2\n")];
    Lab::with(&saved).run("run -- cat").says("expected 2, got 1");
}
