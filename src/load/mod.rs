//! Turns the paths of a run into a catalog of suites. It walks the folders, and offers the files to
//! packages, declared pairs, YAML and JSON, and conventional pairs, in that order. Every command
//! calls it first. It never runs a program or writes a case file, and it must not drop a file that
//! is meant as a case: what it cannot read is an error.

mod archives;
#[cfg(feature = "cli")]
pub mod bulk;
mod cascade;
mod catalog;
pub mod data_files;
mod documents;
pub mod field;
pub mod folders;
pub mod formats;
mod found;
mod gather;
mod ignores;
mod json_lines;
pub mod markers;
mod named_files;
pub mod pairs;
mod problems;
pub mod schema;
mod selection;
pub mod settings;
pub mod sniff;
pub mod sources;
mod stakes;
pub mod survey;
pub mod syntax;
mod test_files;
#[cfg(test)]
mod tests;
mod walk;
mod wording;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cascade::Cascade;
pub use catalog::Catalog;
pub use folders::is_settings_file;
use gather::Gathered;
pub use ignores::Ignores;
use pairs::LoneInputs;
use selection::Selection;
pub use wording::{says_any_answer, says_any_order};

use crate::files::project::Project;
use crate::model::case::{Case, Obstacle, Suite};
use crate::model::error::Error;
use crate::model::file_names::Naming;
use crate::model::settings::{Rules, Settings};
use crate::text::order::natural;

/// `paths` are absolute, and `flags` are the strongest settings.
pub fn load(project: &Project, paths: &[PathBuf], flags: &Settings) -> Catalog {
    gather(project, paths, flags, LoneInputs::PassOver)
}

/// For commands that need no expected output: a lone `input.txt` beside a solution is a case too.
pub fn load_with_lone_inputs(project: &Project, paths: &[PathBuf], flags: &Settings) -> Catalog {
    gather(project, paths, flags, LoneInputs::Take)
}

fn gather(project: &Project, paths: &[PathBuf], flags: &Settings, lone: LoneInputs) -> Catalog {
    let cascade = Cascade::new(project, flags);
    let mut out = Gathered::default();
    let (paths, refusals) = archives::open_named(project, paths);
    let (paths, named) = (&paths[..], Selection::new(&paths));
    let mut files = walk::find_files(&cascade, &named, &mut out);
    let met_archives = archives::open_met(&cascade, &mut files, &named, &mut out);
    files.extend(walk::find_files(&cascade, &Selection::new(&met_archives), &mut out));
    let all_paths = [paths, &met_archives].concat();
    let selection = Selection::new(&all_paths);

    // Each step takes the files that it knows, and leaves the rest to the next.
    let files = formats::packages::take(&cascade, files, &mut out);
    let side_files = pairs::SideFiles::among(&files);
    let files = pairs::take_declared(&cascade, files, &side_files, &mut out);
    let files = documents::take(&cascade, files, &selection, &mut out);
    let sources = test_files::candidates(&files);
    pairs::take_conventional(&cascade, files, &side_files, lone, &mut out);
    test_files::take(&cascade, flags, sources, &mut out);

    let mut catalog = out.into_catalog(project, &selection);
    archives::note_empty(project, &met_archives, &mut catalog);
    catalog.met_archives = met_archives;
    refuse_foreign_judges(&cascade, &mut catalog.suites);
    catalog.suites.iter_mut().for_each(named_files::fill_suite);
    catalog.suites.iter_mut().for_each(data_files::add_to_suite);
    catalog.errors.extend(refusals);
    catalog.errors.extend(cascade.into_errors());
    let faulty = catalog.errors.iter().flat_map(|error| &error.file);
    let faulty: HashSet<PathBuf> =
        faulty.flat_map(|file| Path::new(file).ancestors()).map(PathBuf::from).collect();
    for path in paths_without_cases(project, &catalog.suites, paths) {
        let name = project.name(path);
        if !faulty.contains(Path::new(&name)) {
            let remedy = "name cases here, and solutions with -s, with quotes around a glob";
            catalog
                .errors
                .push(Error::in_file(name, format!("this path holds no cases; {remedy}")));
        }
    }
    let file = |error: &Error| error.file.clone().unwrap_or_default();
    catalog.errors.sort_by(|a, b| natural(&file(a), &file(b)).then(a.line.cmp(&b.line)));
    catalog.errors.dedup();
    catalog
}

fn refuse_foreign_judges(cascade: &Cascade, suites: &mut [Suite]) {
    for suite in suites {
        let Some(judge) = &cascade.layer(&suite.folder).foreign_judge else { continue };
        for case in suite.cases.iter_mut().filter(|case| case.obstacle.is_none()) {
            case.obstacle = judge.fault(&case.rules).map(|fault| Obstacle::Fault(fault).into());
        }
    }
}

fn paths_without_cases<'p>(
    project: &Project,
    suites: &[Suite],
    paths: &'p [PathBuf],
) -> Vec<&'p Path> {
    // A single folder without cases may be one that `add` or `stress` is about to fill.
    let needs_cases = |path: &&Path| path.exists() && (paths.len() > 1 || !path.is_dir());
    let in_order = paths.iter().map(PathBuf::as_path);
    let mut unmet: HashSet<&Path> = in_order.clone().filter(needs_cases).collect();
    let files = suites.iter().flat_map(|suite| &suite.cases).flat_map(Case::files);
    let archives: Vec<PathBuf> =
        suites.iter().filter_map(|suite| project.archive_of(&suite.folder)).collect();
    for holder in files.chain(archives.iter().map(PathBuf::as_path)).flat_map(Path::ancestors) {
        if unmet.is_empty() {
            break;
        }
        unmet.remove(holder);
    }
    in_order.filter(|path| unmet.contains(path)).collect()
}

/// The rules that a new pair in `folder` would be judged by.
pub fn rules_of_folder(
    project: &Project,
    folder: &Path,
    flags: &Settings,
) -> Result<Arc<Rules>, Error> {
    let none = Settings::default();
    let rules = Cascade::new(project, flags).rules(folder, &none, &none)?;
    let name = folders::short_name(&folders::home_of_path(project, folder));
    Ok(named_files::filled(&rules, Naming { problem: &name, case: &name }))
}

/// What the `judge.yaml` files in and above `folder` say, or the first mistake in them.
pub fn settings_of_folder(project: &Project, folder: &Path) -> Result<Settings, Error> {
    let no_flags = Settings::default();
    let cascade = Cascade::new(project, &no_flags);
    let settings = cascade.layer(folder).settings.clone();
    match cascade.into_errors().into_iter().next() {
        Some(error) => Err(error),
        None => Ok(settings),
    }
}

/// The cases of one YAML or JSON text, as if it were saved under its path.
pub fn cases_in(
    project: &Project,
    source: &syntax::Source,
    flags: &Settings,
) -> Result<Vec<Case>, Error> {
    let reading = documents::read(&Cascade::new(project, flags), source, true);
    reading.map(formats::document::Reading::into_cases).map_err(|mut errors| errors.swap_remove(0))
}
