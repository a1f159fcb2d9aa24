//! Cases that call a function.

use crate::support::{Lab, Ran, lacks};

fn call(name: &str, source: &str, cases: &str) -> Ran {
    Lab::with(&[(name, source), ("cases.yaml", cases)]).run("run")
}

#[test]
#[ignore = "slow"]
fn a_bare_function_is_called_and_what_it_prints_is_debug_output() {
    let cases = "- {args: [5, 2], returns: 3}\n- {args: {second: 2, first: 5}, returns: 3}";
    let solutions = [
        (
            "python3",
            "main.py",
            "from math import floor\ndef _helper(): pass\ndef subtract(a, b):\n    print('debug')\n    return a - b\nif __name__ == '__main__':\n    exit(9)",
        ),
        (
            "python3",
            "main.py",
            "class Solution:\n    def subtract(self, a, b):\n        return print('debug') or a - b",
        ),
        ("node", "main.js", "function subtract(a, b) { console.log('debug'); return a - b; }"),
        ("node", "main.js", "const subtract = async (a, b) => (console.log('debug'), a - b);"),
        (
            "node",
            "main.js",
            "function help() {}\nmodule.exports = (a, b) => (console.log('debug'), a - b);",
        ),
        (
            "node",
            "main.mjs",
            "export function subtract(a, b) { console.log('debug'); return a - b; }",
        ),
    ];
    for (_, name, source) in solutions.into_iter().filter(|(tool, ..)| !lacks(&[tool])) {
        call(name, source, cases).gives("AC WA").says("expected 3, got -3").says("│ debug");
    }
}

#[test]
fn values_are_compared_by_structure() {
    if lacks(&["python3"]) {
        return;
    }
    let table = [
        ("1.0", "1", "AC"),
        ("True", "1", "WA"),
        ("(1, [2])", "[1, [2]]", "AC"),
        ("dict(b=1, Key_A=2)", "{Key_A: 2, b: 1}", "AC"),
        ("10**30", "1000000000000000000000000000000", "AC"),
        ("10**30 + 1", "1000000000000000000000000000000", "WA"),
        ("2.0**60", "1152921504606846976", "AC"),
        ("None", "null", "AC"),
        ("float(\"nan\")", "null", "WA"),
        ("\"no\"", "no", "AC"),
        ("\"1\"", "1", "WA"),
        ("{1}", "[1]", "AC"),
        ("range(1)", "[0]", "AC"),
        ("{1: 0, \"1\": 0}", "{1: 0}", "WA"),
        ("[0.1 + 0.2]", "[0.3]", "WA"),
        ("[0.1 + 0.2]", "[0.3], tolerance: 1e-9", "AC"),
    ];
    let cases = table.map(|(code, value, _)| format!("- {{args: ['{code}'], returns: {value}}}\n"));
    call("main.py", "def run(code): return eval(code)", &cases.concat())
        .gives(&table.map(|row| row.2).join(" "));
}

#[test]
fn undefined_is_not_null_and_long_integers_are_exact() {
    if lacks(&["node"]) {
        return;
    }
    let cases = "- {args: [], returns: null}\n- {args: [null], returns: null}\n\
                 - {args: [9007199254740993], returns: 9007199254740993}\n- args: [1]\n  returns:";
    call("main.js", "const same = (x) => x;", cases).gives("WA AC AC JE");
    call(
        "main.js",
        "Object.prototype.extra = () => 1; const power = (n) => 2 ** n;",
        "- {args: [60], returns: 1152921504606846976}",
    )
    .gives("AC");
}

#[test]
fn an_exception_shows_the_users_own_traceback() {
    if lacks(&["python3", "node"]) {
        return;
    }
    let cases = "- {args: [0], returns: 1}";
    let python = call("main.py", "def invert(x):\n    return 1 / x", cases).gives("RE");
    python
        .says("File \"main.py\", line 2, in invert")
        .says("ZeroDivisionError")
        .never_says("call.py");
    let node = call("main.js", "function f(x) {\n  throw new Error('boom');\n}", cases).gives("RE");
    node.says("Error: boom").says("main.js:2").never_says("call.cjs");
}

#[test]
fn exiting_before_returning_is_a_runtime_error() {
    if lacks(&["python3", "node"]) {
        return;
    }
    let cases = "- {args: [], returns: null}";
    call("main.py", "def f():\n    print('null')\n    exit(0)", cases).gives("RE");
    call("main.js", "function f() { console.log('null'); process.exit(0); }", cases).gives("RE");
}

#[test]
fn several_functions_need_a_name() {
    if lacks(&["python3"]) {
        return;
    }
    let (source, cases) =
        ("def one(): return 1\ndef two(): return 2", "cases: [{args: [], returns: 2}]");
    call("main.py", source, cases).exits(2).says("several functions could be meant (one, two)");
    call("main.py", source, &format!("function: two\n{cases}")).exits(0);
    call("main.py", source, &format!("function: three\n{cases}"))
        .gives("RE")
        .says("no function three");
}

#[test]
fn any_other_solution_reads_and_prints_json() {
    let cases = "- {args: [1, a, {K: 0x10}], returns: [1, a, {K: 16.0}]}\n- {args: [[1, 2]], returns: [[1, 3]]}";
    call("main.sh", "cat", cases).gives("AC WA").says("at [0][1]: expected 3, got 2");
}

#[test]
#[ignore = "slow"]
fn a_function_is_called_even_if_its_file_has_a_main() {
    let solutions = [
        (
            "python3",
            "a.py",
            "def f(n): return 2 * n\ndef main(): print(f(int(input())) + 1)\nif __name__ == '__main__': main()",
        ),
        (
            "node",
            "a.js",
            "function f(n) { return 2 * n; }\nfunction main() { console.log(f(1)); }\nif (require.main === module) main();",
        ),
        ("ruby", "a.rb", "def f(n) = 2 * n\ndef main = puts(f(gets.size))\nmain if __FILE__ == $0"),
        (
            "php",
            "a.php",
            "<?php function f($n) { return 2 * $n; }\nfunction main() { echo f((int) fgets(STDIN)); }",
        ),
        (
            "g++",
            "a.cpp",
            "#include <cstdio>\nint f(int n) { return 2 * n; }\nint main() { printf(\"%d\", f(1)); }",
        ),
        ("rustc", "a.rs", "fn f(n: i32) -> i32 { 2 * n }\nfn main() { println!(\"{}\", f(1)) }"),
        (
            "go",
            "a.go",
            "package main\nfunc f(n int) int { return 2 * n }\nfunc main() { println(f(1)) }",
        ),
        (
            "javac",
            "A.java",
            "class A { static int f(int n) { return 2 * n; } public static void main(String[] a) { System.out.println(f(1)); } }",
        ),
        (
            "dotnet",
            "A.cs",
            "class A { public static int F(int n) => 2 * n; static void Main() => Console.WriteLine(F(1)); }",
        ),
    ];
    // One cache serves them all.
    let lab = Lab::with(&[("cases.yaml", "time_limit: 20s\ncases: [{args: [4], returns: 8}]")]);
    for (_, name, source) in solutions.into_iter().filter(|(tool, ..)| !lacks(&[tool])) {
        lab.write(name, source);
        lab.run(&format!("run -s {name}")).gives("AC");
    }
}

#[test]
#[ignore = "slow"]
fn a_reply_that_cannot_be_written_is_not_the_solutions_fault() {
    // Each function makes its reply's file a link to the device that is always full.
    let solutions = [
        ("python3", "a.py", "import os\ndef f(a, b): os.symlink(a, b); return 1"),
        ("node", "a.js", "function f(a, b) { require('fs').symlinkSync(a, b); return 1; }"),
        ("ruby", "a.rb", "def f(a, b) = File.symlink(a, b) + 1"),
        ("php", "a.php", "function f($a, $b) { symlink($a, $b); return 1; }"),
        (
            "g++",
            "a.cpp",
            "#include <unistd.h>\nint f(string a, string b) { return symlink(a.data(), b.data()) + 1; }",
        ),
        (
            "rustc",
            "a.rs",
            "fn f(a: &str, b: &str) -> i32 { std::os::unix::fs::symlink(a, b).unwrap(); 1 }",
        ),
        (
            "go",
            "a.go",
            "package a\nimport \"os\"\nfunc f(a, b string) int { os.Symlink(a, b); return 1 }",
        ),
        (
            "javac",
            "A.java",
            "import java.nio.file.*;\nclass A { static int f(String a, String b) throws Exception { Files.createSymbolicLink(Path.of(b), Path.of(a)); return 1; } }",
        ),
        (
            "dotnet",
            "A.cs",
            "class A { public static int F(string a, string b) { System.IO.File.CreateSymbolicLink(b, a); return 1; } }",
        ),
    ];
    let cases = "time_limit: 20s\ncases: [{args: [/dev/full, .katajudge-reply], returns: 1}]";
    let lab = Lab::with(&[("cases.yaml", cases)]);
    for (_, name, source) in solutions.into_iter().filter(|(tool, ..)| !lacks(&[tool])) {
        lab.write(name, source);
        lab.run(&format!("run -s {name}")).gives("JE").exits(2).says("TMPDIR");
    }
    if !lacks(&["python3"]) {
        call("a.py", "def f(): exit(74)", "- {args: [], returns: 1}").gives("RE");
    }
}

#[test]
#[ignore = "slow"]
fn a_source_in_latin1_keeps_its_bytes() {
    let solutions: [(&str, &str, &[u8], &str); 7] = [
        ("g++", "a.cpp", b"int f() { return strlen(\"\xe9\") * (unsigned char)*\"\xe9\"; }", "AC"),
        ("php", "a.php", b"function f() { return ord('\xe9'); }", "AC"),
        ("ruby", "a.rb", b"# encoding: iso-8859-1\ndef f = '\xe9'.bytes.sum", "AC"),
        (
            "python3",
            "a.py",
            b"# coding: latin-1\n# @lc code=start\ndef f(): return ord('\xe9')",
            "AC",
        ),
        ("javac", "A.java", b"class A { static int f() { return '\xe9'; } } // \xe9", "AC"),
        // These two compilers take nothing but UTF-8, for a function as for a program.
        ("rustc", "a.rs", b"fn f() -> u32 { '\xe9' as u32 }", "CE"),
        ("go", "a.go", b"package a\nfunc f() int { return '\xe9' }", "CE"),
    ];
    let lab = Lab::with(&[("cases.yaml", "time_limit: 20s\ncases: [{args: [], returns: 233}]")]);
    for (_, name, source, verdict) in solutions.into_iter().filter(|(tool, ..)| !lacks(&[tool])) {
        lab.write(name, source);
        lab.run(&format!("run -s {name}")).gives(verdict);
    }
}

#[test]
fn code_outside_the_marks_cannot_mend_the_solution() {
    let solutions = [
        ("python3", "a.py", "#", "def f(n): return n", "def f(n): return 2 * n"),
        ("node", "a.js", "//", "var f = (n) => n;", "var f = (n) => 2 * n;"),
        ("ruby", "a.rb", "#", "def f(n) = n", "def f(n) = 2 * n"),
    ];
    for (_, name, comment, wrong, right) in solutions.into_iter().filter(|row| !lacks(&[row.0])) {
        let source =
            format!("{comment} @lc code=start\n{wrong}\n{comment} @lc code=end\n{right}\n");
        call(name, &source, "- {args: [4], returns: 8}").gives("WA");
    }
}
