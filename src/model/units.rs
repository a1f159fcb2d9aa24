//! Durations and sizes, as people write and read them.

use std::time::Duration;

use crate::text::BadValue;

pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;
const LONGEST: Duration = Duration::from_secs(7 * 24 * 3600);

/// `2`, `1.5s`, `500ms` or `1s 500ms`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, BadValue> {
    let plain = text.trim().to_ascii_lowercase();
    let duration = match plain.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&plain).ok(),
    };
    duration.filter(|time| !time.is_zero() && *time <= LONGEST).ok_or_else(|| {
        BadValue::of(
            text,
            "is not a time above zero and within a week; write it like 2s, 1.5 or 500ms",
        )
    })
}

/// `256`, `256MB` or `1GiB`. A bare number is MiB, and every unit is binary, as on judges.
pub fn parse_size(text: &str) -> Result<u64, BadValue> {
    let plain = text.trim().to_ascii_lowercase();
    let number = plain.trim_end_matches(char::is_alphabetic);
    let unit = match &plain[number.len()..] {
        "b" => 1,
        "k" | "kb" | "kib" => 1 << 10,
        "" | "m" | "mb" | "mib" => MIB,
        "g" | "gb" | "gib" => GIB,
        _ => 0,
    };
    let bytes = number.trim().parse::<f64>().map_or(0.0, |number| number * unit as f64);
    if (1.0..1e15).contains(&bytes) {
        return Ok(bytes as u64);
    }
    Err(BadValue::of(text, "is not a size above zero; write it like 256MiB, 1GiB or 512"))
}

/// With a higher code, a shell reports a command that did not start, or that a signal killed.
pub const HIGHEST_OWN_EXIT_CODE: i32 = 125;

pub fn parse_exit_code(text: &str) -> Result<i32, BadValue> {
    let wrong = |_| BadValue::of(text, "is no exit code; write one from 0 to 255");
    text.trim().parse::<u8>().map(i32::from).map_err(wrong)
}

pub fn parse_switch(text: &str) -> Result<bool, BadValue> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Ok(true),
        "false" | "no" | "off" => Ok(false),
        _ => Err(BadValue::of(text, "is not a switch; write true or false")),
    }
}

/// To the microsecond, which keeps records short.
pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

pub fn show_time(milliseconds: f64) -> String {
    match milliseconds {
        ms if ms >= 1000.0 => format!("{} s", trimmed(ms / 1000.0, 2)),
        ms if ms >= 10.0 => format!("{ms:.0} ms"),
        ms if ms >= 0.1 => format!("{} ms", trimmed(ms, 1)),
        _ => "<0.1 ms".into(),
    }
}

pub fn show_size(bytes: u64) -> String {
    let units = [(GIB, "GiB"), (MIB, "MiB"), (1 << 10, "KiB")];
    let (unit, name) = units.into_iter().find(|(unit, _)| bytes >= *unit).unwrap_or((1, "bytes"));
    format!("{} {name}", trimmed(bytes as f64 / unit as f64, 1))
}

fn trimmed(number: f64, decimals: usize) -> String {
    format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_read_as_on_judges() {
        assert_eq!(parse_duration("1.5"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_duration("1.5s"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_duration("1s 500ms"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_size("256"), Ok(256 * MIB));
        assert_eq!(parse_size("256 MB"), Ok(256 * MIB));
        for bad in ["", "0", "-1", "nan", "inf", "1e400", "soon"] {
            assert!(parse_duration(bad).is_err() && parse_size(bad).is_err(), "{bad}");
        }
    }
}
