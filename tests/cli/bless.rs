//! Recording outputs as the expected ones.

use crate::support::Lab;

#[test]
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
            lab.run(&format!("bless --compare {mode} -- cat ../printed"))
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
        ("trap '' XFSZ; ulimit -f 4; katajudge bless p -- seq 5000", 2, "cannot write it"),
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
    lab.run("bless -- echo nonsense").exits(2);
    lab.run("bless -- echo valid 1").exits(0);
    lab.run("bless --overwrite -- echo nonsense").exits(2);
    lab.run("bless --overwrite -- echo valid 2").exits(0).says("- 1 │ valid 1");
}

#[test]
fn a_kill_during_the_write_leaves_the_old_file_whole() {
    let lab = Lab::with(&[("a.yaml", "- input: 1\n  expected: old\n")]);
    // The size limit's signal kills the judge in the middle of its write.
    lab.shell(
        "ulimit -c 0 -f 4; env --default-signal katajudge bless --overwrite -- seq 5000; exit $?",
    )
    .exits(153);
    assert_eq!(lab.read("a.yaml"), "- input: 1\n  expected: old\n");
    lab.run("run -- echo old").exits(0).gives("AC");
}
