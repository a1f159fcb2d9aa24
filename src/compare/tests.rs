//! Seeded properties of the comparisons. The examples run against the real binary, in `tests/`.

use fastrand::Rng;

use super::*;
use crate::model::comparison::{Mode, Tolerance};

fn all_rules() -> Vec<Comparison> {
    let foreign = [Mode::StrictLines, Mode::TrimmedLines, Mode::WordsByLine, Mode::SpacedTokens];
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
#[ignore = "slow"]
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
#[ignore = "slow"]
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

fn by(mode: Mode) -> Comparison {
    Comparison { mode, ..Comparison::default() }
}

#[test]
fn each_form_of_a_reply_equals_just_what_it_should() {
    // As `lines`, `unordered` and `unordered-deep`.
    let table = [
        ("[1, 2]", "#[2, 1]", "AAA"),
        ("[1, 1]", "#[1]", "WWW"),
        ("[[1, 2], [3]]", "#[#[3], #[2, 1]]", "AAA"),
        ("[[1, 2], [3]]", "#[[3], [2, 1]]", "WWA"),
        ("[1, 2, 2]", "[2, 1.0, 2]", "WAA"),
        ("[1, 2, 2]", "[1, 1, 2]", "WWW"),
        ("[9007199254740993, 1]", "[1, 9007199254740992]", "WWW"),
        (r#"{"a": [1, 2], "b": 0}"#, r#"{"b": -0.0, "a": [2, 1]}"#, "WWA"),
        ("[[], null]", "[none, none]", "AAA"),
        ("[[], null]", "#[none, []]", "AAA"),
        ("[]", "null", "WWW"),
        ("0", "none", "WWW"),
        (r#"[97, "a", "漢"]"#, "['97, '97, '28450]", "AAA"),
        (r#"[97, "a"]"#, "#['97, 97]", "AAA"),
        (r#""97""#, "'97", "WWW"),
        (r#""a""#, "97", "WWW"),
        (r#"["<f>"]"#, "[<f>]", "WWW"),
        ("[1, true]", "[true, true]", "WWW"),
    ];
    for (expected, reply, verdicts) in table {
        let verdict = |mode| match returned_values(expected.as_bytes(), reply.as_bytes(), &by(mode))
        {
            Some(difference) if difference.diff.is_empty() => "?",
            Some(_) => "W",
            None => "A",
        };
        let modes = [Mode::Lines, Mode::Unordered, Mode::UnorderedDeep];
        assert_eq!(modes.map(verdict).concat(), verdicts, "{expected} {reply}");
    }
    let rounded = Comparison { tolerance: Some(Tolerance::both(0.1)), ..by(Mode::Lines) };
    assert!(returned_values(b"[0.5, 0.6]", b"#[0.6, 0.45]", &rounded).is_none());
    assert!(returned_values(b"[0.5, 0.6]", b"#[0.45, 0.45]", &rounded).is_some());
    assert!(printed_values(b"null", b"none", &rounded).is_some());
    for rule in [by(Mode::Unordered), by(Mode::UnorderedDeep)] {
        assert!(results_of_calls(b"[null, [1, 2]]", b"[null, [2, 1]]", &rule).is_none());
        assert!(results_of_calls(b"[null, 1, 2]", b"[null, 2, 1]", &rule).is_some());
    }
}

#[test]
fn a_reply_is_stored_as_plain_json_or_not_at_all() {
    let plain = plain_value(br#"{"b": #[10, 9], "a": [none, '97, NaN]}"#);
    assert_eq!(plain.unwrap(), r#"{"b": [9, 10], "a": [[], 97, NaN]}"#);
    for reply in ["[<Map<K, V>>, 1]", "[undefined]", "nonesuch", "'x", "#["] {
        assert_eq!(plain_value(reply.as_bytes()), None, "{reply}");
    }
    let difference = returned_values(b"[1, 2]", b"[<Map<K, V>>, 2]", &by(Mode::Lines)).unwrap();
    assert_eq!(difference.message, "at [0]: expected 1, got <Map<K, V>>");
}

#[test]
fn patterns_match_as_backtracking_would_and_a_mismatch_shows_a_change() {
    fn glob<T>(pattern: &[T], text: &[T], any: &T, fits: &impl Fn(&T, &T) -> bool) -> bool
    where
        T: PartialEq,
    {
        match pattern.split_first() {
            None => text.is_empty(),
            Some((first, rest)) if first == any => {
                (0..=text.len()).any(|skip| glob(rest, &text[skip..], any, fits))
            }
            Some((first, rest)) => {
                !text.is_empty() && fits(first, &text[0]) && glob(rest, &text[1..], any, fits)
            }
        }
    }
    let mut rng = Rng::with_seed(3);
    let mut accepted = 0;
    for _ in 0..5_000 {
        let mut lines = |choices: &[&'static str]| -> Vec<&str> {
            (0..rng.usize(..6)).map(|_| choices[rng.usize(..choices.len())]).collect()
        };
        let pattern = lines(&["...", "...", "a", "ab", "*", "a*", "*b", "a*a", "*a*b*"]);
        let actual = lines(&["a", "a", "b", "ab", "aba"]);
        let fits = |e: &&str, a: &&str| glob(e.as_bytes(), a.as_bytes(), &b'*', &u8::eq);
        let is_right = glob(&pattern, &actual, &"...", &fits);
        let (pattern, actual) = (pattern.join("\n").replace('*', "[..]"), actual.join("\n"));
        let difference = outputs(pattern.as_bytes(), actual.as_bytes(), &by(Mode::Pattern));
        assert_eq!(difference.is_none(), is_right, "{pattern:?} {actual:?}");
        let shows_change = |rows: Vec<Row>| rows.iter().any(|row| matches!(row, Row::Differs(..)));
        assert!(difference.is_none_or(|found| shows_change(found.diff)), "{pattern:?} {actual:?}");
        accepted += usize::from(is_right);
    }
    assert!(accepted > 300);
}

#[test]
fn fcmp_passes_over_blank_lines_at_the_end_only() {
    let rule = Comparison { contest_rules: true, ..by(Mode::StrictLines) };
    let table = [
        ("a b\n\n \n", true),
        ("a b", true),
        ("a b\r\n\r\n", true),
        ("a b \n", false),
        ("\na b\n", false),
    ];
    for (actual, is_right) in table {
        assert_eq!(outputs(b"a b\n", actual.as_bytes(), &rule).is_none(), is_right, "{actual:?}");
    }
}

#[test]
fn any_order_is_accepted_just_when_some_order_is() {
    fn can_pair(wanted: &[f64], got: &[f64]) -> bool {
        let Some((first, rest)) = wanted.split_first() else { return true };
        (0..got.len()).any(|at| {
            (first - got[at]).abs() <= 1.0 && can_pair(rest, &[&got[..at], &got[at + 1..]].concat())
        })
    }
    let mut rng = Rng::with_seed(5);
    for _ in 0..2_000 {
        let length = rng.usize(..7);
        let mut numbers = || Vec::from_iter((0..length).map(|_| f64::from(rng.u8(..5))));
        let (wanted, got) = (numbers(), numbers());
        // Ranks only guide the search, so misleading ones must not change its answer.
        let mut keys = || {
            Vec::from_iter(
                (0..length).map(|_| super::pairing::Key { group: 0, rank: f64::from(rng.u8(..3)) }),
            )
        };
        let partners = super::pairing::pair(
            &keys(),
            &keys(),
            |e, a| (wanted[e] - got[a]).abs() <= 1.0,
            |one, other| wanted[one] == wanted[other],
        );
        assert_eq!(
            partners.iter().all(Option::is_some),
            can_pair(&wanted, &got),
            "{wanted:?} {got:?}"
        );
    }
}

/// The two sides of the first changed row, with each marked part in `«»`.
fn marked(expected: &str, actual: &str, rule: &Comparison) -> [String; 2] {
    let diff = outputs(expected.as_bytes(), actual.as_bytes(), rule).unwrap().diff;
    let Some(Row::Differs(Some(wanted), Some(got))) = diff.first() else { panic!("{diff:?}") };
    [wanted, got].map(|line| {
        let draw =
            |(part, is_marked)| if is_marked { format!("«{part}»") } else { String::from(part) };
        line.marked_parts().map(draw).collect()
    })
}

#[test]
fn whole_tokens_are_marked() {
    let row = "#.".repeat(5);
    let long = "ab".repeat(25);
    let table = [
        ["2 5 7 «12»", "«12» 2 «23» 5 «63» 7 «76»"],
        ["[1, «-20», 3.5]", "[1, «20», 3.5]"],
        ["«3.14159» «1e-5»", "«3.14158» «1e-6»"],
        ["a «naïve» one", "a «naive» one"],
        ["0 1 «0» 1 0 1", "0 1 «1» 1 0 1"],
        ["1 2 3 4", "1 2 «9» 3 4"],
        ["a«·»b", "a«··»b"],
        ["[1,2]", "[1,«·»2]"],
        ["漢«字»漢", "漢«漢»漢"],
        [&format!("{row}«#»{row}"), &format!("{row}«.»{row}")],
        [&format!("{long}«c»d"), &format!("{long}«x»d")],
    ];
    for sides in table {
        let [expected, actual] = sides.map(|side| side.replace(['«', '»'], "").replace('·', " "));
        assert_eq!(marked(&expected, &actual, &by(Mode::Lines)), sides);
    }
    let rounded = Comparison { tolerance: Some(Tolerance::both(0.1)), ..by(Mode::Lines) };
    assert_eq!(marked("1.0 2.0 3.0", "1.01  2.5 3", &rounded), ["1.0 «2.0» 3.0", "1.01  «2.5» 3"]);
    assert_eq!(marked("1.0 3.0", "1.01 2 3", &rounded), ["1.0 3.0", "1.01 «2» 3"]);
}

#[test]
fn every_edit_of_a_long_line_is_marked_and_nothing_else() {
    let mut rng = Rng::with_seed(13);
    for round in 0..200 {
        let (mut expected, mut actual) = (Vec::new(), Vec::new());
        let mut edits = [Vec::new(), Vec::new()];
        for _ in 0..rng.usize(1..20) {
            let (old, new) = (rng.u32(100_000..200_000), rng.u32(200_000..300_000));
            let kind = rng.u8(..3);
            if kind != 0 {
                expected.push(old.to_string());
                edits[0].push(old.to_string());
            }
            if kind != 1 {
                actual.push(new.to_string());
                edits[1].push(new.to_string());
            }
            for _ in 0..rng.usize(5..200) {
                actual.push(expected.len().to_string());
                expected.push(expected.len().to_string());
            }
        }
        let rule = by([Mode::Lines, Mode::Tokens][round % 2]);
        let sides = marked(&expected.join(" "), &actual.join(" "), &rule);
        for (side, edits) in sides.iter().zip(edits) {
            let marks: Vec<&str> = side.split(['«', '»']).skip(1).step_by(2).collect();
            assert_eq!(marks, edits, "{sides:?}");
        }
    }
}

#[test]
fn a_wholly_wrong_line_stays_short_and_says_that_there_is_more() {
    for [expected, actual] in [["1 ", "2 "], ["1 0 0 ", "2 0 0 "], ["a", "b"]] {
        let sides = marked(&expected.repeat(100_000), &actual.repeat(100_000), &by(Mode::Lines));
        assert!(
            sides[1].len() < 3_000 && sides[1].ends_with("(and more differences)"),
            "{sides:?}"
        );
    }
}
