//! JavaScript and TypeScript, as functions and as CodinGame's programs.

use crate::support::{Lab, Ran, assert_table, lacks, lacks_sandbox};

const NODE: &[&str] = &["node"];
const ESBUILD: &[&str] = &["node", "esbuild"];

fn judge(name: &str, source: &str, cases: &str) -> Ran {
    Lab::with(&[(name, source), ("cases.yaml", cases)]).run("run")
}

/// The first file is the solution.
fn gives_everywhere(files: &[(&str, &str)], cases: &str, verdicts: &str) -> Lab {
    let lab = Lab::with(&[files, &[("cases.yaml", cases)]].concat());
    lab.run(&format!("run -s '{}'", files[0].0)).gives(verdicts);
    if !lacks_sandbox() {
        lab.run(&format!("run --sandbox -s '{}'", files[0].0)).gives(verdicts);
    }
    lab
}

#[test]
#[ignore = "slow"]
fn the_table_in_javascript() {
    if !lacks(NODE) {
        assert_table("solution.js", false);
    }
}

#[test]
#[ignore = "slow"]
fn the_table_in_typescript() {
    if !lacks(ESBUILD) {
        assert_table("solution.ts", false);
    }
}

#[test]
#[ignore = "slow"]
fn an_es_module_imports_its_neighbours() {
    if lacks(NODE) {
        return;
    }
    let library = ("lib.mjs", "export const twice = (n) => 2 * n;");
    let cases = "- {args: [4], returns: 9}\n- {args: [4], returns: 8}";
    for export in ["", "export ", "export default "] {
        let source = format!(
            "import {{ twice }} from './lib.mjs';\n{export}function solve(n) {{ return twice(n) + 1; }}"
        );
        for name in ["main.mjs", "main.js"] {
            gives_everywhere(&[(name, &source), library], cases, "AC WA");
        }
    }
}

#[test]
fn a_missing_module_is_named_and_meets_no_raises() {
    if lacks(NODE) {
        return;
    }
    let raises = "- {args: [], raises: true}";
    for (name, source, cases) in [
        ("main.js", "require('absent-module');", "- {input: 1, expected: 1}"),
        ("main.js", "require('absent-module'); function f() {}", raises),
        ("main.js", "function f() { require('absent-module'); }", raises),
        ("main.mjs", "import 'absent-module'; export function f() {}", raises),
    ] {
        let ran = judge(name, source, cases).gives("RE").never_says(".cjs");
        assert!(ran.column("message")[0].contains("'absent-module'"), "{}", ran.text());
    }
}

#[test]
fn a_syntax_error_is_shown_at_its_line() {
    if lacks(ESBUILD) {
        return;
    }
    let cases = "- {args: [], raises: true}";
    for (name, export, verdict) in
        [("main.js", "", "RE"), ("main.mjs", "export ", "RE"), ("main.ts", "", "CE")]
    {
        let source = format!("{export}function f() {{\n  return 1 +;\n}}");
        judge(name, &source, cases).gives(verdict).says(&format!("{name}:2")).never_says(".cjs");
    }
}

#[test]
#[ignore = "slow"]
fn the_function_that_nothing_else_calls_is_meant() {
    if lacks(NODE) {
        return;
    }
    let right = "function twice(n) { return 2 * n; }";
    for wrong in [
        "function solve(n) { return twice(n) + 1; }",
        "const solve = (n) => `${twice(n)}`; // twice calls solve",
        "class Solution { solve(n) { return n; } }",
        "class Solution { solve = (n) => n; }",
        "class Kata { static solve(n) { return twice(n) + 1; } }",
        "const again = (n) => twice(n);\nclass Kata { solve(n) { return again(n) + 1; } }",
        "function main(n) { return twice(n) + 1; }",
        "function solve(n) { return n; }\nmodule.exports = { solve, alias: solve };",
        "class Heap { static of(n) { return 8; } }\nfunction solve(n) { return twice(Heap.of(n)); }",
    ] {
        judge("main.js", &format!("{right}\n{wrong}"), "- {args: [4], returns: 8}").gives("WA");
    }
    let mentioned = format!("{right}\nfunction other(n) {{ return 'twice' && n; /* twice */ }}");
    judge("main.js", &mentioned, "- {args: [4], returns: 8}").gives("JE").says("twice, other");
}

#[test]
fn own_nodes_win_and_types_may_come_from_the_case() {
    if lacks(NODE) {
        return;
    }
    let own = "class ListNode { constructor(val) { this.val = val; } skip() { return this.next; } }\n\
               const rest = (lists) => lists.map((list) => list.skip());";
    judge("main.js", own, "- {args: [[[1, 2], [3]]], types: ['ListNode[]'], returns: [[2], []]}")
        .gives("AC");
    let shared =
        "function grow() { const leaf = new TreeNode(2); return new TreeNode(1, leaf, leaf); }";
    judge("main.js", shared, "- {args: [], returns: [1, 2, 2]}").gives("AC");
    let spelt = "/** @param {ListNode} head\n@return {ListNode} */ const same = (head) => head;";
    let cases = "- {args: [{val: 1, next: null}], returns: {val: 1, next: null}}\n- {args: [1], raises: true}";
    judge("main.js", spelt, cases).gives("AC JE").says("argument 0 (head)");
}

#[test]
fn each_result_of_a_class_is_taken_when_it_is_returned() {
    if lacks(NODE) {
        return;
    }
    let source = "function Bag() { const all = []; this.put = (n) => (all.push(n), all); }";
    judge(
        "main.js",
        source,
        "- {calls: [Bag, put, put], args: [[], [1], [2]], returns: [null, [1], [1, 2]]}",
    )
    .gives("AC");
}

#[test]
fn only_the_marked_code_is_the_solution() {
    if lacks(ESBUILD) {
        return;
    }
    let source = "require('editor-library');\n// @lc code=begin\nfunction twice(n) { return 2 * n; }\n\
                  // @lc code=end\nfunction main() { twice(readline()); }";
    for name in ["main.js", "main.ts"] {
        judge(name, source, "- {args: [4], returns: 8}").gives("AC");
    }
}

#[test]
fn typescript_refuses_an_argument_of_another_type() {
    if lacks(ESBUILD) {
        return;
    }
    let source = "export const first = <T,>(items: number[], other?: T): number => items[0];";
    let arguments = ["[1]", "['1']", "[null]", "1", "[9007199254740993]"];
    let cases = arguments.map(|argument| format!("- {{args: [{argument}], returns: 1}}\n"));
    judge("main.ts", source, &cases.concat()).gives("AC RE RE RE RE").says("argument 0 (items)");
}

#[test]
fn a_typescript_trace_has_the_sources_own_line() {
    if lacks(ESBUILD) {
        return;
    }
    let source =
        "interface Unused {\n  a: 1;\n}\n\nfunction f(): never {\n  throw new Error('boom');\n}\n";
    judge("main.ts", source, "- {args: [], returns: 1}")
        .gives("RE")
        .says("main.ts:6")
        .never_says(".cjs");
    let program = format!("{source}f();");
    judge("main.ts", &program, "- {input: 1, expected: 1}")
        .gives("RE")
        .says("main.ts:6")
        .never_says(".cjs");
}

#[test]
fn typescript_follows_its_imports_and_their_edits() {
    if lacks(ESBUILD) {
        return;
    }
    let main = "import { scale as other } from './lib.js';\nimport { one } from './more/one';\n\
                function scale(n: number) { return other(n) * one; }";
    let library = "enum Factor { Two = 2 }\nexport const scale = (n: number) => Factor.Two * n;";
    let files =
        [("my main.ts", main), ("lib.ts", library), ("more/one.ts", "export const one = 1;")];
    let lab = gives_everywhere(&files, "- {args: [4], returns: 8}", "AC");
    lab.write("more/one.ts", "export const one = 2;");
    lab.run("run -s 'my main.ts'").gives("WA");
}

#[test]
fn a_typescript_file_is_a_program_only_on_request() {
    if lacks(ESBUILD) {
        return;
    }
    let source = "function other(n: number) { return 0; }\n\
                  if (require.main === module) console.log(2 * JSON.parse(readline())[0]);";
    let cases = "- {args: [4], returns: 0}\n- {args: [4], returns: 8, entry: program}";
    judge("main.ts", source, cases).gives("AC AC");
}

#[test]
#[ignore = "slow"]
fn codingames_globals_are_there_unless_the_file_has_its_own() {
    if lacks(ESBUILD) {
        return;
    }
    let source = "printErr('debug'); putstr(readline().length, ''); print([readline(), readline()], readline());";
    let cases =
        format!("- {{input: \"{}\\n\\nlast\", expected: '70000 ,last null'}}", "é".repeat(70_000));
    for name in ["main.js", "main.mjs", "main.ts"] {
        gives_everywhere(&[(name, source)], &cases, "AC");
    }
    let own = "const readline = require('readline'); function print(n) { console.log(2 * n); }\n\
               readline.createInterface({ input: process.stdin }).on('line', print);";
    for name in ["main.js", "main.ts"] {
        judge(name, own, "- {input: 4, expected: 8}").gives("AC");
    }
}

#[test]
fn readline_does_not_wait_for_more_than_a_line() {
    if lacks(NODE) {
        return;
    }
    let referee =
        "for n in 1 2 3; do echo $n; read -r twice; [ \"$twice\" = $((2 * n)) ] || exit 1; done";
    for start in ["", "process.stdin;"] {
        let bot = format!("{start} for (let turn = 0; turn < 3; turn++) print(2 * readline());");
        let lab = Lab::with(&[
            ("main.js", &bot),
            ("referee.sh", referee),
            ("cases.yaml", "- {input: 1}"),
        ]);
        lab.run("run -s main.js --interactor referee.sh").gives("AC");
    }
}

#[test]
#[ignore = "slow"]
fn a_bot_that_loops_for_ever_is_stopped_when_its_game_ends() {
    if lacks(ESBUILD) {
        return;
    }
    let referee = "read -r turns <\"$1\"\nfor ((n = 1; n <= turns; n++)); do\n\
                   echo $n; read -r move; [ \"${move%%.*}\" = $((2 * n)) ] || exit 1\ndone";
    let cases = "interactor: referee.sh\nprotocol: game\ncases: [{input: 2}, {input: 4}]";
    for (name, turn, verdicts) in [
        ("main.js", "print(2 * n)", "AC AC"),
        ("main.ts", "console.log(2 * (n as number))", "AC AC"),
        ("main.js", "console.log(2 * n + '.'.repeat(200000))", "AC AC"),
        ("main.js", "print(n < 3 ? 2 * n : 0)", "AC WA"),
        ("main.js", "print(n < 3 ? 2 * n : absent)", "AC RE"),
    ] {
        let bot = format!("while (true) {{ const n = +readline().trim(); {turn}; }}");
        let lab = gives_everywhere(&[(name, &bot), ("referee.sh", referee)], cases, verdicts);
        assert_eq!(lab.survivors(), [""; 0]);
    }
    let stuck = [("main.js", "print(2 * readline()); for (;;);"), ("referee.sh", referee)];
    let lab = Lab::with(&[&stuck[..], &[("cases.yaml", cases)]].concat());
    lab.run("run -s main.js -t 1").gives("TLE TLE");
}

#[test]
fn an_exit_loses_no_output() {
    if !lacks(NODE) {
        let source = "console.log(' '.repeat(5e6), 1); process.exit(0);";
        judge("main.js", source, "- {input: 1, expected: 1, compare: tokens}").gives("AC");
    }
}

#[test]
#[ignore = "slow"]
fn functions_are_blessed_and_stressed() {
    if lacks(ESBUILD) {
        return;
    }
    let lab = Lab::with(&[
        ("main.ts", "const twice = (n: number): number[] => [n < 3 ? 2 * n : 0];"),
        ("slow.js", "const twice = (n) => [n + n];"),
        ("gen.js", "print(`[${process.argv[2]}]`);"),
        ("cases.yaml", "cases:\n- args: [2]\n"),
    ]);
    lab.run("bless -s main.ts").exits(0);
    assert_eq!(lab.read("cases.yaml"), "cases:\n- args: [2]\n  returns: [4]\n");
    lab.run("stress . -s main.ts --generator gen.js --reference slow.js").exits(1);
    lab.run("run -s slow.js").gives("AC AC");
    lab.run("run -s main.ts").exits(1).says("expected 6, got 0");
}
