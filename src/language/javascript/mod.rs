//! JavaScript.

use super::mentions::Imports;
use super::support::Support;
use super::{Harness, Language, PLAIN, uncaught};

pub const LANGUAGES: &[Language] = &[Language {
    names: "JavaScript js node",
    extensions: "js cjs mjs",
    run: "node --stack-size={main_stack_kib} --require {scripts}/globals.cjs {source}",
    quick_start: QUICK_START,
    harness: Harness::Script("call.cjs"),
    scripts: SCRIPTS,
    package: "nodejs",
    locate: &["-p", "process.execPath"],
    variables: VARIABLES,
    imports: IMPORTS,
    uncaught: Some(uncaught::node),
    support: &JavaScript,
    ..PLAIN
}];

/// TypeScript runs on the same scripts.
pub const SCRIPTS: &[(&str, &str)] = &[
    ("arguments.cjs", include_str!("arguments.cjs")),
    ("call.cjs", include_str!("call.cjs")),
    ("compiled.cjs", include_str!("compiled.cjs")),
    // As one file, since each `--require` slows the start.
    ("globals.cjs", concat!(include_str!("quick.cjs"), include_str!("globals.cjs"))),
    ("hook.cjs", include_str!("hook.cjs")),
    ("leetcode.cjs", include_str!("leetcode.cjs")),
    ("load.cjs", include_str!("load.cjs")),
    ("outline.cjs", include_str!("outline.cjs")),
    ("results.cjs", include_str!("results.cjs")),
    ("signatures.cjs", include_str!("signatures.cjs")),
];

/// At each start V8 searches for primes from this seed, and of the first 300 it finds them soonest.
/// The flag also switches `quick.cjs` on.
pub const QUICK_START: &str = "--hash-seed=274";

pub const VARIABLES: &[&str] = &["NODE_OPTIONS", "NODE_PATH"];

pub const IMPORTS: Imports = Imports {
    search_variables: &["NODE_PATH"],
    reaching_words: &["__dirname", "import.meta"],
    found_above: &["package.json", "node_modules"],
    ..Imports::PATHS
};

#[derive(Debug)]
struct JavaScript;

impl Support for JavaScript {
    fn is_program(&self, _text: &str) -> bool {
        false
    }
}
