//! Hashes the settings of a job, and its case. The files that it depends on are in its manifest.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::{Manifest, Snapshot, declared};
use crate::exec::Runner;
use crate::files::{paths, system};
use crate::language::is_source_file;
use crate::language::support::NotReady;
use crate::model::fingerprint::{Digest, Hasher, short};
use crate::model::input::Input;
use crate::plan::{Job, by_group};
use crate::resolve::{Kind, Programs, Tools};

/// What is known of a group of jobs before anything is built or run.
pub struct Setup {
    /// Covers the rules, the flags, and how each program is built and run. A record files the
    /// group's manifest under it.
    pub hash: Digest,
    /// The inputs that the programs and the rules declare.
    pub declared: Manifest,
    /// False for the function of a Rust harness, whose inputs nobody can list.
    pub is_reusable: bool,
    root: PathBuf,
}

impl Setup {
    /// `job` is any job of the group, and `failed_preparation` its `prepare` line that failed.
    ///
    /// The reason why a program cannot run is part of the hash, so that a watch sees it go away.
    pub fn of(
        job: &Job,
        programs: &Programs,
        tools: Tools,
        failed_preparation: Option<&NotReady>,
        runner: &mut Option<Runner>,
    ) -> Self {
        let mut hasher = portable_settings(job, programs);
        hasher.add(&programs.resolver.options).add(&failed_preparation.map(NotReady::to_string));
        let mut manifest = declared::of_rules(&job.case.rules);
        let mut is_reusable = true;
        for id in job.program_ids() {
            let Ok(program) = programs.get(id) else {
                manifest.add_files(programs.recipe(id).origin.path().map(Into::into));
                continue;
            };
            is_reusable &= !matches!(program.kind, Kind::Host(_));
            let found = tools.of_program(program, runner).unwrap_or_else(|why| {
                hasher.add(&why.to_string());
                Vec::new()
            });
            manifest.include(&declared::of_program(program, &found));
        }
        Self {
            hash: hasher.finish(),
            declared: manifest,
            is_reusable,
            root: tools.project.root.clone(),
        }
    }

    /// One pass does not stand for the several that `--repeat` asks for.
    pub fn repeated(self, runs: Option<NonZeroUsize>) -> Self {
        let Some(runs) = runs else { return self };
        Self { hash: Hasher::default().add_bytes(self.hash.as_bytes()).add(&runs).finish(), ..self }
    }

    /// The key of the group's manifest in a record.
    pub fn key(&self) -> String {
        short(self.hash)
    }

    /// Covers this setup and one case. `case_digest` covers the case's input and expected results.
    pub fn job_digest(&self, job: &Job, case_digest: &str) -> String {
        if !self.is_reusable {
            return String::new();
        }
        let case = job.case;
        let obstacle = job.programs().err().map(|obstacle| obstacle.message());
        let mut hasher = Hasher::default();
        hasher.add_bytes(self.hash.as_bytes()).add(&(
            (&case.name, &case.description, case_digest),
            (case.is_function, case.is_validator, &case.call, &case.check, &case.stake),
            (obstacle, job.known_failure(&self.root)),
        ));
        hasher.add(&job.solution.part);
        short(hasher.finish())
    }
}

/// The part of a group's settings that is the same on every machine.
fn portable_settings(job: &Job, programs: &Programs) -> Hasher {
    let (rules, project) = (&job.case.rules, programs.resolver.project);
    let mut hasher = Hasher::default();
    hasher.add(env!("CARGO_PKG_VERSION"));
    hasher.add(&(&job.suite.name, &job.suite.groups, &job.solution.name, &job.solution.expect));
    for placed in job.solution.demands.iter() {
        hasher.add(&placed.demand);
    }
    hasher.add(&(rules.checker.is_some(), rules.interactor.is_some()));
    rules.add_to(&mut hasher);
    for line in &rules.prepare {
        hasher.add(&(&line.line, project.name(&line.folder)));
    }
    for id in job.program_ids() {
        match programs.get(id) {
            Ok(program) => hasher.add_bytes(program.key.as_bytes()),
            Err(why) => hasher.add(&why.to_string()),
        };
    }
    hasher
}

/// Hashes what all shards of one run must share beyond their cases: the settings, and the declared
/// source files. `record::merge` compares the other source files that the shards have used.
pub fn of_shards(jobs: &[&Job], programs: &Programs, snapshot: &Snapshot) -> String {
    let mut hasher = Hasher::default();
    for group in by_group(jobs) {
        let job = group[0];
        hasher.add_bytes(portable_settings(job, programs).finish().as_bytes());
        let mut declared = declared::of_rules(&job.case.rules);
        for program in job.program_ids().filter_map(|id| programs.get(id).ok()) {
            declared.add_files(declared::files(program));
        }
        for input in declared.iter().filter(|input| is_source(input, snapshot)) {
            hasher.add(&snapshot.spell(input)).add(&snapshot.stored_hash(input));
        }
        for job in group {
            hasher.add(&(&job.case.stake, job.known_failure(snapshot.root())));
        }
    }
    short(hasher.finish())
}

/// Whether every checkout of the project has the same file, as it has not of a compiled one.
pub(super) fn is_source(input: &Input, snapshot: &Snapshot) -> bool {
    let Some(file) = input.file() else { return false };
    let Ok(inside) = file.strip_prefix(snapshot.root()) else { return false };
    let mut folders = file.ancestors().skip(1).take(inside.iter().count().saturating_sub(1));
    file.is_file() && !is_compiled(file) && !folders.any(paths::is_tool_folder)
}

fn is_compiled(file: &Path) -> bool {
    !is_source_file(file)
        && (["a", "o", "so", "jar", "class", "pyc"].contains(&&*paths::extension(file))
            || system::is_native_executable(file))
}
