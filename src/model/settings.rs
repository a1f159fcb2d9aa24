//! Settings as one source states them, and the rules that all sources add up to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::comparison::{Comparison, Mode, Tolerance};
use super::units::{GIB, MIB};
use super::verdict::Expectation;
use crate::base::{text::quoted, words};

/// A program as it was written down: placeholders and globs are still in it.
#[derive(Debug, Clone, PartialEq)]
pub enum ProgramRef {
    Builtin(String),
    Path { pattern: String, base: PathBuf },
    Command { words: Vec<String>, base: PathBuf },
}

impl ProgramRef {
    pub fn named(text: &str, base: &Path) -> Self {
        match text.strip_prefix("builtin:") {
            Some(name) => Self::Builtin(name.into()),
            None => Self::Path { pattern: text.into(), base: base.into() },
        }
    }

    /// Exactly this file, whatever characters its name holds.
    pub fn file(path: &Path) -> Self {
        Self::Path { pattern: String::new(), base: path.into() }
    }

    pub fn command(line: &str, base: &Path) -> Result<Self, String> {
        Ok(Self::Command { words: split_command(line)?, base: base.into() })
    }
}

pub fn split_command(line: &str) -> Result<Vec<String>, String> {
    match shlex::split(line) {
        Some(words) if words.is_empty() => Err("the command is empty; name a program".into()),
        Some(words) => Ok(words),
        None => Err(format!("the command {} leaves a quote open", quoted(line.as_bytes()))),
    }
}

/// `input_file` and `output_file` name a file in the scratch folder, and nothing outside it.
pub fn parse_file_name(text: &str) -> Result<String, String> {
    let name = text.strip_prefix("./").unwrap_or(text);
    if matches!(name, "" | "." | "..") || name.contains(['/', '\0']) {
        let text = quoted(text.as_bytes());
        return Err(format!("{text} is not a plain file name; write one like input.txt"));
    }
    Ok(name.into())
}

#[derive(Debug, Clone, PartialEq)]
pub struct SolutionRef {
    pub program: ProgramRef,
    pub expect: Option<Expectation>,
}

impl From<ProgramRef> for SolutionRef {
    fn from(program: ProgramRef) -> Self {
        Self { program, expect: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    /// A shell line that finds the three files in environment variables.
    CargoCompete,
}

impl Protocol {
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.to_ascii_lowercase().as_str() {
            "testlib" => Ok(Self::Testlib),
            "kattis" => Ok(Self::Kattis),
            _ => Err(words::unknown("protocol", text, &["testlib", "kattis"])),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct PairGlobs {
    pub input: String,
    pub expected: String,
    pub base: PathBuf,
}

#[derive(Debug, Clone)]
pub struct IgnoreGlobs {
    pub globs: globset::GlobSet,
    pub base: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CustomLanguage {
    pub build: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
    pub base: PathBuf,
}

pub type Languages = BTreeMap<String, CustomLanguage>;

/// One layer of settings. An inner `None` switches off what a weaker layer set.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub solution: Option<Vec<SolutionRef>>,
    pub function: Option<String>,
    pub compare: Option<Mode>,
    pub ignore_case: Option<bool>,
    pub tolerance: Option<Option<Tolerance>>,
    pub contest_rules: Option<bool>,
    pub checker: Option<Option<ProgramRef>>,
    pub interactor: Option<Option<ProgramRef>>,
    pub protocol: Option<Protocol>,
    pub checker_arguments: Option<Vec<String>>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub skip_incomplete: Option<bool>,
    pub pairs: Option<Vec<PairGlobs>>,
    pub ignore: Vec<IgnoreGlobs>,
    pub languages: Languages,
}

impl Settings {
    /// These settings with `stronger` laid over them.
    pub fn under(&self, stronger: &Self) -> Self {
        let mut merged = self.clone();
        macro_rules! replace {
            ($($key:ident)*) => {$(
                if stronger.$key.is_some() {
                    merged.$key.clone_from(&stronger.$key);
                }
            )*};
        }
        replace!(solution function compare ignore_case tolerance contest_rules checker interactor
            protocol checker_arguments time_limit memory_limit output_limit input_file output_file
            skip_incomplete pairs);
        merged.ignore.extend(stronger.ignore.iter().cloned());
        merged.languages.extend(stronger.languages.clone());
        merged
    }

    /// Fills the gaps from what the format implies, then from the defaults.
    pub fn into_rules(self, implied: &Self) -> Result<Rules, String> {
        let tolerance = self.tolerance.flatten();
        let mode = match self.compare {
            Some(mode) if tolerance.is_some() && !mode.takes_tolerance() => {
                return Err(format!(
                    "`tolerance` does not go with `compare: {}`; compare by `lines` or `tokens`, \
                     or set `tolerance: off`",
                    mode.name()
                ));
            }
            Some(mode) => mode,
            None => implied
                .compare
                .filter(|mode| tolerance.is_none() || mode.takes_tolerance())
                .unwrap_or_default(),
        };
        // An implied `ignore_case` belongs to the implied comparison, and leaves with it.
        let ignore_case =
            self.ignore_case.or(implied.ignore_case.filter(|_| self.compare.is_none()));
        let all = implied.under(&self);
        Ok(Rules {
            solution: all.solution,
            function: all.function,
            comparison: Comparison {
                mode,
                ignore_case: ignore_case.unwrap_or(false),
                tolerance,
                contest_rules: all.contest_rules.unwrap_or(false),
            },
            checker: all.checker.flatten(),
            interactor: all.interactor.flatten(),
            protocol: all.protocol.unwrap_or_default(),
            checker_arguments: all.checker_arguments.unwrap_or_default(),
            time_limit: all.time_limit.unwrap_or(Duration::from_secs(5)),
            memory_limit: all.memory_limit.unwrap_or(GIB),
            output_limit: all.output_limit,
            input_file: all.input_file,
            output_file: all.output_file,
            skip_incomplete: all.skip_incomplete.unwrap_or(false),
            languages: all.languages,
        })
    }
}

/// Everything that decides how one case is judged.
#[derive(Debug, Clone, PartialEq)]
pub struct Rules {
    /// `None` leaves the solution to be found by convention.
    pub solution: Option<Vec<SolutionRef>>,
    pub function: Option<String>,
    pub comparison: Comparison,
    pub checker: Option<ProgramRef>,
    pub interactor: Option<ProgramRef>,
    pub protocol: Protocol,
    pub checker_arguments: Vec<String>,
    pub time_limit: Duration,
    pub memory_limit: u64,
    pub output_limit: Option<u64>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub skip_incomplete: bool,
    pub languages: Languages,
}

impl Rules {
    pub fn output_limit_for(&self, expected_bytes: usize) -> u64 {
        self.output_limit.unwrap_or((64 * MIB).max(2 * expected_bytes as u64))
    }

    pub fn uses_named_files(&self) -> bool {
        self.input_file.is_some() || self.output_file.is_some()
    }

    pub fn keeps_bytes(&self) -> bool {
        self.comparison.mode == Mode::Exact
    }
}
