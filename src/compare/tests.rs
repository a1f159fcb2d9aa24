//! Seeded properties of the comparisons. The examples run against the real binary, in `tests/`.

use fastrand::Rng;

use super::*;
use crate::model::comparison::{Mode, Tolerance};

fn all_rules() -> Vec<Comparison> {
    let foreign = [Mode::StrictLines, Mode::WordsByLine, Mode::SpacedTokens];
    let mut rules = Vec::new();
    for mode in Mode::NAMED.map(|(_, mode)| mode).into_iter().chain(foreign) {
        for options in 0..8 {
            let tolerance =
                (options & 2 != 0 && mode.takes_tolerance()).then(|| Tolerance::both(1e-6));
            let (ignore_case, contest_rules) = (options & 1 != 0, options & 4 != 0);
            rules.push(Comparison { mode, ignore_case, tolerance, contest_rules });
        }
    }
    rules
}

#[test]
fn no_rule_accepts_a_changed_added_or_dropped_word() {
    // No two of these are equal under any rule.
    const WORDS: [&str; 14] = [
        "0", "1", "-1", "1.5", "1.501", "10", "1e3", "nan", "inf", "0x1", "yes", "yes!", "Σ", "漢",
    ];
    let mut rng = Rng::with_seed(7);
    for _ in 0..600 {
        let word = |rng: &mut Rng| (rng.usize(..WORDS.len()), ["\n", " "][rng.usize(..2)]);
        let original: Vec<(usize, &str)> = (0..rng.usize(1..12)).map(|_| word(&mut rng)).collect();
        let mut mutated = original.clone();
        let at = rng.usize(..original.len());
        match rng.u8(..3) {
            0 => mutated[at].0 = (mutated[at].0 + rng.usize(1..WORDS.len())) % WORDS.len(),
            1 => mutated.insert(at + rng.usize(..2), word(&mut rng)),
            _ => drop(mutated.remove(at)),
        }
        let [expected, actual] = [original, mutated].map(|words| {
            words.iter().map(|(word, gap)| [WORDS[*word], gap].concat()).collect::<String>()
        });
        for rule in all_rules() {
            assert!(outputs(expected.as_bytes(), expected.clone().as_bytes(), &rule).is_none());
            let difference = outputs(expected.as_bytes(), actual.as_bytes(), &rule);
            assert!(difference.is_some(), "{rule:?} took {actual:?} for {expected:?}");
        }
    }
}

/// The rules as the manual words them, with no care for speed.
fn plainly_equal(expected: &[u8], actual: &[u8], mode: Mode) -> Option<bool> {
    let lines = |text: &[u8]| {
        let text = String::from_utf8_lossy(text);
        let mut lines: Vec<String> =
            text.split('\n').map(|line| line.trim_end_matches([' ', '\t', '\r']).into()).collect();
        while lines.pop_if(|line| line.is_empty()).is_some() {}
        if mode == Mode::Unordered {
            lines.sort();
        }
        lines
    };
    let words = |text: &[u8]| -> Vec<String> {
        String::from_utf8_lossy(text).split_ascii_whitespace().map(String::from).collect()
    };
    match mode {
        Mode::Lines | Mode::Unordered => Some(lines(expected) == lines(actual)),
        Mode::Tokens => Some(words(expected) == words(actual)),
        Mode::Exact | Mode::SpacedTokens => Some(expected == actual),
        _ => None,
    }
}

#[test]
fn random_bytes_get_the_plain_verdict_and_a_diff_that_shows_a_change() {
    const PIECES: [&[u8]; 10] =
        [b"a", b"B", b" ", b"\n", b"\n", b"\r\n", b"\t", b"\xff", "漢".as_bytes(), &[b'x'; 70]];
    let mut rng = Rng::with_seed(11);
    for _ in 0..1_500 {
        let piece = |rng: &mut Rng| PIECES[rng.usize(..PIECES.len())];
        let pieces: Vec<&[u8]> = (0..rng.usize(..9)).map(|_| piece(&mut rng)).collect();
        let mut others = pieces.clone();
        for _ in 0..rng.usize(1..3) {
            let at = rng.usize(..=others.len());
            let end = others.len().min(at + rng.usize(..2));
            others.splice(at..end, rng.bool().then(|| piece(&mut rng)));
        }
        let (expected, actual) = (pieces.concat(), others.concat());
        for rule in all_rules() {
            let context = format!("{rule:?} {} {}", expected.escape_ascii(), actual.escape_ascii());
            let difference = outputs(&expected, &actual, &rule);
            if let Some(equal) = plainly_equal(&expected, &actual, rule.mode)
                && !rule.ignore_case
                && rule.tolerance.is_none()
            {
                assert_eq!(difference.is_none(), equal, "{context}");
            }
            if let Some(difference) = difference {
                assert!(
                    difference.diff.iter().any(|row| matches!(row, Row::Differs(..))),
                    "{context}"
                );
            }
        }
    }
}
