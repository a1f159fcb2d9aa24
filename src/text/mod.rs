//! Users' bytes as text that is safe to show anywhere. Messages and reports pass what users wrote
//! through it, so that no control character reaches a terminal.

mod bad_value;
pub mod names;
pub mod order;

use std::borrow::Cow;
use std::fmt::Write;

pub use bad_value::BadValue;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Characters that a reader cannot see, or that a terminal or an XML parser would act on.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{feff}')
        || matches!(c, '\u{fdd0}'..='\u{fdef}' | '\u{fff9}'..='\u{fffb}')
        || matches!(c, '\u{e0000}'..='\u{e007f}')
        || c as u32 & 0xfffe == 0xfffe
}

fn draw(c: char, out: &mut String) {
    match c {
        '\0' => out.push_str("<NUL>"),
        '\t' => out.push('→'),
        '\n' => out.push('⏎'),
        '\r' => out.push_str("<CR>"),
        '\x1b' => out.push_str("<ESC>"),
        '\u{a0}' => out.push_str("<NBSP>"),
        '\u{feff}' => out.push_str("<BOM>"),
        c if is_invisible(c) => _ = write!(out, "<U+{:04X}>", c as u32),
        c => out.push(c),
    }
}

/// One line with every invisible character drawn. Drawing twice changes nothing more.
pub fn visible(text: &str) -> Cow<'_, str> {
    let plain = text.bytes().all(|b| (b' '..=b'~').contains(&b)) || !text.contains(is_invisible);
    if plain { text.into() } else { visible_bytes(text.as_bytes()).into() }
}

pub fn visible_bytes(bytes: &[u8]) -> String {
    let mut out = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            draw(c, &mut out);
        }
        for byte in chunk.invalid().iter() {
            _ = write!(out, "<0x{byte:02X}>");
        }
    }
    out
}

/// Splits into characters and stray bytes.
pub fn characters(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid();
        let whole = valid.char_indices().map(|(at, c)| &valid.as_bytes()[at..at + c.len_utf8()]);
        whole.chain(chunk.invalid().chunks(1))
    })
}

/// The start of the UTF-8 character that `at` falls in.
pub fn floor_boundary(bytes: &[u8], at: usize) -> usize {
    let at = at.min(bytes.len());
    let starts = |at: &usize| bytes.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
    (at.saturating_sub(3)..=at).rev().find(starts).unwrap_or(at)
}

pub fn width(text: &str) -> usize {
    text.width()
}

/// At most `columns` wide, with `…` where it was cut.
pub fn cut(text: &str, columns: usize) -> Cow<'_, str> {
    let mut used = 0;
    for (at, c) in text.char_indices() {
        used += c.width().unwrap_or(0);
        // The byte bound stops endless runs of zero-width marks.
        if used > columns || at > columns * 4 {
            let kept = text[..at].char_indices().rfind(|(_, c)| c.width() != Some(0));
            return format!("{}…", &text[..kept.map_or(0, |(last, _)| last)]).into();
        }
    }
    text.into()
}

/// The visible start of a line of any length.
pub fn preview(bytes: &[u8], columns: usize) -> String {
    let start = &bytes[..floor_boundary(bytes, columns * 4 + 8)];
    cut(&visible_bytes(start), columns).into_owned()
}

/// A short quotation for a message.
pub fn quoted(bytes: &[u8]) -> String {
    format!("`{}`", preview(bytes, 40))
}

pub fn padded(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

/// One word of a shell command, with no invisible character left raw.
pub fn shell_word(word: &str) -> String {
    let signs: &[u8] = if cfg!(windows) { b"_-./:=+\\" } else { b"_-./:=,+@%" };
    let plain = |b: u8| b.is_ascii_alphanumeric() || signs.contains(&b);
    if !word.is_empty() && word.bytes().all(plain) {
        return word.into();
    }
    // The one form that both cmd and PowerShell take.
    if cfg!(windows) {
        return format!("\"{}\"", visible(word).replace('"', "\"\""));
    }
    if !word.contains(is_invisible) {
        return format!("'{}'", word.replace('\'', r"'\''"));
    }
    let mut out = String::from("$'");
    for c in word.chars() {
        if is_invisible(c) || matches!(c, '\'' | '\\') {
            for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                _ = write!(out, "\\x{byte:02x}");
            }
        } else {
            out.push(c);
        }
    }
    out + "'"
}

pub fn shell_line<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    words.into_iter().map(|word| shell_word(word.as_ref())).collect::<Vec<_>>().join(" ")
}

/// One text in YAML, which may stand in a `[list]` or a `{mapping}`.
pub fn yaml_word(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "./_-".contains(c))
        && !names::is_among(&["true", "false", "null"], text);
    if is_plain {
        text.into()
    } else if text.contains(is_invisible) {
        serde_json::Value::from(text).to_string()
    } else {
        format!("'{}'", text.replace('\'', "''"))
    }
}

pub fn yaml_list<S: AsRef<str>>(items: &[S]) -> String {
    let words: Vec<String> = items.iter().map(|item| yaml_word(item.as_ref())).collect();
    format!("[{}]", words.join(", "))
}

/// For a setting that takes one text or a list of them.
pub fn yaml_value<S: AsRef<str>>(items: &[S]) -> String {
    match items {
        [only] => yaml_word(only.as_ref()),
        _ => yaml_list(items),
    }
}

/// For a setting that takes one number or a list of them.
pub fn yaml_numbers(numbers: impl IntoIterator<Item = i32>) -> String {
    let words = Vec::from_iter(numbers.into_iter().map(|number| number.to_string()));
    match &words[..] {
        [only] => only.clone(),
        _ => format!("[{}]", words.join(", ")),
    }
}

/// An I/O error without its "(os error 2)".
pub fn cause(error: &std::io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_lowercase()
}

/// "1 case", "2,500 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

pub fn grouped(number: usize) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_fall_between_characters() {
        assert_eq!(cut("漢字漢字", 8), "漢字漢字");
        assert_eq!(cut("漢字漢字", 7), "漢字…");
        assert_eq!(preview("é".repeat(500).as_bytes(), 4), "ééé…");
    }

    #[test]
    fn invisible_bytes_are_drawn() {
        assert_eq!(visible_bytes(b"1\0\xff\xc2\xa0\x1b[2J"), "1<NUL><0xFF><NBSP><ESC>[2J");
        assert_eq!(visible("\u{ffff}"), "<U+FFFF>");
    }
}
