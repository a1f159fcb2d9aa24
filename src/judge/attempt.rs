//! What came of a trial: the verdict, and the evidence for it.

use std::io;
use std::path::Path;

use super::award::Earned;
use super::call::Called;
use super::verdict::Fault;
use crate::build::NotReady;
use crate::compare::Difference;
use crate::exec::{Accesses, Finished, Usage};
use crate::files::bytes::Bytes;
use crate::model::case::Part;
use crate::model::points::Worth;
use crate::model::verdict::Verdict;
use crate::text;

/// A report shows only the start of an output.
const OUTPUT_KEPT: usize = 64 << 10;

pub struct Attempt<'a> {
    pub verdict: Verdict,
    pub message: Option<String>,
    /// What other failures may have in common with this one.
    pub cause: Option<String>,
    pub usage: Usage,
    pub output: Bytes<'a>,
    pub stderr: Vec<u8>,
    pub difference: Option<Difference>,
    /// What the solution and an interactor said to each other.
    pub transcript: Vec<u8>,
    /// All of a Kattis validator's `judgemessage.txt`.
    pub(super) judge_message: Vec<u8>,
    /// What it gave beyond its output, where the case states that or leaves it bare.
    pub(super) parts: Vec<(Part, Vec<u8>)>,
    /// Those that a clean run gave, and that are not as expected.
    pub wrong_parts: Vec<Part>,
    /// Present where a checker or an interactor gave a number.
    pub(super) earned: Option<Earned>,
    pub(super) called: Called,
    pub facts: Facts,
}

/// What the kernel said of the attempt's processes.
#[derive(Default)]
pub struct Facts {
    /// One entry for each process, the solution's first. `None` where one was not observed, or
    /// where the attempt was given up and may have lost some.
    pub accesses: Vec<Option<Accesses>>,
    /// Whether the solution read its stdin. `None` if that is not known.
    pub read_stdin: Option<bool>,
    /// Whether a program read its input from stdin, or from a file that it was given.
    pub read_input: Option<bool>,
    /// The code with which a program chose to exit. `None` if it may have crashed.
    pub own_exit_code: Option<i32>,
    /// The first few files that a program which failed has left, and that no setting names.
    pub written_files: Vec<String>,
}

impl Facts {
    fn observed(&self) -> impl Iterator<Item = &Accesses> {
        self.accesses.iter().flatten()
    }

    /// The relative files that the solution tried to open, and did not find.
    pub fn missing_files(&self) -> &[String] {
        match self.accesses.first() {
            Some(Some(solution)) => &solution.missing,
            _ => &[],
        }
    }

    pub(super) fn refused_write(&self) -> Option<&Path> {
        self.observed().find_map(|accesses| accesses.refused.as_deref())
    }

    pub(super) fn was_disturbed(&self) -> bool {
        self.refused_write().is_none() && self.observed().any(|accesses| accesses.was_disturbed)
    }
}

impl<'a> Attempt<'a> {
    /// Accepted so far, with no process behind it.
    pub(super) fn clean(output: Bytes<'a>, usage: Usage) -> Self {
        Self {
            verdict: Verdict::Accepted,
            message: None,
            cause: None,
            usage,
            output,
            stderr: Vec::new(),
            difference: None,
            transcript: Vec::new(),
            judge_message: Vec::new(),
            parts: Vec::new(),
            wrong_parts: Vec::new(),
            earned: None,
            called: Called::default(),
            facts: Facts::default(),
        }
    }

    /// Accepted so far, from the solution's process.
    pub(super) fn of_run(output: Bytes<'a>, run: Finished) -> Self {
        let facts =
            Facts { accesses: vec![run.accesses], read_stdin: run.read_stdin, ..Facts::default() };
        Self { stderr: run.stderr, facts, ..Self::clean(output, run.usage) }
    }

    /// An attempt that was given up, perhaps after a process had run.
    pub fn ended(verdict: Verdict, message: impl Into<String>) -> Self {
        let mut attempt = Self::unstarted(verdict, message);
        attempt.facts.accesses.push(None);
        attempt
    }

    /// An attempt for which no process was started.
    pub fn unstarted(verdict: Verdict, message: impl Into<String>) -> Self {
        Self::clean(Bytes::Borrowed(b""), Usage::default()).with(Some((verdict, message.into())))
    }

    pub(super) fn not_run(error: io::Error) -> Self {
        Self::ended(Verdict::JudgeError, format!("cannot run the case: {}", text::cause(&error)))
    }

    /// `role` is `None` for the solution, whose failed build is its own fault.
    pub fn unbuilt(why: &NotReady, role: Option<&str>) -> Self {
        let (ending, log) = match why {
            NotReady::Judge(message) => return Self::unstarted(Verdict::JudgeError, message),
            NotReady::Build { ending, log } => (ending, log.clone()),
        };
        match role {
            None => Self {
                cause: first_error(&log),
                stderr: log,
                ..Self::unstarted(Verdict::CompileError, ending)
            },
            Some(role) => {
                let message = format!("the {role} did not build: {ending}");
                Self { stderr: log, ..Self::unstarted(Verdict::JudgeError, message) }
            }
        }
    }

    /// A copy that outlives the case's data.
    pub fn into_owned(self) -> Attempt<'static> {
        Attempt {
            output: Bytes::Owned(self.output[..self.output.len().min(OUTPUT_KEPT)].to_vec()),
            verdict: self.verdict,
            message: self.message,
            cause: self.cause,
            usage: self.usage,
            stderr: self.stderr,
            difference: self.difference,
            transcript: self.transcript,
            judge_message: self.judge_message,
            parts: self.parts,
            wrong_parts: self.wrong_parts,
            earned: self.earned,
            called: self.called,
            facts: self.facts,
        }
    }

    /// What it earned and what it could have earned, where its case has points of its own.
    pub(super) fn points(&self, worth: Option<Worth>) -> (Option<f64>, Option<f64>) {
        match (worth, &self.earned) {
            (Some(Worth::Together(_)), _) | (None, None) => (None, None),
            (_, Some(earned)) => (Some(earned.points), earned.max),
            (Some(worth), None) if self.verdict == Verdict::Accepted => {
                (Some(worth.if_accepted()), worth.max())
            }
            (Some(worth), None) => (Some(0.0), worth.max()),
        }
    }

    /// Call this once every helper has had its say. Fewer than the full points are WA, and a
    /// failure earns nothing.
    pub(super) fn settled(mut self) -> Self {
        if self.verdict != Verdict::Accepted {
            self.earned = None;
        }
        match self.earned.as_ref().and_then(|earned| earned.shortfall.clone()) {
            Some(message) => self.with(Some((Verdict::WrongAnswer, message))),
            None => self,
        }
    }

    pub fn part(&self, part: &Part) -> Option<&[u8]> {
        let (_, bytes) = self.parts.iter().find(|(given, _)| given == part)?;
        Some(bytes)
    }

    pub(super) fn with(self, fault: Option<Fault>) -> Self {
        match fault {
            Some((verdict, message)) => Self { verdict, message: Some(message), ..self },
            None => self,
        }
    }

    /// JE in place of whatever the verdict was, which then earns and shows nothing.
    pub(super) fn blamed_on_the_judge(self, message: String) -> Self {
        let cause = Some(message.clone());
        let cleared =
            Self { cause, difference: None, earned: None, wrong_parts: Vec::new(), ..self };
        cleared.with(Some((Verdict::JudgeError, message)))
    }

    /// WA if there is a difference.
    pub(super) fn differing(self, difference: Option<Difference>) -> Self {
        let Some(difference) = difference else { return self };
        let fault = (Verdict::WrongAnswer, difference.message.clone());
        Self { difference: Some(difference), ..self }.with(Some(fault))
    }
}

/// A compiler's first complaint, without its place. It only groups failures in reports.
fn first_error(log: &[u8]) -> Option<String> {
    // A linker's complaints come before the compiler's line, which is the same for them all.
    let signs = ["error:", "error[", "undefined reference to", "multiple definition of"];
    for line in String::from_utf8_lossy(log).lines() {
        if let Some(start) = signs.iter().find_map(|sign| line.find(sign)) {
            return Some(text::preview(&line.as_bytes()[start..], 200));
        }
    }
    None
}
