//! Reading coordinates from text.

use super::{Coord, OUT_OF_PLANE};
use crate::text::{whole_number, with_ascii_punctuation};
use serde::Deserialize;
use std::str::FromStr;

/// Reads `X,Y`, `(X, Y)` as the game shows it, or `{x: X, y: Y}` as a browser's console shows it.
impl FromStr for Coord {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let [x, y] = labelled_pair(text).map_or_else(|| parse_numbers(text, "X,Y"), Ok)?;
        Self::checked(x, y).ok_or_else(|| OUT_OF_PLANE.into())
    }
}

/// Reads `{x: 1, y: 2}`, with or without its braces.
fn labelled_pair(text: &str) -> Option<[i64; 2]> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Pair {
        x: f64,
        y: f64,
    }
    let text = with_ascii_punctuation(text).to_ascii_lowercase().replace('=', ":");
    // Firefox prints "Object" before the braces.
    let fields = text.trim().trim_start_matches("object").trim_matches(['{', '}', '(', ')', ' ']);
    let Pair { x, y } = json5::from_str(&format!("{{{fields}}}")).ok()?;
    (x.fract() == 0.0 && y.fract() == 0.0).then_some([x as i64, y as i64])
}

/// Reads `N` whole numbers that are separated by commas, with or without brackets. `form` shows the expected
/// input in an error message, for example `X,Y`.
pub fn parse_numbers<const N: usize>(text: &str, form: &str) -> Result<[i64; N], String> {
    let malformed = || format!("expected {form}, in whole numbers");
    let bare = with_ascii_punctuation(text).replace(" to ", ", ").replace(['(', ')', '[', ']'], " ");
    let mut parts: Vec<_> = bare.split(',').map(str::trim).collect();
    if parts.len() != N {
        // In "1,200, -3,400", only a comma with a space after it ends a number.
        parts = bare.split(", ").map(str::trim).collect();
    }
    // Refuse text such as "1,000", where the comma is more likely a thousands separator than the end of a
    // number.
    if parts.iter().skip(1).any(|part| part.len() == 3 && part.starts_with('0')) {
        return Err(format!("{}, with no commas between thousands", malformed()));
    }
    let number = |part: &str| {
        let number = whole_number(part).filter(|_| !part.contains(' ')).ok_or_else(malformed)?;
        i64::try_from(number).map_err(|_| OUT_OF_PLANE.to_owned())
    };
    let numbers: Vec<i64> = parts.into_iter().map(number).collect::<Result<_, _>>()?;
    numbers.try_into().map_err(|_| malformed())
}
