//! Times and sizes, as people type them and as they read them.

use std::time::Duration;

pub const KB: u64 = 1 << 10;
pub const MB: u64 = 1 << 20;
pub const GB: u64 = 1 << 30;

const LONGEST_SECONDS: f64 = 30.0 * 24.0 * 3600.0;
const LARGEST_BYTES: u64 = 1024 * GB;

/// Reads "2s", "500ms", "1.5", "10m" or "1h". A bare number is seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let bad = || format!("`{text}` is not a time; write it like 2s, 500ms or 10m");
    let (number, unit) = split_unit(text).ok_or_else(bad)?;
    let seconds = match unit.as_str() {
        "ms" => number / 1000.0,
        "" | "s" | "sec" | "second" | "seconds" => number,
        "m" | "min" => number * 60.0,
        "h" => number * 3600.0,
        _ => return Err(bad()),
    };
    if !(0.001..=LONGEST_SECONDS).contains(&seconds) {
        return Err(format!("`{text}` is out of range; use 1ms to 720h"));
    }
    Ok(Duration::from_secs_f64(seconds))
}

/// Reads "256M", "1G" or "512 MB". Units are powers of 1024, and a bare number is megabytes.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let bad = || format!("`{text}` is not a size; write it like 256M or 1G");
    let (number, unit) = split_unit(text).ok_or_else(bad)?;
    let unit = match unit.as_str() {
        "k" | "kb" | "kib" => KB,
        "" | "m" | "mb" | "mib" | "megabytes" => MB,
        "g" | "gb" | "gib" => GB,
        _ => return Err(bad()),
    };
    let bytes = (number * unit as f64) as u64;
    if !(MB..=LARGEST_BYTES).contains(&bytes) {
        return Err(format!("`{text}` is out of range; use 1M to 1024G"));
    }
    Ok(bytes)
}

fn split_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    Some((number.trim().parse().ok()?, unit.to_lowercase()))
}

/// A measured time, in at most five characters up to 1,000 seconds.
pub fn show_ms(ms: f64) -> String {
    match ms {
        ..9.95 => format!("{ms:.1}ms"),
        ..999.5 => format!("{ms:.0}ms"),
        ..9995.0 => format!("{:.2}s", ms / 1000.0),
        ..99950.0 => format!("{:.1}s", ms / 1000.0),
        _ => format!("{:.0}s", ms / 1000.0),
    }
}

/// A limit, in a form that `parse_time` reads back.
pub fn show_limit(limit: Duration) -> String {
    format!("{}s", limit.as_micros() as f64 / 1e6)
}

pub fn show_size(bytes: u64) -> String {
    let (unit, name) = match bytes {
        0..KB => return format!("{bytes} B"),
        KB..MB => (KB, "KB"),
        MB..GB => (MB, "MB"),
        _ => (GB, "GB"),
    };
    let decimals = usize::from(bytes < 10 * unit && !bytes.is_multiple_of(unit));
    format!("{:.decimals$} {name}", bytes as f64 / unit as f64)
}

/// To three places at most.
pub fn show_points(points: f64) -> String {
    // Adding zero turns a negative zero positive.
    ((points * 1000.0).round() / 1000.0 + 0.0).to_string()
}

/// Milliseconds, to the microsecond.
pub fn to_ms(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

pub fn show_kb(kb: u64) -> String {
    show_size(kb.saturating_mul(KB))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn reads_the_usual_spellings() {
        assert_eq!(parse_time("500ms"), Ok(Duration::from_millis(500)));
        assert_eq!(parse_time("1.5"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_time("2 seconds"), Ok(Duration::from_secs(2)));
        assert_eq!(parse_size("256 MB"), Ok(256 * MB));
        assert_eq!(parse_size("1.5g"), Ok(1536 * MB));
    }

    #[test]
    fn refuses_what_is_not_a_limit() {
        for text in ["", "0", "-1s", "nan", "inf", "1e99", "2 parsecs"] {
            assert!(parse_time(text).is_err(), "{text}");
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn a_shown_limit_reads_back(ms in 1u64..100_000_000) {
            let limit = Duration::from_millis(ms);
            prop_assert_eq!(parse_time(&show_limit(limit)), Ok(limit));
        }
    }
}
