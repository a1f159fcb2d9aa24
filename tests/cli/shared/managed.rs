//! Java, Kotlin and C# functions.

use super::{Alone, Shared, Subject};
use crate::support::{Lab, lacks};

#[test]
#[ignore = "slow"]
fn java_agrees_with_cold() {
    if lacks(&["javac"]) {
        return;
    }
    // A class is checked when it is loaded, so each deed has its own.
    let frame = "class Solution {
        static int calls;
        static final List<long[]> kept = new ArrayList<>();
        static int down(int n) { return n == 0 ? 0 : down(n - 1) + 1; }
        public int solve(int deed) throws Exception {
            switch (deed) { DEEDS }
            return ++calls + kept.size();
        }
    }";
    let branch =
        "case NUMBER: new Object() { void run() throws Exception { DEED; } }.run(); break;";
    let deeds = &[
        ("", Shared),
        ("kept.add(null); calls -= kept.stream().map(it -> \"a\" + it).count()", Shared),
        (
            "System.out.println(down(20000)); calls += new Scanner(System.in).hasNext() ? 1 : 0",
            Shared,
        ),
        (
            "calls += Boolean.getBoolean(\"left\") || 1.5 != Double.valueOf(String.format(\"%.1f\", 1.5)) ? 1 : 0",
            Shared,
        ),
        ("calls++", Alone("WA")),
        ("new HashSet<Object>().add(new int[1])", Alone("AC")),
        ("System.setProperty(\"left\", \"true\"); Locale.setDefault(Locale.GERMANY)", Alone("AC")),
        ("new Timer().schedule(new TimerTask() { public void run() {} }, 5000)", Alone("AC")),
        ("try { System.exit(0); } catch (Throwable hidden) {}", Alone("RE")),
        ("while (kept.size() < 99) kept.add(new long[1 << 20])", Alone("MLE")),
        ("while (calls == 0) {}", Alone("TLE")),
    ];
    Subject { file: "Solution.java", frame, branch, is_function: true, deeds }.agrees_with_cold(4);
}

#[test]
#[ignore = "slow"]
fn java_that_may_depend_on_the_hash_of_an_object_runs_alone() {
    if lacks(&["javac"]) {
        return;
    }
    let set = "new HashSet<Object>()";
    let tree = "{function: tree, args: [[1, 2]], returns: [1, 2]}";
    let steps = "{calls: [Solution, get, use], args: [[], [], []], returns: [null, [1], 1]}";
    let lambdas = "new HashMap<Object, Object>().computeIfAbsent(new Point(1), key -> key + \"a\")";
    let lab = Lab::with(&[]);
    for (deed, case, is_shared) in [
        (lambdas.into(), tree, true),
        (format!("{set}.add(1)"), "{function: get, args: [], returns: [1]}", true),
        (format!("{set}.add(kept)"), steps, false),
        (format!("{set}.add(node)"), tree, false),
        (format!("{set}.add(Side.LEFT)"), tree, false),
        (format!("{set}.add(Point.class)"), tree, false),
        ("String.valueOf(new Object())".into(), tree, false),
        ("Set.of(1, 2).iterator()".into(), tree, false),
    ] {
        let source = format!(
            "class Solution {{
                enum Side {{ LEFT }}
                static class Point {{ Point(int x) {{}} public int hashCode() {{ return 1; }} }}
                TreeNode kept = new TreeNode(1);
                public TreeNode tree(TreeNode node) {{ {deed}; return node; }}
                public TreeNode get() {{ return kept; }}
                public int use() {{ tree(null); return 1; }}
            }}"
        );
        lab.write("Solution.java", source);
        lab.write("cases.yaml", format!("- {case}\n").repeat(2));
        let ran = super::logged(&lab, "run -j 1 --time-limit 60s").gives("AC AC");
        ran.says_times(if is_shared { 2 } else { 0 }, super::PASSED);
    }
}

#[test]
#[ignore = "slow"]
fn kotlin_agrees_with_cold() {
    if lacks(&["kotlinc"]) {
        return;
    }
    let frame = "var calls = 0
        object Kept { val all = mutableListOf<Int>() }
        fun solve(deed: Int): Int {
            when (deed) { DEEDS }
            return ++calls + Kept.all.size
        }";
    let branch = "NUMBER -> object { fun run() { DEED } }.run()";
    let deeds = &[
        ("", Shared),
        ("Kept.all += (1..9 step 2).map { it * it }.sorted(); calls -= 5; println(calls)", Shared),
        ("calls++", Alone("WA")),
        ("class Cell; hashSetOf(Cell(), Cell()).first()", Alone("AC")),
        ("kotlin.concurrent.thread { Thread.sleep(5000) }", Alone("AC")),
        ("kotlin.system.exitProcess(0)", Alone("RE")),
    ];
    Subject { file: "Solution.kt", frame, branch, is_function: true, deeds }.agrees_with_cold(5);
}

#[test]
#[ignore = "slow"]
fn csharp_agrees_with_cold() {
    if lacks(&["dotnet"]) {
        return;
    }
    let frame = "public class Solution {
        static int calls;
        static readonly List<byte[]> kept = new();
        static int Down(int n) => n == 0 ? 0 : Down(n - 1) + 1;
        public int Solve(int deed) {
            switch (deed) { DEEDS }
            return ++calls + kept.Count;
        }
    }";
    let subject = Subject {
        file: "Solution.cs",
        frame,
        branch: "case NUMBER: { DEED; break; }",
        is_function: true,
        deeds: &[
            ("", Shared),
            ("kept.Add(null); calls -= kept.Select(it => $\"a{it}\").Count()", Shared),
            ("Console.WriteLine(Down(20000)); calls += Console.ReadLine() == null ? 0 : 1", Shared),
            ("calls++", Alone("WA")),
            ("throw new InvalidOperationException()", Alone("RE")),
            (
                "while (kept.Count < 99) { kept.Add(new byte[1 << 23]); Array.Fill(kept[^1], (byte)1); }",
                Alone("MLE"),
            ),
            ("while (calls == 0) {}", Alone("TLE")),
        ],
    };
    subject.agrees_with_cold(6);

    // The whole assembly is checked when it is loaded.
    let leaves_state = "if (Environment.GetEnvironmentVariable(\"LEFT\") != null) calls--; \
        Environment.SetEnvironmentVariable(\"LEFT\", \"1\")";
    let lab = Subject { deeds: &[(leaves_state, Alone("AC"))], ..subject }.lab(&[0, 0]);
    super::logged(&lab, "run -j 1").gives("AC AC").never_says(super::PASSED);
}
