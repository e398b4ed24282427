//! The rings that show who owns each planet.

use super::palette::{self, Rgb};
use crate::{
    game::world::{Empire, Owner},
    geometry::Coord,
};
use serde::Serialize;

/// The planets that one side owns.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Side {
    /// What the legend calls these planets.
    pub name: &'static str,
    #[serde(serialize_with = "as_css")]
    #[cfg_attr(test, ts(as = "String"))]
    pub colour: Rgb,
    pub planets: Vec<OwnedPlanet>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OwnedPlanet {
    pub at: Coord,
    pub level: u8,
}

fn as_css<S: serde::Serializer>(colour: &Rgb, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&colour.css())
}

/// The sides that own any planet, in the order in which to draw them. The player comes last, and so is on top.
pub fn sides(empire: &Empire) -> Vec<Side> {
    let side = |name, colour, is_member: fn(&Owner) -> bool| {
        let all = empire.planets.values().chain(empire.others.values());
        let members = all.filter(|live| live.owner.as_ref().is_some_and(is_member));
        let planets =
            members.map(|live| OwnedPlanet { at: live.planet.at, level: live.planet.level }).collect();
        Side { name, colour, planets }
    };
    let sides = [
        side("opponent's", palette::OPPONENTS, Owner::is_opponent),
        side("teammate's", palette::TEAMMATES, |owner| matches!(owner, Owner::Teammate(_))),
        side("yours", palette::YOURS, |owner| *owner == Owner::Player),
    ];
    sides.into_iter().filter(|side| !side.planets.is_empty()).collect()
}
