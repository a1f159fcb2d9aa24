//! Python: what a script sees of its process, and how it ends.

use super::{Row, Series, distinct};
use crate::support::{Lab, lacks, lacks_sandbox};

fn same_as_cold(rows: &[Row], flags: &str) {
    if !lacks(&["python3"]) {
        Series::new("py", rows).agrees_confined_too(flags);
    }
}

#[test]
fn one_interpreter_serves_many_solutions_and_outlasts_other_programs() {
    if lacks(&["python3"]) {
        return;
    }
    let parent = "import os, re\nprint(os.getppid(), os.readlink(f'/proc/{os.getppid()}/exe'))";
    let series = Series::new("py", &[(parent, "WA"); 3]);
    series.lab.write("s01/main.sh", "sleep 20 & echo shell");
    series
        .lab
        .write("tests/judge.yaml", "solution: [../s00/main.py, ../s01/main.sh, ../s02/main.py]");
    let printed = series.printed("");
    assert!(printed[0].contains("python"), "{printed:?}");
    // Both scripts use the same two interpreters, one for each case's hash seed.
    assert_eq!(distinct(printed), 3);
    assert!(series.printed("--cold")[0].ends_with("katajudge"));
    series.lab.assert_nothing_is_left();
}

#[test]
fn the_sandbox_starts_warm_too() {
    if lacks(&["python3"]) || lacks_sandbox() {
        return;
    }
    let series = Series::new("py", &[("import os, re\nprint(os.getppid())", "WA")]);
    // A warm case has its interpreter as a parent, and cold ones share the launcher.
    assert_eq!(distinct(series.printed("--sandbox")), 2);
    assert_eq!(distinct(series.printed("--sandbox --cold")), 1);
}

#[test]
fn in_the_sandbox_only_a_long_suite_gets_six_interpreters() {
    if lacks(&["python3"]) || lacks_sandbox() {
        return;
    }
    let source = "import os, sys\nprint(hash('a'), os.getppid(), file=sys.stderr)";
    let lab = Lab::with(&[("main.py", source)]);
    // The launcher is the parent of the cold cases.
    for (cases, parents) in [(6, 2), (18, 7)] {
        lab.write("cases.yaml", "- {expected: a}\n".repeat(cases));
        let record = lab.run("run --sandbox -j 1").record();
        let results = record["results"].as_array().unwrap();
        let column = |at: usize| -> Vec<String> {
            let lines =
                results.iter().map(|result| result["detail"]["stderr"][0].as_str().unwrap());
            lines.map(|line| line.split_whitespace().nth(at).unwrap().into()).collect()
        };
        assert!(column(0).windows(6).all(|seeds| distinct(seeds.to_vec()) == 6));
        assert_eq!(distinct(column(1)), parents);
    }
}

#[test]
#[ignore = "slow"]
fn names_arguments_and_state() {
    let names = "import os, sys\nprint(__name__, __file__, sys.argv, os.listdir(), __loader__.path)\n\
        print(getattr(sys, 'orig_argv', 0), (lambda: 0).__code__.co_filename, sys._getframe().f_back)";
    let state = "import sys\nmodules = sorted(sys.modules)\nimport gc, os, signal, zlib\n\
        env = sorted((k, v) for k, v in os.environ.items() if k not in ('HOME', 'TMPDIR'))\n\
        for part in modules, sys.path, env, list(globals()), sys.flags, gc.isenabled():\n    \
        print(zlib.crc32(repr(part).encode()))\n\
        print(signal.getsignal(signal.SIGINT), sys.stdout.line_buffering, sys.getprofile())\n\
        print([os.open(os.devnull, os.O_RDONLY) for _ in range(8)], sys.excepthook, sys.stderr)";
    let depth = "def depth(n):\n    try:\n        return depth(n + 1)\n    except RecursionError:\n        return n\nprint(depth(0))";
    let deep = "import sys\nsys.setrecursionlimit(10**6)\nf = lambda n: n and 1 + f(n - 1)\nprint(f(300000))";
    same_as_cold(&[names, state, depth, deep, "print({16, 8, 0, 24})"].map(|one| (one, "WA")), "");
}

#[test]
fn every_way_to_save_a_script() {
    if lacks(&["python3"]) {
        return;
    }
    let mut rows = vec![("", "AC"), ("", "RE"), ("print(__import__('sys').path[0])", "WA")];
    rows.extend([("\u{feff}x = 1\r\nprint('done')", "AC"), ("print(1 is 1)", "WA"), ("", "WA")]);
    let series = Series::new("py", &rows);
    series.lab.write("s00/main.py", b"# coding: latin-1\nprint('done' * ('\xe9' == '\\xe9'))");
    series.lab.write("s01/main.py", b"print('done', end='\xe9'[1:])");
    std::fs::rename(series.lab.path("s02/main.py"), series.lab.path("real é.py")).unwrap();
    series.lab.link("s02/main.py", "../real é.py");
    series.agrees("");
}

#[test]
#[ignore = "slow"]
fn every_way_to_read_stdin() {
    let sources = [
        "open(0).read()",
        "sys.stdin.read()",
        "sys.stdin.buffer.read().decode()",
        "os.read(0, os.fstat(0).st_size).decode()",
        "input() + '\\n' + input()",
        "open('/dev/stdin').read()",
    ]
    .map(|reader| format!("import os, sys\nprint('done' * (({reader}).split() == ['a', 'b']))"));
    same_as_cold(&sources.each_ref().map(|source| (&**source, "AC")), "");
}

#[test]
#[ignore = "slow"]
fn every_way_to_end() {
    let endings = [
        ("sys.exit()", "AC"),
        ("sys.exit(3)", "RE"),
        ("sys.exit('a message')", "RE"),
        ("sys.stdout.flush(); os._exit(0)", "AC"),
        ("os._exit(0)", "WA"),
        ("os.close(1)", "RE"),
        ("raise SystemExit(5)", "RE"),
        ("os.abort()", "RE"),
        ("def f():\n    raise ValueError('boom')\nf()", "RE"),
        ("raise KeyboardInterrupt", "RE"),
        ("def f(:", "RE"),
        ("import atexit\natexit.register(os._exit, 4)", "RE"),
    ]
    .map(|(ending, verdict)| (format!("import os, sys\nprint('done')\n{ending}"), verdict));
    same_as_cold(&endings.each_ref().map(|(source, verdict)| (&**source, *verdict)), "");
}

#[test]
#[ignore = "slow"]
fn work_that_is_left_for_the_exit() {
    let sources = [
        "import atexit\natexit.register(print, 'done')",
        "import ctypes\nctypes.CDLL(None).puts(b'done')",
        "def numbers():\n    try:\n        yield 1\n    finally:\n        print('done')\nopen_one = numbers()\nnext(open_one)",
        "out = open(1, 'w', closefd=False)\nout.write('done')",
        "import sys\nsys.kept = open(1, 'w', closefd=False)\nsys.kept.write('done')",
        "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.05), print('done'))).start()",
        "class Last:\n    def __del__(self): print('done')\nlast = Last()",
        "class Last:\n    def __del__(self): print('done')\nlast = Last()\nlast.cycle = last",
    ];
    same_as_cold(&sources.map(|source| (source, "AC")), "");
    same_as_cold(&[("out = open('answer', 'w')\nout.write('done')", "AC")], "--output-file answer");
}

#[test]
#[ignore = "slow"]
fn no_state_passes_from_case_to_case_or_between_solutions() {
    let source = "import builtins, math, os, sys\n\
        seen = hasattr(builtins, 'x'), 'X' in os.environ, math.pi < 3, os.listdir(), sys.getrecursionlimit() < 999\n\
        print(seen if any(seen) else 'done')\n\
        builtins.x = os.environ['X'] = 'left'\nmath.pi = 0\nopen('left', 'w').close()\n\
        sys.setrecursionlimit(99)\nos.chdir('/')";
    let forks =
        format!("{source}\nif os.fork() == 0:\n    __import__('time').sleep(20)\n    os._exit(0)");
    same_as_cold(&[source, source, &forks, source].map(|source| (source, "AC")), "");
}

#[test]
#[ignore = "slow"]
fn every_limit() {
    let rows = [
        ("import time\nwhile time.process_time() < 20: pass", "TLE"),
        ("held = b'x' * (300 << 20)", "MLE"),
        ("print('x' * 200000)", "OLE"),
        ("import re, typing\nprint('done')", "AC"),
    ];
    same_as_cold(&rows, "-t 500ms -m 40MiB --output-limit 100KiB");
    same_as_cold(&[("import time\ntime.sleep(20)", "TLE")], "-t 100ms");
}

#[test]
fn a_virtual_environment_is_used_and_a_shim_is_resolved_once() {
    if lacks(&["python3"]) {
        return;
    }
    let lab =
        Lab::with(&[("a.yaml", &"- {expected: 7}\n".repeat(5)), ("main.py", "import installed")]);
    let setup = "python3 -m venv --without-pip ../venv && mkdir ../shims\n\
        echo 'print(7)' >\"$(echo ../venv/lib/*/site-packages)/installed.py\"\n\
        printf '#!/bin/sh\\necho used >>%s/log\\nexec %s/../venv/bin/python3 \"$@\"' \"$PWD\" \"$PWD\" >../shims/python3\n\
        chmod +x ../shims/python3";
    lab.shell(setup).exits(0);
    lab.shell("PATH=$PWD/../shims:$PATH katajudge run").exits(0);
    assert_eq!(lab.read("log"), "used\n");
    if !lacks_sandbox() {
        lab.shell("PATH=$PWD/../shims:$PATH katajudge run --sandbox").exits(0);
    }
}
