//! Reading numbers and punctuation the way people type them.

/// `text` with plain ASCII in place of the full-width characters of East Asian keyboards, and in place of the
/// dashes and spaces that word processors put in.
pub fn with_ascii_punctuation(text: &str) -> String {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    let plain = |c: char| match c {
        '！'..='～' => char::from_u32(u32::from(c) - FULL_WIDTH_OFFSET).unwrap_or(c),
        '、' => ',',
        '。' => '.',
        '【' => '[',
        '】' => ']',
        '−' | '–' | '—' => '-',
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    text.chars().map(plain).collect()
}

/// Reads a whole number, with or without separators between its thousands: `53000`, `53,000`, `53 000` or `53_000`.
/// `1,5` and `53.000` are refused, because they mean different numbers in different countries.
pub fn whole_number(text: &str) -> Option<i128> {
    let text = with_ascii_punctuation(text).replace('_', "");
    let groups: Vec<_> = text.trim().split([',', ' ']).collect();
    let (first, rest) = groups.split_first()?;
    let first = first.trim_start_matches(['+', '-']);
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.iter().all(|group| group.len() == 3);
    groups.concat().parse().ok().filter(|_| rest.is_empty() || is_grouped)
}
