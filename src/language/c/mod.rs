//! C and C++.

pub mod attempts;
mod call;
mod inputs;
mod linking;
mod outline;
mod precompiled;
mod preprocessed;

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::mentions::Imports;
use super::support::{Built, NotReady, Source, Step, Support, Workbench};
use super::{Harness, Language, PLAIN};
use crate::files::paths::extension;
use crate::model::fingerprint::Input;
use crate::text::names::listed;

/// By their draft names, which more compilers know.
const CPP20: &str = "-std=gnu++2a";
const CPP23: &str = "-std=gnu++2b";

/// 256 MiB.
const STACK_FLAGS: &[&str] = match () {
    _ if cfg!(windows) => &["-Xlinker", "--stack=0x10000000"],
    _ if cfg!(target_os = "macos") => &["-Xlinker", "-stack_size", "-Xlinker", "0x10000000"],
    _ => &[],
};

const FAMILY: Language = Language {
    debug_flags: "-g -O0 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS",
    variables: &["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH"],
    imports: Imports {
        search_variables: &["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"],
        includes_any_file: true,
        ..Imports::PATHS
    },
    companions: "c h hh hpp hxx inc inl ipp tcc def",
    builds_all_files: true,
    lists_inputs: true,
    support: &CFamily,
    ..PLAIN
};

pub const LANGUAGES: &[Language] = &[
    Language {
        names: "C",
        extensions: "c",
        build: Some("gcc -O2 -DONLINE_JUDGE -pthread -o {binary} -x c {source} -lm"),
        package: "gcc",
        ..FAMILY
    },
    Language {
        names: "C++ cpp cxx",
        extensions: "cpp cc cxx c++",
        build: Some("g++ -O2 -std=gnu++2a -DONLINE_JUDGE -pthread -o {binary} -x c++ {source} -lm"),
        harness: Harness::Built("{binary}"),
        scripts: call::SCRIPTS,
        package: "g++",
        ..FAMILY
    },
];

#[derive(Debug)]
struct CFamily;

impl Support for CFamily {
    fn is_program(&self, text: &str) -> bool {
        outline::is_program(text)
    }

    /// The `list.c` beside a `list.h`.
    fn counterparts(&self, source: &Source) -> Vec<PathBuf> {
        if !source.is_single_file || source.has_own_line {
            return Vec::new();
        }
        let headers = source.files.iter().filter(|file| listed("h hh hpp hxx", &extension(file)));
        let beside = headers.map(|header| header.with_extension(extension(source.entry())));
        beside.filter(|file| file.is_file()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn build(&self, source: &Source, bench: &mut dyn Workbench) -> Result<Built, NotReady> {
        if source.is_call {
            return call::build(source, bench);
        }
        let step = bench.build_line(&source.units);
        let newest = newest_standard(source, &step, bench)?;
        if let Some(built) = precompiled::build(source, newest.as_ref().unwrap_or(&step), bench) {
            return Ok(built);
        }
        let Some(newest) = newest else { return compile(source, step, bench) };
        // C++23 refuses a little of what C++20 takes.
        compile(source, newest, bench).or_else(|why| match why {
            NotReady::Build { .. } => compile(source, step, bench).map_err(|_| why),
            NotReady::Judge(_) => Err(why),
        })
    }

    /// The preprocessor lists what it read, unless a header is missing. Nothing lists a missing library.
    fn inputs_of_failure(&self, source: &Source, bench: &mut dyn Workbench) -> Option<Vec<Input>> {
        let step = bench.build_line(&source.units);
        let asking = inputs::asking(&step).filter(|_| !inputs::links_more(&step))?;
        let printed = bench.run(asking.with(["-E"])).ok()?.succeeded().ok()?;
        let mut inputs =
            inputs::read(&String::from_utf8_lossy(&printed), &step, source.language.imports)?;
        let named = step.words.iter().map(|word| step.folder.join(word));
        inputs.extend(named.skip(1).filter(|file| file.is_file()).map(Input::File));
        Some(inputs)
    }
}

/// The table's line with C++23, if it is for C++ and the compiler has that.
fn newest_standard(
    source: &Source,
    step: &Step,
    bench: &mut dyn Workbench,
) -> Result<Option<Step>, NotReady> {
    let Some(at) =
        step.words.iter().position(|word| word == CPP20).filter(|_| !source.has_own_line)
    else {
        return Ok(None);
    };
    let answer = bench.once("the test for C++23", &|bench| {
        std::fs::write(bench.scratch().join("empty.cpp"), "")?;
        let test =
            Step::new(&step.words[0], bench.scratch()).with([CPP23, "-fsyntax-only", "empty.cpp"]);
        let name = if bench.run(test)?.is_success() { "yes" } else { "no" };
        Ok(std::fs::write(bench.out().join(name), "")?)
    })?;
    let mut newest = step.clone();
    newest.words[at] = CPP23.into();
    Ok(answer.join("yes").exists().then_some(newest))
}

fn compile(source: &Source, step: Step, bench: &mut dyn Workbench) -> Result<Built, NotReady> {
    // Where the judge cannot set the stack's size, the binary states it.
    let step = step.with(STACK_FLAGS.iter().filter(|_| !source.has_own_line));
    let Some(asking) = inputs::asking(&step) else {
        return bench.run(step)?.succeeded().map(|_| Built::default());
    };
    let printed = match source.has_own_line || source.is_debug || !bench.wants_quick_start() {
        true => bench.run(asking)?.succeeded()?,
        false => linking::statically_if_safe(asking, bench)?,
    };
    let inputs = inputs::read(&String::from_utf8_lossy(&printed), &step, source.language.imports);
    Ok(Built { inputs, ..Built::default() })
}
