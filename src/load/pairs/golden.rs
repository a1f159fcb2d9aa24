//! Golden files, as compilers and interpreters are tested: `a.calc` with `a.calc.expected`.
//!
//! The input has an extension of its own and no marker, so the conventional rules would take the
//! expected file for half a pair. They call this first.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::extras::{Extras, SideFiles};
use super::maker::{CaseMaker, Pair};
use crate::files::paths::{extension, file_name, parent, stem};
use crate::language::is_source_file;
use crate::load::cascade::Cascade;
use crate::load::folders;
use crate::load::found::Found;
use crate::load::gather::Gathered;
use crate::load::markers::has_marker;
use crate::text::names::is_among;

/// Of two such files for one input, the earlier is the expected output.
pub const ENDINGS: [&str; 8] =
    ["expected", "expect", "golden", "ans", "exp", "stdout", "output", "out"];
/// A statement or a picture is no input.
const DOCUMENTS: [&str; 8] = ["md", "html", "pdf", "tex", "png", "jpg", "svg", "exe"];

/// Returns the other files. `files` are sorted by their paths' bytes, and stay so.
pub fn take(
    cascade: &Cascade,
    mut files: Vec<Found>,
    side_files: &SideFiles,
    out: &mut Gathered,
) -> Vec<Found> {
    let mut maker = CaseMaker::new(cascade);
    let mut taken: HashSet<PathBuf> = HashSet::new();
    for (at, input) in files.iter().enumerate() {
        let longer = files[at + 1..].iter().take_while(|next| starts_with(&next.path, &input.path));
        let rank = |file: &Found| {
            let rank = ENDINGS.iter().position(|ending| *ending == extension(&file.path))?;
            if file.path.with_extension("") == input.path { Some(rank) } else { None }
        };
        let answers = longer.filter_map(|file| Some((rank(file)?, file)));
        let Some((_, expected)) = answers.clone().min_by_key(|(rank, _)| *rank) else { continue };
        if !may_be_input(&files, input) {
            continue;
        }
        let (folder, prefix) = cascade.problem_folder(parent(&input.path));
        let name = prefix + &stem(&input.path);
        let pair = Pair { name, input: Some(input), expected: Some(expected), expected_slot: None };
        let extras = side_files.complete(Extras::default(), &pair.halves(), &stem(&input.path));
        if let Some(case) = maker.make(pair, extras, out) {
            out.loose_case(folder, None, case);
        }
        taken.insert(input.path.clone());
        for (_, answer) in answers {
            taken.insert(answer.path.clone());
            if answer.path != expected.path {
                out.pass_over(&answer.path, "another file is this case's expected output", true);
            }
        }
    }
    if !taken.is_empty() {
        files.retain(|file| !taken.contains(&file.path));
    }
    files
}

fn may_be_input(files: &[Found], file: &Found) -> bool {
    let path = &file.path;
    let is_plain_text = is_among(&["", "txt"], &extension(path));
    // With `a.calc.in` beside them, that is the input.
    let mut longer = namesakes(files, path.as_os_str().as_encoded_bytes());
    !is_plain_text
        && !file_name(path).starts_with('.')
        && !is_source_file(path)
        && !has_marker(path)
        && !longer.any(|other| is_among(&["in", "stdin", "input"], &extension(&other.path)))
}

/// Whether a file of no known kind lies among the tests beside another of its name, as `c.calc`
/// does beside `c.txt`. `files` are sorted by their paths' bytes.
pub fn seems_to_be_half(cascade: &Cascade, files: &[Found], file: &Path) -> bool {
    let root = &cascade.project.root;
    let mut around = file.ancestors().skip(1).take_while(|it| it.starts_with(root) && it != root);
    if is_among(&DOCUMENTS, &extension(file)) || !around.any(folders::is_container) {
        return false;
    }
    let bare = file.with_extension("");
    namesakes(files, bare.as_os_str().as_encoded_bytes()).any(|other| {
        other.path != file
            && !is_source_file(&other.path)
            && !is_among(&DOCUMENTS, &extension(&other.path))
    })
}

/// The files whose path is `start`, a dot and more.
fn namesakes<'f>(files: &'f [Found], start: &[u8]) -> impl Iterator<Item = &'f Found> + use<'f> {
    let start = [start, b"."].concat();
    let first = files.partition_point(|it| it.path.as_os_str().as_encoded_bytes() < &start[..]);
    files[first..]
        .iter()
        .take_while(move |it| it.path.as_os_str().as_encoded_bytes().starts_with(&start))
}

fn starts_with(path: &Path, start: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().starts_with(start.as_os_str().as_encoded_bytes())
}
