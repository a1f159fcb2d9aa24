//! Proposes `parts` for problems that have a source for each of two parts, and one file of answers.
//!
//! The setting lets a program print less than the whole answer. So it is kept only if both programs
//! of one problem pass with it, and fail without it.

use std::collections::HashSet;
use std::path::Path;

use super::bench::Halt;
use super::draft::Line;
use super::sample::{MOST_SOLUTIONS, spread};
use super::search::Experiment;
use super::solutions::{Solver, judge_all_line};
use super::survey::{Problem, Survey};
use crate::model::puzzle_part::PuzzlePart;
use crate::plan::JobName;

impl Solver<'_> {
    pub fn with_parts(
        &self,
        base: &Experiment,
        before: &Survey,
    ) -> Result<Option<(Experiment, Survey)>, Halt> {
        if self.search.is_set(&base.draft, "parts") || !PuzzlePart::both_are_among(self.files) {
            return Ok(None);
        }
        let comment = "The program for part 1 prints the first line of the answers, and that for part 2 the rest.";
        let draft = base.draft.with([Line::new("parts", "true", comment)]);
        let survey = self.bench.survey(&draft);
        let in_parts = survey.problems().filter(|problem| problem.standing.is_in_parts);
        // From so few problems, the sample has room for both parts of each.
        let in_parts = spread(in_parts.collect(), MOST_SOLUTIONS / 2).into_iter();
        let files: HashSet<&Path> =
            in_parts.flat_map(Problem::whole_cases).map(|case| &*case.file).collect();
        let sample = self.sample_of(&survey, &files);
        if sample.jobs.is_empty() || !survey.dropped_from(before).is_empty() {
            return Ok(None);
        }
        let (experiment, new) = self.try_beside(base, draft, &sample)?;
        if !both_parts_pass_a_suite(&new.passed_jobs()) {
            return Ok(None);
        }
        // `p1.py` and `p2.py` may as well be two attempts. Those pass on the whole answer too.
        let on_the_whole = experiment.draft.clone().without("parts").with([judge_all_line()]);
        let whole = self.search.experiment(self.bench, &base.draft, on_the_whole, &sample)?;
        if !both_parts_pass_a_suite(&(&new.passed_jobs() - &whole.scorecard.passed_jobs())) {
            return Ok(None);
        }
        Ok(Some((experiment, survey)))
    }
}

fn both_parts_pass_a_suite(passed: &HashSet<JobName>) -> bool {
    passed.iter().any(|one| {
        let of_suite = passed.iter().filter(|other| other.suite == one.suite);
        PuzzlePart::both_are_among(&Vec::from_iter(of_suite.map(|job| &job.solution)))
    })
}
