//! A program to run, with its placeholders and globs resolved.

use std::path::{Path, PathBuf};

use super::settings::Languages;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Program {
    Builtin(String),
    /// A source file, an executable, or a folder of sources.
    Path(PathBuf),
    Command {
        words: Vec<String>,
        folder: PathBuf,
    },
}

impl Program {
    pub fn path(&self) -> Option<&Path> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }
}

/// All that decides how a program is made ready.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub program: Program,
    pub languages: Languages,
    /// Solutions are what `--sandbox` confines. Checkers and generators belong to the judge's side.
    pub is_solution: bool,
}
