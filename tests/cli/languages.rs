//! Every language of the table, with and without the sandbox.

use crate::support::{Lab, Ran, SUM_IN_C, SUM_IN_PYTHON, SUM_IN_SHELL, lacks, lacks_sandbox};

const SUM_IN_RUST: &str = "fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();\n\
    println!(\"{}\", line.split(' ').map(|n| n.parse::<i64>().unwrap()).sum::<i64>()); }";
const SUM_IN_JAVA: &str = "public class AnyName { public static void main(String[] args) {\n\
    var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }";
const SUM_IN_GO: &str = "package main\nimport \"fmt\"\n\
    func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }";
const SUM_IN_JAVASCRIPT: &str = "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ');\n\
    console.log(+a + +b);";
const CASES: (&str, &str) =
    ("cases.yaml", "- {input: 1 2, expected: 3}\n- {input: 2 2, expected: 5}");

fn sums(tool: &str, files: &[(&str, &str)]) {
    if lacks(&[tool]) {
        return;
    }
    let lab = Lab::with(&[files, &[CASES]].concat());
    lab.run("run -m 256MiB").exits(1).gives("AC WA");
    if !lacks_sandbox() {
        lab.run("run -m 256MiB --sandbox").exits(1).gives("AC WA");
    }
    assert_eq!(lab.survivors(), [""; 0]);
}

#[test]
fn c() {
    let with_maths = "#include <math.h>\n#include <stdio.h>\n#ifdef __OPTIMIZE__\n\
        int main(void) { double a, b; scanf(\"%lf %lf\", &a, &b); printf(\"%.0f\", log(exp(a) * exp(b))); }\n#endif";
    sums("gcc", &[("main.c", with_maths)]);
}

#[test]
#[ignore = "slow"]
fn cpp() {
    let source =
        "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }";
    sums("g++", &[("main.cpp", source)]);
    let threaded = "#include <cstdio>\n#include <thread>\n\
        int main() { std::thread([] { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }).join(); }";
    sums("g++", &[("main.cc", threaded)]);
}

#[test]
fn rust() {
    sums("rustc", &[("my solution.rs", SUM_IN_RUST)]);
}

#[test]
fn rust_in_a_cargo_package() {
    let manifest = "[package]\nname = 'sum'\nversion = '0.1.0'\nedition = '2021'\n";
    let main = SUM_IN_RUST.replace("line.split(' ')", "sum::words(&line)");
    let library = "pub fn words(line: &str) -> impl Iterator<Item = &str> { line.split(' ') }";
    sums("cargo", &[("Cargo.toml", manifest), ("src/main.rs", &main), ("src/lib.rs", library)]);
}

#[test]
#[ignore = "slow"]
fn java() {
    sums("javac", &[("solution.java", SUM_IN_JAVA)]);
    sums(
        "javac",
        &[("Main.java", &format!("package a.b; // class Not\nclass First {{}}\n{SUM_IN_JAVA}"))],
    );
}

#[test]
fn go() {
    sums("go", &[("main.go", SUM_IN_GO)]);
}

#[test]
fn python() {
    sums("python3", &[("main.py", "import helper"), ("helper.py", SUM_IN_PYTHON)]);
}

#[test]
fn javascript() {
    sums("node", &[("main.js", "require('./helper')"), ("helper.js", SUM_IN_JAVASCRIPT)]);
}

#[test]
fn ruby() {
    sums("ruby", &[("main.rb", "require 'set'\nputs gets.split.sum(&:to_i)")]);
}

#[test]
fn php() {
    sums("php", &[("main.php", "<?php fscanf(STDIN, '%d %d', $a, $b); echo $a + $b;")]);
}

#[test]
fn shell() {
    sums("bash", &[("main.sh", SUM_IN_SHELL)]);
}

#[test]
fn a_language_from_the_settings() {
    let settings = ("judge.yaml", "languages: {sed: {run: 'sed -f {source}'}}");
    sums("sed", &[settings, ("main.sed", "s/.*/3/")]);
}

#[test]
fn a_prebuilt_executable() {
    if lacks(&["gcc"]) || lacks_sandbox() {
        return;
    }
    let lab = Lab::with(&[("sum.c", SUM_IN_C), CASES]);
    lab.shell("gcc -o sum sum.c && katajudge run -s sum").gives("AC WA");
    lab.run("run --sandbox -- ./sum").gives("AC WA");
}

#[test]
#[ignore = "slow"]
fn reserved_address_space_is_not_memory() {
    let programs = [
        ("javac", "Main.java", SUM_IN_JAVA),
        ("node", "main.js", SUM_IN_JAVASCRIPT),
        ("go", "main.go", SUM_IN_GO),
    ];
    for (tool, name, source) in programs.into_iter().filter(|(tool, ..)| !lacks(&[tool])) {
        let ran = Lab::unprivileged(&[(name, source), CASES]).run("run -m 256MiB").gives("AC WA");
        assert!(ran.figure("memory_kib") > 500.0, "{tool}");
    }
}

#[test]
#[ignore = "slow"]
fn deep_recursion_and_garbage_fit_in_256_mib() {
    let java = |body: &str| {
        format!(
            "public class Main {{ static int depth(int n) {{ return n == 0 ? 0 : 1 + depth(n - 1); }}\n\
             static byte[] last; public static void main(String[] args) {{ {body} }} }}"
        )
    };
    let cpp = "#include <cstdio>\nint depth(int n) { volatile int step[8] = {1}; return n ? depth(n - 1) + step[0] : 0; }\n\
               int main() { printf(\"%d\", depth(1000000)); }";
    let programs = [
        ("g++", "main.cpp", cpp.into()),
        (
            "node",
            "main.js",
            "const depth = (n) => n && 1 + depth(n - 1); console.log(depth(1e6));".into(),
        ),
        ("javac", "Main.java", java("System.out.println(depth(1000000));")),
        (
            "javac",
            "Main.java",
            java(
                "for (int i = 0; i < 2000; i++) last = new byte[1000000]; System.out.println(last.length);",
            ),
        ),
    ];
    for (_, name, source) in programs.iter().filter(|(tool, ..)| !lacks(&[tool])) {
        for lab in Lab::for_each_user(&[(name, source), ("a.yaml", "expected: 1000000")]) {
            lab.run("run -m 256MiB -t 20").exits(0);
        }
    }
}

#[test]
#[ignore = "slow"]
fn each_starter_passes_where_its_toolchain_is() {
    let starters = [
        ("gcc", "c"),
        ("g++", "C++"),
        ("rustc", "rust"),
        ("javac", "Java"),
        ("go", "go"),
        ("node", "js"),
        ("esbuild", "TypeScript"),
        ("ruby", "ruby"),
        ("php", "php"),
        ("perl", "perl"),
        ("lua", "lua"),
        ("bash", "bash"),
    ];
    for (_, name) in starters.into_iter().filter(|(tool, _)| !lacks(&[tool])) {
        let lab = Lab::with(&[]);
        lab.run(&format!("init --language {name}")).exits(0).never_says("install");
        lab.run("run -t 20").exits(0).gives("AC AC AC");
    }
}

#[test]
fn every_listed_language_has_a_starter() {
    let lab = Lab::with(&[]);
    let listed = without_tools(&lab, "languages").exits(0).stdout;
    let rows = listed.lines().skip(1).take_while(|row| !row.is_empty());
    let names: Vec<&str> = rows.filter_map(|row| row.split(' ').next()).collect();
    assert!(names.len() >= 23, "{listed}");
    for name in names {
        without_tools(&lab, &format!("init --language '{name}' '{name}'")).exits(0).says("install");
    }
    lab.run("init --language haskel other").exits(2).says("Haskell");
    assert!(!lab.has("other"));
}

#[test]
fn perl() {
    sums("perl", &[("main.pl", "use List::Util 'sum'; print sum split ' ', <STDIN>;")]);
}

#[test]
fn lua() {
    sums("lua", &[("main.lua", "print(io.read('*n') + io.read('*n'))")]);
}

fn without_tools(lab: &Lab, line: &str) -> Ran {
    lab.finish(lab.command(line).env("PATH", lab.path("bin")))
}

#[test]
fn languages_shows_a_version_or_what_to_install() {
    let lab = Lab::with(&[
        ("bin/ghc", "#!/bin/sh\necho 'GHC (Vendor 1.2-3), version 9.8.7.'"),
        ("bin/fpc", "#!/bin/sh\necho 'no licence' >&2; exit 1"),
        ("bin/esbuild", "#!/bin/sh\necho 0.1.2"),
    ]);
    ["bin/ghc", "bin/fpc", "bin/esbuild"].iter().for_each(|tool| lab.set_mode(tool, 0o755));
    without_tools(&lab, "languages .hs lua PASCAL ts")
        .exits(0)
        .says(&format!("9.8.7 at {}", lab.path("bin/ghc").display()))
        .says("no `lua`: install lua5.4")
        .says("`fpc` does not work")
        .says("no `node`: install")
        .never_says("Python");
}

#[test]
fn a_missing_toolchain_is_an_error_whether_its_source_was_found_or_named() {
    if lacks(&["bash"]) {
        return;
    }
    let lab = Lab::with(&[("main.sh", SUM_IN_SHELL), ("main.hs", "main = print 3"), CASES]);
    lab.shell("mkdir bin && ln -s \"$(command -v bash)\" bin/bash").exits(0);
    without_tools(&lab, "run").exits(2).gives("JE JE AC WA").says("install ghc");
    without_tools(&lab, "run -s main.hs").exits(2).says("install ghc");
}

#[test]
fn an_entry_under_languages_inherits_the_lines_that_it_leaves_out() {
    let lab = Lab::with(&[("build.sh", "cp \"$1\" \"$2\"; chmod +x \"$2\""), CASES]);
    let build = "build: 'sh build.sh {source} {binary}'";
    for extension in ["hs", "ts", "cs", "kt", "scala"] {
        lab.write(&format!("main.{extension}"), format!("#!/bin/sh\n{SUM_IN_SHELL}"));
        let settings = format!("languages: {{{extension}: {{{build}, run: 'sh {{binary}}'}}}}");
        lab.write("judge.yaml", settings);
        lab.run(&format!("run -s main.{extension}")).gives("AC WA");
    }
    lab.write("judge.yaml", format!("languages: {{hs: {{{build}}}, ts: {{{build}}}}}"));
    lab.run("run -s main.hs").gives("AC WA");
    if !lacks(&["node"]) {
        lab.run("run -s main.ts").gives("JE JE").says("needs a `run` line");
    }
}

#[test]
#[ignore = "slow"]
fn a_java_solution_is_made_of_the_classes_that_it_names_and_not_of_its_whole_package_tree() {
    if lacks(&["javac"]) {
        return;
    }
    let main = "package all.one; import all.util.*;\n\
                public class Main { public static void main(String[] a) { System.out.println(Three$.N); } }";
    let lab = Lab::with(&[
        ("src/all/one/Main.java", main),
        (
            "src/all/util/Three$.java",
            "package all.util; public class Three$ { public static int N = 3; }",
        ),
        ("src/all/two/Other.java", "package all.two; class Other {}"),
    ]);
    lab.pair("src/all/one/1", "\n", "3\n");
    let inputs = lab.run("run").gives("AC").record()["inputs"].to_string();
    assert!(inputs.contains("Three$.java") && !inputs.contains("Other.java"), "{inputs}");
}

#[test]
#[ignore = "slow"]
fn a_confined_member_of_a_cargo_workspace_builds_beside_other_solutions() {
    if lacks(&["cargo"]) || crate::support::lacks_sandbox() {
        return;
    }
    let lab = Lab::with(&[
        ("Cargo.toml", "[workspace]\nmembers = ['rust/*']"),
        ("judge.yaml", "solution: 'rust/{name}/src/bin/{name}.rs'"),
    ]);
    for name in ["one", "two"] {
        let manifest = format!("[package]\nname = 'p-{name}'\nversion = '0.1.0'");
        lab.write(&format!("rust/{name}/Cargo.toml"), manifest);
        lab.write(&format!("rust/{name}/src/bin/{name}.rs"), "fn main() { println!(\"3\") }");
        lab.pair(&format!("cases/{name}/1"), "\n", "3\n");
    }
    lab.run("run --sandbox").gives("AC AC");
}
