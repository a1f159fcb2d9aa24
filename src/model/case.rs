//! Cases and suites, the same whatever format they came from. The loader makes them, and later
//! stages read them. A case holds the paths of its files, which are read only when it runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::check::Check;
use super::package::Package;
use super::points::{Group, Stake, Worth};
use super::program::SolutionRef;
use super::settings::Rules;
use crate::files::bytes::Bytes;
use crate::files::encoding;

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

    /// `keep_bytes` leaves a file unconverted.
    pub fn read(&self, keep_bytes: bool) -> std::io::Result<Bytes<'_>> {
        match self {
            Self::Text(text) => Ok(Bytes::Borrowed(text.as_bytes())),
            Self::File(path) if keep_bytes => encoding::read_file(path),
            Self::File(path) => encoding::read_clean(path),
        }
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
    Exercism,
    Leetgo,
    FastOlympic,
    /// Read through the `keys` setting.
    Renamed,
    /// A source file of tests.
    Tests,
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
            Self::Exercism => "Exercism",
            Self::Leetgo => "leetgo",
            Self::FastOlympic => "FastOlympicCoding",
            Self::Renamed => "own YAML or JSON",
            Self::Tests => "file of tests",
        }
    }
}

/// What an incomplete case lacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Lack {
    ExpectedOutput,
    Solution,
    Input,
}

impl Lack {
    pub const ALL: [Self; 3] = [Self::ExpectedOutput, Self::Solution, Self::Input];

    pub fn name(self) -> &'static str {
        match self {
            Self::ExpectedOutput => "no expected output",
            Self::Solution => "no solution",
            Self::Input => "no input",
        }
    }
}

/// Why a case is not run.
#[derive(Debug, Clone, PartialEq)]
pub enum Obstacle {
    /// The user or the format said so: SKIP.
    Skip(String),
    /// A part is missing, perhaps for a known reason: JE, or SKIP under `skip_incomplete`.
    Incomplete(Lack, Option<String>),
    /// Nobody has written a solution, so none could be wrong: SKIP, unless `skip_incomplete` is
    /// stated to be false. The text says where one was looked for.
    Unsolved(String),
    /// Always JE.
    Fault(String),
}

impl Obstacle {
    pub fn message(&self) -> String {
        match self {
            Self::Skip(message) | Self::Fault(message) => message.clone(),
            Self::Unsolved(reason) => format!("{}: {reason}", Lack::Solution.name()),
            Self::Incomplete(lack, None) => lack.name().into(),
            Self::Incomplete(lack, Some(reason)) => format!("{}: {reason}", lack.name()),
        }
    }
}

/// What a function case says beyond `args` and `returns`.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Call {
    /// A constructor, then methods. The arguments then are a list for each.
    pub sequence: Vec<String>,
    /// It must raise an error that holds this text, which may be empty.
    pub raises: Option<String>,
    /// It has no `returns`, and asks only for `raises: false` or for its `after`.
    pub may_return_anything: bool,
    /// The arguments' names. Where they are the parameters' names, they decide the order.
    pub names: Vec<String>,
    /// The keys that spell integers were written as integers.
    pub has_integer_keys: bool,
    /// Each argument after the call, as JSON in which `_` is [`super::value::ANYTHING`].
    pub after: Vec<String>,
    /// Functions of which each takes the result of the one before.
    pub round_trip: Vec<String>,
    /// Exercism's data has no other `property`, so a track's one function is meant by it.
    pub is_only_property: bool,
}

/// What a case says beyond stdin and stdout.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CommandCase {
    pub argv: Vec<String>,
    pub env: Vec<(String, String)>,
    /// What the program reads on stdin, if that is not the input.
    pub stdin: Option<Content>,
    /// By their paths in the scratch folder.
    pub files: Vec<(String, Content)>,
    pub exit_code: Option<i32>,
    pub stderr: Option<Content>,
    pub expected_files: Vec<(String, Content)>,
    /// Keys that are written without a value, which `bless` fills in.
    pub bare: Vec<Part>,
}

/// One of the things that a run gives.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    Stdout,
    Stderr,
    ExitCode,
    File(String),
}

impl CommandCase {
    /// Whether there is something to judge even without an expected output.
    pub fn states_an_outcome(&self) -> bool {
        self.exit_code.is_some() || self.stderr.is_some() || !self.expected_files.is_empty()
    }

    fn contents(&self) -> impl Iterator<Item = &Content> {
        self.files
            .iter()
            .chain(&self.expected_files)
            .map(|(_, content)| content)
            .chain(&self.stdin)
            .chain(&self.stderr)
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
    /// Other right answers, written as `expected` is.
    pub also: Box<[String]>,
    /// There are other right answers, and the case does not know them.
    pub has_unlisted_answers: bool,
    /// For a pair without an expected output, the name that its neighbours' pattern gives it.
    pub expected_slot: Option<PathBuf>,
    pub is_function: bool,
    pub call: Option<Box<Call>>,
    pub command: Option<Box<CommandCase>>,
    /// Present if the case is code. It is then a function case that expects no value.
    pub check: Option<Box<Check>>,
    pub stake: Option<Box<Stake>>,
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
            also: Box::default(),
            has_unlisted_answers: false,
            expected_slot: None,
            is_function: false,
            call: None,
            command: None,
            check: None,
            stake: None,
            is_validator: false,
            obstacle: None,
            rules,
        }
    }

    pub fn worth(&self) -> Option<Worth> {
        self.stake.as_ref()?.worth
    }

    pub fn is_hidden(&self) -> bool {
        self.rules.hidden || self.stake.as_ref().is_some_and(|stake| stake.is_hidden)
    }

    /// Every file that the case is made of.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let halves = self.contents().filter_map(Content::path);
        std::iter::once(&*self.file).chain(halves.filter(|path| **path != *self.file))
    }

    /// All that it gives and expects.
    pub fn contents(&self) -> impl Iterator<Item = &Content> {
        let halves = [&self.input, &self.expected].into_iter().flatten();
        halves.chain(self.command.iter().flat_map(|more| more.contents()))
    }

    /// What a stream or a file must hold, if the case says.
    pub fn wanted(&self, part: &Part) -> Option<&Content> {
        match part {
            Part::Stdout => self.expected.as_ref(),
            Part::Stderr => self.command.as_ref()?.stderr.as_ref(),
            Part::ExitCode => None,
            Part::File(name) => {
                let mut files = self.command.as_ref()?.expected_files.iter();
                files.find(|(known, _)| known == name).map(|(_, content)| content)
            }
        }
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
    /// Present for a Kattis or Polygon package.
    pub package: Option<Package>,
    /// `None` if it has no points.
    pub groups: Option<Vec<Group>>,
    /// Under `grade`, the only solutions.
    pub handed_in: Option<Vec<HandedIn>>,
    /// Other problems have the same problem folder.
    pub shares_folder: bool,
    /// Some case has an expected output, be it selected or not.
    pub has_expected: bool,
    /// The paths on the command line leave some of its cases out.
    pub is_partial: bool,
}

/// One student's solution of one task.
#[derive(Debug, Clone)]
pub struct HandedIn {
    pub student: String,
    pub solution: PathBuf,
    /// All that the student handed in, which the solution may read.
    pub folders: Vec<PathBuf>,
}

/// What `--filter` matches and reports show.
pub fn full_name(suite: &str, case: &str) -> String {
    format!("{suite}/{case}")
}
