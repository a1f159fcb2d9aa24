//! Finds the settings that a folder of cases and solutions needs, by trying them on a few suites.
//!
//! `katajudge init` calls it, and writes the result. Guessing belongs here and not in `run`, since
//! here the guess is tested and written down. It changes no file of the folder, and never proposes
//! a setting that could make a wrong answer pass or go unjudged: none that loosens a comparison or a
//! limit, and none that drops a case or a solution.
//!
//! `layouts` finds cases that the loader passes over, `solutions` finds their programs, and
//! `invocation` how those want to be run. `matching` settles the single cases that remain. Each tries
//! its [`Draft`]s on a [`Bench`].

mod apart;
mod bench;
mod data_files;
mod dialects;
mod draft;
mod exit_codes;
mod invocation;
mod keys;
mod languages;
mod layouts;
mod matching;
mod pairs;
mod parts;
mod project;
mod remains;
mod riddles;
mod sample;
mod search;
mod solutions;
mod survey;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bench::Bench;
pub use bench::Halt;
use draft::{Draft, Line};
use layouts::{Layouts, State};
use matching::Matcher;
use search::Search;
pub use search::Tried;
use solutions::Solver;
use survey::Survey;

use super::Session;
use crate::files::encoding::read_clean;
use crate::files::paths::{self, SETTINGS_FILES, extension, file_name};
use crate::language::is_source_file;
use crate::load::is_settings_file;
use crate::text::names::is_among;

/// What `init` found out about a folder.
pub struct Setup {
    /// The lines for its `judge.yaml`, with their comments. Empty if it needs none.
    pub text: String,
    /// The settings file that it has already.
    pub existing: Option<PathBuf>,
    pub suites: usize,
    /// Whether `run` will have a solution and a whole case to judge it on.
    pub can_judge: bool,
    pub has_whole_cases: bool,
    /// Whether some case has an input, and no answer to it.
    pub has_inputs: bool,
    pub remains: Vec<String>,
}

impl Session<'_> {
    /// Whether the folder has cases, sources or settings, among which an example would do harm.
    pub fn holds_work(&self, folder: &Path) -> bool {
        let mut files = paths::files_below(folder, |inner| !paths::is_tool_folder(inner));
        if files.any(|file| is_source_file(&file) || is_settings_file(&file_name(&file))) {
            return true;
        }
        if !folder.is_dir() {
            return false;
        }
        let catalog = Bench::new(self, folder).survey(&Draft::default()).catalog;
        !catalog.suites.is_empty()
            || !catalog.errors.is_empty()
            || catalog.passed_over.iter().any(|file| file.counted)
    }

    /// `report` is told of each try as it ends.
    pub fn set_up(&self, folder: &Path, report: &dyn Fn(Tried)) -> Result<Setup, Halt> {
        let bench = Bench::new(self, folder);
        let existing = SETTINGS_FILES.iter().find_map(|name| paths::find_entry(folder, name));
        let survey = bench.survey(&Draft::default());
        let is_of_settings = |file: &String| is_settings_file(&file_name(file.as_ref()));
        if let Some(error) =
            survey.catalog.errors.iter().find(|error| error.file.iter().any(is_of_settings))
        {
            return Err(Halt::Error(error.clone()));
        }
        let search = Search::new(stated_in(existing.as_deref()), report);
        let files = bench.files();

        let layouts = Layouts { search: &search, bench: &bench, files: &files };
        let state = State { draft: Draft::default(), survey, experiment: None };
        let State { draft, mut survey, experiment } =
            layouts.with_pairs(layouts.with_keys(state)?)?;
        let experiment = match experiment {
            Some(experiment) => experiment,
            None => {
                let solver =
                    Solver { search: &search, bench: &bench, files: &files, is_wanted: &|_| true };
                solver.solve(&draft, draft.clone(), &survey)?
            }
        };
        let is_new = |key: &&str| experiment.draft.has(key) && !draft.has(key);
        if ["solution", "parts", "judge_all", "languages"].iter().any(is_new) {
            survey = bench.survey(&experiment.draft);
        }
        let matcher = Matcher { search: &search, bench: &bench, files: &files };
        let experiment = matcher.settle(experiment, &survey)?;
        if experiment.draft.has("solved_by") {
            survey = bench.survey(&experiment.draft);
        }

        let mut draft = experiment.draft;
        let can_judge = survey.problems().any(|problem| problem.has_solution());
        let has_whole_cases = survey.problems().next().is_some();
        let mut halves = survey.half_cases().count();
        let may_skip = can_judge && search.stated("skip_incomplete").is_none();
        if may_skip && halves > 0 && !may_have_an_input(&survey, &files) {
            let comment =
                "Some cases lack their answer or their input. They are skipped, and counted.";
            draft = draft.with([Line::new("skip_incomplete", "cases", comment)]);
            halves = 0;
        }
        let has_inputs = survey.half_cases().any(|case| case.input.is_some());
        let mut remains = remains::of(&survey, &experiment.scorecard, halves);
        remains.extend(search.into_remarks());
        let suites = survey.catalog.suites.len();
        Ok(Setup {
            text: draft.text(),
            existing,
            suites,
            can_judge,
            has_whole_cases,
            has_inputs,
            remains,
        })
    }
}

/// The keys of a settings file that the loader has found no fault with.
fn stated_in(file: Option<&Path>) -> serde_yaml::Mapping {
    let Some(Ok(text)) = file.map(read_clean) else { return Default::default() };
    serde_yaml::from_slice(&text).unwrap_or_default()
}

/// Whether an answer that lacks its input has a namesake that could be it, as `1.out` has `1.run`.
fn may_have_an_input(survey: &Survey, files: &[PathBuf]) -> bool {
    let answers = survey.lone_answers();
    let stems: HashSet<PathBuf> = answers.iter().map(|file| file.with_extension("")).collect();
    files.iter().any(|file| {
        stems.contains(&file.with_extension(""))
            && !answers.contains(&**file)
            && !is_source_file(file)
            && !is_among(pairs::OTHER_EXTENSIONS, &extension(file))
            && !bench::is_compiled(file)
    })
}
