//! Flags that several commands share. Settings given as flags are read exactly as those in files.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::Context;
use crate::judge::{Options, Rerun};
use crate::load::settings::{Level, SettingsReader, solution};
use crate::load::syntax::{Entry, Kind, Node, Origin, Source};
use crate::model::problem::Problem;
use crate::model::settings::{ProgramRef, Settings, SolutionRef};

#[derive(clap::Args)]
#[command(next_help_heading = "Settings (each overrides judge.yaml and the case files)")]
pub struct SettingFlags {
    /// What to judge: builtin:NAME, a file or a glob, with {dir} and {name}; repeatable
    #[arg(short, long, value_name = "SOLUTION", allow_hyphen_values = true)]
    solution: Vec<String>,
    /// The function that `args` go to [default: the only public one]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// lines, tokens, unordered, codingame or exact [default: lines]
    #[arg(long, value_name = "MODE")]
    compare: Option<String>,
    /// Letter case does not matter
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    ignore_case: Option<String>,
    /// How far decimal numbers may be off, absolutely or relatively; or off
    #[arg(long, value_name = "BOUND")]
    tolerance: Option<String>,
    /// A program that decides whether an output is right
    #[arg(long, value_name = "PROGRAM")]
    checker: Option<String>,
    /// A program that talks to the solution
    #[arg(long, value_name = "PROGRAM")]
    interactor: Option<String>,
    /// How those are called: testlib or kattis [default: testlib]
    #[arg(long, value_name = "NAME")]
    protocol: Option<String>,
    /// CPU time for a case [default: 5s]
    #[arg(short, long, value_name = "TIME")]
    time_limit: Option<String>,
    /// Resident memory for a case [default: 1GiB]
    #[arg(short, long, value_name = "SIZE")]
    memory_limit: Option<String>,
    /// The most that a solution may print [default: 64MiB, or twice the expected output]
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<String>,
    /// The file from which the solution reads its input
    #[arg(long, value_name = "NAME")]
    input_file: Option<String>,
    /// The file to which the solution writes its output
    #[arg(long, value_name = "NAME")]
    output_file: Option<String>,
    /// Skip cases that have no expected output or no solution
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    skip_incomplete: Option<String>,
    /// A command to judge, run without a shell
    #[arg(last = true, value_name = "COMMAND", help_heading = None::<&str>)]
    command: Vec<String>,
}

impl SettingFlags {
    fn scalars(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let all = [
            ("function", &self.function),
            ("compare", &self.compare),
            ("ignore-case", &self.ignore_case),
            ("tolerance", &self.tolerance),
            ("checker", &self.checker),
            ("interactor", &self.interactor),
            ("protocol", &self.protocol),
            ("time-limit", &self.time_limit),
            ("memory-limit", &self.memory_limit),
            ("output-limit", &self.output_limit),
            ("input-file", &self.input_file),
            ("output-file", &self.output_file),
            ("skip-incomplete", &self.skip_incomplete),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?)))
    }

    pub fn settings(&self, context: &Context) -> Result<Settings, Problem> {
        let here = &context.project.working_folder;
        let mut reader = SettingsReader::new(here, Level::File);
        for (name, text) in self.scalars() {
            let entry = |value: &Node<'_>| {
                reader.read(
                    &Entry {
                        key: name.into(),
                        start: 0,
                        origin: Origin::Written,
                        value: value.clone(),
                    },
                    &[],
                )
            };
            read_flag(name, text, entry)?;
        }
        let mut solutions = self
            .solution
            .iter()
            .map(|text| program(context, "solution", text))
            .collect::<Result<Vec<_>, _>>()?;
        if !self.command.is_empty() {
            solutions.push(
                ProgramRef::Command { words: self.command.clone(), base: here.clone() }.into(),
            );
        }
        let settings =
            Settings { solution: (!solutions.is_empty()).then_some(solutions), ..reader.settings };
        settings.clone().into_rules(&Settings::default()).map_err(Problem::new)?;
        Ok(settings)
    }

    pub fn rerun(&self, context: &Context, running: &RunningFlags) -> Rerun {
        let switches = [("--sandbox", running.sandbox), ("--cold", running.cold)]
            .into_iter()
            .filter(|(_, is_on)| *is_on);
        let settings = self
            .scalars()
            .map(|(name, value)| format!("--{name}={value}"))
            .chain(switches.map(|(flag, _)| flag.into()));
        let mut solutions: Vec<String> =
            self.solution.iter().flat_map(|solution| ["-s".into(), solution.clone()]).collect();
        solutions.extend(
            (!self.command.is_empty()).then(|| "--".into()).into_iter().chain(self.command.clone()),
        );
        Rerun { program: context.own_program(), settings: settings.collect(), solutions }
    }
}

/// A flag's value is plain text, unless it is a mapping such as `{command: LINE}`.
fn read_flag<T>(
    name: &str,
    text: &str,
    read: impl FnOnce(&Node) -> Result<T, crate::load::syntax::Flaw>,
) -> Result<T, Problem> {
    let refuse = |message: &str| Problem::new(format!("--{name}: {message}"));
    let key =
        text.strip_prefix('{').and_then(|rest| rest.split_once(':')).map(|(key, _)| key.trim());
    let value = if key
        .is_some_and(|key| crate::base::words::listed("command path expect absolute relative", key))
    {
        let source = Source::decode("flag.yaml".as_ref(), String::new(), text.as_bytes())?;
        source.parse().and_then(|nodes| read(&nodes[0]))
    } else {
        read(&Node { start: 0, end: 0, kind: Kind::Scalar { text: text.into(), plain: true } })
    };
    value.map_err(|flaw| refuse(&flaw.message))
}

/// A program that the flag `name` gives.
pub fn program(context: &Context, name: &str, text: &str) -> Result<SolutionRef, Problem> {
    read_flag(name, text, |node| solution(node, &context.project.working_folder))
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct RunningFlags {
    /// How many cases run at once [default: the available cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Confine solutions and their builds: no network, and no access to your files
    #[arg(long)]
    sandbox: bool,
    /// Start Python anew for each case, and do not fork a warm interpreter
    #[arg(long)]
    cold: bool,
}

impl RunningFlags {
    /// No more threads are started than there is `work` for.
    pub fn options(&self, work: usize) -> Options {
        let jobs = || {
            self.jobs
                .or_else(|| std::thread::available_parallelism().ok())
                .map_or(1, NonZeroUsize::get)
        };
        Options {
            jobs: if work > 1 { jobs().min(work) } else { 1 },
            sandbox: self.sandbox,
            cold: self.cold,
        }
    }
}

#[derive(clap::Args)]
pub struct SelectionFlags {
    /// Case files, or folders to walk
    #[arg(value_name = "PATH", default_value = ".", help_heading = None::<&str>)]
    paths: Vec<PathBuf>,
    /// Only the cases whose suite/case has this substring, matches this glob or is this name
    #[arg(
        short = 'k',
        long,
        value_name = "PATTERN",
        allow_hyphen_values = true,
        help_heading = "Choosing cases"
    )]
    pub filter: Option<String>,
}

impl SelectionFlags {
    pub fn paths(&self, context: &Context) -> Vec<PathBuf> {
        self.paths.iter().map(|path| context.project.absolute(path)).collect()
    }

    /// Why the selection is empty.
    pub fn nothing_found(&self, context: &Context, cases_before_filter: usize) -> Problem {
        let paths: Vec<String> =
            self.paths(context).iter().map(|path| context.project.typed(path)).collect();
        Problem::new(match self.filter.as_ref().filter(|_| cases_before_filter > 0) {
            Some(filter) => {
                let (filter, all) = (
                    crate::base::text::quoted(filter.as_bytes()),
                    crate::base::words::count(cases_before_filter, "case"),
                );
                format!(
                    "the filter {filter} matches none of {all}; `katajudge list -v` shows their names"
                )
            }
            None => format!(
                "no cases found in {}; `katajudge init` starts a suite, and `pairs` in judge.yaml declares an unknown layout",
                paths.join(", ")
            ),
        })
    }
}
