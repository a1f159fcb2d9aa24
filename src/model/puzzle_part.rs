//! Puzzles in two parts, as Advent of Code poses them, with a program for each and one file of answers.
//!
//! Under the setting `parts`, the planner asks here which part a source answers, and the judge holds
//! it to that part of the expected output.

use std::path::Path;

use serde::Serialize;

use crate::files::paths::stem;
use crate::text::names::{self, is_among};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum PuzzlePart {
    First,
    Second,
}

impl PuzzlePart {
    pub fn in_name_of(file: &Path) -> Option<Self> {
        Self::in_name(&stem(file))
    }

    /// As in `part1`, `day05_p02` or `PartTwo`.
    pub fn in_name(name: &str) -> Option<Self> {
        names::spans(name).into_iter().rev().find_map(|word| {
            if !is_among(&["part", "pt", "p"], &name[word.clone()]) {
                return None;
            }
            let rest = name[word.end..].trim_start_matches(['_', '-', ' ', '0']);
            let number = rest.split(|c: char| !c.is_alphanumeric()).next()?;
            match &*number.to_lowercase() {
                "1" | "one" => Some(Self::First),
                "2" | "two" => Some(Self::Second),
                _ => None,
            }
        })
    }

    /// Whether each part has a source among the files.
    pub fn both_are_among(files: &[impl AsRef<Path>]) -> bool {
        let has = |part| files.iter().any(|file| Self::in_name_of(file.as_ref()) == Some(part));
        has(Self::First) && has(Self::Second)
    }

    /// The first part's answer is one line. The second has the rest, since it may be a picture.
    ///
    /// With only one line, both are held to it. Otherwise a program that prints nothing would pass.
    pub fn of_answers(self, expected: &[u8]) -> &[u8] {
        let Some(line_end) = memchr::memchr(b'\n', expected) else { return expected };
        let (first, second) = expected.split_at(line_end + 1);
        if first.trim_ascii().is_empty() || second.trim_ascii().is_empty() {
            return expected;
        }
        match self {
            Self::First => first,
            Self::Second => second,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::PuzzlePart::{self, First, Second};

    #[test]
    fn a_name_tells_its_part() {
        let table = [
            ("part1.py", Some(First)),
            ("y2015_d02_p01.py", Some(First)),
            ("day1-pt-2_fast.rs", Some(Second)),
            ("Day05PartTwo.java", Some(Second)),
            ("p12.py", None),
            ("p10.py", None),
            ("step1.py", None),
            ("day2.py", None),
        ];
        for (name, part) in table {
            assert_eq!(PuzzlePart::in_name_of(name.as_ref()), part, "{name}");
        }
    }
}
