//! Tries to make cases of the files that the loader passes over, by `keys` and by `pairs`.
//!
//! A layout is kept if one of the cases that it adds passes, or if names leave no doubt that they
//! are cases. It must leave in place every case that was judged before.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::bench::{Bench, Halt};
use super::draft::{Draft, Line};
use super::pairs::{Grouping, Layout};
use super::sample::spread;
use super::search::{Experiment, Search};
use super::solutions::Solver;
use super::survey::{Problem, Survey};
use super::{invocation, keys, pairs};
use crate::files::encoding::read_clean;
use crate::files::paths::extension;
use crate::model::case::{Case, Content};
use crate::text::{yaml_list, yaml_word};

const MOST_DOCUMENTS_READ: usize = 40;
const MOST_SETS_OF_KEYS: usize = 3;

/// The draft so far, and its survey.
pub struct State {
    pub draft: Draft,
    pub survey: Survey,
    /// The last try, if it covered all cases that the draft has.
    pub experiment: Option<Experiment>,
}

pub struct Layouts<'s> {
    pub search: &'s Search<'s>,
    pub bench: &'s Bench<'s>,
    pub files: &'s [PathBuf],
}

impl Layouts<'_> {
    pub fn with_keys(&self, state: State) -> Result<State, Halt> {
        if self.search.stated("keys").is_some() {
            return Ok(state);
        }
        for keys in self.proposed_keys(&state.survey) {
            let mut unproven = None;
            for setting in keys.settings {
                let comment = "What your YAML or JSON calls the cases and their two halves.";
                let draft = state.draft.with([Line::new("keys", setting, comment)]);
                let survey = self.bench.survey(&draft);
                let Some(experiment) = self.try_layout(&state, draft, &survey)? else { continue };
                if experiment.scorecard.passes() > 0 {
                    return Ok(self.accept(&state, experiment));
                }
                let has_run = !experiment.scorecard.started_nothing();
                if unproven.is_none() && has_run && survey.catalog.errors.is_empty() {
                    unproven = Some(experiment);
                }
            }
            // These are cases whatever the solution makes of them.
            if keys.is_sure
                && let Some(experiment) = unproven
            {
                return Ok(self.accept(&state, experiment));
            }
        }
        Ok(state)
    }

    fn proposed_keys(&self, survey: &Survey) -> Vec<keys::Keys> {
        let (project, catalog) = (self.bench.project(), &survey.catalog);
        let faulty = catalog.errors.iter().filter_map(|error| error.file.as_ref());
        let faulty: Vec<PathBuf> = faulty.map(|file| project.root.join(file)).collect();
        let mut passed_over = Vec::new();
        for file in catalog.passed_over.iter().filter(|file| file.counted) {
            passed_over.push(file.path.clone());
        }
        let mut proposals = Vec::new();
        for mut files in [faulty, passed_over] {
            files.retain(|file| matches!(&*extension(file), "yaml" | "yml" | "json"));
            for file in spread(files, MOST_DOCUMENTS_READ) {
                if let Some(keys) = keys::of_file(project, &file)
                    && !proposals.contains(&keys)
                {
                    proposals.push(keys);
                }
            }
        }
        proposals.sort_by_key(|keys| !keys.is_sure);
        proposals.truncate(MOST_SETS_OF_KEYS);
        proposals
    }

    pub fn with_pairs(&self, mut state: State) -> Result<State, Halt> {
        if self.search.stated("pairs").is_some() {
            return Ok(state);
        }
        let mut kept: Vec<String> = Vec::new();
        let layouts = self.proposed_pairs(&state.survey);
        let largest = layouts.iter().position(|layout| !layout.has_stdin());
        for (rank, layout) in layouts.into_iter().enumerate() {
            let in_use = state.survey.files_in_use();
            if layout.inputs().all(|input| in_use.contains(&*self.bench.folder.join(input))) {
                continue;
            }
            match self.try_pairs(&state, &kept, &layout)? {
                Some((setting, experiment)) => {
                    kept.push(setting);
                    state = self.accept(&state, experiment);
                }
                // The others are smaller, and likelier to be chance.
                None if Some(rank) == largest => self.search.remark(format!(
                    "{} look like cases, but no program was found that passes one; if they are, put `pairs: {}` in judge.yaml, and name their program under `solution`",
                    layout.describe(),
                    layout.setting(Grouping::Together)
                )),
                None => {}
            }
        }
        Ok(state)
    }

    fn proposed_pairs(&self, survey: &Survey) -> Vec<Layout> {
        let (mut in_use, solutions) = (survey.files_in_use(), survey.solution_paths());
        // The loader has paired these already, and found both of them empty.
        let paired = survey.half_cases().filter(|case| case.input.is_some());
        let empty = paired.filter(|case| case.file.metadata().is_ok_and(|file| file.len() == 0));
        in_use.extend(empty.map(|case| &*case.file));
        let mut files = Vec::new();
        let mut has_free_file = false;
        for file in self.files.iter().filter(|file| !solutions.contains(&***file)) {
            has_free_file |= !in_use.contains(&**file);
            files.push((self.bench.spelled(file), in_use.contains(&**file)));
        }
        if !has_free_file {
            return Vec::new();
        }
        let mut layouts = pairs::layouts(&files);
        // A compiler's `.res` or `.out` has the name of an answer, but is no text.
        layouts.retain(|layout| is_text(&self.bench.folder.join(layout.first_answer())));
        layouts
    }

    /// The item of `pairs` that works for this layout, beside those that are `kept`.
    fn try_pairs(
        &self,
        state: &State,
        kept: &[String],
        layout: &Layout,
    ) -> Result<Option<(String, Experiment)>, Halt> {
        let mut unproven = None;
        for grouping in layout.groupings() {
            let setting = layout.setting(grouping);
            let value = match kept {
                [] => setting.clone(),
                _ => format!("[{}, {setting}]", kept.join(", ")),
            };
            let comment = "Which files are inputs, and which hold their answers.";
            let mut draft = state.draft.with([Line::new("pairs", value, comment)]);
            if layout.has_stdin() && !self.search.is_set(&draft, "argv") {
                draft = draft.with([invocation::argv_line(&["{input}"])]);
            }
            let survey = self.bench.survey(&draft);
            let experiment = if layout.is_of_commands() {
                self.try_commands(state, draft, &survey, layout)?
            } else if grouping == Grouping::ByName && !self.has_namesakes(&survey) {
                None
            } else {
                self.try_layout(state, draft, &survey)?
            };
            let Some(experiment) = experiment else { continue };
            if experiment.scorecard.passes() > 0 {
                return Ok(Some((setting, experiment)));
            }
            // Where nothing else is a case, files that are called answers are worth a failing run.
            // Among other problems, the program that failed is more likely not theirs.
            let is_sure = state.survey.problems().next().is_none() && layout.has_named_answers();
            let is_plain =
                grouping != Grouping::ByName && !layout.is_of_commands() && !layout.has_stdin();
            if unproven.is_none() && is_plain && is_sure && !experiment.scorecard.started_nothing()
            {
                unproven = Some((setting, experiment));
            }
        }
        Ok(unproven)
    }

    /// Whether sources are named after the problems that a layout by name has made.
    fn has_namesakes(&self, survey: &Survey) -> bool {
        let is_solved = |problem: Problem| problem.suite.shares_folder && problem.has_solution();
        survey.problems().any(is_solved)
            || !super::apart::by_name(self.bench, survey, self.files).is_empty()
    }

    /// `None` if the draft loses a case or a solution, or adds no case.
    fn try_layout(
        &self,
        state: &State,
        draft: Draft,
        survey: &Survey,
    ) -> Result<Option<Experiment>, Halt> {
        let before = &state.survey;
        if !survey.keeps_cases_of(before) || !survey.dropped_from(before).is_empty() {
            return Ok(None);
        }
        let old = before.files_in_use();
        let cases = survey.problems().flat_map(Problem::whole_cases);
        let new = cases.filter(|case| !old.contains(&*case.file));
        let new: HashSet<String> = new.map(|case| self.bench.spelled(&case.file)).collect();
        if new.is_empty() {
            return Ok(None);
        }
        let is_wanted = &|file: &str| new.contains(file);
        self.solver(is_wanted).solve(&state.draft, draft, survey).map(Some)
    }

    /// The lines say how the program is run, so whatever discovery found is judged through them.
    fn try_commands(
        &self,
        state: &State,
        mut draft: Draft,
        survey: &Survey,
        layout: &Layout,
    ) -> Result<Option<Experiment>, Halt> {
        let answers = survey.files_in_use();
        let mut cases = state.survey.problems().flat_map(Problem::whole_cases);
        let is_kept = |case: &Case| {
            case.expected.as_ref().and_then(Content::path).is_some_and(|it| answers.contains(it))
        };
        if self.search.stated("solution").is_some() || !cases.all(is_kept) {
            return Ok(None);
        }
        let scripts: HashSet<&str> = layout.inputs().collect();
        // `1.in` beside `1.run` is a file that the line uses, and no case of its own.
        let mut globs = Vec::new();
        let cases = survey.catalog.suites.iter().flat_map(|suite| &suite.cases);
        for case in cases.filter(|case| case.expected.is_none()) {
            let file = self.bench.spelled(&case.file);
            let Some((stem, ending)) = file.rsplit_once('.') else { continue };
            if scripts.contains(&*file) {
                continue;
            }
            let own_scripts = pairs::COMMAND_EXTENSIONS.map(|it| format!("{stem}.{it}"));
            let folder = &stem[..stem.rfind('/').map(|slash| slash + 1).unwrap_or(0)];
            let glob = format!("/{folder}*.{ending}");
            let is_used = own_scripts.iter().any(|script| scripts.contains(&**script));
            if is_used && !globs.contains(&glob) {
                globs.push(glob);
            }
        }
        if !globs.is_empty() && self.search.stated("ignore").is_none() {
            let value = if let [only] = &globs[..] { yaml_word(only) } else { yaml_list(&globs) };
            let comment = "The shell lines use these files, which are no cases themselves.";
            draft = draft.with([Line::new("ignore", value, comment)]);
        }
        self.solver(&|file| scripts.contains(file)).solve_scripts(&state.draft, draft)
    }

    fn solver<'w>(&'w self, is_wanted: &'w dyn Fn(&str) -> bool) -> Solver<'w> {
        Solver { search: self.search, bench: self.bench, files: self.files, is_wanted }
    }

    fn accept(&self, before: &State, experiment: Experiment) -> State {
        let draft = experiment.draft.clone();
        let survey = self.bench.survey(&draft);
        // What runs only in a copy is not tried again in the folder itself.
        let is_final = before.survey.problems().next().is_none() || draft.has("solution");
        State { draft, survey, experiment: if is_final { Some(experiment) } else { None } }
    }
}

fn is_text(file: &Path) -> bool {
    read_clean(file).is_ok_and(|bytes| memchr::memchr(0, &bytes).is_none())
}
