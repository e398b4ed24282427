//! Formats numbers, times and values for people to read, and reads the numbers that people type.

mod user_input;

pub use user_input::{
    is_ambiguous_number, replace_look_alikes, whole_number, with_ascii_punctuation,
    without_thousands_separators,
};

use serde_json::Value;

/// A number with commas between its thousands.
pub fn grouped(number: impl Into<i128>) -> String {
    let number = number.into();
    let digits = number.unsigned_abs().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{}{}", if number < 0 { "-" } else { "" }, groups.join(","))
}

/// "1 planet", or "2,000 planets".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Sorted numbers, with each run of consecutive numbers shortened, such as `2 to 4, 7`.
pub fn number_ranges(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(", ")
}

/// Formats a share from 0 to 1 as a percentage. The result is 0% or 100% only if the share is exactly 0 or 1.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        percent if percent > 0.0 && percent < 0.01 => "<0.01%".into(),
        percent if percent > 99.9 && percent < 100.0 => ">99.9%".into(),
        percent if percent > 0.0 && percent < 1.0 => format!("{percent:.2}%"),
        percent => format!("{percent:.1}%"),
    }
}

/// A rate of hashing, such as `1.45 M/s`.
pub fn rate(hashes_a_second: f64) -> String {
    match hashes_a_second {
        1e9.. => format!("{:.2} G/s", hashes_a_second / 1e9),
        1e6.. => format!("{:.2} M/s", hashes_a_second / 1e6),
        _ => format!("{:.0} k/s", hashes_a_second / 1e3),
    }
}

/// A length of time, in its one or two largest units.
pub fn span(seconds: f64) -> String {
    match seconds as u64 {
        ..60 => format!("{seconds:.0} s"),
        seconds @ ..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds @ ..172_800 => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
        seconds @ ..63_000_000 => format!("{} days", seconds / 86_400),
        seconds => format!("{} years", grouped(seconds / 31_557_600)),
    }
}

/// Formats a time in the game as a user would type it: `45s`, `12m`, `2h` or `1h05m`. Minutes are rounded up.
pub fn hours_and_minutes(seconds: u64) -> String {
    match seconds.div_ceil(60) {
        _ if seconds < 60 => format!("{seconds}s"),
        minutes @ ..60 => format!("{minutes}m"),
        minutes if minutes % 60 == 0 => format!("{}h", minutes / 60),
        minutes => format!("{}h{:02}m", minutes / 60, minutes % 60),
    }
}

/// A value's JSON for use in a message, cut after 60 characters.
pub fn excerpt(value: &Value) -> String {
    let text = value.to_string();
    match (text.char_indices().nth(60), value) {
        (None, _) => text,
        (Some((end, _)), Value::Array(items)) => format!("{}... ({} items)", &text[..end], items.len()),
        (Some((end, _)), _) => format!("{}...", &text[..end]),
    }
}
