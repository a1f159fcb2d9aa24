//! Finds out whether solutions are in another language than their extension says: Python 2 in a `.py`
//! file, or C++ in a `.c` file. Either setting is kept only if every case that passed still does.

use super::bench::{Bench, Halt};
use super::draft::Line;
use super::search::{Experiment, Search};
use crate::files::paths::extension;
use crate::language::is_python_2;
use crate::model::verdict::Verdict;
use crate::record::CaseResult;

const C_AS_CPP: &str = "{c: {build: 'g++ -O2 -o {binary} -x c++ {source}'}}";

pub fn improve(search: &Search, bench: &Bench, base: Experiment) -> Result<Experiment, Halt> {
    let experiment = with_python_2(search, bench, base)?;
    with_c_as_cpp(search, bench, experiment)
}

/// Whether one of these settings may be what it failed for.
pub fn may_explain(bench: &Bench, failure: &CaseResult) -> bool {
    is_in_python_2(bench, failure) || is_c_that_does_not_compile(failure)
}

fn is_in_python_2(bench: &Bench, result: &CaseResult) -> bool {
    is_python_2(&bench.project().root.join(&*result.solution))
}

fn is_c_that_does_not_compile(result: &CaseResult) -> bool {
    result.verdict == Verdict::CompileError && extension((*result.solution).as_ref()) == "c"
}

/// Where `python2` is not installed, the setting makes JE of what would be the solution's RE.
fn with_python_2(search: &Search, bench: &Bench, base: Experiment) -> Result<Experiment, Halt> {
    if search.is_set(&base.draft, "python2")
        || !base.scorecard.failures().any(|it| is_in_python_2(bench, it))
    {
        return Ok(base);
    }
    let comment = "Some solutions are written for Python 2. Only those are run with it.";
    let experiment = search.variation(bench, &base, [Line::new("python2", "true", comment)])?;
    if experiment.scorecard.loses_nothing_of(&base.scorecard) { Ok(experiment) } else { Ok(base) }
}

/// Some courses teach C, and compile it with `g++`.
fn with_c_as_cpp(search: &Search, bench: &Bench, base: Experiment) -> Result<Experiment, Halt> {
    if search.is_set(&base.draft, "languages")
        || !base.scorecard.failures().any(is_c_that_does_not_compile)
    {
        return Ok(base);
    }
    let comment = "Some of the .c files compile only as C++.";
    let experiment = search.variation(bench, &base, [Line::new("languages", C_AS_CPP, comment)])?;
    let errors = |it: &Experiment| {
        it.scorecard.failures().filter(|result| is_c_that_does_not_compile(result)).count()
    };
    let is_better = errors(&experiment) < errors(&base)
        && experiment.scorecard.loses_nothing_of(&base.scorecard);
    if is_better { Ok(experiment) } else { Ok(base) }
}
