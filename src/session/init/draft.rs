//! The lines that `init` has in mind for a `judge.yaml`, each with its comment.
//!
//! A draft is tried as the very text that is later written, so what was tried is what `run` reads.

/// One setting.
#[derive(Clone, PartialEq)]
pub struct Line {
    pub key: &'static str,
    /// In YAML. A block starts with a line break.
    pub value: String,
    pub comment: &'static str,
}

#[derive(Clone, Default, PartialEq)]
pub struct Draft(Vec<Line>);

impl Line {
    pub fn new(key: &'static str, value: impl Into<String>, comment: &'static str) -> Self {
        Self { key, value: value.into(), comment }
    }
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.iter().any(|line| line.key == key)
    }

    /// This draft with more lines, which take the place of any with the same key.
    pub fn with(&self, lines: impl IntoIterator<Item = Line>) -> Self {
        let mut draft = self.clone();
        for line in lines {
            match draft.0.iter_mut().find(|known| known.key == line.key) {
                Some(known) => *known = line,
                None => draft.0.push(line),
            }
        }
        draft
    }

    pub fn without(mut self, key: &str) -> Self {
        self.0.retain(|line| line.key != key);
        self
    }

    pub fn only(&self, keys: &[&str]) -> Self {
        Self(self.0.iter().filter(|line| keys.contains(&line.key)).cloned().collect())
    }

    pub fn text(&self) -> String {
        let text = |Line { key, value, comment }: &Line| {
            let gap = if value.starts_with('\n') { "" } else { " " };
            format!("# {comment}\n{key}:{gap}{value}\n")
        };
        self.0.iter().map(text).collect::<Vec<_>>().join("\n")
    }

    /// The lines that `other` lacks, in one line and without their comments.
    pub fn beyond(&self, other: &Self) -> String {
        let new = self.0.iter().filter(|line| !other.0.contains(line));
        let short = |Line { key, value, .. }: &Line| {
            let value =
                if value.starts_with('\n') { "each source that could be it" } else { value };
            format!("{key}: {value}")
        };
        new.map(short).collect::<Vec<_>>().join(", ")
    }
}
