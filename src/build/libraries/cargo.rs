//! Builds crates with Cargo, as the dependencies of an empty package, for plain rustc to link.
//!
//! All sets of crates are built in one folder, so that a crate is compiled only once.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{NotReady, Order, installer_on_path};
use crate::build::cache;
use crate::files::paths::{self, file_name};
use crate::language::rust::lock_file;
use crate::language::support::{Step, copy_file};
use crate::model::libraries::Library;

const PACKAGE: &str = "katajudge-libraries";
const COMPILED: &str = "crates";
/// Has a line `NAME=FILE` for each crate that a solution may name.
const EXTERNS: &str = "externs";

/// A line that `cargo build --message-format=json` prints for a compiled crate.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    profile: Profile,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

#[derive(Deserialize)]
struct Profile {
    opt_level: String,
}

/// Returns the versions that it installed.
pub fn install(order: &Order, folder: &Path) -> Result<String, NotReady> {
    let workshop = cache::entry(cache::key("crates").add(&order.tool_version))?;
    let _lock = cache::lock(&workshop, order.cancel)?;
    fs::create_dir_all(&workshop)?;
    fs::write(workshop.join("Cargo.toml"), manifest(order.wanted))?;
    fs::write(workshop.join("lib.rs"), "")?;
    // The versions must not depend on which sets were built before.
    _ = fs::remove_file(workshop.join("Cargo.lock"));

    let flags = ["build", "--release", "--quiet", "--target-dir=target", "--config=net.retry=1"];
    let mut step = Step::new(installer_on_path("cargo")?, &workshop).with(flags);
    step.words.push("--message-format=json-render-diagnostics".into());
    step.env = vec![
        ("RUSTC".into(), order.tool.path.clone().into()),
        ("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS".into(), "fallback".into()),
    ];
    let messages = order.run("cargo", step)?;
    let lock = fs::read_to_string(workshop.join("Cargo.lock"))?;

    let direct = direct_dependencies(&lock);
    let mut externs = String::new();
    for line in messages.split(|byte| *byte == b'\n') {
        let Ok(artifact) = serde_json::from_slice::<Artifact>(line) else { continue };
        let Some(file) = artifact.library() else { continue };
        copy_file(file, &folder.join(COMPILED).join(&*file_name(file)))?;
        if direct.iter().any(|dependency| artifact.is_of(dependency)) {
            externs += &format!("{}={}\n", artifact.target.name.replace('-', "_"), file_name(file));
        }
    }
    fs::write(folder.join(EXTERNS), externs)?;
    Ok(lock)
}

impl Artifact {
    /// `None` for a build script, and for the unoptimised copy of a crate that only macros use.
    fn library(&self) -> Option<&PathBuf> {
        if self.target.kind.iter().any(|kind| kind == "proc-macro") {
            return self.filenames.first();
        }
        if self.profile.opt_level == "0" {
            return None;
        }
        self.filenames.iter().find(|file| paths::extension(file) == "rlib")
    }

    /// A lock file writes `NAME`, or `NAME VERSION` where it has several versions.
    fn is_of(&self, dependency: &str) -> bool {
        match Vec::from_iter(dependency.split(' '))[..] {
            [name, version, ..] => self.package_id.ends_with(&format!("#{name}@{version}")),
            _ => self.package_id.contains(&format!("#{dependency}@")),
        }
    }
}

fn direct_dependencies(lock: &str) -> Vec<String> {
    let packages = lock_file::packages(lock.as_bytes()).into_iter().flatten();
    packages.filter(|it| it.name == PACKAGE).flat_map(|it| it.dependencies).collect()
}

fn manifest(wanted: &[Library]) -> String {
    let mut text = format!(
        "[package]\nname = \"{PACKAGE}\"\nversion = \"0.0.0\"\nedition = \"2021\"\n\
         [lib]\npath = \"lib.rs\"\n[workspace]\n[dependencies]\n"
    );
    for Library { name, version, features, .. } in wanted {
        let version = version.as_deref().unwrap_or("*");
        text += &format!("{name:?} = {{ version = {version:?}, features = {features:?} }}\n");
    }
    text
}

/// What rustc needs to link the crates that were installed in `folder`.
pub fn flags(folder: &Path) -> Vec<OsString> {
    let compiled = folder.join(COMPILED);
    let with_path =
        |flag: &str, path: &Path| OsString::from_iter([flag.as_ref(), path.as_os_str()]);
    let mut flags = vec![with_path("-Ldependency=", &compiled)];
    let externs = fs::read_to_string(folder.join(EXTERNS)).unwrap_or_default();
    for (name, file) in externs.lines().filter_map(|line| line.split_once('=')) {
        flags.push(with_path(&format!("--extern={name}="), &compiled.join(file)));
    }
    flags
}
