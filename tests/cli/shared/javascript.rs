//! JavaScript and TypeScript, as functions and as CodinGame's programs.

use rustix::process::Signal;

use super::{Alone, Deed, PASSED, Shared, Subject, logged};
use crate::support::{Lab, lacks, lacks_observation, wait_until};

const BRANCH: &str = "case NUMBER: { DEED; break; }";
const FUNCTION: &str = "let calls = 0;
// The process of a comment is no trap.
function solve(deed) {
  switch (deed) { DEEDS }
  return ++calls + (globalThis.left ?? 0) + ([].left ?? 0) + ({}.left ?? 0);
}";
const PROGRAM: &str = "let calls = 0;
switch (Number(readline())) { DEEDS }
console.log(++calls + (globalThis.left ?? 0) + ([].left ?? 0) + ({}.left ?? 0));";

const DEEDS: &[Deed] = &[
    ("", Shared),
    ("calls -= globalThis.left = 5", Shared),
    ("calls -= Array.prototype.left = 7", Shared),
    ("Math.max = () => 3; console.error({a: [1]}); printErr('x')", Shared),
    ("calls += Math.max(0, -1); const down = (n) => n && down(n - 1); down(20000)", Shared),
    ("calls += [] instanceof Array && readline() === null ? 0 : 1", Shared),
    ("calls++", Alone("WA")),
    ("null.x", Alone("RE")),
    ("calls -= 2 * (Object.prototype.left = 1) + 1", Alone("AC")),
    ("String.prototype.trimEnd = null", Alone("AC")),
    ("setTimeout(() => {}, 1)", Alone("AC")),
    ("try { globalThis['pro' + 'cess'].exit(3) } catch {}", Alone("RE")),
    ("calls += eval('typeof Buf' + 'fer') === 'undefined' ? 0 : 1", Alone("WA")),
    ("Math.random()", Alone("AC")),
    ("const down = (n) => down(n + 1) + 1; down(0)", Alone("MLE")),
    ("for (const all = []; all.length < 99; ) all.push(new Uint8Array(1e7).fill(1))", Alone("MLE")),
    ("new Uint8Array(8e7).fill(1)", Alone("AC")),
    ("for (;;);", Alone("TLE")),
];

/// What happens after the last line fails only a program.
const DEEDS_OF_PROGRAMS: &[Deed] = &[
    ("", Shared),
    ("calls -= globalThis.left = 5", Shared),
    ("calls -= Array.prototype.left = 7; console.error([1])", Shared),
    ("calls += require.main === module && this === exports ? 0 : 1", Shared),
    ("Promise.resolve().then(() => print(2))", Alone("WA")),
    ("Promise.reject(new Error('late'))", Alone("RE")),
    ("setTimeout(() => print(2), 1)", Alone("WA")),
    ("import('node:os').then(() => print(2), () => {})", Alone("WA")),
    (
        "new Function('return imp' + 'ort(`node:os`)')().catch(() => {}).then(() => print(2))",
        Alone("WA"),
    ),
    ("const load = require; load('node:os')", Alone("AC")),
    ("Promise.resolve().then(() => { for (;;); })", Alone("TLE")),
];

const PROGRAM_WITH_FS: &str = "const fs = require('fs');
let calls = 0;
switch (Number(fs.readFileSync('/dev/stdin', 'utf8'))) { DEEDS }
console.log(++calls + (fs.readFileSync.left ?? 0));";

const DEEDS_WITH_FS: &[Deed] = &[
    ("", Shared),
    ("calls -= fs.readFileSync.left = 5", Shared),
    ("calls += require('node:fs') === fs ? 0 : 1", Shared),
    ("calls += fs.readFileSync('/dev/stdin', 'utf8') === '' ? 0 : 1", Alone("WA")),
    ("calls += readline() === null ? 0 : 1", Alone("WA")),
    ("fs.readFileSync('absent.txt')", Alone("RE")),
    ("fs.writeSync(1, '2')", Alone("WA")),
];

#[test]
#[ignore = "slow"]
fn javascript_functions_agree_with_cold() {
    if !lacks(&["node"]) {
        let (file, frame) = ("solution.js", FUNCTION);
        Subject { file, frame, branch: BRANCH, is_function: true, deeds: DEEDS }
            .agrees_with_cold(1);
    }
}

#[test]
#[ignore = "slow"]
fn javascript_programs_agree_with_cold() {
    if !lacks(&["node"]) {
        let (file, frame, deeds) = ("main.js", PROGRAM, DEEDS_OF_PROGRAMS);
        Subject { file, frame, branch: BRANCH, is_function: false, deeds }.agrees_with_cold(2);
    }
}

#[test]
#[ignore = "slow"]
fn programs_that_read_stdin_through_fs_agree_with_cold() {
    if lacks(&["node"]) {
        return;
    }
    let (file, frame, deeds) = ("main.js", PROGRAM_WITH_FS, DEEDS_WITH_FS);
    Subject { file, frame, branch: BRANCH, is_function: false, deeds }.agrees_with_cold(4);

    for (read, verdicts, shared) in [
        ("readFileSync(0).toString()", "AC AC AC", 3),
        ("readFileSync(0, {encoding: 'utf8'})", "AC AC AC", 0),
        ("readFileSync(0).toString('hex')", "WA WA WA", 0),
    ] {
        let lab = echo(&format!("console.log(require('node:fs').{read}.trim())"));
        logged(&lab, "run -t 60s").gives(verdicts).says_times(shared, PASSED);
    }
}

#[test]
#[ignore = "slow"]
fn typescript_and_es_modules_agree_with_cold() {
    if lacks(&["node", "esbuild"]) {
        return;
    }
    let exported = FUNCTION.replace("function solve", "export function solve");
    let deeds = &[DEEDS[0], DEEDS[1], DEEDS[2], DEEDS[6], DEEDS[11]];
    for (file, frame, is_function) in [
        ("solution.ts", &*exported, true),
        ("main.ts", PROGRAM, false),
        ("solution.js", &exported, true),
    ] {
        Subject { file, frame, branch: BRANCH, is_function, deeds }.agrees_with_cold(3);
    }
}

fn echo(source: &str) -> Lab {
    Lab::with(&[("p/main.js", source), ("p/cases.yaml", &"- {input: a, expected: a}\n".repeat(3))])
}

#[test]
fn what_a_shared_process_read_is_an_input() {
    if lacks(&["node"]) || lacks_observation() {
        return;
    }
    let lab = echo("line = readline(); print(line)");
    logged(&lab, "run -t 60s").gives("AC AC AC").says_times(3, PASSED);
    logged(&lab, "run -t 60s --changed").gives("AC AC AC").never_says(PASSED);
    // An ES module may not assign to a name that it has not declared.
    lab.write("package.json", r#"{"type": "module"}"#);
    lab.run("run -t 60s --changed").gives("RE RE RE");
}

#[test]
fn a_limit_that_the_start_alone_passes_still_fails_the_case() {
    if !lacks(&["node"]) {
        let lab = echo("print(readline())");
        lab.run("run -t 5ms").gives("TLE TLE TLE");
        lab.run("run -m 16MB").gives("MLE MLE MLE");
        logged(&lab, "run --repeat 2").gives("AC AC AC").never_says(PASSED);
    }
}

#[test]
fn only_the_settings_can_force_colours() {
    if lacks(&["node"]) {
        return;
    }
    let case = "- {input: '1', expected: '1'}";
    let lab = Lab::with(&[("main.js", "console.log(Number(readline()))"), ("cases.yaml", case)]);
    for line in ["run", "run --cold"] {
        lab.finish(lab.command(line).env("FORCE_COLOR", "1")).gives("AC");
    }
    lab.write("judge.yaml", "env: {FORCE_COLOR: '1'}");
    lab.run("run").gives("WA");
}

#[test]
fn memory_does_not_grow_with_the_cases() {
    if lacks(&["node"]) {
        return;
    }
    let lab = echo("globalThis.kept = Array(1e5).fill(0.5); print(readline())");
    let peak = |line: &str| {
        let figures = lab.run(line).exits(0).column("memory_kib");
        figures.iter().map(|figure| figure.parse::<u64>().unwrap()).max().unwrap()
    };
    let cold = peak("run -t 60s --cold");
    lab.write("p/cases.yaml", "- {input: a, expected: a}\n".repeat(150));
    let shared = peak("run -t 60s -j 1");
    assert!(shared < 2 * cold, "{shared} KiB against {cold} KiB");
}

#[test]
fn a_killed_judge_leaves_no_shared_process() {
    if lacks(&["node"]) {
        return;
    }
    let lab = echo("readline(); for (const end = Date.now() + 60000; Date.now() < end; );");
    let running = lab.start("run -j 1 -t 300s");
    let is_there = || lab.survivors().iter().any(|line| line.contains("shared.cjs"));
    wait_until("the shared process has started", is_there);
    running.signal(Signal::KILL);
    wait_until("every process has ended", || lab.survivors().is_empty());
}
