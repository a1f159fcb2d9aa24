//! The settings `site` and `libraries`. The real installers run, on packages that these tests make:
//! npm asks a registry on loopback, and pip and cargo look in a folder.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use parking_lot::Mutex;
use serde_json::json;

use crate::support::{Lab, Ran, lacks, lacks_sandbox, wait_until};

const CASES: (&str, &str) = ("cases.yaml", "- {args: [4], returns: 8}");

/// A project, and the places that its installers are pointed at.
struct Shop {
    lab: Lab,
    address: String,
    requests: Arc<Mutex<Vec<String>>>,
    /// The registry takes requests, and answers none.
    is_stalled: Arc<AtomicBool>,
}

impl Shop {
    fn with(files: &[(&str, &str)]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let shop = Self {
            lab: Lab::with(files),
            address: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
            is_stalled: Arc::default(),
        };
        let (folder, requests) = (shop.lab.outside("npm"), shop.requests.clone());
        let is_stalled = shop.is_stalled.clone();
        std::thread::spawn(move || {
            let mut waiting = Vec::new();
            for stream in listener.incoming().flatten() {
                let name = requested_name(&stream);
                if is_stalled.load(SeqCst) {
                    waiting.push(stream);
                } else {
                    serve(stream, &folder.join(&name));
                }
                requests.lock().push(name);
            }
        });
        let vendor = shop.lab.outside("crates");
        let config = format!(
            "[source.crates-io]\nreplace-with = 'own'\n[source.own]\ndirectory = {vendor:?}"
        );
        shop.lab.write("../cargo/config.toml", config);
        shop
    }

    fn add_npm_package(&self, name: &str, version: &str, code: &str) {
        let manifest = json!({"name": name, "version": version});
        self.lab.write("../package/package.json", manifest.to_string());
        self.lab.write("../package/index.js", code);
        let archive = format!("{}.tgz", name.replace('/', "-"));
        let mut release = manifest;
        release["dist"] = json!({"tarball": format!("{}/{archive}", self.address)});
        let listing =
            json!({"name": name, "versions": {version: release}, "dist-tags": {"latest": version}});
        self.lab.write(&format!("../npm/{name}"), listing.to_string());
        self.lab.shell(&format!("cd .. && tar czf npm/{archive} package")).exits(0);
    }

    fn add_wheel(&self, name: &str, version: &str, code: &str) {
        let (stem, info) =
            (format!("{name}-{version}"), format!("../wheel/{name}-{version}.dist-info"));
        self.lab.write(&format!("../wheel/{name}.py"), code);
        let metadata = format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n");
        self.lab.write(&format!("{info}/METADATA"), metadata);
        self.lab.write(&format!("{info}/WHEEL"), "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n");
        self.lab.write(&format!("{info}/RECORD"), "");
        let pack =
            format!("python3 -m zipfile -c {stem}-py3-none-any.whl {name}.py {stem}.dist-info");
        self.lab.shell(&format!("cd ../wheel && {pack}")).exits(0);
    }

    fn add_crate(&self, name: &str, version: &str, more: &str, code: &str) {
        let folder = format!("../crates/{name}-{version}");
        let manifest =
            format!("[package]\nname = '{name}'\nversion = '{version}'\nedition = '2021'\n{more}");
        self.lab.write(&format!("{folder}/Cargo.toml"), manifest);
        self.lab.write(&format!("{folder}/src/lib.rs"), code);
        self.lab.write(&format!("{folder}/.cargo-checksum.json"), r#"{"files": {}}"#);
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.lab.command(line);
        command.env("npm_config_registry", &self.address);
        command.env("npm_config_cache", self.lab.outside("npm-cache"));
        command.env("npm_config_userconfig", self.lab.outside("npmrc"));
        command.env("PIP_CONFIG_FILE", "/dev/null").env("PIP_NO_INDEX", "1");
        command.env("PIP_FIND_LINKS", self.lab.outside("wheel"));
        command.env("CARGO_HOME", self.lab.outside("cargo"));
        command
    }

    fn run(&self, line: &str) -> Ran {
        self.lab.finish(&mut self.command(line))
    }
}

fn requested_name(stream: &TcpStream) -> String {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join(" ");
    let path = head.split(' ').nth(1).unwrap_or_default();
    path.trim_start_matches('/').replace("%2f", "/")
}

fn serve(mut stream: TcpStream, file: &Path) {
    let (status, body) = match std::fs::read(file) {
        Ok(body) => ("200 OK", body),
        Err(_) => ("404 Not Found", b"{}".into()),
    };
    let head =
        format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    _ = stream.write_all(&[head.as_bytes(), &body].concat());
}

#[test]
#[ignore = "slow"]
fn a_site_installs_only_what_its_solutions_name_and_only_once() {
    if lacks(&["node", "npm", "esbuild"]) {
        return;
    }
    let shop = Shop::with(&[
        CASES,
        ("judge.yaml", "solution: '*.{js,mjs,ts}'"),
        ("a.js", "var twice = (n) => _.double(n);"),
        ("b.mjs", "import lodash from 'lodash';\nexport const twice = (n) => lodash.double(n);"),
        ("c.ts", "function twice(n: number) { return _.double(n); }"),
        ("d.js", "var twice = (n) => new MinPriorityQueue().factor * n;"),
    ]);
    shop.add_npm_package("lodash", "4.0.0", "exports.double = (n) => 2 * n;");
    let queue = "exports.MinPriorityQueue = class { factor = 2; };";
    shop.add_npm_package("@datastructures-js/priority-queue", "6.0.0", queue);

    shop.run("run").gives("JE JE JE JE").says("add `site: leetcode`");
    assert!(shop.requests.lock().is_empty());
    shop.run("run --site leetcode").gives("AC AC AC AC").says_times(2, "installing");
    let requests = std::mem::take(&mut *shop.requests.lock());
    let is_named = |name: &String| name.starts_with("lodash") || name.contains("priority-queue");
    assert!(requests.iter().all(is_named), "{requests:?}");
    if !lacks_sandbox() {
        shop.run("run --site leetcode --sandbox").gives("AC AC AC AC");
    }
    assert!(shop.requests.lock().is_empty());
}

#[test]
fn a_killed_install_and_two_runs_at_once_end_well() {
    if lacks(&["node", "npm"]) {
        return;
    }
    let shop = Shop::with(&[
        CASES,
        ("judge.yaml", "libraries: {javascript: [factor]}"),
        ("main.js", "const twice = (n) => require('factor') * n;"),
    ]);
    shop.add_npm_package("factor", "1.0.0", "module.exports = 2;");
    let start =
        || shop.command("run").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();

    shop.is_stalled.store(true, SeqCst);
    let mut killed = start();
    wait_until("npm asks", || !shop.requests.lock().is_empty());
    killed.kill().unwrap();
    killed.wait().unwrap();
    wait_until("npm has ended", || shop.lab.survivors().is_empty());
    shop.is_stalled.store(false, SeqCst);

    let mut said = String::new();
    for run in [start(), start()] {
        let output = run.wait_with_output().unwrap();
        said += &String::from_utf8_lossy(&[output.stdout, output.stderr].concat());
        assert!(output.status.success(), "{said}");
    }
    assert_eq!(said.matches("installing factor").count(), 1, "{said}");
}

#[test]
#[ignore = "slow"]
fn an_install_that_fails_is_the_judges_error_and_is_tried_again_in_the_next_run() {
    if lacks(&["node", "npm"]) {
        return;
    }
    let source = "const twice = (n) => require('factor') * n;";
    let shop = Shop::with(&[
        CASES,
        ("judge.yaml", "libraries: {js: factor}\nsolution: '*.{js,py}'"),
        ("a.js", source),
        ("b.js", source),
        ("c.py", "def twice(n): return 2 * n"),
    ]);
    // This listener hangs up on everyone, as a network that is down would.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut offline = shop.command("run");
    offline.env("npm_config_registry", format!("http://{}", listener.local_addr().unwrap()));
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let ran = shop.lab.finish(&mut offline).gives("JE JE AC").exits(2);
    ran.says("cannot install factor: npm exited").says_times(1, "installing");

    shop.add_npm_package("factor", "1.0.0", "module.exports = 2;");
    shop.run("run --changed").gives("AC AC AC");
}

#[test]
#[ignore = "slow"]
fn pip_installs_for_sources_and_commands_and_the_versions_are_inputs() {
    let shop = Shop::with(&[
        ("1.in", "4\n"),
        ("1.out", "8\n"),
        ("judge.yaml", "libraries: {python: [katafactor]}"),
        ("main.py", "from katafactor import FACTOR\nprint(FACTOR * int(input()))"),
    ]);
    shop.add_wheel("katafactor", "1.0", "FACTOR = 2");
    shop.run("run -- python3 main.py").gives("AC").says("installing katafactor");
    if !lacks_sandbox() {
        shop.run("run --sandbox").gives("AC").never_says("installing");
    }
    shop.run("run").gives("AC");
    assert_eq!(shop.run("run --changed").column("reused"), ["true"]);

    shop.add_wheel("katafactor", "2.0", "FACTOR = 3");
    std::fs::remove_dir_all(shop.lab.outside("cache")).unwrap();
    shop.run("run --changed").gives("WA");
    shop.run("run --libraries python=katafactor@1").gives("AC");
}

#[test]
#[ignore = "slow"]
fn crates_are_linked_into_programs_and_functions() {
    if lacks(&["cargo", "rustc"]) {
        return;
    }
    let shop = Shop::with(&[
        ("a/1.in", ""),
        ("a/1.out", "8\n"),
        ("a/main.rs", "fn main() { print!(\"{}\", itertools::factor() * 4) }"),
        ("b/cases.yaml", CASES.1),
        ("b/main.rs", "use itertools::factor;\nfn twice(n: u8) -> u8 { factor() * n }"),
    ]);
    // It needs a newer version of itself, which the solution must not get.
    let newer = "[dependencies]\nnewer = {package = 'itertools', version = '0.14'}";
    shop.add_crate("itertools", "0.11.0", newer, "pub fn factor() -> u8 { newer::factor() - 1 }");
    shop.add_crate("itertools", "0.14.0", "", "pub fn factor() -> u8 { 3 }");

    shop.run("run a").gives("JE").says("add `site: codingame`");
    shop.run("run --site codingame").gives("AC AC").says_times(1, "installing itertools@0.11");
    shop.run("run a --site codingame --libraries rust=itertools@0.14").gives("WA");
    if !lacks_sandbox() {
        shop.run("run a --site codingame --sandbox").gives("AC");
    }
}

#[test]
fn only_a_sites_library_excuses_a_failure() {
    if lacks(&["g++"]) {
        return;
    }
    let lab = Lab::with(&[
        ("1.in", ""),
        ("1.out", "1\n"),
        ("a.py", "import gmpy2"),
        ("b.py", "import absent_package"),
        ("c.cpp", "#include <atcoder/absent>\nint main() {}"),
        (
            "d.cpp",
            "extern \"C\" int puts(const char *);\n#ifdef ATCODER\nint main() { puts(\"1\"); }\n#endif",
        ),
    ]);
    // Without its site folders, Python has no such module on any machine.
    lab.run("run -s '*.py' -s c.cpp --flags python=-S")
        .gives("JE RE JE")
        .says("`libraries: {python: [gmpy2]}`")
        .says("`include: [ac-library]`");
    lab.run("run -s d.cpp --site atcoder").gives("AC");
}

#[test]
fn a_bad_value_is_refused_with_its_place() {
    for (setting, message) in [
        ("site: leetcod", "leetcode"),
        ("libraries: [numpy]", "like {python: [numpy]}"),
        ("libraries: {cpp: [boost]}", "use `include` or `flags`"),
        ("libraries: {python: [--user]}", "is no library"),
    ] {
        let lab = Lab::with(&[CASES, ("judge.yaml", setting)]);
        lab.run("run -- cat").exits(2).says("judge.yaml:1").says(message);
    }
}
