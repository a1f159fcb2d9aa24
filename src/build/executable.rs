//! A program that is ready, and the process that it becomes under one case's rules.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::exec::sandbox::{self, Grants};
use crate::exec::{Confinement, Ending, Finished, Limits, Runner, Spec, Warm};
use crate::files::paths;
use crate::language::outline::Outline;
use crate::language::uncaught::Uncaught;
use crate::language::{self, Language};
use crate::model::units::{GIB, MIB};
use crate::text;

/// What the first thread of another's program can get. On Windows, its binary decides.
const LARGEST_MAIN_STACK: u64 = match () {
    _ if cfg!(windows) => MIB,
    _ if cfg!(target_os = "macos") => 63 * MIB,
    _ => GIB,
};

/// A command line with placeholders, and the values that are known so far.
#[derive(Debug, Clone, Default)]
pub struct CommandLine {
    pub words: Vec<String>,
    /// Stands in for the first word.
    pub tool: Option<PathBuf>,
    pub values: Vec<(String, Vec<OsString>)>,
    /// Where the line was written, if its words may name files there.
    pub base: Option<PathBuf>,
}

type Values = [(String, Vec<OsString>)];

impl CommandLine {
    /// A line of the language table.
    pub fn standard(line: &str) -> Self {
        Self { words: line.split_whitespace().map(String::from).collect(), ..Self::default() }
    }

    pub fn written(words: &[String], base: &Path) -> Self {
        Self { words: words.into(), base: Some(base.into()), ..Self::default() }
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    /// The files that its words name.
    pub fn files(&self) -> Vec<PathBuf> {
        let Some(base) = &self.base else { return Vec::new() };
        // Also in `--script=x.py` and `sh -c 'python3 x.py'`.
        let parts = self
            .words
            .iter()
            .filter(|word| word.contains([' ', '=']))
            .flat_map(|word| word.split([' ', '=', ';']));
        let is_path = |part: &&str| part.contains('.') && !part.starts_with('/');
        let words =
            self.words.iter().map(String::as_str).chain(
                parts.filter(is_path).filter(|part| language::is_source_file(Path::new(part))),
            );
        let named = words.map(|word| paths::join(base, Path::new(word)));
        named.filter(|path| path.is_file()).collect()
    }

    /// `anchors` says which words, if they name a file where the line was written, become its full path.
    pub fn expand(&self, more: &Values, anchors: impl Fn(&str) -> bool) -> Vec<OsString> {
        let values = || more.iter().chain(&self.values).map(|(name, value)| (&**name, &value[..]));
        let mut words: Vec<OsString> = self.tool.iter().map(OsString::from).collect();
        for word in &self.words[words.len()..] {
            let file = self.base.as_ref().filter(|_| anchors(word)).map(|base| base.join(word));
            match (values().find(|(name, _)| name == word), file.filter(|file| file.is_file())) {
                (Some((_, value)), _) => words.extend_from_slice(value),
                (None, Some(file)) => words.push(file.into()),
                (None, None) => words.push(fill(word, values)),
            }
        }
        words
    }
}

/// In one pass, so that a path which looks like a placeholder stays a path.
fn fill<'a, I: Iterator<Item = (&'a str, &'a [OsString])>>(
    mut word: &str,
    values: impl Fn() -> I,
) -> OsString {
    let mut filled = OsString::new();
    while let Some(brace) = word.find('{') {
        filled.push(&word[..brace]);
        let found = values().find(|(name, _)| word[brace..].starts_with(name));
        let (name, value) = found.map_or(("{", OsString::from("{")), |(name, value)| {
            (name, value.join(OsStr::new(" ")))
        });
        filled.push(value);
        word = &word[brace + name.len()..];
    }
    filled.push(word);
    filled
}

#[derive(Debug, Clone, Default)]
pub struct Executable {
    pub line: CommandLine,
    /// A command is called what was typed, since programs print their name in errors.
    pub name: Option<OsString>,
    /// `None` is the scratch folder.
    pub folder: Option<PathBuf>,
    pub env: Vec<(OsString, OsString)>,
    pub language: Option<&'static Language>,
    /// What it may read, if it is confined.
    pub grants: Option<Arc<Grants>>,
    /// It is a harness, which calls a function of the solution.
    pub is_call: bool,
    pub outline: OnceLock<Outline>,
    pub warm: Option<Warm>,
}

/// What differs from one start to the next.
pub struct Invocation<'a> {
    pub limits: Limits,
    pub arguments: Vec<OsString>,
    /// A case's own arguments, in which `{input}` is filled in.
    pub argv: &'a [String],
    pub input_path: Option<&'a Path>,
    /// Files that it reads or writes by name. They are in the scratch folder, so it runs there.
    pub named_files: Vec<&'a str>,
    /// A warm start needs the same environment every time, and a file as stdin.
    pub may_start_warm: bool,
}

impl Invocation<'_> {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            arguments: Vec::new(),
            argv: &[],
            input_path: None,
            named_files: Vec::new(),
            may_start_warm: false,
        }
    }
}

impl Executable {
    /// `readable` is what it may read if it is confined.
    pub fn of_file(path: &Path, readable: Option<PathBuf>) -> Self {
        Self {
            line: CommandLine {
                words: vec![String::new()],
                tool: Some(path.into()),
                ..CommandLine::default()
            },
            grants: readable
                .map(|readable| Grants { read: vec![readable], ..Grants::default() }.into()),
            ..Self::default()
        }
    }

    /// Its runtime's report of an uncaught error, if it failed with one.
    pub fn crash(&self, run: &Finished) -> Option<Uncaught> {
        if run.ending == Ending::Exited(0) {
            return None;
        }
        let stderr = String::from_utf8_lossy(&run.stderr);
        let own = self.language.or_else(|| language::of_tool(self.line.words.first()?));
        // A script or a command may have started a program in any language.
        let readers = language::all().filter(|other| {
            own.is_none_or(|own| {
                own.build.is_none() && own.uncaught.is_none() || own.names == other.names
            })
        });
        let fits_ending = |crash: &Uncaught| match (crash.exit_code, &run.ending) {
            (Some(own), Ending::Exited(code)) => own == *code,
            _ => true,
        };
        let crash = readers.filter_map(|language| language.uncaught?(&stderr)).find(fits_ending)?;
        Some(Uncaught { summary: text::preview(crash.summary.as_bytes(), 300), ..crash })
    }

    pub fn spec(&self, invocation: Invocation, runner: &Runner) -> Spec {
        let Invocation { mut limits, named_files, .. } = invocation;
        let stack = limits.memory.clamp(MIB, GIB);
        limits.stack = Some(stack);
        let number = |value: u64| vec![OsString::from(value.to_string())];
        let mut values = Vec::new();
        if self.language.is_some() {
            // A runtime must notice its own overflow before the kernel does.
            let usable_kib = |stack: u64| number((stack / 10 * 9) >> 10);
            values.push(("{stack_kib}".into(), usable_kib(stack)));
            values.push(("{main_stack_kib}".into(), usable_kib(stack.min(LARGEST_MAIN_STACK))));
            values.push(("{stack_quarter_bytes}".into(), number(stack / 4)));
            values.push(("{memory_mib}".into(), number((limits.memory / MIB).max(8))));
        }
        values.extend(invocation.input_path.map(|path| ("{input}".into(), vec![path.into()])));
        let own_folder = self.folder.as_ref().filter(|_| named_files.is_empty());
        let mut words =
            self.line.expand(&values, |word| own_folder.is_none() && !named_files.contains(&word));
        let input = || {
            invocation
                .input_path
                .iter()
                .zip(values.last())
                .map(|(_, (name, path))| (&**name, &path[..]))
        };
        words.extend(
            invocation.argv.iter().map(|word| fill(word, input)).chain(invocation.arguments),
        );

        let mut spec = Spec::new(words, own_folder.unwrap_or(&runner.workspace.scratch), limits);
        if self.grants.is_some() {
            spec.confinement = Some(Confinement::Run);
            spec.env = sandbox::environment(&runner.workspace, Path::new(&spec.words[0]));
            spec.limits.file_size.get_or_insert(GIB);
        }
        let known =
            || values.iter().chain(&self.line.values).map(|(name, value)| (&**name, &value[..]));
        let own = self.language.iter().flat_map(|language| language.env);
        spec.env.extend(
            own.map(|(name, value)| (name.into(), fill(value, known))).chain(self.env.clone()),
        );
        spec.reads_own_maps = self.language.is_some_and(|language| language.reads_own_maps);
        spec.name = self.name.clone();
        spec.warm = self.warm.clone().filter(|_| invocation.may_start_warm);
        spec
    }
}
