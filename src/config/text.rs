//! Finds the TOML or JSON document in bytes, however they were saved or copied.

use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Map, Value};
use std::{fmt, io::Read};

const MAX_DEPTH: usize = 32;

/// Text from UTF-8, or from UTF-16 with a byte-order mark. Bytes of any other encoding are
/// replaced: they can only be in comments and names.
fn decode(bytes: &[u8]) -> String {
    let mut decoded = Vec::new();
    _ = encoding_rs_io::DecodeReaderBytes::new(bytes).read_to_end(&mut decoded);
    String::from_utf8_lossy(&decoded).into_owned()
}

pub fn document(bytes: &[u8]) -> Result<Value, String> {
    let text = plain(&decode(bytes));
    let mut text = text.trim().trim_end_matches(['\0', '\u{1a}', ';']).trim().to_owned();
    if text.is_empty() {
        return Err("it is empty".into());
    }
    if text.contains('\0') {
        return Err("it is neither text nor a dfmap map".into());
    }
    // A console shows a string in quotes, and one that is stringified again gains more.
    for _ in 0..3 {
        match unquoted(&text) {
            Some(inner) => text = inner,
            None => break,
        }
    }
    check_depth(&text)?;
    let is_comment = |line: &&str| line.is_empty() || line.starts_with("//") || line.starts_with('#');
    let first_line = text.lines().map(str::trim).find(|line| !is_comment(line)).unwrap_or_default();
    let packed: String = text.chars().filter(|c| !c.is_whitespace()).take(2).collect();
    if first_line.starts_with(['{', '/']) || packed == "[{" {
        return json5::from_str(&text)
            .map(|Unique(value)| value)
            .map_err(|error| format!("it is not valid JSON: {error}"));
    }
    toml::from_str(&text)
        .or_else(|error| toml::from_str(&with_values_quoted(&text)).map_err(|_| error))
        .map_err(|error| {
            let line = error
                .span()
                .map_or(1, |span| 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count());
            let content: String =
                text.lines().nth(line - 1).unwrap_or_default().trim().chars().take(60).collect();
            format!(
                "it is neither JSON nor valid TOML: {} on line {line}: {content:?}",
                error.message().trim()
            )
        })
}

/// One value, as typed on a command line. What is not a list stays text, for its form to read.
pub fn value(text: &str) -> Value {
    let text = text.trim();
    let list = (text.starts_with('[') && check_depth(text).is_ok()).then(|| json5::from_str(text).ok());
    list.flatten().map_or_else(|| text.into(), |Unique(list)| list)
}

/// Undoes what word processors and chat programs do to text.
fn plain(text: &str) -> String {
    let plain = |c| match c {
        '“' | '”' | '„' => Some('"'),
        '‘' | '’' => Some('\''),
        '\u{a0}' | '\u{202f}' | '\u{2009}' => Some(' '),
        '\u{200b}' | '\u{feff}' => None,
        '−' => Some('-'),
        '\r' => Some('\n'),
        other => Some(other),
    };
    let text: String = text.replace("\r\n", "\n").chars().filter_map(plain).collect();
    text.lines()
        .map(|line| if line.trim_start().starts_with("```") { "" } else { line })
        .collect::<Vec<_>>()
        .join("\n")
}

/// The JSON inside one layer of quotes or escapes, if there is such a layer.
fn unquoted(text: &str) -> Option<String> {
    let quoted = ['\'', '"', '`'].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let inner = quoted.unwrap_or(text).trim();
    if !inner.trim_start_matches(['\\', '"', '\'']).starts_with('{') {
        return None;
    }
    // In escaped text, a backslash comes before the first quote.
    if inner.find(['\\', '"']).is_some_and(|index| inner[index..].starts_with('\\')) {
        let quote = if quoted.is_some() && text.starts_with('\'') { '\'' } else { '"' };
        return json5::from_str(&format!("{quote}{inner}{quote}")).ok();
    }
    // A spreadsheet's cell doubles its quotes.
    let doubled = text.starts_with("\"{\"\"");
    quoted.map(|_| if doubled { inner.replace("\"\"", "\"") } else { inner.to_owned() })
}

/// Parsers recurse, so depth is limited before they start. Counting brackets in strings and
/// comments too could only refuse a file that no one has.
fn check_depth(text: &str) -> Result<(), String> {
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
    format!("it is nested more than {MAX_DEPTH} deep, so it is no configuration")
}

/// Quotes the values that TOML refuses but a person may write, such as `16,384` and `True`.
fn with_values_quoted(text: &str) -> String {
    let quoted = |line: &str| {
        let (key, value) = line.split_once('=')?;
        let value = value.split('#').next()?.trim().trim_end_matches([',', ';']);
        let simple =
            |text: &str, extra: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || extra.contains(c));
        let refused = toml::from_str::<Value>(line).is_err();
        (simple(key, "_- \t") && simple(value, "_-+,.' ") && !value.is_empty() && refused)
            .then(|| format!("{key}= \"{value}\""))
    };
    text.lines().map(|line| quoted(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}

/// A JSON value in which no object gives one key two values.
struct Unique(Value);

impl<'de> Deserialize<'de> for Unique {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        de::DeserializeSeed::deserialize(Nested(0), deserializer).map(Self)
    }
}

/// Reads a [`Unique`] value at this depth, which brackets hidden in strings cannot disguise.
#[derive(Clone, Copy)]
struct Nested(usize);

impl<'de> de::DeserializeSeed<'de> for Nested {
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
                let (first, second) = (super::excerpt(earlier), super::excerpt(&value));
                return Err(de::Error::custom(format!("{key} is given twice, as {first} and as {second}")));
            }
            object.insert(key, value);
        }
        Ok(object.into())
    }
}
