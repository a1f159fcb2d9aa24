//! Runs the `prepare` lines, which come before the suites of their `judge.yaml`.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::run::Loaded;
use super::{Event, Session};
use crate::build::NotReady;
use crate::exec::cancel::Cancel;
use crate::exec::{self, Ending, Limits, Runner, Spec};
use crate::load::Catalog;
use crate::model::error::Error;
use crate::model::program::Preparation;
use crate::model::units::GIB;
use crate::plan::Job;
use crate::resolve::TOOL_LIMITS;
use crate::text;

/// A line may build a whole project, and download what that needs.
const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(24 * 3600),
    idle: Duration::from_secs(1800),
    memory: 1024 * GIB,
    ..TOOL_LIMITS
};

#[derive(Clone, Default)]
pub struct FailedPreparations(Vec<(Preparation, NotReady)>);

impl FailedPreparations {
    /// Why one of the job's lines failed, if one did.
    pub fn of(&self, job: &Job) -> Option<&NotReady> {
        let (_, why) = self.0.iter().find(|(line, _)| job.case.rules.prepare.contains(line))?;
        Some(why)
    }
}

impl Session<'_> {
    pub(super) fn load_and_prepare(&self, cancel: &Cancel) -> Loaded {
        let started = Instant::now();
        let catalog = self.load();
        tracing::debug!("loaded {}", text::count(catalog.suites.len(), "suite"));
        if !catalog.has_prepare_lines() {
            let catalog = self.with_time_limits(catalog, cancel);
            return Loaded { catalog, failed_preparations: Default::default(), started };
        }
        let failed_preparations = self.run_lines(&catalog, cancel);
        // A line may have written cases or solutions.
        Loaded { catalog: self.with_time_limits(self.load(), cancel), failed_preparations, started }
    }

    /// For a command that has no verdicts in which to report a line's failure.
    pub(super) fn load_prepared(&self, cancel: &Cancel) -> Result<Catalog, Error> {
        let loaded = self.load_and_prepare(cancel);
        if let Some((_, why)) = loaded.failed_preparations.0.first()
            && !cancel.is_set()
        {
            return Err(Error::new(format!("{why}; `katajudge run` shows what it said")));
        }
        Ok(loaded.catalog)
    }

    /// Runs each line of the selected jobs once, the outer ones first.
    fn run_lines(&self, catalog: &Catalog, cancel: &Cancel) -> FailedPreparations {
        let mut failed = FailedPreparations::default();
        let mut done = HashSet::new();
        let mut runner = None;
        for job in &self.plan(catalog).jobs {
            for line in &job.case.rules.prepare {
                if done.insert(line) && !cancel.is_set() {
                    (self.events)(Event::Preparing(&line.line));
                    if let Err(why) = run_line(line, &mut runner, cancel) {
                        failed.0.push((line.clone(), why));
                    }
                }
                // An inner line builds on the outer ones.
                if failed.0.iter().any(|(other, _)| other == line) {
                    break;
                }
            }
        }
        failed
    }
}

pub(super) fn run_line(
    line: &Preparation,
    runner: &mut Option<Runner>,
    cancel: &Cancel,
) -> Result<(), NotReady> {
    let mut spec = Spec::new(exec::shell(&line.line), &line.folder, LIMITS);
    spec.merges_output = true;
    let (run, _) = Runner::ready(runner)?.run_tool(&spec.into(), cancel)?;
    let ending =
        format!("prepare: {} {}", text::quoted(line.line.as_bytes()), run.ending.describe());
    match run.ending {
        Ending::Exited(0) => Ok(()),
        Ending::NotStarted(_) | Ending::Lost => Err(NotReady::Judge(ending)),
        _ => Err(NotReady::Build { ending, log: run.stderr }),
    }
}
