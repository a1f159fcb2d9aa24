//! Observation, through a real launcher: this test binary serves as one before its `main` runs.
#![allow(unsafe_code)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::cancel::Cancel;
use super::os::linux::{landlock, observe};
use super::sandbox::{Grants, Sandbox};
use super::*;
use crate::files::temporary::{self, TemporaryFolder};

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn serve() {
        if serve_if_launcher() {
            std::process::exit(0);
        }
    }
    serve
};

/// Protects the files that are named `case.out`, and is slow on those named `slow`.
#[derive(Default)]
struct Monitor {
    told: Mutex<Vec<PathBuf>>,
}

const SLOW: Duration = Duration::from_millis(1500);

impl FileMonitor for Monitor {
    fn before_listing(&self, folder: &Path) {
        self.before_use(folder);
    }

    fn before_use(&self, path: &Path) {
        if path.ends_with("slow") {
            std::thread::sleep(SLOW);
        }
        self.told.lock().push(path.into());
    }

    fn may_change(&self, path: &Path, _: bool) -> bool {
        !path.ends_with("case.out")
    }
}

struct Bench {
    folder: TemporaryFolder,
    runner: Runner,
    monitor: Arc<Monitor>,
}

impl Bench {
    /// `None` on a machine that cannot observe.
    fn with(files: &[(&str, &str)]) -> Option<Self> {
        if !observe::is_possible() {
            eprintln!("skipped: file accesses cannot be observed here");
            return None;
        }
        let folder = temporary::folder("test").unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        }
        let runner = Runner::start(&backend::LINUX).unwrap();
        Some(Self { folder, runner, monitor: Arc::default() })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn launch(&self, line: &str) -> Launch<'static> {
        let (cpu, idle) = (Duration::from_secs(20), Duration::from_secs(20));
        let limits = Limits::new(cpu, idle, 1 << 30);
        let mut launch = Launch::from(Spec::new(shell(line), self.folder.path(), limits));
        launch.monitor = Some(self.monitor.clone());
        launch
    }

    fn python(&self, code: &str) -> Launch<'static> {
        self.launch(&format!("exec python3 -I -S -c {}", shlex::try_quote(code).unwrap()))
    }

    fn run(&mut self, launch: &Launch) -> (Finished, String) {
        let stdin = self.runner.workspace.stdin(b"input\n").unwrap();
        let mut stdout = Capture::new(b"", 1 << 20);
        let finished = self.runner.run(launch, &stdin, &mut stdout, &Cancel::default()).unwrap();
        (finished, String::from_utf8_lossy(&stdout.into_bytes().unwrap()).into())
    }

    fn observe(&mut self, line: &str) -> Accesses {
        self.run(&self.launch(line)).0.accesses.unwrap()
    }

    /// The names of those paths that lie below the test's folder.
    fn below<'a>(&self, paths: &'a [PathBuf]) -> Vec<&'a str> {
        let names = paths.iter().filter_map(|path| path.strip_prefix(self.folder.path()).ok());
        names.map(|name| name.to_str().unwrap()).filter(|name| !name.is_empty()).collect()
    }
}

#[test]
fn reports_what_a_program_and_its_children_read_probe_list_and_execute() {
    let files = [("a", "1"), ("sub/b", "2"), ("unread", ""), ("inner", "#!/bin/sh\n")];
    let Some(mut bench) = Bench::with(&files) else { return };
    fs::write(bench.path("unread"), format!("#!{}\n", bench.path("inner").display())).unwrap();
    fs::copy(bench.path("unread"), bench.path("tool")).unwrap();
    let line = "cat ./a a gone; test -e new; (cd sub; cat b; echo *); ./tool; cat /proc/self/cwd/c";
    let seen = bench.observe(line);
    assert_eq!(bench.below(&seen.used), ["a", "c", "gone", "inner", "new", "sub", "sub/b", "tool"]);
    assert_eq!(bench.below(&seen.listed), ["sub"]);
    assert_eq!(seen.missing, ["gone"]);
    assert!(seen.is_complete && seen.written.is_empty() && seen.used.contains(&"/bin/sh".into()));
    let told = bench.monitor.told.lock().clone();
    let count = |name| bench.below(&told).iter().filter(|&&told| told == name).count();
    assert_eq!((count("a"), count("sub")), (1, 2));
    let next = bench.observe("cat a");
    assert_eq!(bench.below(&next.used), ["a"]);
}

#[test]
fn links_keep_their_names_and_dots_follow_them() {
    let Some(mut bench) = Bench::with(&[("deep/down/x", ""), ("deep/y", "")]) else { return };
    symlink("deep/down", bench.path("link")).unwrap();
    let seen = bench.observe("cat link/x link/../y deep/down/../../z");
    assert_eq!(bench.below(&seen.used), ["deep/y", "link", "link/x", "z"]);
}

#[test]
fn what_a_program_made_itself_is_no_input() {
    let Some(mut bench) = Bench::with(&[("old", "1"), ("log", "1")]) else { return };
    let line = "echo >old; echo >new; echo >>log; mkdir made; echo >made/x; cat old new log made/*";
    let seen = bench.observe(line);
    assert_eq!(bench.below(&seen.used), ["log"]);
    assert_eq!(bench.below(&seen.written), ["log", "made", "made/x", "new", "old"]);
    assert!(bench.below(&seen.listed).is_empty());
}

#[test]
fn a_protected_file_stays_whole() {
    let files = [("case.out", "kept"), ("other", ""), ("sub/case.out/x", "")];
    let Some(mut bench) = Bench::with(&files) else { return };
    let scratch = bench.runner.workspace.scratch.display().to_string();
    let by_link = format!("ln -s \"$PWD\" {scratch}/up; echo >{scratch}/up/case.out");
    let by_hard_link = format!("ln case.out {scratch}/same; echo >{scratch}/same");
    let plain = ["echo >case.out", "echo >>case.out", "rm -f case.out", "mv other case.out"];
    for line in plain.into_iter().chain(["mv case.out away", &by_link, &by_hard_link]) {
        assert_eq!(bench.observe(line).refused, Some(bench.path("case.out")), "{line}");
        assert_eq!(fs::read_to_string(bench.path("case.out")).unwrap(), "kept", "{line}");
    }
    assert_eq!(bench.observe("mkdir -p sub/case.out; mkdir sub/case.out").refused, None);
}

#[test]
fn a_run_without_a_monitor_has_no_filter() {
    let Some(mut bench) = Bench::with(&[]) else { return };
    let mut launch = bench.launch("grep -E 'NoNewPrivs|Seccomp' /proc/self/status");
    let observed = bench.run(&launch).1;
    launch.monitor = None;
    let (finished, plain) = bench.run(&launch);
    let own = fs::read_to_string("/proc/thread-self/status").unwrap();
    assert!(finished.accesses.is_none() && plain.lines().all(|line| own.contains(line)));
    assert_ne!(observed, plain);
}

#[test]
#[ignore = "slow"]
fn says_when_it_may_have_missed_a_file_or_disturbed_the_program() {
    let Some(mut bench) = Bench::with(&[]) else { return };
    let _service = std::os::unix::net::UnixListener::bind(bench.path("service")).unwrap();
    let mut facts = |code: &str| {
        let seen = bench.run(&bench.python(code)).0.accesses.unwrap();
        (seen.is_complete, seen.was_disturbed)
    };
    assert_eq!(facts("import socket; socket.socket(1).connect_ex('absent')"), (true, false));
    assert_eq!(facts("import socket; socket.socket(1).connect('service')"), (false, false));
    assert_eq!(facts("import os\nfor _ in range(21000): os.access('/dev', 0)"), (true, true));
    // The second thread's call waits behind the slow one, where the signal finds it.
    let interrupted = "import os, signal, threading, time\n\
        signal.signal(signal.SIGALRM, lambda *_: None)\n\
        def slow():\n signal.pthread_sigmask(signal.SIG_BLOCK, [14]); os.access('slow', 0)\n\
        thread = threading.Thread(target=slow); thread.start()\n\
        signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)\n\
        while thread.is_alive(): os.access('/dev', 0); time.sleep(0.01)\n\
        signal.setitimer(signal.ITIMER_REAL, 0)";
    assert_eq!(facts(interrupted), (true, true));
}

#[test]
#[ignore = "slow"]
fn a_slow_monitor_is_not_charged_but_idling_is() {
    let Some(mut bench) = Bench::with(&[]) else { return };
    let mut launch = bench.launch("test ! -e slow");
    launch.spec.limits.idle = SLOW / 3;
    let started = std::time::Instant::now();
    let finished = bench.run(&launch).0;
    assert_eq!(finished.ending, Ending::Exited(0));
    assert!(finished.usage.wall + SLOW <= started.elapsed());
    launch.spec.words = shell("sleep 30 & sleep 30");
    assert_eq!(bench.run(&launch).0.ending, Ending::Stopped(Stop::Idle));
}

#[test]
fn observes_both_sides_of_a_dialogue() {
    let Some(mut bench) = Bench::with(&[("question", "2\n"), ("answer", "4\n")]) else { return };
    let mut other = Runner::start(&backend::LINUX).unwrap();
    let mut solution = bench.launch("read question; cat answer");
    solution.spec.limits.idle = SLOW / 3;
    let interactor = bench.launch("test -e slow; cat question; read answer");
    let (solution, interactor) = ((&mut bench.runner, solution), (&mut other, interactor));
    let talk = dialogue::converse(solution, interactor, |_| true, 100, &Cancel::default()).unwrap();
    assert_eq!((talk.solution.ending, talk.solution.read_stdin), (Ending::Exited(0), Some(true)));
    assert_eq!(bench.below(&talk.solution.accesses.unwrap().used), ["answer"]);
    assert_eq!(bench.below(&talk.interactor.accesses.unwrap().used), ["question", "slow"]);
}

#[test]
fn observes_inside_the_sandbox() {
    let Some(mut bench) = Bench::with(&[("open", "1"), ("shut", "2")]) else { return };
    if landlock::check_sandbox().is_err() {
        return eprintln!("skipped: there is no sandbox here");
    }
    let sandbox = Sandbox::hiding(std::iter::empty());
    let grants = Arc::new(Grants { read: vec![bench.path("open")], list: Vec::new() });
    let mut launch = Launch::confined(bench.launch("cat open shut").spec, &sandbox, &grants);
    launch.spec.confinement = Some(Confinement::Run);
    launch.monitor = Some(bench.monitor.clone());
    let (finished, printed) = bench.run(&launch);
    assert_eq!(printed, "1");
    assert_eq!(bench.below(&finished.accesses.unwrap().used), ["open", "shut"]);
}

/// Speaks the protocol of a warm interpreter. A module is a file to read, and so is a script.
const INTERPRETER: &str = "import os, socket
launcher = socket.socket(fileno=3)
open('at-start').close()
launcher.send(b'0')
while True:
    message, files, _, _ = socket.recv_fds(launcher, 8192, 4)
    name = message.split(b'\\0')[-1]
    if not files:
        open(name).close()
        launcher.send(b'0')
        continue
    if os.fork() == 0:
        open(name).close()
        os._exit(0)
    for file in files:
        os.close(file)
    launcher.send(b'%d 0 0' % os.wait()[1])
";

#[test]
fn what_a_warm_interpreter_read_belongs_to_each_of_its_forks() {
    let files = [("server", INTERPRETER), ("at-start", ""), ("module", ""), ("a", ""), ("b", "")];
    let Some(mut bench) = Bench::with(&files) else { return };
    let python = find_program("python3", Path::new("/")).unwrap();
    let mut before_fork = |script: &str, modules: &[&str]| {
        let mut launch = bench.launch("");
        launch.spec.words = vec![python.clone().into(), script.into()];
        launch.spec.warm = Some(Warm {
            options: 0,
            server: "server".into(),
            env: Vec::new(),
            packages: Vec::new(),
            seed_variable: None,
            modules: modules.iter().map(|name| name.to_string()).collect(),
        });
        let seen = bench.run(&launch).0.accesses.unwrap();
        assert!(seen.is_complete);
        assert_eq!(bench.below(&seen.used), [script]);
        seen.before_fork.unwrap()
    };
    let (first, second) = (before_fork("a", &[]), before_fork("b", &[]));
    let third = before_fork("a", &["module"]);
    assert!(Arc::ptr_eq(&first, &second));
    let has = |seen: &Accesses, name| bench.below(&seen.used).contains(&name);
    assert!(has(&first, "at-start") && !has(&first, "module") && !has(&first, "a"));
    assert!(has(&third, "at-start") && has(&third, "module"));
}

#[test]
fn knows_whether_stdin_was_read() {
    let Some(mut bench) = Bench::with(&[]) else { return };
    for (line, has_read) in [("true", false), ("read line", true), ("cat /dev/stdin", true)] {
        let mut launch = bench.launch(line);
        launch.monitor = None;
        assert_eq!(bench.run(&launch).0.read_stdin, Some(has_read), "{line}");
    }
}
