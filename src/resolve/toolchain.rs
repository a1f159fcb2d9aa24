//! Finds compilers and interpreters, past any version manager's shim, once for each session.

use std::collections::HashMap;
use std::path::{Path, PathBuf, is_separator};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;

use super::{CommandLine, Kind, Program};
use crate::exec::cancel::Cancel;
use crate::exec::{
    Ending, FileMonitor, Finished, Launch, Limits, Runner, Spec, find_all_programs, find_command,
    find_program,
};
use crate::files::paths::{self, Real, file_name, parent};
use crate::files::project::Project;
use crate::language::support::NotReady;
use crate::language::{self, Language};
use crate::model::units::GIB;
use crate::text;

/// For a compiler, and for a tool that is asked about itself.
pub const TOOL_LIMITS: Limits = Limits {
    // Measuring a compiler's processes slows it, and under such limits a late sample does no harm.
    tick: Duration::from_millis(100),
    ..Limits::new(Duration::from_secs(600), Duration::from_secs(120), 4 * GIB)
};

/// What a tool that is installed as `PREFIX/bin/tool` keeps in `PREFIX`.
const PREFIX_PARTS: [&str; 9] = [
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "release",
    "pyvenv.cfg",
    "ssl/openssl.cnf",
];

/// A compiler, an interpreter, or the program with which a command starts.
#[derive(Debug, Clone, Default)]
pub struct Tool {
    pub name: String,
    pub path: PathBuf,
    /// What it needs to read, beyond the system's folders.
    pub files: Vec<PathBuf>,
    /// Its real path, and those of its name later on `PATH`, to which it may only pass the work on.
    pub executables: Vec<PathBuf>,
    /// The folders of its installed packages.
    pub packages: Vec<PathBuf>,
    /// More folders in which it looks for imports.
    pub search: Vec<PathBuf>,
}

/// What is known of the tools so far. It lasts for a session, through all the rounds of a watch.
#[derive(Default)]
pub struct Toolchains {
    tools: Answers<Tool>,
    versions: Answers<String>,
}

type Answer<T> = Arc<OnceLock<Result<T, NotReady>>>;

#[derive(Default)]
struct Answers<T>(Mutex<HashMap<PathBuf, Answer<T>>>);

impl<T: Clone> Answers<T> {
    /// Many threads may ask, and one finds out. A failure is forgotten, since the user may
    /// install the tool before the next round.
    fn get(&self, key: &Path, ask: impl FnOnce() -> Result<T, NotReady>) -> Result<T, NotReady> {
        let slot = self.0.lock().entry(key.into()).or_default().clone();
        let answer = slot.get_or_init(ask).clone();
        if answer.is_err() {
            self.0.lock().remove(key);
        }
        answer
    }
}

/// Finds tools for one run. Each method takes the slot of a runner in which to ask a tool.
#[derive(Clone, Copy)]
pub struct Tools<'a> {
    pub project: &'a Project,
    pub known: &'a Toolchains,
    pub cancel: &'a Cancel,
}

impl Tools<'_> {
    /// The tools with which a program's lines start, the compiler first.
    pub fn of_program(
        &self,
        program: &Program,
        runner: &mut Option<Runner>,
    ) -> Result<Vec<Tool>, NotReady> {
        let mut tools = Vec::new();
        for line in program.kind.lines() {
            match &program.kind {
                Kind::Source(it) => tools.extend(self.of_line(line, it.source.language, runner)?),
                _ => tools.push(self.of_command(line, program.grants.is_some(), runner)?),
            }
        }
        Ok(tools)
    }

    /// The tool of a language's build or run line. `None` if the line starts with a placeholder.
    pub fn of_line(
        &self,
        line: &CommandLine,
        language: &Language,
        runner: &mut Option<Runner>,
    ) -> Result<Option<Tool>, NotReady> {
        let name = &line.words[0];
        if name.contains('{') {
            return Ok(None);
        }
        let here = &self.project.working_folder;
        let base = line.base.as_ref().unwrap_or(here);
        let key = if name.contains(is_separator) { base.join(name) } else { here.join(name) };
        let tool = self.known.tools.get(&key, || {
            let Some(path) = find_program(name, base) else {
                let package = if line.base.is_some() { "it" } else { language.package };
                return Err(NotReady::Judge(format!(
                    "{} needs `{name}`, which is not installed or not on PATH; install {package}, or name another tool under `languages` in judge.yaml",
                    language.name()
                )));
            };
            self.inspect(name, path, here, runner)
        })?;
        Ok(Some(tool))
    }

    /// A command runs as written, except that a version manager's shim is looked through.
    pub fn of_command(
        &self,
        line: &CommandLine,
        is_confined: bool,
        runner: &mut Option<Runner>,
    ) -> Result<Tool, NotReady> {
        let name = &line.words[0];
        let folder = line.base.as_ref().unwrap_or(&self.project.working_folder);
        let Some(path) = find_command(name, folder) else {
            let remedy = if folder.join(name).is_file() {
                format!("write ./{name} for the file here")
            } else {
                "check its name and PATH".into()
            };
            let name = text::quoted(name.as_bytes());
            let message = format!("the command cannot start: {name} is not found; {remedy}");
            return Err(NotReady::Judge(message));
        };
        // The sandbox must know the tool's files, which only an inspection finds.
        if is_confined || is_shim(&path) {
            let inspect = || self.inspect(name, path, folder, runner);
            return self.known.tools.get(&folder.join(name), inspect);
        }
        let executables = path.real().into_iter().collect();
        Ok(Tool { name: name.clone(), path, executables, ..Tool::default() })
    }

    /// The path of a language's first tool, and all that it says of its version.
    pub fn of_language(&self, language: &Language) -> Result<(PathBuf, String), NotReady> {
        let runner = &mut None;
        let line = CommandLine::standard(language.tool());
        let tool = self.of_line(&line, language, runner)?.unwrap_or_default();
        let version = self.version(&tool, runner)?;
        Ok((tool.path, version))
    }

    /// Empty for a tool of no known language.
    pub fn version(&self, tool: &Tool, runner: &mut Option<Runner>) -> Result<String, NotReady> {
        self.version_by(tool, |arguments| Ok(self.ask_version(tool, arguments, None, runner)?.0))
    }

    /// As `version`, where `find` gets the arguments that ask for it, once in a session.
    pub fn version_by(
        &self,
        tool: &Tool,
        find: impl FnOnce(&[&str]) -> Result<String, NotReady>,
    ) -> Result<String, NotReady> {
        let Some(language) = language::of_tool(&tool.name) else { return Ok(String::new()) };
        self.known.versions.get(&tool.path, || find(language.version))
    }

    /// All that the tool prints, and whether `monitor` was told of every file that it used.
    pub fn ask_version(
        &self,
        tool: &Tool,
        arguments: &[&str],
        monitor: Option<Arc<dyn FileMonitor>>,
        runner: &mut Option<Runner>,
    ) -> Result<(String, bool), NotReady> {
        let here = &self.project.working_folder;
        let (run, stdout) = self.ask(tool, arguments, here, monitor, runner)?;
        let is_complete = run.accesses.is_some_and(|it| it.is_complete);
        Ok((stdout + &String::from_utf8_lossy(&run.stderr), is_complete))
    }

    /// Also returns what the tool printed on stdout.
    fn ask(
        &self,
        tool: &Tool,
        arguments: &[&str],
        folder: &Path,
        monitor: Option<Arc<dyn FileMonitor>>,
        runner: &mut Option<Runner>,
    ) -> Result<(Finished, String), NotReady> {
        let mut words = vec![tool.path.clone().into()];
        words.extend(arguments.iter().map(Into::into));
        let mut launch = Launch::from(Spec::new(words, folder, TOOL_LIMITS));
        launch.monitor = monitor;
        let (run, stdout) = Runner::ready(runner)?.run_tool(&launch, self.cancel)?;
        if run.ending != Ending::Exited(0) {
            // Being observed may be what made it fail.
            if launch.monitor.is_some() {
                return self.ask(tool, arguments, folder, None, runner);
            }
            let said = text::preview(run.stderr.trim_ascii(), 160);
            let (name, ending) = (&tool.name, run.ending.describe());
            return Err(NotReady::Judge(format!("`{name}` does not work: it {ending}; {said}")));
        }
        Ok((run, String::from_utf8_lossy(&stdout).into()))
    }

    /// Finds the real tool behind `path`, and its files.
    fn inspect(
        &self,
        name: &str,
        path: PathBuf,
        folder: &Path,
        runner: &mut Option<Runner>,
    ) -> Result<Tool, NotReady> {
        let mut tool = Tool { name: name.into(), path, ..Tool::default() };
        let language = language::of_tool(name);
        if let Some(language) = language
            && !language.locate.is_empty()
        {
            let (_, places) = self.ask(&tool, language.locate, folder, None, runner)?;
            take_places(&mut tool, &places);
        }

        let real = tool.path.real()?;
        let is_from_path = !name.contains(is_separator);
        let prefix = parent(parent(&real));
        // `~/bin/tool` is no installation, and the sandbox must not open `~/lib` for it.
        let is_home = Some(prefix) == std::env::home_dir().as_deref();
        if is_from_path && file_name(parent(&real)) == "bin" && !is_home {
            tool.files.extend(PREFIX_PARTS.map(|part| prefix.join(part)));
            // A compiler may have its own C library and linker, as in `x86_64-conda-linux-gnu`.
            let is_for_a_target = |part: &PathBuf| file_name(part).contains("-linux-");
            tool.files.extend(paths::entries(prefix).into_iter().filter(is_for_a_target));
        }
        if let Some(language) = language {
            tool.files.extend(language.beside_tool.iter().map(|part| parent(&real).join(part)));
        }
        tool.files.push(real.clone());

        tool.executables.push(real);
        if is_from_path {
            // A version manager rewrites its shims whenever it likes, and has been looked through.
            let namesakes = find_all_programs(name).into_iter().filter(|path| !is_shim(path));
            tool.executables.extend(namesakes.filter_map(|path| path.real().ok()));
        }
        tracing::debug!("`{name}` is {}", tool.path.display());
        Ok(tool)
    }
}

fn is_shim(path: &Path) -> bool {
    file_name(parent(path)) == "shims"
}

/// Takes in what a tool printed for its language's `locate` arguments.
fn take_places(tool: &mut Tool, printed: &str) {
    let marked = |mark: &str| -> Vec<PathBuf> {
        let places = printed.lines().filter_map(|line| line.strip_prefix(mark)).map(PathBuf::from);
        places.filter(|place| place.is_absolute()).collect()
    };
    tool.files = marked("");
    tool.packages = marked("packages ");
    tool.search = marked("search ");

    // The first line is the tool itself, or the root of its installation.
    let Some(first) = tool.files.first() else { return };
    let real = if first.is_dir() {
        first.join("bin").join(&*file_name(&tool.path))
    } else {
        first.clone()
    };
    if real.is_file() {
        tool.path = real;
    }
}
