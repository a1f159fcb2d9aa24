//! Solutions that are folders, and globs of many people's solutions.

use crate::support::{Lab, lacks, lacks_sandbox};

fn handed_in(files: &[(&str, &str)]) -> Lab {
    let lab = Lab::with(&[]);
    lab.pair("tasks/sum/1", "1 2\n", "3\n");
    files.iter().for_each(|(name, text)| lab.write(&format!("class/{name}"), text));
    lab
}

#[test]
fn a_folder_starts_from_its_top_or_is_refused() {
    let lab = handed_in(&[
        ("a/main.sh", "echo 3"),
        ("a/backup/main.sh", "echo old"),
        ("b/homework.sh", ". \"$(dirname \"$0\")/helper.sh\"; answer"),
        ("b/helper.sh", "answer() { echo 3; }"),
        ("c/first/main.sh", "echo 3"),
        ("c/second/deeper/main.sh", "echo wrong"),
    ]);
    lab.run("run tasks -s 'class/*'")
        .exits(2)
        .gives("AC AC JE")
        .says("any of first/main.sh, second/");
    lab.run("run tasks -s class").exits(2).gives("JE");
}

#[test]
fn a_folder_is_built_from_just_its_own_parts() {
    if lacks(&["gcc", "go"]) {
        return;
    }
    let main = "#include <stdio.h>\n#include \"one.c\"\nint two(void);\nint main(void) { printf(\"%d\", one() + two()); }";
    let lab = handed_in(&[
        ("a/main.c", main),
        ("a/one.c", "int one(void) { return 1; }"),
        ("a/lib/two.c", "int two(void) { return 2; }"),
        ("a/old/main.c", main),
        ("a/old/two.c", "int two(void) { return 0; }"),
        ("b/go.mod", "module m\ngo 1.18"),
        ("b/main.go", "package main\nimport (\"fmt\"; \"m/u\")\nfunc main() { fmt.Print(u.N) }"),
        ("b/u/u.go", "package u\nconst N = 3"),
    ]);
    lab.run("run tasks -s 'class/*'").exits(0).gives("AC AC");
}

#[test]
fn in_the_sandbox_a_folder_reads_itself_and_no_other() {
    if lacks_sandbox() {
        return;
    }
    let read = "cat \"$(dirname \"$0\")/data\"";
    let lab = handed_in(&[
        ("a/main.sh", read),
        ("a/data", "3"),
        ("b/main.sh", read),
        ("c/main.sh", read),
    ]);
    lab.link("class/b/data", "../a/data");
    lab.link("class/c/data", "../../tasks/sum/1.out");
    lab.run("run tasks -s 'class/*'").gives("AC AC AC");
    lab.run("run tasks -s 'class/*' --sandbox").gives("AC RE RE").says("hint: --sandbox may have");
}

#[test]
fn a_glob_that_the_shell_expanded_is_no_smaller_green_run() {
    let lab = handed_in(&[("a/main.sh", "echo 3"), ("b/main.sh", "echo wrong")]);
    lab.shell("katajudge run tasks -s class/*").exits(2).says("class/b: this path holds no cases");
}

#[test]
fn a_name_matches_in_any_case_and_those_without_a_file_are_named() {
    let lab = handed_in(&[("a/sum.sh", "echo 3"), ("b/Sum.sh", "echo 4"), ("c/other.sh", "")]);
    lab.run("run tasks -s 'class/*/{name}.sh'").gives("AC WA").says("no solution in class/c");
}

#[test]
fn a_match_that_is_no_program_is_named_once_for_all_suites() {
    let lab = handed_in(&[("a.sh", "echo 3"), ("b.zip", "")]);
    lab.pair("tasks/other/1", "0 3\n", "3\n");
    lab.run("run tasks -s 'class/*'").gives("AC AC").says_times(1, "class/b.zip: matches the glob");
}

#[test]
fn both_forms_of_list_name_those_without_a_file() {
    let lab = handed_in(&[("a/sum.sh", "echo 3"), ("c/other.sh", "")]);
    let line = "list tasks -s 'class/*/{name}.sh'";
    lab.run(line).exits(0).says("no solution in class/c");
    let listing = lab.run(&format!("{line} --json")).exits(0).json();
    assert!(listing["notes"].to_string().contains("no solution in class/c"), "{listing}");
}
