//! Checkers and interactors.

use crate::support::{Lab, lacks};

fn labs(files: &[(&str, &str)]) -> Vec<Lab> {
    Lab::for_each_user(&[files, &[("1.in", "7\n"), ("1.out", "answer\n")]].concat())
}

#[test]
fn a_checker_gets_its_files_as_its_protocol_says() {
    let testlib = "[ \"$(cat \"$1\" \"$2\" \"$3\" | xargs)\" = '7 mine answer' ] || { echo not mine >&2; exit 1; }";
    let kattis = "[ \"$(cat \"$1\" \"$2\" - | xargs)\" = '7 answer mine' ] && exit 42\n\
                  echo not mine >\"$3judgemessage.txt\"; exit 43";
    for (protocol, script) in [("testlib", testlib), ("kattis", kattis)] {
        let lab = &labs(&[("check.sh", script)])[0];
        let run =
            |word| lab.run(&format!("run --checker check.sh --protocol {protocol} -- echo {word}"));
        run("mine").exits(0);
        run("answer").exits(1).gives("WA").says("not mine");
    }
}

#[test]
#[ignore = "slow"]
fn a_broken_checker_is_never_a_wrong_answer() {
    let table = [
        ("testlib", "exit 2", "WA"),
        ("testlib", "exit 7", "WA"),
        ("testlib", "echo partially correct >&2", "WA"),
        ("testlib", "echo \"got thread 'main' panicked at main.rs:2:5:\" >&2; exit 1", "WA"),
        ("testlib", "printf \"thread 'main' panicked at main.rs:2:5:\\nx\\n\" >&2; exit 1", "WA"),
        ("testlib", "exit 3", "JE"),
        ("testlib", "kill -SEGV $$", "JE"),
        ("testlib", "sleep 20", "JE"),
        ("kattis", "exit 0", "JE"),
        ("kattis", "exit 1", "JE"),
    ];
    for (protocol, script, verdict) in table {
        for lab in labs(&[("check.sh", script)]) {
            lab.run(&format!("run -t 1 --checker check.sh --protocol {protocol} -- cat"))
                .gives(verdict);
            lab.assert_nothing_is_left();
        }
    }
}

#[test]
fn a_checker_that_dies_of_an_exception_or_does_not_build_is_broken() {
    if lacks(&["python3", "gcc"]) {
        return;
    }
    let lab = &labs(&[("check.py", "print(undefined)"), ("check.c", "int main( {")])[0];
    lab.run("run --checker check.py -- cat").exits(2).gives("JE").says("NameError");
    lab.write("check.py", "def check_assertions():\n    assert undefined\ncheck_assertions()");
    lab.run("run --checker check.py -- cat").exits(2).gives("JE").says("NameError");
    lab.write("check.py", "assert False, 'the sum is wrong'");
    let rejected = lab.run("run --checker check.py -- cat").gives("WA");
    assert_eq!(rejected.column("message"), ["AssertionError: the sum is wrong"]);
    lab.run("run --checker check.c -- cat").exits(2).gives("JE").says("the checker did not build");
}

#[test]
fn with_a_checker_no_case_or_every_case_has_an_expected_output() {
    let lab = Lab::with(&[("1.in", "1"), ("2.in", "2")]);
    lab.write("judge.yaml", "checker: {command: 'sh -c ''cmp $0 $1'''}");
    lab.run("run -- cat").exits(0).gives("AC AC");
    lab.write("1.out", "1");
    lab.run("run -- cat").exits(2).gives("AC JE");
}

/// Answers guesses of the number in the input; `yes` and `no` are its exit codes.
fn guessing_game(yes: u8, no: u8) -> String {
    format!(
        "read -r secret <\"$1\"\nfor _ in 1 2 3 4; do\n  read -r guess || exit {no}\n\
         [ \"$guess\" = \"$secret\" ] && {{ echo right; exit {yes}; }}\n  echo again\ndone\n\
         echo too many guesses >&2; exit {no}"
    )
}

#[test]
#[ignore = "slow"]
fn an_interactor_talks_to_the_solution() {
    for (protocol, script) in [("testlib", guessing_game(0, 1)), ("kattis", guessing_game(42, 43))]
    {
        let settings = format!("interactor: game.sh\nprotocol: {protocol}\ntime_limit: 300ms");
        let lab = &labs(&[("game.sh", &script), ("judge.yaml", &settings)])[0];
        let play = |script: &str| {
            lab.write("main.sh", script);
            lab.run("run")
        };
        play("for n in 5 6 7; do echo $n; read -r reply; done").exits(0);
        let slow = play("for n in {1..7}; do echo $n; read -r reply; done").gives("WA");
        slow.says("too many guesses").says("│ > 4").says("│ < again");
        play("echo 1").gives("WA");
        play("echo 1; read -r reply; exit 1").gives("RE");
        play("echo 7; read -r reply; exit 1").gives("RE");
        play("read -r -t 20 never").gives("TLE").says("flush the output");
        play("while [ $SECONDS -lt 20 ]; do :; done").gives("TLE");
        lab.assert_nothing_is_left();
    }
}

#[test]
fn a_rejection_that_came_first_wins_every_time() {
    let cases = "- {input: 1}\n".repeat(200);
    let files = [
        ("cases.yaml", &*cases),
        ("game.sh", "read -r guess; echo bad guess >&2; exit 1"),
        ("main.sh", "echo 1; read -r reply || kill -SEGV $$"),
    ];
    for lab in Lab::for_each_user(&files) {
        lab.run("run --interactor game.sh -j 4").gives(&["WA"; 200].join(" "));
    }
}

#[test]
fn a_broken_interactor_outranks_everything() {
    let lab = &labs(&[("game.sh", "exit 3"), ("main.sh", "exit 1")])[0];
    lab.run("run --interactor game.sh").exits(2).gives("JE");
}
