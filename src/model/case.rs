//! Cases and suites, the same whatever format they came from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::settings::{Rules, SolutionRef};

/// An input or an expected output. Files are read only when their case runs.
#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    Text(Box<str>),
    File(PathBuf),
}

impl Content {
    pub fn text(text: impl Into<Box<str>>) -> Self {
        Self::Text(text.into())
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Text(_) => None,
            Self::File(path) => Some(path),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Native,
    Pair,
    Codingame,
    Companion,
    CargoCompete,
    Kattis,
    Polygon,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Native => "katajudge YAML",
            Self::Pair => "file pairs",
            Self::Codingame => "CodinGame",
            Self::Companion => "Competitive Companion",
            Self::CargoCompete => "cargo-compete",
            Self::Kattis => "Kattis package",
            Self::Polygon => "Polygon package",
        }
    }
}

/// Why a case is not run.
#[derive(Debug, Clone, PartialEq)]
pub enum Obstacle {
    /// The user or the format said so: SKIP.
    Skip(String),
    /// A part is missing: JE, or SKIP under `skip_incomplete`.
    Incomplete(String),
    /// Always JE.
    Fault(String),
}

impl Obstacle {
    pub fn message(&self) -> &str {
        let (Self::Skip(message) | Self::Incomplete(message) | Self::Fault(message)) = self;
        message
    }
}

#[derive(Debug, Clone)]
pub struct Case {
    /// Empty until the suite numbers its unnamed cases.
    pub name: String,
    pub description: Option<Box<str>>,
    pub file: Arc<Path>,
    pub line: u32,
    /// Where in the decoded text of a YAML or JSON file the case's mapping starts.
    pub offset: u32,
    pub format: Format,
    /// For a function case, the arguments as a JSON array.
    pub input: Option<Content>,
    /// For a function case, a JSON value.
    pub expected: Option<Content>,
    /// For a pair without an expected output, the name that its neighbours' pattern gives it.
    pub expected_slot: Option<PathBuf>,
    pub is_function: bool,
    pub is_validator: bool,
    pub obstacle: Option<Box<Obstacle>>,
    pub rules: Arc<Rules>,
}

impl Case {
    pub fn new(format: Format, file: Arc<Path>, rules: Arc<Rules>) -> Self {
        Self {
            name: String::new(),
            description: None,
            file,
            line: 1,
            offset: 0,
            format,
            input: None,
            expected: None,
            expected_slot: None,
            is_function: false,
            is_validator: false,
            obstacle: None,
            rules,
        }
    }

    /// Every file that the case is made of.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let halves = [&self.input, &self.expected].into_iter().flatten().filter_map(Content::path);
        std::iter::once(&*self.file).chain(halves.filter(|path| **path != *self.file))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Suite {
    pub name: String,
    pub short_name: String,
    /// The problem folder.
    pub folder: PathBuf,
    pub cases: Vec<Case>,
    /// Solutions that the format itself points to.
    pub own_solutions: Vec<SolutionRef>,
    /// Other problems have the same problem folder.
    pub shares_folder: bool,
    /// Some case has an expected output, be it selected or not.
    pub has_expected: bool,
    /// The paths on the command line leave some of its cases out.
    pub is_partial: bool,
}

/// What `--filter` matches and reports show.
pub fn full_name(suite: &str, case: &str) -> String {
    format!("{suite}/{case}")
}
