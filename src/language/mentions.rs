//! The local files that a source mentions, for the sandbox's grants and for languages whose tools
//! do not say what they read. It errs on the side of too many.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::{Language, source_text};
use crate::files::paths::{self, extension, parent};

const IMPORT_WORDS: &[&str] = &[
    "import",
    "from",
    "import_module",
    "__import__",
    "mod",
    "require",
    "require_relative",
    "load",
    "use",
];
pub const MOST_FILES: usize = 5_000;

/// How a source file brings in others. A path in quotes always counts.
#[derive(Debug, Clone, Copy)]
pub struct Imports {
    pub names: Names,
    /// Variables that list more folders to look in.
    pub search_variables: &'static [&'static str],
    /// Another folder to look in, such as the top of the entry's package.
    pub root: fn(&Path) -> Option<PathBuf>,
    /// A source with one of these works out paths as it runs, so it may reach the whole project.
    pub reaching_words: &'static [&'static str],
    /// Settings and folders of packages that count in every folder above the source.
    pub found_above: &'static [&'static str],
    /// What it brings in may have any extension, and is scanned in turn.
    pub includes_any_file: bool,
}

/// Where a bare name may stand for a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Names {
    Nowhere,
    /// As in `import helper`.
    InStatements,
    /// A folder's name stands for all that is in it.
    Anywhere,
    /// As Java finds its classes: each folder on the way to a file is named, and so is the file.
    AsClasses,
}

impl Imports {
    pub const PATHS: Self = Self {
        names: Names::Nowhere,
        search_variables: &[],
        root: |_| None,
        reaching_words: &[],
        found_above: &[],
        includes_any_file: false,
    };
    pub const STATEMENTS: Self = Self { names: Names::InStatements, ..Self::PATHS };
    pub const NAMES: Self = Self { names: Names::Anywhere, ..Self::PATHS };

    /// The folders that `-I` flags and the environment add to the search of a line in `base`.
    pub fn search_folders(&self, words: &[String], base: &Path) -> Vec<PathBuf> {
        let flags = ["-I", "-isystem", "-iquote", "-idirafter"];
        let named = words.iter().enumerate().filter_map(|(at, word)| {
            let joined = flags.iter().find_map(|flag| word.strip_prefix(flag))?;
            Some(PathBuf::from(if joined.is_empty() { words.get(at + 1)? } else { joined }))
        });
        let lists = self.search_variables.iter().filter_map(std::env::var_os);
        let listed = lists.flat_map(|list| std::env::split_paths(&list).collect::<Vec<_>>());
        named.chain(listed).map(|folder| paths::join(base, &folder)).collect()
    }
}

type ByStem = HashMap<String, Vec<PathBuf>>;

/// Lists each folder once, however many sources lie in it.
#[derive(Default)]
pub struct Scanner {
    folders: Mutex<HashMap<PathBuf, Arc<ByStem>>>,
    project: OnceLock<ByStem>,
}

fn by_stem(paths: impl IntoIterator<Item = PathBuf>) -> ByStem {
    let mut found = ByStem::new();
    for path in paths {
        found.entry(paths::stem(&path).into()).or_default().push(path);
    }
    found
}

/// For a single source. Many are quicker with one [`Scanner`].
pub fn closure(entry: &Path, language: &Language, roots: &[PathBuf]) -> Vec<PathBuf> {
    Scanner::default().closure(entry, language, roots, None)
}

impl Scanner {
    fn listing(&self, folder: &Path) -> Arc<ByStem> {
        let mut folders = self.folders.lock();
        let list = || {
            let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
            let mut entries: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
            entries.sort();
            Arc::new(by_stem(entries))
        };
        folders.entry(folder.into()).or_insert_with(list).clone()
    }

    /// The files and folders in `folder` that have one of the names, the last first.
    fn named_in(&self, folder: &Path, names: &BTreeSet<&str>) -> Vec<PathBuf> {
        let listing = self.listing(folder);
        names.iter().filter_map(|name| listing.get(*name)).flatten().rev().cloned().collect()
    }

    /// `entry` first, then all that it mentions, and all that those mention. `roots` are searched
    /// too, and so is all of `project` for a source that works out its own paths.
    pub fn closure(
        &self,
        entry: &Path,
        language: &Language,
        roots: &[PathBuf],
        project: Option<&Path>,
    ) -> Vec<PathBuf> {
        let (imports, own_extension) = (language.imports, extension(entry));
        let is_alike = |file: &Path| language.takes(file) || extension(file) == own_extension;
        let roots: Vec<PathBuf> = roots
            .iter()
            .cloned()
            .chain((imports.root)(entry))
            .chain([parent(entry).into()])
            .collect();
        let (mut files, mut next, mut reaches) = (vec![entry.to_path_buf()], 0, false);
        let mut seen: HashSet<PathBuf> = files.iter().cloned().collect();
        let mut walked: HashSet<PathBuf> = HashSet::new();
        while next < files.len().min(MOST_FILES) {
            let file = files[next].clone();
            next += 1;
            // Data files are large, and headers are not.
            let may_be_included = imports.includes_any_file
                && file.metadata().is_ok_and(|found| found.len() < 1 << 20);
            if !is_alike(&file) && !may_be_included {
                continue;
            }
            let Ok(text) = source_text::read(&file) else { continue };
            let (quoted, names) = (quoted_paths(&text), names(&text, imports.names));
            let mut found = Vec::new();
            for folder in
                roots.iter().map(|root| &**root).chain([parent(&file)]).collect::<BTreeSet<_>>()
            {
                let endings = [
                    "".into(),
                    format!(".{own_extension}"),
                    ".json".into(),
                    format!("/index.{own_extension}"),
                ];
                let by_path = quoted
                    .iter()
                    .flat_map(|path| endings.iter().map(move |ending| format!("{path}{ending}")));
                found.extend(
                    by_path
                        .map(|path| paths::join(folder, Path::new(&path)))
                        .filter(|path| path.is_file()),
                );
                if names.is_empty() {
                    continue;
                }
                let mut named = self.named_in(folder, &names);
                while let Some(path) = named.pop() {
                    if imports.names == Names::AsClasses && path.is_dir() {
                        // A link could lead in a circle.
                        if !path.is_symlink() || parent(&path) == folder {
                            named.extend(self.named_in(&path, &names));
                        }
                    } else if walked.insert(path.clone()) {
                        let below = paths::files_below(&path, |it| !paths::is_tool_folder(it));
                        found.extend(below.filter(|file| is_alike(file)));
                    }
                }
            }
            let climbs = imports.names == Names::InStatements && text.contains("from ..");
            reaches |= climbs || imports.reaching_words.iter().any(|word| text.contains(word));
            if reaches && let Some(root) = project {
                let index = self.project.get_or_init(|| index(root));
                let stems = quoted.iter().map(|path| paths::stem(Path::new(path)));
                let named = stems
                    .chain(names.iter().map(|name| (*name).into()))
                    .filter_map(|stem| index.get(&*stem));
                found.extend(named.flatten().filter(|file| is_alike(file)).cloned());
            }
            files.extend(found.into_iter().filter(|file| seen.insert(file.clone())));
        }
        files
    }
}

/// The project's source files. The file that starts a package goes by the package's name.
fn index(root: &Path) -> ByStem {
    let files = paths::files_below(root, |inner| !paths::is_tool_folder(inner));
    let mut index = by_stem(files.filter(|file| super::is_source_file(file)));
    for file in ["__init__", "index"]
        .iter()
        .filter_map(|stem| index.get(*stem).cloned())
        .flatten()
        .collect::<Vec<_>>()
    {
        index.entry(paths::file_name(parent(&file)).into()).or_default().push(file);
    }
    index
}

fn quoted_paths(text: &str) -> BTreeSet<&str> {
    let could_be_path =
        |piece: &&str| (1..=200).contains(&piece.len()) && !piece.contains([';', '{', '=', '\0']);
    let mut pieces = BTreeSet::new();
    for line in text.lines() {
        for quote in ['"', '\''] {
            pieces.extend(line.split(quote).skip(1).step_by(2).filter(could_be_path));
        }
        if line.contains('#') || line.trim_start().starts_with(['.']) || line.starts_with("source ")
        {
            pieces.extend(
                line.split(['<', '>', ' ']).filter(|word| word.contains('.')).filter(could_be_path),
            );
        }
    }
    // PHP writes `__DIR__ . '/helper.php'`, and shell `"$(dirname "$0")/helper.sh"`.
    let relative: Vec<&str> =
        pieces.iter().filter_map(|piece| piece.trim_start_matches(')').strip_prefix('/')).collect();
    pieces.extend(relative);
    pieces
}

fn names(text: &str, places: Names) -> BTreeSet<&str> {
    let is_in_a_name =
        move |c: char| c.is_alphanumeric() || c == '_' || (c == '$' && places == Names::AsClasses);
    let words = |line| str::split(line, move |c| !is_in_a_name(c)).filter(|word| !word.is_empty());
    let mut is_continued = false;
    let counts = |line: &&str| {
        let counts = match places {
            Names::Nowhere => false,
            Names::InStatements => {
                is_continued
                    || line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| {
                        IMPORT_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
                    })
            }
            Names::Anywhere | Names::AsClasses => true,
        };
        is_continued = counts && line.trim_end().ends_with(['(', ',', '\\']);
        counts
    };
    text.lines().filter(counts).flat_map(words).collect()
}
