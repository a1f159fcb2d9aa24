//! Where one worker judges its samples, one after another.
//!
//! Each sample is written over the last one, into the same file. The sandbox's rules hold on to that
//! file, so a warm interpreter can serve every sample of its worker, and can read no other worker's.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::build::Build;
use crate::files::paths::parent;
use crate::files::project::Project;
use crate::files::temporary::{self, TemporaryFolder};
use crate::judge::{Attempt, CaseData, Judged, Trial, Worker};
use crate::load::bulk::{Problem, ProblemEntry, Problems};
use crate::model::case::{HandedIn, Suite};
use crate::model::error::Error;
use crate::model::input::Input;
use crate::model::program::{Origin, Recipe};
use crate::model::verdict::Verdict;
use crate::plan::{Job, Plan};
use crate::record::CaseResult;
use crate::record::evaluation::SampleResult;
use crate::resolve::{Kind, Program};
use crate::session::pipeline::Pipeline;
use crate::text;

/// A problem whose suite has one solution, which `plan` makes a sample.
pub fn load(problems: &Problems, entry: &ProblemEntry) -> Result<Problem, Error> {
    let mut problem = problems.load(entry)?;
    let sample =
        HandedIn { student: "sample".into(), solution: PathBuf::new(), folders: Vec::new() };
    problem.suite.handed_in = Some(vec![sample]);
    Ok(problem)
}

/// The jobs of the sample in `file`.
pub fn plan<'s>(project: &Project, suite: &'s Suite, file: &Path) -> Plan<'s> {
    let mut plan = Plan::new(project, std::slice::from_ref(suite));
    for recipe in plan.recipes.iter_mut().filter(|recipe| recipe.is_solution) {
        recipe.origin = Origin::Path(file.into());
    }
    plan
}

pub fn file_name(extension: &str) -> String {
    format!("main.{extension}")
}

/// The builds of checkers and interactors, which all samples share.
#[derive(Default)]
pub struct Helpers(Mutex<HashMap<Recipe, Arc<OnceLock<Arc<Build>>>>>);

pub struct Desk<'d> {
    pipeline: &'d Pipeline<'d>,
    helpers: &'d Helpers,
    all_cases: bool,
    folder: TemporaryFolder,
}

impl<'d> Desk<'d> {
    pub fn new(
        pipeline: &'d Pipeline,
        helpers: &'d Helpers,
        all_cases: bool,
    ) -> Result<Self, Error> {
        let folder = temporary::folder("sample").map_err(|error| Error::new(error.to_string()))?;
        Ok(Self { pipeline, helpers, all_cases, folder })
    }

    pub fn judge(
        &self,
        worker: &mut Worker,
        suite: &Suite,
        extension: &str,
        source: &str,
    ) -> SampleResult {
        let file = self.folder.path().join(extension).join(file_name(extension));
        if let Err(error) = overwrite(&file, source) {
            let cause = text::cause(&error);
            let message = format!("cannot write the sample: {cause}; make room, or set TMPDIR");
            return SampleResult::new(Verdict::JudgeError, Some(message));
        }
        // The file's hash would be an earlier sample's. Without one, its builds stay out of the cache.
        self.pipeline.snapshot.distrust(&Input::File(file.clone()));

        let plan = plan(self.pipeline.judge.project, suite, &file);
        let builds = Vec::from_iter(plan.recipes.iter().map(|recipe| self.build(worker, recipe)));
        let (mut verdicts, mut failure) = (Vec::new(), None);
        for job in &plan.jobs {
            let result = self.judge_job(worker, job, &builds);
            verdicts.push(result.verdict);
            if !matches!(result.verdict, Verdict::Accepted | Verdict::Skipped) {
                failure.get_or_insert(result);
            }
            if self.pipeline.is_cancelled() || (failure.is_some() && !self.all_cases) {
                break;
            }
        }

        let mut result = match failure {
            Some(failure) => of_failure(failure, parent(&file)),
            None if verdicts.contains(&Verdict::Accepted) => {
                SampleResult::new(Verdict::Accepted, None)
            }
            None => {
                let message = "every case of its problem is skipped; leave the sample out";
                SampleResult::new(Verdict::JudgeError, Some(message.into()))
            }
        };
        if self.all_cases {
            result.more.verdicts = verdicts;
        }
        result
    }

    fn build(&self, worker: &mut Worker, recipe: &Recipe) -> Arc<Build> {
        let mut build = || {
            let build = match self.pipeline.programs.resolver.resolve(recipe) {
                Ok(mut program) => {
                    forget_mentions(&mut program);
                    self.pipeline.build_program(&program, &mut worker.solution)
                }
                Err(why) => Build::refused(why),
            };
            Arc::new(build)
        };
        if recipe.is_solution {
            return build();
        }
        let slot = self.helpers.0.lock().entry(recipe.clone()).or_default().clone();
        slot.get_or_init(build).clone()
    }

    fn judge_job(&self, worker: &mut Worker, job: &Job, builds: &[Arc<Build>]) -> CaseResult {
        let Pipeline { judge, results, .. } = self.pipeline;
        let not_run = Judged { job, data: None, build: None, setup: None };
        match (job.programs(), CaseData::read(job.case)) {
            (Err(obstacle), _) => results.of_obstacle(not_run, obstacle),
            (Ok(_), Err(why)) => results
                .of_attempt(not_run, &Attempt::unstarted(Verdict::JudgeError, why.to_string())),
            (Ok(programs), Ok(data)) => {
                let builds = programs.map(|id| &*builds[id.index()]);
                let attempt = judge.attempt(worker, &Trial::of_job(builds, job, &data));
                let judged = Judged { data: Some(&data), build: Some(builds.solution), ..not_run };
                results.of_attempt(judged, &attempt)
            }
        }
    }
}

/// Keeps the file itself. It is not emptied first, which would make ext4 write it to the disk.
fn overwrite(file: &Path, source: &str) -> io::Result<()> {
    fs::create_dir_all(parent(file))?;
    let mut file = File::options().write(true).create(true).truncate(false).open(file)?;
    file.write_all(source.as_bytes())?;
    file.set_len(source.len() as u64)
}

/// A confined solution may read the headers that it names. A sample is one file, and may not.
fn forget_mentions(program: &mut Program) {
    if let (Kind::Source(it), Some(grants)) = (&mut program.kind, &mut program.grants)
        && !it.source.files.is_empty()
    {
        let mentioned = it.source.files.split_off(1);
        grants.read.retain(|file| !mentioned.contains(file));
    }
}

/// `folder` is the sample's, which differs from run to run and so is kept out of the messages.
fn of_failure(failure: CaseResult, folder: &Path) -> SampleResult {
    let folder = folder.join("");
    let shown = |text: String| text.replace(&*folder.to_string_lossy(), "");
    let mut message = failure.message;
    // A run shows the compiler's complaint apart from the message.
    if let (Verdict::CompileError, Some(message), Some(cause)) =
        (failure.verdict, &mut message, &failure.cause)
    {
        *message += &format!(": {cause}");
    }
    let mut result = SampleResult::new(failure.verdict, message.map(shown));
    result.case = Some(failure.case);
    // Python ends a syntax error with its place, which would make each one a cause of its own.
    let without_place = |cause: String| match cause.rsplit_once(" (main.py, line ") {
        Some((complaint, _)) => complaint.to_owned(),
        None => cause,
    };
    result.more.cause = failure.cause.map(shown).map(without_place);
    result
}
