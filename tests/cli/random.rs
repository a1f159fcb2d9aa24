//! Hunting with described inputs, and shrinking what fails.

use rustix::process::Signal;

use crate::support::{Lab, lacks, wait_until};

/// `values` is the inside of a mapping in flow style.
fn random(values: &str, form: &str) -> String {
    format!("random:\n  values: {{{values}}}\n  {form}\n")
}

/// The input is one line of up to 2,000 digits.
fn digits(solution: &str, reference: Option<&str>) -> Lab {
    let settings = random("s: {string: 0-9, length: [1, 2000]}", "input: '{s}'");
    let lab =
        Lab::with(&[("judge.yaml", &settings), ("main.sh", &format!("read -r s\n{solution}"))]);
    if let Some(reference) = reference {
        lab.write("brute.sh", format!("read -r s\n{reference}"));
    }
    lab
}

/// The texts of the saved files with this extension.
fn saved(lab: &Lab, extension: &str) -> Vec<String> {
    let files = lab.snapshot("").into_iter().filter(|(path, _)| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with("stress-") && name.ends_with(extension)
    });
    files.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
}

/// The `values` and the `input` of a description.
type Described = (&'static str, &'static str);
/// A text in a program, and what takes its place.
type Edit = (&'static str, &'static str);

const NUMBERS: Described =
    ("n: {int: [1, 200000]}, a: {list: {int: [-10^9, 10^9]}, length: n}", "{n}\n{a}");
const SEARCH: Described = (
    "n: {int: [1, 200000]}, a: {list: {int: [1, 10^9]}, length: n, sorted: true}, x: {int: [1, 10^9]}",
    "{x}\n{a}",
);
const GRAPH: Described =
    ("n: {int: [1, 100000]}, m: {int: [0, 200000]}, g: {graph: n, edges: m}", "{n} {m}\n{g}");
const READ: &str = "import sys\nn, *a = map(int, sys.stdin.read().split())\n";

/// A name, the input, a right program, and the edit that plants the bug.
const BUGS: [(&str, Described, &str, Edit); 10] = [
    ("overflow", NUMBERS, "print(sum(a))", ("sum(a)", "(sum(a) + 2**31) % 2**32 - 2**31")),
    (
        "off by one",
        NUMBERS,
        "print(sum(a[i] > a[i - 1] for i in range(1, n)))",
        ("1, n)", "1, n - 1)"),
    ),
    (
        "all negative",
        NUMBERS,
        "best = a[0]\nfor x in a: best = max(best, x)\nprint(best)",
        ("a[0]", "0"),
    ),
    (
        "single element",
        NUMBERS,
        "print(sorted(a)[-2] if n > 1 else a[0])",
        (" if n > 1 else a[0]", ""),
    ),
    (
        "empty",
        ("n: {int: [0, 1000]}, a: {list: {int: [1, 100]}, length: n}", "{n}\n{a}"),
        "print(sum(a) // max(n, 1))",
        ("max(n, 1)", "n"),
    ),
    (
        "ties",
        SEARCH,
        "import bisect\nprint(bisect.bisect_left(a, n + 1), len(a))",
        ("len(a)", "len(set(a))"),
    ),
    (
        "greedy",
        (
            "t: {int: [1, 1000]}, c: {list: {int: [2, 100]}, length: [1, 10], distinct: true}",
            "{t}\n{c}",
        ),
        "from functools import cache\n@cache\ndef fewest(t):\n    \
         return min([t] + [1 + fewest(t - c) for c in sorted(a) if c <= t][:])\n\
         print([fewest(t) for t in range(n + 1)][-1])",
        ("[:]", "[-1:]"),
    ),
    (
        "disconnected",
        GRAPH,
        "edges = list(zip(a[1::2], a[2::2]))\nseen = {1}\nfor _ in range(n):\n    \
         seen |= {v for e in edges if seen & set(e) for v in e}\n\
         print(len(edges) == n - 1 and len(seen) == n)",
        (" and len(seen) == n", ""),
    ),
    (
        "one direction",
        GRAPH,
        "edges = list(zip(a[1::2], a[2::2]))\nedges += [e[::-1] for e in edges]\nseen = {1}\n\
         for _ in range(n):\n    seen |= {v for u, v in edges if u in seen}\nprint(n in seen)",
        ("e[::-1]", "e"),
    ),
    (
        "touching intervals",
        (
            "n: {int: [1, 100000]}, q: {list: {tuple: {l: {int: [0, 10^9 - 1]}, r: {int: [l + 1, 10^9]}}}, length: n}",
            "{n}\n{q}",
        ),
        "end, count = -1, 0\nfor r, l in sorted(zip(a[1::2], a[::2])):\n    \
         if l >= end: end, count = r, count + 1\nprint(count)",
        (">=", ">"),
    ),
];

#[test]
#[ignore = "slow"]
fn classic_bugs_are_found_with_default_settings_and_shrink_to_ten_values() {
    if lacks(&["python3"]) {
        return;
    }
    for (name, (values, input), right, (from, to)) in BUGS {
        let lab = Lab::with(&[
            ("judge.yaml", &random(values, &format!("input: {input:?}"))),
            ("brute.py", &format!("{READ}{right}")),
            ("main.py", &format!("{READ}{}", right.replace(from, to))),
        ]);
        lab.run("stress").exits(1);
        let input = saved(&lab, ".in").concat();
        println!("{name}: {input:?}");
        assert!((1..=10).contains(&input.split_whitespace().count()), "{name}: {input}");
        lab.run("run").exits(1);
        lab.run("run -s brute.py").exits(0);
    }
}

#[test]
#[ignore = "slow"]
fn a_functions_arguments_shrink_and_join_its_cases() {
    if lacks(&["python3"]) {
        return;
    }
    let values = "a: {list: {int: [1, 99]}, length: [0, 50]}, s: {string: a-c, length: [1, 5]}";
    let cases = "cases:\n  - {args: [[1], a], returns: [1, a]}\n";
    let lab = Lab::with(&[
        ("cases.yaml", &(random(values, "args: [a, s]") + cases)),
        ("brute.py", "def count(a, s):\n    return [len(a), s]\n"),
        ("main.py", "def count(a, s):\n    return [len(set(a)), s]\n"),
    ]);
    lab.run("stress").exits(1).says("in cases.yaml");
    assert!(lab.read("cases.yaml").contains("args: [[1, 1], \"a\"]"), "{}", lab.read("cases.yaml"));
    lab.run("run").gives("AC WA");
    lab.run("stress").exits(1).says("It is a case already");

    lab.write("cases.yaml", random(values, "input: '{s}'") + cases);
    lab.run("stress").exits(2).says("write `args` in place of `input`");
}

#[test]
fn a_function_without_cases_or_a_reference_may_return_anything() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = Lab::with(&[
        ("judge.yaml", &random("n: {int: [1, 99]}", "args: [n]")),
        ("main.py", "def name(n):\n    return {1: 'one', 2: 'two'}[n]\n"),
    ]);
    lab.run("stress").exits(1).says("KeyError: 3");
    lab.run("run").exits(1).gives("RE");
    lab.write("main.py", "def name(n):\n    return str(n)\n");
    lab.run("run").exits(0).gives("AC");
}

#[test]
fn a_smaller_input_that_fails_in_another_way_is_not_taken() {
    let lab =
        digits("[ ${#s} -ge 5 ] && exit 3; [ ${#s} -ge 3 ] && exit 4; echo wrong", Some("echo"));
    lab.run("stress --seed 98").exits(1).says("Shrunk the input from 2,000 values to 5");
    assert_eq!(saved(&lab, ".in"), ["00000\n"]);
}

#[test]
fn shrinking_keeps_to_its_time() {
    let lab = digits("echo wrong", Some("echo"));
    lab.run("stress --seed 98 --shrink-time 0").exits(1).says("The time to shrink it ran out");
    assert_eq!(saved(&lab, ".in")[0].len(), 2001);
}

#[test]
fn an_interrupt_saves_the_smallest_failure_so_far() {
    // It fails from 100 digits on. Once it has seen fewer than 200 fail, it waits for the signal.
    let lab = digits("", Some("echo"));
    let [failed, waiting] = ["failed", "waiting"].map(|name| lab.outside(name));
    lab.write(
        "main.sh",
        format!(
            "read -r s; [ -e {failed:?} ] && touch {waiting:?} && sleep 60\n\
             [ ${{#s}} -lt 100 ] && exit; echo wrong; [ ${{#s}} -ge 200 ] || touch {failed:?}"
        ),
    );
    let running = lab.start("stress --seed 98 -t 60 --shrink-time 5m --runs 1");
    wait_until("a smaller input has failed", || waiting.exists());
    running.signal(Signal::INT).exits(130).says("Saved it");
    assert!((101..=200).contains(&saved(&lab, ".in")[0].len()));
}

#[test]
#[ignore = "slow"]
fn inputs_that_are_too_much_for_the_reference_check_only_for_crashes() {
    for (giving_up, said) in [("while :; do :; done", "ran out of time"), ("exit 1", "crashed")] {
        let reference = format!("[ ${{#s}} -lt 2000 ] || {giving_up}; echo");
        let lab = digits("[ ${#s} -lt 2000 ] || echo wrong", Some(&reference));
        let ran = lab.run("stress --seed 95 --runs 6 -j 1 -t 2").exits(0);
        ran.says("on 3 different inputs").says(said).says("3 more were checked only for crashes");
    }
    let lab = digits("[ ${#s} -lt 1500 ]", Some("[ ${#s} -lt 1000 ]"));
    lab.run("stress --seed 99 --runs 1 -- true").exits(2).says("nothing was compared");
    lab.run("stress --seed 99 --runs 1").exits(1).says("to 1,500").says("with no expected output");
    lab.run("run").exits(1).gives("RE");
    lab.write("brute.sh", "exit 1");
    lab.run("stress").exits(2).says("the reference failed with seed 1");
}

#[test]
fn keep_saves_the_smallest_the_largest_and_the_bounds_first() {
    let lab = digits("echo ${#s}", Some("echo ${#s}"));
    lab.run("stress --runs 100 --keep 3").exits(0).says("Kept 3 cases");
    let mut inputs = saved(&lab, ".in");
    inputs.sort();
    assert_eq!(inputs, ["0\n", "9\n", &("9".repeat(2000) + "\n")]);
    lab.run("stress --runs 100 --keep 9").exits(0).says("Kept 9 cases");
    lab.run("run").exits(0).says("12 accepted");
    lab.run("stress --runs 2 --keep 9").exits(0).says("Kept 0 cases, since no more");
}

#[test]
fn a_description_that_cannot_be_met_is_refused_with_its_line() {
    for (kind, message) in [
        ("{int: [9, n]}", "with n = 5, the range from 9 to 5 is empty"),
        ("{list: {int: [1, 2]}, length: n + 2, distinct: true}", "but only 2 exist"),
        ("{int: [1, m]}", "unknown name `m`"),
        ("{list: 1, length: [1, 10^9]}", "the limit of 5,000,000 values"),
    ] {
        let settings = format!(
            "random:\n  values:\n    n: {{int: [1, 5]}}\n    x: {kind}\n  input: '{{x}}'\n"
        );
        let lab = Lab::with(&[("judge.yaml", &settings), ("main.sh", "exit 1")]);
        lab.run("stress").exits(2).says("judge.yaml:4").says(message);
    }
    let lab =
        Lab::with(&[("judge.yaml", &random("n: {int: [1, 5]}", "input: n")), ("main.sh", "")]);
    lab.run("stress").exits(2).says("gives the same input for every seed");
    lab.write("judge.yaml", random("n: {int: [1, 5]}, k: {int: [2, n]}", "input: '{n} {k}'"));
    let ran = lab.run("stress").exits(0).says("10 different inputs");
    ran.says("drawn again. In judge.yaml:2, with n = 1, the range from 2 to 1 is empty.");
}

#[test]
fn the_manuals_descriptions_give_inputs() {
    let blocks = include_str!("../../docs/stress.md").split("```yaml\n").skip(1);
    for block in blocks.map(|rest| rest.split("```").next().unwrap()) {
        let lab = Lab::with(&[("judge.yaml", block)]);
        lab.run("stress --runs 20 -- true").exits(0);
    }
}
