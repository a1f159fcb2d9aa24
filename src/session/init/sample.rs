//! Chooses the few jobs on which `init` tries a draft, however large the repository is.
//!
//! Solutions that look as if they get their input in different ways are all represented. That look
//! at their text only chooses what is run, and never what is written.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::survey::{Problem, Solution, Survey};
use crate::files::paths::extension;
use crate::language::is_python_2;
use crate::model::case::{Case, Content};
use crate::model::file_names::Naming;
use crate::plan::JobName;

pub const MOST_SOLUTIONS: usize = 12;
/// A solution gets this many cases, or more if there are few solutions.
const FEWEST_CASES: usize = 2;
const MOST_CASES_WEIGHED: usize = 64;
const MOST_SOURCES_READ: usize = 2000;
const LONGEST_SOURCE: u64 = 64 << 10;
const FILE_ENDINGS: [&str; 5] = [".in", ".inp", ".out", ".txt", ".dat"];
const SIGNS_OF_ARGUMENTS: [&str; 6] = ["argv", "ARGV", "Args", "args()", "args[", "$1"];

#[derive(Default, Clone)]
pub struct Sample {
    /// The files to load for it.
    pub paths: Vec<PathBuf>,
    pub jobs: HashSet<JobName>,
}

impl Sample {
    /// Of the whole cases that are `wanted` and have a solution.
    pub fn of(survey: &Survey, wanted: impl Fn(&Case) -> bool) -> Self {
        let mut entrants = Vec::new();
        for problem in survey.problems().filter(|problem| problem.can_be_tried()) {
            if let Some(case) = problem.whole_cases().find(|case| wanted(case)) {
                entrants.extend(problem.standing.solutions.iter().map(|it| (problem, case, it)));
            }
        }
        let mut kinds: BTreeMap<_, Vec<(Problem, &Solution)>> = BTreeMap::new();
        for (problem, case, solution) in spread(entrants, MOST_SOURCES_READ) {
            let naming = Naming { problem: &problem.suite.short_name, case: &case.name };
            kinds.entry(look_of(solution, naming)).or_default().push((problem, solution));
        }
        let chosen = some_of_each(kinds.into_values().collect(), MOST_SOLUTIONS);

        let mut sample = Self::default();
        let cases_each = MOST_SOLUTIONS * FEWEST_CASES / chosen.len().max(1);
        for (problem, solution) in chosen {
            let cases = problem.whole_cases().filter(|case| wanted(case)).collect();
            for case in telling_cases(cases, cases_each) {
                sample.paths.push(case.file.to_path_buf());
                sample.jobs.insert((&*problem.suite.name, &*case.name, &*solution.name).into());
            }
        }
        sample.paths.sort();
        sample.paths.dedup();
        sample
    }
}

/// At most `most` of the items, evenly spaced.
pub fn spread<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let total = items.len();
    if total <= most {
        return items;
    }
    let places: HashSet<usize> = (0..most).map(|step| step * total / most).collect();
    let numbered = items.into_iter().enumerate();
    numbered.filter(|(place, _)| places.contains(place)).map(|(_, item)| item).collect()
}

/// Deals `most` places out to the kinds in turn, the largest first.
fn some_of_each<T>(mut kinds: Vec<Vec<T>>, most: usize) -> Vec<T> {
    kinds.sort_by_key(|kind| std::cmp::Reverse(kind.len()));
    let mut shares = vec![0; kinds.len()];
    let mut left = most;
    for round in 0..most {
        for (kind, share) in kinds.iter().zip(&mut shares) {
            if left > 0 && kind.len() > round {
                *share += 1;
                left -= 1;
            }
        }
    }
    kinds.into_iter().zip(shares).flat_map(|(kind, share)| spread(kind, share)).collect()
}

/// Its language, the files that its text names, and whether it speaks of arguments.
fn look_of(solution: &Solution, naming: Naming) -> (String, BTreeSet<String>, bool) {
    let Some(path) = &solution.path else { return Default::default() };
    let text = start_of(path);
    let is_file_name = |literal: &&str| {
        !literal.contains(char::is_whitespace)
            && FILE_ENDINGS.iter().any(|ending| literal.ends_with(ending))
    };
    let files = text.split(['"', '\'']).filter(is_file_name).map(|name| naming.generalise(name));
    let has_arguments = SIGNS_OF_ARGUMENTS.iter().any(|sign| text.contains(sign));
    let language = if is_python_2(path) { "py2".into() } else { extension(path) };
    (language, files.collect(), has_arguments)
}

/// Empty for what cannot be read as a file.
pub fn start_of(path: &Path) -> String {
    let mut bytes = Vec::new();
    if let Ok(file) = std::fs::File::open(path) {
        _ = file.take(LONGEST_SOURCE).read_to_end(&mut bytes);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Small cases are quick, and those that expect some output cannot pass by accident.
pub fn telling_cases(cases: Vec<&Case>, most: usize) -> Vec<&Case> {
    let mut cases = spread(cases, MOST_CASES_WEIGHED);
    cases.sort_by_cached_key(|case| (size_of(&case.expected) == 0, size_of(&case.input)));
    cases.truncate(most.max(cases.len() / 2));
    spread(cases, most)
}

fn size_of(content: &Option<Content>) -> u64 {
    match content {
        Some(Content::Text(text)) => text.len() as u64,
        Some(Content::File(path)) => path.metadata().map(|file| file.len()).unwrap_or(0),
        None => 0,
    }
}
