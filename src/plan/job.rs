//! A job, and the names by which the later stages refer to its programs and its group.

use std::path::Path;
use std::sync::Arc;

use crate::model::case::{Case, Lack, Obstacle, Suite, full_name};
use crate::model::demand::{Demand, Margin, PlacedDemand};
use crate::model::known_failures::CaseGlob;
use crate::model::program::Origin;
use crate::model::puzzle_part::PuzzlePart;
use crate::model::settings::Skipping;
use crate::model::verdict::{Expectation, KnownFailure, TOO_SLOW_MARGIN, Verdict};

/// One of a plan's programs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProgramId(pub(super) usize);

impl ProgramId {
    /// The program's place among the plan's recipes.
    pub fn index(self) -> usize {
        self.0
    }
}

/// A group is a row of jobs with the same suite, solution and rules. They differ only in their
/// cases, so they share one manifest of inputs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GroupId(pub(super) usize);

/// Splits jobs into their groups. No slice is empty.
pub fn by_group<'j, 'c>(jobs: &'j [&'j Job<'c>]) -> impl Iterator<Item = &'j [&'j Job<'c>]> {
    jobs.chunk_by(|a, b| a.group == b.group)
}

/// The programs that take part in a case, first by their ids and later as artifacts.
#[derive(Debug, Clone, Copy)]
pub struct Roles<T> {
    pub solution: T,
    pub checker: Option<T>,
    pub interactor: Option<T>,
}

impl<T> Roles<T> {
    /// A program that runs with no checker and no interactor.
    pub fn alone(solution: T) -> Self {
        Self { solution, checker: None, interactor: None }
    }

    pub fn all(self) -> impl Iterator<Item = T> {
        [Some(self.solution), self.checker, self.interactor].into_iter().flatten()
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Roles<U> {
        Roles {
            solution: convert(self.solution),
            checker: self.checker.map(&mut convert),
            interactor: self.interactor.map(&mut convert),
        }
    }
}

#[derive(Debug)]
pub struct Solution {
    /// Empty where none was found.
    pub name: Arc<str>,
    /// `None` where none was found.
    pub origin: Option<Origin>,
    pub expect: Option<Expectation>,
    /// Empty unless it is judged as a Kattis package's own submission.
    pub demands: Arc<[PlacedDemand]>,
    /// The solution with its checker and interactor, or why one of them is missing.
    pub programs: Result<Roles<ProgramId>, Obstacle>,
    /// Under `parts`, the part of the expected output that it answers.
    pub part: Option<PuzzlePart>,
    /// Its suite has other solutions too.
    pub has_rivals: bool,
}

/// One solution on one case.
#[derive(Debug, Clone)]
pub struct Job<'c> {
    pub suite: &'c Suite,
    pub suite_name: Arc<str>,
    pub case: &'c Case,
    pub solution: Arc<Solution>,
    pub group: GroupId,
    /// The case's place among all cases, which the jobs of its other solutions share.
    pub case_number: usize,
    /// The job's place in the unsharded run.
    pub index: usize,
}

/// The names that tell one job from every other, for a caller that outlives the plan.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct JobName {
    pub suite: String,
    pub case: String,
    pub solution: String,
}

impl From<(&str, &str, &str)> for JobName {
    fn from((suite, case, solution): (&str, &str, &str)) -> Self {
        Self { suite: suite.into(), case: case.into(), solution: solution.into() }
    }
}

impl Job<'_> {
    pub fn name(&self) -> JobName {
        self.key().into()
    }

    pub fn full_name(&self) -> String {
        full_name(&self.suite.name, &self.case.name)
    }

    /// The suite's, the case's and the solution's name.
    pub fn key(&self) -> (&str, &str, &str) {
        (&self.suite_name, &self.case.name, &self.solution.name)
    }

    /// What is wrong with the case itself, whoever solves it.
    pub fn case_obstacle(&self) -> Option<Obstacle> {
        let case = self.case;
        if let Some(obstacle) = &case.obstacle {
            return Some(Obstacle::clone(obstacle));
        }
        if case.input.is_none() {
            return Some(Obstacle::Incomplete(Lack::Input, None));
        }
        let has_bare_part = case.command.as_ref().is_some_and(|command| !command.bare.is_empty());
        if has_bare_part || (case.expected.is_none() && self.needs_expected_output()) {
            return Some(Obstacle::Incomplete(Lack::ExpectedOutput, None));
        }
        None
    }

    fn needs_expected_output(&self) -> bool {
        let case = self.case;
        let must_raise = case.call.as_ref().is_some_and(|call| call.raises.is_some());
        let has_outcome = case.command.as_ref().is_some_and(|command| command.states_an_outcome());
        let has_helper = case.rules.checker.is_some() || case.rules.interactor.is_some();
        // A helper can judge alone, but a suite in which other cases have answers has lost one.
        let helper_decides = has_helper && !self.suite.has_expected;
        let may_return_anything = case.call.as_ref().is_some_and(|call| call.may_return_anything);
        let asks_something = case.check.is_some() || must_raise || may_return_anything;
        !asks_something && !has_outcome && !helper_decides
    }

    /// The programs that run for this job, or why none does.
    pub fn programs(&self) -> Result<Roles<ProgramId>, Obstacle> {
        match (self.case_obstacle(), &self.solution.programs) {
            // An incomplete case may be skipped, and that must not hide a broken solution.
            (Some(Obstacle::Incomplete(..)), Err(fault @ Obstacle::Fault(_))) => Err(fault.clone()),
            (Some(obstacle), _) => Err(obstacle),
            (None, programs) => programs.clone(),
        }
    }

    /// The programs of the job's group, whether or not this case can run.
    pub fn program_ids(&self) -> impl Iterator<Item = ProgramId> + use<> {
        let programs = self.solution.programs.as_ref().ok().copied();
        programs.into_iter().flat_map(Roles::all)
    }

    /// How the case is marked to fail. A solution that is itself declared to fail has no use for that.
    pub fn known_failure(&self, root: &Path) -> Option<KnownFailure> {
        let rules = &self.case.rules;
        let names_it = |glob: &CaseGlob| glob.names(root, &self.suite.name, &self.case.name);
        if self.solution.expect.is_some() {
            None
        } else if let Some(verdict) = rules.expect {
            Some(KnownFailure::With(verdict))
        } else if rules.known_failures.iter().any(names_it) {
            Some(KnownFailure::Any)
        } else {
            None
        }
    }

    pub fn demands(&self) -> impl Iterator<Item = &Demand> {
        let own = self.solution.demands.iter().filter(|placed| placed.covers(&self.case.name));
        own.map(|placed| &placed.demand)
    }

    /// How many times the limit it may run, so that one which is meant to be slow shows by how much.
    pub fn time_allowance(&self) -> f64 {
        let mut allowance = 1.0;
        if self.solution.expect.and_then(Expectation::verdict) == Some(Verdict::TimeLimit) {
            allowance = TOO_SLOW_MARGIN;
        }
        for demand in self.demands() {
            if let Some(Margin::Above(factor)) = demand.margin {
                allowance = factor.max(allowance);
            }
        }
        allowance
    }

    /// Whether `solved_by` names its solution.
    pub fn is_matched(&self, root: &Path) -> bool {
        self.case.stated_solutions(root, self.suite).is_some()
    }

    pub fn is_skipped(&self) -> bool {
        match self.programs() {
            Err(Obstacle::Skip(_)) => true,
            Err(Obstacle::Incomplete(Lack::Solution, _)) => {
                self.case.rules.skip_incomplete.is_all()
            }
            Err(Obstacle::Incomplete(..)) => self.case.rules.skip_incomplete != Skipping::Nothing,
            Err(Obstacle::Unsolved(_)) => self.case.rules.skips_unsolved,
            Err(Obstacle::Fault(_)) | Ok(_) => false,
        }
    }
}
