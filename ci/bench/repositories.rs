//! Repositories as people keep them: many problems, each with one solution and a few cases.
//!
//! The yardstick is a plain parallel loop, which builds each solution with the usual command and
//! runs it on each input, with no limits and no comparison.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Bench;
use crate::cases::{self, write};
use crate::measure::{Contender, compare, compare_at_once};

const CASES: usize = 6;

pub struct Row {
    pub name: &'static str,
    title: &'static str,
    problems: usize,
    /// The dear rows last long enough for one round to even out.
    rounds: usize,
    file: &'static str,
    /// The start of a problem's source, by the problem's number.
    head: fn(usize) -> &'static str,
    /// `NUMBER` makes each source a different one.
    body: &'static str,
    build: &'static str,
    run: &'static str,
}

const BITS: Row = Row {
    name: "repositories/bits",
    title: "C++ with <bits/stdc++.h>",
    problems: 100,
    rounds: 1,
    file: "main.cpp",
    head: |_| "#include <bits/stdc++.h>\n",
    body: include_str!("solutions/main.cpp.txt"),
    build: "g++ -O2 -o main main.cpp",
    run: "./main",
};

const TEMPLATE: Row = Row {
    name: "repositories/template",
    title: "C++ that shares a template with a local header",
    problems: 40,
    head: |_| "// My template.\n#define NDEBUG\n#include \"../../library/template.hpp\"\n",
    build: "g++ -O2 -std=gnu++2b -o main main.cpp",
    ..BITS
};

const PYTHON: Row = Row {
    name: "repositories/python",
    title: "Python with imports from the standard library",
    problems: 200,
    rounds: 5,
    file: "main.py",
    head: python_imports,
    body: include_str!("solutions/main.py.txt"),
    build: "true",
    run: "python3 main.py",
};

const EDIT: Row = Row {
    name: "repositories/edit",
    title: "C++ with <bits/stdc++.h>, after an edit, with the cache kept",
    problems: 1,
    rounds: 5,
    ..BITS
};

pub static ROWS: [Row; 11] = [
    BITS,
    TEMPLATE,
    Row {
        name: "repositories/headers",
        title: "C++ with four ordinary headers",
        rounds: 5,
        head: |_| "#include <algorithm>\n#include <iostream>\n#include <map>\n#include <vector>\n",
        ..BITS
    },
    EDIT,
    Row {
        name: "repositories/java",
        title: "Java",
        problems: 40,
        file: "Main.java",
        head: |_| "",
        body: include_str!("solutions/Main.java.txt"),
        build: "javac Main.java",
        run: "java Main",
        ..BITS
    },
    PYTHON,
    Row {
        name: "repositories/numpy",
        rounds: 1,
        title: "Python with numpy in a fifth of them",
        head: |number| {
            if number % 5 == 0 { "import numpy as np\n" } else { python_imports(number) }
        },
        ..PYTHON
    },
    Row {
        name: "repositories/ruby",
        title: "Ruby",
        file: "main.rb",
        head: |number| if number % 4 == 0 { "require 'set'\n" } else { "" },
        body: include_str!("solutions/main.rb.txt"),
        build: "true",
        run: "ruby main.rb",
        ..BITS
    },
    Row {
        name: "repositories/go",
        title: "Go",
        rounds: 3,
        file: "main.go",
        head: |_| "",
        body: include_str!("solutions/main.go.txt"),
        build: "go build -o main main.go",
        ..BITS
    },
    Row {
        name: "repositories/rust",
        title: "Rust",
        file: "main.rs",
        head: |_| "",
        body: include_str!("solutions/main.rs.txt"),
        build: "rustc -O --edition 2021 -o main main.rs",
        ..BITS
    },
    Row {
        name: "repositories/javascript",
        title: "JavaScript",
        rounds: 3,
        file: "main.js",
        head: |_| "",
        body: include_str!("solutions/main.js.txt"),
        build: "true",
        run: "node main.js",
        ..BITS
    },
];

fn python_imports(number: usize) -> &'static str {
    [
        "import math\nfrom collections import Counter, deque\n",
        "import heapq\nimport itertools\n",
        "import re\nimport string\n",
        "from bisect import bisect_left\nfrom functools import lru_cache\n",
        "from collections import defaultdict\nfrom typing import List\n",
        "import math\nfrom fractions import Fraction\n",
    ][number % 6]
}

impl Row {
    pub fn measure(&'static self, bench: &Bench) {
        let problems = self.problems.min(bench.most_problems);
        let title = format!("{problems} × {CASES} cases, {}", self.title);
        let Some(search) = self.search_path(bench) else {
            return println!("\n{title}\n  (left out: python3 has no numpy)");
        };
        let contenders = |problems: usize| {
            let mut all = vec![self.plain_loop(bench, problems, self.build)];
            if self.name == TEMPLATE.name {
                let mut as_default = self.plain_loop(bench, problems, BITS.build);
                as_default.name = "the loop, in g++'s own standard".into();
                all.push(as_default);
            }
            all.push(self.katajudge(bench, problems));
            if let Some(binary) = &bench.earlier {
                let judge =
                    bench.run_of(binary, "the earlier katajudge", problems * CASES, &["problems"]);
                all.push(self.on_fresh_copy(bench, problems, judge));
            }
            let peers = bench.peers(CASES, self.run).into_iter();
            all.extend(peers.map(|peer| self.peer_loop(bench, problems, peer)));
            for contender in &mut all {
                contender.command.env("PATH", &search).env("GOCACHE", bench.path(".go"));
            }
            all
        };
        write(&bench.path("library/template.hpp"), include_str!("solutions/template.hpp.txt"));
        // One problem brings the toolchain into memory. For the edit, the unmeasured round is then
        // the third run, which makes the precompiled header.
        for _ in 0..if self.name == EDIT.name { 2 } else { 1 } {
            contenders(1).iter_mut().for_each(|contender| _ = contender.time());
        }
        let compare = if self.name == EDIT.name { compare } else { compare_at_once };
        compare(&title, self.rounds, &mut contenders(problems));
    }

    /// With the real tools first, since a version manager's shim would slow the loop alone.
    fn search_path(&self, bench: &Bench) -> Option<String> {
        let ask = |words: &[&str]| {
            let output = Command::new(words[0]).args(&words[1..]).output().ok()?;
            output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
        };
        let first: Option<String> = match self.file {
            "main.py" => {
                // No installed package slows this interpreter's start.
                let environment = bench.path("venv").display().to_string();
                ask(&["python3", "-m", "venv", "--without-pip", &environment]);
                if (self.head)(0).contains("numpy") {
                    let home = ask(&["python3", "-c", "import numpy; print(numpy.__path__[0])"])?;
                    let python = format!("{environment}/bin/python3");
                    let own =
                        ask(&[&python, "-c", "import site; print(site.getsitepackages()[0])"]);
                    write(&Path::new(&own?).join("numpy.pth"), &format!("{home}/..\n"));
                }
                Some(environment)
            }
            "main.rs" => ask(&["rustc", "--print", "sysroot"]),
            _ => None,
        };
        let rest = std::env::var("PATH").expect("PATH is set");
        Some(first.map(|folder| format!("{folder}/bin:")).unwrap_or_default() + &rest)
    }

    /// Each start finds sources that nobody has built, and but for the edit no cache.
    fn on_fresh_copy(&'static self, bench: &Bench, problems: usize, one: Contender) -> Contender {
        let (folder, caches) = (bench.path("problems"), [".cache", ".go"].map(|at| bench.path(at)));
        one.prepared_by(move || {
            thread_local!(static EDITS: Cell<usize> = const { Cell::new(0) });
            let caches = caches.iter().filter(|_| self.name != EDIT.name);
            caches.chain([&folder]).for_each(|old| _ = fs::remove_dir_all(old));
            for number in 0..problems {
                let (problem, edit) = (problem(&folder, number), EDITS.replace(EDITS.get() + 1));
                cases::pairs(&problem.join("tests"), CASES, cases::sum);
                let body = self.body.replace("NUMBER", &(1_000 + edit).to_string());
                write(&problem.join(self.file), &format!("{}{body}", (self.head)(number)));
            }
        })
    }

    fn katajudge(&'static self, bench: &Bench, problems: usize) -> Contender {
        let judge = bench.katajudge("katajudge", problems * CASES, &["problems"]);
        self.on_fresh_copy(bench, problems, judge)
    }

    /// Runs the shell line `work` in each problem's folder.
    fn each_problem(&'static self, bench: &Bench, problems: usize, work: &str) -> Contender {
        let script = format!("set -e; cd \"problems/$0\"; {work}");
        let all = "ls problems | xargs -n 1 -P \"$0\" sh -c \"$1\"";
        let words = ["sh", "-c", all, &bench.jobs, &script];
        self.on_fresh_copy(bench, problems, Contender::new("plain loop", &bench.folder, &words))
    }

    fn plain_loop(&'static self, bench: &Bench, problems: usize, build: &str) -> Contender {
        let work = format!("{build}; for input in tests/*.in; do {} <\"$input\"; done", self.run);
        self.each_problem(bench, problems, &work).checked_by(move |printed| {
            // The outputs of parallel jobs mix, but no digit is lost.
            let digits = |text: &str| {
                text.bytes().filter(u8::is_ascii_digit).map(usize::from).sum::<usize>()
            };
            let expected: usize = (0..CASES).map(|number| digits(&cases::sum(number).1)).sum();
            assert_eq!(digits(printed), problems * expected, "{printed}");
        })
    }

    /// A peer judges one problem at a time and builds nothing, so it stands inside the loop.
    fn peer_loop(&'static self, bench: &Bench, problems: usize, peer: Contender) -> Contender {
        let words = [peer.command.get_program()].into_iter().chain(peer.command.get_args());
        let line = shlex::try_join(words.flat_map(|word| word.to_str())).expect("no word has NUL");
        let mut all =
            self.each_problem(bench, problems, &format!("{}; {line} >log 2>&1", self.build));
        all.command.envs(peer.command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        all.name = format!("{} in the loop", peer.name);
        let folder = bench.path("problems");
        all.checked_by(move |_| {
            for log in (0..problems).map(|number| problem(&folder, number).join("log")) {
                (peer.check)(&fs::read_to_string(log).expect("the peer has run"));
            }
        })
    }
}

fn problem(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("p{number:03}"))
}
