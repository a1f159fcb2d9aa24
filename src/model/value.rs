//! The arguments and results of functions: JSON, plus the values that JSON cannot write.
//!
//! JSON libraries round long numbers and refuse `NaN`, so only strings are left to `serde_json`.

use std::borrow::Cow;
use std::fmt;

pub const DEEPEST: usize = 128;
const WORDS: [&str; 7] = ["null", "true", "false", "NaN", "Infinity", "-Infinity", "undefined"];

#[derive(Debug, Clone, PartialEq)]
pub enum Value<'a> {
    /// `null`, `true`, `false`, `NaN`, `Infinity`, `-Infinity` or `undefined`.
    Word(&'a str),
    /// As written, so that integers of any size stay exact.
    Number(&'a str),
    Text(Cow<'a, str>),
    List(Vec<Value<'a>>),
    Map(Vec<(Cow<'a, str>, Value<'a>)>),
}

impl<'a> Value<'a> {
    /// Exactly one value, with nothing but whitespace around it.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let mut reader = Reader(std::str::from_utf8(bytes).ok()?);
        let value = reader.value(DEEPEST)?;
        reader.0.trim_ascii().is_empty().then_some(value)
    }
}

struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn take(&mut self, sign: char) -> bool {
        self.0 = self.0.trim_ascii_start();
        self.0.strip_prefix(sign).map(|rest| self.0 = rest).is_some()
    }

    fn value(&mut self, depth: usize) -> Option<Value<'a>> {
        if self.take('[') {
            return self.items(']', |this| this.value(depth.checked_sub(1)?)).map(Value::List);
        }
        if self.take('{') {
            let entry = |this: &mut Self| {
                let key = this.string().filter(|_| this.take(':'))?;
                Some((key, this.value(depth.checked_sub(1)?)?))
            };
            return self.items('}', entry).map(Value::Map);
        }
        if self.0.starts_with('"') {
            return self.string().map(Value::Text);
        }
        let in_token = |b: &u8| b.is_ascii_alphanumeric() || b"+-.".contains(b);
        let (token, rest) = self.0.split_at(self.0.bytes().take_while(in_token).count());
        self.0 = rest;
        if WORDS.contains(&token) {
            return Some(Value::Word(token));
        }
        serde_json::from_str::<serde::de::IgnoredAny>(token).ok().map(|_| Value::Number(token))
    }

    fn items<T>(&mut self, end: char, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(end) {
            if !items.is_empty() && !self.take(',') {
                return None;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn string(&mut self) -> Option<Cow<'a, str>> {
        #[derive(serde::Deserialize)]
        struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);
        let mut stream = serde_json::Deserializer::from_str(self.0).into_iter::<Borrowed>();
        let text = stream.next()?.ok()?;
        self.0 = &self.0[stream.byte_offset()..];
        Some(text.0)
    }
}

pub fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let comma = |at: usize| if at == 0 { "" } else { ", " };
        match self {
            Self::Word(token) | Self::Number(token) => f.write_str(token),
            Self::Text(text) => f.write_str(&json_string(text)),
            Self::List(items) => {
                f.write_str("[")?;
                for (at, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(at))?;
                }
                f.write_str("]")
            }
            Self::Map(entries) => {
                f.write_str("{")?;
                for (at, (key, value)) in entries.iter().enumerate() {
                    write!(f, "{}{}: {value}", comma(at), json_string(key))?;
                }
                f.write_str("}")
            }
        }
    }
}
