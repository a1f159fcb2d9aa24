//! `grade`: who is in a class, which file is judged, and what that file may do.

use crate::archives::zip_of;
use crate::grade::rows;
use crate::support::{Lab, lacks, lacks_observation, lacks_sandbox};

const DOUBLE: &str = "read -r n\necho $((n * 2))\n";
const GRADE: &str = "grade tasks --submissions class";

/// Each task multiplies by its factor, and has the cases 1, 2 and 3.
fn with_tasks(tasks: &[(&str, usize)], files: &[(&str, &str)]) -> Lab {
    let lab = Lab::with(&[]);
    for (task, factor) in tasks {
        for n in 1..=3 {
            lab.pair(&format!("tasks/{task}/{n}"), format!("{n}\n"), format!("{}\n", n * factor));
        }
    }
    files.iter().for_each(|(name, text)| lab.write(&format!("class/{name}"), text));
    lab
}

/// The files of a solution that is right up to the case `last`. Its main file uses a helper.
fn solution(language: usize, task: &str, factor: usize, last: usize) -> Vec<(String, String)> {
    let (value, helper) = (format!("n * {factor} * (n <= {last})"), format!("lib{factor}"));
    let (extension, main, helper_extension, helper_text) = match language {
        0 => (
            "py",
            format!("from {helper} import f\nprint(f(int(input())))"),
            "py",
            format!("def f(n): return {value}"),
        ),
        1 => (
            "sh",
            format!(". \"${{0%/*}}/{helper}.sh\"\nread -r n\nf"),
            "sh",
            format!("f() {{ echo $(({value})); }}"),
        ),
        2 => (
            "c",
            format!(
                "#include <stdio.h>\n#include \"{helper}.h\"\nint main(void) {{ int n; scanf(\"%d\", &n); printf(\"%d\\n\", f(n)); }}"
            ),
            "h",
            format!("static int f(int n) {{ return {value}; }}"),
        ),
        3 => (
            "js",
            format!(
                "console.log(require('./{helper}.js')(+require('fs').readFileSync(0, 'utf8')))"
            ),
            "js",
            format!("module.exports = n => {value}"),
        ),
        _ => (
            "rb",
            format!("require_relative '{helper}'\nputs f(gets.to_i)"),
            "rb",
            format!("def f(n)\n  n <= {last} ? n * {factor} : 0\nend"),
        ),
    };
    vec![
        (format!("{task}.{extension}"), main),
        (format!("{helper}.{helper_extension}"), helper_text),
    ]
}

/// One student's files with the usual mess, and the marks for `double` and `triple`.
fn hand_in(student: usize) -> (Vec<(String, Vec<u8>)>, [usize; 2]) {
    let marks = [3 - student % 4, if student % 7 == 6 { 0 } else { 3 - student % 3 }];
    let mut files =
        solution(student % 5, if student % 4 == 1 { "Double (1)" } else { "double" }, 2, marks[0]);
    if student % 7 != 6 {
        files.extend(solution(
            student % 5,
            if student % 4 == 2 { "TRIPLE_final" } else { "triple" },
            3,
            marks[1],
        ));
    }
    files.push(("report.pdf".into(), "%PDF".into()));
    if student % 6 == 5 {
        let mut inside: Vec<_> =
            files.iter().map(|(name, text)| (format!("week 3/{name}"), &**text)).collect();
        inside.push(("__MACOSX/._double.py".into(), "\0"));
        let inside: Vec<_> = inside.iter().map(|(name, text)| (&**name, *text)).collect();
        return (vec![("homework.zip".into(), zip_of(&inside))], marks);
    }
    (files.into_iter().map(|(name, text)| (name, text.into())).collect(), marks)
}

#[test]
#[ignore = "slow"]
fn a_class_of_thirty_gets_its_marks_in_each_platforms_layout() {
    if lacks(&["python3", "gcc", "node", "ruby"]) || lacks_sandbox() {
        return;
    }
    type Layout = fn(&str, usize, usize, &str) -> String;
    let canvas: Layout = |student, id, file, name| {
        let late = if id % 4 == 0 { "LATE_" } else { "" };
        let name = if id % 3 == 0 { name.replace('.', "-1.") } else { name.into() };
        format!("{student}_{late}{id}_{id}{file}_{name}")
    };
    let moodle_files: Layout =
        |student, id, _, name| format!("{student}_{id}_assignsubmission_file_{name}");
    let moodle_folders: Layout =
        |student, id, _, name| format!("{student}_{id}_assignsubmission_file_/{name}");
    for (layout, prefix) in
        [(canvas, "student"), (moodle_files, "Élève "), (moodle_folders, "Élève ")]
    {
        let lab = with_tasks(&[("double", 2), ("triple", 3)], &[("index.html", "")]);
        let mut wanted = vec!["submission,double,triple,total".to_owned()];
        for student in 0..30 {
            let (name, (files, [a, b])) = (format!("{prefix}{}", student + 10), hand_in(student));
            for (number, (file, bytes)) in files.iter().enumerate() {
                lab.write(&format!("class/{}", layout(&name, 400 + student, number, file)), bytes);
            }
            wanted.push(format!("{name},{a},{b},{}", a + b));
        }
        lab.run(GRADE).exits(0).says("index.html is named after no student");
        assert_eq!(rows(&lab), wanted);
        lab.assert_nothing_is_left();
    }
}

#[test]
fn a_download_may_be_zipped_and_may_have_namesakes() {
    let files = [
        ("all/kim_1_11_double.sh", DOUBLE),
        ("all/kim_2_12_double.sh", "echo 2"),
        ("all/Zoë_3_text.html", "<p>sorry</p>"),
    ];
    let lab = with_tasks(&[("double", 2)], &[]);
    lab.write("all.zip", zip_of(&files));
    lab.run("grade tasks --submissions all.zip --no-sandbox").exits(0);
    assert_eq!(rows(&lab)[1..], ["kim_1,3,3", "kim_2,1,1", "Zoë,0,0"]);
}

#[test]
fn names_that_only_look_like_a_download_stay_students_of_their_own() {
    let lab = with_tasks(&[("double", 2)], &[("lab_1_2_a.sh", DOUBLE), ("lab_1_2_b.sh", DOUBLE)]);
    lab.shell("cd class && tar czf c.tar.gz lab_1_2_a.sh").exits(0);
    lab.run(&format!("{GRADE} --no-sandbox")).exits(0);
    assert_eq!(rows(&lab)[1..], ["c,3,3", "lab_1_2_a,3,3", "lab_1_2_b,3,3"]);
}

#[test]
fn the_program_is_judged_whatever_it_and_its_helpers_are_called() {
    let (uses, helper) = (". \"${0%/*}/double.sh\"\nread -r n\nf", "f() { echo $((n * 2)); }");
    let script = format!("#!/bin/sh\n{DOUBLE}");
    let files = [
        ("a/main.sh", uses),
        ("a/double.sh", helper),
        ("b/submit.sh", DOUBLE),
        ("c/double_test.sh", DOUBLE),
        ("d/double", &script),
        ("e/double.sh", DOUBLE),
        ("e/test_double.sh", "exit 1"),
        ("f/run.sh", "echo 2"),
    ];
    let lab = with_tasks(&[("double", 2)], &files);
    lab.run(&format!("{GRADE} --no-sandbox")).exits(0);
    assert_eq!(rows(&lab)[1..], ["a,3,3", "b,3,3", "c,3,3", "d,3,3", "e,3,3", "f,1,1"]);
}

#[test]
fn a_guess_that_fails_and_a_program_without_a_task_need_a_look() {
    let files = [
        ("a/double_v2.sh", DOUBLE),
        ("a/triple.sh", "echo 3"),
        ("a/other.sh", ""),
        ("b/double_old.sh", "echo 0"),
        ("b/triple.sh", "echo 3"),
        ("b/answer.sh", DOUBLE),
        ("c/double.sh", DOUBLE),
        ("c/part2.sh", ""),
    ];
    let lab = with_tasks(&[("double", 2), ("triple", 3)], &files);
    lab.run(&format!("{GRADE} --no-sandbox")).exits(2).says("2 need a look");
    let wanted = [
        "a,3,1,4",
        "b,\"needs a look: judged b/double_old.sh, though b/answer.sh could be the solution\",1,needs a look",
        "c,3,\"needs a look: no solution is named after triple; if it is c/part2.sh, rename it\",needs a look",
    ];
    assert_eq!(rows(&lab)[1..], wanted);
}

#[test]
#[ignore = "slow"]
fn a_deep_or_crowded_archive_costs_only_its_own_row() {
    let lab = with_tasks(&[("double", 2)], &[("fine.sh", DOUBLE), ("deep/double.sh", DOUBLE)]);
    let nest = "cd class/deep && f=double.sh && for n in 1 2 3 4; do tar cf $n.tar $f && rm $f && f=$n.tar; done";
    lab.shell(nest).exits(0);
    let names: Vec<String> = (0..5001).map(|n| format!("{n}.sh")).collect();
    lab.write("class/crowded.zip", zip_of(&Vec::from_iter(names.iter().map(|it| (&**it, "")))));
    let ran = lab.run(&format!("{GRADE} --no-sandbox")).exits(2);
    ran.says("more than 5,000 files").says("too many other archives");
    assert_eq!(rows(&lab)[3], "fine,3,3");
}

#[test]
#[ignore = "slow"]
fn in_the_sandbox_a_student_has_the_whole_hand_in_and_temporary_files() {
    if lacks(&["python3", "gcc"]) || lacks_sandbox() || lacks_observation() {
        return;
    }
    let pool = "from concurrent.futures import ProcessPoolExecutor as Pool\nimport multiprocessing as mp\n\
                with Pool(1, mp.get_context('fork')) as pool: print(2 * pool.submit(int, input()).result())";
    let tmpfile = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); FILE *f = tmpfile();\n\
                   fprintf(f, \"%d\", 2 * n); rewind(f); fscanf(f, \"%d\", &n); printf(\"%d\\n\", n); }";
    let files = [
        ("above/src/double.sh", ". \"${0%/*}/../lib/all.sh\""),
        ("above/lib/all.sh", DOUBLE),
        ("data/double.py", "print(int(open('in/factor.txt').read()) * int(input()))"),
        ("data/in/factor.txt", "2"),
        (
            "named/double.py",
            "with open('/tmp/katajudge-test-n', 'x') as f: f.write(input())\nprint(2 * int(open('/tmp/katajudge-test-n').read()))",
        ),
        ("pool/double.py", pool),
        ("tmpfile/double.c", tmpfile),
    ];
    let lab = with_tasks(&[("double", 2)], &files);
    for flag in ["", "--cold"] {
        lab.run(&format!("{GRADE} {flag}")).exits(0).says("5 with full marks");
    }
    assert!(!std::path::Path::new("/tmp/katajudge-test-n").exists());
}

#[test]
fn what_the_sandbox_refuses_needs_a_look_and_stays_out_of_reach() {
    if lacks_sandbox() || lacks_observation() {
        return;
    }
    let lab = with_tasks(&[("double", 2)], &[("honest/double.sh", DOUBLE), ("wrong.sh", "echo 2")]);
    lab.write("reports/notes.txt", "2\n");
    let quietly =
        |command: &str, file: &str| format!("{command} '{}' 2>/dev/null", lab.path(file).display());
    lab.write("class/answers/double.sh", quietly("read -r n; cat", "tasks/double/1.out"));
    lab.write("class/copier/double.sh", quietly("bash", "class/honest/double.sh"));
    lab.write("class/linker/double.sh", "bash \"${0%/*}/theirs.txt\"");
    lab.link("class/linker/theirs.txt", "../honest/double.sh");
    lab.write("class/reports/double.sh", quietly("cat", "reports/notes.txt"));
    lab.write(
        "class/writer/double.sh",
        format!("{} && {DOUBLE}", quietly("touch", "class/writer/log")),
    );
    let ran = lab.run(GRADE).exits(2).says("5 need a look");
    assert_eq!(ran.column("verdict").iter().filter(|it| *it == "AC").count(), 4);
    assert!(rows(&lab)[1].contains("the sandbox refused it the file tasks/double/1.out"));
    assert_eq!(rows(&lab)[7], "wrong,1,1");
    assert!(!lab.has("class/writer/log"));
}
