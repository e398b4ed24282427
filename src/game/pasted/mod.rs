//! Finds a document in text as people save, copy and paste it.
//!
//! Configurations and game files both come through [`unwrap`]. It is a chain of filters that each see
//! one byte at a time, so a file of any size streams:
//!
//! 1. UTF-16 with a byte-order mark becomes UTF-8.
//! 2. `Typography` undoes what word processors do.
//! 3. `Fences` drops a chat program's code fences.
//! 4. `Escapes` or `DoubledQuotes` takes off each layer of quotes that a console or a spreadsheet added.
//! 5. `Tail` drops what follows the document.

mod filters;
mod value;

pub use value::{CUT_SHORT, Nested, check_depth, parse_json5};

use encoding_rs_io::DecodeReaderBytes;
use filters::{DoubledQuotes, Escapes, Fences, Tail, Typography, filtered};
use std::io::{self, Cursor, Read};

/// How much text is read ahead to find a layer of quotes.
const LOOKAHEAD: u64 = 4096;
/// A console shows a string in quotes, and one that is stringified again gains more.
const MAX_LAYERS: usize = 4;
const QUOTES: [u8; 3] = *b"\"'`";

/// The document inside whatever `reader` gives, as UTF-8.
pub fn unwrap<'r>(reader: impl Read + 'r) -> io::Result<Box<dyn Read + 'r>> {
    let plain = filtered(DecodeReaderBytes::new(reader), Typography::default());
    let mut text = filtered(plain, Fences::default());
    let mut is_quoted = false;
    for _ in 0..MAX_LAYERS {
        let mut start = Vec::new();
        text.by_ref().take(LOOKAHEAD).read_to_end(&mut start)?;
        let Some((inner, layer)) = outer_layer(&start) else {
            text = Box::new(Cursor::new(start).chain(text));
            break;
        };
        is_quoted = true;
        let inner = Cursor::new(inner.to_vec()).chain(text);
        text = match layer {
            Layer::Verbatim => Box::new(inner),
            Layer::Escaped => filtered(inner, Escapes::default()),
            Layer::Doubled => filtered(inner, DoubledQuotes::default()),
        };
    }
    Ok(filtered(text, Tail::new(is_quoted)))
}

/// The document inside `bytes`.
pub fn text(bytes: &[u8]) -> String {
    let mut text = Vec::new();
    unwrap(bytes).and_then(|mut document| document.read_to_end(&mut text)).expect("memory can be read");
    String::from_utf8_lossy(&text).into_owned()
}

/// How the quotes inside a layer are written.
enum Layer {
    /// `'{"key": 1}'`
    Verbatim,
    /// `"{\"key\": 1}"`, with or without the outer quotes.
    Escaped,
    /// `"{""key"": 1}"`, as in a spreadsheet's cell.
    Doubled,
}

/// If `start` begins JSON inside a layer of quotes: the text after the opening quote, and the layer's kind.
fn outer_layer(start: &[u8]) -> Option<(&[u8], Layer)> {
    let start = start.trim_ascii_start();
    let quote = start.first().filter(|first| QUOTES.contains(first));
    let inner = if quote.is_some() { &start[1..] } else { start };
    if !starts_like_json(inner) {
        return None;
    }
    // A slash starts a comment, in which a backslash means nothing.
    let first_mark = inner.iter().position(|byte| b"\\\"/".contains(byte));
    let layer = match first_mark.map_or(&[][..], |index| &inner[index..]) {
        [b'\\', ..] => Layer::Escaped,
        [b'"', b'"', ..] if quote == Some(&b'"') => Layer::Doubled,
        _ if quote.is_some() => Layer::Verbatim,
        _ => return None,
    };
    Some((inner, layer))
}

/// Whether `text` opens an object or a list of objects, after any further quotes and escapes.
fn starts_like_json(text: &[u8]) -> bool {
    let is_padding = |index: usize| match text[index] {
        b'n' | b'r' | b't' => text[..index].ends_with(b"\\"),
        byte => byte == b'\\' || byte.is_ascii_whitespace() || QUOTES.contains(&byte),
    };
    let mut marks = (0..text.len()).filter(|&index| !is_padding(index)).map(|index| text[index]);
    matches!((marks.next(), marks.next()), (Some(b'{'), _) | (Some(b'['), Some(b'{' | b']')))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// Gives one byte at a time, so that every filter meets the end of a block everywhere.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.by_ref().take(1).read(buffer)
        }
    }

    #[test]
    fn every_wrapping_comes_off_wherever_the_blocks_end() {
        let document = format!("[\n\t{{\"x\": -1, \"name\": \"é\", \"long\": \"{}\"}}\n]", "0".repeat(9000));
        let quoted = json!(document).to_string();
        let wrappings = [
            format!("\u{feff}{document};\r\n\u{1a}"),
            document.replace('\n', "\r\n"),
            format!("```json\n{document}\n```\n"),
            format!("```{document}```"),
            format!("```json {document}```"),
            format!("`{document}`"),
            format!("‘{}’", document.replace('"', "”").replace('-', "−").replace(' ', "\u{a0}")),
            format!("\"{}\"\r\n", document.replace('"', "\"\"")),
            format!("```\n'{}'\n```", quoted.replace('\\', "\\\\")),
            quoted[1..quoted.len() - 1].into(),
            quoted.replace("\\\"", "\\u0022"),
            json!(quoted).to_string(),
            quoted,
        ];
        for wrapped in wrappings {
            let mut trickled = String::new();
            unwrap(Trickle(wrapped.as_bytes())).unwrap().read_to_string(&mut trickled).unwrap();
            assert!(trickled.trim_start() == document, "{wrapped:.60}");
            assert!(text(wrapped.as_bytes()) == trickled, "{wrapped:.60}");
        }
    }

    #[test]
    fn plain_documents_are_left_alone() {
        for document in
            ["[initializers]\n# C:\\maps\nname = \"a\"", "\"KEY\" = \"1\"", "{ // C:\\new\n a: 1 }"]
        {
            assert_eq!(text(document.as_bytes()), document);
        }
    }
}
