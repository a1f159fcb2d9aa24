//! Says what `run` will still complain of, or leave out, once the draft is written.

use std::collections::BTreeSet;

use super::bench::Scorecard;
use super::survey::{Problem, Survey};
use crate::text::{count, cut};

const MOST_NAMED: usize = 3;

/// `halves` is the number of cases that are JE for want of an input or an answer.
pub fn of(survey: &Survey, scorecard: &Scorecard, halves: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut solutions = BTreeSet::new();
    let mut failures = scorecard.failures().filter(|result| solutions.insert(&result.solution));
    for result in failures.by_ref().take(MOST_NAMED) {
        let hint = result.detail.as_ref().and_then(|detail| detail.hint.as_ref());
        let why = hint.or(result.cause.as_ref()).or(result.message.as_ref());
        let why = cut(why.map(String::as_str).unwrap_or(result.verdict.meaning()), 120);
        let (verdict, name) = (result.verdict, result.full_name());
        lines.push(format!("{verdict} {name} ({}): {why}", result.solution));
    }
    let more = failures.count();
    if more > 0 {
        lines.push(format!("{} failed too", count(more, "other solution")));
    }

    let unsettled: Vec<Problem> =
        survey.problems().filter(|problem| problem.standing.unsettled.is_some()).collect();
    if let Some(first) = unsettled.first() {
        let why = first.standing.unsettled.as_deref().unwrap_or_default();
        let suites = count(unsettled.len(), "suite");
        lines.push(format!("{suites} cannot be judged yet, such as {}: {why}", first.suite.name));
    }
    if halves > 0 {
        lines.push(format!(
            "{} with no answer or no input; `pairs` says which files go together, and `skip_incomplete: cases` skips the rest",
            count(halves, "case")
        ));
    }
    let unsolved = survey.problems().filter(|it| it.standing.is_unsolved && !it.has_solution());
    let unsolved = unsolved.count();
    if unsolved > 0 {
        lines.push(format!("{} with no solution will be skipped", count(unsolved, "suite")));
    }
    let errors = &survey.catalog.errors;
    lines.extend(errors.iter().take(MOST_NAMED).map(ToString::to_string));
    if errors.len() > MOST_NAMED {
        lines.push(format!("{} like those", count(errors.len() - MOST_NAMED, "more error")));
    }
    lines
}
