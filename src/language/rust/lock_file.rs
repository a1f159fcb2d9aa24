//! Reads a `Cargo.lock`.

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
struct LockFile {
    package: Vec<Locked>,
}

/// A package, as the file has pinned it.
#[derive(Deserialize, Serialize)]
pub struct Locked {
    pub name: String,
    version: String,
    pub source: Option<String>,
    checksum: Option<String>,
    #[serde(default)]
    pub dependencies: Vec<String>,
}

/// `None` if the text is no lock file.
pub fn packages(text: &[u8]) -> Option<Vec<Locked>> {
    Some(basic_toml::from_slice::<LockFile>(text).ok()?.package)
}
