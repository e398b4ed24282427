//! Numbers and flags, as people and programs write them.

use crate::{
    game::hash::{LocationId, modulus},
    text::{is_ambiguous_number, without_thousands_separators},
};
use num_bigint::{BigInt, BigUint};
use serde_json::Value;

pub fn flag(value: &Value) -> Option<bool> {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_ascii_lowercase());
    match text.as_str() {
        "true" | "1" | "yes" => Some(true),
        "false" | "0" | "no" => Some(false),
        _ => None,
    }
}

/// A whole number that fits 64 bits.
pub fn small_integer(value: &Value) -> Option<i64> {
    integer(value)?.try_into().ok()
}

/// Reads a whole number. It may be written plainly, as `16384.0`, as text with thousands separators, in hex,
/// as JavaScript's `16384n`, or as the object that the ethers library uses for a big number.
pub fn integer(value: &Value) -> Option<BigInt> {
    let whole = |number: f64| {
        (number.fract() == 0.0 && number.abs() < 2_f64.powi(53)).then(|| BigInt::from(number as i64))
    };
    let text = match value {
        Value::Number(number) => {
            return number.as_i128().map(BigInt::from).or_else(|| whole(number.as_f64()?));
        }
        Value::Object(object) => return integer(object.get("hex").or(object.get("_hex"))?),
        Value::String(text) if text.len() < 200 => text.trim().trim_end_matches('n'),
        _ => return None,
    };
    if let Some(digits) = text.strip_prefix("0x") {
        return BigInt::parse_bytes(digits.as_bytes(), 16);
    }
    let digits = without_thousands_separators(text)?;
    digits.parse().ok().or_else(|| whole(digits.parse().ok()?))
}

pub fn decimal(value: &Value) -> Option<f64> {
    let from_text = || value.as_str()?.trim().parse().ok();
    value.as_f64().or_else(from_text).or_else(|| Some(small_integer(value)? as f64))
}

/// Reads a number that may have a fraction. Text such as `74.321` is refused, because its point could be a
/// thousands separator.
pub fn unambiguous_decimal(value: &Value) -> Option<f64> {
    let number = decimal(value).filter(|number| number.is_finite())?;
    let could_be_thousands =
        number < 1000.0 && value.as_str().is_some_and(|text| is_ambiguous_number(text.trim()));
    (!could_be_thousands).then_some(number)
}

/// A planet's id, in decimal or in hex.
pub fn location_id(value: &Value) -> Option<LocationId> {
    let from_hex = value.as_str().and_then(|text| text.parse().ok());
    from_hex.or_else(|| LocationId::from_number(&BigUint::try_from(integer(value)?).ok()?))
}

/// Arena writes a negative coordinate as its residue modulo p. If `value` is such a residue, this returns the
/// coordinate.
pub fn negative_residue(value: &Value) -> Option<i32> {
    let difference = integer(value)? - BigInt::from(modulus());
    i32::try_from(difference).ok().filter(|&coordinate| coordinate < 0)
}
