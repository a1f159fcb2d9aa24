//! `init` where discovery has no solution, or the wrong one: `solved_by`, Python 2 and other languages.

use crate::init_repository::{SUM_OF_ARGUMENT, WRONG_SUM, init, settings};
use crate::support::{Lab, SUM_IN_SHELL, lacks, lacks_observation, search_path};

#[test]
fn a_contests_samples_go_to_the_letter_that_passes_them_and_to_its_versions() {
    let lab = Lab::with(&[
        ("abc1/a.sh", "cat"),
        ("abc1/b.sh", SUM_IN_SHELL),
        ("abc1/b_first_try.sh", WRONG_SUM),
        ("abc1/c.sh", "read -r a b; echo 4"),
        ("other/main.sh", "cat"),
    ]);
    lab.pair("abc1/test/sample-1", "1 2\n", "3\n");
    lab.pair("abc1/test/sample-2", "2 2\n", "4\n");
    lab.pair("other/1", "x\n", "x\n");
    lab.run("run --judge-all").exits(2).says("`katajudge init`");
    init(&lab, "").exits(0);
    assert_eq!(settings(&lab), ["solved_by:\n  abc1: [abc1/b.sh, abc1/b_first_try.sh]"]);
    lab.run("run").exits(1).gives("AC AC WA AC AC").says("unjudged sources");
    lab.run("run abc1 -s abc1/a.sh").exits(1).gives("WA WA");
}

#[test]
fn letters_in_the_folder_of_one_problem_are_attempts_at_it() {
    let lab = Lab::with(&[("abc1/d/a.sh", SUM_IN_SHELL), ("abc1/d/b.sh", WRONG_SUM)]);
    lab.pair("abc1/d/test/1", "1 2\n", "3\n");
    init(&lab, "").exits(0);
    lab.run("run").exits(1).gives("AC WA");
}

#[test]
fn each_case_of_a_scratch_folder_gets_its_own_source_and_one_that_none_passes_stays_an_error() {
    let lab =
        Lab::with(&[("adding.sh", SUM_IN_SHELL), ("mirror.sh", "cat"), ("zero.sh", "echo 0")]);
    lab.pair("1", "1 2\n", "3\n");
    lab.pair("2", "5 5\n", "5 5\n");
    lab.pair("3", "5 5\n", "99\n");
    init(&lab, "").exits(0).says("cannot be judged yet");
    assert_eq!(settings(&lab), ["solved_by:\n  '1': adding.sh\n  '2': mirror.sh"]);
    lab.run("run").exits(2).gives("AC AC JE");
}

#[test]
fn a_failing_source_that_could_be_for_the_case_is_never_left_out() {
    let lab = Lab::with(&[("ann_sum.sh", SUM_IN_SHELL), ("bob_sum.sh", WRONG_SUM)]);
    for number in 0..9 {
        lab.write(&format!("other{number}.sh"), "cat");
    }
    lab.pair("sum", "1 2\n", "3\n");
    init(&lab, "").exits(2).says("bob_sum.sh fails and may be for it too");
    assert!(!lab.has("judge.yaml"));
}

#[test]
fn a_problem_is_not_unsolved_if_a_source_of_a_like_name_passes_one_of_its_cases() {
    let lab = Lab::with(&[("src/adding.sh", SUM_IN_SHELL), ("src/echo.sh", "cat")]);
    lab.pair("cases/echo/1", "x\n", "x\n");
    lab.pair("cases/addingup/1", "1 2\n", "3\n");
    lab.pair("cases/addingup/2", "1 2\n", "4\n");
    init(&lab, "").exits(0);
    assert_eq!(settings(&lab), ["solved_by:\n  cases/addingup: src/adding.sh"]);
    lab.run("run").exits(1).gives("AC WA AC");
}

#[test]
fn solved_by_must_be_a_mapping_to_sources_that_exist() {
    let lab = Lab::with(&[("judge.yaml", "solved_by: main.sh\n"), ("main.sh", "cat")]);
    lab.pair("1", "x\n", "x\n");
    lab.run("run").exits(2).says("judge.yaml:1").says("a mapping by suite or case");
    lab.write("judge.yaml", "solved_by: {1: gone.sh}\n");
    lab.run("run").exits(2).says("no file matches gone.sh");
}

#[test]
fn a_generator_or_a_namesake_of_the_folder_is_no_solution() {
    let lab = Lab::with(&[("a/a.sh", SUM_IN_SHELL), ("a/test02.sh", "echo 1 2")]);
    lab.pair("a/test/test01", "1 2\n", "3\n");
    lab.pair("a/test/test02", "1 2\n", "3\n");
    lab.run("run").exits(0).gives("AC AC");

    let lab = Lab::with(&[
        ("hello/src/add.sh", SUM_IN_SHELL),
        ("hello/src/sum.sh", SUM_IN_SHELL),
        ("hello/src/com/hello.sh", "echo hello"),
    ]);
    for name in ["add", "sum", "cowland"] {
        lab.pair(&format!("hello/{name}"), "1 2\n", "3\n");
    }
    assert!(!lab.listed("").iter().any(|case| case.contains("hello.sh")));
}

#[test]
fn only_the_sources_in_python_2_are_run_with_it() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = Lab::with(&[("old/main.py", "print raw_input()"), ("new/main.py", "print(input())")]);
    lab.pair("old/1", "x\n", "x\n");
    lab.pair("new/1", "x\n", "x\n");
    lab.run("run").exits(1).gives("AC RE").says("`python2: true`");
    init(&lab, "").exits(0);
    assert_eq!(settings(&lab), ["python2: true"]);

    let path = format!("{}:{}", lab.path(".bin").display(), search_path().to_string_lossy());
    for (script, verdicts) in [("exit 127", "AC JE"), ("case $1 in *.py) cat;; esac", "AC AC")] {
        lab.write(".bin/python2", format!("#!/bin/sh\n{script}\n"));
        lab.set_mode(".bin/python2", 0o755);
        lab.finish(lab.command("run --cold").env("PATH", &path)).gives(verdicts);
    }
}

#[test]
fn a_language_that_is_not_built_in_gets_its_usual_line() {
    if lacks(&["awk"]) {
        return;
    }
    let lab = Lab::with(&[("sum/sum.awk", "{ print $1 + $2 }")]);
    lab.pair("sum/1", "1 2\n", "3\n");
    init(&lab, "").exits(0);
    assert_eq!(settings(&lab), ["languages: {awk: {run: 'awk -f {source}'}}"]);
    lab.run("run").exits(0);
}

#[test]
fn a_path_is_tried_on_a_program_that_prompts_and_kept_for_one_that_always_exits_with_1() {
    let prompts =
        format!("[ $# = 1 ] || {{ cat >/dev/null; echo '> '; exit; }}; {SUM_OF_ARGUMENT}");
    let lab = Lab::with(&[("main.sh", &prompts)]);
    lab.pair("1", "1 2\n", "3\n");
    init(&lab, "").exits(0);
    lab.run("run").exits(0);

    if lacks_observation() {
        return;
    }
    let lab = Lab::with(&[("main.sh", &format!("{SUM_OF_ARGUMENT}; exit 1"))]);
    lab.pair("1", "1 2\n", "3\n");
    init(&lab, "").exits(0).says("exited with code 1");
    assert_eq!(settings(&lab), ["argv: ['{input}']"]);
    lab.run("run").exits(1).gives("RE").never_says("never read");
}

#[test]
fn answers_get_their_inputs_even_if_the_program_fails_on_all() {
    let lab = Lab::with(&[("tests/a.lang", "1 2\n"), ("tests/a.out", "3\n")]);
    init(&lab, "--dry-run").exits(2).never_says("bless");
    lab.write("main.sh", WRONG_SUM);
    init(&lab, "").exits(0);
    assert_eq!(settings(&lab), ["pairs: {input: 'tests/*.lang', expected: 'tests/*.out'}"]);
    lab.run("run").exits(1).gives("WA");

    let lab =
        Lab::with(&[("stray.sh", "cat"), ("echo/main.sh", "cat"), ("maze/output1.txt", "up")]);
    lab.write("maze/maze1.txt", "#.#");
    lab.pair("echo/1", "x\n", "x\n");
    init(&lab, "").exits(0).never_says("\npairs:");

    let lab = Lab::with(&[("main.sh", WRONG_SUM), ("tests/a.cmake", "x"), ("sol/a.cmake", "y")]);
    init(&lab, "").exits(2);
    assert!(!lab.has("judge.yaml"));
}

#[test]
fn one_problem_among_others_may_have_a_layout_of_its_own() {
    let lab = Lab::with(&[
        ("easy/echo/main.sh", "cat"),
        ("hard/sum/sum.sh", SUM_IN_SHELL),
        ("hard/sum/test/small.dat", "1 2\n"),
        ("hard/sum/want/small.dat", "3\n"),
    ]);
    lab.pair("easy/echo/1", "x\n", "x\n");
    init(&lab, "").exits(0).never_says("cannot be judged yet");
    lab.run("run").exits(0).gives("AC AC");
}

#[test]
#[ignore = "slow"]
fn no_more_is_tried_among_many_undecided_problems_than_among_some() {
    let runs_among = |contests: usize| {
        let lab = Lab::with(&[]);
        let log = format!("echo >>{}; ", lab.outside("runs").display());
        for number in 0..contests {
            lab.write(&format!("abc{number}/a.sh"), format!("{log}cat"));
            lab.write(&format!("abc{number}/b.sh"), format!("{log}{SUM_IN_SHELL}"));
            lab.pair(&format!("abc{number}/1"), "1 2\n", "3\n");
        }
        lab.run("init").exits(0).says("solved_by:").says("cannot be judged yet");
        std::fs::read(lab.outside("runs")).unwrap().len()
    };
    assert_eq!(runs_among(200), runs_among(70));
}

#[test]
fn a_build_that_failed_is_not_repeated_for_each_try() {
    let lab = Lab::with(&[("good/main.sh", SUM_OF_ARGUMENT), ("broken/main.zz", "")]);
    let log = lab.outside("builds");
    lab.write("fail.sh", format!("echo >>{}; exit 1", log.display()));
    let build = format!("sh {}", lab.path("fail.sh").display());
    lab.write("judge.yaml", format!("languages: {{zz: {{build: '{build}', run: cat}}}}"));
    lab.pair("good/1", "1 2\n", "3\n");
    lab.pair("broken/1", "1 2\n", "3\n");
    init(&lab, "").exits(0).says("1 of 2 passed    argv").says("CE broken/1");
    assert_eq!(std::fs::read(log).unwrap().len(), 1);
}

#[test]
fn sources_that_do_not_compile_count_against_judging_all() {
    if lacks(&["gcc"]) {
        return;
    }
    let lab = Lab::with(&[("sum/by_hand.sh", SUM_IN_SHELL), ("sum/lesson1.c", "int")]);
    lab.pair("sum/1", "1 2\n", "3\n");
    init(&lab, "--dry-run").exits(0).says("\njudge_all: true");
    lab.write("sum/lesson2.c", "long");
    init(&lab, "--dry-run").exits(2).never_says("\njudge_all: true");
}

#[test]
fn a_tree_of_libraries_beside_the_programs_is_not_judged_unless_one_is_a_program() {
    if lacks(&["gcc"]) {
        return;
    }
    let library = "int solve(void) { return 0; }\n";
    let lab = Lab::with(&[("code/lib/solve_sum.c", library), ("code/lib/solve_add.c", library)]);
    for name in ["sum", "add"] {
        lab.write(&format!("code/final/sent/solve_{name}.sh"), SUM_IN_SHELL);
        lab.pair(&format!("data/{name}/1"), "1 2\n", "3\n");
    }
    init(&lab, "").exits(0);
    assert_eq!(settings(&lab), ["solution: 'code/final/sent/solve_{name}.sh'"]);
    lab.run("run").exits(0).gives("AC AC");

    lab.remove("judge.yaml");
    lab.write("code/lib/solve_add.c", "int main(void) { return 0; }\n");
    init(&lab, "").exits(0);
    lab.run("run").exits(1).says("WA data/add/1");
}

#[test]
fn no_time_limit_is_worked_out_for_a_package() {
    let lab = Lab::with(&[("echo/problem.yaml", "name: Echo"), ("sum/main.sh", SUM_OF_ARGUMENT)]);
    let log = lab.outside("runs");
    lab.write("echo/submissions/accepted/a.sh", format!("echo >>{}; cat", log.display()));
    lab.write("echo/data/sample/1.in", "1\n");
    lab.write("echo/data/sample/1.ans", "1\n");
    lab.pair("sum/1", "1 2\n", "3\n");
    init(&lab, "").exits(0).says("argv: ");
    assert!(!log.exists());
    lab.run("run").exits(0).gives("AC AC");
}

#[test]
fn files_that_are_no_text_are_not_tried_as_answers() {
    let lab = Lab::with(&[("sum/main.sh", SUM_IN_SHELL), ("old/form.cfg", "-w")]);
    lab.write("old/form.res", b"\0\0\0 \0");
    lab.pair("sum/1", "1 2\n", "3\n");
    init(&lab, "").exits(0).never_says("form").never_says(".res");
    lab.write("old/form.res", "3\n");
    init(&lab, "").exits(0).says(".res");
}

#[test]
fn folders_of_cases_in_a_problems_container_or_archive_are_for_its_only_source() {
    let lab = Lab::with(&[("one/task_1.sh", SUM_IN_SHELL), ("two/main.sh", WRONG_SUM)]);
    for folder in ["one/sample/czech", "one/sample/bonus/english", "x/czech", "x/big/english"] {
        lab.pair(&format!("{folder}/1"), "1 2\n", "3\n");
    }
    lab.shell("tar -C x -czf two/sample.tgz czech big && rm -r x").exits(0);
    lab.run("run").gives("AC AC WA WA");
}

#[test]
fn a_letter_of_another_contest_in_the_same_year_is_no_trace_of_a_solution() {
    let lab = Lab::with(&[("2025/08/12/e/main.sh", SUM_IN_SHELL), ("2025/09/01/e.sh", "cat")]);
    lab.pair("2025/08/12/e/1", "1 2\n", "3\n");
    lab.pair("2025/11/20/e/1", "1 2\n", "3\n");
    lab.run("run").exits(0).gives("AC SKIP");
    lab.write("src/2025/11/20/e.sh", WRONG_SUM);
    lab.run("run").exits(2).gives("AC JE");
}

#[test]
fn versions_of_a_problems_one_program_are_judged_although_all_fail() {
    let lab = Lab::with(&[("05/prog.sh", WRONG_SUM), ("05/prog_tidy.sh", WRONG_SUM)]);
    lab.pair("05/1", "1 2\n", "3\n");
    init(&lab, "").exits(0);
    lab.run("run").exits(1).gives("WA WA");
}

#[test]
fn a_source_that_is_named_after_the_folder_above_the_cases_has_no_rival() {
    let lab = Lab::with(&[("Sum/hw2Sum.sh", SUM_IN_SHELL), ("Sum/primes.sh", "true")]);
    lab.write("Sum/notes.sh", "true");
    lab.pair("Sum/english/1", "1 2\n", "3\n");
    lab.write("Sum/english/2.out", "4\n");
    init(&lab, "").exits(0);
    assert_eq!(settings(&lab)[0], "solved_by:\n  Sum/english: Sum/hw2Sum.sh");
}

#[test]
fn a_problem_need_not_have_a_solution_in_each_tree() {
    let lab = Lab::with(&[("quick/b/adding/src/main.sh", WRONG_SUM)]);
    for (letter, name) in ["a", "b", "c", "d", "e", "f", "g"].map(|it| (it, format!("{it}sum"))) {
        lab.write(&format!("plain/{letter}/{name}.sh"), SUM_IN_SHELL);
        lab.pair(&format!("problems/{letter}/{name}/1"), "1 2\n", "3\n");
    }
    lab.pair("problems/a/adding/1", "1 2\n", "3\n");
    init(&lab, "").exits(0);
    assert_eq!(settings(&lab), ["solution: '{plain/*/{name}.sh,quick/b/{name}/src/main.sh}'"]);
    lab.run("run").exits(1).gives("WA AC AC AC AC AC AC AC");
    lab.run("run problems/b -s 'plain/*/{name}.sh'").exits(0).never_says("no solution in");
}

#[test]
fn the_sources_of_a_year_are_not_all_for_its_folder_of_cases() {
    let lab = Lab::with(&[]);
    for day in 1..=9 {
        lab.write(&format!("2019-shell/puzzle{day}.sh"), format!("read -r a; echo {day}"));
        lab.pair(&format!("answers_2/2019/{day}"), "x\n", format!("{day}\n"));
    }
    init(&lab, "--dry-run").never_says("solution: '{name}-shell");
}

#[test]
fn a_script_deep_among_the_tests_makes_no_problems_of_their_folders() {
    let lab = Lab::with(&[("main.sh", "cat"), ("tests/tools/util/show.sh", "true")]);
    lab.pair("tests/basic/1", "x\n", "x\n");
    lab.pair("tests/edge/1", "x\n", "x\n");
    lab.run("run").exits(0).gives("AC AC");
}

#[test]
fn a_problems_own_src_is_no_tree_of_solutions() {
    let lab = Lab::with(&[("jan/src/adding.sh", SUM_IN_SHELL), ("jan/src/other.sh", "true")]);
    lab.write("jan/src/third.sh", "true");
    lab.pair("jan/addingup", "1 2\n", "3\n");
    init(&lab, "").exits(0);
    assert_eq!(settings(&lab), ["solved_by:\n  jan: jan/src/adding.sh"]);
}

#[test]
fn cases_that_state_only_an_exit_code_get_their_own_sources_too() {
    let lab = Lab::with(&[("three.sh", "cat; exit 3"), ("four.sh", "cat; exit 4")]);
    for (name, text) in [("1.in", "x\n"), ("1.rc", "3"), ("2.in", "y\n"), ("2.rc", "4")] {
        lab.write(name, text);
    }
    lab.write("zero.sh", "true");
    init(&lab, "").exits(0);
    assert_eq!(settings(&lab), ["solved_by:\n  '1': three.sh\n  '2': four.sh"]);
}
