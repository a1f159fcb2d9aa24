//! Pairs in a layout that `pairs` in a `judge.yaml` declares. They are taken before any other loose
//! file, so that a declaration always beats a convention.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::extras::{Extras, SideFiles};
use super::maker::{CaseMaker, Pair, stray_bytes};
use crate::files::paths::{self, parent};
use crate::load::cascade::Cascade;
use crate::load::found::Found;
use crate::load::gather::Gathered;

use crate::model::case::Content;
use crate::model::error::Error;
use crate::model::glob::Capturing;
use crate::model::settings::PairGlobs;

/// The files of one case: its input, expected output, stdin, arguments, stderr and exit code.
type Parts = [Option<Found>; 6];

/// Returns the files that no declared glob matches.
pub fn take_declared(
    cascade: &Cascade,
    files: Vec<Found>,
    side_files: &SideFiles,
    out: &mut Gathered,
) -> Vec<Found> {
    // An inner `pairs` replaces the outer one, so each file is under one folder's layouts.
    let layouts_of = |folder: &Path| {
        let layouts = cascade.layer(folder).settings.pairs.clone().unwrap_or_default();
        layouts.into_iter().filter(|globs| folder.starts_with(&globs.base)).collect::<Vec<_>>()
    };
    let (mut rest, mut groups) = (Vec::new(), Vec::new());
    let mut group_of_base = HashMap::new();
    let mut group_of_folder = HashMap::new();
    for folder in &out.folders {
        let layouts = layouts_of(folder);
        let Some(base) = layouts.first().map(|globs| globs.base.clone()) else { continue };
        let number = *group_of_base.entry(base).or_insert(groups.len());
        if number == groups.len() {
            groups.push((layouts, Vec::new()));
        }
        group_of_folder.insert(folder.clone(), number);
    }
    if groups.is_empty() {
        return files;
    }
    for file in files {
        match group_of_folder.get(parent(&file.path)) {
            Some(&number) => groups[number].1.push(file),
            None => rest.push(file),
        }
    }
    for (layouts, mut files) in groups {
        for globs in &layouts {
            files = take_layout(cascade, globs, files, side_files, out);
        }
        rest.extend(files);
    }
    rest
}

/// Whether one of the layouts has the file as an expected output or stderr.
pub fn is_declared_answer(layouts: &[PairGlobs], file: &Path) -> bool {
    layouts.iter().any(|globs| {
        let inner = paths::relative(file, &globs.base);
        let mut answers = [&globs.expected].into_iter().chain(&globs.stderr);
        answers.any(|glob| Capturing::new(&with_wildcards(glob)).captures(&inner).is_some())
    })
}

/// `{dir}` is the problem's folder, and `{name}` its name. They match as wildcards do.
fn with_wildcards(glob: &str) -> String {
    glob.replace("{dir}/", "**/").replace("{name}", "*")
}

/// Which of the glob's wildcards the placeholder is.
fn place_of(glob: &str, placeholder: &str) -> Option<usize> {
    let (before, _) = glob.split_once(placeholder)?;
    Some(Capturing::new(&with_wildcards(before)).wildcards())
}

fn take_layout(
    cascade: &Cascade,
    globs: &PairGlobs,
    files: Vec<Found>,
    side_files: &SideFiles,
    out: &mut Gathered,
) -> Vec<Found> {
    let PairGlobs { input, expected, stdin, argv, stderr, exit_code, base } = globs;
    let plain_globs = [
        Some(input),
        Some(expected),
        stdin.as_ref(),
        argv.as_ref(),
        stderr.as_ref(),
        exit_code.as_ref(),
    ]
    .map(|glob| glob.map(|glob| with_wildcards(glob)));
    let matchers = plain_globs.each_ref().map(|glob| glob.as_deref().map(Capturing::new));
    let mut cases: BTreeMap<(Vec<String>, Vec<u8>), Parts> = BTreeMap::new();
    let (mut rest, is_in_force) = (Vec::new(), !files.is_empty());
    for file in files {
        let inner = paths::relative(&file.path, base);
        let matches = matchers
            .iter()
            .enumerate()
            .filter_map(|(part, glob)| Some((part, glob.as_ref()?.captures(&inner)?)));
        // `1_out.txt` matches `*.txt` too, but `*_out.txt` says more about it.
        match matches.min_by_key(|(_, captures)| captures.concat().len()) {
            Some((part, captures)) if !paths::file_name(&file.path).starts_with('.') => {
                let key =
                    (captures.into_iter().map(String::from).collect(), stray_bytes(&file.path));
                rest.extend(cases.entry(key).or_default()[part].replace(file));
            }
            _ => rest.push(file),
        }
    }
    if cases.is_empty() && is_in_force {
        let message = format!(
            "`pairs` matches no file with {input} or {expected}; the globs start from this folder"
        );
        out.error(base, Error::in_file(cascade.project.name(&base.join("judge.yaml")), message));
    }
    let mut maker = CaseMaker::new(cascade);
    for ((captures, _), parts) in &cases {
        let [input, expected, stdin, argv, stderr, exit_code] =
            parts.each_ref().map(Option::as_ref);
        let slot = match (expected, &matchers[1]) {
            (None, Some(glob)) => glob.fill(captures),
            _ => None,
        };
        let mut captures = captures.clone();
        let problem = place_of(&globs.input, "{name}").map(|at| std::mem::take(&mut captures[at]));
        let folder = match place_of(&globs.input, "{dir}/") {
            Some(at) => paths::join(base, Path::new(&std::mem::take(&mut captures[at]))),
            None => base.clone(),
        };
        let name =
            captures.iter().map(|part| part.trim_end_matches('/')).filter(|part| !part.is_empty());
        let pair = Pair {
            name: name.collect::<Vec<_>>().join("/"),
            input,
            expected,
            expected_slot: slot.map(|path| base.join(path)),
        };
        let extras = side_files.complete(
            Extras { stdin, argv, stderr, exit_code },
            &pair.halves(),
            &pair.name,
        );
        if let Some(mut case) = maker.make(pair, extras, out) {
            // In such a layout the input is a program, which must not get its own text to read.
            if globs.stdin.is_some() {
                case.command.get_or_insert_default().stdin.get_or_insert(Content::text(""));
            }
            out.loose_case(&folder, problem, case);
        }
    }
    rest
}
