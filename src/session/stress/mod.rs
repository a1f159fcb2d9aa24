//! Hunts for an input on which a solution fails, makes it small, and keeps it as a case.
//!
//! `cli` calls it for `katajudge stress`. It must never report a pass for a hunt that tested
//! nothing: one input over and over, or a reference that gave no answer.

mod cast;
mod hunt;
mod keep;
mod model;
mod reduce;
mod tester;

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use cast::Cast;
use hunt::{Catch, Finding, Hunt, Tally};
use parking_lot::Mutex;
pub use reduce::Reduction;
use tester::{Breakdown, Source, Tester};

use super::pipeline::Pipeline;
use super::pool::Pool;
use super::{Event, Session};
use crate::author::stress::{Example, Saved, Shelf};
use crate::exec::cancel::{self, Cancel};
use crate::files::bytes::Bytes;
use crate::judge::{Attempt, CaseData, Judged};
use crate::load::syntax::{self, Flaw};
use crate::model::case::Suite;
use crate::model::error::Error;
use crate::model::program::ProgramRef;
use crate::model::verdict::Verdict;
use crate::plan::{Job, Plan, Roles};
use crate::random::description::Description;
use crate::random::draw::{self, Unmet};
use crate::random::schedule::LARGEST_SEED;
use crate::record::CaseResult;
use crate::text::count;

/// A program as the user typed it, and as a setting would read that.
pub type Typed<'t> = (&'t str, ProgramRef);

pub struct Stress<'s> {
    pub generator: Option<Typed<'s>>,
    pub reference: Option<Typed<'s>>,
    pub seeds: Range<u64>,
    pub shrink_time: Duration,
    /// How many passing inputs to save.
    pub keep: usize,
}

pub enum Stressed {
    NotLoaded(Vec<Error>),
    /// With the number of different inputs that had passed.
    Interrupted(u8, usize),
    Passed(Box<Passed>),
    Broken(Box<Broken>),
    Caught(Box<Caught>),
}

pub struct Passed {
    pub solution: String,
    pub reference: Option<String>,
    /// A checker or an interactor judged the outputs.
    pub is_checked: bool,
    /// How many different inputs there were.
    pub inputs: usize,
    /// How many of them the reference answered.
    pub answered: usize,
    /// The most values in an input that it answered, where the inputs are described.
    pub most_values_answered: Option<usize>,
    /// How it ended on the first that it did not answer.
    pub reference_gave_up: Option<Verdict>,
    /// The place in the description because of which some inputs were drawn again.
    pub retried: Option<Error>,
    pub kept: Vec<Saved>,
}

/// A program failed in a way that says nothing of the solution's answers.
pub struct Broken {
    pub role: &'static str,
    pub seed: u64,
    pub input: Vec<u8>,
    pub attempt: Attempt<'static>,
}

pub struct Caught {
    pub seed: u64,
    pub reduction: Reduction,
    pub has_answer: bool,
    pub result: CaseResult,
    pub folder: PathBuf,
    pub saved: Result<Saved, Error>,
}

impl Session<'_> {
    /// Its one path is a problem's folder or a suite's file.
    pub fn stress(&self, stress: Stress) -> Result<Stressed, Error> {
        let (project, path, cancel) = (&self.project, &self.paths[0], Cancel::default());
        let mut catalog = self.load_prepared(&cancel)?;
        if !catalog.errors.is_empty() {
            return Ok(Stressed::NotLoaded(catalog.errors));
        }
        self.refuse_archive(&mut catalog)?;
        let stand_in = [model::stand_in_suite(project, path, &catalog.suites, &self.flags)?];
        let mut plan = Plan::new(project, &stand_in);
        let cast = Cast::find(project, &mut plan, &stress)?;
        if cast.job.solution.part.is_some() {
            let message = "a reference answers a whole input, and this solution only one part; \
                           add --parts=false, and name a reference for that part";
            return Err(Error::in_file(&*cast.job.solution.name, message));
        }
        let model = cast.job.case;
        if let (None, Some(description)) = (cast.generator, &model.rules.random) {
            // A size past the limit must not wait for its seed, or for the builds.
            let largest = draw::from_seed(description, LARGEST_SEED);
            largest.map_err(|unmet| self.blame(description, &unmet))?;
        }
        let folder = if path.is_dir() { path } else { &cast.job.suite.folder };
        let shelf = || Shelf::new(project, folder, &catalog.suites, model);

        let runs = (stress.seeds.end - stress.seeds.start) as usize;
        let pipeline = Pipeline::new(self, &catalog, &plan.recipes, &cancel)?;
        let mut pool = self.pool(runs);
        (self.events)(Event::Building(runs));
        let tester = build(&pipeline, &mut pool, &cast);
        (self.events)(Event::Running("hunting"));
        let on_seed = &|has_failed| (self.events)(Event::Ran { has_failed });
        let hunt = Hunt { tester: &tester, on_seed, tally: Mutex::default() };
        let finding = hunt.run(&mut pool, stress.seeds.clone());
        let tally = hunt.tally.into_inner();

        if let Some(Finding::Caught(mut catch)) = finding {
            (self.events)(Event::Running("shrinking"));
            let (end, time) = (stress.seeds.end, stress.shrink_time);
            let reduction = reduce::reduce(&tester, &mut pool, &mut catch, end, time);
            (self.events)(Event::Ended);
            let example = Example {
                seed: catch.seed,
                input: catch.input.bytes(),
                expected: catch.expected.as_deref(),
                is_checkable: catch.expected.is_some() || cast.reference.is_none(),
            };
            let saved = shelf().and_then(|shelf| shelf.save(&example));
            let result = result_of(&pipeline, &cast.job, &catch, saved.as_ref().ok());
            let (seed, has_answer, folder) = (catch.seed, catch.expected.is_some(), folder.into());
            let caught = Caught { seed, reduction, has_answer, result, folder, saved };
            return Ok(Stressed::Caught(caught.into()));
        }
        (self.events)(Event::Ended);
        if let Some(signal) = cancel::signal() {
            return Ok(Stressed::Interrupted(signal, tally.passes.len()));
        }
        if let Some(Finding::Broken(seed, breakdown)) = finding {
            return self.explain(tester.source, seed, breakdown);
        }
        let mut passed = self.conclude(&tester, &cast, &tally, &stress.seeds)?;
        if stress.keep > 0 {
            passed.kept = keep::save(&tester, &shelf()?, &tally, stress.keep)?;
        }
        Ok(Stressed::Passed(passed.into()))
    }

    /// What a hunt without a failure amounts to.
    fn conclude(
        &self,
        tester: &Tester,
        cast: &Cast,
        tally: &Tally,
        seeds: &Range<u64>,
    ) -> Result<Passed, Error> {
        let inputs = tally.passes.len();
        if inputs == 1 && seeds.end - seeds.start > 1 {
            self.refuse_constant(tester.source, seeds)?;
        }
        let answered = tally.passes.values().filter(|pass| pass.has_answer);
        if let Some(reference) = &cast.reference_name
            && answered.clone().next().is_none()
        {
            return Err(Error::new(format!(
                "the reference {reference} gave no answer within its limits, so nothing was \
                 compared; try other seeds, lower the bounds, or pass --reference none"
            )));
        }
        let retried = match (tester.source, &tally.retried) {
            (Source::Described(it), Some((_, unmet))) => Some(self.blame(it, unmet)),
            _ => None,
        };
        Ok(Passed {
            solution: cast.job.solution.name.to_string(),
            reference: cast.reference_name.clone(),
            is_checked: cast.solution.checker.is_some() || cast.solution.interactor.is_some(),
            inputs,
            answered: answered.clone().count(),
            most_values_answered: answered.filter_map(|pass| pass.values).max(),
            reference_gave_up: tester.reference_gave_up(),
            retried,
            kept: Vec::new(),
        })
    }

    /// All the seeds gave one input.
    fn refuse_constant(&self, source: Source, seeds: &Range<u64>) -> Result<(), Error> {
        let Source::Described(description) = source else {
            let seeds = count((seeds.end - seeds.start) as usize, "seed");
            return Err(Error::new(format!(
                "the generator printed the same input for all {seeds}, so only one was tested; \
                 seed its random numbers with its last argument"
            )));
        };
        // A few seeds of a good description may agree by chance.
        let input = |seed| draw::from_seed(description, seed).ok().map(|drawn| drawn.input);
        let first = input(seeds.start);
        if (1..=LARGEST_SEED).any(|seed| input(seed) != first) {
            return Ok(());
        }
        let message = "`random` gives the same input for every seed, so only one was tested; \
            use a value with a range in its `input` or `args`";
        Err(Error::in_file(self.project.name(&description.file), message))
    }

    /// An error that shows the line of the description.
    fn blame(&self, description: &Description, unmet: &Unmet) -> Error {
        let flaw = Flaw { span: unmet.span.clone(), message: unmet.to_string() };
        match syntax::Source::open(&self.project, &description.file) {
            Ok(source) => source.error(&flaw),
            Err(error) => error,
        }
    }

    fn explain(&self, source: Source, seed: u64, breakdown: Breakdown) -> Result<Stressed, Error> {
        match (breakdown, source) {
            (Breakdown::Program { role, attempt, input }, _) => {
                Ok(Stressed::Broken(Broken { role, seed, input, attempt: *attempt }.into()))
            }
            (Breakdown::Description(unmet), Source::Described(it)) => Err(self.blame(it, &unmet)),
            (Breakdown::Description(unmet), Source::Generator(_)) => {
                Err(Error::new(unmet.to_string()))
            }
            (Breakdown::CheckerNeedsAnswer, _) => Err(Error::new(
                "the checker needs an expected output; add a reference such as brute.py, \
                 or pass --checker none to look only for crashes and limits",
            )),
        }
    }
}

fn build<'a>(pipeline: &'a Pipeline, pool: &mut Pool, cast: &Cast<'a>) -> Tester<'a> {
    let helpers = [cast.generator, cast.reference].into_iter().flatten().map(Roles::alone);
    pipeline.build_all(pool, helpers.chain([cast.solution]));
    let built = |id| pipeline.builds(Roles::alone(id)).solution;
    let model = cast.job.case;
    let source = match (cast.generator, &model.rules.random) {
        (Some(generator), _) => Source::Generator(built(generator)),
        (None, Some(description)) => Source::Described(description),
        (None, None) => unreachable!("a cast has a generator unless the inputs are described"),
    };
    let (solution, reference) = (pipeline.builds(cast.solution), cast.reference.map(built));
    Tester::new(&pipeline.judge, source, solution, reference, model)
}

/// The failure as a run would show it. It is worth seeing even if it could not be saved.
fn result_of(pipeline: &Pipeline, job: &Job, catch: &Catch, saved: Option<&Saved>) -> CaseResult {
    let (name, case) = match saved {
        Some(saved) => (&saved.suite, &saved.case),
        None => (&job.suite.name, job.case),
    };
    let suite = Suite { name: name.clone(), ..job.suite.clone() };
    let shown = Job { suite_name: name.as_str().into(), suite: &suite, case, ..job.clone() };
    let mut data = CaseData::like(case, catch.input.bytes(), b"");
    data.expected = catch.expected.as_deref().map(Bytes::Borrowed);
    let build = job.program_ids().next().and_then(|id| pipeline.finished_build(id));
    let judged = Judged { job: &shown, data: Some(&data), build, setup: None };
    pipeline.results.of_attempt(judged, &catch.attempt)
}
