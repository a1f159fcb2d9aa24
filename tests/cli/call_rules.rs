//! Which function is called, and what a case may ask of a call. These rules live in the judge, so
//! few languages are needed to show them.

use crate::support::{Lab, Ran, lacks};

/// Cases that are each the inside of a YAML map.
fn call(name: &str, source: &str, cases: &[&str]) -> Ran {
    let cases: String = cases.iter().map(|case| format!("- {{{case}}}\n")).collect();
    Lab::with(&[(name, source), ("cases.yaml", &format!("time_limit: 20s\ncases:\n{cases}"))])
        .run("run")
}

#[test]
fn a_leftover_is_never_judged_in_place_of_the_function() {
    if lacks(&["node"]) {
        return;
    }
    let case = ["args: [3], returns: 3"];
    let leftover = "\nconst spare = (n) => n;";
    let sources = [
        "var steps = (n) => (n ? more(n) : 9);\nconst more = (n) => steps(n - 1);",
        "var steps = (n) => inner(n) + 1;\nconst inner = (n) => { const steps = n; return steps; };",
    ];
    for source in sources {
        call("a.js", &format!("{source}{leftover}"), &case).gives("JE").says("`function: steps`");
    }
    assert_eq!(call("a.js", sources[1], &case).gives("WA").column("function"), ["steps"]);
    let attempts =
        "var steps = (n) => { return table(n); };\nconst table = (n) => n;\nvar steps = (n) => 0;";
    assert_eq!(call("a.js", attempts, &case).gives("WA").column("function"), ["steps"]);
    call("a.js", &format!("{attempts}{leftover}"), &case).gives("JE");
}

#[test]
fn the_helper_of_a_replaced_definition_is_not_the_solution() {
    if lacks(&["python3"]) {
        return;
    }
    let source = "class Solution:
    def walk(self, n): return self.size(n - 1) + 1
    def size(self, n): return self.walk(n)
    def size(self, n): return n - 1";
    call("a.py", source, &["args: [3], returns: 2"]).gives("JE");
    call("a.py", &source.replace("self.size(n - 1)", "n"), &["args: [3], returns: 2"]).gives("AC");
}

#[test]
fn only_leetcode_takes_a_number_for_a_boolean() {
    if lacks(&["python3"]) {
        return;
    }
    let cases = "- {args: [1], returns: true}\n- {args: [0], returns: true}";
    let lab = Lab::with(&[("a.py", "def f(n) -> bool: return n"), ("cases.yaml", cases)]);
    lab.run("run").gives("WA WA");
    lab.run("run --site leetcode").gives("AC WA");
}

#[test]
fn exercism_may_name_its_one_function_otherwise() {
    if lacks(&["node"]) {
        return;
    }
    let data = |properties: &[&str]| {
        let case = |name| {
            format!(
                r#"{{"description": "{name}", "property": "{name}", "input": {{"n": 4}}, "expected": 8}}"#
            )
        };
        format!(
            r#"{{"exercise": "x", "cases": [{}]}}"#,
            Vec::from_iter(properties.iter().map(case)).join(",")
        )
    };
    let lab = Lab::with(&[
        ("solution.js", "export const twice = (n) => 2 * n;"),
        ("canonical-data.json", &data(&["double"])),
    ]);
    assert_eq!(lab.run("run").gives("AC").column("function"), ["twice"]);
    lab.write("canonical-data.json", data(&["double", "square"]));
    lab.run("run").gives("RE RE");
    lab.write(
        "solution.js",
        "export class A { constructor(n) { this.n = n; } get double() { return 8; } }",
    );
    lab.run("run").gives("JE JE").says("has a class");
}

#[test]
fn after_holds_the_arguments_and_an_underscore_is_anything() {
    if lacks(&["python3"]) {
        return;
    }
    let source = "def f(n, items):\n    items[:2] = [2, 1]\n    del items[n:]\n    return 2";
    let cases = [
        "args: [3, [0, 0, 0]], returns: 2, after: [_, [2, 1, _]]",
        "args: [2, [0, 0, 0]], returns: 2, after: [_, [2, 1, _]]",
        "args: 'items = [0,0,0], n = 3', after: [[_, 1, 0]]",
        "args: [3, [0, 0, 0]], returns: 2, after: [_, [1, 2, _]], compare: unordered",
        "args: [3, [0, 0, 0]], returns: 2, after: [_, [0, 2, _]], compare: unordered",
        "args: [3, [0, 0, 0]], returns: 2, after: [_, [2, 1, '_']]",
        "args: [3, [0, 0, 0]], returns: 2, after: [_, [2, _]]",
        "args: [3, [0, 0, 0]], returns: 3, after: [_, [2, 1, _]]",
        "args: [3, [0, 0, 0]], returns: 2, after: [_, _, 1]",
    ];
    call("a.py", source, &cases)
        .gives("AC AC AC AC WA WA WA WA JE")
        .says("argument 1 after the call");
    call("a.sh", "echo 2", &cases[..1]).gives("JE");
}

#[test]
fn also_lists_other_right_answers_and_edits_the_case() {
    let lab = Lab::with(&[("cases.yaml", "- {input: b, expected: a}")]);
    let before = lab.run("run -- cat").gives("WA").column("digest");
    lab.write(
        "cases.yaml",
        "- {input: b, expected: a, also: [c, b]}\n- {input: d, expected: a, also: [c]}",
    );
    assert_ne!(lab.run("run -- cat").gives("AC WA").column("digest")[0], before[0]);
}

#[test]
fn a_key_that_cannot_be_met_is_refused_with_its_line() {
    let table = [
        ("input: a, also: [b]", "`also` needs a first answer"),
        ("input: a, expected: a, also: b", "`also` must list"),
        ("input: a, expected: a, also: [[b]]", "must be text"),
        ("args: [1], after: [_]", "`after` must list"),
        ("args: [1], after: [1], raises: true", "does not go with"),
        ("calls: [A], args: [[]], after: [1]", "does not go with"),
        ("args: [1], returns: 1, round_trip: [one]", "must list two"),
        ("args: 'a = b', returns: 1", "put text in quotes"),
    ];
    for (case, said) in table {
        call("a.sh", "cat", &[case]).exits(2).says("cases.yaml:3").says(said);
    }
}

#[test]
fn arguments_may_be_pythons_literals() {
    if lacks(&["python3"]) {
        return;
    }
    let case =
        r#"args: "board = [('a,', None)], keys = {1: True}", returns: "[['a,', None]] {1: True}""#;
    call("a.py", "def f(board, keys): return f'{board} {keys}'", &[case]).gives("AC");
}

#[test]
#[ignore = "slow"]
fn an_error_that_shows_a_bug_meets_raises_only_by_name() {
    let solutions = [
        ("python3", "a.py", "def f(n): raise Negativ(n)", "NameError"),
        ("python3", "a.py", "def f(n): return None + n", "TypeError"),
        ("python3", "a.py", "def f(n): return f(n)", "RecursionError"),
        ("python3", "a.py", "def f(n): raise NotImplementedError", "NotImplementedError"),
        ("node", "a.js", "const f = (n) => n.no.such;", "TypeError"),
        ("ruby", "a.rb", "def f(n) = nil.size", "NoMethodError"),
        ("php", "a.php", "function f($n) { return nope($n); }", "undefined function"),
        ("rustc", "a.rs", "fn f(_: i32) -> i32 { todo!() }", "not yet implemented"),
    ];
    for (_, name, source, named) in solutions.into_iter().filter(|row| !lacks(&[row.0])) {
        let cases = ["true", "Negativ", named].map(|it| format!("args: [1], raises: {it}"));
        call(name, source, &cases.each_ref().map(String::as_str)).gives("RE RE AC");
    }
}

/// Each function's name says what it returns, and `args: [2]` must give this verdict against it.
fn assert_values(name: &str, source: &str, table: &[(&str, &str, &str)]) {
    let case = |(function, rest, _): &(&str, &str, &str)| {
        let args = if rest.contains("args:") { "" } else { "args: [2], " };
        format!("function: {function}, {args}{rest}")
    };
    let cases: Vec<String> = table.iter().map(case).collect();
    let verdicts: Vec<&str> = table.iter().map(|row| row.2).collect();
    call(name, source, &Vec::from_iter(cases.iter().map(String::as_str)))
        .gives(&verdicts.join(" "));
}

#[test]
#[ignore = "slow"]
fn scripts_give_iterators_promises_and_records() {
    let lazy = [("each", "returns: [0, 1]", "AC"), ("later", "returns: 2", "AC")];
    if !lacks(&["python3"]) {
        let source = "import dataclasses\ndef each(n): yield from range(n)\nasync def later(n): return n\n\
            @dataclasses.dataclass\nclass P:\n    x: int\ndef point(n): return P(n)\ndef nothing(n) -> None: pass";
        let more = [("point", "returns: {x: 2}", "AC"), ("nothing", "returns: 2", "WA")];
        assert_values("a.py", source, &[lazy, more].concat());
    }
    if !lacks(&["node"]) {
        let source = "function* each(n) { yield 0; yield 1; }\nconst later = async (n) => n;\nconst big = (n) => n * 2n;";
        let more = [("big", "types: [BigInt], returns: 4", "AC"), ("big", "returns: 4", "RE")];
        assert_values("a.js", source, &[lazy, more].concat());
    }
    if !lacks(&["php"]) {
        let source = "function each($n) { yield 0; yield 1; }\nfunction none($n) { return []; }";
        assert_values(
            "a.php",
            source,
            &[lazy[0], ("none", "returns: {}", "AC"), ("each", "returns: {0: 0, 1: 1}", "AC")],
        );
    }
}

/// These look lenient, but a stricter rule would fail right solutions.
#[test]
fn what_a_language_does_not_tell_apart_is_equal() {
    if !lacks(&["python3"]) {
        let source = "def both(n): return {n, 1}\ndef keyed(n): return {True: n}\n\
            def near(n): return 1e9 + n\ndef whole(n): return 10**9 + n";
        let table = [
            ("both", "returns: [2, 1]", "AC"),
            ("both", "returns: [2, 1, 1]", "WA"),
            ("keyed", "returns: {'true': 2}", "AC"),
            ("keyed", "returns: {'1': 2}", "WA"),
            ("near", "returns: 1000000000, tolerance: 1e-6", "AC"),
            ("whole", "returns: 1000000000, tolerance: 1e-6", "WA"),
        ];
        assert_values("a.py", source, &table);
    }
    if !lacks(&["node"]) {
        let source = "const first = (a) => a;\nconst next = (n) => n + 1;\nconst none = (n) => {};\n\
            class Box { put() {}\n/** @return {number} */\nget() {} }";
        let cases = [
            "function: first, args: [2, 3], returns: 2",
            "function: next, args: [9007199254740991], returns: 9007199254740992",
            "function: none, args: [2], returns: null",
            "calls: [Box, put], args: [[], []], returns: [null, null]",
            "calls: [Box, get], args: [[], []], returns: [null, null]",
        ];
        call("a.js", source, &cases).gives("AC AC WA AC WA");
    }
}

#[test]
#[ignore = "slow"]
fn a_template_takes_its_types_from_the_arguments() {
    if lacks(&["g++"]) {
        return;
    }
    let source = "template <class T> T twice(const T& a) { return a + a; }\n\
        template <typename T = int> T least(vector<T> a) { return a.empty() ? T{} : min(a[0], a[1]); }\n\
        template <int N> int fixed_size(int) { return N; }";
    let table = [
        ("twice", "returns: 4", "AC"),
        ("twice", "returns: 5", "WA"),
        ("twice", "args: [0.25], returns: 0.5", "AC"),
        ("twice", "args: [ab], returns: abab", "AC"),
        ("twice", "args: [{a: 1}], returns: 1", "JE"),
        ("least", "args: [[2, 1.5]], returns: 1.5", "AC"),
        ("least", "args: [[]], returns: 0", "AC"),
        ("fixed_size", "returns: 2", "JE"),
    ];
    assert_values("a.cpp", source, &table);
}

#[test]
#[ignore = "slow"]
fn compiled_languages_have_overloads_ordered_sets_and_structs() {
    let table = [
        ("kind", "returns: 1", "AC"),
        ("kind", "args: [a], returns: 2", "AC"),
        ("falling", "returns: [2, 1]", "AC"),
        ("falling", "returns: [1, 2]", "WA"),
        ("point", "returns: {x: 2}", "AC"),
        ("fill", "args: [2, [1]], returns: [2]", "AC"),
        ("fill", "args: [2, [1]], returns: 2", "WA"),
    ];
    if !lacks(&["g++"]) {
        let source = "const char* text = R\"(\")\";\nint kind(int) { return 1; }\nint kind(string) { return 2; }\n\
            set<int, greater<int>> falling(int n) { return {1, n}; }\nstruct P { int x; };\n\
            P point(int n) { return {n}; }\nvoid fill(int n, vector<int>& a) { a[0] = n; }";
        assert_values("a.cpp", source, &table);
    }
    if !lacks(&["javac"]) {
        let source = "class Solution { int kind(int n) { return 1; } int kind(String s) { return 2; }\n\
            Set<Integer> falling(int n) { return new TreeSet<>(List.of(1, n)).descendingSet(); }\n\
            record P(int x) {} P point(int n) { return new P(n); } void fill(int n, int[] a) { a[0] = n; } }";
        assert_values("a.java", source, &table);
    }
}

#[test]
fn a_local_name_is_no_read_of_stdin_and_a_real_one_is_named() {
    let case = ["args: [4], returns: 8"];
    let solutions = [
        ("ruby", "a.rb", "def f(n)\n  gets = 2\n  gets * n\nend"),
        (
            "esbuild",
            "a.ts",
            "function f(n: number) { const readLine = () => n; return 2 * readLine(); }",
        ),
    ];
    for (_, name, source) in solutions.into_iter().filter(|row| !lacks(&[row.0])) {
        call(name, source, &case).gives("AC");
    }
    let solutions = [
        ("python3", "a.py", "def f(n): return 2 * n\nprint(f(int(input())))"),
        ("ruby", "a.rb", "def f(n) = 2 * n\nputs f(gets.chomp.to_i)"),
    ];
    for (_, name, source) in solutions.into_iter().filter(|row| !lacks(&[row.0])) {
        call(name, source, &case).gives("RE").says("reads stdin as it loads");
    }
}

#[test]
#[ignore = "slow"]
fn leetgo_finds_any_order_in_a_wrapped_statement_or_a_comment() {
    if lacks(&["python3"]) {
        return;
    }
    let source = "class Bag:\n    def words(self): return [[2, 1], [3]]";
    let case =
        |words: &str| format!("input:\n[\"Bag\",\"words\"]\n[[],[]]\noutput:\n[null,{words}]\n");
    let lab = Lab::with(&[
        ("solution.py", source),
        ("testcases.txt", &(case("[[3],[2,1]]") + &case("[[3],[1,2]]"))),
        ("question.md", "Return them.\n\nThe input is in any order."),
    ]);
    lab.run("run").gives("WA WA");
    lab.write("question.md", "You can return the\nanswer in **any\norder**.");
    lab.run("run").gives("AC WA").says("unordered-deep");
    lab.remove("question.md");
    lab.write("solution.py", format!("# Return them\n# in any order.\n{source}"));
    lab.run("run").gives("AC WA");
}

#[test]
#[ignore = "slow"]
fn a_statement_gives_after_and_the_rules_that_it_states() {
    if lacks(&["python3"]) {
        return;
    }
    let table = [
        ("", "2, nums = [5,7,_]", "nums[1] = 7; return 2", "return 2"),
        ("Return the answer in any order.", "[5,7]", "return [7, 5]", "return [7, 7]"),
        ("", "[5,#]", "return '[5,#]'", "return [5]"),
        ("", "5.66667", "return 17 / 3", "return 5.6"),
    ];
    for (rule, output, right, wrong) in table {
        let statement = format!(
            "{rule}\n\nExample 1:\n\nInput: k= 1, nums = [5,5,7]\u{200B}\nOutput: {output}\u{200B}\n"
        );
        let lab = Lab::with(&[("statement", &statement)]);
        lab.run("add p --statement statement").exits(0);
        for (body, verdict) in [(right, "AC"), (wrong, "WA")] {
            lab.write("p/a.py", format!("def f(k, nums): {body}"));
            lab.run("run").gives(verdict);
        }
    }
}
