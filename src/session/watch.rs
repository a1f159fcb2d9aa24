//! Judges again what a change affects.
//!
//! A watch waits for a file event, and then does what `--changed` does with its last round. Events
//! only say when to look. The manifests say whether anything changed, so saving by rename, report
//! files and a solution's own scratch files need no rule here.

mod events;
mod places;

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use events::Events;

use super::pipeline::Pipeline;
use super::prepare::FailedPreparations;
use super::round::{Round, Started};
use super::run::{Loaded, Run};
use super::time_limit::TimeLimits;
use super::{Event, Session};
use crate::exec::cancel::{self, Cancel};
use crate::inputs::{Manifest, declared};
use crate::model::error::Error;
use crate::model::fingerprint::{Digest, Hasher};
use crate::plan::{Job, by_group};
use crate::record::Record;
use crate::reuse::{Earlier, Reason, Trust};

/// A solution that writes to its own input would start round after round. A user who saves a file
/// during a round or two looks the same, and must not be ignored.
const MOST_ROUNDS_FOR_ONE_REASON: usize = 4;

struct Watch<'w> {
    session: &'w Session<'w>,
    run: Run<'w>,
    /// What the user's own `--changed` lets the first round reuse.
    stored: Option<Earlier<'w>>,
    events: Events,
    last: Option<LastRound>,
}

struct LastRound {
    record: Record,
    load_errors: Vec<Error>,
    time_limits: TimeLimits,
    failed_preparations: FailedPreparations,
    /// Covers the sources from which its `prepare` lines built.
    preparation: Option<Digest>,
}

/// What a look at the files has found, with nothing run.
struct Survey {
    /// A round now would have the results of the last one.
    is_up_to_date: bool,
    /// Why jobs would run again.
    reasons: Vec<Reason>,
    /// Covers the settings and the programs' own files.
    code: Digest,
    /// The files and folders in which a change could matter.
    places: BTreeSet<PathBuf>,
}

impl Session<'_> {
    /// Hands over each round's record, and returns the signal that ends the watch.
    pub fn watch(
        &self,
        run: Run,
        publish: impl Fn(&Record) -> Result<(), Error>,
    ) -> Result<u8, Error> {
        let mut watch = Watch {
            session: self,
            run: Run { needs_inputs: true, ..run },
            stored: run.earlier(),
            events: Events::new()?,
            last: None,
        };
        // Why each round since the last wait ran.
        let mut causes: Vec<(Vec<Reason>, Digest)> = Vec::new();
        loop {
            if let Some(signal) = cancel::signal() {
                return Ok(signal);
            }
            let survey = watch.survey()?;
            // What changed before a new place was watched would go unseen, so look once more.
            if watch.events.watch(&survey.places)? {
                continue;
            }
            let cause = (survey.reasons, survey.code);
            let repeats = causes.iter().rev().take_while(|earlier| **earlier == cause).count();
            let is_repeating = !cause.0.is_empty() && repeats >= MOST_ROUNDS_FOR_ONE_REASON;
            if is_repeating {
                watch.events.forget();
                (self.events)(Event::Unsettled(&cause.0[0]));
            }
            if survey.is_up_to_date || is_repeating {
                causes.clear();
                while !watch.events.wait() && cancel::signal().is_none() {}
                continue;
            }
            let Some(round) = watch.judge_changes()? else {
                (self.events)(Event::Outdated);
                causes.clear();
                continue;
            };
            publish(&round.record)?;
            if cancel::signal().is_none() {
                (self.events)(Event::Waiting);
            }
            causes.push(cause);
            watch.last = Some(round);
        }
    }
}

impl Watch<'_> {
    fn earlier(&self) -> Option<Earlier<'_>> {
        match &self.last {
            Some(last) => Some(Earlier { record: &last.record, trust: Trust::Everything }),
            None => self.stored,
        }
    }

    fn survey(&self) -> Result<Survey, Error> {
        let cancel = Cancel::default();
        let mut loaded = self.session.load_unprepared();
        if let Some(last) = &self.last {
            loaded.failed_preparations = last.failed_preparations.clone();
            last.time_limits.apply_to(&mut loaded.catalog);
        }
        let round = Round::new(self.session, self.run, &loaded);
        let pipeline = round.pipeline(&cancel)?;
        let jobs = round.own_jobs();
        let started = round.start(&pipeline, jobs.clone(), self.earlier());

        let preparation = preparation_sources(&jobs);
        let is_up_to_date = self.last.as_ref().is_some_and(|last| {
            started.open.is_empty()
                && jobs.len() == last.record.results.len()
                && loaded.catalog.errors == last.load_errors
                && preparation.digest(&pipeline.snapshot) == last.preparation
        });
        let mut inputs = preparation;
        for setup in started.ledger.iter().flat_map(|ledger| ledger.setups.values()) {
            inputs.include(&setup.declared);
        }
        if let Some(last) = &self.last {
            let used = last.record.inputs.table.iter();
            inputs.extend(used.map(|used| pipeline.snapshot.locate(&used.input)));
        }
        Ok(Survey {
            is_up_to_date,
            code: code_digest(&started, &jobs, &pipeline),
            places: places::of(self.session, &loaded.catalog, &jobs, &inputs, &pipeline.snapshot),
            reasons: started.reused.reasons,
        })
    }

    /// Judges what differs from the last round. `None` if the code changed again meanwhile.
    fn judge_changes(&self) -> Result<Option<LastRound>, Error> {
        let cancel = Cancel::default();
        let loaded = self.session.load_and_prepare(&cancel);
        let round = Round::new(self.session, self.run, &loaded);
        let pipeline = round.pipeline(&cancel)?;
        let jobs = round.own_jobs();
        let preparation = preparation_sources(&jobs).digest(&pipeline.snapshot);
        let mut started = round.start(&pipeline, jobs.clone(), self.earlier());
        let code = code_digest(&started, &jobs, &pipeline);

        if let Some(last) = &self.last {
            // What failed last time is what the user is working on.
            let failed = round.plan.failures_of(&last.record);
            started.open.sort_by_key(|job| !failed.contains(&job.index));
            let (affected, suites) = (count_suites(&started.open), count_suites(&jobs));
            (self.session.events)(Event::Changed { affected, suites });
        }
        let record = std::thread::scope(|scope| {
            let judging = scope.spawn(|| round.judge(started));
            let mut is_outdated = false;
            while !judging.is_finished() {
                if self.events.wait() && !is_outdated && self.has_other_code(code, &loaded) {
                    is_outdated = true;
                    cancel.ask();
                }
            }
            let record = judging.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            if is_outdated { None } else { Some(record) }
        });
        Ok(record.map(|record| LastRound {
            record,
            time_limits: TimeLimits::of(&loaded.catalog),
            load_errors: loaded.catalog.errors.clone(),
            failed_preparations: loaded.failed_preparations.clone(),
            preparation,
        }))
    }

    /// Whether the settings or a program's own files differ from those of the running round.
    fn has_other_code(&self, code: Digest, running: &Loaded) -> bool {
        let cancel = Cancel::default();
        let loaded = self.session.reload(running);
        let round = Round::new(self.session, self.run, &loaded);
        let Ok(pipeline) = round.pipeline(&cancel) else { return false };
        let jobs = round.own_jobs();
        code_digest(&round.start(&pipeline, jobs.clone(), None), &jobs, &pipeline) != code
    }
}

fn code_digest(started: &Started, jobs: &[&Job], pipeline: &Pipeline) -> Digest {
    let mut hasher = Hasher::default();
    for group in by_group(jobs) {
        let Some(ledger) = &started.ledger else { break };
        let setup = &ledger.setups[&group[0].group];
        hasher.add_bytes(setup.hash.as_bytes());
        if let Some(declared) = setup.declared.digest(&pipeline.snapshot) {
            hasher.add_bytes(declared.as_bytes());
        }
    }
    hasher.finish()
}

fn preparation_sources(jobs: &[&Job]) -> Manifest {
    let lines = by_group(jobs).flat_map(|group| &group[0].case.rules.prepare);
    let folders: BTreeSet<&PathBuf> = lines.map(|line| &line.folder).collect();
    let mut sources = Manifest::default();
    for folder in folders {
        sources.include(&declared::of_preparation(folder));
    }
    sources
}

fn count_suites(jobs: &[&Job]) -> usize {
    jobs.iter().map(|job| &job.suite_name).collect::<HashSet<_>>().len()
}
