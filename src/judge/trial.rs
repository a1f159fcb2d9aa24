//! What the judge is asked to try: one solution, on one input, under one set of rules.

use std::ffi::OsString;

use super::{CaseData, verdict};
use crate::build::Build;
use crate::exec::Limits;
use crate::model::case::{Call, CommandCase, Format, Suite};
use crate::model::check::Check;
use crate::model::points::Worth;
use crate::model::settings::Rules;
use crate::plan::{Job, Roles};

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub programs: Roles<&'a Build>,
    pub rules: &'a Rules,
    /// The input is a JSON list of arguments.
    pub is_function: bool,
    pub input: &'a [u8],
    /// With neither this nor a checker, a clean run is accepted.
    pub expected: Option<&'a [u8]>,
    /// The whole expected output, if `expected` is one part of it.
    pub all_parts: Option<&'a [u8]>,
    /// The case and its suite. `None` if the input is made up, as in `stress`.
    pub case: Option<(&'a Suite, &'a CaseData<'a>)>,
    /// For the program, as a generator takes its seed.
    pub arguments: &'a [OsString],
    /// How many times the time limit it may run, to show by how much it misses it.
    pub time_allowance: f64,
    /// What the validator's earlier passes have left in its feedback folder.
    pub feedback: &'a [(String, Vec<u8>)],
    /// False for the second try of a case that observation may have disturbed.
    pub may_be_observed: bool,
    /// A process that serves other cases too may be tried first.
    pub may_share: bool,
    /// This is that try.
    pub is_shared: bool,
}

impl<'a> Trial<'a> {
    pub fn new(programs: Roles<&'a Build>, rules: &'a Rules, input: &'a [u8]) -> Self {
        Self {
            programs,
            rules,
            is_function: false,
            input,
            expected: None,
            all_parts: None,
            case: None,
            arguments: &[],
            time_allowance: 1.0,
            feedback: &[],
            may_be_observed: true,
            may_share: false,
            is_shared: false,
        }
    }

    pub fn of_job(programs: Roles<&'a Build>, job: &Job<'a>, data: &'a CaseData) -> Self {
        let input = data.input.as_deref().unwrap_or_default();
        Self {
            is_function: data.case.is_function,
            expected: data.expected_of(job),
            all_parts: job.solution.part.and(data.expected.as_deref()),
            case: Some((job.suite, data)),
            ..Self::new(programs, &data.case.rules, input)
        }
    }

    /// That is the input, unless the case has something else for it.
    pub(super) fn stdin(&self) -> &'a [u8] {
        self.case.and_then(|(_, data)| data.stdin.as_deref()).unwrap_or(self.input)
    }

    pub(super) fn output_limit(&self) -> u64 {
        self.rules.output_limit_for(self.expected.unwrap_or_default().len())
    }

    /// The limits at which the solution is stopped. Its verdict goes by the rules' own.
    pub(super) fn enforced_limits(&self) -> Limits {
        let mut limits = verdict::solution_limits(self.rules);
        limits.cpu = limits.cpu.mul_f64(self.time_allowance);
        limits
    }

    pub(super) fn worth(&self) -> Option<Worth> {
        match self.case {
            Some((_, data)) => data.case.worth(),
            None => self.rules.points,
        }
    }

    pub(super) fn call(&self) -> Option<&'a Call> {
        self.case?.1.case.call.as_deref()
    }

    pub(super) fn format(&self) -> Option<Format> {
        Some(self.case?.1.case.format)
    }

    /// The other right answers.
    pub(super) fn also(&self) -> &'a [String] {
        self.case.map_or(&[], |(_, data)| &data.case.also)
    }

    pub(super) fn raises(&self) -> Option<&'a str> {
        self.call()?.raises.as_deref()
    }

    /// Whether the case is a constructor and then several methods.
    pub(super) fn has_several_calls(&self) -> bool {
        self.call().is_some_and(|call| !call.sequence.is_empty())
    }

    /// Whether the case asks for something that JSON on stdin and stdout cannot say.
    pub(super) fn needs_a_call(&self) -> bool {
        let mutates = self.is_function && self.rules.mutates.is_some();
        mutates || self.raises().is_some() || self.has_several_calls() || self.looks_inside()
    }

    /// Whether the case has `after` or `round_trip`.
    pub(super) fn looks_inside(&self) -> bool {
        self.call().is_some_and(|call| !call.after.is_empty() || !call.round_trip.is_empty())
    }

    /// The case's own arguments, or else those of the setting. A generator gets neither.
    pub(super) fn argv(&self) -> &'a [String] {
        match self.command() {
            Some(command) if !command.argv.is_empty() => &command.argv,
            _ if self.arguments.is_empty() => &self.rules.argv,
            _ => &[],
        }
    }

    pub(super) fn check(&self) -> Option<&'a Check> {
        self.case?.1.case.check.as_deref()
    }

    pub(super) fn command(&self) -> Option<&'a CommandCase> {
        self.case?.1.case.command.as_deref()
    }
}
