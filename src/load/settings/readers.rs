//! For each kind of value, how it is read and how it is described to editors. The table of settings
//! names one reader for each key.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ignore::gitignore::GitignoreBuilder;
use serde_json::{Value, json};

use super::{additions, random};
use crate::files::paths;
use crate::load::syntax::{Entry, Flaw, Node};
use crate::model::additions::{FlagsByLanguage, IncludeFolders, Variables};
use crate::model::comparison::{Mode, Tolerance};
use crate::model::file_names::{self, FileNames};
use crate::model::known_failures::CaseGlob;
use crate::model::libraries::{Library, Site};
use crate::model::points::{GroupGlob, GroupGlobs, Scoring, Worth, parse_points};
use crate::model::program::{self, *};
use crate::model::settings::Skipping;
use crate::model::settings::{IgnoreGlobs, PairGlobs, Protocol};
use crate::model::solved_by::SolvedBy;
use crate::model::units::{
    HIGHEST_OWN_EXIT_CODE, parse_duration, parse_exit_code, parse_size, parse_switch,
};
use crate::model::verdict::{Expectation, Goal, Verdict};
use crate::random::description::Description;
use crate::text::{BadValue, names};

pub struct Reader<T> {
    pub schema: fn() -> Value,
    /// Paths start at the folder that it is given.
    pub read: fn(&Node, &Path) -> Result<T, Flaw>,
}

pub const TEXT: Reader<String> = Reader { schema: text, read: |node, _| owned(node) };
pub const SWITCH: Reader<bool> =
    Reader { schema: || json!({"type": "boolean"}), read: |node, _| node.read(parse_switch) };
pub const SKIPPING: Reader<Skipping> = Reader {
    schema: || json!({"enum": [true, false, "cases"]}),
    read: |node, _| node.read(Skipping::parse),
};
pub const INDEX: Reader<usize> = Reader {
    schema: || json!({"type": "integer", "minimum": 0}),
    read: |node, _| node.read(index),
};
pub const TIME: Reader<Duration> =
    Reader { schema: amount, read: |node, _| node.read(parse_duration) };
pub const SIZE: Reader<u64> = Reader { schema: amount, read: |node, _| node.read(parse_size) };
pub const INPUT_FILE: Reader<FileNames> =
    Reader { schema: || one_or_list(text()), read: |node, _| file_names(node.one_or_many(), node) };
pub const OUTPUT_FILE: Reader<FileNames> =
    Reader { schema: || one_or_list(text()), read: |node, _| output_file(node) };
pub const ARGV: Reader<Vec<String>> =
    Reader { schema: || one_or_list(amount()), read: |node, _| argv(node) };
pub const EXIT_CODES: Reader<Vec<i32>> = Reader {
    schema: || {
        let code = json!({"type": "integer", "minimum": 0, "maximum": 255});
        json!({"anyOf": [one_or_list(code), {"const": "any"}]})
    },
    read: |node, _| exit_codes(node),
};
pub const DATA_FILES: Reader<Vec<String>> = Reader {
    schema: || one_or_list(text()),
    read: |node, _| node.one_or_many().iter().map(|glob| glob.read(data_glob)).collect(),
};
pub const MODE: Reader<Mode> = Reader {
    schema: || json!({"enum": Mode::NAMED.map(|(name, _)| name)}),
    read: |node, _| node.read(Mode::parse),
};
pub const PROTOCOL: Reader<Protocol> = Reader {
    schema: || json!({"enum": Protocol::NAMED.map(|(name, _)| name)}),
    read: |node, _| node.read(Protocol::parse),
};
pub const ENTRY: Reader<program::Entry> = Reader {
    schema: || json!({"enum": ["function", "program"]}),
    read: |node, _| node.read(program::Entry::parse),
};
pub const TYPES: Reader<Vec<String>> = Reader {
    schema: || one_or_list(text()),
    read: |node, _| node.one_or_many().iter().map(owned).collect(),
};
pub const TOLERANCE: Reader<Option<Tolerance>> = Reader {
    schema: || {
        let apart = object(json!({"absolute": amount(), "relative": amount()}));
        json!({"anyOf": [amount(), {"const": false}, apart]})
    },
    read: |node, _| tolerance(node),
};
pub const SOLUTIONS: Reader<Vec<SolutionRef>> =
    Reader { schema: || one_or_list(program_schema(true)), read: solutions };
pub const SOLVED_BY: Reader<Arc<SolvedBy>> = Reader {
    schema: || json!({"type": "object", "additionalProperties": (SOLUTIONS.schema)()}),
    read: |node, base| solved_by(node, base).map(Arc::new),
};
pub const HELPER: Reader<Option<ProgramRef>> =
    Reader { schema: || program_schema(false), read: helper };
/// `none` differs from no setting at all, which leaves the program to be found by its name.
pub const STRESS_HELPER: Reader<Option<Option<ProgramRef>>> =
    Reader { schema: HELPER.schema, read: |node, base| helper(node, base).map(Some) };
pub const RANDOM: Reader<Option<Arc<Description>>> = Reader {
    schema: random::schema::description,
    read: |node, _| if is_off(node) { Ok(None) } else { Ok(Some(random::read(node)?.into())) },
};
pub const PATHS: Reader<Vec<PathBuf>> = Reader {
    schema: || one_or_list(text()),
    read: |node, base| {
        let path = |node: &Node| Ok(paths::join(base, Path::new(node.read_text()?)));
        node.one_or_many().iter().map(path).collect()
    },
};
pub const WORTH: Reader<Worth> = Reader {
    schema: || json!({"anyOf": [points(), {"const": "unbounded"}]}),
    read: |node, _| node.read(Worth::parse),
};
pub const GROUPS: Reader<Arc<GroupGlobs>> = Reader {
    schema: || {
        let scoring = json!({"enum": Scoring::NAMED.map(|(name, _)| name)});
        let group = json!({"points": points(), "hidden": (SWITCH.schema)(), "scoring": scoring});
        json!({"type": "object", "additionalProperties": object(group)})
    },
    read: |node, _| groups(node).map(Arc::new),
};
pub const FAULT: Reader<Verdict> =
    Reader { schema: || json!({"enum": Verdict::FAULTS}), read: |node, _| node.read(fault) };
pub const CASE_GLOBS: Reader<Vec<CaseGlob>> = Reader {
    schema: || one_or_list(text()),
    read: |node, base| {
        let glob = |node: &Node| Ok(CaseGlob::new(node.read_text()?, base));
        node.one_or_many().iter().map(glob).collect()
    },
};
pub const PREPARE: Reader<Vec<Preparation>> = Reader {
    schema: text,
    read: |node, base| Ok(vec![Preparation { line: owned(node)?, folder: base.into() }]),
};
pub const DEPENDS: Reader<Vec<Dependency>> = Reader {
    schema: || one_or_list(text()),
    read: |node, base| {
        let dependency = |node| Ok(Dependency { glob: owned(node)?, base: base.into() });
        node.one_or_many().iter().map(dependency).collect()
    },
};
pub const LANGUAGES: Reader<Languages> = Reader {
    schema: || json!({"type": "object", "additionalProperties": object(json!({"build": text(), "run": text()}))}),
    read: languages,
};
pub const SITE: Reader<Site> = Reader {
    schema: || json!({"enum": Site::NAMED.map(|(name, _)| name)}),
    read: |node, _| node.read(Site::parse),
};
pub const LIBRARIES: Reader<Vec<Library>> =
    Reader { schema: additions::mapping_schema, read: additions::libraries };
pub const INCLUDE: Reader<Vec<IncludeFolders>> =
    Reader { schema: || one_or_list(text()), read: additions::include };
pub const FLAGS: Reader<FlagsByLanguage> =
    Reader { schema: additions::mapping_schema, read: additions::flags };
pub const VARIABLES: Reader<Variables> =
    Reader { schema: additions::mapping_schema, read: additions::variables };
pub const PAIRS: Reader<Vec<PairGlobs>> = Reader {
    schema: || one_or_list(object(PAIR_PARTS.map(|name| (name, text())).into_iter().collect())),
    read: pairs,
};
pub const OWN_KEYS: Reader<Vec<(String, String)>> = Reader {
    schema: || object(RENAMED.map(|name| (name, text())).into_iter().collect()),
    read: |node, _| {
        let given = RENAMED.into_iter().zip(fields(node, RENAMED)?);
        given
            .filter_map(|(ours, theirs)| Some(owned(theirs?).map(|theirs| (ours.into(), theirs))))
            .collect()
    },
};
const RENAMED: [&str; 12] = [
    "cases",
    "name",
    "description",
    "input",
    "expected",
    "args",
    "returns",
    "input_from",
    "expected_from",
    "argv",
    "exit_code",
    "stderr",
];
const PAIR_PARTS: [&str; 6] = ["input", "expected", "stdin", "argv", "stderr", "exit_code"];
pub const IGNORE: Reader<Vec<IgnoreGlobs>> =
    Reader { schema: || one_or_list(text()), read: |node, base| Ok(vec![ignore(node, base)?]) };

fn owned(node: &Node) -> Result<String, Flaw> {
    node.read_text().map(String::from)
}

fn file_names(items: &[Node], whole: &Node) -> Result<FileNames, Flaw> {
    if items.is_empty() {
        return Err(whole.flaw("the list names no file; add one or remove the key"));
    }
    let mut names = Vec::new();
    for item in items {
        refuse_bare_placeholder(item)?;
        names.push(item.read(file_names::parse_name)?);
    }
    Ok(FileNames { names, or_stdout: false })
}

fn output_file(node: &Node) -> Result<FileNames, Flaw> {
    match node.items().split_last() {
        Some((last, files)) if last.text() == Some(file_names::STDOUT) => {
            Ok(FileNames { or_stdout: true, ..file_names(files, node)? })
        }
        _ => file_names(node.one_or_many(), node),
    }
}

/// A list of words, or one line that is split as a command is.
pub fn argv(node: &Node) -> Result<Vec<String>, Flaw> {
    let word = |node: &Node| {
        refuse_bare_placeholder(node)?;
        match node.text() {
            Some(text) if !node.is_bare() => Ok(text.to_owned()),
            _ => Err(node.flaw("an argument must be text; put it in quotes")),
        }
    };
    let words = match node.text() {
        Some(line) if line.trim().is_empty() => Vec::new(),
        Some(_) => node.read(split_command)?,
        None => node.one_or_many().iter().map(word).collect::<Result<_, _>>()?,
    };
    if words.iter().any(|word| word.contains('\0')) {
        return Err(node.flaw("an argument cannot hold a NUL; remove it"));
    }
    Ok(words)
}

fn refuse_bare_placeholder(node: &Node) -> Result<(), Flaw> {
    match node.entries() {
        [placeholder] if placeholder.value.is_bare() => {
            Err(node.flaw("YAML reads `{` as a mapping; put the text in quotes"))
        }
        _ => Ok(()),
    }
}

fn index(text: &str) -> Result<usize, BadValue> {
    text.parse().map_err(|_| BadValue::of(text, "is no position; count from 0"))
}

fn fault(text: &str) -> Result<Verdict, BadValue> {
    let known = Verdict::FAULTS.into_iter().find(|it| it.code().eq_ignore_ascii_case(text));
    known.ok_or_else(|| {
        let remedy = "is no failure to expect; write WA, TLE, MLE, OLE, RE or CE, or `expected` for the output";
        BadValue::of(text, remedy)
    })
}

fn text() -> Value {
    json!({"type": "string"})
}

fn amount() -> Value {
    json!({"type": ["string", "number"]})
}

fn points() -> Value {
    json!({"type": "number", "minimum": 0})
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
        properties["expect"] = json!({"anyOf": [{"enum": Verdict::FAULTS}, points()]});
    }
    json!({"anyOf": [text(), object(properties)]})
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
        let at = names.iter().position(|name| names::alike(name, &entry.key));
        let at = at.ok_or_else(|| entry.flaw(names::unknown("key", &entry.key, &names)))?;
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

fn solved_by(node: &Node, base: &Path) -> Result<SolvedBy, Flaw> {
    if !node.is_map() {
        return Err(
            node.flaw("expected a mapping by suite or case, like {abc1/sample-1: abc1/b.py}")
        );
    }
    let entry = |entry: &Entry| {
        Ok((paths::join(base, Path::new(&*entry.key)), solutions(&entry.value, base)?))
    };
    node.entries().iter().map(entry).collect::<Result<_, _>>().map(SolvedBy)
}

pub fn solution(node: &Node, base: &Path) -> Result<SolutionRef, Flaw> {
    let named = |node: &Node| node.read_text().map(|text| ProgramRef::named(text, base));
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

fn expectation(code: &str) -> Result<Option<Expectation>, BadValue> {
    match Verdict::FAULTS.into_iter().find(|verdict| verdict.code().eq_ignore_ascii_case(code)) {
        Some(verdict) => Ok(Some(Expectation::Verdict { verdict, kattis_rules: false })),
        None if code.eq_ignore_ascii_case("AC") => Ok(None),
        None if code.starts_with(|c: char| !c.is_alphabetic()) => {
            parse_points(code).map(|score| Some(Expectation::Goal(Goal::Score(score))))
        }
        None => {
            Err(BadValue::new(names::unknown("verdict", code, &Verdict::FAULTS.map(Verdict::code))))
        }
    }
}

fn groups(node: &Node) -> Result<GroupGlobs, Flaw> {
    if !node.is_map() {
        return Err(node.flaw("expected a mapping by glob, like {'small/*': {points: 30}}"));
    }
    let group = |entry: &Entry| {
        let [points, hidden, scoring] = fields(&entry.value, ["points", "hidden", "scoring"])?;
        let usual = if points.is_some() { Scoring::All } else { Scoring::Sum };
        let hidden = hidden.map(|node| node.read(parse_switch)).transpose()?;
        Ok(GroupGlob {
            glob: (*entry.key).into(),
            points: points.map(|node| node.read(parse_points)).transpose()?,
            scoring: scoring.map_or(Ok(usual), |node| node.read(Scoring::parse))?,
            is_hidden: hidden == Some(true),
            is_shown: hidden == Some(false),
            offset: entry.start,
        })
    };
    let globs = node.entries().iter().map(group).collect::<Result<_, _>>()?;
    Ok(GroupGlobs { globs, ..GroupGlobs::default() })
}

fn is_off(node: &Node) -> bool {
    let words = ["none", "off", "false", "null", "~"];
    node.plain_text().is_some_and(|text| names::is_among(&words, text))
}

fn helper(node: &Node, base: &Path) -> Result<Option<ProgramRef>, Flaw> {
    if is_off(node) {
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

fn exit_codes(node: &Node) -> Result<Vec<i32>, Flaw> {
    if node.read_text().is_ok_and(|text| text == "any") {
        return Ok((1..=HIGHEST_OWN_EXIT_CODE).collect());
    }
    node.one_or_many().iter().map(|code| code.read(parse_exit_code)).collect()
}

fn data_glob(text: &str) -> Result<String, BadValue> {
    if Path::new(text).has_root() || ["..", ":", "{/", ",/"].iter().any(|it| text.contains(it)) {
        let complaint = "leads out of the problem's folder; write a name like words.txt or data/*";
        return Err(BadValue::of(text, complaint));
    }
    Ok(text.into())
}

fn pairs(node: &Node, base: &Path) -> Result<Vec<PairGlobs>, Flaw> {
    let pair = |node: &Node| {
        let [Some(input), Some(expected), stdin, argv, stderr, exit_code] =
            fields(node, PAIR_PARTS)?
        else {
            return Err(node.flaw("give both `input` and `expected`, each a glob like 'in/*.txt'"));
        };
        let glob =
            |node: &Node| node.read_text().map(|glob| glob.trim_start_matches("./").to_owned());
        let more = |node: Option<&Node>| node.map(glob).transpose();
        let globs = PairGlobs {
            input: glob(input)?,
            expected: glob(expected)?,
            stdin: more(stdin)?,
            argv: more(argv)?,
            stderr: more(stderr)?,
            exit_code: more(exit_code)?,
            base: base.into(),
        };
        let others =
            [&globs.stdin, &globs.argv, &globs.stderr, &globs.exit_code].map(Option::as_ref);
        let wildcards = |glob: &str| ["*", "{dir}/", "{name}"].map(|it| glob.matches(it).count());
        let is_unfit =
            |other: &&String| **other == globs.input || wildcards(other) != wildcards(&globs.input);
        if others.iter().flatten().chain([&&globs.expected]).any(is_unfit) {
            return Err(node.flaw(
                "`input` and the other globs must differ and have the same number of `*`, `{dir}` and `{name}`",
            ));
        }
        if globs.input.contains("*{name}") || globs.input.contains("{name}*") {
            return Err(node.flaw(
                "nothing tells `{name}` from the `*` beside it; put what parts them between",
            ));
        }
        Ok(globs)
    };
    node.one_or_many().iter().map(pair).collect()
}

/// Each glob is a line of a `.gitignore`.
fn ignore(node: &Node, base: &Path) -> Result<IgnoreGlobs, Flaw> {
    let mut set = GitignoreBuilder::new(base);
    set.allow_unclosed_class(false);
    for item in node.one_or_many() {
        item.read(|glob| {
            let line = match glob.strip_prefix("./") {
                Some(anchored) => format!("/{anchored}"),
                // In a list, it is no comment.
                None if glob.starts_with('#') => format!("\\{glob}"),
                None => glob.into(),
            };
            set.add_line(None, &line).map(drop).map_err(|error| error.to_string())
        })?;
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
