//! What a planet is.

use crate::{game::hash::LocationId, geometry::Coord, text::with_ascii_punctuation};
use enumset::{EnumSet, EnumSetType};
use serde::Serialize;
use std::{fmt, str::FromStr};
use strum::{Display, VariantArray};

/// A planet, with the facts that follow from its id and its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Planet {
    /// The planet's coordinates.
    pub at: Coord,
    /// The hash of the planet's coordinates.
    pub id: LocationId,
    /// The noise that decides its space type.
    pub perlin: u8,
    /// The noise that decides its biome.
    pub biomebase: u8,
    /// The kind of space that it lies in.
    pub space: Space,
    /// Its biome.
    pub biome: Biome,
    /// From 0 to 9.
    pub level: u8,
    /// Its type.
    pub kind: PlanetType,
    pub(crate) bonuses: Bonuses,
    pub(crate) origin: Origin,
}

impl Planet {
    /// Whether it has this bonus.
    pub fn has(&self, bonus: Bonus) -> bool {
        self.bonuses.contains(bonus)
    }
}

/// A kind of space. Planets in the later ones are stronger, and harder to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Display, Serialize, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Space {
    /// Written `nebula`.
    Nebula,
    /// Written `space`.
    Space,
    /// Written `deep-space`.
    DeepSpace,
    /// Written `dead-space`.
    DeadSpace,
}

/// A planet's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Display, Serialize, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum PlanetType {
    /// Written `planet`.
    Planet,
    /// Written `asteroid-field`.
    AsteroidField,
    /// Written `foundry`.
    Foundry,
    /// Written `spacetime-rip`.
    SpacetimeRip,
    /// Written `quasar`.
    Quasar,
}

/// A biome. Dead space has one biome, and each other kind of space has three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Display, Serialize, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Biome {
    /// Written `ocean`.
    Ocean,
    /// Written `forest`.
    Forest,
    /// Written `grassland`.
    Grassland,
    /// Written `tundra`.
    Tundra,
    /// Written `swamp`.
    Swamp,
    /// Written `desert`.
    Desert,
    /// Written `ice`.
    Ice,
    /// Written `wasteland`.
    Wasteland,
    /// Written `lava`.
    Lava,
    /// Written `corrupted`.
    Corrupted,
}

/// A bonus doubles one of a planet's stats, except for the space junk bonus, which halves the planet's junk.
#[derive(Debug, Hash, PartialOrd, Ord, Display, EnumSetType, Serialize, VariantArray)]
#[enumset(no_ops, repr = "u8")]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Bonus {
    /// Written `energy-cap`.
    EnergyCap,
    /// Written `energy-growth`.
    EnergyGrowth,
    /// Written `range`.
    Range,
    /// Written `speed`.
    Speed,
    /// Written `defense`.
    Defense,
    /// Written `space-junk`.
    SpaceJunk,
}

/// How dfmap learned of a planet. Only a mined planet is sure to lie in a scanned area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Display, Serialize, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Origin {
    /// Written `mined`.
    Mined,
    /// Written `placed`.
    Placed,
    /// Written `revealed`.
    Revealed,
}

pub type Bonuses = EnumSet<Bonus>;

impl Bonus {
    /// A planet has a bonus when that bonus's byte of its id is below this.
    pub(crate) const ODDS_IN_256: u8 = 16;

    /// The bonuses that these bytes of an id grant: one byte for each bonus, in order.
    pub(crate) fn from_rolls(rolls: impl IntoIterator<Item = u8>) -> Bonuses {
        let granted = Self::VARIANTS.iter().zip(rolls).filter(|&(_, roll)| roll < Self::ODDS_IN_256);
        granted.map(|(&bonus, _)| bonus).collect()
    }
}

/// An enum whose variants have names for people, and are numbered from zero in maps and on the chain.
pub trait Named: VariantArray + Copy + fmt::Display {
    fn from_number(number: u8) -> Option<Self> {
        Self::VARIANTS.get(usize::from(number)).copied()
    }

    fn names() -> Vec<String> {
        Self::VARIANTS.iter().map(ToString::to_string).collect()
    }
}

impl<T: VariantArray + Copy + fmt::Display> Named for T {}

/// Reads a name in any letter case, singular or plural, with spaces or underscores in place of hyphens. One
/// word of a name, such as `rip`, is enough if no other name has that word.
pub(super) fn parse_name<T: Named>(text: &str) -> Result<T, String> {
    let given = with_ascii_punctuation(text).trim().to_ascii_lowercase().replace([' ', '_'], "-");
    let is_given = |name: &str| {
        let plural = name.strip_suffix('y').map_or(format!("{name}s"), |stem| format!("{stem}ies"));
        [name, &plural, &name.replace('-', "")].contains(&given.as_str())
    };
    let only_match = |test: &dyn Fn(&str) -> bool| {
        let mut matches = T::VARIANTS.iter().copied().filter(|variant| test(&variant.to_string()));
        matches.next().filter(|_| matches.next().is_none())
    };
    only_match(&is_given)
        .or_else(|| only_match(&|name| name.split('-').any(is_given)))
        .ok_or_else(|| format!("expected one of {}", T::names().join(", ")))
}

impl FromStr for Space {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse_name(text)
    }
}

/// Also reads the names that the game's code and its plugins use, such as `SILVER_MINE`.
impl FromStr for PlanetType {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let letters = with_ascii_punctuation(text).to_ascii_lowercase().replace([' ', '_', '-'], "");
        match letters.trim_start_matches("planettype.").trim_end_matches('s') {
            "planet" => Ok(Self::Planet),
            "silvermine" => Ok(Self::AsteroidField),
            "ruin" => Ok(Self::Foundry),
            "tradingpost" => Ok(Self::SpacetimeRip),
            "silverbank" => Ok(Self::Quasar),
            _ => parse_name(text),
        }
    }
}

impl FromStr for Biome {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse_name(text)
    }
}

impl FromStr for Bonus {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse_name(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_word_of_a_name_will_do_unless_it_is_ambiguous() {
        assert_eq!("asteroid".parse(), Ok(PlanetType::AsteroidField));
        assert_eq!("Rips".parse(), Ok(PlanetType::SpacetimeRip));
        assert_eq!("foundries".parse(), Ok(PlanetType::Foundry));
        assert_eq!("space".parse(), Ok(Space::Space));
        assert_eq!("dead".parse(), Ok(Space::DeadSpace));
        assert_eq!("energyCap".parse(), Ok(Bonus::EnergyCap));
        assert!("energy".parse::<Bonus>().unwrap_err().contains("energy-cap, energy-growth"));
    }
}
