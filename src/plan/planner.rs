//! Pairs every case with each of its solutions, and numbers the programs and the groups.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::discover::{self, Finder};
use super::programs::{Expander, Named};
use super::{GroupId, Job, Plan, ProgramId, Roles, Solution};
use crate::files::project::Project;
use crate::model::case::{Case, HandedIn, Lack, Obstacle, Suite};
use crate::model::package::{Packaged, Submission};
use crate::model::program::{Entry, HOST_FUNCTION, Origin, ProgramRef, Recipe};
use crate::model::puzzle_part::PuzzlePart;
use crate::model::settings::Rules;
use crate::model::verdict::Expectation;

struct Planner<'p> {
    project: &'p Project,
    finder: Finder<'p>,
    recipes: Vec<Recipe>,
    ids: HashMap<Recipe, ProgramId>,
    notes: Vec<String>,
}

/// A solution before it has an id.
struct Candidate {
    named: Named,
    expect: Option<Expectation>,
    hand_in: Vec<PathBuf>,
}

pub fn plan<'c>(project: &Project, suites: &'c [Suite]) -> Plan<'c> {
    let mut planner = Planner {
        project,
        finder: Finder::new(project, suites),
        recipes: Vec::new(),
        ids: HashMap::new(),
        notes: Vec::new(),
    };
    let mut jobs = Vec::new();
    let mut cases_so_far = 0;
    for suite in suites {
        jobs.extend(planner.jobs_of(suite, cases_so_far));
        cases_so_far += suite.cases.len();
    }
    number_jobs_and_groups(&mut jobs);

    // Suites that share a glob or a folder make the same notes.
    let mut seen = HashSet::new();
    planner.notes.retain(|note| seen.insert(note.clone()));
    let partial_suites = suites.iter().filter(|suite| suite.is_partial);
    Plan {
        jobs,
        recipes: planner.recipes,
        partial_suites: partial_suites.map(|suite| suite.name.clone()).collect(),
        notes: planner.notes,
    }
}

fn number_jobs_and_groups(jobs: &mut [Job]) {
    let is_same_group = |a: &Job, b: &Job| {
        let (rules, other_rules) = (&a.case.rules, &b.case.rules);
        Arc::ptr_eq(&a.solution, &b.solution)
            && (Arc::ptr_eq(rules, other_rules) || rules == other_rules)
    };
    let mut index = 0;
    for (number, group) in jobs.chunk_by_mut(is_same_group).enumerate() {
        for job in group {
            job.group = GroupId(number);
            job.index = index;
            index += 1;
        }
    }
}

fn entry_of(case: &Case) -> Entry {
    match case.rules.entry {
        Some(stated) => stated,
        None if case.is_function => Entry::Function,
        None => Entry::Program,
    }
}

fn has_same_programs(one: &Case, other: &Case) -> bool {
    if entry_of(one) != entry_of(other) {
        return false;
    }
    let (a, b) = (&one.rules, &other.rules);
    Arc::ptr_eq(a, b)
        || (a.solution == b.solution
            && a.checker == b.checker
            && a.interactor == b.interactor
            && a.languages == b.languages
            && a.additions() == b.additions()
            && a.uses_named_files() == b.uses_named_files())
}

impl Planner<'_> {
    /// The jobs of one suite, by solution and then by case. They are not numbered yet.
    fn jobs_of<'c>(&mut self, suite: &'c Suite, first_case_number: usize) -> Vec<Job<'c>> {
        let suite_name: Arc<str> = suite.name.as_str().into();
        // Nearly all cases of a suite have the same solutions, so these are looked for once.
        let mut known: Vec<(&Case, Vec<Arc<Solution>>)> = Vec::new();
        let mut columns: Vec<Vec<Job>> = Vec::new();
        let mut column_of: HashMap<Arc<str>, usize> = HashMap::new();
        for (place, case) in suite.cases.iter().enumerate() {
            let root = &self.project.root;
            let stated = case.stated_solutions(root, suite);
            let found = known.iter().position(|(other, _)| {
                has_same_programs(other, case) && other.stated_solutions(root, suite) == stated
            });
            let at = found.unwrap_or(known.len());
            if found.is_none() {
                known.push((case, self.solutions(suite, case)));
            }
            for solution in &known[at].1 {
                let column = *column_of.entry(solution.name.clone()).or_insert(columns.len());
                if column == columns.len() {
                    columns.push(Vec::new());
                }
                columns[column].push(Job {
                    suite,
                    suite_name: suite_name.clone(),
                    case,
                    solution: solution.clone(),
                    group: GroupId(0),
                    case_number: first_case_number + place,
                    index: 0,
                });
            }
        }
        columns.into_iter().flatten().collect()
    }

    fn solutions(&mut self, suite: &Suite, case: &Case) -> Vec<Arc<Solution>> {
        let rules = &*case.rules;
        let expander = Expander { project: self.project, suite, rules };
        let checker = self.helper(&expander, rules.checker.as_ref(), "checker");
        let interactor = self.helper(&expander, rules.interactor.as_ref(), "interactor");
        let candidates = match &suite.handed_in {
            Some(class) => class.iter().map(handed_in).collect(),
            None => self.stated_or_found(&expander, case),
        };
        let has_rivals = candidates.len() > 1 || suite.handed_in.is_some();
        let is_in_parts = rules.parts && self.has_both_parts(suite, rules, &candidates);

        let mut solutions = Vec::new();
        for Candidate { named, expect, hand_in } in candidates {
            let origin = named.origin.clone().ok();
            let is_host = matches!(&origin, Some(Origin::Builtin(name)) if name == HOST_FUNCTION);
            let name = if is_host { "function".into() } else { named.name.into() };
            let part = origin.as_ref().and_then(Origin::path).and_then(PuzzlePart::in_name_of);
            let part = if is_in_parts { part } else { None };
            let own = own_submission(suite, origin.as_ref());
            // A submission that the user names is built as the package says, and must pass.
            let demands = match own {
                Some(own) if rules.solution.is_none() => own.demands.clone(),
                _ => Arc::default(),
            };
            let packaged = suite.package.as_ref().map(|package| Packaged {
                rules: package.building.clone(),
                start: own.map(|own| own.start.clone()),
            });
            let programs = named.origin.and_then(|origin| {
                let (checker, interactor) = (checker.clone()?, interactor.clone()?);
                let recipe = Recipe {
                    origin,
                    languages: rules.languages.clone(),
                    additions: rules.additions(),
                    entry: entry_of(case),
                    is_solution: true,
                    packaged,
                    hand_in,
                };
                Ok(Roles { solution: self.id_of(recipe), checker, interactor })
            });
            solutions.push(Arc::new(Solution {
                name,
                origin,
                expect,
                demands,
                programs,
                part,
                has_rivals,
            }));
        }
        solutions
    }

    /// Without both, `p1.py` may as well solve all of a first problem.
    fn has_both_parts(&mut self, suite: &Suite, rules: &Rules, candidates: &[Candidate]) -> bool {
        let origins =
            candidates.iter().filter_map(|candidate| candidate.named.origin.as_ref().ok());
        let mut files = Vec::from_iter(origins.filter_map(Origin::path).map(PathBuf::from));
        // `-s part2.py` runs one of the two, and must give it the same verdict.
        if let (Some(_), [only]) = (&rules.solution, &files[..]) {
            files = self.finder.sources_beside(only);
        }
        PuzzlePart::both_are_among(&files) && PuzzlePart::in_name(&suite.short_name).is_none()
    }

    /// The checker or the interactor, if the rules name one.
    fn helper(
        &mut self,
        expander: &Expander,
        written: Option<&ProgramRef>,
        role: &str,
    ) -> Result<Option<ProgramId>, Obstacle> {
        let Some(written) = written else { return Ok(None) };
        let origin = expander.single(written, role).map_err(Obstacle::Fault)?;
        let rules = expander.rules;
        let mut recipe = Recipe::helper(origin, rules.languages.clone(), rules.additions());
        if let Some(package) = &expander.suite.package
            && recipe.origin.path().is_some_and(|path| path.starts_with(&expander.suite.folder))
        {
            recipe.packaged = Some(Packaged { rules: package.building.clone(), start: None });
        }
        Ok(Some(self.id_of(recipe)))
    }

    /// The solutions that a setting names, else those of the format, else those found by convention.
    fn stated_or_found(&mut self, expander: &Expander, case: &Case) -> Vec<Candidate> {
        let Expander { suite, rules, .. } = *expander;
        let stated = rules.solution.as_deref().or(case.stated_solutions(&self.project.root, suite));
        let written = match stated {
            Some(written) => Ok(written.to_vec()),
            None if !suite.own_solutions.is_empty() => Ok(suite.own_solutions.clone()),
            None => self.finder.find(suite, rules),
        };
        let written = match written {
            Ok(written) => written,
            Err(obstacle) => {
                let named = Named { name: String::new(), origin: Err(obstacle) };
                return vec![Candidate { named, expect: None, hand_in: Vec::new() }];
            }
        };
        let mut candidates: Vec<Candidate> = Vec::new();
        let mut places: HashMap<String, usize> = HashMap::new();
        for entry in &written {
            for mut named in expander.all(&entry.program, &mut self.notes) {
                // A solution that nobody named may be in a language that cannot run here.
                if rules.solution.is_none()
                    && let Ok(Origin::Path(path)) = &named.origin
                    && let Some(obstacle) = discover::obstacle_of(self.project, suite, rules, path)
                {
                    named.origin = Err(obstacle);
                }
                // A glob may take in a file that another entry gives an `expect`.
                let place = *places.entry(named.name.clone()).or_insert(candidates.len());
                match candidates.get_mut(place) {
                    Some(known) => known.expect = known.expect.or(entry.expect),
                    None => candidates.push(Candidate {
                        named,
                        expect: entry.expect,
                        hand_in: Vec::new(),
                    }),
                }
            }
        }
        // A pattern with `{name}` matches nothing for a problem that nobody has solved yet.
        let is_unmatched = |candidate: &Candidate| {
            matches!(candidate.named.origin, Err(Obstacle::Incomplete(Lack::Solution, _)))
        };
        if rules.solution.is_some()
            && candidates.iter().all(is_unmatched)
            && self.finder.is_unsolved(suite, rules)
        {
            for Candidate { named, .. } in &mut candidates {
                named.origin = Err(Obstacle::Unsolved(format!("no file matches {}", named.name)));
            }
        }
        candidates
    }

    fn id_of(&mut self, recipe: Recipe) -> ProgramId {
        *self.ids.entry(recipe).or_insert_with_key(|recipe| {
            self.recipes.push(recipe.clone());
            ProgramId(self.recipes.len() - 1)
        })
    }
}

fn own_submission<'s>(suite: &'s Suite, origin: Option<&Origin>) -> Option<&'s Submission> {
    suite.package.as_ref()?.submissions.get(origin?.path()?)
}

fn handed_in(work: &HandedIn) -> Candidate {
    let named =
        Named { name: work.student.clone(), origin: Ok(Origin::Path(work.solution.clone())) };
    Candidate { named, expect: None, hand_in: work.folders.clone() }
}
