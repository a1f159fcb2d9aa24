//! Turns a program as it was written, with `{dir}`, `{name}` and globs, into the programs it means.

use std::path::{Path, PathBuf};

use crate::exec::is_executable;
use crate::files::paths;
use crate::files::project::Project;
use crate::language::{is_runnable, is_source_file};
use crate::model::case::{Lack, Obstacle, Suite};
use crate::model::glob::{self, expand};
use crate::model::program::{Origin, ProgramRef};
use crate::model::settings::Rules;
use crate::text;
use crate::text::names;

const FEW_FOLDERS: usize = 5;

pub struct Named {
    pub name: String,
    pub origin: Result<Origin, Obstacle>,
}

pub struct Expander<'a> {
    pub project: &'a Project,
    pub suite: &'a Suite,
    pub rules: &'a Rules,
}

impl Expander<'_> {
    /// Never empty: what matches nothing gives one entry that says so.
    pub fn all(&self, written: &ProgramRef, notes: &mut Vec<String>) -> Vec<Named> {
        let named = |name: String, origin: Origin| Named { name, origin: Ok(origin) };
        match written {
            ProgramRef::Builtin(name) => {
                vec![named(format!("builtin:{name}"), Origin::Builtin(name.clone()))]
            }
            ProgramRef::Command { words, base } => {
                let dir = match self.rules.uses_named_files() {
                    true => self.suite.folder.to_string_lossy().into_owned(),
                    false => paths::relative(&self.suite.folder, base),
                };
                let filled =
                    words.iter().map(|word| fill(word, &dir, &self.suite.short_name)).collect();
                let shown = words.iter().map(|word| {
                    if is_plain_word(word) { word.clone() } else { text::shell_word(word) }
                });
                vec![named(
                    shown.collect::<Vec<_>>().join(" "),
                    Origin::Command { words: filled, folder: base.clone() },
                )]
            }
            ProgramRef::Path { pattern, base } => {
                let dir = paths::relative(&self.suite.folder, base);
                let literal =
                    paths::join(base, Path::new(&fill(pattern, &dir, &self.suite.short_name)));
                let found = match literal.exists() {
                    true => vec![literal.clone()],
                    false => self.matches(base, &self.fill_glob(pattern, &dir), notes),
                };
                notes.extend(self.folders_without_a_match(pattern, base, &found));
                if !found.is_empty() {
                    return found
                        .into_iter()
                        .map(|path| named(self.project.name(&path), Origin::Path(path)))
                        .collect();
                }
                let name = self.project.name(&literal);
                let hint = if pattern.contains(' ') {
                    "for a command, use {command: LINE} or put it after --"
                } else {
                    "check the path"
                };
                let obstacle = match pattern.contains("{dir}") || pattern.contains("{name}") {
                    true => Obstacle::Incomplete(
                        Lack::Solution,
                        Some(format!("no file matches {name}")),
                    ),
                    false => Obstacle::Fault(format!("no file matches {name}; {hint}")),
                };
                vec![Named { name, origin: Err(obstacle) }]
            }
        }
    }

    /// `role` names the program in an error.
    pub fn single(&self, written: &ProgramRef, role: &str) -> Result<Origin, String> {
        match <[Named; 1]>::try_from(self.all(written, &mut Vec::new())) {
            Ok([only]) => only.origin.map_err(|obstacle| {
                let reason = match obstacle {
                    Obstacle::Incomplete(_, Some(reason)) => reason,
                    other => other.message(),
                };
                format!("the {role} is missing: {reason}")
            }),
            Err(several) => Err(format!(
                "the {role} must be one program, but {} match",
                crate::text::count(several.len(), "file")
            )),
        }
    }

    /// `{name}` matches in any letter case, since Java would spell it `Sum.java`.
    fn fill_glob(&self, pattern: &str, dir: &str) -> String {
        let either_case = |c: char| match c.is_ascii_alphabetic() {
            true => format!("[{}{}]", c.to_ascii_lowercase(), c.to_ascii_uppercase()),
            false => glob::escape(&c.to_string()),
        };
        let name: String = self.suite.short_name.chars().map(either_case).collect();
        fill(pattern, &glob::escape(dir), &name)
    }

    /// With `students/*/{name}.py`, a student who handed in nothing must not go unnoticed.
    fn folders_without_a_match(
        &self,
        pattern: &str,
        base: &Path,
        found: &[PathBuf],
    ) -> Option<String> {
        let (above, _) = pattern.split_once("{name}")?.0.rsplit_once('/')?;
        let is_lacking = |folder: &PathBuf| {
            folder.is_dir() && !found.iter().any(|file| file.starts_with(folder))
        };
        let folders = expand(base, Some(above).filter(|above| above.ends_with("/*"))?);
        let lacking: Vec<String> = folders
            .into_iter()
            .filter(is_lacking)
            .map(|folder| self.project.name(&folder))
            .collect();
        // If one folder of many has it, they sort the problems, as by their first letter.
        if lacking.is_empty() || (found.len() == 1 && lacking.len() > FEW_FOLDERS) {
            return None;
        }
        Some(format!("{}: no solution in {}", self.suite.name, lacking.join(", ")))
    }

    fn matches(&self, base: &Path, glob: &str, notes: &mut Vec<String>) -> Vec<PathBuf> {
        let mut found = expand(base, glob);
        let can_run = |file: &Path| is_runnable(file, &self.rules.languages);
        let is_header = |file: &Path| names::is_among(&["h", "hpp"], &paths::extension(file));
        found.retain(|path| {
            let is_program = match path.is_dir() {
                true => paths::files_below(path, |inner| !paths::is_tool_folder(inner))
                    .any(|file| can_run(&file)),
                false => {
                    can_run(path)
                        || (is_source_file(path) && !is_header(path))
                        || (is_executable(path) && path.extension().is_none())
                }
            };
            if !is_program && !is_header(path) {
                let name = self.project.name(path);
                notes.push(format!(
                    "{name}: matches the glob but is no program, so it is not judged"
                ));
            }
            is_program
        });
        found
    }
}

fn fill(text: &str, dir: &str, name: &str) -> String {
    text.split("{dir}").map(|part| part.replace("{name}", name)).collect::<Vec<_>>().join(dir)
}

fn is_plain_word(word: &str) -> bool {
    !word.is_empty()
        && !word
            .contains(|c: char| c.is_whitespace() || "'\"\\".contains(c) || text::is_invisible(c))
}
