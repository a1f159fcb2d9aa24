//! Points, groups, partial scores, and the notes on time limits.

use crate::support::{Lab, ways_to_save};

const GROUPS: &str = "groups:\n  'sample/*': {points: 0}\n  'small/*': {points: 30, hidden: true}\n  \
                      'large/*': {points: 70, hidden: true, scoring: each}\n";

/// Each case's input and answer is its number, from 1 to 6.
fn subtasks(settings: &str) -> Lab {
    let names = ["sample/1", "small/2", "small/3", "large/4", "large/5", "large/6"];
    let case = |(n, name)| format!("- {{name: {name}, input: {n}, expected: {n}}}\n");
    let cases: String = (1..).zip(names).map(case).collect();
    Lab::with(&[("judge.yaml", settings), ("cases.yaml", &cases)])
}

fn checked(settings: &str, checker: &str) -> Lab {
    let settings = format!("checker: check.sh\n{settings}");
    Lab::with(&[("judge.yaml", &settings), ("check.sh", checker), ("1.in", "1"), ("1.out", "1")])
}

#[test]
fn a_group_is_all_or_nothing_or_shared() {
    let lab = subtasks(GROUPS);
    for bytes in ways_to_save(GROUPS) {
        lab.write("judge.yaml", bytes);
        lab.run("run -- cat").exits(0).scores("100/100");
    }
    lab.run("run -- tr 1 x").exits(1).scores("100/100");
    lab.run("run -- tr 2 x").exits(1).scores("70/100");
    let ran = lab.run("run -- tr 45 x").exits(1).scores("53.333333/100");
    assert_eq!(ran.column("hidden").join(" "), "null true true true true true");
    assert_eq!(ran.record()["scores"][0]["groups"][1]["score"], 30.0);
    lab.run("run -k small -- cat").exits(0).scores("");
}

#[test]
fn a_case_may_have_points_and_a_suite_without_any_has_no_score() {
    let cases = "- {input: 1, expected: 1, points: 2.5}\n- {input: 2, expected: x, points: 5}\n\
                 - {input: 3, expected: 3, points: 9, skip: later}";
    let lab = Lab::with(&[("a.yaml", cases), ("b.yaml", "- {input: 1, expected: 1, hidden: yes}")]);
    let ran = lab.run("run -- cat").scores("2.5/7.5");
    assert_eq!(ran.column("hidden").join(" "), "null null null true");
}

#[test]
fn every_report_shows_the_points_and_only_where_there_are_some() {
    let lab = subtasks(GROUPS);
    lab.write("main.sh", "read -r n\necho $((n < 6 ? n : 0))\n");
    let groups = "76.6667/100: sample/* 0/0, small/* 30/30, large/* 46.6667/70";
    lab.run("run").exits(1).says("76.6667/100 points, 1 WA").says(groups);
    for kind in ["html", "md", "xml"] {
        assert!(lab.read(&format!("reports/katajudge.{kind}")).contains("76.6667/100"), "{kind}");
    }
    lab.remove("judge.yaml");
    lab.run("run").exits(1).never_says("oints");
    assert!(!lab.read("reports/katajudge.md").contains("oints"));
}

#[test]
fn mistakes_in_points_and_groups_are_named() {
    let mistakes = [
        ("points: -1", "no number of points"),
        ("points: .nan", "no number of points"),
        ("points: inf", "no number of points"),
        ("groups: {'*': {points: ten}}", "no number of points"),
        ("groups: {'*': {pionts: 1}}", "did you mean `points`?"),
        ("groups: {'*': {points: 1, scoring: eahc}}", "did you mean `each`?"),
        ("groups: [small]", "a mapping by glob"),
        ("groups: {'tiny/*': {points: 1}}", "matches no case"),
        ("groups: {'s*': {points: 1}, 'small/*': {points: 1}}", "can be in only one"),
        ("groups: {'s*': {points: 1}, 's*': {points: 2}}", "is repeated"),
        ("{points: 1, groups: {'*': {points: 2}}}", "keep one of them"),
        ("solution: {command: cat, expect: -3}", "no number of points"),
    ];
    for (settings, message) in mistakes {
        subtasks(settings).run("run -- cat").exits(2).says("judge.yaml:1").says(message);
    }
}

#[test]
fn checkers_give_part_of_the_points_as_their_protocols_say() {
    let testlib = |points| ("testlib", format!("echo 'points {points} so-so' >&2; exit 7"));
    let kattis = |file, text| ("kattis", format!("echo {text} >\"$3{file}.txt\"; exit 42"));
    let cms = |text| ("cms", format!("echo {text}"));
    let table = [
        (testlib("10"), "AC", "10/10"),
        (testlib("2.5"), "WA", "2.5/10"),
        (testlib("0"), "WA", "0/10"),
        (testlib("11"), "JE", "0/10"),
        (testlib("-1"), "JE", "0/10"),
        (testlib("nan"), "JE", "0/10"),
        (kattis("score", "10"), "AC", "10/10"),
        (kattis("score", "4"), "WA", "4/10"),
        (kattis("score", "much"), "JE", "0/10"),
        (kattis("score_multiplier", "0.5"), "WA", "5/10"),
        (kattis("score_multiplier", "1.5"), "JE", "0/10"),
        (cms("1.0"), "AC", "10/10"),
        (cms("0.25"), "WA", "2.5/10"),
        (cms("2"), "JE", "0/10"),
        (cms(""), "JE", "0/10"),
        (cms("1; exit 1"), "JE", "0/10"),
    ];
    for ((protocol, script), verdict, score) in table {
        let lab = checked(&format!("points: 10\nprotocol: {protocol}"), &script);
        lab.run("run -- cat").gives(verdict).scores(score);
    }
}

#[test]
fn a_score_file_is_not_left_over_for_the_next_case() {
    let script = "grep -q 1 \"$1\" && echo 1 >\"$3score.txt\"; exit 42";
    let lab = checked("points: 10\nprotocol: kattis", script);
    lab.pair("2", "2", "2");
    lab.run("run -j 1 -- cat").gives("WA AC").scores("11/20");
}

#[test]
fn a_cms_checker_gets_the_answer_second_and_is_not_taken_for_testlib_in_silence() {
    let lab = checked("", "grep -q 1 \"$2\" && grep -q mine \"$3\" && echo 0.5 || echo 0");
    lab.run("run --protocol cms -- echo mine").gives("WA").scores("0.5/1");
    lab.run("run -- echo other").exits(2).gives("JE").says("set `protocol: cms`");
    lab.run("run --protocol testlib -- echo other").gives("AC");
}

#[test]
fn interactors_give_points_too() {
    let scripts = [
        ("testlib", "echo 4; read -r n; echo \"points $n\" >&2; exit 7"),
        ("kattis", "echo 4; read -r n; echo \"$n\" >\"$3score.txt\"; exit 42"),
        ("cms", "read -r _; echo 4 >\"$2\"; read -r n <\"$1\"; echo \"0.$n\""),
    ];
    for (protocol, script) in scripts {
        let settings = format!("interactor: talk.sh\npoints: 10\nprotocol: {protocol}");
        let lab = Lab::with(&[("judge.yaml", &settings), ("talk.sh", script), ("1.in", "1\n")]);
        lab.run("run -- head -1").gives("WA").scores("4/10");
        lab.run("run -- sh -c 'head -1; exit 1'").gives("RE").scores("0/10");
    }
}

#[test]
fn a_number_without_a_maximum_is_recorded_beside_the_baselines() {
    let lab = checked("points: unbounded", "echo \"points $(cat \"$2\")\" >&2; exit 7");
    lab.run("run --reports ../old -- echo 812").exits(0);
    let ran = lab.run("run --baseline ../old/katajudge.json -- echo 790").exits(0).scores("790/?");
    assert_eq!(ran.record()["results"][0]["before"]["points"], 812.0);
    lab.write("judge.yaml", "checker: check.sh");
    lab.run("run -- echo 790").exits(2).gives("JE").says("set `points`");
    lab.run("run -- echo 0").exits(1).gives("WA");
}

#[test]
fn no_points_on_a_case_that_is_worth_none_are_a_rejection() {
    let lab = checked("points: 0", "echo \"points $(cat \"$2\")\" >&2; exit 7");
    lab.run("run -- echo 5").gives("AC");
    lab.run("run -- echo 0").gives("WA").says("scored no points");
}

#[test]
fn a_solution_may_be_declared_to_get_a_score() {
    let lab = subtasks(&format!("{GROUPS}solution: {{path: brute.sh, expect: 30}}"));
    for (script, code) in [("tr 4-6 x", 0), ("tr 45 x", 1), ("tr 2-6 x", 1), ("cat", 1)] {
        lab.write("brute.sh", script);
        lab.run("run").exits(code);
    }
    lab.run("run").says("should get a score of 30, and got 100 of 100");
}

#[test]
fn merged_shards_have_the_score_of_one_run() {
    let lab = subtasks(&format!("{GROUPS}solution: {{command: tr 24 x, expect: 46.67}}"));
    let whole = lab.run("run").exits(0).scores("46.666667/100");
    lab.run("run --shard 1/2").exits(0).scores("");
    for shard in 1..=2 {
        lab.run(&format!("run --shard {shard}/2 --reports ../{shard}")).exits(0);
    }
    let merge = "report ../1/katajudge.json ../2/katajudge.json";
    assert_eq!(lab.run(merge).exits(0).record()["scores"], whole.record()["scores"]);
    lab.write("judge.yaml", lab.read("judge.yaml").replace("30", "40"));
    lab.run("run --shard 2/2 --reports ../2");
    lab.run(merge).exits(2).says("other solutions or settings");
}

#[test]
fn fewer_points_than_in_the_baseline_are_a_regression() {
    let lab = checked("points: 10", "echo \"points $(cat \"$2\")\" >&2; exit 7");
    lab.run("run --reports ../old -- echo 7").exits(1);
    for (points, code, change) in
        [(7, 0, "still-failing"), (8, 0, "still-failing"), (4, 1, "regressed"), (10, 0, "fixed")]
    {
        let ran = lab.run(&format!("run --baseline ../old/katajudge.json -- echo {points}"));
        let ran = ran.exits(code);
        assert_eq!(ran.column("change"), [change]);
        assert_eq!(ran.record()["scores"][0]["before"], 7.0);
    }
}

#[test]
fn a_solution_that_may_fail_still_may_not_lose_points() {
    let lab = subtasks(&format!("{GROUPS}solution: {{path: brute.sh, expect: WA}}"));
    lab.write("brute.sh", "tr 4-6 x");
    lab.run("run --reports ../old").exits(0);
    lab.write("brute.sh", "tr 2-6 x");
    lab.run("run --baseline ../old/katajudge.json").exits(1).says("the baseline's score of 30");
}

#[test]
#[ignore = "slow"]
fn a_time_limit_that_is_too_close_gets_a_note() {
    // It goes by its own CPU time, so the load of the machine makes no difference.
    let spin = |ticks: u32| {
        format!(
            "while read -r -a stat </proc/$$/stat && ((stat[13] + stat[14] < {ticks})); do :; done; cat"
        )
    };
    let lab = Lab::with(&[("1.in", "1"), ("1.out", "1")]);
    let run = |ticks, expect: &str| {
        lab.write("a.sh", spin(ticks));
        lab.run(&format!("run -t 0.5 -s '{{path: a.sh, expect: {expect}}}'")).exits(0)
    };
    run(0, "AC").never_says("time limit");
    run(33, "AC").says("uses most of the time limit");
    run(57, "TLE").says("only just over the time limit");
    run(200, "TLE").never_says("only just over");
}

#[test]
fn the_example_in_the_manual_adds_up() {
    let page = include_str!("../../docs/points.md");
    let blocks = page.split("```").filter_map(|block| block.strip_prefix("yaml"));
    let example: String = blocks.collect();
    let lab = Lab::with(&[("judge.yaml", &example), ("main.sh", "cat"), ("brute.sh", "tr 3 x")]);
    for (n, group) in [(1, "sample"), (2, "small"), (3, "large")] {
        lab.pair(&format!("tests/{group}/{n}"), n.to_string(), n.to_string());
    }
    lab.run("run").exits(0).scores("100/100 30/100");
    lab.pair("tests/large/4", "4", "4");
    lab.run("run -- tr 4 x").exits(1).scores("65/100");
}
