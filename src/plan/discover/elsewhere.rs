//! Repositories that keep cases in one tree and solutions in another, joined by the problem's name.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::choose::Wanted;
use super::places::key;
use super::{Finder, Rule, Search};
use crate::files::paths::{self, extension, file_name, parent, stem};
use crate::language::is_runnable;
use crate::load::folders;
use crate::load::sources::{self, Evidence};
use crate::model::case::Suite;
use crate::model::program::Languages;

/// Source files by the key of the problem that each is named after.
type Index = HashMap<String, Vec<PathBuf>>;

/// How deep in a container a folder of cases lies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Depth {
    Directly,
    Deeper,
}

#[derive(Default)]
pub struct Indexes {
    /// By folder, and by the extensions under `languages`.
    sources: HashMap<(PathBuf, Vec<String>), Rc<Index>>,
    /// For a container, whether any folder in it has a solution of its own.
    holds_problems: HashMap<(PathBuf, Depth), bool>,
}

impl Indexes {
    pub fn of(&mut self, holder: &Path, custom: &Languages) -> Rc<Index> {
        let make = || {
            let is_entered =
                |folder: &Path| !folders::is_for_cases(folder) && !sources::is_for_helpers(folder);
            let mut index = Index::new();
            for file in paths::files_below(holder, is_entered) {
                if sources::is_source(&file) || is_runnable(&file, custom) {
                    index.entry(key(&problem_of(&file))).or_default().push(file);
                }
            }
            index.into()
        };
        self.sources
            .entry((holder.into(), custom.keys().cloned().collect()))
            .or_insert_with(make)
            .clone()
    }
}

/// `twice` for `twice.py`, `twice/main.py` and `twice/src/main.rs`.
fn problem_of(file: &Path) -> String {
    let mut folders = file.ancestors().skip(1).map(file_name);
    if sources::has_usual_name(file)
        && let Some(folder) = folders.find(|name| name != "src")
    {
        return folder.into();
    }
    stem(file).into()
}

impl Finder<'_> {
    pub(super) fn search_elsewhere(&mut self, suite: &Suite, wanted: &Wanted) -> Search {
        let container = self.container_around(&suite.folder);
        let zip = self.project.archive_of(&suite.folder);
        let holder = match (container, &zip) {
            (Some(container), _) => {
                folders::problem_folder(self.project, &mut Default::default(), container).0
            }
            (None, Some(zip)) => parent(zip),
            (None, None) if suite.shares_folder => &suite.folder,
            (None, None)
                if self.is_top(&suite.folder) || !suite.folder.starts_with(&self.project.root) =>
            {
                return Search::Undecided(Vec::new());
            }
            (None, None) => parent(&suite.folder),
        };
        let index = self.indexes.of(holder, &wanted.rules.languages);
        // A name like `a` or `12` recurs in every contest, so it counts only close by.
        let is_distinct = suite.short_name.chars().filter(|c| c.is_alphabetic()).count() > 1;
        let way = container
            .map(|container| way_between(container, parent(&suite.folder)))
            .unwrap_or_default();
        let may_be_far =
            (is_distinct || !way.is_empty()) && (container.is_some() || suite.shares_folder);
        let is_free = |file: &&PathBuf| {
            let mut around = file.ancestors().skip(1).take_while(|folder| *folder != holder);
            let is_near = around.clone().all(|folder| {
                sources::is_for_solutions(folder)
                    || key(&file_name(folder)) == key(&suite.short_name)
            });
            let own_folder = around.find(|folder| !sources::is_for_solutions(folder));
            (is_near || may_be_far)
                && !wanted.rules_out(file)
                && own_folder.is_none_or(|folder| !self.places.is_a_problem(folder))
        };
        let named: Vec<&PathBuf> =
            index.get(&key(&suite.short_name)).into_iter().flatten().filter(is_free).collect();
        if named.is_empty()
            && let Some(container) = container.or_else(|| self.archive_of_cases_around(suite))
        {
            if container == parent(&suite.folder) {
                return self.search_above(container, Depth::Directly, holder, &index, wanted);
            }
            // At the top of a repository, `cases/easy/sum` is more likely a problem that is unsolved.
            if !self.is_top(holder) {
                return self.search_above(container, Depth::Deeper, holder, &index, wanted);
            }
        }
        let mirrors = |file: &&PathBuf| {
            let own_way = way_between(holder, parent(file));
            way.iter().all(|step| own_way.contains(step))
        };
        let found: Vec<PathBuf> = named.iter().copied().filter(mirrors).cloned().collect();
        let languages: HashSet<String> = found.iter().map(|file| extension(file)).collect();
        // Of `2023/day1.py` and `2024/day1.py`, one solves another problem.
        let ways: HashSet<Vec<String>> =
            found.iter().map(|file| way_between(holder, parent(file))).collect();
        if !found.is_empty()
            && (ways.len() == 1
                || languages.len() == found.len() && is_distinct && !has_numbers(&ways))
        {
            Search::Found(Rule::Elsewhere, found)
        } else {
            Search::Undecided(named.into_iter().cloned().collect())
        }
    }

    fn archive_of_cases_around<'s>(&self, suite: &'s Suite) -> Option<&'s Path> {
        let mut above = suite.folder.ancestors().skip(1);
        above.find(|it| self.project.is_archive(it) && self.is_in_archive_of_cases(it))
    }

    /// `tests/basic` and `tests/edge` are both for `main.py`, unless `tests` holds problems.
    fn search_above(
        &mut self,
        container: &Path,
        depth: Depth,
        holder: &Path,
        index: &Index,
        wanted: &Wanted,
    ) -> Search {
        let is_problem = |folder: &PathBuf| {
            index.contains_key(&key(&file_name(folder)))
                || sources::evidence_in(folder) > Evidence::None
        };
        let holds_problems = || {
            let mut folders = self.places.listing(container).folders.clone();
            while let Some(folder) = folders.pop() {
                if is_problem(&folder) {
                    return true;
                }
                if depth == Depth::Deeper && !folder.is_symlink() {
                    folders.extend(self.places.listing(&folder).folders.iter().cloned());
                }
            }
            false
        };
        if *self
            .indexes
            .holds_problems
            .entry((container.into(), depth))
            .or_insert_with(holds_problems)
        {
            return Search::Undecided(Vec::new());
        }
        let top = self.places.of_top(holder, &wanted.rules.languages);
        let wanted =
            Wanted { names: vec![file_name(holder).into()], subjects: Vec::new(), ..*wanted };
        match self.chooser.choose(&top, &wanted) {
            Some((Rule::Named, files)) => Search::Found(Rule::Above, files),
            // The only source at the top of a repository is as likely to be a tool.
            Some((Rule::OnlySource, files)) if !self.is_top(holder) => {
                Search::Found(Rule::Above, files)
            }
            _ => self.all_if_asked(top.candidates(&wanted), &wanted),
        }
    }
}

fn has_numbers(ways: &HashSet<Vec<String>>) -> bool {
    ways.iter().flatten().any(|step| step.contains(|c: char| c.is_ascii_digit()))
}

/// The keys of the folders from `outer` down to `inner` that say which problem it is.
fn way_between(outer: &Path, inner: &Path) -> Vec<String> {
    let steps = inner.ancestors().take_while(|folder| *folder != outer);
    let says_nothing = |folder: &Path| {
        sources::is_for_solutions(folder)
            || matches!(&*file_name(folder), "resources" | "main" | "bin")
    };
    steps.filter(|folder| !says_nothing(folder)).map(|folder| key(&file_name(folder))).collect()
}
