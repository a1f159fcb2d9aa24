//! The rules by which a Kattis or Polygon package builds, runs and checks solutions.

use rustix::process::Signal;

use crate::support::{Lab, lacks, lacks_sandbox, wait_until, ways_to_save};

const CURRENT: &str = "problem_format_version: 2025-09\n";
const TIMED: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n";
const RULES: &str = "submissions/submissions.yaml";

/// The answer to each case is its input: 1 for the sample, and 2 and 3 for the secret cases.
fn package(manifest: &str, files: &[(&str, &str)]) -> Lab {
    let lab = Lab::with(&[&[("problem.yaml", manifest)], files].concat());
    for (n, name) in (1..).zip(["sample/1", "secret/2-easy", "secret/3-hard"]) {
        for half in ["in", "ans"] {
            lab.write(&format!("data/{name}.{half}"), format!("{n}\n"));
        }
    }
    lab
}

/// A program that uses this much CPU time on the sample, and is right.
fn busy_for(seconds: f64) -> String {
    format!(
        "import time\nn = input()\nwhile n == '1' and time.process_time() < {seconds}: pass\nprint(n)\n"
    )
}

#[test]
fn the_current_folders_permit_less_than_the_legacy_ones() {
    let files = [("submissions/run_time_error/a.sh", "read -r n; echo 1; [ $n != 3 ]")];
    package("limits: {time_limit: 5}", &files).run("run").gives("AC WA RE").exits(0);
    package(TIMED, &files).run("run").gives("AC WA RE").exits(1);
}

#[test]
fn each_demand_of_submissions_yaml_is_checked() {
    let validator = "read -r n; echo \"saw $n\" >\"$3judgemessage.txt\"; [ $n = \"$(cat \"$2\")\" ] && exit 42; exit 43";
    let files = [("submissions/wrong_answer/a.sh", "tr 3 x"), ("output_validator/v.sh", validator)];
    let lab = package(&format!("{TIMED}type: scoring"), &files);
    let table = [
        ("wrong_answer/*: {authors: someone, sample: {permitted: [AC]}}", 0, ""),
        ("wrong_answer/a.{sh,py}: {'secret/*-hard': {permitted: [AC]}}", 1, "secret/3-hard"),
        ("wrong_answer/a.sh: {'secret/*-easy': {required: [WA]}}", 1, "one case of secret/*-easy"),
        ("wrong_answer/a.sh: {sample: {permitted: [WA]}}", 1, "WA on sample/1, and got AC"),
        ("wrong_answer/a.sh: {score: 50}", 0, ""),
        ("wrong_answer/a.sh: {secret: {score: [60, 70]}}", 1, "a score of 60 to 70, and got 50"),
        ("wrong_answer/a.sh: {message: saw x}", 0, ""),
        ("wrong_answer/a.sh: {sample: {message: saw x}}", 1, "the message `saw x`"),
        ("wrong_answer: {required: [RTE]}", 1, "should get RTE"),
        ("wrong_answer: {permitted: [WA, AC, TLE]}", 0, ""),
        ("'*.sh': {permitted: [AC]}", 0, "`*.sh` in submissions.yaml matches no submission"),
        ("wrong_answer/a.sh:\u{a0}\n  score: 50", 2, "no-break space"),
        ("wrong_answer/a.sh: {secret/absent: {required: [WA]}}", 2, "matches no case"),
        ("wrong_answer/a.sh: {permited: [AC]}", 2, "submissions.yaml:1"),
        ("wrong_answer/a.sh: {permitted: [OK]}", 2, "none of AC, WA, TLE and RTE"),
        ("wrong_answer/a.sh: {language: klingon}", 2, "unknown language"),
    ];
    for (rules, code, message) in table {
        lab.write(RULES, rules);
        lab.run("run").exits(code).says(message);
    }
    for bytes in ways_to_save("# demands\nwrong_answer/a.sh:\n  score: 49\n") {
        lab.write(RULES, bytes);
        lab.run("run").exits(1).says("a score of 49, and got 50");
    }
}

#[test]
fn a_folder_of_the_packages_own_is_judged_by_its_rule_also_in_shards() {
    let lab = package(TIMED, &[("submissions/mixed/a.sh", "tr 3 x"), ("submissions/odd/b.sh", "")]);
    for (required, code) in [("WA", 0), ("RTE", 1)] {
        lab.write(RULES, format!("mixed: {{required: [{required}]}}"));
        lab.run("run").exits(code).gives("AC AC WA").says("odd/b.sh: skipped");
        for shard in 1..=2 {
            lab.run(&format!("run --shard {shard}/2 --reports ../{shard}")).exits(0);
        }
        lab.run("report ../1/katajudge.json ../2/katajudge.json").exits(code);
    }
}

#[test]
fn what_the_validator_accepts_is_ac_whatever_its_score() {
    let validator = ("output_validator/v.sh", "echo 0.9 >\"$3score_multiplier.txt\"; exit 42");
    let lab = package(&format!("{TIMED}type: scoring"), &[validator]);
    lab.write("submissions/accepted/a.sh", "cat");
    lab.run("run").exits(0).gives("AC AC AC").scores("90/100");
    lab.write("submissions/wrong_answer/b.sh", "cat");
    lab.run("run").exits(1).says("should get WA");
    lab.write(validator.0, validator.1.replace("42", "43"));
    lab.run("run -- cat").gives("WA JE JE").says("also wrote score_multiplier.txt");
}

#[test]
#[ignore = "slow"]
fn a_time_limit_follows_from_the_submissions_that_may_not_be_too_slow() {
    if lacks(&["python3"]) {
        return;
    }
    let limit_of = |manifest: &str, rules: &str| {
        let slow = busy_for(0.25);
        let files = [
            ("submissions/accepted/a.sh", "cat"),
            ("submissions/accepted/b.py", &slow),
            (RULES, rules),
        ];
        let lab = package(manifest, &files);
        lab.run("run -k 2-easy -- cat").exits(0).says("worked out").figure("time_limit_ms")
    };
    assert_eq!(limit_of(CURRENT, ""), 1000.0);
    assert_eq!(limit_of("name: legacy", ""), 2000.0);
    let own = format!(
        "{CURRENT}limits: {{time_resolution: 3, time_multipliers: {{ac_to_time_limit: 13}}}}"
    );
    assert_eq!(limit_of(&own, ""), 6000.0);
    let only_one =
        "accepted: {use_for_time_limit: false}\naccepted/a.sh: {use_for_time_limit: lower}";
    assert_eq!(limit_of(&own, only_one), 3000.0);

    // One short case may be all that there is to measure.
    let only_case =
        [("problem.yaml", CURRENT), ("data/secret/1.in", "1"), ("data/secret/1.ans", "1")];
    let lab = Lab::with(&only_case);
    lab.write("submissions/accepted/a.py", "print(1)");
    assert_eq!(lab.run("run -j 1").exits(0).figure("time_limit_ms"), 1000.0);

    let lab = package(CURRENT, &[("submissions/accepted/a.unheard", "")]);
    lab.run("run -- cat").gives("JE JE JE").says("cannot be worked out");
    lab.run("run -t 5 -- cat").exits(0);
}

#[test]
#[ignore = "slow"]
fn a_watch_keeps_its_round_and_its_worked_out_limit_when_another_file_changes() {
    let slow = "touch \"$KATAJUDGE_CACHE_DIR/started\"; sleep 0.7; cat";
    let lab = package(CURRENT, &[("submissions/accepted/a.sh", "cat"), ("mine.sh", slow)]);
    let mut watch = lab.start("run --watch -j 1 -s mine.sh");
    wait_until("the round's start", || lab.has("../cache/started"));
    lab.write("data/secret/notes.desc", "no case");
    assert!(watch.read_until("watching:").contains("3 accepted"));
    lab.write("mine.sh", "echo 1");
    assert!(watch.read_until("watching:").contains("2 failed"));
    let ran = watch.signal(Signal::INT).never_says("starting over").says_times(2, "watching:");
    assert_eq!(ran.figure("time_limit_ms"), 1000.0);
}

#[test]
fn domjudges_time_limit_is_read_however_it_was_saved() {
    let lab = package("name: a", &[]);
    let old_mac = b"name = a\rTimeLimit = 2.5\r".to_vec();
    for bytes in ways_to_save("name = a\ntimelimit = 2.5\n").into_iter().chain([old_mac]) {
        lab.write("domjudge-problem.ini", bytes);
        assert_eq!(lab.run("run -k sample -- cat").figure("time_limit_ms"), 2500.0);
    }
}

#[test]
#[ignore = "slow"]
fn a_validator_has_the_time_that_the_package_grants_it() {
    let validator = ("output_validator/v.sh", "timeout 5 sh -c 'while :; do :; done'; exit 42");
    let lab = package(&format!("{CURRENT}limits: {{validation_time: 0.2}}"), &[validator]);
    lab.run("run -k sample -- cat").gives("JE").says("the checker ran out of time");

    // Outside a package, a checker is stopped after five idle seconds. A package's has a minute.
    let lab = package(CURRENT, &[("output_validator/v.sh", "sleep 6; exit 42")]);
    lab.run("run -k sample -t 0.2 -- cat").gives("AC");
}

#[test]
fn a_rule_that_is_not_applied_is_named_and_judges_nothing() {
    let accepts = "exit 42";
    let table: [(&str, &[_], &str); 5] = [
        ("type: submit-answer", &[], "the problem type submit-answer is not supported"),
        (CURRENT, &[("static_validator/v.sh", accepts)], "static validation is not supported"),
        ("name: a", &[("data/testdata.yaml", "grading: custom")], "graders are not supported"),
        (
            "type: scoring",
            &[("data/testdata.yaml", "grading: custom")],
            "graders are not supported",
        ),
        (
            "validation: custom",
            &[("output_validators/a.sh", accepts), ("output_validators/b.sh", accepts)],
            "several output validators are not supported",
        ),
    ];
    for (manifest, files, message) in table {
        package(manifest, files).run("run -- cat").exits(2).gives("JE JE JE").says(message);
    }
}

#[test]
fn a_verdict_on_the_wrong_case_is_not_called_missing() {
    let files = [
        ("submissions/accepted/a.sh", "cat"),
        ("submissions/wrong_answer/b.sh", "tr 3 x"),
        (RULES, "wrong_answer/b.sh: {secret: {permitted: [AC]}}"),
    ];
    package(TIMED, &files).run("run").exits(1).says("1 WA").never_says("no WA");
}

#[test]
#[ignore = "slow"]
fn submissions_keep_the_packages_margins_from_its_time_limit() {
    if lacks(&["python3"]) {
        return;
    }
    let manifest =
        format!("{CURRENT}limits: {{time_limit: 2, time_multipliers: {{ac_to_time_limit: 10}}}}");
    let lab = package(&manifest, &[("submissions/accepted/a.py", &busy_for(0.25))]);
    lab.run("run").exits(1).gives("AC AC AC").says("`ac_to_time_limit`");
    lab.run("run -t 3").exits(0);

    let manifest =
        format!("{CURRENT}limits: {{time_limit: 0.2, time_multipliers: {{time_limit_to_tle: 4}}}}");
    let lab = package(&manifest, &[]);
    lab.write("submissions/time_limit_exceeded/a.py", busy_for(0.4));
    lab.run("run").exits(1).says("`time_limit_to_tle`");
    lab.write("submissions/time_limit_exceeded/a.py", busy_for(3.0));
    lab.run("run").exits(0).gives("TLE AC AC");
}

#[test]
fn included_files_are_laid_over_a_solution_and_lie_in_its_working_folder() {
    if lacks(&["python3"]) || lacks_sandbox() {
        return;
    }
    let files = [
        ("include/python3/main.py", "from answer import of\nprint(of(int(input())) + {{shift}})"),
        ("include/default/shift.txt", "{{shift}}"),
        ("submissions/accepted/answer.py", "def of(n): return n - {{shift}}"),
        ("submissions/accepted/b.sh", "read -r n; echo $((n + $(cat shift.txt) - 7))"),
        ("submissions/wrong_answer/c/main.py", "print(input())"),
        ("submissions/wrong_answer/c/answer.py", "def of(n): return 0"),
    ];
    let lab = package(&format!("{TIMED}constants: {{shift: 7}}"), &files);
    let before = lab.snapshot("submissions");
    for flag in ["", "--sandbox"] {
        lab.run(&format!("run {flag}")).exits(0).gives("AC AC AC AC AC AC WA WA WA");
    }
    assert_eq!(lab.snapshot("submissions"), before);
    lab.write("include/default/shift.txt", "8");
    lab.run("run --changed").exits(1).gives("AC AC AC WA WA WA WA WA WA");
    lab.run("run -- cat").gives("JE JE JE").says("adds files to each solution");
}

#[test]
fn languages_and_entry_points_are_those_of_the_format() {
    if lacks_sandbox() {
        return;
    }
    let files = [
        ("submissions/accepted/a.pl", "main :- write(1), nl."),
        ("submissions/accepted/b.py", "#!/usr/bin/env python2\nprint 1"),
        ("submissions/accepted/c.sh", "cat"),
        ("submissions/accepted/d/main.sh", "exit 1"),
        ("submissions/accepted/d/start.sh", "cat"),
        ("submissions/accepted/e.script", "cat"),
        ("submissions/accepted/f.txt", "cat"),
        ("submissions/accepted/notes.txt", "no program"),
        ("submissions/accepted/g.sh.disabled", "exit 1"),
        ("submissions/accepted/h.disabled/main.sh", "exit 1"),
        ("submissions/accepted/i.sh.template", "exit 1"),
        (
            RULES,
            "accepted/d: {entrypoint: start.sh}\naccepted/e.*: {language: bash}\naccepted/f.txt: {language: bash}",
        ),
    ];
    let lab = package("limits: {time_limit: 5}", &files);
    lab.link("submissions/accepted/link.sh", "c.sh");
    let ran = lab.run("run --sandbox -k sample").gives("JE JE AC AC AC AC AC");
    assert!(ran.says("a.pl is in prolog").column("message")[1].contains("b.py is in python2"));
    lab.write("judge.yaml", "languages: {py2: {run: cat}, pl: {run: cat}}");
    lab.run("run").exits(0);
}

#[test]
fn java_files_need_not_lie_in_the_folders_of_their_packages() {
    if lacks(&["javac"]) {
        return;
    }
    let main = "package app; import util.deep.*;\n\
                public class Main { public static void main(String[] a) { System.out.println(One.get()); } }";
    let helper = "package util.deep; public class One { public static int get() { return 1; } }";
    let files =
        [("submissions/accepted/a/Main.java", main), ("submissions/accepted/a/One.java", helper)];
    package("limits: {time_limit: 10}", &files).run("run -k sample").gives("AC");
}

#[test]
fn a_solution_that_breaks_a_rule_of_the_manifest_fails() {
    let long = format!("cat # {}", "x".repeat(2000));
    let table = [
        ("languages: [cpp]", "cat", "CE", "the package allows cpp"),
        ("languages: [cpp, bash]", "cat", "AC", ""),
        ("limits: {code: 1}", &long, "CE", "above the package's limit"),
        ("", "cat | tee log", "RE", "allow_file_writing"),
        ("allow_file_writing: true", "cat | tee log", "AC", ""),
        ("allow_file_writing: true", "cat; head -c 9000000 /dev/zero >log", "OLE", ""),
        ("", "cat; head -c 9000000 /dev/zero >&2", "OLE", "8 MiB"),
        ("limits: {stack: 8}", "cat", "JE", "unknown limit"),
        ("type: communication", "cat", "JE", "unknown type"),
    ];
    for (rule, script, verdict, message) in table {
        let lab = package(&format!("{CURRENT}{rule}"), &[("mine.sh", script)]);
        lab.run("run -s mine.sh -k sample").gives(verdict).says(message);
    }
}

#[test]
fn a_case_gives_its_arguments_and_files() {
    let files = [
        ("data/secret/test_group.yaml", "args: [echo, '2']"),
        ("data/secret/3-hard.yaml", "args: [cat, deep/n]"),
        ("data/secret/3-hard.files/deep/n", "3"),
        ("mine.sh", "\"$@\""),
    ];
    let lab = package(TIMED, &files);
    lab.run("run -s mine.sh").gives("WA AC AC");
    lab.write("problem.yaml", format!("{TIMED}type: interactive"));
    lab.write("output_validator/v.sh", "[ \"$(cat)\" = \"$(cat \"$2\")\" ] && exit 42; exit 43");
    lab.run("run -s mine.sh").gives("WA AC AC");
}

#[test]
fn a_multi_pass_validator_gives_each_next_input_and_keeps_its_files() {
    let ending = "read -r said; [ \"$said\" = \"$(cat \"$1\")\" ] || exit 43\n\
                  echo . >>\"$3.passes\"; [ $(wc -l <\"$3.passes\") = $4 ] || echo \"x$said\" >\"$3nextpass.in\"; exit 42";
    for (kind, opening) in [("multi-pass", ""), ("[multi-pass, interactive]", "cat \"$1\"\n")] {
        let validator = format!("{opening}{ending}");
        let lab =
            package(&format!("{CURRENT}type: {kind}"), &[("output_validator/v.sh", &validator)]);
        lab.write("data/test_group.yaml", "output_validator_args: ['2']");
        lab.run("run -- head -1").exits(0);
        lab.run("run -k sample -- echo 1").gives("WA").says("pass 2");
        lab.write("data/test_group.yaml", "output_validator_args: ['3']");
        lab.run("run -k sample -- head -1").gives("JE").says("more than 2 passes");
        lab.write(
            "problem.yaml",
            format!("{CURRENT}type: {kind}\nlimits: {{validation_passes: 3}}"),
        );
        lab.run("run -k sample -- head -1").gives("AC");
    }
}

#[test]
fn a_polygon_grader_is_built_into_each_solution_of_its_language() {
    if lacks(&["gcc"]) {
        return;
    }
    let resource = |name: &str, types: &str| {
        format!(
            "<file for-types=\"{types}\" path=\"files/{name}\"><stages><stage name=\"compile\"/></stages>\
             <assets><asset name=\"solution\"/></assets></file>"
        )
    };
    let resources = [("grader.c", "c.*"), ("task.h", "c.*"), ("grader.py", "python.*")];
    let manifest = format!(
        "<problem><judging><testset name=\"tests\"><test-count>1</test-count></testset></judging>\
         <files><resources>{}</resources></files></problem>",
        resources.map(|(name, types)| resource(name, types)).concat()
    );
    let grader =
        "#include <stdio.h>\n#include \"task.h\"\nint main(void) { printf(\"%d\", twice(4)); }";
    let lab = Lab::with(&[
        ("problem.xml", &manifest),
        ("tests/01", "4"),
        ("tests/01.a", "8"),
        ("files/grader.c", grader),
        ("files/task.h", "int twice(int);"),
        ("files/grader.py", ""),
        ("right.c", "#include \"task.h\"\nint twice(int n) { return 2 * n; }"),
        (
            "own_main.c",
            "int puts(const char *);\nint twice(int n) { return 0; }\nint main(void) { puts(\"8\"); }",
        ),
        ("script.py", "print(8)"),
    ]);
    lab.run("run -s right.c -s own_main.c -s script.py").gives("AC CE JE");
    lab.remove("files/task.h");
    lab.run("run -s right.c").gives("JE").says("lacks files/task.h");
}

#[test]
fn quitpi_accepts_unless_points_depend_on_it() {
    let lab = Lab::with(&[("check.sh", "echo 'points points_info=d=0.5 fine' >&2; exit 7")]);
    lab.pair("1", "1\n", "1\n");
    lab.run("run --checker check.sh -- cat").exits(0).gives("AC");
    lab.run("run --checker check.sh --points 5 -- cat").gives("JE").says("points_info");
}

#[test]
#[ignore = "slow"]
fn a_solution_that_closes_its_output_or_floods_the_interactor_is_too_slow() {
    let manifest = format!("{CURRENT}type: interactive\nlimits: {{time_limit: 0.2}}");
    let slow = "while read -r line; do sleep 0.002; done; exit 43";
    let lab = package(&manifest, &[("output_validator/v.sh", slow)]);
    lab.run("run -k sample -- sh -c 'exec >&-; sleep 10'").gives("TLE");
    let ran = lab.run("run -k sample -- sh -c 'yes | head -c 7000000'");
    ran.gives("TLE").says("faster than the interactor reads");
}

#[test]
fn the_setting_python2_serves_a_submission_that_says_it_is_in_python_2() {
    let old = [("submissions/accepted/b.py", "#!/usr/bin/env python2\nprint raw_input()")];
    let lab = package("limits: {time_limit: 5}", &old);
    lab.run("run -k sample").gives("JE").says("`python2: true`");
    lab.write(".bin/python2", "#!/bin/sh\ncase $1 in *.py*) cat;; esac\n");
    lab.set_mode(".bin/python2", 0o755);
    let path =
        format!("{}:{}", lab.path(".bin").display(), crate::support::search_path().display());
    lab.finish(lab.command("run -k sample --python2 --cold").env("PATH", path)).gives("AC");
}
