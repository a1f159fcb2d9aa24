//! A seeded property: however a file is damaged, its loader gives cases or an error with a file.

use std::fs;

use fastrand::Rng;

use super::*;

const POLYGON: &str = r#"<problem short-name="x"><judging input-file=""><testset name="tests">
<time-limit>1000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
<input-path-pattern>tests/%02d</input-path-pattern></testset></judging>
<assets><checker name="std::rcmp6.cpp"/></assets></problem>"#;

#[rustfmt::skip]
const SAMPLES: [(&str, &str); 14] = [
    ("cases.yaml", "solution: {path: a.py, expect: WA}\ncases:\n  - &a\n    name: é\n    input: |\n      1\n    expected: 1.10\n  - <<: *a\n    tolerance: {absolute: 1e-6}\n"),
    ("calls.yaml", "function: f\n---\nargs: {a: [0x1F, .5, ~], b: '漢'}\nreturns: !!str 7\n---\n- args: []\n  returns:\n"),
    ("clash.json", r#"{"lastVersion":{"data":{"testCases":[{"title":{"2":"é"},"testIn":"1\n2","testOut":"\u00e9","isValidator":true}]}}}"#),
    ("test1.yaml", "title:\n  2: 'One'\ntestIn: |-\n  1\nisTest: 'true'\n"),
    (".cph/.a.py_0f.prob", r#"{"timeLimit":2000,"memoryLimit":256,"interactive":false,"tests":[{"input":"1\r\n","output":"2"}]}"#),
    ("testcases/a.yml", "type: Batch\ntimelimit: 1s 500ms\nmatch: !Float\n  relative_error: 1e-6\ncases:\n  - in: \"1\"\n    out: \"2\"\nextend:\n  - {type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt}\n"),
    ("judge.yaml", "time_limit: 2s\npairs: {input: 'data/*/*.in', expected: 'data/*/*.ans'}\nignore: ['{a,b}/**']\nlanguages: {lua: {run: \"lua '{source}'\"}}\n"),
    ("problem.yaml", "type: [pass-fail]\nvalidator_flags: float_tolerance 1e-6\nlimits: {memory: 512, time_limit: 1.5}\n"),
    ("data/secret/test_group.yaml", "output_validator_args: [case_sensitive, float_tolerance, '0.1']\n"),
    ("problem.xml", POLYGON),
    ("tool.yaml", "- argv: -o 'é b'\n  env: {A: 1}\n  files: {a/b: x, c: {from: tool.yaml}}\n  exit_code: 2\n  stderr:\n- {args: 'a = [\"é\"], b = 1', raises: x}\n- {calls: [A], args: [[{1: 2}]]}\n"),
    ("canonical-data.json", r#"{"exercise":"é","cases":[{"description":"g","cases":[{"uuid":"1","property":"f","input":{"a":{"1":2}},"expected":{"error":"x"}}]}]}"#),
    ("tests/testcases.txt", "input:\n[\"A\",\"b\"]\n[[1],[]]\noutput:\n[null,\"é\"]\n\ninput:\n1\noutput:\n"),
    ("a.py.tcs", r#"[{"input":"é\r\n","output":"2"}]"#),
];

fn damage(rng: &mut Rng, text: &str) -> Vec<u8> {
    const SIGNS: [&str; 20] = [
        "\n",
        "\t",
        "\r",
        "\0",
        ":",
        "- ",
        "#",
        "'",
        "\"",
        "[",
        "{",
        "}",
        "*a",
        "&a ",
        "!",
        "<<: ",
        "---\n",
        "é",
        "\u{feff}",
        "99999999999999999999",
    ];
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..=bytes.len());
        let end = bytes.len().min(at + rng.usize(..12));
        match rng.u8(..6) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(at..end)),
            2 => bytes.insert(at, rng.u8(..)),
            3 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            _ => drop(bytes.splice(at..at, SIGNS[rng.usize(..SIGNS.len())].bytes())),
        }
    }
    bytes
}

#[test]
#[ignore = "slow"]
fn no_loader_panics_on_a_damaged_file() {
    let mut rng = Rng::with_seed(5);
    for (name, text) in SAMPLES {
        let folder = tempfile::tempdir().unwrap();
        let project = Project::around(folder.path().into());
        let write = |name: &str, content: &[u8]| {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            // Truncating a file in place makes some file systems flush it.
            _ = fs::remove_file(&path);
            fs::write(path, content).unwrap();
        };
        let load = || load(&project, &[folder.path().into()], &Settings::default());
        if name.contains("problem") || name.contains("group") || name == "judge.yaml" {
            for half in ["data/secret/1.in", "data/secret/1.ans"].iter() {
                write(half, b"1\n");
            }
        }
        if name.contains("testcases.txt") {
            write("tests/question.md", b"");
        }
        if name.contains("group") {
            write("problem.yaml", b"");
        }
        write(name, text.as_bytes());
        let clean = load();
        assert_eq!((clean.suites.len(), &clean.errors[..]), (1, &[][..]), "{name}");
        let mut refusals = 0;
        for _ in 0..400 {
            write(name, &damage(&mut rng, text));
            let errors = load().errors;
            assert!(errors.iter().all(|error| error.file.is_some() && !error.message.is_empty()));
            refusals += usize::from(!errors.is_empty());
        }
        assert!(refusals > 40, "{name} was refused only {refusals} times");
    }
}

#[test]
fn no_file_name_makes_the_pair_rules_panic() {
    const PIECES: [&str; 18] = [
        "in", "Input", "out", "expected", "test", "_i", "_e", "1", "02", ".", "_", " (", ")",
        ".txt", ".a", "Σ", "İ", "I",
    ];
    let mut rng = Rng::with_seed(9);
    let mut halves = 0;
    for _ in 0..20_000 {
        let name: String =
            (0..rng.usize(1..6)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect();
        let folder = ["x", "input", "expected"][rng.usize(..3)];
        let marker = markers::of_folder(folder).map(|(marker, _)| marker);
        let Some(read) = markers::Name::read(&name, marker) else { continue };
        for half in markers::RULES.iter().filter_map(|rule| rule(&read)).chain(read.as_half()) {
            assert!(half.case.len() <= name.len(), "{name}");
            let path = Path::new("/none").join(folder).join(&name);
            pairs::naming::expected_path(
                &path,
                &half.case,
                half.puzzle.is_some(),
                std::iter::empty(),
            );
            halves += 1;
        }
    }
    assert!(halves > 10_000);
}
