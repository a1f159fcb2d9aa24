//! What users stored and wrote for a release means the same in every later one.
//!
//! The records in each fixture were written by the release in its name. Never write them again.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use katajudge::{CaseResult, Error, Record, Verdict};
use serde_json::Value;

use crate::support::{Lab, lacks};

const FIRST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/release-34e3aef");
const SECOND: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/release-914499b");
const STABLE_FIELDS: [&str; 9] =
    ["suite", "case", "solution", "verdict", "file", "line", "digest", "expect", "points"];

fn copy_of(fixture: &str) -> Lab {
    let lab = Lab::with(&[]);
    lab.shell(&format!("cp -r '{fixture}/.' ..")).exits(0);
    lab
}

fn stable_parts(record: &Value) -> Vec<String> {
    let results = record["results"].as_array().unwrap().iter();
    let results =
        results.map(|result| STABLE_FIELDS.map(|field| result[field].to_string()).join(" "));
    let of_the_run = [&record["selection"]["digest"], &record["scores"]];
    results.chain(of_the_run.map(Value::to_string)).collect()
}

#[test]
#[ignore = "slow"]
fn each_releases_command_lines_give_its_exit_codes_and_its_records() {
    if lacks(&["python3", "node"]) {
        return;
    }
    for fixture in [FIRST, SECOND] {
        repeat_the_runs(&copy_of(fixture));
    }
}

fn repeat_the_runs(lab: &Lab) {
    for line in lab.read("../runs.txt").lines() {
        let [name, code, arguments] = Vec::from_iter(line.splitn(3, ' '))[..] else {
            panic!("{line}")
        };
        let then: Value =
            serde_json::from_str(&lab.read(&format!("../records/{name}.json"))).unwrap();
        let now = lab.run(arguments).exits(code.parse().unwrap()).record();
        assert_eq!(stable_parts(&now), stable_parts(&then), "{arguments}");
    }
}

#[test]
#[ignore = "slow"]
fn its_baseline_excuses_what_failed_then_and_nothing_else() {
    if lacks(&["python3", "node"]) {
        return;
    }
    let lab = copy_of(FIRST);
    let line = "run --skip-incomplete --baseline ../records/all.json";
    let mut changes = lab.run(line).exits(0).column("change");
    changes.retain(|change| !["unchanged", "still-failing"].contains(&&**change));
    assert_eq!(changes, [""; 0]);
    let ran = lab.run(&format!("{line} --changed")).exits(0);
    assert!(!ran.column("reused").contains(&"true".into()));
    lab.write("sum/tests/1.in", "20 23\n");
    lab.run(line).exits(1).says("expected 42, got 43");
}

#[test]
#[ignore = "slow"]
fn the_second_releases_records_serve_as_baseline_shards_and_history() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = copy_of(SECOND);
    let line = "run --baseline ../records/all.json --fail-on gone,edited";
    let mut changes = lab.run(line).exits(0).column("change");
    changes.retain(|change| !["unchanged", "still-failing"].contains(&&**change));
    assert_eq!(changes, [""; 0]);
    let merged =
        lab.run("report ../records/first-shard.json ../records/second-shard.json").exits(0);
    assert_eq!(merged.record()["scores"], lab.run("run command points").record()["scores"]);
    lab.run("history ../records/all.json").says("functions/cases.yaml/known");
    lab.run("report ../records/class.json").says("second");
    lab.write("points/main.sh", "echo 2");
    lab.run(line).exits(1).says("3 regressed");
}

#[test]
fn a_program_written_against_its_library_compiles_and_reads_the_same() {
    let _: fn() -> ExitCode = katajudge::main;
    let read: Result<Record, Error> = Record::read(Path::new(FIRST).join("records/all.json"));
    let Record { format: 1_u32, complete: true, errors, results, .. } = read.unwrap() else {
        panic!("not a whole record of format 1");
    };
    assert_eq!(errors, Vec::<Error>::new());
    let failure: &CaseResult = results.iter().find(|result| result.case == "known").unwrap();
    let CaseResult { suite, solution, file, case, digest, message, .. } = failure.clone();
    let names: [Arc<str>; 3] = [suite, solution, file];
    assert_eq!(names, ["sum/cases.yaml", "sum/main.sh", "sum/cases.yaml"].map(Arc::from));
    let _: (String, String, Option<String>, Option<Verdict>) =
        (case, digest, message, failure.expect);
    let _: (u32, f64, f64, u64) =
        (failure.line, failure.cpu_ms, failure.wall_ms, failure.memory_kib);
    assert!(failure.is_failure() && failure.verdict == Verdict::WrongAnswer);

    use Verdict::*;
    let limits = [TimeLimit, MemoryLimit, OutputLimit];
    let others = [Accepted, WrongAnswer, RuntimeError, CompileError, JudgeError, Skipped];
    let codes = Vec::from_iter(limits.iter().chain(&others).map(Verdict::to_string));
    assert_eq!(codes.join(" "), "TLE MLE OLE AC WA RE CE JE SKIP");

    let problem = Record::read("absent.json").unwrap_err();
    let _: (&Option<u32>, &String) = (&problem.line, &problem.message);
    assert_eq!(problem.file.as_deref(), Some("absent.json"));
    let boxed: Box<dyn std::error::Error + Send + Sync> = problem.into();
    assert!(boxed.to_string().starts_with("absent.json: "));
}
