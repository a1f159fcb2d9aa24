//! Works out what a recipe means: which files make up the program, and which lines build and run it.
//!
//! A [`Recipe`] from `plan` comes in, and a [`Program`] goes out to `inputs` and `build`. Resolving
//! reads source files and starts no process, so it works on a machine without the toolchain. Only
//! [`Tools`], which finds compilers and interpreters, asks those about themselves.

mod additions;
mod assemble;
mod confine;
mod folder;
mod hand_in;
mod libraries;
mod line;
mod program;
mod source;
mod toolchain;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use additions::search_last;
use assemble::{Assembly, Store};
pub use confine::Confiner;
pub use line::{CommandLine, Placeholders};
pub use program::{Kind, Program, SourceProgram};
pub use toolchain::{TOOL_LIMITS, Tool, Toolchains, Tools};

use crate::exec::is_executable;
use crate::exec::sandbox::Grants;
use crate::files::paths;
use crate::files::project::Project;
use crate::language::mentions::Scanner;
use crate::language::support::NotReady;
use crate::language::{self};
use crate::model::additions::Additions;
use crate::model::program::{HOST_FUNCTION, Origin, Recipe};
use crate::model::solver::{Solver, Unsolved};
use crate::plan::ProgramId;
use crate::puzzles;

/// The flags that change how every program of a run is built and started.
#[derive(Debug, Clone, Copy, Default, serde::Serialize)]
pub struct Options {
    pub sandbox: bool,
    /// Take no shortcut: start and build everything as its plain command would.
    pub cold: bool,
    /// Build with debug information and checks.
    pub debug: bool,
    /// Leave the sanitizers out of those checks.
    pub unsanitized: bool,
}

pub struct Resolver<'a> {
    pub project: &'a Project,
    pub options: Options,
    /// Present under `--sandbox`.
    pub confiner: Option<Arc<Confiner>>,
    /// The function that a Rust harness brings.
    pub host: Option<Solver>,
    pub scanner: Scanner,
    /// Keeps the copies that a package's rules ask for.
    pub store: Store,
}

/// The programs of one plan. Each is resolved once, when it is first asked for.
pub struct Programs<'a> {
    pub resolver: Resolver<'a>,
    recipes: &'a [Recipe],
    resolved: Vec<OnceLock<Result<Program, NotReady>>>,
}

impl<'a> Programs<'a> {
    pub fn new(resolver: Resolver<'a>, recipes: &'a [Recipe]) -> Self {
        Self { resolver, recipes, resolved: recipes.iter().map(|_| OnceLock::new()).collect() }
    }

    pub fn recipe(&self, id: ProgramId) -> &'a Recipe {
        &self.recipes[id.index()]
    }

    pub fn get(&self, id: ProgramId) -> Result<&Program, &NotReady> {
        self.resolved[id.index()].get_or_init(|| self.resolver.resolve(self.recipe(id))).as_ref()
    }
}

impl Resolver<'_> {
    pub fn resolve(&self, recipe: &Recipe) -> Result<Program, NotReady> {
        // Checkers, interactors and generators are the judge's own, so they are never confined.
        let confiner = if recipe.is_solution { self.confiner.as_deref() } else { None };
        if let Some(folder) = recipe.additions.include.iter().find(|folder| !folder.is_dir()) {
            return Err(NotReady::Judge(format!(
                "`include` names {}, which is no folder; its path starts at the file that sets it",
                self.project.name(folder)
            )));
        }
        let assembly = self.assemble(recipe, confiner)?;
        let kind = match &recipe.origin {
            Origin::Builtin(name) => self.builtin(name)?,
            Origin::Command { words, folder } => Kind::Command(CommandLine::written(words, folder)),
            Origin::Path(path) => match &assembly {
                Some(Assembly { folder, entry: Some(entry), .. })
                    if language::is_runnable(entry, &recipe.languages) =>
                {
                    Kind::Source(
                        source::resolve(self, recipe, folder, Some(entry), confiner)?.into(),
                    )
                }
                Some(Assembly { folder, entry, .. }) => {
                    self.path(recipe, entry.as_ref().unwrap_or(folder), confiner)?
                }
                None => self.path(recipe, path, confiner)?,
            },
        };
        let mut grants = match confiner {
            Some(confiner) => Some(self.grants(&kind, &recipe.additions, confiner)?),
            None => None,
        };
        if let Some(grants) = &mut grants {
            grants.read.extend_from_slice(&recipe.hand_in);
        }
        Ok(Program::new(self.project, recipe, kind, grants, assembly))
    }

    fn assemble(
        &self,
        recipe: &Recipe,
        confiner: Option<&Confiner>,
    ) -> Result<Option<Assembly>, NotReady> {
        let Some(packaged) = &recipe.packaged else { return Ok(None) };
        let Origin::Path(path) = &recipe.origin else {
            return assemble::refuse_without_source(&packaged.rules).map(|()| None);
        };
        if packaged.start.is_none() {
            self.refuse_stray_link(path, confiner)?;
        }
        assemble::assemble(self.store, recipe, packaged, path, confiner.is_some())
    }

    fn builtin(&self, name: &str) -> Result<Kind, NotReady> {
        if name == HOST_FUNCTION
            && let Some(host) = &self.host
        {
            return Ok(Kind::Host(host.clone()));
        }
        let solve = puzzles::find(name).map_err(|why| NotReady::Judge(why.to_string()))?;
        Ok(Kind::Builtin(Arc::new(move |input| {
            solve(input).map_err(|why| Unsolved::Raised(why.to_string()))
        })))
    }

    fn path(
        &self,
        recipe: &Recipe,
        path: &Path,
        confiner: Option<&Confiner>,
    ) -> Result<Kind, NotReady> {
        self.refuse_stray_link(path, confiner)?;
        if path.join("run").is_file() || path.join("build").is_file() {
            return Ok(Kind::Scripts(path.into()));
        }
        let is_source = path.is_dir()
            || paths::file_name(path) == "Cargo.toml"
            || language::is_runnable(path, &recipe.languages)
            || source::is_run_as_python_2(recipe, path);
        if is_source {
            return Ok(Kind::Source(source::resolve(self, recipe, path, None, confiner)?.into()));
        }
        if is_executable(path) {
            return Ok(Kind::Executable(path.into()));
        }
        Err(NotReady::Judge(format!(
            "{} is in no known language; add its extension under `languages` in judge.yaml, or make it executable",
            self.project.name(path)
        )))
    }

    fn refuse_stray_link(&self, path: &Path, confiner: Option<&Confiner>) -> Result<(), NotReady> {
        let Some(link) = confiner.and_then(|confiner| confiner.stray_link(path)) else {
            return Ok(());
        };
        Err(NotReady::Judge(format!(
            "{} is a link that leads out of its solution, which --sandbox refuses; replace it with the solution's own file",
            self.project.name(link)
        )))
    }

    /// The project's files that a confined program may read. `build` adds the toolchain's.
    fn grants(
        &self,
        kind: &Kind,
        additions: &Additions,
        confiner: &Confiner,
    ) -> Result<Grants, NotReady> {
        let include = &additions.include;
        let mut grants = Grants::default();
        for helper in additions.test_helpers.iter().filter(|it| !confiner.is_off_limits(it)) {
            grants.read.push(helper.clone());
            grants.list.push(paths::parent(helper).into());
        }
        // Of a folder that also holds cases or other solutions, only the mentioned files are granted.
        grants.read.extend(include.iter().filter(|it| confiner.is_own_folder(it)).cloned());
        grants.list.extend_from_slice(include);
        match kind {
            Kind::Builtin(_) | Kind::Host(_) | Kind::Scripts(_) => {}
            Kind::Executable(path) => grants.read.push(path.clone()),
            Kind::Command(line) => {
                for file in line.files() {
                    if let Some(language) = language::of_file(&file) {
                        self.refuse_stray_link(&file, Some(confiner))?;
                        let mentioned = self.scanner.closure(&file, language, include, None);
                        let own = confiner.own_sources(&file, &mentioned, language, include);
                        grant_sources(&mut grants, own);
                    } else if !confiner.is_off_limits(&file) {
                        grants.read.push(file);
                    }
                }
            }
            Kind::Source(program) => {
                grant_sources(&mut grants, program.source.files.clone());
                if confiner.is_own_folder(&program.path) {
                    grants.read.push(program.path.clone());
                }
                grants.read.extend(kind.lines().flat_map(CommandLine::files));
            }
        }
        Ok(grants)
    }
}

/// The first of `files` is the entry.
fn grant_sources(grants: &mut Grants, files: Vec<PathBuf>) {
    // An interpreter lists a folder to find a module in it.
    if files.len() > 1 {
        grants.list.push(paths::parent(&files[0]).into());
    }
    grants.read.extend(files);
}
