//! Linked structures on the judge's side: which one is meant, and what is wrong with a bad one. The
//! table of `support::table` holds each harness to them.

use crate::support::{Lab, Ran, lacks};

/// Cases that are each the inside of a YAML map.
fn call(name: &str, source: &str, cases: &[&str]) -> Ran {
    let cases: String = cases.iter().map(|case| format!("- {{{case}}}\n")).collect();
    Lab::with(&[(name, source), ("cases.yaml", &format!("time_limit: 20s\ncases:\n{cases}"))])
        .run("run")
}

const CLONE: &str = "def f(node: 'Node') -> 'Node':
    made = {}
    def clone(old):
        if old not in made:
            made[old] = Node(old.val)
            made[old].neighbors = [clone(other) for other in old.neighbors[::-1]]
        return made[old]
    return node and clone(node)";

#[test]
fn a_graph_is_copied_with_its_neighbours_in_any_order() {
    if lacks(&["python3"]) {
        return;
    }
    let cases = [
        "args: [[[2, 3], [1], [1]]], returns: [[2, 3], [1], [1]]",
        "args: [[[]]], returns: [[]]",
        "args: [[]], returns: []",
        "args: [[[2], [1]]], returns: [[2], []]",
    ];
    call("a.py", CLONE, &cases).gives("AC AC AC WA");
    call("a.py", &CLONE.replace("clone(other)", "other"), &cases[..1])
        .gives("WA")
        .says("must be a copy");
    call("a.py", &CLONE.replace("Node(old.val)", "Node(1)"), &cases[..1])
        .gives("WA")
        .says("count from 1");
}

#[test]
fn node_is_told_by_the_sites_comment_or_by_types_or_not_at_all() {
    if lacks(&["python3"]) {
        return;
    }
    let (source, case) =
        ("def f(root: 'Node') -> int: return root.val", "args: [[1, null, 3]], returns: 1");
    call("a.py", source, &[case]).gives("JE").says("types: [NaryNode]");
    call("a.py", source, &[&format!("{case}, types: [NaryNode]")]).gives("AC");
    let comment = "# class Node:\n#     def __init__(self, val=None, children=None):\n";
    call("a.py", &format!("{comment}{source}"), &[case]).gives("AC");
}

#[test]
fn a_malformed_structure_is_named_with_its_case() {
    if lacks(&["python3"]) {
        return;
    }
    let table = [
        ("[TreeNode]", "[[null, 1]]", "item 1 of the tree has no parent"),
        ("[NaryNode]", "[[1, 2]]", "item 1 of an n-ary tree must be null"),
        ("[NaryNode]", "[[1, null, null, 2]]", "item 3 of the tree has no parent"),
        ("[GraphNode]", "[[[2], [0]]]", "item 1 must list the node's neighbours"),
        ("[RandomNode]", "[[[7, 1]]]", "item 0 must be [VALUE, INDEX]"),
        ("[NestedInteger]", "[[1, a]]", "a NestedInteger is a number or a list"),
        ("[ListNode]", "[text]", "a ListNode is written as a list"),
        ("[ListNode]", "'a = [1], pos = 1'", "pos is 1, and the list has 1 node"),
        ("[TreeNode, TreeNode]", "[[1], 2]", "has the value 2"),
    ];
    let cases = table.map(|(types, args, _)| format!("types: {types}, args: {args}, returns: 1"));
    let ran = call("a.py", "def f(a, b=0): return 1", &cases.each_ref().map(String::as_str));
    let ran = ran.gives(&["JE"; 9].join(" ")).says("cases.yaml/1").says("correct the case");
    let (messages, names) = (ran.column("message"), ran.column("case"));
    for (at, (.., said)) in table.into_iter().enumerate() {
        assert!(messages[at].contains(said), "{}: {}", names[at], messages[at]);
    }
}

#[test]
#[ignore = "slow"]
fn a_result_that_has_no_spelling_ends_at_once() {
    if lacks(&["python3"]) {
        return;
    }
    let source = "def doubled(n) -> TreeNode:
    tree = None
    for _ in range(n): tree = TreeNode(0, tree, tree)
    return tree
def deep(n):
    value = []
    for _ in range(n): value = [value]
    return value
def nested(n):
    value = NestedInteger()
    for _ in range(n):
        value, inner = NestedInteger(), value
        value.add(inner)
    return value
def stray(n): return ListNode(1, n)
def plain(head: ListNode) -> ListNode: return [1]
def beside(root: 'Node'):
    root.next = root
    return root";
    let cases = [
        "function: doubled, args: [2], returns: [0, 0, 0]",
        "function: doubled, args: [200], returns: []",
        "function: deep, args: [200], returns: []",
        "function: nested, args: [100000], returns: []",
        "function: stray, args: [5], returns: [1]",
        "function: plain, args: [[1]], returns: [1]",
        "function: beside, types: [NextNode], args: [[1]], returns: '[1,#]'",
    ];
    let ran = call("a.py", source, &cases).gives("AC OLE WA WA WA WA WA");
    let said =
        ["", "longer than", "deeper than", "deeper than", "is no ListNode", "plain list", "cycle"];
    for (message, said) in ran.column("message").iter().zip(said) {
        assert!(message.contains(said), "{message}");
    }
    let deep = format!("args: 'n = {}{}', returns: 1", "[".repeat(200), "]".repeat(200));
    call("a.py", source, &[&deep]).exits(2).says("cases.yaml:3").says("deeper than the limit");
}

#[test]
fn a_long_chain_needs_no_recursion() {
    if lacks(&["python3"]) {
        return;
    }
    let spine = format!("[1{}]", ",null,1".repeat(20_000));
    let lab = Lab::with(&[
        ("solution.py", "def f(root: TreeNode) -> TreeNode: return root"),
        ("testcases.txt", &format!("input:\n{spine}\noutput:\n{spine}\n")),
    ]);
    lab.run("run --time-limit 20s").gives("AC");
}

#[test]
fn some_arguments_only_say_how_lists_are_linked() {
    if lacks(&["python3"]) {
        return;
    }
    let source = "def start(head: ListNode) -> ListNode:
    seen = set()
    while head and head not in seen:
        seen.add(head)
        head = head.next
    return head
def delete(node: ListNode) -> None:
    node.val, node.next = node.next.val, node.next.next
def meet(a: ListNode, b: ListNode) -> ListNode:
    x, y = a, b
    while x is not y: x, y = x.next if x else b, y.next if y else a
    return x
def first(a: ListNode, b: ListNode) -> ListNode: return a";
    let cases = [
        "function: start, args: 'head = [3,2,0], pos = 1', returns: tail connects to node index 1",
        "function: start, args: [[3, 2, 0], 2], returns: 0",
        "function: start, args: [[1], -1], returns: no cycle",
        "function: start, args: 'head = [1], k = 0', returns: 1",
        "function: delete, args: 'head = [4,5,1], node = 5', returns: [4, 1]",
        "function: meet, args: [8, [8, 8, 4], [5, 6, 8, 4], 1, 2], returns: \"Intersected at '8'\"",
        "function: meet, args: [0, [2], [1], 1, 1], returns: No intersection",
        "function: first, args: [8, [8, 8, 4], [5, 6, 8, 4], 1, 2], returns: 8",
    ];
    call("a.py", source, &cases).gives("AC AC AC RE AC AC AC WA");
}

#[test]
fn a_codec_makes_a_round_trip_and_must_not_keep_the_tree() {
    if lacks(&["python3", "node"]) {
        return;
    }
    let case = ["args: [[1, null, 3]], returns: [1, null, 3]"];
    let codec = |there: &str, back: &str| {
        format!(
            "class Codec:\n    def serialize(self, root: TreeNode) -> str: {there}\n    \
             def deserialize(self, data: str) -> TreeNode: {back}"
        )
    };
    let right = codec("return str(root.val)", "return TreeNode(int(data), None, TreeNode(3))");
    let ran = call("a.py", &right, &case).gives("AC");
    assert_eq!(ran.column("function"), ["Codec.serialize, Codec.deserialize"]);
    call("a.py", &codec("self.kept = root", "return self.kept"), &case).gives("WA");
    let bare = "/** @param {TreeNode} root */\nvar serialize = (root) => JSON.stringify(root);\n\
                var deserialize = (data) => JSON.parse(data);";
    call("a.js", bare, &case).gives("AC");
}

#[test]
#[ignore = "slow"]
fn a_missing_type_gets_the_line_that_settles_it() {
    let solutions = [
        ("ruby", "a.rb", "def depth(root, n) = root ? depth(root.left, n) + n : 0"),
        ("node", "a.js", "const depth = (root, n) => (root ? depth(root.left, n) + n : 0);"),
        ("python3", "a.py", "def depth(tree, n): return depth(tree.left, n) + n if tree else 0"),
    ];
    let case = "args: [[1, 2, 3], 1], returns: 2";
    for (_, name, source) in solutions.into_iter().filter(|row| !lacks(&[row.0])) {
        let ran = call(name, source, &[case, &format!("{case}, types: [TreeNode, any]")]);
        assert!(ran.gives("JE AC").column("message")[0].contains("`types: [TreeNode, any]`"));
    }
    if !lacks(&["python3"]) {
        let lab = Lab::with(&[
            ("a.py", "def depth(root, n): return depth(root.left, n) + n if root else 0"),
            ("cases.yaml", &format!("- {{{case}}}")),
        ]);
        lab.run("run --site leetcode").gives("AC");
        lab.run("run --changed").gives("JE");
        let cases = ["args: [[1, 2]], returns: [2, 1]"];
        call("a.py", "def f(items): items.reverse()", &cases).gives("WA").says("`mutates: 0`");
    }
}

#[test]
fn an_untyped_list_of_trees_is_not_passed_as_plain_lists() {
    if lacks(&["node"]) {
        return;
    }
    let source = "const sum = (trees) => trees[1].val + trees[1].left.val + trees[1].right.val;";
    let case = "args: [[[2, 1], [3, 2, 5]]], returns: 10";
    let ran = call("a.js", source, &[case, &format!("{case}, types: ['TreeNode[]']")]);
    assert!(ran.gives("JE AC").column("message")[0].contains("`types: ['TreeNode[]']`"));
    call("a.js", "const count = (trees) => trees[1].length;", &["args: [[[], [3]]], returns: 1"])
        .gives("AC");
}

#[test]
fn a_c_function_on_a_struct_of_its_own_is_not_blamed() {
    if lacks(&["gcc"]) {
        return;
    }
    let source = "struct Point { int x, y; };\nint sum(struct Point *p) { return p->x + p->y; }\n";
    call("a.c", source, &["args: [[1, 2]], returns: 3"]).gives("JE").says("the types of `sum`");
    let wrapper = "int add(int x, int y) { return sum(&(struct Point){x, y}); }";
    call("a.c", &format!("{source}{wrapper}"), &["args: [1, 2], returns: 3"]).gives("AC");
    call("a.c", &source.replace("p->y", "p->z"), &["args: [[1, 2]], returns: 3"]).gives("CE");
}

#[test]
fn leetgos_driver_gives_the_function_and_its_types() {
    if lacks(&["python3", "node"]) {
        return;
    }
    let python = "# @lc code=begin
class Solution:
    def last(self, first): return first.val
    def other(self, first): return first.next.val
# @lc code=end
if __name__ == \"__main__\":
    first: ListNode = deserialize(\"ListNode\", read_line())
    ans = Solution().last(first)
    print(\"\\noutput:\", serialize(ans, \"integer\"))";
    let lab = Lab::with(&[
        ("solution.py", python),
        ("solution.js", "const other = (x) => 0;\nconst last = (x) => x.next.val;"),
        ("testcases.txt", "input:\n[1,2]\noutput:\n2\n"),
    ]);
    assert_eq!(lab.run("run -s solution.py").gives("WA").column("function"), ["Solution.last"]);
    lab.run("run -s solution.js").gives("AC");
}
