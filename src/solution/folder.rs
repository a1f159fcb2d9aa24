//! A solution that is a folder: which file starts it, and which others belong to its build.

use std::path::{Path, PathBuf};

use super::languages::{self, CUSTOM};
use super::sources;
use crate::base::paths::{self, extension, file_name, parent, stem};
use crate::load::encoding::read_file;
use crate::model::settings::Languages;

/// The likeliest comes first.
const ENTRY_NAMES: [&str; 4] = ["main", "__main__", "solution", "index"];

/// The entry and the other source files, or else the files that could equally be the entry.
pub fn split(folder: &Path, custom: &Languages) -> Result<(PathBuf, Vec<PathBuf>), Vec<PathBuf>> {
    if folder.join("Cargo.toml").is_file() && folder.join("src/main.rs").is_file() {
        return Ok((folder.join("src/main.rs"), Vec::new()));
    }
    let below = paths::files_below(folder, |inner| !paths::is_tool_folder(inner));
    let files: Vec<PathBuf> = below.filter(|file| languages::is_runnable(file, custom)).collect();
    let entry = match &entries(folder, &files)[..] {
        [only] => only.to_path_buf(),
        several => return Err(several.iter().map(PathBuf::from).collect()),
    };
    // A backup or a build tool's probe is a program of its own, with all that lies around it.
    let strangers: Vec<&Path> = files
        .iter()
        .filter(|file| **file != entry && has_main(file))
        .map(|file| if entry.starts_with(parent(file)) { file } else { parent(file) })
        .collect();
    let is_part =
        |file: &&PathBuf| **file != entry && !strangers.iter().any(|s| file.starts_with(s));
    let others = files.iter().filter(is_part).cloned().collect();
    Ok((entry, others))
}

fn entries<'f>(folder: &Path, files: &'f [PathBuf]) -> Vec<&'f Path> {
    let name_rank = |file: &Path| {
        let mut names = ENTRY_NAMES.into_iter().map(Into::into).chain([file_name(folder)]);
        names.position(|name| name.eq_ignore_ascii_case(&stem(file))).unwrap_or(usize::MAX)
    };
    let mut found: Vec<&Path> = files.iter().map(PathBuf::as_path).collect();
    keep_least(&mut found, |file| name_rank(file) == usize::MAX && !has_main(file));
    // Programs in different subfolders may be different people's, so none of them wins.
    let branch = |file: &Path| file.iter().nth(folder.iter().count()).map(ToOwned::to_owned);
    let is_at_top = |file: &&Path| parent(file) == folder;
    if !found.iter().any(is_at_top) && found.iter().any(|file| branch(file) != branch(found[0])) {
        return found;
    }
    keep_least(&mut found, |file| file.iter().count());
    if found.iter().all(|file| parent(file) == parent(found[0])) {
        keep_least(&mut found, name_rank);
        keep_least(&mut found, |file| extension(file) == "sh");
        let mentions =
            |file: &Path| sources::closure(file, languages::of_file(file).unwrap_or(&CUSTOM), &[]);
        let imported: Vec<PathBuf> =
            found.iter().flat_map(|file| mentions(file).split_off(1)).collect();
        keep_least(&mut found, |file| imported.iter().any(|other| other == file));
    }
    found
}

fn keep_least<K: Ord>(files: &mut Vec<&Path>, key: impl Fn(&Path) -> K) {
    let least = files.iter().map(|file| key(file)).min();
    files.retain(|file| Some(key(file)) == least);
}

fn any_line(file: &Path, test: impl Fn(&str) -> bool) -> bool {
    read_file(file)
        .is_ok_and(|text| String::from_utf8_lossy(&text).lines().map(str::trim).any(test))
}

fn has_main(file: &Path) -> bool {
    let signs = [" main(", " main (", "__main__"];
    any_line(file, |line| {
        !line.starts_with(['/', '*', '#'])
            && signs.iter().any(|sign| format!(" {line}").contains(sign))
    })
}

/// Those of `others` that the compiler must be given beside `entry`.
pub fn compiled_with(entry: &Path, others: &[PathBuf]) -> Vec<PathBuf> {
    let is_included = |file: &Path| {
        let name = file_name(file);
        let includes =
            |line: &str| line.starts_with('#') && line.split(['"', '/']).any(|part| part == name);
        others.iter().map(PathBuf::as_path).chain([entry]).any(|source| any_line(source, includes))
    };
    let is_unit = |file: &&PathBuf| {
        // Go finds the packages in other folders by itself.
        let is_other_package = extension(entry) == "go" && parent(file) != parent(entry);
        extension(file) == extension(entry) && !is_other_package && !is_included(file)
    };
    others.iter().filter(is_unit).cloned().collect()
}
