//! The address of the page on which a game is played.

use super::Address;
use std::{fmt, str::FromStr};
use url::Url;

/// The address that the browser shows once the game has loaded, such as `https://game.example/play/0xCONTRACT`.
///
/// Only that page reads a `?searchCenter=` link. The game's front page and its `/play` page both redirect to
/// it, and the redirect drops the link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameUrl(Url);

const WHERE_TO_FIND_IT: &str = "Open the game, and copy the address that the browser shows once the game has \
    loaded, such as https://game.example/play/0xCONTRACT";

impl GameUrl {
    /// The address that a running game reported for its own page. That page may be a site's front page.
    pub fn of_running_game(text: &str) -> Result<Self, String> {
        let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or_else(|| {
            format!("the game's address must start with https:// or http://. {WHERE_TO_FIND_IT}")
        })?;
        // Links are printed and shared, so they must not contain a user name or a password.
        _ = (url.set_username(""), url.set_password(None));
        let url = Self(url);
        if url.contract().is_none() && url.0.path().trim_end_matches('/').to_lowercase().ends_with("/play") {
            return Err(format!(
                "the game redirects an address that ends in /play, and drops the link on the way. {WHERE_TO_FIND_IT}"
            ));
        }
        Ok(url)
    }

    /// The page's origin, as a browser sends it in a request's `Origin` header.
    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    /// The game's contract, if this URL ends with a contract's address.
    pub fn contract(&self) -> Option<Address> {
        Self::last_segments(&self.0).find_map(|segment| segment.parse().ok())
    }

    /// The places in an address where a game names its contract: the end of the fragment, and the end of the path.
    pub fn last_segments(url: &Url) -> impl Iterator<Item = &str> {
        let parts = url.fragment().into_iter().chain([url.path()]);
        parts.filter_map(|part| part.split('?').next()?.trim_end_matches('/').rsplit('/').next())
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

/// Reads an address that a person typed or copied.
impl FromStr for GameUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let url = Self::of_running_game(text)?;
        if url.0.path() == "/" && url.0.query().is_none() && url.0.fragment().is_none() {
            return Err(format!(
                "this is the site's front page, which does not pass a link on to the game. {WHERE_TO_FIND_IT}"
            ));
        }
        Ok(url)
    }
}

impl fmt::Display for GameUrl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}
