//! A verdict follows everything that it depends on, and a right program builds as it does by hand.

use rustix::process::Signal;

use crate::support::{Lab, lacks, lacks_sandbox};

const ONE: (&str, &str) = ("a.yaml", "expected: 1");
const PRINT_N: &str = "#include <cstdio>\n#include <lib/all>\nint main() { printf(\"%d\", N); }";

/// A project that prints 1, the variables that it needs, and an edit after which it prints 2.
struct Breakage {
    tool: &'static str,
    files: &'static [(&'static str, &'static str)],
    variables: &'static str,
    edit: &'static str,
}

const BREAKAGES: [Breakage; 9] = [
    Breakage {
        tool: "g++",
        files: &[("main.cpp", PRINT_N), ("../include/lib/all", "#define N 1")],
        variables: "CPLUS_INCLUDE_PATH=$PWD/../include",
        edit: "sed -i s/1/2/ ../include/lib/all",
    },
    Breakage {
        tool: "g++",
        files: &[
            ("main.cpp", PRINT_N),
            ("../include/lib/all", "#define N 1"),
            ("judge.yaml", "languages: {cpp: {build: 'g++ -I../include -o {binary} {source}'}}"),
        ],
        variables: "",
        edit: "sed -i s/1/2/ ../include/lib/all",
    },
    // A new header hides the one that the last build read.
    Breakage {
        tool: "g++",
        files: &[("main.cpp", PRINT_N), ("../second/lib/all", "#define N 1")],
        variables: "CPATH=$PWD/../first:$PWD/../second",
        edit: "mkdir -p ../first/lib; echo '#define N 2' >../first/lib/all",
    },
    Breakage {
        tool: "gcc",
        files: &[
            ("main.c", "#include <stdio.h>\nint n(void);\nint main(void) { printf(\"%d\", n()); }"),
            ("../more/n.c", "#include \"n.h\"\nint n(void) { return N; }"),
            ("../more/n.h", "#define N 1"),
            ("judge.yaml", "languages: {c: {build: 'gcc -o {binary} {source} ../more/n.c'}}"),
        ],
        variables: "",
        edit: "sed -i s/1/2/ ../more/n.h",
    },
    Breakage {
        tool: "gcc",
        files: &[(
            "main.c",
            "#include <stdio.h>\n#define N 1\n#if __has_include(\"n.h\")\n#undef N\n#include \"n.h\"\n\
             #endif\nint main(void) { printf(\"%d\", N); }",
        )],
        variables: "",
        edit: "echo '#define N 2' >n.h",
    },
    Breakage {
        tool: "go",
        files: &[
            (
                "main.go",
                "package main\nimport (_ \"embed\"; \"os\")\n//go:embed table.dat\nvar table []byte\n\
                 func main() { os.Stdout.Write(table) }",
            ),
            ("table.dat", "1"),
        ],
        variables: "",
        edit: "echo 2 >table.dat",
    },
    Breakage {
        tool: "rustc",
        files: &[
            ("main.rs", "fn main() { print!(\"{}\", include_str!(concat!(\"tab\", \"le\"))); }"),
            ("table", "1"),
        ],
        variables: "",
        edit: "echo 2 >table",
    },
    Breakage {
        tool: "rustc",
        files: &[("main.rs", "fn main() { print!(\"{}\", env!(\"NUMBER\")); }"), ("number", "1")],
        variables: "NUMBER=$(cat number)",
        edit: "echo 2 >number",
    },
    // Nothing says what this line reads.
    Breakage {
        tool: "sh",
        files: &[
            ("judge.yaml", "languages: {toy: {build: 'sh make {binary}', run: 'cat {binary}'}}"),
            ("make", "cat ../hid*/n >\"$1\""),
            ("main.toy", "-"),
            ("../hidden/n", "1"),
        ],
        variables: "",
        edit: "echo 2 >../hidden/n",
    },
];

#[test]
#[ignore = "slow"]
fn an_edit_to_anything_that_a_build_read_is_judged() {
    for Breakage { tool, files, variables, edit } in BREAKAGES {
        if lacks(&[tool]) {
            continue;
        }
        let lab = Lab::with(&[files, &[ONE]].concat());
        let run = |flags: &str| lab.shell(&format!("{variables} katajudge run {flags}"));
        run("").exits(0).gives("AC");
        lab.shell(edit).exits(0);
        run("--changed").exits(1).says("expected 1, got 2");
    }
}

#[test]
fn a_watch_follows_what_the_compiler_read() {
    if lacks(&["g++"]) {
        return;
    }
    let lab = Lab::with(&[BREAKAGES[1].files, &[ONE]].concat());
    let mut watch = lab.start("run --watch");
    assert!(watch.read_until("watching:").contains("PASSED"));
    lab.shell(BREAKAGES[1].edit).exits(0);
    assert!(watch.read_until("watching:").contains("expected 1, got 2"));
    watch.signal(Signal::INT).exits(130);
}

#[test]
fn shards_that_judged_differently_do_not_merge() {
    let settings = "solution: {command: sh run.sh}\nchecker: check.sh\n";
    let toy = "languages: {toy: {build: 'cp {source} {binary}', run: 'sh {binary}'}}\n";
    let differences = [
        (settings, "echo 'exit 0 # lenient' >check.sh"),
        (settings, "sed -i s/check.sh/none/ judge.yaml"),
        (settings, "echo 'protocol: kattis' >>judge.yaml"),
        (settings, "echo 'input_file: in.txt' >>judge.yaml"),
        (settings, "echo 'output_file: out.txt' >>judge.yaml"),
        (settings, "echo 'echo 1' >run.sh"),
        (toy, "sed -i 's/cp /cp -p /' judge.yaml"),
    ];
    for (settings, edit) in differences {
        let programs = [("run.sh", "cat"), ("main.toy", "cat"), ("check.sh", "cmp \"$2\" \"$3\"")];
        let lab = Lab::with(&[&programs[..], &[("judge.yaml", settings)]].concat());
        ["1", "2"].iter().for_each(|name| lab.pair(name, "1\n", "1\n"));
        let merge_after_shard = |index: u8| {
            lab.run(&format!("run --shard {index}/2 --reports ../{index}"));
            lab.run("report ../1/katajudge.json ../2/katajudge.json --no-reports")
        };
        merge_after_shard(1);
        merge_after_shard(2).exits(0);
        lab.shell(edit).exits(0);
        merge_after_shard(2).exits(2).says("other solutions or settings");
    }
}

#[test]
fn two_suites_each_have_their_own_interpreter() {
    let lab = Lab::with(&[]);
    for name in ["a", "b"] {
        let settings = "languages: {toy: {run: './interp.sh {source}'}}";
        lab.write(&format!("{name}/judge.yaml"), settings);
        lab.write(&format!("{name}/main.toy"), "-");
        lab.pair(&format!("{name}/1"), "-", name);
        lab.shell(&format!("cd {name}; printf '#!/bin/sh\necho {name}' >interp.sh; chmod +x *.sh"));
    }
    lab.run("run").exits(0).gives("AC AC");
}

#[test]
fn confined_go_builds_below_a_module() {
    if lacks(&["go"]) || lacks_sandbox() {
        return;
    }
    let source = "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(\"1\") }";
    let module = ("go.mod", "module m\n\ngo 1.18\n");
    let lab = Lab::with(&[module, ("one/main.go", source), ("one/a.yaml", ONE.1)]);
    lab.run("run --sandbox").exits(0).gives("AC");
}

fn on_small_disk(lab: &Lab, line: &str) -> crate::support::Ran {
    let mount = "mount -t tmpfs -o size=1m small \"$TMPDIR\"";
    lab.shell(&format!("unshare --map-root-user --mount sh -c '{mount} && {line}'"))
}

#[test]
fn a_full_temporary_disk_is_no_compile_error() {
    if lacks(&["gcc", "unshare"]) {
        return;
    }
    let source = "char large[1 << 22] = {1};\nint main(int n, char **a) { return !large[n - 1]; }";
    let lab = Lab::with(&[("main.c", source), ("a.yaml", "expected: ''")]);
    if on_small_disk(&lab, "echo mounted").stdout.is_empty() {
        return crate::support::leave_out("this system lets no test mount a small disk");
    }
    on_small_disk(&lab, "katajudge run").exits(2).gives("JE").says("TMPDIR");
    lab.run("run").exits(0).gives("AC");
}

#[test]
fn the_telling_line_of_a_crash_is_shown() {
    for stream in [1, 2] {
        let lab =
            Lab::with(&[ONE, ("main.sh", &format!("echo '! no way' out >&{stream}; exit 3"))]);
        lab.run("run").gives("RE").says("! no way out");
    }
    if !lacks(&["node"]) {
        let lab = Lab::with(&[ONE, ("main.js", "require('absent');")]);
        lab.run("run").gives("RE").says("Cannot find module 'absent'");
    }
}

#[test]
fn a_c_file_is_linked_with_the_sources_of_its_headers() {
    if lacks(&["gcc"]) || lacks_sandbox() {
        return;
    }
    for run in ["run", "run --sandbox"] {
        let main = "#include <stdio.h>\n#include \"list.h\"\nint main() { printf(\"%d\", one()); }";
        let lab = Lab::with(&[ONE, ("main.c", main), ("list.h", "int one(void);")]);
        lab.write("node.h", "int node(void); // as in \"node\"");
        lab.write("unrelated.c", "not C");
        lab.run(run).gives("CE");
        lab.write("list.c", "#include \"node.h\"\nint one(void) { return node(); }");
        lab.write("node.c", "int node(void) { return 1; }\n#ifdef TEST\nint main() {}\n#endif");
        lab.run(run).gives("AC");
        lab.write("node.c", "int node(void) { return 2; }");
        lab.run(&format!("{run} --changed")).gives("WA");
        // With a `main`, it is another program and no part of this one.
        lab.write("list.c", "#include \"list.h\"\nint main(void) { return one(); }");
        lab.write("list.h", "int one(void) { return 1; }");
        lab.run(run).gives("AC");
    }
}

#[test]
fn a_main_go_is_built_with_its_package_but_for_other_attempts() {
    if lacks(&["go"]) {
        return;
    }
    let main = "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(one) }\n";
    let lab = Lab::with(&[ONE, ("main.go", main), ("main_test.go", "not Go")]);
    lab.write("gen.go", "package main\nfunc main() {}");
    lab.run("run").gives("CE");
    lab.write("util.go", "package main\nconst one = `1`");
    lab.run("run").gives("AC");
    lab.write("util.go", "package main\nconst one = `2`");
    lab.run("run --changed").gives("WA");
    lab.write("main.go", format!("{main}const one = `1`"));
    lab.run("run").gives("AC");
}

#[test]
fn links_that_fail_for_different_reasons_are_not_one_entry() {
    if lacks(&["gcc"]) {
        return;
    }
    let lab = Lab::with(&[ONE]);
    for name in ["first", "second"] {
        lab.write(&format!("{name}.c"), format!("int {name}(); int main() {{ {name}(); }}"));
    }
    lab.run("run -s first.c -s second.c").gives("CE CE").says("to `first'").says("to `second'");
}

#[test]
fn a_full_temporary_disk_is_not_the_fault_of_a_function() {
    if lacks(&["python3", "unshare"]) {
        return;
    }
    let source = "def long(n):\n    return 'x' * n";
    let lab = Lab::with(&[("main.py", source), ("a.yaml", "args: [4000000]\nreturns: x")]);
    if on_small_disk(&lab, "echo mounted").stdout.is_empty() {
        return crate::support::leave_out("this system lets no test mount a small disk");
    }
    on_small_disk(&lab, "katajudge run").exits(2).gives("JE").says("TMPDIR");
    lab.run("run").exits(1).gives("WA");
}
