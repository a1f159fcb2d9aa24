//! Where drafts are tried: the user's folder, or a temporary copy of it.
//!
//! A draft is laid over the folder's settings in memory. Whatever could change a file, such as
//! `make` or a script that `run` would not have started, is tried only in the copy.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::draft::Draft;
use super::sample::Sample;
use super::survey::Survey;
use crate::exec::cancel::{self, Cancel};
use crate::files::paths;
use crate::files::project::Project;
use crate::files::temporary::{self, TemporaryFolder};
use crate::model::program::Preparation;
use crate::model::settings::UnsavedSettings;
use crate::model::verdict::Verdict;
use crate::plan::JobName;
use crate::record::CaseResult;
use crate::session::Session;
use crate::session::prepare::run_line;
use crate::session::run::Run;

const MOST_FILES_COPIED: usize = 20_000;
const MOST_BYTES_COPIED: u64 = 512 << 20;
/// Of the settings that `init` tries, only these can change how a solution is built.
const BUILD_KEYS: [&str; 5] = ["include", "keys", "languages", "prepare", "python2"];

pub struct Bench<'a> {
    session: Session<'a>,
    pub folder: PathBuf,
    copy: Option<TemporaryFolder>,
    /// The cache keeps no build that failed, so a CE is kept here, by lines, suite and solution.
    compile_errors: RefCell<HashMap<[String; 3], CaseResult>>,
}

/// Why `init` cannot go on.
pub enum Halt {
    Signal(u8),
    Error(crate::model::error::Error),
}

/// The results of one draft on a sample.
#[derive(Default)]
pub struct Scorecard(pub Vec<CaseResult>);

impl Scorecard {
    pub fn passes(&self) -> usize {
        self.0.len() - self.failures().count()
    }

    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.0.iter().filter(|result| result.is_failure())
    }

    pub fn passed_jobs(&self) -> HashSet<JobName> {
        self.0.iter().filter(|result| !result.is_failure()).map(job_of).collect()
    }

    /// Whether more passes than in `before`, and all that passed there.
    pub fn improves_on(&self, before: &Self) -> bool {
        self.passes() > before.passes() && self.loses_nothing_of(before)
    }

    pub fn loses_nothing_of(&self, before: &Self) -> bool {
        self.passed_jobs().is_superset(&before.passed_jobs())
    }

    /// Whether no solution got as far as starting.
    pub fn started_nothing(&self) -> bool {
        self.0.iter().all(|it| matches!(it.verdict, Verdict::CompileError | Verdict::JudgeError))
    }
}

pub fn job_of(result: &CaseResult) -> JobName {
    (&*result.suite, &*result.case, &*result.solution).into()
}

impl<'a> Bench<'a> {
    pub fn new(session: &Session<'a>, folder: &Path) -> Self {
        let mut session = session.clone();
        // Once the folder has a judge.yaml, it is a project even if nothing above it is one.
        if !folder.starts_with(&session.project.root) {
            let root = paths::marked_root(folder).unwrap_or(folder);
            session.project = Project::at(root.into(), session.project.working_folder.clone());
        }
        Self { session, folder: folder.into(), copy: None, compile_errors: RefCell::default() }
    }

    pub fn project(&self) -> &Project {
        &self.session.project
    }

    pub fn is_sandboxed(&self) -> bool {
        self.session.options.sandbox
    }

    fn session(&self, draft: &Draft, paths: Vec<PathBuf>) -> Session<'a> {
        let mut session = Session { paths, ..self.session.clone() };
        if !draft.is_empty() {
            let unsaved = UnsavedSettings { folder: self.folder.clone(), text: draft.text() };
            session.flags.unsaved = Some(Some(Arc::new(unsaved)));
        }
        session
    }

    pub fn survey(&self, draft: &Draft) -> Survey {
        let session = self.session(draft, vec![self.folder.clone()]);
        let catalog = session.load();
        let standings = Survey::standings(&catalog.suites, &session.plan(&catalog));
        Survey::new(catalog, standings)
    }

    pub fn run(&self, draft: &Draft, sample: &Sample) -> Result<Scorecard, Halt> {
        let build_lines = draft.only(&BUILD_KEYS).text();
        let key = |job: &JobName| [build_lines.clone(), job.suite.clone(), job.solution.clone()];
        let mut compile_errors = self.compile_errors.borrow_mut();
        let (mut open, mut repeated) = (sample.clone(), Vec::new());
        for job in &sample.jobs {
            if let Some(error) = compile_errors.get(&key(job)) {
                repeated.push(CaseResult { case: job.case.clone(), ..error.clone() });
                open.jobs.remove(job);
            }
        }
        let mut results = self.judge(draft, &open)?;
        for error in results.iter().filter(|result| result.verdict == Verdict::CompileError) {
            compile_errors.insert(key(&job_of(error)), error.clone());
        }
        repeated.sort_by_key(|result| (result.full_name(), result.solution.clone()));
        results.append(&mut repeated);
        Ok(Scorecard(results))
    }

    fn judge(&self, draft: &Draft, sample: &Sample) -> Result<Vec<CaseResult>, Halt> {
        if sample.jobs.is_empty() {
            return Ok(Vec::new());
        }
        let outside_archives = |path: &PathBuf| match self.project().archive_of(path) {
            Some(archive) => paths::parent(&archive).into(),
            None => path.clone(),
        };
        let mut session = self.session(draft, sample.paths.iter().map(outside_archives).collect());
        session.only = Some(sample.jobs.clone());
        let record = session.run(Run { expects_failures: true, ..Run::default() });
        if let Some(signal) = cancel::signal() {
            return Err(Halt::Signal(signal));
        }
        let mut results = record.map_err(Halt::Error)?.results;
        results.retain(|result| result.verdict != Verdict::Skipped);
        Ok(results)
    }

    /// Runs a shell line in the copy, and tells whether it succeeded.
    pub fn prepare(&self, line: &str) -> bool {
        assert!(self.copy.is_some(), "a build line must not run in the user's folder");
        let preparation = Preparation { line: line.into(), folder: self.folder.clone() };
        run_line(&preparation, &mut None, &Cancel::default()).is_ok()
    }

    /// A bench in a copy of the folder, without what tools and earlier builds have left there.
    pub fn in_a_copy(&self) -> io::Result<Self> {
        let holder = temporary::folder("init")?;
        let folder = holder.path().join(self.folder.file_name().unwrap_or("project".as_ref()));
        let is_entered = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || !entry.file_type().is_dir()
                || !paths::is_tool_folder(entry.path())
        };
        let walk = walkdir::WalkDir::new(&self.folder).into_iter().filter_entry(is_entered);
        let mut bytes = 0;
        for (count, entry) in walk.flatten().enumerate() {
            let path = entry.path();
            let target = folder.join(path.strip_prefix(&self.folder).unwrap_or(path));
            if entry.file_type().is_dir() {
                fs::create_dir_all(target)?;
            } else if path.is_file() && !is_compiled(path) {
                bytes += fs::copy(path, target)?;
            }
            if count > MOST_FILES_COPIED || bytes > MOST_BYTES_COPIED {
                return Err(io::Error::other("the folder is too large"));
            }
        }
        // This marks the copy as the top of a project, as its judge.yaml will.
        fs::create_dir_all(folder.join(".git"))?;
        let mut session = self.session.clone();
        session.project = Project::at(folder.clone(), folder.clone());
        Ok(Self { session, folder, copy: Some(holder), compile_errors: RefCell::default() })
    }

    /// Every file that is not hidden or a tool's.
    pub fn files(&self) -> Vec<PathBuf> {
        paths::files_below(&self.folder, |inner| !paths::is_tool_folder(inner)).collect()
    }

    /// A path as a setting in the folder's `judge.yaml` spells it.
    pub fn spelled(&self, path: &Path) -> String {
        paths::relative(path, &self.folder)
    }
}

/// A program or an object file. Without those, a build makes everything anew.
pub fn is_compiled(path: &Path) -> bool {
    let mut magic = [0; 4];
    let is_read = fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok();
    let is_for_windows = paths::extension(path) == "exe";
    is_for_windows || (is_read && matches!(&magic, b"\x7fELF" | b"\xcf\xfa\xed\xfe"))
}
