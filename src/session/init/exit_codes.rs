//! Proposes `allow_exit` for programs that answer bad input as the case expects, and then exit with 1.
//!
//! On an online judge that is a runtime error, and `init` must not hide one. So it must be the habit
//! of the repository, and a solution must tell good input from bad by exiting with 0 on some.

use std::collections::{BTreeSet, HashSet};

use super::bench::{Bench, Halt};
use super::draft::Line;
use super::search::{Experiment, Search};
use crate::model::verdict::Verdict;
use crate::record::result::Remedy;
use crate::text::yaml_numbers;

pub fn improve(search: &Search, bench: &Bench, base: Experiment) -> Result<Experiment, Halt> {
    let mut ending_with_0 = HashSet::new();
    for result in &base.scorecard.0 {
        if matches!(result.verdict, Verdict::Accepted | Verdict::WrongAnswer) {
            ending_with_0.insert(&*result.solution);
        }
    }
    let (mut codes, mut exiting) = (BTreeSet::new(), HashSet::new());
    for failure in base.scorecard.failures().filter(|it| ending_with_0.contains(&*it.solution)) {
        if let [Remedy::ExitCode(code)] = failure.facts.remedies[..] {
            codes.insert(code);
            exiting.insert(&*failure.solution);
        }
    }
    let is_a_habit = !exiting.is_empty() && 3 * exiting.len() >= ending_with_0.len();
    if !is_a_habit || search.is_set(&base.draft, "allow_exit") {
        return Ok(base);
    }
    let comment = "On some cases the solutions print what is expected, and then exit with another code than 0.";
    // Whoever has a code for each kind of bad input has more of them than a sample shows.
    let value = if codes.len() > 2 { "any".into() } else { yaml_numbers(codes) };
    let line = Line::new("allow_exit", value, comment);
    let experiment = search.variation(bench, &base, [line])?;
    if experiment.scorecard.improves_on(&base.scorecard) { Ok(experiment) } else { Ok(base) }
}
