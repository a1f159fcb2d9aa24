//! One solution on one case, as the record keeps it.
//!
//! The groups of fields are flattened, so in JSON a result is one plain object.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::detail::Detail;
use super::is_default;
use crate::model::case::{Lack, full_name};
use crate::model::demand::{self, Demand};
use crate::model::verdict::{Expectation, Goal, KnownFailure, Verdict};

/// A slowdown is reported only if it passes both, since timing on shared machines is noisy.
const SLOWER_BY_FACTOR: f64 = 2.0;
const SLOWER_BY_MS: f64 = 100.0;

/// One solution on one case.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct CaseResult {
    /// The suite's name.
    pub suite: Arc<str>,
    /// The case's name in its suite.
    pub case: String,
    /// The solution's name; empty when none was found.
    pub solution: Arc<str>,
    /// The judgement.
    pub verdict: Verdict,
    /// The file that holds the case, named from the project root.
    pub file: Arc<str>,
    /// The line on which the case starts.
    pub line: u32,
    /// Covers the input and the expected output.
    pub digest: String,
    /// The verdict that the solution is declared to get somewhere in the suite.
    pub expect: Option<Verdict>,
    /// CPU time of the whole process tree.
    pub cpu_ms: f64,
    /// Time on the clock.
    pub wall_ms: f64,
    /// Peak resident memory of the whole process tree.
    pub memory_kib: u64,
    /// Why the case was not accepted.
    pub message: Option<String>,
    /// The function that was called, or the class of several calls.
    #[serde(default, skip_serializing_if = "is_default")]
    pub function: Option<String>,
    /// How it compares with the baseline.
    pub(crate) change: Option<Change>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) before: Option<Before>,
    /// The place in the unsharded run, from 0.
    #[serde(default)]
    pub(crate) index: usize,
    #[serde(flatten)]
    pub(crate) declared: Declared,
    #[serde(flatten)]
    pub(crate) marks: Marks,
    #[serde(flatten)]
    pub(crate) lack: Incomplete,
    #[serde(flatten)]
    pub(crate) facts: Facts,
    /// Present if it passed every run of `--repeat`. Its times and memory are then medians.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) repeats: Option<Repeats>,
    /// Covers the case and the job's settings. Empty if the result can never be reused.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) job: String,
    /// Taken over from an earlier record whose job was the same, and not run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) reused: bool,
    /// It failed, and then passed when it was repeated.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) flaky: bool,
    /// Failures with the same one have one cause, such as a missing module or a build error.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) cause: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) detail: Option<Box<Detail>>,
}

/// What the settings and the format said of the job.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Declared {
    pub time_limit_ms: f64,
    /// CodinGame marks the case as a validator.
    #[serde(skip_serializing_if = "is_default")]
    pub validator: bool,
    /// A feedback page and CI show only its verdict and points.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// `expect` follows the rules of Kattis's submission folders.
    #[serde(skip_serializing_if = "is_default")]
    pub kattis_rules: bool,
    /// What the solution is declared to get, where that is no single verdict.
    #[serde(skip_serializing_if = "is_default")]
    pub goal: Option<Goal>,
    /// What a Kattis package demands of its submission on this case. It outranks `expect`.
    #[serde(skip_serializing_if = "is_default")]
    pub demands: Vec<Demand>,
    /// The case is marked as one that fails.
    #[serde(skip_serializing_if = "is_default")]
    pub known_failure: Option<KnownFailure>,
}

/// The points of a case that has any.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Marks {
    /// What it earned. Absent without points, and in a group that gives all or nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub points: Option<f64>,
    /// What it could have earned, if that is known.
    #[serde(skip_serializing_if = "is_default")]
    pub max_points: Option<f64>,
    /// It is WA only because its checker gave less than the full points.
    #[serde(skip_serializing_if = "is_default")]
    pub partial: bool,
    /// The group of cases with which it is scored.
    #[serde(skip_serializing_if = "is_default")]
    pub group: Option<Arc<str>>,
    /// Its place among the cases and groups, where the order of their names bears on the score.
    #[serde(skip_serializing_if = "is_default")]
    pub turn: Option<usize>,
}

/// What a job that could not run was lacking.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Incomplete {
    /// The case lacks its input, its expected output or a solution.
    #[serde(skip_serializing_if = "is_default")]
    pub incomplete: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub lacks: Option<Lack>,
    /// What is known of why it lacks that.
    #[serde(skip_serializing_if = "is_default")]
    pub lack_reason: Option<String>,
    /// There is no source file that could be its solution.
    #[serde(skip_serializing_if = "is_default")]
    pub unsolved: bool,
}

/// What the system saw the solution do.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Facts {
    /// Whether it read its stdin. Absent where that is not known.
    #[serde(skip_serializing_if = "is_default")]
    pub read_stdin: Option<bool>,
    /// The relative files that it tried to open, and did not find.
    #[serde(skip_serializing_if = "is_default")]
    pub missing_files: Vec<String>,
    /// Whether it read its input from stdin, `input_file` or `{input}`. Kept for failures only.
    #[serde(skip_serializing_if = "is_default")]
    pub read_input: Option<bool>,
    /// The settings that these facts call for, if it failed.
    #[serde(skip_serializing_if = "is_default")]
    pub remedies: Vec<Remedy>,
    /// Of the messages that a package demands, those that its validator wrote.
    #[serde(skip_serializing_if = "is_default")]
    pub validator_said: Vec<String>,
    /// What the sandbox kept from it, in a case that it failed.
    #[serde(skip_serializing_if = "is_default")]
    pub sandbox_refused: Option<String>,
    /// A hidden case is JE before anything ran, so its message cannot quote its data.
    #[serde(skip_serializing_if = "is_default")]
    pub unstarted: bool,
}

/// A setting that would give a solution what it seems to have lacked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Remedy {
    /// It did not find this file, in which `{name}` and `{case}` stand for their values.
    InputFile(String),
    /// It wrote this file.
    OutputFile(String),
    /// It looked for no input at all, so it may want `argv: ['{input}']`.
    PathArgument,
    /// It did not find this file, which lies in its problem's folder and `data_files` would give it.
    DataFile(String),
    /// It printed the right output and then exited with this code, which `allow_exit` would accept.
    ExitCode(i32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Regressed,
    New,
    StillFailing,
    Fixed,
    Unchanged,
    /// It was judged in the baseline.
    Skipped,
    /// Its input or its expected result differs from the baseline's.
    Edited,
}

/// The spread of a case's runs under `--repeat`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Repeats {
    pub runs: usize,
    pub fastest_cpu_ms: f64,
    pub slowest_cpu_ms: f64,
}

/// The same case in the baseline. It is kept where the verdict or the points changed, where the case
/// became clearly slower, where a checker's number has no maximum, and where times are compared.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Before {
    pub verdict: Verdict,
    pub cpu_ms: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_kib: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeats: Option<Repeats>,
}

impl Before {
    pub(super) fn of(result: &CaseResult) -> Self {
        Self {
            verdict: result.verdict,
            cpu_ms: result.cpu_ms,
            points: result.marks.points,
            memory_kib: Some(result.memory_kib),
            repeats: result.repeats,
        }
    }

    /// Whether both passed, and `now` is slower by more than noise can explain.
    pub(super) fn is_faster_than(self, now: &CaseResult) -> bool {
        let slowest_then = self.repeats.map_or(self.cpu_ms, |runs| runs.slowest_cpu_ms);
        let fastest_now = now.repeats.map_or(now.cpu_ms, |runs| runs.fastest_cpu_ms);
        (self.verdict, now.verdict) == (Verdict::Accepted, Verdict::Accepted)
            && now.cpu_ms > self.cpu_ms * SLOWER_BY_FACTOR
            && now.cpu_ms > self.cpu_ms + SLOWER_BY_MS
            && fastest_now > slowest_then
    }
}

/// Whether a verdict is a failure that the solution is declared to have.
pub(super) fn is_expected(
    verdict: Verdict,
    expect: Option<Expectation>,
    demands: &[Demand],
) -> bool {
    if demands.is_empty() {
        expect.is_some_and(|expectation| expectation.allows(verdict))
    } else {
        verdict != Verdict::Accepted && demand::permit(demands, verdict)
    }
}

impl CaseResult {
    /// Neither accepted, nor skipped, nor a failure that `expect` or `known_failures` allows.
    pub fn is_failure(&self) -> bool {
        !matches!(self.verdict, Verdict::Accepted | Verdict::Skipped)
            && !self.is_expected()
            && !self.is_known_failure()
    }

    /// The case is marked as one that fails, and it has failed in that way.
    pub(crate) fn is_known_failure(&self) -> bool {
        self.declared.known_failure.is_some_and(|known| known.allows(self.verdict))
    }

    /// The mark must go then, or it would hide the next regression.
    pub(crate) fn passes_though_known_to_fail(&self) -> bool {
        self.declared.known_failure.is_some() && self.verdict == Verdict::Accepted
    }

    pub(crate) fn expectation(&self) -> Option<Expectation> {
        Expectation::recorded(self.expect, self.declared.kattis_rules, self.declared.goal)
    }

    /// A checker's number that has no maximum, as in an optimisation puzzle.
    pub(crate) fn has_bare_number(&self) -> bool {
        self.marks.points.is_some() && self.marks.max_points.is_none()
    }

    pub(crate) fn is_expected(&self) -> bool {
        is_expected(self.verdict, self.expectation(), &self.declared.demands)
    }

    /// A failure that the baseline does not excuse, or a known failure that passes.
    pub(crate) fn fails_run(&self) -> bool {
        let is_excused =
            self.change == Some(Change::StillFailing) && self.verdict != Verdict::JudgeError;
        (self.is_failure() && !is_excused) || self.passes_though_known_to_fail()
    }

    pub(crate) fn is_slower(&self) -> bool {
        self.before.is_some_and(|before| before.is_faster_than(self))
    }

    pub(crate) fn full_name(&self) -> String {
        full_name(&self.suite, &self.case)
    }
}
