//! A warm start of Python must be indistinguishable from a cold one.

use crate::support::{Lab, Ran, lacks, lacks_sandbox};

/// Runs three cases on one worker each way, and requires the same results and evidence.
fn same_as_cold(source: &str, expected: &str, flags: &str, verdict: &str) {
    if lacks(&["python3"]) {
        return;
    }
    let cases = format!("- {{input: \"a\\nb\", expected: {expected:?}}}\n").repeat(3);
    let lab = Lab::with(&[("cases.yaml", &cases), ("main.py", source), ("sibling.py", "n = 7")]);
    let evidence = |ran: Ran| {
        let mut record = ran.gives(&[verdict; 3].join(" ")).record();
        let last = record["results"][2].take();
        ["output", "stderr", "diff"].map(|part| last["detail"][part].to_string()).concat()
            + &last["message"].to_string()
    };
    let sandbox = (!lacks_sandbox()).then_some("--sandbox");
    for confinement in [""].into_iter().chain(sandbox) {
        let run = |start| evidence(lab.run(&format!("run -j 1 {flags} {confinement} {start}")));
        assert_eq!(run(""), run("--cold"), "{confinement} {source}");
    }
    lab.assert_nothing_is_left();
}

#[test]
fn the_default_really_is_warm() {
    if lacks(&["python3"]) {
        return;
    }
    let parent = "import os\nprint('python' in open(f'/proc/{os.getppid()}/comm').read())";
    let lab = Lab::with(&[("a.yaml", "expected: 'True'"), ("main.py", parent)]);
    lab.run("run").gives("AC");
    lab.run("run --cold").gives("WA");
}

#[test]
fn names_arguments_and_imports() {
    let source = "import os, sys, sibling\n\
        print(__name__, os.path.basename(__file__), sys.argv == [__file__], sibling.n, os.listdir())";
    same_as_cold(source, "__main__ main.py True 7 []", "", "AC");
    let state = "import sys\nmodules = sorted(sys.modules)\nimport gc, os, signal, zlib\n\
        env = sorted((k, v) for k, v in os.environ.items() if k not in ('HOME', 'TMPDIR'))\n\
        for part in modules, sys.path, env, sorted(globals()), sys.flags, gc.isenabled():\n    \
        print(zlib.crc32(repr(part).encode()))\n\
        print(signal.getsignal(signal.SIGINT), os.open(os.devnull, os.O_RDONLY), sys.stdout.line_buffering)";
    same_as_cold(state, "shown in the diff", "", "WA");
}

#[test]
fn every_way_to_read_stdin() {
    let readers = [
        "open(0).read()",
        "sys.stdin.read()",
        "sys.stdin.buffer.read().decode()",
        "os.read(0, os.fstat(0).st_size).decode()",
        "input() + '\\n' + input()",
        "open('/dev/stdin').read()",
    ];
    for reader in readers {
        same_as_cold(&format!("import os, sys\nprint({reader})"), "a\nb", "", "AC");
    }
}

#[test]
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
    ];
    for (ending, verdict) in endings {
        let source = format!("import os, sys\nprint('done')\n{ending}");
        same_as_cold(&source, "done", "", verdict);
    }
}

#[test]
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
    sources.iter().for_each(|source| same_as_cold(source, "done", "", "AC"));
    let named = "out = open('answer', 'w')\nout.write('done')";
    same_as_cold(named, "done", "--output-file answer", "AC");
}

#[test]
fn recursion() {
    let depth = "def depth(n):\n    try:\n        return depth(n + 1)\n    except RecursionError:\n        return n\n";
    same_as_cold(&format!("{depth}print(depth(0))"), "shown in the diff", "", "WA");
    let deep = "import sys\nsys.setrecursionlimit(10**6)\nf = lambda n: n and 1 + f(n - 1)\nprint(f(300000))";
    same_as_cold(deep, "300000", "", "AC");
}

#[test]
fn no_state_passes_from_case_to_case() {
    let source = "import builtins, os, sys, sibling\n\
        print(hasattr(builtins, 'x'), 'X' in os.environ, sibling.n, os.listdir(), sys.getrecursionlimit())\n\
        builtins.x = os.environ['X'] = sibling.n = 'left'\nopen('left', 'w').close()\n\
        sys.setrecursionlimit(99)\nos.chdir('/')\nif os.fork() == 0:\n    __import__('time').sleep(20)\n    os._exit(0)";
    same_as_cold(source, "False False 7 [] 1000", "", "AC");
}

#[test]
fn random_differs_from_case_to_case() {
    if lacks(&["python3"]) {
        return;
    }
    let cases = "- {expected: x}\n".repeat(2);
    let lab =
        Lab::with(&[("a.yaml", &cases), ("main.py", "import random\nprint(random.random())")]);
    let messages = lab.run("run -j 1").gives("WA WA").column("message");
    assert_ne!(messages[0], messages[1]);
}

#[test]
fn every_limit() {
    let spin = "import time\nwhile time.process_time() < 20: pass";
    same_as_cold(spin, "x", "-t 200ms", "TLE");
    same_as_cold("import time\ntime.sleep(20)", "x", "-t 100ms", "TLE");
    same_as_cold("held = b'x' * (300 << 20)", "x", "-m 100MiB", "MLE");
    same_as_cold("print('x' * 200000)", "x", "--output-limit 100KiB", "OLE");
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
