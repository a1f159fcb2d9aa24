//! The words that mark a file or folder as an input or an expected output. Conventional pairs are
//! joined by what is left of two names without them. Only names are looked at, never contents.

use std::ops::Range;
use std::path::Path;

use crate::files::paths::{file_name, parent};
use crate::text::names::{self, is_among};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Input,
    Expected,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Marker {
    pub role: Role,
    /// Of two files that could be the expected one, the lower rank wins.
    pub rank: usize,
    /// An everyday word, which counts only where both halves exist.
    pub is_weak: bool,
}

/// Each word, its role and whether it is weak, in order of rank.
#[rustfmt::skip]
const WORDS: [(&str, Role, bool); 23] = [
    ("input", Role::Input, false), ("inputs", Role::Input, false), ("stdin", Role::Input, false),
    ("in", Role::Input, false), ("inp", Role::Input, false),
    ("expected", Role::Expected, false), ("ans", Role::Expected, false),
    ("answer", Role::Expected, true), ("answers", Role::Expected, true), ("exp", Role::Expected, true),
    ("ok", Role::Expected, true), ("correct", Role::Expected, true), ("refout", Role::Expected, true),
    ("output", Role::Expected, false), ("outputs", Role::Expected, false),
    ("stdout", Role::Expected, false), ("out", Role::Expected, false),
    ("solution", Role::Expected, true), ("solutions", Role::Expected, true), ("sol", Role::Expected, true),
    ("result", Role::Expected, true), ("results", Role::Expected, true), ("res", Role::Expected, true),
];

/// What a new expected file is called, by the marker of its input.
pub const USUAL_PARTNERS: [(&str, &str); 6] = [
    ("input", "output"),
    ("inputs", "outputs"),
    ("stdin", "stdout"),
    ("in", "out"),
    ("inp", "out"),
    ("i", "o"),
];

const TEXT_EXTENSIONS: [&str; 4] = ["txt", "text", "dat", "data"];
/// These count only where both halves exist.
const DATA_EXTENSIONS: &[&str] = &["csv", "tsv", "json", "yaml", "yml", "xml", "bin"];
#[rustfmt::skip]
const NEVER: &[&str] = &[
    "makefile", "manifest", "requirements", "constraints", "configure", "cmakelists", "readme",
    "license", "doxyfile", "dockerfile", "nohup", "gmon", "coverage",
];
/// `config.h.in` is a template.
#[rustfmt::skip]
const TEMPLATES: &[&str] = &[
    "h", "hpp", "c", "cpp", "py", "sh", "pc", "cmake", "txt", "cfg", "conf", "ini", "toml", "json",
    "xml", "yaml", "yml", "spec", "rc", "md", "plist", "mk", "js",
];

fn of_word(word: &str) -> Option<Marker> {
    let rank = WORDS.iter().position(|(known, ..)| known.eq_ignore_ascii_case(word))?;
    Some(Marker { role: WORDS[rank].1, rank, is_weak: WORDS[rank].2 })
}

/// The marker of a folder like `input` or `sample_outputs`, and what else its name tells.
pub fn of_folder(name: &str) -> Option<(Marker, &str)> {
    let (mut marker, mut rest): (Option<Marker>, &str) = (None, "");
    let spans = names::spans(name);
    for span in &spans {
        match (&name[span.clone()], of_word(&name[span.clone()])) {
            (_, Some(found)) if marker.is_none_or(|first| first.role == found.role) => {
                marker = marker.or(Some(found))
            }
            (word, _) if is_among(&["sample", "samples", "example", "examples"], word) => {
                rest = word
            }
            (word, _)
                if is_among(&["test", "tests", "data", "case", "cases", "file", "files"], word) => {
            }
            _ => return None,
        }
    }
    if name.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let marker = marker?;
    Some((Marker { is_weak: marker.is_weak || spans.len() > 1, ..marker }, rest))
}

/// Whether a file's name or folder marks it as half of a pair.
pub fn has_marker(path: &Path) -> bool {
    let folder = of_folder(&file_name(parent(path))).map(|(marker, _)| marker);
    Name::read(&file_name(path), folder).is_some_and(|name| name.is_marked())
}

/// How a file reads on its own, without a partner.
pub fn half_of(path: &Path) -> Option<Half> {
    let folder = of_folder(&file_name(parent(path))).map(|(marker, _)| marker);
    Name::read(&file_name(path), folder)?.as_half()
}

/// One way to read a file as half of a pair.
#[derive(Debug, Clone)]
pub struct Half {
    pub marker: Marker,
    /// What it has in common with its partner.
    pub key: String,
    pub case: String,
    /// cgtest keeps many puzzles in one folder.
    pub puzzle: Option<String>,
}

/// The name of a file that could be half of a pair.
pub struct Name<'a> {
    /// Without an extension that only says "text" or "data".
    stem: &'a str,
    whole: &'a str,
    folder: Option<Marker>,
    /// The likeliest marker comes first.
    markers: Vec<(Range<usize>, Marker)>,
    has_marker_extension: bool,
    pub needs_partner: bool,
}

pub type Rule = fn(&Name) -> Option<Half>;

/// From the most exact to the loosest. A file that one rule pairs is not offered to the next.
pub const RULES: [Rule; 7] = [
    |name| name.by_cgtest(),
    |name| name.by_folder(),
    |name| name.by_marker(0),
    |name| name.by_marker(1),
    |name| name.by_part_of_word(),
    |name| name.without_markers(),
    |name| name.unmarked_input(),
];

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'a> Name<'a> {
    /// `None` for a file that is never a case.
    pub fn read(whole: &'a str, folder: Option<Marker>) -> Option<Self> {
        let (before, extension) = whole.rsplit_once('.').unwrap_or((whole, ""));
        let first_word = whole.split(['.', '-', '_']).next().unwrap_or_default();
        let is_text = TEXT_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension));
        let inner_extension = before.rsplit_once('.').map_or("", |(_, inner)| inner);
        let is_template = extension == "in"
            && !inner_extension.is_empty()
            && is_among(TEMPLATES, inner_extension);
        let is_wordy = first_word.len() > 3 && !whole.contains(|c: char| c.is_ascii_digit());
        if whole.starts_with(['.', '#'])
            || whole.ends_with('~')
            || (is_wordy && is_among(NEVER, first_word))
        {
            return None;
        }
        let needs_partner = is_template
            || (!is_text && of_word(extension).is_none() && is_among(DATA_EXTENSIONS, extension));
        let stem = if is_text || (needs_partner && !is_template) { before } else { whole };
        let mut name = Self {
            stem,
            whole,
            folder,
            markers: Vec::new(),
            has_marker_extension: false,
            needs_partner,
        };
        let (base, last) = stem.rsplit_once('.').unwrap_or((stem, ""));
        let implied = |role| Marker { role, rank: WORDS.len(), is_weak: false };
        let polygon = if last.eq_ignore_ascii_case("a") && is_number(base) {
            Some(implied(Role::Expected))
        } else {
            None
        };
        // `a.in1` is numbered after its marker.
        let word = last.trim_end_matches(|c: char| c.is_ascii_digit());
        if let Some(marker) = of_word(word).or(polygon) {
            name.markers.push((base.len() + 1..base.len() + 1 + word.len(), marker));
            name.has_marker_extension = true;
        } else if is_number(last) && is_among(&["i", "o"], base) {
            let role = if base.eq_ignore_ascii_case("i") { Role::Input } else { Role::Expected };
            name.markers.push((0..1, implied(role)));
        } else if stem.len() < whole.len() || extension.is_empty() || is_number(extension) {
            name.find_word_markers();
        } else {
            return None;
        }
        Some(name)
    }

    fn find_word_markers(&mut self) {
        for span in names::spans(self.stem) {
            let Some(marker) = of_word(&self.stem[span.clone()]) else { continue };
            match self.markers.last_mut() {
                _ if self.folder.is_some_and(|folder| folder.role != marker.role) => {}
                // `expected_output` is one marker.
                Some((last, first))
                    if first.role == marker.role
                        && first.rank < marker.rank
                        && span.start <= last.end + 1 =>
                {
                    last.end = span.end;
                }
                _ => self.markers.push((span, marker)),
            }
        }
        // In `input_log_out.txt`, `out` is only a word.
        let certainty = |(span, marker): &(Range<usize>, Marker)| (!marker.is_weak, span.len() > 3);
        let best = self.markers.iter().map(certainty).max();
        self.markers.retain(|marker| Some(certainty(marker)) == best);
        self.markers.reverse();
    }

    fn ranked(&self, marker: Marker) -> Marker {
        let rank = self.folder.map_or(0, |folder| folder.rank * 100) + marker.rank;
        Marker {
            rank,
            is_weak: marker.is_weak && self.folder.is_none_or(|folder| folder.is_weak),
            ..marker
        }
    }

    /// An extension that is a marker says more than the folder does.
    fn marker_of_folder(&self) -> Option<Marker> {
        if self.has_marker_extension { None } else { self.folder }
    }

    fn by_cgtest(&self) -> Option<Half> {
        let marker = self.marker_of_folder()?;
        let (puzzle, last) = self.stem.rsplit_once('_')?;
        let case =
            last.strip_prefix(if marker.role == Role::Input { ['i', 'I'] } else { ['e', 'E'] })?;
        if !case.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        Some(Half {
            marker,
            key: format!("{puzzle}/{case}"),
            case: case.into(),
            puzzle: Some(puzzle.into()),
        })
    }

    fn by_folder(&self) -> Option<Half> {
        let marker = self.marker_of_folder()?;
        Some(Half { marker, key: self.whole.into(), case: self.stem.into(), puzzle: None })
    }

    fn by_marker(&self, nth: usize) -> Option<Half> {
        let (span, marker) = self.markers.get(nth)?;
        let (before, after) = (&self.stem[..span.start], &self.stem[span.end..]);
        Some(Half {
            marker: self.ranked(*marker),
            key: format!("{before}/{after}"),
            case: close_gap(before, after),
            puzzle: None,
        })
    }

    /// `sampleinput.txt` goes with `sampleoutput.txt`.
    fn by_part_of_word(&self) -> Option<Half> {
        let lower = self.stem.to_ascii_lowercase();
        let mut words = ["input", "expected", "output"].into_iter();
        let (at, word) = words.find_map(|word| Some((lower.find(word)?, word)))?;
        let (before, after) = (&self.stem[..at], &self.stem[at + word.len()..]);
        let case = close_gap(before, after.trim_end_matches(".in"));
        Some(Half { marker: of_word(word)?, key: format!("{before}/{after}"), case, puzzle: None })
    }

    /// `input1.in` goes with `output1.out`, and `in/1.txt` with `out/1.ans`.
    fn without_markers(&self) -> Option<Half> {
        let marker = self.markers.first().map(|(_, marker)| self.ranked(*marker)).or(self.folder)?;
        let mut case = self.by_marker(0).map_or(self.stem.into(), |half| half.case);
        for span in names::spans(&case).into_iter().rev() {
            if of_word(&case[span.clone()]).is_some_and(|other| other.role == marker.role) {
                case = close_gap(&case[..span.start], case.get(span.end..).unwrap_or_default());
            }
        }
        Some(Half { marker, key: case.clone(), case, puzzle: None })
    }

    /// `input1.txt` goes with `input1.out`, and with `input1-expected.txt`.
    pub fn named_after_its_input(&self) -> Option<Half> {
        let half = self.without_markers()?;
        let key = match half.marker.role {
            Role::Input => self.stem.into(),
            Role::Expected => self.by_marker(0)?.case,
        };
        Some(Half { key, ..half })
    }

    /// `01` goes with `01.a`, `test_01.txt` with `result_01.txt`, `x1.txt` with `solutionX1.txt`.
    fn unmarked_input(&self) -> Option<Half> {
        let without_test = |name: &str| match names::spans(name).first() {
            Some(first) if first.start == 0 && name[first.clone()].eq_ignore_ascii_case("test") => {
                close_gap("", &name[first.end..])
            }
            _ => name.into(),
        };
        let half = self.without_markers().unwrap_or_else(|| Half {
            marker: Marker { role: Role::Input, rank: 0, is_weak: !is_number(self.whole) },
            key: String::new(),
            case: without_test(self.stem),
            puzzle: None,
        });
        Some(Half { key: without_test(&half.case), ..half })
    }

    /// In the folder `day5`, `day5.txt` goes with `output.txt`, and a `test.txt` beside them does not.
    pub fn by_problem(&self, folder: &str) -> Option<Half> {
        if self.is_marked() {
            let half = self.without_markers()?;
            let is_bare_answer = half.marker.role == Role::Expected && half.case.is_empty();
            return if is_bare_answer { Some(half) } else { None };
        }
        // Without a number, it is more likely the statement. Without `.txt`, it is the program.
        let is_numbered = folder.contains(|c: char| c.is_ascii_digit());
        if !is_numbered
            || self.stem == self.whole
            || self.needs_partner
            || !names::alike(self.stem, folder)
        {
            return None;
        }
        let marker = Marker { role: Role::Input, rank: 0, is_weak: true };
        Some(Half { marker, key: String::new(), case: String::new(), puzzle: None })
    }

    /// How the file reads if it has no partner; `None` if it then is no case at all.
    pub fn as_half(&self) -> Option<Half> {
        // `notes in 2020.txt` is no input.
        let stands_out = |(span, _): &(Range<usize>, Marker)| {
            let has_letters = |text: &str| text.contains(char::is_alphabetic);
            span.len() > 3
                || !has_letters(&self.stem[..span.start])
                || !has_letters(&self.stem[span.end..])
        };
        let mut half = self.by_cgtest();
        if half.is_none() && self.markers.first().is_some_and(stands_out) {
            half = self.by_marker(0);
        }
        half = half.or_else(|| self.by_folder());
        if half.is_none() && is_number(self.whole) {
            half = self.unmarked_input();
        }
        half.filter(|half| !half.marker.is_weak && !self.needs_partner)
    }

    /// Where the likeliest marker stands in the name.
    pub fn marker_span(&self) -> Option<Range<usize>> {
        self.markers.first().map(|(span, _)| span.clone())
    }

    pub fn is_marked(&self) -> bool {
        self.folder.is_some() || !self.markers.is_empty()
    }
}

/// Joins what stood around a marker, with no separator or brackets left over.
pub fn close_gap(before: &str, after: &str) -> String {
    const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];
    let (before, after) =
        before.strip_suffix('(').zip(after.strip_prefix(')')).unwrap_or((before, after));
    match (before.trim_end_matches(SEPARATORS), after.trim_start_matches(SEPARATORS)) {
        ("", only) | (only, "") => only.into(),
        (_, rest) => format!("{before}{rest}"),
    }
}
