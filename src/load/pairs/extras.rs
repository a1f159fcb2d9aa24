//! What a pair may have beyond stdin and stdout: arguments, stderr and an exit code, each in a file.
//! `pairs` can name them, and otherwise they are found by their extensions, as `1.args` and `1.rc`.

use std::collections::{BTreeMap, HashMap};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::files::paths::{extension, parent};
use crate::files::project::Project;
use crate::load::cascade::Cascade;
use crate::load::found::Found;
use crate::load::syntax::Source;
use crate::model::case::{CommandCase, Content};
use crate::model::error::Error;
use crate::model::units;
use crate::text::BadValue;
use crate::text::names::is_among;

const ARGV: &[&str] = &["args", "argv", "arg", "params"];
const STDERR: &[&str] = &["err", "stderr"];
const EXIT_CODE: &[&str] = &["rc", "exit", "exitcode", "exit_code", "status", "ret", "code"];

#[derive(Clone, Copy, Default)]
pub struct Extras<'a> {
    /// Only `pairs` names this one.
    pub stdin: Option<&'a Found>,
    pub argv: Option<&'a Found>,
    pub stderr: Option<&'a Found>,
    pub exit_code: Option<&'a Found>,
}

impl<'a> Extras<'a> {
    pub fn files(self) -> impl Iterator<Item = &'a Found> {
        [self.stdin, self.argv, self.stderr, self.exit_code].into_iter().flatten()
    }

    pub fn read(self, cascade: &Cascade) -> Result<CommandCase, Error> {
        if let Some(error) = self.files().find_map(|file| file.error(cascade)) {
            return Err(error);
        }
        let mut command = CommandCase::default();
        if let Some(file) = self.argv {
            command.argv = parse(cascade.project, file, parse_argv)?;
        }
        if let Some(file) = self.exit_code {
            command.exit_code = Some(parse(cascade.project, file, parse_exit_code)?);
        }
        command.stdin = self.stdin.map(|file| Content::File(file.path.clone()));
        command.stderr = self.stderr.map(|file| Content::File(file.path.clone()));
        Ok(command)
    }
}

fn parse_argv(text: &str) -> Result<Vec<String>, BadValue> {
    shlex::split(text).ok_or_else(|| BadValue::new("a quote is left open; close it"))
}

fn parse_exit_code(text: &str) -> Result<i32, BadValue> {
    let complaint =
        "is no exit code; write a number from 0 to 255, or list the file under `ignore`";
    units::parse_exit_code(text).map_err(|_| BadValue::of(text, complaint))
}

fn parse<T>(
    project: &Project,
    file: &Found,
    read: fn(&str) -> Result<T, BadValue>,
) -> Result<T, Error> {
    let source = Source::open(project, &file.path)?;
    read(source.text.trim()).map_err(|error| Error::in_file(&source.name, error.to_string()))
}

/// The files with the extension of an extra, by their folder and stem.
pub struct SideFiles(HashMap<PathBuf, BTreeMap<OsString, Vec<Found>>>);

impl SideFiles {
    pub fn among(files: &[Found]) -> Self {
        let mut folders: HashMap<PathBuf, BTreeMap<OsString, Vec<Found>>> = HashMap::new();
        for file in files {
            let extension = extension(&file.path);
            if [ARGV, STDERR, EXIT_CODE].iter().any(|usual| is_among(usual, &extension))
                && let Some(stem) = file.path.file_stem()
            {
                let stems = folders.entry(parent(&file.path).into()).or_default();
                stems.entry(stem.into()).or_default().push(file.clone());
            }
        }
        Self(folders)
    }

    /// Adds to `declared` the files that lie beside one of the `halves`, with its stem or the name
    /// of the `case`.
    pub fn complete<'a>(
        &'a self,
        declared: Extras<'a>,
        halves: &[&Found],
        case: &str,
    ) -> Extras<'a> {
        let mut beside: Vec<&Found> = Vec::new();
        for half in halves {
            let Some(stems) = self.0.get(parent(&half.path)) else { continue };
            for stem in [half.path.file_stem().unwrap_or_default(), OsStr::new(case)] {
                beside.extend(stems.get(stem).into_iter().flatten());
            }
        }
        beside.retain(|file| {
            let mut taken = halves.iter().copied().chain(declared.files());
            !taken.any(|own| own.path == file.path)
        });
        with_usual(declared, &beside)
    }

    /// Each stem in `folder` that has arguments, which are a case even without an input.
    pub fn with_arguments(&self, folder: &Path) -> Vec<(&OsStr, Extras<'_>)> {
        let mut found = Vec::new();
        for (stem, files) in self.0.get(folder).into_iter().flatten() {
            let extras = with_usual(Extras::default(), &Vec::from_iter(files));
            if extras.argv.is_some() {
                found.push((stem.as_os_str(), extras));
            }
        }
        found
    }
}

fn with_usual<'a>(mut extras: Extras<'a>, files: &[&'a Found]) -> Extras<'a> {
    let find = |usual| files.iter().copied().find(|file| is_among(usual, &extension(&file.path)));
    extras.argv = extras.argv.or(find(ARGV));
    extras.exit_code = extras.exit_code.or(find(EXIT_CODE));
    // A lone `1.err` may be a log that someone saved.
    if extras.argv.is_some() || extras.exit_code.is_some() {
        extras.stderr = extras.stderr.or(find(STDERR));
    }
    extras
}
