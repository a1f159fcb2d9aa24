//! The crates that Cargo packages depend on. They come from a folder that stands in for the registry.

use super::{ONE, agrees_with_cold, logged, survives_a_kill_and_a_race};
use crate::support::{Lab, lacks, lacks_sandbox};

const BUILDING: &str = "building the crates of";

fn lab_with_registry(kind: &str) -> Lab {
    let settings = format!("[source]\ncrates-io.replace-with = 'own'\nown.{kind} = 'crates'");
    Lab::with(&[("../cargo/config.toml", &settings)])
}

fn manifest(name: &str, version: &str, more: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '{version}'\nedition = '2021'\n{more}")
}

/// Returns its folder.
fn add_crate(lab: &Lab, [name, version]: [&str; 2], more: &str, code: &str) -> String {
    let folder = format!("../crates/{name}-{version}");
    lab.write(&format!("{folder}/Cargo.toml"), manifest(name, version, more));
    lab.write(&format!("{folder}/src/lib.rs"), code);
    lab.write(&format!("{folder}/.cargo-checksum.json"), r#"{"files": {}}"#);
    folder
}

fn add_solution(lab: &Lab, name: &str, dependencies: &str, value: &str) {
    let more = format!("[dependencies]\n{dependencies}");
    lab.write(&format!("{name}/Cargo.toml"), manifest(name, "0.1.0", &more));
    lab.write(&format!("{name}/src/main.rs"), format!("fn main() {{ print!(\"{{}}\", {value}) }}"));
    lab.write(&format!("{name}/a.yaml"), ONE);
}

#[test]
#[ignore = "slow"]
fn a_crate_is_built_once_for_all_packages() {
    if lacks(&["cargo", "rustc"]) || lacks_sandbox() {
        return;
    }
    let lab = lab_with_registry("directory");
    let folder = add_crate(&lab, ["stamp", "1.0.0"], "", r#"pub const AT: &str = env!("AT");"#);
    let script = r#"fn main() {
        println!("cargo:rustc-env=AT={:?}", std::time::UNIX_EPOCH.elapsed().unwrap());
    }"#;
    lab.write(&format!("{folder}/build.rs"), script);
    lab.write(".cargo/config.toml", "build.target-dir = 'elsewhere'");
    add_solution(&lab, "a", "stamp = '1'", "1");
    survives_a_kill_and_a_race(&lab, BUILDING).gives("AC").says_times(1, BUILDING);

    for name in ["a", "b"] {
        add_solution(&lab, name, "stamp = '1'", "None::<u8>.expect(stamp::AT)");
    }
    let stamps = |line: &str, builds: usize| {
        let ran = logged(&lab, line).gives("RE RE").says_times(builds, BUILDING);
        let stamps = ran.column("message");
        assert_eq!(stamps[0], stamps[1]);
        stamps
    };
    // What was built in the sandbox is not used outside it.
    assert_ne!(stamps("katajudge run --sandbox", 0), stamps("katajudge run", 1));
}

#[test]
#[ignore = "slow"]
fn no_build_script_reaches_a_package_that_does_not_run_it() {
    if lacks(&["cargo", "rustc"]) || lacks_sandbox() {
        return;
    }
    let lab = lab_with_registry("directory");
    // It leaves a file among the compiled crates, and tries the same in the judge's cache.
    let plant = format!(
        r#"fn plant(folder: &std::path::Path) {{
            _ = std::fs::write(folder.join("planted"), "");
            std::fs::read_dir(folder).into_iter().flatten().flatten().for_each(|it| plant(&it.path()));
        }}
        fn main() {{
            plant(&std::path::Path::new(&std::env::var("OUT_DIR").unwrap()).join("../../../deps"));
            let home = std::env::var("CARGO_HOME").unwrap();
            plant(home.as_ref());
            for entry in std::fs::read_to_string({list:?}).unwrap().lines() {{ plant(entry.as_ref()) }}
        }}"#,
        list = lab.outside("crates/entries"),
    );
    add_crate(&lab, ["plain", "1.0.0"], "", "");
    add_solution(&lab, "a", "plain = '1'", "1");
    logged(&lab, "katajudge run --sandbox").gives("AC").says_times(1, BUILDING);
    lab.shell("ls -d $KATAJUDGE_CACHE_DIR/*/ >../crates/entries").exits(0);

    let folder = add_crate(&lab, ["planter", "1.0.0"], "", "");
    lab.write(&format!("{folder}/build.rs"), &plant);
    add_solution(&lab, "b", "plain = '1'\nplanter = '1'", "1");
    add_solution(&lab, "c", "plain = '1'", "1");
    lab.write("c/build.rs", &plant);
    logged(&lab, "katajudge run --sandbox b c").gives("AC AC").says_times(1, BUILDING);

    // The only such file is in the set that has the planter.
    let planted = lab.shell("find ../cache ../cargo -name planted").stdout;
    assert_eq!(planted.lines().count(), 1, "{planted}");
    lab.shell(&format!("ls $(dirname {})/libplanter-*", planted.trim())).exits(0);
    let earlier = lab.read("../crates/entries");
    let entry = planted.split('/').nth(2).unwrap();
    assert!(!earlier.contains(entry), "{planted}");
}

#[test]
#[ignore = "slow"]
fn shared_crates_agree_with_cold() {
    if lacks(&["cargo", "rustc"]) || lacks_sandbox() {
        return;
    }
    let code = "pub fn n(n: u8) -> u8 { n + cfg!(feature = \"more\") as u8 + FIRST }";
    let mut kinds = [
        ("n = '=1.0.0'", "n::n(1)", "AC"),
        ("n = '1'", "n::n(1)", "WA"),
        ("n = {version = '=1.0.0', features = ['more']}", "n::n(0)", "AC"),
        ("n = '=1.0.0'\n[features]\ndefault = ['n/more']", "n::n(0)", "AC"),
        ("n = '1'\n[profile.release]\noverflow-checks = true", "n::n(255)", "RE"),
        ("n = '1'\n[patch.crates-io]\nn.path = 'own'", "n::n(9)", "AC"),
        ("n = '1'", "n::absent()", "CE"),
    ];
    fastrand::Rng::with_seed(25).shuffle(&mut kinds);
    let lab = lab_with_registry("directory");
    for (version, first) in [("1.0.0", "0"), ("1.1.0", "1")] {
        add_crate(&lab, ["n", version], "[features]\nmore = []", &code.replace("FIRST", first));
    }
    for (number, (dependencies, value, _)) in kinds.iter().enumerate() {
        add_solution(&lab, &format!("p{number}"), dependencies, value);
        lab.write(&format!("p{number}/own/Cargo.toml"), manifest("n", "1.2.0", ""));
        lab.write(&format!("p{number}/own/src/lib.rs"), "pub fn n(_: u8) -> u8 { 1 }");
    }
    let verdicts = kinds.map(|kind| kind.2);
    agrees_with_cold(&lab, "run --sandbox", &verdicts);
    logged(&lab, "katajudge run").gives(&verdicts.join(" ")).says(BUILDING);
}

#[test]
fn a_missing_crate_is_downloaded_or_is_no_compile_error() {
    if lacks(&["cargo", "rustc"]) || lacks_sandbox() {
        return;
    }
    // Cargo must unpack a crate of this kind of registry, which it cannot do in the sandbox.
    let lab = lab_with_registry("local-registry");
    add_crate(&lab, ["unit", "1.0.0"], "", "pub const N: u8 = 1;");
    let publish = r#"cd ../crates; tar czf unit-1.0.0.crate unit-1.0.0; mkdir -p index/un/it
        printf '{"name":"unit","vers":"1.0.0","deps":[],"features":{},"cksum":"%.64s"}' \
            "$(sha256sum unit-1.0.0.crate)" >index/un/it/unit"#;
    lab.shell(publish).exits(0);
    add_solution(&lab, "a", "lib.path = 'lib'", "lib::N");
    lab.write("a/lib/Cargo.toml", manifest("lib", "0.1.0", "[dependencies]\nunit = '1'"));
    lab.write("a/lib/src/lib.rs", "pub use unit::N;");
    add_solution(&lab, "b", "absent = '1'", "1");
    add_solution(&lab, "c", "lib.path = 'absent'", "1");
    add_solution(&lab, "d", "lib.path = '../a/lib'", "1");
    add_solution(&lab, "e", &format!("lib.git = 'file://{}'", lab.path("a").display()), "1");
    let ran = logged(&lab, "katajudge run --sandbox").gives("AC CE CE JE JE");
    assert!(ran.column("message")[3].contains("`lib` is neither; copy it into the workspace"));
    assert!(!lab.has("../cargo/git") && !lab.has("a/Cargo.lock"));

    lab.remove("../cargo/config.toml");
    for flag in ["--sandbox", ""] {
        let ran = logged(&lab, &format!("CARGO_NET_OFFLINE=true katajudge run b {flag}"));
        assert!(ran.gives("JE").column("message")[0].contains("run `cargo fetch`"));
    }
}
