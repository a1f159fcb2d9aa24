//! Gives each case the files under `data_files`, such as a list of words that its solution opens.
//!
//! They join the case's own `files`. So later stages lay them out, guard them and notice a change to
//! them, with no code of their own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{pairs, survey};
use crate::files::paths::{self, parent};
use crate::model::case::{Case, Content, Suite};
use crate::model::glob;

/// Where a case's data files are looked for. The nearer folder comes first.
pub fn homes<'c>(suite_folder: &'c Path, case: &'c Case) -> [&'c Path; 2] {
    [parent(&case.file), suite_folder]
}

/// A solution must never be handed what it is to print, on this case or on another.
pub fn may_be_given(file: &Path, case: &Case) -> bool {
    is_data(file, case) && !is_own(file, case)
}

fn is_data(file: &Path, case: &Case) -> bool {
    file.is_file()
        && !survey::holds_answers(file)
        && !pairs::is_declared_answer(&case.rules.pairs, file)
}

/// With `expected_from`, an answer may have any name.
fn is_own(file: &Path, case: &Case) -> bool {
    case.files().any(|own| own == file)
}

/// A folder stands for all that is in it.
fn data_in(home: &Path, glob: &str, case: &Case) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in glob::expand(home, glob) {
        files.extend(paths::files_below(&path, |inner| !paths::is_tool_folder(inner)));
    }
    files.retain(|file| is_data(file, case));
    files
}

pub fn add_to_suite(suite: &mut Suite) {
    let mut known: HashMap<(PathBuf, String), Vec<PathBuf>> = HashMap::new();
    for case in suite.cases.iter_mut().filter(|case| !case.is_function) {
        let mut files = Vec::new();
        for glob in &case.rules.data_files {
            for home in homes(&suite.folder, case) {
                let data = known.entry((home.into(), glob.clone()));
                let data = data.or_insert_with(|| data_in(home, glob, case));
                let allowed = data.iter().filter(|file| !is_own(file, case));
                files.extend(allowed.map(|file| (paths::relative(file, home), file.clone())));
            }
        }
        for (name, file) in files {
            let given = &mut case.command.get_or_insert_default().files;
            if !given.iter().any(|(taken, _)| *taken == name) {
                given.push((name, Content::File(file)));
            }
        }
    }
}
