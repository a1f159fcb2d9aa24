//! One pass over a catalog: plan the jobs, reuse what still holds, judge the rest, make the record.
//!
//! A run has one round, `--against` has two, and a watch has one for each change.

use std::collections::{BTreeMap, HashSet};
use std::time::SystemTime;

use rayon::prelude::*;

use super::announce::announcing;
use super::dispatch::{Dispatcher, Progress};
use super::ledger::Ledger;
use super::pipeline::{Pipeline, Tracking};
use super::run::{Loaded, Run};
use super::{Event, Pool, Session, git};
use crate::exec::cancel::{self, Cancel};
use crate::inputs::setup;
use crate::judge::CaseData;
use crate::model::error::Error;
use crate::model::points::Group;
use crate::model::units::milliseconds;
use crate::plan::discover::LeftOutSources;
use crate::plan::{self, Job, Plan};
use crate::record::baseline::{Comparer, Current};
use crate::record::digest::digest;
use crate::record::{CaseResult, FORMAT, LeftOut, Record, Selection, hidden};
use crate::reuse::{self, Cause, Earlier, Reused};

pub struct Round<'r> {
    session: &'r Session<'r>,
    run: Run<'r>,
    loaded: &'r Loaded,
    pub plan: Plan<'r>,
    is_narrowed_to_failures: bool,
}

/// A round that knows which of its jobs must run, and has not run any yet.
pub struct Started<'s> {
    pipeline: &'s Pipeline<'s>,
    pool: Pool,
    jobs: Vec<&'s Job<'s>>,
    /// Present if the run records its inputs.
    pub ledger: Option<Ledger<'s>>,
    pub reused: Reused,
    /// The jobs that have no result to reuse. They run in this order.
    pub open: Vec<&'s Job<'s>>,
}

impl<'r> Round<'r> {
    pub fn new(session: &'r Session, run: Run<'r>, loaded: &'r Loaded) -> Self {
        let mut plan = session.plan(&loaded.catalog);
        let is_narrowed_to_failures = match run.last {
            Some(last) if run.only_failed => plan.narrow_to_failures(last),
            _ => false,
        };
        tracing::debug!("planned {} jobs with {} programs", plan.jobs.len(), plan.recipes.len());
        Self { session, run, loaded, plan, is_narrowed_to_failures }
    }

    /// The jobs of this shard, or all of them.
    pub fn own_jobs(&self) -> Vec<&Job<'r>> {
        plan::deal(&self.plan.jobs, self.run.shard)
    }

    fn tracks_inputs(&self) -> bool {
        self.run.is_kept || self.run.shard.is_some() || self.relies_on_inputs()
    }

    /// Whether this run itself uses the inputs, and does not only store them for a later one.
    fn relies_on_inputs(&self) -> bool {
        self.run.only_changed || self.run.needs_inputs
    }

    pub fn pipeline<'p>(&'p self, cancel: &'p Cancel) -> Result<Pipeline<'p>, Error> {
        let is_whole_project = self.session.paths.contains(&self.session.project.root);
        let tracking = Tracking {
            is_on: self.tracks_inputs(),
            is_thorough: self.relies_on_inputs() || is_whole_project,
            outputs: self.run.outputs,
        };
        Pipeline::tracking(self.session, &self.loaded.catalog, &self.plan.recipes, cancel, tracking)
    }

    /// Finds out which of `jobs` must run, and which have a result in `earlier` that still holds.
    pub fn start<'s>(
        &'s self,
        pipeline: &'s Pipeline<'s>,
        jobs: Vec<&'s Job<'s>>,
        earlier: Option<Earlier>,
    ) -> Started<'s> {
        let mut pool = self.session.pool(jobs.len());
        let mut ledger = None;
        let mut reused = Reused::default();
        if self.tracks_inputs() {
            let failed = &self.loaded.failed_preparations;
            let ledger =
                ledger.insert(Ledger::open(pipeline, &mut pool, &jobs, failed, self.run.repeat));
            if !self.relies_on_inputs() {
                ledger.spare(&self.plan.partial_suites);
            }
            if let Some(earlier) = earlier {
                let record = earlier.record.with_names_of(self.plan.case_names());
                let earlier = Earlier { record: &record, ..earlier };
                reused = reuse::what_holds(earlier, &jobs, &ledger.setups, &pipeline.snapshot);
            }
        }
        let done: HashSet<usize> = reused.results.iter().map(|result| result.index).collect();
        let open = jobs.iter().copied().filter(|job| !done.contains(&job.index)).collect();
        Started { pipeline, pool, jobs, ledger, reused, open }
    }

    /// Runs the open jobs, and makes the record.
    pub fn judge(&self, mut started: Started) -> Record {
        let (session, run, pipeline) = (self.session, self.run, started.pipeline);
        let began = SystemTime::now() - self.loaded.started.elapsed();
        let mut checkout = None;
        if run.is_kept {
            checkout = git::Checkout::ask(&session.project.root, run.outputs);
        }
        let mut errors = session.errors(&self.loaded.catalog, &self.plan.jobs);
        let selection = self.selection();
        let jobs = &self.plan.jobs;
        let case_digest = |place: usize| CaseData::digest_of(jobs[place].case);
        let is_hidden = |place: usize| jobs[place].case.is_hidden();
        let baseline = run.baseline.map(|baseline| baseline.with_names_of(self.plan.case_names()));
        let comparer = baseline.as_deref().map(|baseline| {
            let current = Current {
                keys: jobs.iter().map(Job::key).collect(),
                digest: &case_digest,
                is_hidden: &is_hidden,
                selection: &selection,
                errors: &self.loaded.catalog.errors,
                // What a test runner did not ask for is not gone.
                is_whole: !self.is_narrowed_to_failures && session.only.is_none(),
            };
            Comparer::new(baseline, &current)
        });

        let mut results = self.run_open_jobs(&mut started, comparer.as_ref());
        let complete = results.len() == started.open.len() && !pipeline.is_cancelled();
        let inputs = started.pool.dismiss_during(|| match &started.ledger {
            Some(ledger) => ledger.close(&started.jobs, &started.reused),
            None => Default::default(),
        });
        for mut result in std::mem::take(&mut started.reused.results) {
            if let Some(comparer) = &comparer {
                comparer.mark(&mut result);
            }
            results.push(result);
        }
        if !results.is_sorted_by_key(|result| result.index) {
            results.sort_by_key(|result| result.index);
        }

        errors.extend(pipeline.judge.backups.unnoticed_changes());
        let (commit, dirty) = checkout.and_then(git::Checkout::answer).unzip();
        let mut record = Record {
            format: FORMAT,
            complete,
            selection: Selection {
                digest: digest_of_cases(jobs, &results, run.shard.is_some() && complete),
                setup: self.setup_of_shards(pipeline),
                ..selection.clone()
            },
            signal: if complete { None } else { cancel::signal() },
            wall_ms: milliseconds(self.loaded.started.elapsed()),
            started: Some(humantime::format_rfc3339_millis(began).to_string()),
            commit,
            dirty,
            inputs,
            baseline: comparer.as_ref().map(Comparer::summary),
            nothing_to_compare: None,
            fail_on: run.fail_on.into(),
            grading: None,
            groups: self.score_groups(),
            scores: Vec::new(),
            notes: self.notes(),
            errors,
            results,
        };
        record.add_up();
        record
    }

    fn run_open_jobs(&self, started: &mut Started, comparer: Option<&Comparer>) -> Vec<CaseResult> {
        let Started { pipeline, pool, ledger, reused, open, .. } = started;
        let (run, events) = (self.run, self.session.events);
        for reason in reused.reasons.iter().filter(|reason| reason.cause != Cause::Skipped) {
            tracing::debug!("not reused: {reason}");
            events(Event::NotReused(reason));
        }
        events(Event::Building(open.len()));
        if let Some(ledger) = ledger {
            ledger.prepare(pool, open);
        }
        let dispatcher = Dispatcher {
            pipeline,
            ledger: ledger.as_ref(),
            failed_preparations: &self.loaded.failed_preparations,
            retries: run.retries,
            repeat: run.repeat,
        };
        let review = &|result: &mut CaseResult| {
            if let Some(comparer) = comparer {
                comparer.mark(result);
            }
            events(Event::Judged(result));
            !(run.fail_fast && result.fails_run())
        };
        let built = &|| events(Event::Running("judging"));
        let announces = !run.expects_failures && open.len() > 1;
        let results = announcing(events, announces, |failed| {
            dispatcher.run(pool, open, Progress { built, review, failed })
        });
        events(Event::Ended);
        results
    }

    /// The selection, without its two digests.
    fn selection(&self) -> Selection {
        let (session, jobs) = (self.session, &self.plan.jobs);
        Selection {
            paths: session.paths.iter().map(|path| session.project.name(path)).collect(),
            filter: session.filters.first().cloned(),
            more_filters: session.filters.iter().skip(1).cloned().collect(),
            failed: self.is_narrowed_to_failures,
            shard: self.run.shard,
            digest: String::new(),
            setup: String::new(),
            total: jobs.len(),
            runnable: jobs.iter().filter(|job| !job.is_skipped()).count(),
            partial_suites: self.plan.partial_suites.clone(),
            left_out: self.left_out(),
        }
    }

    fn left_out(&self) -> LeftOut {
        let catalog = &self.loaded.catalog;
        // Whoever names the solutions on the command line knows that the others are not judged.
        let sources = match self.session.flags.solution {
            Some(_) => LeftOutSources::default(),
            None => LeftOutSources::of(&self.session.project, catalog, &self.plan.recipes),
        };
        LeftOut {
            solutions_without_cases: sources.without_cases.len(),
            unjudged_sources: sources.unjudged.len(),
            case_files: catalog.passed_over.iter().filter(|file| file.counted).count(),
        }
    }

    fn setup_of_shards(&self, pipeline: &Pipeline) -> String {
        if self.run.shard.is_none() {
            return String::new();
        }
        setup::of_shards(&self.plan.all_jobs(), &pipeline.programs, &pipeline.snapshot)
    }

    /// How each selected suite that has points adds them up.
    fn score_groups(&self) -> BTreeMap<String, Vec<Group>> {
        let mut groups = BTreeMap::new();
        for jobs in self.plan.jobs.chunk_by(|a, b| a.group == b.group) {
            let suite = jobs[0].suite;
            if let Some(own) = &suite.groups
                && !groups.contains_key(&suite.name)
            {
                groups.insert(suite.name.clone(), hidden::marked_groups(own, &suite.cases));
            }
        }
        groups
    }

    fn notes(&self) -> Vec<String> {
        let catalog = &self.loaded.catalog;
        let mut notes = [&catalog.notes[..], &self.plan.notes].concat();
        if self.run.only_failed && !self.is_narrowed_to_failures {
            notes.push("none of these cases failed last time, so all were run".into());
        }
        if self.is_narrowed_to_failures && self.run.last.is_some_and(|last| !last.complete) {
            notes.push("the last run stopped early, and the cases that it did not reach are still not judged".into());
        }
        notes
    }
}

/// Covers the names and contents of all selected cases. Shards know each other by it, so a shard
/// `reads_the_rest`: the cases that other shards judge.
fn digest_of_cases(jobs: &[Job], results: &[CaseResult], reads_the_rest: bool) -> String {
    let mut known: Vec<Option<&str>> = vec![None; jobs.len()];
    for result in results {
        known[result.index] = Some(&result.digest);
    }
    let mut rest: Vec<String> = Vec::new();
    if reads_the_rest {
        let read = |job: &Job| match known[job.index] {
            Some(_) => String::new(),
            None => CaseData::digest_of(job.case),
        };
        rest = jobs.par_iter().map(read).collect();
    }
    let content = |job: &Job| {
        let read = rest.get(job.index).map(String::as_str);
        known[job.index].or(read).unwrap_or_default()
    };
    digest(jobs.iter().flat_map(|job| [&job.suite.name, &job.case.name, content(job)]))
}
