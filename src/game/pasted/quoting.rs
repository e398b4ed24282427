//! The layers of quotes that consoles and spreadsheets put around JSON.

pub const QUOTES: [char; 3] = ['"', '\'', '`'];

/// How one layer writes the quotes that are inside it.
#[derive(Clone, Copy)]
pub enum Quoting {
    /// `'{"key": 1}'`
    Verbatim,
    /// `"{\"key\": 1}"`, with or without the outer quotes.
    Escaped,
    /// `"{""key"": 1}"`, as in a spreadsheet's cell.
    Doubled,
}

impl Quoting {
    /// If `text` starts with JSON inside a layer of quotes, returns that layer and the text after its opening quote.
    pub fn around(text: &str) -> Option<(Self, &str)> {
        let text = text.trim_start();
        let after_quote = text.strip_prefix(QUOTES);
        let inner = after_quote.unwrap_or(text);
        // The search also stops at a slash, which starts a comment. A backslash in a comment is not an escape.
        let from_first_mark = inner.trim_start_matches(|c| !matches!(c, '\\' | '"' | '/'));
        let layer = if from_first_mark.starts_with('\\') {
            Self::Escaped
        } else if from_first_mark.starts_with("\"\"") && text.starts_with('"') {
            Self::Doubled
        } else {
            after_quote.and(Some(Self::Verbatim))?
        };
        starts_like_json(inner).then_some((layer, inner))
    }

    /// Turns text from inside this layer back into what it was before it was quoted.
    pub fn undo(self, text: &str) -> String {
        match self {
            Self::Verbatim => text.into(),
            Self::Escaped => unescape(text),
            Self::Doubled => text.replace("\"\"", "\""),
        }
    }
}

/// Whether `text` opens an object or a list of objects, once further quotes, escapes and spaces are ignored.
fn starts_like_json(text: &str) -> bool {
    let text = text.replace("\\n", "").replace("\\r", "").replace("\\t", "");
    let mut marks = text.chars().filter(|&c| c != '\\' && !c.is_whitespace() && !QUOTES.contains(&c));
    matches!((marks.next(), marks.next()), (Some('{'), _) | (Some('['), Some('{' | ']')))
}

/// Undoes the backslash escapes of a JavaScript string.
fn unescape(text: &str) -> String {
    let mut rest = text.chars();
    let next_character = || match rest.next()? {
        '\\' => match rest.next()? {
            'n' => Some('\n'),
            'r' => Some('\r'),
            't' => Some('\t'),
            'u' => {
                let code = u32::from_str_radix(&String::from_iter(rest.by_ref().take(4)), 16).ok();
                Some(code.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER))
            }
            escaped => Some(escaped),
        },
        plain => Some(plain),
    };
    std::iter::from_fn(next_character).collect()
}
