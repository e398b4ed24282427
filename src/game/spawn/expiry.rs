//! How far the world's rim can move before a link lands somewhere else.
//!
//! A link can fail in two ways. Its home may drop out of the spawn area, which some worlds keep near the rim.
//! Or the spawn area may come to include a planet that the client's search meets before the home. Such a
//! planet stays in the spawn area for longer than the home does. So a link that has failed never works again,
//! and a binary search can find the last radius at which it works.

use crate::{
    game::world::{World, rules::players_at_radius},
    report::Error,
    text::{counted, grouped},
};
use serde::Serialize;
use std::fmt;

const MAX_RADIUS: u32 = i32::MAX.unsigned_abs();

/// When a link stops landing on its home, as the world's rim moves. Prints as `radius 305,100, about 8 more players`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Expiry {
    /// The last radius at which the link works. This is the greatest such radius, or the least in a world
    /// that shrinks.
    pub radius: u32,
    /// The greatest total number of players for which the world stays within that radius, if players make the
    /// world grow. The real number may be lower up to round 2 and from round 5 on, where touching level 4
    /// planets also makes the world grow.
    pub players: Option<u32>,
    /// How many of those players have not joined yet.
    pub more_players: Option<u32>,
}

impl Expiry {
    /// Returns `None` if the link works at every future radius. `holds` is given `world` at other radii, and
    /// says whether the link works there.
    pub(super) fn find(
        world: &World,
        mut holds: impl FnMut(&World) -> Result<bool, Error>,
    ) -> Result<Option<Self>, Error> {
        let mut holding = world.radius();
        let mut failing = if world.params.shrink > 0 { 1 } else { MAX_RADIUS };
        if holds(&world.with_radius(failing))? {
            return Ok(None);
        }
        while holding.abs_diff(failing) > 1 {
            let middle = holding.midpoint(failing);
            if holds(&world.with_radius(middle))? {
                holding = middle;
            } else {
                failing = middle;
            }
        }
        let players_at = |radius| players_at_radius(world.version.radius_growth, &world.params, radius);
        let players = players_at(holding);
        let joined = match world.params.world_radius {
            Some(today) => players_at(today).unwrap_or(0),
            None => world.params.players_joined,
        };
        let more_players = players.map(|players| players.saturating_sub(joined));
        Ok(Some(Self { radius: holding, players, more_players }))
    }
}

impl fmt::Display for Expiry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "radius {}", grouped(self.radius))?;
        match self.more_players {
            Some(0) => write!(f, ", no more players"),
            Some(players) => write!(f, ", about {}", counted(players.into(), "more player")),
            None => Ok(()),
        }
    }
}
