//! Holds a clean run to all that its case expects: the output, stderr and written files.

use super::{Attempt, Judge, Trial, Worker, call};
use crate::compare::{self, Difference};
use crate::model::case::Part;
use crate::model::verdict::Verdict;
use crate::text;

impl Judge<'_> {
    pub(super) fn assess<'a>(
        &self,
        worker: &mut Worker,
        trial: &Trial<'a>,
        run: Attempt<'a>,
    ) -> Attempt<'a> {
        if run.verdict != Verdict::Accepted || trial.raises().is_some() || trial.check().is_some() {
            return run.settled();
        }
        let is_compared =
            trial.programs.interactor.is_none() || trial.rules.compares_interactor_output;
        let attempt = match (trial.programs.checker, trial.expected) {
            (Some(checker), _) => {
                self.check(worker, trial, checker, run).unwrap_or_else(Attempt::not_run)
            }
            (None, Some(expected)) if is_compared => compare_output(trial, expected, run),
            (None, _) => run,
        };
        let mut attempt = attempt.settled();
        let has_output = attempt.difference.is_some() || !attempt.output.is_empty();
        if attempt.verdict == Verdict::WrongAnswer && has_output {
            attempt.wrong_parts.push(Part::Stdout);
        }
        compare_other_parts(trial, call::compare_arguments(trial, attempt))
    }
}

fn compare_output<'a>(trial: &Trial, expected: &[u8], run: Attempt<'a>) -> Attempt<'a> {
    let runs_as_program = trial.programs.solution.executable().is_some_and(|it| !it.is_call);
    let compare = if !trial.is_function {
        compare::outputs
    } else if runs_as_program {
        compare::printed_values
    } else if trial.has_several_calls() {
        compare::results_of_calls
    } else {
        compare::returned_values
    };
    let compare = |wanted: &[u8]| compare(wanted, &run.output, &trial.rules.comparison());
    let mut difference = compare(expected);
    // The program for a second part often began as that for the first, and prints both answers.
    let mut others = trial.also().iter().map(String::as_bytes).chain(trial.all_parts);
    if difference.is_some() && others.any(|other| compare(other).is_none()) {
        difference = None;
    }
    if difference.is_some() && trial.case.is_some_and(|(_, data)| data.case.has_unlisted_answers) {
        let message = format!(
            "cannot tell if {} is one of the other right answers; list those under `also`, or set \
             a `checker`",
            text::preview(run.output.trim_ascii(), 200)
        );
        return run.blamed_on_the_judge(message);
    }
    if let Some(difference) = &mut difference
        && run.called.hint.is_some()
    {
        difference.hint.clone_from(&run.called.hint);
    }
    run.differing(difference)
}

/// Compares stderr and the written files. The first part that is wrong gives the message.
fn compare_other_parts<'a>(trial: &Trial, mut attempt: Attempt<'a>) -> Attempt<'a> {
    let Some((_, data)) = trial.case else { return attempt };
    let stderr = data.stderr.iter().map(|bytes| (Part::Stderr, "stderr", bytes));
    let files = data.expected_files.iter();
    let files = files.map(|(name, bytes)| (Part::File((*name).into()), *name, bytes));
    for (part, name, expected) in stderr.chain(files) {
        let difference = match attempt.part(&part) {
            Some(actual) => compare::outputs(expected, actual, &trial.rules.comparison()),
            None => Some(Difference {
                message: "the file was not written".into(),
                hint: None,
                diff: Vec::new(),
            }),
        };
        let Some(mut difference) = difference else { continue };
        attempt.wrong_parts.push(part);
        let had_points = attempt.earned.take().is_some();
        if attempt.verdict == Verdict::Accepted || had_points {
            difference.message = format!("{name}: {}", difference.message);
            attempt = attempt.differing(Some(difference));
        }
    }
    attempt
}
