//! A precompiled header changes nothing but the time. Most sources here include only tiny headers,
//! so that a build costs little more than the linker.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::support::{Lab, Ran, lacks, lacks_sandbox};

const USED: &str = "building on a precompiled header";
const MADE: &str = "making a head start";
/// With one worker, so many sources repay a header.
const PROBLEMS: usize = 4;
const PRINTF: &str = "extern \"C\" int printf(const char *, ...);";

/// `variables` come before the command, as in a shell.
fn run(lab: &Lab, variables: &str, flags: &str) -> Ran {
    lab.shell(&format!("KATAJUDGE_LOG=debug {variables} katajudge run -j 1 {flags}"))
}

fn problems(lab: &Lab, source: &str) {
    for number in 0..PROBLEMS {
        lab.pair(&format!("p{number}/1"), "", "1\n");
        lab.write(&format!("p{number}/main.cpp"), source);
    }
}

const HEADERS: &[(&str, &str)] = &[
    ("lib/once.h", "#pragma once\nint once = __COUNTER__;\n#include \"inner.h\"\n"),
    ("lib/inner.h", "#ifdef EARLY\n#define A 2\n#endif\n"),
    ("lib/twice.h", "#ifdef B\n#undef B\n#define B 2\n#else\n#define B 1\n#endif\n"),
    ("lib/packed.h", "#pragma pack(1)\n"),
    ("lib/tuned.h", "#pragma GCC optimize(\"O3\")\ninline int tuned() { return 1; }\n"),
    ("lib/fast.h", "#pragma GCC optimize(\"Ofast\")\n"),
    ("lib/level.h", "#undef C\n#if __INCLUDE_LEVEL__ == 1\n#define C 1\n#endif\n"),
    ("lib/wants.h", "#if __has_include(\"own.h\")\n#error\n#endif\n"),
    ("library/kit/all", "#include <kit/part.hpp>\n"),
    ("library/kit/part.hpp", "#ifndef D\n#define D 1\n#endif\n"),
];

/// Lines that may stand in a template, or after it.
const LINES: &[&str] = &[
    "#include \"../lib/once.h\"",
    "#include \"../lib/twice.h\" // again",
    "# /* a\n comment */ include \"../lib/twice.h\"",
    "#include \"../lib/tuned.h\"",
    "#include \"../lib/wants.h\"",
    "#include <kit/all>",
    "#include \"kit/all\"",
    "#include <cassert>",
    "#define NDEBUG",
    "#define EARLY \\\n 1",
    "#pragma GCC optimize(\"unroll-loops\")",
    "#if __has_include(\"own.h\")\n#include \"own.h\"\n#endif",
    "#ifdef LOCAL\n#include \"absent.h\"\n#endif",
    "#if __LINE__ > 4\n#define C 3\n#endif",
    "// \\\n#include \"absent.h\"",
    "using Number = long;",
];

/// Each of these makes some header impossible, or some source wrong.
const RARE_LINES: &[&str] = &[
    "#include \"../lib/packed.h\"",
    "#include \"../lib/fast.h\"",
    "#include \"../lib/level.h\"",
    "#include \"own.h\"",
    "#include <own.h>",
    "#include \"inner.h\"",
    "#define NAME \"../lib/twice.h\"\n#include NAME",
    "#pragma pack(2)",
    "int twice = once;",
];

/// Prints whatever the lines before it can have changed.
fn report() -> String {
    let mut text = format!("{PRINTF}\nstruct Pair {{ char a; long b; }};\nint main() {{\n");
    for name in ["A", "B", "C", "D", "OWN", "__FAST_MATH__", "__OPTIMIZE__"] {
        text += &format!("#ifdef {name}\nprintf(\"{name}=%d \", {name});\n#endif\n");
    }
    text + r#"#ifdef assert
        assert(printf("asserted "));
        #endif
        volatile double zero = 0; double odd = zero / zero;
        printf("%d %d %d %d %s", odd != odd, int(sizeof(Pair)), __COUNTER__, __LINE__, __FILE__);
        printf(R"(
        #include "own.h"
        )");
    }"#
}

fn random_lines(rng: &mut Rng, count: usize) -> String {
    let mut line = || {
        let choices = if rng.usize(..10) == 0 { RARE_LINES } else { LINES };
        format!("{}\n", choices[rng.usize(..choices.len())])
    };
    (0..count).map(|_| line()).collect()
}

#[test]
#[ignore = "slow"]
fn random_templates_give_the_programs_of_the_plain_command() {
    if lacks(&["g++"]) {
        return;
    }
    let ways = [
        ("", "", "include: [library]"),
        ("CPLUS_INCLUDE_PATH=$PWD/library", "", ""),
        ("CPLUS_INCLUDE_PATH=:../library", "", ""),
        ("KATAJUDGE_BACKEND=posix", "", "flags: {cpp: -Ilibrary -DEARLY=1 -O0}"),
        ("", if lacks_sandbox() { "" } else { "--sandbox" }, "include: [library]"),
    ];
    let seeds = std::env::var("KATAJUDGE_TEST_SEEDS").map_or(10, |it| it.parse().unwrap());
    let (mut verdicts, mut uses) = (BTreeSet::new(), 0);
    for (seed, (variables, flags, settings)) in (0..seeds).zip(ways.iter().cycle()) {
        let mut rng = Rng::with_seed(seed as u64);
        let lab = Lab::with(HEADERS);
        lab.write("judge.yaml", settings);
        let template = random_lines(&mut rng, 4);
        let own_header = rng.usize(..2 * PROBLEMS);
        for number in 0..PROBLEMS {
            let source =
                format!("// {number}\n{template}{}{}", random_lines(&mut rng, 2), report());
            let saved = match rng.usize(..4) {
                0 => source.replace('\n', "\r\n"),
                1 => format!("\u{feff}{source}"),
                _ => source,
            };
            lab.write(&format!("p{number}/main.cpp"), saved);
            lab.pair(&format!("p{number}/1"), "", "nothing that is printed\n");
            if number == own_header {
                lab.write(&format!("p{number}/own.h"), "#define OWN 1\n");
            }
        }
        let plain = run(&lab, variables, &format!("{flags} --cold")).never_says(USED);
        let quick = run(&lab, variables, flags);
        // The detail has the hash of the output, or what the compiler said.
        for field in ["verdict", "detail"] {
            let told = |ran: &Ran| ran.column(field).join("\n").replace(" --cold", "");
            assert_eq!(told(&quick), told(&plain), "seed {seed}:\n{template}");
        }
        // The plain command follows a failure, so no verdict would show a needless one.
        let failures = quick.text().matches("with a precompiled header failed").count();
        let refused = plain.column("verdict").iter().filter(|it| *it == "CE").count();
        assert!(failures <= refused, "seed {seed}:\n{}", quick.text());
        verdicts.extend(plain.column("verdict"));
        uses += quick.text().matches(USED).count();
    }
    assert_eq!(Vec::from_iter(verdicts), ["CE", "WA"]);
    assert!(uses >= seeds * PROBLEMS / 3, "only {uses} builds had a precompiled header");
}

#[test]
fn a_pragma_in_a_header_defines_no_macro_that_it_would_not() {
    if lacks(&["g++"]) {
        return;
    }
    let lab = Lab::with(HEADERS);
    let rest = "#ifdef __OPTIMIZE__\nint main() { printf(\"1\"); }\n#else\nint main() {}\n#endif";
    problems(&lab, &format!("#include \"../lib/tuned.h\"\n{PRINTF}\n{rest}\n"));
    for (flags, uses) in [("", PROBLEMS), ("--flags cpp=-O0", 0)] {
        let plain = run(&lab, "", &format!("{flags} --cold"));
        let quick = run(&lab, "", flags).says_times(uses, USED);
        assert_eq!(quick.column("verdict"), plain.column("verdict"));
    }
}

#[test]
#[ignore = "slow"]
fn an_edit_or_a_new_file_is_never_hidden_by_a_header() {
    if lacks(&["g++"]) {
        return;
    }
    let source = format!(
        "#include \"../lib/start.h\"\n#include \"m.h\"\n{PRINTF}\n\
         int main() {{ printf(\"%d\", N * M); }}\n"
    );
    let edits = [
        ("lib/start.h", "#define N 2\n", "WA WA WA WA"),
        ("lib/start.h", "#include \"n.h\"\n", "AC AC AC AC"),
        ("library/n.h", "#define N 3\n", "WA WA WA WA"),
        ("lib/n.h", "#define N 1\n", "AC AC AC AC"),
        ("p2/m.h", "#define M 2\n", "AC AC WA AC"),
    ];
    let mut ways = vec![("", ""), ("KATAJUDGE_BACKEND=posix", "")];
    if !lacks_sandbox() {
        ways.push(("", "--sandbox"));
    }
    for (variables, flags) in ways {
        let lab = Lab::with(&[
            ("judge.yaml", "include: [library]"),
            ("lib/start.h", "#include \"n.h\"\n"),
            ("library/n.h", "#define N 1\n"),
            ("library/m.h", "#define M 1\n"),
        ]);
        problems(&lab, &source);
        run(&lab, variables, flags).gives("AC AC AC AC").says_times(PROBLEMS, USED);
        for (file, text, verdicts) in edits {
            lab.write(file, text);
            run(&lab, variables, &format!("{flags} --changed")).gives(verdicts);
        }
    }
}

#[test]
fn a_folder_on_the_search_path_may_hide_a_library_for_one_source() {
    if lacks(&["g++"]) {
        return;
    }
    let lab = Lab::with(&[("library/all", "#include <n.h>\n"), ("library/n.h", "#define N 1\n")]);
    problems(&lab, &format!("#include <all>\n{PRINTF}\nint main() {{ printf(\"%d\", N); }}\n"));
    let path = "CPLUS_INCLUDE_PATH=:$PWD/library";
    run(&lab, path, "").gives("AC AC AC AC").says_times(PROBLEMS, USED);
    lab.write("p3/n.h", "#define N 2\n");
    run(&lab, path, "--changed").gives("AC AC AC WA");
}

#[test]
fn a_confined_build_gets_no_file_through_a_header_that_it_could_not_read() {
    if lacks(&["g++"]) || lacks_sandbox() {
        return;
    }
    // Only the first solution may read the `.cpp` file of its own folder.
    let lab = Lab::with(&[
        ("lib/start.h", "#include \"../p0/parts/private.cpp\"\n"),
        ("p0/parts/private.cpp", "#define N 1\n"),
    ]);
    let main = "int main() { printf(\"%d\", N); }";
    problems(&lab, &format!("#include \"../lib/start.h\"\n{PRINTF}\n{main}\n"));
    let flags = "--sandbox";
    run(&lab, "", &format!("{flags} --cold")).gives("AC CE CE CE");
    run(&lab, "", flags).gives("AC CE CE CE").says_times(1, USED);
    // What an unconfined run has made is no help either.
    run(&lab, "", "").gives("AC AC AC AC").says_times(PROBLEMS, USED);
    run(&lab, "", flags).gives("AC CE CE CE").never_says(USED);
}

#[test]
fn what_the_plain_command_refuses_stays_refused() {
    if lacks(&["g++"]) {
        return;
    }
    let once = "#pragma once\nint defined;\n";
    let lab = Lab::with(&[("lib/once.h", once), ("lib/copy.h", once)]);
    let date = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_700_000_000);
    std::fs::File::open(lab.path("lib/copy.h")).unwrap().set_modified(date).unwrap();
    let source = |rest: &str| {
        format!("#include \"../lib/once.h\"\n{PRINTF}\nint main() {{ printf(\"1\"); }}\n{rest}\n")
    };
    problems(&lab, &source(""));
    run(&lab, "", "").gives("AC AC AC AC").says_times(PROBLEMS, USED);

    lab.write("p0/main.cpp", source("#include \"../lib/copy.h\""));
    lab.write("p1/main.cpp", source("#include \"../out\"\n#include \"once.h\""));
    let wide = format!("\u{feff}{}", source(""));
    lab.write("p2/main.cpp", Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)));
    lab.write("p3/main.cpp", source("int wrong = absent;"));
    let ran = run(&lab, "", "").gives("CE CE CE CE");
    assert!(!ran.stdout.contains("katajudge-start") && ran.stdout.contains("main.cpp:4:"));
}

#[test]
#[ignore = "slow"]
fn a_function_gets_its_header_on_the_third_run() {
    if lacks(&["g++"]) {
        return;
    }
    // The real one would take seconds to precompile.
    let lab = Lab::with(&[
        ("small/bits/stdc++.h", "#include <cstdio>\n"),
        ("judge.yaml", "{include: [small], flags: {cpp: -O0 -std=c++17}}"),
        ("add/cases.yaml", "- {args: [2, 3], returns: 5}"),
    ]);
    let runs =
        [("a + b", "AC", 0, 0), ("a - b", "WA", 0, 0), ("b + a", "AC", 1, 1), ("a", "WA", 0, 1)];
    for (result, verdict, made, used) in runs {
        lab.write("add/add.cpp", format!("int add(int a, int b) {{ return {result}; }}"));
        run(&lab, "", "").gives(verdict).says_times(made, MADE).says_times(used, USED);
    }
    run(&lab, "", "--cold").gives("WA").never_says(USED);
}
