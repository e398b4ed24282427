//! The artifact that a foundry yields, and what that artifact scores.

use super::{Planet, PlanetType, World, planet::parse_name, rules::Prospecting};
use num_bigint::BigUint;
use serde::Serialize;
use sha3::{Digest, Keccak256};
use std::{fmt, str::FromStr};
use strum::{Display, VariantArray};

/// The artifact that a foundry will yield. It prints as, for example, `epic photoid-cannon`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Artifact {
    /// The artifact's type.
    #[serde(rename = "type")]
    pub kind: ArtifactType,
    /// The artifact's rarity.
    pub rarity: Rarity,
}

/// A type of artifact that foundries yield.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Display, Serialize, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum ArtifactType {
    /// Written `monolith`.
    Monolith,
    /// Written `colossus`.
    Colossus,
    /// Written `pyramid`.
    Pyramid,
    /// Written `wormhole`.
    Wormhole,
    /// Written `planetary-shield`.
    PlanetaryShield,
    /// Written `photoid-cannon`.
    PhotoidCannon,
    /// Written `bloom-filter`.
    BloomFilter,
    /// Written `black-domain`.
    BlackDomain,
}

/// An artifact's rarity. Rarer artifacts are stronger, and score more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Display, Serialize, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Rarity {
    /// Written `common`.
    Common,
    /// Written `rare`.
    Rare,
    /// Written `epic`.
    Epic,
    /// Written `legendary`.
    Legendary,
    /// Written `mythic`.
    Mythic,
}

/// A roll is a number below this.
const ROLLS: u8 = 255;

impl ArtifactType {
    fn of_roll(roll: u8) -> Self {
        match roll {
            ..39 => Self::Monolith,
            39..78 => Self::Colossus,
            78..156 => Self::Pyramid,
            156..171 => Self::Wormhole,
            171..186 => Self::PlanetaryShield,
            186..201 | 231.. => Self::PhotoidCannon,
            201..216 => Self::BloomFilter,
            216..231 => Self::BlackDomain,
        }
    }

    /// The chance that a foundry with a predictable artifact yields one of `types`.
    pub(super) fn chance_of_any(types: &[Self]) -> f64 {
        (0..ROLLS).filter(|&roll| types.contains(&Self::of_roll(roll))).count() as f64 / f64::from(ROLLS)
    }
}

impl FromStr for ArtifactType {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse_name(text)
    }
}

impl Rarity {
    /// `level` is a foundry's level plus its bonus.
    fn of_level(level: u8) -> Self {
        Self::VARIANTS[usize::from(level / 2).min(Self::VARIANTS.len() - 1)]
    }
}

impl Artifact {
    /// The artifact that `planet` yields if the world's artifacts are predictable. Only a foundry yields one.
    pub(super) fn predicted_for(planet: &Planet) -> Option<Self> {
        if planet.kind != PlanetType::Foundry {
            return None;
        }
        let roll = |number: &BigUint| u8::try_from(number % ROLLS).expect("a remainder is below its divisor");
        let seed = BigUint::from_bytes_be(&Keccak256::digest(planet.id.bytes()));
        let type_roll = roll(&seed);
        let bonus = match roll(&((seed - type_roll) >> 8_u8)) {
            ..4 => 2,
            4..16 => 1,
            _ => 0,
        };
        Some(Self { kind: ArtifactType::of_roll(type_roll), rarity: Rarity::of_level(planet.level + bonus) })
    }
}

impl fmt::Display for Artifact {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{} {}", self.rarity, self.kind))
    }
}

impl World {
    /// Whether each foundry's artifact is known in advance. That is so in an Arena lobby whose `RANDOM_ARTIFACTS`
    /// is false.
    pub fn has_predictable_artifacts(&self) -> bool {
        self.rules.artifacts().are_predictable
    }

    /// The artifact that `planet` yields. Returns `None` unless the planet is a foundry, and the world's artifacts
    /// are [predictable](Self::has_predictable_artifacts).
    pub fn artifact(&self, planet: &Planet) -> Option<Artifact> {
        self.has_predictable_artifacts().then(|| Artifact::predicted_for(planet))?
    }

    /// Whether players can collect artifacts, and get points for them.
    pub(crate) fn scores_artifacts(&self) -> bool {
        let rules = self.rules.artifacts();
        rules.give_points && rules.prospecting != Prospecting::Impossible
    }

    /// The points for the artifact of `planet`. They are an average, unless the artifact is predictable.
    pub(crate) fn artifact_points(&self, planet: &Planet) -> f64 {
        match self.artifact(planet) {
            Some(artifact) => self.points_of_rarity(artifact.rarity),
            None if planet.kind == PlanetType::Foundry => self.average_artifact_points(planet.level),
            None => 0.0,
        }
    }

    /// The average points for the artifact of a foundry of this level.
    pub(crate) fn average_artifact_points(&self, level: u8) -> f64 {
        let chances = (level..).zip(self.rules.artifacts().bonus_chances);
        chances.map(|(level, chance)| chance * self.points_of_rarity(Rarity::of_level(level))).sum()
    }

    fn points_of_rarity(&self, rarity: Rarity) -> f64 {
        // The game's table starts with an entry for "unknown".
        self.params.artifact_point_values[rarity as usize + 1] as f64
    }

    /// The points for withdrawing one unit of silver, without any materials.
    pub(crate) fn points_per_silver(&self) -> f64 {
        self.params.silver_score_value as f64 / 100.0
    }
}
