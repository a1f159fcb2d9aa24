//! Lists the cases for which discovery has no solution, each with the sources that could be it.
//!
//! It goes by names and places alone. `matching` runs the candidates, and decides.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::sample::spread;
use super::survey::{Problem, Survey};
use crate::files::paths::{extension, file_name, parent, stem};
use crate::language::of_file;
use crate::load::folders::is_for_cases;
use crate::load::sources::{could_solve, is_for_solutions, is_library};
use crate::load::survey::subject_of;
use crate::model::case::{Case, Suite};
use crate::text::names;

const MOST_SUITES: usize = 60;
/// Among more sources than this, only those with a fitting name are tried.
const MOST_TRIED_BLINDLY: usize = 16;
/// A name that fits more sources than this, all over the repository, says nothing.
const MOST_NAMESAKES: usize = 4;

/// Cases of one suite that seem to be of one problem.
pub struct Riddle<'s> {
    pub suite: &'s Suite,
    /// How many whole cases the suite has, be they of this problem or not.
    pub whole_cases: usize,
    pub cases: Vec<&'s Case>,
    /// Their names say which problem that is. Numbered cases may be of several.
    pub is_named: bool,
    pub candidates: Vec<Candidate<'s>>,
    /// The sources beside the cases, be they candidates or not.
    pub neighbours: usize,
}

#[derive(Clone, Copy)]
pub struct Candidate<'s> {
    pub file: &'s Path,
    /// Its name is like that of the cases, or of their problem.
    pub is_namesake: bool,
}

struct Sources<'s> {
    /// Each with the words of its name.
    all: Vec<(&'s Path, Name)>,
    /// By their folder, which for `src` or `src/bin` is the one above.
    by_home: HashMap<&'s Path, Vec<&'s Path>>,
    judged: HashSet<&'s Path>,
}

/// The undecided suites come first, and then those that count as unsolved.
pub fn of<'s>(survey: &'s Survey, files: &'s [PathBuf], top: &Path) -> Vec<Riddle<'s>> {
    let open = survey.problems().filter(|problem| problem.standing.lacks_a_source);
    let (unsolved, undecided): (Vec<Problem>, Vec<Problem>) =
        open.partition(|problem| problem.standing.is_unsolved);
    if undecided.is_empty() && unsolved.is_empty() {
        return Vec::new();
    }
    let sources = Sources::new(survey, files);
    let mut riddles = Vec::new();
    for problem in [spread(undecided, MOST_SUITES), spread(unsolved, MOST_SUITES)].concat() {
        let mut by_subject: BTreeMap<Option<String>, Vec<&Case>> = BTreeMap::new();
        for case in problem.whole_cases() {
            by_subject.entry(subject(&case.name)).or_default().push(case);
        }
        let near =
            if problem.standing.is_unsolved { &[] } else { sources.near(problem.suite, top) };
        for (subject, cases) in by_subject {
            let candidates = sources.candidates(problem.suite, subject.as_deref(), near);
            if !candidates.is_empty() {
                let (suite, is_named, neighbours) = (problem.suite, subject.is_some(), near.len());
                let whole_cases = problem.whole_cases().count();
                riddles.push(Riddle {
                    suite,
                    whole_cases,
                    cases,
                    is_named,
                    candidates,
                    neighbours,
                });
            }
        }
    }
    riddles
}

/// The problem that a case is named after. That may be a long number, as `2048` is.
fn subject(case: &str) -> Option<String> {
    let is_a_title = case.len() > 2 && case.parse::<u32>().is_ok() && !case.starts_with('0');
    if is_a_title { Some(case.into()) } else { subject_of(case).map(str::to_lowercase) }
}

impl<'s> Sources<'s> {
    fn new(survey: &'s Survey, files: &'s [PathBuf]) -> Self {
        let cases = survey.files_in_use();
        let mut sources =
            Self { all: Vec::new(), by_home: HashMap::new(), judged: survey.solution_paths() };
        for file in files.iter().map(PathBuf::as_path) {
            if of_file(file).is_some()
                && !cases.contains(file)
                && could_solve("", file)
                && !is_library(file)
            {
                sources.all.push((file, Name::new(&stem(file))));
            }
        }
        // Beside programs in other languages, a shell script is more likely to clean or publish.
        if sources.all.iter().any(|(file, _)| extension(file) != "sh") {
            sources.all.retain(|(file, _)| extension(file) != "sh");
        }
        for (file, _) in &sources.all {
            let folder = parent(file);
            sources.by_home.entry(folder).or_default().push(file);
            if folder.ends_with("src/bin") {
                sources.by_home.entry(parent(parent(folder))).or_default().push(file);
            } else if is_for_solutions(folder) {
                sources.by_home.entry(parent(folder)).or_default().push(file);
            }
        }
        sources
    }

    /// The sources in the suite's folder, or else in the nearest above that is not just for cases.
    fn near(&self, suite: &Suite, top: &Path) -> &[&'s Path] {
        let above = suite.folder.ancestors().skip(1).find(|it| !is_for_cases(it));
        let mut folders =
            [&*suite.folder].into_iter().chain(above).filter(|it| it.starts_with(top));
        folders.find_map(|folder| self.by_home.get(folder)).map(Vec::as_slice).unwrap_or_default()
    }

    fn candidates(
        &self,
        suite: &Suite,
        subject: Option<&str>,
        near: &[&'s Path],
    ) -> Vec<Candidate<'s>> {
        let problem = Name::new(&suite.short_name);
        let subject = subject.map(Name::new);
        let marked = |name: &Name| -> Vec<Candidate<'s>> {
            let mark = |&file: &&'s Path| Candidate {
                file,
                is_namesake: name.is_like(&Name::new(&stem(file))),
            };
            near.iter().map(mark).collect()
        };
        let only_namesakes = |mut candidates: Vec<Candidate<'s>>| {
            candidates.retain(|candidate| candidate.is_namesake);
            if candidates.len() > MOST_TRIED_BLINDLY { Vec::new() } else { candidates }
        };
        let of_subject = subject.as_ref().map(marked).map(only_namesakes).unwrap_or_default();
        if !of_subject.is_empty() {
            return of_subject;
        }
        let mut candidates = marked(&problem);
        // Cases in `sum/english` are for a source that is named after `sum`.
        if let Some(home) = near.first().map(|file| parent(file)).filter(|it| *it != suite.folder)
            && !is_for_solutions(home)
            && !candidates.iter().any(|candidate| candidate.is_namesake)
        {
            candidates = marked(&Name::new(&file_name(home)));
        }
        if !near.is_empty() && near.len() <= MOST_TRIED_BLINDLY {
            // A source that has its own cases is another problem's.
            candidates.retain(|candidate| !self.judged.contains(candidate.file));
            if subject.is_none() {
                return candidates;
            }
        } else {
            candidates = only_namesakes(candidates);
        }
        let is_home = |file: &Path| candidates.iter().any(|known| known.file == file);
        let mut far = subject.map(|it| self.namesakes(&it)).unwrap_or_default();
        if far.is_empty() && !suite.shares_folder {
            far = self.namesakes(&problem);
        }
        far.retain(|candidate| !is_home(candidate.file));
        candidates.extend(far);
        candidates
    }

    /// All over the repository. A name that is the very same comes before those that are alike.
    fn namesakes(&self, name: &Name) -> Vec<Candidate<'s>> {
        let with = |fits: &dyn Fn(&Name) -> bool| -> Vec<Candidate<'s>> {
            let found = self.all.iter().filter(|(_, own)| fits(own));
            found.map(|&(file, _)| Candidate { file, is_namesake: true }).collect()
        };
        let mut found = with(&|own| own.whole == name.whole);
        if found.is_empty() {
            found = with(&|own| name.is_like(own));
        }
        if name.whole.len() < 2 || found.len() > MOST_NAMESAKES { Vec::new() } else { found }
    }
}

/// In lower case, and without signs.
struct Name {
    whole: String,
    last_word: String,
}

impl Name {
    fn new(text: &str) -> Self {
        let whole = text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let last_word = names::spans(text).pop().map(|span| text[span].to_lowercase());
        Self { whole, last_word: last_word.unwrap_or_default() }
    }

    /// Whether `source` may be named after this problem: `Dogs` after `dog`, `air` after
    /// `AirConditioned`, and `feb_snowboot` after `snowboots`.
    fn is_like(&self, source: &Self) -> bool {
        let starts_with = |part: &str| part.len() > 2 && self.whole.starts_with(part);
        self.whole == source.whole
            || (self.whole.len() > 2 && source.whole.contains(&self.whole))
            || starts_with(&source.whole)
            || starts_with(&source.last_word)
    }
}
