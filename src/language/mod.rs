//! The table of languages. Each has a [`Language`] row that says how it is built and run, and a
//! [`Support`] for what a row cannot say. Discovery asks the table which files are sources, and the
//! build stage asks it for command lines. Nothing here runs a case or decides a verdict.

mod c;
pub mod codes;
pub mod codewars;
mod depfile;
mod dotnet;
mod go;
pub mod include;
mod java;
mod javascript;
mod kotlin;
pub mod mentions;
pub mod nodes;
mod others;
pub mod outline;
mod php;
mod python;
mod ruby;
pub mod rust;
pub mod sites;
pub mod source_text;
pub mod support;
mod tokens;
pub mod types;
mod typescript;
pub mod uncaught;

use std::path::Path;

use include::Include;
use mentions::Imports;
pub use python::old::{PYTHON_2, is_python_2};
use support::Support;
use uncaught::Uncaught;

use crate::files::paths::extension;
use crate::model::program::Languages;

const FAMILIES: [&[Language]; 12] = [
    c::LANGUAGES,
    rust::LANGUAGES,
    java::LANGUAGES,
    go::LANGUAGES,
    python::LANGUAGES,
    javascript::LANGUAGES,
    typescript::LANGUAGES,
    ruby::LANGUAGES,
    php::LANGUAGES,
    kotlin::LANGUAGES,
    dotnet::LANGUAGES,
    others::LANGUAGES,
];

#[derive(Debug)]
pub struct Language {
    /// The first is shown to users. Files and folders may be called by any.
    pub names: &'static [&'static str],
    pub extensions: &'static [&'static str],
    /// Besides `{source}` and `{binary}`, lines may use `{scripts}` and the values that the build
    /// gives. A run line and `env` may also use `{memory_mib}`, `{stack_kib}`, `{main_stack_kib}`
    /// and `{stack_quarter_bytes}`.
    pub build: Option<&'static str>,
    pub run: &'static str,
    /// Added to the build line by `debug`.
    pub debug_flags: &'static [&'static str],
    pub driver: Driver,
    /// Files of ours, by name and text, that lie in the folder `{scripts}`.
    pub scripts: &'static [(&'static str, &'static str)],
    pub env: &'static [(&'static str, &'static str)],
    /// What a user without the toolchain should install.
    pub package: &'static str,
    /// Arguments that make the first tool print its real path, past any shim, and then its files.
    /// A line that starts with `packages ` names a folder of installed packages, and one that
    /// starts with `search ` another folder in which imports are looked for.
    pub locate: &'static [&'static str],
    /// What else it needs, by names beside the real tool.
    pub beside_tool: &'static [&'static str],
    /// Its runtime does not start without `/proc/self/maps`.
    pub reads_own_maps: bool,
    /// Arguments that make the first tool print its version.
    pub version: &'static [&'static str],
    /// The environment variables that change what it builds or loads.
    pub variables: &'static [&'static str],
    pub imports: Imports,
    pub include: Include,
    /// The extensions of files that it can bring in, beyond its own.
    pub companions: &'static [&'static str],
    /// A folder is built by naming all its source files.
    pub builds_all_files: bool,
    /// The compiler says what it read, so the files that a source mentions need not count.
    pub lists_inputs: bool,
    /// Reads the runtime's own report of an uncaught error from the end of stderr.
    pub uncaught: Option<fn(&str) -> Option<Uncaught>>,
    pub support: &'static dyn Support,
}

/// How the harness, which calls a function of the source, gets into the program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Driver {
    /// The language has no harness, so its solutions always run as programs.
    None,
    /// One of `scripts`, which the run line gets just before `{source}`.
    Script(&'static str),
    /// The build adds it, and this line runs the result.
    Built(&'static str),
}

const PLAIN: Language = Language {
    names: &[],
    extensions: &[],
    build: None,
    run: "{binary}",
    debug_flags: &[],
    driver: Driver::None,
    scripts: &[],
    env: &[],
    package: "it",
    locate: &[],
    beside_tool: &[],
    reads_own_maps: false,
    version: &["--version"],
    variables: &[],
    imports: Imports::PATHS,
    include: Include::NONE,
    companions: &[],
    builds_all_files: false,
    lists_inputs: false,
    uncaught: None,
    support: &support::Plain,
};

/// What a language from `languages` starts from when the table has none for its extension.
pub const CUSTOM: Language =
    Language { names: &["this language"], imports: Imports::NAMES, ..PLAIN };

/// Source files that need an entry under `languages` to be judged.
const OTHER_EXTENSIONS: &[&str] = &[
    "h", "hpp", "tsx", "jsx", "kts", "swift", "r", "ex", "exs", "erl", "jl", "nim", "zig", "cr",
    "rkt", "lisp", "scm", "f90", "asm", "awk", "tcl", "ps1", "bat", "sql", "hx", "elm", "gleam",
    "odin", "purs", "raku", "coffee", "cob", "adb", "sml", "lean",
];

impl Language {
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// Whether this is one of its names, in any letter case.
    pub fn has_name(&self, name: &str) -> bool {
        self.names.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// The compiler, or else the interpreter.
    pub fn tool(&self) -> &'static str {
        self.build.unwrap_or(self.run).split(' ').next().unwrap_or_default()
    }

    /// Whether a flag names a library that must follow the source files.
    pub fn is_linked_last(&self, flag: &str) -> bool {
        matches!(self.name(), "C" | "C++") && (flag.starts_with("-l") || flag.starts_with("-Wl,"))
    }

    /// Whether the file is one that this language compiles or imports.
    pub fn takes(&self, file: &Path) -> bool {
        let extension = extension(file);
        self.extensions.contains(&&*extension) || self.companions.contains(&&*extension)
    }
}

pub fn all() -> impl Iterator<Item = &'static Language> {
    FAMILIES.into_iter().flatten()
}

pub fn of_file(path: &Path) -> Option<&'static Language> {
    // The one extension whose letter case matters.
    let is_cpp = path.extension().is_some_and(|extension| extension == "C");
    let extension = if is_cpp { "cpp".into() } else { extension(path) };
    all().find(|language| language.extensions.contains(&&*extension))
}

/// The language whose standard tool this is, under this or a versioned name.
pub fn of_tool(name: &str) -> Option<&'static Language> {
    let plain =
        |name| str::trim_end_matches(name, |c: char| c.is_ascii_digit() || ".-".contains(c));
    let name =
        plain(name.rsplit(std::path::is_separator).next().unwrap_or(name).trim_end_matches(".exe"));
    all().find(|language| plain(language.tool()) == if name == "pypy" { "python" } else { name })
}

/// In any language, whether or not it can be run.
pub fn is_source_file(path: &Path) -> bool {
    of_file(path).is_some() || OTHER_EXTENSIONS.contains(&&*extension(path))
}

pub fn is_runnable(path: &Path, custom: &Languages) -> bool {
    of_file(path).is_some() || custom.contains_key(&extension(path))
}

pub fn is_language_name(name: &str) -> bool {
    all().any(|language| language.has_name(name))
}
