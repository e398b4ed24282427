//! A node's URL. It often holds an API key, so a message may show only its host.

use crate::report::NodeError;
use url::{Position, Url};

/// The most characters of a node's own words that a message repeats.
const MAX_QUOTED_CHARS: usize = 200;
/// Shorter parts of a URL, such as `v2`, are not secrets, and hiding them would garble a message.
const MIN_SECRET_BYTES: usize = 4;

pub struct NodeUrl(Url);

impl NodeUrl {
    pub fn parse(text: &str) -> Result<Self, NodeError> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).ok_or(NodeError::InvalidUrl)
    }

    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default()
    }

    /// The whole URL, to send a request to.
    pub fn with_secrets(&self) -> &str {
        self.0.as_str()
    }

    /// The start of `text`, with `***` in place of each private part of this URL.
    pub fn redact(&self, text: &str) -> String {
        let private =
            [&self.0[Position::BeforeUsername..Position::BeforeHost], &self.0[Position::BeforePath..]];
        let mut secrets: Vec<String> = private
            .into_iter()
            .flat_map(|part| part.split(['/', '?', '&', '=', ':', '@', '#']))
            .map(str::to_owned)
            .chain(self.0.query_pairs().map(|(_, decoded)| decoded.into_owned()))
            .filter(|part| part.len() >= MIN_SECRET_BYTES)
            .collect();
        // The longest secret is replaced first, since it may contain a shorter secret.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        let redacted = secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "***"));
        redacted.chars().take(MAX_QUOTED_CHARS).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_hidden_wherever_the_url_holds_it() {
        let url = NodeUrl::parse(" https://user:hunter2@node.example/v2/abcd1234?token=x%2By%2Bz ").unwrap();
        assert_eq!(url.host(), "node.example");
        assert_eq!(
            url.redact("node.example v2: hunter2, abcd1234, x%2By%2Bz and x+y+z are unknown"),
            "node.example v2: ***, ***, *** and *** are unknown"
        );
    }
}
