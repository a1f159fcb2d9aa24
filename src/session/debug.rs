//! Runs one case with nothing in the way: no limits, and all that it prints passed through.

use std::collections::HashSet;
use std::time::Duration;

use super::pipeline::Pipeline;
use super::{Event, Session};
use crate::exec::cancel::Cancel;
use crate::files::paths::extension;
use crate::judge::{CaseData, Debugging, Judged, Trial, Worker};
use crate::model::case::{Lack, Obstacle};
use crate::model::error::Error;
use crate::model::units::GIB;
use crate::model::verdict::Verdict;
use crate::plan::{Job, ProgramId, Roles};
use crate::record::CaseResult;
use crate::resolve::{Kind, Options};
use crate::text::count;

/// Runtimes reserve address space by the memory limit, so it cannot be endless.
const MEMORY: u64 = 256 * GIB;
const TIME: Duration = Duration::from_secs(30 * 24 * 3600);
const MOST_NAMED: usize = 4;

pub enum Debugged {
    Judged(Box<CaseResult>),
    /// It ran cleanly, and the case has nothing to hold it to.
    Unjudged,
    /// The debugger ended before the solution had.
    Left,
}

impl Session<'_> {
    pub fn debug(&self, debugging: Debugging) -> Result<Debugged, Error> {
        if self.options.sandbox && !debugging.under.is_empty() {
            return Err(Error::new(
                "--under runs on your terminal, which --sandbox does not allow; drop one of them",
            ));
        }
        let session = self.without_limits(&debugging);
        let cancel = Cancel::default();
        let catalog = session.load_prepared(&cancel)?;
        if let Some(error) = catalog.errors.first() {
            return Err(error.clone());
        }
        let plan = session.plan(&catalog);
        let job = match &plan.jobs[..] {
            [] => return Err(session.nothing_found(&catalog)),
            [only] => only,
            several => return Err(too_many(several)),
        };
        let refuse = |message: String| {
            let file = self.project.name(&job.case.file);
            Error::in_file(file, format!("{}: {message}", job.full_name()))
        };
        let (programs, has_answer) = programs_for(job).map_err(|why| refuse(why.message()))?;
        let data = CaseData::read(job.case).map_err(|why| refuse(why.to_string()))?;

        let mut pipeline = Pipeline::new(&session, &catalog, &plan.recipes, &cancel)?;
        pipeline.judge.debugging = Some(debugging);
        if let Ok(program) = pipeline.programs.get(programs.solution)
            && let Kind::Source(program) = &program.kind
            && program.source.has_own_line
            && !program.source.language.debug_flags.is_empty()
        {
            (self.events)(Event::BuildsUnchecked { extension: &extension(program.source.entry()) });
        }
        (self.events)(Event::Building(1));
        pipeline.build_all(&mut session.pool(1), [programs]);
        (self.events)(Event::Ended);

        let builds = pipeline.builds(programs);
        let trial = Trial::of_job(builds, job, &data);
        let attempt = pipeline.judge.attempt(&mut Worker::default(), &trial);
        let was_left = pipeline.judge.debugging.as_ref().is_some_and(Debugging::was_left);
        if attempt.verdict == Verdict::Accepted && !has_answer {
            return Ok(Debugged::Unjudged);
        }
        if attempt.verdict == Verdict::RuntimeError && was_left {
            return Ok(Debugged::Left);
        }
        let judged = Judged { job, data: Some(&data), build: Some(builds.solution), setup: None };
        let mut result = pipeline.results.of_attempt(judged, &attempt);
        if let Some(finding) = sanitizer_finding(&result) {
            result.message = Some(finding);
        }
        Ok(Debugged::Judged(result.into()))
    }

    fn without_limits(&self, debugging: &Debugging) -> Self {
        // Valgrind cannot run what AddressSanitizer has built.
        let unsanitized = debugging.is_under("valgrind");
        let options = Options { debug: true, unsanitized, cold: true, ..self.options };
        let mut session = Session { options, takes_lone_inputs: true, rerun: None, ..self.clone() };
        session.flags.time_limit = Some(TIME);
        session.flags.memory_limit = Some(MEMORY);
        session.flags.output_limit = Some(Some(MEMORY));
        session
    }
}

/// The programs to run, and whether the case has an answer to hold the solution to. A case that is
/// skipped or has no expected output can be debugged all the same.
fn programs_for(job: &Job) -> Result<(Roles<ProgramId>, bool), Obstacle> {
    let programs = job.solution.programs.clone()?;
    match job.case_obstacle() {
        None => Ok((programs, true)),
        Some(Obstacle::Skip(_)) if job.case.input.is_some() => {
            Ok((programs, job.case.expected.is_some()))
        }
        Some(Obstacle::Incomplete(Lack::ExpectedOutput, _)) => {
            Ok((Roles { checker: None, ..programs }, false))
        }
        Some(obstacle) => Err(obstacle),
    }
}

/// The line that sums up a sanitizer's report, which is long and has that line in the middle.
fn sanitizer_finding(result: &CaseResult) -> Option<String> {
    if result.verdict != Verdict::RuntimeError {
        return None;
    }
    let stderr = result.detail.as_ref()?.in_full().stderr;
    let mut summaries = stderr.iter().filter_map(|line| line.strip_prefix("SUMMARY: "));
    let summary = summaries.rfind(|summary| summary.contains("Sanitizer: "))?;
    Some(summary.trim_end().into())
}

fn too_many(jobs: &[Job]) -> Error {
    let mut seen = HashSet::new();
    let cases: Vec<&Job> = jobs.iter().filter(|job| seen.insert(job.case_number)).collect();
    if cases.len() == 1 {
        let names: Vec<&str> = jobs.iter().take(MOST_NAMED).map(|it| &*it.solution.name).collect();
        return Error::new(format!(
            "debug runs one solution, and this case has {} such as {}; choose one with -s",
            jobs.len(),
            names.join(", ")
        ));
    }
    let names: Vec<String> = cases.iter().take(MOST_NAMED).map(|job| job.full_name()).collect();
    Error::new(format!(
        "debug runs one case, and this selects {} such as {}; choose one with -k",
        count(cases.len(), "case"),
        names.join(", ")
    ))
}
