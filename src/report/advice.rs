//! Says once what many suites lacked in the same way, with the line that would give it to them.
//!
//! `view` calls this. It goes by the remedies in the record alone.

use std::collections::{BTreeSet, HashSet};

use crate::model::file_patterns::condense;
use crate::record::Record;
use crate::record::result::Remedy;
use crate::text::{count, yaml_numbers, yaml_value};

/// More names than this would make no line to paste.
const MOST_NAMES: usize = 4;

/// The suites with one kind of remedy, and the files that those name.
#[derive(Default)]
struct Kind<'r> {
    suites: HashSet<&'r str>,
    /// Each with the number of failures that name it.
    files: Vec<(&'r str, usize)>,
}

impl<'r> Kind<'r> {
    fn add(&mut self, suite: &'r str, file: &'r str) {
        self.suites.insert(suite);
        match self.files.iter_mut().find(|(known, _)| *known == file) {
            Some((_, failures)) => *failures += 1,
            None => self.files.push((file, 1)),
        }
    }

    fn commonest_files(&mut self) -> String {
        self.files.sort_by_key(|(_, failures)| std::cmp::Reverse(*failures));
        let mut names: Vec<String> = self.files.iter().map(|(name, _)| (*name).into()).collect();
        condense(&mut names);
        names.truncate(MOST_NAMES);
        yaml_value(&names)
    }

    fn subject(&self) -> String {
        format!("in {}, a solution", count(self.suites.len(), "suite"))
    }
}

pub fn lines(record: &Record) -> Vec<String> {
    // A student's program is held to the task as it is set.
    if record.grading.is_some() {
        return Vec::new();
    }
    let (mut inputs, mut outputs, mut paths) = (Kind::default(), Kind::default(), Kind::default());
    let (mut data, mut exits, mut codes) = (Kind::default(), Kind::default(), BTreeSet::new());
    for result in record.results.iter().filter(|result| result.fails_run()) {
        for remedy in &result.facts.remedies {
            match remedy {
                Remedy::InputFile(name) => inputs.add(&result.suite, name),
                Remedy::OutputFile(name) => outputs.add(&result.suite, name),
                Remedy::PathArgument => _ = paths.suites.insert(&result.suite),
                Remedy::DataFile(name) => data.add(&result.suite, name),
                Remedy::ExitCode(code) => {
                    exits.suites.insert(&result.suite);
                    codes.insert(code);
                }
            }
        }
    }
    let mut lines = Vec::new();
    let mut advise = |fact: String, line: String| {
        lines.push(format!("{fact}; put `{line}` in judge.yaml, or let `katajudge init` try it"));
    };
    if !inputs.suites.is_empty() {
        let line = format!("input_file: {}", inputs.commonest_files());
        advise(format!("{} looked for its input in a file", inputs.subject()), line);
    }
    if !outputs.suites.is_empty() {
        let line = format!("output_file: {}", outputs.commonest_files());
        advise(format!("{} wrote to a file", outputs.subject()), line);
    }
    if !data.suites.is_empty() {
        let line = format!("data_files: {}", data.commonest_files());
        advise(format!("{} missed a file of its problem's folder", data.subject()), line);
    }
    if !paths.suites.is_empty() {
        let fact = format!("{} never read stdin, and may want the input's path", paths.subject());
        advise(fact, "argv: ['{input}']".into());
    }
    if !exits.suites.is_empty() {
        let codes = yaml_numbers(codes.into_iter().copied());
        lines.push(format!(
            "{} printed the right output, but its exit code was not 0; if that is meant, put `allow_exit: {codes}` in judge.yaml",
            exits.subject()
        ));
    }
    lines
}
