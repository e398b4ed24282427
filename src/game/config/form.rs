//! The forms that a key's value may have, such as a flag or a list of numbers.

use super::{number, planet_list, text};
use crate::text::excerpt;
use serde_json::Value;

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Flag,
    /// A whole number between these two limits, inclusive.
    Int(i64, i64),
    /// A whole number from zero up, which some builds write as a flag.
    IntOrFlag,
    /// A power of two, up to this limit.
    PowerOfTwo(i64),
    /// A number from zero to this limit, rounded to thousandths.
    Decimal(i64),
    /// A number from zero to this limit, rounded up to a whole number.
    RoundedUp(i64),
    /// Text, kept in lower case.
    Name,
    /// A location's id, kept as 64 hex digits.
    Id,
    /// A list of exactly this many items, each of the given form.
    List(&'static Form, usize),
    PlannedPlanets,
    RevealedPlanets,
}

impl Form {
    /// Checks `value`, and converts it to its standard form. `name` is the key's name in error messages.
    pub fn read(self, name: &str, value: &Value) -> Result<Value, String> {
        let integer = || number::small_integer(value);
        let plain = match self {
            Self::Flag => number::flag(value).map(Value::from),
            Self::Int(least, most) => integer().filter(|n| (least..=most).contains(n)).map(Value::from),
            Self::IntOrFlag => {
                let number = integer().and_then(|n| u32::try_from(n).ok());
                number.or_else(|| number::flag(value).map(u32::from)).map(Value::from)
            }
            Self::PowerOfTwo(most) => {
                integer().filter(|&n| (1..=most).contains(&n) && n.count_ones() == 1).map(Value::from)
            }
            Self::Decimal(most) => {
                let number = number::decimal(value).filter(|n| (0.0..=most as f64).contains(n));
                number.map(|n| ((n * 1000.0).round() / 1000.0).into())
            }
            Self::RoundedUp(most) => {
                let number = integer().or_else(|| Some(number::unambiguous_decimal(value)?.ceil() as i64));
                number.filter(|n| (0..=most).contains(n)).map(Value::from)
            }
            Self::Name => value.as_str().map(|name| name.trim().to_ascii_lowercase().into()),
            Self::Id => number::location_id(value).map(|id| id.to_string().into()),
            Self::List(item, length) => {
                let items = items(value).filter(|items| items.len() == length);
                items.map(|items| item.read_each(name, &items)).transpose()?
            }
            Self::PlannedPlanets => {
                items(value).map(|items| planet_list::planned(name, &items)).transpose()?
            }
            Self::RevealedPlanets => {
                items(value).map(|items| planet_list::revealed(name, &items)).transpose()?
            }
        };
        plain.ok_or_else(|| format!("{name} is {}, but must be {}", excerpt(value), self.describe()))
    }

    fn read_each(self, name: &str, items: &[Value]) -> Result<Value, String> {
        items.iter().enumerate().map(|(index, item)| self.read(&format!("{name}[{index}]"), item)).collect()
    }

    pub fn describe(self) -> String {
        match self {
            Self::Flag => "true or false".into(),
            Self::Int(least, most) => format!("a whole number from {least} to {most}"),
            Self::IntOrFlag => "a whole number from 0, or true or false".into(),
            Self::PowerOfTwo(most) => format!("a power of two from 1 to {most}"),
            Self::Decimal(most) | Self::RoundedUp(most) => format!("a number from 0 to {most}"),
            Self::Name => "a name".into(),
            Self::Id => "an id with all of its digits, in quotes".into(),
            Self::List(item, length) => format!("a list of {length} items, each {}", item.describe()),
            Self::PlannedPlanets | Self::RevealedPlanets => {
                "a list of planets, each with x, y, level and planetType".into()
            }
        }
    }
}

/// The items of a list. The list may also be written as text, or as an object whose keys count up from 0 or
/// 1.
pub fn items(value: &Value) -> Option<Vec<Value>> {
    match value {
        Value::Array(items) => Some(items.clone()),
        Value::Object(object) => {
            let first = usize::from(!object.contains_key("0"));
            (first..first + object.len()).map(|index| object.get(&index.to_string()).cloned()).collect()
        }
        Value::String(text) if text.trim().is_empty() => Some(Vec::new()),
        Value::String(text) => {
            let bracketed =
                if text.trim_start().starts_with('[') { text.clone() } else { format!("[{text}]") };
            text::value(&bracketed).as_array().cloned()
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn numbers_are_read_as_people_write_them_but_never_guessed() {
        let form = Form::Int(0, 1 << 20);
        let texts = [
            "16384", " 16,384 ", "16 384", "16'384", "16_384", "0x4000", "16384n", "16384.0", "1.6384e4",
            "+16384",
        ];
        for value in texts
            .map(Value::from)
            .into_iter()
            .chain([json!(16384.0), json!({"type": "BigNumber", "hex": "0x4000"})])
        {
            assert_eq!(form.read("KEY", &value), Ok(json!(16384)), "{value}");
        }
        for value in [
            json!("16.384"),
            json!("16.000"),
            json!("16.000,000"),
            json!("1,5"),
            json!("0,500"),
            json!("1234,567"),
            json!(""),
            json!(0.5),
            json!(-1),
            json!(true),
            json!([1]),
        ] {
            let message = form.read("KEY", &value).unwrap_err();
            assert!(
                message.starts_with(&format!("KEY is {value}")) && message.ends_with("0 to 1048576"),
                "{message}"
            );
        }
    }
}
