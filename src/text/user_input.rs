//! Reading numbers and punctuation the way people type them.

/// Replaces each character that looks like an ASCII character with that character. Word processors put in curly
/// quotes, long dashes and special spaces, and East Asian keyboards type full-width forms. Invisible characters
/// are removed.
pub fn replace_look_alikes(text: &str) -> String {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    let plain = |c: char| match c {
        '\u{200b}' | '\u{feff}' => None,
        '！'..='～' => char::from_u32(u32::from(c) - FULL_WIDTH_OFFSET),
        '、' => Some(','),
        '。' => Some('.'),
        '【' => Some('['),
        '】' => Some(']'),
        '−' | '–' | '—' => Some('-'),
        '“' | '”' | '„' => Some('"'),
        '‘' | '’' => Some('\''),
        _ if c.is_whitespace() && !c.is_ascii() => Some(' '),
        _ => Some(c),
    };
    if text.is_ascii() { text.into() } else { text.chars().filter_map(plain).collect() }
}

/// Like [`replace_look_alikes`], for a value that was typed on one line. Tabs and line ends also become spaces.
pub fn with_ascii_punctuation(text: &str) -> String {
    replace_look_alikes(text).replace(char::is_whitespace, " ")
}

/// Removes the separators from a number such as `53,000`, `53 000`, `53'000` or `53_000`.
///
/// Returns `None` for text such as `1,5`, `0,500` or `53.000`, which means different numbers in different countries.
pub fn without_thousands_separators(text: &str) -> Option<String> {
    let text = with_ascii_punctuation(text).replace('_', "");
    let groups: Vec<_> = text.trim().split([',', ' ', '\'']).collect();
    let (first, rest) = groups.split_first()?;
    let first = first.trim_start_matches(['+', '-']);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = (1..=3).contains(&first.len())
        && is_digits(first)
        && !first.starts_with('0')
        && rest.iter().all(|group| group.len() == 3 && is_digits(group));
    (is_grouped || (rest.is_empty() && !is_ambiguous_number(first))).then(|| groups.concat())
}

/// Reads a whole number, with or without separators between its thousands.
pub fn whole_number(text: &str) -> Option<i128> {
    without_thousands_separators(text)?.parse().ok()
}

/// Whether `text` is a number like `12.000`, which is twelve in English but twelve thousand in much of the world.
pub fn is_ambiguous_number(text: &str) -> bool {
    let Some((whole, fraction)) = text.trim_start_matches(['+', '-']).split_once('.') else { return false };
    let is_digits =
        |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    is_digits(whole) && is_digits(fraction) && fraction.len() == 3
}
