//! Parses a configuration's text, which may be TOML or JSON.

use super::console::saved_by_mistake;
use crate::{
    game::pasted::{self, check_depth},
    report::{ConfigProblem, ConsoleFile, Error},
    text::is_ambiguous_number,
};
use serde_json::Value;
use std::io::Read;

/// Enough for a world file with well over a million touched planets.
const MAX_BYTES: u64 = 100_000_000;
/// The TOML parser takes many times a file's size in memory. Only JSON holds a game's long lists.
const MAX_TOML_BYTES: usize = 2_000_000;

/// Parses everything that `reader` gives into a document. `source` names the input in messages.
pub fn read(reader: impl Read, source: &str, expected: ConsoleFile) -> Result<Value, Error> {
    let refuse = |problem: String| Error::config(source, problem);
    let ask_for_file = |reason: &str| Error::config(source, ConfigProblem::needs(expected, reason));
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(Error::file(source))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(refuse(format!("it is larger than 100 MB, so it is not {}", expected.description())));
    }
    if bytes.starts_with(br"{\rtf") {
        let problem = "it is rich text (RTF), as TextEdit and WordPad save by default, and not plain text";
        return Err(ask_for_file(problem));
    }
    let text = pasted::text(&bytes);
    drop(bytes);
    document(&text, expected).map_err(|problem| match saved_by_mistake(&text) {
        Some(mistake) if !text.trim().is_empty() => ask_for_file(mistake),
        _ => refuse(problem),
    })
}

fn document(text: &str, expected: ConsoleFile) -> Result<Value, String> {
    if text.trim().is_empty() {
        return Err("it is empty".into());
    }
    if text.contains('\0') {
        return Err("it is neither text nor a dfmap map. If it is text, save it as UTF-8".into());
    }
    check_depth(text)?;
    if has_too_many_values(text) {
        return Err(format!(
            "it has far more values than {} of this size would have",
            expected.description()
        ));
    }
    if is_json(text) {
        return json(text).map_err(|error| format!("it is not valid JSON: {error}"));
    }
    if text.len() > MAX_TOML_BYTES {
        return Err(format!(
            "it is larger than 2 MB and is not a JSON object, so it is not {}",
            expected.description()
        ));
    }
    // The last attempt accepts JSON such as a bare number. The caller then explains that the document has the
    // wrong shape.
    toml(text).or_else(|error| toml(&with_values_quoted(text)).or_else(|_| json(text)).map_err(|_| error))
}

/// A parsed value takes about a hundred bytes of memory, however short its text is, and an object takes
/// several times that. Limiting the number of values keeps memory within a small multiple of the file's size.
fn has_too_many_values(text: &str) -> bool {
    const ALWAYS_ALLOWED: usize = 100_000;
    /// The game's densest file, which is a list of revealed planets, has about 11 bytes for each value.
    const BYTES_FOR_EACH: usize = 10;
    let weight = |byte| match byte {
        b'{' => 3,
        b'[' | b',' | b'=' => 1,
        _ => 0,
    };
    text.bytes().map(weight).sum::<usize>() > ALWAYS_ALLOWED + text.len() / BYTES_FOR_EACH
}

/// Reads one value as it is typed on a command line. Anything but a list stays text, which the key's form
/// reads later.
pub fn value(text: &str) -> Value {
    let text = text.trim();
    let is_list = text.starts_with('[') && check_depth(text).is_ok();
    is_list.then(|| json(text).ok()).flatten().unwrap_or_else(|| text.into())
}

fn is_json(text: &str) -> bool {
    let is_comment = |line: &&str| line.is_empty() || line.starts_with("//") || line.starts_with('#');
    let first_line = text.lines().map(str::trim).find(|line| !is_comment(line)).unwrap_or_default();
    let first_marks: String = text.chars().filter(|c| !c.is_whitespace()).take(2).collect();
    first_line.starts_with(['{', '/']) || ["[{", "[]"].contains(&&*first_marks)
}

fn json(text: &str) -> Result<Value, json5::Error> {
    pasted::parse_json5(&with_ambiguous_numbers_quoted(text))
}

fn toml(text: &str) -> Result<Value, String> {
    let quoted = with_ambiguous_numbers_quoted(text);
    toml::from_str(&quoted).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let index = quoted.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let line: String = text.lines().nth(index).unwrap_or_default().trim().chars().take(60).collect();
        format!(
            "it is neither JSON nor valid TOML: {} on line {}: {line:?}",
            error.message().trim(),
            index + 1
        )
    })
}

/// Puts quotes around each number like `12.000`. Otherwise the parser would read it as 12, and the key's form
/// could not refuse it as ambiguous.
fn with_ambiguous_numbers_quoted(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len());
    let mut rest = text;
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_length(rest));
        if is_ambiguous_number(token) && !is_part_of_a_time(&quoted) {
            quoted.extend(["\"", &token.replace('_', ""), "\""]);
        } else {
            quoted.push_str(token);
        }
        rest = after;
    }
    quoted
}

/// The length of the string, comment, word or single character that starts `text`.
fn token_length(text: &str) -> usize {
    let through =
        |end: &str, from: usize| text[from..].find(end).map_or(text.len(), |at| from + at + end.len());
    let is_in_word = |c: char| c.is_alphanumeric() || "_.+-".contains(c);
    match text.as_bytes() {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => through(&text[..3], 3),
        [quote @ (b'"' | b'\''), ..] => string_length(text.as_bytes(), *quote),
        [b'#', ..] | [b'/', b'/', ..] => through("\n", 1),
        [b'/', b'*', ..] => through("*/", 2),
        _ if text.starts_with(is_in_word) => text.find(|c| !is_in_word(c)).unwrap_or(text.len()),
        _ => text.ceil_char_boundary(1),
    }
}

/// The length of the string that starts `text`. A string ends at its closing quote, or else at the end of its
/// line.
fn string_length(text: &[u8], quote: u8) -> usize {
    let mut is_escaped = false;
    for (index, &byte) in text.iter().enumerate().skip(1) {
        if byte == b'\n' || (byte == quote && !is_escaped) {
            return index + 1;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    text.len()
}

/// Whether `before` ends like the `23:59:` of TOML's `23:59:59.999`.
fn is_part_of_a_time(before: &str) -> bool {
    matches!(before.as_bytes(), [.., b':', b'0'..=b'9', b'0'..=b'9', b':'])
}

/// Quotes the values that TOML refuses but a person may write, such as `16,384` and `True`.
fn with_values_quoted(text: &str) -> String {
    let is_simple =
        |text: &str, extra: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || extra.contains(c));
    let quoted = |line: &str| {
        let (key, value) = line.split_once('=')?;
        let value = value.split('#').next()?.trim().trim_end_matches([',', ';']);
        let is_plain = is_simple(key, "_- \t") && is_simple(value, "_-+,.' ") && !value.is_empty();
        (is_plain && toml::from_str::<Value>(line).is_err()).then(|| format!("{key}= \"{value}\""))
    };
    text.lines().map(|line| quoted(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_number_with_three_decimals_reaches_its_form_as_text() {
        let expected = json!({"a": "12.000", "b": ["0.417", "1.250", 16384.0, 1.25], "c": "it's 1.000"});
        let documents = [
            "# it's 3.000\na = 12.000\nb = [0.417,1.250, 16384.0, 1.25] # \"\nc = \"it's 1.000\"",
            r#"{"a":12.000,"b":[0.417,1.250,16384.0,1.25],"c":"it's 1.000"}"#,
            "{ /* it's */ a: 12.000, // \"\n b: [0.417, 1.250, 16384.0, 1.25], c: 'it\\'s 1.000' }",
        ];
        for text in documents {
            assert_eq!(document(text, ConsoleFile::World), Ok(expected.clone()), "{text}");
        }
        assert_eq!(value("[1.000, 2]"), json!(["1.000", 2]));
    }

    #[test]
    fn an_error_gives_no_false_position() {
        let problem = |text: &str| document(text, ConsoleFile::World).unwrap_err();
        for cut in ["{\n a: 1,\n b: \"te", "{\n a: [1,", "{\n a: 1"] {
            assert!(problem(cut).ends_with("as if it was not copied whole"), "{}", problem(cut));
        }
        assert!(problem("{\n a: 1,\n a: 2 }").ends_with("a is given twice, as 1 and as 2"));
        assert!(problem("{\n a: 1,\n b: ? }").ends_with("at line 3 column 5"));
    }

    #[test]
    fn a_time_keeps_its_milliseconds() {
        assert_eq!(document("end = 2022-03-01T05:00:00.000\nkey = 1", ConsoleFile::World).unwrap()["key"], 1);
    }
}
