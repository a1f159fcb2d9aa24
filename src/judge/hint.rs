//! Advice on a failure that may come from how the solution was run. It never changes a verdict.
//!
//! It goes by what the system saw the solution do, and never by its source, so it is the same in
//! every language. A hint tells of one failure. A [`Remedy`] is worded so that many suites share
//! it, for reports to say once and for `init` to try.

use std::path::Path;

use super::{Attempt, Judged};
use crate::build::Build;
use crate::compare;
use crate::files::paths::{extension, file_name};
use crate::load::data_files;
use crate::load::markers::has_marker;
use crate::model::case::Content;
use crate::model::file_names::{Naming, parse_name};
use crate::model::units::HIGHEST_OWN_EXIT_CODE;
use crate::model::verdict::Verdict;
use crate::record::result::Remedy;
use crate::text::names::is_among;
use crate::text::quoted;

const REFUSALS: [&str; 3] = ["Permission denied", "permission denied", "not permitted"];
/// What Python 3 says of a source for Python 2.
const SIGNS_OF_PYTHON_2: [&str; 3] = [
    "Missing parentheses in call to 'print'",
    "name 'raw_input' is not defined",
    "name 'xrange' is not defined",
];
/// Runtimes look for optional files of their own, such as `pyvenv.cfg`, and those have other endings.
const INPUT_EXTENSIONS: [&str; 9] = ["", "txt", "in", "inp", "input", "dat", "data", "csv", "text"];
/// A program that fails with one of these did not fail for want of an argument.
const OTHER_FAILURES: &[&str] = &[
    "SyntaxError",
    "IndentationError",
    "TabError",
    "ImportError",
    "ModuleNotFoundError",
    "Cannot find module",
    "Cannot find package",
    "LoadError",
    "NoClassDefFoundError",
    "NameError",
    "RecursionError",
    "StackOverflowError",
    "MemoryError",
];

pub fn for_failure(judged: Judged, attempt: &Attempt, is_sandboxed: bool) -> Option<String> {
    let (case, verdict) = (judged.job.case, attempt.verdict);
    let said = |sign: &&str| memchr::memmem::find(&attempt.stderr, sign.as_bytes()).is_some();
    if verdict == Verdict::RuntimeError && is_sandboxed && REFUSALS.iter().any(said) {
        return Some("--sandbox may have refused it a file or a system call".into());
    }
    let cause = attempt.cause.as_deref().unwrap_or_default();
    if SIGNS_OF_PYTHON_2.iter().any(|sign| cause.contains(sign)) {
        return Some("this is Python 2, which needs `python2: true` in judge.yaml".into());
    }
    let has_waited = verdict == Verdict::TimeLimit && attempt.usage.cpu < case.rules.time_limit;
    if has_waited && case.rules.interactor.is_some() {
        return Some("both sides were waiting; flush the output after each line".into());
    }
    let printed_nothing = verdict == Verdict::WrongAnswer && attempt.output.is_empty();
    if printed_nothing && case.is_function && is_a_program(judged) {
        let hint =
            "it ran as a program, which reads the arguments as JSON and prints the result as JSON";
        return Some(hint.into());
    }
    if let Some(file) = missing_input(judged, attempt) {
        let file = quoted(file.as_bytes());
        return Some(format!("it never read its input, and could not find {file}"));
    }
    if let Some(file) = missing_data(judged, attempt) {
        return Some(format!("it could not find {}", quoted(file.as_bytes())));
    }
    if let Some(file) = written_output(judged, attempt) {
        return Some(format!("it wrote {}, which is not compared", quoted(file.as_bytes())));
    }
    if (printed_nothing || verdict == Verdict::RuntimeError) && may_take_a_path(judged, attempt) {
        return Some("it never read stdin".into());
    }
    attempt.difference.as_ref()?.hint.clone()
}

/// The settings that would give the solution what it seems to have lacked.
pub fn remedies(judged: Judged, attempt: &Attempt) -> Vec<Remedy> {
    let naming = Naming { problem: &judged.job.suite.short_name, case: &judged.job.case.name };
    if let Some(code) = exit_after_right_output(judged, attempt) {
        return vec![Remedy::ExitCode(code)];
    }
    let mut remedies = Vec::new();
    if let Some(file) = missing_input(judged, attempt) {
        remedies.push(Remedy::InputFile(naming.generalise(&file)));
    } else if may_take_a_path(judged, attempt) {
        remedies.push(Remedy::PathArgument);
    }
    if let Some(file) = written_output(judged, attempt) {
        remedies.push(Remedy::OutputFile(naming.generalise(&file)));
    }
    remedies.extend(missing_data(judged, attempt).map(Remedy::DataFile));
    remedies
}

/// Failures with the same remedy for a file are one finding, whatever each runtime said.
pub fn shared_cause(remedies: &[Remedy]) -> Option<String> {
    remedies.iter().find_map(|remedy| match remedy {
        Remedy::InputFile(name) => Some(format!("could not find {name}")),
        Remedy::OutputFile(name) => Some(format!("wrote {name}")),
        Remedy::PathArgument | Remedy::DataFile(_) | Remedy::ExitCode(_) => None,
    })
}

fn is_a_program(judged: Judged) -> bool {
    judged.build.and_then(Build::executable).is_some_and(|program| !program.is_call)
}

/// Whether a program failed on a case that says nothing of how it is to be run.
fn is_plain_failure(judged: Judged, attempt: &Attempt) -> bool {
    let case = judged.job.case;
    let is_own_fault = Verdict::FAULTS.contains(&attempt.verdict);
    is_own_fault
        && is_a_program(judged)
        && case.command.is_none()
        && case.rules.interactor.is_none()
}

/// Programs for a course often print a complaint about bad input, as the case expects, and exit with 1.
fn exit_after_right_output(judged: Judged, attempt: &Attempt) -> Option<i32> {
    let case = judged.job.case;
    let code = attempt.facts.own_exit_code.filter(|code| *code <= HIGHEST_OWN_EXIT_CODE)?;
    let states_a_code = case.command.as_ref().is_some_and(|command| command.exit_code.is_some());
    if attempt.verdict != Verdict::RuntimeError || states_a_code || attempt.output.is_empty() {
        return None;
    }
    let expected = judged.data?.expected_of(judged.job)?;
    match compare::outputs(expected, &attempt.output, &case.rules.comparison()) {
        Some(_) => None,
        None => Some(code),
    }
}

/// The file that it looked for in place of the input that it was given.
fn missing_input(judged: Judged, attempt: &Attempt) -> Option<String> {
    if !is_plain_failure(judged, attempt) || attempt.facts.read_input == Some(true) {
        return None;
    }
    let own_name = judged.job.case.input.as_ref().and_then(Content::path).map(file_name);
    let may_be_input = |name: &String| {
        let (path, last) = (Path::new(name), file_name(Path::new(name)));
        // Python looks for the source of `<stdin>` or `<string>` to print a traceback.
        let is_special = last.starts_with(['.', '<']);
        Some(&last) == own_name.as_ref()
            || (!is_special && is_among(&INPUT_EXTENSIONS, &extension(path)))
    };
    let missing = attempt.facts.missing_files().iter();
    missing.filter_map(|name| parse_name(name).ok()).find(may_be_input)
}

/// A file that it looked for in its scratch folder, and would have found in its problem's.
fn missing_data(judged: Judged, attempt: &Attempt) -> Option<String> {
    let (suite, case) = (judged.job.suite, judged.job.case);
    if !Verdict::FAULTS.contains(&attempt.verdict) || !is_a_program(judged) {
        return None;
    }
    let is_data = |name: &String| {
        let may_be_its_input = attempt.facts.read_input != Some(true) && has_marker(name.as_ref());
        let homes = data_files::homes(&suite.folder, case);
        !name.starts_with('.')
            && !may_be_its_input
            && homes.iter().any(|home| data_files::may_be_given(&home.join(name), case))
    };
    let missing = attempt.facts.missing_files().iter();
    missing.filter_map(|name| parse_name(name).ok()).find(is_data)
}

/// The file that it seems to have written its answer to.
fn written_output(judged: Judged, attempt: &Attempt) -> Option<String> {
    if !is_plain_failure(judged, attempt) {
        return None;
    }
    let says_output = |name: &&String| {
        let name = name.to_lowercase();
        ["out", "ans", "res"].iter().any(|word| name.contains(word))
    };
    let written = &attempt.facts.written_files;
    let mut file = written.iter().find(says_output);
    // Beside a printed answer, a file of any other name is more likely a log.
    if file.is_none() && attempt.output.is_empty() && attempt.verdict == Verdict::WrongAnswer {
        file = written.first();
    }
    parse_name(file?).ok()
}

fn may_take_a_path(judged: Judged, attempt: &Attempt) -> bool {
    let Some(program) = judged.build.and_then(Build::executable) else { return false };
    let has_arguments = program.line.mentions("{input}") || !judged.job.case.rules.argv.is_empty();
    let cause = attempt.cause.as_deref().unwrap_or_default();
    is_plain_failure(judged, attempt)
        && matches!(attempt.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
        && attempt.facts.read_input == Some(false)
        && !has_arguments
        && !OTHER_FAILURES.iter().any(|sign| cause.contains(sign))
}
