//! The settings `include`, `flags` and `env`.

use crate::support::{Lab, lacks, lacks_sandbox};

const CASE: [(&str, &str); 2] = [("twice/1.in", "4\n"), ("twice/1.out", "8\n")];

fn lab(files: &[(&str, &str)]) -> Lab {
    Lab::with(&[&CASE[..], files].concat())
}

#[test]
#[ignore = "slow"]
fn include_serves_each_language_and_is_an_input() {
    if lacks(&["gcc", "node", "esbuild", "ruby", "perl"]) {
        return;
    }
    let lab = lab(&[
        ("judge.yaml", "include: lib\nsolution: 'twice/*.{c,js,mjs,pl,py,rb,ts}'\n"),
        ("lib/factor.h", "#define FACTOR 2\n"),
        ("lib/factor.js", "exports.factor = 2;\n"),
        ("lib/typed.ts", "export const factor: number = 2;\n"),
        ("lib/factor.py", "FACTOR = 2\n"),
        ("lib/factor.rb", "FACTOR = 2\n"),
        ("lib/Factor.pm", "sub factor { 2 }\n1;\n"),
        (
            "twice/a.c",
            "#include <stdio.h>\n#include <factor.h>\nint main() { printf(\"%d\", 4 * FACTOR); }",
        ),
        ("twice/a.js", "console.log(4 * require('factor').factor);"),
        ("twice/a.mjs", "import {factor} from 'factor';\nconsole.log(4 * factor);"),
        ("twice/a.pl", "use Factor;\nprint 4 * factor();"),
        ("twice/a.py", "from factor import FACTOR\nprint(4 * FACTOR)"),
        ("twice/a.rb", "require 'factor'\nputs 4 * FACTOR"),
        ("twice/a.ts", "import {factor} from 'typed';\nconsole.log(4 * factor);"),
    ]);
    lab.run("run -- python3 twice/a.py").gives("AC");
    if !lacks_sandbox() {
        lab.run("run --sandbox").gives("AC AC AC AC AC AC AC");
    }
    lab.run("run").gives("AC AC AC AC AC AC AC");
    lab.write("lib/factor.h", "#define FACTOR 3\n");
    lab.write("lib/factor.py", "FACTOR = 3\n");
    lab.write("lib/typed.ts", "export const factor: number = 3;\n");
    lab.run("run --changed").gives("WA AC AC AC WA AC WA");
}

#[test]
fn an_inner_include_is_searched_first() {
    let lab = lab(&[
        ("judge.yaml", "include: [outer]"),
        ("outer/factor.py", "FACTOR = 3"),
        ("outer/four.py", "FOUR = 4"),
        ("inner/factor.py", "FACTOR = 2"),
        ("twice/judge.yaml", "include: [../inner]"),
        ("twice/main.py", "import factor, four\nprint(four.FOUR * factor.FACTOR)"),
    ]);
    lab.run("run").gives("AC");
    lab.run("run --include outer").gives("WA");
    lab.run("run --include absent").gives("JE").says("`include` names absent");
}

#[test]
fn flags_reach_the_compiler_and_its_cache_key() {
    if lacks(&["g++"]) {
        return;
    }
    let source = "#include \"four.h\"\nextern \"C\" int printf(const char *, ...);\n\
        int main() { printf(\"%d\", __cplusplus == 201103 ? FOUR * FACTOR : 0); }";
    let lab = lab(&[
        ("judge.yaml", "flags: {cpp: -std=c++11 -DFACTOR=2 -Iheaders -lm}"),
        ("headers/four.h", "#define FOUR 4\n"),
        ("twice/main.cpp", source),
    ]);
    lab.run("run").gives("AC");
    lab.run("run --changed --flags 'c++=-std=c++11 -DFACTOR=3 -Iheaders'").gives("WA");
}

#[test]
fn flags_of_a_language_without_a_build_reach_its_interpreter() {
    let lab = Lab::with(&[
        ("cases.yaml", "flags: {python: -O}\ncases: [{args: [4], returns: 8}]"),
        ("main.py", "def twice(n):\n    assert False\n    return 2 * n\n"),
    ]);
    lab.run("run").gives("AC");
    lab.run("run --flags python=").gives("RE");
}

#[test]
fn env_adds_up_from_the_folder_to_the_case() {
    let cases = "env: {B: file, C: file}\ncases:\n\
        - {input: '', expected: folder file file}\n\
        - {input: '', env: {C: case}, expected: folder file case}\n";
    let lab = Lab::with(&[
        ("judge.yaml", "env: {A: folder, B: folder}"),
        ("cases.yaml", cases),
        ("main.py", "import os\nprint(*(os.environ[name] for name in 'ABC'))"),
    ]);
    lab.run("run -- sh -c 'echo $A $B $C'").gives("AC AC");
    if !lacks_sandbox() {
        lab.run("run --sandbox").gives("AC AC");
    }
    lab.run("run").gives("AC AC");
    lab.run("run --changed --env A=flag --env D=more").gives("WA WA").says("flag file file");
}

#[test]
fn a_bad_value_is_refused_with_its_place() {
    for (setting, message) in [
        ("flags: -O2", "expected a mapping, like {cpp: -DLOCAL}"),
        ("flags: {pyton: -O}", "Python"),
        ("flags: {c: \"-D'\"}", "leaves a quote open"),
        ("env: {A: [1]}", "must be text"),
        ("env: {'A=B': 1}", "without `=`"),
        ("include: twice/1.in", "is a file"),
    ] {
        lab(&[("judge.yaml", setting)])
            .run("run -- cat")
            .exits(2)
            .says("judge.yaml:1")
            .says(message);
    }
}
