//! What LeetCode gives a solution beyond its arguments. Where katajudge cannot, the case is JE.

use crate::support::{Lab, lacks};

fn lab(name: &str, source: &str, cases: &str) -> Lab {
    Lab::with(&[
        (name, source),
        ("cases.yaml", cases),
        ("judge.yaml", "site: leetcode\ntime_limit: 20s"),
    ])
}

#[test]
fn a_callback_or_a_rare_structure_never_blames_the_solution() {
    let version = "- {args: 'n = 5, bad = 4', returns: 4}";
    let table = [
        ("python3", "a.py", "def firstBadVersion(n): return 5 - isBadVersion(4)", version),
        ("node", "a.js", "var solution = (isBadVersion) => (n) => n - isBadVersion(4);", version),
        (
            "gcc",
            "a.c",
            "int guess(int);\nint guessNumber(int n) { return n + guess(n); }",
            "- {args: 'n = 2, pick = 1', returns: 1}",
        ),
        (
            "python3",
            "a.py",
            "class PeekingIterator:\n    def __init__(self, it): self.peek = it.next()",
            "- {calls: [PeekingIterator], args: [[[1]]], returns: [null]}",
        ),
        (
            "node",
            "a.js",
            "var construct = (grid) => new Node(grid[0][0], true);",
            "- {args: [[[1]]], returns: [[1, 1]]}",
        ),
    ];
    for (_, name, source, cases) in table.into_iter().filter(|row| !lacks(&[row.0])) {
        lab(name, source, cases).run("run").gives("JE").says("which LeetCode provides");
    }
    if !lacks(&["python3"]) {
        let source = "def flatten(items):\n    for child in items: prev = child # construct a grid";
        lab("a.py", source, "- {args: [[1]], returns: [1]}").run("run").gives("WA");
    }
}

#[test]
fn a_check_or_the_file_itself_may_supply_a_callback() {
    if lacks(&["python3"]) {
        return;
    }
    let source =
        "class Solution:\n    def firstBadVersion(self, n): return n - isBadVersion(n - 1)\n";
    let check = |bad: u8| {
        format!(
            "- check: |\n    isBadVersion = lambda version: version >= {bad}\n    \
             assert Solution().firstBadVersion(5) == {bad}\n"
        )
    };
    lab("a.py", source, &(check(4) + &check(2))).run("run").gives("AC WA");
    let own = format!("{source}def isBadVersion(version): return version >= 4");
    lab("a.py", &own, "- {args: [5], returns: 4}\n- {args: [9], returns: 4}")
        .run("run")
        .gives("AC WA");
}

#[test]
fn the_site_knows_which_untyped_functions_work_in_place() {
    if lacks(&["node"]) {
        return;
    }
    let table = [
        ("var sortColors = (a) => { a.sort(); };", "AC"),
        ("var sortColors = (a) => [...a].sort();", "WA"),
        ("var merge = (nums1) => { nums1.sort(); };", "AC"),
        ("var merge = (intervals) => [...intervals].sort();", "AC"),
        ("var sortArray = (nums) => { nums.sort(); };", "WA"),
    ];
    for (source, verdict) in table {
        lab("a.js", source, "- {args: [[2, 1]], returns: [1, 2]}").run("run").gives(verdict);
    }
}

#[test]
fn only_the_site_takes_digits_for_a_number() {
    if lacks(&["node"]) {
        return;
    }
    let table = [
        ("number[]", "['3', 4]", "AC"),
        ("number[]", "['3,4']", "WA"),
        ("number[]", "['03', 4]", "WA"),
        ("string[]", "['3', '4']", "WA"),
        ("ListNode", "new ListNode('3', new ListNode(4))", "AC"),
    ];
    for (result, value, verdict) in table {
        let source = format!("/** @return {{{result}}} */\nvar f = () => {value};");
        let lab = lab("a.js", &source, "- {args: [], returns: [3, 4]}");
        lab.run("run").gives(verdict);
        lab.run("run --site codewars").gives("WA");
    }
}

#[test]
#[ignore = "slow"]
fn an_answer_that_a_statement_may_allow_is_not_called_wrong() {
    if lacks(&["python3"]) {
        return;
    }
    let table = [
        ("If there are several, return\n**any** of them.", "JE"),
        ("[2,1] is also accepted.", "JE"),
        ("It returns a random pair.", "JE"),
        ("Return the answer in any order. [2,1] is also accepted.", "WA"),
        ("If there are several, return the smallest. Do not return anything else.", "WA"),
    ];
    for (rule, verdict) in table {
        let statement = format!("{rule}\n\nExample 1:\n\nInput: n = 2\nOutput: [1,2]\n");
        let lab = Lab::with(&[("statement", &statement), ("p/a.py", "def f(n): return [1, n]")]);
        lab.run("add p --statement statement").exits(0);
        lab.run("run").gives("AC");
        lab.write("p/a.py", "def f(n): return [0, 3]");
        let ran = lab.run("run").gives(verdict);
        if verdict == "JE" {
            ran.says("cannot tell if [0, 3]");
            let cases = lab.read("p/examples.yaml");
            for (others, verdict) in [("[[0, 3]]", "AC"), ("[[3, 0]]", "WA")] {
                lab.write("p/examples.yaml", cases.replace("unlisted", others));
                lab.run("run --changed").gives(verdict);
            }
        }
    }
}

#[test]
fn the_struct_of_a_c_class_may_have_its_name() {
    if lacks(&["gcc"]) {
        return;
    }
    let source = "typedef struct Box { int n; } Box;\n\
        Box *boxCreate() { return calloc(1, sizeof(Box)); }\nint boxNext(Box *box) { return ++box->n; }";
    let cases = "- {calls: [Box, next, next], args: [[], [], []], returns: [null, 1, 2]}";
    lab("a.c", source, cases).run("run").gives("AC");
}

const TWICE: &str = "- {args: [4], returns: 8}";

#[test]
fn go_imports_gods_from_the_module_around_it() {
    if lacks(&["go"]) {
        return;
    }
    let lab = lab("a.go", "func twice(n int) int { return treeset.New(utils.Two) * n }", TWICE);
    lab.run("run").gives("JE").says("go get github.com/emirpasic/gods");
    let gods = "github.com/emirpasic/gods";
    lab.write("../gods/go.mod", format!("module {gods}"));
    lab.write("../gods/utils/a.go", "package utils\nconst Two = 2");
    lab.write("../gods/sets/treeset/a.go", "package treeset\nfunc New(n int) int { return n }");
    lab.write(
        "go.mod",
        format!("module katas\ngo 1.18\nrequire {gods} v1.18.1\nreplace {gods} => ../gods"),
    );
    lab.run("run").gives("AC");
    lab.remove("go.mod");
    lab.write("a.go", "func twice(n int) int { return utils.Two * n }");
    lab.run("run").gives("CE");
}

#[test]
fn ruby_loads_algorithms_when_its_name_is_missed() {
    if lacks(&["ruby"]) {
        return;
    }
    let lab = lab("a.rb", "def twice(n) = Containers::FACTOR * n", TWICE);
    // Without RubyGems, no machine has the gem.
    lab.run("run --flags ruby=--disable-gems").gives("JE").says("gem install algorithms");
    lab.write("../lib/algorithms.rb", "module Containers\n  FACTOR = 2\nend");
    lab.run("run --include ../lib").gives("AC");
}

#[test]
fn c_includes_uthash_when_it_is_used() {
    if lacks(&["gcc"]) {
        return;
    }
    let source = "struct item { UT_hash_handle hh; };\nint twice(int n) { return FACTOR * n; }";
    let lab = lab("a.c", source, TWICE);
    if !std::path::Path::new("/usr/include/uthash.h").exists() {
        lab.run("run").gives("JE").says("install uthash-dev");
    }
    lab.write("../lib/uthash.h", "typedef int UT_hash_handle;\n#define FACTOR 2\n");
    lab.run("run --include ../lib").gives("AC");
}

#[test]
fn a_random_number_does_not_make_a_list_one_with_random_links() {
    if !lacks(&["node"]) {
        let source = "var second = (head) => head.next.val + Math.floor(Math.random());";
        lab("a.js", source, "- {args: [[1, 2]], returns: 2}").run("run").gives("AC");
    }
}
