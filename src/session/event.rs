//! What a session tells its caller while it works. The command line shows these in the terminal.

use crate::record::CaseResult;
use crate::reuse::Reason;

pub enum Event<'e> {
    /// The commit that `--against` compares with is judged first.
    JudgingBase { commit: &'e str },
    /// A `prepare` line starts.
    Preparing(&'e str),
    /// These libraries are about to be installed.
    Installing(&'e str),
    /// `--changed` cannot reuse all results of a solution in a suite.
    NotReused(&'e Reason),
    /// Builds start, for this many cases.
    Building(usize),
    /// The cases start. The word says what is done with them.
    Running(&'static str),
    /// A case has its result.
    Judged(&'e CaseResult),
    /// One of the first failures of a run that goes on for long. They come in the order of the jobs.
    Failed(&'e CaseResult),
    /// A case or a seed has run that gets no verdict of its own.
    Ran { has_failed: bool },
    /// `debug` builds with the user's own line for this extension, which has no checks added.
    BuildsUnchecked { extension: &'e str },
    /// The last case has ended.
    Ended,
    /// A watch judges some of its suites again.
    Changed { affected: usize, suites: usize },
    /// A watch drops a round that is out of date.
    Outdated,
    /// A watch stops judging again for a cause that each round brings back.
    Unsettled(&'e Reason),
    /// A watch has nothing to do.
    Waiting,
}

/// Takes events, from any thread.
pub type Listener<'l> = &'l (dyn Fn(Event) + Sync);
