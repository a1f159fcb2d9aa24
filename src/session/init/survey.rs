//! What `run` would do with a folder under one draft, found without running anything.
//!
//! `init` compares the surveys of two drafts to make sure that the second drops nothing that the
//! first would have judged.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use crate::load::Catalog;
use crate::model::case::{Case, Content, Lack, Obstacle, Suite};
use crate::plan::{Job, Plan};

pub struct Survey {
    pub catalog: Catalog,
    /// One for each suite of the catalog.
    standings: Vec<Standing>,
}

#[derive(Default)]
pub struct Standing {
    /// The places in the suite of the cases that have all their parts.
    whole_cases: BTreeSet<usize>,
    /// The same for those that lack an input or an answer, and are JE for it.
    pub half_cases: BTreeSet<usize>,
    pub solutions: Vec<Solution>,
    /// Why whole cases are JE for want of a solution.
    pub unsettled: Option<String>,
    /// Its cases are skipped, since nobody has solved it.
    pub is_unsolved: bool,
    /// Discovery has chosen no source for it, be it undecided or unsolved.
    pub lacks_a_source: bool,
    /// Some solution is held to one part of the answers.
    pub is_in_parts: bool,
}

#[derive(PartialEq)]
pub struct Solution {
    pub name: String,
    /// `None` for a command or a built-in.
    pub path: Option<PathBuf>,
}

/// A suite that has whole cases, and how it stands.
#[derive(Clone, Copy)]
pub struct Problem<'s> {
    pub suite: &'s Suite,
    pub standing: &'s Standing,
}

impl<'s> Problem<'s> {
    pub fn whole_cases(self) -> impl Iterator<Item = &'s Case> {
        self.standing.whole_cases.iter().map(|&place| &self.suite.cases[place])
    }

    /// To work out a package's time limit, its submissions would run on all its cases in each try.
    pub fn can_be_tried(self) -> bool {
        self.suite.package.as_ref().is_none_or(|package| package.time_formula.is_none())
    }

    pub fn has_solution(self) -> bool {
        !self.standing.solutions.is_empty()
    }
}

impl Standing {
    fn add(&mut self, job: &Job, place: usize) {
        match job.case_obstacle() {
            None => _ = self.whole_cases.insert(place),
            Some(Obstacle::Incomplete(..)) if !job.is_skipped() => {
                self.half_cases.insert(place);
                return;
            }
            Some(_) => return,
        }
        self.lacks_a_source |= job.solution.name.is_empty();
        self.is_in_parts |= job.solution.part.is_some();
        match &job.solution.programs {
            Ok(_) if self.solutions.iter().any(|known| known.name == *job.solution.name) => {}
            Ok(_) => {
                let path = job.solution.origin.as_ref().and_then(|origin| origin.path());
                let name = job.solution.name.to_string();
                self.solutions.push(Solution { name, path: path.map(PathBuf::from) });
            }
            Err(_) if job.is_skipped() => self.is_unsolved = true,
            Err(Obstacle::Incomplete(Lack::Solution, Some(why))) => {
                self.unsettled = Some(why.clone());
            }
            Err(obstacle) => self.unsettled = Some(obstacle.message()),
        }
    }
}

impl Survey {
    /// The standings of `plan`'s suites, to be joined with their catalog by [`Survey::new`].
    pub fn standings(suites: &[Suite], plan: &Plan) -> Vec<Standing> {
        let mut jobs = plan.jobs.iter().peekable();
        let mut standings = Vec::new();
        let mut first_case = 0;
        for suite in suites {
            let mut standing = Standing::default();
            let end = first_case + suite.cases.len();
            while let Some(job) = jobs.next_if(|job| job.case_number < end) {
                standing.add(job, job.case_number - first_case);
            }
            standings.push(standing);
            first_case = end;
        }
        standings
    }

    pub fn new(catalog: Catalog, standings: Vec<Standing>) -> Self {
        Self { catalog, standings }
    }

    pub fn problems(&self) -> impl Iterator<Item = Problem<'_>> {
        let all = self.catalog.suites.iter().zip(&self.standings);
        all.map(|(suite, standing)| Problem { suite, standing })
            .filter(|problem| !problem.standing.whole_cases.is_empty())
    }

    pub fn half_cases(&self) -> impl Iterator<Item = &Case> {
        let all = self.catalog.suites.iter().zip(&self.standings);
        all.flat_map(|(suite, it)| it.half_cases.iter().map(|&place| &suite.cases[place]))
    }

    /// The files of the answers that lack their input.
    pub fn lone_answers(&self) -> HashSet<&Path> {
        self.half_cases().filter(|case| case.input.is_none()).flat_map(Case::files).collect()
    }

    /// The files of the cases that have all their parts.
    pub fn files_in_use(&self) -> HashSet<&Path> {
        self.problems().flat_map(Problem::whole_cases).flat_map(Case::files).collect()
    }

    pub fn solution_paths(&self) -> HashSet<&Path> {
        let solutions = self.standings.iter().flat_map(|standing| &standing.solutions);
        solutions.filter_map(|solution| solution.path.as_deref()).collect()
    }

    /// The files that hold the answers of cases that have a solution.
    fn judged_answers(&self) -> HashSet<&Path> {
        let problems = self.problems().filter(|problem| problem.has_solution());
        let cases = problems.flat_map(Problem::whole_cases);
        cases.map(|it| it.expected.as_ref().and_then(Content::path).unwrap_or(&it.file)).collect()
    }

    /// Whether every answer that `before` holds a solution to is still checked, with no new error.
    pub fn keeps_cases_of(&self, before: &Self) -> bool {
        let errors: HashSet<_> = before.catalog.errors.iter().map(|error| &error.file).collect();
        self.catalog.errors.iter().all(|error| errors.contains(&error.file))
            && self.judged_answers().is_superset(&before.judged_answers())
    }

    /// The solutions that `before` judges, and this does not.
    pub fn dropped_from<'b>(&self, before: &'b Self) -> Vec<&'b Path> {
        let own = self.solution_paths();
        let mut dropped = Vec::from_iter(before.solution_paths());
        dropped.retain(|path| !own.contains(path));
        dropped.sort();
        dropped
    }
}
