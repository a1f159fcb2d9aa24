//! The case that made-up inputs are modelled on. It gives them their rules and their solution.

use std::path::Path;

use crate::files::project::Project;
use crate::load::{self, folders};
use crate::model::case::{Case, CommandCase, Content, Format, Suite};
use crate::model::error::Error;
use crate::model::settings::Settings;

/// Whether it has only an input or `args`, as a made-up case does.
fn is_plain(case: &Case) -> bool {
    let has_only_streams = case.command.as_ref().is_none_or(|command| {
        // So a case is saved whose answer is not known.
        **command == CommandCase { exit_code: Some(0), ..CommandCase::default() }
    });
    has_only_streams && case.call.as_ref().is_none_or(|call| call.sequence.is_empty())
}

/// A suite of one empty case, with the rules that most of the real cases have.
pub fn stand_in_suite(
    project: &Project,
    path: &Path,
    suites: &[Suite],
    flags: &Settings,
) -> Result<Suite, Error> {
    let refuse = |message: &str| Err(Error::in_file(project.typed(path), message));
    let is_other_problem = |suite: &Suite| {
        suite.folder != suites[0].folder || (suite.shares_folder && suite.name != suites[0].name)
    };
    if suites.iter().any(is_other_problem) {
        return refuse("this folder holds several problems; name one of them, or one suite's file");
    }
    let (mut suite, mut case) = match most_usual(suites) {
        Some((_, case)) if !is_plain(case) && !case.rules.data_files.is_empty() => {
            return refuse(
                "a made-up input gets no `data_files`, so this problem cannot be stressed",
            );
        }
        Some((_, case)) if !is_plain(case) => {
            return refuse(
                "a generator gives only an input or `args`, and every case here has more; \
                 add a plain one",
            );
        }
        Some((suite, case)) => (Suite { cases: Vec::new(), ..suite.clone() }, case.clone()),
        None => without_cases(project, path, flags)?,
    };
    if let Some(description) = &case.rules.random
        && description.is_for_function() != case.is_function
    {
        return refuse(if case.is_function {
            "its cases call a function; in `random`, write `args` in place of `input`"
        } else {
            "its cases run a program; in `random`, write `input` in place of `args`"
        });
    }
    case.input = Some(Content::text(""));
    case.expected = Some(Content::text(""));
    (case.obstacle, case.call, case.command, case.check) = (None, None, None, None);
    suite.cases.push(case);
    Ok(suite)
}

/// The first of the longest row of cases with the same rules. A row that says more comes first.
fn most_usual(suites: &[Suite]) -> Option<(&Suite, &Case)> {
    let are_alike = |a: &Case, b: &Case| a.rules == b.rules && is_plain(a) == is_plain(b);
    let rows = suites.iter().flat_map(|it| it.cases.chunk_by(are_alike).map(move |row| (it, row)));
    let (suite, row) = rows.max_by_key(|(_, row)| {
        let (case, rules) = (&row[0], &row[0].rules);
        let has_inputs = rules.random.is_some() || rules.generator.is_some();
        // One that an earlier hunt saved without an answer may have turned the checker off.
        let has_answer = case.expected.is_some();
        (is_plain(case), has_inputs, rules.solution.is_some(), has_answer, row.len())
    })?;
    Some((suite, &row[0]))
}

fn without_cases(project: &Project, path: &Path, flags: &Settings) -> Result<(Suite, Case), Error> {
    let folder = folders::home_of_path(project, path);
    let rules = load::rules_of_folder(project, path, flags)?;
    let is_function = match &rules.random {
        Some(description) => description.is_for_function(),
        None => rules.function.is_some(),
    };
    let case = Case { is_function, ..Case::new(Format::Pair, path.into(), rules) };
    let (name, short_name) = (project.name(&folder), folders::short_name(&folder));
    Ok((Suite { name, short_name, folder, ..Suite::default() }, case))
}
