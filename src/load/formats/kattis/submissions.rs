//! The example solutions of a Kattis package, each with what the package demands of it. One that
//! cannot be judged so is listed too, with the reason.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::demands::{self, Clause, Glob, Rule};
use super::entries::visible_entries;
use super::manifest::Manifest;
use crate::files::paths::{self, file_name, find_entry};
use crate::language::{self, codes, source_text};
use crate::load::cascade::Cascade;
use crate::load::formats::fault::Fault;
use crate::load::gather::Gathered;
use crate::model::case::{Lack, Obstacle, Suite};
use crate::model::demand::{Demand, Margin, PlacedDemand, Ruling};
use crate::model::error::Error;
use crate::model::package::{Start, Submission};
use crate::model::program::{ProgramRef, SolutionRef};
use crate::model::settings::Rules;
use crate::model::verdict::{Expectation, Goal, Verdict};
use crate::text::names::is_among;
use crate::text::quoted;

const PARTIAL_FOLDER: &str = "partially_accepted";

/// Who has set the time limit, which decides whether the package's margins are checked.
#[derive(Clone, Copy, PartialEq)]
pub enum TimeLimit {
    OfPackage,
    OfUser,
    Unstated,
}

pub struct Reader<'a> {
    pub cascade: &'a Cascade<'a>,
    pub folder: &'a Path,
    pub manifest: &'a Manifest,
    /// With its cases and groups.
    pub suite: &'a Suite,
    pub rules: &'a Rules,
    pub time_limit: TimeLimit,
}

pub struct Found {
    pub path: PathBuf,
    pub solution: SolutionRef,
    pub submission: Submission,
}

impl Reader<'_> {
    pub fn find(&self, out: &mut Gathered) -> Result<Vec<Found>, Error> {
        let Some(top) = find_entry(self.folder, "submissions") else { return Ok(Vec::new()) };
        let project = self.cascade.project;
        let rules = demands::read(project, &top, self.manifest.is_past_legacy)?;
        let layer = self.cascade.layer(self.folder);
        let mut found = Vec::new();
        let mut matched = BTreeSet::new();
        for folder in visible_entries(&top).into_iter().filter(|entry| entry.is_dir()) {
            let folder_name = file_name(&folder);
            let is_partial = folder_name == PARTIAL_FOLDER && self.manifest.is("scoring");
            for path in visible_entries(&folder) {
                let names = [folder_name.to_string(), folder_name.to_lowercase()]
                    .map(|folder| format!("{folder}/{}", file_name(&path)));
                let applies = |rule: &&Rule| names.iter().any(|it| rule.submissions.covers(it));
                let own: Vec<&Rule> = rules.iter().filter(applies).collect();
                matched.extend(own.iter().map(|rule| &rule.submissions.text));
                let is_document = is_among(&["md", "txt"], &paths::extension(&path))
                    && !own.iter().any(|rule| names.contains(&rule.submissions.text));
                if is_document || Cascade::is_ignored(&layer, &path) {
                    continue;
                }
                if is_among(&["disabled", "template"], &paths::extension(&path)) {
                    out.pass_over(&path, "its name switches it off, as in BAPCtools", false);
                    continue;
                }
                if own.is_empty() && !is_partial {
                    let name = project.name(&path);
                    let note = format!("{name}: skipped, since no rule says what it should get");
                    out.note(self.folder, note);
                    continue;
                }
                found.push(self.submission(path, &own, is_partial));
            }
        }
        for rule in rules.iter().filter(|rule| rule.is_written) {
            if !matched.contains(&rule.submissions.text) {
                let (name, glob) = (project.name(&top), quoted(rule.submissions.text.as_bytes()));
                let note = format!("{name}: {glob} in submissions.yaml matches no submission");
                out.note(self.folder, note);
            }
        }
        Ok(found)
    }

    fn submission(&self, path: PathBuf, rules: &[&Rule], is_partial: bool) -> Found {
        let stated = |part: fn(&Start) -> &Option<String>| {
            rules.iter().rev().find_map(|rule| part(&rule.start).clone())
        };
        let start = Start {
            language: stated(|start| &start.language).or_else(|| self.unusual_language(&path)),
            entrypoint: stated(|start| &start.entrypoint),
        };
        let (demands, obstacle) = match self.demands(rules) {
            Ok(demands) => (demands, self.lacking_language(&path, &start)),
            Err(fault) => (Vec::new(), Some(fault.into())),
        };
        let expect = expectation(rules, is_partial);
        Found {
            solution: SolutionRef { program: ProgramRef::file(&path), expect },
            submission: Submission { start, demands: demands.into(), obstacle },
            path,
        }
    }

    /// The language, where the format reads a file's extension otherwise than katajudge does.
    fn unusual_language(&self, submission: &Path) -> Option<String> {
        let is_python2 = |file: &Path| {
            let text = source_text::read(file).unwrap_or_default();
            text.lines().next().is_some_and(|it| it.starts_with("#!") && it.contains("python2"))
        };
        paths::files_below(submission, |_| true).find_map(|file| {
            let code = match &*paths::extension(&file) {
                "pl" => "prolog",
                "pm" => "perl",
                "py" if !self.manifest.is_past_legacy && is_python2(&file) => "python2",
                _ => return None,
            };
            Some(code.into())
        })
    }

    fn lacking_language(&self, path: &Path, start: &Start) -> Option<Obstacle> {
        let code = start.language.as_deref()?;
        let Some(&extension) = codes::extensions(code).first() else {
            let code = quoted(code.as_bytes());
            return Some(Obstacle::Fault(format!(
                "submissions.yaml names the unknown language {code}; use a code such as cpp or python3"
            )));
        };
        // katajudge itself takes `.pl` for Perl.
        let is_built_in =
            code != "prolog" && language::of_file(&path.with_extension(extension)).is_some();
        let is_old_python = code == "python2";
        if is_built_in
            || self.rules.languages.contains_key(extension)
            || (is_old_python && self.rules.python2)
        {
            return None;
        }
        let name = self.cascade.project.name(path);
        let remedy = if is_old_python {
            "put `python2: true`".into()
        } else {
            format!("add `{extension}` under `languages`")
        };
        let reason = format!("{name} is in {code}, which is not set up; {remedy} in judge.yaml");
        Some(Obstacle::Incomplete(Lack::Solution, Some(reason)))
    }

    fn demands(&self, rules: &[&Rule]) -> Result<Vec<PlacedDemand>, Fault> {
        let mut demands = Vec::new();
        for rule in rules {
            let on_some = rule.on_some_cases.iter().map(|(glob, clause)| (Some(glob), clause));
            for (glob, clause) in [(None, &rule.on_all_cases)].into_iter().chain(on_some) {
                if !clause.is_empty() {
                    demands.push(self.demand(glob, clause)?);
                    demands.extend(self.scores(glob, clause)?);
                }
            }
        }
        // Cases that no rule covers may get any verdict.
        if !demands.is_empty() && demands.iter().all(|placed| placed.cases.is_some()) {
            demands.push(self.demand(None, &Clause::default())?);
        }
        Ok(demands)
    }

    fn demand(&self, glob: Option<&Glob>, clause: &Clause) -> Result<PlacedDemand, Fault> {
        let mut cases = None;
        if let Some(glob) = glob {
            let names = self.suite.cases.iter().map(|case| &case.name);
            let names: BTreeSet<String> = names.filter(|it| glob.covers(it)).cloned().collect();
            if names.is_empty() && clause.needs_a_case() {
                let glob = quoted(glob.text.as_bytes());
                return Err(Fault(format!(
                    "{glob} in submissions.yaml matches no case; correct it"
                )));
            }
            cases = Some(Arc::new(names));
        }
        let has_validator = self.suite.cases.iter().any(|case| case.rules.is_protocol_stated);
        if clause.message.is_some() && !has_validator {
            return Err(Fault(
                "submissions.yaml demands a `message`, and the default validator's words differ from tool to tool; remove the demand".into(),
            ));
        }
        let demand = Demand {
            cases: glob.map(|glob| glob.text.clone()),
            permitted: clause.permitted.clone(),
            required: clause.required.clone(),
            score: None,
            message: clause.message.clone(),
            margin: self.margin(clause),
        };
        Ok(PlacedDemand { demand, cases, sets_time_limit: clause.bounds_time_limit_from_below() })
    }

    /// Only the current format makes an error of a margin that is too small.
    fn margin(&self, clause: &Clause) -> Option<Margin> {
        let limits = &self.manifest.limits;
        if !self.manifest.is_past_legacy || self.time_limit == TimeLimit::OfUser {
            None
        } else if clause.bounds_time_limit_from_above() {
            Some(Margin::Above(limits.time_limit_to_tle))
        } else if clause.bounds_time_limit_from_below() && self.time_limit == TimeLimit::OfPackage {
            Some(Margin::Below(limits.time_formula.multiplier))
        } else {
            None
        }
    }

    /// One demand for each group that the glob names.
    fn scores(&self, glob: Option<&Glob>, clause: &Clause) -> Result<Vec<PlacedDemand>, Fault> {
        let Some(score) = clause.score else { return Ok(Vec::new()) };
        let Some(groups) = &self.suite.groups else {
            return Err(Fault(
                "submissions.yaml demands a `score`, and the package's own points are not in use; name the solutions to judge with -s".into(),
            ));
        };
        let of_group = |name: Option<&str>| PlacedDemand {
            demand: Demand { cases: name.map(Into::into), score: Some(score), ..Demand::default() },
            cases: None,
            sets_time_limit: false,
        };
        let Some(glob) = glob else { return Ok(vec![of_group(None)]) };
        let named = groups.iter().map(|group| &*group.name).filter(|name| glob.names(name));
        // The score of `secret` is that of the whole submission.
        let demands: Vec<_> =
            named.map(|name| of_group(if name == "secret" { None } else { Some(name) })).collect();
        if demands.is_empty() {
            let glob = quoted(glob.text.as_bytes());
            return Err(Fault(format!(
                "submissions.yaml demands a `score` of {glob}, which is no group; correct it"
            )));
        }
        Ok(demands)
    }
}

/// What lists and reports say of the submission. Its demands decide.
fn expectation(rules: &[&Rule], is_partial: bool) -> Option<Expectation> {
    let states_outcome = |rule: &&Rule| rule.is_written && !rule.on_all_cases.is_empty();
    let must_get = |verdict| Some(Expectation::Verdict { verdict, kattis_rules: true });
    let folder = rules.first().map_or("", |rule| &rule.submissions.text);
    let only_passes = |rule: &&Rule| rule.on_all_cases.permitted.as_deref() == Some(&[Ruling::Ac]);
    match folder {
        _ if rules.iter().any(only_passes) => None,
        _ if rules.iter().any(states_outcome) => Some(Expectation::Goal(Goal::AsDemanded)),
        _ if is_partial => Some(Expectation::Goal(Goal::PartialScore)),
        "wrong_answer" => must_get(Verdict::WrongAnswer),
        "time_limit_exceeded" => must_get(Verdict::TimeLimit),
        "run_time_error" => must_get(Verdict::RuntimeError),
        "rejected" => Some(Expectation::Goal(Goal::AnyFailure)),
        "brute_force" => Some(Expectation::Goal(Goal::TimeLimitOrCrash)),
        _ => Some(Expectation::Goal(Goal::AsDemanded)),
    }
}
