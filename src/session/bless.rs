//! Runs a suite's one solution, and keeps what it gives as what is expected.
//!
//! `author::blessing` does the writing. Nothing is written for a case on which the solution failed.

use std::path::PathBuf;

use super::pipeline::Pipeline;
use super::{Event, Session};
use crate::author::blessing::{self, Blessing, Writer};
use crate::compare;
use crate::exec::cancel::{self, Cancel};
use crate::files::paths::file_name;
use crate::judge::{Attempt, CaseData, Judged, Trial, Worker};
use crate::load::is_settings_file;
use crate::model::case::{Obstacle, Part};
use crate::model::comparison::Mode;
use crate::model::error::Error;
use crate::model::verdict::Verdict;
use crate::plan::{Job, ProgramId, Roles};
use crate::record::CaseResult;
use crate::text::{self, count};

const NEVER_READ: &str = "the solution never read this input, so its output is no answer to it; make it read stdin, or set `input_file` or `argv`; --force records it anyway";

#[derive(Clone, Copy, Default)]
pub struct Bless {
    /// Also replace what differs.
    pub overwrite: bool,
    pub is_dry_run: bool,
    /// Also take the output of a program that never read its input.
    pub force: bool,
}

#[derive(Default)]
pub struct Blessed {
    pub written: Vec<Written>,
    pub files: usize,
    /// Cases on which the solution failed.
    pub failed: Vec<CaseResult>,
    pub errors: Vec<Error>,
    /// The signal that stopped it, before anything was written.
    pub signal: Option<u8>,
}

pub struct Written {
    pub name: String,
    pub file: PathBuf,
    pub output: Vec<u8>,
    /// The diff, if it replaced something.
    pub replaced: Option<CaseResult>,
}

enum Step<'c> {
    Keep,
    Write(Blessing<'c>, Option<Box<CaseResult>>),
    Failed(Box<CaseResult>),
    Refuse(Error),
}

impl Session<'_> {
    pub fn bless(&self, bless: Bless) -> Result<Blessed, Error> {
        let cancel = Cancel::default();
        let mut catalog =
            Session { takes_lone_inputs: true, ..self.clone() }.load_prepared(&cancel)?;
        let mut blessed = Blessed { errors: catalog.errors.clone(), ..Blessed::default() };
        let mut broken_files = catalog.errors.iter().flat_map(|error| &error.file);
        if broken_files.any(|file| is_settings_file(&file_name(file.as_ref()))) {
            let message = "nothing is written while the settings have an error; mend that first";
            blessed.errors.push(Error::new(message));
            return Ok(blessed);
        }
        self.refuse_archive(&mut catalog)?;
        let plan = self.plan(&catalog);
        if plan.jobs.is_empty() {
            blessed.errors.push(self.nothing_found(&catalog));
        }
        let mut jobs = Vec::new();
        for job in plan.jobs.iter().filter(|job| is_wanted(job, bless)) {
            match programs_for(job) {
                Ok(Some(programs)) => jobs.push((job, programs)),
                Err(refusal) if !blessed.errors.contains(&refusal) => blessed.errors.push(refusal),
                Ok(None) | Err(_) => {}
            }
        }

        let writer = Writer::new(&self.project, &self.flags, &catalog.suites, bless.is_dry_run);
        let pipeline = Pipeline::new(self, &catalog, &plan.recipes, &cancel)?;
        let mut pool = self.pool(jobs.len());
        (self.events)(Event::Building(jobs.len()));
        pipeline.build_all(&mut pool, jobs.iter().map(|(_, programs)| *programs));
        (self.events)(Event::Running("running"));
        let steps = pool.map(jobs.len(), |worker, at| {
            if cancel.is_set() {
                return None;
            }
            let (job, programs) = jobs[at];
            let step = step(&pipeline, worker, job, programs, bless);
            (self.events)(Event::Ran { has_failed: matches!(step, Step::Failed(_)) });
            Some((job, step))
        });
        (self.events)(Event::Ended);
        blessed.errors.extend(pipeline.judge.backups.unnoticed_changes());
        blessed.signal = cancel::signal();
        if blessed.signal.is_none() {
            blessed.write(&writer, steps);
        }
        Ok(blessed)
    }
}

impl Blessed {
    fn write(&mut self, writer: &Writer, steps: Vec<(&Job, Step)>) {
        let mut wanted = Vec::new();
        for (job, step) in steps {
            match step {
                Step::Keep => {}
                Step::Write(blessing, replaced) => wanted.push((job, blessing, replaced)),
                Step::Failed(result) => self.failed.push(*result),
                Step::Refuse(error) => self.errors.push(error),
            }
        }
        let blessings: Vec<&Blessing> = wanted.iter().map(|(_, blessing, _)| blessing).collect();
        let outcome = writer.write(&blessings);
        for ((job, mut blessing, replaced), is_written) in
            wanted.into_iter().zip(outcome.is_written)
        {
            if is_written {
                self.written.push(Written {
                    name: job.full_name(),
                    file: blessing.destination().into(),
                    output: blessing.parts.swap_remove(0).1,
                    replaced: replaced.map(|result| *result),
                });
            }
        }
        self.files = outcome.files;
        self.errors.extend(outcome.refusals);
        if !self.failed.is_empty() {
            let cases = count(self.failed.len(), "case");
            self.errors.push(Error::new(format!(
                "nothing was written for {cases} on which the solution failed; fix it first"
            )));
        }
    }
}

fn is_wanted(job: &Job, bless: Bless) -> bool {
    job.case.input.is_some()
        && job.case.check.is_none()
        && !matches!(job.case_obstacle(), Some(Obstacle::Skip(_)))
        && (bless.overwrite || !blessing::open_parts(job.case).is_empty())
}

/// `None` leaves the case alone without complaint.
fn programs_for(job: &Job) -> Result<Option<Roles<ProgramId>>, Error> {
    let solution = &job.solution;
    let refuse = |message: String| Err(Error::in_file(&job.suite.name, message));
    if let Some(refusal) = blessing::refusal(job.case.format) {
        return refuse(refusal.to_string());
    }
    if solution.has_rivals {
        let message =
            "bless needs exactly one solution, and this suite has several; choose one with -s";
        return refuse(message.into());
    }
    if solution.part.is_some() {
        let name = &solution.name;
        return refuse(format!("{name} answers only one part; write the answers into the file"));
    }
    if let Some(expect) = solution.expect {
        return refuse(format!(
            "{} is declared to get {expect}, so its output cannot be trusted; choose another with -s",
            solution.name
        ));
    }
    let mut programs = match &solution.programs {
        Ok(programs) => *programs,
        Err(Obstacle::Incomplete(..) | Obstacle::Unsolved(_))
            if job.case.rules.skip_incomplete.is_all() =>
        {
            return Ok(None);
        }
        Err(obstacle) => return refuse(format!("{}; name one with -s", obstacle.message())),
    };
    if programs.interactor.is_some() {
        return refuse("an interactive case has no output to record".into());
    }
    // Without an expected output, a checker has nothing to go by.
    if job.case.expected.is_none() {
        programs.checker = None;
    }
    Ok(Some(programs))
}

/// Runs one case, and says what is to be written for it.
fn step<'c>(
    pipeline: &Pipeline,
    worker: &mut Worker,
    job: &Job<'c>,
    programs: Roles<ProgramId>,
    bless: Bless,
) -> Step<'c> {
    let refuse = |message: String| {
        let file = pipeline.judge.project.name(&job.case.file);
        let error = Error::in_file(file, format!("{}: {message}", job.full_name()));
        Step::Refuse(Error { line: Some(job.case.line), ..error })
    };
    let data = match CaseData::read(job.case) {
        Ok(data) => data,
        Err(why) => return refuse(why.to_string()),
    };
    let builds = pipeline.builds(programs);
    let judged = Judged { job, data: Some(&data), build: Some(builds.solution), setup: None };
    let result = |attempt: &Attempt| Box::new(pipeline.results.of_attempt(judged, attempt));
    let trial = Trial::of_job(builds, job, &data);
    let mut attempt = pipeline.judge.attempt(worker, &trial);

    let mut parts = blessing::open_parts(job.case);
    let mut replaced = None;
    if attempt.verdict != Verdict::Accepted {
        if !bless.overwrite || attempt.wrong_parts.is_empty() {
            return Step::Failed(result(&attempt));
        }
        // A checker gives no diff, and the user should see what is replaced.
        if let (None, Some(old)) = (&attempt.difference, trial.expected) {
            attempt.difference = compare::outputs(old, &attempt.output, &trial.rules.comparison());
        }
        parts.extend(attempt.wrong_parts.iter().cloned());
        replaced = Some(result(&attempt));
    }
    if parts.is_empty() {
        return Step::Keep;
    }
    // Such a program would give every input the same answer, and then pass them all.
    if attempt.facts.read_input == Some(false)
        && !trial.input.trim_ascii().is_empty()
        && !bless.force
    {
        return refuse(NEVER_READ.into());
    }
    if parts.contains(&Part::Stdout)
        && let Ok(Roles { checker: Some(checker), .. }) = job.solution.programs
    {
        let checker = pipeline.build(checker, &mut None);
        let checked = pipeline.judge.check_as_answer(worker, &trial, checker, &attempt.output);
        if checked.verdict != Verdict::Accepted {
            return Step::Failed(result(&checked));
        }
    }

    let mut blessing = Blessing { case: job.case, parts: Vec::new() };
    for part in parts {
        match given(&part, job, &attempt) {
            Ok(bytes) => {
                let bytes = with_old_wildcards(bytes, &part, &data);
                blessing.parts.push((part, bytes));
            }
            Err(why) => return refuse(why.to_string()),
        }
    }
    match blessing.check(trial.input.is_empty()) {
        Ok(()) => Step::Write(blessing, replaced),
        Err(why) => refuse(why.to_string()),
    }
}

#[derive(Debug, thiserror::Error)]
enum Unwritable {
    #[error("the result {0} is no value that a case can hold")]
    Value(String),
    #[error("the solution did not write all of `expected_files`")]
    MissingFile,
}

/// What the solution gave for one part of the case.
fn given(part: &Part, job: &Job, attempt: &Attempt) -> Result<Vec<u8>, Unwritable> {
    match part {
        Part::Stdout if job.case.is_function => match compare::plain_value(&attempt.output) {
            Some(value) => Ok(value.into_bytes()),
            None => Err(Unwritable::Value(text::quoted(&attempt.output))),
        },
        Part::Stdout => Ok(attempt.output.to_vec()),
        _ => attempt.part(part).map(Vec::from).ok_or(Unwritable::MissingFile),
    }
}

/// A wildcard stands for text that differs from run to run, so this run's text must not replace it.
fn with_old_wildcards(given: Vec<u8>, part: &Part, data: &CaseData) -> Vec<u8> {
    let rule = data.case.rules.comparison();
    match data.wanted(part) {
        Some(old) if rule.mode == Mode::Pattern && !data.case.is_function => {
            compare::updated_pattern(old, &given, &rule)
        }
        _ => given,
    }
}
