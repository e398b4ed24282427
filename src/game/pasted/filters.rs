//! Filters that each undo one thing that happens to pasted text.

use super::QUOTES;
use std::io::{self, BufRead, BufReader, Cursor, Read};

/// No filter holds back more than this many bytes while it waits to see what follows.
const MAX_HELD: usize = 1 << 20;

/// Turns bytes into other bytes. Whatever it still holds at the end of the text is dropped.
pub trait Filter {
    fn push(&mut self, byte: u8, out: &mut Vec<u8>);
}

pub fn filtered<'r>(input: impl Read + 'r, filter: impl Filter + 'r) -> Box<dyn Read + 'r> {
    Box::new(Filtered { input: BufReader::new(input), filter, ready: Cursor::default() })
}

struct Filtered<R, F> {
    input: BufReader<R>,
    filter: F,
    ready: Cursor<Vec<u8>>,
}

impl<R: Read, F: Filter> Read for Filtered<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.fill_buf()?.is_empty() {
            let block = self.input.fill_buf()?;
            let length = block.len();
            if length == 0 {
                break;
            }
            self.ready.set_position(0);
            let out = self.ready.get_mut();
            out.clear();
            for &byte in block {
                self.filter.push(byte, out);
            }
            self.input.consume(length);
        }
        self.ready.read(buffer)
    }
}

fn push_char(character: char, out: &mut Vec<u8>) {
    out.extend(character.encode_utf8(&mut [0; 4]).bytes());
}

/// Straightens quotes, spaces, minus signs and line ends. Bytes that are not UTF-8 are replaced: they
/// can only be in comments and names.
#[derive(Default)]
pub struct Typography {
    /// The first bytes of a character.
    held: Vec<u8>,
    after_return: bool,
}

impl Filter for Typography {
    fn push(&mut self, byte: u8, out: &mut Vec<u8>) {
        let after_return = std::mem::replace(&mut self.after_return, byte == b'\r');
        if !byte.is_ascii() {
            return self.push_part_of_character(byte, out);
        }
        if !self.held.is_empty() {
            self.held.clear();
            push_char(char::REPLACEMENT_CHARACTER, out);
        }
        match byte {
            b'\n' if after_return => {}
            b'\r' => out.push(b'\n'),
            _ => out.push(byte),
        }
    }
}

impl Typography {
    fn push_part_of_character(&mut self, byte: u8, out: &mut Vec<u8>) {
        self.held.push(byte);
        let plain = match str::from_utf8(&self.held) {
            Ok("“" | "”" | "„") => "\"",
            Ok("‘" | "’") => "'",
            Ok("\u{a0}" | "\u{202f}" | "\u{2009}") => " ",
            Ok("\u{200b}" | "\u{feff}") => "",
            Ok("−") => "-",
            Ok(other) => other,
            Err(error) if error.error_len().is_none() => return,
            Err(_) => "\u{fffd}",
        };
        out.extend(plain.bytes());
        self.held.clear();
    }
}

/// Drops each run of three or more backticks, with the name of a language after it.
#[derive(Default)]
pub struct Fences {
    backticks: usize,
    /// The word after a fence.
    word: Vec<u8>,
}

impl Filter for Fences {
    fn push(&mut self, byte: u8, out: &mut Vec<u8>) {
        if byte == b'`' && self.word.is_empty() {
            self.backticks += 1;
            return;
        }
        if self.backticks >= 3 && byte.is_ascii_alphanumeric() && self.word.len() < MAX_HELD {
            self.word.push(byte);
            return;
        }
        if self.backticks > 0 {
            self.release(byte, out);
        }
        out.push(byte);
    }
}

impl Fences {
    fn release(&mut self, next: u8, out: &mut Vec<u8>) {
        let languages: [&[u8]; 5] = [b"json", b"json5", b"js", b"toml", b"text"];
        let is_language = next == b'\n' || languages.iter().any(|name| self.word.eq_ignore_ascii_case(name));
        if self.backticks < 3 {
            out.resize(out.len() + self.backticks, b'`');
        } else if !is_language {
            out.extend(&self.word);
        }
        *self = Self::default();
    }
}

/// Undoes the backslash escapes of a JavaScript string.
#[derive(Default)]
pub struct Escapes {
    /// The escape so far, from its backslash on.
    held: Vec<u8>,
}

impl Filter for Escapes {
    fn push(&mut self, byte: u8, out: &mut Vec<u8>) {
        if self.held.is_empty() && byte != b'\\' {
            return out.push(byte);
        }
        self.held.push(byte);
        match &self.held[1..] {
            [] => return,
            [b'u', digits @ ..] if digits.len() < 4 => return,
            [b'u', digits @ ..] => {
                let code = u32::from_str_radix(&String::from_utf8_lossy(digits), 16).ok();
                push_char(code.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER), out);
            }
            b"n" => out.push(b'\n'),
            b"r" => out.push(b'\r'),
            b"t" => out.push(b'\t'),
            _ => out.push(byte),
        }
        self.held.clear();
    }
}

/// Turns each pair of double quotes into one.
#[derive(Default)]
pub struct DoubledQuotes {
    after_quote: bool,
}

impl Filter for DoubledQuotes {
    fn push(&mut self, byte: u8, out: &mut Vec<u8>) {
        let is_second = self.after_quote && byte == b'"';
        self.after_quote = byte == b'"' && !is_second;
        if !is_second {
            out.push(byte);
        }
    }
}

/// Drops the spaces, semicolons, end-of-file marks and closing quotes that end the text.
pub struct Tail {
    is_quoted: bool,
    held: Vec<u8>,
}

impl Tail {
    pub fn new(is_quoted: bool) -> Self {
        Self { is_quoted, held: Vec::new() }
    }
}

impl Filter for Tail {
    fn push(&mut self, byte: u8, out: &mut Vec<u8>) {
        let may_end_text = byte.is_ascii_whitespace()
            || matches!(byte, b';' | 0 | 0x1a)
            || (self.is_quoted && QUOTES.contains(&byte));
        if may_end_text && self.held.len() < MAX_HELD {
            return self.held.push(byte);
        }
        if !self.held.is_empty() {
            out.append(&mut self.held);
        }
        out.push(byte);
    }
}
