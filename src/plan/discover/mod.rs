//! Finds a suite's solutions by convention, when no setting names them. The planner and `list` call
//! it. Where no rule decides, it names the candidates and never picks one.

mod advice;
mod choose;
mod elsewhere;
mod idle;
mod left_out;
mod places;
mod projects;
mod readiness;
mod unsolved;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use choose::{Chooser, Wanted};
pub use left_out::LeftOutSources;
use places::Places;
pub use readiness::obstacle_of;

use crate::files::paths::{file_name, parent, stem};
use crate::files::project::Project;

use crate::load::{folders, sources, survey};
use crate::model::case::{Case, Format, Lack, Obstacle, Suite};
use crate::model::program::{ProgramRef, SolutionRef};
use crate::model::puzzle_part::PuzzlePart;
use crate::model::settings::Rules;

/// The first rule that finds something decides. The manual lists them under the same numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Named = 1,
    NamedInSubfolder,
    OnlySource,
    Above,
    Elsewhere,
    Project,
    All,
    Parts,
}

impl Rule {
    pub fn citation(self) -> String {
        let summary = match self {
            Self::Named => "by its name",
            Self::NamedInSubfolder => "by its name, in a subfolder",
            Self::OnlySource => "the only source",
            Self::Above => "in the folder above",
            Self::Elsewhere => "by the problem's name, elsewhere",
            Self::Project => "the project's program",
            Self::All => "all of its sources, as `judge_all` asks",
            Self::Parts => "one part, as `parts` asks",
        };
        format!("rule {}: {summary}", self as u8)
    }
}

enum Search {
    Found(Rule, Vec<PathBuf>),
    /// With the files that could be it.
    Undecided(Vec<PathBuf>),
}

/// Whether the suite is what remains in a folder of several problems, with cases that are named
/// after yet others. It has the folder's name, but a source of that name elsewhere is not for it.
fn is_left_over(suite: &Suite) -> bool {
    let own_name = places::key(&file_name(&suite.folder));
    let is_anothers = |case: &Case| {
        survey::subject_of(&case.name).is_some_and(|it| !own_name.contains(&places::key(it)))
    };
    suite.shares_folder
        && places::key(&suite.short_name) == own_name
        && suite.cases.iter().any(is_anothers)
        && suite.cases.iter().all(|case| case.format == Format::Pair)
}

pub struct Finder<'a> {
    project: &'a Project,
    places: Places<'a>,
    chooser: Chooser,
    indexes: elsewhere::Indexes,
    projects: projects::Projects,
    traces: unsolved::Traces<'a>,
}

impl<'a> Finder<'a> {
    pub fn new(project: &'a Project, suites: &'a [Suite]) -> Self {
        let problem_folders: HashSet<&Path> = suites.iter().map(|suite| &*suite.folder).collect();
        Self {
            project,
            places: Places::new(problem_folders),
            chooser: Chooser::default(),
            indexes: elsewhere::Indexes::default(),
            projects: projects::Projects::default(),
            traces: unsolved::Traces::new(suites),
        }
    }

    /// The solutions, or else why there are none and what would decide it.
    pub fn find(&mut self, suite: &Suite, rules: &Rules) -> Result<Vec<SolutionRef>, Obstacle> {
        let mut candidates = match self.search(suite, rules) {
            Search::Found(_, files) => {
                return Ok(files.iter().map(|file| ProgramRef::file(file).into()).collect());
            }
            Search::Undecided(candidates) => candidates,
        };
        if candidates.is_empty() {
            candidates = self.traces_of(suite, &self.wanted(suite, rules));
        }
        let advice = advice::undecided(self.project, suite, &candidates);
        if candidates.is_empty() {
            Err(Obstacle::Unsolved(advice))
        } else {
            Err(Obstacle::Incomplete(Lack::Solution, Some(advice)))
        }
    }

    /// Whether there is no source file that could be a solution of the suite.
    pub fn is_unsolved(&mut self, suite: &Suite, rules: &Rules) -> bool {
        matches!(self.find(suite, rules), Err(Obstacle::Unsolved(_)))
    }

    /// The rule by which `find` finds them.
    pub fn rule(&mut self, suite: &Suite, rules: &Rules) -> Option<Rule> {
        match self.search(suite, rules) {
            Search::Found(rule, _) => Some(rule),
            Search::Undecided(_) => None,
        }
    }

    pub fn sources_beside(&mut self, file: &Path) -> Vec<PathBuf> {
        let listing = self.places.listing(parent(file));
        listing.files.iter().filter(|it| sources::is_source(it)).cloned().collect()
    }

    fn search(&mut self, suite: &Suite, rules: &Rules) -> Search {
        let mut wanted = self.wanted(suite, rules);
        let own = self.places.of_problem(&suite.folder, &rules.languages);
        let chosen = self.chooser.choose(&own, &wanted);
        if rules.parts {
            let mut parts = own.candidates(&wanted);
            parts.retain(|file| PuzzlePart::in_name_of(file).is_some());
            if PuzzlePart::both_are_among(&parts) {
                let mut files = chosen.map(|(_, files)| files).unwrap_or_default();
                files.retain(|file| !parts.contains(file));
                return Search::Found(Rule::Parts, [files, parts].concat());
            }
        }
        if let Some((rule, files)) = chosen {
            return Search::Found(rule, files);
        }
        if !suite.shares_folder
            && !own.is_collection
            && let Some(program) = self.projects.program_of(&suite.folder, &wanted)
        {
            return Search::Found(Rule::Project, vec![program.entry.clone()]);
        }
        let mut candidates = own.candidates(&wanted);
        if !candidates.is_empty() {
            return self.all_if_asked(candidates, &wanted);
        }
        if !own.has_sources()
            && let Some(above) = self.folder_above(suite)
        {
            let is_its_problem = self.is_in_archive_of_cases(&suite.folder)
                || (sources::is_project(&above) && !suite.shares_folder);
            let places = if is_its_problem {
                self.places.of_problem(&above, &rules.languages)
            } else {
                self.places.of_top(&above, &rules.languages)
            };
            wanted.names.push(file_name(&above).into());
            if let Some((_, files)) = self.chooser.choose(&places, &wanted) {
                return Search::Found(Rule::Above, files);
            }
            if is_its_problem && let Some(program) = self.projects.program_of(&above, &wanted) {
                return Search::Found(Rule::Project, vec![program.entry.clone()]);
            }
            candidates = places.candidates(&wanted);
        }
        if let Some(entry) = self.one_program_for(suite, &wanted) {
            return Search::Found(Rule::Project, vec![entry]);
        }
        if is_left_over(suite) {
            return Search::Undecided(candidates);
        }
        match self.search_elsewhere(suite, &wanted) {
            Search::Undecided(others) if others.is_empty() => {
                let may_be_above = !own.has_sources() && !suite.shares_folder;
                if rules.judge_all && candidates.is_empty() && may_be_above {
                    candidates = self.sources_around(suite, &wanted);
                }
                self.all_if_asked(candidates, &wanted)
            }
            decided => decided,
        }
    }

    fn all_if_asked(&self, candidates: Vec<PathBuf>, wanted: &Wanted) -> Search {
        if wanted.rules.judge_all && !wanted.is_scratch {
            let programs = self.chooser.without_imported(candidates.iter().collect());
            let letters = programs.iter().filter(|file| sources::is_contest_letter(file));
            let letters: HashSet<String> = letters.map(|file| stem(file).to_lowercase()).collect();
            if (1..=sources::MOST_OF_ONE_PROBLEM).contains(&programs.len()) && letters.len() < 2 {
                return Search::Found(Rule::All, programs.into_iter().cloned().collect());
            }
        }
        Search::Undecided(candidates)
    }

    fn wanted<'r>(&self, suite: &Suite, rules: &'r Rules) -> Wanted<'r> {
        let (mut names, mut subjects) = (vec![suite.short_name.clone()], Vec::new());
        if !suite.shares_folder {
            names.push(file_name(&suite.folder).into());
            let first = suite.cases.first().filter(|case| case.format == Format::Pair);
            subjects =
                first.map(|case| survey::subjects_in(parent(&case.file))).unwrap_or_default();
        }
        // An `input.txt` and `output.txt` at the root serve one problem after another.
        let is_scratch = matches!(&suite.cases[..], [only] if parent(&only.file) == self.project.root
            && stem(&only.file).to_lowercase().starts_with("in"));
        let is_call = suite.cases.iter().any(|case| case.is_function);
        Wanted { names, subjects, only_by_name: suite.shares_folder, is_scratch, is_call, rules }
    }

    /// For `X/Task/Tests`, where the solution is in `X`, and for the problem that an archive lies in.
    fn folder_above(&mut self, suite: &Suite) -> Option<PathBuf> {
        let mut inside = suite.folder.ancestors().take_while(|it| !self.project.is_archive(it));
        // An archive often wraps its cases in one folder.
        if let Some(archive) = self.project.archive_of(&suite.folder)
            && (self.project.is_archive(&suite.folder)
                || self.is_in_archive_of_cases(&suite.folder)
                    && inside.all(|folder| {
                        !self.places.has_other_cases(folder)
                            && self.places.listing(parent(folder)).files.is_empty()
                    }))
        {
            return Some(folders::problem_of_archive(self.project, &archive).into());
        }
        // An IDE runs a program in `bin/Debug`, so its users keep their cases there.
        let is_an_ides = ["bin/Debug", "obj/Debug"].iter().any(|it| suite.folder.ends_with(it));
        let steps = if is_an_ides { 2 } else { 1 };
        let above = suite.folder.ancestors().nth(steps)?;
        // Copies of the cases beside the source are common there, and are no other problem's.
        let owns_all_cases = is_an_ides && !self.is_top(above);
        let may_search = (!self.places.listing(above).files.is_empty()
            || sources::is_project(above))
            && (suite.folder.ancestors().take(steps)).all(|folder| {
                !self.is_top(folder) && (owns_all_cases || !self.places.has_other_cases(folder))
            });
        if may_search { Some(above.into()) } else { None }
    }

    fn is_in_archive_of_cases(&self, folder: &Path) -> bool {
        self.project.archive_of(folder).is_some_and(|it| folders::is_archive_of_cases(&it))
    }

    fn is_top(&self, folder: &Path) -> bool {
        folder == self.project.root
            || self.project.is_archive(folder)
            || folder.join(".git").exists()
    }

    /// The container that a problem folder lies in, as `cases/easy/sum` lies in `cases`.
    fn container_around<'f>(&self, folder: &'f Path) -> Option<&'f Path> {
        let mut below_top = folder.ancestors().take_while(|folder| !self.is_top(folder));
        let is_inside =
            folder.starts_with(&self.project.root) || self.project.archive_of(folder).is_some();
        if !is_inside {
            return None;
        }
        // The problem folder itself is not its container.
        below_top.next()?;
        below_top.find(|folder| folders::is_container_name(&file_name(folder)))
    }
}
