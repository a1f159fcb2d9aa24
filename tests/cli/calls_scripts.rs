//! Function cases in Python, Ruby and PHP.

use crate::support::{Lab, Ran, assert_table, lacks};

fn call(name: &str, source: &str, cases: &str) -> Ran {
    Lab::with(&[(name, source), ("cases.yaml", cases)]).run("run")
}

#[test]
#[ignore = "slow"]
fn python_meets_the_table() {
    if !lacks(&["python3"]) {
        assert_table("solution.py", false);
    }
}

#[test]
#[ignore = "slow"]
fn ruby_meets_the_table() {
    if !lacks(&["ruby"]) {
        assert_table("solution.rb", false);
    }
}

#[test]
#[ignore = "slow"]
fn php_meets_the_table() {
    if !lacks(&["php"]) {
        assert_table("solution.php", true);
    }
}

#[test]
#[ignore = "slow"]
fn python_calls_the_solutions_own_function() {
    if lacks(&["python3"]) {
        return;
    }
    let cases = "cases: [{args: [4, 6], returns: 2}]";
    let named = format!("function: gcd\n{cases}");
    let wrong = "class Solution:\n    def gcd(self, a, b): return 1\n";
    call("main.py", &format!("from math import *\n{wrong}"), &named).gives("WA");
    call("main.py", &format!("def euclid(a, b): return 2\n{wrong}"), cases).gives("WA");
    call("main.py", "def other(a, b): return gcd(a, b)", &named)
        .gives("RE")
        .says("no function gcd");
    call("main.py", "from math import gcd", &named).gives("AC");
    let helped = "class Solution:\n    def add(self, a, b): return self.euclid(a, b)\n    \
                  def euclid(self, a, b): return {0}.add(0) or 2\ndef main(): pass";
    call("main.py", helped, cases).gives("AC");
    let decorated = "def with_zero(f):\n    @functools.wraps(f)\n    \
                     def g(*rest): return f(0, *rest)\n    return g\n\
                     @with_zero\ndef gcd(zero, a, b): return 2";
    call("main.py", decorated, &named).gives("AC");
    call("main.py", decorated, "function: gcd\ncases: [{args: [1], raises: true}]").gives("RE");
}

#[test]
fn python_has_leetcodes_names_behind_its_own() {
    if lacks(&["python3"]) {
        return;
    }
    let source = "def comb(a, b): return 'own'\n\
                  def f(xs: List[int]): return [pow(2, 3, 5), comb(4, 2), bisect(xs, 1), \
                  bisect.bisect_left(xs, 1), deque(accumulate(xs)), heapq.nlargest(1, xs)]";
    let cases = "- {args: [[1, 2]], returns: [3, own, 1, 0, [1, 3], [2]]}";
    let lab = Lab::with(&[("main.py", source), ("heapq.py", "1 / 0"), ("cases.yaml", cases)]);
    lab.run("run -s main.py").gives("AC");
}

#[test]
fn python_imports_only_what_the_file_needs() {
    if lacks(&["python3"]) {
        return;
    }
    let source = "import sys, string\ndef f(pick):\n    \
                  return [string.OWN, pick.median if not pick else 0, \
                  {'decimal', 'statistics'} & set(sys.modules)]";
    let cases = "- {args: [1], returns: [1, 0, []]}";
    let lab = Lab::with(&[("main.py", source), ("string.py", "OWN = 1"), ("cases.yaml", cases)]);
    lab.run("run -s main.py").gives("AC");
}

#[test]
fn own_nodes_win_and_types_name_them() {
    let cases = "types: ['ListNode[]']\ncases:\n- {args: [[[1, 2], []]], returns: [7, 2]}\n\
                 - {args: [[3]], raises: true}";
    let solutions = [
        (
            "python3",
            "main.py",
            "class ListNode:\n    own = 7\n    def __init__(self, x): self.val, self.next = x, None\n\
             def f(lists):\n    lists[0].val = lists[1] or lists[0].own\n    return lists[0]",
        ),
        (
            "ruby",
            "main.rb",
            "ListNode = Struct.new(:val, :next) { def own = 7 }\n\
             def f(lists) = lists[0].tap { |head| head.val = lists[1] || head.own }",
        ),
        (
            "php",
            "main.php",
            "class ListNode { public $own = 7, $next; function __construct(public $val) {} }\n\
             function f($lists) { $lists[0]->val = $lists[1] ?? $lists[0]->own; return $lists[0]; }",
        ),
    ];
    for (_, name, source) in solutions.into_iter().filter(|(tool, ..)| !lacks(&[tool])) {
        call(name, source, cases).gives("AC JE").says("argument 0 (lists): a ListNode is written");
    }
}

#[test]
fn a_shared_subtree_is_no_cycle_and_nothing_is_no_list() {
    let cases = "- {args: [[1]], returns: [[0, 1, 1]]}\n- {args: [[]], returns: []}\n\
                 - {args: [[1, null, null, 2]], raises: true}";
    let solutions = [
        (
            "python3",
            "main.py",
            "def f(t):\n    '''\n    :type t: TreeNode\n    :rtype: List[TreeNode]\n    '''\n    \
             return t and [TreeNode(0, t, t)]",
        ),
        (
            "ruby",
            "main.rb",
            "=begin\n:type t: TreeNode\n:rtype: TreeNode[]\n=end\n\
             def f(t) = t && [TreeNode.new(0, t, t)]",
        ),
        (
            "php",
            "main.php",
            "/** @param TreeNode $t\n@return TreeNode[] */\n\
             function f($t) { return $t ? [new TreeNode(0, $t, $t)] : null; }",
        ),
    ];
    for (_, name, source) in solutions.into_iter().filter(|(tool, ..)| !lacks(&[tool])) {
        call(name, source, cases).gives("AC WA JE").says("item 3 of the tree has no parent");
    }
}

#[test]
fn only_the_marked_code_is_loaded_and_errors_name_its_lines() {
    let cases = "- {args: [0], returns: 1}\n- {args: [1], returns: 1}";
    let solutions = [
        ("python3", "main.py", "import leetgo_py", "def f(x):\n    return 1 // x", "py\", line 4"),
        ("ruby", "main.rb", "gets.size", "def f(x)\n  1 / x\nend", "main.rb:4"),
        (
            "php",
            "main.php",
            "fgets(STDIN)();",
            "function f($x) {\n  return 1 / $x; }",
            "main.php:4",
        ),
    ];
    for (_, name, outside, code, place) in solutions.into_iter().filter(|row| !lacks(&[row.0])) {
        let source = format!("{outside}\n# @lc code=begin\n{code}\n# @lc code=end\n{outside}\n");
        call(name, &source, cases).gives("RE AC").says(place).never_says("/call.");
    }
}

#[test]
#[ignore = "slow"]
fn a_file_that_does_not_load_never_meets_raises() {
    let solutions = [
        ("python3", "main.py", "def f():\n    import absent_module", "absent_module"),
        ("python3", "main.py", "def f(): pass\n1 +", "line 2"),
        ("python3", "main.py", "def f(*, key): pass", "keyword-only"),
        ("ruby", "main.rb", "def f = require('absent_module')", "absent_module"),
        ("ruby", "main.rb", "def f = 1\n1 + )", "main.rb:2"),
        ("ruby", "main.rb", "def f(key:) = 1", "keyword"),
        ("php", "main.php", "function f() { require 'absent_module'; }", "absent_module"),
        ("php", "main.php", "function f() {}\n1 + );", "main.php:2"),
    ];
    for (_, name, source, said) in solutions.into_iter().filter(|row| !lacks(&[row.0])) {
        call(name, source, "- {args: [], raises: true}")
            .gives("RE")
            .says(said)
            .never_says("/call.");
    }
}

#[test]
fn entry_program_asks_for_json_on_stdin() {
    let solutions = [
        ("python3", "main.py", "def f(a, b): pass\nprint(sum(eval(input())))"),
        ("ruby", "main.rb", "require 'json'\ndef f(a) = a.sum\nputs f(JSON.parse(gets))"),
        (
            "php",
            "main.php",
            "<?php function f($a) { echo array_sum($a); }\nf(json_decode(fgets(STDIN)));",
        ),
    ];
    for (_, name, source) in solutions.into_iter().filter(|row| !lacks(&[row.0])) {
        call(name, source, "- {args: [1, 2], returns: 3, entry: program}").gives("AC");
    }
}

#[test]
#[ignore = "slow"]
fn functions_are_blessed_and_stressed() {
    let solutions = [
        ("python3", "py", "def f(a, b): return [a OP b, 'x']"),
        ("ruby", "rb", "def f(a, b) = [a OP b, 'x']"),
        ("php", "php", "function f($a, $b) { return [$a OP $b, 'x']; }"),
    ];
    for (_, extension, source) in solutions.into_iter().filter(|row| !lacks(&[row.0])) {
        let (right, wrong) = (format!("right.{extension}"), format!("wrong.{extension}"));
        let lab = Lab::with(&[
            (&right, &source.replace("OP", "+")),
            (&wrong, &source.replace("OP", "*")),
            ("gen.sh", "echo '[2, 3]'"),
            ("cases.yaml", "cases:\n- args: [2, 2]\n"),
        ]);
        lab.run(&format!("bless -s {right}")).exits(0);
        assert!(lab.read("cases.yaml").contains("returns: [4, "), "{}", lab.read("cases.yaml"));
        lab.run(&format!("run -s {wrong}")).gives("AC");
        lab.run(&format!("stress . -s {wrong} --reference {right} --generator gen.sh")).exits(1);
        lab.run(&format!("run -s {wrong}")).gives("AC WA");
    }
}
