//! Reads and decodes a case's files, and takes the digest by which baselines know the case.

use std::io;

use twox_hash::XxHash3_64;

use crate::files::bytes::Bytes;
use crate::model::case::{Case, Content, Part};
use crate::plan::Job;
use crate::record::digest::digest;
use crate::text;

pub struct CaseData<'c> {
    pub case: &'c Case,
    pub input: Option<Bytes<'c>>,
    pub expected: Option<Bytes<'c>>,
    pub stdin: Option<Bytes<'c>>,
    pub stderr: Option<Bytes<'c>>,
    pub files: Vec<(&'c str, Bytes<'c>)>,
    pub expected_files: Vec<(&'c str, Bytes<'c>)>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read the {part}: {}", text::cause(cause))]
pub struct UnreadablePart {
    part: String,
    cause: io::Error,
}

impl<'c> CaseData<'c> {
    pub fn read(case: &'c Case) -> Result<Self, UnreadablePart> {
        let keeps_bytes = case.rules.keeps_bytes();
        let read_one = |content: &'c Option<Content>, part: &str| match content {
            Some(content) => read_part(content, part, keeps_bytes).map(Some),
            None => Ok(None),
        };
        let mut data = Self {
            case,
            input: read_one(&case.input, "input")?,
            expected: read_one(&case.expected, "expected output")?,
            stdin: None,
            stderr: None,
            files: Vec::new(),
            expected_files: Vec::new(),
        };
        if let Some(command) = &case.command {
            data.stdin = read_one(&command.stdin, "stdin")?;
            data.stderr = read_one(&command.stderr, "expected stderr")?;
            data.files = read_files(&command.files, true)?;
            data.expected_files = read_files(&command.expected_files, keeps_bytes)?;
        }
        Ok(data)
    }

    /// A case under the rules of `case`, with another input and answer.
    pub fn like(case: &'c Case, input: &'c [u8], expected: &'c [u8]) -> Self {
        let (input, expected) = (Some(Bytes::Borrowed(input)), Some(Bytes::Borrowed(expected)));
        Self {
            case,
            input,
            expected,
            stdin: None,
            stderr: None,
            files: Vec::new(),
            expected_files: Vec::new(),
        }
    }

    /// The expected output, or the part of it that the job's solution answers.
    pub fn expected_of(&self, job: &Job) -> Option<&[u8]> {
        let whole = self.expected.as_deref()?;
        match job.solution.part {
            Some(part) => Some(part.of_answers(whole)),
            None => Some(whole),
        }
    }

    /// What the case expects of one of the solution's outputs.
    pub fn wanted(&self, part: &Part) -> Option<&[u8]> {
        match part {
            Part::Stdout => self.expected.as_deref(),
            Part::Stderr => self.stderr.as_deref(),
            Part::File(name) => Some(&self.expected_files.iter().find(|file| file.0 == name)?.1),
            Part::ExitCode => None,
        }
    }

    /// False if a large file, which is mapped into memory, has changed since it was read.
    pub fn is_intact(&self) -> bool {
        let streams =
            [&self.input, &self.expected, &self.stdin, &self.stderr].into_iter().flatten();
        let files = self.files.iter().chain(&self.expected_files).map(|(_, bytes)| bytes);
        streams.chain(files).all(Bytes::is_intact)
    }

    /// Empty for a case that cannot be read.
    pub fn digest_of(case: &'c Case) -> String {
        Self::read(case).map(|data| data.digest()).unwrap_or_default()
    }

    /// Stored baselines hold this digest, so it must never change for the keys of a release.
    pub fn digest(&self) -> String {
        let halves = [hash_of(&self.input), hash_of(&self.expected)];
        let mut plain = format!("{:016x}", XxHash3_64::oneshot(halves.as_flattened()));

        let (after, round_trip) = match &self.case.call {
            Some(call) => (&call.after[..], &call.round_trip[..]),
            None => (&[][..], &[][..]),
        };
        let lists = [&self.case.also[..], after, round_trip];
        if lists.iter().any(|list| !list.is_empty()) {
            plain = digest([plain, serde_json::json!(lists).to_string()]);
        }
        if self.case.has_unlisted_answers {
            plain = digest([plain, "unlisted".into()]);
        }

        if let Some(stdin) = &self.stdin {
            plain = digest([plain.as_bytes(), b"stdin", stdin]);
        }

        let mut call = None;
        if let Some(it) = &self.case.call
            && (it.raises.is_some() || !it.sequence.is_empty())
        {
            call = Some((&it.sequence, &it.raises));
        }
        let command = self.case.command.as_ref().map(|it| (&it.argv, &it.env, it.exit_code));
        if call.is_none() && command.is_none() {
            return plain;
        }
        let stated = serde_json::json!([call, command, hash_of(&self.stderr)]).to_string();
        digest([plain, stated, digest_files(&self.files), digest_files(&self.expected_files)])
    }
}

fn read_part<'c>(
    content: &'c Content,
    part: &str,
    keeps_bytes: bool,
) -> Result<Bytes<'c>, UnreadablePart> {
    content.read(keeps_bytes).map_err(|cause| UnreadablePart { part: part.into(), cause })
}

fn read_files(
    files: &[(String, Content)],
    keeps_bytes: bool,
) -> Result<Vec<(&str, Bytes<'_>)>, UnreadablePart> {
    let mut read = Vec::new();
    for (name, content) in files {
        read.push((&**name, read_part(content, &format!("file for {name}"), keeps_bytes)?));
    }
    Ok(read)
}

fn hash_of(part: &Option<Bytes>) -> [u8; 8] {
    match part {
        Some(bytes) => XxHash3_64::oneshot(bytes).to_le_bytes(),
        None => [0; 8],
    }
}

fn digest_files(files: &[(&str, Bytes)]) -> String {
    digest(files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]))
}
