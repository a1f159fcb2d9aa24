//! Python: modules that are imported before the fork.

use super::{Series, distinct};
use crate::support::{Lab, lacks, search_path};

const MODULES: &str = "__future__ array bisect cmath collections copy dataclasses datetime decimal \
    enum fractions functools heapq itertools json math numbers operator queue random re \
    statistics string struct textwrap typing";

/// With a Python that has numpy, which `ci/install/package.sh` provides.
fn with_numpy(rows: &[super::Row]) -> Option<Series> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/target/tools/package/bin");
    let search = [folder.into(), ":".into(), search_path()].into_iter().collect();
    (!lacks(&[&format!("{folder}/numpy-config")]))
        .then(|| Series { search, ..Series::new("py", rows) })
}

fn import_all() -> String {
    format!("import {}\nprint('done')", MODULES.split_whitespace().collect::<Vec<_>>().join(", "))
}

#[test]
#[ignore = "slow"]
fn each_module_brings_what_it_would_and_no_more() {
    if lacks(&["python3"]) {
        return;
    }
    let show = "names = sorted(sys.modules)\n\
        held = [n for n in names if n.rpartition('.')[2] in dir(sys.modules.get(n.rpartition('.')[0]))]\n\
        print(len(names), __import__('zlib').crc32(repr((names, held)).encode()))";
    let each = MODULES.split_whitespace().chain(["collections.abc", "importlib", "os"]);
    let sources: Vec<_> = each.map(|name| format!("import sys, {name}\n{show}")).collect();
    let all = import_all();
    let rows = [(&*all, "AC")].into_iter().chain(sources.iter().map(|source| (&**source, "WA")));
    Series::new("py", &rows.collect::<Vec<_>>()).agrees("");
}

#[test]
fn modules_really_are_imported_before_the_fork() {
    if lacks(&["python3"]) {
        return;
    }
    let source = "import sys\nrun = []\nsys.addaudithook(lambda event, _: run.append(event))\n\
        import fractions, re\nprint('exec' in run)";
    let series = Series::new("py", &[(source, "WA")]);
    assert_eq!(series.printed(""), ["False"; 2]);
    assert_eq!(series.printed("--cold"), ["True"; 2]);
}

#[test]
fn a_module_that_is_written_between_two_imports_wins() {
    if lacks(&["python3"]) {
        return;
    }
    // The pause lets the folder's time move on, as Python itself needs.
    let source = "import bisect, os, sys, time\ntime.sleep(0.02)\nown = sys.path[0] + '/heapq.py'\n\
        with open(own, 'w') as file: file.write('word = \"done\"')\n\
        import heapq\nos.remove(own)\nprint(heapq.word)";
    Series::new("py", &[(source, "AC")]).agrees("");
}

#[test]
#[ignore = "slow"]
fn a_forgotten_import_fails_and_the_users_file_wins() {
    if lacks(&["python3"]) {
        return;
    }
    let rows = [
        (&*import_all(), "AC"),
        ("import heapq\nprint(heapq.own)", "AC"),
        // The sandbox shows a source only the neighbours that it mentions.
        ("import fractions  # and so numbers\nprint('not reached')", "AC"),
        (
            "import os, sys\nsys.path.insert(1, sys.path[0] + '/lib')\nimport lib.string, string\nprint(string.own)",
            "AC",
        ),
        ("import sys\nsys.modules['fractions']", "RE"),
        ("print(math.pi)", "RE"),
        ("import importlib\nimportlib.machinery", "RE"),
        ("import sys\nsys.modules['math'] = None\nimport fractions", "RE"),
        (
            "import string, sys\nstring.x = 1\ndel sys.modules['string']\nimport string\nstring.x",
            "RE",
        ),
        (
            "import importlib, string\nstring.digits = 0\nprint(importlib.reload(string).digits)",
            "WA",
        ),
        ("import re\nimport absent", "RE"),
        ("import re\nimport broken", "RE"),
    ];
    let series = Series::new("py", &rows);
    series.lab.write("s01/heapq.py", "own = 'done'");
    series.lab.write("s02/numbers.py", "print('done')\nraise SystemExit");
    series.lab.write("s03/lib/string.py", "own = 'done'");
    series.lab.write("s11/broken.py", "import typing\n1 / 0");
    series.agrees_confined_too("");
}

#[test]
fn random_differs_from_case_to_case() {
    let source = "import random\nprint(random.random())";
    if !lacks(&["python3"]) {
        assert_eq!(distinct(Series::new("py", &[(source, "WA"); 2]).printed("")), 4);
    }
    let source = "import numpy\nprint(numpy.random.rand())";
    let Some(series) = with_numpy(&[(source, "WA"); 2]) else { return };
    assert_eq!(distinct(series.printed("")), 4);
    // Like the real one, this pandas makes numpy seed itself before the fork.
    let series = with_numpy(&[(&*format!("import pandas\n{source}"), "WA"); 2]).unwrap();
    series.lab.write("../packages/pandas.py", "import numpy.random");
    let mut command = series.lab.command("run tests -j 1");
    command.env("PATH", &series.search).env("PYTHONPATH", series.lab.outside("packages"));
    assert_eq!(distinct(series.lab.finish(&mut command).gives("WA WA WA WA").column("message")), 4);
}

#[test]
#[ignore = "slow"]
fn numpy_is_there_only_for_those_who_import_it_first() {
    let product =
        "import numpy as np\nm = np.ones((300, 300))\nprint('done' * int((m @ m)[0, 0] == 300))";
    let rows = [
        (product, "AC"),
        ("import sys\nsys.modules['numpy']", "RE"),
        ("import numpy\nprint(numpy.own)", "AC"),
        ("import numpy\nprint('not reached')", "AC"),
        (
            "import numpy, re, sys, zlib\nprint(zlib.crc32(repr(sorted(sys.modules)).encode()))",
            "WA",
        ),
    ];
    let Some(series) = with_numpy(&rows) else { return };
    series.lab.write("s02/numpy.py", "own = 'done'");
    series.lab.write("s03/numbers.py", "print('done', flush=True)\n__import__('os')._exit(0)");
    series.agrees("");
    with_numpy(&rows[..1]).unwrap().agrees_confined_too("");
}

#[test]
#[ignore = "slow"]
fn numpy_is_imported_once_and_counts_towards_each_limit() {
    if lacks(&["python3"]) {
        return;
    }
    // The real one's cost depends on the machine, so this one stands in for it.
    let numpy = "import time\nstart = time.process_time()\n\
        while time.process_time() < start + 0.15: pass\nheld = b'x' * (40 << 20)";
    let with_stand_in = |rows: &[super::Row]| {
        let series = Series::new("py", rows);
        series.lab.write("../packages/numpy.py", numpy);
        series
    };
    let early = "import numpy\nprint(numpy.start, id(numpy.held))";
    let series = with_stand_in(&[(early, "WA"), (early, "WA")]);
    assert!(distinct(series.printed("")) < 4);
    for start in ["", "--cold"] {
        for result in series.results(start) {
            assert!(result["cpu_ms"].as_f64().unwrap() > 100.0, "{start} {result:#}");
        }
    }
    // Memory is sampled, so it is chance whether a program prints before it is stopped.
    with_stand_in(&[("import numpy", "MLE")]).agrees("-m 30MiB");
}

#[test]
fn only_the_judges_own_modules_leave_bytecode() {
    if lacks(&["python3"]) {
        return;
    }
    let files = [
        ("main.py", "import helper"),
        ("helper.py", "print(1)"),
        ("cases.yaml", "- expected: '1'"),
    ];
    let lab = Lab::with(&files);
    lab.run("run").gives("AC");
    lab.shell("find .. -name '*.pyc'").says("/katajudge_warm.").never_says("/helper.");
}
