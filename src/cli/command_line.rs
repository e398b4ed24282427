//! Preparing the words of the command line for clap, and printing clap's complaints about them.

use super::output::{escaped, hint, tell_lines};
use crate::text::with_ascii_punctuation;
use clap::{
    Parser,
    error::{ContextKind, ErrorKind},
};
use std::ffi::OsString;

/// Parses `words`, of which the first is the program's name.
pub fn parse<C: Parser>(words: &[OsString]) -> Result<C, clap::Error> {
    let mut words = rejoined(words);
    move_command_to_front(&mut words);
    use_ascii_in_lists(&mut words);
    C::try_parse_from(words.into_iter().map(protect_negative))
}

/// Prints why `words` were refused with `error`.
pub fn tell_refusal<C: Parser>(words: &[OsString], error: &clap::Error) {
    // clap's message has several lines and quotes the user's words, so it cannot be escaped as a whole. Instead the
    // words are escaped and parsed again.
    let safe = |word: &OsString| {
        let text = word.to_string_lossy();
        Some(escaped(&text)).filter(|safe| *safe != text).map_or_else(|| word.clone(), OsString::from)
    };
    let message = match parse::<C>(&words.iter().map(safe).collect::<Vec<_>>()) {
        Err(safe_error) if safe_error.use_stderr() => safe_error.to_string(),
        _ => escaped(error.to_string().trim_end()),
    };
    // Takes out the space that `protect_negative` put in.
    tell_lines(message.replace("' -", "'-").trim_end());

    let is_stray_number = error.kind() == ErrorKind::UnknownArgument
        && error.get(ContextKind::InvalidArg).is_some_and(|word| is_part_of_place(&word.to_string()));
    if is_stray_number {
        hint("write a place as X,Y with a comma, and a number with no space in it");
    }
}

/// Whether `word` has only the characters of coordinates, such as `(504,` or `y:`.
fn is_part_of_place(word: &str) -> bool {
    let word = with_ascii_punctuation(word);
    !word.is_empty() && !word.starts_with("--") && word.chars().all(|c| "0123456789,+-()[]{}xy: ".contains(c))
}

/// Joins the words into which a shell splits a place that was typed with spaces, such as `504, 504`.
fn rejoined(words: &[OsString]) -> Vec<OsString> {
    let continues = |earlier: &str, word: &str| {
        // The value of `--near=504,` starts after the sign.
        let value = earlier
            .strip_prefix("--")
            .and_then(|flag| flag.split_once('='))
            .map_or(earlier, |(_, value)| value);
        let is_cut = with_ascii_punctuation(value).ends_with([',', ':'])
            || with_ascii_punctuation(word).starts_with(',');
        is_cut && is_part_of_place(value) && is_part_of_place(word)
    };
    let mut joined: Vec<OsString> = Vec::new();
    for word in words {
        match joined.last_mut() {
            Some(earlier) if continues(&earlier.to_string_lossy(), &word.to_string_lossy()) => {
                earlier.push(" ");
                earlier.push(word);
            }
            _ => joined.push(word.clone()),
        }
    }
    joined
}

/// Moves the command's name in front of any flags that come before it. If `--set` is on both sides of the name,
/// clap would otherwise drop the earlier values. Every flag that may come before the name takes one value.
fn move_command_to_front(words: &mut [OsString]) {
    let mut index = 1;
    while let Some(word) = words.get(index).map(|word| word.to_string_lossy()) {
        if ["--", "--help", "--version", "help"].contains(&&*word) {
            return;
        }
        if !word.starts_with("--") {
            return words[1..=index].rotate_right(1);
        }
        index += if word.contains('=') { 1 } else { 2 };
    }
}

/// clap splits the values of these flags at commas, so a full-width comma must be replaced first.
fn use_ascii_in_lists(words: &mut [OsString]) {
    const LIST_FLAGS: [&str; 7] =
        ["--type", "--space", "--biome", "--bonus", "--taken", "--device", "--kernel"];
    let mut follows_list_flag = false;
    for word in words {
        let text = word.to_string_lossy().into_owned();
        let has_list_flag = text.split_once('=').is_some_and(|(flag, _)| LIST_FLAGS.contains(&flag));
        if follows_list_flag || has_list_flag {
            *word = with_ascii_punctuation(&text).into();
        }
        follows_list_flag = LIST_FLAGS.contains(&text.as_str());
    }
}

/// Puts a space before a word such as `-3,4`, which clap would otherwise read as flags.
fn protect_negative(word: OsString) -> OsString {
    let is_numeric = |rest: &str| {
        let rest = with_ascii_punctuation(rest);
        rest.starts_with(|c: char| c.is_ascii_digit()) && rest.chars().all(|c| "0123456789,.- ".contains(c))
    };
    match word.to_str() {
        Some(text) if text.strip_prefix('-').is_some_and(is_numeric) => format!(" {text}").into(),
        _ => word,
    }
}
