//! One player's view of a running game at one moment: their planets, other players' planets, and the voyages that are
//! under way.

use super::{Energy, Planet, Seconds, Silver, Stats, World, rules::JunkRule};
use crate::{
    game::hash::LocationId,
    geometry::{Coord, PlaceSet},
    report::RouteError,
};
use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, SystemTime},
};

/// A player's planets, and what that player could see of the game, when the empire file was saved.
///
/// An empire holds the player's secret coordinates. dfmap never stores it in a map.
#[derive(Clone, Debug, Default)]
pub struct Empire {
    /// The home decides which planets Arena blocks for this player.
    pub(crate) home: Option<Planet>,
    pub(crate) junk: u64,
    /// The player's own limit on junk, if it is known. Otherwise the world's limit applies.
    pub(crate) junk_limit: Option<u64>,
    pub(crate) planets: BTreeMap<Coord, LivePlanet>,
    /// Every other planet that someone has touched, if the player knows where it is.
    pub(crate) others: Arc<BTreeMap<Coord, LivePlanet>>,
    /// Whether `others` came from the game. If not, nothing is known about other players.
    pub(crate) knows_others: bool,
    /// Sorted by the target's id.
    pub(crate) voyages: Vec<LiveVoyage>,
    /// The player's gear ship, if the file says where it is.
    pub(crate) gear_ship: Option<LiveShip>,
    /// In Unix seconds.
    pub(crate) saved_at: Option<u64>,
}

/// Who owns a planet, or has sent a voyage. Other players are named by their addresses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Player,
    Teammate(Arc<str>),
    Opponent(Arc<str>),
}

/// A planet as it is in the running game.
#[derive(Clone, Debug, PartialEq)]
pub struct LivePlanet {
    pub planet: Planet,
    pub owner: Option<Owner>,
    pub energy: Energy,
    pub silver: Silver,
    /// The planet's upgrade ranks in defense, range and speed.
    pub ranks: [u8; 3],
    /// The planet's stats, including the effects of its upgrades, ships and artifacts.
    pub stats: Stats,
    /// The junk that has not been taken on yet.
    pub junk: u64,
    /// Whether the owner must still take on the junk, under rules that make this a step of its own.
    pub awaits_junk: bool,
    /// Whether any player started here. Such a planet can never be abandoned.
    pub is_home: bool,
    /// Whether a titan has stopped the planet's energy from growing.
    pub is_paused: bool,
    /// Whether the planet is destroyed or frozen. No move can then leave it or reach it.
    pub is_closed: bool,
    /// Whether the player joins the game on this planet as the plan starts.
    pub is_joining: bool,
    pub artifact_search: ArtifactSearch,
}

/// How far the search for a foundry's one artifact has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ArtifactSearch {
    #[default]
    NotStarted,
    /// The foundry is prospected, and there is still time to find its artifact.
    Prospected,
    /// The artifact has been found, or can no longer be found.
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LiveShip {
    /// The planet that the ship is on, or is flying to.
    pub planet: Planet,
    /// Counted from when the file was saved. It is zero if the ship has landed.
    pub arrives: Seconds,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LiveVoyage {
    pub player: Owner,
    pub from: Option<LocationId>,
    pub to: LocationId,
    /// The energy that arrives. A ship's voyage has none.
    pub energy: Energy,
    pub silver: Silver,
    /// Counted from when the file was saved.
    pub arrives: Seconds,
}

impl Owner {
    /// `you`, or the player's address.
    pub fn name(&self) -> &str {
        match self {
            Self::Player => "you",
            Self::Teammate(address) | Self::Opponent(address) => address,
        }
    }

    pub fn is_opponent(&self) -> bool {
        matches!(self, Self::Opponent(_))
    }
}

impl LivePlanet {
    /// An owned planet that is at its energy cap, and has no upgrades.
    pub fn full(world: &World, planet: Planet, owner: Owner) -> Self {
        let stats = world.stats(&planet);
        Self {
            planet,
            owner: Some(owner),
            energy: Energy(stats.energy_cap),
            silver: Silver(stats.silver),
            ranks: [0; 3],
            stats,
            junk: 0,
            awaits_junk: false,
            is_home: false,
            is_paused: false,
            is_closed: false,
            is_joining: false,
            artifact_search: ArtifactSearch::NotStarted,
        }
    }

    /// Whether the player or a teammate owns the planet.
    pub fn is_friendly(&self) -> bool {
        self.owner.as_ref().is_some_and(|owner| !owner.is_opponent())
    }

    pub fn joining(world: &World, home: Planet) -> Self {
        Self { is_home: true, is_joining: true, ..Self::full(world, home, Owner::Player) }
    }
}

impl Empire {
    /// The places of the player's planets, ordered by x and then by y.
    pub fn places(&self) -> impl Iterator<Item = Coord> {
        self.planets.keys().copied()
    }

    /// Who owns the planet at `at`: `you`, another player's address, or `None` if the file shows no owner.
    pub fn owner(&self, at: Coord) -> Option<&str> {
        Some(self.live(at)?.owner.as_ref()?.name())
    }

    /// When the file was saved, if it says so. Every plan's clock starts then.
    pub fn saved_at(&self) -> Option<SystemTime> {
        SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(self.saved_at?))
    }

    /// The empire of a player who is joining on `home`.
    pub(crate) fn of_home(world: &World, home: Planet) -> Self {
        Self {
            home: Some(home),
            planets: [(home.at, LivePlanet::joining(world, home))].into(),
            ..Self::default()
        }
    }

    pub(crate) fn place_set(&self) -> PlaceSet {
        PlaceSet::new(self.places())
    }

    pub(crate) fn live(&self, at: Coord) -> Option<&LivePlanet> {
        self.planets.get(&at).or_else(|| self.others.get(&at))
    }

    /// The player's planets, and then every other planet that the file describes.
    pub(crate) fn all_planets(&self) -> impl Iterator<Item = &LivePlanet> {
        self.planets.values().chain(self.others.values())
    }

    /// The player's planets that can send and receive moves.
    pub(crate) fn usable_planets(&self) -> impl Iterator<Item = &LivePlanet> + Clone {
        self.planets.values().filter(|live| !live.is_closed)
    }

    pub(crate) fn voyages_to(&self, planet: &Planet) -> &[LiveVoyage] {
        let first = self.voyages.partition_point(|voyage| voyage.to < planet.id);
        let count = self.voyages[first..].partition_point(|voyage| voyage.to == planet.id);
        &self.voyages[first..first + count]
    }

    /// Whether a plan may capture `planet` along its way. Only pirates may hold it, no other player may be attacking
    /// it, and its defenders must be known.
    pub(crate) fn is_free(&self, world: &World, planet: &Planet) -> bool {
        let mut attacks = self.voyages_to(planet).iter().filter(|voyage| voyage.energy > Energy::ZERO);
        let is_unowned = match self.live(planet.at) {
            Some(live) => live.owner.is_none() && !live.is_closed,
            None => attacks.clone().next().is_some() || !world.is_taken(planet),
        };
        is_unowned
            && !world.must_be_joined(planet)
            && attacks.all(|voyage| voyage.player == Owner::Player)
            && world.allows_moves_to(planet)
            && !self.home.is_some_and(|home| world.blocks_move(&home, planet.at))
    }

    /// Fails if the empire was read for another world.
    pub(crate) fn check_world(&self, world: &World) -> Result<(), RouteError> {
        let is_foreign = |live: &LivePlanet| world.hash().id(live.planet.at) != live.planet.id;
        if self.planets.values().next().is_some_and(is_foreign) {
            Err(RouteError::OtherWorld)
        } else {
            Ok(())
        }
    }

    /// Fails if a plan for this empire would have to guess a rule.
    pub(crate) fn check_plannable(&self, world: &World) -> Result<(), RouteError> {
        self.check_world(world)?;
        let limit = world.params.space_junk_limit;
        if self.usable_planets().next().is_none() {
            Err(RouteError::NoStart)
        } else if self.home.is_none() && world.has_blocks() {
            Err(RouteError::HomeUnknown)
        } else if world.rules.moves().junk == JunkRule::TakenByOwner
            && self.junk_limit.is_none()
            && self.junk > limit
        {
            Err(RouteError::JunkLimitUnknown { junk: self.junk, limit })
        } else {
            Ok(())
        }
    }
}
