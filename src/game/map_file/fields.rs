//! Reading the few fields that a chunk or a planet has. Everything else is passed over without being stored, because
//! a JSON value can take 75 times as much memory as its text.

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use std::fmt;

#[rustfmt::skip]
const NAMES: [&str; 13] = [
    "chunkFootprint", "bottomLeft", "sideLength", "s", "coords", "x", "y", "hash", "h", "perlin", "p", "biomebase", "b",
];
/// No known field lies deeper than this.
const KEPT_DEPTH: usize = 3;
/// Parsers recurse, so a deeper value could overflow the stack.
const MAX_DEPTH: usize = 32;

/// Reads one value. Of an object it keeps only the known fields, and of a list it keeps nothing.
#[derive(Clone, Copy, Default)]
pub struct KnownFields {
    depth: usize,
    is_discarded: bool,
}

impl KnownFields {
    /// Reads the value of the field `name`, and adds it to `object` if the field is a known one.
    pub fn read_field<'de, A: MapAccess<'de>>(
        self,
        name: String,
        entries: &mut A,
        object: &mut Map<String, Value>,
    ) -> Result<(), A::Error> {
        let is_discarded = self.is_discarded || self.depth >= KEPT_DEPTH || !NAMES.contains(&name.as_str());
        let value = entries.next_value_seed(Self { depth: self.depth + 1, is_discarded })?;
        if is_discarded {
            return Ok(());
        }
        if object.get(&name).is_some_and(|earlier| *earlier != value) {
            return Err(de::Error::custom(format!("{name} is given twice, with different values")));
        }
        object.insert(name, value);
        Ok(())
    }
}

/// A document that is read only to check its syntax and its depth.
pub struct WellFormed;

impl<'de> Deserialize<'de> for WellFormed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        KnownFields { depth: 0, is_discarded: true }.deserialize(deserializer).map(|_| Self)
    }
}

impl<'de> DeserializeSeed<'de> for KnownFields {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        if self.depth > MAX_DEPTH {
            return Err(de::Error::custom(format!(
                "it is nested more than {MAX_DEPTH} deep, which no map is"
            )));
        }
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for KnownFields {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i128<E>(self, value: i128) -> Result<Value, E> {
        Ok(value.to_string().into())
    }

    fn visit_u128<E>(self, value: u128) -> Result<Value, E> {
        Ok(value.to_string().into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(if self.is_discarded { Value::Null } else { value.into() })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let item = Self { depth: self.depth + 1, is_discarded: true };
        while items.next_element_seed(item)?.is_some() {}
        Ok(Value::Null)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some(name) = entries.next_key()? {
            self.read_field(name, &mut entries, &mut object)?;
        }
        Ok(object.into())
    }
}
