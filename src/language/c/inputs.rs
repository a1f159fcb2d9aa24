//! Asks GCC or Clang what a build read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::files::encoding::read_file;
use crate::files::paths::{self, parent, stem};
use crate::language::depfile;
use crate::language::mentions::Imports;
use crate::language::support::Step;
use crate::model::fingerprint::Input;
use crate::text::names::listed;

/// With these, the compiler reads files that it does not list, or lists them elsewhere.
const HIDING_FLAGS: [&str; 11] = [
    "-M",
    "@",
    "-B",
    "-T",
    "-specs",
    "-Wp,",
    "-Wa,",
    "-fplugin",
    "-fprofile-use",
    "-fmodules",
    "-include-pch",
];

/// The step with the flags that make it list its inputs on stdout, if it is a compiler that has them.
pub fn asking(step: &Step) -> Option<Step> {
    let tool = Path::new(&step.words[0]);
    let is_compiler =
        stem(tool).split('-').any(|part| listed("gcc g++ cc c++ clang clang++", part));
    let hides = options(step).any(|word| HIDING_FLAGS.iter().any(|flag| word.starts_with(flag)));
    let flags = ["-MD", "-MF", "-"].into_iter().chain(links_more(step).then_some("-Wl,-t"));
    let mut asking = step.clone().with(flags);
    // It changes nothing that is built, but would take stdout for the assembler.
    asking.words.retain(|word| word != "-pipe");
    (is_compiler && !hides).then_some(asking)
}

pub fn links_more(step: &Step) -> bool {
    options(step)
        .any(|word| word != "-lm" && ["-l", "-Wl,"].iter().any(|flag| word.starts_with(flag)))
}

fn options(step: &Step) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
    step.words[1..].iter().map(|word| word.to_string_lossy())
}

/// `None` if the compiler listed nothing, as a wrapper that drops the flags would.
pub fn read(printed: &str, step: &Step, imports: Imports) -> Option<Vec<Input>> {
    let listed = depfile::prerequisites(printed, &step.folder);
    if listed.is_empty() || !listed.iter().all(|file| file.is_file()) {
        return None;
    }
    // The linker's trace has a file on each line.
    let linked = printed
        .lines()
        .map(|line| paths::join(&step.folder, Path::new(line)))
        .filter(|file| file.is_file());
    let mut inputs: BTreeSet<Input> =
        listed.into_iter().chain(linked).map(depfile::input).collect();
    let words: Vec<String> = step.words.iter().map(|word| word.to_string_lossy().into()).collect();
    let search = imports.search_folders(&words, &step.folder);
    let local = inputs
        .iter()
        .filter_map(|input| if let Input::File(file) = input { Some(file) } else { None });
    let mut rivals = Vec::new();
    for file in local {
        let text = read_file(file).ok()?;
        let text = String::from_utf8_lossy(&text);
        // The assembler reads these, and tells nobody.
        if text.contains(".incbin") {
            return None;
        }
        rivals.extend(places_looked_in(file, &text, &search));
    }
    inputs.extend(rivals.into_iter().map(depfile::input));
    Some(inputs.into_iter().collect())
}

/// The compiler lists what it found, but a new file in a place that it tried first would win.
fn places_looked_in(file: &Path, text: &str, search: &[PathBuf]) -> Vec<PathBuf> {
    let directives = text.lines().filter(|line| line.trim_start().starts_with('#'));
    let mut places = Vec::new();
    for rest in directives.flat_map(|line| line.split("include").skip(1)) {
        let rest = rest.trim_start_matches([' ', '\t', '(']);
        let Some(name) =
            rest.strip_prefix(['"', '<']).and_then(|rest| rest.split(['"', '>']).next())
        else {
            continue;
        };
        let folders = rest
            .starts_with('"')
            .then(|| parent(file))
            .into_iter()
            .chain(search.iter().map(|folder| &**folder));
        places.extend(folders.map(|folder| paths::join(folder, Path::new(name))));
    }
    places
}
