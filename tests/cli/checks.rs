//! Cases that are code: `check`.

use crate::support::{Lab, lacks, lacks_sandbox};

const CURRIED: &str = "- check:
    python: assert add(1)(2) == 3
    javascript: assert.equal(add(1)(2), 3)
    ruby: assert_equal 3, add(1).(2)
";

#[test]
fn a_class_called_solution_gets_no_imports_that_no_setting_asked_for() {
    if lacks(&["python3"]) {
        return;
    }
    let solution = "class Solution:\n    def root(self, n): return math.isqrt(n)";
    let lab = Lab::with(&[
        ("cases.yaml", "- check: assert Solution().root(9) == 3"),
        ("main.py", solution),
    ]);
    lab.run("run").exits(1).says("name 'math' is not defined");
    lab.run("run --site leetcode").exits(0).gives("AC");
}

#[test]
fn a_check_sees_the_solutions_names_in_each_language() {
    if lacks(&["node", "esbuild", "ruby"]) {
        return;
    }
    let lab = Lab::with(&[("cases.yaml", CURRIED)]);
    let write_all = |sign: &str| {
        lab.write("main.js", format!("const add = (a) => (b) => a {sign} b;"));
        lab.write("main.py", format!("add = lambda a: lambda b: a {sign} b"));
        lab.write("main.rb", format!("def add(a) = ->(b) {{ a {sign} b }}"));
        lab.write("main.ts", format!("const add = (a: number) => (b: number) => a {sign} b;"));
    };
    write_all("+");
    lab.run("run").gives("AC AC AC AC");
    if !lacks_sandbox() {
        lab.run("run --sandbox").gives("AC AC AC AC");
    }
    write_all("*");
    let ran = lab.run("run -v").gives("WA WA WA WA");
    assert_eq!(ran.column("message"), ["2 should equal 3"; 4]);
    ran.says("line 1: assert add(1)(2) == 3")
        .says("line 1: assert.equal(add(1)(2), 3)")
        .says("line 1: assert_equal 3, add(1).(2)");
}

#[test]
#[ignore = "slow"]
fn a_solution_that_exits_or_swallows_the_assertion_does_not_pass() {
    if lacks(&["node", "ruby"]) {
        return;
    }
    let cases = "- check:
    python: |
      def each(n):
          assert n == 8
      assert visit(each) is None
    javascript: visit((n) => assert.equal(n, 8)); assert.ok(true)
    ruby: visit { |n| assert_equal 8, n }; assert true
";
    for (name, source, verdict) in [
        ("a.py", "def visit(f): f(8)", "AC"),
        ("a.py", "def visit(f):\n  try: f(7)\n  except BaseException: pass", "WA"),
        ("a.py", "import sys\ndef visit(f): sys.exit(0)", "RE"),
        ("a.py", "import os\nos._exit(0)", "RE"),
        ("a.py", "def visit(f): assert False", "RE"),
        ("a.js", "const visit = (f) => f(8);", "AC"),
        ("a.js", "function visit(f) { try { f(7); } catch {} }", "WA"),
        ("a.js", "const visit = (f) => setTimeout(f, 20, 7);", "WA"),
        ("a.js", "require('assert').equal = () => {}; const visit = (f) => f(7);", "WA"),
        ("a.js", "const assert = { equal() {}, ok() {} }, visit = (f) => f(7);", "WA"),
        ("a.js", "const visit = () => process.exit(0);", "RE"),
        ("a.rb", "def visit = yield(8)", "AC"),
        ("a.rb", "def visit\n  yield 7\nrescue Exception\nend", "WA"),
        ("a.rb", "def visit = exit(0)", "RE"),
    ] {
        let lab = Lab::with(&[("cases.yaml", cases), (name, source)]);
        assert_eq!(lab.run("run").column("verdict"), [verdict], "{source}");
    }
}

#[test]
fn a_check_that_cannot_judge_is_the_judges_error() {
    let cases = "- check: twice(4) == 8\n- check: assert (\n- check: {ruby: assert true}\n\
        - {check: assert True, entry: program}\n- check: assert twice(4) == 8\n";
    let lab = Lab::with(&[("cases.yaml", cases), ("main.py", "twice = lambda n: 2 * n")]);
    lab.run("run")
        .gives("JE JE JE JE AC")
        .says("no assertion was made")
        .says("does not compile")
        .says("add `python: …`")
        .says("drop `entry: program`");
    lab.run("run -- true").gives("JE JE JE JE JE");
    lab.run("bless --overwrite").exits(0);
    assert_eq!(lab.read("cases.yaml"), cases);
}

#[test]
fn python_gives_a_check_the_verdict_of_a_plain_run() {
    let cases = "- check: assert root(4) == 2\n- check: assert ListNode(1)\n\
        - check: import re; assert re.match(PATTERN, 'abab')\n\
        - check: import unittest; unittest.TestCase().assertEqual(PATTERN, '')\n";
    let source = "PATTERN = '^(ab)+$'\ndef root(n): return math.sqrt(n)";
    let lab = Lab::with(&[("cases.yaml", cases), ("main.py", source)]);
    lab.run("run").gives("RE RE AC WA").says("name 'math' is not defined");
    lab.run("run --cold --flags python=-O").gives("RE RE AC WA");
    lab.run("run --site leetcode").gives("AC AC AC WA");
}

#[test]
fn a_check_in_typescript_may_have_types_and_await() {
    if lacks(&["node", "esbuild"]) {
        return;
    }
    let cases = "- check: |\n    type N = number;\n\n    const n: N = await twice(4);\n    \
        assert.deepStrictEqual([n], [9]);\n";
    let source = "export async function twice(n: number) { return 2 * n; }";
    Lab::with(&[("cases.yaml", cases), ("main.ts", source)])
        .run("run")
        .gives("WA")
        .says("line 4: assert.deepStrictEqual([n], [9]);");
}

#[test]
fn a_bad_check_is_refused_with_its_place() {
    for (case, message) in [
        ("{check: assert 1, args: [1]}", "`args` does not go with `check`"),
        ("{check: }", "a check needs code"),
        ("{check: [assert 1]}", "a check needs code"),
        ("{check: {java: assert x}}", "written in one of Python"),
        ("{check: {py: assert 1, python: assert 2}}", "is repeated"),
    ] {
        Lab::with(&[("cases.yaml", &format!("cases: [{case}]")), ("main.py", "")])
            .run("run")
            .exits(2)
            .says("cases.yaml:1")
            .says(message);
    }
}
