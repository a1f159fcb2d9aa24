//! A session's events, as the terminal shows them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::RwLock;

use super::Context;
use crate::report::paint::DIM;
use crate::report::terminal::console::{Console, Verbosity};
use crate::report::terminal::finding_line;
use crate::report::terminal::progress::Progress;
use crate::report::view::Finding;
use crate::session::Event;
use crate::text::count;

pub struct Printer<'p> {
    console: &'p Console,
    progress: RwLock<Option<Progress>>,
    has_announced: AtomicBool,
}

impl<'p> Printer<'p> {
    pub fn new(context: &'p Context) -> Self {
        Self { console: &context.console, progress: RwLock::default(), has_announced: false.into() }
    }

    pub fn show(&self, event: Event) {
        let console = self.console;
        match event {
            Event::JudgingBase { .. }
            | Event::Preparing(_)
            | Event::Installing(_)
            | Event::Failed(_)
                if console.verbosity == Verbosity::Quiet => {}
            Event::JudgingBase { commit } => {
                self.dim(&format!("judging commit {commit:.10} first"))
            }
            Event::BuildsUnchecked { extension } => console.eprint(&format!(
                "note: your own `build` line is used as it is, so debug adds no sanitizers or debug information; to get them, replace it with `flags: {{{}: FLAGS}}`\n",
                crate::text::visible(extension)
            )),
            Event::Preparing(line) => self.dim(&format!("prepare: {line}")),
            Event::Installing(names) => self.dim(&format!("installing {names}")),
            Event::NotReused(reason) => {
                if console.verbosity == Verbosity::Verbose {
                    self.dim(&format!("again: {reason}"));
                }
            }
            Event::Building(cases) => *self.progress.write() = Some(Progress::new(console, cases)),
            Event::Running(activity) => self.with_progress(|progress| progress.begin(activity)),
            Event::Judged(result) => self.show(Event::Ran { has_failed: result.fails_run() }),
            Event::Failed(result) => {
                let line = finding_line(console.painter, &Finding { result, others: 0 }) + "\n";
                self.with_progress(|progress| progress.aside(|| console.print(&line)));
                self.has_announced.store(true, Relaxed);
            }
            Event::Ran { has_failed } => {
                self.with_progress(|progress| progress.advance(has_failed))
            }
            Event::Ended => {
                *self.progress.write() = None;
                if self.has_announced.swap(false, Relaxed) {
                    console.print("\n");
                }
            }
            Event::Changed { affected, suites } => {
                console.clear_screen();
                console.print("\n");
                let (all, rule) = (count(suites, "suite"), "─".repeat(24));
                self.dim(&format!("── a change affects {affected} of {all} {rule}"));
            }
            Event::Outdated => console.say("changed again; starting over"),
            Event::Unsettled(reason) => console.say(&format!(
                "{} in each round, so its verdict may be out of date; save a file to judge again",
                crate::text::visible(&reason.to_string())
            )),
            Event::Waiting => self
                .dim("watching: save a solution, a case or a setting to judge again; Ctrl-C ends"),
        }
    }

    fn dim(&self, line: &str) {
        self.console.print(&(self.console.painter.paint(DIM, line) + "\n"));
    }

    fn with_progress(&self, update: impl FnOnce(&Progress)) {
        if let Some(progress) = &*self.progress.read() {
            update(progress);
        }
    }
}
