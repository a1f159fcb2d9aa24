//! After any edits, a used cache, `--changed` and a watch give the verdicts of a run from nothing.

use std::collections::BTreeSet;
use std::fs::File;
use std::time::{Duration, UNIX_EPOCH};

use rustix::process::Signal;

use crate::support::{Lab, lacks, wait_until};

const ABSENT: &str = "(absent)";

/// Each file with the texts that it takes in turn. With the first of each, every case passes.
const FILES: [(&str, &[&str]); 19] = [
    (
        "c/main.c",
        &[
            "#include \"n.h\"\nint printf(const char *, ...);\nint main() { printf(\"%d\", N * M); }",
            "#include \"n.h\"\nint printf(const char *, ...);\nint main() { printf(\"%d\", N + M); }",
            "#include \"n.h\"\nint main() { return }",
        ],
    ),
    ("c/n.h", &[ABSENT, "#define N 2", "#define N 1"]),
    ("include/n.h", &["#include \"deep.h\"", "#define N 3", ABSENT]),
    ("include/deep.h", &["#define N 1", "#define N 2", ABSENT]),
    (
        "c/judge.yaml",
        &[
            "languages: {c: {build: 'gcc -I../include -DM=1 -o {binary} {source}'}}",
            "languages: {c: {build: 'gcc -I../include -DM=2 -o {binary} {source}'}}",
        ],
    ),
    ("c/a.yaml", &["expected: 1", "expected: 2", "{expected: 2, checker: ../tools/check.sh}"]),
    (
        "python/main.py",
        &[
            "import helper\nprint(helper.n(input()))",
            "import helper\nprint(helper.n(input()) + .0)",
        ],
    ),
    (
        "python/helper.py",
        &[
            "n = int",
            "n = len",
            "def n(_): return int(open(__file__[:-9] + 'ta' + 'ble').read())",
            ABSENT,
        ],
    ),
    // Python finds this package before `helper.py`.
    ("python/helper/__init__.py", &[ABSENT, "n = len", "n = int"]),
    ("python/table", &["7", "8"]),
    ("python/1.in", &["7\n", "8\n"]),
    ("python/1.out", &["7\n", "8\n"]),
    ("python/judge.yaml", &[ABSENT, "tolerance: 0.5", "checker: ../tools/check.sh"]),
    ("shell/a.yaml", &["{solution: {command: sh run.sh}, cases: [expected: 1]}"]),
    ("shell/name", &["n", "m"]),
    ("shell/override", &[ABSENT, "2", "1"]),
    ("tools/m", &["2", "1", ABSENT]),
    ("tools/n", &["1", "2"]),
    ("tools/check.sh", &["exit 0", "exit 1"]),
];

/// An edit often keeps the size, and always the time, so neither can stand for the content.
fn set(lab: &Lab, name: &str, text: &str) {
    lab.write(name, text);
    let file = File::options().write(true).open(lab.path(name)).unwrap();
    file.set_modified(UNIX_EPOCH + Duration::from_secs(1_700_000_000)).unwrap();
    if text == ABSENT {
        lab.remove(name);
    }
}

/// A project in its passing state, and a seeded series of edits to it.
struct Editor {
    lab: Lab,
    /// Every text but the first of each file, in a random order.
    to_come: Vec<Edit>,
    edits: Vec<Edit>,
}

/// The number of a file, with the number of its text.
type Edit = (usize, usize);

impl Editor {
    fn new(seed: u64) -> Self {
        let command = "cat override 2>/dev/null || cat \"../tools/$(cat name)\"";
        let lab = Lab::with(&[("shell/run.sh", command), ("judge.yaml", "")]);
        for (name, texts) in FILES {
            set(&lab, name, texts[0]);
        }
        let mut to_come = Vec::new();
        for (file, (_, texts)) in FILES.iter().enumerate() {
            to_come.extend((1..texts.len()).map(|text| (file, text)));
        }
        fastrand::Rng::with_seed(seed).shuffle(&mut to_come);
        Self { lab, to_come, edits: Vec::new() }
    }

    /// Makes a new edit, and undoes an old one. That keeps the project near its passing state,
    /// where reuse happens.
    fn edit(&mut self) {
        let mut undone = 0;
        if let Some(old) = self.edits.len().checked_sub(5) {
            undone = self.edits[old].0;
        }
        for (file, text) in [(undone, 0), self.to_come.pop().unwrap()] {
            set(&self.lab, FILES[file].0, FILES[file].1[text]);
            self.edits.push((file, text));
        }
    }

    /// The verdicts of a run with no shortcut, no record and an empty cache.
    fn verdicts_from_nothing(&self) -> Verdicts {
        let mut command = self.lab.command("run --cold --reports ../fresh");
        let cache = self.lab.outside(&format!("empty-{}", self.edits.len()));
        self.lab.finish(command.env("KATAJUDGE_CACHE_DIR", cache));
        verdicts_in(&self.lab, "../fresh/katajudge.json")
    }
}

/// Each suite's name and verdict.
type Verdicts = Vec<(String, String)>;

fn verdicts_in(lab: &Lab, record: &str) -> Verdicts {
    let record: serde_json::Value = serde_json::from_str(&lab.read(record)).unwrap();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let results = record["results"].as_array().unwrap().iter();
    results.map(|result| (text(&result["suite"]), text(&result["verdict"]))).collect()
}

/// The variable that chooses each method: observation where the kernel has it, and the fallback.
const METHODS: [&str; 2] = ["", "KATAJUDGE_BACKEND=posix"];
const RECORD: &str = "reports/katajudge.json";

#[test]
#[ignore = "slow"]
fn what_is_kept_between_runs_never_changes_a_verdict() {
    if lacks(&["gcc", "python3"]) {
        return;
    }
    let mut seen = BTreeSet::new();
    for (seed, method) in (1..).zip(METHODS) {
        let mut editor = Editor::new(seed);
        let run = |lab: &Lab, flags: &str| lab.shell(&format!("{method} katajudge run {flags}"));
        run(&editor.lab, "").exits(0).gives("AC AC AC");
        let mut reused = BTreeSet::new();
        while !editor.to_come.is_empty() {
            editor.edit();
            let (lab, edits) = (&editor.lab, &editor.edits);
            let expected = editor.verdicts_from_nothing();
            run(lab, "--reports ../cached");
            let cached = verdicts_in(lab, "../cached/katajudge.json");
            assert_eq!(cached, expected, "a used cache, seed {seed}: {edits:?}");
            let changed = run(lab, "--changed");
            assert_eq!(verdicts_in(lab, RECORD), expected, "--changed, seed {seed}: {edits:?}");
            seen.extend(changed.column("verdict"));
            let marks = changed.column("suite").into_iter().zip(changed.column("reused"));
            reused.extend(marks.filter(|(_, mark)| mark == "true").map(|(suite, _)| suite));
        }
        assert_eq!(reused.len(), 3, "with seed {seed}, only {reused:?} were ever reused");
    }
    assert_eq!(Vec::from_iter(seen), ["AC", "CE", "RE", "WA"]);
}

#[test]
#[ignore = "slow"]
fn a_watch_comes_to_the_verdicts_of_a_fresh_run() {
    if lacks(&["gcc", "python3"]) {
        return;
    }
    for (seed, flags) in [(3, ""), (4, "--cold")] {
        let mut editor = Editor::new(seed);
        let mut watch = editor.lab.start(&format!("run --watch {flags}"));
        watch.read_until("watching:");
        let mut outcomes = BTreeSet::new();
        for _ in 0..editor.to_come.len() / 2 {
            editor.edit();
            let expected = editor.verdicts_from_nothing();
            let what = format!("the watch gives {expected:?}, seed {seed}: {:?}", editor.edits);
            wait_until(&what, || verdicts_in(&editor.lab, RECORD) == expected);
            outcomes.insert(expected);
        }
        assert!(outcomes.len() > 3, "the edits of seed {seed} change too few verdicts");
        watch.signal(Signal::INT).exits(130);
    }
}
