//! Rust: its row, and the build of a single crate. `cargo` builds a binary of a package, and `call`
//! a bare function. The inputs of a build come from rustc's own list of what it read.

mod call;
mod cargo;
pub mod lock_file;
mod outline;

use std::path::{Path, PathBuf};

use super::c::attempts::log;
use super::mentions::Imports;
use super::support::{BuildInputs, Built, NotReady, Source, Step, Support, Workbench};
use super::{Driver, Language, PLAIN, depfile, uncaught};
use crate::files::paths::{self, file_name, parent};
use crate::model::input::Input;

pub const LANGUAGES: &[Language] = &[Language {
    names: &["Rust", "rs"],
    extensions: &["rs"],
    build: Some(
        "rustc -C opt-level=3 -C strip=debuginfo --edition 2021 --crate-name main -o {binary} {source}",
    ),
    debug_flags: &[
        "-g",
        "-C",
        "opt-level=0",
        "-C",
        "strip=none",
        "-C",
        "overflow-checks=on",
        "-C",
        "debug-assertions=on",
    ],
    driver: Driver::Built("{binary}"),
    scripts: call::SCRIPTS,
    package: "rustup, or the package rustc",
    locate: &["--print", "sysroot"],
    variables: &["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS"],
    imports: Imports::STATEMENTS,
    lists_inputs: true,
    uncaught: Some(uncaught::rust),
    support: &Rust,
    ..PLAIN
}];

#[derive(Debug)]
struct Rust;

impl Support for Rust {
    fn build(&self, source: &Source, bench: &mut dyn Workbench) -> Result<Built, NotReady> {
        if source.is_call {
            return call::build(source, bench);
        }
        if source.has_own_line {
            return compile(source, bench.build_line(&source.units), bench);
        }
        let mut built = match cargo::Binary::of(source.entry(), source.is_debug, bench)? {
            Some(binary) => binary.build(source, bench)?,
            None => compile(source, bench.build_line(&source.units), bench)?,
        };
        if let BuildInputs::Listed(inputs) = &mut built.inputs {
            inputs.extend(manifests(source, bench).into_iter().map(Input::File));
        }
        Ok(built)
    }
}

/// A manifest that appears or changes may make the file a package's binary.
fn manifests(source: &Source, bench: &dyn Workbench) -> Vec<PathBuf> {
    let folders = bench.within_project(parent(source.entry())).into_iter();
    folders.map(|folder| folder.join("Cargo.toml")).collect()
}

/// As edition 2021, or else as 2024. The newer one changes what some programs do, so it comes second.
fn compile(source: &Source, step: Step, bench: &mut dyn Workbench) -> Result<Built, NotReady> {
    let older = compile_once(source, step.clone(), bench);
    if source.has_own_line {
        return older;
    }
    let Some(said) = older.as_ref().err().and_then(log) else { return older };
    let words =
        step.words.iter().map(|word| if word == "2021" { "2024".into() } else { word.clone() });
    let newer = compile_once(source, Step { words: words.collect(), ..step }, bench);
    if newer.is_ok() || said.contains("Rust 2024") { newer } else { older }
}

fn compile_once(source: &Source, step: Step, bench: &mut dyn Workbench) -> Result<Built, NotReady> {
    let hides_inputs = |word: &std::ffi::OsString| {
        let word = word.to_string_lossy();
        !word.starts_with(call::LINK_FLAG)
            && ["--emit", "--extern", "-L", "-l", "@"].iter().any(|flag| word.starts_with(flag))
    };
    let is_rustc = paths::stem(step.words[0].as_ref()) == "rustc";
    let lists_inputs = is_rustc && !step.words.iter().any(hides_inputs);
    let step = if is_rustc { step.with(&source.linked) } else { step };
    if !lists_inputs {
        return bench.run(step)?.succeeded().map(|_| Built::default());
    }
    let (list, folder) = (bench.scratch().join("inputs.d"), step.folder.clone());
    bench.run(step.with([format!("--emit=link,dep-info={}", list.display())]))?.succeeded()?;
    Ok(Built { inputs: read_dep_info(&list, &folder).into(), ..Built::default() })
}

fn read_dep_info(list: &Path, folder: &Path) -> Option<Vec<Input>> {
    let rules = std::fs::read_to_string(list).ok()?;
    let variables =
        rules.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
    let files = depfile::prerequisites(&rules, folder);
    let twins: Vec<PathBuf> = files.iter().skip(1).filter_map(|file| twin(file)).collect();
    let files = files.into_iter().chain(twins).map(Input::File);
    Some(files.chain(variables.map(|name| Input::Variable(name.into()))).collect())
}

/// A module is `a.rs` or `a/mod.rs`, and stops building when the other appears.
fn twin(file: &Path) -> Option<PathBuf> {
    if file_name(file) == "mod.rs" {
        Some(parent(file).with_extension("rs"))
    } else if paths::extension(file) == "rs" {
        Some(file.with_extension("").join("mod.rs"))
    } else {
        None
    }
}
