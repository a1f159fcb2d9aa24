//! Proposes `data_files` for solutions that missed a file which lies in their problem's folder.

use std::collections::BTreeSet;

use super::bench::{Bench, Halt};
use super::draft::Line;
use super::search::{Experiment, Search};
use crate::model::glob::escape;
use crate::record::result::Remedy;
use crate::text::yaml_value;

/// One file may lead to the next, as when a program in an interpreter's tests loads another.
const MOST_ROUNDS: usize = 3;

pub fn improve(search: &Search, bench: &Bench, base: Experiment) -> Result<Experiment, Halt> {
    if search.is_set(&base.draft, "data_files") {
        return Ok(base);
    }
    let mut names = BTreeSet::new();
    let mut last: Option<Experiment> = None;
    for _ in 0..MOST_ROUNDS {
        let known = names.len();
        let failures = last.as_ref().unwrap_or(&base).scorecard.failures();
        for remedy in failures.flat_map(|result| &result.facts.remedies) {
            if let Remedy::DataFile(name) = remedy {
                names.insert(escape(name));
            }
        }
        if names.len() == known {
            break;
        }
        let comment = "The solutions open these files, which lie in their problem's folder.";
        let line = Line::new("data_files", yaml_value(&Vec::from_iter(&names)), comment);
        last = Some(search.variation(bench, &base, [line])?);
    }
    Ok(last.filter(|it| it.scorecard.improves_on(&base.scorecard)).unwrap_or(base))
}
