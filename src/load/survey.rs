//! Quick looks at folders that the paths of a run may not cover, so that what is found for a suite
//! does not depend on those paths.

use std::path::Path;

use super::markers::{Role, half_of};
use super::pairs::GOLDEN_ENDINGS;
use super::sniff;
use crate::files::encoding::read_file;
use crate::files::paths::{self, extension, file_name};
use crate::text::names::{self, is_among};

/// Words that say what sort of case it is, and not which problem it is for.
#[rustfmt::skip]
const CASE_WORDS: &[&str] = &[
    "test", "tests", "testcase", "case", "cases", "t", "tc", "sample", "samples", "example",
    "examples", "ex", "data", "secret", "hidden", "public", "private", "custom", "manual", "random",
    "rand", "small", "medium", "large", "big", "huge", "tiny", "min", "max", "empty", "edge",
    "corner", "basic", "simple", "easy", "hard", "extra", "stress", "validator", "real", "full",
    "my", "puzzle",
];

fn is_document(file: &Path) -> bool {
    is_among(&["yaml", "yml", "json", "prob"], &extension(file))
}

fn shows_case_key(file: &Path) -> bool {
    file.is_file()
        && read_file(file)
            .is_ok_and(|bytes| !sniff::is_run_record(&bytes) && sniff::shows_case_key(&bytes))
}

/// Whether it seems to be an expected output, or a file of cases.
pub fn holds_answers(file: &Path) -> bool {
    half_of(file).is_some_and(|half| half.marker.role == Role::Expected)
        || is_among(&GOLDEN_ENDINGS, &extension(file))
        || ((is_document(file) || extension(file) == "jsonl") && shows_case_key(file))
}

fn looks_like_a_case(file: &Path) -> bool {
    if is_document(file) {
        return shows_case_key(file);
    }
    // A lone `input.txt` is no case.
    file_name(file) != "a.out"
        && half_of(file)
            .is_some_and(|half| !half.case.is_empty() || half.marker.role == Role::Expected)
}

/// Whether something that looks like a case lies in `folder`, at most `depth` levels down.
pub fn shows_cases(folder: &Path, depth: usize) -> bool {
    let is_entered = |entry: &walkdir::DirEntry| {
        !entry.file_type().is_dir() || !paths::is_tool_folder(entry.path())
    };
    let walk = walkdir::WalkDir::new(folder).max_depth(depth).into_iter().filter_entry(is_entered);
    walk.flatten().any(|entry| !entry.file_type().is_dir() && looks_like_a_case(entry.path()))
}

/// The problem that a case is named after: `twice` for `twice-2`, and none for `sample-2`.
pub fn subject_of(case: &str) -> Option<&str> {
    let spans = names::spans(case);
    let is_plain = |span: &std::ops::Range<usize>| is_among(CASE_WORDS, &case[span.clone()]);
    let first = spans.first().filter(|first| first.start == 0 && !is_plain(first))?;
    let last = spans.iter().take_while(|span| !is_plain(span)).last().unwrap_or(first);
    Some(&case[..last.end]).filter(|subject| subject.len() > 1)
}

/// The problems that the pairs in `folder` are named after; none unless every pair has one.
pub fn subjects_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let halves = entries.filter_map(|entry| half_of(&entry.path()));
    let subjects: Option<Vec<String>> =
        halves.map(|half| subject_of(&half.case).map(str::to_lowercase)).collect();
    let mut subjects = subjects.unwrap_or_default();
    subjects.sort();
    subjects.dedup();
    subjects
}
