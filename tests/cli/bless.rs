//! Recording outputs as the expected ones.

use crate::support::{Lab, lacks};

#[test]
#[ignore = "slow"]
fn whatever_is_blessed_is_accepted_next_time() {
    let large = "0123456789 abcdefgh\n".repeat(50_000);
    let outputs = [
        &*large,
        "  indented\nflush\n",
        "# no comment\n",
        "no newline",
        "007\n",
        "a\n\n\n",
        "tab\t \n",
        "é: \"\x1b\n",
        "\n",
    ];
    let files = [
        ("1.in", "1\n", "exact"),
        ("a.yaml", "cases:\n- input: 1\n", "exact"),
        ("a.json", r#"[{"testIn": "1"}]"#, "codingame"),
    ];
    for (name, text, mode) in files {
        for output in outputs {
            let lab = Lab::with(&[(name, text), ("../printed", output)]);
            lab.run(&format!("bless --force --compare {mode} -- cat ../printed"))
                .exits(0)
                .says("Recorded 1");
            lab.run(&format!("run --compare {mode} -- cat ../printed")).exits(0);
        }
    }
}

#[test]
fn only_the_value_changes_in_a_yaml_file() {
    let before = "\u{feff}# top\ncases:\n  - input: &one 1   # kept\n    expected: 1\n\n  # why\n  - input: *one\n  - in: 3\n    out: old  # stale\n    name: last\n";
    let after = before.replace("*one\n", "*one\n    expected: |\n      1\n");
    for ending in ["\n", "\r\n"] {
        let lab = Lab::with(&[("a.yaml", &before.replace('\n', ending))]);
        lab.set_mode("a.yaml", 0o640);
        lab.run("bless -- cat").exits(0);
        assert_eq!(lab.read("a.yaml"), after.replace('\n', ending));
        lab.run("bless --overwrite -- cat").exits(0).says("- 1 │ old").says("+ 1 │ 3");
        let overwritten = after.replace("old  # stale\n", "|  # stale\n      3\n");
        assert_eq!(lab.read("a.yaml"), overwritten.replace('\n', ending));
        lab.shell("stat -c %a a.yaml").says("640");
    }
}

#[test]
fn function_cases_get_a_typed_value() {
    let lab = Lab::with(&[("a.yaml", "cases:\n- args: [1, '1', {k: null}]\n")]);
    lab.run("bless -- cat").exits(0);
    assert!(lab.read("a.yaml").ends_with("\n  returns: [1, \"1\", {\"k\": null}]\n"));
    lab.run("run -- cat").exits(0);
}

#[test]
fn a_shared_value_is_not_changed_for_other_cases() {
    let text = "- input: 1\n  expected: &shared 2\n- input: 2\n  expected: *shared\n";
    let lab = Lab::with(&[("a.yaml", text)]);
    lab.run("bless --overwrite -- cat").exits(2).says("anchor");
    assert_eq!(lab.read("a.yaml"), text);
}

#[test]
fn nothing_is_written_on_a_dry_run_a_failure_or_a_refusal() {
    let lab = Lab::with(&[
        ("p/1.in", "1\n"),
        ("p/a.yaml", "- input: 1\n"),
        ("one.sh", "cat"),
        ("two.sh", "cat"),
        ("q/testcases/a.yml", "type: Batch\nmatch: Lines\ncases:\n- in: '1'\n"),
    ]);
    let before = lab.snapshot("");
    let table = [
        ("katajudge bless p --dry-run -- cat", 0, "Would record 2 expected outputs"),
        ("katajudge bless p -- sh -c 'cat; exit 1'", 2, "exited with code 1"),
        ("katajudge bless p -t 100ms -- sh -c 'cat; sleep 20'", 2, "TLE"),
        ("katajudge bless p -s one.sh -s two.sh", 2, "exactly one solution"),
        ("katajudge bless p -s '{path: one.sh, expect: WA}'", 2, "cannot be trusted"),
        ("katajudge bless q -- cat", 2, "does not write the cargo-compete format"),
        ("trap '' XFSZ; ulimit -f 4; katajudge bless p --force -- seq 5000", 2, "cannot write it"),
    ];
    for (line, code, message) in table {
        lab.shell(line).exits(code).says(message);
        assert!(lab.snapshot("") == before, "{line}");
    }
}

#[test]
fn an_output_that_the_checker_rejects_on_its_merits_is_not_recorded() {
    let checker = "grep -q valid \"$2\" && cmp \"$2\" \"$3\"";
    let lab =
        Lab::with(&[("judge.yaml", "checker: check.sh"), ("check.sh", checker), ("1.in", "1")]);
    lab.run("bless --force -- echo nonsense").exits(2);
    lab.run("bless --force -- echo valid 1").exits(0);
    lab.run("bless --force --overwrite -- echo nonsense").exits(2);
    lab.run("bless --force --overwrite -- echo valid 2").exits(0).says("- 1 │ valid 1");
}

#[test]
fn a_kill_during_the_write_leaves_the_old_file_whole() {
    let lab = Lab::with(&[("a.yaml", "- input: 1\n  expected: old\n")]);
    // The size limit's signal kills the judge in the middle of its write.
    lab.shell(
        "ulimit -c 0 -f 4; env --default-signal katajudge bless --force --overwrite -- seq 5000; exit $?",
    )
    .exits(153);
    assert_eq!(lab.read("a.yaml"), "- input: 1\n  expected: old\n");
    lab.run("run -- echo old").exits(0).gives("AC");
}

#[test]
fn a_value_that_is_saved_while_the_solution_runs_is_kept() {
    let table = [
        ("a.yaml", "- input: 1\n  expected:\n", "- input: 1\n  expected: mine\n"),
        ("a.yaml", "- input: 1\n  expected: old\n", "- input: 1\n  expected: mine\n"),
        ("1.out", "old\n", "mine\n"),
    ];
    for (name, before, saved) in table {
        let lab = Lab::with(&[(name, before)]);
        if name == "1.out" {
            lab.write("1.in", "1\n");
        }
        let waiting =
            "touch ../begun; for _ in $(seq 400); do [ -e ../done ] && break; sleep 0.1; done";
        let running = lab
            .start(&format!("bless --overwrite -t 60 -- sh -c 'read a; {waiting}; echo theirs'"));
        crate::support::wait_until("the solution runs", || lab.has("../begun"));
        lab.write(name, saved);
        lab.write("../done", "");
        running.finish().exits(2).says("changed");
        assert_eq!(lab.read(name), saved);
    }
}

#[test]
fn an_expected_file_that_a_link_shares_is_left_alone() {
    for (right, arguments) in [("1\n", ""), ("1\n", "2.in"), ("2\n", ""), ("2\n", "1.in")] {
        let lab = Lab::with(&[("1.in", "1\n"), ("2.in", "2\n"), ("1.out", right)]);
        lab.link("2.out", "1.out");
        lab.run(&format!("bless --overwrite {arguments} -- cat")).exits(2).says("shares this file");
        assert_eq!(lab.read("1.out"), right);
    }
    let lab = Lab::with(&[("1.in", "1\n"), ("../store/one", "old\n")]);
    lab.link("1.out", "../store/one");
    lab.run("bless --overwrite -- cat").exits(0);
    assert_eq!(lab.read("../store/one"), "1\n");
}

#[test]
fn calls_and_text_arguments_get_their_results_and_raises_stays() {
    if lacks(&["python3"]) {
        return;
    }
    let solution =
        "def inverse(n):\n    return {1 // n}\nclass Box:\n    def get(self):\n        return 7\n";
    let cases = "function: inverse\ncases:\n- args: 'n = 1'\n- {args: [0], raises: true}\n\
                 - {calls: [Box, get], args: [[], []]}\n";
    let lab = Lab::with(&[("main.py", solution), ("a.yaml", cases)]);
    lab.run("bless").exits(0).says("Recorded 2");
    let blessed =
        cases.replace("1'\n", "1'\n  returns: [1]\n").replace("]]}", "]], returns: [null, 7]}");
    assert_eq!(lab.read("a.yaml"), blessed);
    lab.run("run").exits(0).gives("AC AC AC");
}

#[test]
fn overwriting_a_pattern_keeps_the_wildcards_that_still_fit() {
    let added = "added\n".repeat(100);
    let table = [
        ("tool v1\npid [..]\n", "tool v2\npid $$\n", "tool v2\npid [..]\n"),
        ("v1 took [..] ms, id=[..]\n", "v2 took $$ ms, id=$$\n", "v2 took [..] ms, id=[..]\n"),
        ("a\n...\nsum 1\npid [..]\n", "b\n$$\n$$\nsum 2\npid $$\n", "b\n...\nsum 2\npid [..]\n"),
        ("...\ngone\n...\npid [..]\nend\n", "$$\npid $$\nfin\n", "...\npid [..]\nfin\n"),
        ("error: [..]\n", "fine\n", "fine\n"),
        ("a\npid [..]\n", &format!("a\n{added}pid $$\n"), &format!("a\n{added}pid [..]\n")),
    ];
    for (old, printed, new) in table {
        let lab = Lab::with(&[("main.sh", &format!("cat <<END\n{printed}END"))]);
        lab.pair("1", "", old);
        lab.run("bless --overwrite --compare pattern").exits(0);
        assert_eq!(lab.read("1.out"), new);
        lab.run("run --compare pattern").exits(0);
    }
    let cases =
        "compare: pattern\ncases:\n- {input: '', expected: 'pid [..]', stderr: 'v1 at [..]'}\n";
    let lab = Lab::with(&[("a.yaml", cases), ("main.sh", "echo pid $$; echo v2 at $$ >&2")]);
    lab.run("bless --overwrite").exits(0);
    assert!(lab.read("a.yaml").contains("v2 at [..]"));
    lab.run("run").exits(0);
}
