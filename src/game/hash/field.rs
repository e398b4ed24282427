//! The BN254 scalar field, and its elements as location ids.

pub use ark_bn254::Fr;

use ark_ff::{Field, PrimeField};
use num_bigint::BigUint;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{fmt, str::FromStr};

/// The field's prime, p.
pub fn modulus() -> BigUint {
    Fr::MODULUS.into()
}

pub fn fifth_power(x: Fr) -> Fr {
    x.square().square() * x
}

/// A coordinate's hash, which the game uses as the planet's id. Prints as 64 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocationId(pub(crate) [u8; 32]);

impl LocationId {
    /// The big-endian bytes, from which the game reads a planet's level, type and bonuses.
    pub fn bytes(&self) -> &[u8; 32] {
        &self.0
    }

    /// The 24-bit number that starts at byte `first`.
    pub(crate) fn three_bytes(&self, first: usize) -> u32 {
        u32::from_be_bytes([0, self.0[first], self.0[first + 1], self.0[first + 2]])
    }

    /// Returns floor(p / rarity). A planet exists where the id is below this bound.
    pub(crate) fn rarity_bound(rarity: u64) -> Self {
        Self::from_number(&(modulus() / rarity)).expect("p fits 256 bits")
    }

    pub(crate) fn from_number(number: &BigUint) -> Option<Self> {
        let digits = number.to_bytes_be();
        let mut bytes = [0; 32];
        bytes[32_usize.checked_sub(digits.len())?..].copy_from_slice(&digits);
        Some(Self(bytes))
    }

    pub(crate) fn to_number(self) -> BigUint {
        BigUint::from_bytes_be(&self.0)
    }
}

impl From<Fr> for LocationId {
    fn from(element: Fr) -> Self {
        let mut bytes = [0; 32];
        for (chunk, word) in bytes.rchunks_mut(8).zip(element.into_bigint().0) {
            chunk.copy_from_slice(&word.to_be_bytes());
        }
        Self(bytes)
    }
}

impl fmt::Display for LocationId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut digits = [0; 64];
        hex::encode_to_slice(self.0, &mut digits).map_err(|_| fmt::Error)?;
        f.write_str(str::from_utf8(&digits).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for LocationId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Reads 64 hex digits, or up to 64 after `0x`.
impl FromStr for LocationId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let digits = match text.strip_prefix("0x") {
            Some(digits) if !digits.is_empty() => &format!("{digits:0>64}"),
            _ => text,
        };
        hex::FromHex::from_hex(digits).map(Self).map_err(|_| "expected a planet's id: 64 hex digits".into())
    }
}

impl Serialize for LocationId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for LocationId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_rarity_bound() {
        let text = "0000c19139cb84c680a6e14116da06056174a0cfa121e6e5c2450f87d64fc000";
        assert_eq!(LocationId::rarity_bound(16384).to_string(), text);
        assert_eq!(text.parse(), Ok(LocationId::rarity_bound(16384)));
        assert_eq!(format!("0x{}", &text[4..]).parse(), Ok(LocationId::rarity_bound(16384)));
        for bad in [&text[1..], &format!("0x0{text}"), "0x", "0xg", "0xé"] {
            assert!(bad.parse::<LocationId>().is_err(), "{bad}");
        }
    }
}
