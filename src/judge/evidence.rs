//! What the record keeps of a failure: excerpts of the streams, the diff, and a line to rerun it.

use super::{Attempt, CaseData, Judged, ResultMaker, hint};
use crate::model::case::Part;
use crate::model::program::{HOST_FUNCTION, Origin};
use crate::model::verdict::Verdict;
use crate::plan::Job;
use crate::record::detail::{Detail, excerpt};
use crate::record::streams::Stream;
use crate::text::{self, shell_line};

const DIALOGUE_LINES: usize = 12;

/// The parts of this run's command line that a rerun of one case needs too.
#[derive(Debug, Clone, Default)]
pub struct Rerun {
    /// How the user started katajudge.
    pub program: String,
    pub settings: Vec<String>,
    /// The `-s` flags, or `--` and the command.
    pub solutions: Vec<String>,
}

impl ResultMaker<'_> {
    pub(super) fn detail(&self, judged: Judged, attempt: &Attempt) -> Detail {
        let job = judged.job;
        let mut detail = Detail::default();
        let stderr;
        if self.aliases_of(job).is_empty() {
            stderr = self.without_root(&attempt.stderr);
            detail.rerun = self.rerun.map(|rerun| self.rerun_line(rerun, job));
        } else {
            // The copy is gone after the run, so no line can run it again.
            let named = self.with_aliases(job, &String::from_utf8_lossy(&attempt.stderr));
            stderr = self.without_root(named.as_bytes());
        }
        if attempt.verdict == Verdict::CompileError {
            // A compiler's first error is the one to read.
            detail.set_stderr(&stderr, 20, 2);
            return detail;
        }
        // A traceback's last lines are the ones to read.
        detail.set_stderr(&stderr, 3, 12);
        detail.set_input(judged.data.and_then(|data| data.input.as_deref()).unwrap_or_default());
        if let Some(description) = &job.case.description {
            detail.description = Some(text::preview(description.as_bytes(), 300));
        }
        if let Some(difference) = &attempt.difference {
            detail.diff = difference.diff.clone();
        } else if attempt.verdict != Verdict::OutputLimit {
            detail.output = excerpt(&attempt.output, 4, 0);
        }
        // Only the commands that give a line to rerun also write reports.
        if self.rerun.is_some()
            && !job.case.is_hidden()
            && let Some(data) = judged.data
        {
            detail.streams = streams(judged.job, data, attempt);
        }
        detail.dialogue = last_lines(&attempt.transcript);
        detail.hint = hint::for_failure(judged, attempt, self.is_sandboxed);
        detail
    }

    fn rerun_line(&self, rerun: &Rerun, job: &Job) -> String {
        let mut words = vec![rerun.program.clone(), "run".into()];
        words.extend([self.project.typed(&job.case.file), "-k".into(), job.full_name()]);
        words.extend(rerun.settings.iter().cloned());

        let is_one_of_several = job.solution.has_rivals || !rerun.solutions.is_empty();
        match &job.solution.origin {
            Some(Origin::Path(path)) if is_one_of_several => {
                words.extend(["-s".into(), self.project.typed(path)]);
            }
            Some(Origin::Builtin(name)) if is_one_of_several && name != HOST_FUNCTION => {
                words.extend(["-s".into(), job.solution.name.to_string()]);
            }
            _ => words.extend(rerun.solutions.iter().cloned()),
        }
        shell_line(&words)
    }
}

fn streams(job: &Job, data: &CaseData, attempt: &Attempt) -> Vec<Stream> {
    let mut streams = Vec::new();
    if attempt.verdict == Verdict::JudgeError {
        return streams;
    }
    streams.extend(data.input.as_deref().map(|input| Stream::new("input", input)));
    let stdin = data.stdin.as_deref().filter(|stdin| !stdin.is_empty());
    streams.extend(stdin.map(|stdin| Stream::new("stdin", stdin)));
    streams.extend(data.expected_of(job).map(|expected| Stream::new("expected", expected)));
    streams.push(Stream::new("actual", &attempt.output));
    for part in &attempt.wrong_parts {
        let name = match part {
            Part::Stderr => "stderr",
            Part::File(name) => name,
            Part::Stdout | Part::ExitCode => continue,
        };
        streams.extend(data.wanted(part).map(|it| Stream::new(format!("expected {name}"), it)));
        streams.extend(attempt.part(part).map(|it| Stream::new(format!("actual {name}"), it)));
    }
    streams
}

fn last_lines(transcript: &[u8]) -> Vec<String> {
    let lines = transcript.split_inclusive(|&byte| byte == b'\n').rev().take(DIALOGUE_LINES);
    let mut lines: Vec<String> =
        lines.map(|line| text::preview(line.trim_ascii_end(), 160)).collect();
    lines.reverse();
    lines
}
