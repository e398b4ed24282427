//! Reading a JSON value whose depth is limited, so that no text can overflow the stack.

use crate::text::excerpt;
use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Map, Value};
use std::fmt;

const MAX_DEPTH: usize = 32;

pub const CUT_SHORT: &str = "it ends too early, as if it was not copied whole";

/// Reads JSON, or JavaScript's looser form of JSON.
pub fn parse_json5(text: &str) -> Result<Value, json5::Error> {
    struct Document(Value);

    impl<'de> Deserialize<'de> for Document {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            ValueReader::keeping(Keep::Everything).deserialize(deserializer).map(Self)
        }
    }

    json5::from_str(text).map(|Document(value)| value).map_err(without_false_position)
}

/// Removes an error's position where it would mislead. For text that ends early, and for the errors that
/// [`ValueReader`] raises, the parser reports the start of the enclosing value instead of the place of the fault.
fn without_false_position(error: json5::Error) -> json5::Error {
    use json5::ErrorCode::*;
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
        (None, Some(position)) => {
            json5::Error::custom(error.to_string().trim_end_matches(&format!(" at {position}")))
        }
        _ => error,
    }
}

/// A document that is parsed only to check its syntax and its depth.
pub struct WellFormed;

impl<'de> Deserialize<'de> for WellFormed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        ValueReader::keeping(Keep::Nothing).deserialize(deserializer).map(|_| Self)
    }
}

/// Fails if brackets are nested too deeply. Parsers recurse, so this runs before they start. Brackets in
/// strings and comments are counted too, but no real file has enough of those to be refused.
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
    format!("it is nested more than {MAX_DEPTH} levels deep, so it is not a configuration or a map")
}

/// Reads one JSON value. It fails if an object gives one key two different values, or if the value is nested too
/// deeply. It counts the depth itself, because brackets inside strings can mislead [`check_depth`].
#[derive(Clone, Copy)]
pub struct ValueReader {
    depth: usize,
    keep: Keep,
}

/// Which parts of a value are stored. A stored value can take 75 times as much memory as its text.
#[derive(Clone, Copy)]
enum Keep {
    Everything,
    /// The fields that have these names, down to this many levels of objects. Lists are not kept.
    Fields(&'static [&'static str], usize),
    Nothing,
}

impl ValueReader {
    const fn keeping(keep: Keep) -> Self {
        Self { depth: 0, keep }
    }

    /// A reader that stores only the fields that have these `names`, down to this many `levels` of objects.
    pub const fn of_fields(names: &'static [&'static str], levels: usize) -> Self {
        Self::keeping(Keep::Fields(names, levels))
    }

    /// Reads the value of the field `name`, and adds it to `object` if this reader keeps that field.
    pub fn read_field<'de, A: MapAccess<'de>>(
        self,
        name: String,
        entries: &mut A,
        object: &mut Map<String, Value>,
    ) -> Result<(), A::Error> {
        let keep = match self.keep {
            Keep::Everything => Keep::Everything,
            Keep::Fields(names, levels @ 1..) if names.contains(&name.as_str()) => {
                Keep::Fields(names, levels - 1)
            }
            _ => Keep::Nothing,
        };
        let value = entries.next_value_seed(Self { depth: self.depth + 1, keep })?;
        if let Some(earlier) = object.get(&name).filter(|&earlier| *earlier != value) {
            let (first, second) = (excerpt(earlier), excerpt(&value));
            return Err(de::Error::custom(format!("{name} is given twice, as {first} and as {second}")));
        }
        if !matches!(keep, Keep::Nothing) {
            object.insert(name, value);
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for ValueReader {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        if self.depth > MAX_DEPTH {
            return Err(de::Error::custom(too_deep()));
        }
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($method:ident($type:ty) $convert:expr),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Value, E> {
            Ok($convert(value))
        }
    )*};
}

impl<'de> Visitor<'de> for ValueReader {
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
        let depth = self.depth + 1;
        if let Keep::Everything = self.keep {
            return std::iter::from_fn(|| items.next_element_seed(Self { depth, ..self }).transpose())
                .collect();
        }
        while items.next_element_seed(Self { depth, keep: Keep::Nothing })?.is_some() {}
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
