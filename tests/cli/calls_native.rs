//! Bare functions in Rust, C, C++ and Go.

use crate::support::{Lab, Ran, assert_table, lacks};

/// One solution, and cases that are each the inside of a YAML map.
fn lab(file: &str, source: &str, cases: &[&str]) -> Lab {
    let cases: String = cases.iter().map(|case| format!("  - {{{case}}}\n")).collect();
    Lab::with(&[
        (file, source),
        ("cases.yaml", &format!("solution: {file}\ntime_limit: 20s\ncases:\n{cases}")),
    ])
}

fn judge(file: &str, source: &str, cases: &[&str]) -> Ran {
    lab(file, source, cases).run("run")
}

#[test]
#[ignore = "slow"]
fn rust_meets_the_table() {
    if !lacks(&["rustc"]) {
        assert_table("solution.rs", true);
    }
}

#[test]
#[ignore = "slow"]
fn cpp_meets_the_table() {
    if !lacks(&["g++"]) {
        assert_table("solution.cpp", true);
    }
}

#[test]
#[ignore = "slow"]
fn c_meets_the_table() {
    if !lacks(&["gcc"]) {
        assert_table("solution.c", true);
    }
}

#[test]
#[ignore = "slow"]
fn go_meets_the_table() {
    if !lacks(&["go"]) {
        assert_table("solution.go", true);
    }
}

#[test]
#[ignore = "slow"]
fn rust_takes_errors_generics_own_nodes_and_helpers_of_any_type() {
    if lacks(&["rustc"]) {
        return;
    }
    let source = r#"#![deny(unsafe_code)]
#[derive(Debug)] enum Fault { Negative }
struct Graph;
struct ListNode { val: String, next: Option<Box<Self>> }
fn walk(_: &Graph, visit: impl Fn(u8)) { visit(1) }
fn show<T: std::fmt::Display>(value: T) -> String { value.to_string() }
fn root(n: i32) -> Result<i32, Fault> { if n < 0 { Err(Fault::Negative) } else { Ok(n.isqrt()) } }
fn without<T: PartialEq>(a: Vec<T>, b: &[T]) -> Vec<T> { a.into_iter().filter(|x| !b.contains(x)).collect() }
fn evens(n: u8) -> impl Iterator<Item = u8> { (0..n).step_by(2) }
fn rest(head: Option<Box<ListNode>>) -> Option<Box<ListNode>> { head?.next }
fn graph() -> Graph { Graph }
fn lost(mut items: Vec<i32>) { items.sort() }
fn narrow(x: f32) -> f32 { x }
fn main() {}
"#;
    let cases = [
        "function: root, args: [9], returns: 3",
        "function: root, args: [-1], raises: Negative",
        "function: without, args: [[a, b], [a]], returns: [b]",
        "function: evens, args: [5], returns: [0, 2, 4]",
        "function: rest, args: [[a, b]], returns: [b]",
        "function: graph, args: [], returns: null",
        "function: show, args: [1], raises: true",
        "function: lost, args: [[1]], returns: [1]",
        "function: evens, args: [256], returns: []",
        "function: narrow, args: [16777217], returns: 16777216",
    ];
    let ran = lab("a.rs", source, &cases).run("run");
    ran.gives("AC AC AC AC AC WA RE RE RE RE").says("argument 0 (n): 256 does not fit u8");
}

#[test]
#[ignore = "slow"]
fn rust_takes_both_editions() {
    if lacks(&["rustc"]) {
        return;
    }
    let case = ["args: [1], returns: 2"];
    judge("a.rs", "fn next(gen: i32) -> i32 { gen + 1 }", &case).gives("AC");
    let chain = "if let Some(n) = Some(1) && n > 0 { n + 1 } else { 0 }";
    judge("a.rs", &format!("fn next(_: i32) -> i32 {{ {chain} }}"), &case).gives("AC");
    judge(
        "a.rs",
        &format!("fn main() {{ println!(\"{{}}\", {chain}) }}"),
        &["input: '', expected: 2"],
    )
    .gives("AC");
}

#[test]
#[ignore = "slow"]
fn cpp_takes_macros_overloads_defaults_and_own_nodes() {
    if lacks(&["g++"]) {
        return;
    }
    let source = r#"#include <functional>
#include <string>
#include <vector>
#define int long long
#define EACH(i, n) for (int i = 0; i < (n); i++)
const int limit = 1'000;
struct ListNode { int val; ListNode* next; };
#ifdef LOCAL
int absent(int a) { return a; }
#endif
int declared(int);
template <class T> T same(T a) { return a; }
int apply(std::function<int(int)> f) { return f(1); }
int sum(int a, int b = 10) { return a + b; }
int sum(int a, int b, int c) { return a + b + c; }
namespace kata { auto rest(ListNode* head) { return head->next; } }
int fail(std::vector<bool>) { throw "plain text"; }
class Words {
    using List = std::vector<std::string>;
    List& all;
    int secret() { return 1; }
public:
    Words(List& given, char last) : all(given) { all.push_back({last}); }
    bool operator<(const Words&) const { return false; }
    List Delete() { all.erase(all.begin()); return all; }
};
"#;
    let cases = [
        "function: sum, args: [4294967297], returns: 4294967307",
        "function: sum, args: [1, 2], returns: 3",
        "function: sum, args: [1, 2, 3], returns: 6",
        "function: rest, args: [[1, 2]], returns: [2]",
        "function: fail, args: [[true]], raises: plain text",
        "calls: [Words, delete], args: [[[a, b], c], []], returns: [null, [b, c]]",
        "function: same, args: [1], raises: true",
        "function: apply, args: [1], raises: true",
        "function: absent, args: [1], returns: 1",
        "function: sum, args: [1, x], returns: 1",
    ];
    judge("a.cpp", source, &cases).gives("AC AC AC AC AC AC WA RE RE RE").says("argument 1 (b)");
}

#[test]
#[ignore = "slow"]
fn own_names_stand_beside_the_sites() {
    let case = ["args: [[3, 1]], returns: 2"];
    if !lacks(&["g++"]) {
        // As on LeetCode, the text is at global scope. So its `max` overloads the library's, and it
        // may specialise `std::hash` and include what the wrapper does not.
        let source = "#include <cxxabi.h>\nstruct Key {};\nint count = 1;\n\
            namespace std { template <> struct hash<Key> { int operator()(Key) { return 1; } }; }\n\
            int max(int a, int b, int c) { return max(a, max(b, c)); }\n\
            int f(vector<int> a) { return max(0, 1, (int)a.size()) * ::count * hash<Key>()({}); }";
        judge("a.cpp", source, &case).gives("AC");
    }
    if !lacks(&["go"]) {
        let source = "var os, reflect = `\nfunc g(a int) {}`, 1\ntype writer int\nfunc max(a, b int) int { return 2 }\n\
            func f(list []int) int { sort.Ints(list); return max(min(slices.Max(list), 7), 9) }";
        judge("a.go", source, &case).gives("AC");
    }
}

#[test]
fn cpp_programs_get_the_newest_standard_that_builds_them() {
    if lacks(&["g++"]) {
        return;
    }
    let probe = Lab::with(&[("empty.cpp", "")])
        .shell("g++ -std=gnu++2b -fsyntax-only empty.cpp && echo has");
    let program = |start: &str| {
        format!(
            "#include <cstdio>\n{start}\nint main() {{ printf(\"%d\", __cplusplus > 202002L); }}"
        )
    };
    let newest = format!("input: '', expected: {}", u8::from(probe.stdout == "has\n"));
    judge("a.cpp", &program(""), &[&newest]).gives("AC");
    judge("a.cpp", &program("static_assert(__cplusplus <= 202002L);"), &["input: '', expected: 0"])
        .gives("AC");
}

#[test]
fn go_takes_codewars_packages_bytes_and_variadics() {
    if lacks(&["go"]) {
        return;
    }
    let source = "package kata\n\nimport \"strings\"\n\nfunc pad(s string) string { return s }\n\
        func Shout(grid [][]byte, more ...int8) ([]byte, int) {\n\treturn []byte(strings.ToUpper(string(grid[len(more)]))), len(more)\n}\n";
    let cases = [
        "args: [[[a], [b]], 1], returns: [[B], 1]",
        "args: [[[a]], 1], raises: out of range",
        "args: [[[a]], 128], raises: true",
        "args: [[]], returns: 1",
    ];
    judge("a.go", source, &cases)
        .gives("AC AC RE RE")
        .says("argument 1 (more): 128 does not fit int8")
        .says("a.go:7");
}

#[test]
#[ignore = "slow"]
fn a_compile_error_names_the_users_line_only() {
    let sources = [
        ("rustc", "a.rs", "\n\nfn f(a: Missing) -> i32 { a + }\n"),
        ("rustc", "a.rs", "\n\nfn f(a: Missing) -> i32 { 1 }\n"),
        ("g++", "a.cpp", "\n\nint f(Missing a) { return 1; }\n"),
        ("g++", "a.cpp", "\n\nclass Solution { public: int f(int a) { return a; }\n"),
        ("go", "a.go", "\n\nfunc f(a Missing) int { return 1 }\n"),
    ];
    for (_, file, source) in sources.into_iter().filter(|(tool, ..)| !lacks(&[tool])) {
        let ran =
            judge(file, source, &["args: [1], returns: 1"]).gives("CE").says(&format!("{file}:3"));
        ran.never_says("katajudge-calls").never_says("katajudge_").never_says("mirror");
    }
}

#[test]
#[ignore = "slow"]
fn only_the_code_between_leetgos_marks_is_built() {
    let sources = [
        ("rustc", "a.rs", "impl Solution { pub fn f(a: i32) -> i32 { a + 1 } }"),
        ("g++", "a.cpp", "class Solution { public: int f(int a) { return a + 1; } };"),
        ("go", "a.go", "func f(a int) int { return a + 1 }"),
    ];
    for (_, file, code) in sources.into_iter().filter(|(tool, ..)| !lacks(&[tool])) {
        let source =
            format!("its library\n// @lc code=begin\n{code}\n// @lc code=end\nits driver\n");
        judge(file, &source, &["args: [1], returns: 2"]).gives("AC");
    }
}

#[test]
#[ignore = "slow"]
fn a_function_is_built_again_when_what_it_includes_changes() {
    let sources = [
        ("rustc", "a.rs", "mod one;\nfn f() -> i32 { one::N }", "one.rs", "pub const N: i32 = 1;"),
        (
            "g++",
            "a.cpp",
            "#include \"one.h\"\nint f() { return n(); }",
            "one.h",
            "int n() { return 1; }",
        ),
        (
            "go",
            "a.go",
            "package a\nimport \"m/one\"\nfunc F() int { return one.N }",
            "one/n.go",
            "package one\nconst N = 1",
        ),
    ];
    for (_, file, source, other, text) in sources.into_iter().filter(|(tool, ..)| !lacks(&[tool])) {
        let lab = lab(file, source, &["args: [], returns: 1"]);
        lab.write("go.mod", "module m\n\ngo 1.16\n");
        lab.write(other, text);
        lab.run("run").gives("AC");
        lab.write(other, text.replace('1', "2"));
        lab.run("run").gives("WA");
    }
}
