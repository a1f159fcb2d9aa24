//! Turns a resolved program into something that can be started.
//!
//! A [`Program`] comes in, and a [`Build`] goes out: the [`Artifact`], and the inputs that its
//! compiler read. `session` calls it once for each program, outside any time limit. A build is
//! cached under its manifest. A failed build is never cached, since the failure may have been the
//! machine's, and no shortcut here may change a verdict.

mod artifact;
pub mod cache;
mod compile;
mod executable;
mod head_start;
mod libraries;
mod servers;
mod sharing;
mod version;
mod workbench;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use artifact::{Artifact, Build};
use cache::upkeep::Visit;
pub use executable::{Executable, Invocation};
pub use head_start::Outlook;
use libraries::Installed;
pub use libraries::Installs;
use parking_lot::Mutex;
pub use sharing::Sharing;
pub use workbench::Activity;
use workbench::{Bench, Toolbox};

use crate::exec::cancel::Cancel;
use crate::exec::{FileMonitor, Runner};
use crate::files::paths;
use crate::inputs::Snapshot;
pub use crate::language::support::NotReady;
use crate::language::support::{BINARY, Step, Workbench, copy_file};
use crate::language::{self, CUSTOM, Language};
use crate::model::fingerprint::Hasher;
use crate::model::input::Input;
use crate::resolve::{CommandLine, Confiner, Kind, Program, SourceProgram, Tools};

/// Builds the programs of one run, from any thread.
pub struct Builder<'a> {
    tools: Tools<'a>,
    snapshot: Arc<Snapshot>,
    confiner: Option<Arc<Confiner>>,
    /// Present if compilers are observed.
    monitor: Option<Arc<dyn FileMonitor>>,
    installs: Installs<'a>,
    /// `None` under `--cold`.
    shortcuts: Option<Shortcuts>,
    /// Ends the builds, and leaves the cases that are running.
    pub cancel: Cancel,
    pub activity: Activity,
    /// The folder of each language's scripts, by the language's name.
    scripts: Mutex<HashMap<&'static str, PathBuf>>,
    /// It is the last field, so that it ends after everything that uses the cache.
    cache_visit: OnceLock<Result<Visit, NotReady>>,
}

#[derive(Default)]
struct Shortcuts {
    servers: servers::Servers,
    head_starts: head_start::HeadStarts,
}

impl<'a> Builder<'a> {
    pub fn new(
        tools: Tools<'a>,
        snapshot: Arc<Snapshot>,
        confiner: Option<Arc<Confiner>>,
        monitor: Option<Arc<dyn FileMonitor>>,
        installs: Installs<'a>,
        is_cold: bool,
    ) -> Self {
        Self {
            tools,
            snapshot,
            confiner,
            monitor,
            installs,
            shortcuts: if is_cold { None } else { Some(Shortcuts::default()) },
            cancel: tools.cancel.part(),
            activity: Activity::default(),
            scripts: Mutex::default(),
            cache_visit: OnceLock::new(),
        }
    }

    pub fn build(&self, program: &Program, outlook: Outlook, runner: &mut Option<Runner>) -> Build {
        let libraries = match self.install_libraries(program, runner) {
            Ok(libraries) => libraries,
            Err(why) => return Build::refused(why),
        };
        let libraries = libraries.as_ref();
        let grants = program.grants.clone();
        let build = match &program.kind {
            Kind::Builtin(solver) | Kind::Host(solver) => {
                Ok(Build::of(Artifact::InProcess(solver.clone())))
            }
            Kind::Executable(path) => {
                Ok(Build::of(Executable::of_file(path, grants, &program.env).into()))
            }
            Kind::Command(line) => self.command(program, line, libraries, runner),
            Kind::Scripts(folder) => self.by_own_scripts(program, folder, runner),
            Kind::Source(source) => self.source(program, source, libraries, outlook, runner),
        };
        let mut build = build.unwrap_or_else(Build::refused);
        build.language = program.kind.language();
        if let Kind::Source(it) = &program.kind {
            build.entry = Some(it.source.entry().into());
        }
        if let (Some(inputs), Some(libraries)) = (&mut build.inputs, libraries) {
            inputs.add(Input::File(libraries.versions()));
        }
        build
    }

    fn command(
        &self,
        program: &Program,
        line: &CommandLine,
        libraries: Option<&Installed>,
        runner: &mut Option<Runner>,
    ) -> Result<Build, NotReady> {
        let mut grants = program.grants.clone();
        let tool = self.tools.of_command(line, grants.is_some(), runner)?;
        if let Some(grants) = &mut grants {
            grants.read.extend(tool.files);
        }
        let mut env = program.env.clone();
        if let Some(libraries) = libraries {
            libraries.give_to(&mut env, grants.as_mut());
        }
        // An interpreter finds its library from its name, so it must get its full path.
        let typed = &line.words[0];
        let keeps_its_name = !typed.contains(std::path::is_separator)
            && language::of_tool(typed).is_none()
            && grants.is_none();
        let executable = Executable {
            line: CommandLine { tool: Some(tool.path), ..line.clone() },
            name: if keeps_its_name { Some(typed.into()) } else { None },
            folder: line.base.clone(),
            env,
            grants: grants.map(Arc::new),
            ..Executable::default()
        };
        Ok(Build::of(executable.into()))
    }

    /// A `build` script may do anything, so it runs again in each run, on a copy of its folder.
    fn by_own_scripts(
        &self,
        program: &Program,
        folder: &Path,
        runner: &mut Option<Runner>,
    ) -> Result<Build, NotReady> {
        let mut grants = program.grants.clone();
        self.enter_cache()?;
        let toolbox = Toolbox {
            language: &CUSTOM,
            line: None,
            folder,
            scripts: None,
            grants: grants.clone(),
            env: &program.env,
            key: Hasher::default(),
            program: program.key,
        };
        let mut bench = Bench::new(self, toolbox, runner)?;
        let out = bench.out().to_path_buf();
        for file in paths::files_below(folder, |_| true) {
            // A link could bring a file into the sandbox that the program may not read.
            if grants.is_none() || !file.is_symlink() {
                copy_file(&file, &out.join(paths::relative(&file, folder)))?;
            }
        }
        if out.join("build").is_file()
            && let Err(why) = bench.run(Step::new(out.join("build"), &out))?.succeeded()
        {
            return Ok(Build::failed(why, bench.observed_inputs()));
        }
        let kept = cache::keep_for_this_run(&out)?;
        if let Some(grants) = &mut grants {
            grants.read.push(kept.path().into());
        }
        let executable = Executable::of_file(&kept.path().join("run"), grants, &program.env);
        Ok(Build::compiled(executable.into(), bench.observed_inputs(), Some(kept)))
    }

    fn source(
        &self,
        program: &Program,
        resolved: &SourceProgram,
        libraries: Option<&Installed>,
        outlook: Outlook,
        runner: &mut Option<Runner>,
    ) -> Result<Build, NotReady> {
        let mut source = resolved.source.clone();
        let language = source.language;
        if resolved.build.is_some() || !language.scripts.is_empty() || program.assembly.is_some() {
            self.enter_cache()?;
        }
        let scripts = self.scripts_of(language)?;
        let mut grants = program.grants.clone();
        if let Some(grants) = &mut grants {
            grants.read.extend(scripts.clone());
            for tool in self.tools.of_program(program, runner)? {
                grants.read.extend(tool.files);
            }
        }
        if let Some(libraries) = libraries {
            libraries.give_to(&mut source.env, grants.as_mut());
            source.linked = libraries.compiler_flags();
        }
        let build_line = match &resolved.build {
            Some(line) => Some(self.with_tool(line, language, runner)?),
            None => None,
        };
        let run_line = self.with_tool(&resolved.run, language, runner)?;
        let mut executable = Executable::of_source(&source, run_line, scripts.as_deref());
        if self.shortcuts.is_some() && !program.has_flags && program.own_files.is_empty() {
            executable.sharing = Sharing::of(&source, &executable.line);
        }
        executable.own_files = program.own_files.clone();

        let Some(build_line) = build_line else {
            // The user's own run line or flags may start an interpreter that cannot be forked.
            if let Some(scripts) = &scripts
                && self.shortcuts.is_some()
                && !source.has_own_run_line
                && !program.has_flags
            {
                executable.warm = language.support.warm_start(&source, scripts);
            }
            executable.grants = grants.map(Arc::new);
            return Ok(Build::of(executable.into()));
        };

        let toolbox = Toolbox {
            language,
            line: Some(&build_line),
            folder: build_line.base.as_deref().unwrap_or(paths::parent(source.entry())),
            scripts: scripts.as_deref(),
            grants: grants.clone(),
            env: &program.env,
            key: self.toolchain_key(program, language, runner)?,
            program: program.key,
        };
        let compilation = self.compile(program, &source, toolbox, outlook, runner)?;
        let compiled = match compilation.outcome {
            Ok(compiled) => compiled,
            Err(why) => return Ok(Build::failed(why, compilation.inputs)),
        };
        executable.values.set("{binary}", compiled.folder.join(BINARY));
        for (name, value) in compiled.built.values {
            executable.values.set(&name, value);
        }
        if let Some(outline) = compiled.built.outline {
            executable.outline = outline.into();
        }
        if let Some(grants) = &mut grants {
            grants.read.push(compiled.folder);
        }
        executable.grants = grants.map(Arc::new);
        Ok(Build::compiled(executable.into(), compilation.inputs, compiled.temporary))
    }

    fn with_tool(
        &self,
        line: &CommandLine,
        language: &Language,
        runner: &mut Option<Runner>,
    ) -> Result<CommandLine, NotReady> {
        let tool = self.tools.of_line(line, language, runner)?;
        Ok(CommandLine { tool: tool.map(|tool| tool.path), ..line.clone() })
    }

    /// Announces this run to the cache, so that no other run drops what it uses.
    fn enter_cache(&self) -> Result<(), NotReady> {
        match self.cache_visit.get_or_init(Visit::begin) {
            Ok(_) => Ok(()),
            Err(why) => Err(why.clone()),
        }
    }

    /// The folder in the cache that holds a language's harness and other scripts, if it has any.
    fn scripts_of(&self, language: &Language) -> Result<Option<PathBuf>, NotReady> {
        if language.scripts.is_empty() {
            return Ok(None);
        }
        let mut installed = self.scripts.lock();
        if !installed.contains_key(language.name()) {
            installed.insert(language.name(), install_scripts(language)?);
        }
        Ok(installed.get(language.name()).cloned())
    }
}

fn install_scripts(language: &Language) -> Result<PathBuf, NotReady> {
    let entry = cache::entry(&cache::key_with_scripts("scripts", language))?;
    if !cache::has(&entry) {
        cache::store(&entry, |folder| {
            for (name, text) in language.scripts {
                let file = folder.join(name);
                std::fs::create_dir_all(paths::parent(&file))?;
                std::fs::write(file, text)?;
            }
            Ok(())
        })?;
    }
    Ok(entry)
}
