//! Finds out by trying which source a case is for, where names do not tell, and proposes `solved_by`.
//!
//! To pick the source that passes would make any problem right that has one right attempt. So a
//! source that fails is left out only if there is a reason to think it is for another problem. If it
//! is a version of one that passes, it is named too, and otherwise the case stays undecided.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::bench::{Bench, Halt, Scorecard, job_of};
use super::draft::{Draft, Line};
use super::invocation;
use super::riddles::{self, Candidate, Riddle};
use super::sample::{MOST_SOLUTIONS, Sample, spread, telling_cases};
use super::search::{Experiment, Search};
use super::survey::Survey;
use crate::files::paths::{parent, stem};
use crate::load::sources::{MOST_OF_ONE_PROBLEM, is_contest_letter};
use crate::model::case::{Case, Suite};
use crate::model::verdict::Verdict;
use crate::plan::JobName;
use crate::text::names::alike;
use crate::text::{yaml_value, yaml_word};

const MOST_SOURCES: usize = 120;
const MOST_NUMBERED_CASES: usize = 10;
const MOST_NAMED_CASES: usize = 3;
const COMMENT: &str =
    "The sources that are for these cases, by their names or since one passed. Add any other.";

pub struct Matcher<'s> {
    pub search: &'s Search<'s>,
    pub bench: &'s Bench<'s>,
    pub files: &'s [PathBuf],
}

/// Some cases of a suite, and the sources that are to be judged on them.
struct Match<'s> {
    suite: &'s Suite,
    cases: Vec<&'s Case>,
    /// Whether those are all of the suite's whole cases.
    covers_suite: bool,
    sources: Vec<&'s Path>,
}

impl<'s> Match<'s> {
    fn new(riddle: &Riddle<'s>, cases: Vec<&'s Case>, sources: Vec<&'s Path>) -> Self {
        let covers_suite = cases.len() == riddle.whole_cases;
        Self { suite: riddle.suite, cases, covers_suite, sources }
    }
}

/// A riddle, and what came of its tries.
struct Tries<'r, 's> {
    riddle: &'r Riddle<'s>,
    cases: Vec<&'s Case>,
    /// For each candidate, the places in `cases` of those that it passed.
    passed: Vec<BTreeSet<usize>>,
}

impl Matcher<'_> {
    /// `base` with `solved_by` for the cases that could be settled. `survey` is that of its draft.
    pub fn settle(&self, mut base: Experiment, survey: &Survey) -> Result<Experiment, Halt> {
        if ["solution", "solved_by"].iter().any(|key| self.search.is_set(&base.draft, key)) {
            return Ok(base);
        }
        let mut riddles = riddles::of(survey, self.files, &self.bench.folder);
        let mut sources = 0;
        riddles.retain(|riddle| {
            let fits = sources + riddle.candidates.len() <= MOST_SOURCES;
            if fits {
                sources += riddle.candidates.len();
            }
            fits
        });
        if riddles.is_empty() {
            return Ok(base);
        }
        let mut tries: Vec<Tries> = riddles.iter().map(Tries::new).collect();
        let all: Vec<Match> = tries.iter().map(Tries::of_all_candidates).collect();
        let (line, sample) = (self.line(&all), self.sample(&all));
        let mut draft = base.draft.clone();
        let mut scorecard = self.try_all(&draft, &line, &sample)?;
        if let Some(better) = self.with_what_they_ask_for(&base, &line, &sample, &scorecard)? {
            draft = better;
            scorecard = self.try_all(&draft, &line, &sample)?;
        }

        let passed = scorecard.passed_jobs();
        let mut busy = survey.solution_paths();
        for tries in &mut tries {
            for (candidate, own) in tries.riddle.candidates.iter().zip(&mut tries.passed) {
                let job = |case| self.job(tries.riddle.suite, case, candidate.file);
                own.extend(
                    (0..tries.cases.len()).filter(|&at| passed.contains(&job(tries.cases[at]))),
                );
                if !own.is_empty() {
                    busy.insert(candidate.file);
                }
            }
        }
        let matches: Vec<Match> = tries.iter().flat_map(|it| self.decide(it, &busy)).collect();
        if matches.is_empty() {
            return Ok(base);
        }
        let kept = self.sample(&matches).jobs;
        scorecard.0.retain(|result| kept.contains(&job_of(result)));
        base.scorecard.0.append(&mut scorecard.0);
        base.draft = draft.with([self.line(&matches)]);
        Ok(base)
    }

    fn try_all(&self, draft: &Draft, line: &Line, sample: &Sample) -> Result<Scorecard, Halt> {
        let mut known = draft.clone();
        // A program often loops on the input of another problem.
        if self.search.stated("time_limit").is_none() {
            known = known.with([Line::new("time_limit", "2s", "Only for this try.")]);
        }
        let draft = known.with([line.clone()]);
        // A source gets one case first, so that a slow one costs the limit once and not for each.
        let mut firsts: HashMap<(&str, &str), &JobName> = HashMap::new();
        for job in &sample.jobs {
            let first = firsts.entry((&job.suite, &job.solution)).or_insert(job);
            if job.case < first.case {
                *first = job;
            }
        }
        let jobs = firsts.into_values().cloned().collect();
        let probe = self.bench.run(&draft, &Sample { paths: sample.paths.clone(), jobs })?;
        let slow = probe.0.iter().filter(|result| result.verdict == Verdict::TimeLimit);
        let slow: HashSet<(&str, &str)> = slow.map(|it| (&*it.suite, &*it.solution)).collect();
        let mut sample = sample.clone();
        sample.jobs.retain(|job| !slow.contains(&(&*job.suite, &*job.solution)));
        Ok(self.search.experiment(self.bench, &known, draft, &sample)?.scorecard)
    }

    /// The draft with the settings that the candidates lacked to run at all, if there are such.
    fn with_what_they_ask_for(
        &self,
        base: &Experiment,
        line: &Line,
        sample: &Sample,
        scorecard: &Scorecard,
    ) -> Result<Option<Draft>, Halt> {
        let asking =
            scorecard.failures().filter(|it| invocation::asks_for_a_setting(self.bench, it));
        let asking = spread(asking.cloned().collect(), 2 * MOST_SOLUTIONS);
        if asking.is_empty() {
            return Ok(None);
        }
        let mut both = base.sample.clone();
        both.paths.extend(sample.paths.iter().cloned());
        both.jobs.extend(asking.iter().map(job_of));
        let scorecard = Scorecard([&base.scorecard.0[..], &asking].concat());
        let passes = scorecard.passes();
        let experiment =
            Experiment { draft: base.draft.with([line.clone()]), sample: both, scorecard };
        let better = invocation::improve(self.search, self.bench, experiment)?;
        Ok(if better.scorecard.passes() > passes {
            Some(better.draft.without(line.key))
        } else {
            None
        })
    }

    /// `busy` are the sources that are known to solve something.
    fn decide<'s>(&self, tries: &Tries<'_, 's>, busy: &HashSet<&Path>) -> Vec<Match<'s>> {
        let riddle = tries.riddle;
        let problems = tries.problems();
        let mut matches = Vec::new();
        if problems.is_empty() && is_settled_by_names(riddle) {
            let sources = riddle.candidates.iter().map(|candidate| candidate.file).collect();
            matches.push(Match::new(riddle, riddle.cases.clone(), sources));
        }
        for places in &problems {
            let mut winners = Vec::new();
            let mut losers = Vec::new();
            for (candidate, passed) in riddle.candidates.iter().zip(&tries.passed) {
                // Another problem of the contest may have the same answer to one sample, by chance.
                let is_chance = is_contest_letter(candidate.file) && passed != places;
                if !passed.is_disjoint(places) && !is_chance {
                    winners.push(*candidate);
                } else if !busy.contains(candidate.file) {
                    losers.push(*candidate);
                }
            }
            if winners.is_empty() {
                continue;
            }
            let mut cases: Vec<&Case> = places.iter().map(|&at| tries.cases[at]).collect();
            let is_a_contest = winners.iter().all(|winner| is_contest_letter(winner.file));
            let is_named = riddle.is_named || winners.iter().any(|winner| winner.is_namesake);
            let passes_all = places.len() == tries.cases.len();
            if problems.len() == 1 && (is_named || is_a_contest || passes_all) {
                cases.clone_from(&riddle.cases);
            }
            let mut sources: Vec<&Path> = winners.iter().map(|winner| winner.file).collect();
            let holds_several = problems.len() > 1 || riddle.neighbours > MOST_OF_ONE_PROBLEM;
            let mut rival = None;
            for loser in losers {
                if winners.iter().any(|winner| are_versions(winner.file, loser.file)) {
                    sources.push(loser.file);
                } else if !is_anothers(loser, &winners, holds_several) {
                    rival = Some(loser.file);
                }
            }
            let found = Match::new(riddle, cases, sources);
            match rival {
                None => matches.push(found),
                Some(rival) => self.search.remark(format!(
                    "{} passes {}, but {} fails and may be for it too; if it is not, put `{}` under `solved_by`",
                    self.bench.spelled(winners[0].file),
                    self.keys(&found)[0],
                    self.bench.spelled(rival),
                    self.entries(&[found]).join("`, `")
                )),
            }
        }
        matches
    }

    fn job(&self, suite: &Suite, case: &Case, source: &Path) -> JobName {
        (&*suite.name, &*case.name, &*self.bench.project().name(source)).into()
    }

    fn sample(&self, matches: &[Match]) -> Sample {
        let mut sample = Sample::default();
        for Match { suite, cases, sources, .. } in matches {
            for case in cases {
                sample.paths.push(case.file.to_path_buf());
                sample.jobs.extend(sources.iter().map(|source| self.job(suite, case, source)));
            }
        }
        sample.paths.sort();
        sample.paths.dedup();
        sample
    }

    /// The suite's name if the match has all of its whole cases, and else the names of those.
    fn keys(&self, found: &Match) -> Vec<String> {
        let suite = self.bench.project().root.join(&found.suite.name);
        if found.covers_suite {
            return vec![self.bench.spelled(&suite)];
        }
        found.cases.iter().map(|case| self.bench.spelled(&suite.join(&case.name))).collect()
    }

    fn entries(&self, matches: &[Match]) -> Vec<String> {
        let mut entries = BTreeMap::new();
        for found in matches {
            let sources = Vec::from_iter(found.sources.iter().map(|it| self.bench.spelled(it)));
            entries.extend(self.keys(found).into_iter().map(|key| (key, yaml_value(&sources))));
        }
        entries.iter().map(|(key, sources)| format!("{}: {sources}", yaml_word(key))).collect()
    }

    fn line(&self, matches: &[Match]) -> Line {
        Line::new("solved_by", format!("\n  {}", self.entries(matches).join("\n  ")), COMMENT)
    }
}

impl<'r, 's> Tries<'r, 's> {
    fn new(riddle: &'r Riddle<'s>) -> Self {
        let mut cases = riddle.cases.clone();
        let most = if riddle.is_named { MOST_NAMED_CASES } else { MOST_NUMBERED_CASES };
        if cases.len() > most {
            cases = telling_cases(cases, most);
        }
        Self { riddle, cases, passed: vec![BTreeSet::new(); riddle.candidates.len()] }
    }

    fn of_all_candidates(&self) -> Match<'s> {
        let sources = self.riddle.candidates.iter().map(|candidate| candidate.file).collect();
        Match::new(self.riddle, self.cases.clone(), sources)
    }

    /// The cases that were passed, in sets. Two that one source passes are of the same problem.
    fn problems(&self) -> Vec<BTreeSet<usize>> {
        let mut problems: Vec<BTreeSet<usize>> = Vec::new();
        for passed in self.passed.iter().filter(|passed| !passed.is_empty()) {
            let (same, others): (Vec<_>, Vec<_>) =
                problems.into_iter().partition(|problem| !problem.is_disjoint(passed));
            problems = others;
            problems.push(same.iter().flatten().chain(passed).copied().collect());
        }
        problems
    }
}

/// Whether the candidates are for these cases although all fail, so that a user should see how.
fn is_settled_by_names(riddle: &Riddle) -> bool {
    let (suite, first) = (riddle.suite, riddle.candidates[0].file);
    let are_one_program = riddle.candidates.iter().all(|other| are_versions(first, other.file));
    let are_alone_with_it =
        riddle.neighbours == riddle.candidates.len() && parent(first) == suite.folder;
    let has_its_name = suite.short_name.len() > 2 && alike(&stem(first), &suite.short_name);
    are_one_program
        && !is_contest_letter(first)
        && !suite.shares_folder
        && (are_alone_with_it || has_its_name)
}

/// As `sort.py` and `sort2.py`, or `a.py` and `a_slow.cpp`, in one folder.
fn are_versions(one: &Path, other: &Path) -> bool {
    let continues = |long: &Path, short: &Path| {
        let (long, short) = (stem(long).to_lowercase(), stem(short).to_lowercase());
        let Some(rest) = long.strip_prefix(&short) else { return false };
        let is_longer_number =
            short.ends_with(char::is_numeric) && rest.starts_with(char::is_numeric);
        !rest.starts_with(char::is_alphabetic) && !is_longer_number
    };
    parent(one) == parent(other) && (continues(one, other) || continues(other, one))
}

/// Whether there is a reason to think that a source which fails is for another problem.
/// `holds_several` is that its folder is known to have the sources of several problems.
fn is_anothers(loser: Candidate, winners: &[Candidate], holds_several: bool) -> bool {
    if loser.is_namesake {
        return false;
    }
    let first = winners[0].file;
    // Where sources of unrelated names all pass, the folder holds attempts at one problem.
    let is_one_program = winners.iter().all(|winner| are_versions(first, winner.file));
    winners.iter().any(|winner| winner.is_namesake)
        || winners.iter().any(|winner| is_contest_letter(winner.file))
        || (holds_several && is_one_program)
}
