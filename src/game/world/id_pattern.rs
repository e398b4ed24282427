//! A planet's id, whole or shortened as tables print it.

use crate::{game::hash::LocationId, text::with_ascii_punctuation};
use num_bigint::BigUint;
use std::{fmt, str::FromStr};

/// How many digits a shortened id keeps at its start and at its end.
const KEPT_DIGITS: (usize, usize) = (10, 4);
/// A pattern needs at least this many digits. A shorter pattern would too often match a planet by chance.
const LEAST_DIGITS: usize = 12;
/// Even the rarest planets have longer ids than this in decimal, so a shorter number is a mistake.
const LEAST_DECIMAL_DIGITS: usize = 50;

/// A planet's id, whole or shortened like `0000416de3..a7de`. Make one by parsing text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdPattern {
    start: String,
    end: String,
}

impl IdPattern {
    /// The form in which tables print `id`.
    pub fn shortened(id: LocationId) -> Self {
        let digits = id.to_string();
        Self { start: digits[..KEPT_DIGITS.0].into(), end: digits[digits.len() - KEPT_DIGITS.1..].into() }
    }

    /// Whether `id` has the digits of this pattern.
    pub fn matches(&self, id: LocationId) -> bool {
        let digits = id.to_string();
        digits.starts_with(&self.start) && digits.ends_with(&self.end)
    }
}

impl fmt::Display for IdPattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.start.len() == 64 {
            f.write_str(&self.start)
        } else {
            write!(f, "{}..{}", self.start, self.end)
        }
    }
}

/// Reads a whole id in hex or in decimal, or its first and last digits with dots between them.
impl FromStr for IdPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = with_ascii_punctuation(text)
            .trim()
            .trim_matches(['"', '\''])
            .to_ascii_lowercase()
            .replace('…', "..");
        let from_decimal = || {
            LocationId::from_number(&BigUint::from_str(&text).ok()?)
                .filter(|_| text.len() >= LEAST_DECIMAL_DIGITS)
        };
        if let Some(id) = text.parse::<LocationId>().ok().or_else(from_decimal) {
            return Ok(Self { start: id.to_string(), end: String::new() });
        }
        let parts = text
            .trim_start_matches("0x")
            .split_once("..")
            .map(|(start, end)| (start, end.trim_start_matches('.')));
        let is_enough = |(start, end): &(&str, &str)| {
            let is_hex = start.chars().chain(end.chars()).all(|digit| digit.is_ascii_hexdigit());
            is_hex && (LEAST_DIGITS..=64).contains(&(start.len() + end.len()))
        };
        let (start, end) = parts
            .filter(is_enough)
            .ok_or("expected a planet's id: 64 hex digits, or shortened like 0000416de3..a7de")?;
        Ok(Self { start: start.into(), end: end.into() })
    }
}
