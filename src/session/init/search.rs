//! What the steps of `init` share: the draft so far, and a bounded number of tries.

use std::cell::Cell;

use super::bench::{Bench, Halt, Scorecard};
use super::draft::{Draft, Line};
use super::sample::Sample;
use crate::text::names::alike;

/// However many ideas a repository gives rise to, `init` ends.
const MOST_TRIES: usize = 60;

/// One draft that was run on a sample, for the user to see.
pub struct Tried {
    /// What was new about it.
    pub settings: String,
    pub passes: usize,
    pub cases: usize,
}

/// A draft, and how it did.
pub struct Experiment {
    pub draft: Draft,
    pub sample: Sample,
    pub scorecard: Scorecard,
}

pub struct Search<'s> {
    /// The folder's own `judge.yaml`, if it has one.
    stated: serde_yaml::Mapping,
    report: &'s dyn Fn(Tried),
    tries: Cell<usize>,
    /// What the user should know of ideas that came to nothing.
    remarks: Cell<Vec<String>>,
}

impl<'s> Search<'s> {
    pub fn new(stated: serde_yaml::Mapping, report: &'s dyn Fn(Tried)) -> Self {
        Self { stated, report, tries: Cell::new(0), remarks: Cell::default() }
    }

    /// What the user has set, which `init` does not second-guess.
    pub fn stated(&self, key: &str) -> Option<&serde_yaml::Value> {
        let is_it = |known: &serde_yaml::Value| known.as_str().is_some_and(|it| alike(it, key));
        self.stated.iter().find(|(known, _)| is_it(known)).map(|(_, value)| value)
    }

    /// Whether the user or the draft has settled the key.
    pub fn is_set(&self, draft: &Draft, key: &str) -> bool {
        self.stated(key).is_some() || draft.has(key)
    }

    /// Repeats an experiment with more lines.
    pub fn variation(
        &self,
        bench: &Bench,
        base: &Experiment,
        lines: impl IntoIterator<Item = Line>,
    ) -> Result<Experiment, Halt> {
        self.experiment(bench, &base.draft, base.draft.with(lines), &base.sample)
    }

    /// Runs `draft` on `sample`, and tells the user what it adds to `known`.
    pub fn experiment(
        &self,
        bench: &Bench,
        known: &Draft,
        draft: Draft,
        sample: &Sample,
    ) -> Result<Experiment, Halt> {
        let mut scorecard = Scorecard::default();
        if self.tries.get() < MOST_TRIES && !sample.jobs.is_empty() {
            self.tries.set(self.tries.get() + 1);
            scorecard = bench.run(&draft, sample)?;
            let (passes, cases) = (scorecard.passes(), sample.jobs.len());
            let settings = match draft.beyond(known) {
                new if !new.is_empty() => new,
                _ if draft.is_empty() => "as it is".into(),
                _ => "with all that helped".into(),
            };
            (self.report)(Tried { settings, passes, cases });
        }
        Ok(Experiment { draft, sample: sample.clone(), scorecard })
    }

    pub fn remark(&self, remark: String) {
        let mut remarks = self.remarks.take();
        if !remarks.contains(&remark) {
            remarks.push(remark);
        }
        self.remarks.set(remarks);
    }

    pub fn into_remarks(self) -> Vec<String> {
        self.remarks.into_inner()
    }
}
