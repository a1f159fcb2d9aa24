//! Tells a problem that nobody has solved from one whose solution no rule could find.
//!
//! The first is skipped, and the second is JE. A skipped problem passes the run, so any file that
//! could be its solution counts against that, however unlikely.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Finder;
use super::choose::Wanted;
use super::places::{Kind, NO_SOURCES, key};
use crate::files::paths::{self, extension, file_name, parent, stem};
use crate::language::is_runnable;
use crate::load::{folders, markers, sources};
use crate::model::case::{Case, Suite};
use crate::text::names::is_among;

/// Beside those of `NO_SOURCES`, the extensions of data, settings and documents.
#[rustfmt::skip]
const DATA: &[&str] = &[
    "txt", "text", "in", "out", "ans", "desc", "hint", "url", "ini", "cfg", "conf", "properties",
    "mod", "sum", "tsv", "jsonl", "markdown", "adoc", "org", "tcs", "interaction",
];

pub struct Traces<'a> {
    /// The keys of the names of each folder's suites.
    suites_in: HashMap<&'a Path, HashSet<String>>,
    /// The project's sources, by each name that they or their folders have. Made when first needed.
    by_name: Option<HashMap<String, Vec<PathBuf>>>,
    /// For a folder of suites, the sources above them that could be for all of them.
    around: HashMap<PathBuf, Vec<PathBuf>>,
    /// For a folder that several problems share, the sources that could be for any of them.
    unclaimed: HashMap<PathBuf, Vec<PathBuf>>,
}

impl<'a> Traces<'a> {
    pub fn new(suites: &'a [Suite]) -> Self {
        let mut suites_in: HashMap<&Path, HashSet<String>> = HashMap::new();
        for suite in suites.iter().filter(|suite| suite.shares_folder) {
            suites_in.entry(&suite.folder).or_default().insert(key(&suite.short_name));
        }
        Self { suites_in, by_name: None, around: HashMap::new(), unclaimed: HashMap::new() }
    }
}

impl Finder<'_> {
    /// The files that could be the suite's solution, where no rule has found a candidate.
    pub(super) fn traces_of(&mut self, suite: &Suite, wanted: &Wanted) -> Vec<PathBuf> {
        let mut traces = if suite.shares_folder {
            self.unclaimed_in(&suite.folder, wanted)
        } else {
            self.sources_below(&suite.folder, suite, wanted)
        };
        if traces.is_empty()
            && let Some(archive) = self.project.archive_of(&suite.folder)
            && folders::is_archive_of_cases(&archive)
        {
            let home = folders::problem_of_archive(self.project, &archive);
            traces = self.sources_below(home, suite, wanted);
        }
        if traces.is_empty() {
            traces = self.sources_around(suite, wanted);
        }
        if traces.is_empty() {
            traces = self.namesakes(suite, wanted);
        }
        traces
    }

    /// Everything in and below `folder` that may be a program, but for other problems' files.
    fn sources_below(&self, folder: &Path, suite: &Suite, wanted: &Wanted) -> Vec<PathBuf> {
        let is_entered = |inner: &Path| {
            !paths::is_tool_folder(inner)
                && !sources::is_surely_a_helper(inner)
                && (folders::may_hold_halves(inner) || !self.places.is_a_problem(inner))
        };
        let case_files: HashSet<&Path> = suite.cases.iter().flat_map(Case::files).collect();
        let case_stems: HashSet<_> = case_files.iter().map(|file| stem(file)).collect();
        let may_be_program = |file: &PathBuf| {
            if case_files.contains(&**file) || wanted.rules_out(file) {
                false
            } else if sources::is_source(file) || is_runnable(file, &wanted.rules.languages) {
                !sources::is_surely_a_helper(file)
            } else {
                let is_named = key(&stem(file)) == key(&suite.short_name);
                (is_named || !case_stems.contains(&stem(file)))
                    && !folders::may_hold_halves(parent(file))
                    && may_be_unknown_source(file)
            }
        };
        paths::files_below(folder, is_entered).filter(may_be_program).collect()
    }

    /// Cases in `hw/small` and `hw/large` may well be for `hw/code.py`. That is not so where the
    /// folders beside them have solutions of their own, or the sources are named after those.
    pub(super) fn sources_around(&mut self, suite: &Suite, wanted: &Wanted) -> Vec<PathBuf> {
        let container = self.container_around(&suite.folder);
        let above = parent(container.unwrap_or(&suite.folder));
        if self.is_top(&suite.folder) || !above.starts_with(&self.project.root) {
            return Vec::new();
        }
        if let Some(known) = self.traces.around.get(parent(&suite.folder)) {
            return known.clone();
        }
        let siblings = self.places.listing(parent(&suite.folder));
        let names: HashSet<String> =
            siblings.folders.iter().map(|it| key(&file_name(it))).collect();
        let problem = self.places.of_problem(above, &wanted.rules.languages);
        let is_solved = |folder: &PathBuf| {
            !sources::is_for_solutions(folder)
                && sources::evidence_in(folder) > sources::Evidence::None
                && self.places.is_a_problem(folder)
        };
        let mut traces = Vec::new();
        if !names.iter().any(|name| problem.named(name).next().is_some())
            && !siblings.folders.iter().any(is_solved)
        {
            let near = problem.places.iter().filter(|place| place.kind != Kind::Other);
            let files = near.flat_map(|place| &place.files);
            traces.extend(files.filter(|file| wanted.could_be(file)).cloned());
        } else if !self.is_top(above) {
            // `milk/milk_fast.py` is for the problem `milk`, and `abc1/abc1_b.py` for `abc1/b`.
            let own_name = key(&file_name(above));
            let is_named_after_it = |file: &&PathBuf| {
                key(&stem(file)).strip_prefix(&own_name).is_some_and(|rest| {
                    rest.is_empty() || (rest.len() > 2 && !names.contains(rest))
                })
            };
            let files = problem.places.iter().take(1).flat_map(|top| &top.files);
            let files = files.filter(|file| !names.contains(&key(&stem(file))));
            traces.extend(files.filter(is_named_after_it).cloned());
        }
        self.traces.around.insert(parent(&suite.folder).into(), traces.clone());
        traces
    }

    /// Where some sources are named after the folder's problems, only a `main.*` could be another's.
    fn unclaimed_in(&mut self, folder: &Path, wanted: &Wanted) -> Vec<PathBuf> {
        let problem = self.places.of_problem(folder, &wanted.rules.languages);
        let Traces { suites_in, unclaimed, .. } = &mut self.traces;
        let find = || {
            let mut names = suites_in.get(folder).into_iter().flatten();
            let goes_by_names = names.any(|name| problem.named(name).next().is_some());
            let near = problem.places.iter().filter(|place| place.kind != Kind::Other);
            let files = near.flat_map(|place| place.files.iter().chain(&place.unknown));
            files.filter(|file| !goes_by_names || sources::has_usual_name(file)).cloned().collect()
        };
        let files = unclaimed.entry(folder.into()).or_insert_with(find);
        files.iter().filter(|file| wanted.could_be(file)).cloned().collect()
    }

    /// The sources anywhere in the project that have the problem's name, or lie in a folder of it.
    fn namesakes(&mut self, suite: &Suite, wanted: &Wanted) -> Vec<PathBuf> {
        let root = &self.project.root;
        let index = self.traces.by_name.get_or_insert_with(|| sources_by_name(root));
        let name = loose_key(&suite.short_name);
        let own_place = if suite.shares_folder { &suite.folder } else { parent(&suite.folder) };
        let own_numbers = numbers_on_the_way(root, own_place, &name);
        // A name like `a` or `12` recurs in every contest, so the contest's name must fit too.
        let is_distinct = name.chars().filter(|c| c.is_alphabetic()).count() > 1;
        let is_of_this_problem = |file: &&PathBuf| {
            let numbers = numbers_on_the_way(root, parent(file), &name);
            let shared = numbers.iter().filter(|number| own_numbers.contains(number)).count();
            // `2025/08/12/e.py` and `2025/11/20/e` have a year in common, and no more.
            let least = if is_distinct { 1 } else { numbers.len().min(own_numbers.len()).max(1) };
            let is_numbered_alike = shared >= least;
            let tells_nothing = match (numbers.is_empty(), own_numbers.is_empty()) {
                (true, true) => true,
                (false, false) => false,
                _ => is_distinct,
            };
            let mut around =
                file.ancestors().skip(1).take_while(|it| !suite.folder.starts_with(it));
            (is_numbered_alike || tells_nothing)
                && !wanted.rules_out(file)
                && (sources::is_source(file) || may_be_unknown_source(file))
                && !suite.cases.iter().flat_map(Case::files).any(|own| own == *file)
                && !around
                    .any(|it| loose_key(&file_name(it)) == name && self.places.is_a_problem(it))
        };
        index.get(&name).into_iter().flatten().filter(is_of_this_problem).cloned().collect()
    }
}

/// The same for `day01`, `Day_1` and `day.1`.
fn loose_key(name: &str) -> String {
    let mut loose = String::new();
    for letter in key(name).chars().filter(|letter| *letter != '.') {
        let is_leading_zero = letter == '0' && !loose.ends_with(|c: char| c.is_ascii_digit());
        if !is_leading_zero {
            loose.push(letter);
        }
    }
    loose
}

/// The years and contest numbers in the folders from `root` down to `folder`, but for `problem`'s.
fn numbers_on_the_way(root: &Path, folder: &Path, problem: &str) -> Vec<String> {
    let steps = folder.ancestors().take_while(|step| *step != root);
    let steps = steps.filter(|step| !sources::is_for_solutions(step));
    let names = steps.map(|step| loose_key(&file_name(step))).filter(|name| name != problem);
    let digits = names.map(|name| name.chars().filter(char::is_ascii_digit).collect::<String>());
    digits.filter(|digits| !digits.is_empty()).collect()
}

fn sources_by_name(root: &Path) -> HashMap<String, Vec<PathBuf>> {
    let mut index: HashMap<String, Vec<PathBuf>> = HashMap::new();
    for file in paths::files_below(root, |folder| !paths::is_tool_folder(folder)) {
        let mut names = HashSet::new();
        if sources::is_source(&file) {
            let way = file.ancestors().take_while(|step| *step != root);
            if !way.clone().any(sources::is_surely_a_helper) {
                names.extend(way.skip(1).map(|folder| loose_key(&file_name(folder))));
            }
        } else if is_data(&file) || folders::may_hold_halves(parent(&file)) {
            continue;
        }
        names.insert(loose_key(&stem(&file)));
        for name in names {
            index.entry(name).or_default().push(file.clone());
        }
    }
    index
}

fn is_data(file: &Path) -> bool {
    let extension = extension(file);
    let is_known = is_among(NO_SOURCES, &extension) || is_among(DATA, &extension);
    // A notebook cannot be judged, but it is somebody's solution.
    (is_known && extension != "ipynb") || markers::has_marker(file)
}

/// Whether it is text of a kind that we do not know, or a script without an extension.
fn may_be_unknown_source(file: &Path) -> bool {
    if is_data(file) {
        return false;
    }
    let mut start = Vec::new();
    if std::fs::File::open(file).and_then(|it| it.take(512).read_to_end(&mut start)).is_err() {
        return true;
    }
    match file.extension() {
        Some(_) => !start.contains(&0),
        None => start.starts_with(b"#!"),
    }
}
