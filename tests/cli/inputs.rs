//! What a result depends on, by both methods: observed by the kernel, and the fallback.

use rustix::process::Signal;

use crate::support::{Lab, Ran, lacks, lacks_observation, lacks_sandbox};

/// The flags for each method.
const METHODS: [&str; 2] = ["", "--cold"];

/// `a` reaches `lib/factor` by a name that no scan of its source can find. `b` stands alone.
fn project() -> Lab {
    let computed = "f=fac; read -r n; echo $((n * $(cat \"${0%/*}/../l${no}ib/${f}tor\")))";
    let lab = Lab::with(&[
        ("judge.yaml", ""),
        ("a/main.sh", computed),
        ("b/main.sh", "read -r n; echo $((n * 2))"),
        ("lib/factor", "2"),
    ]);
    lab.pair("a/1", "4\n", "8\n");
    lab.pair("b/1", "4\n", "8\n");
    lab
}

/// The suites that were run and not reused.
#[track_caller]
fn fresh(ran: &Ran) -> String {
    let marks = ran.column("suite").into_iter().zip(ran.column("reused"));
    let fresh: Vec<String> = marks.filter(|(_, mark)| mark != "true").map(|(it, _)| it).collect();
    fresh.join(" ")
}

#[track_caller]
fn methods(ran: &Ran) -> Vec<String> {
    let record = ran.record();
    let manifests = record["inputs"]["manifests"].as_object().unwrap().values();
    manifests.map(|manifest| manifest["method"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_file_that_is_read_by_a_computed_name_is_an_input() {
    for method in METHODS {
        let lab = project();
        lab.run(&format!("run {method}")).exits(0);
        assert_eq!(fresh(&lab.run(&format!("run --changed {method}")).exits(0)), "");
        lab.write("lib/factor", "3");
        lab.run(&format!("run --changed {method}")).exits(1).gives("WA AC");
        // As a PATH, it stands for its suite, with or without a record.
        lab.run(&format!("run lib/factor {method}")).exits(1).says("expected 8, got 12");
        lab.remove("reports/katajudge.json");
        lab.run(&format!("run lib/factor {method}")).exits(1).says("expected 8, got 12");
    }
}

#[test]
fn observation_reruns_only_what_used_the_file_and_says_why() {
    if lacks_observation() {
        return;
    }
    let lab = project();
    assert_eq!(methods(&lab.run("run")), ["observed", "observed"]);
    for unused in ["README.md", "lib/other", "a/notes.txt"] {
        lab.write(unused, "words");
    }
    assert_eq!(fresh(&lab.run("run --changed")), "");
    lab.write("lib/factor", "1 + 1");
    let ran = lab.run("run --changed -v").says("again: a: lib/factor changed");
    assert_eq!(fresh(&ran), "a");
    lab.write("lib/factor", "2");
    lab.run("run").exits(0);
    lab.run("run lib/factor").exits(0).gives("AC");
    lab.run("run lib/other").exits(2).says("no suite uses it");
}

#[test]
fn the_fallback_reruns_more_but_not_for_another_problem_or_an_ignored_file() {
    let lab = project();
    lab.write("judge.yaml", "ignore: [drafts]");
    lab.write("drafts/plan.txt", "");
    let run = |flags: &str| lab.shell(&format!("KATAJUDGE_BACKEND=posix katajudge run {flags}"));
    assert_eq!(methods(&run("")), ["fallback", "fallback"]);
    for (file, expected) in [("drafts/plan.txt", ""), ("a/notes.txt", "a"), ("README.md", "a b")] {
        lab.write(file, "words");
        assert_eq!(fresh(&run("--changed")), expected, "after {file}");
    }
    lab.write("README.md", "more");
    run("--changed -v").says("again: b: a file that belongs to no problem changed");
}

#[test]
fn a_file_outside_the_project_and_one_that_appears_are_observed() {
    if lacks_observation() {
        return;
    }
    let outside = |lab: &Lab| lab.outside("elsewhere/n").display().to_string();
    let lab = Lab::with(&[("a.yaml", "expected: 1"), ("../elsewhere/n", "1")]);
    lab.write(
        "main.sh",
        format!("cat \"${{0%/*}}/override\" 2>/dev/null || cat {}", outside(&lab)),
    );
    lab.run("run").exits(0);
    for (file, text, verdict) in
        [("../elsewhere/n", "2", "WA"), ("../elsewhere/n", "1", "AC"), ("override", "3", "WA")]
    {
        lab.write(file, text);
        lab.run("run --changed").gives(verdict);
    }
}

#[test]
fn a_command_needs_no_depends() {
    for method in METHODS {
        let lab = project();
        lab.write("judge.yaml", "solution: {command: sh -c 'echo $((4 * $(cat l*b/fac*)))'}");
        lab.run(&format!("run {method}")).exits(0);
        assert_eq!(fresh(&lab.run(&format!("run --changed {method}"))), "");
        lab.write("lib/factor", "3");
        lab.run(&format!("run --changed {method}")).gives("WA WA");
    }
}

#[test]
#[ignore = "slow"]
fn a_warm_interpreter_and_the_sandbox_are_observed_too() {
    if lacks(&["python3"]) || lacks_observation() || lacks_sandbox() {
        return;
    }
    let source =
        "import importlib\nprint(importlib.import_module('hel' + 'per').N)  # import helper";
    for flags in ["", "--sandbox"] {
        let lab = Lab::with(&[("main.py", source), ("helper.py", "N = 1")]);
        lab.write("cases.yaml", "- {expected: 1}\n".repeat(12));
        let ran = lab.run(&format!("run -s main.py {flags}")).exits(0);
        assert_eq!(methods(&ran), ["observed"]);
        let inputs = ran.record()["inputs"]["table"].to_string();
        assert!(inputs.contains("encodings"), "what Python read as it started is missing");
        assert_eq!(fresh(&lab.run(&format!("run -s main.py --changed {flags}"))), "");
        lab.write("helper.py", "N = 2");
        lab.run(&format!("run -s main.py --changed {flags}")).exits(1).says("12 failed");
    }
}

#[test]
fn a_variable_is_an_input_once_depends_names_it() {
    for method in METHODS {
        let lab = Lab::with(&[("a.yaml", "expected: 1"), ("main.sh", "echo \"$NUMBER\"")]);
        lab.write("judge.yaml", "depends: [$NUMBER]");
        let run = |variables: &str| {
            lab.shell(&format!("{variables} katajudge run --changed -v {method}"))
        };
        run("NUMBER=1").exits(0);
        assert_eq!(fresh(&run("NUMBER=1 UNRELATED=1")), "");
        run("NUMBER=2").gives("WA").says("$NUMBER changed");
    }
}

#[test]
fn a_result_is_not_reused_if_its_input_changed_while_it_ran() {
    for method in METHODS {
        let once = "state=${0%/*}/state; cat \"$state\"; echo 2 > \"$state\"";
        let lab = Lab::with(&[("a.yaml", "expected: 1"), ("main.sh", once), ("state", "1\n")]);
        lab.run(&format!("run {method}")).gives("AC");
        lab.run(&format!("run --changed {method}")).gives("WA");
    }
}

#[test]
fn a_watch_sees_a_data_file_that_is_opened_by_a_computed_name() {
    for method in METHODS {
        let lab = project();
        let mut watch = lab.start(&format!("run --watch {method}"));
        assert!(watch.read_until("watching:").contains("PASSED"));
        lab.write("lib/factor", "3");
        assert!(watch.read_until("watching:").contains("expected 8, got 12"));
        watch.signal(Signal::INT).exits(130);
    }
}

#[test]
#[ignore = "slow"]
fn a_watch_settles_when_a_solution_writes_to_its_own_input() {
    let counting = "log=${0%/*}/log; cat \"$log\" >/dev/null; echo ran >> \"$log\"; echo 1";
    let lab = Lab::with(&[("a.yaml", "expected: 1"), ("main.sh", counting), ("log", "")]);
    let mut watch = lab.start("run --watch");
    watch.read_until("log changed in each round, so its verdict may be out of date");
    std::thread::sleep(std::time::Duration::from_secs(2));
    watch.signal(Signal::INT).exits(130);
    assert!(lab.read("log").lines().count() <= 5, "{}", lab.read("log"));
}

#[test]
fn shards_that_read_different_data_do_not_merge() {
    if lacks_observation() {
        return;
    }
    let lab = project();
    lab.pair("a/2", "0\n", "0\n");
    lab.run("run a --shard 1/2 --reports ../1").exits(0);
    lab.write("lib/factor", "3");
    lab.run("run a --shard 2/2 --reports ../2").exits(0);
    let merged = lab.run("report ../1/katajudge.json ../2/katajudge.json");
    merged.exits(2).says("other solutions or settings");
}

#[test]
fn the_record_says_whether_stdin_was_read_and_which_files_were_missed() {
    if lacks_observation() {
        return;
    }
    let lab = project();
    lab.write("a/main.sh", "cat input.txt");
    let ran = lab.run("run").gives("RE AC");
    assert_eq!(ran.column("read_stdin"), ["false", "true"]);
    assert_eq!(ran.column("missing_files"), [r#"["input.txt"]"#, "null"]);
}

#[test]
fn a_build_that_failed_once_is_tried_again() {
    let build =
        "[ -e tried ] || { touch tried; echo 'out of memory' >&2; exit 1; }; cp \"$1\" \"$2\"";
    let lab = Lab::with(&[
        (
            "judge.yaml",
            "languages: {toy: {build: 'sh make {source} {binary}', run: 'sh {binary}'}}",
        ),
        ("make", build),
        ("main.toy", "echo 1"),
        ("a.yaml", "expected: 1"),
    ]);
    lab.run("run").gives("CE");
    lab.run("run").gives("AC");
}

#[test]
fn a_link_that_leads_to_the_working_folder_is_an_input() {
    let lab = Lab::with(&[(".one/data", "right"), (".two/data", "wrong")]);
    for folder in [".one", ".two"] {
        lab.write(&format!("{folder}/judge.yaml"), "solution: {command: 'sh -c \"cat data\"'}");
        lab.pair(&format!("{folder}/1"), "x", "right");
    }
    lab.link("current", ".one");
    lab.run("run current").exits(0);
    lab.run("run current --changed").exits(0).says("1 reused");
    std::fs::remove_file(lab.path("current")).unwrap();
    lab.link("current", ".two");
    lab.run("run current --changed").exits(1).gives("WA");
}
