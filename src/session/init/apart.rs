//! Proposes a `solution` glob for problems whose sources lie apart from their cases.
//!
//! A glob takes in every source that could be a problem's solution. It never picks the one that
//! passes, since the others might be wrong.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::bench::Bench;
use super::survey::{Problem, Survey};
use crate::files::paths::{extension, parent};
use crate::language::of_file;
use crate::load::sources::{MOST_OF_ONE_PROBLEM, could_solve};
use crate::model::glob::escape;

/// More spellings of one part of a path than this become `*`.
const MOST_SPELLINGS: usize = 6;
const NAME: &str = "{name}";

/// The parts of a path, in which `{name}` or `{dir}` stands for the problem.
type Template = Vec<String>;

/// Globs for all sources that are named after a problem, and for those that are judged already.
pub fn by_name(bench: &Bench, survey: &Survey, files: &[PathBuf]) -> Vec<String> {
    let mut problems: HashMap<String, Vec<Problem>> = HashMap::new();
    for problem in survey.problems() {
        problems.entry(problem.suite.short_name.to_lowercase()).or_default().push(problem);
    }
    let cases = survey.files_in_use();
    let mut sources_in: HashMap<&Path, usize> = HashMap::new();
    for file in files.iter().filter(|file| of_file(file).is_some()) {
        *sources_in.entry(parent(file)).or_default() += 1;
    }
    let mut templates = BTreeSet::new();
    for file in files.iter().filter(|file| of_file(file).is_some() && !cases.contains(&***file)) {
        let Some((template, named)) = template_of(&bench.spelled(file), &problems) else {
            continue;
        };
        // A problem's own folder has its name too, which says nothing of the files in it.
        let is_at_home = named.iter().any(|problem| problem.suite.folder == home_of(file));
        // Nor does the name of a folder with the sources of many problems, such as a year.
        let is_in_collection = sources_in[parent(file)] > MOST_OF_ONE_PROBLEM;
        let has_the_name = template.last().is_some_and(|name| name.contains(NAME));
        if (is_at_home || is_in_collection) && !has_the_name {
            continue;
        }
        let is_wanted = named.iter().any(|problem| !problem.has_solution());
        if is_wanted && could_solve(&named[0].suite.short_name, file) {
            templates.insert(template);
        }
    }
    if templates.is_empty() {
        return Vec::new();
    }
    templates.extend(of_known_solutions(bench, survey, &problems));
    let globs = merge(templates);
    // The `day01` of one year must not be judged on the cases of another.
    let has_namesakes = problems
        .values()
        .any(|alike| alike.iter().any(|problem| problem.suite.folder != alike[0].suite.folder));
    if has_namesakes && globs.iter().any(|glob| glob.split(NAME).any(has_choice_of_folders)) {
        return Vec::new();
    }
    globs
}

/// The file's folder, or the one above if that is `src`.
fn home_of(file: &Path) -> &Path {
    let folder = parent(file);
    if folder.ends_with("src") { parent(folder) } else { folder }
}

fn has_choice_of_folders(part_of_glob: &str) -> bool {
    part_of_glob.rsplit_once('/').is_some_and(|(folders, _)| folders.contains(['*', ',']))
}

/// A `solution` setting takes the place of discovery, so it must name what that has found.
fn of_known_solutions(
    bench: &Bench,
    survey: &Survey,
    problems: &HashMap<String, Vec<Problem>>,
) -> Vec<Template> {
    let mut templates = Vec::new();
    for problem in survey.problems() {
        for path in problem.standing.solutions.iter().filter_map(|it| it.path.as_deref()) {
            if let Some((template, _)) = template_of(&bench.spelled(path), problems) {
                templates.push(template);
            } else if parent(path) == problem.suite.folder {
                templates.push(vec!["{dir}".into(), format!("*.{}", extension(path))]);
            }
        }
    }
    templates
}

/// The path with `{name}` for the longest name of a problem that its file or its folder has, and
/// the problems of that name. A `src` does not count as that folder.
fn template_of<'m, 'p>(
    path: &str,
    problems: &'m HashMap<String, Vec<Problem<'p>>>,
) -> Option<(Template, &'m [Problem<'p>])> {
    let mut parts: Template = path.split('/').map(escape).collect();
    let has_src = parts.len() > 2 && parts[parts.len() - 2] == "src";
    for at in (0..parts.len()).rev().take(if has_src { 3 } else { 2 }) {
        let part = &parts[at];
        let stem = if at + 1 == parts.len() { part.rsplit_once('.')?.0 } else { part };
        let edges = edges_of_words(stem);
        let mut spans: Vec<(usize, usize)> = Vec::new();
        for (place, &start) in edges.iter().enumerate() {
            spans.extend(edges[place + 1..].iter().map(|&end| (start, end)));
        }
        spans.sort_by_key(|(start, end)| std::cmp::Reverse(end - start));
        for (start, end) in spans {
            let Some(named) = problems.get(&stem[start..end].to_lowercase()) else { continue };
            // A single letter or digit is in many a name by chance.
            if end - start > 1 || stem.len() == 1 {
                parts[at] = format!("{}{NAME}{}", &part[..start], &part[end..]);
                return Some((parts, named));
            }
        }
    }
    None
}

/// The places at which a name may start or end: not inside a word or a number.
fn edges_of_words(text: &str) -> Vec<usize> {
    let mut edges = vec![0];
    for ((_, before), (at, after)) in text.char_indices().zip(text.char_indices().skip(1)) {
        let is_in_number = before.is_numeric() && after.is_numeric();
        let is_in_word = before.is_alphabetic() && after.is_lowercase();
        if !is_in_number && !is_in_word {
            edges.push(at);
        }
    }
    edges.push(text.len());
    edges
}

/// One glob for all templates that have the placeholder in the same part, between the same text.
fn merge(templates: BTreeSet<Template>) -> Vec<String> {
    let mut groups: BTreeMap<(usize, usize, String), Vec<Template>> = BTreeMap::new();
    for template in templates {
        let at = template.iter().position(|part| part.contains(NAME)).unwrap_or(0);
        let is_file = at + 1 == template.len();
        let part = &template[at];
        let stem = if is_file { part.rsplit_once('.').unwrap_or((part, "")).0 } else { part };
        groups.entry((template.len(), at, stem.into())).or_default().push(template);
    }
    let mut globs = Vec::new();
    for ((length, ..), group) in groups {
        let mut parts: Vec<String> = Vec::new();
        for at in 0..length - 1 {
            parts.push(any_of(group.iter().map(|template| &*template[at])));
        }
        let names = group.iter().filter_map(|template| template[length - 1].rsplit_once('.'));
        let (stems, extensions): (Vec<&str>, Vec<&str>) = names.unzip();
        parts.push(format!("{}.{}", any_of(stems.into_iter()), any_of(extensions.into_iter())));
        globs.push(parts.join("/"));
    }
    globs
}

fn any_of<'t>(spellings: impl Iterator<Item = &'t str>) -> String {
    let spellings = Vec::from_iter(BTreeSet::from_iter(spellings));
    match &spellings[..] {
        [only] => (*only).into(),
        few if few.len() <= MOST_SPELLINGS
            && !few.iter().any(|it| it.contains([',', '{', '*'])) =>
        {
            format!("{{{}}}", few.join(","))
        }
        _ => "*".into(),
    }
}
