//! Java, Kotlin and .NET: bare functions, and programs with no project.

use crate::support::{Lab, assert_table, lacks, lacks_sandbox};

const JAVA: &[&str] = &["javac"];
const KOTLIN: &[&str] = &["javac", "kotlinc"];
const DOTNET: &[&str] = &["dotnet"];

fn lab(file: &str, source: &str, cases: &[&str]) -> Lab {
    let cases: String = cases.iter().map(|case| format!("  - {{{case}}}\n")).collect();
    let suite = format!("time_limit: 20s\nsolution: {file}\ncases:\n{cases}");
    Lab::with(&[("cases.yaml", &suite), (file, source)])
}

#[test]
#[ignore = "slow"]
fn java_meets_the_table() {
    if !lacks(JAVA) {
        assert_table("solution.java", true);
    }
}

#[test]
#[ignore = "slow"]
fn kotlin_meets_the_table() {
    if !lacks(KOTLIN) {
        assert_table("solution.kt", true);
    }
}

#[test]
#[ignore = "slow"]
fn csharp_meets_the_table() {
    if !lacks(DOTNET) {
        assert_table("solution.cs", true);
    }
}

#[test]
#[ignore = "slow"]
fn a_java_kata_has_its_own_nodes_and_is_found_past_its_helpers() {
    if lacks(JAVA) {
        return;
    }
    let source = "package kata;
public class Kata {
  static class ListNode { long val; ListNode next; ListNode(long v) { val = v; } }
  public static long total(ListNode head) { return walk(head); }
  private static long walk(ListNode n) { return Stream.of(n).mapToLong(Kata::sum).sum(); }
  public static long sum(ListNode n) { return n == null ? 0 : Math.addExact(n.val, sum(n.next)); }
  private static int count(int... items) { return items.length; }
}";
    let cases = [
        "args: [[4294967296, 1]], returns: 4294967297",
        "function: count, args: [1, 2, 3], returns: 3",
        "function: count, args: [[1, 2]], returns: 2",
        "args: [[9223372036854775807, 1]], returns: 0",
        "args: [[1, x]], returns: 1",
    ];
    lab("mine.java", source, &cases)
        .run("run")
        .gives("AC AC AC RE RE")
        .says("kata.Kata.sum(mine.java:6)")
        .says("argument 0 (head): \"x\" does not fit long")
        .never_says("at katajudge.");
}

#[test]
#[ignore = "slow"]
fn java_that_fails_to_load_has_not_raised() {
    if lacks(JAVA) {
        return;
    }
    let source = "// @lc code=begin
class Solution { static int broken = 1 / Integer.parseInt(\"0\"); int f() { return 1; } }
// @lc code=end
class Driver extends NeedsALibrary {}";
    lab("a.java", source, &["args: [], raises: true"]).run("run").gives("RE").says("a.java:2");
}

#[test]
#[ignore = "slow"]
fn compile_errors_quote_the_users_own_line() {
    let sources = [
        (JAVA, "a.java", "class A { int f() { return no; } }", "a.java:1:"),
        (KOTLIN, "a.kt", "fun f(): Int = no", "a.kt:1:16:"),
        (DOTNET, "a.cs", "class A { int F() => no; }", "a.cs(1,22)"),
    ];
    for (_, file, source, place) in sources.into_iter().filter(|(tools, ..)| !lacks(tools)) {
        let ran = lab(file, source, &["args: [], returns: 1"]).run("run").gives("CE");
        ran.says(place).never_says("import ").never_says("sources/");
    }
}

#[test]
#[ignore = "slow"]
fn kotlin_has_objects_defaults_and_unsigned_and_nullable_types() {
    if lacks(KOTLIN) {
        return;
    }
    let source = "object Kata { fun sum(items: List<Int>, from: Int = 10) = from + items.sum() }
class Box { companion object { @JvmStatic fun twice(n: UInt) = n * 2u } }
fun String.shout(mark: Char = '!') = uppercase() + mark
class ListNode(var `val`: Int) { var next: ListNode? = null }
class Solution { fun second(head: ListNode?) = abs(head!!.next!!.`val`) }";
    let cases = [
        "function: sum, args: [[1, 2]], returns: 13",
        "function: sum, args: [[1, 2], 0], returns: 3",
        "function: twice, args: [2000000000], returns: 4000000000",
        "function: shout, args: [a], returns: A!",
        "args: [[1, -2]], returns: 2",
        "function: twice, args: [-1], returns: 4294967294",
        "function: sum, args: [[null]], raises: true",
        "args: [[1]], returns: 1",
    ];
    lab("1-kata.kt", source, &cases)
        .run("run")
        .gives("AC AC AC AC AC RE RE RE")
        .says("(1-kata.kt:5)");
}

#[test]
#[ignore = "slow"]
fn a_csharp_kata_has_iterators_defaults_and_its_own_nodes() {
    if lacks(DOTNET) {
        return;
    }
    let source = "namespace Katas;
public class TreeNode { public long Value { get; set; } public TreeNode Left, Right; }
public static class Kata {
  public static IEnumerable<long> Top(TreeNode root, int by = 2) { yield return Share(root, by); }
  public static long Share(TreeNode root, int by) => root.Value / by;
  static int Count(params byte[] items) => items.Length;
}";
    let cases = [
        "args: [[8589934592]], returns: [4294967296]",
        "args: [[6], 3], returns: [2]",
        "args: [[6], 0], raises: DivideByZero",
        "function: count, args: [1, 2, 3], returns: 3",
        "function: count, args: [256], returns: 1",
        "args: [[6], 0], returns: [0]",
    ];
    let ran = lab("mine.cs", source, &cases).run("run").gives("AC AC AC AC RE RE");
    ran.says("mine.cs:line 5")
        .says("argument 0 (items): 256 does not fit Byte")
        .never_says("Katajudge.");
}

/// Each prints 6 divided by its input, so 0 makes it throw.
#[test]
#[ignore = "slow"]
fn programs_need_no_project_and_run_confined() {
    let programs = [
        (KOTLIN, "2 a-b.kt", "package p\nfun main() = println(6 / readln().toInt())"),
        (
            DOTNET,
            "top.cs",
            "using System.Text;\nConsole.WriteLine(6 / int.Parse(Console.ReadLine()));",
        ),
        (DOTNET, "a-b.fs", "printfn \"%d\" (6 / int (stdin.ReadLine()))"),
        (
            DOTNET,
            "a.vb",
            "Module M\nSub Main()\nConsole.WriteLine(6 \\ CInt(Console.ReadLine()))\nEnd Sub\nEnd Module",
        ),
    ];
    let line = if lacks_sandbox() { "run" } else { "run --sandbox" };
    for (_, file, source) in programs.into_iter().filter(|(tools, ..)| !lacks(tools)) {
        let cases = ["input: '2', expected: '3'", "input: '0', expected: '0'"];
        lab(file, source, &cases).run(line).gives("AC RE").says("by zero");
    }
}
