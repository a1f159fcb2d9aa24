//! Globs, as globset reads them: `*`, `?`, `**`, `[a-z]` and `{a,b}`.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

pub use globset::escape;

use crate::files::paths::{self, file_name};

pub fn is_glob(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

/// For a name, in which `/` is a letter like any other. `None` if it is no well-formed glob.
pub fn of_name(glob: &str) -> Option<GlobMatcher> {
    compile(&mut GlobBuilder::new(glob))
}

fn compile(builder: &mut GlobBuilder) -> Option<GlobMatcher> {
    builder.backslash_escape(true).build().ok().map(|glob| glob.compile_matcher())
}

/// The files and folders that match, in natural order. Wildcards pass over hidden names and the
/// folders of tools.
pub fn expand(base: &Path, glob: &str) -> Vec<PathBuf> {
    if let Some(alternatives) = whole_alternatives(glob) {
        let mut found = Vec::new();
        for path in alternatives.into_iter().flat_map(|glob| expand(base, glob)) {
            if !found.contains(&path) {
                found.push(path);
            }
        }
        return found;
    }
    let is_top = |part: &Component| matches!(part, Component::Prefix(_) | Component::RootDir);
    let (top, parts): (Vec<_>, Vec<_>) = Path::new(glob).components().partition(is_top);
    let parts = parts.iter().filter_map(|part| part.as_os_str().to_str());
    parts.fold(vec![base.join(PathBuf::from_iter(top))], |folders: Vec<PathBuf>, part| {
        step(&folders, part)
    })
}

/// The globs in `{java/*.java,rust/*.rs}`. Only braces around a whole glob may have slashes in them.
fn whole_alternatives(glob: &str) -> Option<Vec<&str>> {
    let inner = glob.strip_prefix('{')?.strip_suffix('}').filter(|inner| inner.contains('/'))?;
    let mut alternatives = Vec::new();
    let (mut start, mut depth) = (0, 0_usize);
    let mut letters = inner.char_indices();
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '[' => _ = letters.by_ref().skip(1).find(|(_, letter)| *letter == ']'),
            '{' => depth += 1,
            '}' => depth = depth.checked_sub(1)?,
            ',' if depth == 0 => {
                alternatives.push(&inner[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    alternatives.push(&inner[start..]);
    alternatives.retain(|glob| !glob.is_empty());
    Some(alternatives)
}

/// What one part of a glob matches in `folders`.
fn step(folders: &[PathBuf], part: &str) -> Vec<PathBuf> {
    if !is_glob(part) {
        let joined = folders.iter().map(|folder| paths::join(folder, Path::new(part)));
        return joined.filter(|path| path.exists()).collect();
    }
    if part == "**" {
        return folders.iter().flat_map(|folder| with_subfolders(folder)).collect();
    }
    let Some(matcher) = of_name(part) else { return Vec::new() };
    let entries = folders.iter().flat_map(|folder| paths::entries(folder));
    entries.filter(|path| matcher.is_match(&*file_name(path)) && is_visible(path)).collect()
}

fn is_visible(path: &Path) -> bool {
    !(file_name(path).starts_with('.') || (path.is_dir() && paths::is_tool_folder(path)))
}

fn with_subfolders(folder: &Path) -> Vec<PathBuf> {
    let is_entered = |path: &PathBuf| path.is_dir() && !path.is_symlink() && is_visible(path);
    let inner = paths::entries(folder).into_iter().filter(is_entered);
    [folder.into()].into_iter().chain(inner.flat_map(|inner| with_subfolders(&inner))).collect()
}

/// A glob of paths in any letter case that tells what each wildcard matched, which globset cannot.
pub struct Capturing<'g>(Vec<Piece<'g>>);

enum Piece<'g> {
    Wildcard(&'g str),
    /// It matches as it is written, and also as a glob if it has `[…]` or `{…}`.
    Text(&'g str, Option<GlobMatcher>),
}

impl Piece<'_> {
    fn fits(&self, part: &str) -> bool {
        match self {
            Self::Wildcard("**/") => part.is_empty() || part.ends_with('/'),
            Self::Wildcard("**") => true,
            Self::Wildcard("*") => !part.contains('/'),
            Self::Wildcard(_) => part != "/" && part.chars().count() == 1,
            Self::Text(text, matcher) => {
                text.eq_ignore_ascii_case(part)
                    || matcher.as_ref().is_some_and(|matcher| matcher.is_match(part))
            }
        }
    }
}

impl<'g> Capturing<'g> {
    pub fn new(mut glob: &'g str) -> Self {
        let mut pieces = Vec::new();
        while !glob.is_empty() {
            let wildcard = ["**/", "**", "*", "?"].into_iter().find(|sign| glob.starts_with(sign));
            let length = wildcard.map(str::len).or(glob.find(['*', '?'])).unwrap_or(glob.len());
            let text;
            (text, glob) = glob.split_at(length);
            let matcher = || compile(GlobBuilder::new(text).case_insensitive(true));
            pieces.push(match wildcard {
                Some(_) => Piece::Wildcard(text),
                None if is_glob(text) => Piece::Text(text, matcher()),
                None => Piece::Text(text, None),
            });
        }
        Self(pieces)
    }

    pub fn wildcards(&self) -> usize {
        self.0.iter().filter(|piece| matches!(piece, Piece::Wildcard(_))).count()
    }

    /// Each wildcard takes as little as it can.
    pub fn captures<'p>(&self, path: &'p str) -> Option<Vec<&'p str>> {
        let mut parts = capture(&self.0, path, &mut HashSet::new())?;
        parts.reverse();
        Some(parts)
    }

    /// The path in which the wildcards stand for `parts`, if those decide it.
    pub fn fill(&self, parts: &[impl AsRef<str>]) -> Option<String> {
        let mut parts = parts.iter();
        let texts = self.0.iter().map(|piece| match piece {
            Piece::Wildcard(_) => parts.next().map(AsRef::as_ref),
            Piece::Text(text, _) => Some(*text),
        });
        texts.collect()
    }
}

/// The last capture comes first. Remembering the `dead_ends` keeps many wildcards quick.
fn capture<'p>(
    pieces: &[Piece],
    path: &'p str,
    dead_ends: &mut HashSet<(usize, usize)>,
) -> Option<Vec<&'p str>> {
    let Some((piece, later)) = pieces.split_first() else {
        return if path.is_empty() { Some(Vec::new()) } else { None };
    };
    if let Piece::Text(text, None) = piece {
        let (_, rest) = path.split_at_checked(text.len()).filter(|(part, _)| piece.fits(part))?;
        return capture(later, rest, dead_ends);
    }
    if !dead_ends.insert((pieces.len(), path.len())) {
        return None;
    }
    let cuts = (0..=path.len()).filter_map(|at| path.split_at_checked(at));
    cuts.filter(|(part, _)| piece.fits(part)).find_map(|(part, rest)| {
        let mut parts = capture(later, rest, dead_ends)?;
        if matches!(piece, Piece::Wildcard(_)) {
            parts.push(part);
        }
        Some(parts)
    })
}

#[cfg(test)]
mod tests {
    use super::Capturing;

    #[test]
    fn wildcards_capture_and_the_rest_only_matches() {
        let table = [
            ("in/*.txt", "IN/a.b.TXT", Some("a.b")),
            ("**/t?_*.in", "x/y/t1_big.in", Some("x/y/ 1 big")),
            ("*.{in,inp}", "7.inp", Some("7")),
            ("case[*].in", "case[3].in", Some("3")),
            ("[x]/*", "[x]/1", Some("1")),
            ("*.in", "deeper/1.in", None),
        ];
        for (glob, path, parts) in table {
            let found = Capturing::new(glob).captures(path).map(|parts| parts.join(" "));
            assert_eq!(found.as_deref(), parts, "{glob}");
        }
        assert_eq!(Capturing::new(&"*a".repeat(30)).captures(&("a".repeat(200) + "b")), None);
    }
}
