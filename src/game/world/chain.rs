//! Where a running game is, and what had happened in it when it was last read.

use super::{GameUrl, PlanetType};
use crate::{game::hash::LocationId, geometry::Coord};
use std::{collections::HashSet, fmt, str::FromStr};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chain {
    /// The address of the contract that this state was read from.
    pub address: Option<Address>,
    /// The page on which the game is played.
    pub game_url: Option<GameUrl>,
    /// Planets that someone has touched, which can no longer be homes.
    pub taken: HashSet<LocationId>,
    /// Whether `taken` came from the game. If not, `taken` is empty, and any planet may be taken.
    pub knows_taken: bool,
    /// Sorted by place.
    pub revealed: Vec<Revealed>,
}

impl Chain {
    /// The game's contract. If no contract was read, this is the contract that the address of the game's page
    /// names.
    pub fn contract(&self) -> Option<Address> {
        self.address.clone().or_else(|| self.game_url.as_ref()?.contract())
    }
}

/// A planet whose place is public. Its level and type come from the chain and not from the hash, because an
/// admin may have placed the planet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Revealed {
    pub at: Coord,
    pub level: u8,
    pub kind: PlanetType,
}

/// A contract's address: `0x` and 40 hex digits, in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address(String);

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_ascii_lowercase();
        match text.strip_prefix("0x") {
            Some(digits) if digits.len() == 40 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) => {
                Ok(Self(text))
            }
            _ => Err("a contract's address is 0x and 40 hex digits".into()),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}
