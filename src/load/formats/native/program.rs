//! Cases that run a program: its streams, arguments, variables, files and exit code.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::fields::Fields;
use crate::files::paths::{self, parent};
use crate::load::field::Field;
use crate::load::settings::argv;
use crate::load::syntax::{Entry, Flaw, Node};
use crate::model::case::{Case, CommandCase, Content, Lack, Obstacle, Part};
use crate::model::units::parse_exit_code;
use crate::text::{BadValue, names, quoted};

pub fn fill(case: &mut Case, fields: &Fields) -> Result<(), Flaw> {
    fields.keep_apart(&[Field::InputFrom], &[Field::Input], "keep one of them")?;
    fields.keep_apart(&[Field::ExpectedFrom], &[Field::Expected], "keep one of them")?;
    let mut reader = Reader { fields, missing: None };
    case.input = Some(match fields.get(Field::InputFrom) {
        Some(entry) => reader.given_file(&entry.value)?,
        None => inline_input(fields, case.rules.keeps_bytes())?,
    });
    if fields.any_of(&Field::OF_COMMANDS).is_some() {
        case.command = Some(reader.command()?.into());
    }
    // An empty `argv` of the case's own takes the place of the setting too.
    if fields.get(Field::Argv).is_some() && !case.rules.argv.is_empty() {
        Arc::make_mut(&mut case.rules).argv.clear();
    }
    if let Some(entry) = fields.get(Field::Expected) {
        case.expected = fields.wanted_text(entry)?.map(Content::text);
    }
    if let Some(entry) = fields.get(Field::ExpectedFrom) {
        let path = reader.path(&entry.value)?;
        if path.exists() {
            case.expected = Some(Content::File(path));
        } else {
            reader.lacks(Lack::ExpectedOutput, &entry.value);
            case.expected_slot = Some(path);
        }
    }
    let is_bare =
        case.expected.is_none() && fields.any_of(&[Field::Expected, Field::ExpectedFrom]).is_some();
    if is_bare && let Some(command) = &mut case.command {
        command.bare.insert(0, Part::Stdout);
    }
    if let Some(Obstacle::Incomplete(Lack::Input, _)) = reader.missing {
        case.input = None;
    }
    case.obstacle = reader.missing.map(Box::new);
    Ok(())
}

fn inline_input(fields: &Fields, keeps_bytes: bool) -> Result<Content, Flaw> {
    let input = fields.get(Field::Input).map_or(Ok(""), |entry| fields.given_text(entry))?;
    let is_whole = input.is_empty() || input.ends_with('\n') || keeps_bytes;
    Ok(Content::text(if is_whole { input.to_owned() } else { format!("{input}\n") }))
}

struct Reader<'f, 'n, 'a> {
    fields: &'f Fields<'n, 'a>,
    /// The first file that is named but absent. Puzzle inputs are often kept out of a repository.
    missing: Option<Obstacle>,
}

impl<'n, 'a> Reader<'_, 'n, 'a> {
    fn command(&mut self) -> Result<CommandCase, Flaw> {
        let fields = self.fields;
        let mut command = CommandCase::default();
        if let Some(entry) = fields.get(Field::Argv) {
            command.argv = argv(&entry.value)?;
        }
        for entry in self.mapping(Field::Env, "{LANG: C}")? {
            let value = fields.given_text(entry)?;
            if entry.key.is_empty() || entry.key.contains(['=', '\0']) || value.contains('\0') {
                return Err(entry.flaw("a variable needs a name without `=`, and holds no NUL"));
            }
            command.env.push((entry.key.to_string(), value.into()));
        }
        for (name, entry) in self.files(Field::Files)? {
            let content = match from(&entry.value)? {
                Some(path) => self.given_file(path)?,
                None => Content::text(fields.given_text(entry)?),
            };
            command.files.push((name, content));
        }
        match fields.get(Field::ExitCode).map(|entry| &entry.value) {
            Some(code) if code.is_bare() => command.bare.push(Part::ExitCode),
            Some(code) => command.exit_code = Some(code.read(parse_exit_code)?),
            None => {}
        }
        if let Some(entry) = fields.get(Field::Stderr) {
            command.stderr = self.wanted(entry)?;
            if command.stderr.is_none() {
                command.bare.push(Part::Stderr);
            }
        }
        for (name, entry) in self.files(Field::ExpectedFiles)? {
            match self.wanted(entry)? {
                Some(content) => command.expected_files.push((name, content)),
                None => command.bare.push(Part::File(name)),
            }
        }
        Ok(command)
    }

    fn mapping(&self, field: Field, example: &str) -> Result<&'n [Entry<'a>], Flaw> {
        match self.fields.get(field) {
            Some(entry) if !entry.value.is_map() => {
                Err(entry.flaw(format!("`{}` must be a mapping, like {example}", entry.key)))
            }
            entry => Ok(entry.map_or(&[], |entry| entry.value.entries())),
        }
    }

    /// The entries of `files` or `expected_files`, each with its path in the scratch folder.
    fn files(&self, field: Field) -> Result<Vec<(String, &'n Entry<'a>)>, Flaw> {
        let (mut files, mut taken) = (Vec::new(), HashSet::new());
        for entry in self.mapping(field, "{a.txt: some text, b.txt: {from: fixtures/b.txt}}")? {
            let name = scratch_name(&entry.key).map_err(|error| entry.flaw(error.to_string()))?;
            if !taken.insert(name.clone()) {
                return Err(entry.flaw("this file is named twice; remove one"));
            }
            files.push((name, entry));
        }
        let is_in_a_file =
            |name: &str| name.match_indices('/').any(|(at, _)| taken.contains(&name[..at]));
        match files.iter().find(|(name, _)| is_in_a_file(name)) {
            Some((_, entry)) => Err(entry.flaw("its folder is also named as a file; rename one")),
            None => Ok(files),
        }
    }

    fn wanted(&self, entry: &'n Entry) -> Result<Option<Content>, Flaw> {
        let Some(node) = from(&entry.value)? else {
            return Ok(self.fields.wanted_text(entry)?.map(Content::text));
        };
        let path = Some(self.path(node)?).filter(|path| path.exists());
        let absent = "this file does not exist; create it, and `bless --overwrite` can fill it";
        path.map(|path| Some(Content::File(path))).ok_or_else(|| node.flaw(absent))
    }

    fn given_file(&mut self, node: &Node) -> Result<Content, Flaw> {
        let path = self.path(node)?;
        if !path.exists() {
            self.lacks(Lack::Input, node);
        }
        Ok(Content::File(path))
    }

    fn lacks(&mut self, lack: Lack, node: &Node) {
        let name = quoted(node.text().unwrap_or_default().as_bytes());
        let reason = format!("{name} does not exist; its path starts at the case file's folder");
        self.missing.get_or_insert(Obstacle::Incomplete(lack, Some(reason)));
    }

    fn path(&self, node: &Node) -> Result<PathBuf, Flaw> {
        node.read(|text| {
            let path = paths::join(parent(&self.fields.source.path), Path::new(text));
            if path.exists() && !path.is_file() {
                return Err(BadValue::of(text, "is not a regular file; name one"));
            }
            Ok(path)
        })
    }
}

/// The path in `{from: PATH}`. Any other mapping is a mistake.
fn from<'n, 'a>(node: &'n Node<'a>) -> Result<Option<&'n Node<'a>>, Flaw> {
    match node.entries().iter().find(|entry| !names::alike(&entry.key, "from")) {
        Some(other) => Err(other.flaw("write the text in quotes, or {from: PATH} for a file's")),
        None => Ok(node.entry("from").map(|entry| &entry.value)),
    }
}

/// A path below the scratch folder, in its one spelling. The rule is the same on every system.
pub fn scratch_name(text: &str) -> Result<String, BadValue> {
    let has_drive = matches!(text.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    if has_drive || text.starts_with(['/', '\\']) || text.split(['/', '\\']).any(|p| p == "..") {
        return Err(BadValue::of(
            text,
            "leaves the case's scratch folder; write a path like data/a.txt",
        ));
    }
    let parts: Vec<&str> = text.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    if parts.is_empty() || text.ends_with('/') || text.contains('\0') {
        return Err(BadValue::of(text, "is no name for a file; write a path like data/a.txt"));
    }
    Ok(parts.join("/"))
}
