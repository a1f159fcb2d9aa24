//! Go's standard library in the sandbox, and the inputs of a build.

use super::{ONE, agrees_with_cold, logged, survives_a_kill_and_a_race};
use crate::support::{Lab, lacks, lacks_observation, lacks_sandbox};

/// Even a Go that ships its library compiled must compile these packages.
const SETTINGS: (&str, &str) = ("judge.yaml", "flags: {go: -gcflags=container/...=-N}");
const DOES_WITHOUT: &str = "Go failed with the compiled library";

fn program(imports: &str, text: &str) -> String {
    format!(
        "package main\nimport \"os\"\n{imports}\nfunc main() {{ os.Stdout.WriteString({text}) }}"
    )
}

#[test]
#[ignore = "slow"]
fn the_library_is_compiled_once_and_holds_nothing_of_a_solution() {
    if lacks(&["go"]) || lacks_sandbox() {
        return;
    }
    let list = "import _ \"container/list\"";
    let lab = Lab::with(&[SETTINGS, ("a/a.yaml", ONE), ("b/a.yaml", ONE)]);
    lab.write("a/main.go", program(list, "`1 private words`[:1]"));
    lab.write("b/main.go", program(list, "`1`"));
    survives_a_kill_and_a_race(&lab, "compiling Go's").gives("AC AC");
    lab.shell("grep -rqa container/list ../cache/*/compiled-*").exits(0);
    lab.shell("grep -rqa 'private words' ../cache/*/compiled-*").exits(1);

    lab.write("b/main.go", program(list, "`2`"));
    let ran = logged(&lab, "katajudge run --sandbox b").gives("WA");
    ran.never_says("compiling Go's").never_says(DOES_WITHOUT);

    // None of these may become an argument of the build that all others trust.
    let imports = ["std", "container/...", "-toolexec=false", "../src/fmt", "cmd/vet"];
    lab.write(
        "b/main.go",
        program(&imports.map(|it| format!("import _ {it:?}\n")).concat(), "`1`"),
    );
    logged(&lab, "katajudge run --sandbox b").gives("CE").never_says("compiling Go's");

    // Go checks only the size of these files, so this shows that a build does use them.
    lab.shell("sed -i 's/^!<arch>/!<hcra>/' ../cache/*/compiled-*/[0-9]*").exits(0);
    lab.write("b/main.go", program(list, "`3`"));
    logged(&lab, "katajudge run --sandbox b").gives("CE").says("could not import container/list");
    // A loss of power may leave them empty.
    lab.shell("truncate -s 0 ../cache/*/compiled-*/[0-9]*").exits(0);
    logged(&lab, "katajudge run --sandbox b").gives("WA").says(DOES_WITHOUT);
}

#[test]
#[ignore = "slow"]
fn confined_go_agrees_with_cold() {
    if lacks(&["go"]) || lacks_sandbox() {
        return;
    }
    let mut kinds = [
        ("", "`1`", "AC"),
        ("", "`2`", "WA"),
        ("", "os.Args[9]", "RE"),
        ("import \"container/none\"", "`1`", "CE"),
        ("import \"m/lib\"", "lib.One", "AC"),
    ];
    let mut random = fastrand::Rng::with_seed(25);
    random.shuffle(&mut kinds);
    let lab = Lab::with(&[
        SETTINGS,
        ("go.mod", "module m\ngo 1.18"),
        ("lib/one.go", "package lib\nimport _ \"container/ring\"\nconst One = `1`"),
    ]);
    for (number, (import, text, _)) in kinds.iter().enumerate() {
        let more = random.choice(["container/list", "container/heap", "sort"]).unwrap();
        lab.write(
            &format!("p{number}/main.go"),
            program(&format!("{import}\nimport _ {more:?}"), text),
        );
        lab.write(&format!("p{number}/a.yaml"), ONE);
    }
    agrees_with_cold(&lab, "run --sandbox", &kinds.map(|kind| kind.2));
}

#[test]
fn a_module_that_the_sandbox_lacks_is_not_looked_for() {
    if lacks(&["go"]) || lacks_sandbox() {
        return;
    }
    let sum = format!("h1:{}=", "A".repeat(43));
    let lab = Lab::with(&[
        ("a.yaml", ONE),
        ("go.mod", "module m\ngo 1.18\nrequire a.invalid/b v1.0.0"),
        ("go.sum", &format!("a.invalid/b v1.0.0 {sum}\na.invalid/b v1.0.0/go.mod {sum}\n")),
        ("main.go", &program("import _ \"a.invalid/b\"", "`1`")),
    ]);
    let ran = lab.run("run --sandbox").gives("JE");
    assert!(ran.column("message")[0].contains("GOPROXY=off"), "{}", ran.text());
}

#[test]
#[ignore = "slow"]
fn settings_modules_and_embedded_files_are_inputs() {
    if lacks(&["go"]) || lacks_observation() {
        return;
    }
    let lab = Lab::with(&[("a.yaml", ONE), ("main.go", &program("var n = `1`", "n"))]);
    let run = || logged(&lab, "katajudge run --changed");
    run().gives("AC");
    lab.write("../settings/go/env", "GOFLAGS=-ldflags=-X=main.n=2\n");
    run().gives("WA");
    lab.remove("../settings/go/env");
    run().gives("AC");
    lab.write("go.mod", "not a module");
    run().gives("CE");
    lab.write("go.mod", "module m\ngo 1.18");
    run().gives("AC");

    // A quick look at the text misses these imports, and Go does not.
    lab.write("main.go", program("import /* // */ \"m/lib\"", "lib.N"));
    for (number, verdict) in [(1, "AC"), (2, "WA")] {
        lab.write("lib/n.go", format!("package lib\nconst N = `{number}`"));
        run().gives(verdict);
    }
    lab.write(
        "main.go",
        program("import /* // */ _ \"embed\"\n//go:embed n.dat\nvar n string", "n"),
    );
    for (number, verdict) in [("1", "AC"), ("2", "WA")] {
        lab.write("n.dat", number);
        run().gives(verdict);
    }
}
