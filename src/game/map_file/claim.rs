//! A claim is what a file says about one planet. A flaw is a way in which a claim can be wrong.

use crate::{
    game::{
        hash::LocationId,
        world::{Planet, World},
    },
    geometry::Coord,
};
use num_bigint::BigUint;

#[derive(Clone, Debug)]
pub struct Claim {
    pub at: Coord,
    pub id: StatedId,
    pub perlin: Option<f64>,
    pub biomebase: Option<f64>,
}

/// An id as a file gives it. Exports write ids in hex and remote explorers write them in decimal. Some ids
/// can be read either way, so both readings are kept.
#[derive(Clone, Copy, Debug)]
pub struct StatedId {
    as_hex: Option<LocationId>,
    as_decimal: Option<LocationId>,
}

impl StatedId {
    pub fn parse(text: &str) -> Self {
        let digits = text.trim().trim_start_matches("0x");
        let mut bytes = [0; 32];
        let is_hex =
            hex::decode_to_slice(format!("{:0>64}", digits.trim_start_matches('0')), &mut bytes).is_ok();
        let is_decimal = digits.len() < 100 && digits.bytes().all(|digit| digit.is_ascii_digit());
        let decimal = is_decimal.then(|| digits.parse::<BigUint>().ok()).flatten();
        Self {
            as_hex: is_hex.then_some(LocationId(bytes)),
            as_decimal: decimal.as_ref().and_then(LocationId::from_number),
        }
    }

    pub fn is(self, id: LocationId) -> bool {
        self.as_hex == Some(id) || self.as_decimal == Some(id)
    }
}

/// What is wrong with a claim. Flaws are tested in this order, and only the first is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The place hashes to another id.
    Id,
    /// The id is correct, but it is too large for the world's rarity.
    Rarity,
    /// The id is within the rarity bound, but it fails the fork's own test of whether a planet exists.
    Existence,
    Perlin,
    Biomebase,
}

impl Claim {
    pub fn of(planet: &Planet) -> Self {
        Self {
            at: planet.at,
            id: StatedId { as_hex: Some(planet.id), as_decimal: None },
            perlin: Some(planet.perlin.into()),
            biomebase: Some(planet.biomebase.into()),
        }
    }

    /// What is wrong with this claim, given the id and the planet that the reference finds at its place.
    pub fn flaw(&self, world: &World, id: LocationId, planet: Option<&Planet>) -> Option<Flaw> {
        match planet.filter(|_| world.is_minable(id)) {
            _ if !self.id.is(id) => Some(Flaw::Id),
            None if id >= world.bound() => Some(Flaw::Rarity),
            None => Some(Flaw::Existence),
            Some(planet) if contradicts(self.perlin, planet.perlin) => Some(Flaw::Perlin),
            Some(planet) if contradicts(self.biomebase, planet.biomebase) => Some(Flaw::Biomebase),
            Some(_) => None,
        }
    }

    pub fn holds_in(&self, world: &World) -> bool {
        self.flaw(world, world.hash().id(self.at), world.planet_at(self.at).as_ref()).is_none()
    }
}

pub fn contradicts(stated: Option<f64>, actual: u8) -> bool {
    stated.is_some_and(|stated| stated.floor() != f64::from(actual))
}
