//! Builds and judges a list of jobs on the pool, each job as soon as its programs are built.

use std::num::NonZeroUsize;

use super::ledger::Ledger;
use super::pipeline::Pipeline;
use super::pool::{Pool, in_order};
use super::prepare::FailedPreparations;
use super::repetition;
use super::schedule::{InOrder, Schedule, Task};
use crate::build::{Artifact, Build};
use crate::judge::{Attempt, CaseData, Judged, Trial, Worker};
use crate::model::case::{Content, Obstacle};
use crate::model::verdict::Verdict;
use crate::plan::{Job, ProgramId, Roles};
use crate::record::CaseResult;
use crate::record::streams::Keeper;

const LARGEST_BATCH: usize = 256;
/// Each worker gets about this many batches, so that the last one does not keep the others waiting.
const BATCHES_FOR_EACH_WORKER: usize = 16;
const MOST_ANNOUNCED_OF_A_BATCH: usize = 16;

pub struct Dispatcher<'d> {
    pub pipeline: &'d Pipeline<'d>,
    pub ledger: Option<&'d Ledger<'d>>,
    pub failed_preparations: &'d FailedPreparations,
    /// How often a failed case is repeated.
    pub retries: usize,
    /// How often each case is run, if more than once.
    pub repeat: Option<NonZeroUsize>,
}

/// Is told of a run as it goes, from any thread.
pub struct Progress<'p> {
    /// A program has been built, or has failed to build.
    pub built: &'p (dyn Fn() + Sync),
    /// Sees each result as it arrives. By returning false, it makes that result the last.
    pub review: &'p (dyn Fn(&mut CaseResult) -> bool + Sync),
    /// Gets the results that fail the run, in the order of the jobs.
    pub failed: &'p (dyn Fn(CaseResult) + Sync),
}

/// Jobs that one worker judges in one go. Only the cases of an in-process function are ever several.
type Batch<'j> = &'j [&'j Job<'j>];

impl Dispatcher<'_> {
    /// The results come in the order of the jobs.
    pub fn run(&self, pool: &mut Pool, jobs: &[&Job], progress: Progress) -> Vec<CaseResult> {
        let pipeline = self.pipeline;
        let batches = self.batches(jobs, pool.size());
        let schedule = Schedule::new(batches.iter().map(|batch| self.programs_to_build(batch[0])));
        pipeline.expect(pool, schedule.unbuilt());
        let failures = InOrder::new();
        let keeper = Keeper::default();

        let judged = pool.each(|worker| {
            let mut judged = Vec::new();
            let mut previous = None;
            while let Some(task) = schedule.next(previous.take()) {
                match task {
                    Task::Build(program) => {
                        if !pipeline.is_cancelled() {
                            pipeline.build(program, &mut worker.solution);
                            (progress.built)();
                        }
                        let build = pipeline.finished_build(program).and_then(Build::executable);
                        schedule.built(program, build.is_some_and(|it| it.sharing.is_some()));
                    }
                    Task::Judge(_) if pipeline.is_cancelled() => {}
                    Task::Judge(number) => {
                        previous = Some(number);
                        let results = self.judge_undisturbed(worker, batches[number], &schedule);
                        // A case that was cut short says nothing of its solution.
                        if !pipeline.is_cancelled() {
                            let mut results = self.review(number, results, &progress, &schedule);
                            results.iter_mut().for_each(|result| keeper.take_from(result));
                            announce(number, &results, &failures, &progress);
                            judged.push((number, results));
                        }
                    }
                }
                if pipeline.is_cancelled() {
                    schedule.end_with(0);
                }
            }
            worker.end_shared_process();
            judged
        });

        // After `--fail-fast`, what other workers finished later is dropped, so that the record is
        // the same however the threads ran.
        let last = if pipeline.is_cancelled() { None } else { schedule.last() };
        let mut results = Vec::with_capacity(jobs.len());
        for (number, batch) in in_order(judged) {
            if last.is_none_or(|last| number <= last) {
                results.extend(batch);
            }
        }
        keeper.give_back(&mut results);
        results
    }

    /// Shows the results to `progress`, and ends the run where that says so.
    fn review(
        &self,
        batch: usize,
        mut results: Vec<CaseResult>,
        progress: &Progress,
        schedule: &Schedule,
    ) -> Vec<CaseResult> {
        if let Some(last) = results.iter_mut().position(|result| !(progress.review)(result)) {
            results.truncate(last + 1);
            schedule.end_with(batch);
            self.pipeline.builder.cancel.ask();
        }
        results
    }

    fn programs_to_build(&self, job: &Job) -> Vec<ProgramId> {
        match job.programs() {
            Ok(programs) if self.failed_preparations.of(job).is_none() => programs.all().collect(),
            _ => Vec::new(),
        }
    }

    fn batches<'j>(&self, jobs: &'j [&'j Job<'j>], workers: usize) -> Vec<Batch<'j>> {
        let size = (jobs.len() / workers / BATCHES_FOR_EACH_WORKER).clamp(1, LARGEST_BATCH);
        let go_together =
            |a: &&Job, b: &&Job| a.group == b.group && self.is_batchable(a) && self.is_batchable(b);
        jobs.chunk_by(go_together).flat_map(|alike| alike.chunks(size)).collect()
    }

    /// Whether the job calls a function in this process, on a case that is in memory already.
    fn is_batchable(&self, job: &Job) -> bool {
        let case = job.case;
        let is_text = |half: &Option<Content>| matches!(half, Some(Content::Text(_)));
        job.solution.origin.as_ref().is_some_and(|origin| origin.is_builtin())
            && is_text(&case.input)
            && is_text(&case.expected)
            && case.obstacle.is_none()
            && case.command.is_none()
            && self.retries == 0
            && self.repeat.is_none()
            && self.failed_preparations.of(job).is_none()
    }

    /// A compiler on the next core slows a program through the caches that they share, so a TLE
    /// beside one is judged again without any.
    fn judge_undisturbed(
        &self,
        worker: &mut Worker,
        batch: Batch,
        schedule: &Schedule,
    ) -> Vec<CaseResult> {
        let activity = &self.pipeline.builder.activity;
        let (results, was_beside_a_build) = activity.during(|| self.judge_batch(worker, batch));
        if was_beside_a_build && results.iter().any(|it| it.verdict == Verdict::TimeLimit) {
            tracing::debug!("{} timed out beside a build, and runs again", batch[0].full_name());
            return schedule.without_builds(|| self.judge_batch(worker, batch));
        }
        results
    }

    fn judge_batch(&self, worker: &mut Worker, batch: Batch) -> Vec<CaseResult> {
        if batch.len() > 1
            && let Some(results) = self.judge_together(worker, batch)
        {
            return results;
        }
        batch.iter().map(|job| self.judge_job(worker, job)).collect()
    }

    /// `None` if anything stands in the way. Each job alone then says what that is.
    fn judge_together(&self, worker: &mut Worker, batch: Batch) -> Option<Vec<CaseResult>> {
        let builds = self.pipeline.builds(batch[0].programs().ok()?);
        let Ok(Artifact::InProcess(solver)) = &builds.solution.artifact else { return None };
        // A checker is a process, which needs all the guards of a single attempt.
        if builds.checker.is_some() {
            return None;
        }
        let data: Vec<CaseData> =
            batch.iter().map(|job| CaseData::read(job.case).ok()).collect::<Option<_>>()?;
        let trials: Vec<Trial> =
            data.iter().map(|data| Trial::of_job(builds, batch[0], data)).collect();
        let attempts = self.pipeline.judge.attempt_together(worker, solver, &trials).ok()?;

        self.note(batch[0], None);
        let mut results = Vec::with_capacity(batch.len());
        for ((job, data), attempt) in batch.iter().zip(&data).zip(&attempts) {
            let judged = self.judged(job, Some(data), Some(builds.solution));
            results.push(self.pipeline.results.of_attempt(judged, attempt));
        }
        Some(results)
    }

    fn judge_job(&self, worker: &mut Worker, job: &Job) -> CaseResult {
        let results = &self.pipeline.results;
        let data = CaseData::read(job.case);
        let not_run = self.judged(job, data.as_ref().ok(), None);
        self.note(job, None);

        // What a failed `prepare` line should have made is missing, and that is the line's fault.
        if let Some(why) = self.failed_preparations.of(job)
            && !matches!(job.case_obstacle(), Some(Obstacle::Skip(_)))
        {
            return results.of_attempt(not_run, &Attempt::unbuilt(why, None));
        }
        match (job.programs(), &data) {
            (Err(obstacle), _) => results.of_obstacle(not_run, obstacle),
            (Ok(_), Err(why)) => results
                .of_attempt(not_run, &Attempt::unstarted(Verdict::JudgeError, why.to_string())),
            (Ok(programs), Ok(data)) => {
                self.judge_case(worker, job, data, self.pipeline.builds(programs))
            }
        }
    }

    fn judge_case(
        &self,
        worker: &mut Worker,
        job: &Job,
        data: &CaseData,
        builds: Roles<&Build>,
    ) -> CaseResult {
        let mut trial = Trial::of_job(builds, job, data);
        trial.time_allowance = job.time_allowance();
        // `--repeat` measures a case, and must see every run that fails. A Kattis package has rules
        // for what each run leaves in its own working folder.
        trial.may_share = self.repeat.is_none() && job.case.rules.kattis.is_none();
        let try_once = || {
            let attempt = self.pipeline.judge.attempt(worker, &trial);
            tracing::debug!("{} gets {}", job.solution.name, attempt.verdict);
            self.note(job, Some(&attempt));
            let judged = self.judged(job, Some(data), Some(builds.solution));
            self.pipeline.results.of_attempt(judged, &attempt)
        };
        let cancel = self.pipeline.judge.cancel;
        match self.repeat {
            Some(runs) => repetition::repeated(runs, cancel, try_once),
            None => repetition::with_retries(self.retries, cancel, try_once),
        }
    }

    fn judged<'j>(
        &'j self,
        job: &'j Job,
        data: Option<&'j CaseData>,
        build: Option<&'j Build>,
    ) -> Judged<'j> {
        Judged { job, data, build, setup: self.ledger.map(|ledger| &ledger.setups[&job.group]) }
    }

    fn note(&self, job: &Job, attempt: Option<&Attempt>) {
        if let Some(ledger) = self.ledger {
            ledger.note(job, attempt);
        }
    }
}

/// Passes a batch's failures on once all earlier batches have been.
fn announce(
    batch: usize,
    results: &[CaseResult],
    failures: &InOrder<Vec<CaseResult>>,
    progress: &Progress,
) {
    let failed = results.iter().filter(|result| result.fails_run());
    let failed = failed.take(MOST_ANNOUNCED_OF_A_BATCH).cloned().collect();
    failures.put(batch, failed, |ready| ready.into_iter().for_each(progress.failed));
}
