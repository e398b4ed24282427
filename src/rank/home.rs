//! The homes in a map, and which of them a link reaches.

use super::Reasons;
use crate::{
    Error,
    geometry::{Coord, Coverage, Overlap, Rect, Region, Square, best_first},
    sim::{Galaxy, Index},
    spawn::{Judge, Lander, SpawnGround, is_provable},
    world::{Origin, Planet, World, rules::Site},
};
use std::collections::{BTreeMap, HashSet};

/// A planet on which the contract would let a new player start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Home {
    /// The planet.
    pub planet: Planet,
    /// The `?searchCenter=` that lands on it, if any does.
    pub search_center: Option<Coord>,
    /// Where that link lands if someone takes this home first.
    pub if_taken: Option<Coord>,
    /// The energy held at the end of a simulated opening, if it is ranked. Scores may change
    /// between releases.
    pub score: Option<f64>,
    /// How many openings the score is the mean of.
    pub(crate) runs: u64,
    /// The percentage of the map's ranked homes that score less.
    pub(crate) percentile: Option<f64>,
    pub(crate) reasons: Option<Reasons>,
    /// Unscanned ground that could change the score lies inside this.
    pub(crate) unsettled: Option<Region>,
    /// Why it is not ranked.
    pub(crate) flaw: Option<&'static str>,
}

/// A home is ranked only when the ground this far around it is scanned.
pub fn needed_radius(world: &World) -> u32 {
    (5.5 * world.spacing()).min(600.0) as u32
}

impl Home {
    const UNSCANNED: &str = "the ground around it is not scanned";

    /// Follows the link, to prove that it lands here and to learn where it lands otherwise.
    pub(crate) fn follow_link(&mut self, lander: &mut Lander) -> Result<(), Error> {
        let Some(center) = self.search_center else { return Ok(()) };
        if lander.land(center, &[])?.map(|planet| planet.at) == Some(self.planet.at) {
            self.if_taken = lander.land(center, &[self.planet.id])?.map(|planet| planet.at);
        } else {
            let flaw = Some("an imported file left out a home that comes first in its chunk");
            *self = Self { search_center: None, score: None, percentile: None, flaw, ..self.clone() };
        }
        Ok(())
    }
}

/// How many homes a map has.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    pub homes: usize,
    /// Those that can be reached, and whose surroundings are scanned.
    pub ranked: usize,
    /// Those that could be ranked after more scanning.
    pub waiting: usize,
}

impl Census {
    pub(crate) fn count(&mut self, home: &Home) {
        self.homes += 1;
        self.ranked += usize::from(home.flaw.is_none());
        self.waiting += usize::from(home.flaw == Some(Home::UNSCANNED));
    }
}

/// Disjoint rectangles that hold every home in `region`, each small enough to load whole.
pub(crate) fn districts(world: &World, coverage: &Coverage, region: Region) -> Vec<Rect> {
    // With its margins, a district has well under a million planets.
    let side = ((400.0 * world.spacing()) as u32).next_power_of_two();
    let mut ground = SpawnGround::new(world);
    let possible = |square: Square| {
        let known =
            coverage.overlap(square) != Overlap::None && region.overlap(square.rect()) != Overlap::None;
        (known && ground.may_allow(Judge::Contract, square)).then_some(square.side)
    };
    let placed = world.known_planets().into_iter().filter(|planet| world.is_spawn_planet(planet));
    let mut districts = BTreeMap::<Square, Rect>::new();
    for square in best_first(side / 32, possible).chain(placed.map(|planet| Square::chunk(planet.at))) {
        let hull = districts.entry(Square::around(square.corner, side)).or_insert(square.rect());
        *hull = hull.hull(square.rect());
    }
    districts.into_values().collect()
}

/// The untaken homes in `district`, by x and then by y, not yet scored.
pub(crate) fn homes_in(galaxy: &Galaxy, coverage: &Coverage, district: Rect) -> Vec<(Index, Home)> {
    let (world, by_hand) = (galaxy.world, galaxy.world.rules.spawns_by_hand());
    let (mut ground, mut stopped, mut homes) = (SpawnGround::new(world), HashSet::new(), Vec::new());
    for (index, &planet) in galaxy.planets().filter(|(_, planet)| district.contains(planet.at)) {
        let (chunk, natural) = (Square::chunk(planet.at), !by_hand && planet.origin == Origin::Mined);
        if world.chain.taken.contains(&planet.id) {
            continue;
        }
        let stops_here = natural && Judge::Client.accepts(world, &planet);
        let comes_first = stops_here && stopped.insert(chunk);
        let chosen = by_hand
            && world.is_spawn_planet(&planet)
            && Judge::Contract.allows(world, Site::new(planet.at, planet.perlin));
        if !(chosen || natural && Judge::Contract.accepts(world, &planet)) {
            continue;
        }
        let unreachable = match () {
            () if chosen => None,
            () if !is_provable(planet.at) => {
                Some("it is too near the origin for the client to prove its place")
            }
            () if !stops_here => Some("the client does not take it for a home"),
            () if !ground.is_searched(chunk) => Some("the client's search skips its chunk"),
            () if !comes_first => Some("another home comes first in its chunk"),
            () => None,
        };
        let is_known =
            || coverage.covers_inside(Region::disc(planet.at, needed_radius(world)), world.radius());
        let home = Home {
            planet,
            search_center: (unreachable.is_none() && !chosen).then(|| chunk.center()),
            flaw: unreachable.or_else(|| (!is_known()).then_some(Home::UNSCANNED)),
            if_taken: None,
            score: None,
            runs: 0,
            percentile: None,
            reasons: None,
            unsettled: None,
        };
        homes.push((index, home));
    }
    homes
}

/// Takes places in order, skipping each that is less than `apart` from one already taken.
pub(crate) fn spaced<T>(
    items: impl IntoIterator<Item = T>,
    apart: u32,
    place: impl Fn(&T) -> Coord,
) -> impl Iterator<Item = T> {
    let mut taken: Vec<Coord> = Vec::new();
    items.into_iter().filter(move |item| {
        let free = apart == 0 || taken.iter().all(|other| other.distance(place(item)) >= apart.into());
        taken.extend((free && apart > 0).then(|| place(item)));
        free
    })
}
