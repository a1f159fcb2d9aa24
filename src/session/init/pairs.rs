//! Proposes `pairs` for files that go together by their names, in a way that the loader does not know.
//!
//! Which file is the answer is decided by names alone. Choosing among files by which one the
//! solution agrees with would make any solution right.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use crate::files::paths::{extension, file_name};
use crate::language::is_source_file;
use crate::load::folders::is_for_cases;
use crate::model::glob::escape;
use crate::text::names::{self, is_among};
use crate::text::yaml_word;

/// The surest word comes first.
#[rustfmt::skip]
const ANSWER_WORDS: &[&str] = &[
    "expected", "expect", "golden", "gold", "exp", "want", "correct", "answer", "answers", "ans",
    "ref", "ok", "good", "snap", "stdout", "output", "outputs", "out", "solution", "solutions",
    "sol", "result", "results", "res", "key", "keys", "a", "o",
];
#[rustfmt::skip]
const INPUT_WORDS: &[&str] = &[
    "input", "inputs", "in", "inp", "stdin", "question", "questions", "q", "i", "test", "case",
];
/// A file with one of these words is neither half of a case.
#[rustfmt::skip]
const OTHER_WORDS: &[&str] = &[
    "actual", "got", "my", "mine", "tmp", "temp", "bak", "orig", "new", "diff", "log", "err",
    "stderr", "rc", "desc", "pre", "post", "args", "meta", "readme", "license", "makefile",
];
#[rustfmt::skip]
pub const OTHER_EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "pdf", "zip", "class", "o", "obj", "exe", "pyc", "h", "hpp", "lock",
    "iml", "toml", "csproj", "fsproj", "vbproj", "vcxproj", "sln",
];
/// An answer with no telling word must at least be plain text.
const TEXT_EXTENSIONS: [&str; 2] = ["txt", "text"];
/// The extensions of files that hold the shell line of a case.
pub const COMMAND_EXTENSIONS: [&str; 2] = ["run", "cmd"];
const STDIN_SUFFIXES: [&str; 3] = [".in", ".stdin", ".input"];
/// A name that more files than this share says nothing.
const MOST_NAMESAKES: usize = 12;
const MOST_LAYOUTS: usize = 6;

/// What the files of one half have in common: all of their path below a home, but for the case's name.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Shape {
    /// A folder with its slash, or nothing.
    folder: String,
    prefix: String,
    suffix: String,
}

/// One of the files that share a home and a case's name.
struct Namesake<'p> {
    shape: Shape,
    path: &'p str,
    /// A whole case has it already.
    is_in_use: bool,
}

/// Files of two shapes that go together.
#[derive(Clone)]
pub struct Layout {
    input: Shape,
    answer: Shape,
    stdin: Option<Shape>,
    /// The folders in which they do, from the folder that is being set up.
    pub homes: BTreeSet<String>,
    inputs: BTreeSet<String>,
    answers: BTreeSet<String>,
}

/// What the cases of a layout are to be cases of.
#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    /// One program.
    Together,
    /// The problem in whose folder they lie.
    ByFolder,
    /// Each of the problem that it is named after.
    ByName,
}

impl Shape {
    fn words(&self) -> Vec<&str> {
        let parts = [&self.folder, &self.prefix, &self.suffix];
        let mut words = Vec::new();
        for part in parts {
            let spans = names::spans(part);
            // A letter means nothing among other words, as in `0a.Incantations`.
            let is_alone = spans.iter().all(|span| span.len() == 1);
            let own = spans.into_iter().map(|span| &part[span]);
            words.extend(own.filter(|word| word.len() > 1 || is_alone || part != &self.folder));
        }
        words
    }

    fn has_word(&self, list: &[&str]) -> bool {
        self.words().into_iter().any(|word| is_among(list, word))
    }

    fn has_long_answer_word(&self) -> bool {
        self.words().into_iter().any(|word| word.len() > 1 && is_among(ANSWER_WORDS, word))
    }

    fn extension(&self) -> String {
        extension(Path::new(&format!("x{}", self.suffix)))
    }

    fn is_source(&self) -> bool {
        is_source_file(Path::new(&format!("x{}", self.suffix)))
    }

    /// The lower, the surer it is an answer. `None` if it cannot be one.
    fn rank_as_answer(&self) -> Option<usize> {
        if self.is_source() {
            return None;
        }
        let rank = ANSWER_WORDS.iter().position(|word| self.has_word(&[word]));
        let is_plain = is_among(&TEXT_EXTENSIONS, &self.extension()) && !self.has_word(INPUT_WORDS);
        if rank.is_none() && is_plain { Some(ANSWER_WORDS.len()) } else { rank }
    }

    fn glob(&self, home: &str, wildcard: &str) -> String {
        let [folder, prefix, suffix] =
            [&self.folder, &self.prefix, &self.suffix].map(|it| escape(it));
        format!("{home}{folder}{prefix}{wildcard}{suffix}")
    }
}

impl Layout {
    pub fn is_of_commands(&self) -> bool {
        is_among(&COMMAND_EXTENSIONS, &self.input.extension())
    }

    /// Whether each answer lies beside its input, with an extension such as `out` or `expected`.
    pub fn has_named_answers(&self) -> bool {
        let extension = self.answer.extension();
        self.input.folder == self.answer.folder
            && extension.len() > 1
            && is_among(ANSWER_WORDS, &extension)
    }

    /// The files that would be inputs, from the folder that is being set up.
    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().map(String::as_str)
    }

    pub fn first_answer(&self) -> &str {
        self.answers.first().map(String::as_str).unwrap_or_default()
    }

    pub fn groupings(&self) -> Vec<Grouping> {
        match self.homes.len() {
            1 if self.is_of_commands() => vec![Grouping::Together],
            1 if self.homes.contains("") => vec![Grouping::ByName, Grouping::Together],
            1 => vec![Grouping::ByName, Grouping::Together, Grouping::ByFolder],
            _ => vec![Grouping::ByFolder, Grouping::Together],
        }
    }

    /// Takes the `a.in` that lies beside a program `a.lang` for what that program reads.
    fn with_stdin(&self, files: &[(String, bool)]) -> Option<Self> {
        if self.input.has_word(INPUT_WORDS) || self.is_of_commands() {
            return None;
        }
        let names: HashSet<&str> = files.iter().map(|(name, _)| &**name).collect();
        let has_program = |stem: &str| {
            let home = split_folder(stem).0.strip_suffix(&self.input.folder);
            home.is_some_and(|home| self.homes.contains(home))
                && names.contains(&*format!("{stem}{}", self.input.suffix))
        };
        let suffix = STDIN_SUFFIXES.into_iter().find(|suffix| {
            names.iter().filter_map(|name| name.strip_suffix(suffix)).any(has_program)
        })?;
        let stdin = Shape { suffix: suffix.into(), ..self.input.clone() };
        Some(Self { stdin: Some(stdin), ..self.clone() })
    }

    pub fn has_stdin(&self) -> bool {
        self.stdin.is_some()
    }

    /// One item of `pairs`.
    pub fn setting(&self, grouping: Grouping) -> String {
        let home = match (grouping, Vec::from_iter(&self.homes).as_slice()) {
            (Grouping::ByFolder, _) => "{dir}/".into(),
            (_, [only]) => escape(only),
            _ => format!("{}**/", escape(&self.common_home())),
        };
        let wildcard = if grouping == Grouping::ByName { "{name}" } else { "*" };
        let glob = |shape: &Shape| yaml_word(&shape.glob(&home, wildcard));
        let mut fields = format!("input: {}, expected: {}", glob(&self.input), glob(&self.answer));
        if let Some(stdin) = &self.stdin {
            fields += &format!(", stdin: {}", glob(stdin));
        }
        format!("{{{fields}}}")
    }

    /// Some of its files, for a message.
    pub fn describe(&self) -> String {
        let home = self.homes.first().map(String::as_str).unwrap_or_default();
        format!("{} and {}", self.input.glob(home, "*"), self.answer.glob(home, "*"))
    }

    fn common_home(&self) -> String {
        let first = self.homes.first().map(String::as_str).unwrap_or_default();
        let mut common = String::new();
        for step in first.split_inclusive('/') {
            let longer = format!("{common}{step}");
            if !self.homes.iter().all(|home| home.starts_with(&longer)) {
                break;
            }
            common = longer;
        }
        common
    }
}

/// The layouts among `files`, the largest first. Each file is a path with slashes, and comes with
/// whether a whole case has it already. A layout with stdin comes before the same one without.
pub fn layouts(files: &[(String, bool)]) -> Vec<Layout> {
    let mut namesakes: HashMap<(&str, &str), Vec<Namesake>> = HashMap::new();
    for (path, is_in_use) in files {
        for (key, shape) in readings(path) {
            namesakes.entry(key).or_default().push(Namesake { shape, path, is_in_use: *is_in_use });
        }
    }
    let mut found: BTreeMap<(Shape, Shape), Layout> = BTreeMap::new();
    for ((home, _), group) in &namesakes {
        if group.len() > MOST_NAMESAKES {
            continue;
        }
        let Some(surest) = surest_answer(group) else { continue };
        let answer = &surest.shape;
        for Namesake { shape: input, path, is_in_use } in group {
            let is_command = is_among(&COMMAND_EXTENSIONS, &input.extension());
            let is_free = !is_in_use && (!surest.is_in_use || is_command);
            if !is_free || !may_be_input(input, answer, home) {
                continue;
            }
            let layout = found.entry((input.clone(), answer.clone())).or_insert_with(|| Layout {
                input: input.clone(),
                answer: answer.clone(),
                stdin: None,
                homes: BTreeSet::new(),
                inputs: BTreeSet::new(),
                answers: BTreeSet::new(),
            });
            layout.homes.insert((*home).into());
            layout.inputs.insert((*path).into());
            layout.answers.insert(surest.path.into());
        }
    }
    let mut layouts: Vec<Layout> = found.into_values().collect();
    layouts.sort_by_key(|it| {
        let length = it.setting(Grouping::Together).len();
        let is_unmarked = !it.input.has_word(INPUT_WORDS);
        (
            !it.is_of_commands(),
            std::cmp::Reverse(it.inputs.len()),
            is_unmarked,
            it.homes.len(),
            length,
        )
    });
    // The same files can be read in several ways.
    let mut distinct: Vec<Layout> = Vec::new();
    for layout in layouts {
        if !distinct.iter().any(|known| known.inputs.is_superset(&layout.inputs)) {
            distinct.push(layout);
        }
        if distinct.len() == MOST_LAYOUTS {
            break;
        }
    }
    let mut all = Vec::new();
    for layout in distinct {
        all.extend(layout.with_stdin(files));
        all.push(layout);
    }
    all
}

/// Each way to read a path as a home, a case's name and a shape.
fn readings(path: &str) -> Vec<((&str, &str), Shape)> {
    let (folder, name) = split_folder(path);
    let mut cores = BTreeSet::new();
    cores.insert((0, name.find('.').unwrap_or(name.len())));
    cores.insert((0, name.rfind('.').unwrap_or(name.len())));
    if let Some(start) = name.find(|c: char| c.is_ascii_digit()) {
        let digits = name[start..].bytes().take_while(u8::is_ascii_digit).count();
        cores.insert((start, start + digits));
    }
    // `sum_want.txt` goes with `sum.txt`, and `want_sum.txt` does too.
    let stem = &name[..name.rfind('.').unwrap_or(name.len())];
    let is_marker = |word: &str| is_among(ANSWER_WORDS, word) || is_among(INPUT_WORDS, word);
    if let Some((core, _)) = stem.rsplit_once(['_', '-']).filter(|(_, last)| is_marker(last)) {
        cores.insert((0, core.len()));
    }
    if let Some((first, _)) = stem.split_once(['_', '-']).filter(|(first, _)| is_marker(first)) {
        cores.insert((first.len() + 1, stem.len()));
    }

    let (above, own_folder) = split_folder(folder.trim_end_matches('/'));
    let mut readings = Vec::new();
    for (start, end) in cores.into_iter().filter(|(start, end)| start < end) {
        let shape = |folder: String| Shape {
            folder,
            prefix: name[..start].into(),
            suffix: name[end..].into(),
        };
        readings.push(((folder, &name[start..end]), shape(String::new())));
        if !folder.is_empty() {
            readings.push(((above, &name[start..end]), shape(format!("{own_folder}/"))));
        }
    }
    let is_other = |shape: &Shape| {
        shape.has_word(OTHER_WORDS) || is_among(OTHER_EXTENSIONS, &shape.extension())
    };
    readings.retain(|((_, core), shape)| !is_other(shape) && !is_among(OTHER_WORDS, core));
    readings
}

/// The folder with its slash, and the name.
fn split_folder(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map(|slash| slash + 1).unwrap_or(0))
}

/// `None` if no file can be the answer, or two can as well as each other.
fn surest_answer<'g, 'p>(group: &'g [Namesake<'p>]) -> Option<&'g Namesake<'p>> {
    let best = group.iter().filter_map(|file| file.shape.rank_as_answer()).min()?;
    let mut surest = group.iter().filter(|file| file.shape.rank_as_answer() == Some(best));
    let first = surest.next()?;
    if surest.next().is_some() { None } else { Some(first) }
}

fn may_be_input(input: &Shape, answer: &Shape, home: &str) -> bool {
    if input.has_word(ANSWER_WORDS) || input == answer {
        return false;
    }
    // Read from the folder above, two files of one folder would be found a second time.
    if input.folder == answer.folder && !input.folder.is_empty() {
        return false;
    }
    // Without a `q` or an `i` to match, `a` and `o` are problems of a contest.
    let has_only_a_letter = answer.has_word(ANSWER_WORDS) && !answer.has_long_answer_word();
    if has_only_a_letter && !input.has_word(&["q", "i"]) && answer.suffix != ".a" {
        return false;
    }
    // The folders `I` and `A` of a contest do not go together as `I` and `O` would.
    let folders = [&input.folder, &answer.folder].map(|folder| folder.to_lowercase());
    let are_letters = folders.iter().all(|folder| folder.len() == "a/".len());
    if has_only_a_letter && are_letters && folders != ["q/", "a/"] && folders != ["i/", "o/"] {
        return false;
    }
    // Answers that lie apart from their inputs are in a folder for answers, or in the one above.
    let is_for_answers = Shape { prefix: String::new(), suffix: String::new(), ..answer.clone() }
        .has_word(ANSWER_WORDS);
    if input.folder != answer.folder && !answer.folder.is_empty() && !is_for_answers {
        return false;
    }
    let folder = format!("{home}{}", input.folder);
    let is_among_tests = Path::new(&folder).ancestors().any(|above| {
        is_for_cases(above)
            || file_name(above).to_lowercase().replace("contest", "").contains("test")
    });
    // Elsewhere, `sum.py` beside `sum.txt` is a solution with its notes.
    let is_telling = answer.has_word(ANSWER_WORDS) && !input.is_source();
    let is_near = input.folder == answer.folder || answer.has_word(ANSWER_WORDS);
    (is_among_tests || is_telling) && is_near
}

#[cfg(test)]
mod tests {
    use super::{Grouping, layouts};

    fn settings(files: &str) -> Vec<String> {
        let files: Vec<_> = files.split(' ').map(|file| (file.to_owned(), false)).collect();
        layouts(&files).iter().map(|layout| layout.setting(Grouping::Together)).collect()
    }

    #[test]
    fn files_are_joined_by_what_their_names_share() {
        let table = [
            ("test/a.calc test/a.txt test/b.calc test/b.txt", "test/*.calc", "test/*.txt"),
            ("t/q1.dat t/a1.dat t/q2.dat t/a2.dat", "t/q*.dat", "t/a*.dat"),
            ("tests/lox/x.lox tests/want/x.txt", "tests/lox/*.lox", "tests/want/*.txt"),
            (
                "tests/x/a.c tests/x/a.gold tests/b.c tests/b.gold",
                "tests/**/*.c",
                "tests/**/*.gold",
            ),
            ("tests/a.l tests/a.actual tests/a.out tests/a.golden", "tests/*.l", "tests/*.golden"),
        ];
        for (files, input, expected) in table {
            assert_eq!(settings(files), [format!("{{input: '{input}', expected: '{expected}'}}")]);
        }
    }

    #[test]
    fn the_files_of_different_problems_are_no_pairs() {
        for files in [
            "abc1/a/x.clay abc1/b/x.clay",
            "abc1/I/info.json abc1/A/info.json",
            "tests/a.clay tests/b.clay tests/a/1.in tests/b/1.in",
            "robots/robots1.txt products/output1.txt",
            "app.Tester/app.Tester.csproj app.Solutions/app.Solutions.csproj",
            "contest/hard1.cpp contest/europe1.txt",
            "tasks/0.String/test.0.dat tasks/0a.Spells/test.0.dat",
        ] {
            assert_eq!(settings(files), [""; 0]);
        }
    }

    #[test]
    fn a_solution_with_its_notes_is_no_pair() {
        assert_eq!(settings("sum/sum.py sum/sum.txt max/max.c max/max.out"), [""; 0]);
    }
}
