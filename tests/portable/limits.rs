//! Limits, crashes, and the end of all that a case starts.

use std::io::Read;
use std::net::{TcpListener, TcpStream};

use crate::lab::{BINARY, Lab, PYTHON};

fn with_solution(tool: &str, name: &str, source: &str) -> Option<Lab> {
    Lab::with(&[tool], &[("1.in", ""), ("1.out", "1\n"), (name, source)])
}

#[test]
fn a_busy_loop_is_stopped_by_its_cpu_time() {
    let source = "import time\nwhile time.process_time() < 20:\n    pass\n";
    let Some(lab) = with_solution(PYTHON, "main.py", source) else { return };
    lab.judge(&["-t", "1s"], "TLE");
    assert!(lab.record()["results"][0]["cpu_ms"].as_f64().unwrap() >= 1000.0);
}

#[test]
#[ignore = "slow"]
fn a_program_that_waits_is_stopped_by_the_clock() {
    let source = "import time\ntime.sleep(60)\nprint(1)\n";
    let Some(lab) = with_solution(PYTHON, "main.py", source) else { return };
    lab.judge(&["-t", "500ms"], "TLE");
}

#[test]
fn memory_has_a_limit() {
    let source = "import time\nheld = b'x' * (300 << 20)\ntime.sleep(0.2)\nprint(1)\n";
    let Some(lab) = with_solution(PYTHON, "main.py", source) else { return };
    lab.judge(&["-m", "100MiB"], "MLE");
    lab.judge(&["-m", "1GiB"], "AC");
}

#[test]
fn output_has_a_limit() {
    let source = "for _ in range(50_000):\n    print('x' * 1000)\n";
    let Some(lab) = with_solution(PYTHON, "main.py", source) else { return };
    lab.judge(&["--output-limit", "1MiB"], "OLE");
}

#[test]
fn a_crash_is_named() {
    let source = "int main(void) { int *volatile nowhere = 0; return *nowhere; }\n";
    let Some(lab) = with_solution("gcc", "main.c", source) else { return };
    let (text, name) =
        (lab.judge(&[], "RE"), if cfg!(windows) { "ACCESS_VIOLATION" } else { "SIGSEGV" });
    assert!(text.contains(name), "{text}");
}

#[test]
fn deep_recursion_has_its_stack() {
    let source = "#include <stdio.h>\n\
        int down(int n) { volatile char room[100] = {1}; return n ? down(n - 1) * room[0] : 1; }\n\
        int main(void) { printf(\"%d\\n\", down(300000)); }\n";
    let Some(lab) = with_solution("gcc", "main.c", source) else { return };
    lab.judge(&[], "AC");
}

/// The solution starts a child, which holds a connection and writes to it if it lives for 40 s.
fn with_a_child(then: &str) -> Option<(Lab, TcpListener)> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let child = format!(
        "import socket, time; line = socket.create_connection(('127.0.0.1', {port})); \
         print(flush=True); time.sleep(40); line.send(b'alive')"
    );
    let source = format!(
        "import subprocess, sys, time\n\
         child = subprocess.Popen([sys.executable, '-c', \"{child}\"], stdout=subprocess.PIPE)\n\
         child.stdout.readline()\n{then}\n"
    );
    Some((with_solution(PYTHON, "main.py", &source)?, listener))
}

fn accept(listener: &TcpListener) -> TcpStream {
    listener.set_nonblocking(true).unwrap();
    let mut tries = (0..600).map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        listener.accept().ok()
    });
    let (connection, _) = tries.find_map(|made| made).expect("the child connects");
    connection.set_nonblocking(false).unwrap();
    connection
}

fn last_words(mut connection: impl Read) -> String {
    let mut text = String::new();
    _ = connection.read_to_string(&mut text);
    text
}

#[test]
fn no_process_outlives_its_case() {
    let Some((lab, listener)) = with_a_child("print(1)") else { return };
    lab.judge(&[], "AC");
    assert_eq!(last_words(accept(&listener)), "");
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "nothing ends the programs of a judge that is killed")]
fn no_process_outlives_the_judge() {
    let Some((lab, listener)) = with_a_child("time.sleep(40)") else { return };
    let mut judge = lab.command(BINARY).args(["run", "-t", "60s"]).spawn().unwrap();
    let connection = accept(&listener);
    judge.kill().and_then(|()| judge.wait()).unwrap();
    assert_eq!(last_words(connection), "");
}

#[test]
#[cfg(not(target_os = "linux"))]
fn the_sandbox_is_refused_and_nothing_runs() {
    let Some(lab) = with_solution(PYTHON, "main.py", "print(1)") else { return };
    assert!(lab.run(&["run", "--sandbox"], 2).contains("--sandbox needs Linux"));
    assert!(!lab.path("reports/katajudge.json").exists());
}
