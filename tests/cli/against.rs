//! The base of `--against` is really the old code, or it excuses nothing.

use std::time::{Duration, SystemTime};

use crate::support::{Lab, git, lacks, lacks_observation};

/// The flags for each way of finding inputs: observation, and the fallback.
const METHODS: [&str; 2] = ["", "--cold"];
const DOUBLES: &str = "read -r n; echo $((n * 2))";
const TRIPLES: &str = "read -r n; echo $((n * 3))";

/// A problem `p` whose answer to 4 is 8, committed to `main`, with the work tree on a branch.
fn branched(files: &[(&str, &str)], before_commit: &str) -> Lab {
    let lab = Lab::with(&[(".gitignore", "reports\nlocal\nnode_modules\n")]);
    lab.pair("p/1", "4\n", "8\n");
    for (name, text) in files {
        lab.write(name, text);
    }
    git(&lab, &format!("{before_commit}\ngit init -qb main; commit first; git checkout -qb work"));
    lab
}

fn set_age(lab: &Lab, name: &str, seconds: i64) {
    let (now, span) = (SystemTime::now(), Duration::from_secs(seconds.unsigned_abs()));
    let file = std::fs::File::open(lab.path(name)).unwrap();
    file.set_modified(if seconds < 0 { now + span } else { now - span }).unwrap();
}

#[test]
#[ignore = "slow"]
fn search_paths_and_links_into_the_work_tree_lead_into_the_copy() {
    if lacks(&["git"]) {
        return;
    }
    // The solution, what is done before the commit, and the variables of the run.
    let ways = [
        ("solve", "", "PATH=$PWD/lib:$PATH"),
        ("solve", "ln -s \"$PWD\" ../alias", "PATH=$PWD/../alias/lib:$PATH"),
        ("sh \"${LIBRARY#--dir=}/solve\"", "", "LIBRARY=--dir=$PWD/lib"),
        ("sh \"${0%/*}/linked\"", "ln -s \"$PWD/lib/solve\" p/linked", ""),
        (
            "sh \"${0%/*}/../node_modules/m/solve\"",
            "mkdir node_modules; ln -s ../lib node_modules/m",
            "",
        ),
        ("sh \"${0%/*}/../local/solve\"", "ln -s \"$PWD/lib\" local", ""),
    ];
    for (solution, setup, variables) in ways {
        let files = [("p/main.sh", solution), ("lib/solve", DOUBLES)];
        let lab = branched(&files, &format!("chmod +x lib/solve; {setup}"));
        lab.write("lib/solve", TRIPLES);
        for flags in ["", "--cold", "--changed"] {
            let ran = lab.shell(&format!("{variables} katajudge run --against main {flags}"));
            assert_eq!(ran.exits(1).column("change"), ["regressed"], "{solution} {flags}");
        }
        lab.assert_nothing_is_left();
    }
}

#[test]
fn the_base_has_ignored_files_and_the_folders_beside_the_repository() {
    if lacks(&["git"]) {
        return;
    }
    for (data, path) in
        [("p/local/factor", "local/factor"), ("../beside/factor", "../../beside/factor")]
    {
        let solution = format!("read -r n; echo $((n * $(cat \"${{0%/*}}/{path}\")))");
        let lab = branched(
            &[("p/main.sh", &solution), (data, "2"), ("p/2.in", "1"), ("p/2.out", "0")],
            "",
        );
        set_age(&lab, data, 3600);
        for method in METHODS {
            let run = || lab.run(&format!("run --against main {method}"));
            lab.write("p/main.sh", format!("{solution} # the same"));
            assert_eq!(run().exits(0).column("change"), ["unchanged", "still-failing"]);
            lab.write("p/main.sh", solution.replace("n *", "1 + n *"));
            assert_eq!(run().exits(1).column("change"), ["regressed", "still-failing"]);
        }
    }
}

#[test]
fn a_base_that_ran_todays_code_excuses_nothing() {
    if lacks(&["git"]) {
        return;
    }
    for method in METHODS {
        let lab =
            branched(&[("lib/solve.sh", DOUBLES)], "echo \"sh '$PWD/lib/solve.sh'\" > p/main.sh");
        lab.write("lib/solve.sh", TRIPLES);
        let ran = lab.run(&format!("run p --against main {method}")).exits(1);
        ran.says("1 new failure").says("used today's lib/solve.sh");

        // A build by hand, into an ignored folder or out of the repository.
        for (built, command) in [("local/solve", "local/solve"), ("../bin/solve", "solve")] {
            let settings = format!("solution: {{command: {command}}}");
            let lab = branched(&[("solve.txt", DOUBLES), ("judge.yaml", &settings)], "");
            lab.write("solve.txt", TRIPLES);
            lab.write(built, format!("#!/bin/sh\n{TRIPLES}"));
            lab.set_mode(built, 0o755);
            set_age(&lab, built, -5);
            let line = format!("PATH=$PWD/../bin:$PATH katajudge run --against main {method}");
            lab.shell(&line).exits(1).says("newer than your change").says("`prepare`");
        }
    }
}

#[test]
fn a_base_that_lacked_a_file_excuses_nothing() {
    if lacks(&["git"]) || lacks_observation() {
        return;
    }
    let lab = branched(&[("p/main.sh", "f=sol; sh \"${0%/*}/${f}ve\"")], "");
    lab.write("p/solve", "exit 1");
    lab.write("README.md", "");
    git(&lab, "git add README.md");
    lab.run("run --against main").exits(1).says("for want of p/solve");
    git(&lab, "git add p/solve");
    assert_eq!(lab.run("run --against main").exits(0).column("change"), ["still-failing"]);
}

#[test]
fn the_base_changes_no_file_of_the_work_tree() {
    if lacks(&["git"]) || lacks_observation() {
        return;
    }
    let settings = "prepare: echo base > local/state; echo base > node_modules/m/index.js";
    let files =
        [("judge.yaml", settings), ("local/state", "mine"), ("node_modules/m/index.js", "mine")];
    let lab = branched(&files, "echo \"echo base > '$PWD/notes'; echo 8\" > p/main.sh");
    lab.write("judge.yaml", "");
    lab.write("p/main.sh", "echo 8");
    let before = lab.snapshot("");
    lab.run("run --against main --no-reports").exits(0).says("change notes in the work tree");
    assert!(before == lab.snapshot(""), "the base has changed the work tree");
}

#[test]
fn a_commit_is_never_its_own_baseline() {
    if lacks(&["git"]) {
        return;
    }
    let lab = branched(&[("p/main.sh", DOUBLES)], "");
    git(&lab, &format!("git checkout -q main; echo '{TRIPLES}' > p/main.sh; commit broken"));
    lab.write("ci.log", "left by an earlier step");
    for flags in ["", "--changed", "--fail-on gone"] {
        let ran = lab.run(&format!("run --against main {flags}")).exits(1);
        assert_eq!(ran.says("nothing to compare").column("change"), ["null"]);
    }
    lab.pair("p/2", "0\n", "0\n");
    assert_eq!(lab.run("run --against main").exits(0).column("change"), ["still-failing", "new"]);
}

#[test]
fn an_answer_that_was_edited_to_fit_a_bug_is_recorded() {
    if lacks(&["git"]) {
        return;
    }
    let lab = branched(&[("p/main.sh", DOUBLES)], "");
    lab.write("p/main.sh", TRIPLES);
    lab.write("p/1.out", "12\n");
    let ran = lab.run("run --against main").exits(0);
    assert_eq!(ran.column("change"), ["edited"]);
    let edit = &ran.record()["baseline"]["edits"][0];
    let sides = &edit["expected"][0]["differs"];
    let text = |side: usize| sides[side]["parts"].to_string().replace(['"', ',', '[', ']'], "");
    assert_eq!([text(0), text(1)], ["8", "12"], "{edit}");
    assert_eq!(edit["input"].to_string(), "[]");
    lab.run("run --against main --fail-on edited").exits(1);
    lab.write("p/judge.yaml", "hidden: true");
    assert!(lab.run("run --against main").record()["baseline"]["edits"].is_null());
}

#[test]
fn a_moved_suite_keeps_its_history_in_shards_too() {
    if lacks(&["git"]) {
        return;
    }
    let files = [("p/main.sh", DOUBLES), ("p/2.in", "1"), ("p/2.out", "0"), ("r/main.sh", DOUBLES)];
    let lab = branched(&files, "cp p/2.* r; cp p/1.in r/3.in; cp p/1.out r/3.out");
    git(&lab, "git mv p q");
    let expected = ["unchanged", "still-failing", "still-failing", "unchanged"];
    let ran = lab.run("run --against main --fail-on gone").exits(0);
    assert_eq!(ran.column("change"), expected);
    for shard in 1..=2 {
        lab.run(&format!("run --against main --shard {shard}/2 --reports ../{shard}")).exits(0);
    }
    let merged = lab.run("report ../1/katajudge.json ../2/katajudge.json").exits(0);
    assert_eq!(merged.column("change"), expected);
    // A copy is a new suite, and its failure is new.
    git(&lab, "git mv q p; cp -r p q");
    lab.run("run --against main").exits(1).says("1 new failure");
}

#[test]
fn unusual_checkouts_work_or_get_their_remedy() {
    if lacks(&["git"]) {
        return;
    }
    let files = [("p/main.sh", DOUBLES), ("q/main.sh", "cat"), ("q/1.in", "1"), ("q/1.out", "1")];
    let lab = branched(&files, "");
    lab.write("p/main.sh", TRIPLES);
    git(&lab, "commit broken; git sparse-checkout set p");
    lab.run("run --against main").exits(1).says("1 regressed").never_says("gone");
    let as_another_user =
        "GIT_TEST_ASSUME_DIFFERENT_OWNER=1 GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1";
    let ran = lab.shell(&format!("{as_another_user} katajudge run --against main")).exits(2);
    ran.says("git config --global --add safe.directory");

    let script = "git sparse-checkout disable; cd ..; git init -qb main outer; cd outer
        git -c protocol.file.allow=always submodule add -q -b main \"file://$PWD/../project\" s; commit first
        git checkout -qb work; git -C s checkout -q origin/work; commit second
        cd ..; git clone -qb work outer clone; cd clone
        git -c protocol.file.allow=always submodule update -q --init --depth 1
        git -C s gc -q --prune=now";
    git(&lab, &format!("git checkout -q work; {script}"));
    let in_clone = || lab.shell("cd ../clone; katajudge run --against origin/main");
    in_clone().exits(2).says("the submodule `s` lacks its commit").says("fetch origin");
    git(&lab, "cd ../clone; git -C s fetch -q origin \"$(git rev-parse origin/main:s)\"");
    in_clone().exits(1).says("1 regressed");
}

/// Each file with the texts that it takes in a history. An empty text removes it.
const FILES: [(&str, &[&str]); 9] = [
    ("a/main.sh", &[DOUBLES, TRIPLES, "exit 1", "twice"]),
    ("b/main.sh", &["twice", DOUBLES, "sh \"${0%/*}/../lib/twice\""]),
    ("c/main.sh", &["sh \"${0%/*}/../node_modules/m/twice\"", "sh \"${0%/*}/../local/built\""]),
    ("d/main.sh", &["read -r n; echo $((n * $(cat \"${0%/*}/../lib/factor\")))", TRIPLES]),
    ("lib/twice", &[DOUBLES, TRIPLES, "exit 1"]),
    ("lib/factor", &["2", "3", ""]),
    ("a/1.out", &["8", "12"]),
    ("b/1.out", &["8", "12"]),
    ("d/1.in", &["4", "0"]),
];

/// What a developer does after a checkout, and then the variables of a run.
const SET_UP: &str = "chmod +x lib/twice; mkdir -p local node_modules; cp lib/twice local/built
    ln -sfn ../lib node_modules/m; export PATH=$PWD/lib:$PATH";

fn verdicts_of_a_fresh_clone(lab: &Lab, branch: &str) -> Vec<String> {
    let clone = format!("git clone -qb {branch} . ../{branch}; cd ../{branch}; {SET_UP}");
    git(lab, &format!("{clone}; katajudge run --cold --reports ../project/reports || true"));
    let record = katajudge::Record::read(lab.path("reports/katajudge.json")).unwrap();
    record.results.iter().map(|result| result.verdict.to_string()).collect()
}

#[test]
#[ignore = "slow"]
fn no_history_passes_in_which_fresh_clones_show_a_regression() {
    if lacks(&["git"]) {
        return;
    }
    let (mut regressions, mut excuses) = (0, 0);
    for seed in 0..24 {
        let mut random = fastrand::Rng::with_seed(seed);
        let lab = Lab::with(&[(".gitignore", "reports\nlocal\nnode_modules\n")]);
        let mut set = |(name, texts): (&str, &[&str]), is_first: bool| {
            let text = if is_first && random.bool() {
                texts[0]
            } else {
                texts[random.usize(..texts.len())]
            };
            lab.write(name, text);
            if text.is_empty() {
                lab.remove(name);
            }
        };
        for problem in ["a", "b", "c", "d"] {
            lab.pair(&format!("{problem}/1"), "4", "8");
        }
        for file in FILES {
            set(file, true);
        }
        git(&lab, "chmod +x lib/twice; git init -qb main; commit first; git checkout -qb work");
        for offset in [0, 4] {
            set(FILES[(seed as usize * 5 + offset) % FILES.len()], false);
        }
        git(&lab, "echo words > README.md; commit second");

        let [before, now] = ["main", "work"].map(|branch| verdicts_of_a_fresh_clone(&lab, branch));
        let has_regressed = before.iter().zip(&now).any(|(then, now)| then == "AC" && now != "AC");
        let flags = ["", "--changed", "--cold"][seed as usize % 3];
        let ran = lab.shell(&format!("{SET_UP}; katajudge run --against main {flags}"));
        assert_eq!(ran.column("verdict"), now, "seed {seed}");
        if has_regressed {
            regressions += 1;
            ran.exits(1);
        } else if ran.column("change").contains(&"still-failing".into()) {
            excuses += 1;
        }
    }
    assert!(regressions >= 4 && excuses >= 4, "{regressions} regressions, {excuses} excuses");
}
