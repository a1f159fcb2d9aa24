//! Makes the cases of a draft pass: finds their solutions where discovery has none, and how those
//! want to be run.
//!
//! A `solution` line takes the place of discovery, so it could drop a wrong solution. One is kept
//! only if it judges all that was judged before, and passes over no rival of what it names.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::bench::{Bench, Halt, Scorecard, job_of};
use super::draft::{Draft, Line};
use super::sample::{Sample, spread};
use super::search::{Experiment, Search};
use super::survey::{Problem, Survey};
use super::{apart, invocation, languages, project};
use crate::language::source_text::has_main;
use crate::model::case::Case;
use crate::model::verdict::Verdict;
use crate::record::CaseResult;
use crate::text::{cause, yaml_value};

/// More candidates than this for a project's one program are no evidence of anything.
const MOST_PROGRAMS: usize = 4;
/// More globs than this are no layout.
const MOST_GLOBS: usize = 3;

pub struct Solver<'s> {
    pub search: &'s Search<'s>,
    pub bench: &'s Bench<'s>,
    pub files: &'s [PathBuf],
    /// Whether a case, by its file's path from the folder, is among those to make pass.
    pub is_wanted: &'s dyn Fn(&str) -> bool,
}

impl Solver<'_> {
    /// The best that can be made of `draft`, whose survey is given. The user knows of `known`.
    pub fn solve(&self, known: &Draft, draft: Draft, survey: &Survey) -> Result<Experiment, Halt> {
        if let Some((experiment, survey)) = self.with_languages(known, &draft, survey)? {
            return self.improve(known, experiment, &survey);
        }
        self.improve(known, self.run(self.bench, known, draft, survey)?, survey)
    }

    /// For solutions whose language is not set up.
    fn with_languages(
        &self,
        known: &Draft,
        draft: &Draft,
        before: &Survey,
    ) -> Result<Option<(Experiment, Survey)>, Halt> {
        let is_settled = before.problems().all(|problem| problem.standing.unsettled.is_none());
        if is_settled || self.search.stated("languages").is_some() {
            return Ok(None);
        }
        let Some(line) = languages::line_for(&self.bench.folder, self.files) else {
            return Ok(None);
        };
        let draft = draft.with([line]);
        let survey = self.bench.survey(&draft);
        if survey.solution_paths().is_subset(&before.solution_paths()) {
            return Ok(None);
        }
        let experiment = self.run(self.bench, known, draft, &survey)?;
        if has_answered(&of_new_solutions(&experiment.scorecard, before)) {
            return Ok(Some((experiment, survey)));
        }
        Ok(None)
    }

    /// Looks for the solutions that `base` lacks.
    fn improve(
        &self,
        known: &Draft,
        base: Experiment,
        survey: &Survey,
    ) -> Result<Experiment, Halt> {
        if self.search.is_set(&base.draft, "solution") {
            return Ok(base);
        }
        if let Some((experiment, survey)) = self.with_parts(&base, survey)? {
            return self.improve(known, experiment, &survey);
        }
        let lacks_some = survey.problems().any(|problem| !problem.has_solution());
        if lacks_some && let Some(better) = self.with_globs(known, &base, survey)? {
            return Ok(better);
        }
        if survey.problems().any(Problem::can_be_tried)
            && base.scorecard.started_nothing()
            && let Some(better) = self.with_one_program(known, &base, survey)?
        {
            return Ok(better);
        }
        Ok(self.with_all_judged(&base, survey)?.unwrap_or(base))
    }

    fn run(
        &self,
        bench: &Bench,
        known: &Draft,
        draft: Draft,
        survey: &Survey,
    ) -> Result<Experiment, Halt> {
        let is_wanted = |case: &Case| (self.is_wanted)(&bench.spelled(&case.file));
        let experiment =
            self.search.experiment(bench, known, draft, &Sample::of(survey, is_wanted))?;
        invocation::improve(self.search, bench, experiment)
    }

    pub fn sample_of(&self, survey: &Survey, case_files: &HashSet<&Path>) -> Sample {
        Sample::of(survey, |case| {
            case_files.contains(&*case.file) && (self.is_wanted)(&self.bench.spelled(&case.file))
        })
    }

    /// Adds a sample of other solutions to `base`. Also returns their results alone.
    pub fn try_beside(
        &self,
        base: &Experiment,
        draft: Draft,
        sample: &Sample,
    ) -> Result<(Experiment, Scorecard), Halt> {
        let mut experiment = self.search.experiment(self.bench, &base.draft, draft, sample)?;
        // A setting that these sources call for must do the others no harm.
        experiment.sample.paths.extend(base.sample.paths.iter().cloned());
        experiment.sample.jobs.extend(base.sample.jobs.iter().cloned());
        let others = base.scorecard.0.iter().filter(|it| !sample.jobs.contains(&job_of(it)));
        experiment.scorecard.0.extend(others.cloned());
        let experiment = invocation::improve(self.search, self.bench, experiment)?;
        let mut new = Scorecard(experiment.scorecard.0.clone());
        new.0.retain(|result| sample.jobs.contains(&job_of(result)));
        Ok((experiment, new))
    }

    fn with_globs(
        &self,
        known: &Draft,
        base: &Experiment,
        before: &Survey,
    ) -> Result<Option<Experiment>, Halt> {
        let globs = apart::by_name(self.bench, before, self.files);
        if globs.is_empty() || globs.len() > MOST_GLOBS {
            return Ok(None);
        }
        let Some((experiment, survey)) = self.try_globs(known, base, before, &globs)? else {
            return Ok(None);
        };
        // Beside the programs, some people keep the same code as a library for their unit tests.
        let mut of_programs = globs.clone();
        of_programs.retain(|glob| !self.finds_only_libraries(glob, base, &experiment.scorecard));
        if !of_programs.is_empty()
            && of_programs.len() < globs.len()
            && let Some((better, narrower)) = self.try_globs(known, base, before, &of_programs)?
            && narrower.keeps_cases_of(&survey)
        {
            return Ok(Some(better));
        }
        Ok(Some(experiment))
    }

    fn try_globs(
        &self,
        known: &Draft,
        base: &Experiment,
        before: &Survey,
        globs: &[String],
    ) -> Result<Option<(Experiment, Survey)>, Halt> {
        let mut draft = base.draft.with([glob_line(globs)]);
        let mut survey = self.bench.survey(&draft);
        // Each glob of a list must match for each problem, but of those in braces one is enough.
        let lacks_one = |it: Problem| it.has_solution() && it.standing.unsettled.is_some();
        if globs.len() > 1 && survey.problems().any(lacks_one) {
            draft = base.draft.with([glob_line(&[format!("{{{}}}", globs.join(","))])]);
            survey = self.bench.survey(&draft);
            // Any heap of names that fit by chance would match something, so it must settle all.
            if survey.problems().any(|problem| problem.standing.unsettled.is_some()) {
                return Ok(None);
            }
        }
        if !survey.keeps_cases_of(before)
            || !survey.dropped_from(before).is_empty()
            || !settles_more(&survey, before)
        {
            return Ok(None);
        }
        let experiment = self.run(self.bench, known, draft, &survey)?;
        let new = of_new_solutions(&experiment.scorecard, before);
        // Their names tie the sources to their problems, so they need not be right.
        Ok(if has_answered(&new) { Some((experiment, survey)) } else { None })
    }

    /// Whether no source that the glob finds has a `main`, and the linker says so of those tried.
    fn finds_only_libraries(&self, glob: &str, base: &Experiment, scorecard: &Scorecard) -> bool {
        let lacks_main = |result: &CaseResult| {
            let cause = result.cause.as_deref().unwrap_or_default();
            result.verdict == Verdict::CompileError && cause.contains("reference to `main'")
        };
        if !scorecard.0.iter().any(lacks_main) {
            return false;
        }
        let survey = self.bench.survey(&base.draft.with([glob_line(&[glob.into()])]));
        let found = survey.solution_paths();
        let root = &self.bench.project().root;
        let is_found = |result: &&CaseResult| found.contains(&*root.join(&*result.solution));
        let tried = Vec::from_iter(scorecard.0.iter().filter(is_found));
        !tried.is_empty() && tried.into_iter().all(lacks_main) && !found.into_iter().any(has_main)
    }

    /// For problems with a few sources, among which discovery cannot choose.
    fn with_all_judged(
        &self,
        base: &Experiment,
        before: &Survey,
    ) -> Result<Option<Experiment>, Halt> {
        let undecided = before.problems().filter(|it| it.standing.unsettled.is_some());
        let undecided = undecided.filter(|problem| !problem.has_solution());
        let files: HashSet<&Path> =
            undecided.flat_map(Problem::whole_cases).map(|case| &*case.file).collect();
        if files.is_empty() || self.search.stated("judge_all").is_some() {
            return Ok(None);
        }
        let draft = base.draft.with([judge_all_line()]);
        let sample = self.sample_of(&self.bench.survey(&draft), &files);
        if sample.jobs.is_empty() {
            return Ok(None);
        }
        let (experiment, new) = self.try_beside(base, draft, &sample)?;
        Ok(if are_solutions(&new) { Some(experiment) } else { None })
    }

    /// For a project whose one program has all the cases.
    fn with_one_program(
        &self,
        known: &Draft,
        base: &Experiment,
        survey: &Survey,
    ) -> Result<Option<Experiment>, Halt> {
        let folder = &self.bench.folder;
        let has_ideas = !project::build_lines(folder).is_empty()
            || !project::own_run_lines(folder).is_empty()
            || !project::top_sources(self.bench, survey).is_empty();
        if !has_ideas {
            return Ok(None);
        }
        let Some(copy) = self.copy() else { return Ok(None) };
        let before = copy.survey(&base.draft);
        if let Some(experiment) = self.with_own_build(known, &base.draft, &copy, &before)? {
            return Ok(Some(experiment));
        }
        // What follows would take the place of solutions that may be at fault themselves.
        if !before.solution_paths().is_empty() {
            return Ok(None);
        }
        let comment = "The one program that all cases are for.";
        let sources = project::top_sources(&copy, &before);
        if (1..=MOST_PROGRAMS).contains(&sources.len()) {
            let names: Vec<String> = sources.iter().map(|file| copy.spelled(file)).collect();
            let draft = base.draft.with([Line::new("solution", yaml_value(&names), comment)]);
            let experiment = self.try_in(&copy, known, draft)?;
            if each_passes_a_case(&experiment.scorecard)
                && serves_most_suites(&experiment.scorecard)
            {
                return Ok(Some(experiment));
            }
            if experiment.scorecard.passes() > 0 {
                return Ok(None);
            }
        }
        for line in project::own_run_lines(&copy.folder) {
            let draft = base.draft.with([project::command_line(&line, comment)]);
            let experiment = self.try_in(&copy, known, draft)?;
            if serves_most_suites(&experiment.scorecard) {
                return Ok(Some(experiment));
            }
        }
        Ok(None)
    }

    fn with_own_build(
        &self,
        known: &Draft,
        base: &Draft,
        copy: &Bench,
        before: &Survey,
    ) -> Result<Option<Experiment>, Halt> {
        if self.search.stated("prepare").is_some() {
            return Ok(None);
        }
        for line in project::build_lines(&copy.folder) {
            let Some(built) = self.build(copy, line) else { continue };
            let mut commands = project::commands(copy, before, &built);
            if commands.is_empty() {
                commands = project::own_run_lines(&copy.folder);
                commands.truncate(1);
            }
            if commands.len() > MOST_PROGRAMS {
                continue;
            }
            let mut working = Vec::new();
            for command in &commands {
                let solution = project::command_line(command, "What it builds is the solution.");
                let draft = base.with([project::prepare_line(line), solution]);
                let experiment = self.try_in(copy, known, draft)?;
                if has_answered(&experiment.scorecard) {
                    working.push(experiment);
                }
            }
            if working.len() > 1 {
                let remark = format!(
                    "`{line}` builds several programs that answer the cases; name the one to judge under `solution`"
                );
                self.search.remark(remark);
                continue;
            }
            // A source that did not compile is excused only if this is the way to compile it.
            let mut replaced = Vec::from_iter(before.solution_paths());
            replaced.sort();
            let is_excused = |source: &&Path| project::is_built_from(copy, line, source);
            if let Some(experiment) = working.pop()
                && serves_most_suites(&experiment.scorecard)
                && spread(replaced, MOST_PROGRAMS).iter().all(is_excused)
            {
                return Ok(Some(experiment));
            }
        }
        Ok(None)
    }

    /// For cases whose input is a shell line, which runs in its problem's folder.
    pub fn solve_scripts(&self, known: &Draft, draft: Draft) -> Result<Option<Experiment>, Halt> {
        let Some(copy) = self.copy() else { return Ok(None) };
        let survey = copy.survey(&draft);
        let mut scripts = Vec::new();
        for problem in survey.problems() {
            scripts.extend(problem.whole_cases().map(|case| (&*case.file, &*problem.suite.folder)));
        }
        // The shell would be the solution of every case, and must never be given a mere input.
        if !scripts.iter().all(|(script, _)| (self.is_wanted)(&copy.spelled(script))) {
            return Ok(None);
        }
        let mut lines = Vec::new();
        if self.search.stated("prepare").is_none()
            && let Some(line) = project::build_line_for_scripts(&copy, &scripts)
        {
            if self.build(&copy, &line).is_none() {
                return Ok(None);
            }
            lines.push(project::prepare_line(&line));
        }
        let command = if scripts.iter().all(|(_, folder)| *folder == copy.folder) {
            r#"bash -c "source \"$0\" </dev/null" {input}"#
        } else {
            r#"bash -c "cd \"$1\" && source \"$0\" </dev/null" {input} {dir}"#
        };
        let comment = "The input of a case is a shell line, which is run.";
        lines.push(project::command_line(command, comment));
        self.try_in(&copy, known, draft.with(lines)).map(Some)
    }

    fn try_in(&self, copy: &Bench, known: &Draft, draft: Draft) -> Result<Experiment, Halt> {
        let survey = copy.survey(&draft);
        self.run(copy, known, draft, &survey)
    }

    fn copy(&self) -> Option<Bench<'_>> {
        match self.bench.in_a_copy() {
            Ok(copy) => Some(copy),
            Err(error) => {
                let why = cause(&error);
                self.search.remark(format!("the project's own programs were not tried, since that needs a copy of it: {why}"));
                None
            }
        }
    }

    fn build(&self, copy: &Bench, line: &str) -> Option<Vec<PathBuf>> {
        if copy.is_sandboxed() {
            self.search.remark(format!("`{line}` may build the solution, but --sandbox cannot confine it; if you trust it, run `katajudge init` without that flag"));
            return None;
        }
        let built = project::build(copy, line);
        if built.is_none() {
            self.search.remark(format!("`{line}` fails in a copy of the folder"));
        }
        built
    }
}

pub fn judge_all_line() -> Line {
    Line::new("judge_all", "true", "Some problems have several solutions. All of them are judged.")
}

fn glob_line(globs: &[String]) -> Line {
    let comment = "Where the solutions are. {name} is the name of a problem.";
    Line::new("solution", yaml_value(globs), comment)
}

/// Whether more problems have a solution, and none that was in order is JE now.
fn settles_more(survey: &Survey, before: &Survey) -> bool {
    let solved = |survey: &Survey| survey.problems().filter(|it| it.has_solution()).count();
    let broken = survey.problems().zip(before.problems()).any(|(now, earlier)| {
        now.has_solution()
            && now.standing.unsettled.is_some()
            && earlier.standing.unsettled.is_none()
    });
    // A glob that misses an undecided problem would have it skipped as if nobody had solved it.
    let hidden = survey.problems().zip(before.problems()).any(|(now, earlier)| {
        !now.has_solution()
            && now.standing.unsettled.is_none()
            && earlier.standing.unsettled.is_some()
    });
    solved(survey) > solved(before) && !broken && !hidden
}

/// The results of the solutions that `before` did not have.
fn of_new_solutions(scorecard: &Scorecard, before: &Survey) -> Scorecard {
    let solutions = before.problems().flat_map(|problem| &problem.standing.solutions);
    let known: HashSet<&str> = solutions.map(|solution| &*solution.name).collect();
    Scorecard(
        scorecard.0.iter().filter(|result| !known.contains(&*result.solution)).cloned().collect(),
    )
}

/// Whether some solution passed, or took its input and answered wrongly.
fn has_answered(scorecard: &Scorecard) -> bool {
    scorecard.0.iter().any(|result| {
        let is_wrong =
            result.verdict == Verdict::WrongAnswer && result.facts.read_input == Some(true);
        !result.is_failure() || is_wrong
    })
}

/// A program that passes in one suite of many is that suite's solution, and not the project's.
fn serves_most_suites(scorecard: &Scorecard) -> bool {
    let judged = scorecard.0.iter().filter(|result| result.verdict != Verdict::JudgeError);
    let all: BTreeSet<&str> = judged.map(|result| &*result.suite).collect();
    let passing = scorecard.0.iter().filter(|result| !result.is_failure());
    let served: BTreeSet<&str> = passing.map(|result| &*result.suite).collect();
    2 * served.len() > all.len()
}

/// Whether at least half of the sources pass a case, and few ignore the input. Else they
/// are more likely helpers, or solutions of other problems.
fn are_solutions(scorecard: &Scorecard) -> bool {
    let sources_with = |test: &dyn Fn(&CaseResult) -> bool| {
        let results = scorecard.0.iter().filter(|result| test(result));
        results.map(|result| &*result.solution).collect::<BTreeSet<&str>>().len()
    };
    let all = sources_with(&|it| it.verdict != Verdict::JudgeError);
    let passing = sources_with(&|it| !it.is_failure());
    let idle = sources_with(&|it| it.is_failure() && it.facts.read_input == Some(false));
    passing > 0 && 2 * passing >= all && 4 * idle <= all
}

fn each_passes_a_case(scorecard: &Scorecard) -> bool {
    let all: BTreeSet<&str> = scorecard.0.iter().map(|result| &*result.solution).collect();
    let passing = scorecard.0.iter().filter(|result| !result.is_failure());
    !all.is_empty() && all == passing.map(|result| &*result.solution).collect()
}
