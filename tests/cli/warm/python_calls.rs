//! Python's function harness, which is forked in the middle of its own run.

use super::{Row, Series, distinct};
use crate::support::lacks;

/// Each row is the body of `f`, which should return "done".
fn series(rows: &[Row]) -> Option<Series> {
    let source = |body: &str| format!("import os, sys\ndef f():\n {}", body.replace('\n', "\n "));
    let sources: Vec<_> = rows.iter().map(|(body, verdict)| (source(body), *verdict)).collect();
    let rows: Vec<_> = sources.iter().map(|(source, verdict)| (&**source, *verdict)).collect();
    let series = Series::new("py", &rows);
    series.lab.write(
        "tests/cases.yaml",
        "function: f\ncases: [{args: [], returns: done}, {args: [], returns: done}]",
    );
    (!lacks(&["python3"])).then_some(series)
}

#[test]
fn one_interpreter_serves_many_functions() {
    let Some(series) = series(&[("return hash('seeded at the start')", "WA"); 2]) else { return };
    // Both functions take turns on three interpreters: a function is looked at, and has two cases.
    assert_eq!(distinct(series.printed("")), 3);
    assert_eq!(distinct(series.printed("--cold")), 4);
}

#[test]
#[ignore = "slow"]
fn nothing_is_left_of_the_rehearsal_or_of_another_case() {
    let state = "import builtins, zlib\n\
        parts = sorted(sys.modules), sys.path, sys.argv, dir(builtins), sys.getrecursionlimit()\n\
        builtins.left = sys.setrecursionlimit(999)\n\
        return [zlib.crc32(repr(part).encode()) for part in parts]";
    let files = "return [os.open(os.devnull, os.O_RDONLY) for _ in range(8)], os.listdir()";
    let depth = "try:\n return f() + 1\nexcept RecursionError:\n return 0";
    let rows = [(state, "WA"), (state, "WA"), (files, "WA"), (depth, "WA"), ("return pair", "RE")];
    series(&rows).inspect(|series| series.agrees_confined_too(""));
}

#[test]
#[ignore = "slow"]
fn work_that_is_left_for_the_exit() {
    let endings = [
        ("pass", "AC"),
        ("print('no line end', end='')\nreturn 'other'", "WA"),
        ("sys.exit(3)", "RE"),
        ("import atexit\natexit.register(os._exit, 4)", "RE"),
        ("import threading\nthreading.Timer(0.05, os._exit, [5]).start()", "RE"),
        ("class Last:\n def __del__(self, end=os._exit): end(6)\nglobal last\nlast = Last()", "RE"),
        ("global out\nout = open(2, 'w', closefd=False)\nout.write('late')\nreturn 'other'", "WA"),
        ("import ctypes\nctypes.CDLL(None).puts(b'late')\nreturn 'other'", "WA"),
    ]
    .map(|(ending, verdict)| (format!("{ending}\nreturn 'done'"), verdict));
    let rows = endings.each_ref().map(|(body, verdict)| (&**body, *verdict));
    series(&rows).inspect(|series| series.agrees(""));
}
