//! Finding the homes in a map. The map is divided into *districts*, each small enough to hold in memory.

use super::{Home, HomeStatus};
use crate::{
    game::{
        spawn::{SpawnArea, SpawnCheck, is_provable},
        world::{
            Origin, Planet, World,
            rules::{Site, SpawnMethod},
        },
    },
    geometry::{Coord, Coverage, Overlap, Rect, Region, Square, best_first},
    play::{
        sim::{PlanetGraph, PlanetIndex},
        tuning::ranking as tuning,
    },
};
use std::collections::{BTreeMap, HashSet};

/// A home is ranked only when everything within this distance of it is scanned.
pub(super) fn needed_radius(world: &World) -> u32 {
    (tuning::SURROUNDINGS_SPACINGS * world.spacing()).min(tuning::MAX_SURROUNDINGS) as u32
}

/// Rectangles that do not overlap, and that together hold every home in `region`.
pub fn districts(world: &World, scanned: &Coverage, region: Region) -> Vec<Rect> {
    // Even with its margins, a district has well under a million planets.
    let side = ((tuning::DISTRICT_SPACINGS * world.spacing()) as u32).next_power_of_two();
    let mut area = SpawnArea::new(world);
    let may_hold_homes = |square: Square| {
        let is_known =
            scanned.overlap(square) != Overlap::None && region.overlap(square.rect()) != Overlap::None;
        (is_known && area.may_allow(SpawnCheck::Contract, square)).then_some(square.side)
    };
    let placed = world.known_planets().into_iter().filter(|planet| world.is_spawn_planet(planet));
    let mut districts = BTreeMap::<Square, Rect>::new();
    for square in best_first(side / 32, may_hold_homes).chain(placed.map(|planet| Square::chunk(planet.at))) {
        let hull = districts.entry(Square::around(square.corner, side)).or_insert(square.rect());
        *hull = hull.hull(square.rect());
    }
    districts.into_values().collect()
}

/// The free homes in `district`, and the spawn planet that the player has already joined, if there is one.
/// The homes are sorted by x and then by y, and have no scores yet.
pub fn homes_in(graph: &PlanetGraph, scanned: &Coverage, district: Rect) -> Vec<(PlanetIndex, Home)> {
    let world = graph.world;
    let method = world.rules.spawn_method();
    let mut walk = ClientWalk { world, area: SpawnArea::new(world), chunks_with_a_stop: HashSet::new() };
    let mut homes = Vec::new();
    let joined = world.joined_spawn();
    for (index, planet) in graph.planets().filter(|(_, planet)| district.contains(planet.at)) {
        let status = if method == SpawnMethod::Manual {
            let is_home =
                world.is_spawn_planet(planet) && SpawnCheck::Contract.allows(world, Site::of(planet));
            is_home.then_some(HomeStatus::Ranked)
        } else {
            // The client stops at a taken home too, which hides the later homes in that chunk.
            walk.visit(planet)
        };
        let is_free = !world.is_taken(planet) || joined == Some(*planet);
        let Some(mut status) = status.filter(|_| is_free) else { continue };
        let has_link = status == HomeStatus::Ranked && method.uses_links();
        let surroundings = Region::disc(planet.at, needed_radius(world));
        if status == HomeStatus::Ranked && !scanned.covers_inside(surroundings, world.radius()) {
            status = HomeStatus::SurroundingsNotScanned;
        }
        // A link names the centre of the home's chunk, because some forks ignore a link that has a zero
        // coordinate.
        homes.push((
            index,
            Home::unscored(*planet, status, has_link.then(|| Square::chunk(planet.at).center())),
        ));
    }
    homes
}

/// Follows the client's search through each chunk. Planets must be visited in the order in which the client
/// sees them.
struct ClientWalk<'w> {
    world: &'w World,
    area: SpawnArea<'w>,
    chunks_with_a_stop: HashSet<Square>,
}

impl ClientWalk<'_> {
    /// The status of `planet` as a home, which says whether the client's search can end there. Returns `None`
    /// if the contract would not accept the planet as a home.
    fn visit(&mut self, planet: &Planet) -> Option<HomeStatus> {
        if planet.origin != Origin::Mined {
            return None;
        }
        let chunk = Square::chunk(planet.at);
        let is_stop = SpawnCheck::Client.accepts(self.world, planet);
        let is_first_stop = is_stop && self.chunks_with_a_stop.insert(chunk);
        SpawnCheck::Contract.accepts(self.world, planet).then(|| {
            if !is_provable(planet.at) {
                HomeStatus::TooNearOrigin
            } else if !is_stop {
                HomeStatus::PassedOverByClient
            } else if !self.area.is_searched(chunk) {
                HomeStatus::ChunkSkipped
            } else if !is_first_stop {
                HomeStatus::NotFirstInChunk
            } else {
                HomeStatus::Ranked
            }
        })
    }
}

/// Keeps items in their order, but skips each item whose place is less than `apart` from the place of a kept
/// item.
pub fn spaced<T>(
    items: impl IntoIterator<Item = T>,
    apart: u32,
    place: impl Fn(&T) -> Coord,
) -> impl Iterator<Item = T> {
    let mut taken: Vec<Coord> = Vec::new();
    items.into_iter().filter(move |item| {
        let at = place(item);
        let is_free = taken.iter().all(|other| other.distance(at) >= apart.into());
        if is_free && apart > 0 {
            taken.push(at);
        }
        is_free
    })
}
