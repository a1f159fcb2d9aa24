//! What `--sandbox` refuses. Every probe is aimed at a file, a process or a listener of its own
//! test, and is first shown to work without the sandbox.

use std::net::TcpListener;
use std::os::unix::net::UnixListener;

use crate::support::{Lab, lacks, lacks_sandbox};

/// `probe` is Python that raises an error where it is refused.
fn assert_refused(lab: &Lab, probe: &str) {
    let project = lab.path("");
    let source = format!(
        "import os, socket, resource\nP = {project:?}\n\
         try:\n    {probe}\n    print('allowed')\nexcept (OSError, KeyError, ImportError):\n    print('refused')"
    );
    lab.write("class/probe.py", source);
    let older_kernels = ["1", "2", "5"].map(|abi| ("--sandbox", abi, "AC"));
    let usual = [("--sandbox", "", "AC"), ("--sandbox --cold", "", "AC"), ("", "", "WA")];
    for (flags, abi, verdict) in older_kernels.into_iter().chain(usual) {
        let mut command = lab.command(&format!("run tests -s class/probe.py {flags}"));
        let ran = lab.finish(command.env("SECRET_TOKEN", "x").env("KATAJUDGE_LANDLOCK_ABI", abi));
        assert_eq!(ran.column("verdict"), [verdict], "{flags} {abi} {probe}\n{}", ran.text());
    }
}

fn labs() -> Vec<Lab> {
    if lacks(&["python3"]) || lacks_sandbox() {
        return Vec::new();
    }
    Lab::for_each_user(&[
        ("tests/1.in", "1\n"),
        ("tests/1.out", "refused\n"),
        ("class/notes.txt", "private"),
        ("../diary.txt", "private"),
    ])
}

#[test]
#[ignore = "slow"]
fn files_are_out_of_reach() {
    let probes = [
        "open(P + 'tests/1.out')",
        "open(P + 'class/notes.txt')",
        "open(P + '../diary.txt')",
        "os.listdir(P + 'tests')",
        "open(P + 'planted', 'w')",
        "open(P + '../tmp/planted', 'w')",
        "os.truncate(P + '../diary.txt', 3)",
        "os.open(P + '../diary.txt', os.O_RDONLY | os.O_TRUNC)",
        "os.chmod(P + '../diary.txt', 0o600)",
        "os.utime(P + '../diary.txt')",
        "os.link(P + 'tests/1.out', 'copy')",
        "os.symlink(P + 'tests/1.out', 'link'); open('link')",
    ];
    for lab in labs() {
        probes.iter().for_each(|probe| assert_refused(&lab, probe));
    }
}

#[test]
#[ignore = "slow"]
fn the_network_is_out_of_reach() {
    for lab in labs() {
        let (tcp, path) = (TcpListener::bind("127.0.0.1:0").unwrap(), lab.path("socket"));
        let (port, _unix) = (tcp.local_addr().unwrap().port(), UnixListener::bind(path).unwrap());
        lab.set_mode("socket", 0o777);
        assert_refused(&lab, &format!("socket.create_connection(('127.0.0.1', {port}))"));
        assert_refused(&lab, "socket.socket(socket.AF_UNIX).connect(P + 'socket')");
    }
}

#[test]
#[ignore = "slow"]
fn the_judge_and_its_environment_are_out_of_reach() {
    let probes = [
        "os.kill(os.getppid(), 0)",
        "import signal; signal.pidfd_send_signal(os.pidfd_open(os.getppid()), 0)",
        "resource.prlimit(os.getppid(), resource.RLIMIT_NOFILE)",
        "open(f'/proc/{os.getppid()}/environ')",
        "os.environ['SECRET_TOKEN']",
    ];
    for lab in labs() {
        probes.iter().for_each(|probe| assert_refused(&lab, probe));
    }
}

#[test]
fn the_scratch_folder_and_ordinary_devices_work() {
    let script =
        "echo refused >file && mktemp >/dev/null && head -c 1 /dev/urandom >/dev/null && cat file";
    for lab in labs() {
        lab.write("main.sh", script);
        lab.run("run tests --sandbox -s main.sh").exits(0);
        lab.assert_nothing_is_left();
    }
}

#[test]
fn on_the_oldest_landlock_builds_work_and_a_program_may_signal_itself() {
    let sources = [
        (
            "gcc",
            "main.c",
            "#include <signal.h>\n#include <stdio.h>\nvoid said(int n) { puts(\"1\"); }\nint main(void) { signal(SIGUSR1, said); raise(SIGUSR1); }",
        ),
        ("rustc", "main.rs", "fn main() { println!(\"1\") }"),
        (
            "go",
            "main.go",
            "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(\"1\") }",
        ),
        (
            "javac",
            "Main.java",
            "class Main { public static void main(String[] a) { System.out.println(1); } }",
        ),
    ];
    for (_, name, source) in sources.into_iter().filter(|row| !lacks(&[row.0]) && !lacks_sandbox())
    {
        let lab = Lab::with(&[("1.in", "1"), ("1.out", "1"), (name, source)]);
        lab.finish(lab.command("run --sandbox").env("KATAJUDGE_LANDLOCK_ABI", "1")).gives("AC");
    }
}

#[test]
fn a_confined_program_cannot_leave_its_process_group() {
    for lab in labs() {
        let source = "import os\nif os.fork() == 0:\n    os.setpgid(0, 0)\n    \
            print('allowed' if os.getpgid(0) == os.getpid() else 'refused')\nelse:\n    os.wait()";
        lab.write("main.py", source);
        lab.run("run tests -s main.py").gives("WA");
        lab.run("run tests -s main.py --sandbox --cold").gives("AC");
    }
}

#[test]
fn a_build_cannot_read_the_answers() {
    if lacks(&["gcc"]) {
        return;
    }
    let source = "#include <stdio.h>\nchar *refused = \"refused\";\nint main(void) { puts(\n#include \"tests/1.out\"\n); }";
    for lab in labs() {
        lab.write("main.c", source);
        lab.run("run tests -s main.c").gives("AC");
        lab.run("run tests -s main.c --sandbox").gives("CE").says("Permission denied");
    }
}

#[test]
fn one_submission_cannot_import_another() {
    for lab in labs() {
        lab.write("class/copier.py", "import honest");
        lab.write("class/honest.py", "print('refused')");
        lab.run("run tests -s 'class/*.py'").gives("AC AC");
        lab.run("run tests -s 'class/*.py' --sandbox").gives("RE AC");
    }
}

#[test]
fn too_many_processes_end_the_case() {
    for lab in labs() {
        lab.write("main.sh", "for _ in {1..300}; do sleep 20 & done; wait");
        lab.run("run tests -s main.sh --sandbox -t 20").gives("RE").says("more than 256 processes");
        lab.assert_nothing_is_left();
    }
}

#[test]
fn a_kernel_without_landlock_runs_nothing() {
    if lacks(&["gcc"]) {
        return;
    }
    let without_landlock = "#include <errno.h>\n#include <linux/filter.h>\n#include <linux/seccomp.h>\n\
        #include <sys/prctl.h>\n#include <unistd.h>\n\
        int main(int count, char **words) {\n\
          struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),\n\
            BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 444 /* landlock_create_ruleset */, 0, 1),\n\
            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};\n\
          struct sock_fprog program = {4, steps};\n\
          prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);\n\
          return execvp(words[1], words + 1); }";
    let lab = Lab::with(&[("1.in", "1"), ("1.out", "1"), ("old.c", without_landlock)]);
    let ran = lab.shell("gcc -o old old.c && ./old katajudge run --sandbox -- touch ran");
    ran.exits(2).says("--sandbox needs Landlock");
    assert!(!lab.has("ran"));
}

#[test]
fn a_submission_that_is_a_link_to_anothers_file_is_refused() {
    let targets = ["../honest/main.py", "../../tests/1.out", "../../../diary.txt"];
    for (lab, target) in labs().iter().flat_map(|lab| targets.map(|target| (lab, target))) {
        lab.write("class/honest/main.py", "print('refused')");
        lab.write("class/linker/main.py", "");
        lab.remove("class/linker/main.py");
        lab.link("class/linker/main.py", target);
        let ran = lab.run("run tests -s 'class/*/main.py' --sandbox").gives("AC JE");
        let ran = ran.says("class/linker/main.py is a link that leads out of its solution");
        assert!(!ran.record().to_string().contains("private"), "{}", ran.record());
        lab.remove("class/linker/main.py");
    }
}
