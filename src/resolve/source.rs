//! Resolves a source file, or a folder of them: its entry, its other files and its lines.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{CommandLine, Confiner, Resolver, SourceProgram, additions, folder, hand_in};
use crate::files::paths::{self, parent};
use crate::language::support::{NotReady, Source};
use crate::language::{self, CUSTOM, Driver, Language};
use crate::model::additions::Additions;
use crate::model::program::{CustomLanguage, Entry, Recipe};

/// `confiner` is present if this program is confined. With `start`, all sources in the folder `path`
/// belong to the program, which starts from that file.
pub fn resolve(
    resolver: &Resolver,
    recipe: &Recipe,
    path: &Path,
    start: Option<&Path>,
    confiner: Option<&Confiner>,
) -> Result<SourceProgram, NotReady> {
    let (entry, others) = match start {
        Some(entry) => {
            let is_other =
                |file: &PathBuf| file != entry && language::is_runnable(file, &recipe.languages);
            (entry.into(), paths::files_below(path, |_| true).filter(is_other).collect())
        }
        None => find_entry(resolver, recipe, path)?,
    };
    resolver.refuse_stray_link(&entry, confiner)?;
    let mut custom = recipe.languages.get(&paths::extension(&entry));
    let mut language = language::of_file(&entry).unwrap_or(&CUSTOM);
    if is_run_as_python_2(recipe, &entry) {
        // A line for `py` is meant for the sources in Python 3.
        (language, custom) = (&language::PYTHON_2, None);
    }
    let has_own_run_line = custom.is_some_and(|custom| custom.run.is_some());
    let has_harness = match language.driver {
        Driver::None => false,
        Driver::Script(_) => true,
        // The user's run line would not start a harness that the build adds.
        Driver::Built(_) => !has_own_run_line,
    };
    let mut source = Source {
        language,
        units: vec![entry.clone()],
        is_single_file: entry == path,
        files: Vec::new(),
        is_call: has_harness && recipe.entry == Entry::Function,
        is_confined: confiner.is_some(),
        is_debug: resolver.options.debug,
        has_own_line: custom.is_some_and(|custom| custom.build.is_some()),
        has_own_run_line,
        include: recipe.additions.include.clone(),
        env: Vec::new(),
        linked: Vec::new(),
    };
    source.env = additions::variables_of_source(&source, &recipe.additions);
    if language.builds_all_files {
        source.units.extend(folder::compiled_with(&entry, &others));
    }

    let (mut build, run) = lines(&source, custom, &recipe.additions);
    if resolver.options.unsanitized
        && let Some(line) = &mut build
    {
        line.words.retain(|word| !word.starts_with("-fsanitize="));
    }
    let mut search = match &build {
        Some(CommandLine { words, base: Some(base), .. }) => {
            language.imports.search_folders(words, base)
        }
        _ => language.imports.search_folders(&[], parent(&entry)),
    };
    let include = &recipe.additions.include;
    search.extend_from_slice(include);
    let readable = |files: Vec<PathBuf>| match confiner {
        Some(confiner) => {
            let own: HashSet<PathBuf> =
                confiner.own_sources(&entry, &files, language, include).into_iter().collect();
            let is_own =
                |file: &PathBuf| own.contains(file) || hand_in::holds(&recipe.hand_in, file);
            files.into_iter().filter(is_own).collect()
        }
        None => files,
    };

    // A header's counterpart may include another header, which has a counterpart in turn.
    let mut members = vec![entry.clone()];
    members.extend(others);
    loop {
        source.files = readable(resolver.mentioned(&members, language, &search, None));
        let mut counterparts = readable(language.support.counterparts(&source));
        counterparts.retain(|file| !members.contains(file));
        if counterparts.is_empty() {
            return Ok(SourceProgram { source, path: path.into(), members, build, run });
        }
        let units = folder::compiled_with(&entry, &[&source.files[..], &counterparts].concat());
        source.units.extend(counterparts.iter().filter(|file| units.contains(file)).cloned());
        members.extend(counterparts);
    }
}

/// A package's copy of a submission in Python 2 ends with `.py2`, for which the user may have a line.
pub fn is_run_as_python_2(recipe: &Recipe, file: &Path) -> bool {
    let is_marked = paths::extension(file) == "py2" && !recipe.languages.contains_key("py2");
    recipe.additions.python2 && (is_marked || language::is_python_2(file))
}

impl Resolver<'_> {
    /// The files, and all that they mention. With `project`, a source that works out paths as it
    /// runs may reach any source below that folder.
    pub fn mentioned(
        &self,
        files: &[PathBuf],
        language: &Language,
        search: &[PathBuf],
        project: Option<&Path>,
    ) -> Vec<PathBuf> {
        let mut seen = HashSet::new();
        let mut mentioned = Vec::new();
        for file in files {
            mentioned.extend(self.scanner.closure(file, language, search, project));
        }
        mentioned.retain(|file| seen.insert(file.clone()));
        mentioned
    }
}

/// The file to start from, and in a folder also its other source files.
fn find_entry(
    resolver: &Resolver,
    recipe: &Recipe,
    path: &Path,
) -> Result<(PathBuf, Vec<PathBuf>), NotReady> {
    let folder = if paths::file_name(path) == "Cargo.toml" { parent(path) } else { path };
    if !folder.is_dir() {
        return Ok((path.into(), Vec::new()));
    }
    let choices = match folder::split(folder, &recipe.languages) {
        Ok(found) => return Ok(found),
        Err(choices) => choices,
    };
    let cause = if choices.is_empty() {
        "holds no source file".into()
    } else {
        let names: Vec<String> =
            choices.iter().take(3).map(|file| paths::relative(file, folder)).collect();
        format!("could start from any of {}", names.join(", "))
    };
    Err(NotReady::Judge(format!(
        "the folder {} {cause}; give it one main.* at its top, or name a file or a quoted glob",
        resolver.project.name(folder)
    )))
}

/// The build and run lines: the user's where `languages` gives one, and otherwise the language's.
fn lines(
    source: &Source,
    custom: Option<&CustomLanguage>,
    added: &Additions,
) -> (Option<CommandLine>, CommandLine) {
    let language = source.language;
    let (mut build, mut run) = (None, None);
    if let Some(custom) = custom {
        build = custom.build.as_ref().map(|words| CommandLine::written(words, &custom.base));
        run = custom.run.as_ref().map(|words| CommandLine::written(words, &custom.base));
    }
    let mut run = run.unwrap_or_else(|| standard_run_line(source, build.as_ref()));
    if build.is_none()
        && run.mentions("{binary}")
        && let Some(standard) = language.build
    {
        let mut line = CommandLine::standard(standard);
        if source.is_debug {
            line.words.extend(language.debug_flags.iter().map(|flag| flag.to_string()));
        }
        build = Some(line);
    }
    additions::extend_line(build.as_mut().unwrap_or(&mut run), language, added);
    if source.is_call
        && let Driver::Script(script) = language.driver
        && let Some(at) = run.words.iter().position(|word| word == "{source}")
    {
        run.words.insert(at, format!("{{scripts}}/{script}"));
    }
    (build, run)
}

fn standard_run_line(source: &Source, own_build: Option<&CommandLine>) -> CommandLine {
    let language = source.language;
    // The user compiles a language that is usually interpreted.
    if language.build.is_none() && own_build.is_some_and(|line| line.mentions("{binary}")) {
        return CommandLine::standard("{binary}");
    }
    match language.driver {
        Driver::Built(line) if source.is_call => CommandLine::standard(line),
        _ => CommandLine::standard(language.run),
    }
}
