//! Reading a JSON value whose depth is limited, so that no text can overflow the stack.

use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Map, Value};
use std::fmt;

const MAX_DEPTH: usize = 32;

pub const CUT_SHORT: &str = "it ends too early, as if it was not copied whole";

/// Reads JSON, or JavaScript's looser form of it.
pub fn parse_json5(text: &str) -> Result<Value, json5::Error> {
    struct Document(Value);

    impl<'de> Deserialize<'de> for Document {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Nested::default().deserialize(deserializer).map(Self)
        }
    }

    json5::from_str(text).map(|Document(value)| value).map_err(without_false_position)
}

/// For a cut text, and for our own refusals, the parser gives the place where the enclosing value starts.
fn without_false_position(error: json5::Error) -> json5::Error {
    use json5::ErrorCode::*;

    let message = error.to_string();
    match (error.code(), error.position()) {
        (
            Some(
                EofParsingArray
                | EofParsingBool
                | EofParsingComment
                | EofParsingEscapeSequence
                | EofParsingIdentifier
                | EofParsingNull
                | EofParsingNumber
                | EofParsingObject
                | EofParsingString
                | EofParsingValue,
            ),
            _,
        ) => json5::Error::custom(CUT_SHORT),
        (None, Some(position)) => json5::Error::custom(message.trim_end_matches(&format!(" at {position}"))),
        _ => error,
    }
}

/// Parsers recurse, so depth is limited before they start. Counting brackets in strings and
/// comments too could only refuse a file that no one has.
pub fn check_depth(text: &str) -> Result<(), String> {
    let mut depth = 0_usize;
    for byte in text.bytes() {
        match byte {
            b'[' | b'{' if depth == MAX_DEPTH => return Err(too_deep()),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

fn too_deep() -> String {
    format!("it is nested more than {MAX_DEPTH} deep, which no configuration or map is")
}

/// Reads a JSON value in which no object gives one key two values.
///
/// It counts its depth, because brackets inside strings can mislead [`check_depth`].
#[derive(Clone, Copy, Default)]
pub struct Nested(usize);

impl<'de> DeserializeSeed<'de> for Nested {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        if self.0 > MAX_DEPTH {
            return Err(de::Error::custom(too_deep()));
        }
        deserializer.deserialize_any(Self(self.0 + 1))
    }
}

macro_rules! visit_scalars {
    ($($method:ident($type:ty) $convert:expr),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Value, E> {
            Ok($convert(value))
        }
    )*};
}

impl<'de> Visitor<'de> for Nested {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    visit_scalars!(
        visit_bool(bool) Value::from,
        visit_i64(i64) Value::from,
        visit_u64(u64) Value::from,
        visit_f64(f64) |number: f64| if number.is_finite() { number.into() } else { number.to_string().into() },
        visit_i128(i128) |number: i128| number.to_string().into(),
        visit_u128(u128) |number: u128| number.to_string().into(),
        visit_str(&str) Value::from
    );

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            let value = entries.next_value_seed(self)?;
            if let Some(earlier) = object.get(&key).filter(|&earlier| *earlier != value) {
                let first = earlier.to_string();
                let second = value.to_string();
                return Err(de::Error::custom(format!(
                    "{key} is given twice, as {first:.60} and as {second:.60}"
                )));
            }
            object.insert(key, value);
        }
        Ok(object.into())
    }
}
