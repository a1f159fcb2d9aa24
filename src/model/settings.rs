//! Settings as one source states them, and the rules that all sources add up to.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::additions::{Additions, FlagsByLanguage, IncludeFolders, Variables};
use super::comparison::{Comparison, Mode, Tolerance};
use super::file_names::FileNames;
use super::fingerprint::Hasher;
use super::known_failures::CaseGlob;
use super::libraries::{Library, Site};
use super::package::KattisRules;
use super::points::{CheckerPoints, GroupGlobs, Worth};
use super::program::{Dependency, Entry, Languages, Preparation, ProgramRef, SolutionRef};
use super::solved_by::SolvedBy;
use super::units::{GIB, MIB};
use super::verdict::Verdict;
use crate::random::description::Description;
use crate::text::{BadValue, names};

/// Every setting, declared once. The fields, the merging, the fingerprint, the key, the flag and the
/// schema all come from its row:
///
/// ```text
/// name: Type = default, role => narrowest place, reader, flag, help;
/// ```
///
/// A setting that `judges` is part of a job's fingerprint. One that `selects` only decides which
/// cases and programs there are, and those are fingerprinted themselves. One that `adds` selects
/// too, and adds to what weaker layers say. A row without `=>` is for formats alone.
macro_rules! each_setting {
    ($declare:ident) => {
        $declare! {
            solution: Option<Vec<SolutionRef>> = None, selects => File, SOLUTIONS, Repeated('s', "SOLUTION"),
                "What to judge: builtin:NAME, a path or glob with {dir} and {name}, {command: LINE} or {path: P, expect: VERDICT}";
            solved_by: Option<Arc<SolvedBy>> = None, selects => Folder, SOLVED_BY, Absent,
                "The solutions of single suites or cases, by their names; the others are found as ever";
            judge_all: bool = false, selects => File, SWITCH, Switch,
                "Where any of a few sources could be a problem's solution, judge them all";
            parts: bool = false, selects => File, SWITCH, Switch,
                "A part1.* answers the first line of the expected output, and a part2.* the rest";
            function: Option<String> = None, judges => Case, TEXT, Long("NAME"),
                "The function that `args` go to [default: the one that fits]";
            entry: Option<Entry> = None, judges => Case, ENTRY, Long("KIND"),
                "Call the source's function, or run it as a program [default: function for a case with `args`]";
            mutates: Option<usize> = None, judges => Case, INDEX, Long("N"),
                "Compare argument N, from 0, after the call";
            types: Vec<String> = Vec::new(), judges => Case, TYPES, Long("TYPES"),
                "The parameters' types where the source names none, like [ListNode, int]";
            compare: Mode = Mode::Lines, judges => Case, MODE, Long("MODE"),
                "lines, tokens, unordered, unordered-deep, pattern, codingame or exact [default: lines]";
            ignore_case: bool = false, judges => Case, SWITCH, Switch,
                "Letter case does not matter";
            tolerance: Option<Tolerance> = None, judges => Case, TOLERANCE, Long("BOUND"),
                "How far decimal numbers may be off: a number, {absolute: A, relative: R} or off";
            checker: Option<ProgramRef> = None, selects => Case, HELPER, Long("PROGRAM"),
                "A program that decides whether an output is right";
            interactor: Option<ProgramRef> = None, selects => Case, HELPER, Long("PROGRAM"),
                "A program that talks to the solution";
            protocol: Protocol = Protocol::Testlib, judges => Case, PROTOCOL, Long("NAME"),
                "How those are called: testlib, kattis, cms or game [default: testlib]";
            random: Option<Arc<Description>> = None, selects => File, RANDOM, Absent,
                "A description of the input, from which `stress` makes random ones";
            generator: Option<Option<ProgramRef>> = None, selects => File, STRESS_HELPER, Absent,
                "For `stress`: a program that prints an input for a seed [default: gen.* or generator.*]";
            reference: Option<Option<ProgramRef>> = None, selects => File, STRESS_HELPER, Absent,
                "For `stress`: a solution that is trusted [default: brute.*, reference.* or naive.*]";
            template: Vec<PathBuf> = Vec::new(), selects => Folder, PATHS, Absent,
                "The source file that `new` and `receive` copy as a solution, or one for each language";
            time_limit: Duration = Duration::from_secs(5), judges => Case, TIME, Short('t', "TIME"),
                "CPU time for a case, like 2s or 500ms [default: 5s]";
            memory_limit: u64 = GIB, judges => Case, SIZE, Short('m', "SIZE"),
                "Resident memory for a case, like 256MiB [default: 1GiB]";
            output_limit: Option<u64> = None, judges => Case, SIZE, Long("SIZE"),
                "The most that a solution may print [default: 64MiB, or twice the expected output]";
            input_file: Option<FileNames> = None, judges => Case, INPUT_FILE, Long("NAME"),
                "The file from which the solution reads its input, like input.txt, {name}.in or *.in, or a list";
            output_file: Option<FileNames> = None, judges => Case, OUTPUT_FILE, Long("NAME"),
                "The file to which the solution writes its output, or a list, which may end with stdout";
            data_files: Vec<String> = Vec::new(), selects => File, DATA_FILES, Long("GLOBS"),
                "Files of the problem's folder that the solution opens, like words.txt or [data/*]";
            argv: Vec<String> = Vec::new(), judges => File, ARGV, Long("WORDS"),
                "Arguments for a case that has none of its own; {input} is the path of the input";
            allow_exit: Vec<i32> = Vec::new(), judges => Case, EXIT_CODES, Long("CODES"),
                "Exit codes that are as good as 0, like 1, [1, 2] or any; the output is compared as ever";
            skip_incomplete: Skipping = Skipping::Nothing, judges => Case, SKIPPING, Switch,
                "Skip cases that lack a half or a usable solution; `cases` skips only the former, and false makes unsolved problems errors too";
            points: Option<Worth> = None, judges => Case, WORTH, Long("POINTS"),
                "What a case is worth: a number, or unbounded where a checker's number has no maximum";
            hidden: bool = false, judges => Case, SWITCH, Switch,
                "Feedback pages and CI show only the case's verdict and points";
            expect: Option<Verdict> = None, judges => Case, FAULT, Absent,
                "The verdict with which the case is known to fail, like WA";
            known_failures: Vec<CaseGlob> = Vec::new(), adds => File, CASE_GLOBS, Long("GLOB"),
                "Cases that are known to fail; the run fails once one of them passes";
            groups: Option<Arc<GroupGlobs>> = None, judges => File, GROUPS, Absent,
                "Cases that are scored or hidden together, by globs of their names";
            prepare: Vec<Preparation> = Vec::new(), adds => Folder, PREPARE, Long("LINE"),
                "A shell line that runs once before the suites, like cargo build --release";
            depends: Option<Vec<Dependency>> = None, selects => File, DEPENDS, Long("GLOB"),
                "More files, or variables as $NAME, that a verdict depends on";
            languages: Languages = Languages::new(), adds => File, LANGUAGES, Absent,
                "How to build and run source files, by extension";
            python2: bool = false, selects => File, SWITCH, Switch,
                "Run the .py files that are written for Python 2 with python2";
            site: Option<Site> = None, selects => File, SITE, Long("NAME"),
                "Provide what this site does: codingame, leetcode, codewars or atcoder";
            libraries: Vec<Library> = Vec::new(), adds => File, LIBRARIES, Many("LANGUAGE=NAME"),
                "Libraries to install with cargo, npm or pip, like rust=itertools@0.14";
            include: Vec<IncludeFolders> = Vec::new(), adds => File, INCLUDE, Many("DIR"),
                "More folders that #include, import and require search";
            flags: FlagsByLanguage = FlagsByLanguage::new(), adds => File, FLAGS, Many("LANGUAGE=FLAGS"),
                "More flags for a language's compiler or interpreter, like cpp=-DLOCAL";
            env: Variables = Variables::new(), adds => File, VARIABLES, Many("NAME=VALUE"),
                "Environment variables for builds and runs";
            pairs: Vec<PairGlobs> = Vec::new(), selects => Folder, PAIRS, Absent,
                "File pairs in a layout of your own, joined on what * matches";
            checks: Vec<Dependency> = Vec::new(), adds => Folder, DEPENDS, Many("FILE"),
                "Files of tests in Python, JavaScript or TypeScript, each judged as one case";
            keys: Vec<(String, String)> = Vec::new(), selects => Folder, OWN_KEYS, Absent,
                "What your own YAML or JSON calls the cases and their parts";
            ignore: Vec<IgnoreGlobs> = Vec::new(), adds => Folder, IGNORE, Absent,
                "Globs not to walk";
            // The real path of a folder that is never walked.
            left_out: Option<PathBuf> = None, selects;
            // What `init` is trying.
            unsaved: Option<Arc<UnsavedSettings>> = None, selects;
            // It is false only where `skip_incomplete` is stated to be.
            skips_unsolved: bool = true, judges;
            // The files that a file of tests imports, apart from its solution.
            test_helpers: Vec<PathBuf> = Vec::new(), selects;
            // See `Comparison`.
            contest_rules: bool = false, judges;
            // The user or the format has named the `protocol`.
            is_protocol_stated: bool = false, judges;
            // The user or the format has said whether the case is `hidden`.
            is_hiding_stated: bool = false, selects;
            checker_arguments: Vec<String> = Vec::new(), judges;
            checker_points: CheckerPoints = CheckerPoints::Allowed, judges;
            checker_time_limit: Option<Duration> = None, judges;
            // What the interactor writes to its output file is compared with the expected output.
            compares_interactor_output: bool = false, judges;
            output_limit_counts_stderr: bool = false, judges;
            kattis: Option<KattisRules> = None, judges;
        }
    };
}
pub(crate) use each_setting;

macro_rules! lay_over {
    (adds, $weaker:expr, $stronger:expr) => {
        $weaker.get_or_insert_default().extend($stronger.clone())
    };
    ($role:ident, $weaker:expr, $stronger:expr) => {
        $weaker = Some($stronger.clone())
    };
}

macro_rules! add_to_fingerprint {
    (judges, $hasher:expr, $value:expr) => {
        $hasher.add(&$value)
    };
    (selects, $hasher:expr, $value:expr) => {};
    (adds, $hasher:expr, $value:expr) => {};
}

macro_rules! declare_types {
    ($($name:ident: $type:ty = $default:expr, $role:ident $(=> $($key:expr),*)?;)*) => {
        /// One layer of settings.
        #[derive(Debug, Clone, Default)]
        pub struct Settings {
            $(pub $name: Option<$type>,)*
        }

        /// Everything that decides how one case is judged.
        #[derive(Debug, Clone, PartialEq)]
        pub struct Rules {
            $(pub $name: $type,)*
        }

        impl Settings {
            /// These settings with `stronger` laid over them.
            pub fn under(&self, stronger: &Self) -> Self {
                let mut merged = self.clone();
                $(if let Some(value) = &stronger.$name {
                    lay_over!($role, merged.$name, value);
                })*
                merged
            }

            fn or_defaults(self) -> Rules {
                Rules { $($name: self.$name.unwrap_or_else(|| $default),)* }
            }
        }

        impl Rules {
            pub fn add_to(&self, hasher: &mut Hasher) {
                $(add_to_fingerprint!($role, hasher, self.$name);)*
            }
        }
    };
}
each_setting!(declare_types);

impl Settings {
    /// Fills the gaps from what the format implies, then from the defaults.
    pub fn into_rules(self, implied: &Self) -> Result<Rules, BadValue> {
        let is_refused =
            |mode: &Mode| self.tolerance.flatten().is_some() && !mode.takes_tolerance();
        if let Some(mode) = self.compare.filter(is_refused) {
            return Err(BadValue::new(format!(
                "`tolerance` does not go with `compare: {}`; compare by `lines` or `tokens`, \
                 or set `tolerance: off`",
                mode.name()
            )));
        }
        let implied = Self {
            compare: implied.compare.filter(|mode| !is_refused(mode)),
            // An implied `ignore_case` belongs to the implied comparison, and leaves with it.
            ignore_case: if self.compare.is_none() { implied.ignore_case } else { None },
            ..implied.clone()
        };
        let mut merged = implied.under(&self);
        merged.is_protocol_stated = Some(merged.protocol.is_some());
        merged.skips_unsolved = merged.skip_incomplete.map(|stated| stated != Skipping::Nothing);
        merged.is_hiding_stated = Some(merged.hidden.is_some());
        Ok(merged.or_defaults())
    }
}

impl Rules {
    pub fn comparison(&self) -> Comparison {
        let Self { compare: mode, ignore_case, tolerance, contest_rules, .. } = *self;
        Comparison { mode, ignore_case, tolerance, contest_rules }
    }

    pub fn additions(&self) -> Additions {
        Additions {
            // The strongest layer came last.
            include: self.include.iter().rev().flatten().cloned().collect(),
            flags: self.flags.clone(),
            env: self.env.clone(),
            site: self.site,
            python2: self.python2,
            test_helpers: self.test_helpers.clone(),
            libraries: self.libraries.clone(),
        }
    }

    pub fn output_limit_for(&self, expected_bytes: usize) -> u64 {
        self.output_limit.unwrap_or((64 * MIB).max(2 * expected_bytes as u64))
    }

    /// The user's own points, which take the place of a package's.
    pub fn states_points(&self) -> bool {
        let mut groups = self.groups.iter().flat_map(|groups| &groups.globs);
        self.points.is_some() || groups.any(|group| group.points.is_some())
    }

    pub fn uses_named_files(&self) -> bool {
        self.input_file.is_some() || self.output_file.is_some()
    }

    pub fn keeps_bytes(&self) -> bool {
        self.compare == Mode::Exact
    }
}

/// What `skip_incomplete` skips.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub enum Skipping {
    Nothing,
    /// Only cases that lack their input or their answer, so no solution goes unnoticed.
    Cases,
    All,
}

impl Skipping {
    pub fn parse(text: &str) -> Result<Self, BadValue> {
        match super::units::parse_switch(text) {
            Ok(true) => Ok(Self::All),
            Ok(false) => Ok(Self::Nothing),
            Err(_) if text.eq_ignore_ascii_case("cases") => Ok(Self::Cases),
            Err(_) => Err(BadValue::of(text, "is not a switch; write true, false or cases")),
        }
    }

    pub fn is_all(self) -> bool {
        self == Self::All
    }
}

/// Lines that count as if they ended the `judge.yaml` of a folder.
#[derive(Debug, PartialEq)]
pub struct UnsavedSettings {
    pub folder: PathBuf,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Protocol {
    Testlib,
    Kattis,
    Cms,
    /// As testlib, but the interactor's acceptance ends the game.
    Game,
    /// A shell line that finds the three files in environment variables.
    CargoCompete,
    /// A script that gets the input and the output, and accepts by exiting with 0.
    Cph,
}

impl Protocol {
    pub const NAMED: [(&'static str, Self); 4] = [
        ("testlib", Self::Testlib),
        ("kattis", Self::Kattis),
        ("cms", Self::Cms),
        ("game", Self::Game),
    ];

    pub fn parse(text: &str) -> Result<Self, BadValue> {
        names::choose("protocol", text, &Self::NAMED)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct PairGlobs {
    pub input: String,
    pub expected: String,
    pub stdin: Option<String>,
    pub argv: Option<String>,
    pub stderr: Option<String>,
    pub exit_code: Option<String>,
    pub base: PathBuf,
}

#[derive(Debug, Clone)]
pub struct IgnoreGlobs {
    pub globs: ignore::gitignore::Gitignore,
    pub base: PathBuf,
}

impl PartialEq for IgnoreGlobs {
    fn eq(&self, other: &Self) -> bool {
        self.base == other.base
    }
}
