//! The compiler that serves many Java builds must change nothing but their speed.

use crate::support::{Lab, Ran, lacks, lacks_sandbox};

fn printing(value: &str, more: &str) -> String {
    format!(
        "public class Main {{ public static void main(String[] a) {{ System.out.println({value}); }} }}\n{more}"
    )
}

/// Each solution should print its number.
fn lab(solutions: &[String]) -> Lab {
    let lab = Lab::with(&[("judge.yaml", "time_limit: 20s\n")]);
    for (number, solution) in solutions.iter().enumerate() {
        lab.write(&format!("p{number}/Main.java"), solution);
        lab.pair(&format!("p{number}/1"), "\n", format!("{number}\n"));
    }
    lab
}

/// From an empty cache. Also gives the number of JVMs that were started.
fn run(lab: &Lab, name: &str, flags: &str) -> (Ran, usize) {
    let logs = lab.outside(name);
    std::fs::create_dir(&logs).unwrap();
    let mut command = lab.command(&format!("run -j 1 {flags}"));
    command.env("KATAJUDGE_CACHE_DIR", lab.outside(&format!("{name}-cache")));
    command.env("JAVA_TOOL_OPTIONS", format!("-Xlog:gc:file={}/%p", logs.display()));
    (lab.finish(&mut command), std::fs::read_dir(logs).unwrap().count())
}

fn classes(lab: &Lab, name: &str) -> Vec<Vec<u8>> {
    let files = walkdir::WalkDir::new(lab.outside(&format!("{name}-cache"))).into_iter().flatten();
    let files = files.filter(|file| file.path().extension().is_some_and(|end| end == "class"));
    let mut classes: Vec<_> = files.map(|file| std::fs::read(file.path()).unwrap()).collect();
    classes.sort();
    classes
}

#[test]
#[ignore = "slow"]
fn a_shared_compiler_gives_the_classes_and_errors_of_the_plain_one() {
    if lacks(&["javac"]) {
        return;
    }
    let helper = |value: u32| format!("class Helper {{ static final int VALUE = {value}; }}");
    let nested = |depth: usize, value| format!("{}{value}{}", "(".repeat(depth), ")".repeat(depth));
    let lab = lab(&[
        printing("0", ""),
        printing("Helper.VALUE", &helper(1)),
        printing("Helper.VALUE", &helper(2)),
        printing("Helper.VALUE + 1", ""),
        printing("Helper.VALUE", ""),
        printing("\"é\".length() + 3", ""),
        // The second is too deep for any compiler, and must not harm the next build.
        printing(&nested(100, 6), ""),
        printing(&nested(50_000, 7), ""),
        printing("8", ""),
    ]);
    lab.write("p4/Helper.java", helper(4));
    lab.write("p4/judge.yaml", "solution: Main.java\n");
    let verdicts = "AC AC AC CE AC WA AC CE AC";
    let ((fast, few), (cold, many)) = (run(&lab, "fast", ""), run(&lab, "cold", "--cold"));
    let (fast, cold) = (fast.gives(verdicts), cold.gives(verdicts));
    assert_eq!(fast.column("message"), cold.column("message"));
    // The first line is the JVM's word on JAVA_TOOL_OPTIONS.
    let error = |ran: &Ran| {
        let lines = ran.record()["results"][3]["detail"]["stderr"].clone();
        serde_json::Value::from(&lines.as_array().unwrap()[1..])
    };
    assert!(error(&cold).to_string().contains("cannot find symbol"), "{}", cold.record());
    assert_eq!(error(&fast), error(&cold));
    assert!(classes(&lab, "cold").len() > 6 && classes(&lab, "fast") == classes(&lab, "cold"));
    // One server took the place of five compilers. It takes a sixth if the JVM has by then compiled
    // enough of javac for the first nested source to fit the server's small stack.
    assert!(matches!(many - few, 4 | 5), "{many} JVMs with --cold, and {few} without");
    lab.assert_nothing_is_left();
}

#[test]
#[ignore = "slow"]
fn confined_builds_share_no_compiler() {
    if lacks(&["javac"]) || lacks_sandbox() {
        return;
    }
    let lab = lab(&[printing("0", ""), printing("1", ""), printing("2", "")]);
    // Confined JVMs get neither the variable nor the folder, so each log is of one that was not.
    let (ran, unconfined) = run(&lab, "logs", "--sandbox");
    ran.gives("AC AC AC");
    assert_eq!(unconfined, 1, "only `javac -version` runs outside the sandbox");
}
