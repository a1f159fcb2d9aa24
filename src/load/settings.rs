//! The table of settings, which both reads them and describes them for editors.

use std::path::Path;

use globset::{GlobBuilder, GlobSetBuilder};
use serde_json::{Value, json};

use super::syntax::{Entry, Flaw, Node};
use crate::base::words;
use crate::model::comparison::{Mode, Tolerance};
use crate::model::settings::*;
use crate::model::units::{parse_duration, parse_size, parse_switch};
use crate::model::verdict::{Expectation, Verdict};

/// The narrowest place in which a setting may stand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Folder,
    File,
    Case,
}

pub struct Key {
    pub name: &'static str,
    pub level: Level,
    pub help: &'static str,
    pub schema: fn() -> Value,
    read: fn(&Node, &Path, &mut Settings) -> Result<(), Flaw>,
}

macro_rules! key {
    ($name:ident, $level:ident, $help:literal, $schema:expr, |$node:ident, $base:pat_param| $value:expr) => {
        Key {
            name: stringify!($name),
            level: Level::$level,
            help: $help,
            schema: || $schema,
            read: |$node, $base, settings| {
                settings.$name = $value.into();
                Ok(())
            },
        }
    };
}

#[rustfmt::skip]
pub const KEYS: [Key; 17] = [
    key!(solution, File, "What to judge: builtin:NAME, a path or glob, {command: LINE} or {path: P, expect: VERDICT}",
        one_or_list(program_schema(true)), |node, base| solutions(node, base)?),
    key!(function, Case, "The function that `args` go to",
        text(), |node, _| node.read(|name| Ok(name.to_owned()))?),
    key!(compare, Case, "How outputs are compared",
        json!({"enum": Mode::NAMED.map(|(name, _)| name)}), |node, _| node.read(Mode::parse)?),
    key!(ignore_case, Case, "Letter case does not matter",
        json!({"type": "boolean"}), |node, _| node.read(parse_switch)?),
    key!(tolerance, Case, "How far decimal numbers may be off: a number, {absolute:, relative:} or off",
        json!({"anyOf": [amount(), {"const": false}, object(json!({"absolute": amount(), "relative": amount()}))]}),
        |node, _| Some(tolerance(node)?)),
    key!(checker, Case, "A program that decides whether an output is right",
        program_schema(false), |node, base| Some(helper(node, base)?)),
    key!(interactor, Case, "A program that talks to the solution",
        program_schema(false), |node, base| Some(helper(node, base)?)),
    key!(protocol, Case, "How the checker or interactor is called",
        json!({"enum": ["testlib", "kattis"]}), |node, _| node.read(Protocol::parse)?),
    key!(time_limit, Case, "CPU time for a case, like 2s or 500ms",
        amount(), |node, _| node.read(parse_duration)?),
    key!(memory_limit, Case, "Resident memory for a case, like 256MiB",
        amount(), |node, _| node.read(parse_size)?),
    key!(output_limit, Case, "The most that a solution may print, like 64MiB",
        amount(), |node, _| node.read(parse_size)?),
    key!(input_file, Case, "The file from which the solution reads its input",
        text(), |node, _| node.read(parse_file_name)?),
    key!(output_file, Case, "The file to which the solution writes its output",
        text(), |node, _| node.read(parse_file_name)?),
    key!(skip_incomplete, Case, "Skip cases that have no expected output or no solution",
        json!({"type": "boolean"}), |node, _| node.read(parse_switch)?),
    key!(languages, File, "How to build and run source files, by extension",
        json!({"type": "object", "additionalProperties": object(json!({"build": text(), "run": text()}))}),
        |node, base| languages(node, base)?),
    key!(pairs, Folder, "File pairs in a layout of your own, joined on what * matches",
        one_or_list(object(json!({"input": text(), "expected": text()}))), |node, base| pairs(node, base)?),
    key!(ignore, Folder, "Globs not to walk",
        one_or_list(text()), |node, base| [ignore(node, base)?]),
];

fn text() -> Value {
    json!({"type": "string"})
}

fn amount() -> Value {
    json!({"type": ["string", "number"]})
}

pub fn object(properties: Value) -> Value {
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

fn one_or_list(item: Value) -> Value {
    json!({"anyOf": [item, {"type": "array", "items": item}]})
}

fn program_schema(may_expect: bool) -> Value {
    let mut properties = json!({"path": text(), "command": text()});
    if may_expect {
        properties["expect"] = json!({"enum": Verdict::FAULTS});
    }
    json!({"anyOf": [text(), object(properties)]})
}

pub fn keys_at(level: Level) -> impl Iterator<Item = &'static Key> {
    KEYS.iter().filter(move |key| key.level >= level)
}

/// Collects the settings among the entries of one mapping.
pub struct SettingsReader<'a> {
    pub settings: Settings,
    base: &'a Path,
    level: Level,
    seen: Vec<&'static str>,
}

impl<'a> SettingsReader<'a> {
    pub fn new(base: &'a Path, level: Level) -> Self {
        Self { settings: Settings::default(), base, level, seen: Vec::new() }
    }

    /// `others` are the keys beside the settings that this mapping could have held.
    pub fn read(&mut self, entry: &Entry, others: &[&'static str]) -> Result<(), Flaw> {
        let Some(key) = KEYS.iter().find(|key| words::alike(key.name, &entry.key)) else {
            let own = keys_at(self.level).map(|key| key.name);
            let known: Vec<&str> = others.iter().copied().chain(own).collect();
            return Err(entry.flaw(words::unknown("key", &entry.key, &known)));
        };
        if key.level < self.level {
            let home = if key.level == Level::Folder { "in a judge.yaml" } else { "above `cases`" };
            return Err(entry.flaw(format!("`{}` has no effect here; put it {home}", key.name)));
        }
        if self.seen.contains(&key.name) {
            return Err(entry.repeated());
        }
        self.seen.push(key.name);
        (key.read)(&entry.value, self.base, &mut self.settings)
    }
}

/// The values of a small mapping that may have only these keys.
fn fields<'n, 'a, const N: usize>(
    node: &'n Node<'a>,
    names: [&str; N],
) -> Result<[Option<&'n Node<'a>>; N], Flaw> {
    if !node.is_map() {
        return Err(node.flaw(format!("expected a mapping with the keys {}", names.join(", "))));
    }
    let mut values = [None; N];
    for entry in node.entries() {
        let at = names.iter().position(|name| words::alike(name, &entry.key));
        let at = at.ok_or_else(|| entry.flaw(words::unknown("key", &entry.key, &names)))?;
        if values[at].replace(&entry.value).is_some() {
            return Err(entry.repeated());
        }
    }
    Ok(values)
}

fn solutions(node: &Node, base: &Path) -> Result<Vec<SolutionRef>, Flaw> {
    if node.one_or_many().is_empty() {
        return Err(node.flaw("the list of solutions is empty; add one or remove the key"));
    }
    node.one_or_many().iter().map(|node| solution(node, base)).collect()
}

pub fn solution(node: &Node, base: &Path) -> Result<SolutionRef, Flaw> {
    let named = |node: &Node| node.read(|text| Ok(ProgramRef::named(text, base)));
    if !node.is_map() {
        return named(node).map(SolutionRef::from);
    }
    if let [placeholder] = node.entries()
        && placeholder.value.is_bare()
        && matches!(&*placeholder.key, "dir" | "name")
    {
        return Err(placeholder.flaw("YAML reads `{` as a mapping; put the path in quotes"));
    }
    let [path, command, expect] = fields(node, ["path", "command", "expect"])?;
    let program = match (path, command) {
        (Some(path), None) => named(path)?,
        (None, Some(line)) => line.read(|line| ProgramRef::command(line, base))?,
        _ => return Err(node.flaw("give either `path` or `command`")),
    };
    let expect = expect.map(|node| node.read(expectation)).transpose()?.flatten();
    Ok(SolutionRef { program, expect })
}

fn expectation(code: &str) -> Result<Option<Expectation>, String> {
    match Verdict::FAULTS.into_iter().find(|verdict| verdict.code().eq_ignore_ascii_case(code)) {
        Some(verdict) => Ok(Some(Expectation { verdict, kattis_rules: false })),
        None if code.eq_ignore_ascii_case("AC") => Ok(None),
        None => Err(words::unknown("verdict", code, &Verdict::FAULTS.map(Verdict::code))),
    }
}

fn helper(node: &Node, base: &Path) -> Result<Option<ProgramRef>, Flaw> {
    if node.plain_text().is_some_and(|text| words::listed("none off false null ~", text)) {
        return Ok(None);
    }
    match node.entry("expect") {
        Some(entry) => Err(entry.flaw("only a solution can have `expect`; remove it")),
        None => Ok(Some(solution(node, base)?.program)),
    }
}

fn tolerance(node: &Node) -> Result<Option<Tolerance>, Flaw> {
    if !node.is_map() {
        return node.read(Tolerance::parse);
    }
    let bound =
        |node: Option<&Node>| node.map_or(Ok(0.0), |node| node.read(Tolerance::parse_bound));
    let [absolute, relative] = fields(node, ["absolute", "relative"])?;
    Ok(Some(Tolerance { absolute: bound(absolute)?, relative: bound(relative)? }))
}

fn pairs(node: &Node, base: &Path) -> Result<Vec<PairGlobs>, Flaw> {
    let pair = |node: &Node| {
        let [Some(input), Some(expected)] = fields(node, ["input", "expected"])? else {
            return Err(node.flaw("give both `input` and `expected`, each a glob like 'in/*.txt'"));
        };
        let glob = |node: &Node| node.read(|glob| Ok(glob.trim_start_matches("./").to_owned()));
        let globs = PairGlobs { input: glob(input)?, expected: glob(expected)?, base: base.into() };
        if globs.input == globs.expected
            || globs.input.matches('*').count() != globs.expected.matches('*').count()
        {
            return Err(
                node.flaw("`input` and `expected` must differ and have the same number of `*`")
            );
        }
        Ok(globs)
    };
    node.one_or_many().iter().map(pair).collect()
}

/// As in `.gitignore`, a glob with no `/` in it matches at any depth.
fn ignore(node: &Node, base: &Path) -> Result<IgnoreGlobs, Flaw> {
    let mut set = GlobSetBuilder::new();
    for item in node.one_or_many() {
        set.add(item.read(|glob| {
            let glob = glob.trim_end_matches('/');
            let anywhere = if glob.contains('/') { "" } else { "**/" };
            let glob =
                format!("{anywhere}{}", glob.trim_start_matches("./").trim_start_matches('/'));
            GlobBuilder::new(&glob)
                .literal_separator(true)
                .build()
                .map_err(|error| error.to_string())
        })?);
    }
    let globs = set.build().map_err(|error| node.flaw(error.to_string()))?;
    Ok(IgnoreGlobs { globs, base: base.into() })
}

fn languages(node: &Node, base: &Path) -> Result<Languages, Flaw> {
    if !node.is_map() {
        return Err(node.flaw("expected a mapping by extension, like {lua: {run: 'lua {source}'}}"));
    }
    let language = |entry: &Entry| {
        let line = |node: Option<&Node>| node.map(|node| node.read(split_command)).transpose();
        let [build, run] = fields(&entry.value, ["build", "run"])?;
        if build.or(run).is_none() {
            return Err(entry.flaw("give a `run` line, a `build` line or both"));
        }
        let extension = entry.key.trim_start_matches('.').to_ascii_lowercase();
        Ok((extension, CustomLanguage { build: line(build)?, run: line(run)?, base: base.into() }))
    };
    node.entries().iter().map(language).collect()
}
