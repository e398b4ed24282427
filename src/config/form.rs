//! What a key's value may be, and the ways in which people write it.

use super::fold;
use crate::hash::{LocationId, modulus};
use num_bigint::{BigInt, BigUint};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Flag,
    /// A whole number from the first to the second.
    Int(i64, i64),
    /// A power of two up to this.
    PowerOfTwo(i64),
    /// A number from zero to this, kept to a thousandth.
    Decimal(i64),
    List(&'static Form, usize),
    /// Any number of [`PlannedPlanet`]s.
    Planets,
}

/// A planet that a configuration asks the admin to make.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PlannedPlanet {
    pub x: i32,
    pub y: i32,
    pub level: u8,
    pub planet_type: u8,
    pub require_valid_location_id: bool,
    pub is_spawn_planet: bool,
    /// Its id, where the file states one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
}

impl Form {
    /// The value in its one plain form, or what is wrong with it. `name` is for messages.
    pub fn read(self, name: &str, value: &Value) -> Result<Value, String> {
        let plain = match self {
            Self::Flag => flag(value).map(Value::from),
            Self::Int(least, most) => small(value).filter(|n| (least..=most).contains(n)).map(Value::from),
            Self::PowerOfTwo(most) => {
                small(value).filter(|&n| n > 0 && n <= most && n & (n - 1) == 0).map(Value::from)
            }
            Self::Decimal(most) => {
                let number = value
                    .as_f64()
                    .or_else(|| value.as_str()?.trim().parse().ok())
                    .or_else(|| Some(small(value)? as f64));
                number
                    .filter(|n| (0.0..=most as f64).contains(n))
                    .map(|n| ((n * 1000.0).round() / 1000.0).into())
            }
            Self::List(item, length) => match items(value).filter(|items| items.len() == length) {
                Some(items) => Some(each(name, &items, |name, value| item.read(name, value))?),
                None => None,
            },
            Self::Planets => items(value).map(|items| each(name, &items, planned_planet)).transpose()?,
        };
        plain.ok_or_else(|| format!("{name} is {}, but must be {}", excerpt(value), self.describe()))
    }

    pub fn describe(self) -> String {
        match self {
            Self::Flag => "true or false".into(),
            Self::Int(least, most) => format!("a whole number from {least} to {most}"),
            Self::PowerOfTwo(most) => format!("a power of two from 1 to {most}"),
            Self::Decimal(most) => format!("a number from 0 to {most}"),
            Self::List(item, length) => format!("a list of {length} items, each {}", item.describe()),
            Self::Planets => "a list of planets, each with x, y, level and planetType".into(),
        }
    }
}

fn each(
    name: &str,
    items: &[Value],
    read: impl Fn(&str, &Value) -> Result<Value, String>,
) -> Result<Value, String> {
    items.iter().enumerate().map(|(index, item)| read(&format!("{name}[{index}]"), item)).collect()
}

/// A value for a message, cut short if it is long.
pub fn excerpt(value: &Value) -> String {
    let text = value.to_string();
    match (text.char_indices().nth(60), value) {
        (None, _) => text,
        (Some((end, _)), Value::Array(items)) => format!("{}... ({} items)", &text[..end], items.len()),
        (Some((end, _)), _) => format!("{}...", &text[..end]),
    }
}

fn flag(value: &Value) -> Option<bool> {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_ascii_lowercase());
    match text.as_str() {
        "true" | "1" | "yes" => Some(true),
        "false" | "0" | "no" => Some(false),
        _ => None,
    }
}

fn small(value: &Value) -> Option<i64> {
    integer(value)?.try_into().ok()
}

/// A whole number: plain, as `16384.0`, as text with thousands separators, in hex, as a
/// JavaScript `16384n`, or as the object that ethers makes of a big number.
fn integer(value: &Value) -> Option<BigInt> {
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
    // "1,5" is no thousand and five, and "16.000" could be sixteen or sixteen thousand.
    let groups: Vec<&str> = text.split([',', ' ', '\'']).collect();
    let grouped = groups[1..].iter().all(|group| group.len() == 3);
    let ambiguous = text
        .rsplit_once('.')
        .is_some_and(|(_, fraction)| fraction.len() == 3 && !fraction.contains(['e', 'E']));
    let digits = (grouped && !ambiguous).then(|| groups.concat())?;
    digits.parse().ok().or_else(|| whole(digits.parse().ok()?))
}

/// A list, an object whose keys count from 0 or 1, or a list written as text.
fn items(value: &Value) -> Option<Vec<Value>> {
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
            super::text::value(&bracketed).as_array().cloned()
        }
        _ => None,
    }
}

fn planned_planet(name: &str, value: &Value) -> Result<Value, String> {
    let field = |field: &str| {
        value.as_object()?.iter().find(|(key, _)| fold(key) == fold(field)).map(|(_, value)| value)
    };
    let number = |key: &str, least: i64, most: i64| {
        let given = field(key).ok_or_else(|| format!("{name} has no {key}"))?;
        // Arena writes a negative coordinate as its residue modulo p.
        let residue = integer(given).and_then(|number| i32::try_from(number - BigInt::from(modulus())).ok());
        let given = residue.filter(|&number| number < 0).map_or_else(|| given.clone(), Value::from);
        Form::Int(least, most)
            .read(&format!("{name}.{key}"), &given)
            .map(|number| number.as_i64().unwrap_or_default())
    };
    let flag = |key: &str| {
        field(key).map_or(Ok(false), |given| {
            Ok::<_, String>(Form::Flag.read(&format!("{name}.{key}"), given)? == true)
        })
    };
    let location = field("location").and_then(|given| {
        let hex = given.as_str().and_then(|text| text.parse::<LocationId>().ok());
        hex.or_else(|| LocationId::from_number(&BigUint::try_from(integer(given)?).ok()?))
    });
    let planet = PlannedPlanet {
        x: number("x", i32::MIN.into(), i32::MAX.into())? as i32,
        y: number("y", i32::MIN.into(), i32::MAX.into())? as i32,
        level: number("level", 0, 9)? as u8,
        planet_type: number("planetType", 0, 4)? as u8,
        require_valid_location_id: flag("requireValidLocationId")?,
        is_spawn_planet: flag("isSpawnPlanet")?,
        location: location.map(|id| id.to_string()),
    };
    serde_json::to_value(planet).map_err(|error| error.to_string())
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
            json!("1,5"),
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
