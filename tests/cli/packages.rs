//! Kattis and Polygon packages.

use crate::support::{Lab, lacks, ways_to_save};

fn kattis(manifest: &str, files: &[(&str, &str)]) -> Lab {
    let own = [
        ("problem.yaml", manifest),
        ("data/sample/1.in", "Yes  1.0\n"),
        ("data/sample/1.ans", "yes 1.001\n"),
    ];
    Lab::with(&[&own, files].concat())
}

#[test]
fn the_default_validator_and_its_flags() {
    let table = [
        ("", "WA"),
        ("float_tolerance 0.01", "AC"),
        ("float_absolute_tolerance 0.0001", "WA"),
        ("float_relative_tolerance 0.01", "AC"),
        ("float_tolerance 0.01 case_sensitive", "WA"),
        ("float_tolerance 0.01 space_change_sensitive", "WA"),
        ("flaot_tolerance 0.01", "JE"),
    ];
    for (flags, verdict) in table {
        kattis(&format!("validator_flags: {flags}"), &[]).run("run -- cat").gives(verdict);
    }
}

#[test]
fn group_settings_are_inherited_and_only_in_and_ans_are_cases() {
    let lab = kattis(
        "problem_format_version: 2025-09\nlimits: {time_limit: 1.5}",
        &[
            ("data/secret/strict/test_group.yaml", "output_validator_args: []"),
            ("data/secret/strict/2.in", "100\n"),
            ("data/secret/strict/2.ans", "101\n"),
            ("data/secret/strict/2.out", "100\n"),
            ("data/secret/loose/3.in", "100\n"),
            ("data/secret/loose/3.ans", "101\n"),
            ("data/invalid_input/4.in", "x\n"),
        ],
    );
    for bytes in ways_to_save("# loose\n\noutput_validator_args: [float_tolerance, 0.01]\n") {
        lab.write("data/test_group.yaml", bytes);
        let ran = lab.run("run -- cat").gives("AC AC WA");
        assert_eq!(ran.column("case"), ["sample/1", "secret/loose/3", "secret/strict/2"]);
        assert_eq!(ran.figure("time_limit_ms"), 1500.0);
    }
}

#[test]
fn custom_and_interactive_validators() {
    let custom = "grep -q Yes && [ \"$4\" = lenient ] && exit 42; exit 43";
    let lab = kattis(
        "validation: custom\nvalidator_flags: lenient",
        &[("output_validators/v/v.sh", custom)],
    );
    lab.run("run -- cat").gives("AC");
    lab.run("run -- echo yes 1.001").gives("WA");
    let interactive = "echo ping; read -r reply; [ \"$reply\" = ping ] && exit 42; exit 43";
    let lab = kattis("type: interactive", &[("output_validator/v.sh", interactive)]);
    lab.run("run -- head -1").gives("AC");
    lab.run("run -- echo pong").gives("WA");
    kattis("validation: custom", &[]).run("run -- cat").exits(2).says("has none");
}

#[test]
#[ignore = "slow"]
fn submissions_must_get_the_verdict_of_their_folder() {
    let lab = kattis(
        "limits: {time_limit: 0.1}",
        &[
            ("submissions/accepted/one.sh", "echo YES 1.001"),
            ("submissions/accepted/folder/main.sh", "echo yes 1.001"),
            ("submissions/wrong_answer/two.sh", "cat"),
            ("submissions/run_time_error/three.sh", "exit 1"),
            ("submissions/time_limit_exceeded/four.sh", "sleep 20"),
            ("submissions/partially_accepted/five.sh", "cat"),
        ],
    );
    lab.run("run").exits(0).gives("AC AC RE TLE WA").says("five.sh: skipped");
    lab.write("submissions/wrong_answer/two.sh", "echo yes 1.001");
    lab.run("run").exits(1).says("should get WA");
}

#[test]
fn a_feature_that_is_not_implemented_is_named() {
    let graded = kattis("", &[("data/testdata.yaml", "grading: custom")]);
    graded.run("run -- echo yes 1.001").gives("JE").says("custom graders");
    kattis("type: submit-answer", &[]).run("run -- cat").exits(2).says("submit-answer");
}

#[test]
#[ignore = "slow"]
fn a_time_limit_is_found_beside_the_manifest_or_its_lack_is_noted() {
    let files = [(".timelimit", "0.25\r\n"), ("domjudge-problem.ini", "a = 1\ntimelimit='0.25'\n")];
    for file in files {
        let ran =
            kattis("", &[file]).run("run -- sleep 4").gives("TLE").never_says("no time limit");
        assert_eq!(ran.figure("time_limit_ms"), 250.0);
    }
    kattis("", &[(".timelimit", "\nsoon")]).run("run -- cat").exits(2).says(".timelimit:2");
    kattis("", &[]).run("run -- cat").says("states no time limit");
    kattis("", &[]).run("run -t 1 -- cat").never_says("no time limit");
}

#[test]
fn a_group_may_name_the_validator_with_its_flags() {
    let validator = ("output_validators/v/v.sh", "[ \"$4\" = strict ] && exit 43; exit 42");
    let table = [("{name: v, flags: strict}", "WA"), ("{name: v}", "AC"), ("{name: w}", "JE")];
    for (flags, verdict) in table {
        let group = format!("output_validator_flags: {flags}");
        let lab = kattis("validation: custom", &[validator, ("data/testdata.yaml", &group)]);
        lab.run("run -- cat").gives(verdict);
    }
}

#[test]
fn constants_are_filled_in() {
    let manifest = "problem_format_version: 2025-09\nconstants: {eps: 0.01}";
    let group = ("data/test_group.yaml", "output_validator_args: [float_tolerance, {{eps}}]");
    kattis(manifest, &[group]).run("run -- cat").gives("AC");
    let validator = ("output_validator/v.sh", "[ {{eps}} = 0.01 ] && exit 42; exit 43");
    kattis(manifest, &[validator]).run("run -- cat").gives("AC");
}

#[test]
fn tests_that_are_declared_but_not_generated_are_incomplete() {
    let declared = "data:\n  sample: {data: [~: {in: x}, '': {interaction: x}]}\n  secret:\n    data:\n\
                    \x20   - big: {generate: 'gen {seed}', count: 2}\n    - edge: {data: {zero: gen 0}}\n";
    let lab =
        kattis("", &[("generators/generators.yaml", declared), ("data/sample/2.interaction", "")]);
    lab.run("run -- echo yes 1.001").exits(2).gives("AC JE JE JE").says("declares it");
    for name in ["1-big-1", "1-big-2", "2-edge/zero"] {
        lab.write(&format!("data/secret/{name}.in"), "1");
        lab.write(&format!("data/secret/{name}.ans"), "yes 1.001");
    }
    lab.run("run -- echo yes 1.001").exits(0).gives("AC AC AC AC");
}

#[test]
fn auxiliary_files_and_an_unasked_validator_are_left_out() {
    let lab = kattis(
        "",
        &[
            ("output_validators/v.sh", "exit 42"),
            ("data/secret/-old.in", "1"),
            ("data/secret/.old.in", "1"),
            ("data/secret/.drafts/1.in", "1"),
            ("data/secret/-drafts/1.in", "1"),
            ("submissions/accepted/-old.sh", "exit 1"),
            ("submissions/accepted/a.sh", "cat"),
            ("submissions/accepted/b.unheard", ""),
        ],
    );
    lab.run("run").gives("WA JE").says("is not used without").says("b.unheard is in a language");
}

fn polygon(checker: &str, count: usize) -> Lab {
    let manifest = format!(
        "<?xml version=\"1.0\"?>\r\n<problem short-name=\"p\"><judging><testset name=\"tests\">\r\n\
         <time-limit>750</time-limit><memory-limit>268435456</memory-limit><test-count>{count}</test-count>\r\n\
         <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>\r\n\
         </testset></judging><assets>{checker}</assets></problem>"
    );
    Lab::with(&[
        ("problem.xml", &manifest),
        ("tests/01", "YES\r\n1\r\n"),
        ("tests/01.a", "yes 1\r\n"),
        ("tests/02", "0.50001\r\n"),
        ("tests/02.a", "0.5\r\n"),
        ("files/check.sh", "grep -q YES \"$2\""),
        ("files/tests/checker-tests/01", "no case"),
    ])
}

#[test]
fn polygon_gives_the_limits_and_the_checker() {
    let standard = |name: &str| format!("<checker name=\"std::{name}.cpp\"/>");
    let checkers = [
        (standard("wcmp"), "WA WA"),
        (standard("nyesno"), "AC WA"),
        (standard("rcmp4"), "WA AC"),
        (standard("rcmp6"), "WA WA"),
        ("<checker><source path=\"files/check.sh\"/></checker>".into(), "AC WA"),
        ("<checker><source path=\"files/absent.cpp\"/></checker>".into(), "JE JE"),
    ];
    for (checker, verdicts) in checkers {
        let ran = polygon(&checker, 2).run("run -- cat").gives(verdicts);
        assert_eq!(ran.figure("time_limit_ms"), 750.0);
    }
    let tagged =
        |tag: &str| format!("<solution tag=\"{tag}\"><source path=\"{tag}.sh\"/></solution>");
    let tags = ["main", "accepted", "do-not-run"];
    let lab = polygon(&format!("<solutions>{}</solutions>", tags.map(tagged).concat()), 1);
    tags.iter().for_each(|tag| lab.write(&format!("{tag}.sh"), "echo yes 1"));
    lab.run("run").exits(0).gives("AC AC").says("do-not-run.sh: skipped");
    polygon(&standard("nyesno"), 3)
        .run("run -- cat")
        .exits(2)
        .gives("AC WA JE")
        .says("declares it");
}

#[test]
fn fcmp_minds_the_blanks_at_the_end_of_a_line() {
    let lab = polygon("<checker name=\"std::fcmp.cpp\"/>", 1);
    lab.run("run -- echo 'yes 1'").gives("AC");
    lab.run("run -- echo 'yes 1 '").gives("WA");
}

#[test]
fn a_missing_checker_or_interactor_is_not_made_up_for_by_the_other() {
    let assets = |interactor: &str, checker: &str| {
        let lab = polygon(
            &format!(
                "<interactor><source path=\"{interactor}\"/></interactor>\
                 <checker><source path=\"{checker}\"/></checker>"
            ),
            1,
        );
        lab.write("files/yes.sh", "exit 0");
        lab
    };
    let lab = assets("files/yes.sh", "absent.cpp");
    lab.run("run -- true").gives("JE").says("source of its checker");
    lab.run("run --checker files/yes.sh -- true").gives("AC");
    let lab = assets("absent.cpp", "files/yes.sh");
    lab.run("run -- true").gives("JE").says("source of its interactor");
    lab.run("run --interactor files/yes.sh -- true").gives("AC");
}

#[test]
fn a_standard_checker_judges_what_the_interactor_wrote() {
    let assets =
        "<interactor><source path=\"talk.sh\"/></interactor><checker name=\"std::wcmp.cpp\"/>";
    let lab = polygon(assets, 1);
    lab.write("talk.sh", "read -r reply; echo \"$reply\" > \"$2\"");
    lab.run("run -- echo yes 1").gives("AC");
    lab.run("run -- echo yes 2").gives("WA");
    lab.remove("tests/01.a");
    lab.run("run -- echo yes 2").gives("JE");
}

#[test]
fn kattis_limits_cover_stderr_and_the_validator() {
    let lab = kattis("limits: {output: 1}", &[]);
    lab.run("run -- sh -c 'echo yes 1.001; head -c 2000000 /dev/zero >&2'").gives("OLE");
    let spin = "i=0; while [ $i -lt 1500000 ]; do i=$((i + 1)); done; exit 42";
    let manifest = "validation: custom\nlimits: {validation_time: 0.05}";
    kattis(manifest, &[("output_validators/v.sh", spin)]).run("run -- cat").gives("JE");
}

#[test]
fn submissions_have_the_extensions_of_kattis() {
    if lacks(&["python3", "g++"]) {
        return;
    }
    let cpp = "#include <iostream>\nint main() { std::cout << \"yes 1.001\"; }";
    let files = [("submissions/accepted/a.py3", "print(0)"), ("submissions/accepted/b.C", cpp)];
    kattis("", &files).run("run").exits(1).gives("WA AC");
}

#[test]
fn every_polygon_test_set_is_judged() {
    let lab = polygon("", 1);
    let more = "</testset><testset name=\"extra\"><test-count>1</test-count>\
                <input-path-pattern>extra/%02d</input-path-pattern>\
                <answer-path-pattern>extra/%02d.a</answer-path-pattern></testset>";
    lab.write("problem.xml", lab.read("problem.xml").replace("</testset>", more));
    lab.write("extra/01", "1");
    lab.write("extra/01.a", "no");
    assert_eq!(lab.run("run -- echo yes 1").gives("AC WA").column("case"), ["01", "extra/01"]);
}
