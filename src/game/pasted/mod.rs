//! Finds the document in text that a person has saved, copied or pasted.
//!
//! Configurations, empire files and map files all come through [`unwrap`]. It decodes the bytes, replaces the
//! characters that word processors put in, and removes code fences, layers of quotes, and any semicolon at the end.
//! It works on one block of text at a time, so a file of any size needs little memory.

mod quoting;
mod value;

pub use value::{CUT_SHORT, ValueReader, WellFormed, check_depth, parse_json5};

use crate::text::replace_look_alikes;
use encoding_rs_io::DecodeReaderBytes;
use quoting::{QUOTES, Quoting};
use std::io::{self, BufRead, BufReader, Cursor, Read};

/// The usual size of a block. A block then runs on to the next comma, because a comma is never in the middle of a
/// character, an escape or a code fence.
const BLOCK_BYTES: u64 = 1 << 16;
/// How far a block may run on in search of a comma.
const MAX_EXTRA_BYTES: u64 = 1 << 20;
/// A console shows a string in quotes, and each `JSON.stringify` of that string adds another layer.
const MAX_LAYERS: usize = 4;
const FENCE: &str = "```";

/// Streams the document inside `reader`, as UTF-8. The input is UTF-8, or UTF-16 with a byte-order mark.
pub fn unwrap(reader: impl Read) -> impl Read {
    Unwrapped {
        input: BufReader::new(DecodeReaderBytes::new(reader)),
        layers: None,
        block: Cursor::default(),
    }
}

/// The document inside `bytes`.
pub fn text(bytes: &[u8]) -> String {
    io::read_to_string(unwrap(bytes)).expect("bytes in memory always unwrap to UTF-8")
}

struct Unwrapped<R> {
    input: R,
    /// The layers of quotes around the document, outermost first. They are found in the first block.
    layers: Option<Vec<Quoting>>,
    /// The unwrapped text that is waiting to be read.
    block: Cursor<String>,
}

impl<R: BufRead> Read for Unwrapped<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.block.fill_buf()?.is_empty() && !self.input.fill_buf()?.is_empty() {
            self.block = Cursor::new(self.next_block()?);
        }
        self.block.read(buffer)
    }
}

impl<R: BufRead> Unwrapped<R> {
    fn next_block(&mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        self.input.by_ref().take(BLOCK_BYTES).read_to_end(&mut bytes)?;
        self.input.by_ref().take(MAX_EXTRA_BYTES).read_until(b',', &mut bytes)?;
        let plain =
            replace_look_alikes(&String::from_utf8_lossy(&bytes)).replace("\r\n", "\n").replace('\r', "\n");
        let mut text = without_fences(&plain);

        match &self.layers {
            Some(layers) => text = layers.iter().fold(text, |text, layer| layer.undo(&text)),
            None => {
                let layers = self.layers.insert(Vec::new());
                while let Some((layer, inner)) = Quoting::around(&text).filter(|_| layers.len() < MAX_LAYERS)
                {
                    text = layer.undo(inner);
                    layers.push(layer);
                }
            }
        }
        if self.input.fill_buf()?.is_empty() {
            let is_quoted = self.layers.as_ref().is_some_and(|layers| !layers.is_empty());
            // Some Windows programs end a file with NUL or with Ctrl-Z.
            let follows_document =
                |c: char| c.is_whitespace() || ";\0\x1a".contains(c) || (is_quoted && QUOTES.contains(&c));
            text.truncate(text.trim_end_matches(follows_document).len());
        }
        Ok(text)
    }
}

/// Removes a chat program's code fences, each with the name of the language that follows it.
fn without_fences(text: &str) -> String {
    let mut parts = text.split(FENCE);
    let before_first = parts.next().unwrap_or_default();
    [before_first]
        .into_iter()
        .chain(parts.map(|part| without_language(part.trim_start_matches('`'))))
        .collect()
}

fn without_language(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    let word = text[..text.len() - rest.len()].to_ascii_lowercase();
    let is_language =
        rest.starts_with('\n') || ["json", "json5", "js", "toml", "text"].contains(&word.as_str());
    if is_language { rest } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn every_wrapping_comes_off_a_document_of_many_blocks() {
        let document = format!("[\n{}]", "\t{\"x\": -1, \"name\": \"é\"},\n".repeat(20_000));
        assert!(document.len() as u64 > 5 * BLOCK_BYTES);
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
            assert!(text(wrapped.as_bytes()).trim_start() == document, "{wrapped:.60}");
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
