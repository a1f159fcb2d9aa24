//! Finds out how the solutions want to be run: with named files, with the input's path as an
//! argument, or with a folder of the repository to import from. It asks `dialects`, `data_files` and
//! `exit_codes` too.
//!
//! None of these settings changes what is expected or how it is compared, so none can make a wrong
//! answer pass. One is kept only if every case that passed before still does.

use std::collections::HashSet;

use super::bench::{Bench, Halt, Scorecard, job_of};
use super::draft::Line;
use super::search::{Experiment, Search};
use super::{data_files, dialects, exit_codes};
use crate::files::paths::file_name;
use crate::load::markers::has_marker;
use crate::model::file_names::STDOUT;
use crate::model::file_patterns::{condense, is_pattern};
use crate::model::verdict::Verdict;
use crate::record::CaseResult;
use crate::record::result::Remedy;
use crate::text::{yaml_list, yaml_value};

/// Tried where the system does not tell which file a solution missed.
const USUAL_INPUTS: [&str; 4] = ["input.txt", "{name}.in", "{case}.in", "in.txt"];
/// What may come before the path. One is tried if the program's complaint has that word.
const WORDS_BEFORE_A_PATH: [&str; 5] = ["run", "--input", "--file", "-i", "-f"];
const LIBRARY_FOLDERS: [&str; 5] = [".", "include", "lib", "library", "src"];
const SIGNS_OF_A_MISSING_IMPORT: [&str; 3] =
    ["ModuleNotFoundError", "No such file or directory", "file not found"];

/// The best that these settings make of `experiment`.
pub fn improve(search: &Search, bench: &Bench, experiment: Experiment) -> Result<Experiment, Halt> {
    let steps = Steps { search, bench };
    let experiment = dialects::improve(search, bench, experiment)?;
    let experiment = steps.with_library_folder(experiment)?;
    let experiment = steps.with_files(experiment)?;
    let passes = experiment.scorecard.passes();
    let mut experiment = steps.with_path_argument(experiment)?;
    if experiment.scorecard.passes() > passes {
        // Now that they get their input, some may turn out to write to a file.
        experiment = steps.with_files(experiment)?;
    }
    let experiment = data_files::improve(search, bench, experiment)?;
    exit_codes::improve(search, bench, experiment)
}

/// Whether it plainly failed for want of one of these settings.
pub fn asks_for_a_setting(bench: &Bench, failure: &CaseResult) -> bool {
    let is_for_a_file = |it: &Remedy| matches!(it, Remedy::InputFile(_) | Remedy::OutputFile(_));
    let names_a_file = failure.facts.remedies.iter().any(is_for_a_file);
    (names_a_file && asks_for_an_input(failure)) || dialects::may_explain(bench, failure)
}

struct Steps<'s> {
    search: &'s Search<'s>,
    bench: &'s Bench<'s>,
}

/// The names under `input_file` and `output_file`.
#[derive(Default, Clone, PartialEq)]
struct Files {
    inputs: Vec<String>,
    outputs: Vec<String>,
}

impl Files {
    /// Adds the names that these failures ask for.
    fn add<'r>(&mut self, failures: impl Iterator<Item = &'r CaseResult>) {
        for remedy in failures.flat_map(|result| &result.facts.remedies) {
            let (names, name) = match remedy {
                Remedy::InputFile(name) => (&mut self.inputs, name),
                Remedy::OutputFile(name) => (&mut self.outputs, name),
                _ => continue,
            };
            if !names.contains(name) {
                names.push(name.clone());
            }
        }
        condense(&mut self.inputs);
        condense(&mut self.outputs);
        // A file that a solution finds there already would count as its output.
        self.inputs.retain(|name| !self.outputs.contains(name));
    }
}

impl Steps<'_> {
    fn experiment(&self, base: &Experiment, lines: Vec<Line>) -> Result<Experiment, Halt> {
        self.search.variation(self.bench, base, lines)
    }

    fn with_files(&self, base: Experiment) -> Result<Experiment, Halt> {
        let known = Files {
            inputs: self.names_in(&base, "input_file"),
            outputs: self.names_in(&base, "output_file"),
        };
        let mut files = known.clone();
        files.add(base.scorecard.failures());
        if files == known {
            return self.with_usual_input(base);
        }
        let mut failures: Vec<CaseResult> = base.scorecard.failures().cloned().collect();
        let mut last =
            self.experiment(&base, self.lines(&known, &files, &failures, &base.scorecard))?;
        // A solution that has found its input goes on to write its output.
        let asked_first = files.clone();
        files.add(last.scorecard.failures());
        if files != asked_first {
            failures.extend(last.scorecard.failures().cloned());
            last =
                self.experiment(&base, self.lines(&known, &files, &failures, &base.scorecard))?;
        }

        // Only the names that did some good are kept.
        let passed = last.scorecard.passed_jobs();
        let has_answered: HashSet<_> =
            last.scorecard.failures().filter(|it| has_answered(it)).map(job_of).collect();
        failures.retain(|failure| {
            let job = job_of(failure);
            passed.contains(&job) || (has_answered.contains(&job) && asks_for_an_input(failure))
        });
        let mut useful = known.clone();
        useful.add(failures.iter());
        if useful == known {
            return Ok(base);
        }
        let lines = self.lines(&known, &useful, &failures, &base.scorecard);
        if base.draft.with(lines.clone()) != last.draft {
            last = self.experiment(&base, lines)?;
        }
        if last.scorecard.loses_nothing_of(&base.scorecard) { Ok(last) } else { Ok(base) }
    }

    fn with_usual_input(&self, base: Experiment) -> Result<Experiment, Halt> {
        let is_observed = crate::exec::can_observe();
        let is_set = self.search.is_set(&base.draft, "input_file");
        if is_observed || is_set || !base.scorecard.failures().any(ignored_its_input) {
            return Ok(base);
        }
        for name in USUAL_INPUTS {
            let experiment = self.experiment(&base, vec![input_line(&[name.into()])])?;
            if experiment.scorecard.failures().any(ignored_its_input)
                && experiment.scorecard.passes() == 0
            {
                continue;
            }
            let experiment = self.with_files(experiment)?;
            if experiment.scorecard.improves_on(&base.scorecard) {
                return Ok(experiment);
            }
        }
        Ok(base)
    }

    /// The names that the draft or the user's own file has under `key`.
    fn names_in(&self, base: &Experiment, key: &str) -> Vec<String> {
        let drafted: serde_yaml::Value =
            serde_yaml::from_str(&base.draft.text()).unwrap_or_default();
        let Some(value) = drafted.get(key).or(self.search.stated(key)) else { return Vec::new() };
        let items = value.as_sequence().map(Vec::as_slice).unwrap_or(std::slice::from_ref(value));
        items.iter().filter_map(|item| item.as_str()).map(String::from).collect()
    }

    /// `failures` are those that asked for the files, and `scorecard` has all solutions of the sample.
    fn lines(
        &self,
        known: &Files,
        files: &Files,
        failures: &[CaseResult],
        scorecard: &Scorecard,
    ) -> Vec<Line> {
        let mut lines = Vec::new();
        if files.inputs != known.inputs {
            lines.push(input_line(&files.inputs));
        }
        if files.outputs == known.outputs {
            return lines;
        }
        let writes_a_file = |result: &&CaseResult| {
            result.facts.remedies.iter().any(|remedy| matches!(remedy, Remedy::OutputFile(_)))
        };
        let writers: HashSet<_> =
            failures.iter().filter(writes_a_file).map(|it| (&it.suite, &it.solution)).collect();
        let all_write = scorecard.0.iter().all(|it| writers.contains(&(&it.suite, &it.solution)));
        let mut names = files.outputs.clone();
        names.retain(|name| name != STDOUT);
        let mut comment = "The solutions write their answer to this file.";
        if names.len() < files.outputs.len() || (known.outputs.is_empty() && !all_write) {
            names.push(STDOUT.into());
            comment = "The answer is the first of these files that a solution writes, or else what it prints.";
        } else if names.len() > 1 {
            comment = "The answer is the first of these files that a solution writes.";
        }
        lines.push(Line::new("output_file", yaml_value(&names), comment));
        lines
    }

    fn with_path_argument(&self, base: Experiment) -> Result<Experiment, Halt> {
        if self.search.is_set(&base.draft, "argv") {
            return Ok(base);
        }
        let complaints: Vec<&CaseResult> =
            base.scorecard.failures().filter(|it| ignored_its_input(it)).collect();
        // An interpreter without an argument may well read stdin, and prompt for each line.
        let passes_nothing = base.scorecard.passes() == 0 && !base.scorecard.started_nothing();
        if complaints.is_empty() && !passes_nothing {
            return Ok(base);
        }
        let deaf: HashSet<_> = complaints.iter().map(|result| job_of(result)).collect();
        let mut unproven = None;
        let mut forms = vec![vec!["{input}"]];
        let mut words: HashSet<String> = complaints.into_iter().flat_map(words_of).collect();
        let mut tried = 0;
        while let Some(form) = forms.get(tried) {
            let experiment = self.experiment(&base, vec![argv_line(form)])?;
            let writes_a_file = experiment.scorecard.failures().any(|result| {
                result.facts.read_input == Some(true) && !result.facts.remedies.is_empty()
            });
            let experiment = if writes_a_file { self.with_files(experiment)? } else { experiment };
            if experiment.scorecard.improves_on(&base.scorecard) {
                return Ok(experiment);
            }
            if !experiment.scorecard.passed_jobs().is_subset(&base.scorecard.passed_jobs()) {
                self.search.remark("some solutions take the input's path, and others fail when they get it; put `argv: ['{input}']` in a judge.yaml beside those that take it".into());
            }
            if tried == 0 {
                words.extend(experiment.scorecard.failures().flat_map(words_of));
                let named = WORDS_BEFORE_A_PATH.into_iter().filter(|word| words.contains(*word));
                forms.extend(named.map(|word| vec![word, "{input}"]));
            }
            // They fail all the same, but now for a fault of their own, such as their exit code.
            let has_read =
                |it: &&CaseResult| it.facts.read_input == Some(true) && deaf.contains(&job_of(it));
            let readers = experiment.scorecard.0.iter().filter(has_read).count();
            if unproven.is_none() && passes_nothing && 2 * readers > deaf.len() {
                unproven = Some(experiment);
            }
            tried += 1;
        }
        Ok(unproven.unwrap_or(base))
    }

    fn with_library_folder(&self, base: Experiment) -> Result<Experiment, Halt> {
        let misses_an_import = |result: &CaseResult| {
            let cause = result.cause.as_deref().unwrap_or_default();
            result.facts.remedies.is_empty()
                && SIGNS_OF_A_MISSING_IMPORT.iter().any(|sign| cause.contains(sign))
        };
        let missing = base.scorecard.failures().filter(|result| misses_an_import(result));
        let words: HashSet<String> = missing.flat_map(words_of_cause).collect();
        if self.search.is_set(&base.draft, "include") {
            return Ok(base);
        }
        let holds_one = |name: &&str| {
            let folder = self.bench.folder.join(name);
            let is_there = |word: &String| {
                folder.join(word).exists() || folder.join(format!("{word}.py")).exists()
            };
            words.iter().any(is_there)
        };
        let folders: Vec<&str> = LIBRARY_FOLDERS.into_iter().filter(holds_one).collect();
        if folders.is_empty() {
            return Ok(base);
        }
        let line = Line::new("include", yaml_list(&folders), "The solutions import from here.");
        let experiment = self.with_files(self.experiment(&base, vec![line])?)?;
        if experiment.scorecard.improves_on(&base.scorecard) { Ok(experiment) } else { Ok(base) }
    }
}

pub fn argv_line(words: &[&str]) -> Line {
    Line::new("argv", yaml_list(words), "The solutions take the path of the input as an argument.")
}

fn input_line(names: &[String]) -> Line {
    let comment = match names {
        [only] if is_pattern(only) => "Each solution reads its input from the file that it names.",
        [_] => "The solutions read their input from this file.",
        _ => "Each solution finds its input under all of these names, and on stdin.",
    };
    Line::new("input_file", yaml_value(names), comment)
}

fn ignored_its_input(result: &CaseResult) -> bool {
    let has_run = !matches!(result.verdict, Verdict::CompileError | Verdict::JudgeError);
    has_run && !result.facts.remedies.is_empty() && result.facts.read_input != Some(true)
}

/// It took the input and gave a wrong answer, so it now fails for a fault of its own.
fn has_answered(result: &CaseResult) -> bool {
    result.verdict == Verdict::WrongAnswer
        && result.facts.read_input == Some(true)
        && result.facts.remedies.is_empty()
}

/// Whether the file that it missed is plainly its input, and not its list of words, say.
fn asks_for_an_input(failure: &CaseResult) -> bool {
    failure.facts.remedies.iter().all(|remedy| match remedy {
        Remedy::InputFile(name) => {
            name.contains('{') || has_marker(file_name(name.as_ref()).as_ref().as_ref())
        }
        _ => true,
    })
}

/// The words of all that a failing program said.
fn words_of(result: &CaseResult) -> Vec<String> {
    let Some(detail) = &result.detail else { return Vec::new() };
    let lines = detail.stderr.iter().chain(&detail.output).chain(&result.message);
    let words = lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '-'));
    words.map(String::from).collect()
}

/// The words of a failure's cause, among which is the file or the module that it lacks.
fn words_of_cause(result: &CaseResult) -> Vec<String> {
    let words = result.cause.iter().flat_map(|cause| cause.split([' ', '\'', '"', ':']));
    words.filter(|word| word.starts_with(char::is_alphanumeric)).map(String::from).collect()
}
