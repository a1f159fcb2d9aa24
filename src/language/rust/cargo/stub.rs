//! A package with a solution's crates from the default registry, and with nothing else of it.
//!
//! Cargo downloads and builds crates only for a package. A solution's own could name any server,
//! and holds code that nobody else may run, so this one stands in for it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use serde_json::{Value, json};

use super::metadata::Dependency;
use super::{LOCK, MANIFEST};
use crate::files::paths::parent;
use crate::language::rust::lock_file;

pub const NAME: &str = "katajudge-stub";

/// The text of each file, by its path in the package.
#[derive(Debug)]
pub struct Stub(BTreeMap<String, String>);

impl Stub {
    /// `crates` are of the default registry, and get the versions that `workspace` has locked.
    pub fn new(crates: &BTreeSet<Dependency>, workspace: &Path, profiles: &Value) -> Self {
        let mut files = BTreeMap::new();
        let mut members = BTreeMap::new();
        // One manifest cannot ask for a crate twice, so each request gets a package.
        for (number, wanted) in crates.iter().enumerate() {
            let name = format!("{NAME}-{number}");
            let mut needs = json!({"dependencies": {&wanted.name: {
                "version": wanted.req,
                "features": wanted.features,
                "default-features": wanted.uses_default_features,
            }}});
            if let Some(systems) = &wanted.target {
                needs = json!({"target": {systems: needs}});
            }
            files.insert(format!("{name}/{MANIFEST}"), manifest(&name, &needs));
            files.insert(format!("{name}/src/lib.rs"), String::new());
            members.insert(name.clone(), json!({"path": name}));
        }
        let rest = json!({"workspace": {}, "dependencies": members, "profile": profiles});
        files.insert(MANIFEST.into(), manifest(NAME, &rest));
        files.insert("src/main.rs".into(), "fn main() {}\n".into());
        let registry = crates.first().and_then(|first| first.source.as_deref());
        files.extend(lock_of(workspace, registry).map(|text| (LOCK.into(), text)));
        Self(files)
    }

    pub fn is_locked(&self) -> bool {
        self.0.contains_key(LOCK)
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        for (name, text) in &self.0 {
            let file = folder.join(name);
            fs::create_dir_all(parent(&file))?;
            fs::write(file, text)?;
        }
        Ok(())
    }
}

fn manifest(name: &str, rest: &Value) -> String {
    toml(&json!({"package": {"name": name, "version": "0.0.0", "edition": "2021"}})) + &toml(rest)
}

/// The part of a workspace's lock file that is about the crates of this registry.
fn lock_of(workspace: &Path, registry: Option<&str>) -> Option<String> {
    let mut packages = lock_file::packages(&fs::read(workspace.join(LOCK)).ok()?)?;
    packages.retain(|package| package.source.as_deref() == registry);
    Some(toml(&json!({"version": 3, "package": packages})))
}

/// `None` if the file is absent, or is not TOML that can be read here.
pub fn read_toml(file: &Path) -> Option<Value> {
    basic_toml::from_slice(&fs::read(file).ok()?).ok()
}

/// A table as a TOML file, without its nulls. Each key and text is quoted, so none can add a key.
pub fn toml(table: &Value) -> String {
    pairs(table).map(|pair| pair + "\n").collect()
}

fn pairs(table: &Value) -> impl Iterator<Item = String> {
    let present = table.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    present.map(|(key, value)| format!("{} = {}", json!(key), inline(value)))
}

fn inline(value: &Value) -> String {
    match value {
        Value::Object(_) => format!("{{{}}}", Vec::from_iter(pairs(value)).join(", ")),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(inline)).join(", ")),
        _ => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    #[test]
    fn text_stays_text_in_toml() {
        let table = json!({"a\"\n[b]": {"c": ["d\\\"}\ngit = 'e'", 1, {"f.g": true}]}});
        assert_eq!(basic_toml::from_str::<Value>(&super::toml(&table)).unwrap(), table);
    }
}
