//! Selects the planets for a query, a picture or an export.

use crate::{
    game::world::{Artifact, ArtifactType, Biome, Bonus, Bonuses, Planet, PlanetType, Space, World},
    geometry::{Rect, Region},
    report::RequestError,
    text::{number_ranges, with_ascii_punctuation},
};
use std::{fmt, ops::RangeBounds, str::FromStr};

/// A planet matches if it passes every field. An empty list allows any value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    pub(crate) regions: Vec<Region>,
    pub(crate) levels: Levels,
    pub(crate) kinds: Vec<PlanetType>,
    pub(crate) spaces: Vec<Space>,
    pub(crate) biomes: Vec<Biome>,
    /// A planet must have all of these bonuses.
    pub(crate) bonuses: Bonuses,
    pub(crate) artifacts: Vec<ArtifactType>,
}

/// Whether a list of choices allows `item`. An empty list allows anything.
pub fn allows<T: PartialEq>(list: &[T], item: T) -> bool {
    list.is_empty() || list.contains(&item)
}

impl Filter {
    /// A filter that every planet passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows only planets in `region`. If this is called again, a planet must be in every region.
    #[must_use]
    pub fn within(mut self, region: impl Into<Region>) -> Self {
        self.regions.push(region.into());
        self
    }

    /// Allows only these levels, such as `4..` or `3..=5`.
    #[must_use]
    pub fn levels(self, levels: impl RangeBounds<u8>) -> Self {
        let bits = (0..10_u8).filter(|level| levels.contains(level)).map(|level| 1_u16 << level).sum();
        Self { levels: Levels(bits), ..self }
    }

    /// Allows only these types of planet.
    #[must_use]
    pub fn kinds(self, kinds: impl IntoIterator<Item = PlanetType>) -> Self {
        Self { kinds: kinds.into_iter().collect(), ..self }
    }

    /// Allows only planets in these kinds of space.
    #[must_use]
    pub fn spaces(self, spaces: impl IntoIterator<Item = Space>) -> Self {
        Self { spaces: spaces.into_iter().collect(), ..self }
    }

    /// Allows only these biomes.
    #[must_use]
    pub fn biomes(self, biomes: impl IntoIterator<Item = Biome>) -> Self {
        Self { biomes: biomes.into_iter().collect(), ..self }
    }

    /// Allows only planets that have all of these bonuses.
    #[must_use]
    pub fn bonuses(self, bonuses: impl IntoIterator<Item = Bonus>) -> Self {
        Self { bonuses: bonuses.into_iter().collect(), ..self }
    }

    /// Allows only foundries that yield one of these types of artifact. A job refuses such a filter unless the
    /// world's artifacts are [predictable](World::has_predictable_artifacts).
    #[must_use]
    pub fn artifacts(self, types: impl IntoIterator<Item = ArtifactType>) -> Self {
        Self { artifacts: types.into_iter().collect(), ..self }
    }

    /// Fails if the filter tests something that cannot be known in `world`.
    pub(crate) fn check(&self, world: &World) -> Result<(), RequestError> {
        let is_known = self.artifacts.is_empty() || world.has_predictable_artifacts();
        if is_known { Ok(()) } else { Err(RequestError::ArtifactsNotPredictable) }
    }

    /// Whether `planet` passes the filter.
    pub fn matches(&self, planet: &Planet) -> bool {
        self.levels.contains(planet.level)
            && allows(&self.kinds, planet.kind)
            && allows(&self.spaces, planet.space)
            && allows(&self.biomes, planet.biome)
            && planet.bonuses.is_superset(self.bonuses)
            && self.regions.iter().all(|region| region.contains(planet.at))
            && (self.artifacts.is_empty()
                || Artifact::predicted_for(planet).is_some_and(|found| self.artifacts.contains(&found.kind)))
    }

    /// A rectangle that contains every matching planet, or `None` if the regions' bounds do not overlap.
    pub fn bounds(&self) -> Option<Rect> {
        self.regions.iter().try_fold(Rect::PLANE, |bounds, region| bounds.intersection(region.bounds()))
    }

    /// Whether the filter tests anything other than a planet's place.
    pub fn is_selective(&self) -> bool {
        *self != Self { regions: self.regions.clone(), ..Self::default() }
    }
}

/// A set of levels, with one bit for each level. Users write it as `4`, `4..`, `..2`, `3..5`, `3-5` or `3 to
/// 5`, or as a comma-separated list of such ranges. A range includes both of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Levels(pub u16);

impl Levels {
    pub fn contains(self, level: u8) -> bool {
        self.0 >> level & 1 == 1
    }

    /// This set without the levels below `least`.
    pub fn from(self, least: u8) -> Self {
        Self(self.0 >> least << least)
    }
}

impl Default for Levels {
    fn default() -> Self {
        Self((1 << 10) - 1)
    }
}

impl FromStr for Levels {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = |part: &str| {
            let part = part.trim().replace("..=", "..").replace('+', "..");
            // A dash needs a level on each side, so that `-1` is not read as "up to 1".
            let closed = part.split_once('-').or_else(|| part.split_once("to"));
            let closed = closed.filter(|(low, high)| !low.is_empty() && !high.is_empty());
            let (low, high) = closed.or_else(|| part.split_once("..")).unwrap_or((&part, &part));
            let end =
                |text: &str, open: u8| if text.is_empty() { Some(open) } else { text.trim().parse().ok() };
            let low = end(low, 0)?;
            let high = end(high, 9)?;
            (!part.is_empty() && low <= high && high <= 9).then(|| (2 << high) - (1 << low))
        };
        let text = with_ascii_punctuation(text).to_ascii_lowercase();
        let bits = text.split(',').try_fold(0_u16, |bits, part| Some(bits | range(part)?));
        bits.map(Self).ok_or_else(|| "expected levels from 0 to 9, such as 4, 4.., ..2, 3-5 or 1,3".into())
    }
}

impl fmt::Display for Levels {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let levels: Vec<_> = (0..10).filter(|&level| self.contains(level)).map(usize::from).collect();
        f.pad(&number_ranges(&levels))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn level_ranges_include_both_ends() {
        for (text, shown) in
            [("4", "4"), ("7..", "7 to 9"), ("..1", "0 to 1"), ("3..5", "3 to 5"), ("3..=5,9", "3 to 5, 9")]
        {
            assert_eq!(text.parse::<Levels>().unwrap().to_string(), shown);
        }
        for text in ["", "10", "5..3", "-1", "a", "200..255"] {
            assert!(text.parse::<Levels>().is_err(), "{text}");
        }
    }
}
